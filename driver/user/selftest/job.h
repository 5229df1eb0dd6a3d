/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Jobs of the form out[i] = f(a[i], b[i]), which most tests use to see that something ran. */
#ifndef SELFTEST_JOB_H
#define SELFTEST_JOB_H

#include "lib/compute.h"
#include "lib/submit.h"
#include "lib/sync.h"
#include "selftest/vector.h"

/* A kernel, and the same in C. */
struct operation {
    const struct shader *kernel;
    uint32_t (*reference)(uint32_t a, uint32_t b);
};

extern const struct operation operation_add, operation_mix, operation_fma;

struct job {
    const struct operation *operation;
    struct vector a;
    struct vector b;
    struct vector out;
    struct drm_asahi_cmd_compute command;
    struct drm_asahi_cmd_compute filler; /* runs first, filler_count times, only to take time */
    uint32_t filler_count;
};

/* A job over existing vectors. What `out` is expected to hold becomes its result. */
struct job job_over(struct fixture *fixture, const struct operation *operation, struct vector a,
                    struct vector b, struct vector out);

/* A job with new random inputs and a new output. */
struct job job_create(struct fixture *fixture, const struct operation *operation, size_t count);
struct job job_small(struct fixture *fixture);

/* A small job that reads the output of `earlier`. */
struct job job_after(struct fixture *fixture, const struct job *earlier);

/* A small job with enough fillers to be unfinished well after its submit has returned. */
struct job job_slow(struct fixture *fixture);

/* Gives an idle job new random inputs, and poisons its output. */
void job_renew(struct fixture *fixture, const struct job *job);

struct launch job_launch(const struct job *job);

/* Begins a submit with the job, which waits for the queue's earlier work. */
void submit_job(struct submit *submit, const struct job *job);

/* Submits the job alone, and returns its fence. */
struct drm_asahi_sync job_start(struct fixture *fixture, const struct job *job, uint32_t queue);

/* The same on the client's queue, but skips the test if the job has already finished. */
struct drm_asahi_sync job_put_in_flight(struct fixture *fixture, const struct job *job);

/* Waits for the fence and checks the output. */
void job_finish(struct fixture *fixture, const struct job *job, struct drm_asahi_sync done);

/* Starts and finishes a job on the client's queue. */
void job_run(struct fixture *fixture, const struct job *job);

/* A new queue of medium priority on the client's VM. */
uint32_t another_queue(struct fixture *fixture);

/* Runs and checks a new small job. */
void expect_queue_works(struct fixture *fixture, uint32_t queue);

/* The size is a multiple of 16. */
struct drm_asahi_cmd_compute copy_command(struct fixture *fixture, uint64_t to, uint64_t from,
                                          size_t size);

/* These submit to the client's queue and wait. */
void run_command(struct fixture *fixture, struct drm_asahi_cmd_compute command);
void run_copy(struct fixture *fixture, uint64_t to, uint64_t from, size_t size);

#endif
