/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Control flow, synchronisation, and the set-up instructions of launch programs. */
#include "gpu/isa/notation.h"

/* clang-format off */

#define PREDICATE(first) WORD(ISA_PREDICATE, AT(R(first, (first) + 2)))
#define MASK_FIELDS(...) \
    FIELDS(FIELD(ISA_A, .negate = 29, CHOICES(__VA_ARGS__)), NUMBER(ISA_LEVELS, R(24, 25)), WAITS)
#define JUMP(name, op, opcode) \
    FORM(name, op, opcode "\x54\x00\x00\x00\x00\x00\x00\x00", OPCODE, \
         FIELDS(OPERAND(ISA_A, INT(.format = ISA_TARGET, AT(R(24, 71)))), WAITS))
#define MEETING(name, op, code, mask) \
    FORM(name, op, "\x07\x04\x54" code "\x00", OPCODE | (mask), FIELDS(WAITS))
#define TILE_ALLOCATION(name, bytes_2_to_4) \
    FORM(name, ISA_SETUP_TILE, "\x77\x00" bytes_2_to_4 "\x00\x00\x00", \
         OPCODE | M(23, 24) | M(30, 39), FIELDS(OPERAND(ISA_A, INT(.step = 8, AT(R(25, 29))))))

/* Bit 39 says that there is shared memory, in the place of the size's bit 5. */
#define ALWAYS_ZERO B(127)
static const struct isa_field shared_size = {.role = ISA_A,
    CHOICES(CONSTANT(0, EQ(32, 39, 0), EQ(40, 47, 0), EQ(48, 55, 0)),
            INT(WHEN(ON(39)), AT(R(34, 38), ALWAYS_ZERO, R(40, 55))))};

const struct isa_form isa_control_forms[] = {
    FORM("stop", ISA_STOP, "\x0e\x00\x00\x00", M(0, 7), FIELDS(NULL)),
    FORM("wait", ISA_ORDER, "\x06\x00", M(0, 7),
         FIELDS(OPERAND(ISA_A, WORD(ISA_SET, AT(R(10, 15)))))),
    JUMP("jump_any", ISA_JUMP_ANY, "\x0f\x00"),
    JUMP("jump_none", ISA_JUMP_NONE, "\x0f\x01"),
    FORM("if", ISA_IF, "\x0f\x05\x54\x01", OPCODE, MASK_FIELDS(PREDICATE(26))),
    FORM("else", ISA_ELSE, "\x0f\x04\x04\x01", OPCODE,
         MASK_FIELDS(ABSENT(EQ(26, 29, ISA_PREDICATE_TRUE)), PREDICATE(26))),
    FORM("while", ISA_WHILE, "\x8f\x04\x54\x02", OPCODE, MASK_FIELDS(PREDICATE(26))),
    FORM("pop", ISA_POP, "\x0f\x06\x04\x00\x00\x00", OPCODE,
         FIELDS(NUMBER(ISA_A, R(24, 31)), WAITS)),
    FORM("break", ISA_BREAK, "\x8f\x05\x54\x02\x00\x00", OPCODE,
         FIELDS(FIELD(ISA_A, .negate = 43, CHOICES(PREDICATE(40))), NUMBER(ISA_LEVELS, R(24, 31)),
                WAITS)),

    MEETING("barrier.bare", ISA_BARRIER, "\x41\x09", M(24, 39)),
    MEETING("barrier.device", ISA_BARRIER, "\x85\x08", M(24, 39)),
    MEETING("barrier", ISA_BARRIER, "\x61\x09", M1(24)),
    MEETING("fence", ISA_ORDER, "\x84\x0a", M1(24)),

    TILE_ALLOCATION("setup.tile", "\x2a\x41\x4b"),
    TILE_ALLOCATION("setup.tile.2x", "\x2a\x40\x4b"),
    TILE_ALLOCATION("setup.tile.4x", "\xaa\x00\x43"),
    FORM("setup.shared", ISA_SETUP_SHARED, "\x77\x00\x2a\x41\x00\x00\x00\x00", OPCODE,
         FIELDS(&shared_size)),
    /* The field is twice the address, plus 0x2a. */
    FORM("setup.entry", ISA_SETUP_ENTRY, "\x77\x01\x00\x00\x00\x00\x00\x00\x80\x00", OPCODE,
         FIELDS(OPERAND(ISA_A, INT(.format = ISA_HEX, .bias = -0x15, AT(R(17, 63)))))),
    FORM("setup.frame", ISA_SETUP_FRAME, "\xf7\x00\x2a\x00\x00\x00\x00\x00\x00\x00", OPCODE,
         FIELDS(NUMBER(ISA_A, R(40, 55)), OPERAND(ISA_EXPORT_WORDS, INT(.step = 2, AT(R(31, 39)))),
                NUMBER(ISA_SECOND_SIZE, R(56, 71)))),
    FORM("table_call", ISA_TABLE_CALL, "\x0f\x02\x54\x00\x00\x00", OPCODE, FIELDS(WAITS)),
    FORM("return.prepare", ISA_RETURN, "\xf7\x03\xaa\x00", OPCODE, FIELDS(NULL)),
    FORM("return", ISA_RETURN, "\x8f\x02\x54\x01", OPCODE, FIELDS(WAITS)),
    END_OF_FORMS,
};
