/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_TIMESTAMP_H
#define AGX_TIMESTAMP_H

#include <linux/kref.h>
#include <linux/workqueue.h>

#include <drm/drm_mm.h>

struct agx_device;
struct agx_file;
struct drm_asahi_timestamp;
struct drm_device;
struct drm_file;
struct drm_gem_object;

/**
 * struct agx_timestamp_object - Part of a buffer, mapped where the firmware may write times
 * @ref: Held by the handle, and by each command that names it
 * @obj: The buffer
 * @node: Its firmware addresses
 * @release: Unmaps and frees it
 * @abandoned: Link in the runtime's list of what a lost device can still reach
 */
struct agx_timestamp_object {
	struct kref ref;
	struct drm_gem_object *obj;
	struct drm_mm_node node;
	struct work_struct release;
	struct list_head abandoned;
};

int agx_timestamps_init(struct agx_device *agx);
int agx_timestamp_resolve(struct drm_file *file, const struct drm_asahi_timestamp *timestamp,
			  struct agx_timestamp_object **object, u64 *address);
void agx_timestamp_put(struct agx_timestamp_object *object);
void agx_timestamps_close(struct agx_file *client);
int agx_ioctl_gem_bind_object(struct drm_device *drm, void *data, struct drm_file *file);

#endif
