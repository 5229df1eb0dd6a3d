/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FWMEM_H
#define AGX_FWMEM_H

#include <linux/mutex.h>

#include "agx_buffer.h"
#include "agx_context.h"

struct agx_device;

/**
 * struct agx_fwmem - What the firmware can address
 * @lock: Protects this, and each &struct agx_fw_area. Memory is allocated under it.
 * @root: The firmware's root table
 * @window: The host's part of that tree
 * @device_space: Context 0, through which the GPU fetches a Work's registers
 * @detached: The firmware has stopped, and its tables are no longer ours to write
 */
struct agx_fwmem {
	struct mutex lock; /* see above */
	u64 *root;
	struct agx_pgtable window;
	struct agx_space device_space;
	bool detached;
};

/**
 * struct agx_fw_area - Addresses for objects of one kind, which stay until the firmware stops
 * @base: The first
 * @size: Of the area
 * @used: Bytes handed out
 */
struct agx_fw_area {
	u64 base;
	u64 size;
	u64 used;
};

/**
 * struct agx_fw_object_type - How such an object is mapped
 * @size: In bytes
 * @part_size: The firmware caches the first page of each part, and nothing else
 * @alias_base: If not 0, the object's first page is also in context 0, at the
 *	same offset from this as the object is from its area's base
 */
struct agx_fw_object_type {
	size_t size;
	size_t part_size;
	u64 alias_base;
};

struct agx_fw_object {
	struct agx_buffer buffer;
	u64 address;
	u64 alias;
};

int agx_fwmem_init(struct agx_device *agx);
int agx_fwmem_attach(struct agx_device *agx);
void agx_fwmem_detach(struct agx_device *agx);
int agx_fwmem_map(struct agx_device *agx, u64 address, u64 size, struct page **pages);
void agx_fwmem_unmap(struct agx_device *agx, u64 address, u64 size);
int agx_fw_object_create(struct agx_device *agx, struct agx_fw_object *object,
			 const struct agx_fw_object_type *type, struct agx_fw_area *area);

#endif
