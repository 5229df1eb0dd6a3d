/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Passes the waits that are satisfied, and gives each idle engine its next Work. */
#include "firmware/state.h"

static bool wait_is_over(struct firmware *fw, struct abi_object wait)
{
    const struct abi_object stamp = fw_follow(fw, wait, F_LANE_STAMP);
    const uint32_t value = (uint32_t)fw_get(fw, wait, F_STAMP_VALUE);

    return stamp_reached((uint32_t)fw_get(fw, stamp, F_VALUE), value) &&
           !(fw_get(fw, wait, F_STRENGTH) && completion_owes_timestamps(fw, stamp.address, value));
}

/* The Work that the lane could start now, or NULL. */
static struct item *next_work(struct firmware *fw, struct lane *lane)
{
    struct item *item;
    while ((item = g_queue_peek_head(&lane->items)) && item->opcode->action != ACTION_RUN_WORK) {
        if (item->opcode->action == ACTION_WAIT_FOR_STAMP && !wait_is_over(fw, item->object)) {
            return NULL;
        }
        item_free(fw, g_queue_pop_head(&lane->items));
    }
    return item;
}

void schedule(struct firmware *fw)
{
    /* By class, and within a class the lane that has waited longest. */
    struct lane *chosen[ENGINE_COUNT] = {NULL};

    for (GList *link = fw->waiting.head; link;) {
        struct lane *lane = link->data;
        const struct item *work = next_work(fw, lane);
        link = link->next;
        if (!work) {
            lane_update(fw, lane);
            continue;
        }
        struct lane **best = &chosen[work->opcode->engine];
        if (!*best || lane->priority_class < (*best)->priority_class) {
            *best = lane;
        }
    }

    for (unsigned i = 0; i < ENGINE_COUNT && fw_is_running(fw) && !fw->halted; i++) {
        struct lane *lane = chosen[i];
        if (lane && !fw->engines[i].work) {
            lane->running = true;
            lane_update(fw, lane);
            engine_begin(&fw->engines[i], g_queue_pop_head(&lane->items));
        }
    }
}
