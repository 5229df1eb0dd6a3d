/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Typed values, such as "f32 1 2 0..9 u8 16*255 hex 00ff". */
#ifndef FWSIM_JOBTEXT_DATA_H
#define FWSIM_JOBTEXT_DATA_H

#include "jobtext/loader.h"

enum number_kind {
    NUMBER_UNSIGNED,
    NUMBER_SIGNED,
    NUMBER_FLOAT,
    NUMBER_HEX,
};

struct data_type {
    const char *name;
    enum number_kind kind;
    unsigned bytes;
};

/* The bytes that one word of the text gave. */
struct data_span {
    const struct data_type *type;
    uint32_t size;
    unsigned line, column;
};

struct data {
    GByteArray *bytes;
    GArray *spans;
};

/* Reads all remaining operands. The result must be cleared, whatever happens. */
struct data data_read(struct loader *loader);
void data_clear(struct data *data);

double data_value(const struct data_type *type, const uint8_t *bytes);
char *data_value_text(const struct data_type *type, const uint8_t *bytes);

#endif
