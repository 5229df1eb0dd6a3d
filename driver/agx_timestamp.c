// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/slab.h>

#include <drm/drm_drv.h>
#include <drm/drm_managed.h>
#include <uapi/drm/asahi_drm.h>

#include "agx_device.h"
#include "agx_gem.h"
#include "agx_handle.h"
#include "agx_timestamp.h"

static void timestamps_fini(struct drm_device *drm, void *window)
{
	drm_mm_takedown(window);
}

int agx_timestamps_init(struct agx_device *agx)
{
	drm_mm_init(&agx->timestamp_window, AGX_TIMESTAMP_BASE, AGX_TIMESTAMP_SIZE);
	return drmm_mutex_init(&agx->drm, &agx->timestamp_lock) ?:
	       drmm_add_action(&agx->drm, timestamps_fini, &agx->timestamp_window);
}

static int take_addresses(struct agx_device *agx, struct drm_mm_node *node, u64 size)
{
	guard(mutex)(&agx->timestamp_lock);
	return drm_mm_insert_node_generic(&agx->timestamp_window, node, size, AGX_PAGE_SIZE, 0,
					  DRM_MM_INSERT_LOW);
}

static void return_addresses(struct agx_device *agx, struct drm_mm_node *node)
{
	guard(mutex)(&agx->timestamp_lock);
	drm_mm_remove_node(node);
}

static int map_object(struct agx_device *agx, struct agx_timestamp_object *object,
		      u64 offset, u64 size)
{
	int err = agx_bo_pin(object->obj) ?: take_addresses(agx, &object->node, size);

	if (err == -ENOSPC) {
		agx_device_flush_cleanup(agx);
		err = take_addresses(agx, &object->node, size);
	}
	if (err)
		return err;

	err = agx_fwmem_map(agx, object->node.start, size, agx_bo_pages(object->obj, offset));
	if (err)
		return_addresses(agx, &object->node);
	return err;
}

static void release_work(struct work_struct *work)
{
	struct agx_timestamp_object *object = container_of(work, typeof(*object), release);
	struct agx_device *agx = to_agx_device(object->obj->dev);

	if (agx_runtime_lost(agx)) {
		agx_runtime_abandon(agx, &object->abandoned);
		return;
	}

	agx_fwmem_unmap(agx, object->node.start, object->node.size);
	return_addresses(agx, &object->node);
	drm_gem_object_put(object->obj);
	kfree(object);
	drm_dev_put(&agx->drm);
}

static void object_release(struct kref *ref)
{
	queue_work(agx_cleanup_wq, &container_of(ref, struct agx_timestamp_object, ref)->release);
}

void agx_timestamp_put(struct agx_timestamp_object *object)
{
	if (object)
		kref_put(&object->ref, object_release);
}

/*
 * Finds where a command's timestamp goes, if anywhere. The caller puts *@object,
 * even after a failure.
 */
int agx_timestamp_resolve(struct drm_file *file, const struct drm_asahi_timestamp *timestamp,
			  struct agx_timestamp_object **object, u64 *address)
{
	struct agx_device *agx = to_agx_device(file->minor->dev);
	struct kref *ref;

	if (!timestamp->handle)
		return timestamp->offset ? agx_refuse(agx, -EINVAL, "offset in no timestamp") : 0;

	ref = agx_handle_get(&to_agx_file(file)->timestamps, timestamp->handle);
	if (!ref)
		return agx_refuse(agx, -ENOENT, "no such timestamp object");

	*object = container_of(ref, struct agx_timestamp_object, ref);
	if (!IS_ALIGNED(timestamp->offset, sizeof(u64)) ||
	    timestamp->offset >= (*object)->node.size)
		return agx_refuse(agx, -EINVAL, "a timestamp is unaligned, or out of bounds");

	*address = (*object)->node.start + timestamp->offset;
	return 0;
}

static int bind_object(struct agx_device *agx, struct drm_file *file,
		       struct drm_asahi_gem_bind_object *args)
{
	struct agx_timestamp_object *object;
	struct drm_gem_object *obj;
	int err;

	if (args->flags != DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS)
		return agx_refuse(agx, -EINVAL, "unknown use of an object");

	obj = agx_bo_lookup_range(file, args->handle, args->offset, args->range);
	if (IS_ERR(obj))
		return PTR_ERR(obj);

	if (drm_gem_is_imported(obj)) {
		err = agx_refuse(agx, -EINVAL, "another device's buffer cannot take timestamps");
		goto err_put_obj;
	}

	object = kzalloc_obj(*object, GFP_KERNEL_ACCOUNT);
	if (!object) {
		err = -ENOMEM;
		goto err_put_obj;
	}

	object->obj = obj;
	err = map_object(agx, object, args->offset, args->range);
	if (err)
		goto err_free;

	kref_init(&object->ref);
	INIT_WORK(&object->release, release_work);
	drm_dev_get(&agx->drm);
	err = agx_handle_create(&to_agx_file(file)->timestamps, &object->ref, &args->object_handle);
	if (err)
		agx_timestamp_put(object);
	return err;

err_free:
	kfree(object);
err_put_obj:
	drm_gem_object_put(obj);
	return err;
}

int agx_ioctl_gem_bind_object(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_asahi_gem_bind_object *args = data;
	struct agx_device *agx = to_agx_device(drm);

	if (args->vm_id || args->pad)
		return agx_refuse(agx, -EINVAL, "a VM or padding set");

	switch (args->op) {
	case DRM_ASAHI_BIND_OBJECT_OP_BIND:
		return bind_object(agx, file, args);
	case DRM_ASAHI_BIND_OBJECT_OP_UNBIND:
		/* The flags may repeat those of the bind. */
		if ((args->flags & ~DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS) || args->handle ||
		    args->offset || args->range)
			return agx_refuse(agx, -EINVAL, "an unbind takes only the object");
		return agx_handle_destroy(&to_agx_file(file)->timestamps, args->object_handle,
					  object_release);
	default:
		return agx_refuse(agx, -EINVAL, "unknown object operation");
	}
}

void agx_timestamps_close(struct agx_file *client)
{
	agx_handles_destroy(&client->timestamps, object_release);
}
