// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/io.h>

#include <drm/drm_print.h>

#include "agx_device.h"
#include "agx_recorder.h"
#include "agx_regs.h"
#include "fw/initdata.h"

static bool cursor_holds(void __iomem *cursor, u32 value)
{
	writel(value, cursor);
	return readl(cursor) == value;
}

/* Before the init message. The first @filled slots are in the ring already. */
int agx_channel_init(struct agx_device *agx, unsigned int number, u32 filled)
{
	struct agx_channel_layout layout = agx_channel_layout(number);
	struct agx_channel *channel = &agx->channels[number];

	channel->producer = agx->sgx + AGX_SGX_HOST_CURSORS + layout.producer;
	channel->consumer_a = agx->sgx + AGX_SGX_FW_CURSORS + layout.consumer_a;
	channel->consumer_b = agx->sgx + AGX_SGX_FW_CURSORS + layout.consumer_b;
	channel->ring = agx_bootmem_cpu(agx, layout.ring);
	channel->filled = filled;
	channel->produced = filled;
	INIT_LIST_HEAD(&channel->holds);

	if (cursor_holds(channel->consumer_a, 0) && cursor_holds(channel->consumer_b, 0) &&
	    cursor_holds(channel->producer, filled))
		return 0;

	drm_err(&agx->drm, "the cursors of channel %u do not keep their values\n", number);
	return -EIO;
}

bool agx_channel_stands_at(struct agx_channel *channel, u32 cursor)
{
	return readl(channel->consumer_a) == cursor && readl(channel->consumer_b) == cursor &&
	       readl(channel->producer) == cursor;
}

/* A firmware that is awake may take the slots from now on, without a doorbell. */
void agx_channel_produce(struct agx_channel *channel)
{
	/* The slots, and all that they lead to, come before the cursor. */
	mb();
	channel->produced = channel->filled;
	writel_relaxed(channel->produced % AGX_CHANNEL_SLOTS, channel->producer);
	/* The cursor comes before the next one, and before the doorbell. */
	mb();
}

static void read_consumers(struct agx_device *agx, struct agx_channel *channel)
{
	u32 producer = channel->produced % AGX_CHANNEL_SLOTS;
	u32 a = readl(channel->consumer_a), b = readl(channel->consumer_b);
	u32 lag = max(agx_ring_distance(a, producer, AGX_CHANNEL_SLOTS),
		      agx_ring_distance(b, producer, AGX_CHANNEL_SLOTS));

	if (max(a, b) >= AGX_CHANNEL_SLOTS || lag > channel->produced - channel->consumed)
		agx_runtime_fail(agx, -EIO, "channel %td: consumers %#x and %#x, producer %#x",
				 channel - agx->channels, a, b, producer);
	else
		channel->consumed = channel->produced - lag;
}

/* Whether the firmware has taken the channel's first @slots slots. */
bool agx_channel_passed(struct agx_device *agx, struct agx_channel *channel, u64 slots)
{
	if (channel->consumed < slots)
		read_consumers(agx, channel);
	return channel->consumed >= slots;
}

bool agx_channel_has_room(struct agx_device *agx, struct agx_channel *channel)
{
	const u64 most = AGX_CHANNEL_WINDOW - 1;
	struct agx_channel_hold *oldest;
	u64 window_start;

	if (channel->filled < most)
		return true;

	window_start = channel->filled + 1 - most;
	oldest = list_first_entry_or_null(&channel->holds, struct agx_channel_hold, link);
	return (!oldest || oldest->slot >= window_start) &&
	       agx_channel_passed(agx, channel, window_start);
}

void agx_channel_announce(struct agx_channel *channel, const struct agx_announcement *news)
{
	union agx_fw_channel_slot *slots = channel->ring;

	agx_channel_slot_encode(&slots[channel->filled++ % AGX_CHANNEL_SLOTS], news);
}

/* Tells the firmware of the slots that were announced since the last time. */
void agx_channels_kick(struct agx_device *agx)
{
	unsigned long news = 0;

	agx_record(before_doorbells, agx);
	for (int turn = 0; turn < AGX_ENGINE_COUNT; turn++) {
		enum agx_engine engine = agx_engine_to_announce(turn);

		for (u32 class = 0; class < AGX_CLASS_COUNT; class++) {
			unsigned int number = agx_channel_number(class, engine);
			struct agx_channel *channel = &agx->channels[number];

			if (channel->filled != channel->produced) {
				agx_channel_produce(channel);
				__set_bit(number, &news);
			}
		}
	}

	for (u32 class = 0; class < AGX_CLASS_COUNT; class++) {
		for (int kind = 0; kind < AGX_KIND_COUNT; kind++) {
			if (news & BIT(agx_channel_number(class, agx_first_engine(kind))))
				agx_ring_work(agx, class, agx_first_engine(kind));
		}
	}
	agx_record(after_doorbells);
}

bool agx_control_has_room(struct agx_device *agx)
{
	return agx_channel_has_room(agx, &agx->channels[AGX_CONTROL_CHANNEL]);
}

/* The ring has room. The record has been carried out once it has passed the count returned. */
u64 agx_control_add(struct agx_device *agx, const union agx_fw_control *record)
{
	struct agx_channel *channel = &agx->channels[AGX_CONTROL_CHANNEL];
	union agx_fw_control *records = channel->ring;

	records[channel->filled++ % AGX_CHANNEL_SLOTS] = *record;
	return channel->filled;
}

/* Tells the firmware of the records that were added since the last time. */
int agx_control_kick(struct agx_device *agx)
{
	struct agx_channel *channel = &agx->channels[AGX_CONTROL_CHANNEL];

	agx_record(kick, agx);
	agx_channel_produce(channel);
	return agx_ring_control(agx);
}
