/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the workgroups of a dispatch one after another, on one thread. */
#ifndef FWSIM_GPU_COMPUTE_WORKGROUP_H
#define FWSIM_GPU_COMPUTE_WORKGROUP_H

#include "gpu/shader/shader.h"

#define MAX_GROUP_THREADS 1024
#define MAX_SIMD_GROUPS (MAX_GROUP_THREADS / SHADER_LANES)

struct dispatch {
    struct shader_launch launch;
    uint32_t grid[3]; /* in threads */
    uint32_t group_size[3];
    uint32_t group_counts[3];
    uint64_t groups;
    uint64_t group_budget;
    unsigned threads; /* of one group */
    unsigned simd_groups;
    uint16_t local[3][MAX_GROUP_THREADS]; /* each thread's position in its group */
};

struct simd_group {
    struct shader_group group;
    struct shader_core *core; /* NULL before its first turn and after its last */
    struct runner *runner;
    unsigned index;
};

/* Starts as zeros. */
struct runner {
    struct gpu *gpu;
    const struct dispatch *dispatch;
    uint64_t group; /* the one in progress, or the next */
    uint32_t position[3];
    uint64_t group_instructions;
    /* A bit for each SIMD group. The workgroup is in progress while any is unfinished. */
    uint32_t unfinished;
    uint32_t at_barrier;
    uint32_t due; /* those that still have a turn in this round */
    struct simd_group simd_groups[MAX_SIMD_GROUPS];
    struct shader_core *idle_cores[MAX_SIMD_GROUPS];
    unsigned idle_count;
    uint8_t *shared;
};

/* The sizes must be within the limits, and none of them 0. */
void dispatch_set_sizes(struct dispatch *dispatch, const uint32_t grid[3],
                        const uint32_t group_size[3]);

/* Abandons any workgroup in progress. */
void runner_seek(struct runner *runner, struct gpu *gpu, const struct dispatch *dispatch,
                 uint64_t group);

/*
 * Gives SIMD groups their turns until workgroup `end` is next, one fails, the port's speculation is
 * spoiled, or `quota` instructions have run. Returns how many ran.
 */
uint64_t runner_run(struct runner *runner, struct gpu_port *port, uint64_t end, uint64_t quota,
                    struct gpu_failure *failure);

/* Sets GPU_JOB_HUNG if a workgroup is in progress. */
void runner_report_hang(const struct runner *runner, uint64_t budget, struct gpu_failure *failure);

void runner_clear(struct runner *runner);

#endif
