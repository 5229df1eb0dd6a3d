/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Moves, logic, arithmetic and conversions as micro-operations. */
#include "gpu/shader/builder.h"

#include "gpu/floats.h"

struct wide {
    unsigned low;
    unsigned high;
};

static unsigned ternary(struct builder *builder, enum opcode code, unsigned a, unsigned b,
                        unsigned c)
{
    return build_value(builder, (struct micro_op){.code = code, .a = a, .b = b, .c = c});
}

static unsigned with_variant(struct builder *builder, enum opcode code, unsigned variant,
                             unsigned a, unsigned b)
{
    return build_value(builder,
                       (struct micro_op){.code = code, .variant = variant, .a = a, .b = b});
}

static unsigned lower_move(struct builder *builder, const struct isa_operand *source)
{
    if (source->file == ISA_INTEGER) {
        return build_value(builder,
                           (struct micro_op){.code = OP_SPLAT, .immediate = source->number});
    }
    return build_read(builder, source, 0);
}

static unsigned lower_logic(struct builder *builder, const struct isa_instruction *instruction)
{
    const unsigned a = build_read(builder, &instruction->operands[ISA_A], 0);
    const unsigned b = build_read(builder, &instruction->operands[ISA_B], 0);
    switch (instruction->variant) {
    case ISA_TABLE_AND:
    case ISA_TABLE_B: /* as measured on the A18 Pro */
        return build_binary(builder, OP_AND, a, b);
    case ISA_TABLE_OR:
        return build_binary(builder, OP_OR, a, b);
    case ISA_TABLE_XOR:
        return build_binary(builder, OP_XOR, a, b);
    case ISA_TABLE_NOT_B:
        build(builder, (struct micro_op){.code = OP_FAIL, .variant = FLAW_NOT_B});
        return a;
    default:
        return with_variant(builder, OP_LOGIC, instruction->variant, a, b);
    }
}

static unsigned fma_to_half(struct builder *builder, unsigned a, unsigned b, unsigned c,
                            bool saturate)
{
    return build_value(builder, (struct micro_op){
                                    .code = OP_FMA_TO_HALF,
                                    .variant = saturate,
                                    .a = a,
                                    .b = b,
                                    .c = c,
                                });
}

/* Brings a 32-bit float into the destination's format. */
static unsigned finish_float(struct builder *builder, const struct isa_instruction *instruction,
                             unsigned value)
{
    if (instruction->operands[ISA_SATURATE].number) {
        value = build_binary(builder, OP_SATURATE, value, SLOT_NONE);
    }
    if (!instruction->operands[ISA_DEST].half) {
        return value;
    }
    const unsigned one = build_constant(builder, FLOAT_ONE);
    return fma_to_half(builder, value, one, build_constant(builder, FLOAT_SIGN), false);
}

static unsigned lower_float(struct builder *builder, const struct isa_instruction *instruction)
{
    const struct isa_operand *operands = instruction->operands;
    const enum isa_op op = instruction->op;
    const unsigned a = build_read_float(builder, &operands[ISA_A]);
    const unsigned b = build_read_float(builder, &operands[ISA_B]);
    unsigned c = op == ISA_FMA ? build_read_float(builder, &operands[ISA_C]) : b;
    if (!operands[ISA_DEST].half) {
        const enum opcode code = op == ISA_FADD ? OP_FADD : op == ISA_FMUL ? OP_FMUL : OP_FMA;
        return finish_float(builder, instruction, ternary(builder, code, a, b, c));
    }
    /* Going through a 32-bit result would round twice. Adding -0 changes nothing. */
    const unsigned factor = op == ISA_FADD ? build_constant(builder, FLOAT_ONE) : b;
    c = op == ISA_FMUL ? build_constant(builder, FLOAT_SIGN) : c;
    return fma_to_half(builder, a, factor, c, operands[ISA_SATURATE].number);
}

static bool compares_floats(enum isa_condition condition)
{
    return (condition & ISA_UNSIGNED_GT) == 0;
}

static unsigned read_compared(struct builder *builder, const struct isa_instruction *instruction,
                              enum isa_role role)
{
    const enum isa_condition condition = instruction->variant;
    if (compares_floats(condition)) {
        return build_read_float(builder, &instruction->operands[role]);
    }
    return build_read_integer(builder, &instruction->operands[role],
                              condition == ISA_SIGNED_GT || condition == ISA_SIGNED_LT);
}

static unsigned lower_comparison(struct builder *builder, const struct isa_instruction *instruction)
{
    const struct isa_operand *operands = instruction->operands;
    const unsigned a = read_compared(builder, instruction, ISA_A);
    const unsigned b = read_compared(builder, instruction, ISA_B);
    const unsigned holds = with_variant(builder, OP_COMPARE, instruction->variant, a, b);
    if (instruction->op == ISA_COMPARE) {
        return operands[ISA_DEST].modifiers & ISA_NEGATE
                   ? build_binary(builder, OP_XOR, holds, build_constant(builder, UINT32_MAX))
                   : holds;
    }
    if (instruction->op == ISA_SELECT) {
        const unsigned c = build_read_modified(builder, &operands[ISA_C]);
        return ternary(builder, OP_CHOOSE, holds, c,
                       build_read_modified(builder, &operands[ISA_D]));
    }
    const unsigned chosen = ternary(builder, OP_CHOOSE, holds, a, b);
    return compares_floats(instruction->variant) ? finish_float(builder, instruction, chosen)
                                                 : chosen;
}

static struct wide read_wide(struct builder *builder, const struct isa_operand *operand)
{
    struct wide value = {.low = build_read_integer(builder, operand, false)};
    if (operand->count == 2) {
        value.high = build_read(builder, operand, 1);
    } else if (operand->modifiers & ISA_SIGN_EXTEND) {
        value.high = build_shift(builder, OP_SHIFT_SIGNED_BY, value.low, 31);
    } else {
        value.high = build_constant(builder, 0);
    }
    return value;
}

/* A comparison gives all ones, which is -1, for the carry or borrow. */
static struct wide add_wide(struct builder *builder, struct wide x, struct wide y, bool subtract)
{
    const enum opcode code = subtract ? OP_SUBTRACT : OP_ADD;
    const unsigned low = build_binary(builder, code, x.low, y.low);
    const unsigned carry =
        with_variant(builder, OP_COMPARE, ISA_UNSIGNED_LT, subtract ? x.low : low, y.low);
    const unsigned high = build_binary(builder, code, x.high, y.high);
    return (struct wide){low, build_binary(builder, subtract ? OP_ADD : OP_SUBTRACT, high, carry)};
}

static void lower_wide(struct builder *builder, const struct isa_instruction *instruction)
{
    const struct isa_operand *operands = instruction->operands;
    const unsigned shift = operands[ISA_SHIFT].number;
    struct wide x = read_wide(builder, &operands[ISA_A]);
    struct wide y = read_wide(builder, &operands[ISA_B]);
    if (instruction->op == ISA_IMAD) {
        unsigned high = build_binary(builder, OP_MULTIPLY_HIGH, x.low, y.low);
        high = ternary(builder, OP_MULTIPLY_ADD, x.low, y.high, high);
        x.high = ternary(builder, OP_MULTIPLY_ADD, x.high, y.low, high);
        x.low = ternary(builder, OP_MULTIPLY_ADD, x.low, y.low, build_constant(builder, 0));
        y = read_wide(builder, &operands[ISA_C]);
    } else if (shift) {
        y.high =
            ternary(builder, OP_SHIFT_PAIR, y.high, build_constant(builder, 32 - shift), y.low);
        y.low = build_shift(builder, OP_SHIFT_LEFT_BY, y.low, shift);
    }
    const struct wide sum = add_wide(builder, x, y, instruction->op == ISA_ISUB);
    build_write(builder, &operands[ISA_DEST], 1, sum.high);
    build_write(builder, &operands[ISA_DEST], 0, sum.low);
}

static unsigned lower_sum(struct builder *builder, const struct isa_instruction *instruction)
{
    const struct isa_operand *operands = instruction->operands;
    const unsigned x = build_read_integer(builder, &operands[ISA_A], false);
    unsigned y = build_read_integer(builder, &operands[ISA_B], false);
    if (instruction->op == ISA_IMAD) {
        return ternary(builder, OP_MULTIPLY_ADD, x, y, build_read(builder, &operands[ISA_C], 0));
    }
    if (operands[ISA_SHIFT].number) {
        y = build_shift(builder, OP_SHIFT_LEFT_BY, y, operands[ISA_SHIFT].number);
    }
    return build_binary(builder, instruction->op == ISA_ISUB ? OP_SUBTRACT : OP_ADD, x, y);
}

/* Some hosts can shift vectors only by one amount for all lanes. */
static unsigned shift_by(struct builder *builder, enum opcode code, unsigned value,
                         const struct isa_operand *amount)
{
    if (amount->file == ISA_INTEGER && amount->number < 32) {
        return build_shift(builder, code - OP_SHIFT_LEFT + OP_SHIFT_LEFT_BY, value, amount->number);
    }
    return build_binary(builder, code, value, build_read(builder, amount, 0));
}

static unsigned lower_shift(struct builder *builder, const struct isa_instruction *instruction)
{
    const struct isa_operand *operands = instruction->operands;
    const struct isa_operand *amount = &operands[ISA_B];
    const int64_t width = operands[ISA_WIDTH].number;
    const uint32_t field = width == 0 || width >= 32 ? UINT32_MAX : (UINT32_C(1) << width) - 1;
    const bool plain = field == UINT32_MAX && operands[ISA_C].file == ISA_ABSENT;
    const unsigned x = build_read(builder, &operands[ISA_A], 0);

    if (instruction->op == ISA_SHIFT_PAIR) {
        const unsigned by = build_read(builder, amount, 0);
        const unsigned pair =
            ternary(builder, OP_SHIFT_PAIR, x, by, build_read(builder, &operands[ISA_C], 0));
        return build_binary(builder, OP_AND, pair, build_constant(builder, field));
    }
    const enum opcode code = instruction->op == ISA_SHIFT_LEFT    ? OP_SHIFT_LEFT
                             : instruction->op == ISA_SHIFT_RIGHT ? OP_SHIFT_RIGHT
                                                                  : OP_SHIFT_SIGNED;
    const unsigned shifted = shift_by(builder, code, x, amount);
    if (plain) {
        return shifted;
    }
    unsigned mask = build_constant(builder, field);
    if (code == OP_SHIFT_LEFT) {
        mask = shift_by(builder, code, mask, amount);
    }
    return ternary(builder, OP_CHOOSE, mask, shifted, build_read(builder, &operands[ISA_C], 0));
}

static unsigned lower_function(struct builder *builder, const struct isa_instruction *instruction,
                               enum opcode code)
{
    const unsigned source = build_read_float(builder, &instruction->operands[ISA_A]);
    return with_variant(builder, code, instruction->variant, source, SLOT_NONE);
}

static unsigned lower_conversion(struct builder *builder, const struct isa_instruction *instruction)
{
    const struct isa_operand *operands = instruction->operands;
    const unsigned variant = instruction->variant;
    switch (instruction->op) {
    case ISA_TO_FLOAT: {
        /* An integer that a float cannot hold exactly is too large for a half anyway. */
        const unsigned source = build_read_integer(builder, &operands[ISA_A], variant);
        return finish_float(builder, instruction,
                            with_variant(builder, OP_TO_FLOAT, variant, source, SLOT_NONE));
    }
    case ISA_TO_INTEGER:
        return lower_function(builder, instruction, OP_TO_INTEGER);
    case ISA_PACK: {
        const unsigned low = build_read(builder, &operands[ISA_A], 0);
        return with_variant(builder, OP_PACK, variant, low,
                            build_read(builder, &operands[ISA_B], 0));
    }
    default:
        return with_variant(builder, OP_COUNT_BITS, instruction->op,
                            build_read(builder, &operands[ISA_A], 0), SLOT_NONE);
    }
}

/* A half is reduced as the upper half of a word, or as a float. */
static unsigned lower_reduction(struct builder *builder, const struct isa_instruction *instruction)
{
    const struct isa_operand *source = &instruction->operands[ISA_A];
    const enum opcode code = instruction->op == ISA_SCAN ? OP_SCAN : OP_REDUCE;
    if ((instruction->variant & ~ISA_IN_QUAD) >= ISA_REDUCE_FMIN) {
        return finish_float(builder, instruction, lower_function(builder, instruction, code));
    }
    unsigned value = build_read(builder, source, 0);
    if (source->half) {
        value = build_shift(builder, OP_SHIFT_LEFT_BY, value, 16);
    }
    value = with_variant(builder, code, instruction->variant, value, SLOT_NONE);
    return source->half ? build_shift(builder, OP_SHIFT_RIGHT_BY, value, 16) : value;
}

static unsigned lower_ballot(struct builder *builder, const struct isa_instruction *instruction)
{
    const unsigned x = build_read(builder, &instruction->operands[ISA_A], 0);
    unsigned holds;
    if (instruction->variant == ISA_BALLOT_SGT) {
        const unsigned a = build_read_integer(builder, &instruction->operands[ISA_A], true);
        const unsigned b = build_read_integer(builder, &instruction->operands[ISA_B], true);
        holds = with_variant(builder, OP_COMPARE, ISA_SIGNED_GT, a, b);
    } else {
        /* The forms without operands compare 0 with 0. */
        const unsigned y = build_read(builder, &instruction->operands[ISA_B], 0);
        holds = instruction->variant == ISA_BALLOT_NE
                    ? build_binary(builder, OP_XOR, x, y)
                    : with_variant(builder, OP_COMPARE, ISA_INTEGER_EQ, x, y);
    }
    return build_binary(builder, OP_BALLOT, holds, SLOT_NONE);
}

static unsigned lower_cross_lane(struct builder *builder, const struct isa_instruction *instruction)
{
    switch (instruction->op) {
    case ISA_SHUFFLE: {
        const unsigned value = build_read(builder, &instruction->operands[ISA_A], 0);
        return with_variant(builder, OP_SHUFFLE, instruction->variant, value,
                            build_read(builder, &instruction->operands[ISA_B], 0));
    }
    case ISA_BALLOT:
        return lower_ballot(builder, instruction);
    case ISA_DERIVATIVE:
        return finish_float(builder, instruction,
                            lower_function(builder, instruction, OP_DERIVATIVE));
    default:
        return lower_reduction(builder, instruction);
    }
}

/* Returns SLOT_COUNT for an instruction of another kind. */
static unsigned lower_single_result(struct builder *builder,
                                    const struct isa_instruction *instruction)
{
    const struct isa_operand *source = &instruction->operands[ISA_A];
    switch (instruction->op) {
    case ISA_MOVE:
        return lower_move(builder, source);
    case ISA_GET_SPECIAL:
        return build_value(builder,
                           (struct micro_op){.code = OP_SPECIAL, .immediate = source->number});
    case ISA_LOGIC:
        return lower_logic(builder, instruction);
    case ISA_FADD:
    case ISA_FMUL:
    case ISA_FMA:
        return lower_float(builder, instruction);
    case ISA_MIN_MAX:
    case ISA_COMPARE:
    case ISA_SELECT:
        return lower_comparison(builder, instruction);
    case ISA_IADD:
    case ISA_ISUB:
    case ISA_IMAD:
        return lower_sum(builder, instruction);
    case ISA_SHIFT_LEFT:
    case ISA_SHIFT_RIGHT:
    case ISA_SHIFT_PAIR:
    case ISA_SHIFT_SIGNED:
        return lower_shift(builder, instruction);
    case ISA_POPCOUNT:
    case ISA_REVERSE:
    case ISA_HIGHEST_BIT:
    case ISA_TO_FLOAT:
    case ISA_TO_INTEGER:
    case ISA_PACK:
        return lower_conversion(builder, instruction);
    case ISA_ROUND:
        return finish_float(builder, instruction, lower_function(builder, instruction, OP_ROUND));
    case ISA_RECIPROCAL:
        return finish_float(builder, instruction,
                            lower_function(builder, instruction, OP_RECIPROCAL));
    case ISA_FUNCTION:
        return finish_float(builder, instruction,
                            lower_function(builder, instruction, OP_FUNCTION));
    case ISA_REDUCE:
    case ISA_SCAN:
    case ISA_SHUFFLE:
    case ISA_BALLOT:
    case ISA_DERIVATIVE:
        return lower_cross_lane(builder, instruction);
    default:
        return SLOT_COUNT;
    }
}

bool lower_arithmetic(struct builder *builder, const struct isa_instruction *instruction)
{
    const enum isa_op op = instruction->op;
    const struct isa_operand *dest = &instruction->operands[ISA_DEST];
    if ((op == ISA_IADD || op == ISA_ISUB || op == ISA_IMAD) && dest->count == 2) {
        lower_wide(builder, instruction);
        return true;
    }
    if (op == ISA_UNPACK) {
        const struct micro_op unpack = {
            .code = OP_UNPACK,
            .variant = instruction->variant,
            .results = 2,
            .a = build_read(builder, &instruction->operands[ISA_A], 0),
        };
        build_write_all(builder, dest, build_value(builder, unpack), 2);
        return true;
    }
    const unsigned result = lower_single_result(builder, instruction);
    if (result != SLOT_COUNT) {
        build_write(builder, dest, 0, result);
    }
    return result != SLOT_COUNT;
}
