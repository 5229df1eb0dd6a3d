/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_STAGE_H
#define AGX_FW_STAGE_H

/* What a render's two Works, the tiler's and the fragment engine's, have in common. */

#include "microseq.h"

#define AGX_STAGE_REGISTERS	128

union agx_fw_register_list {
	AGX_SIZE(0x720);
	AGX_AT(0x000, struct agx_fw_register entries[AGX_STAGE_REGISTERS]);
	AGX_AT(0x700, u64 entries_gpu);
	AGX_AT(0x708, u16 count);
	AGX_AT(0x70a, u16 size);
};

AGX_CHECK_SIZE(union agx_fw_register_list);

union agx_fw_stage_pass {
	AGX_SIZE(0x20);
	AGX_AT(0x00, u32 unk_00);		/* firmware's */
	AGX_AT(0x04, u64 id);
	AGX_AT(0x0c, u32 unk_0c);
	AGX_AT(0x10, u64 sampler_heap);
	AGX_AT(0x18, u32 sampler_count);
	AGX_AT(0x1c, u32 sampler_limit);
};

AGX_CHECK_SIZE(union agx_fw_stage_pass);

/* Both Works end with this. */
union agx_fw_stage_tail {
	AGX_SIZE(0xc4);
	AGX_AT(0x00, u64 host_stamp);
	AGX_AT(0x08, u64 lane_stamp);
	AGX_AT(0x10, u32 stamp);
	AGX_AT(0x14, u32 event);
	/* The firmware writes back and drops its cached copy, so the memory can be reused. */
	AGX_AT(0x1c, u32 flush);
	AGX_AT(0x20, u32 work_id);
	AGX_AT(0x28, u64 last_layer);
	AGX_AT(0x30, u8 work_area[0x18]);	/* firmware's */
	AGX_AT(0x48, u64 time_note);		/* firmware's */
	AGX_AT(0x50, struct agx_fw_time_pair internal_destinations);
	AGX_AT(0x60, struct agx_fw_time_pair user_destinations);
	AGX_AT(0x86, u64 pool);
	AGX_AT(0x8e, u8 pool_prepared);
	AGX_AT(0x8f, u64 unk_8f);
	AGX_AT(0x97, u64 status_record);
	AGX_AT(0x9f, u8 unk_9f);
	AGX_AT(0xa0, u8 preemption_times[0x10]);	/* firmware's */
	AGX_AT(0xb0, u64 second_time_note);	/* firmware's */
};

AGX_CHECK_SIZE(union agx_fw_stage_tail);

/* Both start operations end with this, and the finish operations point back at it. */
union agx_fw_stage_launch {
	AGX_SIZE(0x3c);
	AGX_AT(0x00, u64 pool);
	AGX_AT(0x18, u64 status_page);
	AGX_AT(0x28, u64 unk_28);
	AGX_AT(0x30, u32 event);
	AGX_AT(0x34, u32 unk_34);
};

AGX_CHECK_SIZE(union agx_fw_stage_launch);

/* Both finish operations end with this. */
union agx_fw_stage_restart {
	AGX_SIZE(0x16);
	AGX_AT(0x00, u64 launch);
	/* Back to the start operation, for a stage that was only interrupted. */
	AGX_AT(0x08, s32 offset);
	AGX_AT(0x0d, u64 preemption_times);
	AGX_AT(0x15, u8 unk_15);
};

AGX_CHECK_SIZE(union agx_fw_stage_restart);

/* The firmware keeps a stage's status in the first record, or the second if it is layered. */
struct agx_fw_stage_records {
	u8 records[2][0x40];
};

#endif
