// SPDX-License-Identifier: GPL-2.0-or-later

#include "float.h"
#include "tuning.h"

#define SGX(name)		"apple,sgx-" name
#define PERIOD_TICKS		SGX("gpu-pwr-sample-period-aic-clks")
#define PERIOD_MS		SGX("gpu-power-sample-period")
#define AVERAGE_MS		SGX("gpu-avg-power-filter-tc-ms")
#define AVERAGE_SAMPLES		SGX("gpu-avg-power-input-filter-tc")
#define AVERAGE_KI_PER_S	SGX("gpu-avg-power-ki-only")
#define AVERAGE_KI		SGX("gpu-avg-power-ki")
#define TURBO_INPUT		SGX("gpu-turbo-controller-input")

#define DEFAULT_AVERAGE_MS	248
#define MAX_BASE_STATE		10
#define MAX_LOAD_FLOOR		95
/* The firmware takes lengths of time as 32-bit counts of ticks. */
#define MAX_MS			(U32_MAX / AGX_TICKS_PER_MS)

/* What decides the values that a property may have, and how it is converted. */
enum kind {
	ANY,
	NONZERO,
	PERCENT,
	CELSIUS,
	DUTY,
	BASE_STATE,
	MILLIWATTS,
	DEAD_ZONE,
	LOAD_FLOOR,
	FILTER_MS,
	FILTER_SAMPLES,
	GAIN,
	GAIN_PER_S,
	GAIN_PER_EXACT_S,
};

struct tunable {
	const char *name;
	size_t offset;
	enum kind kind;
	/* The default; for a gain, over @denominator. */
	s32 fallback;
	u32 denominator;
};

#define AT(field)	offsetof(struct agx_tuning, field)

static const struct tunable tunables[] = {
	{ SGX("no-gpc"), AT(no_gpc), ANY, 0, 1 },
	{ SGX("active-mcc-bit-vector"), AT(mcc_mask), NONZERO, 3, 1 },
	{ SGX("gpu-pwr-min-duty-cycle"), AT(power.min_duty), DUTY, 40, 1 },
	{ SGX("gpu-pwr-integral-min-clamp"), AT(power.floor_mw), MILLIWATTS, 0, 1 },
	{ SGX("gpu-pwr-filter-time-constant"), AT(power.samples), NONZERO, 313, 1 },
	{ SGX("gpu-pwr-integral-gain"), AT(power.ki), GAIN, 202129, 10000000 },
	{ SGX("gpu-pwr-proportional-gain"), AT(power.kp), GAIN, 52831855, 10000000 },
	{ SGX("gpu-ppm-filter-time-constant-ms"), AT(ppm.filter_ms), FILTER_MS, 16, 1 },
	{ SGX("gpu-ppm-ki"), AT(ppm.ki), GAIN_PER_S, 150, 1 },
	{ SGX("gpu-ppm-kp"), AT(ppm.kp), GAIN, 25, 100 },
	{ SGX("gpu-perf-base-pstate"), AT(load.base_state), BASE_STATE, 1, 1 },
	{ SGX("gpu-perf-tgt-utilization"), AT(load.target), PERCENT, 85, 1 },
	{ SGX("gpu-perf-dz"), AT(load.dead_zone), DEAD_ZONE, 0, 1 },
	{ SGX("gpu-perf-boost-min-util"), AT(load.boost_target), PERCENT, 95, 1 },
	{ SGX("gpu-perf-boost-ce-step"), AT(load.boost_step), ANY, 50, 1 },
	{ SGX("gpu-perf-integral-min-clamp"), AT(load.floor), LOAD_FLOOR, 0, 1 },
	{ SGX("gpu-perf-reset-iters"), AT(load.reset_iterations), ANY, 6, 1 },
	{ SGX("gpu-perf-filter-drop-threshold"), AT(load.drop_threshold), ANY, 0, 1 },
	{ SGX("gpu-perf-filter-time-constant"), AT(load.samples[0]), NONZERO, 5, 1 },
	{ SGX("gpu-perf-filter-time-constant2"), AT(load.samples[1]), NONZERO, 200, 1 },
	{ SGX("gpu-perf-integral-gain"), AT(load.ki[0]), GAIN, 7975, 10000 },
	{ SGX("gpu-perf-integral-gain2"), AT(load.ki[1]), GAIN, 7975, 10000 },
	{ SGX("gpu-perf-proportional-gain"), AT(load.kp[0]), GAIN, 54, 10 },
	{ SGX("gpu-perf-proportional-gain2"), AT(load.kp[1]), GAIN, 54, 10 },
	{ SGX("gpu-se-filter-time-constant"), AT(se.samples[0]), FILTER_SAMPLES, 9, 1 },
	{ SGX("gpu-se-filter-time-constant-1"), AT(se.samples[1]), FILTER_SAMPLES, 3, 1 },
	{ SGX("gpu-se-ki"), AT(se.ki[0]), GAIN_PER_S, -50, 1 },
	{ SGX("gpu-se-ki-1"), AT(se.ki[1]), GAIN_PER_S, -100, 1 },
	{ SGX("gpu-se-kp"), AT(se.kp[0]), GAIN, -5, 1 },
	{ SGX("gpu-se-kp-1"), AT(se.kp[1]), GAIN, -5, 1 },
	{ SGX("gpu-se-inactive-threshold"), AT(se.idle_threshold), ANY, 2500, 1 },
	{ SGX("gpu-se-engagement-criteria"), AT(se.engage), ANY, 600, 1 },
	{ SGX("gpu-se-engagement-tolerance"), AT(se.engage_tolerance), ANY, 2, 1 },
	{ SGX("gpu-se-reset-tolerance"), AT(se.reset_tolerance), ANY, 4, 1 },
	{ SGX("gpu-se-reset-criteria"), AT(se.reset), ANY, 50, 1 },
	{ SGX("gpu-avg-power-target-filter-tc"), AT(average.target_samples), FILTER_SAMPLES, 1, 1 },
	{ SGX("gpu-avg-power-kp"), AT(average.kp), GAIN, 242, 100 },
	{ SGX("gpu-avg-power-min-duty-cycle"), AT(average.min_duty), DUTY, 40, 1 },
	{ SGX("gpu-fast-die0-release-temp"), AT(die.release_celsius), CELSIUS, 80, 1 },
	{ SGX("gpu-fast-die0-prop-tgt-delta"), AT(die.delta_celsius), CELSIUS, 0, 1 },
	{ SGX("gpu-fast-die0-integral-gain"), AT(die.ki), GAIN_PER_EXACT_S, 200, 1 },
	{ SGX("gpu-fast-die0-proportional-gain"), AT(die.kp), GAIN, 120, 1 },
	{ TURBO_INPUT, AT(turbo.input), ANY, 2, 1 },
};

/* The average-power controller's filter and gain can each be given in two ways. */
static const struct tunable average_ms = {
	AVERAGE_MS, AT(average.filter_ms), FILTER_MS, DEFAULT_AVERAGE_MS, 1
};

static const struct tunable average_samples = {
	AVERAGE_SAMPLES, AT(average.samples), FILTER_SAMPLES, 0, 1
};

static const struct tunable average_ki_per_s = {
	AVERAGE_KI_PER_S, AT(average.ki), GAIN_PER_S, 16875, 1000
};

static const struct tunable average_ki = { AVERAGE_KI, AT(average.ki), GAIN, 0, 1 };

struct parser {
	struct agx_tuning *tuning;
	struct agx_properties *props;
	u32 top_state;
	u32 max_power_mw;
};

struct bounds {
	u32 least, most;
};

/* Leaves *@value alone if the property is absent. These are little-endian, unlike cells. */
static int read_word(struct parser *p, const char *name, u32 *value)
{
	const void *bytes;
	int length;

	bytes = p->props->get(p->props->node, name, &length);
	if (!bytes)
		return 0;
	if (length != 4)
		return agx_properties_refuse(p->props, "%s has %d bytes, not 4", name, length);

	*value = get_unaligned_le32(bytes);
	return 0;
}

static int read_integer(struct parser *p, const char *name, struct bounds bounds, u32 *value)
{
	return read_word(p, name, value) ?:
	       agx_property_check_range(p->props, name, *value, bounds.least, bounds.most);
}

static struct bounds bounds_of(const struct parser *p, enum kind kind)
{
	u32 period_ms = p->tuning->period_ms;
	u32 most_samples = MAX_MS / period_ms;

	switch (kind) {
	case NONZERO:
		return (struct bounds){ 1, U32_MAX };
	case PERCENT:
		return (struct bounds){ 0, 100 };
	case CELSIUS:
		return (struct bounds){ 0, U32_MAX / AGX_ONE_DEGREE };
	case DUTY:
		return (struct bounds){ 0, AGX_ONE_STATE * p->top_state };
	case BASE_STATE:
		if (p->top_state < MAX_BASE_STATE)
			return (struct bounds){ 1, p->top_state };
		return (struct bounds){ 1, MAX_BASE_STATE };
	case MILLIWATTS:
		return (struct bounds){ 0, p->max_power_mw };
	case DEAD_ZONE:
		return (struct bounds){ 0, p->tuning->load.target };
	case LOAD_FLOOR:
		return (struct bounds){ 0, MAX_LOAD_FLOOR };
	case FILTER_MS:
		return (struct bounds){ period_ms, (most_samples + 1) * period_ms - 1 };
	case FILTER_SAMPLES:
		return (struct bounds){ 1, most_samples };
	default:
		return (struct bounds){ 0, U32_MAX };
	}
}

/* Gains given per second are kept per sample. */
static int read_gain(struct parser *p, const struct tunable *tunable, u32 *gain)
{
	int err;

	*gain = agx_f32_ratio(tunable->fallback, tunable->denominator);
	err = read_word(p, tunable->name, gain);
	if (err)
		return err;
	if (!agx_f32_is_finite(*gain))
		return agx_properties_refuse(p->props, "%s is not a finite number", tunable->name);

	if (tunable->kind == GAIN_PER_S)
		*gain = agx_f32_mul(*gain, p->tuning->period_s);
	else if (tunable->kind == GAIN_PER_EXACT_S)
		*gain = agx_f32_mul(*gain, p->tuning->exact_period_s);
	if (!agx_f32_is_finite(*gain))
		return agx_properties_refuse(p->props, "%s overflows in one sample period",
					     tunable->name);
	return 0;
}

static int read_tunable(struct parser *p, const struct tunable *tunable)
{
	u32 *value = (u32 *)((u8 *)p->tuning + tunable->offset);

	if (tunable->kind >= GAIN)
		return read_gain(p, tunable, value);

	*value = tunable->fallback;
	return read_integer(p, tunable->name, bounds_of(p, tunable->kind), value);
}

static int read_period(struct parser *p)
{
	struct agx_tuning *t = p->tuning;
	u32 exact_ms;
	int err;

	if (agx_property_exists(p->props, PERIOD_TICKS)) {
		err = read_integer(p, PERIOD_TICKS, (struct bounds){ AGX_TICKS_PER_MS, U32_MAX },
				   &t->period_ticks);
	} else if (agx_property_exists(p->props, PERIOD_MS)) {
		err = read_integer(p, PERIOD_MS, (struct bounds){ 1, MAX_MS }, &t->period_ms);
		t->period_ticks = t->period_ms * AGX_TICKS_PER_MS;
	} else {
		err = agx_properties_refuse(p->props, "%s and %s are both missing",
					    PERIOD_TICKS, PERIOD_MS);
	}
	if (err)
		return err;

	t->period_ms = t->period_ticks / AGX_TICKS_PER_MS;
	t->period_s = agx_f32_ratio(t->period_ms, 1000);
	exact_ms = agx_f32_div(agx_f32_from_int(t->period_ticks),
			       agx_f32_from_int(AGX_TICKS_PER_MS));
	t->exact_period_s = agx_f32_div(exact_ms, agx_f32_from_int(1000));
	return 0;
}

static int read_average(struct parser *p)
{
	bool has_ms = agx_property_exists(p->props, AVERAGE_MS);
	bool in_samples = !has_ms && agx_property_exists(p->props, AVERAGE_SAMPLES);
	bool per_sample = agx_property_exists(p->props, AVERAGE_KI) &&
			  !agx_property_exists(p->props, AVERAGE_KI_PER_S);
	struct agx_tuning *t = p->tuning;
	int err;

	err = read_tunable(p, in_samples ? &average_samples : &average_ms);
	if (err)
		return err;
	if (!in_samples)
		t->average.samples = t->average.filter_ms / t->period_ms;
	if (!has_ms)
		t->average.filter_ms = t->average.samples * t->period_ms;

	return read_tunable(p, per_sample ? &average_ki : &average_ki_per_s);
}

int agx_tuning_parse(struct agx_tuning *tuning, struct agx_properties *props,
		     u32 states, u32 max_power_mw)
{
	struct parser p = { tuning, props, states - 1, max_power_mw };
	int err = read_period(&p);

	for (size_t i = 0; !err && i < ARRAY_SIZE(tunables); i++)
		err = read_tunable(&p, &tunables[i]);
	if (err)
		return err;

	tuning->ppm.samples = tuning->ppm.filter_ms / tuning->period_ms;
	tuning->turbo.enabled = agx_property_exists(props, TURBO_INPUT);
	return read_average(&p);
}
