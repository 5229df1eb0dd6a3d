// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/gfp.h>
#include <linux/io.h>
#include <linux/mm.h>
#include <linux/sched.h>

#include "agx_buffer.h"
#include "agx_cache.h"
#include "agx_pgtable.h"

#define LEAF_SPAN	(AGX_TABLE_ENTRIES * AGX_PAGE_SIZE)
/* 128 MiB of tables, for 256 GiB of addresses. */
#define MAX_LEAVES	8192
#define PINNED		XA_MARK_0

static unsigned long leaf_number(u64 address)
{
	return (address & (BIT_ULL(AGX_ADDRESS_BITS) - 1)) / LEAF_SPAN;
}

u64 *agx_table_alloc(void)
{
	u64 *table = (u64 *)get_zeroed_page(GFP_KERNEL_ACCOUNT | __GFP_RETRY_MAYFAIL |
					    __GFP_NOWARN);

	if (table)
		agx_cache_clean(table, AGX_PAGE_SIZE);
	return table;
}

void agx_table_free(u64 *table)
{
	free_page((unsigned long)table);
}

void agx_table_set(u64 *table, unsigned int index, u64 entry)
{
	WRITE_ONCE(table[index], entry);
	agx_cache_clean(&table[index], sizeof(entry));
}

static u64 table_entry(u64 *table)
{
	return virt_to_phys(table) | AGX_PTE_VALID;
}

static void link_leaf(struct agx_pgtable *pt, unsigned long number, u64 entry)
{
	agx_table_set(pt->middle[number / AGX_TABLE_ENTRIES], number % AGX_TABLE_ENTRIES, entry);
}

int agx_pgtable_init(struct agx_pgtable *pt)
{
	xa_init(&pt->leaves);
	pt->root = agx_table_alloc();
	return pt->root ? 0 : -ENOMEM;
}

/* For a tree of which the host has only @middle, the table that covers @address. */
void agx_pgtable_init_window(struct agx_pgtable *pt, u64 address, u64 *middle)
{
	xa_init(&pt->leaves);
	pt->middle[agx_root_index(address)] = middle;
}

void agx_pgtable_unlink_leaves(struct agx_pgtable *pt)
{
	unsigned long number;
	u64 *leaf;

	xa_for_each(&pt->leaves, number, leaf)
		link_leaf(pt, number, 0);
}

/* The device can no longer reach the tree. */
void agx_pgtable_fini(struct agx_pgtable *pt)
{
	unsigned long number;
	u64 *leaf;

	xa_for_each(&pt->leaves, number, leaf)
		agx_table_free(leaf);
	xa_destroy(&pt->leaves);

	if (!pt->root)
		return;
	for (int i = 0; i < AGX_ROOT_ENTRIES; i++)
		agx_table_free(pt->middle[i]);
	agx_table_free(pt->root);
}

static int add_leaf(struct agx_pgtable *pt, unsigned long number)
{
	unsigned int root_index = number / AGX_TABLE_ENTRIES;
	u64 *leaf;
	int err;

	if (pt->leaf_count == MAX_LEAVES)
		return -ENOMEM;

	if (!pt->middle[root_index]) {
		pt->middle[root_index] = agx_table_alloc();
		if (!pt->middle[root_index])
			return -ENOMEM;
		agx_table_set(pt->root, root_index, table_entry(pt->middle[root_index]));
	}

	leaf = agx_table_alloc();
	if (!leaf)
		return -ENOMEM;
	err = xa_insert(&pt->leaves, number, leaf, GFP_KERNEL);
	if (err) {
		agx_table_free(leaf);
		return err;
	}

	pt->leaf_count++;
	link_leaf(pt, number, table_entry(leaf));
	return 0;
}

/* Makes the tables for a range, so that mapping it cannot fail. Failure can leave empty ones. */
int agx_pgtable_reserve(struct agx_pgtable *pt, u64 address, u64 size)
{
	unsigned long first = leaf_number(address), last = leaf_number(address + size - 1);

	if (last - first >= MAX_LEAVES)
		return -ENOMEM;

	for (unsigned long number = first; number <= last; number++) {
		int err = xa_load(&pt->leaves, number) ? 0 : add_leaf(pt, number);

		if (err)
			return err;
		cond_resched();
	}
	return 0;
}

/* Reserves for good, so that the range can be mapped without the lock on the rest of the tree. */
int agx_pgtable_pin(struct agx_pgtable *pt, u64 address, u64 size)
{
	unsigned long last = leaf_number(address + size - 1);
	int err = agx_pgtable_reserve(pt, address, size);

	for (unsigned long number = leaf_number(address); !err && number <= last; number++)
		xa_set_mark(&pt->leaves, number, PINNED);
	return err;
}

/* Each entry becomes @entry, which rises by @step, plus the address of the next of any @pages. */
static void fill(struct agx_pgtable *pt, u64 address, u64 size, struct page **pages, u64 entry,
		 u64 step)
{
	while (size) {
		u64 *leaf = xa_load(&pt->leaves, leaf_number(address));
		u64 offset = address % LEAF_SPAN, span = min(size, LEAF_SPAN - offset);
		u64 *entries = leaf + offset / AGX_PAGE_SIZE;
		unsigned int count = span / AGX_PAGE_SIZE;

		for (unsigned int i = 0; i < count; i++, entry += step)
			WRITE_ONCE(entries[i], pages ? entry | page_to_phys(*pages++) : entry);
		agx_cache_clean(entries, count * sizeof(*entries));
		address += span;
		size -= span;
		cond_resched();
	}
}

void agx_pgtable_map(struct agx_pgtable *pt, u64 address, u64 size, struct page **pages, u64 class)
{
	fill(pt, address, size, pages, class, 0);
}

/* Maps a buffer for the GPU in blocks, with gaps between them. */
void agx_pgtable_map_spaced(struct agx_pgtable *pt, u64 address, const struct agx_buffer *blocks,
			    u64 block_size, u64 stride)
{
	for (u64 offset = 0; offset < blocks->size; offset += block_size, address += stride)
		agx_pgtable_map(pt, address, block_size, blocks->pages + offset / AGX_PAGE_SIZE,
				AGX_MAP_GPU_RW);
}

void agx_pgtable_map_contiguous(struct agx_pgtable *pt, u64 address, u64 size, u64 physical,
				u64 class)
{
	fill(pt, address, size, NULL, physical | class, AGX_PAGE_SIZE);
}

/* Maps one physical page at every address of the range. */
void agx_pgtable_map_repeated(struct agx_pgtable *pt, u64 address, u64 size, u64 physical,
			      u64 class)
{
	fill(pt, address, size, NULL, physical | class, 0);
}

/* Reserves and maps. */
int agx_pgtable_add(struct agx_pgtable *pt, u64 address, u64 size, struct page **pages, u64 class)
{
	int err = agx_pgtable_reserve(pt, address, size);

	if (!err)
		agx_pgtable_map(pt, address, size, pages, class);
	return err;
}

/* The whole range is mapped. */
void agx_pgtable_unmap(struct agx_pgtable *pt, u64 address, u64 size)
{
	fill(pt, address, size, NULL, 0, 0);
}

/* Moves the range's empty leaf tables to @unlinked, to be freed after an invalidation. */
void agx_pgtable_prune(struct agx_pgtable *pt, u64 address, u64 size, struct list_head *unlinked)
{
	unsigned long number;
	u64 *leaf;

	xa_for_each_range(&pt->leaves, number, leaf, leaf_number(address),
			  leaf_number(address + size - 1)) {
		if (xa_get_mark(&pt->leaves, number, PINNED) || memchr_inv(leaf, 0, AGX_PAGE_SIZE))
			continue;
		link_leaf(pt, number, 0);
		xa_erase(&pt->leaves, number);
		pt->leaf_count--;
		list_add(&virt_to_page(leaf)->lru, unlinked);
	}
}

void agx_pgtable_free_unlinked(struct list_head *unlinked)
{
	struct page *page, *next;

	list_for_each_entry_safe(page, next, unlinked, lru) {
		list_del(&page->lru);
		agx_table_free(page_address(page));
	}
}
