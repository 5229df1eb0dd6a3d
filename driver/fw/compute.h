/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_COMPUTE_H
#define AGX_FW_COMPUTE_H

#include "microseq.h"
#include "queue.h"

#define AGX_COMPUTE_REGISTERS	24

/* Each Work in flight has scratch memory of its own, in the client's context. */
union agx_fw_compute_scratch {
	AGX_SIZE(0x24000);
	AGX_AT(0x00000, u8 part_0[0xf400]);
	AGX_AT(0x0f400, u8 part_1[0xf400]);
	AGX_AT(0x1e800, u8 part_2[0x800]);
	AGX_AT(0x1f000, u8 part_3[0x1000]);
	AGX_AT(0x20000, u8 status[0x4000]);	/* zero for each Work */
};

AGX_CHECK_SIZE(union agx_fw_compute_scratch);

union agx_fw_compute_work {
	AGX_SIZE(0x8c0);
	AGX_AT(0x000, u32 type);
	AGX_AT(0x004, u64 serial);
	AGX_AT(0x00c, u32 context);
	AGX_AT(0x010, u64 notifier);
	AGX_AT(0x020, struct agx_fw_register registers[AGX_COMPUTE_REGISTERS]);
	AGX_AT(0x720, u64 registers_gpu);
	AGX_AT(0x728, u16 register_count);
	AGX_AT(0x72a, u16 register_bytes);
	AGX_AT(0x760, u64 microseq);
	AGX_AT(0x768, u32 microseq_size);
	AGX_AT(0x76c, u32 job_state);		/* firmware's */
	AGX_AT(0x798, u64 save_area);
	AGX_AT(0x7a0, u64 stream_last_word);
	AGX_AT(0x7c8, u64 engine_config);
	AGX_AT(0x7dc, u32 unk_7dc);		/* firmware's */
	AGX_AT(0x7e0, u32 identity_high);
	AGX_AT(0x7e8, u64 sampler_heap);
	AGX_AT(0x7f0, u32 sampler_count);
	AGX_AT(0x7f4, u32 sampler_limit);
	AGX_AT(0x800, u64 host_stamp);
	AGX_AT(0x808, u64 lane_stamp);
	AGX_AT(0x810, u32 stamp);
	AGX_AT(0x814, u32 event);
	/* The firmware writes back and drops its cached copy, so the memory can be reused. */
	AGX_AT(0x81c, u32 flush);
	AGX_AT(0x820, u32 work_id);
	AGX_AT(0x828, u32 ordinal);
	AGX_AT(0x82c, u64 time_note);		/* firmware's */
	AGX_AT(0x834, struct agx_fw_time_pair internal_destinations);
	AGX_AT(0x86a, u64 pool);
	AGX_AT(0x872, u8 pool_prepared);
	AGX_AT(0x874, u32 unk_874);
	AGX_AT(0x87c, u32 unk_87c);
	AGX_AT(0x88b, u8 unk_88b);
	AGX_AT(0x88c, u64 preemption_times);	/* firmware's */
	AGX_AT(0x89c, u64 second_time_note);	/* firmware's */
	AGX_AT(0x8ac, u32 flag);		/* firmware's */
};

AGX_CHECK_SIZE(union agx_fw_compute_work);

union agx_fw_op_start_compute {
	AGX_SIZE(0x1bc);
	AGX_AT(0x000, u32 op);
	AGX_AT(0x014, u64 registers);
	AGX_AT(0x01c, u64 stats);
	AGX_AT(0x024, u64 record);
	AGX_AT(0x02c, u32 context);
	AGX_AT(0x030, u32 unk_30);
	AGX_AT(0x034, u32 notifier_tag);
	AGX_AT(0x044, u64 job_state);
	AGX_AT(0x050, u32 work_id);
	AGX_AT(0x160, u64 pool);
	AGX_AT(0x178, u64 status);
	AGX_AT(0x188, u64 scratch[4]);
	AGX_AT(0x1a8, u64 flag);
	AGX_AT(0x1b0, u32 serial);
	AGX_AT(0x1b8, u32 event);
};

AGX_CHECK_SIZE(union agx_fw_op_start_compute);

union agx_fw_op_finish_compute {
	AGX_SIZE(0x7c);
	AGX_AT(0x00, u32 op);
	AGX_AT(0x04, u64 stats);
	AGX_AT(0x0c, u64 record);
	AGX_AT(0x14, u32 context);
	AGX_AT(0x18, u64 job_state);
	AGX_AT(0x24, u32 work_id);
	AGX_AT(0x2c, u64 lane_stamp);
	AGX_AT(0x34, u32 stamp);
	AGX_AT(0x5c, u64 pool_block);
	AGX_AT(0x64, s32 restart_offset);
	AGX_AT(0x69, u64 flag);
	AGX_AT(0x71, u64 preemption_times);
};

AGX_CHECK_SIZE(union agx_fw_op_finish_compute);

union agx_fw_compute_microseq {
	AGX_SIZE(0x300);
	AGX_AT(0x000, union agx_fw_op_start_compute start);
	AGX_AT(0x1bc, union agx_fw_timed_run run);
	AGX_AT(0x258, union agx_fw_op_finish_compute finish);
	AGX_AT(0x2d4, u32 end);
};

AGX_CHECK_SIZE(union agx_fw_compute_microseq);

/* The engine starts here, flushes its caches and jumps to the client's stream. */
struct agx_fw_compute_entry {
	u32 barrier;
	u32 jump_high;
	u32 jump_low;
} __packed;

union agx_fw_compute_save_area {
	AGX_SIZE(0x2000);
	AGX_AT(0x1480, u64 words[4]);
};

AGX_CHECK_SIZE(union agx_fw_compute_save_area);

/*
 * All of one Work. The firmware caches the first page, which the GPU reaches
 * through an alias. The second must be uncached: on hardware a cached host
 * stamp arrives after the wake-up, and a cached timestamp pair goes stale.
 */
union agx_fw_compute_slot {
	AGX_SIZE(0x8000);
	AGX_AT(0x0000, union agx_fw_compute_work work);
	AGX_AT(0x1000, union agx_fw_compute_microseq microseq);
	AGX_AT(0x1400, union agx_fw_notifier notifier);
	AGX_AT(0x1700, struct agx_fw_time_pair internal_times);	/* firmware's */
	AGX_AT(0x1800, u32 notifier_target);
	AGX_AT(0x1900, union agx_fw_wait_item waits[AGX_MAX_WAITS]);
	AGX_AT(0x1a00, struct agx_fw_compute_entry entry);
	AGX_AT(0x2000, union agx_fw_compute_save_area save_area);
	AGX_AT(0x4000, u32 host_stamp);				/* firmware's */
	AGX_AT(0x4040, struct agx_fw_time_pair user_destinations);
};

AGX_CHECK_SIZE(union agx_fw_compute_slot);

/* What user space asks for. The timestamps are firmware addresses, or 0. */
struct agx_compute_command {
	u64 stream;
	u64 stream_end;
	u64 sampler_heap;
	u32 sampler_count;
	struct agx_fw_time_pair times;
};

struct agx_compute_params {
	struct agx_compute_command command;
	/* Firmware addresses. */
	u64 slot;
	u64 record;
	u64 lane_stamp;
	u64 pool;
	u64 stats;
	/* GPU addresses. */
	u64 alias;
	u64 scratch;
	/* Compute Works on the device, this one included; earlier Works on the lane. */
	u64 serial;
	u32 ordinal;
	u32 context;
	u32 event;
	struct agx_waits waits;
};

void agx_compute_encode(union agx_fw_compute_slot *slot, const struct agx_compute_params *params);

#endif
