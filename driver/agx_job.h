/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_JOB_H
#define AGX_JOB_H

#include <drm/gpu_scheduler.h>

#include "agx_command.h"

struct agx_queue;
struct agx_syncs;

/**
 * struct agx_job - One submit
 * @base: For the scheduler
 * @queue: Its queue
 * @done: Signalled when its commands have retired
 * @own_input: The latest of its input fences that its own queue signals. The
 *	scheduler takes those for granted, but lanes do not finish in order.
 * @link: In one of the queue's lists
 * @published: Commands given to the firmware
 * @retired: Commands that it has finished
 * @error: Its fence gets this even if all of its commands retire
 * @counts: Commands of each kind
 * @count: Commands in all
 * @commands: Them
 */
struct agx_job {
	struct drm_sched_job base;
	struct agx_queue *queue;
	struct dma_fence *done;
	struct dma_fence *own_input;
	struct list_head link;
	u32 published;
	u32 retired;
	int error;
	u32 counts[AGX_KIND_COUNT];
	u32 count;
	struct agx_command commands[] __counted_by(count);
};

extern const struct drm_sched_backend_ops agx_job_ops;

struct agx_job *agx_job_create(struct agx_queue *queue, u32 count, u64 client_id);
int agx_job_add_input(struct agx_job *job, struct dma_fence *fence);
int agx_job_push(struct agx_job *job, struct agx_syncs *syncs);
void agx_job_signal(struct agx_job *job, int error);
void agx_job_free(struct agx_job *job);

#endif
