/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Memory and graphics instructions as micro-operations. */
#include "gpu/shader/builder.h"

#define BLOCK_STORE_EXPORTS 4
#define DEPTH_TEST_CODE 0x001

static struct micro_op device_access(struct builder *builder, enum opcode code,
                                     const struct isa_operand *operands)
{
    struct micro_op op = {
        .code = code,
        .a = build_slots(builder, &operands[ISA_BASE], 2),
        .shift = __builtin_ctzll(operands[ISA_SCALE].number),
        .immediate = (uint32_t)operands[ISA_OFFSET].number,
    };
    op.b = build_read(builder, &operands[ISA_INDEX], 0);
    return op;
}

static unsigned element_size_log2(enum isa_element element)
{
    return element == ISA_ELEMENT_32 ? 2 : element == ISA_ELEMENT_16;
}

static void lower_load(struct builder *builder, const struct isa_instruction *instruction)
{
    const struct isa_operand *dest = &instruction->operands[ISA_DEST];
    struct micro_op op = device_access(builder, OP_LOAD, instruction->operands);
    op.variant = element_size_log2(instruction->variant);
    op.results = op.elements = dest->count;
    build_write_all(builder, dest, build_value(builder, op), dest->count);
}

static void lower_store(struct builder *builder, const struct isa_instruction *instruction)
{
    const struct isa_operand *data = &instruction->operands[ISA_A];
    struct micro_op op = device_access(builder, OP_STORE, instruction->operands);
    op.variant = element_size_log2(instruction->variant);
    op.elements = data->count;
    if (!data->half) {
        op.c = build_slots(builder, data, data->count);
    }
    /* Each shift takes the next temporary, and the store ignores the upper bits. */
    for (unsigned i = 0; data->half && i < data->count; i++) {
        const struct isa_operand word = {.file = data->file, .number = (data->number + i) / 2};
        const unsigned half = build_shift(builder, OP_SHIFT_RIGHT_BY, build_read(builder, &word, 0),
                                          (data->number + i) % 2 * 16);
        op.c = i == 0 ? half : op.c;
    }
    build(builder, op);
}

static struct micro_op local_access(struct builder *builder, enum opcode code,
                                    const struct isa_operand *operands)
{
    struct micro_op op = {.code = code, .b = build_read(builder, &operands[ISA_INDEX], 0)};
    if (operands[ISA_BASE].file == ISA_FRAME) {
        op.variant = true;
        op.immediate = operands[ISA_BASE].number;
    } else {
        op.a = build_read(builder, &operands[ISA_BASE], 0);
    }
    return op;
}

static void lower_atomic(struct builder *builder, const struct isa_instruction *instruction,
                         struct micro_op op)
{
    const struct isa_operand *data = &instruction->operands[ISA_A];
    op.variant = instruction->variant;
    op.c = build_read(builder, data, 0);
    op.immediate = build_read(builder, data, op.variant == ISA_ATOMIC_COMPARE_EXCHANGE);
    build_write(builder, &instruction->operands[ISA_DEST], 0, build_value(builder, op));
}

bool lower_access(struct builder *builder, const struct isa_instruction *instruction)
{
    const struct isa_operand *operands = instruction->operands;
    const bool shared = operands[ISA_BASE].file != ISA_FRAME;
    struct micro_op op;
    switch (instruction->op) {
    case ISA_LOAD:
        lower_load(builder, instruction);
        return true;
    case ISA_STORE:
        builder->program->traits |= SHADER_STORES;
        lower_store(builder, instruction);
        return true;
    case ISA_ATOMIC:
        builder->program->traits |= SHADER_STORES;
        lower_atomic(builder, instruction, device_access(builder, OP_ATOMIC, operands));
        return true;
    case ISA_SHARED_ATOMIC:
        lower_atomic(builder, instruction, local_access(builder, OP_SHARED_ATOMIC, operands));
        return true;
    case ISA_SHARED_LOAD:
    case ISA_PRIVATE_LOAD:
        op = local_access(builder, shared ? OP_SHARED_LOAD : OP_FRAME_LOAD, operands);
        build_write(builder, &operands[ISA_DEST], 0, build_value(builder, op));
        return true;
    case ISA_SHARED_STORE:
    case ISA_PRIVATE_STORE:
        op = local_access(builder, shared ? OP_SHARED_STORE : OP_FRAME_STORE, operands);
        op.c = build_read(builder, &operands[ISA_A], 0);
        build(builder, op);
        return true;
    default:
        return false;
    }
}

/* SLOT_COUNT stands for an absent operand. */
static unsigned read_optional(struct builder *builder, const struct isa_operand *operand)
{
    return operand->file == ISA_ABSENT ? SLOT_COUNT : build_read(builder, operand, 0);
}

static struct shader_sample describe_sample(const struct isa_operand *operands)
{
    return (struct shader_sample){
        .texture = operands[ISA_TEXTURE].number,
        .sampler = operands[ISA_SAMPLER].number,
        .channels = operands[ISA_CHANNELS].number,
        .offset = {(int8_t)operands[ISA_OFFSET_X].number, (int8_t)operands[ISA_OFFSET_Y].number,
                   (int8_t)operands[ISA_OFFSET_Z].number},
        .mode = operands[ISA_MODE].number,
        .gather = operands[ISA_GATHER].number,
        .query_level = operands[ISA_QUERY_LEVEL].number,
    };
}

/* Fills in the operands of an OP_GRAPHICS. By default, its details are A and the variant. */
static bool describe_graphics(struct builder *builder, const struct isa_instruction *instruction,
                              struct micro_op *op, union op_details *details)
{
    const struct isa_operand *operands = instruction->operands;
    unsigned *traits = &builder->program->traits;
    switch (instruction->op) {
    case ISA_VERTEX_OUTPUT:
    case ISA_ITERATE:
    case ISA_READ_COEFFICIENT:
    case ISA_TILE_FENCE:
        op->a = read_optional(builder, &operands[ISA_B]);
        return true;
    case ISA_TILE_LOAD:
    case ISA_TILE_STORE:
        op->a = read_optional(builder, &operands[ISA_B]);
        op->b = read_optional(builder, &operands[ISA_SAMPLES]);
        op->c = read_optional(builder, &operands[ISA_PIXEL]);
        return true;
    case ISA_MAKE_POSITION:
    case ISA_COVERAGE:
        *traits |= instruction->op == ISA_COVERAGE ? SHADER_COVERAGE : 0;
        op->a = build_slots(builder, &operands[ISA_A], 1);
        return true;
    case ISA_DEPTH_OUTPUT:
        *traits |= SHADER_DEPTH_OUTPUT;
        op->a = build_slots(builder, &operands[ISA_A], 2);
        return true;
    case ISA_BLOCK_STORE:
        op->a = build_slots(builder, &operands[ISA_A], BLOCK_STORE_EXPORTS);
        details->block_store = (struct shader_block_store){
            .image = operands[ISA_IMAGE].number,
            .contents = operands[ISA_CONTENTS].number,
            .mode = operands[ISA_MODE].number,
        };
        return true;
    case ISA_SAMPLE:
        op->a = build_slots(builder, &operands[ISA_A], SAMPLE_EXPORTS);
        details->sample = describe_sample(operands);
        /* A gather gives one channel of four texels. */
        op->results = details->sample.gather ? 4 : __builtin_popcount(details->sample.channels);
        return true;
    default:
        return false;
    }
}

static void lower_projection(struct builder *builder, const struct isa_operand *operands)
{
    struct micro_op op = {.code = OP_PROJECT, .immediate = operands[ISA_C].number};
    op.a = build_read(builder, &operands[ISA_A], 0);
    op.b = build_read(builder, &operands[ISA_B], 0);
    build_write(builder, &operands[ISA_DEST], 0, build_value(builder, op));
}

bool lower_graphics(struct builder *builder, const struct isa_instruction *instruction)
{
    const struct isa_operand *operands = instruction->operands;
    if (instruction->op == ISA_PROJECT) {
        lower_projection(builder, operands);
        return true;
    }
    /* The other fences order overlapping fragments, which run in order anyway. */
    if (instruction->op == ISA_TILE_FENCE && operands[ISA_A].number != DEPTH_TEST_CODE) {
        return true;
    }
    struct micro_op op = {
        .code = OP_GRAPHICS,
        .variant = instruction->op,
        .results = operands[ISA_DEST].count,
        .b = SLOT_COUNT,
        .c = SLOT_COUNT,
    };
    union op_details details = {.numbers = {operands[ISA_A].number, instruction->variant}};
    if (!describe_graphics(builder, instruction, &op, &details)) {
        return false;
    }
    op.immediate = build_details(builder, details);
    if (op.results == 0) {
        build(builder, op);
        return true;
    }
    unsigned result = build_value(builder, op);
    /* A hook's output must not overlap a register that it reads. */
    if (op.a < SLOT_EXPORTS || op.c < SLOT_EXPORTS) {
        result = build_binary(builder, OP_MOVE, result, SLOT_NONE);
    }
    build_write_all(builder, &operands[ISA_DEST], result, op.results);
    return true;
}
