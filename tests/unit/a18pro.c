/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The A18 Pro: its two instances, control rings, lanes and jobs. */
#include "lib/a18-driver.h"
#include "lib/scratch.h"
#include "lib/stream.h"
#include "lib/suite.h"

#define RECORDED "a18pro.agxtrace"

static char *vector_add;
static char *triangle;
static struct a18_driver *driver;

static void set_up(void)
{
    vector_add = played_read("examples/vector-add.job");
    triangle = played_read("examples/triangle.job");
    scratch_enter();
}

static void tear_down(void)
{
    g_clear_pointer(&driver, a18_free);
    scratch_leave();
    g_free(vector_add);
    g_free(triangle);
}

static uint32_t peek(uint64_t address)
{
    return (uint32_t)machine_peek(driver->machine, address, 4);
}

static uint32_t done_index(enum test_engine engine)
{
    return peek(driver->lanes[engine].index_block + A18_INDEX_DONE);
}

static struct fwsim_stats stats(void)
{
    return fwsim_stats(driver->machine->sim);
}

static void publish(void)
{
    a18_fill_slot(driver, COMPUTE);
    a18_ring(driver);
}

static void expect_counters(const struct a18_channel *channel, uint32_t position)
{
    ck_assert_uint_eq(peek(channel->counters), position);
    ck_assert_uint_eq(peek(channel->counters + 0x10), position);
}

static void run_vector_add(void)
{
    g_autoptr(Played) played = a18_submit_text(driver, vector_add);
    float sums[1000];

    machine_load(driver->machine, A18_CONTEXT, script_address(played->script, "sum"), sums,
                 sizeof(sums));
    for (size_t i = 0; i < G_N_ELEMENTS(sums); i++) {
        ck_assert_float_eq(sums[i], (float)i + 0.5F);
    }
}

static void run_triangle(void)
{
    static const uint8_t near_the_middle[] = {84, 85, 86, 255};
    const size_t offset = (size_t)(160 * 256 + 128) * 4;

    played_free(a18_submit_text(driver, triangle));
    ck_assert_uint_eq(driver->machine->frames->len, 1);
    const uint8_t *pixels = g_bytes_get_data(driver->machine->frames->pdata[0], NULL);
    ck_assert_mem_eq(pixels + offset, near_the_middle, sizeof(near_the_middle));
}

START_TEST(both_instances_boot)
{
    driver = a18_boot(NULL);
    const struct a18_instance *instances[] = {&driver->primary, &driver->secondary};
    for (size_t i = 0; i < G_N_ELEMENTS(instances); i++) {
        ck_assert_uint_eq(peek(instances[i]->status + 0x10), 1);
        ck_assert_uint_eq(peek(instances[i]->status + 0x14), 1);
        expect_counters(&instances[i]->control, 1);
    }
    ck_assert_uint_eq(driver->secondary.crash_buffer - driver->primary.crash_buffer, 0x134000);
    ck_assert(stats().firmware_ready);
    ck_assert_no_reports(driver->machine);
}
END_TEST

START_TEST(only_known_registers_answer)
{
    driver = a18_boot(NULL);
    ck_assert_uint_eq(machine_read32(driver->machine, A18_SGX + 0x1000108), 0x413b0);
    ck_assert_no_reports(driver->machine);
    machine_read32(driver->machine, A18_SGX);
    ck_assert_reported(driver->machine, "unknown-register");
}
END_TEST

START_TEST(the_secondary_has_its_own_top_table)
{
    driver = a18_prepare(NULL);
    a18_start(&driver->primary);
    a18_start(&driver->secondary);
    a18_send_init(&driver->primary);
    a18_send_init(&driver->secondary);

    ck_assert_uint_eq(a18_receive(&driver->primary, 0x20), A18_INIT_DONE);
    ck_assert_uint_eq(a18_receive(&driver->secondary, 1) & 0xfffffffffff,
                      driver->secondary.crash_buffer);
    ck_assert_reported(driver->machine, "the secondary: cannot read secondary-root.version");

    a18_add_empty_compute(driver);
    publish();
    ck_assert_uint_eq(done_index(COMPUTE), 0);
}
END_TEST

START_TEST(work_waits_for_the_secondary)
{
    driver = a18_prepare(NULL);
    a18_start(&driver->primary);
    a18_send_init(&driver->primary);
    a18_add_empty_compute(driver);
    publish();
    ck_assert_reported(driver->machine, "before the secondary accepted its init data");
    ck_assert_uint_eq(done_index(COMPUTE), 0);

    a18_start(&driver->secondary);
    a18_copy_top_table(driver);
    a18_send_init(&driver->secondary);
    /* On the endpoint that the specification gives, where its client uses the other. */
    a18_send(&driver->primary, 0x20, A18_START_CONTROL);
    ck_assert_uint_eq(done_index(COMPUTE), A18_GROUP_ITEMS);
}
END_TEST

START_TEST(one_doorbell_serves_both_control_rings)
{
    driver = a18_boot(NULL);
    const uint64_t pool = a18_allocate(driver, 0x70);
    const uint32_t registration[16] = {0x20, [5] = (uint32_t)pool, pool >> 32, [11] = 0x28};

    machine_poke(driver->machine, pool + 0x48, 4, 0x88);
    a18_add_control_record(&driver->primary, registration, sizeof(registration));
    a18_add_control_record(&driver->secondary, &(uint32_t){0x22}, sizeof(uint32_t));
    a18_send(&driver->primary, 0x21, CONTROL_DOORBELL);

    expect_counters(&driver->primary.control, 2);
    expect_counters(&driver->secondary.control, 2);
    ck_assert_uint_eq(peek(pool + 0x48), 0xb0);
    ck_assert_no_reports(driver->machine);
}
END_TEST

START_TEST(a_start_with_a_channel_number_is_ignored)
{
    driver = a18_boot(NULL);
    a18_add_control_record(&driver->primary, &(uint32_t){0x2e}, sizeof(uint32_t));
    a18_send(&driver->primary, 0x21, A18_START_CONTROL | 0x11);
    expect_counters(&driver->primary.control, 1);
    ck_assert_reported(driver->machine, "unknown-message");
}
END_TEST

START_TEST(a_compute_job_is_executed)
{
    driver = a18_boot(NULL);
    run_vector_add();

    const struct a18_lane *lane = &driver->lanes[COMPUTE];
    ck_assert_uint_eq(done_index(COMPUTE), A18_GROUP_ITEMS);
    ck_assert_uint_eq(peek(lane->index_block + A18_INDEX_READ), A18_GROUP_ITEMS);
    ck_assert_uint_eq(peek(lane->record + A18_QUEUE_DONE), A18_GROUP_ITEMS);
    expect_counters(&driver->channels[8], 1);
    ck_assert_uint_eq(a18_receive(&driver->primary, 0x20), WAKE_UP);
    ck_assert_uint_eq(stats().jobs_executed, 1);
    ck_assert_no_reports(driver->machine);
}
END_TEST

START_TEST(a_render_is_executed)
{
    driver = a18_boot(NULL);
    run_triangle();
    ck_assert_uint_eq(done_index(TILER), A18_GROUP_ITEMS);
    ck_assert_uint_eq(done_index(FRAGMENT), A18_GROUP_ITEMS);
    ck_assert_uint_eq(stats().jobs_executed, 1);
    ck_assert_no_reports(driver->machine);
}
END_TEST

START_TEST(the_size_of_a_sample_follows_from_that_of_a_tile)
{
    driver = a18_boot(NULL);
    g_autoptr(Played) played = played_new(triangle);
    struct gpu_render pass = played->script->render;
    played_run_into(played, driver->machine, A18_CONTEXT);

    /* Its 2 KiB would leave a tile of 32 by 32 no whole word for a sample. */
    pass.tile_width = pass.tile_height = 16;
    a18_add_render(driver, &pass, (struct a18_work[2]){0});
    a18_fill_slot(driver, FRAGMENT);
    a18_fill_slot(driver, TILER);
    a18_ring(driver);
    ck_assert_no_reports(driver->machine);
    ck_assert_uint_eq(stats().jobs_executed, 1);
}
END_TEST

START_TEST(a_fragment_work_waits_for_its_tiler_work)
{
    driver = a18_boot(NULL);
    g_autoptr(Played) played = played_new(triangle);
    played_run_into(played, driver->machine, A18_CONTEXT);
    a18_add_render(driver, &played->script->render, (struct a18_work[2]){0});

    a18_fill_slot(driver, FRAGMENT);
    a18_ring(driver);
    ck_assert_uint_eq(done_index(FRAGMENT), 0);
    a18_fill_slot(driver, TILER);
    a18_ring(driver);
    ck_assert_uint_eq(done_index(FRAGMENT), A18_GROUP_ITEMS);
    ck_assert_no_reports(driver->machine);
}
END_TEST

START_TEST(both_clocks_are_written)
{
    driver = a18_boot(NULL);
    struct machine *machine = driver->machine;
    const uint64_t internal = a18_allocate(driver, 16);
    const uint64_t targets[] = {internal, internal + 8, TIMESTAMP_WINDOW, TIMESTAMP_WINDOW + 8};
    const uint64_t pointers = a18_add_empty_compute(driver).address + A18_COMPUTE_TIMES;

    machine_map(machine, FIRMWARE_SPACE, TIMESTAMP_WINDOW, 16, FW_SHARED);
    machine_store(machine, FIRMWARE_SPACE, pointers, targets, sizeof(targets));
    const uint64_t before_ns = machine->host.now_ns;
    publish();

    const uint64_t start_ns = machine_peek(machine, targets[2], 8);
    const uint64_t end_ns = machine_peek(machine, targets[3], 8);
    ck_assert(before_ns < start_ns && start_ns < end_ns && end_ns < machine->host.now_ns);
    ck_assert_uint_eq(machine_peek(machine, targets[0], 8), start_ns * 24 / 1000);
    ck_assert_uint_eq(machine_peek(machine, targets[1], 8), end_ns * 24 / 1000);
    ck_assert_uint_eq(machine_peek(machine, pointers + 16, 8), 0);
    ck_assert_no_reports(machine);
}
END_TEST

/* A short ring, one that never wraps, and a cursor that outgrows a slot's 16 bits. */
static const struct {
    uint32_t length, start;
} rings[] = {{8, 0}, {0, 0}, {A18_RING_ROOM, 0xfff0}};

START_TEST(lane_cursors_count_on_while_rings_wrap)
{
    const uint32_t jobs = CHANNEL_ENTRIES + 2;
    driver = a18_boot(NULL);
    struct a18_lane *lane = &driver->lanes[COMPUTE];
    lane->length = rings[_i].length;
    lane->write = rings[_i].start;
    machine_poke(driver->machine, lane->index_block + A18_INDEX_READ, 4, lane->write);
    machine_poke(driver->machine, lane->index_block + A18_INDEX_DONE, 4, lane->write);

    for (uint32_t job = 1; job <= jobs; job++) {
        a18_add_empty_compute(driver);
        publish();
        ck_assert_uint_eq(done_index(COMPUTE), rings[_i].start + job * A18_GROUP_ITEMS);
    }
    expect_counters(&driver->channels[8], 2);
    ck_assert_uint_eq(stats().jobs_executed, jobs);
    ck_assert_no_reports(driver->machine);
}
END_TEST

START_TEST(a_slot_may_not_cover_more_than_its_ring)
{
    driver = a18_boot(NULL);
    driver->lanes[COMPUTE].length = A18_GROUP_ITEMS - 1;
    a18_add_empty_compute(driver);
    publish();
    ck_assert_reported(driver->machine, "from entry 0 to 3, but its ring has 2");
}
END_TEST

START_TEST(a_register_names_the_context_if_the_works_own_is_not_valid)
{
    driver = a18_boot(NULL);
    machine_poke(driver->machine, a18_add_empty_compute(driver).address + A18_WORK_CONTEXT, 4,
                 A18_CONTEXT + 1);
    publish();
    ck_assert_uint_eq(stats().jobs_executed, 1);
    ck_assert_no_reports(driver->machine);
}
END_TEST

START_TEST(a_gpu_fault_is_a_crash)
{
    driver = a18_boot(NULL);
    a18_add_empty_compute(driver);
    machine_set_leaf(driver->machine, A18_CONTEXT, stream_map_empty(driver->machine, A18_CONTEXT),
                     0);
    publish();
    ck_assert_reported(driver->machine, "gpu-fault");
    ck_assert_uint_eq(a18_receive(&driver->primary, 1) & 0xfffffffffff,
                      driver->primary.crash_buffer);
    ck_assert_uint_eq(done_index(COMPUTE), 0);
}
END_TEST

START_TEST(a_recording_answers_without_the_executor)
{
    void (*const run)(void) = _i ? run_triangle : run_vector_add;
    const char *const paths[] = {RECORDED, NULL};

    driver = a18_boot(&(struct fwsim_config){.record_path = RECORDED});
    run();
    a18_free(driver);

    driver = a18_boot(&(struct fwsim_config){.replay_paths = paths});
    run();
    ck_assert_uint_eq(stats().jobs_replayed, 1);
    ck_assert_uint_eq(stats().jobs_executed, 0);
    ck_assert_no_reports(driver->machine);

    struct fwsim_error error;
    ck_assert_ptr_null(machine_try_new(&(struct fwsim_config){.replay_paths = paths}, &error));
    ck_assert_contains(error.message, "recorded on an a18pro");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, both_instances_boot);
    tcase_add_test(tests, only_known_registers_answer);
    tcase_add_test(tests, the_secondary_has_its_own_top_table);
    tcase_add_test(tests, work_waits_for_the_secondary);
    tcase_add_test(tests, one_doorbell_serves_both_control_rings);
    tcase_add_test(tests, a_start_with_a_channel_number_is_ignored);
    tcase_add_test(tests, a_compute_job_is_executed);
    tcase_add_test(tests, a_render_is_executed);
    tcase_add_test(tests, the_size_of_a_sample_follows_from_that_of_a_tile);
    tcase_add_test(tests, a_fragment_work_waits_for_its_tiler_work);
    tcase_add_test(tests, both_clocks_are_written);
    tcase_add_loop_test(tests, lane_cursors_count_on_while_rings_wrap, 0, G_N_ELEMENTS(rings));
    tcase_add_test(tests, a_slot_may_not_cover_more_than_its_ring);
    tcase_add_test(tests, a_register_names_the_context_if_the_works_own_is_not_valid);
    tcase_add_test(tests, a_gpu_fault_is_a_crash);
    tcase_add_loop_test(tests, a_recording_answers_without_the_executor, 0, 2);
}
