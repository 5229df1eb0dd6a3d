/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Streams, launch programs, grids, and the ways in which a compute job fails. */
#include "lib/rig_checks.h"

#define COUNTER RIG_BUFFER(0)
#define SIZES RIG_BUFFER(2)
#define ELSEWHERE UINT64_C(0x10000158000)
#define BARRIER 0x60000160
#define RETURN 0x80000000
#define LINK(target) 0x20000000 | (uint32_t)((target) >> 32), (uint32_t)(target)
#define CALL(target) 0x30000000 | (uint32_t)((target) >> 32), (uint32_t)(target)
#define LAUNCH(mode)                                                    \
    0x00080000 | (mode) << 27, 0x01000000, (uint32_t)(RIG_LAUNCH >> 6), \
        0x40000000 | RIG_LAUNCH >> 40
#define THREADS(count) LAUNCH(0), (count), 1, 1, 32, 1, 1
#define POINTER(address) (uint32_t)((address) >> 32), (uint32_t)(address)

/* Its kernel counts threads. */
static struct rig *counting_rig(void)
{
    struct rig *rig = rig_new(1);
    RIG_WORDS(rig, COUNTER, 0);
    rig_assemble(rig, RIG_KERNEL, "mov r1, 1\natomic.add [u0], r1\nstop");
    rig_write_launch_program(rig);
    return rig;
}

START_TEST(links_calls_and_returns_are_followed)
{
    g_autoptr(Rig) rig = counting_rig();
    RIG_WORDS(rig, RIG_STREAM, THREADS(1), BARRIER, CALL(ELSEWHERE), CALL(ELSEWHERE),
              CALL(ELSEWHERE), LINK(SIZES + GPU_PAGE_SIZE - 20), THREADS(9999));
    RIG_WORDS(rig, ELSEWHERE, THREADS(10), CALL(ELSEWHERE + 256), RETURN);
    RIG_WORDS(rig, ELSEWHERE + 256, THREADS(100), RETURN);
    RIG_WORDS(rig, SIZES + GPU_PAGE_SIZE - 20, THREADS(1000), RIG_STREAM_END);
    ASSERT_DONE(rig, rig_run_stream(rig));
    ck_assert_uint_eq(rig_word(rig, COUNTER), 1331);
    ck_assert_ptr_null(gpu_job_error(rig->job));
    ck_assert_int_eq(gpu_job_step(rig->job), GPU_JOB_DONE);
}
END_TEST

START_TEST(indirect_launches_read_their_sizes_when_their_turn_comes)
{
    g_autoptr(Rig) rig = counting_rig();
    RIG_WORDS(rig, COUNTER, 0, 2, 3, 4, 1, 2);
    RIG_WORDS(rig, SIZES, 0, 5, 5);
    RIG_WORDS(rig, RIG_STREAM, THREADS(5), LAUNCH(1), POINTER(COUNTER), 2, 2, 1, LAUNCH(2),
              POINTER(COUNTER), LAUNCH(1), POINTER(SIZES), 1, 1, 1, RIG_STREAM_END);
    ASSERT_DONE(rig, rig_run_stream(rig));
    const uint32_t after_second = 5 + 5 * 2 * 3 * 4;
    ck_assert_uint_eq(rig_word(rig, COUNTER), after_second + after_second * 2 * 3);
}
END_TEST

START_TEST(the_prologue_is_barriers_and_plain_links)
{
    g_autoptr(Rig) rig = counting_rig();
    const struct gpu_address_space *memory = &rig->options.memory;
    RIG_WORDS(rig, RIG_STREAM, 0x600fffff, LINK(ELSEWHERE));
    ck_assert_uint_eq(gpu_compute_skip_prologue(memory, RIG_STREAM), ELSEWHERE);
    RIG_WORDS(rig, ELSEWHERE, BARRIER, CALL(RIG_STREAM));
    ck_assert_uint_eq(gpu_compute_skip_prologue(memory, RIG_STREAM), ELSEWHERE + 4);
    RIG_WORDS(rig, ELSEWHERE, LINK(ELSEWHERE));
    ck_assert_uint_eq(gpu_compute_skip_prologue(memory, RIG_STREAM), ELSEWHERE);
}
END_TEST

static const struct {
    uint32_t words[20];
    enum gpu_job_state state;
    const char *error;
} bad_streams[] = {
    {{0xa1020304}, GPU_JOB_UNSUPPORTED, "* at 0x10000200000 (04 03 02 a1): unknown kind of record"},
    {{LAUNCH(3)}, GPU_JOB_UNSUPPORTED, "* (00 00 08 18): unknown launch mode 3"},
    {{BARRIER, THREADS(1), LINK(RIG_STREAM + 4)},
     GPU_JOB_HUNG,
     "compute stream record at 0x1000020002c (00 01 00 20 04 00 20 00): the stream loops"},
    {{CALL(RIG_STREAM + 16), LINK(RIG_STREAM), RETURN}, GPU_JOB_HUNG, "*: the stream loops"},
    {{CALL(RIG_STREAM)}, GPU_JOB_UNSUPPORTED, "*: calls are nested more than 8 deep"},
    {{RETURN}, GPU_JOB_UNSUPPORTED, "*: a return without a call"},
    {{LINK(RIG_UNMAPPED)},
     GPU_JOB_FAULT,
     "* (70 00 00 20 00 00 00 00): the stream leaves mapped memory, for 0x7000000000"},
    {{LINK(RIG_STREAM + GPU_PAGE_SIZE - 24)},
     GPU_JOB_FAULT,
     "* at 0x10000203fe8 (00 00 *): the stream leaves mapped memory"},
    {{LINK(RIG_STREAM + 2)}, GPU_JOB_UNSUPPORTED, "*: records must be aligned to 4 bytes"},
    {{LAUNCH(0), 1, 1, 1, 32, 33, 1},
     GPU_JOB_UNSUPPORTED,
     "* (00 00 08 00 * 21 00 00 00 01 00 00 00): a group of 32x33x1 threads; it may have 1 to "
     "1024"},
    {{LAUNCH(0), 1, 1, 1, 0, 1, 1}, GPU_JOB_UNSUPPORTED, "*: a group of 0x1x1 threads*"},
    {{LAUNCH(0), 1, 1, 1, 65536, 65536, 1}, GPU_JOB_UNSUPPORTED, "*: a group of 65536x*"},
    {{LAUNCH(0), -1U, -1U, -1U, 1, 1, 1}, GPU_JOB_UNSUPPORTED, "*: a grid of 4294967295x*"},
    {{LAUNCH(1), POINTER(RIG_STREAM + 36), 4, 1, 1, 1 << 30, 1, 1},
     GPU_JOB_UNSUPPORTED,
     "*: a grid of 4294967296x1x1 threads*"},
    {{LAUNCH(2), POINTER(RIG_UNMAPPED)}, GPU_JOB_FAULT, "*: its sizes at 0x7000000000 are not*"},
    {{0, 0, 0, 0, 1, 1, 1, 1, 1, 1},
     GPU_JOB_FAULT,
     "instruction at 0x0: the code leaves mapped memory"},
};

START_TEST(a_bad_stream_is_named_with_its_address_and_bytes)
{
    g_autoptr(Rig) rig = counting_rig();
    rig_write(rig, RIG_STREAM, bad_streams[_i].words, sizeof(bad_streams[_i].words));
    ASSERT_FAILS(rig, rig_run_stream(rig), bad_streams[_i].state, bad_streams[_i].error);
    ck_assert_int_eq(gpu_job_step(rig->job), bad_streams[_i].state);
}
END_TEST

static const struct {
    const char *kernel;
    enum gpu_job_state state;
    const char *error;
} bad_kernels[] = {
    {"mov r0, 1\n.byte 0xff, 0x0f, 1, 2", GPU_JOB_UNSUPPORTED,
     "instruction at 0x100000003c2 (ff 0f 01 02 0e 00 *): unknown instruction"},
    {"exp2 r0, r1, flip={52}", GPU_JOB_UNSUPPORTED, "*: unknown instruction"},
    {"jump_any 0x7000000000", GPU_JOB_FAULT, "* at 0x7000000000: the code leaves mapped memory"},
    {"jump_any . + 1", GPU_JOB_UNSUPPORTED, "*: code must be aligned to 2 bytes"},
    {"iadd r96, r0, 1", GPU_JOB_FAULT, "* (9f 01 54 c0 *): it names a register beyond r95 or u255"},
    {"load r94..r96, [u0]", GPU_JOB_FAULT, "*: it names a register beyond r95 or u255"},
    {"load r0, [u256]", GPU_JOB_FAULT, "*: it names a register beyond r95 or u255"},
    {"logic.notb r0, r1, r2", GPU_JOB_FAULT, "*: the truth table 'not B' faults"},
    {"return", GPU_JOB_UNSUPPORTED, "*: calls and returns are not known"},
    {"table_call", GPU_JOB_UNSUPPORTED, "*: known only in launch programs"},
    {"getsr r0, 0xf0", GPU_JOB_UNSUPPORTED, "*: special register 0xf0 is not known in a kernel"},
    {"iterate r0, 0", GPU_JOB_UNSUPPORTED, "*: not known in this kind of program"},
    {".zero 600000", GPU_JOB_UNSUPPORTED, "*: the program has more than 131072 instructions"},
};

START_TEST(a_bad_kernel_is_named_with_its_address_and_bytes)
{
    g_autoptr(Rig) rig = rig_new(1);
    ASSERT_FAILS(rig, rig_run(rig, bad_kernels[_i].kernel, 1, 1), bad_kernels[_i].state,
                 bad_kernels[_i].error);
}
END_TEST

START_TEST(code_that_was_unmapped_runs_once_it_is_mapped)
{
    g_autoptr(Rig) rig = rig_new(1);
    const uint64_t page_end = (RIG_KERNEL | GPU_PAGE_MASK) + 1;
    RIG_WORDS(rig, page_end - 4, 0x0054019f);
    ASSERT_FAILS(rig, rig_run(rig, "jump_any (. | 0x3fff) - 3", 1, 1), GPU_JOB_FAULT,
                 "instruction at 0x10000003ffc (9f 01 54 00): the code leaves mapped memory");
    rig_assemble(rig, page_end - 4, "iadd r0, r0, 1\nstop");
    ASSERT_DONE(rig, rig_run_stream(rig));
}
END_TEST

START_TEST(what_was_unmapped_is_part_of_the_footprint)
{
    g_autoptr(Rig) rig = rig_new(1);
    rig->options.track_footprint = true;
    for (int run = 0; run < 2; run++) {
        ck_assert_int_eq(rig_run(rig, "jump_any 0x7000000000", 1, 1), GPU_JOB_FAULT);
        g_autofree char *code =
            rig_list_footprint(rig, GPU_USE_INPUT, RIG_UNMAPPED, RIG_UNMAPPED * 2);
        ck_assert_str_eq(code, "0+e ");
    }
    RIG_WORDS(rig, RIG_STREAM, LINK(RIG_UNMAPPED));
    ck_assert_int_eq(rig_run_stream(rig), GPU_JOB_FAULT);
    g_autofree char *stream =
        rig_list_footprint(rig, GPU_USE_INPUT, RIG_UNMAPPED, RIG_UNMAPPED * 2);
    ck_assert_str_eq(stream, "0+4 ");
}
END_TEST

START_TEST(changed_code_is_decoded_again)
{
    g_autoptr(Rig) rig = counting_rig();
    for (uint32_t value = 0; value < 40; value++) {
        g_autofree char *kernel = g_strdup_printf(
            "jump_any on\n.zero 20000\non: mov r1, %u\nstore [u0], r1", value * 7 % 12);
        ASSERT_DONE(rig, rig_run(rig, kernel, 1, 1));
        ck_assert_uint_eq(rig_word(rig, COUNTER), value * 7 % 12);
    }
}
END_TEST

START_TEST(every_thread_of_a_ragged_grid_knows_its_place)
{
    enum {
        X = 13,
        Y = 7,
        Z = 5
    };
    g_autoptr(Rig) rig = rig_new(1);
    rig_write(rig, COUNTER, NULL, 16 * X * Y * Z);
    g_autoptr(GString) kernel =
        g_string_new("getsr r0, thread_x\ngetsr r1, thread_y\ngetsr r2, thread_z\n"
                     "imad r1, r2, 7, r1\nimad r0, r1, 13, r0\ngetsr r7, local_index\n"
                     "load r1, [u0 + r0*16 + 12]\niadd r7, r7, r1\n");
    static const char *const names[] = {"local", "group", "group_size"};
    for (int i = 0; i < 9; i++) {
        g_string_append_printf(kernel, "getsr r1, %s_%c\nimad r%d, r%d, 16, r1\n", names[i / 3],
                               "xyz"[i % 3], 4 + i / 3, 4 + i / 3);
    }
    g_string_append(kernel, "store [u0 + r0*16], r4..r7");
    ASSERT_DONE(rig, rig_run_grid(rig, kernel->str, (uint32_t[]){X, Y, Z}, (uint32_t[]){5, 4, 3}));
    for (uint32_t thread = 0; thread < X * Y * Z; thread++) {
        const uint32_t x = thread % X;
        const uint32_t y = thread / X % Y;
        const uint32_t z = thread / X / Y;
        const uint32_t expected[] = {x % 5 << 8 | y % 4 << 4 | z % 3,
                                     x / 5 << 8 | y / 4 << 4 | z / 3, 0x543,
                                     x % 5 + 5 * (y % 4 + 4 * (z % 3))};
        ASSERT_WORDS(rig, COUNTER + 16 * thread, 4, expected[i]);
    }
    ASSERT_WORDS(rig, COUNTER + 16 * X * Y * Z, 1000, 0);
}
END_TEST

#define LOAD_POINTER                                                              \
    "mov r2, lo(0x10000400000)\nmov r3, hi(0x10000400000)\nload r18..r19, [r2]\n" \
    "setup.shared 0\nsetup.entry 0x100000003c0\nsetup.frame 16\nmov u0, r18\nmov u1, r19\n"

static const char *const launch_programs[] = {
    /* Mesa's: a jump to a preamble that computes more uniforms. */
    LOAD_POINTER "jump_any preamble\nstop\n.zero 64\n"
                 "preamble: mov r4, 0x10000\nimad u200..u201, r4, r4, 7\niadd u255, u201, 41\nstop",
    /* Metal's: a call through a table, and a preamble that uses the frame. */
    "getsr r0, call_index\ntable_call\n" LOAD_POINTER
    "iadd r1, r0, 7\nmov f2, r1\nmov r5, f2\niadd u200, r5, 0\niadd u255.l, r5, 35\nstop",
};

START_TEST(a_launch_program_leaves_its_uniforms_and_nothing_else)
{
    g_autoptr(Rig) rig = counting_rig();
    ASSERT_DONE(rig, rig_run(rig,
                             "mov r4, u200\nmov r5, u255\nmov r6, u8\nmov r7, f2\n"
                             "or r7, r7, r18\nstore [u0], r4..r7",
                             1, 1));
    rig_assemble(rig, RIG_LAUNCH, launch_programs[_i]);
    ASSERT_DONE(rig, rig_run_stream(rig));
    ASSERT_WORDS(rig, COUNTER, 4, i == 0 ? 7 : i == 1 ? 42 : 0);
}
END_TEST

START_TEST(a_launch_program_must_name_an_entry_and_stop)
{
    g_autoptr(Rig) rig = counting_rig();
    RIG_WORDS(rig, RIG_STREAM, THREADS(1), RIG_STREAM_END);
    rig_assemble(rig, RIG_LAUNCH, "stop");
    ASSERT_FAILS(rig, rig_run_stream(rig), GPU_JOB_UNSUPPORTED,
                 "launch program at 0x10000300000 (0e 00 00 00): it names no entry");
    rig_assemble(rig, RIG_LAUNCH, "again: barrier\njump_any again");
    ASSERT_FAILS(rig, rig_run_stream(rig), GPU_JOB_HUNG, "instruction at 0x10000300000 *budget*");
}
END_TEST

START_TEST(an_endless_kernel_hangs_in_bounded_slices)
{
    g_autoptr(Rig) rig = rig_new(2);
    rig->options.instruction_budget = 3 * GPU_SLICE_INSTRUCTIONS;
    ASSERT_FAILS(rig, rig_run(rig, "again: jump_any again", 1000, 64), GPU_JOB_HUNG,
                 "instruction at 0x100000003c0 (0f 00 54 *): still running past the budget of "
                 "3145728 instructions");
    ck_assert_uint_ge(rig->slices->len, 3);
    for (uint64_t i = 0, before = 0; i < rig->slices->len; i++) {
        const uint64_t after = g_array_index(rig->slices, uint64_t, i);
        ck_assert_uint_le(after - before, GPU_SLICE_INSTRUCTIONS * 101 / 100);
        before = after;
    }
}
END_TEST

static enum gpu_job_state run_with_group_budgets(struct rig *rig, uint64_t instructions,
                                                 uint64_t lanes)
{
    gpu_job_free(rig->job);
    rig->job = gpu_job_new_compute(rig->gpu, &rig->options, &(struct gpu_compute){RIG_STREAM});
    ck_assert_uint_eq(rig->job->group_budget, GPU_GROUP_BUDGET);
    ck_assert_uint_eq(rig->job->lane_budget, GPU_GROUP_LANE_BUDGET);
    rig->job->group_budget = instructions;
    rig->job->lane_budget = lanes;
    return gpu_job_step(rig->job);
}

/* The default budgets are scaled down here. */
START_TEST(one_group_hangs_long_before_a_job_would)
{
    g_autoptr(Rig) rig = counting_rig();
    RIG_WORDS(rig, RIG_STREAM, THREADS(320000), RIG_STREAM_END);
    ASSERT_DONE(rig, run_with_group_budgets(rig, 10000, 10000));
    rig_assemble(rig, RIG_KERNEL, "again: barrier\njump_any again");
    ASSERT_FAILS(rig, run_with_group_budgets(rig, 10000, 10000), GPU_JOB_HUNG,
                 "*: still running past the budget of 10000 instructions");
    rig_assemble(rig, RIG_KERNEL, "again: atomic.add [u0], r0\njump_any again");
    ASSERT_FAILS(rig, run_with_group_budgets(rig, 10000, 10000), GPU_JOB_HUNG,
                 "*: still running past the budget of 10000 single-lane operations");
}
END_TEST

START_TEST(the_budget_is_exact)
{
    g_autoptr(Rig) rig = counting_rig();
    RIG_WORDS(rig, RIG_STREAM, THREADS(320), RIG_STREAM_END);
    const uint64_t launch_program = 5 + 3 + 9 + 1;
    rig->options.instruction_budget = launch_program + 10 * 3;
    ASSERT_DONE(rig, rig_run_stream(rig));
    ck_assert_uint_eq(gpu_job_instructions(rig->job), rig->options.instruction_budget);
    rig->options.instruction_budget--;
    ASSERT_FAILS(rig, rig_run_stream(rig), GPU_JOB_HUNG, "*past its budget of 47 instructions");
}
END_TEST

START_TEST(jobs_can_be_interleaved_and_abandoned)
{
    g_autoptr(Rig) rig = counting_rig();
    ASSERT_DONE(rig, rig_run(rig,
                             "mov r2, 200000\nagain: iadd r1, r1, 1\nicmp.ult p0, r1, r2\n"
                             "while p0\njump_any again\npop 2\natomic.add [u0], r1",
                             64, 64));
    struct gpu_job *jobs[3];
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        jobs[i] = gpu_job_new_compute(rig->gpu, &rig->options, &(struct gpu_compute){RIG_STREAM});
        ck_assert_int_eq(gpu_job_step(jobs[i]), GPU_JOB_RUNNING);
    }
    gpu_job_free(jobs[2]);
    rig_assemble(rig, RIG_KERNEL, "stop");
    ASSERT_DONE(rig, rig_run_stream(rig));
    for (size_t i = 0; i < 2; i++) {
        ck_assert_int_eq(gpu_job_step(jobs[i]), GPU_JOB_DONE);
        gpu_job_free(jobs[i]);
    }
    ck_assert_uint_eq(rig_word(rig, COUNTER), 3 * 64 * 200000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, links_calls_and_returns_are_followed);
    tcase_add_test(tests, indirect_launches_read_their_sizes_when_their_turn_comes);
    tcase_add_test(tests, the_prologue_is_barriers_and_plain_links);
    tcase_add_loop_test(tests, a_bad_stream_is_named_with_its_address_and_bytes, 0,
                        G_N_ELEMENTS(bad_streams));
    tcase_add_loop_test(tests, a_bad_kernel_is_named_with_its_address_and_bytes, 0,
                        G_N_ELEMENTS(bad_kernels));
    tcase_add_test(tests, code_that_was_unmapped_runs_once_it_is_mapped);
    tcase_add_test(tests, what_was_unmapped_is_part_of_the_footprint);
    tcase_add_test(tests, changed_code_is_decoded_again);
    tcase_add_test(tests, every_thread_of_a_ragged_grid_knows_its_place);
    tcase_add_loop_test(tests, a_launch_program_leaves_its_uniforms_and_nothing_else, 0,
                        G_N_ELEMENTS(launch_programs));
    tcase_add_test(tests, a_launch_program_must_name_an_entry_and_stop);
    tcase_add_test(tests, an_endless_kernel_hangs_in_bounded_slices);
    tcase_add_test(tests, one_group_hangs_long_before_a_job_would);
    tcase_add_test(tests, the_budget_is_exact);
    tcase_add_test(tests, jobs_can_be_interleaved_and_abandoned);
}
