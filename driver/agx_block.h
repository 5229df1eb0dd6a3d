/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_BLOCK_H
#define AGX_BLOCK_H

#include "agx_fwmem.h"

/* A block is the firmware's memory for one client queue: its three lanes. */

int agx_blocks_init(struct agx_device *agx);
struct agx_fw_object *agx_block_get(struct agx_device *agx, u32 class);
void agx_block_put(struct agx_device *agx, struct agx_fw_object *block);

#endif
