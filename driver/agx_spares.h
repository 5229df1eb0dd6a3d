/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_SPARES_H
#define AGX_SPARES_H

#include "agx_fwmem.h"

/**
 * struct agx_spares - Firmware objects of one type that nobody uses
 * @type: Which
 * @list: Them; the runtime's lock protects this
 *
 * What the firmware has cached cannot be freed while it runs, only used again.
 */
struct agx_spares {
	const struct agx_fw_object_type *type;
	struct list_head list;
};

int agx_spares_init(struct agx_device *agx, struct agx_spares *spares,
		    const struct agx_fw_object_type *type);
struct agx_fw_object *agx_spares_get(struct agx_device *agx, struct agx_spares *spares);
void agx_spares_put(struct agx_device *agx, struct agx_spares *spares,
		    struct agx_fw_object *object);

#endif
