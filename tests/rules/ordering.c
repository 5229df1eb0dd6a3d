/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cases for the rules on stamps, notifiers, event numbers and waits. */
#include "rules/case.h"

#define BEFORE_THE_WRAP UINT32_C(0xffffff00)

static void start_at(const struct trial *t, uint32_t stamp)
{
    t->lane->stamp_value = stamp;
    poke32(t, t->lane->stamp, stamp);
}

/* Zero is no way to say "not done". */
static void zero_lane_stamp_at_wrap(struct trial *t)
{
    start_at(t, BEFORE_THE_WRAP);
    poke32(t, t->lane->stamp, t->trips ? 0 : BEFORE_THE_WRAP);
    mini_submit(t->lane);
}

static void zero_host_stamp(struct trial *t)
{
    start_at(t, t->trips ? BEFORE_THE_WRAP : 0);
    poke32(t, mini_add_empty_work(t->lane).host_stamp, 0);
    mini_publish(t->lane);
}

static void skip_zero_at_wrap(struct trial *t)
{
    start_at(t, BEFORE_THE_WRAP - STAMP_STEP);
    mini_run(t->lane);
    t->lane->stamp_value += t->trips ? STAMP_STEP : 0;
    mini_submit(t->lane);
}

static struct mini_lane *lane_after_a_work(const struct trial *t)
{
    mini_submit(t->lane);
    (t->trips ? let_it_fetch : settle)(t);
    return another_lane(t);
}

static void share_lane_stamp(struct trial *t)
{
    struct mini_lane *other = lane_after_a_work(t);

    other->stamp = t->lane->stamp;
    other->stamp_value = t->lane->stamp_value;
    mini_submit(other);
}

static void share_notifier(struct trial *t)
{
    const struct mini_work first = mini_add_empty_work(t->lane);
    const struct mini_work second = mini_add_empty_work(t->lane);

    poke32(t, first.target, 2);
    poke64(t, second.address + COMPUTE_NOTIFIER, first.notifier);
    poke64(t, second.address + COMPUTE_HOST_STAMP, (t->trips ? second : first).host_stamp);
    mini_publish(t->lane);
}

static void publish_with_count(const struct trial *t, uint32_t finished, uint32_t target)
{
    const struct mini_work work = mini_add_empty_work(t->lane);

    poke32(t, work.notifier + NOTIFIER_FINISHED, finished);
    poke32(t, work.target, target);
    mini_publish(t->lane);
}

static void keep_old_count(struct trial *t)
{
    publish_with_count(t, 1, t->trips ? 1 : 2);
}

static void raise_target_too_far(struct trial *t)
{
    publish_with_count(t, t->trips ? 0 : 1, 2);
}

static void change_event_number(struct trial *t)
{
    mini_run(t->lane);
    t->lane->event += !t->trips;
    mini_add_empty_work(t->lane);
    t->lane->event += t->trips;
    mini_publish(t->lane);
}

static void share_event_number(struct trial *t)
{
    struct mini_lane *other = lane_after_a_work(t);
    other->event = t->lane->event;
    mini_submit(other);
}

/* The producer has retired and given its number back, and another lane may hold that now. */
static void wait_with_old_event(struct trial *t)
{
    struct mini_lane *producer = another_lane(t);
    struct mini_lane *heir = another_lane(t);

    mini_run(producer);
    heir->event = t->trips ? producer->event : heir->event;
    mini_submit(heir);
    mini_add_wait(t->lane, producer->stamp, producer->stamp_value, 1);
    mini_submit(t->lane);
}

static void wait_on_own_lane(struct trial *t)
{
    mini_add_empty_work(t->lane);
    mini_add_wait(t->lane, t->lane->stamp, t->lane->stamp_value + t->trips * STAMP_STEP, 1);
    mini_submit(t->lane);
}

static void wait_for_unpublished_work(struct trial *t)
{
    struct mini_lane *producer = another_lane(t);

    mini_run(producer);
    mini_add_wait(t->lane, producer->stamp, 2 * STAMP_STEP, 1);
    mini_submit(t->lane);
    machine_advance(t->machine, ALMOST_A_SECOND);
    if (!t->trips) {
        mini_submit(producer);
    }
}

static void wait_on_host_stamp(struct trial *t)
{
    struct mini_lane *producer = another_lane(t);

    mini_add_wait(t->lane, t->trips ? producer->spare : producer->stamp, STAMP_STEP, 1);
    mini_submit(t->lane);
    mini_submit(producer);
}

static void wait_for_each_other(struct trial *t)
{
    struct mini_lane *other = another_lane(t);

    mini_add_empty_work(t->lane);
    mini_add_wait(t->lane, other->stamp, STAMP_STEP, 1);
    mini_add_wait(other, t->lane->stamp, t->trips ? 2 * STAMP_STEP : STAMP_STEP, 1);
    mini_submit(t->lane);
    mini_submit(other);
}

/* clang-format off */
const struct rule_case ordering_cases[] = {
    {"stamp-already-reached", BOOTED, zero_lane_stamp_at_wrap,
     "job 1: compute-work.lane_stamp at *should hold 0xffffff00"},
    {"host-stamp-not-reset", BOOTED, zero_host_stamp, "job 1: compute-work.host_stamp at *"},
    {"stamp-gap", BOOTED, skip_zero_at_wrap, "job 2: *stamp_value at *is 0x100, not 0x0*"},
    {"stamp-shared", BOOTED, share_lane_stamp, "job 2: compute-work.lane_stamp at *job 1 *"},
    {"host-stamp-not-shared", BOOTED, share_notifier, "job 2: *host_stamp at *of job 1*"},
    {"notifier-overrun", BOOTED, keep_old_count, "job 1: notifier.finished at *target of 1*"},
    {"notifier-stuck", BOOTED, raise_target_too_far, "job 1: notifier.finished at *target of 2*"},
    {"event-mismatch", BOOTED, change_event_number, "job 2: *is 32, not the 33 *"},
    {"event-shared", BOOTED, share_event_number, "job 2: *event_number at *job 1 retires"},
    {"foreign-event", BOOTED, wait_with_old_event, "job 3: wait-item.event_number at *job 2*"},
    {"wait-on-self", BOOTED, wait_on_own_lane, "job 2: wait-item.stamp_value at *is 0x200 *"},
    {"wait-unsatisfiable", BOOTED, wait_for_unpublished_work, "job 2: *nothing past 0x100"},
    {"wait-unsatisfiable", BOOTED, wait_on_host_stamp, "job 1: *no lane has that word*"},
    {"wait-cycle", BOOTED, wait_for_each_other, "job ?: *waits for job ?, which waits for job ?;*"},
    {0},
};
