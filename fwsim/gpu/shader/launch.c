/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs launch programs, which fill the uniforms and name the program that follows. */
#include "gpu/shader/core.h"

#include <inttypes.h>

/* A launch program cannot pause, so it must fit in a slice. */
#define LAUNCH_BUDGET GPU_SLICE_INSTRUCTIONS

bool op_setup(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    const uint64_t number = program_details(core->program, op)->numbers[0];
    struct shader_launch *launch = core->setup;
    (void)out;
    if (!launch) {
        return gpu_fail(&core->failure, GPU_JOB_UNSUPPORTED, "known only in launch programs");
    }
    switch (op->variant) {
    case ISA_SETUP_SHARED:
        launch->shared_bytes = number;
        return number <= SHADER_MAX_SHARED_BYTES ||
               gpu_fail(&core->failure, GPU_JOB_UNSUPPORTED,
                        "%" PRIu64 " bytes of shared memory; the limit is %d", number,
                        SHADER_MAX_SHARED_BYTES);
    case ISA_SETUP_TILE:
        launch->shared_bytes = 0;
        return true;
    case ISA_SETUP_ENTRY:
        launch->entry = number;
        return true;
    default:
        /* Frames grow at need, and every entry of the table that Metal calls returns at once. */
        return true;
    }
}

static void adopt_program(struct gpu *gpu, struct shader_launch *launch, uint64_t entry)
{
    launch->program = program_cache_get(gpu->programs, &gpu->ports[0], entry);
    launch->traits = launch->program->traits;
    launch->length += launch->program->instructions->len;
    launch->serial = ++gpu->launches;
}

/* `launch` holds the launch program, and receives what it leaves. */
static bool run_launch_program(struct gpu_job *job, struct shader_core *core,
                               struct shader_launch *launch)
{
    static const struct shader_hooks no_hooks;
    const struct shader_program *program = launch->program;
    struct shader_group group = {.launch = launch, .lanes = 1, .hooks = &no_hooks};
    shader_start(core, &group);
    core->setup = launch;

    const uint64_t budget = MIN(job->group_budget, LAUNCH_BUDGET);
    int64_t fuel = (int64_t)budget;
    enum shader_status status;
    do {
        status = shader_run(core, &job->gpu->ports[0], &fuel, &job->failure);
    } while (status == SHADER_AT_BARRIER);
    job->instructions += budget - fuel;
    if (status == SHADER_PAUSED) {
        shader_report_hang(core, budget, &job->failure);
    } else if (status == SHADER_STOPPED && launch->entry == UINT64_MAX) {
        gpu_fail_at(&job->failure, GPU_JOB_UNSUPPORTED, "launch program", program->entry,
                    program->code->data, g_array_index(program->runs, struct program_run, 0).size,
                    "it names no entry");
    }
    for (unsigned i = 0; i < program->uniform_count; i++) {
        const unsigned uniform = program->uniforms[i];
        launch->uniforms[uniform] = core->slots[SLOT_UNIFORMS + uniform].u[0];
    }
    return !gpu_failed(&job->failure);
}

bool shader_launch_run(struct gpu_job *job, uint64_t address, struct shader_launch *launch)
{
    *launch = (struct shader_launch){.entry = UINT64_MAX, .lane_budget = job->lane_budget};
    adopt_program(job->gpu, launch, address);
    struct shader_core *core = shader_core_take(job->gpu);
    const bool ran = run_launch_program(job, core, launch);
    shader_core_return(job->gpu, core);
    if (ran) {
        shader_launch_clear(launch);
        adopt_program(job->gpu, launch, launch->entry);
    }
    return ran;
}

void shader_launch_clear(struct shader_launch *launch)
{
    g_clear_pointer(&launch->program, program_unref);
}
