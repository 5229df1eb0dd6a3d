// SPDX-License-Identifier: GPL-2.0-or-later

#include <drm/drm_managed.h>

#include "agx_params.h"
#include "agx_vm.h"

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

	if (!err)
		agx_pgtable_map_spaced(pt, address, blocks, AGX_POOL_BLOCK_SIZE,
				       AGX_POOL_BLOCK_STRIDE);
	return err;
}

int agx_pool_lease(struct agx_device *agx, struct agx_pool *pool)
{
	int lease;

	if (pool->leased)
		return 0;

	lease = ida_alloc_max(&agx->pool_leases, AGX_POOL_LEASES - 1, GFP_KERNEL);
	if (lease == -ENOSPC) {
		agx_device_flush_cleanup(agx);
		lease = ida_alloc_max(&agx->pool_leases, AGX_POOL_LEASES - 1, GFP_KERNEL);
	}
	if (lease < 0)
		return agx_refuse(agx, lease, "every private-memory pool is taken");

	pool->lease = lease;
	pool->leased = true;
	return 0;
}

static void end_lease(struct agx_device *agx, struct agx_pool *pool)
{
	if (pool->leased)
		ida_free(&agx->pool_leases, pool->lease);
	pool->leased = false;
}

static void free_memory(struct agx_pool *pool)
{
	agx_buffer_free(&pool->blocks);
	agx_buffer_free(&pool->block_table);
	agx_buffer_free(&pool->page_list);
}

static int allocate_list(struct agx_pgtable *pt, struct agx_buffer *list, u64 address, u64 size)
{
	return agx_buffer_alloc_mapped(list, size) ?: agx_pgtable_reserve(pt, address, size);
}

static int map_memory(struct agx_pool *pool, struct agx_pgtable *pt)
{
	const struct agx_pool_memory *memory = &pool->memory;
	int err = allocate_list(pt, &pool->page_list, memory->page_list, memory->list_size);

	if (!err && memory->block_table)
		err = allocate_list(pt, &pool->block_table, memory->block_table,
				    AGX_POOL_TABLE_SIZE);
	err = err ?: agx_buffer_alloc(&pool->blocks, memory->blocks * AGX_POOL_BLOCK_SIZE) ?:
	      agx_pool_map_blocks(pt, memory->first_block, &pool->blocks);
	if (err) {
		free_memory(pool);
		return err;
	}

	agx_page_list_encode(pool->page_list.cpu, memory->first_block, memory->blocks);
	agx_pgtable_map(pt, memory->page_list, memory->list_size, pool->page_list.pages,
			AGX_MAP_GPU_RW);
	if (memory->block_table) {
		agx_block_table_encode(pool->block_table.cpu, memory->first_block, memory->blocks);
		agx_pgtable_map(pt, memory->block_table, AGX_POOL_TABLE_SIZE,
				pool->block_table.pages, AGX_MAP_GPU_RW);
	}
	return 0;
}

int agx_pool_provide(struct agx_vm *vm, enum agx_kind kind)
{
	struct agx_pool *pool = &vm->pools[kind];
	int err;

	lockdep_assert_held(&vm->lock);
	if (pool->blocks.size)
		return 0;

	if (kind == AGX_RENDER)
		pool->memory = agx_render_pool_memory(vm->kernel_range.base,
						      READ_ONCE(agx_spill_buffers));
	else
		pool->memory = agx_compute_pool_memory();

	err = map_memory(pool, &vm->roots[kind].lower);
	agx_context_invalidate(&agx_vm_device(vm)->contexts, &vm->roots[kind]);
	return err;
}

static void *zeroed_page(struct agx_device *agx, u64 address)
{
	return memset(agx_bootmem_cpu(agx, address), 0, AGX_PAGE_SIZE);
}

/* The firmware learns of the pool from the first Work that names it. */
void agx_pool_commit(struct agx_device *agx, struct agx_pool *pool)
{
	struct agx_pool_lease lease = agx_leased_pool(pool->lease);

	if (pool->descriptor)
		return;

	pool->descriptor = lease.descriptor;
	pool->use_count = zeroed_page(agx, lease.use_count);
	agx_pool_encode(zeroed_page(agx, lease.descriptor), lease.id, lease.use_count,
			&pool->memory);
}

/* After a refused submit, which must not keep a lease from others. */
void agx_pool_cancel(struct agx_device *agx, struct agx_pool *pool)
{
	if (!pool->descriptor)
		end_lease(agx, pool);
}

/* Before Works that name the pool are published. */
void agx_pool_use(struct agx_pool *pool, u32 works)
{
	pool->uses += works;
	WRITE_ONCE(*pool->use_count, pool->uses);
}

/* The GPU can no longer reach the space in which it was mapped. */
void agx_pool_fini(struct agx_device *agx, struct agx_pool *pool)
{
	free_memory(pool);
	end_lease(agx, pool);
}
