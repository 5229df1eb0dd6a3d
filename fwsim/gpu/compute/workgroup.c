/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/compute/workgroup.h"

#include "gpu/isa/isa.h"
#include "gpu/shader/hooks.h"
#include "gpu/shader/lanes.h"
#include "gpu/speculation.h"

/* SIMD groups take turns, so that one can wait for a flag that another sets. */
#define TURN_INSTRUCTIONS 4096

void dispatch_set_sizes(struct dispatch *dispatch, const uint32_t grid[3],
                        const uint32_t group_size[3])
{
    dispatch->groups = 1;
    dispatch->threads = 1;
    for (int axis = 0; axis < 3; axis++) {
        dispatch->grid[axis] = grid[axis];
        dispatch->group_size[axis] = group_size[axis];
        dispatch->group_counts[axis] = (grid[axis] - 1) / group_size[axis] + 1;
        dispatch->groups *= dispatch->group_counts[axis];
        dispatch->threads *= group_size[axis];
    }
    dispatch->simd_groups = (dispatch->threads - 1) / SHADER_LANES + 1;

    unsigned thread = 0;
    for (uint32_t z = 0; z < group_size[2]; z++) {
        for (uint32_t y = 0; y < group_size[1]; y++) {
            for (uint32_t x = 0; x < group_size[0]; x++, thread++) {
                dispatch->local[0][thread] = x;
                dispatch->local[1][thread] = y;
                dispatch->local[2][thread] = z;
            }
        }
    }
}

static bool fill(union lanes *out, uint32_t value)
{
    lanes_fill(out, value);
    return true;
}

static bool fill_positions(union lanes *restrict out, const uint16_t *restrict local,
                           uint32_t origin)
{
    for (size_t i = 0; i < SHADER_LANES; i++) {
        out->u[i] = origin + local[i];
    }
    return true;
}

static bool read_special(const struct shader_call *call, unsigned number, union lanes *out)
{
    const struct simd_group *simd = call->context;
    const struct runner *runner = simd->runner;
    const struct dispatch *dispatch = runner->dispatch;
    const unsigned first = simd->index * SHADER_LANES;
    const unsigned axis = number % 4;
    if (number == ISA_SPECIAL_SIMD_GROUP) {
        return fill(out, simd->index);
    }
    if (number == ISA_SPECIAL_LOCAL_INDEX) {
        for (size_t i = 0; i < SHADER_LANES; i++) {
            out->u[i] = first + i;
        }
        return true;
    }
    switch (axis < 3 ? number - axis : 0) {
    case ISA_SPECIAL_GROUP_SIZE:
        return fill(out, dispatch->group_size[axis]);
    case ISA_SPECIAL_GROUP:
        return fill(out, runner->position[axis]);
    case ISA_SPECIAL_THREAD:
        return fill_positions(out, &dispatch->local[axis][first],
                              runner->position[axis] * dispatch->group_size[axis]);
    case ISA_SPECIAL_LOCAL:
        return fill_positions(out, &dispatch->local[axis][first], 0);
    default:
        return gpu_fail(call->failure, GPU_JOB_UNSUPPORTED,
                        "special register 0x%x is not known in a kernel", number);
    }
}

static const struct shader_hooks kernel_hooks = {.special = read_special};

/* The threads that lie inside the grid, where `room` of them do along each axis. */
static uint32_t lanes_within(const struct dispatch *dispatch, unsigned first,
                             const uint32_t room[3])
{
    uint32_t lanes = 0;
    for (unsigned i = 0; i < SHADER_LANES; i++) {
        const bool inside = dispatch->local[0][first + i] < room[0] &&
                            dispatch->local[1][first + i] < room[1] &&
                            dispatch->local[2][first + i] < room[2];
        lanes |= (uint32_t)inside << i;
    }
    return lanes;
}

static void begin_group(struct runner *runner)
{
    const struct dispatch *dispatch = runner->dispatch;
    uint32_t room[3];
    bool at_edge = false;
    for (int axis = 0; axis < 3; axis++) {
        room[axis] = dispatch->grid[axis] - runner->position[axis] * dispatch->group_size[axis];
        at_edge |= room[axis] < dispatch->group_size[axis];
    }
    if (dispatch->launch.shared_bytes) {
        runner->shared = runner->shared ? runner->shared : g_malloc(SHADER_MAX_SHARED_BYTES);
        memset(runner->shared, 0, dispatch->launch.shared_bytes);
    }
    for (unsigned index = 0; index < dispatch->simd_groups; index++) {
        struct simd_group *simd = &runner->simd_groups[index];
        const unsigned first = index * SHADER_LANES;
        uint32_t lanes =
            SHADER_ALL_LANES >> (SHADER_LANES - MIN(dispatch->threads - first, SHADER_LANES));
        if (at_edge) {
            lanes &= lanes_within(dispatch, first, room);
        }
        *simd = (struct simd_group){
            .group = {&dispatch->launch, lanes, 0, &kernel_hooks, simd, runner->shared},
            .runner = runner,
            .index = index,
        };
        runner->unfinished |= (uint32_t)(lanes != 0) << index;
    }
    runner->due = runner->unfinished;
    runner->at_barrier = 0;
    runner->group_instructions = 0;
}

static void advance(struct runner *runner)
{
    runner->group++;
    for (int axis = 0; axis < 3; axis++) {
        if (++runner->position[axis] < runner->dispatch->group_counts[axis]) {
            return;
        }
        runner->position[axis] = 0;
    }
}

static void release_core(struct runner *runner, struct simd_group *simd)
{
    if (simd->core) {
        runner->idle_cores[runner->idle_count++] = g_steal_pointer(&simd->core);
    }
}

/* Returns the number of instructions that it ran. */
static uint64_t take_turn(struct runner *runner, struct gpu_port *port, struct gpu_failure *failure)
{
    if (!runner->due) {
        /* A SIMD group that has stopped keeps no one waiting. */
        runner->at_barrier = runner->at_barrier == runner->unfinished ? 0 : runner->at_barrier;
        runner->due = runner->unfinished & ~runner->at_barrier;
    }
    struct simd_group *simd = &runner->simd_groups[__builtin_ctz(runner->due)];
    const uint32_t bit = UINT32_C(1) << simd->index;
    runner->due ^= bit;
    if (!simd->core) {
        simd->core = runner->idle_count ? runner->idle_cores[--runner->idle_count]
                                        : shader_core_take(runner->gpu);
        shader_start(simd->core, &simd->group);
    }

    int64_t fuel = TURN_INSTRUCTIONS;
    const enum shader_status status = shader_run(simd->core, port, &fuel, failure);
    runner->group_instructions += TURN_INSTRUCTIONS - fuel;
    if (status == SHADER_STOPPED) {
        runner->unfinished ^= bit;
        release_core(runner, simd);
    } else if (runner->group_instructions > runner->dispatch->group_budget) {
        shader_report_hang(simd->core, runner->dispatch->group_budget, failure);
    } else if (status == SHADER_AT_BARRIER) {
        runner->at_barrier |= bit;
    }
    return TURN_INSTRUCTIONS - fuel;
}

uint64_t runner_run(struct runner *runner, struct gpu_port *port, uint64_t end, uint64_t quota,
                    struct gpu_failure *failure)
{
    uint64_t ran = 0;
    while (runner->group < end && ran < quota && !gpu_failed(failure) &&
           !(port->speculation && speculation_spoiled(port->speculation))) {
        if (!runner->unfinished) {
            begin_group(runner);
        }
        ran += take_turn(runner, port, failure);
        if (!runner->unfinished) {
            advance(runner);
        }
    }
    return ran;
}

void runner_report_hang(const struct runner *runner, uint64_t budget, struct gpu_failure *failure)
{
    EACH_BIT (index, runner->unfinished) {
        const struct shader_core *core = runner->simd_groups[index].core;
        if (core) {
            shader_report_hang(core, budget, failure);
        }
    }
}

static void abandon_group(struct runner *runner)
{
    for (; runner->unfinished; runner->unfinished &= runner->unfinished - 1) {
        release_core(runner, &runner->simd_groups[__builtin_ctz(runner->unfinished)]);
    }
}

void runner_seek(struct runner *runner, struct gpu *gpu, const struct dispatch *dispatch,
                 uint64_t group)
{
    abandon_group(runner);
    runner->gpu = gpu;
    runner->dispatch = dispatch;
    runner->group = group;
    for (int axis = 0; axis < 3; axis++) {
        runner->position[axis] = group % dispatch->group_counts[axis];
        group /= dispatch->group_counts[axis];
    }
}

void runner_clear(struct runner *runner)
{
    abandon_group(runner);
    while (runner->idle_count) {
        shader_core_return(runner->gpu, runner->idle_cores[--runner->idle_count]);
    }
    g_free(runner->shared);
}
