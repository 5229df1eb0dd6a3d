/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jobtext/reader.h"

#include "util/error.h"
#include "util/text.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_WORDS = 1 << 22,
    MAX_OPTIONS = 64,
    MAX_QUOTED = 60,
};

static bool skip_text(struct reader *reader, const char *text)
{
    const size_t length = strlen(text);
    const bool found =
        (size_t)(reader->end - reader->next) >= length && memcmp(reader->next, text, length) == 0;
    reader->next += found ? length : 0;
    return found;
}

void reader_init(struct reader *reader, const char *name, const char *text, size_t size)
{
    *reader = (struct reader){
        .name = name,
        .next = size ? text : "",
        .line = 1,
        .strings = g_string_chunk_new(BUFSIZ),
        .operands = g_array_new(false, false, sizeof(struct word)),
        .options = g_array_new(false, false, sizeof(struct option)),
        .values = g_array_new(false, false, sizeof(struct word)),
    };
    reader->end = reader->next + size;
    skip_text(reader, BYTE_ORDER_MARK);
    reader->line_start = reader->next;
}

void reader_clear(struct reader *reader)
{
    g_clear_error(&reader->error);
    g_string_chunk_free(reader->strings);
    g_array_unref(reader->operands);
    g_array_unref(reader->options);
    g_array_unref(reader->values);
}

static struct word here(const struct reader *reader)
{
    return (struct word){"", reader->line, (unsigned)(reader->next - reader->line_start) + 1};
}

bool reader_fail(struct reader *reader, const struct word *place, const char *format, ...)
{
    if (reader->error) {
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    const struct word start = reader->operands->len ? *reader_keyword(reader) : here(reader);
    place = place ? place : &start;
    return FAIL(&reader->error, "%s:%u:%u: %s", reader->name, place->line, place->column, message);
}

static bool at_line_end(const struct reader *reader)
{
    return reader->next == reader->end || *reader->next == '\n' || *reader->next == '\r';
}

static void skip_to_line_end(struct reader *reader)
{
    while (!at_line_end(reader)) {
        reader->next++;
    }
}

static bool skip_line_end(struct reader *reader)
{
    if (!skip_text(reader, "\r\n") && !skip_text(reader, "\n") && !skip_text(reader, "\r")) {
        return false;
    }
    reader->line++;
    reader->line_start = reader->next;
    return true;
}

static void skip_blanks(struct reader *reader)
{
    while (skip_text(reader, " ") || skip_text(reader, "\t") || skip_text(reader, NO_BREAK_SPACE)) {
    }
    if (skip_text(reader, "#")) {
        skip_to_line_end(reader);
    }
}

static bool read_word(struct reader *reader, GArray *words)
{
    struct word word = here(reader);
    const char *start = reader->next;
    while (reader->next < reader->end && g_ascii_isgraph(*reader->next) &&
           !strchr(",={}#", *reader->next)) {
        reader->next++;
    }
    if (reader->next == start) {
        if (at_line_end(reader)) {
            return reader_fail(reader, &word, "expected a value");
        }
        return g_ascii_isgraph(*start)
                   ? reader_fail(reader, &word, "unexpected '%c'", *start)
                   : reader_fail(reader, &word,
                                 "unexpected byte 0x%02x; job text is UTF-8, and "
                                 "ASCII outside comments",
                                 (uint8_t)*start);
    }
    if (words->len == MAX_WORDS) {
        return reader_fail(reader, &word, "a statement has at most %d words", MAX_WORDS);
    }
    char *text = g_string_chunk_insert_len(reader->strings, start, reader->next - start);
    for (char *c = text; *c; c++) {
        *c = g_ascii_tolower(*c);
    }
    word.text = text;
    g_array_append_val(words, word);
    skip_blanks(reader);
    return true;
}

static struct option *find_option(const struct reader *reader, const char *key)
{
    for (guint i = 0; i < reader->options->len; i++) {
        struct option *option = &g_array_index(reader->options, struct option, i);
        if (strcmp(option->key.text, key) == 0) {
            return option;
        }
    }
    return NULL;
}

/* The last operand turns out to be its key. */
static bool read_option(struct reader *reader)
{
    GArray *operands = reader->operands;
    struct option option = {.key = g_array_index(operands, struct word, operands->len - 1),
                            .first = reader->values->len};
    if (operands->len == 1) {
        return reader_fail(reader, NULL, "expected a statement before the option");
    }
    g_array_set_size(operands, operands->len - 1);
    if (find_option(reader, option.key.text)) {
        return reader_fail(reader, &option.key, "'%s' is given twice", option.key.text);
    }
    if (reader->options->len == MAX_OPTIONS) {
        return reader_fail(reader, &option.key, "a statement has at most %d options", MAX_OPTIONS);
    }
    do {
        skip_blanks(reader);
        if (!read_word(reader, reader->values)) {
            return false;
        }
        option.count++;
    } while (skip_text(reader, ","));
    g_array_append_val(reader->options, option);
    return true;
}

/* Assembly has its own syntax, and runs up to a line that starts with the closing brace. */
static bool read_code(struct reader *reader, const struct word *brace)
{
    skip_blanks(reader);
    const struct word after = here(reader);
    if (!at_line_end(reader)) {
        return reader_fail(reader, &after, "a program starts on the line after its '{'");
    }
    reader->code.text = reader->next;
    reader->code.line = reader->line;
    while (skip_line_end(reader)) {
        reader->code.size = reader->next - reader->code.text;
        skip_blanks(reader);
        if (skip_text(reader, "}")) {
            return true;
        }
        skip_to_line_end(reader);
    }
    return reader_fail(reader, brace, "this '{' is never closed");
}

/* Braces let a statement go on over several lines. */
static bool read_statement(struct reader *reader)
{
    struct word brace = {0};
    while (!reader->error) {
        skip_blanks(reader);
        const struct word place = here(reader);
        const bool started = reader->operands->len > 0;
        if (at_line_end(reader)) {
            const bool more = skip_line_end(reader);
            if (brace.text && !more) {
                reader_fail(reader, &brace, "this '{' is never closed");
            } else if (!brace.text && (started || !more)) {
                return started;
            }
        } else if (started && !brace.text && !reader->code.text && skip_text(reader, "{")) {
            if (strcmp(reader_keyword(reader)->text, "program") == 0) {
                read_code(reader, &place);
            } else {
                brace = place;
            }
        } else if (brace.text && skip_text(reader, "}")) {
            brace.text = NULL;
        } else if (!(started && skip_text(reader, ",")) && read_word(reader, reader->operands) &&
                   skip_text(reader, "=")) {
            read_option(reader);
        }
    }
    return false;
}

bool reader_next_statement(struct reader *reader)
{
    g_string_chunk_clear(reader->strings);
    g_array_set_size(reader->operands, 0);
    g_array_set_size(reader->options, 0);
    g_array_set_size(reader->values, 0);
    reader->operands_used = 1;
    reader->code.text = NULL;
    return read_statement(reader);
}

bool reader_finish_statement(struct reader *reader)
{
    const struct word *extra = reader_operand(reader, NULL);
    if (extra) {
        reader_fail(reader, extra, "unexpected '%.*s'", MAX_QUOTED, extra->text);
    }
    for (guint i = 0; i < reader->options->len; i++) {
        const struct option *option = &g_array_index(reader->options, struct option, i);
        if (!option->used) {
            reader_fail(reader, &option->key, "this '%s' takes no option '%.*s'",
                        reader_keyword(reader)->text, MAX_QUOTED, option->key.text);
        }
    }
    return !reader->error;
}

const struct word *reader_operand(struct reader *reader, const char *what)
{
    if (reader->operands_used < reader->operands->len) {
        return &g_array_index(reader->operands, struct word, reader->operands_used++);
    }
    if (what) {
        reader_fail(reader, NULL, "'%s' needs %s", reader_keyword(reader)->text, what);
    }
    return NULL;
}

const struct word *reader_values(struct reader *reader, const char *key, unsigned least,
                                 unsigned most, unsigned *count)
{
    struct option *option = find_option(reader, key);
    *count = 0;
    if (!option) {
        return NULL;
    }
    option->used = true;
    if (option->count < least || option->count > most) {
        const unsigned limit = option->count < least ? least : most;
        const char *bound = option->count < least ? "at least " : "at most ";
        reader_fail(reader, &option->key, "'%s' takes %s%u value%s", key,
                    least == most ? "" : bound, limit, limit == 1 ? "" : "s");
        return NULL;
    }
    *count = option->count;
    return &g_array_index(reader->values, struct word, option->first);
}

const struct word *reader_option(struct reader *reader, const char *key)
{
    unsigned count;
    return reader_values(reader, key, 1, 1, &count);
}

bool parse_unsigned(const char *text, uint64_t *value)
{
    const bool hexadecimal = g_str_has_prefix(text, "0x");
    return g_ascii_string_to_unsigned(text + (hexadecimal ? 2 : 0), hexadecimal ? 16 : 10, 0,
                                      UINT64_MAX, value, NULL);
}

bool parse_real(const char *text, double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return end != text && *end == '\0';
}

uint64_t word_number(struct reader *reader, const struct word *word, uint64_t least, uint64_t most,
                     uint64_t fallback)
{
    uint64_t value = fallback;
    if (word && (!parse_unsigned(word->text, &value) || value < least || value > most)) {
        reader_fail(reader, word,
                    "expected a whole number from %" PRIu64 " to %" PRIu64 ", not '%.*s'", least,
                    most, MAX_QUOTED, word->text);
        return fallback;
    }
    return value;
}

float word_float(struct reader *reader, const struct word *word, float fallback)
{
    double value = fallback;
    if (word && !parse_real(word->text, &value)) {
        reader_fail(reader, word, "expected a number, not '%.*s'", MAX_QUOTED, word->text);
    }
    return (float)value;
}

unsigned word_choice(struct reader *reader, const struct word *word, const char *const *names,
                     unsigned fallback)
{
    if (!word) {
        return fallback;
    }
    g_autoptr(GString) known = g_string_new(NULL);
    for (unsigned i = 0; names[i]; i++) {
        if (*names[i] && strcmp(names[i], word->text) == 0) {
            return i;
        }
        g_string_append_printf(known, "%s%s", known->len && *names[i] ? ", " : "", names[i]);
    }
    reader_fail(reader, word, "'%.*s' is not one of: %s", MAX_QUOTED, word->text, known->str);
    return fallback;
}

bool word_switch(struct reader *reader, const struct word *word, bool fallback)
{
    static const char *const names[] = {"off", "on", NULL};
    return word_choice(reader, word, names, fallback);
}
