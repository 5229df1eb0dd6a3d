/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Scenarios for garbage in the rings. */
#include "faults/scenario.h"

static bool sees_garbage_event(struct trial *t)
{
    boot_and_submit(t, MS);
    mini_take_event(t->driver, &t->event);
    return t->event.words[0] > 0xffff && t->event.words[1] && t->event.words[17] &&
           mini_take_event(t->driver, &t->event) == COMPLETION_EVENT && !t->event.words[17];
}

static bool sees_garbage_cursor(struct trial *t)
{
    boot_and_submit(t, MS);
    return word_at(t, t->driver->event_cursors + REPORT_WRITE_CURSOR) >= REPORT_ENTRIES &&
           take_wake_ups(t) == 1;
}

static bool sees_dirty_events(struct trial *t)
{
    boot_and_submit(t, MS);
    return mini_take_event(t->driver, &t->event) == COMPLETION_EVENT && !t->event.words[9] &&
           t->event.words[10] && t->event.words[17];
}

static bool sees_counters_wrap(struct trial *t)
{
    boot_for_renders(t, SCENE_OVERFILLS, 2);
    const bool near =
        word_at(t, t->driver->event_cursors + REPORT_WRITE_CURSOR) == REPORT_ENTRIES - 2;
    const struct mini_render render = render_for(t, 0);
    while (next_event(t) == COMPLETION_EVENT) {
    }
    const bool halts_near = t->event.words[5] == UINT32_MAX && t->event.words[6] == UINT32_MAX;
    grant_growth(t);
    return ends_well(t, &render) && near && halts_near &&
           word_at(t, t->driver->event_cursors + REPORT_WRITE_CURSOR) == 0;
}

/* clang-format off */
const struct scenario garbage_scenarios[] = {
    {"garbage-event@job=1", sees_garbage_event},
    {"garbage-cursor@job=1", sees_garbage_cursor},
    {"dirty-events@now", sees_dirty_events},
    {"counter-wrap@now", sees_counters_wrap},
    {0},
};
