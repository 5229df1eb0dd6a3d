/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_BOOTMEM_H
#define AGX_BOOTMEM_H

#include "agx_context.h"
#include "fw/images.h"

struct agx_buffer;
struct agx_device;

/**
 * struct agx_bootmem - The memory that boot gives to the firmware, for good
 * @buffers: One for each row of the map
 * @opening_space: The address space of the pool that boot registers
 */
struct agx_bootmem {
	struct agx_buffer *buffers;
	struct agx_space opening_space;
};

int agx_bootmem_init(struct agx_device *agx);
int agx_bootmem_map(struct agx_device *agx, enum agx_boot_stage stage);
void *agx_bootmem_cpu(struct agx_device *agx, u64 address);
void *agx_bootmem_image(struct agx_device *agx, const struct agx_boot_image *image);

#endif
