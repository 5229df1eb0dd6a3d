/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sound jobs, in buffers that every fuzzed VM shares and no action can reach. */
#ifndef FUZZ_WORKLOAD_H
#define FUZZ_WORKLOAD_H

#include "demo/cube.h"
#include "selftest/job.h"

struct workload {
    struct cube cube;
    uint8_t *picture; /* what its frame has to show */
    struct job job;
    struct span scratch; /* bound and writable, and no job depends on its contents */
    const struct client *owner;
    int dma_bufs[CLIENT_MAX_BINDS]; /* one for each of its binds */
};

/* Gives the fixture its client. */
void workload_create(struct workload *workload, struct fixture *fixture);

/* Binds all of it, or nothing if the driver refuses. Leaves no handle. */
void workload_bind(const struct workload *workload, const struct device *device, uint32_t vm);

bool workload_overlaps(const struct workload *workload, uint64_t address, uint64_t size);

/* That the fuzzed submits left the right results, and that the GPU still works. */
void workload_check(const struct workload *workload, struct fixture *fixture);

#endif
