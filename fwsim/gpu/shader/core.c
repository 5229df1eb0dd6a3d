/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Starts SIMD groups and launch programs, and words their failures. */
#include "gpu/shader/core.h"

#include <inttypes.h>

/* A launch program cannot pause, so it must fit in a slice. */
#define LAUNCH_BUDGET GPU_SLICE_INSTRUCTIONS

#define EIGHT(f, n) \
    f(n), f((n) + 1), f((n) + 2), f((n) + 3), f((n) + 4), f((n) + 5), f((n) + 6), f((n) + 7)
#define NUMBER(n) (n)
#define LANE_BIT(n) (UINT32_C(1) << (n))
const union lanes shader_lane_numbers = {
    .u = {EIGHT(NUMBER, 0), EIGHT(NUMBER, 8), EIGHT(NUMBER, 16), EIGHT(NUMBER, 24)}};
const union lanes shader_lane_bits = {
    .u = {EIGHT(LANE_BIT, 0), EIGHT(LANE_BIT, 8), EIGHT(LANE_BIT, 16), EIGHT(LANE_BIT, 24)}};

bool shader_host_has_avx2(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

struct shader_core *shader_core_take(struct gpu *gpu)
{
    struct shader_core *core = g_async_queue_try_pop(gpu->idle_cores);
    if (!core) {
        core = g_aligned_alloc0(1, sizeof(*core), 64);
    }
    core->use_avx2 = gpu->use_avx2;
    return core;
}

void shader_core_return(struct gpu *gpu, struct shader_core *core)
{
    /* The next user gets the core whose memory is still in the host's cache. */
    g_async_queue_push_front(gpu->idle_cores, core);
}

void shader_core_free(void *core)
{
    g_aligned_free(((struct shader_core *)core)->frame);
    g_aligned_free(core);
}

static void splat(union lanes *out, uint32_t value)
{
    FOR_LANES(i)
    {
        out->u[i] = value;
    }
}

static void load_uniforms(struct shader_core *core, const struct shader_launch *launch)
{
    const struct shader_program *program = launch->program;
    for (unsigned i = 0; i < program->uniform_count; i++) {
        const unsigned uniform = program->uniforms[i];
        splat(&core->slots[SLOT_UNIFORMS + uniform], launch->uniforms[uniform]);
    }
    for (unsigned i = 0; i < program->constants->len; i++) {
        splat(&core->slots[SLOT_CONSTANTS + i], g_array_index(program->constants, uint32_t, i));
    }
    core->launch_serial = program->writes_uniforms ? 0 : launch->serial;
}

void shader_start(struct shader_core *core, struct shader_group *group)
{
    const struct shader_program *program = group->launch->program;
    if (core->launch_serial != group->launch->serial) {
        load_uniforms(core, group->launch);
    }
    for (unsigned i = 0; i < program->cleared_count; i++) {
        splat(&core->slots[program->cleared[i]], 0);
    }
    if (core->frame && core->frame->used) {
        memset(core->frame->written, 0, (core->frame->used + 7) / 8);
        core->frame->used = 0;
    }
    if (core->call.active != group->lanes) {
        const uint32_t lanes = group->lanes;
        FOR_LANES(i)
        {
            core->enable.u[i] = lanes & shader_lane_bits.u[i] ? UINT32_MAX : 0;
        }
    }
    core->call.context = group->context;
    core->call.group = group;
    core->call.active = group->lanes;
    core->call.failure = &core->failure;
    core->program = program;
    core->lane_work = 0;
    core->next_op = 0;
    core->next_instruction = 0;
    core->setup = NULL;
    core->diverged = false;
}

static void fail_at_instruction(const struct shader_core *core, struct gpu_failure *failure,
                                enum gpu_job_state state, const char *cause)
{
    const struct program_instruction *instruction =
        program_instruction(core->program, core->next_instruction);
    const uint8_t *code = core->program->code->data;
    gpu_fail_at(failure, state, "instruction", instruction->address,
                instruction->size ? code + instruction->code_offset : NULL, instruction->size, "%s",
                cause);
}

enum shader_status shader_run(struct shader_core *core, struct gpu_port *port, int64_t *fuel,
                              struct gpu_failure *failure)
{
    core->call.port = port;
    enum shader_status status =
        core->use_avx2 ? shader_interpret_avx2(core, fuel) : shader_interpret_portable(core, fuel);
    const uint64_t lane_budget = core->call.group->launch->lane_budget;
    if (status != SHADER_STOPPED && core->lane_work > lane_budget) {
        gpu_fail(&core->failure, GPU_JOB_HUNG,
                 "still running past the budget of %" PRIu64 " single-lane operations",
                 lane_budget);
        status = SHADER_FAILED;
    }
    if (status == SHADER_FAILED) {
        fail_at_instruction(core, failure, core->failure.state, core->failure.message);
        core->failure.state = GPU_JOB_RUNNING;
    }
    return status;
}

void shader_report_hang(const struct shader_core *core, uint64_t budget,
                        struct gpu_failure *failure)
{
    g_autofree char *cause =
        g_strdup_printf("still running past the budget of %" PRIu64 " instructions", budget);
    fail_at_instruction(core, failure, GPU_JOB_HUNG, cause);
}

bool op_fail(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    static const struct {
        enum gpu_job_state state;
        const char *cause;
    } flaws[] = {
        [FLAW_UNKNOWN] = {GPU_JOB_UNSUPPORTED, "unknown instruction"},
        [FLAW_UNMAPPED] = {GPU_JOB_FAULT, "the code leaves mapped memory"},
        [FLAW_MISALIGNED] = {GPU_JOB_UNSUPPORTED, "code must be aligned to 2 bytes"},
        [FLAW_TOO_LONG] = {GPU_JOB_UNSUPPORTED, "the program has more than 131072 instructions"},
        [FLAW_NO_SUCH_REGISTER] = {GPU_JOB_FAULT, "it names a register beyond r95 or u255"},
        [FLAW_NOT_B] = {GPU_JOB_FAULT, "the truth table 'not B' faults"},
        [FLAW_RETURN] = {GPU_JOB_UNSUPPORTED, "calls and returns are not known"},
    };
    _Static_assert(PROGRAM_MAX_INSTRUCTIONS == 131072, "the message above states it");
    (void)out;
    return gpu_fail(&core->failure, flaws[op->variant].state, "%s", flaws[op->variant].cause);
}

bool op_set_uniform(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    (void)out;
    splat(&core->slots[op->b], core->slots[op->a].u[__builtin_ctz(core->call.active)]);
    return true;
}

bool op_setup(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    const uint64_t *numbers = program_details(core->program, op)->numbers;
    struct shader_launch *launch = core->setup;
    (void)out;
    if (!launch) {
        return gpu_fail(&core->failure, GPU_JOB_UNSUPPORTED, "known only in launch programs");
    }
    if (op->variant == ISA_SETUP_SHARED || op->variant == ISA_SETUP_TILE) {
        launch->shared_bytes = op->variant == ISA_SETUP_SHARED ? numbers[0] : 0;
        launch->allocation = numbers[1];
    } else if (op->variant == ISA_SETUP_ENTRY) {
        launch->entry = numbers[0];
    } else if (op->variant == ISA_SETUP_FRAME) {
        launch->frame_bytes = numbers[0];
        launch->export_words = numbers[1];
    }
    /* Every entry of the table that Metal calls into returns at once. */
    return op->variant != ISA_SETUP_SHARED || numbers[0] <= SHADER_MAX_SHARED_BYTES ||
           gpu_fail(&core->failure, GPU_JOB_UNSUPPORTED,
                    "%" PRIu64 " bytes of shared memory; the limit is %d", numbers[0],
                    SHADER_MAX_SHARED_BYTES);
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
