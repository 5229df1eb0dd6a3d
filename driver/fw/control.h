/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_CONTROL_H
#define AGX_FW_CONTROL_H

#include "queue.h"

enum agx_control_op {
	AGX_CONTROL_GROW_REPLY = 0x08,
	AGX_CONTROL_LIMIT_REPLY = 0x09,
	AGX_CONTROL_RELEASE_CONTEXT = 0x14,
	AGX_CONTROL_START = 0x16,
	AGX_CONTROL_REGISTER_POOL = 0x20,
};

/* Names a pool and its table of blocks, in the request and in the event that answers it. */
union agx_fw_pool_registration {
	AGX_SIZE(0x1c);
	AGX_AT(0x00, u64 pool);
	AGX_AT(0x08, u64 table[2]);
	AGX_AT(0x18, u32 table_length);
};

AGX_CHECK_SIZE(union agx_fw_pool_registration);

union agx_fw_control_register_pool {
	AGX_SIZE(0x40);
	AGX_AT(0x04, u32 context);
	AGX_AT(0x08, u32 unk_08);
	AGX_AT(0x14, union agx_fw_pool_registration what);
	AGX_AT(0x34, u32 unk_34);
};

AGX_CHECK_SIZE(union agx_fw_control_register_pool);

/* Repeats the bytes that the firmware keeps in the scheduling context. */
union agx_fw_control_release_context {
	AGX_SIZE(0x40);
	AGX_AT(0x08, u8 unk_26);
	AGX_AT(0x09, u8 table_index[2]);
	AGX_AT(0x0b, u8 unk_04);
	AGX_AT(0x0c, u64 sched_context);
};

AGX_CHECK_SIZE(union agx_fw_control_release_context);

/* Repeats the request, with the heap and the context the other way round. */
union agx_fw_control_grow_reply {
	AGX_SIZE(0x40);
	AGX_AT(0x04, u32 granted);
	AGX_AT(0x08, u32 heap_slot);
	AGX_AT(0x0c, u32 context);
	AGX_AT(0x10, u32 number);
	AGX_AT(0x14, u32 subpipe);
	AGX_AT(0x18, u64 halts);
};

AGX_CHECK_SIZE(union agx_fw_control_grow_reply);

union agx_fw_control_limit_reply {
	AGX_SIZE(0x40);
	AGX_AT(0x04, u32 engine);
	AGX_AT(0x08, u64 record);
	AGX_AT(0x10, u32 stamp);
};

AGX_CHECK_SIZE(union agx_fw_control_limit_reply);

/* A record of the control ring. */
union agx_fw_control {
	AGX_SIZE(0x40);
	AGX_AT(0x00, u32 op);
	union agx_fw_control_grow_reply grow_reply;
	union agx_fw_control_limit_reply limit_reply;
	union agx_fw_control_register_pool register_pool;
	union agx_fw_control_release_context release_context;
};

AGX_CHECK_SIZE(union agx_fw_control);

enum agx_event_type {
	AGX_EVENT_FAULT = 0,
	AGX_EVENT_COMPLETION = 1,
	AGX_EVENT_TIMEOUT = 4,
	AGX_EVENT_GROW = 6,
	AGX_EVENT_MEMORY_LIMIT = 7,
	AGX_EVENT_POOL_REGISTERED = 13,
};

#define AGX_SUBPIPES	64

/* A heap is short of pages. The request does not say by how many. */
union agx_fw_event_grow {
	AGX_SIZE(0x48);
	AGX_AT(0x04, u32 context);
	AGX_AT(0x08, u32 heap_slot);
	/* Of replies to this heap's requests so far. */
	AGX_AT(0x0c, u32 number);
	AGX_AT(0x10, u32 subpipe);
	AGX_AT(0x14, u64 halts);
};

AGX_CHECK_SIZE(union agx_fw_event_grow);

/* After a refusal: a render cannot be finished in the heap that it has. */
union agx_fw_event_memory_limit {
	AGX_SIZE(0x48);
	AGX_AT(0x04, u32 unk_04);
	AGX_AT(0x08, u32 engine);
	AGX_AT(0x0c, u32 event);
	AGX_AT(0x10, u32 stamp);
};

AGX_CHECK_SIZE(union agx_fw_event_memory_limit);

union agx_fw_event_pool_registered {
	AGX_SIZE(0x48);
	AGX_AT(0x04, u32 context);
	AGX_AT(0x08, u32 unk_08);
	AGX_AT(0x0c, union agx_fw_pool_registration what);
};

AGX_CHECK_SIZE(union agx_fw_event_pool_registered);

/* A record of the event ring. Bytes that its type does not use can hold anything. */
union agx_fw_event {
	AGX_SIZE(0x48);
	AGX_AT(0x00, u32 type);
	AGX_AT(0x0c, s32 timed_out_event);
	union agx_fw_event_grow grow;
	union agx_fw_event_memory_limit memory_limit;
	union agx_fw_event_pool_registered pool_registered;
};

AGX_CHECK_SIZE(union agx_fw_event);

void agx_control_start_encode(union agx_fw_control *record);
void agx_control_register_pool_encode(union agx_fw_control *record, u64 pool, u64 table,
				      u32 blocks);
void agx_control_release_context_encode(union agx_fw_control *record, u64 address,
					const union agx_fw_sched_context *context);
void agx_control_grow_reply_encode(union agx_fw_control *record,
				   const union agx_fw_event_grow *request, bool granted);
void agx_control_limit_reply_encode(union agx_fw_control *record, u64 fragment_lane, u32 stamp);
bool agx_event_confirms_pool(const union agx_fw_event *event, const union agx_fw_control *request);

#endif
