// SPDX-License-Identifier: GPL-2.0-or-later

#include "queue.h"

#define NONE		0xffffffff
#define FIRST_LANE_ID	0x40002

void agx_queue_record_encode(union agx_fw_queue_record *record,
			     const struct agx_record_params *params)
{
	static const struct {
		u64 mask;
		u32 word_2, word_3;
	} profiles[AGX_CLASS_COUNT] = {
		{ 0xffffffffffff0000, 1, 1 },
		{ 0xffffffff00000000, 0, 0 },
		{ 0xffff000000000000, 0, 2 },
		{ 0, 0, 3 },
	};

	record->indices = params->indices;
	record->items = params->items;
	record->notifier_list = params->notifier_list;
	record->work_area = params->record + sizeof(*record);
	record->event = NONE;
	record->profile_0 = params->class;
	record->profile_1 = params->class;
	record->profile_mask = profiles[params->class].mask;
	record->profile_2 = profiles[params->class].word_2;
	record->profile_3 = profiles[params->class].word_3;
	record->unk_4c = NONE;
	record->id = params->id;
	record->sched_context = params->sched_context;

	/* Compute is not preempted. */
	if (params->engine == AGX_ENGINE_COMPUTE) {
		record->profile_0 = 0;
		record->profile_3 = 1;
	}
}

void agx_indices_encode(union agx_fw_indices *indices, u32 write_index)
{
	indices->write = write_index;
	indices->entries = AGX_LANE_ITEMS;
}

void agx_notifier_list_encode(union agx_fw_notifier_list *list, u64 address)
{
	list->tail = address;
}

void agx_sched_context_encode(union agx_fw_sched_context *context)
{
	context->table_index[0] = 0xff;
	context->table_index[1] = 0xff;
	context->unk_05 = 1;
	context->unk_26 = 2;
	context->unk_33 = 0xff;
}

/**
 * agx_lanes_encode() - Set up the three lanes of a client queue
 * @lanes: One for each engine
 * @address: Their firmware address
 * @class: The queue's priority class
 * @ticket: How many queues came before. A lane's identifier is never used twice.
 */
void agx_lanes_encode(union agx_fw_lane *lanes, u64 address, u32 class, u64 ticket)
{
	const u32 lane_pages = sizeof(*lanes) / AGX_PAGE_SIZE;
	struct agx_record_params params = {
		.notifier_list = AGX_FIELD_VA(address, agx_fw_lane, notifier_list),
		.sched_context = AGX_FIELD_VA(address, agx_fw_lane, sched_context),
		.class = class,
	};

	agx_notifier_list_encode(&lanes->notifier_list, params.notifier_list);
	agx_sched_context_encode(&lanes->sched_context);

	for (int engine = 0; engine < AGX_ENGINE_COUNT; engine++) {
		params.record = address + engine * sizeof(*lanes);
		params.indices = AGX_FIELD_VA(params.record, agx_fw_lane, indices);
		params.items = AGX_FIELD_VA(params.record, agx_fw_lane, items);
		params.id = FIRST_LANE_ID + (ticket * AGX_ENGINE_COUNT + engine) * lane_pages;
		params.engine = engine;
		agx_queue_record_encode(&lanes[engine].record, &params);
		agx_indices_encode(&lanes[engine].indices, 0);
		lanes[engine].stamp = agx_stamp_value(engine, 0) - AGX_STAMP_STEP;
	}
}

/* Read as a wait item this is never released, but it is what hardware has been given. */
void agx_startup_item_encode(union agx_fw_wait_item *item, u64 stamp_word)
{
	item->type = AGX_ITEM_WAIT;
	item->stamp_word[0] = stamp_word;
	item->value = 1;
	item->unk_18 = 1;
}

void agx_channel_slot_encode(union agx_fw_channel_slot *slot, const struct agx_announcement *news)
{
	slot->serial = news->serial;
	slot->record = news->record;
	slot->engine = news->engine;
	slot->write_index = news->write_index;
	slot->event = news->event;
	slot->first = news->first;
}

void agx_wait_item_encode(union agx_fw_wait_item *item, const struct agx_wait *wait,
			  u32 own_stamp, u32 work_id, enum agx_wait_strength strength)
{
	memset(item, 0, sizeof(*item));
	item->type = AGX_ITEM_WAIT;
	item->stamp_word[0] = wait->stamp_word;
	item->stamp_word[1] = wait->stamp_word;
	item->value = wait->value;
	item->event = wait->event;
	item->own_stamp = own_stamp;
	item->work_id = work_id;
	item->strength = strength;
}

void agx_barriers_encode(union agx_fw_wait_item *items, const struct agx_waits *waits,
			 u32 own_stamp, u32 work_id)
{
	for (u32 i = 0; i < waits->count; i++)
		agx_wait_item_encode(&items[i], &waits->on[i], own_stamp, work_id,
				     AGX_WAIT_COMPLETE);
}

/* The rest stays the firmware's, even after the notifier's Works have finished. */
void agx_notifier_encode(union agx_fw_notifier *notifier, u64 target, u32 tag, u32 context)
{
	notifier->target = target;
	notifier->tag = tag;
	notifier->finished = 0;
	notifier->unk_10 = 0x50;
	notifier->context = context;
}
