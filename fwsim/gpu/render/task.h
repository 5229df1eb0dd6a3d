/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A task is a share of a pass's work that can stop at any SIMD group, or inside one, and go on in
 * the next slice. Their number is fixed, so where a slice ends does not depend on the host.
 */
#ifndef FWSIM_GPU_RENDER_TASK_H
#define FWSIM_GPU_RENDER_TASK_H

#include "gpu/shader/hooks.h"

enum {
    RENDER_TASKS = 32
};

struct task {
    struct gpu_job *job;
    struct gpu_port *port; /* of the thread that has the task */
    struct shader_core *core;
    struct shader_group group;
    bool finished;
    bool in_group;
    int64_t fuel;      /* fixed-function work takes from it too */
    int64_t hook_cost; /* taken from the fuel when the core has stopped using it */
    uint64_t group_instructions;
    struct gpu_failure failure;
};

struct task_kind {
    /* Does some work: at most up to the start of a group. False when none is left. */
    bool (*advance)(struct task *task);
    void (*group_stopped)(struct task *task);
};

void task_init(struct task *task, struct gpu_job *job);
void task_clear(struct task *task);

/* Starts task->group, whose hooks get the task as their context. */
void task_start_group(struct task *task, const struct shader_launch *launch,
                      const struct shader_hooks *hooks, uint32_t lanes, uint32_t helpers);

/* Runs one slice, on one thread if `in_order`. True once every task has finished. */
bool tasks_run(const struct task_kind *kind, struct task *const *tasks, unsigned count,
               bool in_order);

/* For a special() hook that does not know the register. */
bool task_refuse_special(const struct shader_call *call, unsigned number, const char *stage);

#endif
