/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_PROPERTY_H
#define AGX_FW_PROPERTY_H

#include "agx_kernel.h"

/**
 * struct agx_properties - The GPU node's properties, wherever they are kept
 * @get: Returns a property's bytes and sets *@length, or returns NULL
 * @node: For @get
 * @error: Why the last function to fail, with -EINVAL or NULL, did
 */
struct agx_properties {
	const void *(*get)(const void *node, const char *name, int *length);
	const void *node;
	char error[160];
};

__printf(2, 3)
int agx_properties_refuse(struct agx_properties *props, const char *format, ...);
bool agx_property_exists(const struct agx_properties *props, const char *name);
const void *agx_property_bytes(struct agx_properties *props, const char *name, int *length);
int agx_property_check_range(struct agx_properties *props, const char *name, u32 value,
			     u32 least, u32 most);
int agx_property_cells(struct agx_properties *props, const char *name, u32 *cells,
		       int least, int most);

#endif
