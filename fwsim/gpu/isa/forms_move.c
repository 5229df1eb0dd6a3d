/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Moves and bitwise logic: classes 3 and 4. */
#include "gpu/isa/notation.h"

/* clang-format off */

#define CLASS_4 (CLASS | M1(15))
#define DEST_4(...) OPERAND(ISA_DEST, REG(WHEN(ON(3)), AT(__VA_ARGS__)), \
                            REG16(WHEN(OFF(3)), AT(B(18), __VA_ARGS__)))
#define SPECIAL_FIELDS FIELDS(DEST_4(LOW_DEST), SLOT(29), \
    OPERAND(ISA_A, INT(.format = ISA_SPECIAL_NAME, AT(R(8, 15)))))
#define FILL_OPERANDS \
    DEST_4(LONG_DEST), OPERAND(ISA_A, WORD(ISA_FRAME, AT(R(9, 14), R(33, 36)))), SLOT(29)

#define MOVE_DEST(file, code) \
    WORD(file, WHEN(ON(3), EQ(25, 26, code), HINT(21, (file) == ISA_REGISTER)), AT(LOW_DEST)), \
    HALF(file, WHEN(OFF(3), EQ(25, 26, code)), AT(B(24), LOW_DEST))
static const struct isa_field move_dest = {.role = ISA_DEST,
    CHOICES(MOVE_DEST(ISA_REGISTER, 0), MOVE_DEST(ISA_FRAME, 1), MOVE_DEST(ISA_UNIFORM, 2))};
static const struct isa_field move_source = {.role = ISA_A, .release = 19, .keep = 15,
    CHOICES(REG(WHEN(ON(3), OFF(27)), AT(R(9, 14))),
            REG16(WHEN(OFF(3), OFF(27)), AT(R(8, 14))),
            WORD(ISA_UNIFORM, WHEN(ON(3), ON(27)), AT(R(9, 14), B(19), B(28))),
            HALF(ISA_UNIFORM, WHEN(OFF(3), ON(27)), AT(R(8, 14), B(19), B(28))))};

#define LOGIC_DEST(file, code, ...) \
    WORD(file, WHEN(ON(3), EQ(37, 38, code)), AT(__VA_ARGS__)), \
    HALF(file, WHEN(OFF(3), EQ(37, 38, code)), AT(B(34), __VA_ARGS__))
static const struct isa_field logic_dest = {.role = ISA_DEST,
    CHOICES(LOGIC_DEST(ISA_REGISTER, 0, SHORT_DEST),
            LOGIC_DEST(ISA_FRAME, 1, SHORT_DEST, R(50, 55)),
            LOGIC_DEST(ISA_EXPORT, 2, SHORT_DEST))};
static const struct isa_field logic_a = {.role = ISA_A, SHORT_A(ISA_INTEGER)};
static const struct isa_field logic_b = {.role = ISA_B, SHORT_B(ISA_INTEGER)};
#define LOGIC_OPTIONS WAIT_SET(R(45, 47), R(61, 63)), SLOT(58)
#define LOGIC (CLASS | M(17, 18))
#define TRUTH_TABLE (M(32, 33) | M1(43) | M1(16))

static const struct isa_variant truth_tables[] = {
    {"and", ISA_TABLE_AND}, {"or", ISA_TABLE_OR}, {"xor", ISA_TABLE_XOR},
    {"nand", 0x7}, {"nor", 0x1}, {"xnor", 0x9}, {"andn", 0x2}, {"orn", 0xb},
    {"logic.nota_and_b", 0x4}, {"logic.nota_or_b", 0xd}, {"logic.zero", 0x0}, {"logic.ones", 0xf},
    {"logic.b", ISA_TABLE_B}, {"logic.notb", ISA_TABLE_NOT_B}, {NULL, 0},
};

#define SHORT_LOGIC(name, instance, table) \
    FORM(name, ISA_LOGIC, instance, M(0, 3) | M(16, 18), .variant = (table), \
         FIELDS(OPERAND(ISA_DEST, REG(AT(LOW_DEST))), &logic_a, &logic_b))

const struct isa_form isa_move_forms[] = {
    FORM("mov", ISA_MOVE, "\x04\x00", CLASS_4,
         FIELDS(OPERAND(ISA_DEST, REG(WHEN(ON(3)), AT(R(4, 7))),
                        REG16(WHEN(OFF(3)), .step = 2, AT(R(4, 7)))),
                NUMBER(ISA_A, R(8, 14)))),
    FORM("mov", ISA_MOVE, "\x03\x00\x00\x00", CLASS | M(16, 18),
         FIELDS(&move_dest, OPERAND(ISA_A, INT()), WAIT_ONE(29))),
    FORM("mov", ISA_MOVE, "\x03\x00\x01\x00", CLASS | M(16, 18),
         FIELDS(&move_dest, &move_source, WAIT_ONE(29))),
    FORM("mov", ISA_MOVE, "\x04\x80\x02\x00\x00\x00\x00\x00", CLASS_4 | M(16, 17),
         FIELDS(DEST_4(LOW_DEST),
                OPERAND(ISA_A, INT(.format = ISA_RAW,
                                   AT(R(8, 14), R(33, 36), R(42, 43), R(48, 59), R(25, 31)))))),
    FORM("mov", ISA_MOVE, "\x04\x80\x19\x05\x00\x00\x00\x00", CLASS_4 | M1(16) | M1(24),
         FIELDS(FILL_OPERANDS, WAIT_ONE(45))),
    FORM("mov", ISA_MOVE, "\x04\x80\x18\x05", CLASS_4 | M(16, 17) | M1(24), FIELDS(FILL_OPERANDS)),
    FORM("getsr", ISA_GET_SPECIAL, "\x04\x80\x10\x06", CLASS_4 | M1(16) | M1(24), SPECIAL_FIELDS),
    FORM("getsr", ISA_GET_SPECIAL, "\x04\x80\x11\x06\x01\x00\x00\x00", CLASS_4 | M(16, 17) | M1(24),
         SPECIAL_FIELDS),

    FORM("mov", ISA_MOVE, "\x03\x00\x27\x00\x02\x00\x00\x00\x00\x00", LOGIC | TRUTH_TABLE,
         FIELDS(&logic_dest, &logic_a, LOGIC_OPTIONS)),
    FORM("not", ISA_LOGIC, "\x03\x00\x26\x00\x01\x08\x00\x00\x00\x00", LOGIC | TRUTH_TABLE,
         .variant = 0x5, FIELDS(&logic_dest, &logic_a, LOGIC_OPTIONS)),
    FORM("", ISA_LOGIC, "\x03\x01\x26\x01\x00\x00\x00\x00\x00\x00", LOGIC,
         VARIANTS(truth_tables, R(32, 33), B(43), B(16)),
         FIELDS(&logic_dest, &logic_a, &logic_b, LOGIC_OPTIONS)),
    SHORT_LOGIC("and", "\x0b\x00\x22\x00", ISA_TABLE_AND),
    SHORT_LOGIC("xor", "\x0b\x00\x23\x00", ISA_TABLE_XOR),
    SHORT_LOGIC("or", "\x0b\x00\x24\x00", ISA_TABLE_OR),
    END_OF_FORMS,
};
