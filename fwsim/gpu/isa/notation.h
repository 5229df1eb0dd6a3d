/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The shorthand in which the forms_*.c files write the table, and the fields that they share. */
#ifndef FWSIM_GPU_ISA_NOTATION_H
#define FWSIM_GPU_ISA_NOTATION_H

#include "gpu/isa/table.h"

/* clang-format off */

/* Bit ranges include both ends. */
#define R(first, last) {first, (last) - (first) + 1}
#define B(bit) R(bit, bit)
#define M(first, last) ((((isa_word)2 << ((last) - (first))) - 1) << (first))
#define M1(bit) M(bit, bit)
#define CLASS M(0, 2)
#define OPCODE M(0, 11) /* of class 7 */

#define EQ(first, last, value) {R(first, last), value, false}
#define IS(bit, value) EQ(bit, bit, value)
#define ON(bit) IS(bit, 1)
#define OFF(bit) IS(bit, 0)
#define HINT(bit, value) {B(bit), value, true}
#define ALWAYS {{0, 0}, 0, false}
#define WHEN(...) .when = {__VA_ARGS__}
#define AT(...) .bits = {__VA_ARGS__}

#define CHOICES(...) \
    .choices = (const struct isa_choice[]){__VA_ARGS__}, \
    .choice_count = sizeof((const struct isa_choice[]){__VA_ARGS__}) / sizeof(struct isa_choice)
#define WORD(kind, ...) {.file = (kind), __VA_ARGS__}
#define HALF(kind, ...) {.file = (kind), .half = true, __VA_ARGS__}
#define REG(...) WORD(ISA_REGISTER, __VA_ARGS__)
#define REG16(...) HALF(ISA_REGISTER, __VA_ARGS__)
#define INT(...) WORD(ISA_INTEGER, __VA_ARGS__)
#define CONSTANT(value, ...) INT(.bias = (value), WHEN(__VA_ARGS__))
#define ABSENT(...) WORD(ISA_ABSENT, WHEN(__VA_ARGS__))

#define FIELD(for_role, ...) (&(const struct isa_field){.role = (for_role), __VA_ARGS__})
#define OPERAND(role, ...) FIELD(role, CHOICES(__VA_ARGS__))
#define NUMBER(role, ...) OPERAND(role, INT(AT(__VA_ARGS__)))
#define FLAG(role, bit) OPERAND(role, INT(.format = ISA_FLAG, AT(B(bit))))

/* Scoreboard slots count from 1. */
#define SLOT(first) OPERAND(ISA_SLOT, INT(.bias = 1, AT(R(first, (first) + 2))))
#define WAIT_ONE(first) NUMBER(ISA_WAIT, R(first, (first) + 2))
#define WAIT_SET(...) OPERAND(ISA_WAIT, WORD(ISA_SET, AT(__VA_ARGS__)))
#define WAITS WAIT_SET(R(12, 17))

#define FORM(mnemonic, operation, instance, mask, ...) \
    {.name = (mnemonic), .op = (operation), .bytes = {instance}, .size = sizeof(instance) - 1, \
     .identity = (mask), __VA_ARGS__}
#define FIELDS(...) .fields = {__VA_ARGS__}
#define VARIANTS(list, ...) .variants = (list), .variant_bits = {__VA_ARGS__}
#define LIST(...) ((const struct isa_variant[]){__VA_ARGS__, {NULL, 0}})
#define END_OF_FORMS {.size = 0}

/*
 * A source of classes 0 to 4, whose number starts at `n`. The bit before it says that the source is
 * wide, which compilers also set for a float immediate; the bit after it keeps a register.
 */
#define SOURCE_WORDS(n, rel, top, alt, ...) \
    REG(WHEN(OFF(alt), __VA_ARGS__), AT(R(n, (n) + 5), B(top))), \
    WORD(ISA_UNIFORM, WHEN(ON(alt), OFF((n) + 6), __VA_ARGS__), AT(R(n, (n) + 5), B(rel), B(top)))
#define SOURCE_HALVES(n, rel, top, alt, high, ...) \
    REG16(WHEN(OFF(alt), __VA_ARGS__), AT(B(high), R(n, (n) + 5), B(top))), \
    HALF(ISA_UNIFORM, WHEN(ON(alt), OFF((n) + 6), __VA_ARGS__), \
         AT(B(high), R(n, (n) + 5), B(rel), B(top)))
#define SOURCE_IMMEDIATE(kind, n, rel, alt, high, ...) \
    WORD(kind, .format = (kind) == ISA_FLOAT ? ISA_MINIFLOAT : ISA_DECIMAL, \
         WHEN(ON(alt), ON((n) + 6), __VA_ARGS__), AT(B(high), R(n, (n) + 5), B(rel)))
#define SOURCE(kind, n, rel, top, alt, high) \
    .release = (rel), .keep = (n) + 6, \
    CHOICES(SOURCE_WORDS(n, rel, top, alt, ON((n) - 1)), \
            SOURCE_HALVES(n, rel, top, alt, high, OFF((n) - 1)), \
            SOURCE_IMMEDIATE(kind, n, rel, alt, high, {{(n) - 1, (kind) == ISA_FLOAT}, 1, true}))
#define SHORT_A(kind) SOURCE(kind, 9, 19, 40, 39, 35)
#define SHORT_B(kind) SOURCE(kind, 25, 20, 42, 41, 36)
#define LONG_A(kind) SOURCE(kind, 9, 19, 56, 55, 51)
#define LONG_B(kind) SOURCE(kind, 25, 20, 58, 57, 52)
#define LOW_DEST R(4, 7), R(22, 23)
#define SHORT_DEST LOW_DEST, B(44)
#define LONG_DEST LOW_DEST, B(60)

/* A source of class 7: `at` starts a half index, `g` chooses a register and `r` a uniform. */
#define WORDS_7(at, r, g, ...) \
    REG(WHEN(ON(g), __VA_ARGS__), AT(R((at) + 1, (at) + 7))), \
    WORD(ISA_UNIFORM, WHEN(OFF(g), ON(r), __VA_ARGS__), AT(R((at) + 1, (at) + 8)))
#define HALVES_7(at, r, g, ...) \
    REG16(WHEN(ON(g), __VA_ARGS__), AT(R(at, (at) + 7))), \
    HALF(ISA_UNIFORM, WHEN(OFF(g), ON(r), __VA_ARGS__), AT(R(at, (at) + 8)))
#define IMMEDIATE_7(at, r, g) INT(WHEN(OFF(g), OFF(r)), AT(R(at, (at) + 7)))
#define LIFETIME_7(at, r) .release = (r), .keep = (at) + 8
#define SOURCE_7(at, r, g, wide) LIFETIME_7(at, r), \
    CHOICES(WORDS_7(at, r, g, ON(wide)), HALVES_7(at, r, g, OFF(wide)), IMMEDIATE_7(at, r, g))
#define DEST_7 OPERAND(ISA_DEST, REG(AT(R(25, 31))))
#define SIZED_DEST_7 \
    OPERAND(ISA_DEST, REG(WHEN(ON(50)), AT(R(25, 31))), REG16(WHEN(OFF(50)), AT(R(24, 31))))
#define REGISTER_A_7 OPERAND(ISA_A, REG(AT(R(42, 48))))

/* clang-format on */

#endif
