/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Apple9 text to bytes and back. The language is described in docs/assembly.md. */
#ifndef FWSIM_GPU_ISA_ASSEMBLER_H
#define FWSIM_GPU_ISA_ASSEMBLER_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define ISA_MAX_PROGRAM_SIZE (4 << 20)
/* Enough for the disassembly of any program. */
#define ISA_MAX_TEXT_SIZE (256 << 20)

struct isa_source {
    const char *name; /* for errors */
    const char *text;
    size_t size;
    unsigned first_line; /* 0 counts as 1 */
    uint64_t origin;     /* the address of the first byte */
    GHashTable *symbols; /* name to uint64_t *, or NULL */
};

/* On failure returns NULL, with a message that starts "NAME:LINE:COLUMN: ". */
GBytes *isa_assemble(const struct isa_source *source, GError **error);

/* The value of an integer expression. `name` is for errors. */
bool isa_evaluate(GHashTable *symbols, const char *name, const char *expression, uint64_t *value,
                  GError **error);

/* Adds "NAME=EXPRESSION" to `symbols`, which must own its keys and values. */
bool isa_define(GHashTable *symbols, const char *definition, GError **error);

/* Text that assembles to exactly these bytes, whatever they are. */
char *isa_disassemble(const uint8_t *bytes, size_t size);

#endif
