/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FWMEM_H
#define AGX_FWMEM_H

#include <linux/mutex.h>

#include "agx_buffer.h"
#include "agx_context.h"

struct agx_device;

enum agx_fw_area {
	AGX_AREA_WORKS,
	/* Heaps too. */
	AGX_AREA_QUEUES,
	AGX_AREA_COUNT,
};

/**
 * struct agx_fwmem - What the firmware can address
 * @lock: Protects this. Memory is allocated under it.
 * @root: The firmware's root table
 * @window: The host's part of that tree
 * @device_space: Context 0, through which the GPU fetches a Work's registers
 * @used: Bytes of each area that objects have taken
 * @detached: The firmware has stopped, and its tables are no longer ours to write
 */
struct agx_fwmem {
	struct mutex lock; /* see above */
	u64 *root;
	struct agx_pgtable window;
	struct agx_space device_space;
	u64 used[AGX_AREA_COUNT];
	bool detached;
};

/**
 * struct agx_fw_object_type - How an object that stays until the firmware stops is mapped
 * @area: Where it goes
 * @size: In bytes
 * @cached_pages: A bit for each page that the firmware caches
 * @aliased_pages: A bit for each page that the GPU has too, in context 0. They
 *	lie side by side there.
 * @alias_base: The alias is as far from this as the object is from its area's base
 * @alias_class: What the GPU may do with it
 */
struct agx_fw_object_type {
	enum agx_fw_area area;
	size_t size;
	unsigned long cached_pages;
	unsigned long aliased_pages;
	u64 alias_base;
	u64 alias_class;
};

/**
 * struct agx_fw_object - Such an object
 * @link: In a list of spares, while nobody uses it
 * @type: Its type
 * @buffer: Its pages
 * @address: Its firmware address
 * @alias: The GPU address of its aliased pages
 * @release_slots: For a spare queue block: the control ring's records up to the
 *	one that released it, or 0
 */
struct agx_fw_object {
	struct list_head link;
	const struct agx_fw_object_type *type;
	struct agx_buffer buffer;
	u64 address;
	u64 alias;
	u64 release_slots;
};

int agx_fwmem_init(struct agx_device *agx);
int agx_fwmem_attach(struct agx_device *agx);
void agx_fwmem_detach(struct agx_device *agx);
int agx_fwmem_map(struct agx_device *agx, u64 address, u64 size, struct page **pages);
void agx_fwmem_unmap(struct agx_device *agx, u64 address, u64 size);
struct agx_fw_object *agx_fw_object_create(struct agx_device *agx,
					   const struct agx_fw_object_type *type);
void agx_fw_object_free(struct agx_fw_object *object);
int agx_fw_alias_reserve(struct agx_pgtable *pt, const struct agx_fw_object *object);
void agx_fw_alias_map(struct agx_pgtable *pt, const struct agx_fw_object *object);

#endif
