/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a group of tests is, and what each test is given. */
#ifndef SELFTEST_H
#define SELFTEST_H

#include "lib/client.h"
#include "lib/tap.h"

/* What the driver must take, and no more. */
#define MOST_COMMANDS 64
#define MOST_ATTACHMENTS 16
#define MOST_SAMPLERS 1024

struct options {
    uint64_t seed;
    uint64_t jobs;
    uint64_t calls;
    uint64_t processes;
    bool reverse;
};

struct fixture {
    const struct options *options;
    uint32_t layout;
    uint64_t random;
    struct device device;
    struct client client;
};

struct test {
    const char *name;
    void (*run)(struct fixture *fixture);
};

struct group {
    const char *name;
    const char *summary;
    const struct test *tests; /* up to one with no name */
    bool needs_no_client;
    bool only_when_named;
};

extern const struct group params_group, compute_group, vm_group, gem_group, bind_group, queue_group,
    submit_group, sync_group, timestamps_group, clients_group, render_group, heap_group,
    prime_group, pools_group, limit_group, stress_group, fuzz_group;

/* Opens the device and creates the client. */
void fixture_open(struct fixture *fixture);

/* Opens another client, with the addresses of `fixture` and data that `number` decides. */
void fixture_open_peer(struct fixture *peer, const struct fixture *fixture, uint32_t number);

/* Replaces the client with one whose kernel range is at the top of the address space. */
void fixture_move_kernel_range(struct fixture *fixture);

/* Runs `work` in `count` processes at once, each with a peer of its own, and waits for them. */
void fixture_in_processes(const struct fixture *fixture, uint32_t count,
                          void (*work)(struct fixture *peer, uint32_t number));

/* For a fixture that was opened with no client. */
void fixture_seed(struct fixture *fixture, uint64_t number);

/* Decided by the seed, the layout and the peer's number. */
uint32_t fixture_random(struct fixture *fixture);

#endif
