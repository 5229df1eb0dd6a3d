/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A pool of host threads. They start at the first call that has work for them. */
#ifndef FWSIM_GPU_WORKERS_H
#define FWSIM_GPU_WORKERS_H

#define GPU_MAX_WORKERS 64

struct workers;

/* `worker` is below the pool's count, and no two tasks have the same one at a time. */
typedef void workers_task_fn(void *context, unsigned worker, unsigned task);

struct workers *workers_new(unsigned count);
void workers_free(struct workers *workers);

/*
 * Runs tasks 0 to `tasks` - 1, started in rising order, and returns when all have ended. The caller
 * is worker 0, and runs a single task without waking anyone.
 */
void workers_run(struct workers *workers, unsigned tasks, workers_task_fn *run, void *context);

#endif
