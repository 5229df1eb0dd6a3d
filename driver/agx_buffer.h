/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_BUFFER_H
#define AGX_BUFFER_H

#include <linux/types.h>

struct page;

/**
 * struct agx_buffer - Zeroed pages that the driver gives to the firmware or the GPU
 * @pages: Not contiguous
 * @size: In bytes
 * @cpu: The kernel's view, if one was asked for
 */
struct agx_buffer {
	struct page **pages;
	size_t size;
	void *cpu;
};

int agx_buffer_alloc_gfp(struct agx_buffer *buffer, size_t size, gfp_t gfp);
int agx_buffer_alloc(struct agx_buffer *buffer, size_t size);
int agx_buffer_alloc_mapped(struct agx_buffer *buffer, size_t size);
void agx_buffer_free(struct agx_buffer *buffer);

#endif
