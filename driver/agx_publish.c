// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Turns commands into Works and back, under the runtime's lock. Fences wait on
 * this, so it allocates nothing: a command that lacks something stays where it
 * is until a Work retires.
 */

#include <uapi/drm/asahi_drm.h>

#include "agx_job.h"
#include "agx_publish.h"
#include "agx_queue.h"
#include "agx_vm.h"

/* Commands behind one round of doorbells. */
#define BATCH_COMMANDS	64
#define MAX_UNRETIRED	1024
#define EVENT_GROUPS	32
#define FIRST_EVENT	32

enum outcome {
	PUBLISHED,
	/* The queue has nothing more, or waits for its own or its VM's Works. */
	QUEUE_WAITS,
	/* It waits for something that all queues share. Those behind it must not take that. */
	ALL_WAIT,
};

static u32 event_number(struct agx_queue *queue, enum agx_engine engine)
{
	return FIRST_EVENT + AGX_ENGINE_COUNT * queue->event_group + engine;
}

/*
 * A lane runs its Works in order, so a barrier between compute commands needs
 * no wait item, except that user timestamps are written after a Work has ended.
 * Returns the newest awaited Work for which that matters.
 */
static struct agx_work *find_awaited(struct agx_lane *lane, struct agx_job *job)
{
	u16 barrier = job->commands[job->published].cdm_barrier;
	struct agx_work *work;
	u32 unawaited;

	if (barrier == DRM_ASAHI_BARRIER_NONE)
		return NULL;

	unawaited = job->published - barrier;
	list_for_each_entry_reverse(work, &lane->unretired, link) {
		if (unawaited)
			unawaited--;
		else if (work->owes_timestamps)
			return work;
	}
	return NULL;
}

static void add_wait(struct agx_lane *lane, struct agx_work *awaited,
		     struct agx_compute_params *params)
{
	params->waits.on[params->waits.count++] = (struct agx_wait){
		.stamp_word = params->lane_stamp,
		.value = agx_stamp_value(lane->engine, awaited->ordinal),
		.event = params->event,
	};
	list_for_each_entry_from_reverse(awaited, &lane->unretired, link)
		awaited->owes_timestamps = false;
}

static void write_work(struct agx_device *agx, struct agx_job *job, int context,
		       struct agx_work *awaited)
{
	struct agx_queue *queue = job->queue;
	struct agx_lane *lane = &queue->lanes[AGX_ENGINE_COMPUTE];
	struct agx_work *work = list_first_entry(&queue->vm->works.idle, struct agx_work, link);
	struct agx_compute_params params = {
		.command = job->commands[job->published].compute,
		.record = lane->address,
		.lane_stamp = AGX_FIELD_VA(lane->address, agx_fw_lane, stamp),
		.pool = queue->vm->pool.descriptor,
		.stats = AGX_VA_COMPUTE_STATS,
		.serial = ++agx->runtime.compute_serial,
		.ordinal = lane->ordinal,
		.context = context,
		.event = event_number(queue, AGX_ENGINE_COMPUTE),
	};

	if (awaited)
		add_wait(lane, awaited, &params);
	agx_pool_use(&queue->vm->pool);
	agx_work_encode(work, &params);
	work->job = job;
	work->owes_timestamps = params.command.times.start || params.command.times.end;

	for (u32 i = 0; i < params.waits.count; i++)
		agx_lane_add_item(lane, AGX_FIELD_VA(params.slot, agx_fw_compute_slot, waits[i]));
	agx_lane_add_work(lane, work, 1 + params.waits.count);
}

static enum outcome publish_command(struct agx_device *agx, struct agx_queue *queue)
{
	struct agx_job *job = list_first_entry_or_null(&queue->waiting, struct agx_job, link);
	struct agx_lane *lane = &queue->lanes[AGX_ENGINE_COMPUTE];
	struct agx_runtime *runtime = &agx->runtime;
	int group = queue->event_group, context;
	struct agx_work *awaited;

	if (!job || (job->own_input && !dma_fence_is_signaled(job->own_input)) ||
	    list_empty(&queue->vm->works.idle))
		return QUEUE_WAITS;

	awaited = find_awaited(lane, job);
	if (!agx_lane_has_room(lane, awaited ? 2 : 1))
		return QUEUE_WAITS;

	if (group == AGX_NO_EVENT_GROUP)
		group = ffz(runtime->event_groups);
	if (group >= EVENT_GROUPS || runtime->unretired == MAX_UNRETIRED)
		return ALL_WAIT;

	context = agx_context_get(&agx->contexts, &queue->vm->roots[AGX_ROOT_COMPUTE]);
	if (context < 0)
		return ALL_WAIT;

	queue->event_group = group;
	__set_bit(group, &runtime->event_groups);
	if (!runtime->unretired++)
		runtime->last_progress = jiffies;

	write_work(agx, job, context, awaited);
	if (++job->published == job->count)
		list_move_tail(&job->link, &queue->running);
	return PUBLISHED;
}

/* The producer stays within the window of the consumers, and of every unretired Work's slot. */
static bool channel_has_room(struct agx_device *agx, struct agx_lane *lane)
{
	struct agx_channel *channel = lane->channel;
	struct agx_queue *queue;

	list_for_each_entry(queue, &agx->runtime.active, active) {
		struct agx_lane *other = &queue->lanes[lane->engine];
		struct agx_work *oldest = agx_lane_oldest(other);

		if (oldest && other->channel == channel &&
		    channel->filled + 1 >= oldest->channel_slots - 1 + AGX_CHANNEL_WINDOW)
			return false;
	}
	return agx_channel_has_room(agx, channel);
}

/* Publishes up to *@room of the queue's commands, behind one channel slot. */
static enum outcome publish_queue(struct agx_device *agx, struct agx_queue *queue,
				  unsigned int *room)
{
	struct agx_lane *lane = &queue->lanes[AGX_ENGINE_COMPUTE];
	unsigned int room_before = *room;
	enum outcome outcome = PUBLISHED;

	if (list_empty(&queue->waiting) || !channel_has_room(agx, lane))
		return QUEUE_WAITS;

	while (*room && (outcome = publish_command(agx, queue)) == PUBLISHED)
		(*room)--;
	if (*room != room_before)
		agx_lane_announce(lane, agx->runtime.compute_serial,
				  event_number(queue, AGX_ENGINE_COMPUTE));
	return outcome;
}

/* Returns whether the batch was full. A queue that had its turn goes to the back. */
static bool publish_batch(struct agx_device *agx)
{
	struct list_head *active = &agx->runtime.active;
	struct agx_queue *last = list_last_entry(active, struct agx_queue, active);
	unsigned int room = BATCH_COMMANDS;
	struct agx_queue *queue, *next;

	list_for_each_entry_safe(queue, next, active, active) {
		unsigned int room_before = room;
		enum outcome outcome = publish_queue(agx, queue, &room);

		if (room != room_before)
			list_move_tail(&queue->active, active);
		if (outcome != QUEUE_WAITS || queue == last)
			break;
	}
	agx_channels_kick(agx);
	return !room;
}

/* Gives the firmware all that the limits allow. */
void agx_publish(struct agx_device *agx)
{
	bool more = !list_empty(&agx->runtime.active);

	while (more && agx_runtime_usable(agx))
		more = publish_batch(agx);
}

/* Takes back what the queue's retired Works held. */
void agx_retire(struct agx_device *agx, struct agx_queue *queue)
{
	struct agx_lane *lane = &queue->lanes[AGX_ENGINE_COMPUTE];
	struct agx_runtime *runtime = &agx->runtime;
	struct agx_work *work;

	while ((work = agx_lane_retire(agx, lane))) {
		work->job->retired++;
		list_add(&work->link, &queue->vm->works.idle);
		agx_context_put(&agx->contexts, &queue->vm->roots[AGX_ROOT_COMPUTE]);
		runtime->unretired--;
		runtime->last_progress = jiffies;
	}

	if (!lane->works && queue->event_group != AGX_NO_EVENT_GROUP) {
		__clear_bit(queue->event_group, &runtime->event_groups);
		queue->event_group = AGX_NO_EVENT_GROUP;
	}
}

/* The device is lost, so the queue's unretired Works keep their memory and context for good. */
void agx_abandon_works(struct agx_device *agx, struct agx_queue *queue)
{
	struct agx_lane *lane = &queue->lanes[AGX_ENGINE_COMPUTE];

	list_splice_init(&lane->unretired, &agx->runtime.abandoned);
	agx->runtime.unretired -= lane->works;
	lane->works = 0;
}
