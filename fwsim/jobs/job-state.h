/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What job.c shares with the sources of results. */
#ifndef FWSIM_JOBS_JOB_STATE_H
#define FWSIM_JOBS_JOB_STATE_H

#include "gpu/gpu.h"
#include "jobs/job.h"
#include "soc/mmu.h"

/* One source of results. Only `step` is required. */
struct job_origin {
    /* Sets the duration so far, and may pause or end the job. */
    void (*step)(struct job *job);
    void (*heap_changed)(struct job *job);
    void (*render_partially)(struct job *job);
    void (*truncate)(struct job *job);
};

struct job {
    const struct job_origin *origin;
    struct core *core;
    struct live_job live;
    enum job_source source;
    enum job_outcome outcome;
    enum job_state pause; /* to report once the time so far has passed; else JOB_STATE_BUSY */
    bool ended;
    bool has_bad_bounds;
    uint64_t duration_ns; /* so far, without the time spent waiting for the host */
    uint64_t elapsed_ns;

    struct tiler_use tiler;
    uint64_t heap_bytes;
    bool truncated;
    bool shading;       /* an executed render has begun its second stage */
    GByteArray *images; /* descriptors, or NULL */

    struct gpu_job *execution; /* until it has ended */
    const struct recorded_job *recorded;
    uint64_t unbinned_bytes; /* of the recorded heap demand */
    bool must_overflow;
};

static inline bool job_is_render(const struct job *job)
{
    return job->live.parameters.command.engine != ENGINE_COMPUTE;
}

static inline bool job_is_tiling(const struct job *job)
{
    return job_is_render(job) && job->tiler.duration_ns == 0;
}

/* footprint.c: the job's memory, and telling the observer what it did there. */
struct gpu_address_space job_memory(struct job *job);
uint8_t *job_byte(const struct job *job, uint64_t address, enum mmu_access access,
                  uint64_t *physical);
/* The engine's own accesses, which reach the TLB when they are settled. */
struct gpu_address_space job_engine_memory(struct job *job);
void job_settle_accesses(const struct job *job);
/* One of a replayed job's. False if it is refused. */
bool job_access(const struct job *job, uint64_t address, enum mmu_access access);
void job_report_soft_fault(const struct job *job, uint64_t page, enum mmu_access access);
void job_announce_input(const struct job *job, uint64_t address, size_t size, uint64_t hash);
void job_announce_output(const struct job *job, uint64_t address, size_t size,
                         const uint8_t *bytes);
void job_announce_dropped(const struct job *job, uint64_t address);

/* job.c */
void job_report_outcome(const struct job *job, const char *cause);
/* The least time that a job takes, in the stage that it has reached. */
uint64_t job_base_ns(const struct job *job);

/* execution.c and playback.c */
void execution_start(struct job *job, struct gpu *gpu);
void playback_start(struct job *job, const struct recorded_job *recorded);

/* idle.c: jobs that do not run. The first takes the least time and ends so. */
void idle_start(struct job *job, enum job_outcome outcome);
/* For one that a fault cut short in the recording. It gets through its tiling, and no further. */
void idle_start_cut_short(struct job *job);

/* bounds.c. `stream` includes the prologue. False if the GPU would pass the job over. */
bool job_check_bounds(struct job *job, uint64_t stream);

/* frame.c */
void job_show_frame(struct job *job);

#endif
