/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Apple's device tree, which is not Linux's: writing one, and finding a property in one. */
#ifndef FWSIM_M1N1_ADT_H
#define FWSIM_M1N1_ADT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    ADT_WRITER_DEPTH = 4,
};

/* A node's properties go before its children. */
struct adt_writer {
    GByteArray *bytes;
    size_t open_nodes[ADT_WRITER_DEPTH]; /* their offsets */
    size_t depth;
};

void adt_begin_node(struct adt_writer *writer, const char *name);
void adt_end_node(struct adt_writer *writer);
void adt_add(struct adt_writer *writer, const char *name, const void *value, size_t size);
void adt_add_text(struct adt_writer *writer, const char *name, const char *text);
void adt_add_u32(struct adt_writer *writer, const char *name, uint32_t value);
void adt_add_u64(struct adt_writer *writer, const char *name, uint64_t value);

/* A tree, a node with all that follows it, or a property's value. `bytes` is NULL for none. */
struct adt_span {
    const uint8_t *bytes;
    size_t size;
};

/* The tree is untrusted: whatever lies in a damaged part is not found. */
struct adt_span adt_find(struct adt_span tree, const char *path, const char *property);

/* False unless the property has 4 or 8 bytes. */
bool adt_find_number(struct adt_span tree, const char *path, const char *property, uint64_t *value);

/* Up to the first NUL, with '?' for what is not printable. NULL if it is absent. */
char *adt_find_text(struct adt_span tree, const char *path, const char *property);

#endif
