/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_VM_H
#define AGX_VM_H

#include <drm/drm_gpuvm.h>

#include "agx_device.h"
#include "agx_heap.h"
#include "agx_pool.h"
#include "agx_scratch.h"
#include "agx_work.h"

#define AGX_VM_START		AGX_PAGE_SIZE
#define AGX_VM_END		(BIT_ULL(AGX_ADDRESS_BITS) - 2 * AGX_PAGE_SIZE)
#define AGX_VM_KERNEL_MIN_SIZE	0x20000000ULL

/**
 * struct agx_vm - A client's GPU memory
 * @base: The bindings. Each of them holds a reference to this.
 * @ref: Held by the handle and by each queue; the last takes the bindings down
 * @lock: Protects the bindings, the tables and the providing of what commands
 *	need, and orders submits. Fences are awaited and memory is allocated under it.
 * @kernel_range: The addresses that the client has left to the driver
 * @roots: What the GPU sees in each kind of command. They share the client's
 *	bindings, and differ in what the driver maps.
 * @pools: Private memory for shaders, from the kind's first submit on
 * @works: Memory for Works
 * @heap: For the tiler, from the first render on
 * @scratches: Its renders' scratch blocks
 * @arena_range: The part of @kernel_range, perhaps none, that is left for renders
 * @arena: Gives its bottom to @scratches and its top to @heap, under the runtime's lock
 * @queues: How many it has
 * @abandoned: Link in the runtime's list of what a lost device can still reach
 */
struct agx_vm {
	struct drm_gpuvm base;
	struct kref ref;
	struct mutex lock; /* see above */
	struct agx_range kernel_range;
	struct agx_space roots[AGX_KIND_COUNT];
	struct agx_pool pools[AGX_KIND_COUNT];
	struct agx_vm_works works[AGX_KIND_COUNT];
	struct agx_heap heap;
	struct agx_scratches scratches;
	struct agx_range arena_range;
	struct drm_mm arena;
	atomic_t queues;
	struct list_head abandoned;
};

static inline struct agx_device *agx_vm_device(struct agx_vm *vm)
{
	return to_agx_device(vm->base.drm);
}

struct agx_vm *agx_vm_lookup(struct drm_file *file, u32 id);
void agx_vm_put(struct agx_vm *vm);
bool agx_vm_client_may_bind(struct agx_vm *vm, u64 address, u64 size);
bool agx_vm_can_render(struct agx_vm *vm);
u64 agx_vm_find_kernel_room(struct agx_vm *vm, u64 from, u64 size);
void agx_vms_close(struct agx_file *client);
int agx_ioctl_vm_create(struct drm_device *drm, void *data, struct drm_file *file);
int agx_ioctl_vm_destroy(struct drm_device *drm, void *data, struct drm_file *file);

#endif
