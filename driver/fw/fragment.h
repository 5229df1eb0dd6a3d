/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_FRAGMENT_H
#define AGX_FW_FRAGMENT_H

#include "stage.h"

struct agx_fw_background {
	u64 resources;
	u64 address;
} __packed;

union agx_fw_end_of_tile {
	AGX_SIZE(0x10);
	AGX_AT(0x0, u32 resources);
	AGX_AT(0x8, u64 address);
};

AGX_CHECK_SIZE(union agx_fw_end_of_tile);

struct agx_fw_zls_buffer {
	u64 load;
	u64 stride;
	u64 metadata_stride;
	u64 store;
	u64 partial;
	u64 metadata;
} __packed;

/* Much of the register list again. The firmware sets up partial renders from this. */
union agx_fw_partial_render {
	AGX_SIZE(0x2b8);
	AGX_AT(0x000, u64 depth_biases);
	AGX_AT(0x010, u64 scissors);
	AGX_AT(0x020, u64 occlusion_results);
	AGX_AT(0x158, struct agx_fw_background background);
	AGX_AT(0x188, struct agx_fw_background partial_background);
	AGX_AT(0x198, u64 zls_control);
	AGX_AT(0x1a0, u64 zls_config);
	AGX_AT(0x1a8, struct agx_fw_zls_buffer depth);
	AGX_AT(0x1d8, struct agx_fw_zls_buffer stencil);
	AGX_AT(0x218, u32 tilebuffer);
	AGX_AT(0x220, u64 isp_control);
	AGX_AT(0x228, u64 framebuffer_size);
	AGX_AT(0x230, u64 auxiliary_config);
	AGX_AT(0x238, u64 tile_mode);
	AGX_AT(0x254, union agx_fw_end_of_tile end_of_tile);
	AGX_AT(0x274, union agx_fw_end_of_tile partial_end_of_tile);
	AGX_AT(0x288, u32 depth_clear);
	AGX_AT(0x28c, u32 stencil_clear);
	AGX_AT(0x290, u64 sample_size);
	AGX_AT(0x2b0, u64 zls_pixels);
};

AGX_CHECK_SIZE(union agx_fw_partial_render);

union agx_fw_fragment_work {
	AGX_SIZE(0xcc0);
	AGX_AT(0x000, u32 type);
	AGX_AT(0x004, u64 serial);
	AGX_AT(0x00c, u32 context);
	AGX_AT(0x014, u64 microseq);
	AGX_AT(0x01c, u32 microseq_size);
	AGX_AT(0x020, u64 notifier);
	AGX_AT(0x028, u64 heap);
	AGX_AT(0x030, u64 scene);
	AGX_AT(0x038, u64 blank);
	AGX_AT(0x040, u64 regions);
	AGX_AT(0x048, u64 sample_positions);
	AGX_AT(0x050, u32 samples);
	AGX_AT(0x054, u32 macro_size);
	AGX_AT(0x068, u32 merge_limit_x);
	AGX_AT(0x06c, u32 merge_limit_y);
	AGX_AT(0x078, u64 tiles);
	AGX_AT(0x080, union agx_fw_register_list registers);
	/* In the gap that the list leaves after its entries. */
	AGX_AT(0x680, u64 unk_680[4]);
	AGX_AT(0x7a0, union agx_fw_partial_render partial);
	AGX_AT(0xa58, u32 job_state);		/* firmware's */
	AGX_AT(0xb70, u32 busy);		/* firmware's */
	AGX_AT(0xb84, union agx_fw_stage_pass pass);
	AGX_AT(0xba4, u32 process_empty_tiles);
	AGX_AT(0xba8, u32 unk_ba8);
	AGX_AT(0xbac, u32 multisampled);
	AGX_AT(0xbb0, u32 flags[2]);		/* firmware's */
	AGX_AT(0xbc0, union agx_fw_stage_tail tail);
	AGX_AT(0xc84, u32 unk_c84);
};

AGX_CHECK_SIZE(union agx_fw_fragment_work);

union agx_fw_op_start_fragment {
	AGX_SIZE(0x1ec);
	AGX_AT(0x000, u32 op);
	AGX_AT(0x014, u64 registers);
	AGX_AT(0x01c, u64 scene);
	AGX_AT(0x024, u64 stats);
	AGX_AT(0x02c, u64 busy);
	AGX_AT(0x034, u64 overflows);
	AGX_AT(0x03c, u64 flags[2]);
	AGX_AT(0x04c, u64 record);
	AGX_AT(0x054, u64 work);
	AGX_AT(0x05c, u32 context);
	AGX_AT(0x060, u32 tiler_serial);
	AGX_AT(0x068, u64 heap_slot);
	AGX_AT(0x07c, u64 job_state);
	AGX_AT(0x084, u64 work_area);
	AGX_AT(0x0a0, u32 work_id);
	AGX_AT(0x1b0, union agx_fw_stage_launch launch);
};

AGX_CHECK_SIZE(union agx_fw_op_start_fragment);

union agx_fw_op_finish_fragment {
	AGX_SIZE(0xbc);
	AGX_AT(0x00, u32 op);
	AGX_AT(0x04, u32 work_id);
	AGX_AT(0x0c, u64 lane_stamp);
	AGX_AT(0x14, u32 stamp);
	AGX_AT(0x1c, u64 scene);
	AGX_AT(0x24, u64 heap);
	AGX_AT(0x2c, u32 unk_2c);
	AGX_AT(0x30, u64 stats);
	AGX_AT(0x38, u64 flags[2]);
	AGX_AT(0x48, u64 busy);
	AGX_AT(0x50, u64 record);
	AGX_AT(0x58, u64 work);
	AGX_AT(0x60, u32 context);
	AGX_AT(0x64, u64 job_state);
	AGX_AT(0x98, union agx_fw_stage_restart restart);
	AGX_AT(0xb1, u16 unk_b1);
};

AGX_CHECK_SIZE(union agx_fw_op_finish_fragment);

union agx_fw_fragment_microseq {
	AGX_SIZE(0x380);
	AGX_AT(0x000, union agx_fw_op_start_fragment start);
	AGX_AT(0x1ec, union agx_fw_timed_run run);
	AGX_AT(0x288, union agx_fw_op_finish_fragment finish);
	AGX_AT(0x344, u32 end);
};

AGX_CHECK_SIZE(union agx_fw_fragment_microseq);

#endif
