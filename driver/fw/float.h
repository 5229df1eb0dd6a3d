/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_FLOAT_H
#define AGX_FW_FLOAT_H

#include "agx_kernel.h"

/*
 * IEEE 754 binary32 in integers; a value is its bit pattern. Results are
 * rounded to nearest, ties to even. Denormals count as zero, going in and
 * coming out. Operands must be finite and divisors non-zero; a result too
 * large is an infinity.
 */

u32 agx_f32_from_int(s64 value);
u32 agx_f32_ratio(s32 numerator, u32 denominator);
u32 agx_f32_sub(u32 a, u32 b);
u32 agx_f32_mul(u32 a, u32 b);
u32 agx_f32_div(u32 a, u32 b);
bool agx_f32_is_finite(u32 value);

#endif
