/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Nothing that a job leaves depends on the thread count, the interpreter, or earlier jobs. */
#include "gpu/compute/wave.h"
#include "gpu/isa/assembler.h"
#include "lib/random_code.h"
#include "lib/rig_checks.h"

#define THREADS 200000
#define THREAD "getsr r0, thread_x\n"
#define ALIAS RIG_BUFFER(2)

static const char *const kernels[] = {
    /* Independent groups, over several slices. */
    THREAD "and r2, r0, 255\nagain: fma r1, r1, 0.5, r0\nisub r2, r2, 4\nicmp.sgt p0, r2, 0\n"
           "while p0\njump_any again\npop 2\nstore [u2 + r0*4], r1",
    /* In place. */
    THREAD "load r1, [u0 + r0*4]\niadd r1, r1, r0\nstore [u0 + r0*4], r1",
    /* Each group reads what the one before it wrote; also through an alias. */
    THREAD "load r1, [u0 + r0*4]\niadd r1, r1, 1\nstore [u0 + r0*4 + 256], r1",
    THREAD "load r1, [u4 + r0*4]\niadd r1, r1, 1\nstore [u0 + r0*4 + 256], r1",
    /* One group in a hundred reads what a distant one wrote. */
    THREAD "getsr r2, group_x\nstore [u2 + r0*4], r0\nicmp.test p0, r2, 127\nif !p0\n"
           "shr r3, r0, 1\nload r1, [u2 + r3*4]\nstore [u0 + r0*4], r1\npop 1",
    /* A group reads its own stores. */
    THREAD "store [u2 + r0*4], r0\nbarrier\nxor r2, r0, 63\nload r1, [u2 + r2*4]\n"
           "store [u0 + r0*4], r1",
    /* Stores race, and atomics hand out places. */
    THREAD "load r1, [u0 + r0*4]\nand r1, r1, 255\nstore [u2 + r1*4], r0",
    THREAD "getsr r2, local_x\nicmp.eq p0, r2, 0\nif p0\nmov r1, 1\natomic.add f0, [u2], r1\n"
           "mov r1, f0\nstore [u0 + r1*4], r0\npop 1",
    /* Accesses all over, most of them unmapped. */
    THREAD "load r1, [u0 + r0*4]\nshr r1, r1, 12\nload r2, [u2 + r1*4]\nstore [u6 + r1*4], r2",
    /* A late group fails, or never ends. */
    THREAD "store [u2 + r0*4], r0\nmov r1, 150000\nicmp.ugt p0, r0, r1\nif p0\njump_none on\n"
           ".byte 0xff, 0xff\non: pop 1",
    THREAD "store [u2 + r0*4], r0\nmov r1, 150000\nicmp.ugt p0, r0, r1\nif p0\n"
           "again: jump_any again\npop 1",
};

static void fill_randomly(struct rig *rig, uint64_t address, size_t words)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree uint32_t *values = g_new(uint32_t, words);
    for (size_t i = 0; i < words; i++) {
        values[i] = g_rand_int(random);
    }
    rig_write(rig, address, values, sizeof(uint32_t) * words);
}

static char *run_with_threads(const char *kernel, unsigned threads, bool track_footprint)
{
    g_autoptr(Rig) rig = rig_new(threads);
    fill_randomly(rig, RIG_BUFFER(0), THREADS + 64);
    rig_write(rig, RIG_BUFFER(1), NULL, sizeof(uint32_t) * THREADS);
    for (uint64_t offset = 0; offset < sizeof(uint32_t) * THREADS; offset += GPU_PAGE_SIZE) {
        rig_alias(rig, RIG_BUFFER(0) + offset, ALIAS + offset);
    }
    rig->options.track_footprint = track_footprint;
    rig->options.instruction_budget = 2 * GPU_SLICE_INSTRUCTIONS;
    rig_run(rig, kernel, THREADS, 64);
    ck_assert_uint_gt(gpu_job_instructions(rig->job), THREADS / 32);
    return rig_digest(rig);
}

START_TEST(the_thread_count_changes_nothing)
{
    const bool track_footprint = _i % 2;
    g_autofree char *alone = run_with_threads(kernels[_i / 2], 1, track_footprint);
    g_autofree char *shared = run_with_threads(kernels[_i / 2], 2 + 3 * (_i % 2), track_footprint);
    ck_assert_str_eq(shared, alone);
}
END_TEST

/* Without this, the test above would also pass if every wave were thrown away. */
START_TEST(a_wave_commits_groups_up_to_the_first_that_depends_on_another)
{
    g_autoptr(Rig) rig = rig_new(4);
    rig_write(rig, RIG_BUFFER(0), NULL, GPU_PAGE_SIZE);
    ASSERT_DONE(rig, rig_run(rig,
                             THREAD "icmp.eq p0, r0, 11\nif p0\nload r1, [u0 + 12]\npop 1\n"
                                    "iadd r1, r0, 1\nstore [u0 + r0*4], r1",
                             1, 1));
    g_autofree struct dispatch *dispatch = g_new0(struct dispatch, 1);
    ck_assert(shader_launch_run(rig->job, RIG_LAUNCH, &dispatch->launch));
    dispatch_set_sizes(dispatch, (uint32_t[]){16, 1, 1}, (uint32_t[]){1, 1, 1});
    struct wave *wave = wave_new(rig->job);
    uint64_t next = 0;
    ck_assert_uint_eq(wave_run(wave, dispatch, &next, 16, 1000), 11 * 8);
    ck_assert_uint_eq(next, 11);
    ASSERT_WORDS(rig, RIG_BUFFER(0), 16, i < 11 ? i + 1 : 0);
    wave_free(wave);
    shader_launch_clear(&dispatch->launch);
}
END_TEST

#define RANDOM_THREADS 77
#define RANDOM_REGISTERS 16

static bool suits_a_random_kernel(const struct isa_instruction *instruction)
{
    const enum isa_op op = instruction->op;
    bool suits = op <= ISA_UNPACK || (op >= ISA_REDUCE && op <= ISA_BREAK) || op == ISA_DERIVATIVE;
    suits &= op != ISA_GET_SPECIAL && !(op == ISA_LOGIC && instruction->variant == ISA_TABLE_NOT_B);
    for (enum isa_role role = ISA_DEST; role < ISA_BASE; role++) {
        const struct isa_operand *operand = &instruction->operands[role];
        suits &= operand->file != ISA_REGISTER ||
                 (operand->number + operand->count - 1) >> operand->half < RANDOM_REGISTERS;
        suits &= operand->file != ISA_UNIFORM || role != ISA_DEST;
    }
    return suits;
}

static char *random_kernel(GRand *random, const GPtrArray *forms)
{
    GString *text = g_string_new("getsr r60, thread_x\nshl r60, r60, 2\n");
    for (unsigned i = 0; i < RANDOM_REGISTERS - 4; i += 4) {
        g_string_append_printf(text, "load r%u..r%u, [u0 + r60*16 + %u]\n", i, i + 3, 4 * i);
    }
    for (unsigned count = 0; count < 12;) {
        uint8_t bytes[ISA_MAX_SIZE];
        struct isa_instruction instruction;
        random_instance(random, forms->pdata[g_rand_int_range(random, 0, (int)forms->len)], 3,
                        bytes);
        if (isa_decode(bytes, sizeof(bytes), &instruction) && suits_a_random_kernel(&instruction)) {
            g_autofree char *line = isa_disassemble(bytes, instruction.size);
            g_string_append(text, line);
            count++;
        }
    }
    g_string_append(text, "pop 255\npop 255\n");
    for (unsigned i = 0; i < RANDOM_REGISTERS; i += 4) {
        g_string_append_printf(text, "store [u2 + r60*16 + %u], r%u..r%u\n", 4 * i, i, i + 3);
    }
    return g_string_free(text, FALSE);
}

static char *run_random_kernel(struct rig *rig, const char *kernel)
{
    rig_write(rig, RIG_KERNEL, NULL, 1024);
    fill_randomly(rig, RIG_BUFFER(0), RANDOM_THREADS * RANDOM_REGISTERS);
    rig_write(rig, RIG_BUFFER(1), NULL, GPU_PAGE_SIZE);
    ASSERT_DONE(rig, rig_run(rig, kernel, RANDOM_THREADS, 50));
    return rig_digest(rig);
}

START_TEST(random_code_gives_equal_bits_on_a_used_avx2_core_and_a_new_portable_one)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) forms = g_ptr_array_new();
    for (const struct isa_form *const *table = isa_tables; *table; table++) {
        for (const struct isa_form *form = *table; form->size; form++) {
            g_ptr_array_add(forms, (void *)form);
        }
    }
    g_autoptr(Rig) used = rig_new(1);
    for (int i = 0; i < 1000; i++) {
        g_autoptr(Rig) fresh = rig_new(1);
        fresh->gpu->use_avx2 = false;
        g_autofree char *kernel = random_kernel(random, forms);
        g_autofree char *first = run_random_kernel(used, kernel);
        g_autofree char *second = run_random_kernel(fresh, kernel);
        ck_assert_msg(strcmp(first, second) == 0, "kernel %d:\n%s", i, kernel);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_thread_count_changes_nothing, 0, 2 * G_N_ELEMENTS(kernels));
    tcase_add_test(tests, a_wave_commits_groups_up_to_the_first_that_depends_on_another);
    tcase_add_test(tests, random_code_gives_equal_bits_on_a_used_avx2_core_and_a_new_portable_one);
}
