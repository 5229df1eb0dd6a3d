/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Splits job text into statements: a keyword, operands, and options of the form KEY=VALUE,... */
#ifndef FWSIM_JOBTEXT_READER_H
#define FWSIM_JOBTEXT_READER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct word {
    const char *text; /* in lower case */
    unsigned line, column;
};

struct option {
    struct word key;
    unsigned first, count; /* in the reader's values */
    bool used;
};

/*
 * Only the first error is kept. Functions that read a value return something harmless after one, so
 * a caller need check only before it acts.
 */
struct reader {
    const char *name;
    const char *next, *end, *line_start;
    unsigned line;
    GError *error;

    /* The current statement. */
    GStringChunk *strings;
    GArray *operands; /* of struct word; the first is the keyword */
    GArray *options;
    GArray *values;
    unsigned operands_used;
    struct {
        const char *text; /* NULL without a block */
        size_t size;
        unsigned line;
    } code;
};

void reader_init(struct reader *reader, const char *name, const char *text, size_t size);
void reader_clear(struct reader *reader);

/* False at the end of the text or after an error. */
bool reader_next_statement(struct reader *reader);

/* Refuses operands and options that nothing has used. */
bool reader_finish_statement(struct reader *reader);

/* A NULL place is the statement's keyword. Returns false. */
bool reader_fail(struct reader *reader, const struct word *place, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

static inline const struct word *reader_keyword(const struct reader *reader)
{
    return &g_array_index(reader->operands, struct word, 0);
}

/* The next operand. Without one it returns NULL, and fails unless `what` is NULL. */
const struct word *reader_operand(struct reader *reader, const char *what);

/* The option's values, of which there must be `least` to `most`; NULL if it was not given. */
const struct word *reader_values(struct reader *reader, const char *key, unsigned least,
                                 unsigned most, unsigned *count);
const struct word *reader_option(struct reader *reader, const char *key);

/* These take the NULL of a missing option, and return `fallback` for it. */
uint64_t word_number(struct reader *reader, const struct word *word, uint64_t least, uint64_t most,
                     uint64_t fallback);
float word_float(struct reader *reader, const struct word *word, float fallback);
/* The index in `names`, which ends at a NULL. Empty names are gaps. */
unsigned word_choice(struct reader *reader, const struct word *word, const char *const *names,
                     unsigned fallback);
bool word_switch(struct reader *reader, const struct word *word, bool fallback);

/* Decimal or 0x hexadecimal. */
bool parse_unsigned(const char *text, uint64_t *value);
bool parse_real(const char *text, double *value);

#endif
