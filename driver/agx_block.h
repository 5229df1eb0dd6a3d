/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_BLOCK_H
#define AGX_BLOCK_H

#include "agx_fwmem.h"

/**
 * struct agx_block - The firmware's memory for one client queue: its three lanes
 * @link: In the device's spares, once its queue is gone
 * @object: The lanes
 * @release_slots: The control ring's records up to the one that released it, or 0
 */
struct agx_block {
	struct list_head link;
	struct agx_fw_object object;
	u64 release_slots;
};

int agx_blocks_init(struct agx_device *agx);
struct agx_block *agx_block_get(struct agx_device *agx, u32 class);
void agx_block_put(struct agx_device *agx, struct agx_block *block);

#endif
