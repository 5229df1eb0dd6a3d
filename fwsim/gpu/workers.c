/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/workers.h"

#include <glib.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

struct worker {
    struct workers *pool;
    GThread *thread;
    unsigned index;
};

struct workers {
    unsigned count;
    unsigned started;
    struct worker threads[GPU_MAX_WORKERS];

    GMutex lock;
    GCond work_offered;
    GCond all_idle;
    unsigned openings; /* how many more threads may join the current call */
    unsigned busy;
    bool quitting;

    workers_task_fn *run;
    void *context;
    unsigned tasks;
    atomic_uint next_task;
};

static void run_tasks(struct workers *workers, unsigned worker)
{
    for (unsigned task; (task = atomic_fetch_add(&workers->next_task, 1)) < workers->tasks;) {
        workers->run(workers->context, worker, task);
    }
}

static void *serve(void *opaque)
{
    const struct worker *worker = opaque;
    struct workers *workers = worker->pool;
    g_mutex_lock(&workers->lock);
    while (!workers->quitting) {
        if (workers->openings == 0) {
            g_cond_wait(&workers->work_offered, &workers->lock);
            continue;
        }
        workers->openings--;
        workers->busy++;
        g_mutex_unlock(&workers->lock);
        run_tasks(workers, worker->index);
        g_mutex_lock(&workers->lock);
        if (--workers->busy == 0) {
            g_cond_signal(&workers->all_idle);
        }
    }
    g_mutex_unlock(&workers->lock);
    return NULL;
}

/* If the host refuses a thread, the others do its share. */
static void start_threads(struct workers *workers)
{
    /* The embedding program's signals are not for these threads. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (; workers->started < workers->count; workers->started++) {
        struct worker *worker = &workers->threads[workers->started];
        *worker = (struct worker){.pool = workers, .index = workers->started};
        worker->thread = g_thread_try_new("agx-gpu", serve, worker, NULL);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

struct workers *workers_new(unsigned count)
{
    struct workers *workers = g_new0(struct workers, 1);
    workers->count = count;
    workers->started = 1;
    g_mutex_init(&workers->lock);
    g_cond_init(&workers->work_offered);
    g_cond_init(&workers->all_idle);
    return workers;
}

void workers_free(struct workers *workers)
{
    g_mutex_lock(&workers->lock);
    workers->quitting = true;
    g_cond_broadcast(&workers->work_offered);
    g_mutex_unlock(&workers->lock);
    for (unsigned i = 1; i < workers->started; i++) {
        if (workers->threads[i].thread) {
            g_thread_join(workers->threads[i].thread);
        }
    }
    g_cond_clear(&workers->all_idle);
    g_cond_clear(&workers->work_offered);
    g_mutex_clear(&workers->lock);
    g_free(workers);
}

void workers_run(struct workers *workers, unsigned tasks, workers_task_fn *run, void *context)
{
    if (tasks <= 1 || workers->count == 1) {
        for (unsigned task = 0; task < tasks; task++) {
            run(context, 0, task);
        }
        return;
    }
    if (workers->started < workers->count) {
        start_threads(workers);
    }
    g_mutex_lock(&workers->lock);
    workers->run = run;
    workers->context = context;
    workers->tasks = tasks;
    atomic_store(&workers->next_task, 0);
    workers->openings = MIN(tasks, workers->count) - 1;
    g_mutex_unlock(&workers->lock);
    g_cond_broadcast(&workers->work_offered);

    run_tasks(workers, 0);

    /* A thread that has not woken yet is not waited for. */
    g_mutex_lock(&workers->lock);
    workers->openings = 0;
    while (workers->busy) {
        g_cond_wait(&workers->all_idle, &workers->lock);
    }
    g_mutex_unlock(&workers->lock);
}
