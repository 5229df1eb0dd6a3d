// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/wait_bit.h>

#include <uapi/drm/asahi_drm.h>

#include "agx_block.h"
#include "agx_handle.h"
#include "agx_job.h"
#include "agx_params.h"
#include "agx_queue.h"
#include "agx_vm.h"

#define FIRST_EVENT	32
#define SUBMIT_TIMEOUT	(30 * HZ)
/* In commands: a full lane, and as many again ready to take its place. */
#define CREDITS		(2 * AGX_LANE_MAX_WORKS)

static const u32 classes[] = {
	[DRM_ASAHI_PRIORITY_LOW] = 3,
	[DRM_ASAHI_PRIORITY_MEDIUM] = 2,
};

/* Queues outlive their files for as long as they have jobs, and the module must too. */
static atomic_t live_queues;

static void release_work(struct work_struct *work)
{
	struct agx_queue *queue = container_of(work, struct agx_queue, release);

	drm_sched_entity_fini(&queue->entity);
	drm_sched_fini(&queue->sched);
	if (queue->block)
		agx_block_put(agx_vm_device(queue->vm), queue->block);
	atomic_dec(&queue->vm->queues);
	agx_vm_put(queue->vm);
	/* Signalled fences name their scheduler for one more grace period. */
	kfree_rcu(queue, rcu);

	if (atomic_dec_and_test(&live_queues))
		wake_up_var(&live_queues);
}

static void queue_release(struct kref *ref)
{
	queue_work(agx_cleanup_wq, &container_of(ref, struct agx_queue, ref)->release);
}

void agx_queue_put(struct agx_queue *queue)
{
	kref_put(&queue->ref, queue_release);
}

/* The device is gone, so jobs fail as soon as their input fences have signalled. */
void agx_queues_await_release(void)
{
	wait_var_event(&live_queues, !atomic_read(&live_queues));
}

struct agx_queue *agx_queue_lookup(struct drm_file *file, u32 id)
{
	struct kref *ref = agx_handle_get(&to_agx_file(file)->queues, id);

	if (!ref)
		return ERR_PTR(agx_refuse(to_agx_device(file->minor->dev), -ENOENT,
					  "no such queue"));
	return container_of(ref, struct agx_queue, ref);
}

/* The event number of a lane, while the queue has unretired Works. */
u32 agx_queue_event(const struct agx_queue *queue, enum agx_engine engine)
{
	return FIRST_EVENT + AGX_ENGINE_COUNT * queue->event_group + engine;
}

/* As if so many commands had run that the stamps wrap after @left more. */
static void start_near_wrap(struct agx_queue *queue, u32 left)
{
	u32 ordinal = AGX_STAMP_LAP - 1 - left;

	for (int kind = 0; kind < AGX_KIND_COUNT; kind++)
		queue->subqueues[kind].published = ordinal;
	for (int engine = 0; engine < AGX_ENGINE_COUNT; engine++)
		agx_lane_start_at(&queue->lanes[engine], ordinal);
}

int agx_queue_provide_lanes(struct agx_queue *queue)
{
	struct agx_device *agx = agx_vm_device(queue->vm);
	u32 wrap_after = READ_ONCE(agx_wrap_after);
	struct agx_fw_object *block;

	lockdep_assert_held(&queue->vm->lock);
	if (queue->block)
		return 0;

	block = agx_block_get(agx, queue->class);
	if (IS_ERR(block))
		return PTR_ERR(block);

	queue->block = block;
	for (int engine = 0; engine < AGX_ENGINE_COUNT; engine++)
		agx_lane_init(&queue->lanes[engine], block, engine,
			      &agx->channels[agx_channel_number(queue->class, engine)]);
	if (wrap_after)
		start_near_wrap(queue, wrap_after);
	return 0;
}

static int init_scheduler(struct agx_device *agx, struct agx_queue *queue)
{
	const struct drm_sched_init_args args = {
		.ops = &agx_job_ops,
		.submit_wq = agx->runtime.wq,
		.timeout_wq = agx->runtime.wq,
		.num_rqs = 1,
		.credit_limit = CREDITS,
		.timeout = SUBMIT_TIMEOUT,
		.name = "agx",
		.dev = agx->drm.dev,
	};
	struct drm_gpu_scheduler *sched = &queue->sched;
	int err;

	err = drm_sched_init(sched, &args);
	if (err)
		return err;

	err = drm_sched_entity_init(&queue->entity, DRM_SCHED_PRIORITY_KERNEL, &sched, 1, NULL);
	if (err)
		drm_sched_fini(sched);
	return err;
}

/* On success the queue has taken over the caller's reference to @vm. */
static struct agx_queue *queue_create(struct agx_vm *vm, u32 class)
{
	struct agx_queue *queue = kzalloc_obj(*queue, GFP_KERNEL_ACCOUNT);
	int err;

	if (!queue)
		return ERR_PTR(-ENOMEM);

	err = init_scheduler(agx_vm_device(vm), queue);
	if (err) {
		kfree(queue);
		return ERR_PTR(err);
	}

	kref_init(&queue->ref);
	queue->vm = vm;
	queue->class = class;
	queue->fence_context = dma_fence_context_alloc(1);
	queue->event_group = AGX_NO_EVENT_GROUP;
	INIT_WORK(&queue->release, release_work);
	INIT_LIST_HEAD(&queue->active);
	INIT_LIST_HEAD(&queue->turn);
	INIT_LIST_HEAD(&queue->waiting);
	INIT_LIST_HEAD(&queue->running);
	for (int kind = 0; kind < AGX_KIND_COUNT; kind++)
		INIT_LIST_HEAD(&queue->subqueues[kind].unretired);
	atomic_inc(&vm->queues);
	atomic_inc(&live_queues);
	return queue;
}

int agx_ioctl_queue_create(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct agx_device *agx = to_agx_device(drm);
	struct drm_asahi_queue_create *args = data;
	struct agx_queue *queue;
	struct agx_vm *vm;
	int err;

	if (args->flags)
		return agx_refuse(agx, -EINVAL, "unknown queue flags");
	if (args->priority >= ARRAY_SIZE(classes))
		return agx_refuse(agx, -EINVAL, "priorities above medium are reserved");
	if (args->usc_exec_base != AGX_GPU_SHADER_BASE)
		return agx_refuse(agx, -EINVAL, "this GPU's shader base is fixed at 2^40");

	vm = agx_vm_lookup(file, args->vm_id);
	if (IS_ERR(vm))
		return PTR_ERR(vm);

	queue = queue_create(vm, classes[args->priority]);
	if (IS_ERR(queue)) {
		agx_vm_put(vm);
		return PTR_ERR(queue);
	}

	err = agx_handle_create(&to_agx_file(file)->queues, &queue->ref, &args->queue_id);
	if (err)
		agx_queue_put(queue);
	return err;
}

/* What has been submitted still runs. */
int agx_ioctl_queue_destroy(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_asahi_queue_destroy *args = data;

	if (args->pad)
		return agx_refuse(to_agx_device(drm), -EINVAL, "padding set");
	return agx_handle_destroy(&to_agx_file(file)->queues, args->queue_id, queue_release);
}

/* As above, unless the client was killed: then only what the firmware has already does. */
void agx_queues_close(struct agx_file *client)
{
	unsigned long handle;
	struct kref *ref;

	if (current->flags & PF_SIGNALED) {
		xa_for_each(&client->queues, handle, ref)
			agx_runtime_cancel(container_of(ref, struct agx_queue, ref));
	}
	agx_handles_destroy(&client->queues, queue_release);
}
