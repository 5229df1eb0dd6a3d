// SPDX-License-Identifier: GPL-2.0-or-later

#include "address.h"
#include "float.h"
#include "power.h"

#define LOWEST_STATE	AGX_ONE_STATE
#define LOAD_RANGE	95
#define UNLIMITED	65536
#define DIE_LIMIT	11000
#define DIE_SENSORS	(BIT(3) | BIT(4) | BIT(6) | BIT(8) | BIT(11) | BIT(13) | BIT(14))
#define TURBO_SAMPLES	200

static u32 f32(s64 value)
{
	return agx_f32_from_int(value);
}

/* The two weights of a smoothing filter. */
static u32 keep(u32 samples)
{
	return agx_f32_div(agx_f32_sub(f32(samples), f32(1)), f32(samples));
}

static u32 take(u32 samples)
{
	return agx_f32_div(f32(1), f32(samples));
}

static u32 top_state(const struct agx_board *board)
{
	return AGX_ONE_STATE * (board->states - 1);
}

static u32 base_state(const struct agx_board *board)
{
	return AGX_ONE_STATE * board->tuning.load.base_state;
}

static u32 key(const char *letters)
{
	return get_unaligned_be32(letters);
}

static void set_stage(union agx_fw_controller *c, int stage, u32 samples, u32 ki, u32 kp)
{
	c->keep[stage] = keep(samples);
	c->take[stage] = take(samples);
	c->ki[stage] = ki;
	c->kp[stage] = kp;
}

static void set_filter_time(union agx_fw_controller *c, int stage, u32 samples,
			    const struct agx_tuning *t)
{
	c->filter_ms[stage] = samples * t->period_ms;
	c->filter_ticks[stage] = (u64)samples * t->period_ms * AGX_TICKS_PER_MS;
}

static void set_output(union agx_fw_controller *c, u32 min, u32 max, u32 start)
{
	c->integral_max = f32(UNLIMITED);
	c->output_min = min;
	c->output_max = max;
	c->output_start = start;
}

static void encode_state_limits(union agx_fw_state_limits *limits, const struct agx_board *board)
{
	limits->start[0] = 1;
	limits->start[1] = 1;
	limits->base = base_state(board);
	limits->unk_18 = 1;
	limits->top = top_state(board);
	limits->lowest = LOWEST_STATE;
}

static void encode_states(union agx_fw_power *power, const struct agx_board *board)
{
	power->unk_10 = 4;
	power->unk_14 = f32(1);
	encode_state_limits(&power->limits_a, board);
	power->unk_60 = 4;
	power->unk_64 = f32(1);
	encode_state_limits(&power->limits_b, board);
	for (int i = 0; i < AGX_POWER_SCALES; i++)
		power->scales[i] = agx_power_state_scale();
}

static void encode_power_controller(union agx_fw_controller *c, const struct agx_board *board)
{
	const struct agx_tuning *t = &board->tuning;
	u32 top = top_state(board);

	c->unk_00 = 625;
	set_stage(c, 0, t->power.samples, t->power.ki, t->power.kp);
	set_output(c, t->power.min_duty, top, top);
	c->integral_min = f32(t->power.floor_mw);
	c->integral_max = f32(board->max_power_mw);
	c->output_scale = agx_f32_div(f32(-(s64)top), f32(board->max_power_mw));
	c->target = board->max_power_mw;
	c->state = top;
}

static void encode_ppm(union agx_fw_controller *c, const struct agx_board *board)
{
	const struct agx_tuning *t = &board->tuning;

	c->unk_00 = 4 * t->ppm.samples;
	set_stage(c, 0, t->ppm.samples, t->ppm.ki, t->ppm.kp);
	set_output(c, t->power.min_duty, top_state(board), 0);
	set_filter_time(c, 0, t->ppm.samples, t);
	c->filter_ms[0] = t->ppm.filter_ms;
	c->integral_min = f32(t->power.floor_mw);
	c->target = board->max_power_mw;
}

static void encode_load(union agx_fw_power *power, const struct agx_board *board)
{
	u32 top = top_state(board), base = base_state(board);
	const struct agx_tuning *t = &board->tuning;
	union agx_fw_controller *c = &power->load;

	power->load_target = t->load.target - t->load.dead_zone;
	power->load_boost_target = t->load.boost_target;
	power->load_boost_step = t->load.boost_step;
	power->load_reset_iterations = t->load.reset_iterations;

	c->unk_00 = 6;
	c->unk_04 = 1;
	c->drop_threshold = t->load.drop_threshold;
	for (int i = 0; i < 2; i++)
		set_stage(c, i, t->load.samples[i], t->load.ki[i], t->load.kp[i]);
	set_output(c, base, top, base);
	c->integral_min = f32(t->load.floor);
	c->integral_max = f32(LOAD_RANGE);
	c->output_scale = agx_f32_ratio(top - base, LOAD_RANGE);
	c->target = power->load_target;
	c->target_offset = t->load.dead_zone;
	c->state = base;
}

static void encode_output_limits(union agx_fw_power *power, const struct agx_board *board)
{
	for (size_t i = 0; i < ARRAY_SIZE(power->power_table); i++)
		power->power_table[i] = 0x7fff;

	power->unk_21f0 = f32(UNLIMITED);
	power->output_min = board->tuning.power.min_duty;
	power->output_min_f32 = f32(power->output_min);
	power->output_max = top_state(board);
	power->output_max_f32 = f32(power->output_max);
	power->output_max_mhz = board->ladders.fast_mhz[board->states - 1];
	power->unk_2218 = f32(100);
	power->output_keep = keep(5);
	power->output_take = take(5);
}

static void encode_die(union agx_fw_power *power, const struct agx_board *board)
{
	const struct agx_tuning *t = &board->tuning;
	union agx_fw_controller *c = &power->die;
	u32 top = top_state(board);

	power->die_sensors = DIE_SENSORS;
	power->die_release = AGX_ONE_DEGREE * t->die.release_celsius;

	c->unk_00 = 4;
	set_stage(c, 0, 1, t->die.ki, t->die.kp);
	set_output(c, t->power.min_duty, top, top);
	c->target_delta = AGX_ONE_DEGREE * t->die.delta_celsius;
	c->target = DIE_LIMIT;
	c->state = top;
}

/* The proven driver's outputs here do not depend on the number of states. */
static void encode_turbo(union agx_fw_power *power, const struct agx_board *board)
{
	union agx_fw_controller *c = &power->turbo;
	u32 input = board->tuning.turbo.input;

	power->turbo_enabled = board->tuning.turbo.enabled;
	power->turbo_input_kind = input == 1;
	power->turbo_samples = TURBO_SAMPLES;
	if (input == 0) {
		set_stage(c, 0, TURBO_SAMPLES, agx_f32_ratio(130, 100), f32(300));
		c->target = 9600;
		c->target_offset = 300;
	} else {
		set_stage(c, 0, TURBO_SAMPLES, agx_f32_ratio(115, 100), f32(250));
		c->target = input == 1 ? 0 : 10150;
		power->turbo_threshold = 700;
	}
	set_output(c, 900, 1000, 1000);
	c->output_scale = agx_f32_ratio(-100, UNLIMITED);
	c->unk_48 = f32(3000);
	c->state = 1000;
	power->unk_27d6 = f32(64);
	power->unk_27da = f32(UNLIMITED);
	power->unk_2870 = top_state(board);
}

static void encode_average(union agx_fw_power *power, const struct agx_board *board)
{
	const struct agx_tuning *t = &board->tuning;
	union agx_fw_controller *c = &power->average;
	u32 top = top_state(board);

	for (size_t i = 0; i < ARRAY_SIZE(power->goal_mw); i++)
		power->goal_mw[i] = board->max_power_mw;
	power->goal_keep = keep(t->average.target_samples);
	power->goal_take = take(t->average.target_samples);
	power->unk_28e4 = 4 * t->average.target_samples;
	power->goal_filter_ms = t->average.target_samples * t->period_ms;
	power->goal_filter_ticks = (u64)power->goal_filter_ms * AGX_TICKS_PER_MS;

	c->unk_00 = 4 * t->average.samples;
	set_stage(c, 0, t->average.samples, t->average.ki, t->average.kp);
	set_output(c, t->average.min_duty, top, top);
	set_filter_time(c, 0, t->average.samples, t);
	c->filter_ms[0] = t->average.filter_ms;
	c->unk_48 = f32(board->max_power_mw);
	c->target = board->max_power_mw;
	c->state = top;
}

static void encode_se(union agx_fw_power *power, const struct agx_board *board)
{
	const struct agx_tuning *t = &board->tuning;
	union agx_fw_controller *c = &power->se;

	power->se_period_us = 1000 * t->period_ms;
	power->se_samples_in_33ms = (33 + t->period_ms / 2) / t->period_ms;
	power->se_idle_threshold = t->se.idle_threshold;
	power->se_engage = t->se.engage;
	power->se_engage_tolerance = t->se.engage_tolerance;
	power->se_reset_tolerance = t->se.reset_tolerance;
	power->se_reset = t->se.reset;

	c->unk_00 = 50;
	c->unk_04 = 1;
	for (int i = 0; i < 2; i++) {
		set_stage(c, i, t->se.samples[i], t->se.ki[i], t->se.kp[i]);
		set_filter_time(c, i, t->se.samples[i], t);
	}
	set_output(c, LOWEST_STATE, top_state(board), base_state(board));
	c->unk_48 = f32(power->se_period_us);
	c->target = 1400;
	c->unk_74 = f32(UNLIMITED);
}

static void encode_unnamed(union agx_fw_power *power, const struct agx_board *board)
{
	union agx_fw_controller *c = &power->unk_controller;
	u32 top = top_state(board);

	set_output(&power->unk_limiter, board->tuning.power.min_duty, top, 0);

	c->unk_00 = 4;
	set_stage(c, 0, 32, f32(5), f32(15));
	set_output(c, top - AGX_ONE_STATE, top, top);
	c->target = top;
	c->state = top;
}

u32 agx_power_state_scale(void)
{
	return agx_f32_ratio(102, 100);
}

/* @power is zero. The firmware keeps a temperature at the address @temperature. */
void agx_power_encode(union agx_fw_power *power, const struct agx_board *board, u64 temperature)
{
	power->period_ticks[0] = board->tuning.period_ticks;
	power->period_ticks[1] = board->tuning.period_ticks;
	encode_states(power, board);
	encode_power_controller(&power->power, board);
	encode_ppm(&power->ppm, board);
	encode_load(power, board);
	encode_output_limits(power, board);
	encode_die(power, board);
	encode_turbo(power, board);
	encode_average(power, board);
	encode_se(power, board);
	encode_unnamed(power, board);

	power->temperature = temperature;
	power->extra = AGX_VA_POWER_EXTRA;
	power->key = key("g0TR");
	power->keys[0] = key("g0t0");
	power->keys[1] = key("g0t1");
	power->keys[2] = key("g0EB");
	power->keys[3] = key("g0EL");
	power->seed = board->seed;
}
