/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Recordings hold these jobs, and find them by their stream's address and the bytes that they read.
 * So nothing that the GPU reads may depend on the driver or on timing, and a change here calls for
 * new recordings in traces/.
 */
#include "selftest/job.h"
#include "selftest/stopwatch.h"

#include <inttypes.h>
#include <string.h>

#define WORDS 256

extern const struct shader shader_transpose, shader_mirror;

static void timed_integer_add(struct fixture *fixture)
{
    struct job job = job_create(fixture, &operation_add, WORDS);
    struct stopwatch stopwatch = stopwatch_create(&fixture->device);
    job.command.ts = stopwatch_slot(&stopwatch, 0);
    job_run(fixture, &job);
    struct interval time = stopwatch_check_slot(&stopwatch, 0);
    tap_note("duration: %" PRIu64 " ns", time.end - time.start);
}

/* Of either sign and from 0.5 to 2, so that no result is subnormal, infinite or NaN. */
static struct vector random_floats(struct fixture *fixture)
{
    struct vector vector = vector_poisoned(fixture, WORDS);
    for (size_t i = 0; i < WORDS; i++) {
        vector_set(&vector, i, (fixture_random(fixture) & 0x80ffffff) | 0x3f000000);
    }
    return vector;
}

static void float_multiply_add(struct fixture *fixture)
{
    struct vector a = random_floats(fixture);
    struct vector b = random_floats(fixture);
    struct job job = job_over(fixture, &operation_fma, a, b, vector_poisoned(fixture, WORDS));
    job_run(fixture, &job);
}

static void transpose(struct fixture *fixture)
{
    enum {
        WIDTH = 24,
        HEIGHT = 20,
        GROUP_WIDTH = 8,
        GROUP_HEIGHT = 4
    };
    const uint32_t shape[] = {WIDTH, HEIGHT};
    struct vector in = vector_random(fixture, WIDTH * HEIGHT);
    struct vector out = vector_poisoned(fixture, WIDTH * HEIGHT);
    for (size_t i = 0; i < in.count; i++) {
        out.expected[i % WIDTH * HEIGHT + i / WIDTH] = in.expected[i];
    }
    struct launch launch = {
        .kernel = &shader_transpose,
        .resources = {in.address, client_upload(&fixture->client, shape, sizeof(shape)).address,
                      out.address},
        .group_size = {GROUP_WIDTH, GROUP_HEIGHT, 1},
        .groups = {WIDTH / GROUP_WIDTH, HEIGHT / GROUP_HEIGHT, 1},
    };
    run_command(fixture, compute_command(&fixture->client, &launch));
    vector_check("output", &out);
}

static void indirect_launch(struct fixture *fixture)
{
    enum {
        GROUPS = 5,
        GROUP_SIZE = 32,
        THREADS = GROUPS * GROUP_SIZE
    };
    const uint32_t groups[] = {GROUPS, 1, 1};
    struct vector in = vector_random(fixture, THREADS);
    struct vector out = vector_poisoned(fixture, THREADS);
    for (size_t i = 0; i < THREADS; i++) {
        out.expected[THREADS - 1 - i] = in.expected[i];
    }
    struct launch launch = {
        .kernel = &shader_mirror,
        .resources = {in.address, out.address},
        .group_size = {GROUP_SIZE, 1, 1},
        .indirect = client_upload(&fixture->client, groups, sizeof(groups)).address,
    };
    run_command(fixture, compute_command(&fixture->client, &launch));
    vector_check("output", &out);
}

static void barrier_chain(struct fixture *fixture)
{
    struct job first = job_create(fixture, &operation_add, WORDS);
    struct job second = job_after(fixture, &first);
    struct job third =
        job_over(fixture, &operation_add, first.out, second.out, vector_poisoned(fixture, WORDS));
    struct submit submit = {0};
    submit_compute(&submit, &first.command, 0);
    submit_compute(&submit, &second.command, 1);
    submit_compute(&submit, &third.command, 2);
    submit_run(&submit, &fixture->device, fixture->client.queue);
    vector_check("first output", &first.out);
    vector_check("second output", &second.out);
    vector_check("third output", &third.out);
}

static void update_in_place(struct fixture *fixture)
{
    struct vector a = vector_random(fixture, WORDS);
    struct job job = job_over(fixture, &operation_mix, a, vector_random(fixture, WORDS), a);
    job_run(fixture, &job);
    vector_check("other input", &job.b);
}

static void several_pages(struct fixture *fixture)
{
    struct vector in = vector_random(fixture, (2 * GPU_PAGE + 1024) / sizeof(uint32_t));
    struct vector out = vector_poisoned(fixture, in.count);
    memcpy(out.expected, in.expected, vector_size(&in));
    run_copy(fixture, out.address, in.address, vector_size(&in));
    vector_check("output", &out);
}

static void repeated_job(struct fixture *fixture)
{
    struct job job = job_create(fixture, &operation_mix, WORDS);
    for (int round = 0; round < 3; round++) {
        vector_poison(&job.out);
        job_run(fixture, &job);
    }
}

const struct group compute_group = {
    .name = "compute",
    .summary = "Buffer arithmetic, checked byte for byte",
    .tests =
        (const struct test[]){
            {"integer add, timed", timed_integer_add},
            {"float multiply-add", float_multiply_add},
            {"transpose on a 2D grid", transpose},
            {"indirect launch", indirect_launch},
            {"three jobs chained by barriers", barrier_chain},
            {"update in place", update_in_place},
            {"copy of several pages", several_pages},
            {"one job three times", repeated_job},
            {0},
        },
};
