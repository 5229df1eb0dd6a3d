// SPDX-License-Identifier: GPL-2.0-or-later

#include "heap.h"

#define HEAP_VA(field)	AGX_FIELD_VA(address, agx_fw_heap, field)
#define FIRST_PAGES	(AGX_HEAP_FIRST_BLOCKS * AGX_HEAP_BLOCK_PAGES)

static u64 supplied(u32 blocks)
{
	return (u64)blocks << 32 | blocks;
}

static void encode_descriptor(union agx_fw_heap_descriptor *descriptor, u64 address, u32 slot)
{
	descriptor->slot = slot;
	descriptor->page_list = HEAP_VA(page_list);
	descriptor->page_list_gpu = AGX_GPU_HEAP_PAGE_LIST;
	descriptor->page_list_size = AGX_HEAP_LIST_SIZE;
	descriptor->pages = FIRST_PAGES;
	descriptor->max_blocks = AGX_HEAP_MAX_BLOCKS;
	descriptor->blocks = AGX_HEAP_FIRST_BLOCKS;
	descriptor->block_list = HEAP_VA(block_list);
	descriptor->control = HEAP_VA(control);
	descriptor->last_page = FIRST_PAGES - 1;
	descriptor->block_size = AGX_HEAP_BLOCK_SIZE;
	descriptor->render_count = HEAP_VA(render_count);
	descriptor->max_pages = AGX_HEAP_MAX_BLOCKS * AGX_HEAP_BLOCK_PAGES;
	descriptor->usual_max_pages = AGX_HEAP_USUAL_BLOCKS * AGX_HEAP_BLOCK_PAGES;
	descriptor->unk_84 = 0x248000;
}

static void encode_scene(union agx_fw_scene *scene, u64 address, u32 index)
{
	scene->cursor_gpu = agx_scene_cursor(index);
	scene->word = HEAP_VA(scene_words[index]);
	scene->buffer_offset = agx_scene_buffer_offset(index);
	scene->statistics = HEAP_VA(control.statistics);
	scene->unk_4c = 1;
}

/* @address is the heap's firmware address. */
void agx_heap_encode(union agx_fw_heap *heap, u64 address, u32 slot)
{
	encode_descriptor(&heap->descriptor, address, slot);
	for (u32 i = 0; i < AGX_HEAP_SCENES; i++)
		encode_scene(&heap->scenes[i], address, i);
	heap->control.reset_statistics = 1;
	heap->render_count = 1;

	agx_heap_add_blocks(heap, 0, AGX_GPU_HEAP_BLOCKS, AGX_HEAP_FIRST_BLOCKS);
	for (u32 i = 0; i < FIRST_PAGES; i++)
		heap->page_list[i] = heap->block_list[i / AGX_HEAP_BLOCK_PAGES] +
				     i % AGX_HEAP_BLOCK_PAGES;
}

void agx_heap_entry_encode(union agx_fw_heap_entry *entry)
{
	entry->page_list = AGX_GPU_HEAP_PAGE_LIST >> 4 & U32_MAX;
	entry->pages = FIRST_PAGES;
}

/**
 * agx_heap_add_blocks() - Offer the firmware more blocks, whose pages it lists by itself
 * @heap: It may be in use
 * @blocks: How many it has
 * @first_added: The GPU address of the first new one
 * @added: How many are new
 */
void agx_heap_add_blocks(union agx_fw_heap *heap, u32 blocks, u64 first_added, u32 added)
{
	u64 offset = agx_tiler_offset(first_added);

	for (u32 i = 0; i < added; i++, offset += AGX_HEAP_BLOCK_STRIDE)
		heap->block_list[blocks + i] = offset / AGX_HEAP_PAGE_SIZE;
	/* The entries come before the count that covers them. */
	wmb();
	WRITE_ONCE(heap->control.supplied, supplied(blocks + added));
}

/* Whether the firmware has left the host's words alone, and taken no more than @blocks. */
bool agx_heap_is_intact(const union agx_fw_heap *heap, u64 address, u32 blocks)
{
	const union agx_fw_heap_descriptor *descriptor = &heap->descriptor;

	return descriptor->max_blocks == AGX_HEAP_MAX_BLOCKS && descriptor->blocks <= blocks &&
	       descriptor->block_list == HEAP_VA(block_list) &&
	       descriptor->control == HEAP_VA(control) &&
	       descriptor->block_size == AGX_HEAP_BLOCK_SIZE &&
	       heap->control.supplied == supplied(blocks);
}
