/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A trace's picture of memory equals the real thing, for all that the GPU can reach and no more. */
#include "lib/mini-driver.h"
#include "lib/scratch.h"
#include "lib/suite.h"
#include "soc/mmu.h"
#include "trace/image.h"

#define PATH "t.agxtrace"
#define BUFFER UINT64_C(0x200000000)

enum {
    BUFFER_PAGES = 6,
    CONTEXTS = 3,
};

static void publish(struct machine *machine)
{
    machine_write32(machine, SGX_HOST_CURSORS, 0);
    machine_advance(machine, 100 * MACHINE_MILLISECOND);
}

static bool trace_holds(struct machine *machine, uint64_t physical)
{
    g_autoptr(TraceReader) trace = trace_open(PATH, NULL);
    g_autoptr(TraceImage) image = trace_image_at(trace, NULL, NULL, NULL);
    ck_assert_ptr_nonnull(image);
    return memcmp(trace_image_bytes(image, PAGE_BASE(physical)),
                  machine_physical(machine, PAGE_BASE(physical)), FWSIM_PAGE_SIZE) == 0;
}

static void scribble(struct machine *machine, GRand *random, uint64_t physical)
{
    const gint32 size = g_rand_int_range(random, 1, 2 << g_rand_int_range(random, 0, 14));
    uint8_t *bytes = machine_physical(machine, physical) +
                     g_rand_int_range(random, 0, FWSIM_PAGE_SIZE - size + 1);
    memset(bytes, g_rand_int_range(random, 0, 4), (size_t)size);
}

START_TEST(follows_pages_as_they_are_mapped_written_and_unmapped)
{
    struct mini_driver *driver = mini_boot(&(struct fwsim_config){.record_path = PATH}, 1);
    struct machine *machine = driver->machine;
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    uint64_t mapped[CONTEXTS][BUFFER_PAGES] = {{0}};

    for (int round = 0; round < 30; round++) {
        for (int change = 0; change < 4; change++) {
            const unsigned context = (unsigned)g_rand_int_range(random, 1, CONTEXTS);
            const gint32 index = g_rand_int_range(random, 0, BUFFER_PAGES);
            const uint64_t page = MACHINE_RAM + g_rand_int_range(random, 1, 9) * FWSIM_PAGE_SIZE;
            scribble(machine, random, page);
            mapped[context][index] = g_rand_int_range(random, 0, 3) ? page : 0;
            machine_set_leaf(machine, context, BUFFER + ((uint64_t)index << 24),
                             mapped[context][index] ? page | GPU_RW : 0);
        }
        publish(machine);
        for (unsigned i = 0; i < CONTEXTS * BUFFER_PAGES; i++) {
            const uint64_t page = mapped[i / BUFFER_PAGES][i % BUFFER_PAGES];
            ck_assert(!page || trace_holds(machine, page));
        }
    }
    mini_free(driver);
}
END_TEST

START_TEST(holds_what_both_sides_wrote)
{
    struct mini_driver *driver = mini_boot(&(struct fwsim_config){.record_path = PATH}, 1);
    struct machine *machine = driver->machine;
    struct mini_lane *lane = mini_lane(driver, COMPUTE, 2, 1);
    const struct mini_work work = mini_run(lane);
    publish(machine);

    const uint64_t objects[] = {work.address, lane->index_block, driver->event_cursors};
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++) {
        ck_assert(trace_holds(machine, machine_translate(machine, FIRMWARE_SPACE, objects[i])));
    }
    ck_assert(trace_holds(machine, machine->board.regions[FWSIM_REGION_PAGETABLES].base));
    mini_free(driver);
}
END_TEST

START_TEST(keeps_nothing_that_the_gpu_cannot_reach)
{
    struct mini_driver *driver = mini_boot(&(struct fwsim_config){.record_path = PATH}, 1);
    struct machine *machine = driver->machine;
    const uint64_t slot = machine->board.regions[FWSIM_REGION_TTBS].base + 16;

    machine_map(machine, 1, BUFFER, 1, GPU_RW);
    const uint64_t page = machine_translate(machine, 1, BUFFER);
    *machine_physical(machine, page) = 1;
    publish(machine);
    ck_assert(trace_holds(machine, page));

    *machine_physical(machine, slot) ^= 1;
    *machine_physical(machine, page) = 2;
    publish(machine);
    ck_assert(!trace_holds(machine, page));

    *machine_physical(machine, slot) ^= 1;
    publish(machine);
    ck_assert(trace_holds(machine, page));
    mini_free(driver);
}
END_TEST

START_TEST(tables_that_point_to_themselves_do_no_harm)
{
    struct mini_driver *driver = mini_boot(&(struct fwsim_config){.record_path = PATH}, 1);
    struct machine *machine = driver->machine;
    machine_leaf(machine, 1, 0);
    const uint64_t root = machine->roots[1];

    for (int round = 0; round < 4; round++) {
        for (size_t i = 0; i < MMU_TABLE_ENTRIES; i++) {
            store_le(machine_physical(machine, root + 8 * i), 8, round % 2 ? 0 : root | GPU_RW);
        }
        publish(machine);
        ck_assert(trace_holds(machine, root));
    }
    mini_free(driver);
}
END_TEST

START_TEST(a_clean_of_any_length_is_recorded_at_once)
{
    struct mini_driver *driver = mini_boot(&(struct fwsim_config){.record_path = PATH}, 1);
    struct machine *machine = driver->machine;
    const uint64_t root = machine_translate(machine, FIRMWARE_SPACE, driver->root);

    *machine_physical(machine, root) ^= 1;
    fwsim_clean_cache(machine->sim, 0, UINT64_MAX);
    machine_read32(machine, SGX_VERSION);
    machine_advance(machine, 100 * MACHINE_MILLISECOND);
    ck_assert(trace_holds(machine, root));
    mini_free(driver);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, follows_pages_as_they_are_mapped_written_and_unmapped, 0, 2);
    tcase_add_test(tests, a_clean_of_any_length_is_recorded_at_once);
    tcase_add_test(tests, holds_what_both_sides_wrote);
    tcase_add_test(tests, keeps_nothing_that_the_gpu_cannot_reach);
    tcase_add_test(tests, tables_that_point_to_themselves_do_no_harm);
}
