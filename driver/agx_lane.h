/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_LANE_H
#define AGX_LANE_H

#include "agx_channel.h"

struct agx_device;
struct agx_fw_object;

/*
 * The firmware reads about 128 items of a lane ahead, and stalls silently if
 * more are unretired.
 */
#define AGX_LANE_MAX_WORKS	64
#define AGX_LANE_MAX_ITEMS	120

/**
 * struct agx_lane - A client queue's path to one engine
 * @fw: The firmware's side
 * @address: Its firmware address
 * @engine: Which
 * @channel: On which the lane is announced
 * @announced: It has been, since it was set up
 * @has_news: It has Works that have not been announced
 * @write_index: Of its next item
 * @last_end: Just past its latest Work
 * @retired_stamp: The stamp value of its latest retired Work
 * @works: How many are unretired
 * @items: And how many items those have
 *
 * The runtime's lock protects this.
 */
struct agx_lane {
	union agx_fw_lane *fw;
	u64 address;
	enum agx_engine engine;
	struct agx_channel *channel;
	bool announced;
	bool has_news;
	u32 write_index;
	u32 last_end;
	u32 retired_stamp;
	unsigned int works;
	unsigned int items;
};

/**
 * struct agx_lane_mark - Where a Work is on its lane
 * @end_index: Just past it in the item ring
 * @items: How many entries of that ring it has, with those that go before it
 * @hold: On the channel's slot that announced it
 */
struct agx_lane_mark {
	u32 end_index;
	u32 items;
	struct agx_channel_hold hold;
};

static inline u64 agx_lane_stamp_address(const struct agx_lane *lane)
{
	return AGX_FIELD_VA(lane->address, agx_fw_lane, stamp);
}

/* Until this is so, none of the lane's Works can retire. */
static inline bool agx_lane_has_moved(const struct agx_lane *lane)
{
	return lane->works && READ_ONCE(lane->fw->stamp) != lane->retired_stamp;
}

void agx_lane_init(struct agx_lane *lane, struct agx_fw_object *block, enum agx_engine engine,
		   struct agx_channel *channel);
void agx_lane_start_at(struct agx_lane *lane, u32 ordinal);
bool agx_lane_has_room(struct agx_device *agx, const struct agx_lane *lane, unsigned int items);
void agx_lane_add_item(struct agx_lane *lane, u64 item);
void agx_lane_add_work(struct agx_lane *lane, u64 work, struct agx_lane_mark *mark);
void agx_lane_announce(struct agx_lane *lane, u64 serial, u32 event);
bool agx_lane_has_ended(const struct agx_lane *lane, u64 ordinal);
bool agx_lane_passed(struct agx_device *agx, struct agx_lane *lane,
		     const struct agx_lane_mark *mark);
void agx_lane_remove(struct agx_lane *lane, struct agx_lane_mark *mark);

#endif
