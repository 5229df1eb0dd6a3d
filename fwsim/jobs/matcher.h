/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Finds the recorded job that a live one repeats: first by its parameters, then by checking a
 * candidate's inputs against memory. Its place in the run does not count.
 */
#ifndef FWSIM_JOBS_MATCHER_H
#define FWSIM_JOBS_MATCHER_H

#include "core/core.h"
#include "trace/recording.h"

/* What a fault does to a job. */
struct job_meddling {
    bool hangs; /* before it has done anything */
    bool drops_stores;
    bool overflows; /* its heap, at least once */
};

/* A job as the engine is given it. */
struct live_job {
    uint64_t number;
    uint64_t context;
    uint64_t work; /* its firmware address */
    struct job_parameters parameters;
    bool hard_faults;
    uint64_t head_start_ns; /* for how long its tiler has been running already */
    struct job_meddling meddling;
};

struct matcher;

struct matcher *matcher_new(const struct core *core, const struct recording *recording);
void matcher_free(struct matcher *matcher);

/* Equal jobs are used in recorded order, and the last repeats. NULL if none matches. */
const struct recorded_job *matcher_take(struct matcher *matcher, const struct live_job *live);

/* What the live job would read in that range. As for a shader, unmapped memory is zero. */
const uint8_t *live_input(const struct core *core, const struct live_job *live,
                          const struct recorded_input *input);
uint64_t live_input_hash(const struct core *core, const struct live_job *live,
                         const struct recorded_input *input);

/* The first page that refused the recorded job's stores and would take the live job's. */
bool find_newly_writable_page(const struct core *core, const struct live_job *live,
                              const struct recorded_job *recorded, uint64_t *address);

#endif
