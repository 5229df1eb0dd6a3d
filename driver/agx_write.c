// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes one command's Works and wait items, and puts them on its queue's lanes. */

#include <linux/mm.h>

#include <uapi/drm/asahi_drm.h>

#include "agx_job.h"
#include "agx_queue.h"
#include "agx_vm.h"
#include "agx_write.h"

#define STATUS_PAGE	(offsetof(union agx_fw_compute_scratch, status) / AGX_PAGE_SIZE)

#define COMPUTE_VA(work, field)	AGX_FIELD_VA((work)->slot->address, agx_fw_compute_slot, field)
#define RENDER_VA(work, field)	AGX_FIELD_VA((work)->slot->address, agx_fw_render_slot, field)

/*
 * No wait item is needed for a command that has retired, or that the lane has
 * waited for before. Nor does the compute lane wait for itself, except that
 * user timestamps are written after a Work has ended.
 */
static struct agx_work *find_awaited(struct agx_queue *queue, enum agx_engine waiter,
				     enum agx_kind kind, u16 unawaited)
{
	bool in_order = waiter == AGX_ENGINE_COMPUTE && kind == AGX_COMPUTE;
	struct agx_work *work;

	if (unawaited == DRM_ASAHI_BARRIER_NONE)
		return NULL;

	list_for_each_entry_reverse(work, &queue->subqueues[kind].unretired, link) {
		if (unawaited)
			unawaited--;
		else if (work->awaited_by & BIT(waiter))
			break;
		else if (!in_order || agx_times_wanted(work->command->compute.times))
			return work;
	}
	return NULL;
}

void agx_barriers_find(struct agx_barriers *barriers, struct agx_queue *queue,
		       const struct agx_command *command)
{
	*barriers = (struct agx_barriers){};
	for (int kind = 0; kind < AGX_KIND_COUNT; kind++) {
		enum agx_engine waiter = agx_first_engine(command->kind);

		if (kind == AGX_RENDER && command->fragment_barrier)
			waiter = AGX_ENGINE_FRAGMENT;
		barriers->awaited[waiter][kind] = find_awaited(queue, waiter, kind,
							       command->unawaited[kind]);
	}
}

static bool binds_heap(const struct agx_heap *heap)
{
	return !heap->bound && !heap->binder;
}

/* The entries that the command will take in the ring of @engine's lane. */
unsigned int agx_count_items(struct agx_queue *queue, const struct agx_barriers *barriers,
			     enum agx_engine engine)
{
	unsigned int items = 1;

	for (int kind = 0; kind < AGX_KIND_COUNT; kind++)
		items += !!barriers->awaited[engine][kind];
	if (engine == AGX_ENGINE_TILER)
		items += binds_heap(&queue->vm->heap);
	return items + (engine == AGX_ENGINE_FRAGMENT);
}

/* Puts the wait items, which will be at @address, on the lane. */
static struct agx_waits add_waits(struct agx_queue *queue, const struct agx_barriers *barriers,
				  enum agx_engine engine, u64 address)
{
	struct agx_waits waits = {};

	for (int kind = 0; kind < AGX_KIND_COUNT; kind++) {
		struct agx_work *awaited = barriers->awaited[engine][kind];
		enum agx_engine producer = agx_last_engine(kind);

		if (!awaited)
			continue;

		agx_lane_add_item(&queue->lanes[engine],
				  address + waits.count * sizeof(union agx_fw_wait_item));
		waits.on[waits.count++] = (struct agx_wait){
			.stamp_word = agx_lane_stamp_address(&queue->lanes[producer]),
			.value = agx_stamp_value(producer, awaited->ordinal),
			.event = agx_queue_event(queue, producer),
		};
		list_for_each_entry_from_reverse(awaited, &queue->subqueues[kind].unretired, link)
			awaited->awaited_by |= BIT(engine);
	}
	return waits;
}

static void write_compute(struct agx_queue *queue, struct agx_work *work,
			  const struct agx_barriers *barriers, int context)
{
	struct agx_lane *lane = &queue->lanes[AGX_ENGINE_COMPUTE];
	struct agx_pool *pool = &queue->vm->pools[AGX_COMPUTE];
	const struct agx_compute_params params = {
		.command = work->command->compute,
		.slot = work->slot->address,
		.record = lane->address,
		.lane_stamp = agx_lane_stamp_address(lane),
		.pool = pool->descriptor,
		.stats = AGX_VA_COMPUTE_STATS,
		.alias = work->slot->alias,
		.scratch = work->scratch_address,
		.serial = agx_vm_device(queue->vm)->runtime.serials[AGX_COMPUTE],
		.ordinal = work->ordinal,
		.context = context,
		.event = agx_queue_event(queue, AGX_ENGINE_COMPUTE),
		.waits = add_waits(queue, barriers, AGX_ENGINE_COMPUTE, COMPUTE_VA(work, waits)),
	};

	agx_pool_use(pool, 1);
	clear_page(page_address(work->scratch.pages[STATUS_PAGE]));
	agx_compute_encode(work->slot->buffer.cpu, &params);
	agx_lane_add_work(lane, COMPUTE_VA(work, work), &work->marks[AGX_ENGINE_COMPUTE]);
}

static struct agx_stage_params begin_stage(struct agx_queue *queue,
					   const struct agx_barriers *barriers,
					   enum agx_engine engine, u64 wait_items)
{
	return (struct agx_stage_params){
		.lane = queue->lanes[engine].address,
		.event = agx_queue_event(queue, engine),
		.waits = add_waits(queue, barriers, engine, wait_items),
	};
}

static void write_render(struct agx_queue *queue, struct agx_work *work,
			 const struct agx_barriers *barriers, int context)
{
	struct agx_lane *fragment = &queue->lanes[AGX_ENGINE_FRAGMENT];
	struct agx_lane *tiler = &queue->lanes[AGX_ENGINE_TILER];
	struct agx_pool *pool = &queue->vm->pools[AGX_RENDER];
	struct agx_heap *heap = &queue->vm->heap;
	struct agx_render_params params = {
		.command = &work->command->render,
		.stages = {
			begin_stage(queue, barriers, AGX_ENGINE_TILER,
				    RENDER_VA(work, tiler_waits)),
			begin_stage(queue, barriers, AGX_ENGINE_FRAGMENT,
				    RENDER_VA(work, fragment_waits)),
		},
		.slot = work->slot->address,
		.heap = heap->object->address,
		.pool = pool->descriptor,
		.alias = work->slot->alias,
		.scratch = work->command->scratch->node.start,
		.ordinal = work->ordinal,
		.context = context,
		.heap_slot = heap->slot,
		.binds_heap = binds_heap(heap),
	};

	agx_pool_use(pool, AGX_RENDER_STAGES);
	agx_scratch_begin(work->command->scratch);
	work->scene = agx_heap_begin_render(heap, queue);
	work->hit_limit = false;
	params.scene = work->scene;
	agx_render_encode(work->slot->buffer.cpu, &params);

	if (params.binds_heap)
		agx_lane_add_item(tiler, RENDER_VA(work, heap_bind));
	agx_lane_add_work(tiler, RENDER_VA(work, tiler), &work->marks[AGX_ENGINE_TILER]);
	agx_lane_add_item(fragment, RENDER_VA(work, stage_barrier));
	agx_lane_add_work(fragment, RENDER_VA(work, fragment), &work->marks[AGX_ENGINE_FRAGMENT]);
}

/* @work has its command and its ordinal. The firmware sees none of this until it is announced. */
void agx_write_works(struct agx_queue *queue, struct agx_work *work,
		     const struct agx_barriers *barriers, int context)
{
	work->awaited_by = 0;
	if (work->kind == AGX_RENDER)
		write_render(queue, work, barriers, context);
	else
		write_compute(queue, work, barriers, context);
}
