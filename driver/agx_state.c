// SPDX-License-Identifier: GPL-2.0-or-later
/* The runtime's state as text, for debugfs and for the dump of a lost device. */

#include <linux/io.h>

#include <drm/drm_print.h>

#include "agx_job.h"
#include "agx_queue.h"
#include "agx_state.h"
#include "agx_vm.h"

static const char *const engine_names[AGX_ENGINE_COUNT] = { "tiler", "fragment", "compute" };

static void print_device(struct agx_device *agx, struct drm_printer *p)
{
	struct agx_runtime *runtime = &agx->runtime;
	unsigned int leases = 0;

	for (unsigned int lease = 0; lease < AGX_POOL_LEASES; lease++)
		leases += ida_exists(&agx->pool_leases, lease);

	if (agx_runtime_lost(agx))
		drm_printf(p, "device: lost, %s\n", runtime->lost_reason);
	else
		drm_puts(p, "device: running\n");
	drm_printf(p, "commands: renders %llu computes %llu unretired %u\n",
		   runtime->serials[AGX_RENDER], runtime->serials[AGX_COMPUTE], runtime->unretired);
	drm_printf(p, "pools: leased %u of %u\n", leases, AGX_POOL_LEASES);
	drm_printf(p, "spares: renders %zu computes %zu heaps %zu queues %zu\n",
		   list_count_nodes(&agx->spare_slots[AGX_RENDER].list),
		   list_count_nodes(&agx->spare_slots[AGX_COMPUTE].list),
		   list_count_nodes(&agx->spare_heaps.list),
		   list_count_nodes(&agx->spare_blocks.list));
	drm_printf(p, "events: read %u write %u\n", runtime->event_cursor,
		   READ_ONCE(agx->status->event_cursors.write));
}

static void print_channels(struct agx_device *agx, struct drm_printer *p)
{
	for (int i = 0; i < AGX_CHANNEL_COUNT; i++) {
		struct agx_channel *channel = &agx->channels[i];

		if (channel->filled)
			drm_printf(p, "channel %d (%s): slots %llu producer %u consumers %u %u\n",
				   i, i == AGX_CONTROL_CHANNEL ? "control" :
								 engine_names[i % AGX_ENGINE_COUNT],
				   channel->filled, readl(channel->producer),
				   readl(channel->consumer_a), readl(channel->consumer_b));
	}
}

static void print_heap(struct agx_heap *heap, struct drm_printer *p)
{
	drm_printf(p, "heap %u: blocks %u requests %u refusals %u renders %u scenes %u\n",
		   heap->slot, heap->blocks, heap->requests, heap->refusals, heap->renders,
		   bitmap_weight(heap->scenes, AGX_HEAP_SCENES));
}

static void print_lane(struct agx_lane *lane, struct drm_printer *p)
{
	const union agx_fw_lane *fw = lane->fw;

	drm_printf(p, "  %s lane %#llx: works %u items %u stamp %#x write %u fetch %u done %u\n",
		   engine_names[lane->engine], lane->address, lane->works, lane->items,
		   READ_ONCE(fw->stamp), lane->write_index, READ_ONCE(fw->indices.fetch),
		   READ_ONCE(fw->indices.done));
}

static void print_oldest(struct agx_queue *queue, struct agx_work *work, struct drm_printer *p)
{
	const union agx_fw_notifier *notifier = agx_work_notifier(work);

	drm_printf(p, "  oldest %s %llu: job %llu slot %#llx context %d finished %u linked %u\n",
		   agx_kind_name(work->kind), work->ordinal, work->job->done->seqno,
		   work->slot->address, queue->vm->roots[work->kind].slot,
		   READ_ONCE(notifier->finished), READ_ONCE(notifier->linked));
	for (int e = agx_first_engine(work->kind); e <= agx_last_engine(work->kind); e++)
		drm_printf(p, "    %s: event %u stamp %#x host stamp %#x end index %u\n",
			   engine_names[e], agx_queue_event(queue, e),
			   agx_stamp_value(e, work->ordinal), agx_work_host_stamp(work, e),
			   work->marks[e].end_index);
}

static void print_queue(struct agx_queue *queue, struct drm_printer *p)
{
	drm_printf(p, "queue %llu: class %u jobs running %zu waiting %zu%s\n", queue->fence_context,
		   queue->class, list_count_nodes(&queue->running),
		   list_count_nodes(&queue->waiting), queue->cancelled ? " cancelled" : "");
	for (int engine = 0; engine < AGX_ENGINE_COUNT; engine++)
		print_lane(&queue->lanes[engine], p);
	for (int kind = 0; kind < AGX_KIND_COUNT; kind++) {
		struct agx_work *work = agx_queue_oldest(queue, kind);

		if (work)
			print_oldest(queue, work, p);
	}
}

/* The driver is bound and has booted the firmware. */
void agx_state_print(struct agx_device *agx, struct drm_printer *p)
{
	struct agx_queue *queue;
	struct agx_heap *heap;

	lockdep_assert_held(&agx->runtime.lock);
	print_device(agx, p);
	print_channels(agx, p);
	list_for_each_entry(heap, &agx->heaps, link)
		print_heap(heap, p);
	list_for_each_entry(queue, &agx->runtime.active, active)
		print_queue(queue, p);
}
