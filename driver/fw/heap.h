/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_HEAP_H
#define AGX_FW_HEAP_H

#include "address.h"

/*
 * The tiler writes what it has binned into a heap of 32 KiB pages, which are
 * numbered from AGX_GPU_TILER_BASE. The host supplies them in blocks of four,
 * each with an unmapped page after it.
 */
#define AGX_HEAP_PAGE_SIZE	0x8000ULL
#define AGX_HEAP_BLOCK_PAGES	4
#define AGX_HEAP_BLOCK_SIZE	(AGX_HEAP_BLOCK_PAGES * AGX_HEAP_PAGE_SIZE)
#define AGX_HEAP_BLOCK_STRIDE	(AGX_HEAP_BLOCK_SIZE + AGX_HEAP_PAGE_SIZE)
#define AGX_HEAP_FIRST_BLOCKS	11
#define AGX_HEAP_USUAL_BLOCKS	2193
#define AGX_HEAP_MAX_BLOCKS	6579
#define AGX_HEAP_LIST_SIZE	0x1c000

/* A scene is one render's share of a heap. */
#define AGX_HEAP_SCENES		80
#define AGX_SCENE_BUFFER_SIZE	0x30ULL

/* The heap that goes with pool lease 0. */
#define AGX_FIRST_HEAP_SLOT	7

/* The tiler takes 32-bit offsets from its base, not addresses. */
#define AGX_GPU_TILER_END	(AGX_GPU_TILER_BASE + BIT_ULL(32))

/* The same in every VM. */
#define AGX_GPU_SCENE_CURSORS	(AGX_GPU_TILER_BASE + 0x80000)
#define AGX_GPU_HEAP_BLOCKS	(AGX_GPU_TILER_BASE + 0x88000)
#define AGX_GPU_SCENE_BUFFERS	(AGX_GPU_TILER_BASE + 0x240000)
#define AGX_GPU_HEAP_PAGE_LIST	(AGX_GPU_TILER_BASE + 0x258000)

union agx_fw_heap_descriptor {
	AGX_SIZE(0x4000);
	AGX_AT(0x0c, u32 slot);
	AGX_AT(0x20, u64 page_list);
	AGX_AT(0x28, u64 page_list_gpu);
	AGX_AT(0x30, u32 page_list_size);
	AGX_AT(0x34, u32 pages);		/* firmware's */
	AGX_AT(0x38, u32 max_blocks);
	AGX_AT(0x3c, u32 blocks);		/* firmware's */
	AGX_AT(0x44, u64 block_list);
	AGX_AT(0x4c, u64 control);
	AGX_AT(0x54, u32 last_page);		/* firmware's */
	AGX_AT(0x58, u32 block_size);
	AGX_AT(0x64, u64 render_count);
	AGX_AT(0x7c, u32 max_pages);
	AGX_AT(0x80, u32 usual_max_pages);
	AGX_AT(0x84, u32 unk_84);
};

AGX_CHECK_SIZE(union agx_fw_heap_descriptor);

union agx_fw_heap_control {
	AGX_SIZE(0x4000);
	/* The blocks that the host has supplied, in both halves. One store changes them. */
	AGX_AT(0x00, u64 supplied);
	AGX_AT(0x40, u8 statistics[0x20]);	/* firmware's */
	AGX_AT(0x60, u32 reset_statistics);	/* firmware's */
};

AGX_CHECK_SIZE(union agx_fw_heap_control);

union agx_fw_scene {
	AGX_SIZE(0x80);
	AGX_AT(0x00, u64 cursor_gpu);
	AGX_AT(0x08, u64 word);
	AGX_AT(0x28, u64 buffer_offset);
	AGX_AT(0x40, u64 statistics);
	AGX_AT(0x4c, u32 unk_4c);
	AGX_AT(0x54, u32 overflows);		/* firmware's */
};

AGX_CHECK_SIZE(union agx_fw_scene);

/* The firmware caches all but the page of the render count. The GPU has the page list too. */
union agx_fw_heap {
	AGX_SIZE(0x40000);
	AGX_AT(0x00000, union agx_fw_heap_descriptor descriptor);
	AGX_AT(0x04000, union agx_fw_scene scenes[AGX_HEAP_SCENES]);
	AGX_AT(0x08000, union agx_fw_heap_control control);
	AGX_AT(0x0c000, u32 scene_words[AGX_HEAP_SCENES]);	/* firmware's */
	AGX_AT(0x10000, u32 render_count);
	AGX_AT(0x14000, u64 block_list[0x2000]);
	AGX_AT(0x24000, u32 page_list[AGX_HEAP_LIST_SIZE / sizeof(u32)]);	/* firmware's */
};

AGX_CHECK_SIZE(union agx_fw_heap);

/* An entry of the device's table of heaps, which is indexed by slot. */
union agx_fw_heap_entry {
	AGX_SIZE(0x10);
	AGX_AT(0x0, u32 page_list);
	AGX_AT(0x4, u32 pages);			/* firmware's */
};

AGX_CHECK_SIZE(union agx_fw_heap_entry);

/* Ties a slot to a heap. It goes before the heap's first tiler Work, and never again. */
union agx_fw_heap_bind_item {
	AGX_SIZE(0x40);
	AGX_AT(0x00, u32 type);
	AGX_AT(0x04, u32 context);
	AGX_AT(0x08, u32 slot);
	AGX_AT(0x10, u32 blocks);
	AGX_AT(0x14, u64 descriptor);
	AGX_AT(0x1c, u32 own_stamp);
};

AGX_CHECK_SIZE(union agx_fw_heap_bind_item);

static inline u64 agx_tiler_offset(u64 address)
{
	return address - AGX_GPU_TILER_BASE;
}

static inline u64 agx_scene_cursor(u32 scene)
{
	return AGX_GPU_SCENE_CURSORS + scene * sizeof(u32);
}

static inline u64 agx_scene_buffer_offset(u32 scene)
{
	return agx_tiler_offset(AGX_GPU_SCENE_BUFFERS) + scene * AGX_SCENE_BUFFER_SIZE;
}

/* These take zeroed memory. */
void agx_heap_encode(union agx_fw_heap *heap, u64 address, u32 slot);
void agx_heap_entry_encode(union agx_fw_heap_entry *entry);

void agx_heap_add_blocks(union agx_fw_heap *heap, u32 blocks, u64 first_added, u32 added);
bool agx_heap_is_intact(const union agx_fw_heap *heap, u64 address, u32 blocks);

#endif
