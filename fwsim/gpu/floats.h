/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The GPU's float rules, on raw bits. They do not use the host's flush-to-zero mode, because hosts
 * differ in what it means.
 */
#ifndef FWSIM_GPU_FLOATS_H
#define FWSIM_GPU_FLOATS_H

#include <stdint.h>
#include <string.h>

#define FLOAT_SIGN UINT32_C(0x80000000)
#define FLOAT_EXPONENT UINT32_C(0x7f800000)
#define FLOAT_NAN UINT32_C(0x7fc00000)
#define FLOAT_ONE UINT32_C(0x3f800000)
#define HALF_SIGN UINT32_C(0x8000)
#define HALF_EXPONENT UINT32_C(0x7c00)
#define HALF_NAN UINT32_C(0x7e00)

static inline float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof(value));
    return value;
}

static inline uint32_t float_to_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof(bits));
    return bits;
}

static inline uint32_t float_flush(uint32_t bits)
{
    return bits & ~((bits & FLOAT_EXPONENT) == 0 ? ~FLOAT_SIGN : 0);
}

static inline float float_input(uint32_t bits)
{
    return float_from_bits(float_flush(bits));
}

static inline uint32_t float_result(float value)
{
    const uint32_t flushed = float_flush(float_to_bits(value));
    return __builtin_isnan(value) ? FLOAT_NAN : flushed;
}

/* NaN gives 0. */
static inline float float_saturate(float value)
{
    const float positive = value > 0 ? value : 0;
    return positive < 1 ? positive : 1;
}

static inline uint32_t float_from_half(uint32_t half)
{
    const int32_t magnitude = (int32_t)(half & (HALF_SIGN - 1));
    const uint32_t exponent = half & HALF_EXPONENT;
    const uint32_t shifted = (uint32_t)magnitude << 13;
    const uint32_t subnormal = float_to_bits((float)magnitude * 0x1p-24F);
    const uint32_t normal =
        exponent == HALF_EXPONENT ? shifted | FLOAT_EXPONENT : shifted + ((127 - 15) << 23);
    return (exponent ? normal : subnormal) | (half & HALF_SIGN) << 16;
}

#endif
