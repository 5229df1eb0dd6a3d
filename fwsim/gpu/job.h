/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What compute and render jobs share. */
#ifndef FWSIM_GPU_JOB_H
#define FWSIM_GPU_JOB_H

#include "gpu/memory.h"
#include "gpu/workers.h"

/* Limits in SIMD-group instructions; see docs/executor.md. */
#define GPU_SLICE_INSTRUCTIONS (UINT64_C(1) << 20)
#define GPU_GROUP_BUDGET (UINT64_C(1) << 26) /* of one workgroup, launch program or tile */
#define GPU_JOB_BUDGET (UINT64_C(1) << 32)
/* Some operations take the host as long for each lane as others take for all 32. */
#define GPU_GROUP_LANE_BUDGET (UINT64_C(1) << 28)

struct gpu {
    unsigned worker_count;
    struct workers *workers;
    /* One for each worker. A step attaches the first; whatever wakes the others attaches theirs. */
    struct gpu_port *ports;
    struct program_cache *programs;
    GPtrArray *idle_footprint_pages;
    GAsyncQueue *idle_cores;
    uint64_t launches;
    bool use_avx2;
};

/* Why work stopped. Tasks that run in parallel keep one each, and the job takes the earliest. */
struct gpu_failure {
    enum gpu_job_state state; /* GPU_JOB_RUNNING while nothing has failed */
    char message[384];
};

struct gpu_job_kind {
    /* Runs one slice. True once all work is done; a failure ends the job whatever it returns. */
    bool (*step)(struct gpu_job *job);
    /* Frees what the kind owns, but not `job` itself. */
    void (*clear)(struct gpu_job *job);
};

/* The first member of each kind's own structure. */
struct gpu_job {
    struct gpu *gpu;
    const struct gpu_job_kind *kind;
    struct gpu_memory memory;
    uint64_t instructions; /* the kind adds to it; past `budget`, gpu_job_step() hangs the job */
    uint64_t budget;
    uint64_t group_budget; /* the kind enforces it; an explicit budget replaces all defaults */
    uint64_t lane_budget;  /* the shader core enforces it */
    bool done;
    enum gpu_job_state pause; /* what this step returns if the job goes on; the kind may set it */
    struct gpu_failure failure;
};

/* Allocates `size` zeroed bytes that start with a gpu_job. */
void *gpu_job_new(struct gpu *gpu, const struct gpu_job_options *options,
                  const struct gpu_job_kind *kind, size_t size);

/* Keeps the first failure only. Returns false. */
bool gpu_fail(struct gpu_failure *failure, enum gpu_job_state state, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The same, worded "WHAT at 0xADDRESS (01 02 03): message". At most 40 bytes are shown. */
bool gpu_fail_at(struct gpu_failure *failure, enum gpu_job_state state, const char *what,
                 uint64_t address, const void *bytes, size_t size, const char *format, ...)
    G_GNUC_PRINTF(7, 8);

static inline bool gpu_failed(const struct gpu_failure *failure)
{
    return failure->state != GPU_JOB_RUNNING;
}

#endif
