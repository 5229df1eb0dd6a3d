/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "fuzz/session.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MUTATED_ONE_IN 3
#define FAILED_ONE_IN 3
#define KILLED_ONE_IN 3

struct thread {
    pthread_t id;
    struct campaign *campaign;
    struct worker worker;
    uint64_t seed;
};

static struct tally *choose_action(struct campaign *campaign, struct worker *worker)
{
    struct tally *tally = campaign->tallies;
    for (uint32_t left = below(worker, campaign->total_weight); left >= tally->action->weight;
         tally++) {
        left -= tally->action->weight;
    }
    return tally;
}

static int take(struct worker *worker, action_function *action)
{
    pthread_rwlock_rdlock(&worker->session->lock);
    const int error = action(worker);
    pthread_rwlock_unlock(&worker->session->lock);
    return error;
}

/* Most ioctls allocate a few times, and some a hundred. */
static uint32_t choose_allocation(struct worker *worker)
{
    return 1 + below(worker, 2U << below(worker, 7));
}

/* Each step is seeded afresh, so that what one call returns cannot derail the later ones. */
static void step(struct thread *thread)
{
    struct worker *worker = &thread->worker;
    worker->random = next_random(&thread->seed);
    struct tally *tally = choose_action(thread->campaign, worker);
    worker->field_span = tally->action->fields;
    worker->fields_ahead =
        one_in(worker, MUTATED_ONE_IN) ? 1 + below(worker, worker->field_span) : 0;
    worker->allocation =
        worker->fail_nth >= 0 && one_in(worker, FAILED_ONE_IN) ? choose_allocation(worker) : 0;

    const int error = take(worker, tally->action->take);
    if (error == ACTION_UNAVAILABLE) {
        return;
    }
    if (error == EIO || (error && !strerrorname_np(error))) {
        fatal("%s failed with %s", tally->action->name, errno_name(error));
    }
    tally->taken++;
    tally->accepted += !error;
    thread->campaign->out_of_memory += error == ENOMEM && worker->allocation;
}

static void *run_thread(void *data)
{
    struct thread *thread = data;
    struct campaign *campaign = thread->campaign;
    if (campaign->fail_allocations) {
        thread->worker.fail_nth = open("/proc/thread-self/fail-nth", O_WRONLY);
    }
    for (uint32_t i = 0; i < CALLS_PER_SESSION / campaign->threads; i++) {
        step(thread);
    }
    campaign->digest += thread->worker.digest;
    return NULL;
}

static void create_first_objects(struct worker *worker)
{
    static action_function *const actions[] = {create_vm,     create_queue,    create_queue,
                                               create_buffer, create_buffer,   create_sync,
                                               create_sync,   create_timeline, create_timestamps};
    for (size_t i = 0; i < ARRAY_SIZE(actions); i++) {
        take(worker, actions[i]);
    }
}

/* Nothing is tidied up, and work may be in flight. A killed one has threads inside ioctls. */
static _Noreturn void live(struct campaign *campaign, uint64_t seed, bool killed)
{
    struct session session = {.workload = &campaign->workload,
                              .clock = &campaign->clock,
                              .lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP};
    struct thread threads[MAX_THREADS];
    device_open(&session.device);
    for (uint32_t i = 0; i < campaign->threads; i++) {
        threads[i] = (struct thread){
            .campaign = campaign,
            .worker = {.session = &session, .random = seed, .fail_nth = -1},
            .seed = next_random(&seed),
        };
        arrays_create(&threads[i].worker);
        if (i == 0) {
            create_first_objects(&threads[i].worker);
        }
        if (pthread_create(&threads[i].id, NULL, run_thread, &threads[i]) != 0) {
            fatal("cannot start a thread");
        }
    }
    for (uint32_t i = 0; i < campaign->threads; i++) {
        pthread_join(threads[i].id, NULL);
        if (killed) {
            kill(getpid(), SIGTERM);
        }
    }
    close(session.device.fd);
    _exit(EXIT_SUCCESS);
}

void session_run(struct campaign *campaign, uint64_t seed)
{
    const bool killed = next_random(&seed) % KILLED_ONE_IN == 0;
    const pid_t child = tap_fork();
    if (child == 0) {
        signal(SIGTERM, SIG_DFL);
        live(campaign, seed, killed);
    }
    if (killed) {
        tap_join_killed(child, SIGTERM);
    } else {
        tap_join(child);
    }
}
