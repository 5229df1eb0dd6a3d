/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each arithmetic form against plain C, on edge values and seeded inputs, in both interpreters. */
#include "lib/rig_checks.h"

#include <math.h>

#define UNIFORM_INTEGER 0xfedc8765U /* u20 */
#define UNIFORM_FLOAT (-3.25F)      /* u21 */
#define RANDOM_INPUTS 2048

static const uint32_t edges[] = {
    0,          1,          2,          31,         32,         33,         63,         64,
    0x7fff,     0x8000,     0xffff,     0x10000,    0x7fffff,   0x800000,   0x7fffffff, 0x80000000,
    0x80000001, 0x80800000, 0xffffffff, 0x3f000000, 0x3f800000, 0xbf800000, 0x3fc00000, 0xc0200000,
    0x3f7fffff, 0x33000001, 0x477fe000, 0x477ff000, 0x4effffff, 0x4f000000, 0xcf000001, 0x4f800000,
    0x7f7fffff, 0x7f800000, 0xff800000, 0x7fc00001, 0x3c003c01, 0x7bff7c00, 0x03ff0400, 0xfc007e01,
};

static float as_float(uint32_t bits)
{
    return (union {
               uint32_t bits;
               float value;
           }){.bits = bits}
        .value;
}

static uint32_t as_bits(float value)
{
    return (union {
               float value;
               uint32_t bits;
           }){.value = value}
        .bits;
}

static float flushed(float value)
{
    return fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value;
}

static float in(uint32_t bits)
{
    return flushed(as_float(bits));
}

static uint32_t out(float value)
{
    return isnan(value) ? 0x7fc00000 : as_bits(flushed(value));
}

static float sat(float value)
{
    return isnan(value) || value <= 0 ? 0 : fminf(value, 1);
}

/* The magnitude of a half's bits, with 65536 in place of infinity. */
static float half_step(uint32_t bits)
{
    return bits < 0x400 ? ldexpf(bits, -24)
                        : ldexpf(0x400 + bits % 0x400, (int)(bits / 0x400) - 25);
}

static float half(uint32_t bits)
{
    const uint32_t rest = bits & 0x7fff;
    const float magnitude = rest > 0x7c00 ? NAN : rest == 0x7c00 ? INFINITY : half_step(rest);
    return bits & 0x8000 ? -magnitude : magnitude;
}

/* The half nearest to x * y + z, found by comparing it with the midpoints between halves. */
static uint32_t to_half(float x, float y, float z)
{
    const double rough = fma((double)x, (double)y, (double)z);
    const long double sign = signbit(rough) ? -1 : 1;
    const long double product = sign * x * y;
    const long double addend = sign * z;
    uint32_t low = 0;
    for (uint32_t high = 0x7c00; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const long double midpoint = ((double)half_step(middle) + half_step(middle + 1)) / 2;
        const long double above = fabsl(product) > fabsl(addend) ? product - midpoint + addend
                                                                 : addend - midpoint + product;
        if (above > 0 || (above == 0 && middle % 2)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return isnan(rough) ? 0x7e00 : low | (sign < 0 ? 0x8000 : 0);
}

static int64_t to_integer(float value, double least, double greatest)
{
    return isnan(value) ? 0 : (int64_t)fmin(fmax(value, least), greatest);
}

static uint32_t pack(uint32_t bits, double least, double scale)
{
    const float value = as_float(bits);
    return isnan(value) ? 0 : (uint32_t)(int32_t)rint(fmin(fmax(value, least), 1) * scale);
}

static uint64_t unpack(int low, int high, float scale)
{
    return as_bits(fmaxf((float)low / scale, -1)) |
           (uint64_t)as_bits(fmaxf((float)high / scale, -1)) << 32;
}

static uint64_t left(uint64_t value, uint32_t amount)
{
    return amount < 64 ? value << amount : 0;
}

static uint64_t right(uint64_t value, uint32_t amount)
{
    return amount < 64 ? value >> amount : 0;
}

static uint32_t reverse(uint32_t value)
{
    uint32_t reversed = 0;
    for (int i = 0; i < 32; i++) {
        reversed = reversed << 1 | (value >> i & 1);
    }
    return reversed;
}

/* Inputs are a, b, c and d in r0 to r3. The result is r4..r5, which start as d and 0. */
#define L(x) ((x)&0xffff)
#define H(x) ((x) >> 16)
#define S(x) ((int32_t)(x))
#define S16(x) ((int16_t)(x))
#define PAIR(low, high) ((uint64_t)(high) << 32 | (low))
#define WORD(x) ((uint32_t)(x))
#define INTO_LOW(x) ((d & 0xffff0000) | L(WORD(x)))
#define INTO_HIGH(x) (WORD(x) << 16 | L(d))
#define IF_P0 "\nmov r4, 0\nif p0\nmov r4, 1\npop 1"

/* clang-format off */
#define FORMS(X) \
    X("mov r4, r1", b) \
    X("mov r4.h, r1.l", INTO_HIGH(b)) \
    X("mov r4.l, u20.h", INTO_LOW(H(UNIFORM_INTEGER))) \
    X("mov r4.l, 100", INTO_LOW(100)) \
    X("mov r4.h, 0x1234", INTO_HIGH(0x1234)) \
    X("mov r4.h, 0", L(d)) \
    X("mov r95, r0\nmov r4, r95", a) \
    X("and r4, r0, r1", a & b) \
    X("or r4, r0, u20", a | UNIFORM_INTEGER) \
    X("xor r4, 201, r1.h", 201 ^ H(b)) \
    X("and r4, r0, r1, size=4", a & b) \
    X("or r4, r0, r1, size=4", a | b) \
    X("xor r4, r0, r1, size=4", a ^ b) \
    X("nand r4.h, r0.l, r1.h", INTO_HIGH(~(a & H(b)))) \
    X("nor r4, r0, r1", ~(a | b)) \
    X("xnor r4, r0, r1", ~(a ^ b)) \
    X("andn r4, r0, r1", a & ~b) \
    X("orn r4, r0, r1", a | ~b) \
    X("not r4, r0", ~a) \
    X("logic.nota_and_b r4, r0, r1", ~a & b) \
    X("logic.nota_or_b r4, r0, r1", ~a | b) \
    X("logic.zero r4, r0, r1", 0) \
    X("logic.ones r4, r0, r1", UINT32_MAX) \
    X("logic.b r4, r0, r1", a & b) \
    X("fadd r4, r0, r1", out(in(a) + in(b))) \
    X("fadd r4, r0, r1, size=4", out(in(a) + in(b))) \
    X("fadd r4, -r0, -r1", out(-in(a) - in(b))) \
    X("fadd r4, abs(r0), -abs(r1), sat", out(sat(fabsf(in(a)) - fabsf(in(b))))) \
    X("fadd r4, r0, u21, size=12", out(in(a) + UNIFORM_FLOAT)) \
    X("fadd r4, 0.046875, r1", out(0.046875F + in(b))) \
    X("fadd r4, r0.h, -0.0", out(half(H(a)))) \
    X("fmul r4, r0, r1", out(in(a) * in(b))) \
    X("fmul r4, r0, r1, size=4", out(in(a) * in(b))) \
    X("fmul r4, r0, -31.0, sat", out(sat(in(a) * -31))) \
    X("fmul r4, -abs(r0.l), r1", out(-fabsf(half(a)) * in(b))) \
    X("fma r4, r0, r1, r2", out(fmaf(in(a), in(b), in(c)))) \
    X("fma r4, r0, 2.5, -r2, size=6", out(fmaf(in(a), 2.5F, -in(c)))) \
    X("fma r4, r0, u21, r2, size=6", out(fmaf(in(a), UNIFORM_FLOAT, in(c)))) \
    X("fma r4, -r0, r1, abs(r2.h), sat", out(sat(fmaf(-in(a), in(b), fabsf(half(H(c))))))) \
    X("fma r4, abs(r0), abs(r1), -0.25", out(fmaf(fabsf(in(a)), fabsf(in(b)), -0.25F))) \
    X("fma r4, r0.h, r1.l, u21", out(fmaf(half(H(a)), half(b), UNIFORM_FLOAT))) \
    X("fadd r4.h, r0, -0.0", INTO_HIGH(to_half(in(a), 1, -0.0F))) \
    X("fadd r4.l, r0, r1", INTO_LOW(to_half(in(a), 1, in(b)))) \
    X("fadd r4.l, r0.h, r1.l", INTO_LOW(to_half(half(H(a)), 1, half(b)))) \
    X("fadd r4.l, r0.l, r1.l, sat", INTO_LOW(to_half(sat(half(to_half(half(a), 1, half(b)))), 1, 0))) \
    X("fmul r4.h, r0.l, -r1.h", INTO_HIGH(to_half(half(a), -half(H(b)), -0.0F))) \
    X("fma r4.h, r0.l, r1.h, r2.h", INTO_HIGH(to_half(half(a), half(H(b)), half(H(c))))) \
    X("fma r4.l, r0, r1, r2", INTO_LOW(to_half(in(a), in(b), in(c)))) \
    X("fmax r4, r0, r1", in(a) > in(b) || isnan(in(b)) ? a : b) \
    X("fmin r4, r0, -r1", in(a) < -in(b) || isnan(in(b)) ? a : b ^ 0x80000000) \
    X("fmax.gt r4, r0, 0.5", in(a) > 0.5 ? a : as_bits(0.5F)) \
    X("fmin.lt r4, r0, r1", in(a) < in(b) ? a : b) \
    X("fmax r4.h, r0.l, r1.h", INTO_HIGH(to_half(half(a) > half(H(b)) || isnan(half(H(b))) ? half(a) : half(H(b)), 1, -0.0F))) \
    X("umax r4, r0, r1", MAX(a, b)) \
    X("umin r4.l, r0.h, 200", INTO_LOW(MIN(H(a), 200))) \
    X("smax r4, r0.l, r1", WORD(MAX(S16(a), S(b)))) \
    X("smin r4, r0, r1", WORD(MIN(S(a), S(b)))) \
    X("fcmp.lt p0, r0, r1" IF_P0, in(a) < in(b)) \
    X("fcmp.gt !p0, r0, -r1" IF_P0, !(in(a) > -in(b))) \
    X("fcmp.eq p0, r0, r1" IF_P0, in(a) == in(b)) \
    X("fcmp.ge p0, abs(r0), -abs(r1)" IF_P0, fabsf(in(a)) >= -fabsf(in(b))) \
    X("fcmp.le p0, r0.h, 1.0" IF_P0, half(H(a)) <= 1) \
    X("icmp.ult p0, r0, r1" IF_P0, a < b) \
    X("icmp.ugt p0, r0.h, r1.l, size=8" IF_P0, H(a) > L(b)) \
    X("icmp.slt p0, r0.h, r1" IF_P0, S16(H(a)) < S(b)) \
    X("icmp.sgt p0, r0, u20" IF_P0, S(a) > S(UNIFORM_INTEGER)) \
    X("icmp.eq !p0, r0.l, r1" IF_P0, L(a) != b) \
    X("icmp.test p0, r0, r1" IF_P0, (a & b) != 0) \
    X("isel.slt r4, r0, r1, r2, 255", S(a) < S(b) ? c : 255) \
    X("isel.eq r4.h, r0, r1, r2.l, u20.h", INTO_HIGH(a == b ? c : H(UNIFORM_INTEGER))) \
    X("isel.ult r4, r0, r1, r4, r2, size=8", a < b ? d : c) \
    X("isel.ult r4, r0, r1, r2, r4, size=8", a < b ? c : d) \
    X("fsel.ge r4, r0, r1, -r2, abs(r3)", in(a) >= in(b) ? c ^ 0x80000000 : d & 0x7fffffff) \
    X("fsel.lt r4.l, abs(r0), r1, -abs(r2.h), r3.l", INTO_LOW(fabsf(in(a)) < in(b) ? H(c) | 0x8000 : d)) \
    X("iadd r4, r0, r1", a + b) \
    X("isub r4, 7, sext(r1.h)", WORD(7 - S16(H(b)))) \
    X("iadd r4.h, r0.l, u20", INTO_HIGH(a + UNIFORM_INTEGER)) \
    X("iadd r4, r0, r1, shift=1", a + (b << 1)) \
    X("isub r4, r0, r1, shift=2", a - (b << 2)) \
    X("iadd r4, r0, r1.l, shift=3", a + (L(b) << 3)) \
    X("iadd r4..r5, r0, r1", (uint64_t)a + b) \
    X("isub r4..r5, sext(r0), r1", (int64_t)S(a) - b) \
    X("iadd r4..r5, r0, sext(r1), shift=4", a + (int64_t)S(b) * 16) \
    X("iadd r4..r5, r0..r1, r2..r3", PAIR(a, b) + PAIR(c, d)) \
    X("isub r4..r5, r0..r1, r2..r3", PAIR(a, b) - PAIR(c, d)) \
    X("iadd r4..r5, r4..r5, r4..r5", 2 * (uint64_t)d) \
    X("imad r4, r0, r1, r2", a * b + c) \
    X("imad r4.l, r0.h, 3, r2.l", INTO_LOW(H(a) * 3 + c)) \
    X("imad r4, sext(r0.l), sext(r1.h), u20", S16(a) * S16(H(b)) + UNIFORM_INTEGER) \
    X("imad r4..r5, r0, r1, r2", (uint64_t)a * b + c) \
    X("imad r4..r5, sext(r0), sext(r1), 9", (int64_t)S(a) * S(b) + 9) \
    X("imad r4..r5, sext(r0), r1, 0", (int64_t)S(a) * b) \
    X("shl r4, r0, 7", a << 7) \
    X("shl r4, r0, 32", 0) \
    X("shl r4, r0, r1.l", WORD(left(a, L(b)))) \
    X("shl r4, r0, r1.l, r2", WORD(left(a, L(b)) | (c & ~left(UINT32_MAX, L(b))))) \
    X("shl r4, r0, 4, r2, width=9", (a & 0x1ff) << 4 | (c & ~0x1ff0)) \
    X("shr r4, r0, r1.h", right(a, H(b))) \
    X("shr r4, r0.h, 3, width=5", H(a) >> 3 & 31) \
    X("shr r4, r0, r1.l, r2, width=12", (right(a, L(b)) & 0xfff) | (c & ~0xfff)) \
    X("shr r4, r0, 1, width=40", a >> 1) \
    X("shr.pair r4, r0, r1.l, r2", WORD(right(PAIR(c, a), L(b)))) \
    X("shr.pair r4, r0, 28, r2, width=8", PAIR(c, a) >> 28 & 0xff) \
    X("asr r4, r0, 5", WORD(S(a) >> 5)) \
    X("asr r4, r0, r1.l", WORD(S(a) >> MIN(L(b), 31))) \
    X("popcount r4, r0", __builtin_popcount(a)) \
    X("popcount r4.h, r0.h", INTO_HIGH(__builtin_popcount(H(a)))) \
    X("reverse r4, r0", reverse(a)) \
    X("highest_bit r4, r0", a ? WORD(ilogb(a)) : UINT32_MAX) \
    X("u2f r4, r0", as_bits((float)a)) \
    X("s2f r4, r0", as_bits((float)S(a))) \
    X("s2f r4, r0.h", as_bits(S16(H(a)))) \
    X("u2f r4.l, r0", INTO_LOW(to_half((float)a, 1, 0))) \
    X("f2s r4, r0", WORD(to_integer(in(a), INT32_MIN, INT32_MAX))) \
    X("f2u r4, r0", to_integer(in(a), 0, UINT32_MAX)) \
    X("f2u16 r4.h, r0", INTO_HIGH(to_integer(in(a), 0, UINT16_MAX))) \
    X("f2s r4, r0.h", WORD(to_integer(half(H(a)), INT32_MIN, INT32_MAX))) \
    X("rint r4, r0", out(nearbyintf(in(a)))) \
    X("floor r4, -r0", out(floorf(-in(a)))) \
    X("ceil r4, r0", out(ceilf(in(a)))) \
    X("trunc r4, abs(r0), sat", out(sat(truncf(fabsf(in(a)))))) \
    X("rcp r4, r0", out(1 / in(a))) \
    X("rcp r4, -abs(r0)", out(-1 / fabsf(in(a)))) \
    X("rcp r4, r0, sat", out(sat(1 / in(a)))) \
    X("rsqrt r4, r0", out(1 / sqrtl(in(a)))) \
    X("sqrt_factor r4, r0", out(in(a) == 0 || in(a) == INFINITY ? 1 : 1 / sqrt((double)in(a)))) \
    X("exp2 r4, r0", out(pow(2, in(a)))) \
    X("log2 r4, abs(r0)", out(log2l(fabsf(in(a))))) \
    X("fadd r6, r0, 0.0, sat\nsin_factor r4, -r6", out(sat(in(a)) ? sinl(G_PI_2 * sat(in(a))) / sat(in(a)) : G_PI_2)) \
    X("pack.unorm8 r4.h, r0, r1", INTO_HIGH(pack(a, 0, 255) | pack(b, 0, 255) << 8)) \
    X("pack.snorm8 r4.l, r0, r1", INTO_LOW((pack(a, -1, 127) & 255) | pack(b, -1, 127) << 8)) \
    X("pack.unorm16 r4, r0, r1", pack(a, 0, 65535) | pack(b, 0, 65535) << 16) \
    X("pack.snorm16 r4, r0, r1", L(pack(a, -1, 32767)) | pack(b, -1, 32767) << 16) \
    X("unpack.unorm8 r4..r5, r0.h", unpack(H(a) & 255, a >> 24, 255)) \
    X("unpack.snorm8 r4..r5, r0.l", unpack((int8_t)a, (int8_t)(a >> 8), 127)) \
    X("unpack.unorm16 r4..r5, r4", unpack(L(d), H(d), 65535)) \
    X("unpack.snorm16 r4..r5, r0", unpack(S16(a), S16(H(a)), 32767))

#define TEXT(text, value) (text),
static const char *const forms[] = {FORMS(TEXT)};

#define IF_CHOSEN(text, value) if (form-- == 0) { return (value); }
/* clang-format on */

static uint64_t expected_result(int form, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    FORMS(IF_CHOSEN)
    g_assert_not_reached();
}

static uint32_t random_input(GRand *random)
{
    switch (g_rand_int_range(random, 0, 5)) {
    case 0:
        return edges[g_rand_int_range(random, 0, G_N_ELEMENTS(edges))];
    case 1:
        return as_bits((float)g_rand_double_range(random, -2, 2));
    case 2: /* with few bits, so that sums and products tie */
        return as_bits(
            ldexpf((float)g_rand_int_range(random, -4096, 4096), g_rand_int_range(random, -30, 4)));
    case 3:
        return g_rand_int(random) & 0x3f003f;
    default:
        return g_rand_int(random);
    }
}

START_TEST(form_agrees_with_c)
{
    enum {
        EDGES = G_N_ELEMENTS(edges),
        COUNT = EDGES * EDGES + RANDOM_INPUTS
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(Rig) rig = rig_new(1);
    static uint32_t inputs[COUNT][4];
    static uint64_t results[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        const bool pair_of_edges = i < EDGES * EDGES;
        inputs[i][0] = pair_of_edges ? edges[i % EDGES] : random_input(random);
        inputs[i][1] = pair_of_edges ? edges[i / EDGES] : random_input(random);
        inputs[i][2] = random_input(random);
        inputs[i][3] = random_input(random);
    }
    rig_write(rig, RIG_BUFFER(0), inputs, sizeof(inputs));
    rig->uniforms[20] = UNIFORM_INTEGER;
    rig->uniforms[21] = as_bits(UNIFORM_FLOAT);
    g_autofree char *kernel = g_strdup_printf("getsr r8, thread_x\nload r0..r3, [u0 + r8*16]\n"
                                              "mov r4, r3\n%s\nstore [u2 + r8*8], r4..r5",
                                              forms[_i]);

    for (int interpreter = 0; interpreter < 2; interpreter++, rig->gpu->use_avx2 = false) {
        rig_write(rig, RIG_BUFFER(1), NULL, sizeof(results));
        ASSERT_DONE(rig, rig_run(rig, kernel, COUNT, 96));
        rig_read(rig, RIG_BUFFER(1), results, sizeof(results));
        for (size_t i = 0; i < COUNT; i++) {
            const uint32_t *x = inputs[i];
            const uint64_t expected = expected_result(_i, x[0], x[1], x[2], x[3]);
            if (results[i] != expected) {
                ck_abort_msg("%s of %#x %#x %#x %#x gives %#lx, not %#lx", forms[_i], x[0], x[1],
                             x[2], x[3], results[i], expected);
            }
        }
    }
}
END_TEST

/* 1 + 2^-11 lies between two halves, and the tiny addend decides; a float would lose it. */
START_TEST(a_half_result_is_rounded_once)
{
    g_autoptr(Rig) rig = rig_new(1);
    rig_write(rig, RIG_BUFFER(0), NULL, 4);
    ASSERT_DONE(rig, rig_run(rig,
                             "mov r0, 0x3f801000\nmov r1, 1e-30\nfadd r2.l, r0, r1\n"
                             "fadd r2.h, r0, -r1\nstore [u0], r2",
                             1, 1));
    ck_assert_uint_eq(rig_word(rig, RIG_BUFFER(0)), 0x3c003c01);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, form_agrees_with_c, 0, G_N_ELEMENTS(forms));
    tcase_add_test(tests, a_half_result_is_rounded_once);
}
