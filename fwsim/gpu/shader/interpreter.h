/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The interpreter's loop. It is compiled once for any host, and once for AVX2. */
#ifndef FWSIM_GPU_SHADER_INTERPRETER_H
#define FWSIM_GPU_SHADER_INTERPRETER_H

#include "gpu/shader/vector_ops.h"

static shader_op_fn *const scalar_ops[OP_COUNT] = {
    [OP_FMA_TO_HALF] = op_fma_to_half,
    [OP_FUNCTION] = op_function,
    [OP_COUNT_BITS] = op_count_bits,
    [OP_SPECIAL] = op_special,
    [OP_SET_UNIFORM] = op_set_uniform,
    [OP_REDUCE] = op_reduce,
    [OP_SCAN] = op_reduce,
    [OP_SHUFFLE] = op_shuffle,
    [OP_BALLOT] = op_ballot,
    [OP_DERIVATIVE] = op_derivative,
    [OP_ATOMIC] = op_atomic,
    [OP_SHARED_LOAD] = op_shared,
    [OP_SHARED_STORE] = op_shared,
    [OP_SHARED_ATOMIC] = op_shared,
    [OP_FRAME_LOAD] = op_frame_load,
    [OP_FRAME_STORE] = op_frame_store,
    [OP_SETUP] = op_setup,
    [OP_GRAPHICS] = op_graphics,
};

#define ELEMENTWISE(code, value) \
    case code:                   \
        EACH(value);             \
        return true

#define CALLED(code, call) \
    case code:             \
        (call);            \
        return true

/* NOLINTNEXTLINE(readability-function-size): one switch, for one indirect jump */
static inline __attribute__((always_inline)) bool
execute(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    const union lanes *a = &core->slots[op->a];
    const union lanes *b = &core->slots[op->b];
    const union lanes *c = &core->slots[op->c];
    const uint32_t immediate = op->immediate;

    switch (op->code) {
        ELEMENTWISE(OP_MOVE, a->u[i]);
        ELEMENTWISE(OP_SPLAT, immediate);
        ELEMENTWISE(OP_AND, a->u[i] & b->u[i]);
        ELEMENTWISE(OP_OR, a->u[i] | b->u[i]);
        ELEMENTWISE(OP_XOR, a->u[i] ^ b->u[i]);
        ELEMENTWISE(OP_CHOOSE, choose(a->u[i], b->u[i], c->u[i]));
        ELEMENTWISE(OP_SHIFT_LEFT, (a->u[i] << (b->u[i] & 31)) & ONES_IF(b->u[i] < 32));
        ELEMENTWISE(OP_SHIFT_RIGHT, (a->u[i] >> (b->u[i] & 31)) & ONES_IF(b->u[i] < 32));
        ELEMENTWISE(OP_SHIFT_SIGNED, a->i[i] >> MIN(b->u[i], 31));
        ELEMENTWISE(OP_SHIFT_LEFT_BY, a->u[i] << immediate);
        ELEMENTWISE(OP_SHIFT_RIGHT_BY, a->u[i] >> immediate);
        ELEMENTWISE(OP_SHIFT_SIGNED_BY, a->i[i] >> immediate);
        ELEMENTWISE(OP_SHIFT_PAIR, (((uint64_t)a->u[i] << 32 | c->u[i]) >> (b->u[i] & 63)) &
                                       ONES_IF(b->u[i] < 64));
        ELEMENTWISE(OP_SET_LOW, choose(UINT16_MAX, a->u[i], b->u[i]));
        ELEMENTWISE(OP_SET_HIGH, a->u[i] << 16 | (b->u[i] & UINT16_MAX));
        ELEMENTWISE(OP_ADD, a->u[i] + b->u[i]);
        ELEMENTWISE(OP_SUBTRACT, a->u[i] - b->u[i]);
        ELEMENTWISE(OP_MULTIPLY_ADD, a->u[i] * b->u[i] + c->u[i]);
        ELEMENTWISE(OP_MULTIPLY_HIGH, (uint64_t)a->u[i] * b->u[i] >> 32);
        ELEMENTWISE(OP_FADD, float_result(FLOAT(a) + FLOAT(b)));
        ELEMENTWISE(OP_FMUL, float_result(FLOAT(a) * FLOAT(b)));
        ELEMENTWISE(OP_FMA, float_result(fmaf(FLOAT(a), FLOAT(b), FLOAT(c))));
        ELEMENTWISE(OP_SATURATE, float_to_bits(float_saturate(a->f[i])));
        ELEMENTWISE(OP_FROM_HALF, float_from_half(a->u[i]));
        ELEMENTWISE(OP_RECIPROCAL, float_result(1 / FLOAT(a)));
        CALLED(OP_LOGIC, apply_truth_table(op->variant, a, b, out));
        CALLED(OP_COMPARE, compare(op->variant, a, b, out));
        CALLED(OP_ROUND, round_floats(op->variant, a, out));
        CALLED(OP_TO_INTEGER, to_integers(op->variant, a, out));
        CALLED(OP_PACK, pack(op->variant, a, b, out));
        CALLED(OP_UNPACK, unpack(op->variant, a, out));
    case OP_TO_FLOAT:
        if (op->variant) {
            EACH(float_to_bits((float)a->i[i]));
        } else {
            EACH(float_to_bits((float)a->u[i]));
        }
        return true;
    case OP_PROJECT:
        return project(core, op, out);
    case OP_LOAD:
        return load(core, op, out);
    case OP_STORE:
        return store(core, op);
    default:
        count_lane_work(core);
        return scalar_ops[op->code](core, op, out);
    }
}

static inline void keep_active_lanes(struct shader_core *core, const struct micro_op *op)
{
    for (size_t result = 0; result < op->results; result++) {
        union lanes *out = &core->slots[op->d + result];
        EACH(choose(core->enable.u[i], core->unmasked[result].u[i], out->u[i]));
    }
}

/*
 * Runs up to the next control operation, which it returns; or returns the one that failed. While
 * every thread is active, results also go to the lanes that have no thread, which nothing reads.
 */
static inline const struct micro_op *run_block(struct shader_core *core, const struct micro_op *op)
{
    const uint32_t active = core->call.active;
    const size_t masked_slots = active == core->call.group->lanes ? 0 : SLOT_TEMPORARIES;
    while (!active && op->code >= OP_FIRST_MASKED) {
        op++;
    }
    for (; op->code >= OP_FIRST_MASKED; op++) {
        const bool masked = op->d < masked_slots;
        if (!execute(core, op, masked ? core->unmasked : &core->slots[op->d])) {
            break;
        }
        if (masked) {
            keep_active_lanes(core, op);
        }
    }
    return op;
}

/* Instructions are counted where the flow leaves their order. */
static inline enum shader_status interpret(struct shader_core *core, int64_t *fuel)
{
    const struct shader_program *program = core->program;
    const struct micro_op *ops = &g_array_index(program->ops, struct micro_op, 0);
    for (const struct micro_op *op = ops + core->next_op;;) {
        op = run_block(core, op);
        const enum opcode code = op->code;
        if (code >= OP_IF && code <= OP_BREAK) {
            change_mask(core, op++);
            continue;
        }
        if (code == (core->call.active ? OP_JUMP_NONE : OP_JUMP_ANY)) {
            op++;
            continue;
        }

        *fuel -= op->instruction + (code != OP_GOTO) - core->next_instruction;
        if (code == OP_STOP) {
            return SHADER_STOPPED;
        }
        if (code == OP_BARRIER) {
            core->next_op = op + 1 - ops;
            core->next_instruction = op->instruction + 1;
            return SHADER_AT_BARRIER;
        }
        if (code == OP_FAIL || code >= OP_FIRST_MASKED) {
            if (code == OP_FAIL) {
                op_fail(core, op, NULL);
            }
            core->next_instruction = op->instruction;
            return SHADER_FAILED;
        }
        core->next_instruction = op->immediate;
        core->next_op = program_instruction(program, op->immediate)->first_op;
        if (*fuel <= 0) {
            return SHADER_PAUSED;
        }
        op = ops + core->next_op;
    }
}

#endif
