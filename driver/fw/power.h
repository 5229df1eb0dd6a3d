/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_POWER_H
#define AGX_FW_POWER_H

#include "board.h"
#include "layout.h"

/*
 * The configuration of the firmware's power management. The values are proven
 * on hardware; the names are inferred from the properties that feed them.
 * Performance states are in hundredths. "f32" marks binary32 bit patterns.
 */

/* Entries in the table of scales, whatever the number of states. */
#define AGX_POWER_SCALES	11

/* A PI controller behind one or two smoothing filters. */
union agx_fw_controller {
	AGX_SIZE(0x84);
	AGX_AT(0x00, u32 unk_00);
	AGX_AT(0x04, u32 unk_04);
	AGX_AT(0x08, u32 drop_threshold);
	AGX_AT(0x0c, u32 keep[2]);		/* f32 */
	AGX_AT(0x14, u32 take[2]);		/* f32 */
	AGX_AT(0x1c, u32 ki[2]);		/* f32 */
	AGX_AT(0x24, u32 integral_min);		/* f32 */
	AGX_AT(0x28, u32 integral_max);		/* f32 */
	AGX_AT(0x2c, u32 kp[2]);		/* f32 */
	AGX_AT(0x34, u32 output_scale);		/* f32 */
	AGX_AT(0x38, u32 output_min);
	AGX_AT(0x3c, u32 output_max);
	AGX_AT(0x40, u32 output_start);
	AGX_AT(0x44, u32 target_delta);
	AGX_AT(0x48, u32 unk_48);		/* f32 */
	AGX_AT(0x4c, u32 target);
	AGX_AT(0x54, u32 target_offset);
	AGX_AT(0x58, u32 filter_ms[2]);
	AGX_AT(0x60, u64 filter_ticks[2]);
	AGX_AT(0x74, u32 unk_74);		/* f32 */
	AGX_AT(0x80, u32 state);
};

AGX_CHECK_SIZE(union agx_fw_controller);

union agx_fw_state_limits {
	AGX_SIZE(0x28);
	AGX_AT(0x00, u32 start[2]);
	AGX_AT(0x14, u32 base);
	AGX_AT(0x18, u32 unk_18);
	AGX_AT(0x1c, u32 top);
	AGX_AT(0x24, u32 lowest);
};

AGX_CHECK_SIZE(union agx_fw_state_limits);

union agx_fw_power {
	AGX_SIZE(0x6578);
	AGX_AT(0x0004, u32 period_ticks[2]);
	AGX_AT(0x0010, u32 unk_10);
	AGX_AT(0x0014, u32 unk_14);		/* f32 */
	AGX_AT(0x002c, union agx_fw_state_limits limits_a);
	AGX_AT(0x0060, u32 unk_60);
	AGX_AT(0x0064, u32 unk_64);		/* f32 */
	AGX_AT(0x006c, union agx_fw_state_limits limits_b);
	AGX_AT(0x00c0, u32 scales[AGX_POWER_SCALES]);	/* f32 */

	AGX_AT(0x09b8, union agx_fw_controller power);
	AGX_AT(0x0a70, union agx_fw_controller ppm);

	AGX_AT(0x0b28, u32 load_target);
	AGX_AT(0x0b30, u32 load_boost_target);
	AGX_AT(0x0b34, u32 load_boost_step);
	AGX_AT(0x0b38, u32 load_reset_iterations);
	AGX_AT(0x0b40, union agx_fw_controller load);

	AGX_AT(0x1bef, u16 power_table[16 * 32]);

	AGX_AT(0x21f0, u32 unk_21f0);		/* f32 */
	AGX_AT(0x21f4, u32 output_min_f32);
	AGX_AT(0x21f8, u32 output_max_f32);
	AGX_AT(0x21fc, u32 output_max_mhz);
	AGX_AT(0x2210, u32 output_min);
	AGX_AT(0x2218, u32 unk_2218);		/* f32 */
	AGX_AT(0x221c, u32 output_max);
	AGX_AT(0x2224, u32 output_keep);	/* f32 */
	AGX_AT(0x2228, u32 output_take);	/* f32 */

	/* Temperatures are in hundredths of a degree Celsius. */
	AGX_AT(0x2268, u64 die_sensors);
	AGX_AT(0x2270, u32 die_release);
	AGX_AT(0x2278, union agx_fw_controller die);

	AGX_AT(0x2518, u8 turbo_enabled);
	AGX_AT(0x2519, u8 turbo_input_kind);
	AGX_AT(0x271e, union agx_fw_controller turbo);
	AGX_AT(0x27ba, u32 turbo_samples);
	AGX_AT(0x27d2, u32 turbo_threshold);
	AGX_AT(0x27d6, u32 unk_27d6);		/* f32 */
	AGX_AT(0x27da, u32 unk_27da);		/* f32 */
	AGX_AT(0x2870, u32 unk_2870);

	AGX_AT(0x28c8, u32 goal_mw[3]);
	AGX_AT(0x28dc, u32 goal_keep);		/* f32 */
	AGX_AT(0x28e0, u32 goal_take);		/* f32 */
	AGX_AT(0x28e4, u32 unk_28e4);
	AGX_AT(0x28e8, u32 goal_filter_ms);
	AGX_AT(0x28ec, u64 goal_filter_ticks);
	AGX_AT(0x29bc, union agx_fw_controller average);

	AGX_AT(0x2b4c, union agx_fw_controller se);
	AGX_AT(0x2be8, u32 se_period_us);
	AGX_AT(0x2bec, u32 se_samples_in_33ms);
	AGX_AT(0x2bf0, u32 se_idle_threshold);
	AGX_AT(0x2bf4, u32 se_engage);
	AGX_AT(0x2bf8, u32 se_engage_tolerance);
	AGX_AT(0x2bfc, u32 se_reset_tolerance);
	AGX_AT(0x2c00, u32 se_reset);

	AGX_AT(0x2c08, union agx_fw_controller unk_limiter);
	AGX_AT(0x2e2c, union agx_fw_controller unk_controller);

	AGX_AT(0x3b50, u64 temperature);
	AGX_AT(0x6318, u64 extra);
	AGX_AT(0x6320, u32 key);
	AGX_AT(0x6388, u32 keys[4]);
	AGX_AT(0x63d4, u32 seed);
};

AGX_CHECK_SIZE(union agx_fw_power);

u32 agx_power_state_scale(void);
void agx_power_encode(union agx_fw_power *power, const struct agx_board *board, u64 temperature);

#endif
