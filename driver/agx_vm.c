// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/slab.h>

#include <uapi/drm/asahi_drm.h>

#include "agx_bind.h"
#include "agx_handle.h"
#include "agx_vm.h"
#include "fw/compute.h"

#define TILER_BLOCK(n)	{ AGX_GPU_HEAP_BLOCKS + (n) * AGX_HEAP_BLOCK_STRIDE, AGX_HEAP_BLOCK_SIZE }

static_assert(AGX_HEAP_FIRST_BLOCKS == 11, "reserved[] has a TILER_BLOCK() for each");

/*
 * Closed to clients besides their kernel range, although the UAPI cannot say
 * so. They are the proven driver's, which its user space avoids.
 */
static const struct agx_range reserved[] = {
	{ AGX_GPU_SCENE_CURSORS, AGX_PAGE_SIZE },
	TILER_BLOCK(0), TILER_BLOCK(1), TILER_BLOCK(2), TILER_BLOCK(3), TILER_BLOCK(4),
	TILER_BLOCK(5), TILER_BLOCK(6), TILER_BLOCK(7), TILER_BLOCK(8), TILER_BLOCK(9),
	TILER_BLOCK(10),
	{ AGX_GPU_SCENE_BUFFERS, AGX_PAGE_SIZE },
	{ AGX_GPU_HEAP_PAGE_LIST, AGX_HEAP_LIST_SIZE },
	{ AGX_GPU_COMPUTE_MARKER, AGX_PAGE_SIZE },
	{ AGX_GPU_OPENING_PAGES, AGX_OPENING_LIST_SIZE },
	{ AGX_GPU_OPENING_TABLE, AGX_OPENING_TABLE_SIZE },
	{ AGX_GPU_OPENING_BLOCKS, AGX_POOL_SPAN(AGX_OPENING_BLOCKS) },
	{ AGX_GPU_COMPUTE_PAGES, AGX_COMPUTE_LIST_SIZE },
	{ AGX_GPU_COMPUTE_SCRATCH, AGX_BOOT_SCRATCH_SIZE },
	{ AGX_GPU_COMPUTE_BLOCKS, AGX_POOL_SPAN(AGX_COMPUTE_BLOCKS) },
	{ AGX_COMPUTE_ALIAS_BASE, AGX_WORK_AREA_SIZE },
	{ AGX_RENDER_ALIAS_BASE, AGX_WORK_AREA_SIZE },
};

static const struct agx_range *find_reserved(u64 address, u64 size)
{
	for (int i = 0; i < ARRAY_SIZE(reserved); i++) {
		if (agx_ranges_overlap(reserved[i], (struct agx_range){ address, size }))
			return &reserved[i];
	}
	return NULL;
}

bool agx_vm_client_may_bind(struct agx_vm *vm, u64 address, u64 size)
{
	return size && PAGE_ALIGNED(address | size) &&
	       drm_gpuvm_range_valid(&vm->base, address, size) && !find_reserved(address, size);
}

static u64 find_room(struct agx_range range, u64 from, u64 size)
{
	const struct agx_range *obstacle;

	from = max(from, range.base);
	while ((obstacle = find_reserved(from, size)))
		from = obstacle->base + obstacle->size;
	return from + size <= range.base + range.size ? from : 0;
}

/* The lowest address from @from on at which the driver can map @size bytes, or 0. */
u64 agx_vm_find_kernel_room(struct agx_vm *vm, u64 from, u64 size)
{
	return find_room(vm->kernel_range, from, size);
}

/* The tiler must reach the pool and the arena with its 32-bit offsets. */
bool agx_vm_can_render(struct agx_vm *vm)
{
	return vm->kernel_range.base >= AGX_GPU_TILER_BASE &&
	       vm->kernel_range.base + AGX_RENDER_POOL_END <= AGX_GPU_TILER_END;
}

static void init_arena(struct agx_vm *vm)
{
	u64 end = min(vm->kernel_range.base + vm->kernel_range.size, AGX_GPU_TILER_END);
	u64 base = vm->kernel_range.base + AGX_RENDER_POOL_END;

	INIT_LIST_HEAD(&vm->scratches.list);
	if (agx_vm_can_render(vm) && base < end) {
		vm->arena_range = (struct agx_range){ base, end - base };
		drm_mm_init(&vm->arena, base, end - base);
	}
}

static void vm_free(struct drm_gpuvm *gpuvm)
{
	struct agx_vm *vm = container_of(gpuvm, struct agx_vm, base);

	mutex_destroy(&vm->lock);
	kfree(vm);
}

static const struct drm_gpuvm_ops vm_ops = {
	.vm_free = vm_free,
	.sm_step_remap = agx_bind_step_remap,
	.sm_step_unmap = agx_bind_step_unmap,
};

static bool has_context(struct agx_vm *vm)
{
	for (int i = 0; i < AGX_KIND_COUNT; i++) {
		if (READ_ONCE(vm->roots[i].slot) != AGX_NO_CONTEXT)
			return true;
	}
	return false;
}

/* Its queues are gone, so its Works have retired, unless the device was lost. */
static void vm_release(struct kref *ref)
{
	struct agx_vm *vm = container_of(ref, struct agx_vm, ref);
	struct agx_device *agx = agx_vm_device(vm);

	if (agx_runtime_lost(agx) && has_context(vm)) {
		agx_runtime_abandon(agx, &vm->abandoned);
		return;
	}

	for (int i = 0; i < AGX_KIND_COUNT; i++) {
		agx_context_unbind(&agx->contexts, &vm->roots[i]);
		agx_space_fini(&vm->roots[i]);
	}
	agx_bind_release_all(vm);
	agx_heap_fini(vm);
	agx_scratches_fini(vm);
	if (drm_mm_initialized(&vm->arena))
		drm_mm_takedown(&vm->arena);
	for (int kind = 0; kind < AGX_KIND_COUNT; kind++) {
		agx_vm_works_fini(vm, kind);
		agx_pool_fini(agx, &vm->pools[kind]);
	}
	drm_gpuvm_put(&vm->base);
}

void agx_vm_put(struct agx_vm *vm)
{
	kref_put(&vm->ref, vm_release);
}

struct agx_vm *agx_vm_lookup(struct drm_file *file, u32 id)
{
	struct kref *ref = agx_handle_get(&to_agx_file(file)->vms, id);

	if (!ref)
		return ERR_PTR(agx_refuse(to_agx_device(file->minor->dev), -ENOENT, "no such VM"));
	return container_of(ref, struct agx_vm, ref);
}

static struct agx_vm *vm_create(struct drm_device *drm, struct agx_range kernel_range)
{
	struct drm_gem_object *resv_obj;
	struct agx_vm *vm;
	int err = 0;

	resv_obj = drm_gpuvm_resv_object_alloc(drm);
	vm = kzalloc_obj(*vm, GFP_KERNEL_ACCOUNT);
	if (!resv_obj || !vm) {
		kfree(vm);
		drm_gem_object_put(resv_obj);
		return ERR_PTR(-ENOMEM);
	}

	kref_init(&vm->ref);
	mutex_init(&vm->lock);
	vm->kernel_range = kernel_range;
	init_arena(vm);
	drm_gpuvm_init(&vm->base, "agx", DRM_GPUVM_RESV_PROTECTED | DRM_GPUVM_IMMEDIATE_MODE,
		       drm, resv_obj, AGX_VM_START, AGX_VM_END - AGX_VM_START,
		       kernel_range.base, kernel_range.size, &vm_ops);
	drm_gem_object_put(resv_obj);

	for (int i = 0; i < AGX_KIND_COUNT; i++) {
		agx_vm_works_init(vm, i);
		err = agx_space_init(&vm->roots[i]) ?: err;
	}
	if (err) {
		agx_vm_put(vm);
		return ERR_PTR(err);
	}
	return vm;
}

int agx_ioctl_vm_create(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct agx_device *agx = to_agx_device(drm);
	struct drm_asahi_vm_create *args = data;
	struct agx_range range = { args->kernel_start, args->kernel_end - args->kernel_start };
	struct agx_vm *vm;
	int err;

	if (args->pad)
		return agx_refuse(agx, -EINVAL, "padding set");
	if (args->kernel_start < AGX_VM_START || args->kernel_end > AGX_VM_END ||
	    args->kernel_end < args->kernel_start || !PAGE_ALIGNED(range.base | range.size))
		return agx_refuse(agx, -EINVAL, "the kernel range is not whole pages of the VM");
	if (range.size < AGX_VM_KERNEL_MIN_SIZE)
		return agx_refuse(agx, -EINVAL, "the kernel range is too small");
	if (!find_room(range, 0, sizeof(union agx_fw_compute_scratch)))
		return agx_refuse(agx, -EINVAL, "the kernel range is all reserved addresses");

	vm = vm_create(drm, range);
	if (IS_ERR(vm))
		return PTR_ERR(vm);

	err = agx_handle_create(&to_agx_file(file)->vms, &vm->ref, &args->vm_id);
	if (err)
		agx_vm_put(vm);
	return err;
}

/* The VM's queues, and the work on them, carry on with the bindings as they are. */
int agx_ioctl_vm_destroy(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_asahi_vm_destroy *args = data;

	if (args->pad)
		return agx_refuse(to_agx_device(drm), -EINVAL, "padding set");
	return agx_handle_destroy(&to_agx_file(file)->vms, args->vm_id, vm_release);
}

void agx_vms_close(struct agx_file *client)
{
	agx_handles_destroy(&client->vms, vm_release);
}
