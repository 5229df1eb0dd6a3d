/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_LANE_H
#define AGX_LANE_H

#include <linux/list.h>

#include "fw/queue.h"

struct agx_block;
struct agx_channel;
struct agx_device;
struct agx_work;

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
 * @ordinal: Of its next Work
 * @write_index: Of its next item
 * @unretired: Its Works, oldest first
 * @works: How many those are
 * @items: And how many items they have
 *
 * The runtime's lock protects this.
 */
struct agx_lane {
	union agx_fw_lane *fw;
	u64 address;
	enum agx_engine engine;
	struct agx_channel *channel;
	bool announced;
	u32 ordinal;
	u32 write_index;
	struct list_head unretired;
	unsigned int works;
	unsigned int items;
};

void agx_lane_init(struct agx_lane *lane, struct agx_block *block, enum agx_engine engine,
		   struct agx_channel *channel);
struct agx_work *agx_lane_oldest(struct agx_lane *lane);
bool agx_lane_has_room(const struct agx_lane *lane, unsigned int items);
void agx_lane_add_item(struct agx_lane *lane, u64 item);
void agx_lane_add_work(struct agx_lane *lane, struct agx_work *work, unsigned int items);
void agx_lane_announce(struct agx_lane *lane, u64 serial, u32 event);
struct agx_work *agx_lane_retire(struct agx_device *agx, struct agx_lane *lane);

#endif
