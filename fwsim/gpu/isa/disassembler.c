/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Each instruction is printed as a statement, which is then encoded again. Whatever that does not
 * reproduce is added as `size` and `flip` options.
 */
#include "gpu/isa/assembler.h"

#include "gpu/floats.h"
#include "gpu/isa/parser.h"

#include <inttypes.h>

#define COMMENT_COLUMN 56
#define UNKNOWN_SIZE 2 /* instructions are aligned to it */

enum mark {
    STARTS_A_LINE = 1,
    IS_A_TARGET = 2,
};

struct disassembler {
    GString *text;
    const uint8_t *bytes;
    size_t size;
    uint8_t *marks; /* for each offset, the end included */
    size_t offset;
    const char *separator;
    struct isa_statement statement;
};

static void print_register(GString *text, const struct isa_operand *operand, int64_t number)
{
    g_string_append_printf(text, "%c%" PRId64 "%s",
                           PARSER_FILE_LETTERS[operand->file - ISA_REGISTER],
                           operand->half ? number / 2 : number,
                           !operand->half ? ""
                           : number % 2   ? ".h"
                                          : ".l");
}

static void print_registers(GString *text, const struct isa_operand *operand)
{
    const bool is_predicate = operand->file == ISA_PREDICATE;
    const char *function = operand->modifiers & ISA_ABSOLUTE      ? "abs("
                           : operand->modifiers & ISA_SIGN_EXTEND ? "sext("
                                                                  : "";
    if (operand->modifiers & ISA_NEGATE) {
        g_string_append_c(text, is_predicate ? '!' : '-');
    }
    g_string_append(text, function);
    if (is_predicate && operand->number >= ISA_PREDICATE_TRUE) {
        g_string_append(text, operand->number == ISA_PREDICATE_TRUE ? "true" : "false");
    } else {
        print_register(text, operand, operand->number);
    }
    if (operand->count > 1) {
        g_string_append(text, "..");
        print_register(text, operand, operand->number + operand->count - 1);
    }
    g_string_append(text, operand->modifiers & ISA_LAST_USE ? ".last" : "");
    g_string_append(text, *function ? ")" : "");
}

static void print_set(GString *text, isa_word set, unsigned first_member, bool braces)
{
    const char *separator = "";
    g_string_append(text, braces ? "{" : "");
    for (unsigned member = first_member; set; member++, set >>= 1) {
        if (set & 1) {
            g_string_append_printf(text, "%s%u", separator, member);
            separator = ",";
        }
    }
    g_string_append(text, braces ? "}" : "");
}

static void print_float(GString *text, uint32_t bits)
{
    const float value = float_from_bits(bits);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text, g_ascii_formatd(digits, sizeof(digits), "%.9g", value));
    g_string_append(text, strchr(digits, '.') ? "" : ".0");
}

static bool has_label(const struct disassembler *disassembler, uint64_t offset)
{
    return offset <= disassembler->size &&
           disassembler->marks[offset] == (STARTS_A_LINE | IS_A_TARGET);
}

static void print_integer(const struct disassembler *disassembler, enum isa_format format,
                          int64_t number)
{
    GString *text = disassembler->text;
    const uint64_t target = disassembler->offset + (uint64_t)number;
    if (format == ISA_TARGET && has_label(disassembler, target)) {
        g_string_append_printf(text, "at_%04" PRIx64, target);
    } else if (format == ISA_TARGET) {
        g_string_append_printf(text, ". %c 0x%" PRIx64, number < 0 ? '-' : '+',
                               (uint64_t)ABS(number));
    } else if (format == ISA_SPECIAL_NAME && isa_special_name((unsigned)number)) {
        g_string_append(text, isa_special_name((unsigned)number));
    } else if (format == ISA_DECIMAL || number < 10) {
        g_string_append_printf(text, "%" PRId64, number);
    } else {
        g_string_append_printf(text, format == ISA_SIGNED ? "%" PRIu64 : "0x%" PRIx64,
                               (uint64_t)number);
    }
}

static void print_operand(const struct disassembler *disassembler, enum isa_format format,
                          const struct isa_operand *operand)
{
    if (operand->file == ISA_INTEGER) {
        print_integer(disassembler, format, operand->number);
    } else if (operand->file == ISA_FLOAT) {
        print_float(disassembler->text, (uint32_t)operand->number);
    } else if (operand->file == ISA_SET) {
        print_set(disassembler->text, operand->number, 1,
                  __builtin_popcountll(operand->number) != 1);
    } else {
        print_registers(disassembler->text, operand);
    }
}

static void start_argument(struct disassembler *disassembler)
{
    g_string_append(disassembler->text, disassembler->separator);
    disassembler->separator = ", ";
}

static void add_named(struct disassembler *disassembler, enum isa_role role,
                      const struct isa_operand *operand)
{
    disassembler->statement.named[role] = (struct isa_argument){.operand = *operand, .column = 1};
}

static void print_address_tail(struct disassembler *disassembler,
                               const struct isa_operand *operands)
{
    GString *text = disassembler->text;
    const int64_t offset = operands[ISA_OFFSET].number;
    if (operands[ISA_INDEX].file != ISA_ABSENT) {
        g_string_append(text, " + ");
        print_registers(text, &operands[ISA_INDEX]);
        add_named(disassembler, ISA_INDEX, &operands[ISA_INDEX]);
        if (operands[ISA_SCALE].file != ISA_ABSENT) {
            g_string_append_printf(text, "*%" PRId64, operands[ISA_SCALE].number);
            add_named(disassembler, ISA_SCALE, &operands[ISA_SCALE]);
        }
    }
    if (offset) {
        g_string_append_printf(text, " %c %" PRId64, offset < 0 ? '-' : '+', ABS(offset));
        add_named(disassembler, ISA_OFFSET, &operands[ISA_OFFSET]);
    }
    g_string_append_c(text, ']');
}

static void print_positional(struct disassembler *disassembler,
                             const struct isa_instruction *instruction,
                             const struct isa_field *field)
{
    struct isa_statement *statement = &disassembler->statement;
    struct isa_argument argument = {.column = 1, .bracketed = field->role == ISA_BASE};
    const struct isa_choice *choice = isa_decode_field(field, instruction->word, &argument.operand);
    if (argument.operand.file == ISA_ABSENT) {
        return;
    }
    statement->positional[statement->count++] = argument;
    start_argument(disassembler);
    g_string_append(disassembler->text, argument.bracketed ? "[" : "");
    print_operand(disassembler, choice->format, &argument.operand);
    if (argument.bracketed) {
        print_address_tail(disassembler, instruction->operands);
    }
}

static void print_option(struct disassembler *disassembler,
                         const struct isa_instruction *instruction, const struct isa_field *field)
{
    struct isa_operand operand;
    struct isa_operand usual = {0};
    const struct isa_choice *choice = isa_decode_field(field, instruction->word, &operand);
    isa_decode_field(field, isa_form_word(instruction->form), &usual);
    if (disassembler->statement.named[field->role].column ||
        operand.number != instruction->operands[field->role].number ||
        (!field->required && operand.file == usual.file && operand.number == usual.number)) {
        return;
    }
    add_named(disassembler, field->role, &operand);
    start_argument(disassembler);
    g_string_append(disassembler->text, isa_option_name(field->role));
    if (choice->format != ISA_FLAG) {
        g_string_append_c(disassembler->text, '=');
        /* The forms differ in whether they take one slot or a set; one number suits both. */
        if (operand.file == ISA_SET && __builtin_popcountll(operand.number) == 1) {
            operand.file = ISA_INTEGER;
            operand.number = __builtin_ctzll(operand.number) + 1;
            add_named(disassembler, field->role, &operand);
        }
        print_operand(disassembler, choice->format, &operand);
    }
}

static bool print_remainder(struct disassembler *disassembler,
                            const struct isa_instruction *instruction)
{
    struct isa_refusal refusal;
    isa_word word = 0;
    if (isa_encode(&disassembler->statement, &word, &refusal) != instruction->size) {
        disassembler->statement.size = instruction->size;
        if (!isa_encode(&disassembler->statement, &word, &refusal)) {
            return false;
        }
        start_argument(disassembler);
        g_string_append_printf(disassembler->text, "size=%u", instruction->size);
    }
    if (word != instruction->word) {
        start_argument(disassembler);
        g_string_append(disassembler->text, "flip=");
        print_set(disassembler->text, word ^ instruction->word, 0, true);
    }
    return true;
}

static bool print_instruction(struct disassembler *disassembler,
                              const struct isa_instruction *instruction)
{
    struct isa_statement *statement = &disassembler->statement;
    *statement = (struct isa_statement){0};
    g_snprintf(statement->mnemonic, ISA_MAX_MNEMONIC, "%s%s", instruction->form->name,
               instruction->suffix);
    g_string_append(disassembler->text, statement->mnemonic);
    disassembler->separator = " ";

    const struct isa_field *const *field;
    for (field = instruction->form->fields; *field; field++) {
        if ((*field)->role < ISA_INDEX) {
            print_positional(disassembler, instruction, *field);
        }
    }
    for (field = instruction->form->fields; *field; field++) {
        if ((*field)->role >= ISA_FIRST_OPTION) {
            print_option(disassembler, instruction, *field);
        }
    }
    return print_remainder(disassembler, instruction);
}

/* Zeros would decode as a form that no compiler emits, and lead into the middle of what follows. */
static size_t count_padding(const struct disassembler *disassembler)
{
    size_t end = disassembler->offset;
    while (end < disassembler->size && disassembler->bytes[end] == 0) {
        end++;
    }
    return (end - disassembler->offset) / UNKNOWN_SIZE * UNKNOWN_SIZE;
}

/* Returns the size of the next line's bytes. `form` is NULL if they are no instruction. */
static size_t decode_next(const struct disassembler *disassembler,
                          struct isa_instruction *instruction)
{
    const size_t left = disassembler->size - disassembler->offset;
    const size_t padding = count_padding(disassembler);
    if (!padding && isa_decode(disassembler->bytes + disassembler->offset, left, instruction)) {
        return instruction->size;
    }
    instruction->form = NULL;
    return padding ? padding : MIN(left, UNKNOWN_SIZE);
}

static size_t print_line(struct disassembler *disassembler)
{
    GString *text = disassembler->text;
    const uint8_t *bytes = disassembler->bytes + disassembler->offset;
    struct isa_instruction instruction;
    const size_t size = decode_next(disassembler, &instruction);
    const size_t start = text->len;

    if (count_padding(disassembler)) {
        g_string_append_printf(text, "    .zero %zu\n", size);
        return size;
    }
    g_string_append(text, "    ");
    if (!instruction.form || !print_instruction(disassembler, &instruction)) {
        g_string_truncate(text, start);
        for (size_t i = 0; i < size; i++) {
            g_string_append_printf(text, "%s0x%02x", i ? ", " : "    .byte ", bytes[i]);
        }
    }
    do {
        g_string_append_c(text, ' ');
    } while (text->len - start < COMMENT_COLUMN);
    g_string_append_printf(text, "# %04zx: ", disassembler->offset);
    for (size_t i = 0; i < size; i++) {
        g_string_append_printf(text, "%02x", bytes[i]);
    }
    g_string_append_c(text, '\n');
    return size;
}

static void print_label(const struct disassembler *disassembler)
{
    if (has_label(disassembler, disassembler->offset)) {
        g_string_append_printf(disassembler->text, "at_%04zx:\n", disassembler->offset);
    }
}

static void find_labels(struct disassembler *disassembler)
{
    disassembler->marks[disassembler->size] |= STARTS_A_LINE;
    for (disassembler->offset = 0; disassembler->offset < disassembler->size;) {
        struct isa_instruction instruction;
        const size_t size = decode_next(disassembler, &instruction);
        disassembler->marks[disassembler->offset] |= STARTS_A_LINE;
        if (instruction.form &&
            (instruction.op == ISA_JUMP_ANY || instruction.op == ISA_JUMP_NONE)) {
            const uint64_t target =
                disassembler->offset + (uint64_t)instruction.operands[ISA_A].number;
            if (target <= disassembler->size) {
                disassembler->marks[target] |= IS_A_TARGET;
            }
        }
        disassembler->offset += size;
    }
}

char *isa_disassemble(const uint8_t *bytes, size_t size)
{
    struct disassembler disassembler = {
        .text = g_string_new(NULL),
        .bytes = bytes,
        .size = size,
        .marks = g_malloc0(size + 1),
    };
    find_labels(&disassembler);
    for (disassembler.offset = 0; disassembler.offset < size;) {
        print_label(&disassembler);
        disassembler.offset += print_line(&disassembler);
    }
    print_label(&disassembler);
    g_free(disassembler.marks);
    return g_string_free(disassembler.text, FALSE);
}
