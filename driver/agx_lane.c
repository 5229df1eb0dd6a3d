// SPDX-License-Identifier: GPL-2.0-or-later

#include "agx_block.h"
#include "agx_device.h"
#include "agx_lane.h"
#include "agx_work.h"

/*
 * The write index must stay less than half the ring ahead of the done index,
 * the fetch index and every unretired Work. Both indices have passed every
 * retired Work, so the limit on items sees to that.
 */
static_assert(AGX_LANE_ITEMS / AGX_LANE_MAX_ITEMS > 2);

void agx_lane_init(struct agx_lane *lane, struct agx_block *block, enum agx_engine engine,
		   struct agx_channel *channel)
{
	union agx_fw_lane *lanes = block->object.buffer.cpu;

	lane->fw = &lanes[engine];
	lane->address = block->object.address + engine * sizeof(*lanes);
	lane->engine = engine;
	lane->channel = channel;
	INIT_LIST_HEAD(&lane->unretired);
}

struct agx_work *agx_lane_oldest(struct agx_lane *lane)
{
	return list_first_entry_or_null(&lane->unretired, struct agx_work, link);
}

/* For one more Work, which with its waits has @items. */
bool agx_lane_has_room(const struct agx_lane *lane, unsigned int items)
{
	return lane->works < AGX_LANE_MAX_WORKS && lane->items + items <= AGX_LANE_MAX_ITEMS;
}

void agx_lane_add_item(struct agx_lane *lane, u64 item)
{
	lane->fw->items[lane->write_index] = item;
	lane->write_index = (lane->write_index + 1) % AGX_LANE_ITEMS;
}

/* @items counts the Work and the waits just added for it. The next announcement covers it. */
void agx_lane_add_work(struct agx_lane *lane, struct agx_work *work, unsigned int items)
{
	agx_lane_add_item(lane, work->slot.address);
	work->ordinal = lane->ordinal++;
	work->end_index = lane->write_index;
	work->items = items;
	work->channel_slots = lane->channel->filled + 1;
	list_move_tail(&work->link, &lane->unretired);
	lane->works++;
	lane->items += items;
}

/* Fills a slot of the channel, which has room. agx_channels_kick() follows. */
void agx_lane_announce(struct agx_lane *lane, u64 serial, u32 event)
{
	const struct agx_announcement news = {
		.serial = serial,
		.record = lane->address,
		.engine = lane->engine,
		.write_index = lane->write_index,
		.event = event,
		.first = !lane->announced,
	};

	/* The firmware may be working on the lane, and follow the index at once. */
	wmb();
	WRITE_ONCE(lane->fw->indices.write, lane->write_index);
	agx_channel_announce(lane->channel, &news);
	lane->announced = true;
}

static bool indices_passed(struct agx_device *agx, struct agx_lane *lane, u32 end_index)
{
	u32 done = READ_ONCE(lane->fw->indices.done), fetch = READ_ONCE(lane->fw->indices.fetch);

	if (max(done, fetch) >= AGX_LANE_ITEMS) {
		agx_runtime_fail(agx, -EIO, "lane %#llx has done index %#x and fetch index %#x",
				 lane->address, done, fetch);
		return false;
	}
	return agx_ring_reached(done, end_index, AGX_LANE_ITEMS) &&
	       agx_ring_reached(fetch, end_index, AGX_LANE_ITEMS);
}

/*
 * Wake-ups and events are only hints. The firmware lets go of a Work in steps,
 * and its memory is the host's again only after all of them. A render has one
 * more: that the control ring is empty.
 */
static bool has_retired(struct agx_device *agx, struct agx_lane *lane, struct agx_work *work)
{
	const union agx_fw_compute_slot *slot = work->slot.buffer.cpu;
	u32 stamp = agx_stamp_value(lane->engine, work->ordinal);

	if (!agx_stamp_reached(READ_ONCE(lane->fw->stamp), stamp) ||
	    !agx_stamp_reached(READ_ONCE(slot->host_stamp), stamp))
		return false;

	/* Otherwise the zero from before the notifier was linked could be seen. */
	rmb();
	return !READ_ONCE(slot->notifier.linked) && indices_passed(agx, lane, work->end_index) &&
	       agx_channel_passed(agx, lane->channel, work->channel_slots);
}

/* Takes the oldest Work off the lane, if it has retired. */
struct agx_work *agx_lane_retire(struct agx_device *agx, struct agx_lane *lane)
{
	struct agx_work *work = agx_lane_oldest(lane);

	if (!work || !has_retired(agx, lane, work))
		return NULL;

	/* Its results are read, and its memory is written again, only after this. */
	mb();
	list_del(&work->link);
	lane->works--;
	lane->items -= work->items;
	return work;
}
