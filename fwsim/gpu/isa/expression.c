/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Expressions, with C's precedence. Integers have 64 bits and wrap. */
#include "gpu/isa/parser.h"

#include "gpu/floats.h"

#include <inttypes.h>
#include <math.h>

#define MAX_NESTING 64
#define MAX_NUMBER_LENGTH 80

/* From the loosest to the tightest. */
static const char *const operators[][3] = {
    {"|"}, {"^"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"},
};

static float as_real(const struct value *value)
{
    return value->is_real ? value->real : (float)value->integer;
}

uint32_t value_float_bits(const struct value *value)
{
    return float_to_bits(as_real(value));
}

static bool is_number_character(const char *text, size_t length, const char *next)
{
    const bool after_exponent =
        length > 1 && g_ascii_tolower(text[length - 1]) == 'e' && g_ascii_tolower(text[1]) != 'x';
    return g_ascii_isalnum(*next) || *next == '.' || *next == '_' ||
           (after_exponent && (*next == '+' || *next == '-'));
}

static bool parse_number(struct parser *parser, struct value *value)
{
    const unsigned column = parser_column(parser);
    char text[MAX_NUMBER_LENGTH + 1] = "";
    size_t length = 0;
    for (; parser->next < parser->end && is_number_character(text, length, parser->next);
         parser->next++) {
        if (length == MAX_NUMBER_LENGTH) {
            return parser_fail(parser, column, "a number has at most %d digits", MAX_NUMBER_LENGTH);
        }
        if (*parser->next != '_') {
            text[length++] = g_ascii_tolower(*parser->next);
        }
    }

    const unsigned base = g_str_has_prefix(text, "0x") ? 16 : g_str_has_prefix(text, "0b") ? 2 : 10;
    if (base == 10 && strpbrk(text, ".e")) {
        char *end;
        value->is_real = true;
        value->real = (float)g_ascii_strtod(text, &end);
        return (*end == '\0' && isfinite(value->real)) ||
               parser_fail(parser, column, "'%s' is not a 32-bit float", text);
    }
    guint64 integer = 0;
    if (!g_ascii_string_to_unsigned(text + (base == 10 ? 0 : 2), base, 0, G_MAXUINT64, &integer,
                                    NULL)) {
        return parser_fail(parser, column, "'%s' is not a 64-bit integer", text);
    }
    value->integer = (int64_t)integer;
    return true;
}

static bool need_integer(struct parser *parser, unsigned column, const struct value *value)
{
    return !value->is_real || parser_fail(parser, column, "this needs an integer, not a float");
}

/* NOLINTBEGIN(misc-no-recursion): MAX_NESTING bounds it. */

static bool parse_name(struct parser *parser, struct value *value)
{
    const unsigned column = parser_column(parser);
    const char *spelling = parser->next;
    char name[PARSER_MAX_NAME];
    struct isa_operand operand;
    if (!parser_accept_name(parser, name, false) || parser_is_register(name, &operand)) {
        return parser_fail(parser, column, "expected a number or a symbol");
    }
    const bool high = strcmp(name, "hi") == 0;
    if ((high || strcmp(name, "lo") == 0) && parser_accept(parser, "(")) {
        if (!parse_expression(parser, value) || !need_integer(parser, column, value)) {
            return false;
        }
        value->integer = (uint32_t)((uint64_t)value->integer >> (high ? 32 : 0));
        return parser_expect(parser, ")");
    }

    const struct value *symbol = g_hash_table_lookup(parser->symbols, name);
    const int special = isa_special_number(name);
    if (symbol && !(special >= 0 && parser->wants_special)) {
        *value = *symbol;
    } else if (special >= 0) {
        value->integer = special;
    } else if (strcmp(name, "inf") == 0 || strcmp(name, "nan") == 0) {
        *value = (struct value){.is_real = true, .real = name[0] == 'i' ? INFINITY : NAN};
    } else {
        value->undefined = true;
    }
    return !value->undefined || parser->allow_undefined ||
           parser_fail(parser, column, "'%.*s' is not defined", (int)strlen(name), spelling);
}

static bool parse_unlimited_factor(struct parser *parser, struct value *value)
{
    const unsigned column = parser_column(parser);
    *value = (struct value){0};
    if (parser_accept(parser, "(")) {
        return parse_expression(parser, value) && parser_expect(parser, ")");
    }
    if (parser_accept(parser, "+")) {
        return parse_factor(parser, value);
    }
    if (parser_accept(parser, "-")) {
        const bool parsed = parse_factor(parser, value);
        value->integer = (int64_t)(0 - (uint64_t)value->integer);
        value->real = -value->real;
        return parsed;
    }
    if (parser_accept(parser, "~")) {
        const bool parsed = parse_factor(parser, value) && need_integer(parser, column, value);
        value->integer = ~value->integer;
        return parsed;
    }
    const ptrdiff_t left = parser->end - parser->next;
    if ((left > 0 && g_ascii_isdigit(parser->next[0])) ||
        (left > 1 && parser->next[0] == '.' && g_ascii_isdigit(parser->next[1]))) {
        return parse_number(parser, value);
    }
    if (parser_accept(parser, ".")) {
        value->integer = (int64_t)parser->address;
        return true;
    }
    return parse_name(parser, value);
}

bool parse_factor(struct parser *parser, struct value *value)
{
    if (parser->nesting == MAX_NESTING) {
        return parser_fail(parser, parser_column(parser), "nested more than %d deep", MAX_NESTING);
    }
    parser->nesting++;
    const bool parsed = parse_unlimited_factor(parser, value);
    parser->nesting--;
    return parsed;
}

static bool apply_to_floats(struct parser *parser, unsigned column, char sign, struct value *left,
                            const struct value *right)
{
    const float a = as_real(left);
    const float b = as_real(right);
    left->is_real = true;
    left->real = sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : a / b;
    return strchr("+-*/", sign) || need_integer(parser, column, left);
}

static uint64_t apply_to_integers(char sign, uint64_t a, uint64_t b)
{
    switch (sign) {
    case '|':
        return a | b;
    case '^':
        return a ^ b;
    case '&':
        return a & b;
    case '<':
        return b < 64 ? a << b : 0;
    case '>':
        return b < 64 ? a >> b : 0;
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
    default:
        return b == UINT64_MAX ? 0 : (uint64_t)((int64_t)a % (int64_t)b);
    }
}

static bool apply(struct parser *parser, unsigned column, char sign, struct value *left,
                  const struct value *right)
{
    if (left->undefined || right->undefined) {
        *left = (struct value){.undefined = true};
        return true;
    }
    if (left->is_real || right->is_real) {
        return apply_to_floats(parser, column, sign, left, right);
    }
    if ((sign == '/' || sign == '%') && right->integer == 0) {
        return parser_fail(parser, column, "division by zero");
    }
    left->integer =
        (int64_t)apply_to_integers(sign, (uint64_t)left->integer, (uint64_t)right->integer);
    return true;
}

static char accept_operator(struct parser *parser, size_t level)
{
    for (size_t i = 0; i < G_N_ELEMENTS(operators[level]) && operators[level][i]; i++) {
        if (parser_accept(parser, operators[level][i])) {
            return operators[level][i][0];
        }
    }
    return '\0';
}

static bool parse_level(struct parser *parser, size_t level, struct value *value)
{
    if (level == G_N_ELEMENTS(operators)) {
        return parse_factor(parser, value);
    }
    if (!parse_level(parser, level + 1, value)) {
        return false;
    }
    for (;;) {
        const unsigned column = parser_column(parser);
        const char sign = accept_operator(parser, level);
        struct value right = {0};
        if (!sign) {
            return true;
        }
        if (!parse_level(parser, level + 1, &right) ||
            !apply(parser, column, sign, value, &right)) {
            return false;
        }
    }
}

bool parse_expression(struct parser *parser, struct value *value)
{
    *value = (struct value){0};
    return parse_level(parser, 0, value);
}

/* NOLINTEND(misc-no-recursion) */

bool parse_constant(struct parser *parser, int64_t least, int64_t greatest, int64_t *constant)
{
    const unsigned column = parser_column(parser);
    struct value value;
    if (!parse_expression(parser, &value) || !need_integer(parser, column, &value)) {
        return false;
    }
    if (value.undefined) {
        return parser_fail(parser, column, "this value must be defined before it is used");
    }
    *constant = value.integer;
    return (value.integer >= least && value.integer <= greatest) ||
           parser_fail(parser, column, "expected a value from %" PRId64 " to %" PRId64, least,
                       greatest);
}
