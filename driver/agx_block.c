// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/iopoll.h>

#include "agx_block.h"
#include "agx_device.h"

/* A firmware that takes longer only costs a new block. */
#define RELEASE_POLL_US		20
#define RELEASE_TIMEOUT_US	(20 * USEC_PER_MSEC)

#define LANE_PAGES		(sizeof(union agx_fw_lane) / AGX_PAGE_SIZE)

static const struct agx_fw_object_type block_type = {
	.area = AGX_AREA_QUEUES,
	.size = AGX_ENGINE_COUNT * sizeof(union agx_fw_lane),
	.cached_pages = BIT(0) | BIT(LANE_PAGES) | BIT(2 * LANE_PAGES),
};

int agx_blocks_init(struct agx_device *agx)
{
	return agx_spares_init(agx, &agx->spare_blocks, &block_type);
}

static int send_release(struct agx_device *agx, struct agx_fw_object *block)
{
	const union agx_fw_lane *lane = block->buffer.cpu;
	u64 context = AGX_FIELD_VA(block->address, agx_fw_lane, sched_context);
	union agx_fw_control record;

	if (!agx_control_has_room(agx))
		return -EBUSY;

	agx_control_release_context_encode(&record, context, &lane->sched_context);
	block->release_slots = agx_control_add(agx, &record);
	return agx_control_kick(agx);
}

/* Takes the oldest spare block, and has the firmware forget the queue that it served. */
static struct agx_fw_object *begin_release(struct agx_device *agx)
{
	struct agx_fw_object *block;

	guard(mutex)(&agx->runtime.lock);
	block = list_first_entry_or_null(&agx->spare_blocks.list, struct agx_fw_object, link);
	if (!block || !agx_runtime_usable(agx))
		return NULL;
	if (!block->release_slots && send_release(agx, block))
		return NULL;

	list_del(&block->link);
	return block;
}

static bool is_released(struct agx_device *agx, struct agx_fw_object *block)
{
	guard(mutex)(&agx->runtime.lock);
	return agx_runtime_usable(agx) &&
	       agx_channel_passed(agx, &agx->channels[AGX_CONTROL_CHANNEL], block->release_slots);
}

static struct agx_fw_object *recycle(struct agx_device *agx)
{
	struct agx_fw_object *block = begin_release(agx);
	bool released;

	if (!block)
		return NULL;

	if (read_poll_timeout(is_released, released, released, RELEASE_POLL_US,
			      RELEASE_TIMEOUT_US, false, agx, block)) {
		agx_block_put(agx, block);
		return NULL;
	}

	/* The firmware's last writes come before the zeroes. */
	mb();
	block->release_slots = 0;
	memset(block->buffer.cpu, 0, block_type.size);
	return block;
}

/* Returns a block whose lanes are as new. */
struct agx_fw_object *agx_block_get(struct agx_device *agx, u32 class)
{
	struct agx_fw_object *block = recycle(agx) ?: agx_fw_object_create(agx, &block_type);

	if (!IS_ERR(block))
		agx_lanes_encode(block->buffer.cpu, block->address, class,
				 atomic64_fetch_inc(&agx->block_tickets));
	return block;
}

/* Its Works have retired, or the device is lost and no block is recycled any more. */
void agx_block_put(struct agx_device *agx, struct agx_fw_object *block)
{
	agx_spares_put(agx, &agx->spare_blocks, block);
}
