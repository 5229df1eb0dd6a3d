// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/slab.h>

#include <drm/drm_exec.h>

#include "agx_job.h"
#include "agx_queue.h"
#include "agx_sync.h"
#include "agx_timestamp.h"
#include "agx_vm.h"

static struct agx_job *to_agx_job(struct drm_sched_job *base)
{
	return container_of(base, struct agx_job, base);
}

static const char *fence_name(struct dma_fence *fence)
{
	return "agx";
}

static const struct dma_fence_ops fence_ops = {
	.get_driver_name = fence_name,
	.get_timeline_name = fence_name,
};

/* The caller fills in the commands. */
struct agx_job *agx_job_create(struct agx_queue *queue, u32 count, u64 client_id)
{
	struct agx_job *job = kzalloc(struct_size(job, commands, count), GFP_KERNEL_ACCOUNT);

	if (!job)
		return ERR_PTR(-ENOMEM);

	job->count = count;
	job->done = kzalloc_obj(*job->done);
	if (!job->done || drm_sched_job_init(&job->base, &queue->entity, count, queue, client_id)) {
		kfree(job->done);
		kfree(job);
		return ERR_PTR(-ENOMEM);
	}

	kref_get(&queue->ref);
	job->queue = queue;
	return job;
}

/* Takes over the reference to @fence. */
int agx_job_add_input(struct agx_job *job, struct dma_fence *fence)
{
	if (fence->context != job->queue->entity.fence_context + 1)
		return drm_sched_job_add_dependency(&job->base, fence);

	if (!job->own_input || dma_fence_is_later(fence, job->own_input))
		swap(fence, job->own_input);
	dma_fence_put(fence);
	return 0;
}

/* All the memory that publishing will need, since it must not allocate. */
static int provide_memory(struct agx_job *job)
{
	struct agx_vm *vm = job->queue->vm;
	int err = 0;

	if (!vm->pool.descriptor)
		err = agx_pool_init_compute(agx_vm_device(vm), &vm->pool,
					    &vm->roots[AGX_ROOT_COMPUTE]);
	return err ?: agx_vm_works_provide(vm, job->count) ?: agx_queue_provide_lanes(job->queue);
}

/* On success the job is the scheduler's, and the outputs of @syncs have its fence. */
int agx_job_push(struct agx_job *job, struct agx_syncs *syncs)
{
	struct agx_vm *vm = job->queue->vm;
	struct drm_gpuvm_exec exec = {
		.vm = &vm->base,
		.flags = DRM_EXEC_INTERRUPTIBLE_WAIT,
		.num_fences = 1,
	};
	struct dma_fence *finished;
	int err;

	lockdep_assert_held(&vm->lock);
	err = provide_memory(job) ?: drm_gpuvm_exec_lock(&exec);
	if (err)
		return err;

	drm_sched_job_arm(&job->base);
	finished = &job->base.s_fence->finished;
	dma_fence_init(job->done, &fence_ops, NULL, job->queue->fence_context, finished->seqno);
	/* The UAPI has no implicit synchronisation. */
	drm_gpuvm_exec_resv_add_fence(&exec, finished, DMA_RESV_USAGE_BOOKKEEP,
				      DMA_RESV_USAGE_BOOKKEEP);
	agx_syncs_publish(syncs, finished);
	atomic_add(job->count, &vm->works.commands);
	drm_sched_entity_push_job(&job->base);
	drm_gpuvm_exec_unlock(&exec);
	return 0;
}

void agx_job_signal(struct agx_job *job, int error)
{
	atomic_sub(job->count, &job->queue->vm->works.commands);
	if (error)
		dma_fence_set_error(job->done, error);
	dma_fence_signal(job->done);
}

void agx_job_free(struct agx_job *job)
{
	for (u32 i = 0; i < job->count; i++) {
		agx_timestamp_put(job->commands[i].timestamps[0]);
		agx_timestamp_put(job->commands[i].timestamps[1]);
	}
	if (dma_fence_was_initialized(job->done))
		dma_fence_put(job->done);
	else
		kfree(job->done);
	dma_fence_put(job->own_input);
	drm_sched_job_cleanup(&job->base);
	agx_queue_put(job->queue);
	kfree(job);
}

static struct dma_fence *run_job(struct drm_sched_job *base)
{
	struct agx_job *job = to_agx_job(base);

	agx_runtime_add(job);
	return dma_fence_get(job->done);
}

/* There is no reset. The runtime fails every job, and the scheduler frees them as usual. */
static enum drm_gpu_sched_stat timedout_job(struct drm_sched_job *base)
{
	struct agx_job *job = to_agx_job(base);

	if (!dma_fence_is_signaled(job->done))
		agx_runtime_fail(agx_vm_device(job->queue->vm), -EIO, "a submit has run for %ld s",
				 base->sched->timeout / HZ);
	return DRM_GPU_SCHED_STAT_NO_HANG;
}

static void free_job(struct drm_sched_job *base)
{
	agx_job_free(to_agx_job(base));
}

const struct drm_sched_backend_ops agx_job_ops = {
	.run_job = run_job,
	.timedout_job = timedout_job,
	.free_job = free_job,
};
