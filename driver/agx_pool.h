/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_POOL_H
#define AGX_POOL_H

#include "agx_buffer.h"
#include "agx_kind.h"
#include "fw/pool.h"

struct agx_device;
struct agx_pgtable;
struct agx_vm;

/**
 * struct agx_pool - Private memory for one VM's shaders, in one kind of command
 * @leased: It holds @lease
 * @lease: Which of the device's descriptors and hardware slots
 * @memory: Its GPU addresses
 * @page_list: The list of the pages
 * @block_table: The list of the blocks, in a render pool
 * @blocks: The pages
 * @descriptor: Its firmware address; 0 until the pool is ready
 * @use_count: The firmware's copy of @uses
 * @uses: Works published against it; the runtime's lock protects this
 *
 * A submit that needs the pool first leases it, then provides its memory, and
 * commits it once nothing can fail. Each step does nothing the second time.
 */
struct agx_pool {
	bool leased;
	unsigned int lease;
	struct agx_pool_memory memory;
	struct agx_buffer page_list;
	struct agx_buffer block_table;
	struct agx_buffer blocks;
	u64 descriptor;
	u32 *use_count;
	u32 uses;
};

int agx_pools_init(struct agx_device *agx);
int agx_pool_map_blocks(struct agx_pgtable *pt, u64 address, const struct agx_buffer *blocks);
int agx_pool_lease(struct agx_device *agx, struct agx_pool *pool);
int agx_pool_provide(struct agx_vm *vm, enum agx_kind kind);
void agx_pool_commit(struct agx_device *agx, struct agx_pool *pool);
void agx_pool_cancel(struct agx_device *agx, struct agx_pool *pool);
void agx_pool_use(struct agx_pool *pool, u32 works);
void agx_pool_fini(struct agx_device *agx, struct agx_pool *pool);

#endif
