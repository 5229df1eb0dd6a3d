/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_CHANNEL_H
#define AGX_CHANNEL_H

#include "fw/control.h"

struct agx_device;

/* The producer stays less than this far ahead of the consumers, and of every held slot. */
#define AGX_CHANNEL_WINDOW	(AGX_CHANNEL_SLOTS / 2)

/* An unretired Work's claim on the slot that announced it, counted as @filled below is. */
struct agx_channel_hold {
	struct list_head link;
	u64 slot;
};

/**
 * struct agx_channel - A ring from the host to the firmware: a work channel, or the control ring
 * @producer: The host's cursor, in on-chip RAM
 * @consumer_a: One of the firmware's
 * @consumer_b: The other. How they differ is not known, so a slot needs both.
 * @ring: The slots
 * @filled: Slots written so far. Unlike the cursors, these counts do not wrap.
 * @produced: Slots of which the firmware has been told
 * @consumed: Slots that both consumers were last seen to have passed
 * @holds: Oldest first
 *
 * After boot, the runtime's lock protects this.
 */
struct agx_channel {
	void __iomem *producer;
	void __iomem *consumer_a;
	void __iomem *consumer_b;
	void *ring;
	u64 filled;
	u64 produced;
	u64 consumed;
	struct list_head holds;
};

int agx_channel_init(struct agx_device *agx, unsigned int number, u32 filled);
bool agx_channel_stands_at(struct agx_channel *channel, u32 cursor);
void agx_channel_produce(struct agx_channel *channel);
bool agx_channel_passed(struct agx_device *agx, struct agx_channel *channel, u64 slots);
bool agx_channel_has_room(struct agx_device *agx, struct agx_channel *channel);
void agx_channel_announce(struct agx_channel *channel, const struct agx_announcement *news);
void agx_channels_kick(struct agx_device *agx);
bool agx_control_has_room(struct agx_device *agx);
u64 agx_control_add(struct agx_device *agx, const union agx_fw_control *record);
int agx_control_kick(struct agx_device *agx);

#endif
