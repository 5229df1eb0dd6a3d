/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/render/task.h"

/* A group that has run this long gets whole slices, so that an endless one is found early. */
#define LONG_GROUP_INSTRUCTIONS (UINT64_C(1) << 20)

struct slice {
    const struct task_kind *kind;
    struct task *tasks[RENDER_TASKS];
    unsigned count;
};

void task_init(struct task *task, struct gpu_job *job)
{
    *task = (struct task){.job = job, .core = shader_core_take(job->gpu)};
}

void task_clear(struct task *task)
{
    shader_core_return(task->job->gpu, task->core);
}

void task_start_group(struct task *task, const struct shader_launch *launch,
                      const struct shader_hooks *hooks, uint32_t lanes, uint32_t helpers)
{
    task->group = (struct shader_group){
        .launch = launch, .lanes = lanes, .helpers = helpers, .hooks = hooks, .context = task};
    task->in_group = true;
    task->group_instructions = 0;
    shader_start(task->core, &task->group);
}

bool task_refuse_special(const struct shader_call *call, unsigned number, const char *stage)
{
    return gpu_fail(call->failure, GPU_JOB_UNSUPPORTED,
                    "special register 0x%02x is not known in %s programs", number, stage);
}

static void continue_group(const struct task_kind *kind, struct task *task)
{
    const int64_t before = task->fuel;
    const enum shader_status status =
        shader_run(task->core, task->port, &task->fuel, &task->failure);
    task->fuel -= task->hook_cost;
    task->hook_cost = 0;
    task->group_instructions += before - task->fuel;
    if (status == SHADER_STOPPED) {
        task->in_group = false;
        kind->group_stopped(task);
    } else if (status != SHADER_FAILED && task->group_instructions >= task->job->group_budget) {
        shader_report_hang(task->core, task->job->group_budget, &task->failure);
    }
}

static void run_task(void *context, unsigned worker, unsigned index)
{
    const struct slice *slice = context;
    struct task *task = slice->tasks[index];
    task->port = &task->job->gpu->ports[worker];
    while (task->fuel > 0 && !task->finished && !gpu_failed(&task->failure)) {
        if (task->in_group) {
            continue_group(slice->kind, task);
        } else {
            task->finished = !slice->kind->advance(task);
        }
    }
}

static void choose_tasks(struct slice *slice, struct task *const *tasks, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (tasks[i]->in_group && tasks[i]->group_instructions > LONG_GROUP_INSTRUCTIONS) {
            slice->tasks[0] = tasks[i];
            slice->count = 1;
            return;
        }
        if (!tasks[i]->finished) {
            slice->tasks[slice->count++] = tasks[i];
        }
    }
}

bool tasks_run(const struct task_kind *kind, struct task *const *tasks, unsigned count,
               bool in_order)
{
    struct slice slice = {.kind = kind};
    choose_tasks(&slice, tasks, count);
    if (slice.count == 0) {
        return true;
    }
    struct gpu_job *job = tasks[0]->job;
    const int64_t fuel = (int64_t)MIN(GPU_SLICE_INSTRUCTIONS / slice.count, job->group_budget);
    for (unsigned i = 0; i < slice.count; i++) {
        slice.tasks[i]->fuel = fuel;
        if (in_order) {
            run_task(&slice, 0, i);
        }
    }
    if (!in_order) {
        for (unsigned worker = 1; worker < job->gpu->worker_count; worker++) {
            gpu_port_attach(&job->gpu->ports[worker], &job->memory, NULL);
        }
        workers_run(job->gpu->workers, slice.count, run_task, &slice);
    }
    for (unsigned i = 0; i < slice.count; i++) {
        job->instructions += fuel - slice.tasks[i]->fuel;
        if (!gpu_failed(&job->failure)) {
            job->failure = slice.tasks[i]->failure;
        }
    }
    /* Name the instruction if the budget ran out in a program. */
    for (unsigned i = 0; i < slice.count && job->instructions > job->budget; i++) {
        if (slice.tasks[i]->in_group && !gpu_failed(&job->failure)) {
            shader_report_hang(slice.tasks[i]->core, job->budget, &job->failure);
        }
    }
    bool finished = true;
    for (unsigned i = 0; i < count; i++) {
        finished &= tasks[i]->finished;
    }
    return finished;
}
