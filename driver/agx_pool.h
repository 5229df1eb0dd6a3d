/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_POOL_H
#define AGX_POOL_H

#include "agx_buffer.h"

struct agx_device;
struct agx_pgtable;
struct agx_space;

/**
 * struct agx_pool - Private memory for one VM's shaders
 * @lease: Which of the device's descriptors and hardware slots it has
 * @descriptor: That descriptor's firmware address; 0 until the pool is ready
 * @use_count: The firmware's copy of @uses
 * @uses: Works published against it; the runtime's lock protects this
 * @page_list: The list of the pages
 * @blocks: The pages
 */
struct agx_pool {
	unsigned int lease;
	u64 descriptor;
	u32 *use_count;
	u32 uses;
	struct agx_buffer page_list;
	struct agx_buffer blocks;
};

int agx_pools_init(struct agx_device *agx);
int agx_pool_map_blocks(struct agx_pgtable *pt, u64 address, const struct agx_buffer *blocks);
int agx_pool_init_compute(struct agx_device *agx, struct agx_pool *pool, struct agx_space *space);
void agx_pool_use(struct agx_pool *pool);
void agx_pool_fini(struct agx_device *agx, struct agx_pool *pool);

#endif
