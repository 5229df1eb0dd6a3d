// SPDX-License-Identifier: GPL-2.0-or-later

#include "agx_device.h"
#include "agx_lane.h"

/*
 * The write index must stay less than half the ring ahead of the done index,
 * the fetch index and every unretired Work. Both indices have passed every
 * retired Work, so the limit on items sees to that.
 */
static_assert(AGX_LANE_ITEMS / AGX_LANE_MAX_ITEMS > 2);

void agx_lane_init(struct agx_lane *lane, struct agx_fw_object *block, enum agx_engine engine,
		   struct agx_channel *channel)
{
	union agx_fw_lane *lanes = block->buffer.cpu;

	lane->fw = &lanes[engine];
	lane->address = block->address + engine * sizeof(*lanes);
	lane->engine = engine;
	lane->channel = channel;
	lane->retired_stamp = lane->fw->stamp;
}

/* Gives a lane that has had no Work the stamp of one that has had @ordinal. */
void agx_lane_start_at(struct agx_lane *lane, u32 ordinal)
{
	lane->retired_stamp = agx_stamp_value(lane->engine, ordinal - 1);
	lane->fw->stamp = lane->retired_stamp;
}

/* For one more Work, which with its waits has @items, and for its announcement. */
bool agx_lane_has_room(struct agx_device *agx, const struct agx_lane *lane, unsigned int items)
{
	return lane->works < AGX_LANE_MAX_WORKS && lane->items + items <= AGX_LANE_MAX_ITEMS &&
	       (lane->has_news || agx_channel_has_room(agx, lane->channel));
}

void agx_lane_add_item(struct agx_lane *lane, u64 item)
{
	lane->fw->items[lane->write_index] = item;
	lane->write_index = (lane->write_index + 1) % AGX_LANE_ITEMS;
}

/* The items added since the last Work count with this one. The next announcement covers it. */
void agx_lane_add_work(struct agx_lane *lane, u64 work, struct agx_lane_mark *mark)
{
	agx_lane_add_item(lane, work);
	mark->end_index = lane->write_index;
	mark->items = agx_ring_distance(lane->last_end, lane->write_index, AGX_LANE_ITEMS);
	mark->hold.slot = lane->channel->filled;
	list_add_tail(&mark->hold.link, &lane->channel->holds);
	lane->last_end = lane->write_index;
	lane->works++;
	lane->items += mark->items;
	lane->has_news = true;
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
	lane->has_news = false;
}

/* Whether the lane's Work number @ordinal has ended on its engine. */
bool agx_lane_has_ended(const struct agx_lane *lane, u64 ordinal)
{
	return agx_stamp_reached(READ_ONCE(lane->fw->stamp),
				 agx_stamp_value(lane->engine, ordinal));
}

/* Whether both indices of the lane, and both consumers of its channel, are past a Work. */
bool agx_lane_passed(struct agx_device *agx, struct agx_lane *lane,
		     const struct agx_lane_mark *mark)
{
	u32 done = READ_ONCE(lane->fw->indices.done), fetch = READ_ONCE(lane->fw->indices.fetch);

	if (max(done, fetch) >= AGX_LANE_ITEMS) {
		agx_runtime_fail(agx, -EIO, "lane %#llx has done index %#x and fetch index %#x",
				 lane->address, done, fetch);
		return false;
	}
	return agx_ring_reached(done, mark->end_index, AGX_LANE_ITEMS) &&
	       agx_ring_reached(fetch, mark->end_index, AGX_LANE_ITEMS) &&
	       agx_channel_passed(agx, lane->channel, mark->hold.slot + 1);
}

/* The lane's oldest Work has retired. */
void agx_lane_remove(struct agx_lane *lane, struct agx_lane_mark *mark)
{
	list_del(&mark->hold.link);
	lane->retired_stamp += AGX_STAMP_STEP;
	lane->works--;
	lane->items -= mark->items;
}
