/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The operands and options of an instruction. */
#include "gpu/isa/parser.h"

#define MAX_RANGE 4
#define MAX_SLOT 6

static bool accept_register(struct parser *parser, struct isa_operand *operand)
{
    const char *start = parser->next;
    char name[PARSER_MAX_NAME];
    if (!parser_accept_name(parser, name, false) || !parser_is_register(name, operand)) {
        parser->next = start;
        return false;
    }
    for (;;) {
        const char *before = parser->next;
        if (!parser_accept(parser, ".") || !parser_accept_name(parser, name, false)) {
            name[0] = '\0';
        }
        if (!operand->half && (strcmp(name, "l") == 0 || strcmp(name, "h") == 0)) {
            operand->half = true;
            operand->number = 2 * operand->number + (name[0] == 'h');
        } else if (strcmp(name, "last") == 0) {
            operand->modifiers |= ISA_LAST_USE;
        } else {
            parser->next = before;
            return true;
        }
    }
}

/* Extends `operand` if "..rN" follows. */
static bool parse_range(struct parser *parser, struct isa_operand *operand)
{
    if (!parser_accept(parser, "..")) {
        return true;
    }
    const unsigned column = parser_column(parser);
    struct isa_operand last;
    if (!accept_register(parser, &last) || last.file != operand->file ||
        last.half != operand->half || last.number < operand->number ||
        last.number - operand->number >= MAX_RANGE) {
        return parser_fail(parser, column, "a range is up to %d registers of one kind, rising",
                           MAX_RANGE);
    }
    operand->count = last.number - operand->number + 1;
    operand->modifiers |= last.modifiers;
    return true;
}

/* A register with its modifiers: -abs(r1), sext(r1.l), !p0. Leaves `operand` absent otherwise. */
static bool parse_register(struct parser *parser, struct isa_operand *operand)
{
    const char *start = parser->next;
    unsigned modifiers = parser_accept(parser, "-") || parser_accept(parser, "!") ? ISA_NEGATE : 0;
    const unsigned function = parser_accept(parser, "abs(")    ? ISA_ABSOLUTE
                              : parser_accept(parser, "sext(") ? ISA_SIGN_EXTEND
                                                               : 0;
    if (!accept_register(parser, operand)) {
        const unsigned column = parser_column(parser);
        parser->next = start;
        *operand = (struct isa_operand){.file = ISA_ABSENT};
        return !function || parser_fail(parser, column, "expected a register");
    }
    modifiers |= function;
    operand->modifiers |= modifiers;
    return parse_range(parser, operand) && (!function || parser_expect(parser, ")"));
}

/* What follows the "{" of a list such as {1, 2}. */
static bool parse_set(struct parser *parser, int64_t least, int64_t greatest, isa_word *set)
{
    *set = 0;
    if (parser_accept(parser, "}")) {
        return true;
    }
    do {
        int64_t member = least;
        if (!parse_constant(parser, least, greatest, &member)) {
            return false;
        }
        *set |= (isa_word)1 << (member - least);
    } while (parser_accept(parser, ","));
    return parser_expect(parser, "}");
}

static void set_number(struct parsed_instruction *instruction, struct isa_operand *operand,
                       const struct value *value)
{
    *operand = (struct isa_operand){
        .file = value->is_real ? ISA_FLOAT : ISA_INTEGER,
        .number = value->is_real ? value_float_bits(value) : value->integer,
        .count = 1,
    };
    if (value->undefined) {
        instruction->undefined[instruction->undefined_count++] = operand;
    }
}

static bool parse_value(struct parser *parser, struct parsed_instruction *instruction,
                        struct isa_argument *argument)
{
    argument->column = parser_column(parser);
    if (parser_accept(parser, "{")) {
        isa_word set;
        const bool parsed = parse_set(parser, 1, MAX_SLOT, &set);
        argument->operand = (struct isa_operand){.file = ISA_SET, .number = set, .count = 1};
        return parsed;
    }
    if (!parse_register(parser, &argument->operand)) {
        return false;
    }
    if (argument->operand.file != ISA_ABSENT) {
        return true;
    }
    struct value value;
    if (!parse_expression(parser, &value)) {
        return false;
    }
    set_number(instruction, &argument->operand, &value);
    return true;
}

static bool parse_index(struct parser *parser, struct parsed_instruction *instruction)
{
    struct isa_argument *named = instruction->statement.named;
    const char *start = parser->next;
    const bool added = parser_accept(parser, "+");
    const unsigned column = parser_column(parser);
    struct isa_operand index;
    if (!added || !accept_register(parser, &index)) {
        parser->next = start;
        return true;
    }
    named[ISA_INDEX] = (struct isa_argument){.operand = index, .column = column};
    named[ISA_SCALE].column = column;
    struct value scale = {.integer = 1};
    if (parser_accept(parser, "*")) {
        named[ISA_SCALE].column = parser_column(parser);
        if (!parse_factor(parser, &scale)) {
            return false;
        }
    }
    set_number(instruction, &named[ISA_SCALE].operand, &scale);
    return true;
}

/* What follows the "[" of [base + index * scale + offset]. */
static bool parse_address(struct parser *parser, struct parsed_instruction *instruction,
                          struct isa_argument *base)
{
    base->bracketed = true;
    base->column = parser_column(parser);
    if (!accept_register(parser, &base->operand)) {
        return parser_fail(parser, base->column, "an address starts with its base, such as u0");
    }
    if (!parse_index(parser, instruction)) {
        return false;
    }
    if (!parser_at_end(parser) && (*parser->next == '+' || *parser->next == '-') &&
        !parse_value(parser, instruction, &instruction->statement.named[ISA_OFFSET])) {
        return false;
    }
    return parser_expect(parser, "]");
}

static enum isa_role find_option(const char *name)
{
    enum isa_role role = ISA_FIRST_OPTION;
    while (role < ISA_ROLES && strcmp(isa_option_name(role), name) != 0) {
        role++;
    }
    return role;
}

static bool is_flag(enum isa_role role)
{
    return role == ISA_SATURATE || role == ISA_GATHER || role == ISA_QUERY_LEVEL;
}

static bool parse_option(struct parser *parser, struct parsed_instruction *instruction,
                         unsigned column, const char *name)
{
    const bool has_value = parser_accept(parser, "=");
    if (strcmp(name, "size") == 0) {
        int64_t size = 0;
        const bool parsed = parse_constant(parser, 2, ISA_MAX_SIZE, &size);
        instruction->statement.size = (unsigned)size;
        return parsed;
    }
    if (strcmp(name, "flip") == 0) {
        return parser_expect(parser, "{") &&
               parse_set(parser, 0, 8 * ISA_MAX_SIZE - 1, &instruction->flips);
    }
    const enum isa_role role = find_option(name);
    if (role == ISA_ROLES) {
        return parser_fail(parser, column, "'%s' is not an option", name);
    }
    struct isa_argument *argument = &instruction->statement.named[role];
    if (argument->column) {
        return parser_fail(parser, column, "'%s' is given twice", name);
    }
    argument->operand = (struct isa_operand){.file = ISA_INTEGER, .number = 1, .count = 1};
    const bool parsed = !has_value || parse_value(parser, instruction, argument);
    argument->column = column;
    return parsed;
}

static bool parse_argument(struct parser *parser, struct parsed_instruction *instruction,
                           bool *has_address)
{
    struct isa_statement *statement = &instruction->statement;
    const unsigned column = parser_column(parser);
    const char *start = parser->next;
    char name[PARSER_MAX_NAME];
    if (parser_accept_name(parser, name, false) &&
        ((!parser_at_end(parser) && *parser->next == '=') || is_flag(find_option(name)))) {
        return parse_option(parser, instruction, column, name);
    }
    parser->next = start;
    if (statement->count == ISA_MAX_ARGUMENTS) {
        return parser_fail(parser, column, "no instruction has this many operands");
    }
    struct isa_argument *argument = &statement->positional[statement->count++];
    if (!parser_accept(parser, "[")) {
        return parse_value(parser, instruction, argument);
    }
    if (*has_address) {
        return parser_fail(parser, column, "no instruction has two addresses");
    }
    *has_address = true;
    return parse_address(parser, instruction, argument);
}

bool parse_instruction(struct parser *parser, struct parsed_instruction *instruction)
{
    bool has_address = false;
    if (!parser_at_end(parser)) {
        do {
            if (!parse_argument(parser, instruction, &has_address)) {
                return false;
            }
        } while (parser_accept(parser, ","));
    }
    return parser_expect_end(parser);
}
