/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_GEOMETRY_H
#define AGX_FW_GEOMETRY_H

#include "layout.h"

/*
 * A tile has 32 x 32 pixels, and is one, two or four utiles. A framebuffer is
 * always 4 x 4 macrotiles, whose sides are multiples of four tiles.
 */
#define AGX_TILE_SIDE	32

struct agx_framebuffer {
	u16 width;
	u16 height;
	u16 layers;
	u8 utile_width;
	u8 utile_height;
	u8 samples;
	u8 sample_size;
};

/**
 * struct agx_geometry - What follows from a framebuffer, much of it as register values
 * @tiles_x: Tiles across
 * @tiles_y: Tiles down
 * @macro_x: A macrotile's width in tiles
 * @macro_y: Its height
 * @region_words: 32-bit words of region headers per macrotile
 * @tail_words: And of tail pointers
 * @tail_bytes: Tail pointers of all macrotiles and layers
 * @layered: There is more than one layer
 * @last_tile: Both of its coordinates
 * @macro_size: Both sides of a macrotile, in utiles
 * @utile_mode: Both sides of a utile, and the samples
 * @tilebuffer_units: What one utile takes, in 2 KiB
 * @tails_offset: In the render's scratch block, which starts with the region headers
 * @state_offset: Of the &union agx_fw_render_state with which that block ends
 * @scratch_size: Of the block
 */
struct agx_geometry {
	u32 tiles_x;
	u32 tiles_y;
	u32 macro_x;
	u32 macro_y;
	u64 region_words;
	u64 tail_words;
	u64 tail_bytes;
	bool layered;
	u32 last_tile;
	u32 macro_size;
	u32 utile_mode;
	u32 tilebuffer_units;
	u64 tails_offset;
	u64 state_offset;
	u64 scratch_size;
};

/* The GPU's notes on one render. */
union agx_fw_render_state {
	AGX_SIZE(0x14000);
	/* With one layer, the heap's state is here too. */
	AGX_AT(0x00000, u8 layers[0x100]);
	AGX_AT(0x00100, u8 layered_heap[0x100]);
	/* For the tiler, when it is suspended. */
	AGX_AT(0x04000, u8 third_save[0x20]);
	AGX_AT(0x04020, u8 second_save[0x280]);
	AGX_AT(0x042a0, u8 first_save[0x3d60]);
	AGX_AT(0x08000, u8 tiler_page[0x4000]);
	AGX_AT(0x08240, u32 tiler_status);
	AGX_AT(0x0c000, u8 fragment_page[0x4000]);
	AGX_AT(0x0c2c0, u32 fragment_status);
	AGX_AT(0x10000, u8 auxiliary_framebuffer[0x4000]);
	AGX_AT(0x10600, u32 unk_10600);
	AGX_AT(0x10604, u32 unk_10604);
};

AGX_CHECK_SIZE(union agx_fw_render_state);

struct agx_geometry agx_geometry_of(const struct agx_framebuffer *fb);
u32 agx_default_merge_limit(u32 pixels);
void agx_render_state_encode(union agx_fw_render_state *state);

#endif
