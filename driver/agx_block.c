// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/iopoll.h>
#include <linux/slab.h>

#include <drm/drm_managed.h>

#include "agx_block.h"
#include "agx_device.h"

/* A firmware that takes longer only costs a new block. */
#define RELEASE_POLL_US		20
#define RELEASE_TIMEOUT_US	(20 * USEC_PER_MSEC)

static const struct agx_fw_object_type block_type = {
	.size = AGX_ENGINE_COUNT * sizeof(union agx_fw_lane),
	.part_size = sizeof(union agx_fw_lane),
};

static void blocks_fini(struct drm_device *drm, void *data)
{
	struct agx_block *block, *next;

	list_for_each_entry_safe(block, next, &to_agx_device(drm)->blocks.list, link) {
		agx_buffer_free(&block->object.buffer);
		kfree(block);
	}
}

int agx_blocks_init(struct agx_device *agx)
{
	agx->blocks.area = (struct agx_fw_area){ AGX_QUEUE_BASE, AGX_QUEUE_AREA_SIZE };
	INIT_LIST_HEAD(&agx->blocks.list);
	return drmm_add_action(&agx->drm, blocks_fini, NULL);
}

static int send_release(struct agx_device *agx, struct agx_block *block)
{
	const union agx_fw_lane *lane = block->object.buffer.cpu;
	u64 context = AGX_FIELD_VA(block->object.address, agx_fw_lane, sched_context);
	union agx_fw_control record;

	agx_control_release_context_encode(&record, context, &lane->sched_context);
	return agx_control_send(agx, &record, &block->release_slots);
}

/* Takes the oldest spare block, and has the firmware forget the queue that it served. */
static struct agx_block *begin_release(struct agx_device *agx)
{
	struct agx_block *block;

	guard(mutex)(&agx->runtime.lock);
	block = list_first_entry_or_null(&agx->blocks.list, struct agx_block, link);
	if (!block || !agx_runtime_usable(agx))
		return NULL;
	if (!block->release_slots && send_release(agx, block))
		return NULL;

	list_del(&block->link);
	return block;
}

static bool is_released(struct agx_device *agx, struct agx_block *block)
{
	guard(mutex)(&agx->runtime.lock);
	return agx_runtime_usable(agx) &&
	       agx_channel_passed(agx, &agx->channels[AGX_CONTROL_CHANNEL], block->release_slots);
}

static struct agx_block *recycle(struct agx_device *agx)
{
	struct agx_block *block = begin_release(agx);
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
	memset(block->object.buffer.cpu, 0, block_type.size);
	return block;
}

static struct agx_block *create(struct agx_device *agx)
{
	struct agx_block *block = kzalloc_obj(*block);
	int err;

	if (!block)
		return ERR_PTR(-ENOMEM);

	err = agx_fw_object_create(agx, &block->object, &block_type, &agx->blocks.area);
	if (err) {
		kfree(block);
		return ERR_PTR(err);
	}
	return block;
}

/* Returns a block whose lanes are as new. */
struct agx_block *agx_block_get(struct agx_device *agx, u32 class)
{
	struct agx_block *block = recycle(agx) ?: create(agx);

	if (!IS_ERR(block))
		agx_lanes_encode(block->object.buffer.cpu, block->object.address, class,
				 atomic64_fetch_inc(&agx->block_tickets));
	return block;
}

/* Its Works have retired, or the device is lost and no block is recycled any more. */
void agx_block_put(struct agx_device *agx, struct agx_block *block)
{
	guard(mutex)(&agx->runtime.lock);
	list_add_tail(&block->link, &agx->blocks.list);
}
