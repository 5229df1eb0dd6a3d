/* SPDX-License-Identifier: GPL-2.0-or-later */

/* The driver's integer-only binary32 arithmetic against the host's. */

#include <float.h>
#include <glib.h>
#include <math.h>

#include "fw/float.h"
#include "lib/suite.h"

enum {
    ROUNDS = 200000
};

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof(bits));
    return bits;
}

static float flushed(float value)
{
    return fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value;
}

static float value_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof(value));
    return flushed(value);
}

/* Finite, and often with few fraction bits or an exponent near `neighbour`'s, to provoke ties. */
static uint32_t random_operand(GRand *random, uint32_t neighbour)
{
    uint32_t bits;
    do {
        bits = g_rand_int(random) & (UINT32_MAX << g_rand_int_range(random, 0, 24));
        if (g_rand_boolean(random)) {
            bits = (bits & 0x87ffffff) | (neighbour & 0x78000000);
        }
    } while (!isfinite(value_of(bits)));
    return bits;
}

static void expect(const char *operation, uint32_t a, uint32_t b, uint32_t ours, float host)
{
    /* The host reaches the least normal value by rounding at a denormal's precision. */
    if (ours != bits_of(flushed(host)) && fabsf(host) != FLT_MIN) {
        ck_abort_msg("%#x %s %#x is %#x, not %#x", a, operation, b, ours, bits_of(host));
    }
}

START_TEST(arithmetic_matches_the_host)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < ROUNDS; i++) {
        const uint32_t a = random_operand(random, 0x3f800000);
        const uint32_t b = random_operand(random, a);
        expect("-", a, b, agx_f32_sub(a, b), value_of(a) - value_of(b));
        expect("-", a, a, agx_f32_sub(a, a), 0);
        expect("*", a, b, agx_f32_mul(a, b), value_of(a) * value_of(b));
        if (value_of(b) != 0) {
            expect("/", a, b, agx_f32_div(a, b), value_of(a) / value_of(b));
        }
    }
}
END_TEST

START_TEST(conversions_match_the_host)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < ROUNDS; i++) {
        const uint32_t n = g_rand_int(random) >> g_rand_int_range(random, 0, 32);
        const uint32_t d = (g_rand_int(random) >> g_rand_int_range(random, 0, 32)) | 1;
        expect("from", n, 0, agx_f32_from_int(n), (float)n);
        expect("from minus", n, 0, agx_f32_from_int(-(int64_t)n), (float)-(int64_t)n);
        expect("over", n, d, agx_f32_ratio((int32_t)n, d), (float)((long double)(int32_t)n / d));
    }
}
END_TEST

START_TEST(edge_values)
{
    ck_assert_uint_eq(agx_f32_from_int((1 << 24) + 1), bits_of(16777216.0F));
    ck_assert_uint_eq(agx_f32_from_int((1 << 24) + 3), bits_of(16777220.0F));
    ck_assert_uint_eq(agx_f32_from_int(UINT32_MAX), bits_of(4294967296.0F));
    ck_assert_uint_eq(agx_f32_ratio(52831855, 10000000), bits_of(5.2831855F));
    ck_assert_uint_eq(agx_f32_sub(bits_of(-0.0F), 0), bits_of(-0.0F));
    ck_assert_uint_eq(agx_f32_mul(bits_of(FLT_MIN), bits_of(-0.5F)), bits_of(-0.0F));
    ck_assert(agx_f32_is_finite(bits_of(FLT_MAX)));
    ck_assert(!agx_f32_is_finite(agx_f32_mul(bits_of(FLT_MAX), bits_of(2))));
    ck_assert(!agx_f32_is_finite(bits_of(NAN)));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, arithmetic_matches_the_host);
    tcase_add_test(tests, conversions_match_the_host);
    tcase_add_test(tests, edge_values);
}
