/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_TILER_H
#define AGX_FW_TILER_H

#include "stage.h"

union agx_fw_tiler_work {
	AGX_SIZE(0x940);
	AGX_AT(0x000, u32 type);
	AGX_AT(0x004, u64 serial);
	AGX_AT(0x00c, u32 context);
	AGX_AT(0x010, u64 notifier);
	AGX_AT(0x018, u64 heap_slot);
	AGX_AT(0x020, u64 heap);
	AGX_AT(0x028, u64 scene);
	AGX_AT(0x030, u64 blank);
	AGX_AT(0x040, union agx_fw_register_list registers);
	AGX_AT(0x760, u64 tails);
	AGX_AT(0x768, u64 tail_bytes);
	AGX_AT(0x770, u64 microseq);
	AGX_AT(0x778, u32 microseq_size);
	/* By these the firmware finds the fragment Work, for a partial render. */
	AGX_AT(0x77c, u32 fragment_event);
	AGX_AT(0x780, u32 fragment_stamp);
	AGX_AT(0x784, u32 job_state);		/* firmware's */
	AGX_AT(0x7a8, u64 save_area_offset);
	AGX_AT(0x83c, union agx_fw_stage_pass pass);
	AGX_AT(0x85c, u64 flag);		/* firmware's */
	AGX_AT(0x864, u8 ask_for_growth);
	AGX_AT(0x878, union agx_fw_stage_tail tail);
};

AGX_CHECK_SIZE(union agx_fw_tiler_work);

union agx_fw_op_start_tiler {
	AGX_SIZE(0x1cc);
	AGX_AT(0x000, u32 op);
	AGX_AT(0x014, u64 registers);
	AGX_AT(0x01c, u64 heap);
	AGX_AT(0x024, u64 scene);
	AGX_AT(0x02c, u64 stats);
	AGX_AT(0x034, u64 record);
	AGX_AT(0x03c, u64 flag);
	AGX_AT(0x044, u32 context);
	AGX_AT(0x048, u32 tiler_serial);
	AGX_AT(0x050, u64 heap_slot);
	AGX_AT(0x064, u64 job_state);
	AGX_AT(0x06c, u64 work_area);
	AGX_AT(0x07c, u32 work_id);
	AGX_AT(0x190, union agx_fw_stage_launch launch);
};

AGX_CHECK_SIZE(union agx_fw_op_start_tiler);

union agx_fw_op_finish_tiler {
	AGX_SIZE(0x94);
	AGX_AT(0x00, u32 op);
	AGX_AT(0x04, u64 scene);
	AGX_AT(0x0c, u64 heap);
	AGX_AT(0x14, u64 stats);
	AGX_AT(0x1c, u64 record);
	AGX_AT(0x24, u64 flag);
	AGX_AT(0x2c, u32 context);
	AGX_AT(0x34, u64 job_state);
	AGX_AT(0x40, u32 work_id);
	AGX_AT(0x48, u64 lane_stamp);
	AGX_AT(0x50, u32 stamp);
	AGX_AT(0x78, union agx_fw_stage_restart restart);
};

AGX_CHECK_SIZE(union agx_fw_op_finish_tiler);

union agx_fw_tiler_microseq {
	AGX_SIZE(0x300);
	AGX_AT(0x000, union agx_fw_op_start_tiler start);
	AGX_AT(0x1cc, union agx_fw_timed_run run);
	AGX_AT(0x268, union agx_fw_op_finish_tiler finish);
	AGX_AT(0x2fc, u32 end);
};

AGX_CHECK_SIZE(union agx_fw_tiler_microseq);

#endif
