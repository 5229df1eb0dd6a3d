/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Class 7: integer arithmetic, shifts, conversions and special functions. */
#include "gpu/isa/notation.h"

/* clang-format off */

/* Bit 33 chooses between the files, and `size` starts the two bits of the width. */
#define SUM_DEST_IN(file, is_register, last, size) \
    HALF(file, WHEN(IS(33, is_register), EQ(size, (size) + 1, 0)), AT(R(24, last))), \
    WORD(file, WHEN(IS(33, is_register), EQ(size, (size) + 1, 1)), AT(R(25, last))), \
    WORD(file, .extra = 1, WHEN(IS(33, is_register), EQ(size, (size) + 1, 2)), AT(R(25, last)))
#define SUM_DEST(size) {.role = ISA_DEST, \
    CHOICES(SUM_DEST_IN(ISA_REGISTER, 1, 31, size), SUM_DEST_IN(ISA_UNIFORM, 0, 32, size))}
static const struct isa_field add_dest = SUM_DEST(59);
static const struct isa_field multiply_dest = SUM_DEST(68);
static const struct isa_field add_x = {.role = ISA_A, SOURCE_7(41, 65, 72, 61), .sign_extend = 73};
static const struct isa_field add_y = {.role = ISA_B, SOURCE_7(50, 66, 74, 63), .sign_extend = 75};
#define PAIR(role, at, r, g) FIELD(role, LIFETIME_7(at, r), \
    CHOICES(REG(.extra = 1, WHEN(ON(g)), AT(R((at) + 1, (at) + 7)))))
static const struct isa_field add_shift = {.role = ISA_SHIFT, .required = true,
    CHOICES(CONSTANT(1, ON(62), OFF(76)), CONSTANT(2, OFF(62), ON(76)),
            CONSTANT(3, ON(62), ON(76)), CONSTANT(4, OFF(62), OFF(76)))};

#define SUMS(name, op, byte_0) \
    FORM(name, op, byte_0 "\x01\x54\x00\x00\x00\x00\x00\x11\x00", OPCODE | M1(62) | M1(64), \
         FIELDS(&add_dest, &add_x, &add_y, WAITS)), \
    FORM(name, op, byte_0 "\x01\x54\x00\x00\x00\x00\x40\x11\x00", OPCODE | M1(62) | M1(64), \
         FIELDS(&add_dest, PAIR(ISA_A, 41, 65, 72), PAIR(ISA_B, 50, 66, 74), WAITS)), \
    FORM(name, op, byte_0 "\x01\x54\x00\x00\x00\x00\x00\x10\x00", OPCODE | M1(64), \
         FIELDS(&add_dest, &add_x, &add_y, &add_shift, WAITS))

#define AMOUNT(r, g) \
    FIELD(ISA_B, LIFETIME_7(50, r), CHOICES(HALVES_7(50, r, g, ALWAYS), IMMEDIATE_7(50, r, g)))
static const struct isa_field shift_x = {.role = ISA_A, SOURCE_7(41, 72, 80, 69)};
static const struct isa_field shift_z = {.role = ISA_C, LIFETIME_7(59, 74),
    CHOICES(ABSENT(OFF(83), OFF(74), EQ(59, 66, 0)), WORDS_7(59, 74, 83, ALWAYS),
            IMMEDIATE_7(59, 74, 83))};
#define SHIFT(name, op, opcode) \
    FORM(name, op, opcode "\x54\x00\x02\x00\x00\x00\xd0\x10\x00\x00", OPCODE, \
         FIELDS(DEST_7, &shift_x, AMOUNT(73, 82), &shift_z, NUMBER(ISA_WIDTH, R(84, 89)), WAITS))

static const struct isa_field bits_source = {.role = ISA_A, SOURCE_7(41, 52, 58, 51)};
#define BIT_COUNT(name, op, opcode) \
    FORM(name, op, opcode "\x54\x00\x02\x00\x40\x00", OPCODE, \
         FIELDS(SIZED_DEST_7, &bits_source, WAITS))

#define FUNCTION_SOURCE(rel, abs, neg) {.role = ISA_A, LIFETIME_7(41, rel), .absolute = (abs), \
    .negate = (neg), CHOICES(WORDS_7(41, 53, 62, ALWAYS))}
static const struct isa_field function_source = FUNCTION_SOURCE(53, 63, 64);
static const struct isa_field reciprocal_source = FUNCTION_SOURCE(52, 70, 71);
/* The forms for half floats, which are not known well enough to run, differ in these bits. */
#define FUNCTION_IS_WIDE M1(52)
#define RECIPROCAL_IS_WIDE M1(59)
#define FUNCTION_FIELDS FIELDS(DEST_7, &function_source, FLAG(ISA_SATURATE, 58), WAITS)

static const struct isa_variant functions[] = {
    {"rsqrt", ISA_RECIPROCAL_ROOT}, {"sqrt_factor", ISA_ROOT_FACTOR}, {"exp2", ISA_EXP2},
    {"log2", ISA_LOG2}, {"sin_factor", ISA_SINE_FACTOR}, {NULL, 0},
};
static const struct isa_variant roundings[] = {
    {"rint", ISA_ROUND_EVEN}, {"floor", ISA_ROUND_DOWN}, {"ceil", ISA_ROUND_UP},
    {"trunc", ISA_ROUND_TO_ZERO}, {NULL, 0},
};
static const struct isa_variant byte_packings[] = {
    {".unorm8", ISA_UNORM8}, {".snorm8", ISA_SNORM8}, {NULL, 0},
};
static const struct isa_variant half_packings[] = {
    {".unorm16", ISA_UNORM16}, {".snorm16", ISA_SNORM16}, {NULL, 0},
};

#define PACK(packings, dest) \
    FORM("pack", ISA_PACK, "\x97\x04\x54\x00\x02\x00\x00\x50\x44\x02", OPCODE, \
         VARIANTS(packings, R(77, 79)), \
         FIELDS(dest, REGISTER_A_7, OPERAND(ISA_B, REG(AT(R(51, 57)))), WAITS))
#define UNPACK(packings, byte_6, source) \
    FORM("unpack", ISA_UNPACK, "\x17\x04\x54\x00\x00\x00" byte_6 "\x8a", OPCODE, \
         VARIANTS(packings, R(60, 62)), \
         FIELDS(OPERAND(ISA_DEST, REG(.extra = 1, AT(R(25, 31)))), source, WAITS))

const struct isa_form isa_integer_forms[] = {
    SUMS("iadd", ISA_IADD, "\x9f"),
    SUMS("isub", ISA_ISUB, "\x1f"),
    FORM("imad", ISA_IMAD, "\x9f\x00\x54\x00\x00\x00\x00\x00\x00\x20\x00\x00", OPCODE | M(76, 77),
         FIELDS(&multiply_dest, FIELD(ISA_A, SOURCE_7(41, 73, 81, 70), .sign_extend = 82),
                FIELD(ISA_B, SOURCE_7(50, 74, 83, 71), .sign_extend = 84),
                FIELD(ISA_C, SOURCE_7(59, 75, 85, 72)), WAITS)),

    SHIFT("shl", ISA_SHIFT_LEFT, "\x27\x00"),
    SHIFT("shr", ISA_SHIFT_RIGHT, "\xa7\x00"),
    SHIFT("shr.pair", ISA_SHIFT_PAIR, "\x27\x01"),
    FORM("asr", ISA_SHIFT_SIGNED, "\xa7\x01\x54\x00\x02\x00\x00\x38\x42\x00", OPCODE,
         FIELDS(DEST_7, FIELD(ISA_A, LIFETIME_7(41, 62),
                              CHOICES(WORDS_7(41, 62, 69, ALWAYS), IMMEDIATE_7(41, 62, 69))),
                AMOUNT(63, 71), WAITS)),

    BIT_COUNT("popcount", ISA_POPCOUNT, "\x27\x05"),
    BIT_COUNT("reverse", ISA_REVERSE, "\xa7\x04"),
    BIT_COUNT("highest_bit", ISA_HIGHEST_BIT, "\xa7\x05"),
    FORM("", ISA_TO_FLOAT, "\xa7\x07\x54\x00\x02\x00\x80\x00", OPCODE,
         VARIANTS(LIST({"u2f", 0}, {"s2f", 1}), B(62)),
         FIELDS(SIZED_DEST_7, FIELD(ISA_A, SOURCE_7(41, 53, 61, 51)), WAITS)),
    FORM("f2", ISA_TO_INTEGER, "\x27\x07\x54\x00\x02\x00\x80\x00\x02\x00", OPCODE,
         VARIANTS(LIST({"u", ISA_TO_U32}, {"s", ISA_TO_S32}, {"u16", ISA_TO_U16}), B(62), B(64)),
         FIELDS(SIZED_DEST_7,
                FIELD(ISA_A, LIFETIME_7(41, 53),
                      CHOICES(WORDS_7(41, 53, 59, ON(52)), HALVES_7(41, 53, 59, OFF(52)))),
                WAITS)),

    FORM("", ISA_ROUND, "\x2f\x00\x54\x00\x02\x00\x90\x00\x00\x00", OPCODE | FUNCTION_IS_WIDE,
         VARIANTS(roundings, R(65, 66)), FUNCTION_FIELDS),
    FORM("rcp", ISA_RECIPROCAL, "\xaf\x00\x54\x00\x03\x00\x00\x08\x20\x00",
         OPCODE | RECIPROCAL_IS_WIDE,
         FIELDS(DEST_7, &reciprocal_source, FLAG(ISA_SATURATE, 65), WAITS)),
    FORM("", ISA_FUNCTION, "\x2f\x00\x54\x00\x02\x00\x90\x00\x00\x00", M(0, 6) | FUNCTION_IS_WIDE,
         VARIANTS(functions, R(7, 11)), FUNCTION_FIELDS),

    PACK(byte_packings, OPERAND(ISA_DEST, REG16(AT(R(24, 31))))),
    PACK(half_packings, DEST_7),
    UNPACK(byte_packings, "\x04", OPERAND(ISA_A, REG16(AT(R(41, 48))))),
    UNPACK(half_packings, "\x0c", REGISTER_A_7),
    END_OF_FORMS,
};
