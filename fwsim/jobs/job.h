/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where a job's result comes from: a recording, the executor, or nowhere. */
#ifndef FWSIM_JOBS_JOB_H
#define FWSIM_JOBS_JOB_H

#include "jobs/matcher.h"

/* A tiler heap grows by these. */
#define HEAP_BLOCK_SIZE UINT64_C(0x20000)
#define HEAP_PAGES_PER_BLOCK 4
#define HEAP_PAGE_SIZE (HEAP_BLOCK_SIZE / HEAP_PAGES_PER_BLOCK)

enum job_state {
    JOB_STATE_BUSY,
    JOB_STATE_HEAP_FULL, /* until job_set_heap(), job_render_partially() or job_truncate() */
    JOB_STATE_TILED,     /* once, when a render's first stage ends */
    JOB_STATE_DONE,
    JOB_STATE_STUCK, /* for good */
    JOB_STATE_FAULTED,
};

struct job_runner;
struct job;

/* With no `recording`, every job goes to the executor. */
struct job_runner *job_runner_new(struct core *core, const struct recording *recording,
                                  enum fwsim_on_miss on_miss);
void job_runner_free(struct job_runner *runner);
bool job_runner_replays(const struct job_runner *runner);

/* The stream is where the engine starts, the kernel driver's stub included. */
struct job *job_start(struct job_runner *runner, const struct live_job *live);
void job_free(struct job *job);

/* Does a bounded part of the job. While it is busy, call again after `*delay_ns`. */
enum job_state job_advance(struct job *job, uint64_t *delay_ns);

/* A render needs this before its first job_advance(). */
void job_set_heap(struct job *job, uint64_t bytes);
bool job_can_render_partially(const struct job *job);
void job_render_partially(struct job *job);
/* Drops the geometry that is left. */
void job_truncate(struct job *job);

/* Tells the observer how it ended and shows its frame. Once, after the last job_advance(). */
void job_announce_end(struct job *job);

enum job_source job_source(const struct job *job);

/* The struct unexplained_write that were recorded with it, or NULL. */
const GArray *job_unexplained_writes(const struct job *job);

#endif
