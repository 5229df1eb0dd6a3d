/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Apple9 instructions in decoded form. */
#ifndef FWSIM_GPU_ISA_ISA_H
#define FWSIM_GPU_ISA_ISA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ISA_MAX_SIZE 14
#define ISA_REGISTERS 96
#define ISA_EXPORTS 128
#define ISA_PREDICATE_TRUE 6
#define ISA_PREDICATE_FALSE 7

/* Bit n is bit n of the instruction. */
typedef unsigned __int128 isa_word;

enum isa_op {
    ISA_MOVE,
    ISA_GET_SPECIAL,
    ISA_LOGIC, /* variant: the truth table, indexed by A + 2 B */
    ISA_FADD,
    ISA_FMUL,
    ISA_FMA,
    ISA_MIN_MAX, /* variant of these three: enum isa_condition */
    ISA_COMPARE,
    ISA_SELECT,

    ISA_IADD,
    ISA_ISUB,
    ISA_IMAD,
    ISA_SHIFT_LEFT,
    ISA_SHIFT_RIGHT,
    ISA_SHIFT_PAIR,
    ISA_SHIFT_SIGNED,
    ISA_POPCOUNT,
    ISA_REVERSE,
    ISA_HIGHEST_BIT,
    ISA_TO_FLOAT,   /* variant: 1 if signed */
    ISA_TO_INTEGER, /* variant: enum isa_range_kind */
    ISA_ROUND,      /* variant: enum isa_rounding */
    ISA_RECIPROCAL,
    ISA_FUNCTION, /* variant: enum isa_function */
    ISA_PACK,     /* variant of both: enum isa_packing */
    ISA_UNPACK,

    ISA_LOAD, /* variant of both: enum isa_element */
    ISA_STORE,
    ISA_SHARED_LOAD,
    ISA_SHARED_STORE,
    ISA_PRIVATE_LOAD,
    ISA_PRIVATE_STORE,
    ISA_ATOMIC, /* variant of both: enum isa_atomic */
    ISA_SHARED_ATOMIC,
    ISA_REDUCE, /* variant of both: enum isa_reduction, with ISA_IN_QUAD */
    ISA_SCAN,
    ISA_SHUFFLE, /* variant: enum isa_shuffle */
    ISA_BALLOT,  /* variant: enum isa_ballot */

    ISA_IF,
    ISA_ELSE,
    ISA_WHILE,
    ISA_POP,
    ISA_BREAK,
    ISA_JUMP_ANY,
    ISA_JUMP_NONE,
    ISA_STOP,
    ISA_ORDER, /* waits and fences, which change nothing when instructions run one at a time */
    ISA_BARRIER,
    ISA_SETUP_SHARED,
    ISA_SETUP_TILE,
    ISA_SETUP_ENTRY,
    ISA_SETUP_FRAME,
    ISA_TABLE_CALL,
    ISA_RETURN,

    ISA_VERTEX_OUTPUT,
    ISA_ITERATE,
    ISA_MAKE_POSITION, /* variant: enum shader_position */
    ISA_READ_COEFFICIENT,
    ISA_PROJECT,
    ISA_DERIVATIVE, /* variant: 1 for y */
    ISA_TILE_FENCE, /* variant: 1 for open */
    ISA_TILE_LOAD,
    ISA_TILE_STORE,
    ISA_COVERAGE,
    ISA_DEPTH_OUTPUT, /* variant: enum shader_depth_output */
    ISA_BLOCK_STORE,
    ISA_SAMPLE,
};

/* The values of these enumerations are the instruction's own bits. */

enum isa_condition {
    ISA_FLOAT_MAX = 0, /* greater, or B is NaN */
    ISA_FLOAT_MIN = 1,
    ISA_FLOAT_GT = 2,
    ISA_FLOAT_LT = 3,
    ISA_UNSIGNED_GT = 4,
    ISA_UNSIGNED_LT = 5,
    ISA_SIGNED_GT = 6,
    ISA_SIGNED_LT = 7,
    ISA_FLOAT_EQ = 8,
    ISA_FLOAT_GE = 10,
    ISA_FLOAT_LE = 11,
    ISA_BITS_IN_COMMON = 14,
    ISA_INTEGER_EQ = 15,
};

enum isa_truth_table {
    ISA_TABLE_NOT_B = 0x3,
    ISA_TABLE_XOR = 0x6,
    ISA_TABLE_AND = 0x8,
    ISA_TABLE_B = 0xc,
    ISA_TABLE_OR = 0xe,
};

enum isa_range_kind {
    ISA_TO_U32 = 0,
    ISA_TO_U16 = 2,
    ISA_TO_S32 = 3,
};

enum isa_rounding {
    ISA_ROUND_EVEN,
    ISA_ROUND_DOWN,
    ISA_ROUND_UP,
    ISA_ROUND_TO_ZERO,
};

enum isa_function {
    ISA_ROOT_FACTOR = 2,
    ISA_RECIPROCAL_ROOT = 3,
    ISA_LOG2 = 4,
    ISA_EXP2 = 5,
    ISA_SINE_FACTOR = 6,
};

enum isa_packing {
    ISA_SNORM16 = 2,
    ISA_SNORM8 = 3,
    ISA_UNORM16 = 4,
    ISA_UNORM8 = 6,
};

enum isa_element {
    ISA_ELEMENT_16,
    ISA_ELEMENT_32,
    ISA_ELEMENT_8,
};

enum isa_atomic {
    ISA_ATOMIC_ADD = 0x10,
    ISA_ATOMIC_AND = 0x11,
    ISA_ATOMIC_COMPARE_EXCHANGE = 0x12,
    ISA_ATOMIC_FADD = 0x13,
    ISA_ATOMIC_SMAX = 0x14,
    ISA_ATOMIC_SMIN = 0x15,
    ISA_ATOMIC_OR = 0x16,
    ISA_ATOMIC_SUB = 0x1b,
    ISA_ATOMIC_UMAX = 0x1c,
    ISA_ATOMIC_UMIN = 0x1d,
    ISA_ATOMIC_EXCHANGE = 0x1e,
    ISA_ATOMIC_XOR = 0x1f,
};

enum isa_reduction {
    ISA_REDUCE_AND,
    ISA_REDUCE_OR,
    ISA_REDUCE_XOR,
    ISA_REDUCE_ADD,
    ISA_REDUCE_SMIN,
    ISA_REDUCE_SMAX,
    ISA_REDUCE_UMIN,
    ISA_REDUCE_UMAX,
    ISA_REDUCE_FMIN = 11,
    ISA_REDUCE_FADD,
    ISA_REDUCE_FMUL,
    ISA_REDUCE_FMAX = 15,
    ISA_IN_QUAD = 0x100, /* not a bit of the instruction */
};

enum isa_shuffle {
    ISA_SHUFFLE_INDEX,
    ISA_SHUFFLE_XOR,
    ISA_SHUFFLE_UP,
    ISA_SHUFFLE_DOWN,
    ISA_SHUFFLE_WHOLE_GROUP = 8,
};

enum isa_ballot {
    ISA_BALLOT_EQ = 0x02,
    ISA_BALLOT_SGT = 0x04,
    ISA_BALLOT_ALL_2 = 0x08,
    ISA_BALLOT_NE = 0x12,
    ISA_BALLOT_ALL = 0x18,
};

enum isa_special {
    ISA_SPECIAL_CALL_INDEX = 0x81,
    ISA_SPECIAL_LANE = 0x82,
    ISA_SPECIAL_SIMD_GROUP = 0x85,
    ISA_SPECIAL_ACTIVE_BELOW = 0x95,
    ISA_SPECIAL_ACTIVE_COUNT = 0x97,
    ISA_SPECIAL_GROUP_SIZE = 0x98, /* these four are followed by their y and z */
    ISA_SPECIAL_GROUP = 0x9c,
    ISA_SPECIAL_THREAD = 0xa0,
    ISA_SPECIAL_LOCAL = 0xa4,
    ISA_SPECIAL_LOCAL_INDEX = 0xa7,
    ISA_SPECIAL_COVERAGE = 0xc2,
    ISA_SPECIAL_LAYER = 0xc3,
    ISA_SPECIAL_FACING = 0xc5,
    ISA_SPECIAL_INSTANCE = 0xd8,
    ISA_SPECIAL_VERTEX = 0xdd,
};

/* What an operand is for. In text, those before ISA_INDEX go by position. */
enum isa_role {
    ISA_DEST,
    ISA_A,
    ISA_B,
    ISA_C,
    ISA_D,
    ISA_BASE, /* written [base + index * scale + offset] */
    ISA_INDEX,
    ISA_SCALE,
    ISA_OFFSET,

    ISA_SATURATE,
    ISA_FIRST_OPTION = ISA_SATURATE,
    ISA_WAIT,
    ISA_SLOT,
    ISA_SHIFT,
    ISA_WIDTH,
    ISA_LEVELS,
    ISA_EXPORT_WORDS,
    ISA_SECOND_SIZE,
    ISA_SAMPLES,
    ISA_PIXEL,
    ISA_IMAGE,
    ISA_CONTENTS,
    ISA_MODE,
    ISA_TEXTURE,
    ISA_SAMPLER,
    ISA_CHANNELS,
    ISA_OFFSET_X,
    ISA_OFFSET_Y,
    ISA_OFFSET_Z,
    ISA_GATHER,
    ISA_FILTER,
    ISA_QUERY_LEVEL,
    ISA_ROLES,
};

enum isa_file {
    ISA_ABSENT,
    ISA_REGISTER,
    ISA_UNIFORM,
    ISA_EXPORT,
    ISA_FRAME,
    ISA_PREDICATE,
    ISA_INTEGER,
    ISA_FLOAT, /* `number` holds the bits of a 32-bit float */
    ISA_SET,   /* bit n of `number` stands for n + 1 */
};

enum isa_modifier {
    ISA_NEGATE = 1 << 0,
    ISA_ABSOLUTE = 1 << 1,
    ISA_SIGN_EXTEND = 1 << 2,
    ISA_LAST_USE = 1 << 3,
};

struct isa_operand {
    int64_t number;    /* counts halves if `half` */
    uint8_t file;      /* enum isa_file */
    uint8_t count;     /* of consecutive registers or halves */
    uint8_t modifiers; /* enum isa_modifier */
    bool half;
};

struct isa_form;

struct isa_instruction {
    const struct isa_form *form;
    const char *suffix; /* of the mnemonic */
    isa_word word;
    enum isa_op op;
    unsigned variant;
    unsigned size;
    struct isa_operand operands[ISA_ROLES]; /* a jump's target counts from the jump itself */
};

/* False if the bytes start with no instruction that we know, or with only part of one. */
bool isa_decode(const uint8_t *bytes, size_t size, struct isa_instruction *instruction);

#endif
