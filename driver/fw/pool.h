/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_POOL_H
#define AGX_FW_POOL_H

#include "layout.h"

/*
 * Shaders take their private memory from a pool: a list of 4 KiB pages, cut
 * from blocks that each have an unmapped gap after them.
 */
#define AGX_POOL_PAGE_SIZE	0x1000ULL
#define AGX_POOL_BLOCK_SIZE	0x200000ULL
#define AGX_POOL_BLOCK_STRIDE	0x208000ULL
#define AGX_POOL_BLOCK_PAGES	(AGX_POOL_BLOCK_SIZE / AGX_POOL_PAGE_SIZE)
/* From the start of the first of @blocks to the end of the last. */
#define AGX_POOL_SPAN(blocks)	(((blocks) - 1) * AGX_POOL_BLOCK_STRIDE + AGX_POOL_BLOCK_SIZE)
/* Units of a block table per block. */
#define AGX_POOL_TABLE_STEP	8
#define AGX_POOL_TABLE_SIZE	0x10000

/* The pool that is registered at boot, and the context slot in which it is mapped. */
#define AGX_OPENING_CONTEXT	1
#define AGX_OPENING_POOL_ID	1
#define AGX_OPENING_BLOCKS	20
#define AGX_OPENING_LIST_SIZE	0x400000
#define AGX_OPENING_TABLE_SIZE	AGX_POOL_TABLE_SIZE

#define AGX_DEVICE_POOL_ID	2
#define AGX_COMPUTE_BLOCKS	16
#define AGX_COMPUTE_LIST_SIZE	0x18000
/* Of AGX_GPU_COMPUTE_SCRATCH, which boot maps with that pool. */
#define AGX_BOOT_SCRATCH_SIZE	0x20000

/* On hardware 8 blocks were slow with shaders that spill much, and 4 hung the GPU. */
#define AGX_RENDER_MIN_BLOCKS	8
#define AGX_RENDER_MAX_BLOCKS	24
/* A render pool lies this far into its VM's kernel range. */
#define AGX_RENDER_LIST_OFFSET		0x35d8000
#define AGX_RENDER_TABLE_OFFSET		0x39e0000
#define AGX_RENDER_BLOCKS_OFFSET	0x39f8000
#define AGX_RENDER_POOL_END \
	(AGX_RENDER_BLOCKS_OFFSET + AGX_RENDER_MAX_BLOCKS * AGX_POOL_BLOCK_STRIDE)

/* VMs lease these. A pool's identifier is also its slot in the hardware. */
#define AGX_FIRST_LEASED_POOL_ID	3
#define AGX_POOL_LEASES			57

#define AGX_OPENING_POOL_SIZE	0x80

union agx_fw_pool {
	AGX_SIZE(0x100);
	AGX_AT(0x00, u64 id);
	AGX_AT(0x08, u32 hardware_slot);
	AGX_AT(0x14, u64 page_list);
	AGX_AT(0x1c, u32 capacity);
	AGX_AT(0x24, u32 write_position);
	AGX_AT(0x28, u32 unk_28);
	AGX_AT(0x2c, u32 pages);
	AGX_AT(0x30, u64 block_table);
	AGX_AT(0x48, u32 table_position);	/* firmware's */
	AGX_AT(0x4c, u64 use_count);
};

AGX_CHECK_SIZE(union agx_fw_pool);

/* A pool's GPU addresses. A compute pool has no table of blocks. */
struct agx_pool_memory {
	u64 page_list;
	u64 block_table;
	u64 first_block;
	u32 list_size;
	u32 blocks;
};

/* What goes with a lease: an identifier, and two firmware pages. */
struct agx_pool_lease {
	u32 id;
	u64 descriptor;
	u64 use_count;
};

struct agx_pool_memory agx_compute_pool_memory(void);
struct agx_pool_memory agx_render_pool_memory(u64 kernel_start, u32 blocks);
struct agx_pool_lease agx_leased_pool(u32 lease);

/* These take zeroed memory. */
void agx_opening_pool_encode(union agx_fw_pool *pool);
void agx_pool_encode(union agx_fw_pool *pool, u32 id, u64 use_count,
		     const struct agx_pool_memory *memory);
void agx_block_table_encode(u64 *table, u64 first_block, u32 blocks);
void agx_page_list_encode(u64 *list, u64 first_block, u32 blocks);

#endif
