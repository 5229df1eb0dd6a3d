/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_TUNING_H
#define AGX_FW_TUNING_H

#include "property.h"

#define AGX_TICKS_PER_MS	24000
/* The firmware counts performance states in hundredths, and degrees too. */
#define AGX_ONE_STATE		100
#define AGX_ONE_DEGREE		100

/*
 * The values that the loader passes through from Apple's device tree, as
 * apple,sgx-*. Fields named ki and kp are gains, in binary32; those named
 * samples are filter lengths. Duty cycles are in hundredths of a state.
 */
struct agx_tuning {
	u32 period_ticks;
	u32 period_ms;
	/* In seconds, as binary32: from the whole milliseconds, and from the ticks. */
	u32 period_s;
	u32 exact_period_s;
	u32 no_gpc;
	u32 mcc_mask;
	struct {
		u32 min_duty, floor_mw, samples, ki, kp;
	} power;
	struct {
		u32 filter_ms, samples, ki, kp;
	} ppm;
	struct {
		u32 base_state, target, dead_zone, boost_target, boost_step;
		u32 floor, reset_iterations, drop_threshold;
		u32 samples[2], ki[2], kp[2];
	} load;
	struct {
		u32 samples[2], ki[2], kp[2];
		u32 idle_threshold, engage, engage_tolerance, reset, reset_tolerance;
	} se;
	struct {
		u32 target_samples, filter_ms, samples, min_duty, ki, kp;
	} average;
	struct {
		u32 release_celsius, delta_celsius, ki, kp;
	} die;
	struct {
		bool enabled;
		u32 input;
	} turbo;
};

int agx_tuning_parse(struct agx_tuning *tuning, struct agx_properties *props,
		     u32 states, u32 max_power_mw);

#endif
