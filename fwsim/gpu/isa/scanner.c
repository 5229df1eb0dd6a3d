/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/isa/parser.h"

#include "util/error.h"
#include "util/text.h"

#define MAX_REGISTER_NUMBER 99999

unsigned parser_column(struct parser *parser)
{
    const ptrdiff_t wide = strlen(NO_BREAK_SPACE);
    while (parser->next < parser->end) {
        if (g_ascii_isspace(*parser->next)) {
            parser->next++;
        } else if (parser->end - parser->next >= wide &&
                   !memcmp(parser->next, NO_BREAK_SPACE, wide)) {
            parser->next += wide;
        } else {
            break;
        }
    }
    return (unsigned)(parser->next - parser->line) + 1;
}

bool parser_fail(struct parser *parser, unsigned column, const char *format, ...)
{
    /* Such a byte is the cause, and may look like what was expected, or not show at all. */
    const char *place = parser->line + column - 1;
    const bool is_foreign = place < parser->end && !g_ascii_isgraph(*place);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message =
        is_foreign ? g_strdup_printf(
                         "unexpected byte 0x%02x; assembly is UTF-8, and ASCII outside comments",
                         (uint8_t)*place)
                   : g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (parser->line_number == 0) {
        return FAIL(parser->error, "%s: %s", parser->name, message);
    }
    return FAIL(parser->error, "%s:%u:%u: %s", parser->name, parser->line_number, column, message);
}

bool parser_at_end(struct parser *parser)
{
    parser_column(parser);
    return parser->next == parser->end;
}

bool parser_expect_end(struct parser *parser)
{
    return parser_at_end(parser) ||
           parser_fail(parser, parser_column(parser), "expected ',' or the end of the line");
}

bool parser_accept(struct parser *parser, const char *token)
{
    const size_t length = strlen(token);
    parser_column(parser);
    if ((size_t)(parser->end - parser->next) < length ||
        g_ascii_strncasecmp(parser->next, token, length) != 0) {
        return false;
    }
    parser->next += length;
    return true;
}

bool parser_expect(struct parser *parser, const char *token)
{
    return parser_accept(parser, token) ||
           parser_fail(parser, parser_column(parser), "expected '%s'", token);
}

bool parser_accept_name(struct parser *parser, char name[PARSER_MAX_NAME], bool with_dots)
{
    parser_column(parser);
    size_t length = 0;
    for (const char *c = parser->next; c < parser->end; c++) {
        if (!g_ascii_isalpha(*c) && *c != '_' && !(length && g_ascii_isdigit(*c)) &&
            !(with_dots && *c == '.')) {
            break;
        }
        if (length == PARSER_MAX_NAME - 1) {
            return false;
        }
        name[length++] = g_ascii_tolower(*c);
    }
    name[length] = '\0';
    parser->next += length;
    return length > 0;
}

bool parser_is_register(const char *name, struct isa_operand *operand)
{
    *operand = (struct isa_operand){.file = ISA_PREDICATE, .count = 1};
    if (strcmp(name, "true") == 0 || strcmp(name, "false") == 0) {
        operand->number = name[0] == 't' ? ISA_PREDICATE_TRUE : ISA_PREDICATE_FALSE;
        return true;
    }
    static const char letters[] = PARSER_FILE_LETTERS;
    const char *letter = name[0] ? strchr(letters, name[0]) : NULL;
    guint64 number;
    if (!letter ||
        !g_ascii_string_to_unsigned(name + 1, 10, 0, MAX_REGISTER_NUMBER, &number, NULL)) {
        return false;
    }
    operand->file = ISA_REGISTER + (letter - letters);
    operand->number = (int64_t)number;
    return true;
}
