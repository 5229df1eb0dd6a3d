/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Decoded programs. An instruction becomes a few micro-operations on whole 32-bit vectors, called
 * slots. Uniforms and constants are slots too, so that the interpreter has one kind of operand.
 */
#ifndef FWSIM_GPU_SHADER_PROGRAM_H
#define FWSIM_GPU_SHADER_PROGRAM_H

#include "gpu/isa/isa.h"
#include "gpu/shader/hooks.h"

#define PROGRAM_MAX_INSTRUCTIONS (1 << 17)
#define PROGRAM_MAX_CONSTANTS 256
#define PROGRAM_TEMPORARIES 32
#define PROGRAM_MAX_RESULTS 4
#define PROGRAM_FRAME_WORDS 16384
#define SAMPLE_EXPORTS 8

enum slot {
    SLOT_REGISTERS = 0,
    SLOT_EXPORTS = SLOT_REGISTERS + ISA_REGISTERS,
    SLOT_PREDICATES = SLOT_EXPORTS + ISA_EXPORTS + SAMPLE_EXPORTS, /* all ones where true */
    SLOT_TEMPORARIES = SLOT_PREDICATES + ISA_PREDICATE_TRUE, /* from here on, no lane is masked */
    SLOT_UNIFORMS = SLOT_TEMPORARIES + PROGRAM_TEMPORARIES,
    SLOT_CONSTANTS = SLOT_UNIFORMS + SHADER_UNIFORMS,
    SLOT_COUNT = SLOT_CONSTANTS + PROGRAM_MAX_CONSTANTS,
    SLOT_NONE = SLOT_TEMPORARIES, /* for an operand that is not used */
};

enum opcode {
    /* These run even if no lane is active. */
    OP_FAIL, /* variant: enum program_flaw */
    OP_STOP,
    OP_BARRIER,
    OP_GOTO, /* no instruction of its own; `immediate` of these three is the target instruction */
    OP_JUMP_ANY,
    OP_JUMP_NONE,
    OP_IF, /* of these five, variant: enum condition_flag; `immediate`: the levels */
    OP_ELSE,
    OP_WHILE,
    OP_POP,
    OP_BREAK,
    OP_FIRST_MASKED,

    OP_MOVE = OP_FIRST_MASKED,
    OP_SPLAT,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_LOGIC,  /* variant: the truth table */
    OP_CHOOSE, /* the bits of b where a has ones, else those of c */
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_SHIFT_SIGNED,
    OP_SHIFT_LEFT_BY, /* these three shift by `immediate`, which is below 32 */
    OP_SHIFT_RIGHT_BY,
    OP_SHIFT_SIGNED_BY,
    OP_SHIFT_PAIR, /* a:c >> b */
    OP_SET_LOW,    /* b with a in one half */
    OP_SET_HIGH,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY_ADD,
    OP_MULTIPLY_HIGH,
    OP_COMPARE, /* variant: enum isa_condition */
    OP_FADD,
    OP_FMUL,
    OP_FMA,
    OP_SATURATE,
    OP_FROM_HALF,
    OP_RECIPROCAL,
    OP_ROUND,
    OP_TO_FLOAT,
    OP_TO_INTEGER,
    OP_PACK,
    OP_UNPACK,
    OP_PROJECT,
    OP_LOAD, /* base a and a + 1, index b, data from c; variant: log2 of the element's size */
    OP_STORE,

    /* The rest work lane by lane, or call a hook. */
    OP_FMA_TO_HALF, /* variant: 1 to saturate */
    OP_FUNCTION,
    OP_COUNT_BITS, /* variant: the enum isa_op */
    OP_SPECIAL,
    OP_SET_UNIFORM, /* slot b = the first active lane of a */
    OP_REDUCE,
    OP_SCAN,
    OP_SHUFFLE,
    OP_BALLOT,
    OP_DERIVATIVE,
    OP_ATOMIC,      /* data c; slot `immediate` is what an exchange compares with */
    OP_SHARED_LOAD, /* root a, index b, data c */
    OP_SHARED_STORE,
    OP_SHARED_ATOMIC,
    OP_FRAME_LOAD, /* word `immediate` + b, data c; variant: 1 if there is an index */
    OP_FRAME_STORE,
    OP_SETUP, /* `immediate` of this one and the next indexes `details` */
    OP_GRAPHICS,
    OP_COUNT,
};

/* A condition that does not read a is false, before it is inverted. */
enum condition_flag {
    CONDITION_READS_A = 1 << 0,
    CONDITION_INVERTED = 1 << 1,
};

enum program_flaw {
    FLAW_UNKNOWN,
    FLAW_UNMAPPED,
    FLAW_MISALIGNED,
    FLAW_TOO_LONG,
    FLAW_NO_SUCH_REGISTER,
    FLAW_NOT_B,
    FLAW_RETURN,
};

struct micro_op {
    uint8_t code; /* enum opcode */
    uint8_t shift;
    uint8_t results;  /* consecutive slots from d */
    uint8_t elements; /* of a device access */
    uint16_t variant; /* the instruction's, unless stated */
    uint16_t d, a, b, c;
    uint32_t immediate;
    uint32_t instruction;
};

/* Operands that do not fit in a micro_op. */
union op_details {
    uint64_t numbers[2];
    struct shader_block_store block_store;
    struct shader_sample sample;
};

struct program_instruction {
    uint64_t address;
    uint32_t first_op;
    uint32_t code_offset : 24;
    uint32_t size : 8;
};

/* Consecutive code bytes. Each run's follow the previous run's in `code`. */
struct program_run {
    uint64_t address; /* first, as the key */
    uint32_t size;
};

struct shader_program {
    unsigned references;
    uint64_t entry;
    unsigned traits;
    bool writes_uniforms;
    bool reaches_unmapped; /* so its bytes alone do not show whether it is still valid */
    GArray *ops;           /* struct micro_op */
    GArray *instructions;  /* struct program_instruction; the first is the entry */
    GArray *details;       /* union op_details */
    GArray *runs;          /* struct program_run */
    GByteArray *code;
    GArray *constants; /* uint32_t, for the slots from SLOT_CONSTANTS on */
    unsigned uniform_count;
    unsigned cleared_count;
    uint8_t uniforms[SHADER_UNIFORMS]; /* those that it names */
    uint8_t cleared[SLOT_TEMPORARIES]; /* slots that it may read before it writes them */
};

/* Decodes all code that `entry` can reach. A flaw fails only a SIMD group that gets there. */
struct shader_program *program_translate(struct gpu_port *port, uint64_t entry);
void program_unref(struct shader_program *program);

struct program_cache *program_cache_new(void);
void program_cache_free(struct program_cache *cache);

/* A reference to the program as memory holds it now. Its bytes enter the footprint. */
struct shader_program *program_cache_get(struct program_cache *cache, struct gpu_port *port,
                                         uint64_t entry);

static inline const struct program_instruction *
program_instruction(const struct shader_program *program, uint32_t index)
{
    return &g_array_index(program->instructions, struct program_instruction, index);
}

static inline const union op_details *program_details(const struct shader_program *program,
                                                      const struct micro_op *op)
{
    return &g_array_index(program->details, union op_details, op->immediate);
}

#endif
