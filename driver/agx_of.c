// SPDX-License-Identifier: GPL-2.0-or-later
/* All that the driver takes from the device tree. */

#include <linux/io.h>
#include <linux/of.h>
#include <linux/of_address.h>
#include <linux/of_reserved_mem.h>
#include <linux/platform_device.h>
#include <linux/random.h>

#include <drm/drm_managed.h>

#include "agx_device.h"
#include "agx_of.h"

#define REGISTER_RANGES	2

static const void *get_property(const void *node, const char *name, int *length)
{
	const struct property *property = of_find_property(node, name, length);

	if (!property)
		return NULL;
	return property->value ?: "";
}

static struct agx_range range_of(const struct resource *resource)
{
	return (struct agx_range){ resource->start, resource_size(resource) };
}

static int read_registers(struct device *dev, const char *name, struct agx_range *range)
{
	struct resource *resource =
		platform_get_resource_byname(to_platform_device(dev), IORESOURCE_MEM, name);

	if (!resource)
		return dev_err_probe(dev, -EINVAL, "device tree: reg has no range %s\n", name);
	*range = range_of(resource);
	return 0;
}

static int read_board(struct device *dev, struct agx_board *board)
{
	struct agx_properties props = { .get = get_property, .node = dev->of_node };
	struct resource resource;
	int err;

	if (of_address_count(dev->of_node) != REGISTER_RANGES)
		return dev_err_probe(dev, -EINVAL, "device tree: reg must have two ranges\n");
	err = read_registers(dev, "asc", &board->asc) ?: read_registers(dev, "sgx", &board->sgx);
	if (err)
		return err;

	for (int i = 0; i < AGX_REGION_COUNT; i++) {
		if (of_reserved_mem_region_to_resource_byname(dev->of_node, agx_region_names[i],
							      &resource))
			return dev_err_probe(dev, -EINVAL, "device tree: no memory region %s\n",
					     agx_region_names[i]);
		board->regions[i] = range_of(&resource);
	}

	board->seed = get_random_u32();
	err = agx_board_parse(board, &props);
	if (err)
		return dev_err_probe(dev, err, "device tree: %s\n", props.error);
	return 0;
}

static void unmap_all(struct drm_device *drm, void *data)
{
	struct agx_device *agx = to_agx_device(drm);

	for (int i = 0; i < AGX_REGION_COUNT; i++) {
		if (agx->regions[i])
			memunmap(agx->regions[i]);
	}
	if (agx->sgx)
		iounmap(agx->sgx);
	if (agx->asc)
		iounmap(agx->asc);
}

/* The register ranges are not claimed: both contain the mailbox's, which its driver has. */
static int map_all(struct agx_device *agx)
{
	const struct agx_board *board = &agx->board;

	agx->asc = ioremap_np(board->asc.base, board->asc.size);
	agx->sgx = ioremap_np(board->sgx.base, board->sgx.size);
	if (!agx->asc || !agx->sgx)
		return -ENOMEM;

	for (int i = 0; i < AGX_REGION_COUNT; i++) {
		agx->regions[i] = memremap(board->regions[i].base, board->regions[i].size,
					   MEMREMAP_WB);
		if (!agx->regions[i])
			return -ENOMEM;
	}
	return 0;
}

/* Reads and checks the board, then maps its ranges, without touching the hardware. */
int agx_of_init(struct agx_device *agx)
{
	return read_board(agx->drm.dev, &agx->board) ?:
	       drmm_add_action(&agx->drm, unmap_all, NULL) ?:
	       map_all(agx);
}
