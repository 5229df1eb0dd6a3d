/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cuts a structure's bytes into the values that the chip's tables name, and the rest. */
#ifndef FWSIM_INSPECT_PIECES_H
#define FWSIM_INSPECT_PIECES_H

#include "abi/walk.h"

enum piece_kind {
    PIECE_VALUE,     /* element `index` of `field` */
    PIECE_REGISTER,  /* `index` is its number; `field` is NULL if the tables lack it */
    PIECE_AREA,      /* a word of `field`, which has no layout; or of a list, if that is NULL */
    PIECE_UNCLAIMED, /* a word that no field claims, or what looks like a firmware address */
};

struct piece {
    enum piece_kind kind;
    const struct abi_field *field;
    uint32_t offset;
    uint32_t size;
    uint32_t index;
    uint64_t value;
};

typedef void piece_fn(void *context, const struct piece *piece);

/* Starts as zeros, but for `chip`. */
struct decoder {
    const struct chip *chip;
    GPtrArray *fields[ABI_TYPE_COUNT];
};

void decoder_clear(struct decoder *decoder);

/*
 * By offset. Words of areas and unclaimed words come only if they are not zero. Structures in place
 * are left to the walk, but for bare integers.
 */
void decoder_visit(struct decoder *decoder, const struct abi_node *node, piece_fn *visit,
                   void *context);

/* One integer, such as a cursor. Its value is shown with what points to it. */
bool type_is_bare(const struct chip *chip, enum abi_type type);
bool node_is_bare(const struct chip *chip, const struct abi_node *node);

/* The node itself, unless it lies in place in another. */
const struct abi_node *node_holder(const struct abi_node *node);

bool looks_like_firmware_address(uint64_t value);

/* As "stamp_value", "frequencies[3]", "register[0x1a458]" or "unclaimed+0x2c". */
void piece_append_name(GString *text, const struct piece *piece);
void piece_append_value(GString *text, const struct piece *piece);

/* Names the byte at that offset, as "event-ring.entries[3].type" or "region-a+0x40". */
void append_place_in_type(GString *text, const struct chip *chip, enum abi_type type,
                          uint64_t offset);

#endif
