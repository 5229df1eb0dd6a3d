/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Events and cursors with values that a driver may not expect. */
#include "faults/effect.h"

/* The longest event that is known ends here. */
#define KNOWN_EVENT_BYTES 0x28
/* No known event has such a type, and no ring such a length. */
#define BEYOND_ALL_KNOWN BIT(16)

static uint32_t chosen_or_wild(struct fault *fault, enum fault_parameter id)
{
    const uint64_t value = fault_value(fault, id);
    return (uint32_t)(value == FAULT_AUTOMATIC ? fault_random(fault) | BEYOND_ALL_KNOWN : value);
}

static void scribble(struct fault *fault, struct abi_object event, size_t from)
{
    const size_t size = fault->fw->structs[event.type].size;
    for (size_t offset = from; offset + sizeof(uint32_t) <= size; offset += sizeof(uint32_t)) {
        fw_set(fault->fw, (struct abi_object){ABI_U32, event.address + offset}, F_VALUE,
               fault_random(fault));
    }
}

static void post_garbage(struct fault *fault, G_GNUC_UNUSED struct item *work)
{
    fault->state.active = true;
    fault->state.remaining++;
    events_post(fault->fw, ABI_EVENT, chosen_or_wild(fault, PARAMETER_TYPE), NULL, 0);
}

static bool fill_with_garbage(struct fault *fault, const struct cue *cue)
{
    if (cue->kind == CUE_EVENT && cue->object.type == ABI_EVENT) {
        fault->state.active = --fault->state.remaining > 0;
        scribble(fault, cue->object, sizeof(uint32_t));
    }
    return false;
}

static void activate(struct fault *fault, G_GNUC_UNUSED struct item *work)
{
    fault->state.active = true;
}

static bool leave_dirt(struct fault *fault, const struct cue *cue)
{
    if (cue->kind == CUE_EVENT) {
        scribble(fault, cue->object, KNOWN_EVENT_BYTES);
    }
    return false;
}

static void garble_channel(struct firmware *fw, const struct channel *channel, uint32_t value)
{
    fw_set(fw, channel->read_cursor, F_VALUE, value);
    fw_set(fw, channel->done_cursor, F_VALUE, value);
}

static void garble_lanes(struct firmware *fw, uint32_t value)
{
    GHashTableIter lanes;
    gpointer lane;
    for (g_hash_table_iter_init(&lanes, fw->lanes); g_hash_table_iter_next(&lanes, NULL, &lane);) {
        fw_set(fw, ((const struct lane *)lane)->index_block, F_READ_CURSOR, value);
        lane_set_done(fw, lane, value);
    }
}

static void garble_cursor(struct fault *fault, G_GNUC_UNUSED struct item *work)
{
    static const enum abi_type report_rings[] = {
        [RING_EVENT] = ABI_EVENT_CURSORS,
        [RING_LOG] = ABI_LOG_CURSORS,
        [RING_TRACE] = ABI_TRACE_CURSORS,
        [RING_STATISTICS] = ABI_STATS_CURSORS,
    };
    struct firmware *fw = fault->fw;
    const uint64_t ring = fault_value(fault, PARAMETER_RING);
    const uint32_t value = chosen_or_wild(fault, PARAMETER_VALUE);

    if (ring == RING_CHANNEL) {
        for (unsigned i = 0; i < WORK_CHANNEL_COUNT; i++) {
            garble_channel(fw, &fw->work_channels[i], value);
        }
    } else if (ring == RING_CONTROL) {
        garble_channel(fw, &fw->control_channel, value);
    } else if (ring == RING_LANE) {
        garble_lanes(fw, value);
    } else {
        /* They all begin with a block like the event ring's. */
        const uint64_t address = fw_boot_object(fw, report_rings[ring]).address;
        fw_set(fw, (struct abi_object){ABI_EVENT_CURSORS, address}, F_WRITE_CURSOR, value);
    }
    events_wake_host(fw);
    /* Or it would mend the cursor before the host looked. */
    fw->held_by_fault = fault->blame;
    fw_stop(fw);
}

/* Completion events are hints, so empty ones move the cursor and do no harm. */
static void approach_wrap(struct fault *fault, G_GNUC_UNUSED struct item *work)
{
    struct firmware *fw = fault->fw;
    const struct abi_object cursors = fw_boot_object(fw, ABI_EVENT_CURSORS);
    const unsigned length = fw_element_count(fw, fw_boot_object(fw, ABI_EVENT_RING), F_ENTRIES);
    const uint64_t steps_left = fault_value(fault, PARAMETER_COUNT);

    for (unsigned i = 0;
         i < length && (fw_get(fw, cursors, F_WRITE_CURSOR) + steps_left) % length != 0; i++) {
        events_post_completion(fw);
    }
    events_wake_host(fw);
    fw->halt_count_offset = -(fw_job_count(fw) + steps_left);
}

const struct effect *garbage_effect(enum fault_kind kind)
{
    static const struct effect effects[FAULT_KIND_COUNT] = {
        [FAULT_GARBAGE_EVENT] = {post_garbage, .prevents = fill_with_garbage, .needs = ABI_EVENT},
        [FAULT_GARBAGE_CURSOR] = {garble_cursor, .needs = ABI_EVENT},
        [FAULT_DIRTY_EVENTS] = {activate, .prevents = leave_dirt, .needs = ABI_EVENT},
        [FAULT_COUNTER_WRAP] = {approach_wrap, .needs = ABI_EVENT},
    };
    return &effects[kind];
}
