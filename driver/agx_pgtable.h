/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_PGTABLE_H
#define AGX_PGTABLE_H

#include <linux/xarray.h>

#include "fw/layout.h"

struct agx_buffer;
struct page;

#define AGX_PTE_VALID		GENMASK_ULL(1, 0)
#define AGX_PTE_CACHED		0
#define AGX_PTE_DEVICE		BIT_ULL(2)
#define AGX_PTE_SHARED		BIT_ULL(3)
#define AGX_PTE_GROUP_FIRMWARE	BIT_ULL(6)
#define AGX_PTE_GROUP_GPU	BIT_ULL(7)
#define AGX_PTE_ACCESSED	BIT_ULL(10)
#define AGX_PTE_NOT_GLOBAL	BIT_ULL(11)
#define AGX_PTE_WRITE_ONLY	BIT_ULL(53)
#define AGX_PTE_READ_WRITE	BIT_ULL(54)
#define AGX_PTE_HOST_OWNED	BIT_ULL(55)

#define AGX_PTE_PAGE		(AGX_PTE_VALID | AGX_PTE_ACCESSED | AGX_PTE_HOST_OWNED)
#define AGX_PTE_FIRMWARE	(AGX_PTE_PAGE | AGX_PTE_GROUP_FIRMWARE)

/* Mapping classes. Pages that were ever AGX_MAP_FW_CACHED stay while the firmware runs. */
#define AGX_MAP_FW_CACHED	(AGX_PTE_FIRMWARE | AGX_PTE_CACHED | AGX_PTE_READ_WRITE)
#define AGX_MAP_FW_SHARED_RO	(AGX_PTE_FIRMWARE | AGX_PTE_SHARED)
#define AGX_MAP_FW_SHARED	(AGX_MAP_FW_SHARED_RO | AGX_PTE_READ_WRITE)
#define AGX_MAP_FW_IO_RO	(AGX_PTE_FIRMWARE | AGX_PTE_DEVICE)
#define AGX_MAP_FW_IO		(AGX_MAP_FW_IO_RO | AGX_PTE_READ_WRITE)
#define AGX_MAP_GPU_RO \
	(AGX_PTE_PAGE | AGX_PTE_GROUP_GPU | AGX_PTE_SHARED | AGX_PTE_NOT_GLOBAL)
#define AGX_MAP_GPU_WO		(AGX_MAP_GPU_RO | AGX_PTE_WRITE_ONLY)
#define AGX_MAP_GPU_RW		(AGX_MAP_GPU_RO | AGX_PTE_READ_WRITE)

/**
 * struct agx_pgtable - A tree of translation tables
 * @root: NULL in the firmware's tree, whose upper two levels are not the host's
 * @middle: By root entry
 * @leaves: By address; the host never follows an entry that the device could have changed
 * @leaf_count: How many those are
 *
 * Every change is cleaned from the cache before its function returns. Locking
 * and TLB invalidation are up to the owner.
 */
struct agx_pgtable {
	u64 *root;
	u64 *middle[AGX_ROOT_ENTRIES];
	struct xarray leaves;
	unsigned int leaf_count;
};

static inline unsigned int agx_root_index(u64 address)
{
	return (address >> agx_level_shift(0)) % AGX_ROOT_ENTRIES;
}

u64 *agx_table_alloc(void);
void agx_table_free(u64 *table);
void agx_table_set(u64 *table, unsigned int index, u64 entry);

int agx_pgtable_init(struct agx_pgtable *pt);
void agx_pgtable_init_window(struct agx_pgtable *pt, u64 address, u64 *middle);
void agx_pgtable_unlink_leaves(struct agx_pgtable *pt);
void agx_pgtable_fini(struct agx_pgtable *pt);

int agx_pgtable_reserve(struct agx_pgtable *pt, u64 address, u64 size);
int agx_pgtable_pin(struct agx_pgtable *pt, u64 address, u64 size);
void agx_pgtable_map(struct agx_pgtable *pt, u64 address, u64 size, struct page **pages, u64 class);
void agx_pgtable_map_spaced(struct agx_pgtable *pt, u64 address, const struct agx_buffer *blocks,
			    u64 block_size, u64 stride);
void agx_pgtable_map_contiguous(struct agx_pgtable *pt, u64 address, u64 size, u64 physical,
				u64 class);
void agx_pgtable_map_repeated(struct agx_pgtable *pt, u64 address, u64 size, u64 physical,
			      u64 class);
int agx_pgtable_add(struct agx_pgtable *pt, u64 address, u64 size, struct page **pages, u64 class);
void agx_pgtable_unmap(struct agx_pgtable *pt, u64 address, u64 size);
void agx_pgtable_prune(struct agx_pgtable *pt, u64 address, u64 size, struct list_head *unlinked);
void agx_pgtable_free_unlinked(struct list_head *unlinked);

#endif
