/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The instruction with which an end-of-tile program writes one attachment to memory. */
#ifndef FWSIM_GPU_RENDER_BLOCK_STORE_H
#define FWSIM_GPU_RENDER_BLOCK_STORE_H

#include "gpu/shader/hooks.h"
#include "util/bytes.h"

enum store_mode {
    STORE_2D = 0x5a8,
    STORE_ARRAY = 0x528,
    STORE_MULTISAMPLED = 0x228,
    STORE_MULTISAMPLED_ARRAY = 0x028,
};

enum tile_contents {
    CONTENTS_16_BIT = 1,
    CONTENTS_32_BIT = 3,
    CONTENTS_8_BIT_INTEGER = 5,
    CONTENTS_NORMALISED = 7, /* 8 bits a channel, or the image's own packed word */
};

/* The last operand. */
#define STORE_LEVEL BITS(15, 0)
#define STORE_TILE_OFFSET BITS(31, 16)

/* The hook; its context is a tile. */
bool block_store(const struct shader_call *call, const struct shader_block_store *store,
                 const union lanes exports[4]);

#endif
