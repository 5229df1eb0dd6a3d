/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The least driver that the A18 Pro's firmware accepts. It spells its numbers out itself. */
#ifndef TESTS_A18_DRIVER_H
#define TESTS_A18_DRIVER_H

#include "lib/firmware-layout.h"
#include "lib/machine.h"
#include "lib/played.h"

#define A18_SGX UINT64_C(0x480000000)
#define A18_POWER_DOMAIN UINT64_C(0x3007001f0)
#define A18_INIT_DONE UINT64_C(0x0009000000000000)
#define A18_START_CONTROL UINT64_C(0x0089000000000000)
#define A18_CONTEXT 2

enum {
    A18_ASC_CONTROL = 0x44,
    A18_SEND_STATE = 0x8110,
    A18_RECV_STATE = 0x8114,
    A18_SEND = 0x8800,
    A18_RECV = 0x8830,

    A18_INDEX_DONE = 0x00,
    A18_INDEX_READ = 0x30,
    A18_INDEX_WRITE = 0x40,
    A18_INDEX_LENGTH = 0x60,
    A18_QUEUE_DONE = 0x1c,
    A18_WORK_CONTEXT = 0x0c,
    A18_COMPUTE_TIMES = 0xf7c, /* internal start and end, then the user's */
    A18_RING_ROOM = 0x500,
    A18_GROUP_ITEMS = 3,
    A18_CLASS = 2, /* of all its lanes */
};

/* Its counters are 0x10 apart: read, done, write. */
struct a18_channel {
    uint64_t counters;
    uint64_t ring;
};

struct a18_instance {
    struct machine *machine;
    uint64_t asc;
    uint64_t root;
    uint64_t config;
    uint64_t status;
    uint64_t crash_buffer;
    struct a18_channel control;
};

struct a18_lane {
    uint64_t record;
    uint64_t index_block;
    uint64_t ring;
    uint32_t length; /* 0 for a ring that never wraps */
    uint32_t write;
    bool announced;
};

struct a18_driver {
    struct machine *machine;
    uint64_t next_address;
    struct a18_instance primary;
    struct a18_instance secondary;
    struct a18_channel channels[CONTROL_CHANNEL];
    struct a18_lane lanes[3]; /* by enum test_engine */
};

struct a18_work {
    struct machine *machine;
    enum test_engine engine;
    uint64_t address;
};

/* A new machine with both sets of init data, and both coprocessors stopped. `config` may be NULL.
 */
struct a18_driver *a18_prepare(const struct fwsim_config *config);
/* Runs a coprocessor up to the start of its endpoints. */
void a18_start(struct a18_instance *instance);
void a18_copy_top_table(const struct a18_driver *driver);
void a18_send_init(const struct a18_instance *instance);
/* All of that for both instances, and the start of their control rings. */
struct a18_driver *a18_boot(const struct fwsim_config *config);
/* Frees the machine too. */
void a18_free(struct a18_driver *driver);

/* Lets the firmware act before it returns. */
void a18_send(const struct a18_instance *instance, uint8_t endpoint, uint64_t word);
/* The next message, which must be for that endpoint; or 0 if there is none. */
uint64_t a18_receive(const struct a18_instance *instance, uint8_t endpoint);

uint64_t a18_allocate(struct a18_driver *driver, uint64_t size);
/* Does not ring. */
void a18_add_control_record(const struct a18_instance *instance, const void *record, size_t size);

/* Each appends a group of items to its lane. */
struct a18_work a18_add_empty_compute(struct a18_driver *driver);
void a18_add_render(struct a18_driver *driver, const struct gpu_render *pass,
                    struct a18_work works[2]);
void a18_fill_slot(struct a18_driver *driver, enum test_engine engine);
void a18_ring(const struct a18_driver *driver);

/* Runs job text on its own, gives A18_CONTEXT the memory that it started with, and submits it. */
Played *a18_submit_text(struct a18_driver *driver, const char *text);

#endif
