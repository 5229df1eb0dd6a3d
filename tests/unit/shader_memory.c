/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Device, shared and private memory, and the footprint. */
#include "lib/rig_checks.h"

#define INPUT RIG_BUFFER(0)
#define OUTPUT RIG_BUFFER(1)
#define THREAD "getsr r0, thread_x\n"
#define AREA (3 * GPU_PAGE_SIZE)

static struct rig *rig_with_buffers(void)
{
    struct rig *rig = rig_new(1);
    rig_write(rig, INPUT, NULL, GPU_PAGE_SIZE);
    rig_write(rig, OUTPUT, NULL, GPU_PAGE_SIZE);
    return rig;
}

struct access {
    unsigned size;
    unsigned count;
    unsigned scale;
    int offset;
    unsigned threads;
    unsigned step; /* between the threads' indices */
    bool in_registers;
};

static char *copy_kernel(const struct access *access)
{
    const char *suffix = access->size == 4 ? "" : access->size == 2 ? ".16" : ".8";
    g_autofree char *data = access->size == 4
                                ? g_strdup_printf("r20..r%u", 19 + access->count)
                                : g_strdup_printf("r20.h..r%u.%c", 20 + access->count / 2,
                                                  access->count % 2 ? 'h' : 'l');
    return g_strdup_printf(THREAD "imad r1, r0, %u, 0\nmov r10, u0\nmov r11, u1\nmov r12, u2\n"
                                  "mov r13, u3\nload%s %s, [%s + r1*%u + %d]\n"
                                  "store%s [%s + r1*%u + %d], %s",
                           access->step, suffix, data, access->in_registers ? "r10" : "u0",
                           access->scale, access->offset, suffix,
                           access->in_registers ? "r12" : "u2", access->scale, access->offset,
                           data);
}

START_TEST(every_shape_of_access_copies_its_bytes_and_no_others)
{
    static uint8_t input[AREA];
    static uint8_t output[AREA];
    static uint8_t expected[AREA];
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(Rig) rig = rig_new(1);
    for (size_t i = 0; i < AREA; i++) {
        input[i] = g_rand_int_range(random, 1, 256);
    }
    rig_write(rig, INPUT, input, AREA);
    rig->uniforms[0] += GPU_PAGE_SIZE;
    rig->uniforms[2] += GPU_PAGE_SIZE;
    for (unsigned shape = 0; shape < 3 * 4 * 5 * 3 * 4; shape++) {
        const struct access access = {
            .size = 1 << shape % 3,
            .count = 1 + shape / 3 % 4,
            .scale = 1 << shape / 12 % 5,
            .step = shape / 60 % 3,
            .offset = g_rand_int_range(random, -600, 50),
            .threads = g_rand_int_range(random, 1, 130),
            .in_registers = g_rand_boolean(random),
        };
        memset(expected, 0, AREA);
        for (unsigned thread = 0; thread < access.threads; thread++) {
            size_t start = GPU_PAGE_SIZE + thread * access.step * access.scale + access.offset;
            start -= start % access.size;
            memcpy(expected + start, input + start, access.size * access.count);
        }
        g_autofree char *kernel = copy_kernel(&access);
        rig_write(rig, OUTPUT, NULL, AREA);
        ASSERT_DONE(rig, rig_run(rig, kernel, access.threads, 64));
        rig_read(rig, OUTPUT, output, AREA);
        ck_assert_msg(memcmp(output, expected, AREA) == 0, "%u threads of:\n%s", access.threads,
                      kernel);
    }
}
END_TEST

START_TEST(elements_land_in_their_own_registers)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    FILL_WORDS(rig, INPUT, 256, i);
    ASSERT_DONE(rig, rig_run(rig,
                             THREAD "load r4..r7, [u0 + r0*16]\nload r8..r9, [u0 + r0*8]\n"
                                    "imad r1, r7, r8, r5\nmov r2, -1\nload.8 r2.l, [u0 + 12]\n"
                                    "iadd r1, r1, r2\nstore [u2 + r0*4], r1",
                             40, 40));
    ASSERT_WORDS(rig, OUTPUT, 40, (4 * i + 3) * 2 * i + 4 * i + 1 + 0xffff0003);
}
END_TEST

START_TEST(each_lane_may_have_its_own_base_and_overwrite_it)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    FILL_WORDS(rig, INPUT, 256, i);
    ASSERT_DONE(rig, rig_run(rig,
                             THREAD "imad r2, r0, 12, u0\nmov r3, u1\nload r2..r3, [r2 + r0*8]\n"
                                    "store [u2 + r0*4], r3",
                             32, 32));
    ASSERT_WORDS(rig, OUTPUT, 32, 5 * i + 1);
}
END_TEST

START_TEST(an_index_is_unsigned_and_does_not_wrap_with_its_neighbours)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    rig->uniforms[0] += 256;
    RIG_WORDS(rig, INPUT + 256, 3, 4);
    RIG_WORDS(rig, INPUT + 256 + 4 * (uint64_t)(UINT32_MAX - 1), 1, 2, 9, 9);
    ASSERT_DONE(rig, rig_run(rig,
                             THREAD "isub r1, r0, 2\nload r1, [u0 + r1*4]\n"
                                    "store [u2 + r0*4], r1",
                             4, 4));
    ASSERT_WORDS(rig, OUTPUT, 4, i + 1);
}
END_TEST

START_TEST(the_lowest_lane_wins_a_store)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    rig->shared_bytes = 128;
    ASSERT_DONE(rig, rig_run(rig,
                             THREAD "icmp.ugt p0, r0, 4\nif p0\nstore [u2], r0\n"
                                    "store.shared [u8], r0\nload.shared r1, [u8]\n"
                                    "store [u2 + 4], r1\npop 1",
                             32, 32));
    ASSERT_WORDS(rig, OUTPUT, 2, 5);
}
END_TEST

static const char stray_kernel[] = THREAD "mov r1, 7\nload r1, [u0 + r0*4 + 16376]\n"
                                          "iadd r1, r1, 1\nstore [u2 + r0*4], r1\n"
                                          "store [u4], r1\natomic.add [u6], r1";

START_TEST(stray_loads_give_zero_and_stray_stores_are_dropped)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    FILL_WORDS(rig, INPUT + GPU_PAGE_SIZE - 8, 2, 5);
    rig_protect(rig, RIG_BUFFER(2));
    rig->options.track_footprint = true;
    ASSERT_DONE(rig, rig_run(rig, stray_kernel, 4, 4));
    ASSERT_WORDS(rig, OUTPUT, 4, i < 2 ? 6 : 1);
    ck_assert_uint_eq(rig_word(rig, RIG_BUFFER(2)), 0);

    g_autofree char *read = rig_list_footprint(rig, GPU_USE_INPUT, INPUT, OUTPUT);
    g_autofree char *dropped = rig_list_footprint(rig, GPU_USE_DROPPED, INPUT, UINT64_MAX);
    g_autofree char *written = rig_list_footprint(rig, GPU_USE_OUTPUT, OUTPUT, UINT64_MAX);
    ck_assert_str_eq(read, "3ff8+8 4000+8 ");
    ck_assert_str_eq(dropped, "80000000+4000 c0000000+4000 ");
    ck_assert_str_eq(written, "0+10 ");
}
END_TEST

START_TEST(hard_faults_name_the_access)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    rig->options.hard_faults = true;
    rig_protect(rig, RIG_BUFFER(2));
    ASSERT_FAILS(rig, rig_run(rig, stray_kernel, 4, 4), GPU_JOB_FAULT,
                 "instruction at 0x100000003c6 (67 00 54 *): a load of 0x2000004000 faults");
    ASSERT_FAILS(rig, rig_run(rig, stray_kernel, 2, 2), GPU_JOB_FAULT,
                 "*(e7 00 *): a store of 0x2080000000 faults");
    ASSERT_FAILS(rig, rig_run(rig, "atomic.add [u4], r0", 1, 1), GPU_JOB_FAULT,
                 "*: an atomic of 0x2080000000 faults");
}
END_TEST

/* Each applies -3 to a word that holds 12. The register after the data holds 12 or 13. */
static const struct {
    const char *name;
    uint32_t result;
} atomics[] = {
    {"add", 9},   {"sub", 15},  {"and", 12},  {"or", -3},   {"xor", -15},    {"smin", -3},
    {"smax", 12}, {"umin", 12}, {"umax", -3}, {"xchg", -3}, {"cmpxchg", -3},
};

START_TEST(atomics_return_the_old_word_and_leave_the_new)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    const bool compares = strcmp(atomics[_i].name, "cmpxchg") == 0;
    g_autofree char *kernel = g_strdup_printf(
        THREAD "mov r2, -3\niadd r3, r0, 12\nmov r10, u0\nmov r11, u1\n"
               "load r4, [u0 + r0*4]\nstore.shared [u8 + r0.l*4], r4\n"
               "atomic.%s f2, [r10 + r0*4], r2\nmov r4, f2\nload r5, [u0 + r0*4]\n"
               "atomic.shared.%s r6, [u8 + r0.l*4], r2\nload.shared r7, [u8 + r0.l*4]\n"
               "store [u2 + r0*16], r4..r7",
        atomics[_i].name, atomics[_i].name);
    rig->shared_bytes = 128;
    FILL_WORDS(rig, INPUT, 2, 12);
    ASSERT_DONE(rig, rig_run(rig, kernel, 2, 2));
    ASSERT_WORDS(rig, OUTPUT, 8, i % 2 == 0 || (compares && i >= 4) ? 12 : atomics[_i].result);
}
END_TEST

START_TEST(atomics_go_in_thread_order)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    ASSERT_DONE(rig, rig_run(rig,
                             THREAD "mov r1, 1\natomic.add f0, [u0], r1\nmov r2, f0\n"
                                    "store [u2 + r0*4], r2\nmov r3, 0.5\n"
                                    "atomic.fadd [u0 + r1*4], r3",
                             200, 48));
    ASSERT_WORDS(rig, OUTPUT, 200, i);
    ck_assert_uint_eq(rig_word(rig, INPUT + 4), 0x42c80000);
}
END_TEST

START_TEST(a_barrier_lets_a_whole_group_share_memory)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    rig->shared_bytes = 4096;
    ASSERT_DONE(rig, rig_run(rig,
                             THREAD "getsr r1, local_x\nload.shared r4, [u8 + r1.l*4]\n"
                                    "iadd r4, r4, r0\nstore.shared [u8 + r1.l*4], r4\nbarrier\n"
                                    "mov r2, 1023\nisub r2, r2, r1\nload.shared r3, [u8 + r2.l*4]\n"
                                    "barrier.bare\nfence\nstore [u2 + r0*4], r3",
                             3072, 1024));
    ASSERT_WORDS(rig, OUTPUT, 3072, i ^ 1023);
}
END_TEST

START_TEST(a_barrier_does_not_wait_for_a_simd_group_that_stopped)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    ASSERT_DONE(rig, rig_run(rig,
                             THREAD "icmp.ult p0, r0, 32\nif p0\njump_none end\nbarrier\n"
                                    "store [u2 + r0*4], r0\nend: pop 1",
                             96, 96));
    ASSERT_WORDS(rig, OUTPUT, 96, i < 32 ? i : 0);
}
END_TEST

START_TEST(a_simd_group_can_spin_until_a_later_one_sets_a_flag)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    rig->shared_bytes = 128;
    ASSERT_DONE(rig, rig_run(rig,
                             THREAD "icmp.eq p0, r0, 63\nif p0\nstore.shared [u8], r0\npop 1\n"
                                    "spin: load.shared r1, [u8]\nicmp.eq p0, r1, 0\nwhile p0\n"
                                    "jump_any spin\npop 2\nstore [u2 + r0*4], r1",
                             64, 64));
    ASSERT_WORDS(rig, OUTPUT, 64, 63);
}
END_TEST

START_TEST(shared_memory_has_bounds_and_one_root)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    rig->shared_bytes = 128;
    ASSERT_FAILS(rig, rig_run(rig, THREAD "store.shared [u8 + r0.l*4], r0", 33, 33),
                 GPU_JOB_UNSUPPORTED, "*: word 32 lies outside the 128 bytes of shared memory");
    ASSERT_FAILS(rig, rig_run(rig, "load.shared r0, [u9]", 1, 1), GPU_JOB_UNSUPPORTED,
                 "*: the shared-memory root is 0x0; only 0x80000000 is known");
    rig->shared_bytes = 65536;
    ASSERT_FAILS(rig, rig_run(rig, "", 1, 1), GPU_JOB_UNSUPPORTED,
                 "*(77 00 2a 41 80 00 04 00): 65536 bytes of shared memory; the limit is 32768");
}
END_TEST

START_TEST(each_thread_has_a_private_frame)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    ASSERT_DONE(rig, rig_run(rig,
                             THREAD "and r1, r0, 3\nstore.private [f8000 + r1.l], r0\n"
                                    "xor f900, r0, 255\nmov f1, r0, size=4\n"
                                    "icmp.test p0, r0, 1\nif p0\nmov f1, 0\npop 1\n"
                                    "mov r2, 2\nload.private r4, [f8000 + r2.l]\n"
                                    "load.private r5, [f898 + r2.l]\nmov r6, f900\n"
                                    "mov r7, f1, size=4\nstore [u2 + r0*16], r4..r7",
                             70, 35));
    ASSERT_WORDS(rig, OUTPUT, 4 * 70,
                 i % 4 == 0   ? (i / 4 % 4 == 2 ? i / 4 : 0)
                 : i % 4 == 3 ? (i / 4 % 2 ? 0 : i / 4)
                              : i / 4 ^ 255);
    ASSERT_FAILS(rig, rig_run(rig, "mov r1, 20000\nload.private r0, [f0 + r1.l]", 1, 1),
                 GPU_JOB_UNSUPPORTED, "*: word 20000 lies outside the largest private frame*");
}
END_TEST

static void keep_first_word(void *context, uint64_t address, size_t size, const uint8_t *bytes)
{
    if (address == INPUT) {
        memcpy(context, bytes, MIN(size, sizeof(uint32_t)));
    }
}

START_TEST(the_footprint_has_what_was_read_first_and_what_was_left)
{
    g_autoptr(Rig) rig = rig_with_buffers();
    RIG_WORDS(rig, INPUT, 41);
    rig->options.track_footprint = true;
    for (uint32_t run = 0; run < 2; run++) {
        ASSERT_DONE(rig, rig_run(rig,
                                 "load r1, [u0]\niadd r1, r1, 1\nstore [u0], r1\nload r1, [u0]\n"
                                 "store.8 [u0 + 61], r1.l\nload r4..r6, [u0 + 56]",
                                 1, 1));
        g_autofree char *read = rig_list_footprint(rig, GPU_USE_INPUT, INPUT, OUTPUT);
        g_autofree char *written = rig_list_footprint(rig, GPU_USE_OUTPUT, INPUT, UINT64_MAX);
        g_autofree char *code = rig_list_footprint(rig, GPU_USE_INPUT, RIG_KERNEL, RIG_STREAM);
        g_autofree char *stream = rig_list_footprint(rig, GPU_USE_INPUT, RIG_STREAM, RIG_LAUNCH);
        g_autofree char *launch = rig_list_footprint(rig, GPU_USE_INPUT, RIG_LAUNCH, UINT64_MAX);
        ck_assert_str_eq(read, "0+4 38+5 3e+6 ");
        ck_assert_str_eq(written, "0+4 3d+1 ");
        ck_assert_str_eq(code, "0+54 ");
        ck_assert_str_eq(stream, "0+2c ");
        ck_assert_str_eq(launch, "0+7e 100000+30 ");

        uint32_t before = 0;
        uint32_t after = 0;
        RIG_WORDS(rig, INPUT, 42 + run + 100);
        gpu_job_visit_footprint(rig->job, GPU_USE_INPUT, keep_first_word, &before);
        gpu_job_visit_footprint(rig->job, GPU_USE_OUTPUT, keep_first_word, &after);
        ck_assert_uint_eq(before, run ? 142 : 41);
        ck_assert_uint_eq(after, before + 1);
    }
}
END_TEST

START_TEST(footprint_ranges_end_at_pages)
{
    g_autoptr(Rig) rig = rig_new(2);
    rig_write(rig, OUTPUT, NULL, AREA);
    rig->options.track_footprint = true;
    ASSERT_DONE(rig, rig_run(rig, THREAD "store [u2 + r0*4 + 8], r0", 8192, 64));
    g_autofree char *written = rig_list_footprint(rig, GPU_USE_OUTPUT, OUTPUT, UINT64_MAX);
    ck_assert_str_eq(written, "8+3ff8 4000+4000 8000+8 ");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_shape_of_access_copies_its_bytes_and_no_others);
    tcase_add_test(tests, elements_land_in_their_own_registers);
    tcase_add_test(tests, each_lane_may_have_its_own_base_and_overwrite_it);
    tcase_add_test(tests, an_index_is_unsigned_and_does_not_wrap_with_its_neighbours);
    tcase_add_test(tests, the_lowest_lane_wins_a_store);
    tcase_add_test(tests, stray_loads_give_zero_and_stray_stores_are_dropped);
    tcase_add_test(tests, hard_faults_name_the_access);
    tcase_add_loop_test(tests, atomics_return_the_old_word_and_leave_the_new, 0,
                        G_N_ELEMENTS(atomics));
    tcase_add_test(tests, atomics_go_in_thread_order);
    tcase_add_test(tests, a_barrier_lets_a_whole_group_share_memory);
    tcase_add_test(tests, a_barrier_does_not_wait_for_a_simd_group_that_stopped);
    tcase_add_test(tests, a_simd_group_can_spin_until_a_later_one_sets_a_flag);
    tcase_add_test(tests, shared_memory_has_bounds_and_one_root);
    tcase_add_test(tests, each_thread_has_a_private_frame);
    tcase_add_test(tests, the_footprint_has_what_was_read_first_and_what_was_left);
    tcase_add_test(tests, footprint_ranges_end_at_pages);
}
