/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Scenarios for growth and overflow of the tiler heap. */
#include "faults/scenario.h"

static bool sees_growth(struct trial *t)
{
    boot_for_renders(t, SCENE_FITS, 1);
    const struct mini_render render = render_for(t, 0);
    for (uint32_t number = 0; number < 2; number++) {
        if (next_event(t) != GROW_EVENT || t->event.words[3] != number ||
            has_ended(t, &render.tiling)) {
            return false;
        }
        grant_growth(t);
    }
    return ends_well(t, &render) && word_at(t, t->renderer.heap + HEAP_BLOCKS) == 3;
}

static bool sees_queued_growth(struct trial *t)
{
    boot_for_renders(t, SCENE_FITS, 1);
    const struct mini_render render = render_for(t, 0);
    if (next_event(t) != GROW_EVENT || is_linked(t, &render.tiling)) {
        return false;
    }
    grant_growth(t);
    return ends_well(t, &render) && word_at(t, t->renderer.heap + HEAP_BLOCKS) == 2;
}

static bool sees_full_control_ring(struct trial *t)
{
    const struct mini_channel *control = &t->driver->channels[CONTROL_CHANNEL];
    boot_for_renders(t, SCENE_FITS, 1);
    const uint64_t consumed = word_at(t, control->done_cursor);
    const struct mini_render render = render_for(t, 0);
    unsigned replies = 0;

    for (; replies < 127 && next_event(t) == GROW_EVENT; replies++) {
        mini_answer_growth(t->driver, &t->event, false);
    }
    if (replies < 127 || word_at(t, control->done_cursor) != consumed ||
        next_event(t) != GROW_EVENT) {
        return false;
    }
    machine_advance(t->machine, 2000 * MS);
    const bool caught_up = word_at(t, control->done_cursor) == consumed + replies;
    mini_answer_growth(t->driver, &t->event, false);
    return caught_up && ends_well(t, &render);
}

static bool sees_partial_render(struct trial *t)
{
    boot_for_renders(t, SCENE_OVERFILLS, 8);
    const struct mini_render render = render_for(t, 0);
    return ends_well(t, &render) && word_at(t, t->renderer.scene + SCENE_OVERFLOWS) == 1;
}

static bool sees_memory_limit(struct trial *t)
{
    boot_for_renders(t, SCENE_FITS, 1);
    const struct mini_render render = render_for(t, 0);
    if (next_event(t) != GROW_EVENT) {
        return false;
    }
    grant_growth(t);
    ck_assert_int_eq(next_event(t), GROW_EVENT);
    mini_answer_growth(t->driver, &t->event, false);
    ck_assert_int_eq(next_event(t), LIMIT_EVENT);
    ck_assert_uint_eq(t->event.words[4], render.shading.stamp_value);
    mini_answer_limit(&t->renderer, &t->event);
    return ends_well(t, &render);
}

/* clang-format off */
const struct scenario heap_scenarios[] = {
    {"heap-growth:count=2@job=1", sees_growth},
    {"queued-growth@job=1", sees_queued_growth},
    {"control-ring-full:count=128@job=1", sees_full_control_ring},
    {"partial-render@job=1", sees_partial_render},
    {"memory-limit@job=1", sees_memory_limit},
    {0},
};
