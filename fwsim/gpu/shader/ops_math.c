/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Arithmetic that works lane by lane, and operations between lanes. */
#include "gpu/shader/core.h"

#include "gpu/floats.h"

#include <math.h>

static uint32_t round_to_half(double value)
{
    if (isnan(value)) {
        return HALF_NAN;
    }
    const uint32_t sign = signbit(value) ? HALF_SIGN : 0;
    const double magnitude = fabs(value);
    if (magnitude >= 0x1p16) {
        return sign | HALF_EXPONENT;
    }
    /* Adding this power of two leaves 11 significant bits at the bottom of the sum. */
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof(bits));
    const uint64_t least_exponent = 1023 - 14;
    const uint64_t exponent = MAX(bits >> 52, least_exponent);
    const uint64_t addend_bits = (exponent + 52 - 10) << 52;
    double sum;
    memcpy(&sum, &addend_bits, sizeof(sum));
    sum += magnitude;
    memcpy(&bits, &sum, sizeof(bits));
    return sign | (uint32_t)(((exponent - least_exponent) << 10) + (bits - addend_bits));
}

/*
 * The product is exact in a double. The sum is rounded to odd, so that rounding it again gives what
 * rounding once would.
 */
static double fma_rounded_to_odd(double a, double b, double c)
{
    const double product = a * b;
    double sum = product + c;
    const double from_c = sum - product;
    const double error = (product - (sum - from_c)) + (c - from_c);
    uint64_t bits;
    memcpy(&bits, &sum, sizeof(bits));
    if (isfinite(sum) && error != 0 && bits % 2 == 0) {
        bits += (error > 0) == (sum > 0) ? 1 : -1;
        memcpy(&sum, &bits, sizeof(sum));
    }
    return sum;
}

bool op_fma_to_half(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    const union lanes *slots = core->slots;
    EACH_BIT (i, core->call.active) {
        double value =
            fma_rounded_to_odd(float_input(slots[op->a].u[i]), float_input(slots[op->b].u[i]),
                               float_input(slots[op->c].u[i]));
        if (op->variant) {
            value = value > 0 ? MIN(value, 1) : 0;
        }
        out->u[i] = round_to_half(value);
    }
    return true;
}

static double special_function(enum isa_function function, double x)
{
    switch (function) {
    case ISA_ROOT_FACTOR:
        return x == 0 || x == INFINITY ? 1 : 1 / sqrt(x);
    case ISA_RECIPROCAL_ROOT:
        return 1 / sqrt(x);
    case ISA_LOG2:
        return log2(x);
    case ISA_EXP2:
        return exp2(x);
    default:
        return x == 0 ? G_PI_2 : sin(G_PI_2 * x) / x;
    }
}

bool op_function(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    EACH_BIT (i, core->call.active) {
        const float x = float_input(core->slots[op->a].u[i]);
        out->u[i] = float_result((float)special_function(op->variant, x));
    }
    return true;
}

static uint32_t reverse_bits(uint32_t value)
{
    value = (value & 0x55555555) << 1 | ((value >> 1) & 0x55555555);
    value = (value & 0x33333333) << 2 | ((value >> 2) & 0x33333333);
    value = (value & 0x0f0f0f0f) << 4 | ((value >> 4) & 0x0f0f0f0f);
    return __builtin_bswap32(value);
}

bool op_count_bits(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    EACH_BIT (i, core->call.active) {
        const uint32_t value = core->slots[op->a].u[i];
        if (op->variant == ISA_POPCOUNT) {
            out->u[i] = __builtin_popcount(value);
        } else if (op->variant == ISA_REVERSE) {
            out->u[i] = reverse_bits(value);
        } else {
            out->u[i] = value ? 31U - __builtin_clz(value) : UINT32_MAX;
        }
    }
    return true;
}

static uint32_t identity_of(enum isa_reduction reduction)
{
    static const uint32_t identities[ISA_REDUCE_FMAX + 1] = {
        [ISA_REDUCE_AND] = UINT32_MAX,
        [ISA_REDUCE_SMIN] = INT32_MAX,
        [ISA_REDUCE_SMAX] = (uint32_t)INT32_MIN,
        [ISA_REDUCE_UMIN] = UINT32_MAX,
        [ISA_REDUCE_FMIN] = FLOAT_EXPONENT,
        [ISA_REDUCE_FMUL] = FLOAT_ONE,
        [ISA_REDUCE_FMAX] = FLOAT_SIGN | FLOAT_EXPONENT,
    };
    return identities[reduction];
}

uint32_t shader_combine(enum isa_reduction reduction, uint32_t a, uint32_t b)
{
    const float x = float_input(a);
    const float y = float_input(b);
    switch (reduction) {
    case ISA_REDUCE_AND:
        return a & b;
    case ISA_REDUCE_OR:
        return a | b;
    case ISA_REDUCE_XOR:
        return a ^ b;
    case ISA_REDUCE_ADD:
        return a + b;
    case ISA_REDUCE_SMIN:
        return MIN((int32_t)a, (int32_t)b);
    case ISA_REDUCE_SMAX:
        return MAX((int32_t)a, (int32_t)b);
    case ISA_REDUCE_UMIN:
        return MIN(a, b);
    case ISA_REDUCE_UMAX:
        return MAX(a, b);
    case ISA_REDUCE_FMIN:
        return float_result(x < y || isnan(y) ? x : y);
    case ISA_REDUCE_FMAX:
        return float_result(x > y || isnan(y) ? x : y);
    case ISA_REDUCE_FMUL:
        return float_result(x * y);
    default:
        return float_result(x + y);
    }
}

static void reduce_lanes(const struct micro_op *op, const union lanes *source, uint32_t lanes,
                         union lanes *out)
{
    const enum isa_reduction reduction = op->variant & ~ISA_IN_QUAD;
    uint32_t total = identity_of(reduction);
    EACH_BIT (i, lanes) {
        const uint32_t value = source->u[i];
        /* The first value stands alone: adding it to 0 would lose the sign of -0. */
        const bool alone = reduction >= ISA_REDUCE_FMIN && i == (uint32_t)__builtin_ctz(lanes);
        out->u[i] = total;
        total = alone ? float_result(source->f[i]) : shader_combine(reduction, total, value);
    }
    if (op->code == OP_REDUCE) {
        EACH_BIT (i, lanes) {
            out->u[i] = total;
        }
    }
}

bool op_reduce(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    const unsigned width = op->variant & ISA_IN_QUAD ? QUAD_LANES : SHADER_LANES;
    const uint32_t scope = SHADER_ALL_LANES >> (SHADER_LANES - width);
    const union lanes source = core->slots[op->a];
    for (unsigned first = 0; first < SHADER_LANES; first += width) {
        reduce_lanes(op, &source, core->call.active & (scope << first), out);
    }
    return true;
}

/* Zero where there is no thread, so that no result depends on what ran on this core before. */
static union lanes read_across(const struct shader_core *core, unsigned slot)
{
    const uint32_t lanes = core->call.group->lanes;
    union lanes values;
    FOR_LANES(i)
    {
        values.u[i] = core->slots[slot].u[i] & (lanes & shader_lane_bits.u[i] ? UINT32_MAX : 0);
    }
    return values;
}

bool op_shuffle(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    const union lanes source = read_across(core, op->a);
    const uint32_t width = op->variant & ISA_SHUFFLE_WHOLE_GROUP ? SHADER_LANES : QUAD_LANES;
    const enum isa_shuffle kind = op->variant & ~ISA_SHUFFLE_WHOLE_GROUP;
    EACH_BIT (i, core->call.active) {
        const uint32_t own = i & (width - 1);
        const uint32_t operand = core->slots[op->b].u[i];
        const uint32_t other = kind == ISA_SHUFFLE_INDEX ? operand
                               : kind == ISA_SHUFFLE_XOR ? own ^ operand
                               : kind == ISA_SHUFFLE_UP  ? own - operand
                                                         : own + operand;
        out->u[i] = source.u[i - own + (other & (width - 1))];
    }
    return true;
}

bool op_ballot(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    uint32_t votes = 0;
    for (size_t i = 0; i < SHADER_LANES; i++) {
        votes |= shader_lane_bits.u[i] & (core->slots[op->a].u[i] ? UINT32_MAX : 0);
    }
    votes &= core->call.active;
    FOR_LANES(i)
    {
        out->u[i] = votes;
    }
    return true;
}

bool op_derivative(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    const union lanes source = read_across(core, op->a);
    const size_t step = op->variant ? 2 : 1;
    for (size_t i = 0; i < SHADER_LANES; i++) {
        out->u[i] =
            float_result(float_input(source.u[i | step]) - float_input(source.u[i & ~step]));
    }
    return true;
}
