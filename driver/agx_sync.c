// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/dma-fence-chain.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include <drm/drm_syncobj.h>
#include <uapi/drm/asahi_drm.h>

#include "agx_device.h"
#include "agx_job.h"
#include "agx_sync.h"

#define MAX_SYNCS	4096

/* @chain is NULL for a binary sync object, and for point 0 of a timeline. */
struct agx_sync_output {
	struct drm_syncobj *syncobj;
	struct dma_fence_chain *chain;
	u64 point;
};

static int read_sync(struct agx_device *agx, struct drm_asahi_sync *sync,
		     const struct drm_asahi_sync __user *from)
{
	if (copy_from_user(sync, from, sizeof(*sync)))
		return -EFAULT;
	if (sync->sync_type == DRM_ASAHI_SYNC_TIMELINE_SYNCOBJ ||
	    (sync->sync_type == DRM_ASAHI_SYNC_SYNCOBJ && !sync->timeline_value))
		return 0;
	return agx_refuse(agx, -EINVAL, "unknown sync type, or a point on a binary one");
}

static int add_input(struct drm_file *file, const struct drm_asahi_sync *sync, struct agx_job *job)
{
	struct dma_fence *fence;

	return drm_syncobj_find_fence(file, sync->handle, sync->timeline_value, 0, &fence) ?:
	       agx_job_add_input(job, fence);
}

static int add_output(struct drm_file *file, const struct drm_asahi_sync *sync,
		      struct agx_syncs *syncs)
{
	struct agx_sync_output *output = &syncs->outputs[syncs->count];

	output->syncobj = drm_syncobj_find(file, sync->handle);
	if (!output->syncobj)
		return -ENOENT;

	syncs->count++;
	output->point = sync->timeline_value;
	output->chain = output->point ? dma_fence_chain_alloc() : NULL;
	return output->point && !output->chain ? -ENOMEM : 0;
}

/* Gives the inputs to @job, and changes no sync object. @syncs is zero, and is freed anyway. */
int agx_syncs_read(struct agx_syncs *syncs, struct drm_file *file,
		   const struct drm_asahi_submit *args, struct agx_job *job)
{
	const struct drm_asahi_sync __user *from = u64_to_user_ptr(args->syncs);
	struct agx_device *agx = to_agx_device(file->minor->dev);
	struct drm_asahi_sync sync;
	int err = 0;

	if (args->in_sync_count > MAX_SYNCS || args->out_sync_count > MAX_SYNCS)
		return agx_refuse(agx, -EINVAL, "too many sync objects");

	syncs->outputs = kvmalloc_array(args->out_sync_count, sizeof(*syncs->outputs), GFP_KERNEL);
	if (!syncs->outputs)
		return -ENOMEM;

	for (u32 i = 0; !err && i < args->in_sync_count; i++)
		err = read_sync(agx, &sync, from++) ?: add_input(file, &sync, job);
	for (u32 i = 0; !err && i < args->out_sync_count; i++)
		err = read_sync(agx, &sync, from++) ?: add_output(file, &sync, syncs);
	return err;
}

void agx_syncs_publish(struct agx_syncs *syncs, struct dma_fence *fence)
{
	for (u32 i = 0; i < syncs->count; i++) {
		struct agx_sync_output *output = &syncs->outputs[i];

		if (output->chain)
			drm_syncobj_add_point(output->syncobj, output->chain, fence, output->point);
		else
			drm_syncobj_replace_fence(output->syncobj, fence);
		output->chain = NULL;
	}
}

void agx_syncs_free(struct agx_syncs *syncs)
{
	for (u32 i = 0; i < syncs->count; i++) {
		dma_fence_chain_free(syncs->outputs[i].chain);
		drm_syncobj_put(syncs->outputs[i].syncobj);
	}
	kvfree(syncs->outputs);
}
