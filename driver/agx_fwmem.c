// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/slab.h>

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

int agx_fw_alias_reserve(struct agx_pgtable *pt, const struct agx_fw_object *object)
{
	return agx_pgtable_reserve(pt, object->alias,
				   hweight_long(object->type->aliased_pages) * AGX_PAGE_SIZE);
}

void agx_fw_alias_map(struct agx_pgtable *pt, const struct agx_fw_object *object)
{
	u64 address = object->alias;
	unsigned int page;

	for_each_set_bit(page, &object->type->aliased_pages, BITS_PER_LONG) {
		agx_pgtable_map(pt, address, AGX_PAGE_SIZE, &object->buffer.pages[page],
				object->type->alias_class);
		address += AGX_PAGE_SIZE;
	}
}

static int place_object(struct agx_device *agx, struct agx_fw_object *object)
{
	static const struct agx_range areas[AGX_AREA_COUNT] = {
		[AGX_AREA_WORKS] = { AGX_WORK_BASE, AGX_WORK_AREA_SIZE },
		[AGX_AREA_QUEUES] = { AGX_QUEUE_BASE, AGX_QUEUE_AREA_SIZE },
	};
	const struct agx_fw_object_type *type = object->type;
	struct agx_fwmem *fwmem = &agx->fwmem;
	u64 *used = &fwmem->used[type->area];
	int err;

	guard(mutex)(&fwmem->lock);
	if (type->size > areas[type->area].size - *used)
		return -ENOSPC;

	object->address = areas[type->area].base + *used;
	err = reserve(fwmem, object->address, type->size);
	if (err)
		return err;

	if (type->aliased_pages) {
		object->alias = type->alias_base + *used;
		err = agx_fw_alias_reserve(&fwmem->device_space.lower, object);
		if (err)
			return err;
		agx_fw_alias_map(&fwmem->device_space.lower, object);
		agx_context_invalidate(&agx->contexts, &fwmem->device_space);
	}

	for (size_t i = 0; i < type->size / AGX_PAGE_SIZE; i++)
		agx_pgtable_map(&fwmem->window, object->address + i * AGX_PAGE_SIZE, AGX_PAGE_SIZE,
				&object->buffer.pages[i],
				type->cached_pages & BIT(i) ? AGX_MAP_FW_CACHED :
							      AGX_MAP_FW_SHARED);
	invalidate(object->address, type->size);
	*used += type->size;
	return 0;
}

/*
 * No way is known to flush the firmware's cache, so the object can be reused
 * in place, but is freed only with the device.
 */
struct agx_fw_object *agx_fw_object_create(struct agx_device *agx,
					   const struct agx_fw_object_type *type)
{
	struct agx_fw_object *object = kzalloc_obj(*object);
	int err;

	if (!object)
		return ERR_PTR(-ENOMEM);

	object->type = type;
	err = agx_buffer_alloc_mapped(&object->buffer, type->size) ?: place_object(agx, object);
	if (err) {
		agx_fw_object_free(object);
		return ERR_PTR(err);
	}
	return object;
}

void agx_fw_object_free(struct agx_fw_object *object)
{
	agx_buffer_free(&object->buffer);
	kfree(object);
}
