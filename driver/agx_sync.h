/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_SYNC_H
#define AGX_SYNC_H

#include <linux/types.h>

struct agx_job;
struct agx_sync_output;
struct dma_fence;
struct drm_asahi_submit;
struct drm_file;

/* The sync objects that a submit signals, with all that updating them needs. */
struct agx_syncs {
	struct agx_sync_output *outputs;
	u32 count;
};

int agx_syncs_read(struct agx_syncs *syncs, struct drm_file *file,
		   const struct drm_asahi_submit *args, struct agx_job *job);
void agx_syncs_publish(struct agx_syncs *syncs, struct dma_fence *fence);
void agx_syncs_free(struct agx_syncs *syncs);

#endif
