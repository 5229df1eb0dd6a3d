/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Scenarios for wake-ups and the steps of a completion. */
#include "faults/scenario.h"

static bool sees_late_wake_up(struct trial *t)
{
    const struct mini_work work = boot_and_submit(t, 900 * US);
    const bool quiet = mini_is_retired(&work) && take_wake_ups(t) == 0;
    machine_advance(t->machine, 200 * US);
    return quiet && take_wake_ups(t) == 1;
}

static bool sees_merged_wake_ups(struct trial *t)
{
    unsigned wake_ups = 0;
    boot(t);
    for (int i = 0; i < 4; i++) {
        submit_on(t, t->lane, 100 * US);
        wake_ups += take_wake_ups(t);
    }
    return wake_ups == 1 && word_at(t, t->driver->event_cursors + REPORT_WRITE_CURSOR) == 1;
}

static bool sees_lost_wake_up(struct trial *t)
{
    const struct mini_work work = boot_and_submit(t, 1000 * MS);
    const bool quiet = mini_is_retired(&work) && take_wake_ups(t) == 0;
    submit_on(t, t->lane, MS);
    return quiet && take_wake_ups(t) == 1;
}

static bool sees_spurious_wake_up(struct trial *t)
{
    const struct mini_work work = boot_and_submit(t, 10 * US);
    const bool early = !has_ended(t, &work) && take_wake_ups(t) == 1;
    return retires_within(t, &work, MS) && early;
}

enum visible_step {
    TIMESTAMPS = 1 << 0,
    COUNTED = 1 << 1,
    HOST_STAMP = 1 << 2,
    DONE_INDEX = 1 << 3,
    UNLINKED = 1 << 4,
    CURSORS = 1 << 5,
};

static bool only_these_are_late(struct trial *t, unsigned late)
{
    const struct mini_work work = boot_and_submit(t, 900 * US);
    const unsigned missing =
        (machine_peek(t->machine, TIMESTAMP_WINDOW, 8) ? 0 : TIMESTAMPS) |
        (word_at(t, work.notifier + NOTIFIER_FINISHED) ? 0 : COUNTED) |
        (word_at(t, work.host_stamp) == work.stamp_value ? 0 : HOST_STAMP) |
        (word_at(t, t->lane->index_block + INDEX_DONE) ? 0 : DONE_INDEX) |
        (is_linked(t, &work) ? UNLINKED : 0) |
        (word_at(t, t->driver->channels[2 * 3 + COMPUTE].done_cursor) ? 0 : CURSORS);
    const bool woken_meanwhile = take_wake_ups(t) == 1;

    return has_ended(t, &work) && missing == late && woken_meanwhile &&
           retires_within(t, &work, 2 * MS) && take_wake_ups(t) == 1;
}

static bool sees_late_timestamps(struct trial *t)
{
    return only_these_are_late(t, TIMESTAMPS | HOST_STAMP | UNLINKED);
}

static bool sees_late_notifier(struct trial *t)
{
    return only_these_are_late(t, COUNTED | UNLINKED);
}

static bool sees_late_host_stamp(struct trial *t)
{
    return only_these_are_late(t, HOST_STAMP | UNLINKED);
}

static bool sees_late_done_index(struct trial *t)
{
    return only_these_are_late(t, DONE_INDEX);
}

static bool sees_late_unlink(struct trial *t)
{
    return only_these_are_late(t, UNLINKED);
}

static bool sees_late_cursors(struct trial *t)
{
    return only_these_are_late(t, CURSORS);
}

/* clang-format off */
const struct scenario completion_scenarios[] = {
    {"late-wakeup@job=1", sees_late_wake_up},
    {"merged-wakeups@job=1", sees_merged_wake_ups},
    {"lost-wakeup@job=1", sees_lost_wake_up},
    {"spurious-wakeup@job=1", sees_spurious_wake_up},
    {"late-timestamps@job=1", sees_late_timestamps},
    {"late-notifier@job=1", sees_late_notifier},
    {"late-host-stamp@job=1", sees_late_host_stamp},
    {"late-done-index@job=1", sees_late_done_index},
    {"late-unlink@job=1", sees_late_unlink},
    {"late-cursors@job=1", sees_late_cursors},
    {0},
};
