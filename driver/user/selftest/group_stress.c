/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Enough work to wrap every ring. Each process keeps one queue throughout, whose item ring (1280
 * entries) wraps, and keeps replacing another, which costs a control record each time. The control,
 * channel and event rings have 256 entries.
 */
#include "selftest/job.h"

#include <inttypes.h>

#define SUBMITS_IN_FLIGHT 4
#define USUAL_BATCH 16
#define JOB_WORDS 4
#define SUBMITS_PER_SHORT_QUEUE 16

/* One submit's jobs. They are built once, and get new inputs for each use. */
struct batch {
    struct job jobs[MOST_COMMANDS];
    size_t count;
    struct drm_asahi_sync done;
};

struct worker {
    struct fixture *fixture;
    uint32_t number;
    uint32_t short_queue;
    uint64_t submits;
    uint64_t queues;
    uint64_t checked;
    struct batch batches[SUBMITS_IN_FLIGHT];
};

/* Waits for the batch, if it is in flight, and checks it. */
static void finish_batch(struct worker *worker, struct batch *batch)
{
    if (batch->count == 0) {
        return;
    }
    sync_wait(&worker->fixture->device, batch->done);
    for (size_t i = 0; i < batch->count; i++) {
        worker->checked++;
        if (!vector_check("output", &batch->jobs[i].out)) {
            fatal("that was job %" PRIu64 " of process %u", worker->checked, worker->number + 1);
        }
    }
    batch->count = 0;
    tap_progress();
}

static uint32_t choose_queue(struct worker *worker)
{
    struct fixture *fixture = worker->fixture;
    if (worker->submits % SUBMITS_PER_SHORT_QUEUE == 0) {
        /* Its last submit may still be in flight. */
        if (worker->queues > 0) {
            queue_destroy(&fixture->device, worker->short_queue);
        }
        enum drm_asahi_priority priority =
            worker->queues++ % 2 ? DRM_ASAHI_PRIORITY_MEDIUM : DRM_ASAHI_PRIORITY_LOW;
        worker->short_queue = queue_create(&fixture->device, fixture->client.vm, priority);
    }
    return worker->submits % 4 == 3 ? worker->short_queue : fixture->client.queue;
}

static void start_batch(struct worker *worker, struct batch *batch, size_t count)
{
    struct submit submit = {0};
    for (size_t i = 0; i < count; i++) {
        job_renew(worker->fixture, &batch->jobs[i]);
        submit_compute(&submit, &batch->jobs[i].command, i % 2 ? i : DRM_ASAHI_BARRIER_NONE);
    }
    submit_signals(&submit, batch->done);
    submit_send(&submit, &worker->fixture->device, choose_queue(worker));
    batch->count = count;
    worker->submits++;
}

static size_t choose_count(struct fixture *fixture, uint64_t left)
{
    uint32_t most = fixture_random(fixture) % 8 == 0 ? MOST_COMMANDS : USUAL_BATCH;
    uint32_t count = 1 + fixture_random(fixture) % most;
    return count < left ? count : left;
}

static void work(struct fixture *fixture, uint32_t number)
{
    struct worker worker = {.fixture = fixture, .number = number};
    for (size_t i = 0; i < SUBMITS_IN_FLIGHT; i++) {
        worker.batches[i].done = sync_create(&fixture->device);
        for (size_t j = 0; j < MOST_COMMANDS; j++) {
            worker.batches[i].jobs[j] =
                job_create(fixture, j % 2 ? &operation_mix : &operation_add, JOB_WORDS);
        }
    }

    const struct options *options = fixture->options;
    uint64_t left = (options->jobs + number) / options->processes;
    while (left > 0) {
        struct batch *batch = &worker.batches[worker.submits % SUBMITS_IN_FLIGHT];
        finish_batch(&worker, batch);
        start_batch(&worker, batch, choose_count(fixture, left));
        left -= batch->count;
    }
    for (size_t i = 0; i < SUBMITS_IN_FLIGHT; i++) {
        finish_batch(&worker, &worker.batches[(worker.submits + i) % SUBMITS_IN_FLIGHT]);
    }
    tap_note("process %u: %" PRIu64 " jobs checked, %" PRIu64 " submits, %" PRIu64
             " short-lived queues",
             number + 1, worker.checked, worker.submits, worker.queues);
}

static void many_jobs(struct fixture *fixture)
{
    fixture_in_processes(fixture, fixture->options->processes, work);
}

const struct group stress_group = {
    .name = "stress",
    .summary = "Many small jobs, through every ring's wrap; only when named",
    .needs_no_client = true,
    .only_when_named = true,
    .tests =
        (const struct test[]){
            {"every job gives its own result", many_jobs},
            {0},
        },
};
