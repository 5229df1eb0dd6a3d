/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The longer micro-operations of interpreter.h, as loops that compilers turn into vector code. */
#ifndef FWSIM_GPU_SHADER_VECTOR_OPS_H
#define FWSIM_GPU_SHADER_VECTOR_OPS_H

#include "gpu/floats.h"
#include "gpu/shader/core.h"

#include <math.h>

/* Sets every lane `i` of `out`. */
#define EACH(value)          \
    FOR_LANES(i)             \
    {                        \
        out->u[i] = (value); \
    }
#define ONES_IF(condition) ((condition) ? UINT32_MAX : 0)
#define FLOAT(operand) float_input((operand)->u[i])

static inline void compare(enum isa_condition condition, const union lanes *a, const union lanes *b,
                           union lanes *out)
{
    switch (condition) {
    case ISA_FLOAT_MAX:
        EACH(ONES_IF(FLOAT(a) > FLOAT(b)) | ONES_IF(isnan(b->f[i])));
        break;
    case ISA_FLOAT_MIN:
        EACH(ONES_IF(FLOAT(a) < FLOAT(b)) | ONES_IF(isnan(b->f[i])));
        break;
    case ISA_FLOAT_GT:
        EACH(ONES_IF(FLOAT(a) > FLOAT(b)));
        break;
    case ISA_FLOAT_LT:
        EACH(ONES_IF(FLOAT(a) < FLOAT(b)));
        break;
    case ISA_FLOAT_EQ:
        EACH(ONES_IF(FLOAT(a) == FLOAT(b)));
        break;
    case ISA_FLOAT_GE:
        EACH(ONES_IF(FLOAT(a) >= FLOAT(b)));
        break;
    case ISA_FLOAT_LE:
        EACH(ONES_IF(FLOAT(a) <= FLOAT(b)));
        break;
    case ISA_UNSIGNED_GT:
        EACH(ONES_IF(a->u[i] > b->u[i]));
        break;
    case ISA_UNSIGNED_LT:
        EACH(ONES_IF(a->u[i] < b->u[i]));
        break;
    case ISA_SIGNED_GT:
        EACH(ONES_IF(a->i[i] > b->i[i]));
        break;
    case ISA_SIGNED_LT:
        EACH(ONES_IF(a->i[i] < b->i[i]));
        break;
    case ISA_BITS_IN_COMMON:
        EACH(ONES_IF(a->u[i] & b->u[i]));
        break;
    case ISA_INTEGER_EQ:
        EACH(ONES_IF(a->u[i] == b->u[i]));
        break;
    }
}

static inline uint32_t choose(uint32_t mask, uint32_t ones, uint32_t zeros)
{
    return (ones & mask) | (zeros & ~mask);
}

static inline void apply_truth_table(unsigned table, const union lanes *a, const union lanes *b,
                                     union lanes *out)
{
    const uint32_t row[4] = {ONES_IF(table & 1), ONES_IF(table & 2), ONES_IF(table & 4),
                             ONES_IF(table & 8)};
    EACH(choose(b->u[i], choose(a->u[i], row[3], row[2]), choose(a->u[i], row[1], row[0])));
}

static inline void round_floats(enum isa_rounding rounding, const union lanes *a, union lanes *out)
{
    switch (rounding) {
    case ISA_ROUND_EVEN:
        EACH(float_result(rintf(FLOAT(a))));
        break;
    case ISA_ROUND_DOWN:
        EACH(float_result(floorf(FLOAT(a))));
        break;
    case ISA_ROUND_UP:
        EACH(float_result(ceilf(FLOAT(a))));
        break;
    case ISA_ROUND_TO_ZERO:
        EACH(float_result(truncf(FLOAT(a))));
        break;
    }
}

/* NaN gives 0. */
static inline float clamp_number(float value, float least, float greatest)
{
    const float number = isnan(value) ? 0 : value;
    const float raised = number > least ? number : least;
    return raised < greatest ? raised : greatest;
}

/* The upper bounds are the last floats below a power of two. */
static inline void to_integers(enum isa_range_kind range, const union lanes *a, union lanes *out)
{
    switch (range) {
    case ISA_TO_S32:
        EACH((uint32_t)(int32_t)clamp_number(a->f[i], -0x1p31F, 0x1.fffffep30F) |
             (a->f[i] >= 0x1p31F ? INT32_MAX : 0));
        break;
    case ISA_TO_U32:
        EACH((uint32_t)clamp_number(a->f[i], 0, 0x1.fffffep31F) | ONES_IF(a->f[i] >= 0x1p32F));
        break;
    case ISA_TO_U16:
        EACH((int32_t)clamp_number(a->f[i], 0, UINT16_MAX));
        break;
    }
}

struct packing {
    unsigned width;
    uint32_t mask;
    uint32_t sign; /* the sign bit, or 0 */
    float scale;
};

static inline struct packing describe_packing(enum isa_packing format)
{
    const unsigned width = format == ISA_SNORM8 || format == ISA_UNORM8 ? 8 : 16;
    const uint32_t mask = (UINT32_C(1) << width) - 1;
    const uint32_t sign = format == ISA_SNORM8 || format == ISA_SNORM16 ? mask / 2 + 1 : 0;
    return (struct packing){width, mask, sign, (float)(mask - sign)};
}

/* The addend leaves the exact product, rounded once, in the low bits. */
static inline uint32_t pack_one(struct packing packing, float least, float value)
{
    return float_to_bits(fmaf(clamp_number(value, least, 1), packing.scale, 0x1.8p23F)) &
           packing.mask;
}

static inline void pack(enum isa_packing format, const union lanes *a, const union lanes *b,
                        union lanes *out)
{
    const struct packing packing = describe_packing(format);
    const float least = packing.sign ? -1 : 0;
    EACH(pack_one(packing, least, a->f[i]) | pack_one(packing, least, b->f[i]) << packing.width);
}

static inline float unpack_one(struct packing packing, uint32_t bits)
{
    const int32_t number = (int32_t)(((bits & packing.mask) ^ packing.sign) - packing.sign);
    const float value = (float)number / packing.scale;
    return value > -1 ? value : -1;
}

static inline void unpack(enum isa_packing format, const union lanes *a, union lanes *out)
{
    const struct packing packing = describe_packing(format);
    FOR_LANES(i)
    {
        const uint32_t bits = a->u[i];
        out[0].f[i] = unpack_one(packing, bits);
        out[1].f[i] = unpack_one(packing, bits >> packing.width);
    }
}

static inline bool project(struct shader_core *core, const struct micro_op *op, union lanes *out)
{
    const union lanes *a = &core->slots[op->a];
    const union lanes *b = &core->slots[op->b];
    uint32_t undivided = 0;
    if (!op_undivided_lanes(core, op, &undivided)) {
        return false;
    }
    EACH(choose(ONES_IF(undivided & shader_lane_bits.u[i]), a->u[i],
                float_result(FLOAT(a) * FLOAT(b))));
    return true;
}

/* Whether each active lane holds the value of lane 0, plus its own number if `rising`. */
static inline bool lanes_follow(const struct shader_core *core, const union lanes *value,
                                bool rising)
{
    const uint32_t first = value->u[0];
    const uint32_t step = ONES_IF(rising);
    uint32_t different = 0;
    for (size_t i = 0; i < SHADER_LANES; i++) {
        different |= (value->u[i] - first - (shader_lane_numbers.u[i] & step)) & core->enable.u[i];
    }
    return different == 0;
}

/* The fast paths are for words from one base, when the active lanes are the lowest ones. */
static inline bool has_one_base(const struct shader_core *core, const struct micro_op *op)
{
    const uint32_t active = core->call.active;
    return op->variant == 2 && (active & (active + 1)) == 0 &&
           (op->a >= SLOT_UNIFORMS || (lanes_follow(core, &core->slots[op->a], false) &&
                                       lanes_follow(core, &core->slots[op->a + 1], false)));
}

static inline size_t active_bytes(const struct shader_core *core, const struct micro_op *op)
{
    return (size_t)(SHADER_LANES - __builtin_clz(core->call.active)) << op->shift;
}

/* Whether the lanes' elements lie one after another, in one page. */
static inline bool is_contiguous(const struct shader_core *core, const struct micro_op *op)
{
    const union lanes *index = &core->slots[op->b];
    return op->elements * sizeof(uint32_t) == 1U << op->shift &&
           index->u[0] <= UINT32_MAX - SHADER_LANES && lanes_follow(core, index, true) &&
           stays_in_page(device_address(core, op, 0), active_bytes(core, op));
}

static inline uint32_t load_word(const uint8_t *bytes, size_t index)
{
    uint32_t word;
    memcpy(&word, bytes + sizeof(word) * index, sizeof(word));
    return word;
}

static inline void spread(const uint8_t *bytes, size_t elements, union lanes *out)
{
    FOR_LANES(i)
    {
        for (size_t element = 0; element < elements; element++) {
            out[element].u[i] = load_word(bytes, i * elements + element);
        }
    }
}

static inline bool load_contiguous(struct shader_core *core, const struct micro_op *op,
                                   union lanes *out)
{
    const size_t size = active_bytes(core, op);
    const uint8_t *bytes = gpu_port_read(core->call.port, device_address(core, op, 0), size);
    uint8_t padded[PROGRAM_MAX_RESULTS * sizeof(union lanes)];
    if (!bytes) {
        return op_gather(core, op, out);
    }
    if (core->call.active != SHADER_ALL_LANES) {
        memset(padded, 0, sizeof(padded));
        bytes = memcpy(padded, bytes, size);
    }
    /* With a constant count, each call becomes shuffles. */
    if (op->elements == 1) {
        spread(bytes, 1, out);
    } else if (op->elements == 2) {
        spread(bytes, 2, out);
    } else {
        spread(bytes, 4, out);
    }
    return true;
}

static inline bool load(struct shader_core *core, const struct micro_op *op, union lanes *first)
{
    if (!has_one_base(core, op)) {
        return op_gather(core, op, first);
    }
    if (is_contiguous(core, op)) {
        return load_contiguous(core, op, first);
    }
    const uint64_t address = device_address(core, op, 0);
    const size_t size = op->elements * sizeof(uint32_t);
    const bool same = lanes_follow(core, &core->slots[op->b], false);
    const uint8_t *bytes =
        same && stays_in_page(address, size) ? gpu_port_read(core->call.port, address, size) : NULL;
    if (!bytes) {
        return op_gather(core, op, first);
    }
    for (size_t element = 0; element < op->elements; element++) {
        const uint32_t word = load_word(bytes, element);
        union lanes *out = first + element;
        EACH(word);
    }
    return true;
}

static inline void interleave(const union lanes *data, size_t elements, uint8_t *bytes)
{
    FOR_LANES(i)
    {
        for (size_t element = 0; element < elements; element++) {
            memcpy(bytes + sizeof(uint32_t) * (i * elements + element), &data[element].u[i],
                   sizeof(uint32_t));
        }
    }
}

static inline bool store(struct shader_core *core, const struct micro_op *op)
{
    const size_t size = active_bytes(core, op);
    uint8_t *bytes = NULL;
    if (!core->call.group->helpers && has_one_base(core, op) && is_contiguous(core, op)) {
        bytes = gpu_port_write(core->call.port, device_address(core, op, 0), size);
    }
    if (!bytes) {
        return op_scatter(core, op, NULL);
    }
    uint8_t padded[PROGRAM_MAX_RESULTS * sizeof(union lanes)];
    uint8_t *whole = core->call.active == SHADER_ALL_LANES ? bytes : padded;
    if (op->elements == 1) {
        interleave(&core->slots[op->c], 1, whole);
    } else if (op->elements == 2) {
        interleave(&core->slots[op->c], 2, whole);
    } else {
        interleave(&core->slots[op->c], 4, whole);
    }
    if (whole != bytes) {
        memcpy(bytes, whole, size);
    }
    return true;
}

static inline void change_depth(const struct micro_op *op, const union lanes *holds,
                                union lanes *out)
{
    const uint32_t levels = op->immediate;
    switch (op->code) {
    case OP_IF:
        EACH(choose(ONES_IF(out->u[i] == 0), ~holds->u[i] & 1, out->u[i] + levels));
        break;
    case OP_ELSE:
        EACH(choose(ONES_IF(out->u[i] == 0), levels,
                    out->u[i] & ~(ONES_IF(out->u[i] == 1) & holds->u[i])));
        break;
    case OP_WHILE:
        EACH(choose(ONES_IF(out->u[i] < levels), levels & ~holds->u[i], out->u[i]));
        break;
    case OP_POP:
        EACH(MAX(out->u[i], levels) - levels);
        break;
    default:
        EACH(out->u[i] | (ONES_IF(out->u[i] == 0) & holds->u[i] & levels));
        break;
    }
}

static inline void change_mask(struct shader_core *core, const struct micro_op *op)
{
    if (!core->diverged) {
        memset(&core->depth, 0, sizeof(core->depth));
        core->diverged = true;
    }
    const uint32_t read = ONES_IF(op->variant & CONDITION_READS_A);
    const uint32_t inverted = ONES_IF(op->variant & CONDITION_INVERTED);
    union lanes holds;
    FOR_LANES(i)
    {
        holds.u[i] = (core->slots[op->a].u[i] & read) ^ inverted;
    }
    change_depth(op, &holds, &core->depth);

    const uint32_t lanes = core->call.group->lanes;
    uint32_t active = 0;
    for (size_t i = 0; i < SHADER_LANES; i++) {
        const uint32_t bit = shader_lane_bits.u[i] & lanes & ONES_IF(core->depth.u[i] == 0);
        core->enable.u[i] = ONES_IF(bit);
        active |= bit;
    }
    core->call.active = active;
}

#endif
