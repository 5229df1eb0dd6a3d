// SPDX-License-Identifier: GPL-2.0-or-later

#include "float.h"
#include "geometry.h"

#define MACROTILES_A_SIDE	4
#define MACROTILE_STEP		4
#define REGION_HEADER_SIZE	5ULL
#define TAIL_POINTER_SIZE	8ULL
#define TILEBUFFER_UNIT		2048
#define UTILE_STEP		16
#define TAN_60_DEGREES		0x3fddb3d9

static u64 whole_units(u64 value, u64 unit)
{
	return (value + unit - 1) / unit;
}

static u32 macrotile_side(u32 tiles)
{
	return whole_units(whole_units(tiles, MACROTILES_A_SIDE), MACROTILE_STEP) * MACROTILE_STEP;
}

static u64 bytes_for_all_macrotiles(const struct agx_framebuffer *fb, u64 words)
{
	return words * sizeof(u32) * MACROTILES_A_SIDE * MACROTILES_A_SIDE * fb->layers;
}

static u64 whole_pages(u64 bytes)
{
	return whole_units(bytes, AGX_PAGE_SIZE) * AGX_PAGE_SIZE;
}

/* The sides of @fb's utiles are not 0. */
struct agx_geometry agx_geometry_of(const struct agx_framebuffer *fb)
{
	u64 utile_pixels = (u64)fb->utile_width * fb->utile_height;
	u64 utiles_x, utiles_y;
	struct agx_geometry g;

	g.tiles_x = whole_units(fb->width, AGX_TILE_SIDE);
	g.tiles_y = whole_units(fb->height, AGX_TILE_SIDE);
	g.macro_x = macrotile_side(g.tiles_x);
	g.macro_y = macrotile_side(g.tiles_y);
	utiles_x = (u64)g.macro_x * (AGX_TILE_SIDE / fb->utile_width);
	utiles_y = (u64)g.macro_y * (AGX_TILE_SIDE / fb->utile_height);

	g.region_words = whole_units(REGION_HEADER_SIZE * utiles_x * utiles_y, sizeof(u32));
	g.tail_words = TAIL_POINTER_SIZE * utiles_x * utiles_y / sizeof(u32);
	g.tail_bytes = bytes_for_all_macrotiles(fb, g.tail_words);

	g.layered = fb->layers > 1;
	g.last_tile = (g.tiles_y - 1) << 12 | (g.tiles_x - 1);
	g.macro_size = utiles_x << 16 | utiles_y;
	g.utile_mode = fb->utile_height / UTILE_STEP << 14 | fb->utile_width / UTILE_STEP << 12 |
		       fb->samples / 2;
	g.tilebuffer_units = whole_units(utile_pixels * fb->samples * fb->sample_size,
					 TILEBUFFER_UNIT);

	g.tails_offset = whole_pages(bytes_for_all_macrotiles(fb, g.region_words));
	g.state_offset = g.tails_offset + whole_pages(g.tail_bytes);
	g.scratch_size = g.state_offset + sizeof(union agx_fw_render_state);
	return g;
}

/* The limit for merging triangles, for a client that gives none. @pixels is 1 to 16384. */
u32 agx_default_merge_limit(u32 pixels)
{
	/* The proven driver's quotient is one unit low for these, and for their doubles. */
	static const u16 rounded_down[] = { 2861, 3467, 8015, 9025, 15135, 15975 };
	u32 limit = agx_f32_div(TAN_60_DEGREES, agx_f32_from_int(pixels));

	for (size_t i = 0; i < ARRAY_SIZE(rounded_down); i++) {
		if (pixels >> __ffs(pixels) == rounded_down[i])
			return limit - 1;
	}
	return limit;
}

/* The rest of a scratch block can keep what an earlier render left there. */
void agx_render_state_encode(union agx_fw_render_state *state)
{
	memset(state, 0, sizeof(*state));
	state->unk_10600 = 0x60000000;
	state->unk_10604 = 0x35b;
}
