// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/slab.h>

#include <drm/drm_exec.h>

#include "agx_job.h"
#include "agx_queue.h"
#include "agx_sync.h"
#include "agx_trace.h"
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
	struct agx_job *job = kvzalloc(struct_size(job, commands, count), GFP_KERNEL_ACCOUNT);

	if (!job)
		return ERR_PTR(-ENOMEM);

	job->count = count;
	job->done = kzalloc_obj(*job->done);
	if (!job->done || drm_sched_job_init(&job->base, &queue->entity, count, queue, client_id)) {
		kfree(job->done);
		kvfree(job);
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

static int provide_for_renders(struct agx_job *job)
{
	struct agx_vm *vm = job->queue->vm;

	for (u32 i = 0; i < job->count; i++) {
		struct agx_command *command = &job->commands[i];
		struct agx_scratch *scratch;

		if (command->kind != AGX_RENDER)
			continue;

		scratch = agx_scratch_get(vm, agx_geometry_of(&command->render.fb).scratch_size);
		if (IS_ERR(scratch))
			return PTR_ERR(scratch);
		command->scratch = scratch;
	}
	return agx_heap_provide(vm);
}

/* All that publishing will need, since it must not allocate. Leases, being scarce, come first. */
static int provide(struct agx_job *job)
{
	struct agx_vm *vm = job->queue->vm;
	int err = 0;

	for (int kind = 0; !err && kind < AGX_KIND_COUNT; kind++) {
		if (job->counts[kind])
			err = agx_pool_lease(agx_vm_device(vm), &vm->pools[kind]);
	}
	if (!err && job->counts[AGX_RENDER])
		err = provide_for_renders(job);
	for (int kind = 0; !err && kind < AGX_KIND_COUNT; kind++) {
		if (job->counts[kind])
			err = agx_pool_provide(vm, kind) ?:
			      agx_vm_works_provide(vm, kind, job->counts[kind]);
	}
	return err ?: agx_queue_provide_lanes(job->queue);
}

static void commit(struct agx_job *job)
{
	struct agx_vm *vm = job->queue->vm;

	for (int kind = 0; kind < AGX_KIND_COUNT; kind++) {
		if (job->counts[kind])
			agx_pool_commit(agx_vm_device(vm), &vm->pools[kind]);
		atomic_add(job->counts[kind], &vm->works[kind].commands);
	}
	if (job->counts[AGX_RENDER])
		agx_heap_commit(vm);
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
	err = provide(job) ?: drm_gpuvm_exec_lock(&exec);
	if (err) {
		for (int kind = 0; kind < AGX_KIND_COUNT; kind++)
			agx_pool_cancel(agx_vm_device(vm), &vm->pools[kind]);
		return err;
	}

	commit(job);
	drm_sched_job_arm(&job->base);
	finished = &job->base.s_fence->finished;
	dma_fence_init(job->done, &fence_ops, NULL, job->queue->fence_context, finished->seqno);
	/* The UAPI has no implicit synchronisation. */
	drm_gpuvm_exec_resv_add_fence(&exec, finished, DMA_RESV_USAGE_BOOKKEEP,
				      DMA_RESV_USAGE_BOOKKEEP);
	agx_syncs_publish(syncs, finished);
	trace_agx_submit(job->done->context, job->done->seqno, job->counts[AGX_RENDER],
			 job->counts[AGX_COMPUTE]);
	drm_sched_entity_push_job(&job->base);
	drm_gpuvm_exec_unlock(&exec);
	return 0;
}

void agx_job_signal(struct agx_job *job, int error)
{
	for (int kind = 0; kind < AGX_KIND_COUNT; kind++)
		atomic_sub(job->counts[kind], &job->queue->vm->works[kind].commands);
	trace_agx_signal(job->done->context, job->done->seqno, error);
	if (error)
		dma_fence_set_error(job->done, error);
	dma_fence_signal(job->done);
}

void agx_job_free(struct agx_job *job)
{
	for (u32 i = 0; i < job->count; i++)
		agx_command_fini(&job->commands[i]);
	if (dma_fence_was_initialized(job->done))
		dma_fence_put(job->done);
	else
		kfree(job->done);
	dma_fence_put(job->own_input);
	drm_sched_job_cleanup(&job->base);
	agx_queue_put(job->queue);
	kvfree(job);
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
