// SPDX-License-Identifier: GPL-2.0-or-later

#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "agx_cache.h"
#include "agx_device.h"
#include "fw/address.h"

/* Beyond this, one invalidation of everything is cheaper than one per page. */
#define MOST_PAGES_INVALIDATED	64

static void fwmem_fini(struct drm_device *drm, void *data)
{
	struct agx_fwmem *fwmem = data;

	agx_space_fini(&fwmem->device_space);
	agx_pgtable_fini(&fwmem->window);
}

int agx_fwmem_init(struct agx_device *agx)
{
	struct agx_fwmem *fwmem = &agx->fwmem;
	int err;

	err = drmm_mutex_init(&agx->drm, &fwmem->lock);
	if (err)
		return err;

	fwmem->root = agx->regions[AGX_REGION_TABLES];
	agx_pgtable_init_window(&fwmem->window, AGX_FW_WINDOW,
				agx->regions[AGX_REGION_WINDOW_TABLE]);
	err = agx_space_init(&fwmem->device_space);
	return drmm_add_action_or_reset(&agx->drm, fwmem_fini, fwmem) ?: err;
}

/* While it starts, the firmware links the window to the middle table in its reserved region. */
int agx_fwmem_attach(struct agx_device *agx)
{
	u64 middle = agx->board.regions[AGX_REGION_WINDOW_TABLE].base;
	unsigned int index = agx_root_index(AGX_FW_WINDOW);
	u64 entry = READ_ONCE(agx->fwmem.root[index]);

	if ((entry & AGX_PTE_VALID) != AGX_PTE_VALID) {
		agx_table_set(agx->fwmem.root, index, middle | AGX_PTE_VALID);
	} else if ((entry & AGX_ENTRY_ADDRESS) != middle) {
		drm_err(&agx->drm, "firmware's root table has %#llx for the host, not region l2\n",
			entry);
		return -EIO;
	}
	return 0;
}

void agx_fwmem_detach(struct agx_device *agx)
{
	guard(mutex)(&agx->fwmem.lock);
	agx->fwmem.detached = true;
	agx_pgtable_unlink_leaves(&agx->fwmem.window);
	agx_tlb_invalidate_all();
}

static void invalidate(u64 address, u64 size)
{
	if (size > MOST_PAGES_INVALIDATED * AGX_PAGE_SIZE) {
		agx_tlb_invalidate_all();
		return;
	}
	for (u64 offset = 0; offset < size; offset += AGX_PAGE_SIZE)
		agx_tlb_invalidate_page(address + offset);
	agx_tlb_wait();
}

static int reserve(struct agx_fwmem *fwmem, u64 address, u64 size)
{
	return fwmem->detached ? -ENODEV : agx_pgtable_reserve(&fwmem->window, address, size);
}

/* The firmware does not cache these pages, so they can be unmapped again. */
int agx_fwmem_map(struct agx_device *agx, u64 address, u64 size, struct page **pages)
{
	int err;

	guard(mutex)(&agx->fwmem.lock);
	err = reserve(&agx->fwmem, address, size);
	if (err)
		return err;

	agx_pgtable_map(&agx->fwmem.window, address, size, pages, AGX_MAP_FW_SHARED);
	invalidate(address, size);
	return 0;
}

void agx_fwmem_unmap(struct agx_device *agx, u64 address, u64 size)
{
	guard(mutex)(&agx->fwmem.lock);
	agx_pgtable_unmap(&agx->fwmem.window, address, size);
	invalidate(address, size);
}

static int place_object(struct agx_device *agx, struct agx_fw_object *object,
			const struct agx_fw_object_type *type, struct agx_fw_area *area)
{
	struct page **pages = object->buffer.pages;
	struct agx_fwmem *fwmem = &agx->fwmem;
	int err;

	guard(mutex)(&fwmem->lock);
	if (type->size > area->size - area->used)
		return -ENOSPC;

	object->address = area->base + area->used;
	err = reserve(fwmem, object->address, type->size);
	if (err)
		return err;

	if (type->alias_base) {
		object->alias = type->alias_base + area->used;
		err = agx_pgtable_add(&fwmem->device_space.lower, object->alias, AGX_PAGE_SIZE,
				      pages, AGX_MAP_GPU_RW);
		if (err)
			return err;
		agx_context_invalidate(&agx->contexts, &fwmem->device_space);
	}

	for (size_t offset = 0; offset < type->size; offset += AGX_PAGE_SIZE)
		agx_pgtable_map(&fwmem->window, object->address + offset, AGX_PAGE_SIZE, pages++,
				offset % type->part_size ? AGX_MAP_FW_SHARED : AGX_MAP_FW_CACHED);
	invalidate(object->address, type->size);
	area->used += type->size;
	return 0;
}

/*
 * No way is known to flush the firmware's cache, so the object can be reused
 * in place, but its buffer is freed only with the device.
 */
int agx_fw_object_create(struct agx_device *agx, struct agx_fw_object *object,
			 const struct agx_fw_object_type *type, struct agx_fw_area *area)
{
	int err = agx_buffer_alloc_mapped(&object->buffer, type->size);

	if (err)
		return err;

	err = place_object(agx, object, type, area);
	if (err)
		agx_buffer_free(&object->buffer);
	return err;
}
