/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What firmware does with published work: lanes, waits, notifiers, stamps, timestamps, events. */
#include "lib/mini-driver.h"
#include "lib/suite.h"

#define SETTLE (10 * MACHINE_MILLISECOND)

static struct mini_driver *driver;
static struct machine *machine;

static void boot(void)
{
    driver = mini_boot(NULL, 7);
    machine = driver->machine;
    machine_map(machine, FIRMWARE_SPACE, TIMESTAMP_WINDOW, FWSIM_PAGE_SIZE, FW_SHARED);
}

static void shut_down(void)
{
    mini_free(driver);
}

static uint64_t start_of(const struct mini_work *work)
{
    return machine_peek(machine, work->internal_times, 8);
}

static uint64_t end_of(const struct mini_work *work)
{
    return machine_peek(machine, work->internal_times + 8, 8);
}

static uint64_t events_posted(void)
{
    return machine_peek(machine, driver->event_cursors + REPORT_WRITE_CURSOR, 4);
}

START_TEST(a_work_completes_in_the_known_order)
{
    struct mini_lane *lane = mini_lane(driver, COMPUTE, 2, 1);
    const struct mini_work work = mini_submit(lane);
    ck_assert_uint_eq(machine_peek(machine, lane->index_block + INDEX_FETCH, 4), 0);

    while (machine_peek(machine, lane->stamp, 4) != work.stamp_value) {
        machine_advance(machine, 100);
    }
    ck_assert_uint_eq(machine_peek(machine, work.host_stamp, 4), 0);
    ck_assert_uint_ne(machine_peek(machine, work.notifier + NOTIFIER_LINKED, 4), 0);
    ck_assert_uint_eq(machine_peek(machine, lane->index_block + INDEX_DONE, 4), 0);
    ck_assert(!machine_has_message(machine));

    ck_assert_uint_eq(machine_receive(machine, 0x20), WAKE_UP);
    ck_assert(mini_is_retired(&work));
    ck_assert_uint_eq(machine_peek(machine, work.notifier + NOTIFIER_FINISHED, 4), 1);
    ck_assert_uint_eq(events_posted(), 1);
    ck_assert_uint_eq(machine_peek(machine, driver->event_ring, 4), COMPLETION_EVENT);
    ck_assert_uint_eq(machine_peek(machine, driver->event_ring + 4, 8), UINT64_C(1) << lane->event);
    ck_assert_uint_eq(fwsim_stats(machine->sim).jobs_executed, 1);
    ck_assert_no_reports(machine);
}
END_TEST

START_TEST(work_waits_for_its_own_doorbell)
{
    struct mini_lane *lane = mini_lane(driver, COMPUTE, 2, 1);
    const struct mini_work work = mini_add_empty_work(lane);
    mini_fill_slot(lane);
    machine_send(machine, 0x21, DOORBELL | (3 * 4 + COMPUTE));
    machine_advance(machine, SETTLE);
    ck_assert(!mini_is_retired(&work));

    machine_send(machine, 0x21, DOORBELL | 0x10);
    mini_await(&work);
}
END_TEST

START_TEST(every_ring_and_the_stamps_wrap)
{
    struct mini_lane *lane = mini_lane(driver, COMPUTE, 3, 63);
    GRand *random = g_rand_new_with_seed(3);
    unsigned jobs = 0;

    lane->stamp_value = 0xffff0000;
    machine_poke(machine, lane->stamp, 4, lane->stamp_value);
    for (int batch = 0; batch < 600; batch++) {
        struct mini_work last;
        do {
            mini_add_wait(lane, lane->stamp, lane->stamp_value, 1);
            last = mini_add_empty_work(lane);
            jobs++;
        } while (g_rand_int_range(random, 0, 3) != 0);
        mini_publish(lane);
        mini_await(&last);
        mini_control(driver, &(uint32_t){0x1a}, sizeof(uint32_t));
    }
    ck_assert_uint_gt(jobs, ITEM_RING_ENTRIES);
    ck_assert_uint_eq(machine_peek(machine, lane->stamp, 4),
                      (uint32_t)(0xffff0000 + jobs * STAMP_STEP));
    ck_assert_uint_eq(fwsim_stats(machine->sim).jobs_executed, jobs);
    ck_assert_uint_eq(machine_peek(machine, driver->channels[CONTROL_CHANNEL].done_cursor, 4),
                      603 % 256);
    ck_assert_no_reports(machine);
    g_rand_free(random);
}
END_TEST

START_TEST(a_wait_holds_only_its_own_lane)
{
    struct mini_lane *producer = mini_lane(driver, COMPUTE, 2, 1);
    struct mini_lane *consumer = mini_lane(driver, COMPUTE, 2, 2);
    mini_add_wait(consumer, producer->stamp, 2 * STAMP_STEP, 0);
    const struct mini_work held = mini_submit(consumer);
    mini_run(producer);
    machine_advance(machine, SETTLE);

    ck_assert_uint_eq(machine_peek(machine, consumer->index_block + INDEX_FETCH, 4), 2);
    ck_assert_uint_eq(machine_peek(machine, consumer->index_block + INDEX_DONE, 4), 0);
    ck_assert_uint_eq(fwsim_stats(machine->sim).jobs_unfinished, 1);

    const struct mini_work second = mini_submit(producer);
    mini_await(&held);
    ck_assert_uint_ge(start_of(&held), end_of(&second));
}
END_TEST

START_TEST(only_a_strong_wait_covers_user_timestamps)
{
    const uint32_t strength = (uint32_t)_i;
    struct mini_lane *producer = mini_lane(driver, COMPUTE, 2, 1);
    struct mini_lane *consumer = mini_lane(driver, COMPUTE, 2, 1);
    const struct mini_work timed = mini_add_empty_work(producer);
    machine_poke(machine, timed.user_times + 8, 8, TIMESTAMP_WINDOW);
    mini_add_wait(consumer, producer->stamp, timed.stamp_value, strength);
    const struct mini_work held = mini_submit(consumer);
    mini_publish(producer);

    while (start_of(&held) == 0) {
        machine_advance(machine, 100);
    }
    ck_assert_int_eq(machine_peek(machine, TIMESTAMP_WINDOW, 8) != 0, strength);
}
END_TEST

START_TEST(user_timestamps_use_the_hosts_clock)
{
    struct mini_lane *lane = mini_lane(driver, COMPUTE, 2, 1);
    const struct mini_work work = mini_add_empty_work(lane);
    machine_poke(machine, work.user_times, 8, TIMESTAMP_WINDOW + 8);
    machine_poke(machine, work.user_times + 8, 8, TIMESTAMP_WINDOW + 16);
    const uint64_t submitted_ns = machine->host.now_ns;
    mini_publish(lane);
    mini_await(&work);

    const uint64_t start_ns = machine_peek(machine, TIMESTAMP_WINDOW + 8, 8);
    const uint64_t end_ns = machine_peek(machine, TIMESTAMP_WINDOW + 16, 8);
    ck_assert_uint_gt(start_ns, submitted_ns);
    ck_assert_uint_eq(end_ns - start_ns, 13 * MACHINE_MICROSECOND);
    ck_assert_uint_lt(end_ns, machine->host.now_ns);
    ck_assert_uint_eq(machine_peek(machine, work.user_times, 8), 0);
    ck_assert_uint_eq(end_of(&work), end_ns * 24 / 1000);
}
END_TEST

START_TEST(a_timestamp_outside_the_window_is_refused)
{
    struct mini_lane *lane = mini_lane(driver, COMPUTE, 2, 1);
    const uint64_t outside = TIMESTAMP_WINDOW + (64 << 20);
    const struct mini_work work = mini_add_empty_work(lane);
    machine_map(machine, FIRMWARE_SPACE, outside, 8, FW_SHARED);
    machine_poke(machine, work.user_times + 8, 8, outside);
    mini_publish(lane);
    mini_await(&work);

    ck_assert_uint_eq(machine_peek(machine, outside, 8), 0);
    ck_assert_reported(machine, "finding timestamp-refused: job 1");
}
END_TEST

START_TEST(the_higher_class_goes_first)
{
    struct mini_lane *low = mini_lane(driver, COMPUTE, 3, 1);
    struct mini_lane *high = mini_lane(driver, COMPUTE, 2, 1);
    const struct mini_work running = mini_add_empty_work(low);
    const struct mini_work overtaken = mini_add_empty_work(low);
    mini_add_empty_work(high);
    const struct mini_work urgent = mini_add_empty_work(high);
    mini_publish(low);
    mini_publish(high);
    mini_await(&overtaken);
    mini_await(&urgent);

    ck_assert_uint_le(end_of(&running), start_of(&urgent));
    ck_assert_uint_le(end_of(&urgent), start_of(&overtaken));
}
END_TEST

START_TEST(a_notifier_short_of_its_target_stays_silent)
{
    struct mini_lane *lane = mini_lane(driver, COMPUTE, 2, 1);
    const struct mini_work work = mini_submit(lane);
    machine_advance(machine, 5 * MACHINE_MICROSECOND);
    machine_poke(machine, work.target, 4, 2);
    machine_advance(machine, SETTLE);

    ck_assert_uint_eq(machine_peek(machine, work.host_stamp, 4), work.stamp_value);
    ck_assert_uint_ne(machine_peek(machine, work.notifier + NOTIFIER_LINKED, 4), 0);
    ck_assert(!machine_has_message(machine));
}
END_TEST

START_TEST(a_full_event_ring_holds_events_and_not_work)
{
    struct mini_lane *lane = mini_lane(driver, COMPUTE, 2, 1);
    for (int i = 0; i < 300; i++) {
        const struct mini_work work = mini_submit(lane);
        ck_assert_uint_eq(machine_receive(machine, 0x20), WAKE_UP);
        ck_assert(mini_is_retired(&work));
    }
    ck_assert_uint_eq(events_posted(), REPORT_ENTRIES - 1);

    machine_poke(machine, driver->event_cursors + REPORT_READ_CURSOR, 4, REPORT_ENTRIES - 1);
    ck_assert_uint_eq(machine_receive(machine, 0x20), WAKE_UP);
    ck_assert_uint_eq(events_posted(), 0);
}
END_TEST

START_TEST(a_lane_stalls_past_the_read_ahead_window)
{
    const int works = 128 + _i;
    struct mini_lane *lane = mini_lane(driver, COMPUTE, 2, 1);
    for (int i = 0; i < works; i++) {
        mini_add_empty_work(lane);
    }
    mini_publish(lane);
    machine_advance(machine, SETTLE);

    ck_assert_uint_eq(fwsim_stats(machine->sim).jobs_unfinished, _i ? works : 0);
    ck_assert_int_eq(strstr(machine->reports->str, "read-ahead-overrun: job 129") != NULL, _i);
}
END_TEST

START_TEST(a_released_lane_starts_afresh)
{
    struct mini_lane *lane = mini_lane(driver, COMPUTE, 2, 1);
    for (int life = 0; life < 3; life++) {
        mini_run(lane);
        ck_assert_uint_ne(machine_peek(machine, lane->sched_context, 1), 0xff);
        mini_release(lane);
        mini_start_afresh(lane);
    }
    ck_assert_no_reports(machine);

    lane->announced = true;
    mini_submit(lane);
    machine_advance(machine, SETTLE);
    ck_assert_reported(machine, "finding unknown-lane");
}
END_TEST

START_TEST(a_release_must_echo_the_context)
{
    struct mini_lane *lane = mini_lane(driver, COMPUTE, 2, 1);
    mini_release(lane);
    ck_assert_no_reports(machine);

    uint8_t record[CONTROL_RECORD_SIZE] = {RELEASE_OPCODE, [RELEASE_BYTES] = 2, 0xff, 0x11};
    memcpy(record + RELEASE_CONTEXT, &lane->sched_context, sizeof(lane->sched_context));
    mini_control(driver, record, sizeof(record));
    ck_assert_reported(machine, "is 0x11, not the 0xff of the scheduling context");
}
END_TEST

START_TEST(a_release_does_not_evict_work)
{
    struct mini_lane *lane = mini_lane(driver, COMPUTE, 2, 1);
    mini_add_empty_work(lane);
    const struct mini_work last = mini_submit(lane);
    machine_advance(machine, 5 * MACHINE_MICROSECOND);
    mini_release(lane);
    mini_await(&last);
    ck_assert_uint_eq(fwsim_stats(machine->sim).jobs_executed, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, boot, shut_down);
    tcase_add_test(tests, a_work_completes_in_the_known_order);
    tcase_add_test(tests, work_waits_for_its_own_doorbell);
    tcase_add_test(tests, every_ring_and_the_stamps_wrap);
    tcase_add_test(tests, a_wait_holds_only_its_own_lane);
    tcase_add_loop_test(tests, only_a_strong_wait_covers_user_timestamps, 0, 2);
    tcase_add_test(tests, user_timestamps_use_the_hosts_clock);
    tcase_add_test(tests, a_timestamp_outside_the_window_is_refused);
    tcase_add_test(tests, the_higher_class_goes_first);
    tcase_add_test(tests, a_notifier_short_of_its_target_stays_silent);
    tcase_add_test(tests, a_full_event_ring_holds_events_and_not_work);
    tcase_add_loop_test(tests, a_lane_stalls_past_the_read_ahead_window, 0, 2);
    tcase_add_test(tests, a_released_lane_starts_afresh);
    tcase_add_test(tests, a_release_must_echo_the_context);
    tcase_add_test(tests, a_release_does_not_evict_work);
}
