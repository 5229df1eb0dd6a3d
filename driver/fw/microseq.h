/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_MICROSEQ_H
#define AGX_FW_MICROSEQ_H

#include "layout.h"

/* A Work names a short program that the firmware runs for it: its microsequence. */

#define AGX_OP_WAIT_IDLE	0x00000001
#define AGX_OP_END_TIMESTAMP	0x00000003
#define AGX_OP_START_TILER	0x00000005
#define AGX_OP_FINISH_TILER	0x00000006
#define AGX_OP_START_FRAGMENT	0x00000007
#define AGX_OP_FINISH_FRAGMENT	0x00000008
#define AGX_OP_START_COMPUTE	0x0000000b
#define AGX_OP_FINISH_COMPUTE	0x0000000c
#define AGX_OP_END		0x40000002
#define AGX_OP_START_TIMESTAMP	0x80000003

union agx_fw_op_timestamp {
	AGX_SIZE(0x4c);
	AGX_AT(0x00, u32 op);
	AGX_AT(0x04, u64 time_note);
	AGX_AT(0x0c, u64 internal_pair);
	/* The member of that pair which says where this time goes. */
	AGX_AT(0x14, u64 internal_destination);
	AGX_AT(0x1c, u64 record);
	AGX_AT(0x24, u64 user_pair);
	AGX_AT(0x2c, u64 second_time_note);
	AGX_AT(0x34, u64 unk_34);
	AGX_AT(0x44, u32 work_id);
};

AGX_CHECK_SIZE(union agx_fw_op_timestamp);

/* What every microsequence has between its start and finish operations. */
union agx_fw_timed_run {
	AGX_SIZE(0x9c);
	AGX_AT(0x00, union agx_fw_op_timestamp start_time);
	AGX_AT(0x4c, u32 wait);
	AGX_AT(0x50, union agx_fw_op_timestamp end_time);
};

AGX_CHECK_SIZE(union agx_fw_timed_run);

/* One for the start of a Work, and one for its end. */
struct agx_fw_time_pair {
	u64 start;
	u64 end;
} __packed;

static inline bool agx_times_wanted(struct agx_fw_time_pair destinations)
{
	return destinations.start || destinations.end;
}

/* An entry of a Work's register list. */
struct agx_fw_register {
	u32 number;
	u64 value;
} __packed;

/* The firmware addresses that a Work's timestamp operations name. @user_pair can be 0. */
struct agx_timed_work {
	u64 time_note;
	u64 second_time_note;
	u64 internal_pair;
	u64 user_pair;
	u64 unknown_word;
	u64 record;
	u32 work_id;
};

/* What a Work carries beside the number of its samplers. */
static inline u32 agx_sampler_limit(u32 samplers)
{
	return samplers ? samplers + 1 : 0;
}

void agx_timed_run_encode(union agx_fw_timed_run *run, const struct agx_timed_work *work);

#endif
