// SPDX-License-Identifier: GPL-2.0-or-later

#include "property.h"

int agx_properties_refuse(struct agx_properties *props, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(props->error, sizeof(props->error), format, args);
	va_end(args);
	return -EINVAL;
}

bool agx_property_exists(const struct agx_properties *props, const char *name)
{
	int length;

	return props->get(props->node, name, &length);
}

/* For a property that must exist. */
const void *agx_property_bytes(struct agx_properties *props, const char *name, int *length)
{
	const void *bytes = props->get(props->node, name, length);

	if (!bytes)
		agx_properties_refuse(props, "%s is missing", name);
	return bytes;
}

int agx_property_check_range(struct agx_properties *props, const char *name, u32 value,
			     u32 least, u32 most)
{
	if (value >= least && value <= most)
		return 0;
	return agx_properties_refuse(props, "%s is %u, outside %u to %u", name, value, least, most);
}

/* Reads @least to @most big-endian cells, and returns how many there were. */
int agx_property_cells(struct agx_properties *props, const char *name, u32 *cells,
		       int least, int most)
{
	const int cell_size = sizeof(*cells);
	int length, count;
	const u8 *bytes;

	bytes = agx_property_bytes(props, name, &length);
	if (!bytes)
		return -EINVAL;

	count = length / cell_size;
	if (length % cell_size)
		return agx_properties_refuse(props, "%s is not whole cells", name);
	if (least == most && count != least)
		return agx_properties_refuse(props, "%s has %d cells, not %d", name, count, least);
	if (count < least || count > most)
		return agx_properties_refuse(props, "%s has %d cells, not %d to %d",
					     name, count, least, most);

	for (int i = 0; i < count; i++)
		cells[i] = get_unaligned_be32(bytes + i * cell_size);
	return count;
}
