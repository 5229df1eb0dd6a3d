// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/dma-buf.h>
#include <linux/mm.h>

#include <drm/drm_prime.h>
#include <uapi/drm/asahi_drm.h>

#include "agx_device.h"
#include "agx_gem.h"
#include "agx_vm.h"

static void bo_free(struct drm_gem_object *obj)
{
	struct agx_bo *bo = to_agx_bo(obj);
	struct drm_gem_object *private_to = bo->private_to;

	if (bo->pinned)
		drm_gem_shmem_unpin(&bo->base);
	drm_gem_shmem_free(&bo->base);
	drm_gem_object_put(private_to);
}

static struct dma_buf *bo_export(struct drm_gem_object *obj, int flags)
{
	if (to_agx_bo(obj)->private_to)
		return ERR_PTR(agx_refuse(to_agx_device(obj->dev), -EINVAL,
					  "a VM's private buffer cannot be exported"));
	return drm_gem_prime_export(obj, flags);
}

static const struct drm_gem_object_funcs bo_funcs = {
	.free = bo_free,
	.export = bo_export,
	.print_info = drm_gem_shmem_object_print_info,
	.pin = drm_gem_shmem_object_pin,
	.unpin = drm_gem_shmem_object_unpin,
	.get_sg_table = drm_gem_shmem_object_get_sg_table,
	.vmap = drm_gem_shmem_object_vmap,
	.vunmap = drm_gem_shmem_object_vunmap,
	.mmap = drm_gem_shmem_object_mmap,
	.vm_ops = &drm_gem_shmem_vm_ops,
};

/* The GPU is coherent, so the CPU maps every buffer write-back, asked to or not. */
struct drm_gem_object *agx_gem_create_object(struct drm_device *drm, size_t size)
{
	struct agx_bo *bo = kzalloc_obj(*bo);

	if (!bo)
		return ERR_PTR(-ENOMEM);

	bo->base.base.funcs = &bo_funcs;
	/* Before Linux 7.3, the core does this only for DRIVER_GEM_GPUVA, which 7.3 lacks. */
	drm_gem_gpuva_init(&bo->base.base);
	return &bo->base.base;
}

/* The GPU has no IOMMU, so its DMA addresses are physical ones. */
struct drm_gem_object *agx_gem_import(struct drm_device *drm, struct dma_buf_attachment *attachment,
				      struct sg_table *table)
{
	struct scatterlist *segment;
	bool aligned = true;
	size_t size = 0;
	unsigned int i;

	for_each_sgtable_dma_sg(table, segment, i) {
		aligned &= PAGE_ALIGNED(sg_dma_address(segment) | sg_dma_len(segment));
		size += sg_dma_len(segment);
	}
	if (!aligned || size < attachment->dmabuf->size)
		return ERR_PTR(agx_refuse(to_agx_device(drm), -EINVAL,
					  "the buffer is not made of whole pages"));
	return drm_gem_shmem_prime_import_sg_table(drm, attachment, table);
}

/* Returns a reference to the buffer, if the range is whole pages inside it. */
struct drm_gem_object *agx_bo_lookup_range(struct drm_file *file, u32 handle, u64 offset, u64 size)
{
	struct agx_device *agx = to_agx_device(file->minor->dev);
	struct drm_gem_object *obj = drm_gem_object_lookup(file, handle);

	if (!obj)
		return ERR_PTR(agx_refuse(agx, -ENOENT, "no such buffer"));
	if (size && PAGE_ALIGNED(offset | size) && offset < obj->size && size <= obj->size - offset)
		return obj;

	drm_gem_object_put(obj);
	return ERR_PTR(agx_refuse(agx, -EINVAL, "the range is not whole pages of the buffer"));
}

int agx_bo_pin(struct drm_gem_object *obj)
{
	struct agx_bo *bo = to_agx_bo(obj);
	int err;

	/* Its attachment pins it. */
	if (drm_gem_is_imported(obj))
		return 0;

	err = dma_resv_lock_interruptible(obj->resv, NULL);
	if (err)
		return err;

	if (!bo->pinned) {
		err = drm_gem_shmem_pin_locked(&bo->base);
		bo->pinned = !err;
	}
	dma_resv_unlock(obj->resv);
	return err;
}

/* The segment of an imported buffer that holds *@offset, which becomes the offset in it. */
static struct scatterlist *find_segment(struct drm_gem_object *obj, u64 *offset)
{
	struct scatterlist *segment = to_agx_bo(obj)->base.sgt->sgl;

	for (; *offset >= sg_dma_len(segment); segment = sg_next(segment))
		*offset -= sg_dma_len(segment);
	return segment;
}

/* The buffer is pinned. */
u64 agx_bo_physical(struct drm_gem_object *obj, u64 offset)
{
	struct scatterlist *segment;

	if (!drm_gem_is_imported(obj))
		return page_to_phys(*agx_bo_pages(obj, offset));

	segment = find_segment(obj, &offset);
	return sg_dma_address(segment) + offset;
}

/* The buffer is pinned, and the range has its tables. */
void agx_bo_map(struct drm_gem_object *obj, u64 offset, struct agx_pgtable *pt, u64 address,
		u64 size, u64 class)
{
	if (!drm_gem_is_imported(obj)) {
		agx_pgtable_map(pt, address, size, agx_bo_pages(obj, offset), class);
		return;
	}

	for (struct scatterlist *sg = find_segment(obj, &offset); size; sg = sg_next(sg)) {
		u64 span = umin(size, sg_dma_len(sg) - offset);

		agx_pgtable_map_contiguous(pt, address, span, sg_dma_address(sg) + offset, class);
		address += span;
		size -= span;
		offset = 0;
	}
}

static int create_bo(struct drm_file *file, struct drm_asahi_gem_create *args, struct agx_vm *vm)
{
	struct drm_gem_shmem_object *shmem = drm_gem_shmem_create(file->minor->dev, args->size);
	struct drm_gem_object *obj;
	int err;

	if (IS_ERR(shmem))
		return PTR_ERR(shmem);

	obj = &shmem->base;
	if (vm) {
		to_agx_bo(obj)->private_to = drm_gpuvm_resv_obj(&vm->base);
		drm_gem_object_get(to_agx_bo(obj)->private_to);
		obj->resv = drm_gpuvm_resv(&vm->base);
	}

	err = drm_gem_handle_create(file, obj, &args->handle);
	drm_gem_object_put(obj);
	return err;
}

int agx_ioctl_gem_create(struct drm_device *drm, void *data, struct drm_file *file)
{
	const u32 known_flags = DRM_ASAHI_GEM_WRITEBACK | DRM_ASAHI_GEM_VM_PRIVATE;
	struct agx_device *agx = to_agx_device(drm);
	struct drm_asahi_gem_create *args = data;
	struct agx_vm *vm;
	int err;

	if ((args->flags & ~known_flags) || args->pad)
		return agx_refuse(agx, -EINVAL, "unknown buffer flags, or padding set");
	if (!args->size || args->size > AGX_VM_END)
		return agx_refuse(agx, -EINVAL, "the buffer is empty, or larger than a VM");
	if (args->size >> PAGE_SHIFT > totalram_pages())
		return agx_refuse(agx, -ENOMEM, "the buffer is larger than memory");

	if (!(args->flags & DRM_ASAHI_GEM_VM_PRIVATE)) {
		if (args->vm_id)
			return agx_refuse(agx, -EINVAL, "only a private buffer has a VM");
		return create_bo(file, args, NULL);
	}

	vm = agx_vm_lookup(file, args->vm_id);
	if (IS_ERR(vm))
		return PTR_ERR(vm);
	err = create_bo(file, args, vm);
	agx_vm_put(vm);
	return err;
}

int agx_ioctl_gem_mmap_offset(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_asahi_gem_mmap_offset *args = data;
	struct drm_gem_object *obj;

	if (args->flags)
		return agx_refuse(to_agx_device(drm), -EINVAL, "unknown mmap flags");

	obj = agx_bo_lookup_range(file, args->handle, 0, PAGE_SIZE);
	if (IS_ERR(obj))
		return PTR_ERR(obj);

	/* The shmem helper has given it one, imported or not. */
	args->offset = drm_vma_node_offset_addr(&obj->vma_node);
	drm_gem_object_put(obj);
	return 0;
}
