/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Instructions that reach the fixed-function graphics units. */
#include "gpu/isa/notation.h"

/* clang-format off */

#define SHORT_OPCODE M(0, 10) /* bit 11 varies in captured programs */
#define FIRST_EXPORT(role) OPERAND(role, WORD(ISA_EXPORT, AT(R(25, 31))))
#define ITERATE(byte_8, ...) \
    FORM("iterate", ISA_ITERATE, "\x2f\x05\x54\x00\x03\x00\x00\x02" byte_8 "\x00", \
         SHORT_OPCODE | M1(68), FIELDS(DEST_7, NUMBER(ISA_A, R(41, 47)), __VA_ARGS__))

#define TILE_SAMPLES(bit) \
    OPERAND(ISA_SAMPLES, ABSENT(OFF(bit)), REG16(WHEN(ON(bit), HINT(11, 0)), AT(R(48, 55))))
#define TILE_WORD(role) NUMBER(role, R(41, 45))

#define CHANNELS(mask, code) \
    INT(.format = ISA_HEX, .bias = (mask), \
        WHEN(EQ(27, 28, (code) & 3), IS(37, ((code) >> 2) & 1), IS(86, (code) >> 3)))
static const struct isa_field channels = {.role = ISA_CHANNELS,
    CHOICES(CHANNELS(1, 0), CHANNELS(2, 1), CHANNELS(3, 5), CHANNELS(4, 2), CHANNELS(5, 8),
            CHANNELS(6, 9), CHANNELS(7, 6), CHANNELS(8, 3), CHANNELS(9, 4), CHANNELS(10, 10),
            CHANNELS(11, 13), CHANNELS(12, 11), CHANNELS(13, 12), CHANNELS(14, 14),
            CHANNELS(15, 7))};
#define TEXEL_OFFSET(role, ...) OPERAND(role, INT(.format = ISA_SIGNED, AT(__VA_ARGS__)))
#define MODE(first, last) OPERAND(ISA_MODE, INT(.format = ISA_HEX, AT(R(first, last))))

const struct isa_form isa_graphics_forms[] = {
    FORM("output", ISA_VERTEX_OUTPUT, "\x57\x06\x54\x00\x00\x40\x00\x00", OPCODE,
         FIELDS(NUMBER(ISA_A, R(37, 44)), FIRST_EXPORT(ISA_B), WAITS)),
    ITERATE("\x10", WAITS),
    ITERATE("\x08", OPERAND(ISA_B, REG(AT(R(48, 54)))), WAITS),
    FORM("position", ISA_MAKE_POSITION, "\xaf\x04\x54\x00\x03\x00\x0a\x00", SHORT_OPCODE,
         VARIANTS(LIST({".centroid", 1}, {".sample", 3}), R(56, 63)),
         FIELDS(DEST_7, REGISTER_A_7, WAITS)),
    FORM("coefficient", ISA_READ_COEFFICIENT, "\x1f\x03\x54\x00\x00\x00", SHORT_OPCODE,
         FIELDS(OPERAND(ISA_DEST, REG(.extra = 2, AT(R(24, 30)))), NUMBER(ISA_A, R(31, 39)),
                SLOT(40), WAITS)),
    FORM("project", ISA_PROJECT, "\x09\x01\x27\x01\x00\x00\x00\x00", M(0, 3) | M(16, 18),
         FIELDS(OPERAND(ISA_DEST, REG(AT(LOW_DEST))),
                FIELD(ISA_A, .release = 19, .keep = 15, CHOICES(REG(AT(R(9, 14))))),
                FIELD(ISA_B, .release = 20, .keep = 31, CHOICES(REG(AT(R(25, 30))))),
                NUMBER(ISA_C, R(40, 47)))),
    FORM("dd", ISA_DERIVATIVE, "\x37\x05\x54\x00\x03\x00\x90\x40\x00\x00", M(0, 8) | M(10, 11),
         VARIANTS(LIST({"x", 0}, {"y", 1}), B(9)),
         FIELDS(DEST_7, REGISTER_A_7, FLAG(ISA_SATURATE, 58), WAITS)),

    FORM("tile", ISA_TILE_FENCE, "\x07\x02\x54\x00\x00\x00", M(0, 6) | M(8, 11),
         VARIANTS(LIST({".close", 0}, {".open", 1}), B(7)),
         FIELDS(OPERAND(ISA_A, INT(.format = ISA_HEX, AT(R(24, 39)))), WAITS)),
    FORM("tile.store", ISA_TILE_STORE, "\xe7\x06\x54\x00\x00\x00\x01\x4e\x00\x00\x00\x00",
         SHORT_OPCODE | M(88, 90) | M(92, 95),
         FIELDS(TILE_WORD(ISA_A), OPERAND(ISA_B, REG(AT(R(25, 31)))), TILE_SAMPLES(91), WAITS)),
    FORM("tile.load", ISA_TILE_LOAD, "\x67\x0e\x54\x00\x00\x00\x01\x4e\x00\x00\x00\x00",
         SHORT_OPCODE | M(88, 91) | M(94, 95),
         FIELDS(DEST_7, TILE_WORD(ISA_A), TILE_SAMPLES(93),
                OPERAND(ISA_PIXEL, ABSENT(OFF(92)), REG(WHEN(ON(92), HINT(11, 0)), AT(R(32, 38)))),
                SLOT(63), WAITS)),
    FORM("coverage", ISA_COVERAGE, "\x57\x04\x54\x00\x00\x01", OPCODE,
         FIELDS(FIRST_EXPORT(ISA_A), WAITS)),
    FORM("output", ISA_DEPTH_OUTPUT, "\xd7\x04\x54\x00\x00\x00", OPCODE,
         VARIANTS(LIST({".stencil", 1}, {".depth", 3}, {".depth_stencil", 7}), R(40, 47)),
         FIELDS(FIRST_EXPORT(ISA_A), WAITS)),
    FORM("block_store", ISA_BLOCK_STORE, "\x57\x00\x54\x00\x00\x00\x00\x80\xa8\x75\x01\x00", OPCODE,
         FIELDS(FIRST_EXPORT(ISA_A), NUMBER(ISA_IMAGE, R(44, 47)), MODE(64, 75),
                NUMBER(ISA_CONTENTS, R(76, 79)), WAITS)),
    FORM("sample", ISA_SAMPLE, "\x05\x80\x0c\xb8\xb0\x00\x00\x00\x00\x00\x10\x00\x01\x00",
         CLASS | M1(73),
         FIELDS(OPERAND(ISA_DEST, REG(AT(R(3, 7), B(22)))),
                OPERAND(ISA_A, WORD(ISA_EXPORT, AT(R(8, 10), R(24, 25)))),
                NUMBER(ISA_TEXTURE, B(71), R(11, 14), R(68, 70)),
                NUMBER(ISA_SAMPLER, B(72), R(32, 35)), &channels, MODE(48, 63),
                TEXEL_OFFSET(ISA_OFFSET_X, R(75, 78)),
                TEXEL_OFFSET(ISA_OFFSET_Y, B(79), R(105, 107)),
                TEXEL_OFFSET(ISA_OFFSET_Z, R(108, 110), B(21)),
                FLAG(ISA_GATHER, 26), NUMBER(ISA_FILTER, B(84)), FLAG(ISA_QUERY_LEVEL, 85),
                SLOT(42), SLOT(45))),
    END_OF_FORMS,
};
