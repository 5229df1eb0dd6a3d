// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Turns commands into Works, under the runtime's lock. Fences wait on this, so
 * it allocates nothing: a command that lacks something stays where it is until
 * a Work retires.
 */

#include "agx_job.h"
#include "agx_publish.h"
#include "agx_queue.h"
#include "agx_recorder.h"
#include "agx_trace.h"
#include "agx_vm.h"
#include "agx_write.h"

/* Commands behind one round of doorbells. */
#define BATCH_COMMANDS	64
#define MAX_UNRETIRED	1024

enum outcome {
	PUBLISHED,
	/* The queue has nothing more, or waits for its own or its VM's Works. */
	QUEUE_WAITS,
	/* It waits for something that all queues share. Those behind it must not take that. */
	ALL_WAIT,
};

static bool lanes_have_room(struct agx_device *agx, struct agx_queue *queue, enum agx_kind kind,
			    const struct agx_barriers *barriers)
{
	for (int engine = agx_first_engine(kind); engine <= agx_last_engine(kind); engine++) {
		if (!agx_lane_has_room(agx, &queue->lanes[engine],
				       agx_count_items(queue, barriers, engine)))
			return false;
	}
	return true;
}

static bool vm_has_room(struct agx_queue *queue, const struct agx_command *command)
{
	struct agx_vm *vm = queue->vm;

	if (list_empty(&vm->works[command->kind].idle))
		return false;
	return command->kind != AGX_RENDER ||
	       (!command->scratch->busy && agx_heap_admits(&vm->heap, queue));
}

/* Returns a context slot, or -EBUSY with nothing taken. */
static int take_shared(struct agx_device *agx, struct agx_queue *queue, enum agx_kind kind)
{
	struct agx_runtime *runtime = &agx->runtime;
	int group = queue->event_group, context;

	if (group == AGX_NO_EVENT_GROUP)
		group = ffz(runtime->event_groups);
	if (group >= AGX_EVENT_GROUPS || runtime->unretired == MAX_UNRETIRED)
		return -EBUSY;
	if (runtime->unretired && agx_recorder_serialises())
		return -EBUSY;

	context = agx_context_get(&agx->contexts, &queue->vm->roots[kind], kind);
	if (context < 0)
		return context;

	queue->event_group = group;
	__set_bit(group, &runtime->event_groups);
	runtime->serials[kind]++;
	if (!runtime->unretired++)
		runtime->last_progress = jiffies;
	return context;
}

static void begin_command(struct agx_job *job, const struct agx_barriers *barriers, int context)
{
	const struct agx_command *command = &job->commands[job->published];
	struct agx_queue *queue = job->queue;
	struct agx_subqueue *subqueue = &queue->subqueues[command->kind];
	struct agx_work *work;

	work = list_first_entry(&queue->vm->works[command->kind].idle, struct agx_work, link);
	work->job = job;
	work->command = command;
	work->ordinal = subqueue->published++;
	agx_write_works(queue, work, barriers, context);
	list_move_tail(&work->link, &subqueue->unretired);
	trace_agx_publish(queue->fence_context, work->kind, work->ordinal);
	agx_record(publish, work);

	if (++job->published == job->count)
		list_move_tail(&job->link, &queue->running);
}

static enum outcome publish_command(struct agx_device *agx, struct agx_queue *queue)
{
	struct agx_job *job = list_first_entry_or_null(&queue->waiting, struct agx_job, link);
	const struct agx_command *command;
	struct agx_barriers barriers;
	int context;

	if (!job || (job->own_input && !dma_fence_is_signaled(job->own_input)))
		return QUEUE_WAITS;

	command = &job->commands[job->published];
	if (!vm_has_room(queue, command))
		return QUEUE_WAITS;

	agx_barriers_find(&barriers, queue, command);
	if (!lanes_have_room(agx, queue, command->kind, &barriers))
		return QUEUE_WAITS;

	context = take_shared(agx, queue, command->kind);
	if (context < 0)
		return ALL_WAIT;

	begin_command(job, &barriers, context);
	return PUBLISHED;
}

/* Publishes up to *@room of the queue's commands, behind one channel slot for each lane. */
static enum outcome publish_queue(struct agx_device *agx, struct agx_queue *queue,
				  unsigned int *room)
{
	enum outcome outcome = PUBLISHED;

	while (*room && (outcome = publish_command(agx, queue)) == PUBLISHED)
		(*room)--;

	for (int turn = 0; turn < AGX_ENGINE_COUNT; turn++) {
		enum agx_engine engine = agx_engine_to_announce(turn);

		if (queue->lanes[engine].has_news)
			agx_lane_announce(&queue->lanes[engine],
					  agx->runtime.serials[agx_kind_of(engine)],
					  agx_queue_event(queue, engine));
	}
	return outcome;
}

/* Returns whether the batch was full. A queue that had its turn goes to the back. */
static bool publish_batch(struct agx_device *agx)
{
	struct list_head *turns = &agx->runtime.turns;
	struct agx_queue *last = list_last_entry(turns, struct agx_queue, turn);
	unsigned int room = BATCH_COMMANDS;
	struct agx_queue *queue, *next;

	list_for_each_entry_safe(queue, next, turns, turn) {
		unsigned int room_before = room;
		enum outcome outcome = publish_queue(agx, queue, &room);

		if (list_empty(&queue->waiting))
			list_del_init(&queue->turn);
		else if (room != room_before)
			list_move_tail(&queue->turn, turns);
		if (outcome != QUEUE_WAITS || queue == last)
			break;
	}
	agx_channels_kick(agx);
	return !room;
}

/* Gives the firmware all that the limits allow. */
void agx_publish(struct agx_device *agx)
{
	bool more = true;

	while (more && !list_empty(&agx->runtime.turns) && agx_runtime_usable(agx))
		more = publish_batch(agx);
}
