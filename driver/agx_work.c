// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/mm.h>
#include <linux/slab.h>

#include <drm/drm_managed.h>

#include "agx_lane.h"
#include "agx_vm.h"

#define MAX_VM_WORKS	256U
#define SCRATCH_SIZE	sizeof(union agx_fw_compute_scratch)
#define STATUS_PAGE	(offsetof(union agx_fw_compute_scratch, status) / AGX_PAGE_SIZE)

static const struct agx_fw_object_type slot_type = {
	.size = sizeof(union agx_fw_compute_slot),
	.part_size = sizeof(union agx_fw_compute_slot),
	.alias_base = AGX_COMPUTE_ALIAS_BASE,
};

static void works_fini(struct drm_device *drm, void *data)
{
	struct agx_work *work, *next;

	list_for_each_entry_safe(work, next, &to_agx_device(drm)->works.list, link) {
		agx_buffer_free(&work->slot.buffer);
		kfree(work);
	}
}

int agx_works_init(struct agx_device *agx)
{
	agx->works.area = (struct agx_fw_area){ AGX_WORK_BASE, AGX_WORK_AREA_SIZE };
	INIT_LIST_HEAD(&agx->works.list);
	return drmm_add_action(&agx->drm, works_fini, NULL);
}

/* Nothing of one client passes to the next, but the notifier's links are the firmware's. */
static void make_spare(struct agx_device *agx, struct agx_work *work)
{
	union agx_fw_compute_slot *slot = work->slot.buffer.cpu;
	const size_t after = offsetofend(union agx_fw_compute_slot, notifier);

	agx_buffer_free(&work->scratch);
	memset(slot->bytes, 0, offsetof(union agx_fw_compute_slot, notifier));
	memset(slot->bytes + after, 0, AGX_PAGE_SIZE - after);

	guard(mutex)(&agx->runtime.lock);
	list_add(&work->link, &agx->works.list);
}

static struct agx_work *take_or_create(struct agx_device *agx)
{
	struct agx_work *work;
	int err;

	scoped_guard(mutex, &agx->runtime.lock) {
		work = list_first_entry_or_null(&agx->works.list, struct agx_work, link);
		if (work) {
			list_del(&work->link);
			return work;
		}
	}

	work = kzalloc_obj(*work);
	if (!work)
		return ERR_PTR(-ENOMEM);

	err = agx_fw_object_create(agx, &work->slot, &slot_type, &agx->works.area);
	if (err) {
		kfree(work);
		return ERR_PTR(err);
	}
	return work;
}

static int add_work(struct agx_vm *vm, struct list_head *added)
{
	u64 scratch = agx_vm_find_kernel_room(vm, vm->works.next_scratch, SCRATCH_SIZE);
	struct agx_pgtable *pt = &vm->roots[AGX_ROOT_COMPUTE].lower;
	struct agx_device *agx = agx_vm_device(vm);
	struct agx_work *work;
	int err;

	if (!scratch)
		return -ENOSPC;

	work = take_or_create(agx);
	if (IS_ERR(work))
		return PTR_ERR(work);

	err = agx_buffer_alloc(&work->scratch, SCRATCH_SIZE) ?:
	      agx_pgtable_reserve(pt, work->slot.alias, AGX_PAGE_SIZE) ?:
	      agx_pgtable_add(pt, scratch, SCRATCH_SIZE, work->scratch.pages, AGX_MAP_GPU_RW);
	if (err) {
		make_spare(agx, work);
		return err;
	}

	agx_pgtable_map(pt, work->slot.alias, AGX_PAGE_SIZE, work->slot.buffer.pages,
			AGX_MAP_GPU_RW);
	work->scratch_address = scratch;
	vm->works.next_scratch = scratch + SCRATCH_SIZE;
	vm->works.count++;
	list_add_tail(&work->link, added);
	return 0;
}

void agx_vm_works_init(struct agx_vm *vm)
{
	INIT_LIST_HEAD(&vm->works.idle);
}

/* Grows the supply for @commands more. One Work is enough to make progress. */
int agx_vm_works_provide(struct agx_vm *vm, unsigned int commands)
{
	unsigned int submitted = atomic_read(&vm->works.commands) + commands;
	unsigned int usable = atomic_read(&vm->queues) * AGX_LANE_MAX_WORKS;
	unsigned int wanted = min3(submitted, usable, MAX_VM_WORKS);
	struct agx_device *agx = agx_vm_device(vm);
	LIST_HEAD(added);
	int err = 0;

	lockdep_assert_held(&vm->lock);
	if (vm->works.count >= wanted)
		return 0;

	while (!err && vm->works.count < wanted)
		err = add_work(vm, &added);
	agx_context_invalidate(&agx->contexts, &vm->roots[AGX_ROOT_COMPUTE]);

	guard(mutex)(&agx->runtime.lock);
	list_splice_tail(&added, &vm->works.idle);
	return vm->works.count ? 0 : err;
}

/* The GPU can no longer reach the VM. */
void agx_vm_works_fini(struct agx_vm *vm)
{
	struct agx_work *work, *next;

	list_for_each_entry_safe(work, next, &vm->works.idle, link)
		make_spare(agx_vm_device(vm), work);
}

/* Adds the Work's own addresses to @params. */
void agx_work_encode(struct agx_work *work, struct agx_compute_params *params)
{
	params->slot = work->slot.address;
	params->alias = work->slot.alias;
	params->scratch = work->scratch_address;
	clear_page(page_address(work->scratch.pages[STATUS_PAGE]));
	agx_compute_encode(work->slot.buffer.cpu, params);
}
