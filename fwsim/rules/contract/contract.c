/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Passes each moment to the checks that belong to it. */
#include "rules/contract/contract.h"

#include "rules/families.h"

/* Often enough that a mistake is named long before a driver's watchdog gives up. */
#define REVIEW_PERIOD_NS (HOST_PATIENCE_NS / 4)

void contract_review(struct contract *c)
{
    if (!c->fw->ready || !fw_is_running(c->fw)) {
        return;
    }
    init_data_review(c);
    if (firmware_is_sound(c)) {
        channels_review(c);
        waits_review(c);
        notifiers_review(c);
        heap_review(c);
    }
}

/* It stops once all that could last has been timed, so that an idle GPU needs no timer. */
static void review_in_time(void *state)
{
    struct contract *c = state;

    contract_review(c);
    if (c->core->now_ns - c->last_act_ns < HOST_PATIENCE_NS + 2 * REVIEW_PERIOD_NS) {
        timer_arm(c->core, &c->review_timer, REVIEW_PERIOD_NS);
    }
}

static void note_act(struct contract *c)
{
    c->last_act_ns = c->core->now_ns;
    if (!timer_is_armed(&c->review_timer)) {
        timer_arm(c->core, &c->review_timer, REVIEW_PERIOD_NS);
    }
}

struct contract *contract_new(struct firmware *fw)
{
    struct contract *c = g_new0(struct contract, 1);
    c->fw = fw;
    c->core = fw->core;
    c->sight = (struct sight){fw->core, fw->soc, .views = &fw->tlb->views};
    c->spare = g_byte_array_new();
    c->all_held = g_ptr_array_new();
    c->all_lanes = g_hash_table_new_full(NULL, NULL, lane_watch_free, NULL);
    timer_add(c->core, &c->review_timer, review_in_time, c);
    return c;
}

void contract_free(struct contract *c)
{
    for (size_t type = 0; type < ABI_TYPE_COUNT; type++) {
        g_clear_pointer(&c->plans[type], plan_free);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(c->init_data); i++) {
        g_free(c->init_data[i].bytes);
    }
    timer_cancel(&c->review_timer);
    channels_clear(c);
    held_clear_all(c);
    g_hash_table_unref(c->all_lanes);
    g_byte_array_unref(c->spare);
    g_free(c);
}

static struct held *held_for(const struct contract *c, const struct item *item)
{
    return held_newest(c, BY_ITEM, (uintptr_t)item);
}

static void item_fetched(struct contract *c, const struct item *item)
{
    struct held *held = channels_take_item(c, item);
    if (held) {
        check_item(c, held, item);
    } else {
        /* Too many are held, so the lane's next stamp cannot be known. */
        watch_of(c, item->lane)->has_stamp = false;
    }
}

static void work_starts(struct contract *c, const struct item *item)
{
    struct held *held = held_for(c, item);
    if (held) {
        held_check_unchanged(c, held);
    }
}

static void work_ended(struct contract *c, const struct item *item)
{
    struct lane_watch *watch = watch_of(c, item->lane);
    struct held *held = held_for(c, item);

    watch->written_stamp = item->lane_stamp;
    watch->written_value = item->stamp_value;
    watch->ended_position = item->next_position;
    if (held) {
        held_check_unchanged(c, held);
        held->state.has_ended = true;
    }
}

static void item_done(struct contract *c, const struct item *item)
{
    struct held *held = held_for(c, item);
    const bool is_work = item_is_work(item);

    if (is_work) {
        watch_of(c, item->lane)->done_position = item->next_position;
    }
    if (!held) {
        return;
    }
    /* What is left on a lane that is forgotten, the firmware drops unread. */
    if (fw_is_running(c->fw) && (is_work || !item->lane->forgotten)) {
        held_check_unchanged(c, held);
    }
    if (is_work) {
        notifier_note_done(c, held);
    }
    held_release(c, held);
}

/* The firmware has repeated writes from a recording, which may have fallen on any field. */
static void objects_amended(struct contract *c, const struct item *item)
{
    struct held *held = item ? held_for(c, item) : NULL;
    if (held) {
        struct snapshot *record = &held->state.lane->record;
        held_refresh(c, held);
        snapshot_take(c, record, record->object, record->size);
    }
    if (c->fw->ready) {
        init_data_note(c);
    }
}

void contract_firmware_acts(struct contract *c, const struct moment *moment)
{
    note_act(c);
    switch (moment->kind) {
    case MOMENT_INIT_DATA:
        check_graph(c, moment->object);
        break;
    case MOMENT_READY:
        init_data_note(c);
        channels_open(c);
        break;
    case MOMENT_CHANNEL_ENTRY:
        channels_serve_entry(c, moment->channel, moment->object);
        break;
    case MOMENT_NEW_LANE:
        lane_watch_start(c, moment->lane);
        break;
    case MOMENT_LANE_FREED:
        lane_watch_stop(c, moment->lane);
        break;
    case MOMENT_ITEM_FETCHED:
        item_fetched(c, moment->item);
        break;
    case MOMENT_WORK_STARTS:
        work_starts(c, moment->item);
        break;
    case MOMENT_WORK_ENDED:
        work_ended(c, moment->item);
        break;
    case MOMENT_ITEM_DONE:
        item_done(c, moment->item);
        break;
    case MOMENT_RELEASE:
        lanes_check_release(c, moment->object);
        break;
    case MOMENT_AMENDED:
        objects_amended(c, moment->item);
        break;
    default:
        break;
    }
}

void contract_host_acts(struct contract *c, const struct event *event)
{
    if (event->kind == EVENT_REGISTER_WRITE && c->fw->ready && fw_is_running(c->fw)) {
        note_act(c);
        channels_note_write(c, event->access.address);
    }
}
