// SPDX-License-Identifier: GPL-2.0-or-later

#include <drm/drm_managed.h>

#include "agx_device.h"
#include "agx_pool.h"
#include "fw/pool.h"

static void pools_fini(struct drm_device *drm, void *leases)
{
	ida_destroy(leases);
}

int agx_pools_init(struct agx_device *agx)
{
	ida_init(&agx->pool_leases);
	return drmm_add_action(&agx->drm, pools_fini, &agx->pool_leases);
}

/* Maps all of the blocks or none. */
int agx_pool_map_blocks(struct agx_pgtable *pt, u64 address, const struct agx_buffer *blocks)
{
	unsigned int count = blocks->size / AGX_POOL_BLOCK_SIZE;
	int err = agx_pgtable_reserve(pt, address, AGX_POOL_SPAN(count));

	for (unsigned int i = 0; !err && i < count; i++)
		agx_pgtable_map(pt, address + i * AGX_POOL_BLOCK_STRIDE, AGX_POOL_BLOCK_SIZE,
				blocks->pages + i * AGX_POOL_BLOCK_SIZE / AGX_PAGE_SIZE,
				AGX_MAP_GPU_RW);
	return err;
}

static int take_lease(struct agx_device *agx)
{
	int lease = ida_alloc_max(&agx->pool_leases, AGX_POOL_LEASES - 1, GFP_KERNEL);

	if (lease != -ENOSPC)
		return lease;

	agx_device_flush_cleanup(agx);
	return ida_alloc_max(&agx->pool_leases, AGX_POOL_LEASES - 1, GFP_KERNEL);
}

static void free_memory(struct agx_pool *pool)
{
	agx_buffer_free(&pool->blocks);
	agx_buffer_free(&pool->page_list);
}

static int map_compute_memory(struct agx_pool *pool, struct agx_pgtable *pt)
{
	int err;

	err = agx_buffer_alloc_mapped(&pool->page_list, AGX_COMPUTE_LIST_SIZE) ?:
	      agx_buffer_alloc(&pool->blocks, AGX_COMPUTE_BLOCKS * AGX_POOL_BLOCK_SIZE) ?:
	      agx_pgtable_reserve(pt, AGX_GPU_COMPUTE_PAGES, AGX_COMPUTE_LIST_SIZE) ?:
	      agx_pool_map_blocks(pt, AGX_GPU_COMPUTE_BLOCKS, &pool->blocks);
	if (err) {
		free_memory(pool);
		return err;
	}

	agx_page_list_encode(pool->page_list.cpu, AGX_GPU_COMPUTE_BLOCKS, AGX_COMPUTE_BLOCKS);
	agx_pgtable_map(pt, AGX_GPU_COMPUTE_PAGES, AGX_COMPUTE_LIST_SIZE, pool->page_list.pages,
			AGX_MAP_GPU_RW);
	return 0;
}

static void *zeroed_page(struct agx_device *agx, u64 address)
{
	return memset(agx_bootmem_cpu(agx, address), 0, AGX_PAGE_SIZE);
}

/* The firmware learns of the pool from the first Work that names it. */
int agx_pool_init_compute(struct agx_device *agx, struct agx_pool *pool, struct agx_space *space)
{
	const struct agx_pool_memory memory = agx_compute_pool_memory();
	int lease = take_lease(agx), err;
	u64 use_count;

	if (lease < 0)
		return agx_refuse(agx, lease, "every private-memory pool is taken");

	err = map_compute_memory(pool, &space->lower);
	agx_context_invalidate(&agx->contexts, space);
	if (err) {
		ida_free(&agx->pool_leases, lease);
		return err;
	}

	use_count = AGX_VA_POOL_COUNTS + lease * AGX_PAGE_SIZE;
	pool->lease = lease;
	pool->descriptor = AGX_VA_POOLS + lease * AGX_PAGE_SIZE;
	pool->use_count = zeroed_page(agx, use_count);
	agx_pool_encode(zeroed_page(agx, pool->descriptor), AGX_FIRST_LEASED_POOL_ID + lease,
			use_count, &memory);
	return 0;
}

/* Before a Work that names the pool is published. */
void agx_pool_use(struct agx_pool *pool)
{
	WRITE_ONCE(*pool->use_count, ++pool->uses);
}

/* The GPU can no longer reach the space in which it was mapped. */
void agx_pool_fini(struct agx_device *agx, struct agx_pool *pool)
{
	if (!pool->descriptor)
		return;

	free_memory(pool);
	ida_free(&agx->pool_leases, pool->lease);
}
