/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Class 7: memory, and operations between lanes. */
#include "gpu/isa/notation.h"

/* clang-format off */

#define ELEMENTS(KIND, first) \
    KIND(WHEN(EQ(65, 67, 0)), AT(R(first, 31))), \
    KIND(.extra = 1, WHEN(EQ(65, 67, 4)), AT(R(first, 31))), \
    KIND(.extra = 2, WHEN(EQ(65, 67, 6)), AT(R(first, 31))), \
    KIND(.extra = 3, WHEN(EQ(65, 67, 3)), AT(R(first, 31)))
#define POINTER(first, last, in_registers, hint) OPERAND(ISA_BASE, \
    WORD(ISA_UNIFORM, .step = 2, WHEN(OFF(in_registers)), AT(R(first, last))), \
    REG(WHEN(ON(in_registers), hint), AT(R(first, last))))
#define SCALE(value, at, code) CONSTANT(value, EQ(at, (at) + 2, code))
/* `at` starts the offset; the fields after it keep their distance in loads and stores. */
#define DEVICE_ADDRESS(at, release_index) \
    POINTER(32, 39, (at) + 24, ALWAYS), \
    FIELD(ISA_INDEX, .release = (release_index), \
          CHOICES(ABSENT(OFF(53), HINT((at) + 25, 0)), \
                  REG(WHEN(ON(53), HINT((at) + 25, 1)), AT(R(40, 46))))), \
    OPERAND(ISA_SCALE, SCALE(1, (at) + 20, 1), SCALE(2, (at) + 20, 2), SCALE(4, (at) + 20, 3), \
            SCALE(8, (at) + 20, 4), SCALE(16, (at) + 20, 0)), \
    OPERAND(ISA_OFFSET, INT(.format = ISA_SIGNED, AT(R(at, (at) + 15))))

#define LOAD(variants, KIND, first) \
    FORM("load", ISA_LOAD, "\x67\x00\x54\x00\x00\x00\x00\x00\x41\x00\x00\x40\x06\x00", OPCODE, \
         VARIANTS(variants, R(68, 69)), \
         FIELDS(OPERAND(ISA_DEST, ELEMENTS(KIND, first)), DEVICE_ADDRESS(77, 47), SLOT(70), \
                WAITS))
#define STORE(variants, KIND, first) \
    FORM("store", ISA_STORE, "\xe7\x00\x54\x00\x00\x00\x00\x00\x01\x00\x00\x90\x01\x00", OPCODE, \
         VARIANTS(variants, R(68, 69)), \
         FIELDS(DEVICE_ADDRESS(75, 48), OPERAND(ISA_A, ELEMENTS(KIND, first)), WAITS))
static const struct isa_variant whole_words[] = {{"", ISA_ELEMENT_32}, {NULL, 0}};
static const struct isa_variant small_elements[] = {
    {".16", ISA_ELEMENT_16}, {".8", ISA_ELEMENT_8}, {NULL, 0},
};

#define WORD_SCALE OPERAND(ISA_SCALE, INT(.bias = 4))
#define SHARED_ADDRESS(root, present, release_index, index) \
    OPERAND(ISA_BASE, WORD(ISA_UNIFORM, AT(R((root) + 1, (root) + 7)))), \
    FIELD(ISA_INDEX, .release = (release_index), CHOICES(ABSENT(OFF(present)), index)), WORD_SCALE
#define SHARED_INDEX(present) REG16(WHEN(ON(present), HINT((present) - 4, 1)), AT(R(41, 48)))
#define ONE_WORD_WITHOUT_OFFSET (OPCODE | M(64, 69) | M(77, 87))
#define PRIVATE_ADDRESS(first) \
    OPERAND(ISA_BASE, WORD(ISA_FRAME, AT(R(first, (first) + 12)))), \
    OPERAND(ISA_INDEX, REG16(AT(R(32, 39))))
#define STORED_WORD OPERAND(ISA_A, REG(AT(R(25, 31))))

#define INTEGER_ATOMICS \
    {".add", ISA_ATOMIC_ADD}, {".sub", ISA_ATOMIC_SUB}, {".and", ISA_ATOMIC_AND}, \
    {".or", ISA_ATOMIC_OR}, {".xor", ISA_ATOMIC_XOR}, {".smin", ISA_ATOMIC_SMIN}, \
    {".smax", ISA_ATOMIC_SMAX}, {".umin", ISA_ATOMIC_UMIN}, {".umax", ISA_ATOMIC_UMAX}, \
    {".xchg", ISA_ATOMIC_EXCHANGE}, {".cmpxchg", ISA_ATOMIC_COMPARE_EXCHANGE}
static const struct isa_variant shared_atomics[] = {INTEGER_ATOMICS, {NULL, 0}};
static const struct isa_variant device_atomics[] = {
    INTEGER_ATOMICS, {".fadd", ISA_ATOMIC_FADD}, {NULL, 0},
};
#define ATOMIC_OPERANDS \
    POINTER(40, 46, 104, HINT(77, 1)), \
    OPERAND(ISA_INDEX, ABSENT(OFF(102)), \
            REG(WHEN(ON(102), HINT(63, 1), HINT(105, 1)), AT(R(55, 61)))), \
    WORD_SCALE, OPERAND(ISA_A, REG(AT(R(47, 53)))), WAITS
#define ATOMIC(byte_9, ...) \
    FORM("atomic", ISA_ATOMIC, "\x67\x01\x54\x00\x00\x00\x00\x00\x00" byte_9 "\x00\x00\x00\x00", \
         OPCODE | M1(73), VARIANTS(device_atomics, R(97, 101)), FIELDS(__VA_ARGS__))
#define SHARED_ATOMIC_OPERANDS \
    SHARED_ADDRESS(31, 94, 0, REG16(.step = 2, WHEN(ON(94)), AT(R(48, 54)))), \
    OPERAND(ISA_A, REG(AT(R(40, 46)))), WAITS
#define SHARED_ATOMIC(byte_8, ...) \
    FORM("atomic.shared", ISA_SHARED_ATOMIC, \
         "\x67\x03\x54\x00\x00\x00\x00\x00" byte_8 "\x00\x00\x00", OPCODE | M1(65), \
         VARIANTS(shared_atomics, R(86, 90)), FIELDS(__VA_ARGS__))

static const struct isa_variant integer_reductions[] = {
    {".and", ISA_REDUCE_AND}, {".or", ISA_REDUCE_OR}, {".xor", ISA_REDUCE_XOR},
    {".add", ISA_REDUCE_ADD}, {".smin", ISA_REDUCE_SMIN}, {".smax", ISA_REDUCE_SMAX},
    {".umin", ISA_REDUCE_UMIN}, {".umax", ISA_REDUCE_UMAX}, {NULL, 0},
};
static const struct isa_variant float_reductions[] = {
    {".fmin", ISA_REDUCE_FMIN}, {".fmax", ISA_REDUCE_FMAX}, {".fadd", ISA_REDUCE_FADD},
    {".fmul", ISA_REDUCE_FMUL}, {NULL, 0},
};
static const struct isa_field reduced = {.role = ISA_A,
    CHOICES(REG(WHEN(ON(50)), AT(R(42, 48))), REG16(WHEN(OFF(50)), AT(R(41, 48))))};
#define REDUCTION(name, op, byte_0, byte_7, scan_bit, reductions, scope) \
    FORM(name, op, byte_0 "\x00\x54\x00\x02\x00\x12" byte_7, M(0, 6) | M1(scan_bit), \
         VARIANTS(reductions, R(7, 11)), .variant = (scope), FIELDS(SIZED_DEST_7, &reduced, WAITS))

#define SHUFFLES(prefix, scope) \
    {prefix "shuffle", (scope) | ISA_SHUFFLE_INDEX}, {prefix "shuffle.xor", (scope) | ISA_SHUFFLE_XOR}, \
    {prefix "shuffle.up", (scope) | ISA_SHUFFLE_UP}, {prefix "shuffle.down", (scope) | ISA_SHUFFLE_DOWN}
static const struct isa_variant shuffles[] = {
    SHUFFLES("", ISA_SHUFFLE_WHOLE_GROUP), SHUFFLES("quad.", 0), {NULL, 0},
};

const struct isa_form isa_memory_forms[] = {
    LOAD(whole_words, REG, 25),
    LOAD(small_elements, REG16, 24),
    STORE(whole_words, REG, 25),
    STORE(small_elements, REG16, 24),
    FORM("load.shared", ISA_SHARED_LOAD,
         "\x67\x02\x54\x00\x00\x00\x00\x00\x44\x0c\x00\x40\x00\x00", ONE_WORD_WITHOUT_OFFSET,
         FIELDS(DEST_7, SHARED_ADDRESS(32, 99, 55, SHARED_INDEX(99)), SLOT(70), WAITS)),
    FORM("store.shared", ISA_SHARED_STORE,
         "\xe7\x02\x54\x00\x00\x00\x00\x00\x44\x02\x00\x10\x00\x00", ONE_WORD_WITHOUT_OFFSET,
         FIELDS(SHARED_ADDRESS(32, 97, 55, SHARED_INDEX(97)), STORED_WORD, WAITS)),
    FORM("load.private", ISA_PRIVATE_LOAD, "\x6f\x00\x54\x00\x00\x00\x00\x00\x00\x00\x00\x00",
         OPCODE, FIELDS(DEST_7, PRIVATE_ADDRESS(64), WAITS)),
    FORM("store.private", ISA_PRIVATE_STORE, "\xef\x00\x54\x00\x00\x00\x00\x00\x00\x00", OPCODE,
         FIELDS(PRIVATE_ADDRESS(62), STORED_WORD, WAITS)),
    ATOMIC("\x40", ATOMIC_OPERANDS),
    ATOMIC("\x02", OPERAND(ISA_DEST, WORD(ISA_FRAME, AT(R(24, 31)))), ATOMIC_OPERANDS),
    SHARED_ATOMIC("\x30", SHARED_ATOMIC_OPERANDS),
    SHARED_ATOMIC("\x12", OPERAND(ISA_DEST, REG(AT(R(24, 30)))), SHARED_ATOMIC_OPERANDS),

    REDUCTION("reduce", ISA_REDUCE, "\x3f", "\x01", 59, integer_reductions, 0),
    REDUCTION("scan", ISA_SCAN, "\x3f", "\x09", 59, integer_reductions, 0),
    REDUCTION("reduce", ISA_REDUCE, "\x3f", "\x01", 61, float_reductions, 0),
    REDUCTION("scan", ISA_SCAN, "\x3f", "\x21", 61, float_reductions, 0),
    REDUCTION("quad.reduce", ISA_REDUCE, "\x37", "\x01", 59, integer_reductions, ISA_IN_QUAD),
    REDUCTION("quad.scan", ISA_SCAN, "\x37", "\x09", 59, integer_reductions, ISA_IN_QUAD),
    FORM("", ISA_SHUFFLE, "\x47\x00\x54\x00\x02\x00\x00\x2c\x02\x00", M(0, 6),
         VARIANTS(shuffles, R(7, 11)),
         FIELDS(DEST_7, REGISTER_A_7,
                OPERAND(ISA_B, REG16(WHEN(ON(68)), AT(R(49, 56))),
                        INT(WHEN(OFF(68)), AT(R(49, 56)))),
                WAITS)),
    FORM("ballot", ISA_BALLOT, "\x17\x07\x54\x00\x02\x00\x00\x08\x02\x00", OPCODE,
         VARIANTS(LIST({".eq", ISA_BALLOT_EQ}, {".ne", ISA_BALLOT_NE}, {".sgt", ISA_BALLOT_SGT}),
                  R(72, 79)),
         FIELDS(DEST_7, FIELD(ISA_A, SOURCE_7(41, 62, 69, 60)),
                FIELD(ISA_B, SOURCE_7(50, 63, 71, 61)), WAITS)),
    /* Seen only with constant operands. */
    FORM("ballot", ISA_BALLOT, "\x17\x07\x54\x00\x02\x02\x00\x08\x02\x00",
         OPCODE | M1(69) | M1(71),
         VARIANTS(LIST({".active", ISA_BALLOT_ALL}, {".active2", ISA_BALLOT_ALL_2}), R(72, 79)),
         FIELDS(DEST_7, WAITS)),
    END_OF_FORMS,
};
