/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_GEM_H
#define AGX_GEM_H

#include <drm/drm_gem_shmem_helper.h>

struct agx_pgtable;

/**
 * struct agx_bo - A client's buffer
 * @base: Its pages, in shmem or another device's
 * @private_to: The reservation object of the only VM that may bind it, or NULL
 * @pinned: Its pages are present, as they stay from the first bind on
 */
struct agx_bo {
	struct drm_gem_shmem_object base;
	struct drm_gem_object *private_to;
	bool pinned;
};

static inline struct agx_bo *to_agx_bo(struct drm_gem_object *obj)
{
	return container_of(obj, struct agx_bo, base.base);
}

/* Not for an imported buffer, whose pages are its exporter's business. */
static inline struct page **agx_bo_pages(struct drm_gem_object *obj, u64 offset)
{
	return to_agx_bo(obj)->base.pages + (offset >> PAGE_SHIFT);
}

struct drm_gem_object *agx_gem_create_object(struct drm_device *drm, size_t size);
struct drm_gem_object *agx_gem_import(struct drm_device *drm, struct dma_buf_attachment *attachment,
				      struct sg_table *table);
struct drm_gem_object *agx_bo_lookup_range(struct drm_file *file, u32 handle, u64 offset, u64 size);
int agx_bo_pin(struct drm_gem_object *obj);
void agx_bo_map(struct drm_gem_object *obj, u64 offset, struct agx_pgtable *pt, u64 address,
		u64 size, u64 class);
u64 agx_bo_physical(struct drm_gem_object *obj, u64 offset);
int agx_ioctl_gem_create(struct drm_device *drm, void *data, struct drm_file *file);
int agx_ioctl_gem_mmap_offset(struct drm_device *drm, void *data, struct drm_file *file);

#endif
