/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_QUEUE_H
#define AGX_QUEUE_H

#include <drm/gpu_scheduler.h>

#include "agx_work.h"

struct agx_file;
struct agx_vm;
struct drm_device;

#define AGX_EVENT_GROUPS	32
#define AGX_NO_EVENT_GROUP	(-1)

/**
 * struct agx_subqueue - A queue's commands of one kind
 * @unretired: The &struct agx_work of each that the firmware has, oldest first
 * @published: How many there have been
 */
struct agx_subqueue {
	struct list_head unretired;
	u64 published;
};

/**
 * struct agx_queue - A client queue
 * @ref: Held by the handle, and by each job
 * @vm: Its VM
 * @class: Its priority, as the firmware counts
 * @sched: Holds its jobs back until their input fences have signalled. The
 *	firmware does the real scheduling, so each queue has its own.
 * @entity: The only one of @sched
 * @fence_context: Of its jobs' hardware fences
 * @block: The firmware's side, from the first submit on
 * @lanes: In @block
 * @release: Frees it
 * @rcu: For that
 * @active: Link in the runtime's list, while it has jobs in @waiting or @running
 * @turn: Link in the runtime's turns, while it has jobs in @waiting
 * @waiting: Jobs with commands still to publish, in order
 * @running: The jobs before those, whose fences have not been signalled
 * @subqueues: What the firmware has of them
 * @event_group: Held while it has unretired Works
 * @cancelled: Nothing more of it is published, and submits are refused
 *
 * The runtime's lock protects the lanes, and all from @active on.
 */
struct agx_queue {
	struct kref ref;
	struct agx_vm *vm;
	u32 class;
	struct drm_gpu_scheduler sched;
	struct drm_sched_entity entity;
	u64 fence_context;
	struct agx_fw_object *block;
	struct agx_lane lanes[AGX_ENGINE_COUNT];
	struct work_struct release;
	struct rcu_head rcu;

	struct list_head active;
	struct list_head turn;
	struct list_head waiting;
	struct list_head running;
	struct agx_subqueue subqueues[AGX_KIND_COUNT];
	int event_group;
	bool cancelled;
};

static inline struct agx_work *agx_queue_oldest(struct agx_queue *queue, enum agx_kind kind)
{
	return list_first_entry_or_null(&queue->subqueues[kind].unretired, struct agx_work, link);
}

u32 agx_queue_event(const struct agx_queue *queue, enum agx_engine engine);
struct agx_queue *agx_queue_lookup(struct drm_file *file, u32 id);
void agx_queue_put(struct agx_queue *queue);
int agx_queue_provide_lanes(struct agx_queue *queue);
void agx_queues_close(struct agx_file *client);
void agx_queues_await_release(void);
int agx_ioctl_queue_create(struct drm_device *drm, void *data, struct drm_file *file);
int agx_ioctl_queue_destroy(struct drm_device *drm, void *data, struct drm_file *file);

#endif
