/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows a program's control flow through memory and builds its decoded form. */
#include "gpu/shader/builder.h"

struct jump {
    uint32_t op;
    uint64_t target;
};

struct translator {
    struct builder builder;
    struct gpu_port *port;
    GHashTable *translated; /* address to instruction index, plus 1 */
    GArray *jumps;          /* struct jump, not yet resolved */
};

/* NOLINTBEGIN(performance-no-int-to-ptr): numbers as keys and values */
static bool find_translated(const struct translator *translator, uint64_t address, uint32_t *index)
{
    const unsigned found =
        GPOINTER_TO_UINT(g_hash_table_lookup(translator->translated, GSIZE_TO_POINTER(address)));
    *index = found - 1;
    return found != 0;
}

static void mark_translated(struct translator *translator, uint64_t address, uint32_t index)
{
    g_hash_table_insert(translator->translated, GSIZE_TO_POINTER(address),
                        GUINT_TO_POINTER(index + 1));
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* Returns how many of the bytes are mapped. */
static size_t fetch(struct gpu_port *port, uint64_t address, uint8_t bytes[ISA_MAX_SIZE])
{
    size_t size = 0;
    for (const uint8_t *page;
         size < ISA_MAX_SIZE && (page = gpu_port_peek_page(port, address + size));) {
        const size_t part = size_within_page(address + size, ISA_MAX_SIZE - size);
        memcpy(bytes + size, page + PAGE_OFFSET(address + size), part);
        size += part;
    }
    return size;
}

static void begin_instruction(struct translator *translator, uint64_t address, const uint8_t *bytes,
                              size_t size)
{
    struct shader_program *program = translator->builder.program;
    const struct program_instruction instruction = {
        .address = address,
        .first_op = program->ops->len,
        .code_offset = program->code->len,
        .size = size,
    };
    translator->builder.instruction = program->instructions->len;
    translator->builder.temporaries = 0;
    translator->builder.no_such_register = false;
    mark_translated(translator, address, program->instructions->len);
    g_array_append_val(program->instructions, instruction);
    g_byte_array_append(program->code, bytes, size);
    g_array_index(program->runs, struct program_run, program->runs->len - 1).size += size;
}

static void build_flaw(struct builder *builder, enum program_flaw flaw)
{
    build(builder, (struct micro_op){.code = OP_FAIL, .variant = flaw});
}

static void build_jump(struct translator *translator, enum opcode code, uint64_t target)
{
    const struct jump jump = {translator->builder.program->ops->len, target};
    g_array_append_val(translator->jumps, jump);
    build(&translator->builder, (struct micro_op){.code = code});
}

/* It counts as the start of the instruction that would have come next. */
static void build_goto(struct translator *translator, uint64_t target)
{
    translator->builder.instruction = translator->builder.program->instructions->len;
    build_jump(translator, OP_GOTO, target);
}

static void lower_masking(struct builder *builder, const struct isa_instruction *instruction)
{
    const struct isa_operand *operands = instruction->operands;
    const struct isa_operand *predicate = &operands[ISA_A];
    struct micro_op op = {
        .code = OP_IF + (instruction->op - ISA_IF),
        .immediate = operands[instruction->op == ISA_POP ? ISA_A : ISA_LEVELS].number,
    };
    /* No other micro-operation can prepare the condition: none runs while no lane is active. */
    if (predicate->file == ISA_PREDICATE && predicate->number < ISA_PREDICATE_TRUE) {
        op.a = build_read(builder, predicate, 0);
        op.variant = CONDITION_READS_A;
    } else if (predicate->number != ISA_PREDICATE_FALSE) {
        op.variant = CONDITION_INVERTED;
    }
    op.variant ^= predicate->modifiers & ISA_NEGATE ? CONDITION_INVERTED : 0;
    build(builder, op);
    builder->in_prologue = false;
}

static void lower_setup(struct builder *builder, const struct isa_instruction *instruction)
{
    const union op_details details = {.numbers = {instruction->operands[ISA_A].number}};
    build(builder, (struct micro_op){
                       .code = OP_SETUP,
                       .variant = instruction->op,
                       .immediate = build_details(builder, details),
                   });
}

/* Returns false where the run ends. */
static bool lower_instruction(struct translator *translator,
                              const struct isa_instruction *instruction, uint64_t address)
{
    struct builder *builder = &translator->builder;
    const uint64_t target = address + (uint64_t)instruction->operands[ISA_A].number;
    switch (instruction->op) {
    case ISA_IF:
    case ISA_ELSE:
    case ISA_WHILE:
    case ISA_POP:
    case ISA_BREAK:
        lower_masking(builder, instruction);
        return true;
    case ISA_JUMP_ANY:
        build_jump(translator, OP_JUMP_ANY, target);
        return true;
    case ISA_JUMP_NONE:
        build_jump(translator, OP_JUMP_NONE, target);
        return true;
    case ISA_STOP:
        build(builder, (struct micro_op){.code = OP_STOP});
        return false;
    case ISA_ORDER:
        return true;
    case ISA_BARRIER:
        build(builder, (struct micro_op){.code = OP_BARRIER});
        return true;
    case ISA_SETUP_SHARED:
    case ISA_SETUP_TILE:
    case ISA_SETUP_ENTRY:
    case ISA_SETUP_FRAME:
    case ISA_TABLE_CALL:
        lower_setup(builder, instruction);
        return true;
    case ISA_RETURN:
        build_flaw(builder, FLAW_RETURN);
        return false;
    default:
        if (!lower_arithmetic(builder, instruction) && !lower_access(builder, instruction) &&
            !lower_graphics(builder, instruction)) {
            g_assert_not_reached();
        }
        return true;
    }
}

/* Returns false where the run ends. */
static bool translate_instruction(struct translator *translator, uint64_t address,
                                  struct isa_instruction *instruction)
{
    struct builder *builder = &translator->builder;
    struct shader_program *program = builder->program;
    uint8_t bytes[ISA_MAX_SIZE] = {0};
    const size_t mapped = fetch(translator->port, address, bytes);
    const bool known = isa_decode(bytes, sizeof(bytes), instruction);
    const bool unmapped = known ? instruction->size > mapped : mapped < 2;
    const bool too_long = program->instructions->len >= PROGRAM_MAX_INSTRUCTIONS;
    const uint32_t first_op = program->ops->len;

    begin_instruction(translator, address, bytes, known && !unmapped ? instruction->size : mapped);
    if (!known || unmapped || too_long || address % 2) {
        if (mapped < ISA_MAX_SIZE) {
            /* The outcome depends on these bytes being absent, so they enter the footprint. */
            gpu_port_load(translator->port, address, bytes, ISA_MAX_SIZE);
            program->reaches_unmapped = true;
        }
        build_flaw(builder, address % 2 ? FLAW_MISALIGNED
                            : unmapped  ? FLAW_UNMAPPED
                            : too_long  ? FLAW_TOO_LONG
                                        : FLAW_UNKNOWN);
        return false;
    }
    const bool continues = lower_instruction(translator, instruction, address);
    if (builder->no_such_register) {
        g_array_set_size(program->ops, first_op);
        build_flaw(builder, FLAW_NO_SUCH_REGISTER);
        return false;
    }
    return continues;
}

/*
 * In the prologue a jump_any is always taken, so the run ends there and the prologue goes on at its
 * target: the jump that is resolved next.
 */
static void translate_run(struct translator *translator, uint64_t address)
{
    struct builder *builder = &translator->builder;
    const struct program_run run = {.address = address};
    g_array_append_val(builder->program->runs, run);

    struct isa_instruction instruction;
    while (translate_instruction(translator, address, &instruction)) {
        uint32_t index;
        address += instruction.size;
        if (builder->in_prologue && instruction.op == ISA_JUMP_ANY) {
            build_goto(translator, address);
            struct jump *last =
                &g_array_index(translator->jumps, struct jump, translator->jumps->len - 1);
            const struct jump fall_through = last[0];
            last[0] = last[-1];
            last[-1] = fall_through;
            return;
        }
        if (find_translated(translator, address, &index)) {
            build_goto(translator, address);
            break;
        }
    }
    builder->in_prologue = false;
}

static void resolve_jumps(struct translator *translator)
{
    struct shader_program *program = translator->builder.program;
    while (translator->jumps->len) {
        const struct jump jump =
            g_array_index(translator->jumps, struct jump, translator->jumps->len - 1);
        g_array_set_size(translator->jumps, translator->jumps->len - 1);
        uint32_t index;
        const bool found = find_translated(translator, jump.target, &index);
        if (found) {
            translator->builder.in_prologue = false;
        } else {
            index = program->instructions->len;
            translate_run(translator, jump.target);
        }
        g_array_index(program->ops, struct micro_op, jump.op).immediate = index;
    }
}

struct shader_program *program_translate(struct gpu_port *port, uint64_t entry)
{
    enum {
        USUAL_LENGTH = 32
    };
    struct shader_program *program = g_new0(struct shader_program, 1);
    program->references = 1;
    program->entry = entry;
    program->ops = g_array_sized_new(FALSE, FALSE, sizeof(struct micro_op), USUAL_LENGTH);
    program->instructions =
        g_array_sized_new(FALSE, FALSE, sizeof(struct program_instruction), USUAL_LENGTH);
    program->details = g_array_new(FALSE, FALSE, sizeof(union op_details));
    program->runs = g_array_new(FALSE, FALSE, sizeof(struct program_run));
    program->code = g_byte_array_sized_new(USUAL_LENGTH * 8);
    program->constants = g_array_new(FALSE, FALSE, sizeof(uint32_t));

    struct translator translator = {
        .builder = {.program = program, .in_prologue = true},
        .port = port,
        .translated = g_hash_table_new(g_direct_hash, NULL),
        .jumps = g_array_new(FALSE, FALSE, sizeof(struct jump)),
    };
    translate_run(&translator, entry);
    resolve_jumps(&translator);
    g_hash_table_unref(translator.translated);
    g_array_unref(translator.jumps);
    return program;
}

void program_unref(struct shader_program *program)
{
    if (--program->references) {
        return;
    }
    g_array_unref(program->ops);
    g_array_unref(program->instructions);
    g_array_unref(program->details);
    g_array_unref(program->runs);
    g_byte_array_unref(program->code);
    g_array_unref(program->constants);
    g_free(program);
}
