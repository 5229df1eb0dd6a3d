// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/slab.h>

#include "agx_vm.h"
#include "fw/geometry.h"

static struct agx_space *render_space(struct agx_vm *vm)
{
	return &vm->roots[AGX_RENDER];
}

static void destroy(struct agx_vm *vm, struct agx_scratch *scratch)
{
	if (drm_mm_node_allocated(&scratch->node)) {
		guard(mutex)(&agx_vm_device(vm)->runtime.lock);
		drm_mm_remove_node(&scratch->node);
	}
	agx_buffer_free(&scratch->buffer);
	kfree(scratch);
}

static int take_addresses(struct agx_vm *vm, struct agx_scratch *scratch, u64 size)
{
	guard(mutex)(&agx_vm_device(vm)->runtime.lock);
	return drm_mm_insert_node_generic(&vm->arena, &scratch->node, size, AGX_PAGE_SIZE, 0,
					  DRM_MM_INSERT_LOW);
}

static struct agx_scratch *create(struct agx_vm *vm, u64 size)
{
	struct agx_scratch *scratch = kzalloc_obj(*scratch, GFP_KERNEL_ACCOUNT);

	if (!scratch)
		return NULL;

	if (take_addresses(vm, scratch, size) || agx_buffer_alloc_mapped(&scratch->buffer, size) ||
	    agx_pgtable_add(&render_space(vm)->lower, scratch->node.start, size,
			    scratch->buffer.pages, AGX_MAP_GPU_RW)) {
		destroy(vm, scratch);
		return NULL;
	}

	agx_context_invalidate(&agx_vm_device(vm)->contexts, render_space(vm));
	list_add_tail(&scratch->link, &vm->scratches.list);
	vm->scratches.count++;
	vm->scratches.size += size;
	return scratch;
}

/* On a lost device a block stays busy after its last user has gone. */
static bool is_unused(struct agx_scratch *scratch)
{
	return !atomic_read_acquire(&scratch->users) && !READ_ONCE(scratch->busy);
}

/* Frees the block that has been unused longest, if there is one. */
static bool evict(struct agx_vm *vm)
{
	struct agx_scratch *scratch;

	list_for_each_entry(scratch, &vm->scratches.list, link) {
		if (!is_unused(scratch))
			continue;

		agx_pgtable_unmap(&render_space(vm)->lower, scratch->node.start,
				  scratch->node.size);
		agx_context_invalidate(&agx_vm_device(vm)->contexts, render_space(vm));
		list_del(&scratch->link);
		vm->scratches.count--;
		vm->scratches.size -= scratch->node.size;
		destroy(vm, scratch);
		return true;
	}
	return false;
}

static struct agx_scratch *least_used(struct agx_vm *vm, u64 size)
{
	struct agx_scratch *scratch, *best = NULL;

	list_for_each_entry_reverse(scratch, &vm->scratches.list, link) {
		if (scratch->node.size == size &&
		    (!best || atomic_read(&scratch->users) < atomic_read(&best->users)))
			best = scratch;
	}
	return best;
}

/* No more renders than a heap has scenes can be in flight. */
static bool fits_budget(struct agx_vm *vm, u64 size)
{
	return vm->scratches.count < AGX_HEAP_SCENES &&
	       vm->scratches.size + size <= AGX_SCRATCH_BUDGET;
}

static struct agx_scratch *choose(struct agx_vm *vm, u64 size)
{
	struct agx_scratch *scratch = least_used(vm, size);

	if (scratch && is_unused(scratch))
		return scratch;

	while (!fits_budget(vm, size) && evict(vm))
		continue;

	scratch = least_used(vm, size);
	if (scratch)
		return fits_budget(vm, size) ? create(vm, size) ?: scratch : scratch;

	do
		scratch = create(vm, size);
	while (!scratch && evict(vm));
	return scratch;
}

struct agx_scratch *agx_scratch_get(struct agx_vm *vm, u64 size)
{
	struct agx_scratch *scratch = NULL;

	lockdep_assert_held(&vm->lock);
	if (size <= vm->arena_range.size)
		scratch = choose(vm, size);
	if (!scratch)
		return ERR_PTR(agx_refuse(agx_vm_device(vm), -ENOMEM,
					  "no room or memory for the render's scratch block"));

	atomic_inc(&scratch->users);
	list_move_tail(&scratch->link, &vm->scratches.list);
	return scratch;
}

/* From any context. A later submit, or the end of the VM, frees the block. */
void agx_scratch_put(struct agx_scratch *scratch)
{
	if (scratch)
		atomic_dec_return_release(&scratch->users);
}

/* For a render that is being published. */
void agx_scratch_begin(struct agx_scratch *scratch)
{
	struct agx_buffer *buffer = &scratch->buffer;

	WRITE_ONCE(scratch->busy, true);
	agx_render_state_encode(buffer->cpu + buffer->size - sizeof(union agx_fw_render_state));
}

/* The GPU can no longer reach the VM. */
void agx_scratches_fini(struct agx_vm *vm)
{
	struct agx_scratch *scratch, *next;

	list_for_each_entry_safe(scratch, next, &vm->scratches.list, link)
		destroy(vm, scratch);
}
