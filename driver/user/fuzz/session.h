/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One process's life: it opens the device, its threads take actions, and it exits or is killed. */
#ifndef FUZZ_SESSION_H
#define FUZZ_SESSION_H

#include "fuzz/fuzz.h"

#define MAX_ACTIONS 48
#define MAX_THREADS 3
#define CALLS_PER_SESSION 300

struct tally {
    const struct action *action;
    _Atomic uint64_t taken;
    _Atomic uint64_t accepted;
};

/* Shared by all the processes of a test. */
struct campaign {
    struct workload workload;
    struct clock clock;
    uint32_t threads;
    bool fail_allocations;
    struct tally tallies[MAX_ACTIONS]; /* up to one with no action */
    uint32_t total_weight;
    _Atomic uint64_t out_of_memory;
    _Atomic uint64_t digest;
};

/* Runs it in a child, and waits. */
void session_run(struct campaign *campaign, uint64_t seed);

#endif
