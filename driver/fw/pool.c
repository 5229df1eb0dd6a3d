// SPDX-License-Identifier: GPL-2.0-or-later

#include "address.h"
#include "pool.h"

void agx_opening_pool_encode(union agx_fw_pool *pool)
{
	pool->id = AGX_OPENING_POOL_ID;
	pool->page_list = AGX_GPU_OPENING_PAGES;
	pool->capacity = AGX_OPENING_LIST_SIZE / sizeof(u64);
	pool->unk_28 = 1;
	pool->block_table = AGX_GPU_OPENING_TABLE;
	pool->use_count = AGX_VA_POOL_STATE;
}

void agx_compute_pool_encode(union agx_fw_pool *pool, u32 id, u64 page_list, u64 use_count)
{
	pool->id = id;
	pool->hardware_slot = id;
	pool->page_list = page_list;
	pool->capacity = AGX_COMPUTE_LIST_SIZE / sizeof(u64);
	pool->pages = AGX_COMPUTE_BLOCKS * AGX_POOL_BLOCK_PAGES;
	pool->write_position = pool->pages % pool->capacity;
	pool->use_count = use_count;
}

void agx_page_list_encode(u64 *list, u64 first_block, u32 blocks)
{
	for (u32 block = 0; block < blocks; block++) {
		u64 address = first_block + block * AGX_POOL_BLOCK_STRIDE;

		for (u32 page = 0; page < AGX_POOL_BLOCK_PAGES; page++)
			*list++ = address + page * AGX_POOL_PAGE_SIZE;
	}
}
