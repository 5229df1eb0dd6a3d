/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Between instruction bits and statements, for the assembler and the disassembler. */
#ifndef FWSIM_GPU_ISA_CODEC_H
#define FWSIM_GPU_ISA_CODEC_H

#include "gpu/isa/table.h"

#include <string.h>

#define ISA_MAX_ARGUMENTS 6
#define ISA_MAX_MNEMONIC 32

struct isa_argument {
    struct isa_operand operand;
    unsigned column; /* 0 if the argument was not given */
    bool bracketed;
};

/* An instruction as text gives it. */
struct isa_statement {
    char mnemonic[ISA_MAX_MNEMONIC];
    uint64_t address;
    unsigned size; /* 0 for the first form that fits */
    unsigned count;
    struct isa_argument positional[ISA_MAX_ARGUMENTS];
    struct isa_argument named[ISA_ROLES]; /* from ISA_INDEX on */
};

struct isa_refusal {
    const char *reason;
    unsigned column; /* 0 for the statement as a whole */
};

/* Returns the size in bytes, or 0 with the refusal of the form that came closest. */
unsigned isa_encode(const struct isa_statement *statement, isa_word *word,
                    struct isa_refusal *refusal);

/* The tables in the order in which they are searched, up to a NULL. */
extern const struct isa_form *const isa_tables[];

/* Returns the choice that matches, or NULL. */
const struct isa_choice *isa_decode_field(const struct isa_field *field, isa_word word,
                                          struct isa_operand *operand);

/* The bits of the 32-bit float that an 8-bit immediate stands for. */
uint32_t isa_minifloat(unsigned code);

/* These two return NULL for what has no name. */
const char *isa_option_name(enum isa_role role);
const char *isa_special_name(unsigned number);
/* -1 if the lower-case name is not that of a special register. */
int isa_special_number(const char *name);

static inline isa_word isa_form_word(const struct isa_form *form)
{
    isa_word word;
    memcpy(&word, form->bytes, sizeof(word));
    return word;
}

/* Bits past the end of an instruction read as 0. */
static inline isa_word isa_size_mask(unsigned size)
{
    return ((isa_word)1 << (8 * size)) - 1;
}

static inline unsigned isa_width(const struct isa_range ranges[ISA_MAX_RANGES])
{
    unsigned width = 0;
    for (unsigned i = 0; i < ISA_MAX_RANGES; i++) {
        width += ranges[i].count;
    }
    return width;
}

static inline bool isa_is_signed(const struct isa_choice *choice)
{
    return choice->format == ISA_SIGNED || choice->format == ISA_TARGET;
}

#endif
