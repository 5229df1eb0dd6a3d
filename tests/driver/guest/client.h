/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_DRIVER_CLIENT_H
#define TESTS_DRIVER_CLIENT_H

/* A client of the driver whose one kernel counts its runs. Any surprise ends the program. */

#include <stddef.h>
#include <stdint.h>

#include <drm/asahi_drm.h>

#define SHADER_BASE 0x10000000000ULL

enum {
    PAGE = 0x4000,
    COUNTER_OFFSET = 0x3000,
    MOST_COMMANDS = 64,
    POOLS = 57,
};

/* Offsets in kernels.s. */
enum stream {
    STREAM_COUNT = 0x400,
    STREAM_SPIN = 0x500,
};

struct client {
    int fd;
    uint32_t vm;
    /* The buffer that has kernels.s, and the counter. */
    uint32_t kernels;
    volatile uint32_t *counter;
};

struct submit {
    uint32_t queue;
    enum stream stream;
    unsigned commands;
    /* A sync file to wait for, if not 0. */
    int after;
    /* If not 0, command n writes its times to words 2n and 2n + 1 of this object. */
    uint32_t timestamps;
};

#define EXPECT(actual, expected) expect_equal(actual, expected, #actual, __LINE__)
void expect_equal(long long actual, long long expected, const char *what, int line);

struct client client_open(void);
void client_close(const struct client *client);
/* 0 or a negative errno. */
int client_ioctl(const struct client *client, unsigned long request, void *args);
void *client_buffer(const struct client *client, uint32_t *handle);
/* Readable and writable, with any further `flags`. */
void client_bind(const struct client *client, struct drm_asahi_gem_bind_op op);
/* A new buffer as a timestamp object. */
const uint64_t *client_timestamps(const struct client *client, uint32_t *object);
uint32_t client_queue(const struct client *client, enum drm_asahi_priority priority);
void client_destroy_queue(const struct client *client, uint32_t queue);

/* Returns a sync file, or a negative errno. Each command has a barrier on the one before. */
int client_submit(const struct client *client, struct submit submit);

/* The same for any command buffer. `submit` gives only the queue and the input. */
int client_submit_buffer(const struct client *client, struct submit submit, const void *commands,
                         size_t size);
struct drm_asahi_cmd_compute compute_command(enum stream stream);

/* Waits for a sync file and closes it. Returns 0, or the fence's negative errno. */
int fence_result(int fence);

/* A fence that is signalled when `*timeline` is closed. */
int gate_new(int *timeline);

/* A list of these ends with one that has no name. */
struct scenario {
    const char *name;
    void (*run)(void);
};

extern const struct scenario render_scenarios[];

#endif
