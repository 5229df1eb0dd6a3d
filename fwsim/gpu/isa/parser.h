/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads one line of assembly text. Each function that returns false has set the error. */
#ifndef FWSIM_GPU_ISA_PARSER_H
#define FWSIM_GPU_ISA_PARSER_H

#include "gpu/isa/codec.h"

#include <glib.h>

#define PARSER_MAX_NAME 128
/* The prefixes of numbered operands, from ISA_REGISTER on. */
#define PARSER_FILE_LETTERS "ruefp"

struct parser {
    const char *name;
    unsigned line_number; /* 0 for text that comes from no file */
    const char *line;
    const char *next;
    const char *end; /* of the line, or the start of its comment */
    GError **error;

    GHashTable *symbols; /* lower-case name to struct value */
    uint64_t address;
    bool allow_undefined; /* in the first pass */
    bool wants_special;   /* a special register's name then hides a given symbol */
    unsigned nesting;
};

struct value {
    int64_t integer;
    float real;
    bool is_real;
    bool undefined;
};

struct parsed_instruction {
    struct isa_statement statement;
    isa_word flips;
    /* The operands whose numbers are not known yet. */
    struct isa_operand *undefined[ISA_MAX_ARGUMENTS + ISA_ROLES];
    unsigned undefined_count;
};

/* Skips blanks. */
unsigned parser_column(struct parser *parser);
bool parser_fail(struct parser *parser, unsigned column, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
bool parser_at_end(struct parser *parser);
bool parser_expect_end(struct parser *parser);
bool parser_accept(struct parser *parser, const char *token);
bool parser_expect(struct parser *parser, const char *token);

/* Takes a name, in lower case, if one comes next. It sets no error. */
bool parser_accept_name(struct parser *parser, char name[PARSER_MAX_NAME], bool with_dots);

/* Whether a name is taken by an operand, as r5 and true are. */
bool parser_is_register(const char *name, struct isa_operand *operand);

bool parse_expression(struct parser *parser, struct value *value);
/* A number, a name or a parenthesis, with any signs in front. */
bool parse_factor(struct parser *parser, struct value *value);
/* An integer that is known in the first pass. */
bool parse_constant(struct parser *parser, int64_t least, int64_t greatest, int64_t *constant);
uint32_t value_float_bits(const struct value *value);

bool parse_instruction(struct parser *parser, struct parsed_instruction *instruction);

#endif
