/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/job.h"

#include <math.h>

#define SMALL_JOB_WORDS 32
#define SLOW_JOB_FILLERS 24
#define MAX_GROUP_SIZE 64
#define COPY_BYTES_PER_THREAD 16

extern const struct shader shader_add, shader_mix, shader_fma, shader_copy;

static uint32_t add(uint32_t a, uint32_t b)
{
    return a + b;
}

static uint32_t mix(uint32_t a, uint32_t b)
{
    return (a * 33 + b) ^ (a >> 7);
}

static uint32_t fused_multiply_add(uint32_t a, uint32_t b)
{
    union {
        uint32_t bits;
        float value;
    } x = {.bits = a}, y = {.bits = b}, result = {.value = fmaf(x.value, y.value, 2.5F)};
    return result.bits;
}

const struct operation operation_add = {&shader_add, add};
const struct operation operation_mix = {&shader_mix, mix};
const struct operation operation_fma = {&shader_fma, fused_multiply_add};

/* Only whole groups: what an M4 does with a partial one is not established. */
static struct launch linear_launch(const struct shader *kernel, uint32_t threads)
{
    uint32_t group_size = MAX_GROUP_SIZE;
    while (threads % group_size != 0) {
        group_size /= 2;
    }
    return (struct launch){
        .kernel = kernel, .group_size = {group_size, 1, 1}, .groups = {threads / group_size, 1, 1}};
}

struct launch job_launch(const struct job *job)
{
    struct launch launch = linear_launch(job->operation->kernel, job->out.count);
    launch.resources[0] = job->a.address;
    launch.resources[1] = job->b.address;
    launch.resources[2] = job->out.address;
    return launch;
}

static void predict(const struct job *job)
{
    for (size_t i = 0; i < job->out.count; i++) {
        job->out.expected[i] = job->operation->reference(job->a.expected[i], job->b.expected[i]);
    }
}

struct job job_over(struct fixture *fixture, const struct operation *operation, struct vector a,
                    struct vector b, struct vector out)
{
    struct job job = {.operation = operation, .a = a, .b = b, .out = out};
    struct launch launch = job_launch(&job);
    job.command = compute_command(&fixture->client, &launch);
    predict(&job);
    return job;
}

static struct job job_reading(struct fixture *fixture, const struct operation *operation,
                              struct vector a)
{
    struct vector b = vector_random(fixture, a.count);
    return job_over(fixture, operation, a, b, vector_poisoned(fixture, a.count));
}

struct job job_create(struct fixture *fixture, const struct operation *operation, size_t count)
{
    return job_reading(fixture, operation, vector_random(fixture, count));
}

struct job job_small(struct fixture *fixture)
{
    return job_create(fixture, &operation_mix, SMALL_JOB_WORDS);
}

struct job job_after(struct fixture *fixture, const struct job *earlier)
{
    return job_reading(fixture, &operation_mix, earlier->out);
}

struct job job_slow(struct fixture *fixture)
{
    struct job job = job_small(fixture);
    job.filler = job_small(fixture).command;
    job.filler_count = SLOW_JOB_FILLERS;
    return job;
}

void job_renew(struct fixture *fixture, const struct job *job)
{
    for (size_t i = 0; i < job->out.count; i++) {
        vector_set(&job->a, i, fixture_random(fixture));
        vector_set(&job->b, i, fixture_random(fixture));
    }
    vector_poison(&job->out);
    predict(job);
}

void submit_job(struct submit *submit, const struct job *job)
{
    for (uint32_t i = 0; i < job->filler_count; i++) {
        submit_compute(submit, &job->filler, i);
    }
    submit_compute(submit, &job->command, job->filler_count);
}

struct drm_asahi_sync job_start(struct fixture *fixture, const struct job *job, uint32_t queue)
{
    struct submit submit = {0};
    submit_job(&submit, job);
    return submit_start(&submit, &fixture->device, queue);
}

struct drm_asahi_sync job_put_in_flight(struct fixture *fixture, const struct job *job)
{
    struct drm_asahi_sync done = job_start(fixture, job, fixture->client.queue);
    if (sync_try_wait(&fixture->device, done, 0) == 0) {
        job_finish(fixture, job, done);
        tap_skip("the job finished too soon");
    }
    return done;
}

void job_finish(struct fixture *fixture, const struct job *job, struct drm_asahi_sync done)
{
    sync_wait(&fixture->device, done);
    vector_check("output", &job->out);
}

void job_run(struct fixture *fixture, const struct job *job)
{
    job_finish(fixture, job, job_start(fixture, job, fixture->client.queue));
}

uint32_t another_queue(struct fixture *fixture)
{
    return queue_create(&fixture->device, fixture->client.vm, DRM_ASAHI_PRIORITY_MEDIUM);
}

void expect_queue_works(struct fixture *fixture, uint32_t queue)
{
    struct job job = job_small(fixture);
    job_finish(fixture, &job, job_start(fixture, &job, queue));
}

void run_command(struct fixture *fixture, struct drm_asahi_cmd_compute command)
{
    struct submit submit = {0};
    submit_compute(&submit, &command, DRM_ASAHI_BARRIER_NONE);
    submit_run(&submit, &fixture->device, fixture->client.queue);
}

struct drm_asahi_cmd_compute copy_command(struct fixture *fixture, uint64_t to, uint64_t from,
                                          size_t size)
{
    struct launch launch = linear_launch(&shader_copy, size / COPY_BYTES_PER_THREAD);
    launch.resources[0] = from;
    launch.resources[1] = to;
    return compute_command(&fixture->client, &launch);
}

void run_copy(struct fixture *fixture, uint64_t to, uint64_t from, size_t size)
{
    run_command(fixture, copy_command(fixture, to, from, size));
}
