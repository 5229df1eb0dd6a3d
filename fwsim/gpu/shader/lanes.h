/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Helpers for loops over a SIMD group that the compiler turns into host vector code. */
#ifndef FWSIM_GPU_SHADER_LANES_H
#define FWSIM_GPU_SHADER_LANES_H

#include "gpu/shader/shader.h"

enum {
    QUAD_LANES = 4,
    GROUP_QUADS = SHADER_LANES / QUAD_LANES,
    QUAD_MASK = 0xf,
    FIRST_LANES_OF_QUADS = 0x11111111,
};

#define EACH_LANE(lane) for (unsigned(lane) = 0; (lane) < SHADER_LANES; (lane)++)

/* Visits the set bits of `mask`, lowest first. */
#define EACH_BIT(bit, mask)                 \
    for (uint32_t bit##_rest = (mask), bit; \
         bit##_rest && ((bit) = __builtin_ctz(bit##_rest), true); bit##_rest &= bit##_rest - 1)

/* Builds a second copy of everything that the function calls in its own file. */
#ifdef __x86_64__
#define WITH_AVX2 __attribute__((flatten, target("avx2,bmi,bmi2,popcnt")))
#else
#define WITH_AVX2
#endif

/* From a table, because SSE2 cannot shift each lane by its own amount. */
static inline uint32_t lane_bit(unsigned lane)
{
#define FOUR_BITS(n) 1U << (n), 2U << (n), 4U << (n), 8U << (n)
    static const uint32_t bits[SHADER_LANES] = {
        FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
        FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28),
    };
#undef FOUR_BITS
    return bits[lane];
}

static inline uint32_t lane_bit_if(unsigned lane, bool condition)
{
    return lane_bit(lane) & -(uint32_t)condition;
}

static inline void lanes_fill(union lanes *out, uint32_t value)
{
    EACH_LANE (lane) {
        out->u[lane] = value;
    }
}

/* Copies the lanes in `mask`. */
static inline void lanes_merge(union lanes *restrict out, const union lanes *restrict value,
                               uint32_t mask)
{
    EACH_LANE (lane) {
        const uint32_t take = -(uint32_t)((mask & lane_bit(lane)) != 0);
        out->u[lane] = (value->u[lane] & take) | (out->u[lane] & ~take);
    }
}

static inline float mix(float first, float second, float weight)
{
    return first + (second - first) * weight;
}

/* NaN gives `least`. */
static inline float clamp_float(float value, float least, float greatest)
{
    value = value > least ? value : least;
    return value < greatest ? value : greatest;
}

#endif
