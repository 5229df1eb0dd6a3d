/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The shader core: runs launch programs, and SIMD groups of the programs that they name. */
#ifndef FWSIM_GPU_SHADER_SHADER_H
#define FWSIM_GPU_SHADER_SHADER_H

#include "gpu/job.h"

#define SHADER_LANES 32
#define SHADER_ALL_LANES UINT32_MAX
#define SHADER_UNIFORMS 256
#define SHADER_MAX_SHARED_BYTES 32768
#define SHADER_SHARED_ROOT UINT32_C(0x80000000)

/* One register of a SIMD group. In a fragment program, lane 4q + 2y + x is pixel x, y of quad q. */
union lanes {
    _Alignas(32) uint32_t u[SHADER_LANES];
    int32_t i[SHADER_LANES];
    float f[SHADER_LANES];
};

struct shader_core;    /* the registers and program counter of one SIMD group */
struct shader_hooks;   /* see hooks.h */
struct shader_program; /* decoded code */

/* What the code that is reachable from a program's entry contains. */
enum shader_trait {
    SHADER_STORES = 1 << 0, /* device stores or atomics */
    SHADER_COVERAGE = 1 << 1,
    SHADER_DEPTH_OUTPUT = 1 << 2,
};

/* What a launch program leaves behind. */
struct shader_launch {
    uint32_t uniforms[SHADER_UNIFORMS];
    uint64_t entry;
    uint32_t shared_bytes;
    uint32_t length; /* of both programs, in instructions */
    unsigned traits; /* enum shader_trait */
    struct shader_program *program;
    uint64_t lane_budget; /* of one SIMD group */
    uint64_t serial;      /* tells a core whether it already holds these uniforms */
};

/* One SIMD group's work. It must stay in place until the group stops. */
struct shader_group {
    const struct shader_launch *launch;
    uint32_t lanes;   /* those that hold a thread */
    uint32_t helpers; /* those whose device stores and atomics are dropped; a hook may add some */
    const struct shader_hooks *hooks;
    void *context;   /* for the hooks */
    uint8_t *shared; /* launch->shared_bytes of workgroup memory, or NULL */
};

enum shader_status {
    SHADER_STOPPED,
    SHADER_PAUSED, /* out of fuel; call shader_run() again, in this step or a later one */
    SHADER_AT_BARRIER,
    SHADER_FAILED,
};

/* Cores are pooled. Any thread may take and return them. */
struct shader_core *shader_core_take(struct gpu *gpu);
void shader_core_return(struct gpu *gpu, struct shader_core *core);

/*
 * Runs the launch program at `address` and decodes the program that it names. Both enter the
 * footprint. Call it on the thread that steps the job. It counts its instructions, and on failure
 * sets the job's. Either way, `launch` must be cleared afterwards.
 */
bool shader_launch_run(struct gpu_job *job, uint64_t address, struct shader_launch *launch);
void shader_launch_clear(struct shader_launch *launch);

/* Puts the core at the entry, with every register 0. Cheapest when the launch is the last one's. */
void shader_start(struct shader_core *core, struct shader_group *group);

/*
 * Takes one from `*fuel` for each instruction. It pauses only at a jump, so the fuel may end below
 * zero. SHADER_FAILED sets `failure`, with the instruction's address and bytes.
 */
enum shader_status shader_run(struct shader_core *core, struct gpu_port *port, int64_t *fuel,
                              struct gpu_failure *failure);

/* Sets `failure` to GPU_JOB_HUNG, naming the instruction at which the core paused. */
void shader_report_hang(const struct shader_core *core, uint64_t budget,
                        struct gpu_failure *failure);

#endif
