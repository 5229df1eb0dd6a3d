/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Micro-operations that call a hook. */
#include "gpu/shader/core.h"

#define CALL(hook, ...)                                                                      \
    (core->call.group->hooks->hook ? core->call.group->hooks->hook(&core->call, __VA_ARGS__) \
                                   : refuse(core))

static bool refuse(struct shader_core *core)
{
    return gpu_fail(&core->failure, GPU_JOB_UNSUPPORTED, "not known in this kind of program");
}

bool op_special(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    const uint32_t active = core->call.active;
    switch (op->immediate) {
    case ISA_SPECIAL_CALL_INDEX:
        memset(out, 0, sizeof(*out));
        return true;
    case ISA_SPECIAL_LANE:
        *out = shader_lane_numbers;
        return true;
    case ISA_SPECIAL_ACTIVE_BELOW:
    case ISA_SPECIAL_ACTIVE_COUNT: {
        const uint32_t all = __builtin_popcount(active);
        uint32_t below = 0;
        EACH_BIT (i, active) {
            out->u[i] = op->immediate == ISA_SPECIAL_ACTIVE_COUNT ? all : below++;
        }
        return true;
    }
    default:
        return CALL(special, op->immediate, out);
    }
}

bool op_undivided_lanes(struct shader_core *core, const struct micro_op *op, uint32_t *lanes)
{
    return CALL(undivided_lanes, op->immediate, lanes);
}

static const union lanes *optional(const struct shader_core *core, unsigned slot)
{
    return slot == SLOT_COUNT ? NULL : &core->slots[slot];
}

bool op_graphics(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    const union op_details *details = program_details(core->program, op);
    const unsigned number = details->numbers[0];
    const unsigned variant = details->numbers[1];
    const union lanes *a = optional(core, op->a);
    const struct shader_tile_access access = {number, optional(core, op->b), optional(core, op->c)};
    switch (op->variant) {
    case ISA_VERTEX_OUTPUT:
        return CALL(vertex_output, number, a);
    case ISA_ITERATE:
        return CALL(iterate, number, a, out);
    case ISA_MAKE_POSITION:
        return CALL(make_position, variant, a, out);
    case ISA_READ_COEFFICIENT:
        return CALL(read_coefficient, number, out);
    case ISA_TILE_FENCE:
        return !core->call.group->hooks->depth_test_fence || CALL(depth_test_fence, variant);
    case ISA_TILE_LOAD:
        return CALL(tile_load, &access, out);
    case ISA_TILE_STORE:
        return CALL(tile_store, &access, a);
    case ISA_COVERAGE:
        return CALL(coverage, a);
    case ISA_DEPTH_OUTPUT:
        return CALL(depth_output, variant, a);
    case ISA_BLOCK_STORE:
        return CALL(block_store, &details->block_store, a);
    default:
        return CALL(sample, &details->sample, a, out);
    }
}
