/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The instruction table, which drives the decoder, the assembler and the disassembler.
 *
 * A form is one encoding. It has fields, one for each operand, and a field has a choice for each
 * kind of value that it can hold. Decoding takes the first form and the first choices that match;
 * encoding takes the first that can hold the operands.
 */
#ifndef FWSIM_GPU_ISA_TABLE_H
#define FWSIM_GPU_ISA_TABLE_H

#include "gpu/isa/isa.h"

#define ISA_MAX_RANGES 5
#define ISA_MAX_TERMS 5
#define ISA_MAX_FIELDS 15

/* Lists of ranges put the low bits first. Lists of ranges and terms end at a count of 0. */
struct isa_range {
    uint8_t first;
    uint8_t count;
};

struct isa_term {
    struct isa_range bits;
    uint8_t value;
    bool hint; /* written, but not required */
};

enum isa_format {
    ISA_DECIMAL,
    ISA_HEX,
    ISA_SIGNED,
    ISA_RAW,       /* any 32-bit integer or float */
    ISA_MINIFLOAT, /* 8 bits */
    ISA_TARGET,
    ISA_SPECIAL_NAME,
    ISA_FLAG,
};

/* The operand's number is bits * (step or 1) + bias. */
struct isa_choice {
    enum isa_file file;
    enum isa_format format;
    bool half;
    uint8_t extra; /* consecutive registers after the first */
    uint8_t step;
    int8_t bias;
    struct isa_term when[ISA_MAX_TERMS];
    struct isa_range bits[ISA_MAX_RANGES];
};

struct isa_field {
    enum isa_role role;
    const struct isa_choice *choices;
    uint8_t choice_count;
    bool required; /* an option that has no default */
    /* Bit numbers, or 0. The last two apply to registers only. */
    uint8_t negate;
    uint8_t absolute;
    uint8_t sign_extend;
    uint8_t release;
    uint8_t keep; /* set unless released */
};

struct isa_variant {
    const char *suffix; /* NULL ends the list */
    unsigned code;
};

struct isa_form {
    isa_word identity;               /* the bits in which an instance equals `bytes` */
    uint8_t bytes[sizeof(isa_word)]; /* also the default of every bit that no operand gives */
    uint8_t size;
    enum isa_op op;
    const char *name;
    /* The mnemonic's suffix selects a code in `variant_bits`. `variant` is added to the code. */
    const struct isa_variant *variants;
    struct isa_range variant_bits[ISA_MAX_RANGES];
    unsigned variant;
    const struct isa_field *fields[ISA_MAX_FIELDS]; /* up to a NULL */
};

/* Each ends with a form of size 0. */
extern const struct isa_form isa_move_forms[];
extern const struct isa_form isa_float_forms[];
extern const struct isa_form isa_integer_forms[];
extern const struct isa_form isa_memory_forms[];
extern const struct isa_form isa_control_forms[];
extern const struct isa_form isa_graphics_forms[];

#endif
