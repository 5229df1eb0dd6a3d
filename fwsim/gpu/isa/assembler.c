/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lines, labels and directives. One pass finds the labels, and a second writes the bytes. */
#include "gpu/isa/assembler.h"

#include "gpu/isa/parser.h"
#include "util/error.h"
#include "util/text.h"

#include <inttypes.h>

struct assembler {
    struct parser parser;
    uint64_t origin;
    GByteArray *output;
    GByteArray *sizes; /* of each instruction in the first pass */
    unsigned instructions;
};

static bool first_pass(const struct assembler *assembler)
{
    return assembler->parser.allow_undefined;
}

/* NULL stands for zeros. */
static bool emit(struct assembler *assembler, unsigned column, const void *bytes, uint64_t size)
{
    GByteArray *output = assembler->output;
    const unsigned start = output->len;
    if (size > ISA_MAX_PROGRAM_SIZE - start) {
        return parser_fail(&assembler->parser, column, "the program is larger than %d MiB",
                           ISA_MAX_PROGRAM_SIZE >> 20);
    }
    g_byte_array_set_size(output, start + size);
    if (size && bytes) {
        memcpy(output->data + start, bytes, size);
    } else if (size) {
        memset(output->data + start, 0, size);
    }
    return true;
}

static bool is_reserved(const char *name)
{
    struct isa_operand operand;
    return parser_is_register(name, &operand) || isa_special_number(name) >= 0 ||
           strcmp(name, "inf") == 0 || strcmp(name, "nan") == 0;
}

static bool define(struct assembler *assembler, unsigned column, const char *name,
                   const struct value *value)
{
    struct parser *parser = &assembler->parser;
    if (is_reserved(name)) {
        return parser_fail(parser, column, "'%s' is a built-in name", name);
    }
    if (first_pass(assembler) && g_hash_table_contains(parser->symbols, name)) {
        return parser_fail(parser, column, "'%s' is already defined", name);
    }
    g_hash_table_insert(parser->symbols, g_strdup(name), g_memdup2(value, sizeof(*value)));
    return true;
}

static bool parse_definition(struct assembler *assembler, bool only_if_undefined)
{
    struct parser *parser = &assembler->parser;
    const unsigned column = parser_column(parser);
    char name[PARSER_MAX_NAME];
    struct value value;
    if (!parser_accept_name(parser, name, false)) {
        return parser_fail(parser, column, "expected a name");
    }
    if (!parser_expect(parser, "=") || !parse_expression(parser, &value) ||
        !parser_expect_end(parser)) {
        return false;
    }
    const struct value *present = g_hash_table_lookup(parser->symbols, name);
    return (only_if_undefined && present && !present->undefined) ||
           define(assembler, column, name, &value);
}

static bool emit_values(struct assembler *assembler, unsigned size, bool as_float)
{
    struct parser *parser = &assembler->parser;
    do {
        const unsigned column = parser_column(parser);
        struct value value;
        if (!parse_expression(parser, &value)) {
            return false;
        }
        const bool is_float = as_float || value.is_real;
        const int64_t number = is_float ? value_float_bits(&value) : value.integer;
        const int64_t limit = size < 8 ? INT64_C(1) << (8 * size) : 0;
        if (is_float ? size != 4 : limit && (number >= limit || number < -limit / 2)) {
            return parser_fail(parser, column, "this value does not fit in %u bits", 8 * size);
        }
        if (!emit(assembler, column, &number, size)) {
            return false;
        }
    } while (parser_accept(parser, ","));
    return parser_expect_end(parser);
}

static bool emit_padding(struct assembler *assembler, const char *directive)
{
    struct parser *parser = &assembler->parser;
    const unsigned column = parser_column(parser);
    const bool align = strcmp(directive, ".align") == 0;
    int64_t number = 1;
    if (!parse_constant(parser, align ? 1 : 0, INT64_MAX, &number) || !parser_expect_end(parser)) {
        return false;
    }
    uint64_t size = (uint64_t)number;
    if (align) {
        size = (size - parser->address % size) % size;
    } else if (strcmp(directive, ".org") == 0) {
        if (size < parser->address) {
            return parser_fail(parser, column, "the address is already 0x%" PRIx64,
                               parser->address);
        }
        size -= parser->address;
    }
    return emit(assembler, column, NULL, size);
}

static bool assemble_directive(struct assembler *assembler, unsigned column, const char *name)
{
    static const char *const integers[] = {".byte", ".half", ".word", ".quad"};
    static const char *const paddings[] = {".zero", ".align", ".org", NULL};
    for (unsigned i = 0; i < G_N_ELEMENTS(integers); i++) {
        if (strcmp(name, integers[i]) == 0) {
            return emit_values(assembler, 1U << i, false);
        }
    }
    if (strcmp(name, ".float") == 0) {
        return emit_values(assembler, sizeof(float), true);
    }
    if (g_strv_contains(paddings, name)) {
        return emit_padding(assembler, name);
    }
    if (strcmp(name, ".default") == 0) {
        return parse_definition(assembler, true);
    }
    return parser_fail(&assembler->parser, column, "'%s' is not a directive", name);
}

/* A value that is defined further down gets the form that has the most room for it. */
static unsigned encode_with_guesses(struct parsed_instruction *instruction, isa_word *word,
                                    struct isa_refusal *refusal)
{
    static const int64_t guesses[] = {0x12345678, 0, 1, 4};
    unsigned size = 0;
    for (size_t guess = 0; guess < G_N_ELEMENTS(guesses) && !size; guess++) {
        for (unsigned i = 0; i < instruction->undefined_count; i++) {
            instruction->undefined[i]->number = guesses[guess];
        }
        size = isa_encode(&instruction->statement, word, refusal);
    }
    return size;
}

static bool assemble_instruction(struct assembler *assembler, unsigned column, const char *name)
{
    struct parser *parser = &assembler->parser;
    struct parsed_instruction instruction = {.statement.address = parser->address};
    g_strlcpy(instruction.statement.mnemonic, name, ISA_MAX_MNEMONIC);
    parser->wants_special = strcmp(name, "getsr") == 0;
    const bool parsed = parse_instruction(parser, &instruction);
    parser->wants_special = false;
    if (!parsed) {
        return false;
    }
    if (!first_pass(assembler)) {
        instruction.statement.size = assembler->sizes->data[assembler->instructions++];
    }

    isa_word word = 0;
    struct isa_refusal refusal;
    const uint8_t size = encode_with_guesses(&instruction, &word, &refusal);
    if (first_pass(assembler)) {
        g_byte_array_append(assembler->sizes, &size, 1);
    }
    /* The second pass names an undefined symbol, which is the likelier mistake. */
    if (size == 0 && !instruction.undefined_count) {
        return parser_fail(parser, refusal.column ? refusal.column : column, "'%s' %s", name,
                           refusal.reason);
    }
    if (!first_pass(assembler) && instruction.statement.size == 0) {
        return parser_fail(parser, column, "'%s' needs its symbols defined before it", name);
    }
    if (size && (instruction.flips & ~isa_size_mask(size))) {
        return parser_fail(parser, column, "this '%s' has only %u bits to flip", name, 8U * size);
    }
    word ^= instruction.flips;
    return emit(assembler, column, &word, size);
}

static bool assemble_line(struct assembler *assembler)
{
    struct parser *parser = &assembler->parser;
    parser->address = assembler->origin + assembler->output->len;
    while (!parser_at_end(parser)) {
        const unsigned column = parser_column(parser);
        const char *start = parser->next;
        char name[PARSER_MAX_NAME];
        if (!parser_accept_name(parser, name, true)) {
            return parser_fail(parser, column, "expected an instruction, a directive or a label");
        }
        if (name[0] == '.') {
            return assemble_directive(assembler, column, name);
        }
        if (parser_accept(parser, "=")) {
            parser->next = start;
            return parse_definition(assembler, false);
        }
        if (strchr(name, '.') || !parser_accept(parser, ":")) {
            return assemble_instruction(assembler, column, name);
        }
        if (!define(assembler, column, name, &(struct value){.integer = parser->address})) {
            return false;
        }
    }
    return true;
}

static const char *find_comment(const char *line, const char *end)
{
    const char *c = line;
    while (c < end && *c != '#' && *c != ';' && !(*c == '/' && c + 1 < end && c[1] == '/')) {
        c++;
    }
    return c;
}

static bool assemble_pass(struct assembler *assembler, const struct isa_source *source)
{
    const size_t mark = strlen(BYTE_ORDER_MARK);
    struct parser *parser = &assembler->parser;
    const char *line = source->size ? source->text : "";
    const char *end = line + source->size;
    if (source->size >= mark && memcmp(line, BYTE_ORDER_MARK, mark) == 0) {
        line += mark;
    }
    g_byte_array_set_size(assembler->output, 0);
    for (parser->line_number = MAX(source->first_line, 1); line < end; parser->line_number++) {
        const char *line_end = line;
        while (line_end < end && *line_end != '\n' && *line_end != '\r') {
            line_end++;
        }
        parser->line = parser->next = line;
        parser->end = find_comment(line, line_end);
        if (!assemble_line(assembler)) {
            return false;
        }
        const bool crlf = end - line_end >= 2 && line_end[0] == '\r' && line_end[1] == '\n';
        line = line_end == end ? end : line_end + 1 + crlf;
    }
    return true;
}

static GHashTable *import_symbols(GHashTable *given)
{
    GHashTable *symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (given) {
        GHashTableIter iterator;
        gpointer name;
        gpointer number;
        g_hash_table_iter_init(&iterator, given);
        while (g_hash_table_iter_next(&iterator, &name, &number)) {
            const struct value value = {.integer = *(const int64_t *)number};
            g_hash_table_insert(symbols, g_ascii_strdown(name, -1),
                                g_memdup2(&value, sizeof(value)));
        }
    }
    return symbols;
}

GBytes *isa_assemble(const struct isa_source *source, GError **error)
{
    if (source->size > ISA_MAX_TEXT_SIZE) {
        error_set(error, "%s: the text is larger than %d MiB", source->name,
                  ISA_MAX_TEXT_SIZE >> 20);
        return NULL;
    }
    g_autoptr(GHashTable) symbols = import_symbols(source->symbols);
    g_autoptr(GByteArray) output = g_byte_array_new();
    g_autoptr(GByteArray) sizes = g_byte_array_new();
    struct assembler assembler = {
        .parser = {.name = source->name, .error = error, .symbols = symbols},
        .origin = source->origin,
        .output = output,
        .sizes = sizes,
    };
    for (int pass = 0; pass < 2; pass++) {
        assembler.parser.allow_undefined = pass == 0;
        if (!assemble_pass(&assembler, source)) {
            return NULL;
        }
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&output));
}

bool isa_evaluate(GHashTable *symbols, const char *name, const char *expression, uint64_t *value,
                  GError **error)
{
    g_autoptr(GHashTable) known = import_symbols(symbols);
    struct parser parser = {
        .name = name,
        .line = expression,
        .next = expression,
        .end = expression + strlen(expression),
        .error = error,
        .symbols = known,
    };
    return parse_constant(&parser, INT64_MIN, INT64_MAX, (int64_t *)value) &&
           parser_expect_end(&parser);
}

bool isa_define(GHashTable *symbols, const char *definition, GError **error)
{
    struct parser parser = {
        .line = definition,
        .next = definition,
        .end = definition + strlen(definition),
    };
    char name[PARSER_MAX_NAME];
    uint64_t value = 0;
    if (!parser_accept_name(&parser, name, false) || !parser_accept(&parser, "=")) {
        return FAIL(error, "%s: expected NAME=VALUE", definition);
    }
    if (is_reserved(name)) {
        return FAIL(error, "%s: '%s' is a built-in name", definition, name);
    }
    if (!isa_evaluate(symbols, definition, parser.next, &value, error)) {
        return false;
    }
    g_hash_table_insert(symbols, g_strdup(name), g_memdup2(&value, sizeof(value)));
    return true;
}
