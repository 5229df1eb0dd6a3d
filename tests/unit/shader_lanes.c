/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Control flow, special registers, and operations between lanes. */
#include "lib/rig_checks.h"

#include <math.h>

#define THREADS 80 /* two SIMD groups and a half */

/* Runs `body` with the thread's number in r0, and stores r1 for each thread. */
static struct rig *run(const char *body, uint32_t threads)
{
    struct rig *rig = rig_new(1);
    g_autofree char *kernel =
        g_strdup_printf("getsr r0, thread_x\n%s\nstore [u0 + r0*4], r1", body);
    rig_write(rig, RIG_BUFFER(0), NULL, sizeof(uint32_t) * (threads + 1));
    ASSERT_DONE(rig, rig_run(rig, kernel, threads, threads));
    return rig;
}

#define ASSERT_THREADS_GET(body, expected)                                            \
    do {                                                                              \
        g_autoptr(Rig) rig = run(body, THREADS);                                      \
        ASSERT_WORDS(rig, RIG_BUFFER(0), THREADS + 1, i == THREADS ? 0 : (expected)); \
    } while (0)

#define IF_ODD "icmp.test p0, r0, 1\nif p0\n"

START_TEST(conditionals_nest)
{
    ASSERT_THREADS_GET(IF_ODD
                       "  icmp.ult p1, r0, 40\n if p1\n mov r1, 1\n else\n mov r1, 2\n pop 1\n"
                       "else\n"
                       "  icmp.ult p1, r0, 10\n if !p1\n mov r1, 3\n pop 1\n"
                       "pop 1\n iadd r1, r1, 10",
                       10 + (i % 2     ? 1 + (i >= 40)
                             : i >= 10 ? 3
                                       : 0));
}
END_TEST

START_TEST(else_can_have_a_condition)
{
    ASSERT_THREADS_GET("icmp.ult p1, r0, 40\n" IF_ODD "mov r1, 1\nelse p1\nmov r1, 2\nelse\n"
                       "iadd r1, r1, 10\npop 1",
                       i % 2    ? 11
                       : i < 40 ? 2
                                : 10);
}
END_TEST

START_TEST(a_negated_condition_can_wake_lanes_when_none_is_active)
{
    ASSERT_THREADS_GET("icmp.test p1, r0, 1\nif false\nelse !p1\nmov r1, 1\npop 1", i % 2 == 0);
}
END_TEST

START_TEST(conditionals_nest_200_deep)
{
    g_autoptr(GString) body = g_string_new(NULL);
    for (int depth = 0; depth < 200; depth++) {
        g_string_append_printf(body, "icmp.ugt p0, r0, %d\nif p0\niadd r1, r1, 1\n", depth);
    }
    g_string_append(body, "pop 200");
    ASSERT_THREADS_GET(body->str, i);
}
END_TEST

START_TEST(inactive_lanes_keep_their_predicates)
{
    ASSERT_THREADS_GET("icmp.eq p5, r0, r0\n" IF_ODD "icmp.eq !p5, r0, r0\npop 1\n"
                       "if p5\nmov r1, 1\npop 1\nif false\nmov r1, 9\npop 1",
                       i % 2 == 0);
}
END_TEST

START_TEST(a_while_loop_runs_until_its_last_lane_leaves)
{
    ASSERT_THREADS_GET("if true, levels=2\nagain: iadd r2, r2, 1\niadd r1, r1, r2\n"
                       "icmp.ult p0, r2, r0\nwhile p0\njump_any again\npop 2",
                       i ? i * (i + 1) / 2 : 1);
}
END_TEST

START_TEST(break_leaves_a_loop_from_inside_a_conditional)
{
    /* The outer loop has no opening `if`, as in Mesa's code. */
    ASSERT_THREADS_GET("outer: icmp.eq p0, r3, 3\nbreak p0\niadd r3, r3, 1\nmov r2, 0\n"
                       "  if true, levels=2\n"
                       "  inner: icmp.ult p1, r2, r0\n if !p1\n break true, levels=3\n pop 1\n"
                       "  iadd r2, r2, 1\n iadd r1, r1, 1\n jump_any inner\n pop 2\n"
                       "jump_any outer\npop 2",
                       3 * i);
}
END_TEST

START_TEST(a_block_without_active_lanes_is_skipped_and_not_counted)
{
    g_autoptr(Rig) skipping = run("if false\njump_none on\n.byte 0xff, 0xff\non: pop 1", 64);
    g_autoptr(Rig) empty = run("", 64);
    ck_assert_uint_eq(gpu_job_instructions(skipping->job) - gpu_job_instructions(empty->job), 6);
}
END_TEST

START_TEST(registers_start_as_zero_whatever_ran_before)
{
    ASSERT_THREADS_GET("jump_any on\nback: iadd r1, r1, r7\nmov r7, 5\njump_any end\n"
                       "on: " IF_ODD "mov r9, 1\npop 1\niadd r1, r9, r95\nmov r95, r0\nmov r9, r0\n"
                       "mov r2, f3\niadd r1, r1, r2\nmov f3, r0\njump_any back\nend:",
                       i % 2);
}
END_TEST

START_TEST(a_uniform_written_by_a_kernel_stays_in_its_simd_group)
{
    ASSERT_THREADS_GET("mov r2, u30\n" IF_ODD "iadd u30, r0, 100\npop 1\niadd r1, r2, u30",
                       i / 32 * 32 + 101);
}
END_TEST

START_TEST(many_constants_still_work)
{
    g_autoptr(GString) body = g_string_new("mov r1, r0\n");
    for (int value = 0; value < 256; value++) {
        g_string_append_printf(body, "iadd r1, r1, %d\nfadd r2, r2, %d.0\n", value, value % 32);
    }
    ASSERT_THREADS_GET(g_string_append(body, "f2u r2, r2\niadd r1, r1, r2")->str,
                       i + 255 * 128 + 8 * 31 * 16);
}
END_TEST

START_TEST(special_registers_describe_the_simd_group)
{
    ASSERT_THREADS_GET("getsr r1.l, lane\ngetsr r1.h, simd_group", i % 32 | i / 32 << 16);
    ASSERT_THREADS_GET(IF_ODD "getsr r1.l, active_below\ngetsr r1.h, active_count\npop 1",
                       i % 2 ? i % 32 / 2 | (i < 64 ? 16 : 8) << 16 : 0);
}
END_TEST

START_TEST(shuffles_read_the_chosen_lane)
{
    ASSERT_THREADS_GET("shuffle r1, r0, 5", i / 32 * 32 + 5);
    ASSERT_THREADS_GET("and r2, r0, 7\nshuffle r1, r0, r2.l", i / 32 * 32 + i % 8);
    ASSERT_THREADS_GET("mov r1, r0\nshuffle.xor r1, r1, 9", i ^ 9);
    ASSERT_THREADS_GET("shuffle.up r1, r0, 2\nand r2, r0, 31\nisel.ult r1, r2, 2, 0, r1",
                       i % 32 < 2 ? 0 : i - 2);
    ASSERT_THREADS_GET("shuffle.down r1, r0, 3\nand r2, r0, 15\nisel.ugt r1, r2, 12, 0, r1",
                       i % 16 > 12 ? 0 : i + 3);
    ASSERT_THREADS_GET("quad.shuffle r1, r0, 2", i / 4 * 4 + 2);
    ASSERT_THREADS_GET("quad.shuffle.xor r1, r0, 3", i ^ 3);
    ASSERT_THREADS_GET("quad.shuffle.down r1, r0, 1\nisel.test r1, r0, 1, 0, r1",
                       i % 2 ? 0 : i + 1);
    ASSERT_THREADS_GET("quad.shuffle.up r1, r0, 1\nisel.test r1, r0, 1, r1, 0", i % 2 ? i - 1 : 0);
}
END_TEST

START_TEST(ballots_hold_the_active_lanes_that_agree)
{
    ASSERT_THREADS_GET("ballot.active r1", i < 64 ? UINT32_MAX : 0xffff);
    ASSERT_THREADS_GET("ballot.eq r1, r0, 35", i / 32 == 1 ? 8 : 0);
    ASSERT_THREADS_GET("isub r2, 3, r0\nballot.sgt r1, r2, 0", i < 32 ? 7 : 0);
    ASSERT_THREADS_GET(IF_ODD "ballot.ne r1, r0, 1\npop 1", i % 2 == 0 ? 0
                                                            : i < 32   ? 0xaaaaaaa8
                                                            : i < 64   ? 0xaaaaaaaa
                                                                       : 0xaaaa);
}
END_TEST

static const char *const reductions[] = {"and",  "or",   "xor",  "add",  "smin", "smax",
                                         "umin", "umax", "fadd", "fmul", "fmin", "fmax"};
#define FIRST_FLOAT_REDUCTION 8

union word {
    uint32_t u;
    int32_t s;
    float f;
};

/* Over the threads from `first` up to `end` whose number is not a multiple of 3. */
static uint32_t reduce(int kind, const union word *values, uint32_t first, uint32_t end)
{
    union word r[] = {{UINT32_MAX}, {0}, {0},      {0},      {.s = INT32_MAX}, {.s = INT32_MIN},
                      {UINT32_MAX}, {0}, {.f = 0}, {.f = 1}, {.f = INFINITY},  {.f = -INFINITY}};
    for (uint32_t i = first; i < MIN(end, THREADS); i++) {
        const union word x = values[i];
        if (i % 3) {
            const union word next[] = {{r[0].u & x.u},
                                       {r[1].u | x.u},
                                       {r[2].u ^ x.u},
                                       {r[3].u + x.u},
                                       {.s = MIN(r[4].s, x.s)},
                                       {.s = MAX(r[5].s, x.s)},
                                       {MIN(r[6].u, x.u)},
                                       {MAX(r[7].u, x.u)},
                                       {.f = r[8].f + x.f},
                                       {.f = r[9].f * x.f},
                                       {.f = fminf(r[10].f, x.f)},
                                       {.f = fmaxf(r[11].f, x.f)}};
            r[kind] = next[kind];
        }
    }
    return r[kind].u;
}

START_TEST(reductions_and_scans_combine_the_active_lanes)
{
    static const char *const prefixes[] = {"reduce", "scan", "quad.reduce", "quad.scan"};
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(Rig) rig = rig_new(1);
    union word values[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        values[i].f = (float)g_rand_double_range(random, -2, 2);
    }
    rig_write(rig, RIG_BUFFER(1), values, sizeof(values));
    FILL_WORDS(rig, RIG_BUFFER(2), THREADS, i % 3);
    for (int form = 0; form < (_i < FIRST_FLOAT_REDUCTION ? 4 : 2); form++) {
        const uint32_t width = form < 2 ? 32 : 4;
        g_autofree char *kernel = g_strdup_printf(
            "getsr r0, thread_x\nload r1, [u2 + r0*4]\nload r2, [u4 + r0*4]\nicmp.eq p0, r2, 0\n"
            "if !p0\n%s.%s r1, r1\npop 1\nstore [u0 + r0*4], r1",
            prefixes[form], reductions[_i]);
        rig_write(rig, RIG_BUFFER(0), NULL, sizeof(values));
        ASSERT_DONE(rig, rig_run(rig, kernel, THREADS, THREADS));
        ASSERT_WORDS(rig, RIG_BUFFER(0), THREADS,
                     i % 3 ? reduce(_i, values, i - i % width, form % 2 ? i : i - i % width + width)
                           : values[i].u);
    }
}
END_TEST

START_TEST(halves_are_reduced_at_their_own_width)
{
    ASSERT_THREADS_GET("isub r2, 1, r0\nquad.scan.smin r1.h, r2.l", (i % 4 ? 2 - i : 0x7fff) << 16);
    ASSERT_THREADS_GET("fadd r2.l, r1, 0.5\nreduce.fadd r1.l, r2.l", i < 64 ? 0x4c00 : 0x4800);
}
END_TEST

START_TEST(derivatives_subtract_within_a_quad)
{
#define SQUARE "imad r2, r0, r0, 0\nu2f r2, r2\n"
    ASSERT_THREADS_GET(SQUARE "ddx r1, r2\nf2u r1, r1", 2 * (i & ~1U) + 1);
    ASSERT_THREADS_GET(SQUARE "ddy r1, r2\nf2u r1, r1", 4 * (i & ~2U) + 4);
    ASSERT_THREADS_GET(SQUARE "ddy r1, r2, sat", 0x3f800000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, conditionals_nest);
    tcase_add_test(tests, else_can_have_a_condition);
    tcase_add_test(tests, a_negated_condition_can_wake_lanes_when_none_is_active);
    tcase_add_test(tests, conditionals_nest_200_deep);
    tcase_add_test(tests, inactive_lanes_keep_their_predicates);
    tcase_add_test(tests, a_while_loop_runs_until_its_last_lane_leaves);
    tcase_add_test(tests, break_leaves_a_loop_from_inside_a_conditional);
    tcase_add_test(tests, a_block_without_active_lanes_is_skipped_and_not_counted);
    tcase_add_test(tests, registers_start_as_zero_whatever_ran_before);
    tcase_add_test(tests, a_uniform_written_by_a_kernel_stays_in_its_simd_group);
    tcase_add_test(tests, many_constants_still_work);
    tcase_add_test(tests, special_registers_describe_the_simd_group);
    tcase_add_test(tests, shuffles_read_the_chosen_lane);
    tcase_add_test(tests, ballots_hold_the_active_lanes_that_agree);
    tcase_add_loop_test(tests, reductions_and_scans_combine_the_active_lanes, 0,
                        G_N_ELEMENTS(reductions));
    tcase_add_test(tests, halves_are_reduced_at_their_own_width);
    tcase_add_test(tests, derivatives_subtract_within_a_quad);
}
