// SPDX-License-Identifier: GPL-2.0-or-later

#include "control.h"
#include "pool.h"

static void begin_record(union agx_fw_control *record, enum agx_control_op op)
{
	memset(record, 0, sizeof(*record));
	record->op = op;
}

void agx_control_start_encode(union agx_fw_control *record)
{
	begin_record(record, AGX_CONTROL_START);
}

void agx_control_register_pool_encode(union agx_fw_control *record, u64 pool, u64 table,
				      u32 blocks)
{
	union agx_fw_control_register_pool *request = &record->register_pool;

	begin_record(record, AGX_CONTROL_REGISTER_POOL);
	request->context = AGX_OPENING_CONTEXT;
	request->unk_08 = 0x3f;
	request->what.pool = pool;
	request->what.table[0] = table;
	request->what.table[1] = table;
	request->what.table_length = blocks * AGX_POOL_TABLE_STEP;
	request->unk_34 = 1;
}

void agx_control_release_context_encode(union agx_fw_control *record, u64 address,
					const union agx_fw_sched_context *context)
{
	union agx_fw_control_release_context *request = &record->release_context;

	begin_record(record, AGX_CONTROL_RELEASE_CONTEXT);
	request->unk_26 = context->unk_26;
	request->table_index[0] = context->table_index[0];
	request->table_index[1] = context->table_index[1];
	request->unk_04 = context->unk_04;
	request->sched_context = address;
}

void agx_control_grow_reply_encode(union agx_fw_control *record,
				   const union agx_fw_event_grow *request, bool granted)
{
	union agx_fw_control_grow_reply *reply = &record->grow_reply;

	begin_record(record, AGX_CONTROL_GROW_REPLY);
	reply->granted = granted;
	reply->heap_slot = request->heap_slot;
	reply->context = request->context;
	reply->number = request->number;
	reply->subpipe = request->subpipe;
	reply->halts = request->halts;
}

void agx_control_limit_reply_encode(union agx_fw_control *record, u64 fragment_lane, u32 stamp)
{
	begin_record(record, AGX_CONTROL_LIMIT_REPLY);
	record->limit_reply.engine = AGX_ENGINE_FRAGMENT;
	record->limit_reply.record = fragment_lane;
	record->limit_reply.stamp = stamp;
}

bool agx_event_confirms_pool(const union agx_fw_event *event, const union agx_fw_control *request)
{
	const union agx_fw_event_pool_registered *answer = &event->pool_registered;

	return answer->context == request->register_pool.context && !answer->unk_08 &&
	       !memcmp(answer->what.bytes, request->register_pool.what.bytes, sizeof(answer->what));
}
