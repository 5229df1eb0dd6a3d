/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The event ring and the wake-up message. */
#include "firmware/state.h"

#define BITS_PER_WORD 32
#define EVENT_RETRY_NS MILLISECONDS(1)

/* While the ring is full. Completions merge into one and do not count. */
#define HELD_LIMIT 256

struct held_event {
    enum abi_type type;
    uint32_t code;
    size_t field_count;
    struct field_value fields[EVENT_FIELDS];
};

/* One wake-up stands for everything that happens before the host takes it. */
void events_wake_host(struct firmware *fw)
{
    const struct message wake_up = {ENDPOINT_FIRMWARE,
                                    bits_put(GPU_MESSAGE_TYPE, GPU_MESSAGE_WAKE_UP)};
    if (fw_is_running(fw) && !mailbox_is_unread(fw->mailbox, wake_up)) {
        fw->core->stats.wakeups++;
        mailbox_send(fw->mailbox, wake_up);
    }
}

static void fill_entry(struct firmware *fw, struct abi_object entry, const struct held_event *event)
{
    fw_clear(fw, entry);
    fw_set(fw, entry, F_TYPE, event->code);
    for (size_t i = 0; i < event->field_count; i++) {
        fw_set(fw, entry, event->fields[i].id, event->fields[i].value);
    }
    for (unsigned i = 0; event->type == ABI_COMPLETION_EVENT && i < G_N_ELEMENTS(fw->events.fired);
         i++) {
        if (fw->events.fired[i]) {
            fw_set(fw, fw_element(fw, entry, F_EVENT_BITS, i), F_VALUE, fw->events.fired[i]);
            fw->events.fired[i] = 0;
        }
    }
    fw_cue(fw, (struct cue){CUE_EVENT, .object = entry});
}

/* False if the ring is full. */
static bool write_event(struct firmware *fw, const struct held_event *event)
{
    const struct abi_object cursors = fw_boot_object(fw, ABI_EVENT_CURSORS);
    const struct abi_object ring = fw_boot_object(fw, ABI_EVENT_RING);
    const unsigned length = fw_element_count(fw, ring, F_ENTRIES);
    const unsigned position = fw_get(fw, cursors, F_WRITE_CURSOR) % length;
    const unsigned next = (position + 1) % length;

    if (next == fw_get(fw, cursors, F_READ_CURSOR)) {
        return false;
    }
    const struct abi_object entry = fw_element(fw, ring, F_ENTRIES, position);
    fill_entry(fw, (struct abi_object){event->type, entry.address}, event);
    fw_set(fw, cursors, F_WRITE_CURSOR, next);
    return true;
}

/* Whether anything was written. */
static bool write_held_events(struct firmware *fw)
{
    struct events *events = &fw->events;
    const struct held_event completion = {ABI_COMPLETION_EVENT, fw->chip->completion_event,
                                          .field_count = 0};
    bool written = false;

    while (events->held.length > 0 && write_event(fw, g_queue_peek_head(&events->held))) {
        g_free(g_queue_pop_head(&events->held));
        written = true;
    }
    if (events->completion_pending && write_event(fw, &completion)) {
        events->completion_pending = false;
        written = true;
    }
    if (events->held.length > 0 || events->completion_pending) {
        fw_arm(fw, &fw->timers[TIMER_EVENTS], EVENT_RETRY_NS);
    }
    return written;
}

void events_flush(void *fw)
{
    if (write_held_events(fw)) {
        events_wake_host(fw);
    }
}

void events_post(struct firmware *fw, enum abi_type type, uint32_t code,
                 const struct field_value *fields, size_t count)
{
    struct held_event event = {type, code, .field_count = count};

    g_assert(count <= G_N_ELEMENTS(event.fields));
    for (size_t i = 0; i < count; i++) {
        event.fields[i] = fields[i];
    }
    if (fw->events.held.length < HELD_LIMIT) {
        g_queue_push_tail(&fw->events.held, g_memdup2(&event, sizeof(event)));
    }
    events_flush(fw);
}

void events_note_finished(struct firmware *fw, uint32_t event_number)
{
    if (event_number >= EVENT_NUMBER_COUNT) {
        fw_crash(fw, "a Work has the event number %" PRIu32 ", but there are %d", event_number,
                 EVENT_NUMBER_COUNT);
        return;
    }
    fw->events.fired[event_number / BITS_PER_WORD] |= BIT(event_number % BITS_PER_WORD);
}

void events_post_completion(struct firmware *fw)
{
    if (chip_has(fw->chip, ABI_COMPLETION_EVENT)) {
        fw->events.completion_pending = true;
        write_held_events(fw);
    }
}
