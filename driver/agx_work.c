// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/slab.h>

#include "agx_vm.h"
#include "fw/render.h"

#define SCRATCH_SIZE		sizeof(union agx_fw_compute_scratch)
#define RENDER_PAGE(field)	(offsetof(union agx_fw_render_slot, field) / AGX_PAGE_SIZE)

static const struct slot_type {
	struct agx_fw_object_type object;
	size_t notifier;
	unsigned int most_per_vm;
} slot_types[AGX_KIND_COUNT] = {
	[AGX_RENDER] = {
		.object = {
			.area = AGX_AREA_WORKS,
			.size = sizeof(union agx_fw_render_slot),
			.cached_pages = BIT(RENDER_PAGE(tiler_records)) - 1,
			.aliased_pages = BIT(RENDER_PAGE(tiler)) | BIT(RENDER_PAGE(fragment)),
			.alias_base = AGX_RENDER_ALIAS_BASE,
			.alias_class = AGX_MAP_GPU_RO,
		},
		.notifier = offsetof(union agx_fw_render_slot, notifier),
		.most_per_vm = AGX_HEAP_SCENES,
	},
	[AGX_COMPUTE] = {
		.object = {
			.area = AGX_AREA_WORKS,
			.size = sizeof(union agx_fw_compute_slot),
			.cached_pages = BIT(0),
			.aliased_pages = BIT(0),
			.alias_base = AGX_COMPUTE_ALIAS_BASE,
			.alias_class = AGX_MAP_GPU_RW,
		},
		.notifier = offsetof(union agx_fw_compute_slot, notifier),
		.most_per_vm = 256,
	},
};

int agx_works_init(struct agx_device *agx)
{
	int err = 0;

	for (int kind = 0; !err && kind < AGX_KIND_COUNT; kind++)
		err = agx_spares_init(agx, &agx->spare_slots[kind], &slot_types[kind].object);
	return err;
}

/* Nothing of one client passes to the next, but the notifier's links are the firmware's. */
static void free_work(struct agx_device *agx, struct agx_work *work)
{
	const struct slot_type *type = &slot_types[work->kind];
	size_t after = type->notifier + sizeof(union agx_fw_notifier);
	size_t visible = fls(type->object.aliased_pages) * AGX_PAGE_SIZE;
	u8 *slot = work->slot->buffer.cpu;

	memset(slot, 0, type->notifier);
	memset(slot + after, 0, visible - after);
	agx_spares_put(agx, &agx->spare_slots[work->kind], work->slot);
	agx_buffer_free(&work->scratch);
	kfree(work);
}

static int add_compute_scratch(struct agx_vm *vm, struct agx_work *work)
{
	struct agx_vm_works *works = &vm->works[AGX_COMPUTE];
	u64 address = agx_vm_find_kernel_room(vm, works->next_scratch, SCRATCH_SIZE);
	int err;

	if (!address)
		return -ENOSPC;

	err = agx_buffer_alloc(&work->scratch, SCRATCH_SIZE) ?:
	      agx_pgtable_add(&vm->roots[AGX_COMPUTE].lower, address, SCRATCH_SIZE,
			      work->scratch.pages, AGX_MAP_GPU_RW);
	if (err)
		return err;

	work->scratch_address = address;
	works->next_scratch = address + SCRATCH_SIZE;
	return 0;
}

static int add_work(struct agx_vm *vm, enum agx_kind kind, struct list_head *added)
{
	struct agx_work *work = kzalloc_obj(*work, GFP_KERNEL_ACCOUNT);
	struct agx_pgtable *pt = &vm->roots[kind].lower;
	struct agx_device *agx = agx_vm_device(vm);
	int err;

	if (!work)
		return -ENOMEM;

	work->kind = kind;
	work->slot = agx_spares_get(agx, &agx->spare_slots[kind]);
	if (IS_ERR(work->slot)) {
		err = PTR_ERR(work->slot);
		kfree(work);
		return err;
	}

	err = agx_fw_alias_reserve(pt, work->slot);
	if (!err && kind == AGX_COMPUTE)
		err = add_compute_scratch(vm, work);
	if (err) {
		free_work(agx, work);
		return err;
	}

	agx_fw_alias_map(pt, work->slot);
	vm->works[kind].count++;
	list_add_tail(&work->link, added);
	return 0;
}

void agx_vm_works_init(struct agx_vm *vm, enum agx_kind kind)
{
	INIT_LIST_HEAD(&vm->works[kind].idle);
}

/* Grows the supply for @commands more. One Work is enough to make progress. */
int agx_vm_works_provide(struct agx_vm *vm, enum agx_kind kind, unsigned int commands)
{
	struct agx_vm_works *works = &vm->works[kind];
	unsigned int submitted = atomic_read(&works->commands) + commands;
	unsigned int usable = atomic_read(&vm->queues) * AGX_LANE_MAX_WORKS;
	unsigned int wanted = min3(submitted, usable, slot_types[kind].most_per_vm);
	struct agx_device *agx = agx_vm_device(vm);
	LIST_HEAD(added);
	int err = 0;

	lockdep_assert_held(&vm->lock);
	if (works->count >= wanted)
		return 0;

	while (!err && works->count < wanted)
		err = add_work(vm, kind, &added);
	agx_context_invalidate(&agx->contexts, &vm->roots[kind]);

	guard(mutex)(&agx->runtime.lock);
	list_splice_tail(&added, &works->idle);
	return works->count ? 0 : err;
}

/* The GPU can no longer reach the VM. */
void agx_vm_works_fini(struct agx_vm *vm, enum agx_kind kind)
{
	struct agx_work *work, *next;

	list_for_each_entry_safe(work, next, &vm->works[kind].idle, link)
		free_work(agx_vm_device(vm), work);
}

u32 agx_work_host_stamp(const struct agx_work *work, enum agx_engine engine)
{
	const union agx_fw_compute_slot *compute = work->slot->buffer.cpu;
	const union agx_fw_render_slot *render = work->slot->buffer.cpu;

	if (engine == AGX_ENGINE_TILER)
		return READ_ONCE(render->done.tiler_stamp);
	if (engine == AGX_ENGINE_FRAGMENT)
		return READ_ONCE(render->done.fragment_stamp);
	return READ_ONCE(compute->host_stamp);
}

const union agx_fw_notifier *agx_work_notifier(const struct agx_work *work)
{
	return work->slot->buffer.cpu + slot_types[work->kind].notifier;
}
