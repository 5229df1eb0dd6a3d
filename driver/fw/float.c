// SPDX-License-Identifier: GPL-2.0-or-later

#include "float.h"

#define F32_SIGN		0x80000000U
#define F32_INFINITY		0x7f800000U
#define F32_FRACTION_BITS	23
#define F32_HIDDEN_BIT		BIT(F32_FRACTION_BITS)
#define F32_BIAS		127
#define F32_MAX_EXPONENT	254

/* magnitude * 2^exponent */
struct unpacked {
	bool negative;
	u64 magnitude;
	int exponent;
};

static struct unpacked unpack(u32 bits)
{
	int biased = (bits & F32_INFINITY) >> F32_FRACTION_BITS;

	return (struct unpacked){
		.negative = bits & F32_SIGN,
		.magnitude = biased ? (bits & (F32_HIDDEN_BIT - 1)) | F32_HIDDEN_BIT : 0,
		.exponent = biased - F32_BIAS - F32_FRACTION_BITS,
	};
}

static struct unpacked unpack_int(s64 value)
{
	return (struct unpacked){
		.negative = value < 0,
		.magnitude = value < 0 ? -(u64)value : (u64)value,
	};
}

/* Moves the leading one of a non-zero value up to bit @top. */
static void normalize(struct unpacked *value, int top)
{
	int shift = top + 1 - fls64(value->magnitude);

	value->magnitude <<= shift;
	value->exponent -= shift;
}

static u32 pack(struct unpacked value)
{
	const int dropped_bits = 63 - F32_FRACTION_BITS;
	const u64 half = BIT_ULL(dropped_bits - 1);
	u32 sign = value.negative ? F32_SIGN : 0;
	u64 kept, dropped;
	int biased;

	if (!value.magnitude)
		return sign;

	normalize(&value, 63);
	kept = value.magnitude >> dropped_bits;
	dropped = value.magnitude & (2 * half - 1);
	biased = value.exponent + 63 + F32_BIAS;
	if (dropped > half || (dropped == half && (kept & 1)))
		kept++;
	if (kept == 2 * F32_HIDDEN_BIT)
		biased++;

	if (biased < 1)
		return sign;
	if (biased > F32_MAX_EXPONENT)
		return sign | F32_INFINITY;
	return sign | (u32)biased << F32_FRACTION_BITS | (kept & (F32_HIDDEN_BIT - 1));
}

/* The quotient has 32 bits or more; its last records any remainder, for rounding. */
static u32 divide(struct unpacked a, struct unpacked b)
{
	a.negative ^= b.negative;
	if (!a.magnitude)
		return pack(a);
	if (!b.magnitude)
		return F32_INFINITY;

	normalize(&a, 63);
	a.magnitude = a.magnitude / b.magnitude | (a.magnitude % b.magnitude != 0);
	a.exponent -= b.exponent;
	return pack(a);
}

/* @value as a signed multiple of 2^@exponent; the last bit records any loss. */
static s64 align(struct unpacked value, int exponent)
{
	int shift = value.exponent - exponent;
	s64 magnitude = shift >= 0 ? value.magnitude << shift : value.magnitude != 0;

	return value.negative ? -magnitude : magnitude;
}

u32 agx_f32_from_int(s64 value)
{
	return pack(unpack_int(value));
}

/* The nearest value to an exact fraction, which is how decimal constants are written. */
u32 agx_f32_ratio(s32 numerator, u32 denominator)
{
	return divide(unpack_int(numerator), unpack_int(denominator));
}

u32 agx_f32_sub(u32 a, u32 b)
{
	const int guard_bits = 32;
	struct unpacked x = unpack(a), y = unpack(b), difference;
	int exponent = (x.exponent > y.exponent ? x.exponent : y.exponent) - guard_bits;

	difference = unpack_int(align(x, exponent) - align(y, exponent));
	difference.exponent = exponent;
	if (!difference.magnitude)
		difference.negative = x.negative && !y.negative;
	return pack(difference);
}

u32 agx_f32_mul(u32 a, u32 b)
{
	struct unpacked x = unpack(a), y = unpack(b);

	x.negative ^= y.negative;
	x.magnitude *= y.magnitude;
	x.exponent += y.exponent;
	return pack(x);
}

u32 agx_f32_div(u32 a, u32 b)
{
	return divide(unpack(a), unpack(b));
}

bool agx_f32_is_finite(u32 value)
{
	return (value & F32_INFINITY) != F32_INFINITY;
}
