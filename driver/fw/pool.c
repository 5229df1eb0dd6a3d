// SPDX-License-Identifier: GPL-2.0-or-later

#include "address.h"
#include "pool.h"

#define LIST_ENTRIES_PER_PAGE	(AGX_PAGE_SIZE / sizeof(u64))
#define TABLE_PAGES_SHIFT	52

struct agx_pool_memory agx_compute_pool_memory(void)
{
	return (struct agx_pool_memory){
		.page_list = AGX_GPU_COMPUTE_PAGES,
		.first_block = AGX_GPU_COMPUTE_BLOCKS,
		.list_size = AGX_COMPUTE_LIST_SIZE,
		.blocks = AGX_COMPUTE_BLOCKS,
	};
}

/* The list is a ring, with room for each page twice. */
struct agx_pool_memory agx_render_pool_memory(u64 kernel_start, u32 blocks)
{
	u64 entries = 2 * AGX_POOL_BLOCK_PAGES * blocks;
	u64 list_pages = (entries + LIST_ENTRIES_PER_PAGE - 1) / LIST_ENTRIES_PER_PAGE;

	return (struct agx_pool_memory){
		.page_list = kernel_start + AGX_RENDER_LIST_OFFSET,
		.block_table = kernel_start + AGX_RENDER_TABLE_OFFSET,
		.first_block = kernel_start + AGX_RENDER_BLOCKS_OFFSET,
		.list_size = list_pages * AGX_PAGE_SIZE,
		.blocks = blocks,
	};
}

struct agx_pool_lease agx_leased_pool(u32 lease)
{
	return (struct agx_pool_lease){
		.id = AGX_FIRST_LEASED_POOL_ID + lease,
		.descriptor = AGX_VA_POOLS + lease * AGX_PAGE_SIZE,
		.use_count = AGX_VA_POOL_COUNTS + lease * AGX_PAGE_SIZE,
	};
}

void agx_opening_pool_encode(union agx_fw_pool *pool)
{
	pool->id = AGX_OPENING_POOL_ID;
	pool->page_list = AGX_GPU_OPENING_PAGES;
	pool->capacity = AGX_OPENING_LIST_SIZE / sizeof(u64);
	pool->unk_28 = 1;
	pool->block_table = AGX_GPU_OPENING_TABLE;
	pool->use_count = AGX_VA_POOL_STATE;
}

void agx_pool_encode(union agx_fw_pool *pool, u32 id, u64 use_count,
		     const struct agx_pool_memory *memory)
{
	pool->id = id;
	pool->hardware_slot = id;
	pool->page_list = memory->page_list;
	pool->capacity = memory->list_size / sizeof(u64);
	pool->pages = memory->blocks * AGX_POOL_BLOCK_PAGES;
	pool->write_position = pool->pages;
	pool->use_count = use_count;
	if (memory->block_table) {
		pool->block_table = memory->block_table;
		pool->table_position = memory->blocks * AGX_POOL_TABLE_STEP;
	}
}

void agx_block_table_encode(u64 *table, u64 first_block, u32 blocks)
{
	for (u32 block = 0; block < blocks; block++, table += AGX_POOL_TABLE_STEP)
		*table = (AGX_POOL_BLOCK_PAGES << TABLE_PAGES_SHIFT) + first_block +
			 block * AGX_POOL_BLOCK_STRIDE;
}

void agx_page_list_encode(u64 *list, u64 first_block, u32 blocks)
{
	for (u32 block = 0; block < blocks; block++) {
		u64 address = first_block + block * AGX_POOL_BLOCK_STRIDE;

		for (u32 page = 0; page < AGX_POOL_BLOCK_PAGES; page++)
			*list++ = address + page * AGX_POOL_PAGE_SIZE;
	}
}
