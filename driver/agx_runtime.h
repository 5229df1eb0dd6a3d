/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_RUNTIME_H
#define AGX_RUNTIME_H

#include <linux/mutex.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "agx_kind.h"

struct agx_device;
struct agx_job;
struct agx_queue;

enum agx_runtime_state {
	AGX_RUNTIME_BOOTING,
	AGX_RUNTIME_OPEN,
	/* The driver is being unbound: what the firmware has may finish, and no more. */
	AGX_RUNTIME_CLOSED,
};

/**
 * struct agx_runtime - The traffic with the running firmware
 * @lock: Protects this and the channels. Fences are signalled under it, so
 *	nothing waits for memory or for a fence.
 * @wq: Ordered. Runs the passes, and every queue's scheduler.
 * @wake: A pass for a wake-up or a new job
 * @poll: A pass for a wake-up that never came
 * @idle: Woken after each pass, once closed
 * @state: How far the driver is
 * @lost: 0, or the error of every fence from now on. Set once, without @lock.
 * @lost_reason: Why, in words; complete before @lost is set
 * @failing: Somebody has begun to set those two
 * @active: Queues that have jobs
 * @turns: Those with commands still to publish, in the order of their next turns
 * @abandoned: Objects that a lost device can still reach
 * @unretired: Commands that the firmware has
 * @last_progress: When one last retired, or there were none, in jiffies
 * @event_groups: Those in use
 * @serials: Commands of each kind so far
 * @event_cursor: The next record of the event ring
 * @pool_confirmed: The firmware has answered the registration of the opening pool
 */
struct agx_runtime {
	struct mutex lock; /* see above */
	struct workqueue_struct *wq;
	struct work_struct wake;
	struct delayed_work poll;
	wait_queue_head_t idle;
	enum agx_runtime_state state;
	int lost;
	char lost_reason[128];
	atomic_t failing;
	struct list_head active;
	struct list_head turns;
	struct list_head abandoned;
	unsigned int unretired;
	unsigned long last_progress;
	unsigned long event_groups;
	u64 serials[AGX_KIND_COUNT];
	u32 event_cursor;
	bool pool_confirmed;
};

int agx_runtime_init(struct agx_device *agx);
void agx_runtime_open(struct agx_device *agx);
void agx_runtime_flush(struct agx_device *agx);
void agx_runtime_close(struct agx_device *agx);
void agx_runtime_wake(struct agx_device *agx);
void agx_runtime_add(struct agx_job *job);
void agx_runtime_cancel(struct agx_queue *queue);
__printf(3, 4)
void agx_runtime_fail(struct agx_device *agx, int error, const char *format, ...);
int agx_runtime_lost(struct agx_device *agx);
bool agx_runtime_usable(struct agx_device *agx);
void agx_runtime_abandon(struct agx_device *agx, struct list_head *link);

#endif
