// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/gfp.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "agx_buffer.h"
#include "fw/layout.h"

/* The GPU's pages are physically contiguous, and GEM objects are made of the CPU's. */
static_assert(PAGE_SIZE == AGX_PAGE_SIZE, "the kernel needs CONFIG_ARM64_16K_PAGES");

int agx_buffer_alloc_gfp(struct agx_buffer *buffer, size_t size, gfp_t gfp)
{
	unsigned long count = size >> PAGE_SHIFT, filled = 0;

	*buffer = (struct agx_buffer){ .pages = kvzalloc_objs(*buffer->pages, count, gfp) };
	if (!buffer->pages)
		return -ENOMEM;

	while (filled < count) {
		unsigned long more = alloc_pages_bulk(gfp | __GFP_ZERO, count - filled,
						      buffer->pages + filled);

		if (!more) {
			agx_buffer_free(buffer);
			return -ENOMEM;
		}
		filled += more;
		buffer->size = filled << PAGE_SHIFT;
	}
	return 0;
}

/* Clients decide how much is allocated, so running out is an ordinary error. */
int agx_buffer_alloc(struct agx_buffer *buffer, size_t size)
{
	return agx_buffer_alloc_gfp(buffer, size, GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);
}

int agx_buffer_alloc_mapped(struct agx_buffer *buffer, size_t size)
{
	int err = agx_buffer_alloc(buffer, size);

	if (err)
		return err;

	buffer->cpu = vmap(buffer->pages, size >> PAGE_SHIFT, VM_MAP, PAGE_KERNEL);
	if (!buffer->cpu) {
		agx_buffer_free(buffer);
		return -ENOMEM;
	}
	return 0;
}

/* Also takes a buffer that is all zero, or has been freed. */
void agx_buffer_free(struct agx_buffer *buffer)
{
	if (buffer->cpu)
		vunmap(buffer->cpu);
	for (size_t i = 0; i < buffer->size >> PAGE_SHIFT; i++)
		__free_page(buffer->pages[i]);
	kvfree(buffer->pages);
	*buffer = (struct agx_buffer){};
}
