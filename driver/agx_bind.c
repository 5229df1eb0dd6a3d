// SPDX-License-Identifier: GPL-2.0-or-later
/* Clients' bindings. They are synchronous: done when the ioctl returns. */

#include <linux/slab.h>
#include <linux/uaccess.h>

#include <uapi/drm/asahi_drm.h>

#include "agx_bind.h"
#include "agx_gem.h"
#include "agx_vm.h"

#define MAX_BINDS	65536
#define MAX_STRIDE	4096
#define ACCESS_FLAGS	(DRM_ASAHI_BIND_READ | DRM_ASAHI_BIND_WRITE)

/* @flags are the UAPI's. */
struct binding {
	struct drm_gpuva va;
	u32 flags;
};

/* One checked operation. @obj is NULL for an unbind. */
struct request {
	struct drm_asahi_gem_bind_op op;
	struct drm_gem_object *obj;
};

/* What one operation may need: its own binding, and the two ends of one that it splits. */
struct change {
	struct agx_vm *vm;
	struct binding *spare[3];
	unsigned int used;
};

static struct binding *to_binding(struct drm_gpuva *va)
{
	return container_of(va, struct binding, va);
}

/* Whether the whole range is bound with all of @access, which is of the UAPI's bind flags. */
bool agx_bind_covers(struct agx_vm *vm, u64 address, u64 size, u32 access)
{
	u64 covered = address;
	struct drm_gpuva *va;

	lockdep_assert_held(&vm->lock);
	if (!size)
		return true;
	if (!drm_gpuvm_range_valid(&vm->base, address, size))
		return false;

	drm_gpuvm_for_each_va_range(va, &vm->base, address, address + size) {
		if (va->va.addr > covered || (access & ~to_binding(va)->flags))
			return false;
		covered = va->va.addr + va->va.range;
	}
	return covered >= address + size;
}

static void link_binding(struct binding *binding, struct drm_gpuvm_bo *vm_bo, u32 flags)
{
	binding->flags = flags;
	guard(mutex)(&vm_bo->obj->gpuva.lock);
	drm_gpuva_link(&binding->va, vm_bo);
}

/* The buffer stays until drm_gpuvm_bo_deferred_cleanup(), which follows the invalidation. */
static void free_binding(struct drm_gpuva *va)
{
	drm_gpuva_unlink_defer(va);
	kfree(to_binding(va));
}

static void unmap_pages(struct agx_vm *vm, u64 address, u64 size)
{
	for (int i = 0; i < AGX_KIND_COUNT; i++)
		agx_pgtable_unmap(&vm->roots[i].lower, address, size);
}

static void keep_part(struct change *change, struct binding *whole, struct drm_gpuva_op_map *part)
{
	struct binding *binding;

	if (!part)
		return;

	binding = change->spare[change->used++];
	if (whole->flags & DRM_ASAHI_BIND_SINGLE_PAGE)
		part->gem.offset = whole->va.gem.offset;
	drm_gpuva_map(&change->vm->base, &binding->va, part);
	link_binding(binding, whole->va.vm_bo, whole->flags);
}

int agx_bind_step_remap(struct drm_gpuva_op *op, void *priv)
{
	struct drm_gpuva *va = op->remap.unmap->va;
	struct change *change = priv;
	u64 address, size;

	drm_gpuva_op_remap_to_unmap_range(&op->remap, &address, &size);
	unmap_pages(change->vm, address, size);
	drm_gpuva_unmap(op->remap.unmap);
	keep_part(change, to_binding(va), op->remap.prev);
	keep_part(change, to_binding(va), op->remap.next);
	free_binding(va);
	return 0;
}

int agx_bind_step_unmap(struct drm_gpuva_op *op, void *priv)
{
	struct drm_gpuva *va = op->unmap.va;
	struct change *change = priv;

	unmap_pages(change->vm, va->va.addr, va->va.range);
	drm_gpuva_unmap(&op->unmap);
	free_binding(va);
	return 0;
}

/* The VM's tables are gone already. */
void agx_bind_release_all(struct agx_vm *vm)
{
	struct drm_gpuva *va, *next;

	drm_gpuvm_for_each_va_safe(va, next, &vm->base) {
		if (va == &vm->base.kernel_alloc_node)
			continue;
		drm_gpuva_remove(va);
		free_binding(va);
	}
	drm_gpuvm_bo_deferred_cleanup(&vm->base);
}

static void map_pages(struct agx_pgtable *pt, const struct request *request)
{
	const struct drm_asahi_gem_bind_op *op = &request->op;
	u64 class = AGX_MAP_GPU_RW;

	if (!(op->flags & DRM_ASAHI_BIND_WRITE))
		class = AGX_MAP_GPU_RO;
	else if (!(op->flags & DRM_ASAHI_BIND_READ))
		class = AGX_MAP_GPU_WO;

	if (op->flags & DRM_ASAHI_BIND_SINGLE_PAGE)
		agx_pgtable_map_repeated(pt, op->addr, op->range,
					 agx_bo_physical(request->obj, op->offset), class);
	else
		agx_bo_map(request->obj, op->offset, pt, op->addr, op->range, class);
}

static int add_binding(struct change *change, const struct request *request)
{
	const struct drm_asahi_gem_bind_op *op = &request->op;
	const struct drm_gpuva_op_map map = {
		.va = { .addr = op->addr, .range = op->range },
		.gem = { .obj = request->obj, .offset = op->offset },
	};
	struct agx_vm *vm = change->vm;
	struct drm_gpuvm_bo *vm_bo;
	struct binding *binding;
	int err = 0;

	for (int i = 0; !err && i < AGX_KIND_COUNT; i++)
		err = agx_pgtable_reserve(&vm->roots[i].lower, op->addr, op->range);
	if (err)
		return err;

	vm_bo = drm_gpuvm_bo_create(&vm->base, request->obj);
	if (!vm_bo)
		return -ENOMEM;
	vm_bo = drm_gpuvm_bo_obtain_prealloc(vm_bo);
	dma_resv_lock(drm_gpuvm_resv(&vm->base), NULL);
	drm_gpuvm_bo_extobj_add(vm_bo);
	dma_resv_unlock(drm_gpuvm_resv(&vm->base));

	err = drm_gpuvm_sm_unmap(&vm->base, change, op->addr, op->range);
	if (!err) {
		binding = change->spare[change->used++];
		drm_gpuva_map(&vm->base, &binding->va, &map);
		link_binding(binding, vm_bo, op->flags);
		for (int i = 0; i < AGX_KIND_COUNT; i++)
			map_pages(&vm->roots[i].lower, request);
	}
	drm_gpuvm_bo_put_deferred(vm_bo);
	return err;
}

/* An operation that runs out of memory changes no binding. */
static int apply(struct agx_vm *vm, const struct request *request)
{
	struct change change = { .vm = vm };
	int err = 0;

	for (int i = 0; i < ARRAY_SIZE(change.spare); i++) {
		change.spare[i] = kzalloc_obj(*change.spare[i], GFP_KERNEL_ACCOUNT);
		if (!change.spare[i])
			err = -ENOMEM;
	}

	if (!err && request->obj)
		err = add_binding(&change, request);
	else if (!err)
		err = drm_gpuvm_sm_unmap(&vm->base, &change, request->op.addr, request->op.range);

	for (int i = change.used; i < ARRAY_SIZE(change.spare); i++)
		kfree(change.spare[i]);
	return err;
}

/* Any fault outside a shader loses the device, so nothing is unbound under a submit. */
static int await_submits(struct agx_vm *vm, const struct request *requests, u32 count)
{
	for (u32 i = 0; i < count; i++) {
		long left;

		if (drm_gpuvm_interval_empty(&vm->base, requests[i].op.addr, requests[i].op.range))
			continue;

		left = dma_resv_wait_timeout(drm_gpuvm_resv(&vm->base), DMA_RESV_USAGE_BOOKKEEP,
					     true, MAX_SCHEDULE_TIMEOUT);
		if (left < 0)
			return left;
		/* The fences of a lost device say nothing of what the GPU still does. */
		return agx_runtime_lost(agx_vm_device(vm)) ? -EIO : 0;
	}
	return 0;
}

static int apply_all(struct agx_vm *vm, const struct request *requests, u32 count)
{
	LIST_HEAD(empty_tables);
	u32 tried = 0;
	int err;

	err = await_submits(vm, requests, count);
	if (err)
		return err;

	while (!err && tried < count)
		err = apply(vm, &requests[tried++]);

	for (int i = 0; i < AGX_KIND_COUNT; i++) {
		for (u32 n = 0; n < tried; n++) {
			if (err || !requests[n].obj)
				agx_pgtable_prune(&vm->roots[i].lower, requests[n].op.addr,
						  requests[n].op.range, &empty_tables);
		}
		agx_context_invalidate(&agx_vm_device(vm)->contexts, &vm->roots[i]);
	}
	agx_pgtable_free_unlinked(&empty_tables);
	drm_gpuvm_bo_deferred_cleanup(&vm->base);
	return err;
}

static int check_request(struct drm_file *file, struct agx_vm *vm, struct request *request)
{
	const struct drm_asahi_gem_bind_op *op = &request->op;
	struct agx_device *agx = agx_vm_device(vm);
	struct drm_gem_object *obj, *private_to;

	if (!agx_vm_client_may_bind(vm, op->addr, op->range))
		return agx_refuse(agx, -EINVAL, "the range is not whole pages open to the client");

	if (op->flags & DRM_ASAHI_BIND_UNBIND) {
		if (op->flags != DRM_ASAHI_BIND_UNBIND || op->handle || op->offset)
			return agx_refuse(agx, -EINVAL, "an unbind takes only a range");
		return 0;
	}

	if ((op->flags & ~(ACCESS_FLAGS | DRM_ASAHI_BIND_SINGLE_PAGE)) ||
	    !(op->flags & ACCESS_FLAGS))
		return agx_refuse(agx, -EINVAL, "unknown bind flags, or no access");

	obj = agx_bo_lookup_range(file, op->handle, op->offset,
				  op->flags & DRM_ASAHI_BIND_SINGLE_PAGE ? PAGE_SIZE : op->range);
	if (IS_ERR(obj))
		return PTR_ERR(obj);
	request->obj = obj;

	private_to = to_agx_bo(obj)->private_to;
	if (private_to && private_to != drm_gpuvm_resv_obj(&vm->base))
		return agx_refuse(agx, -EINVAL, "the buffer is private to another VM");
	return agx_bo_pin(obj);
}

/* Checks every operation before it applies the first. */
static int bind_all(struct drm_file *file, struct agx_vm *vm, const struct drm_asahi_vm_bind *args)
{
	const u8 __user *from = u64_to_user_ptr(args->userptr);
	struct request *requests;
	int err = 0;

	requests = kvcalloc(args->num_binds, sizeof(*requests), GFP_KERNEL_ACCOUNT);
	if (!requests)
		return -ENOMEM;

	for (u32 i = 0; !err && i < args->num_binds; i++, from += args->stride) {
		struct request *request = &requests[i];

		err = copy_struct_from_user(&request->op, sizeof(request->op), from, args->stride);
		if (err == -E2BIG)
			err = agx_refuse(agx_vm_device(vm), -EINVAL, "unknown bind fields set");
		err = err ?: check_request(file, vm, request);
	}

	err = err ?: mutex_lock_interruptible(&vm->lock);
	if (!err) {
		err = apply_all(vm, requests, args->num_binds);
		mutex_unlock(&vm->lock);
	}

	for (u32 i = 0; i < args->num_binds; i++)
		drm_gem_object_put(requests[i].obj);
	kvfree(requests);
	return err;
}

int agx_ioctl_vm_bind(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct agx_device *agx = to_agx_device(drm);
	struct drm_asahi_vm_bind *args = data;
	struct agx_vm *vm;
	int err;

	if (args->pad || args->num_binds > MAX_BINDS)
		return agx_refuse(agx, -EINVAL, "too many binds, or padding set");
	if (args->stride < sizeof(struct drm_asahi_gem_bind_op) || args->stride > MAX_STRIDE)
		return agx_refuse(agx, -EINVAL, "impossible stride");

	vm = agx_vm_lookup(file, args->vm_id);
	if (IS_ERR(vm))
		return PTR_ERR(vm);
	err = bind_all(file, vm, args);
	agx_vm_put(vm);
	return err;
}
