/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/shader/builder.h"

#include "gpu/floats.h"

_Static_assert(SLOT_TEMPORARIES <= UINT8_MAX + 1, "shader_program.cleared holds bytes");

void build(struct builder *builder, struct micro_op op)
{
    op.instruction = builder->instruction;
    g_array_append_val(builder->program->ops, op);
}

unsigned build_value(struct builder *builder, struct micro_op op)
{
    op.results = MAX(op.results, 1);
    op.d = SLOT_TEMPORARIES + builder->temporaries;
    builder->temporaries += op.results;
    g_assert(builder->temporaries <= PROGRAM_TEMPORARIES);
    build(builder, op);
    return op.d;
}

unsigned build_binary(struct builder *builder, enum opcode code, unsigned a, unsigned b)
{
    return build_value(builder, (struct micro_op){.code = code, .a = a, .b = b});
}

unsigned build_shift(struct builder *builder, enum opcode code, unsigned a, unsigned amount)
{
    return build_value(builder, (struct micro_op){.code = code, .a = a, .immediate = amount});
}

unsigned build_constant(struct builder *builder, uint32_t value)
{
    GArray *constants = builder->program->constants;
    for (unsigned i = 0; i < constants->len; i++) {
        if (g_array_index(constants, uint32_t, i) == value) {
            return SLOT_CONSTANTS + i;
        }
    }
    if (constants->len == PROGRAM_MAX_CONSTANTS) {
        return build_value(builder, (struct micro_op){.code = OP_SPLAT, .immediate = value});
    }
    g_array_append_val(constants, value);
    return SLOT_CONSTANTS + constants->len - 1;
}

uint32_t build_details(struct builder *builder, union op_details details)
{
    g_array_append_val(builder->program->details, details);
    return builder->program->details->len - 1;
}

static unsigned find_slot(struct builder *builder, enum isa_file file, int64_t number)
{
    struct shader_program *program = builder->program;
    if (file == ISA_REGISTER && number < ISA_REGISTERS) {
        return SLOT_REGISTERS + number;
    }
    if (file == ISA_EXPORT || file == ISA_PREDICATE) {
        return (file == ISA_EXPORT ? SLOT_EXPORTS : SLOT_PREDICATES) + number;
    }
    if (file != ISA_UNIFORM || number >= SHADER_UNIFORMS) {
        builder->no_such_register = true;
        return SLOT_NONE;
    }
    if (!builder->named[number]) {
        builder->named[number] = true;
        program->uniforms[program->uniform_count++] = number;
    }
    return SLOT_UNIFORMS + number;
}

static unsigned read_word(struct builder *builder, enum isa_file file, int64_t number)
{
    if (file == ISA_FRAME) {
        return build_value(builder, (struct micro_op){.code = OP_FRAME_LOAD, .immediate = number});
    }
    const unsigned slot = find_slot(builder, file, number);
    if (slot < SLOT_TEMPORARIES && !builder->defined[slot]) {
        builder->defined[slot] = true;
        builder->program->cleared[builder->program->cleared_count++] = slot;
    }
    return slot;
}

unsigned build_slots(struct builder *builder, const struct isa_operand *operand, unsigned count)
{
    for (unsigned i = 1; i < count; i++) {
        read_word(builder, operand->file, operand->number + i);
    }
    return read_word(builder, operand->file, operand->number);
}

unsigned build_read(struct builder *builder, const struct isa_operand *operand, unsigned element)
{
    const int64_t number = operand->number + element;
    if (operand->file == ISA_ABSENT || operand->file == ISA_INTEGER || operand->file == ISA_FLOAT) {
        return build_constant(builder, (uint32_t)number);
    }
    if (!operand->half) {
        return read_word(builder, operand->file, number);
    }
    const unsigned word = read_word(builder, operand->file, number / 2);
    return number % 2 ? build_shift(builder, OP_SHIFT_RIGHT_BY, word, 16)
                      : build_binary(builder, OP_AND, word, build_constant(builder, UINT16_MAX));
}

unsigned build_read_integer(struct builder *builder, const struct isa_operand *operand,
                            bool is_signed)
{
    if (!operand->half || !(is_signed || (operand->modifiers & ISA_SIGN_EXTEND))) {
        return build_read(builder, operand, 0);
    }
    unsigned word = read_word(builder, operand->file, operand->number / 2);
    if (operand->number % 2 == 0) {
        word = build_shift(builder, OP_SHIFT_LEFT_BY, word, 16);
    }
    return build_shift(builder, OP_SHIFT_SIGNED_BY, word, 16);
}

unsigned build_read_modified(struct builder *builder, const struct isa_operand *operand)
{
    const uint32_t sign = operand->half ? HALF_SIGN : FLOAT_SIGN;
    unsigned value = build_read(builder, operand, 0);
    if (operand->modifiers & ISA_ABSOLUTE) {
        value = build_binary(builder, OP_AND, value, build_constant(builder, ~sign));
    }
    if (operand->modifiers & ISA_NEGATE) {
        value = build_binary(builder, OP_XOR, value, build_constant(builder, sign));
    }
    return value;
}

unsigned build_read_float(struct builder *builder, const struct isa_operand *operand)
{
    const unsigned value = build_read_modified(builder, operand);
    return operand->half ? build_binary(builder, OP_FROM_HALF, value, SLOT_NONE) : value;
}

/* The last micro-operation, if its results are the `count` temporaries from `first` on. */
static struct micro_op *find_producer(const struct builder *builder, unsigned first, unsigned count)
{
    const GArray *ops = builder->program->ops;
    struct micro_op *last = ops->len ? &g_array_index(ops, struct micro_op, ops->len - 1) : NULL;
    const bool found = last && last->instruction == builder->instruction &&
                       first >= SLOT_TEMPORARIES && last->d == first && last->results == count;
    return found ? last : NULL;
}

static unsigned define_slot(struct builder *builder, enum isa_file file, int64_t number)
{
    const unsigned slot = find_slot(builder, file, number);
    if (slot < SLOT_TEMPORARIES && builder->in_prologue) {
        builder->defined[slot] = true;
    }
    return slot;
}

static void write_word(struct builder *builder, enum isa_file file, int64_t number, unsigned value)
{
    if (file == ISA_FRAME) {
        build(builder, (struct micro_op){.code = OP_FRAME_STORE, .c = value, .immediate = number});
        return;
    }
    const unsigned slot = define_slot(builder, file, number);
    struct micro_op *producer = find_producer(builder, value, 1);
    if (file == ISA_UNIFORM) {
        builder->program->writes_uniforms = true;
        build(builder, (struct micro_op){.code = OP_SET_UNIFORM, .a = value, .b = slot});
    } else if (producer) {
        producer->d = slot;
    } else {
        build(builder, (struct micro_op){.code = OP_MOVE, .results = 1, .d = slot, .a = value});
    }
}

void build_write(struct builder *builder, const struct isa_operand *operand, unsigned element,
                 unsigned value)
{
    int64_t number = operand->number + element;
    if (operand->file == ISA_ABSENT ||
        (operand->file == ISA_PREDICATE && number >= ISA_PREDICATE_TRUE)) {
        return;
    }
    if (operand->half) {
        value = build_binary(builder, number % 2 ? OP_SET_HIGH : OP_SET_LOW, value,
                             read_word(builder, operand->file, number / 2));
        number /= 2;
    }
    write_word(builder, operand->file, number, value);
}

void build_write_all(struct builder *builder, const struct isa_operand *operand, unsigned first,
                     unsigned count)
{
    struct micro_op *producer = find_producer(builder, first, count);
    const bool direct = producer && operand->file == ISA_REGISTER && !operand->half;
    for (unsigned i = count; i-- > 0;) {
        if (direct) {
            producer->d = define_slot(builder, operand->file, operand->number + i);
        } else {
            build_write(builder, operand, i, first + i);
        }
    }
}
