/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Starts and runs SIMD groups, and words their failures. */
#include "gpu/shader/core.h"

#include <inttypes.h>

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

static void load_uniforms(struct shader_core *core, const struct shader_launch *launch)
{
    const struct shader_program *program = launch->program;
    for (unsigned i = 0; i < program->uniform_count; i++) {
        const unsigned uniform = program->uniforms[i];
        lanes_fill(&core->slots[SLOT_UNIFORMS + uniform], launch->uniforms[uniform]);
    }
    for (unsigned i = 0; i < program->constants->len; i++) {
        lanes_fill(&core->slots[SLOT_CONSTANTS + i],
                   g_array_index(program->constants, uint32_t, i));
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
        lanes_fill(&core->slots[program->cleared[i]], 0);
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
    lanes_fill(&core->slots[op->b], core->slots[op->a].u[__builtin_ctz(core->call.active)]);
    return true;
}
