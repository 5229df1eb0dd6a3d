// SPDX-License-Identifier: GPL-2.0-or-later

#include <drm/drm_managed.h>

#include "agx_device.h"

static void spares_fini(struct drm_device *drm, void *data)
{
	struct agx_fw_object *object, *next;
	struct agx_spares *spares = data;

	list_for_each_entry_safe(object, next, &spares->list, link)
		agx_fw_object_free(object);
}

int agx_spares_init(struct agx_device *agx, struct agx_spares *spares,
		    const struct agx_fw_object_type *type)
{
	spares->type = type;
	INIT_LIST_HEAD(&spares->list);
	return drmm_add_action(&agx->drm, spares_fini, spares);
}

/* The spare that has rested longest, as it was put back; or else a new object, which is zero. */
struct agx_fw_object *agx_spares_get(struct agx_device *agx, struct agx_spares *spares)
{
	scoped_guard(mutex, &agx->runtime.lock) {
		struct agx_fw_object *object;

		object = list_first_entry_or_null(&spares->list, struct agx_fw_object, link);
		if (object) {
			list_del(&object->link);
			return object;
		}
	}
	return agx_fw_object_create(agx, spares->type);
}

void agx_spares_put(struct agx_device *agx, struct agx_spares *spares,
		    struct agx_fw_object *object)
{
	guard(mutex)(&agx->runtime.lock);
	list_add_tail(&object->link, &spares->list);
}
