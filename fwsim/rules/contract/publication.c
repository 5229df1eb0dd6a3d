/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Firmware that is awake may read an entry as soon as its producer cursor moves. So all that the
 * entry announces is noted then, and compared when the model reads it. A cursor in DRAM moves
 * unseen, and is noted at the next message.
 */
#include "rules/contract/contract.h"

#include "abi/walk.h"

static struct channel_watch *watch_for(struct contract *c, const struct channel *channel)
{
    return &c->channels[channel == &c->fw->control_channel ? WORK_CHANNEL_COUNT
                                                           : channel - c->fw->work_channels];
}

static void open_channel(struct contract *c, const struct channel *channel)
{
    struct channel_watch *watch = watch_for(c, channel);
    const struct abi_field *entries = plan_of(c, channel->ring.type)->by_id[F_ENTRIES];
    const uint64_t cursor = channel->write_cursor.address;
    const uint64_t physical = sight_physical(&c->sight, MMU_FIRMWARE_SPACE, cursor);

    watch->channel = channel;
    watch->entry_type = entries->target;
    watch->length = entries->count;
    watch->entry_size = plan_of(c, entries->target)->size;
    watch->producer_register = range_contains(c->fw->chip->map.sgx, physical) ? physical : 0;
    watch->noted_until = channel->position % watch->length;
    watch->refused_producer = UINT32_MAX;
    watch->published = g_malloc0_n(watch->length, watch->entry_size);
    watch->served = g_malloc0_n(watch->length, watch->entry_size);
    watch->notes = g_new0(struct slot_note, watch->length);
}

void channels_open(struct contract *c)
{
    if (c->channels_are_open || !fw_is_running(c->fw)) {
        return;
    }
    for (size_t i = 0; i < WORK_CHANNEL_COUNT; i++) {
        open_channel(c, &c->fw->work_channels[i]);
    }
    open_channel(c, &c->fw->control_channel);
    c->channels_are_open = true;
}

void channels_clear(struct contract *c)
{
    for (size_t i = 0; i < CHANNEL_WATCHES; i++) {
        g_free(c->channels[i].published);
        g_free(c->channels[i].served);
        g_free(c->channels[i].notes);
    }
}

static struct held *pop_unfetched(struct channel_watch *watch)
{
    struct held *held = watch->first_unfetched;
    watch->first_unfetched = held->next;
    watch->last_unfetched = held->next ? watch->last_unfetched : NULL;
    return held;
}

static bool is_next_unfetched(const struct channel_watch *watch, uint32_t slot)
{
    return watch->first_unfetched && watch->first_unfetched->state.slot == slot;
}

static void drop_unfetched(struct contract *c, struct channel_watch *watch, uint32_t slot)
{
    while (is_next_unfetched(watch, slot)) {
        held_release(c, pop_unfetched(watch));
    }
}

/* The entry's type follows from its first word. */
static struct subject entry_subject(struct contract *c, const struct channel_watch *watch,
                                    const uint8_t *ring, uint32_t slot)
{
    const size_t offset = (size_t)slot * watch->entry_size;
    const enum abi_type type = abi_resolve(c->fw->chip, watch->entry_type,
                                           (uint32_t)load_le(ring + offset, sizeof(uint32_t)));
    return (struct subject){plan_of(c, type), watch->channel->ring.address + offset, ring + offset,
                            &no_facts, NULL};
}

static uint64_t scene_of(struct contract *c, const struct held *work)
{
    return work->body.size
               ? plan_load(plan_of(c, work->body.object.type), work->body.bytes, F_SCENE)
               : 0;
}

static bool has_fragment(struct contract *c, const struct channel_watch *tiler_watch,
                         uint64_t scene)
{
    const struct held *held = tiler_watch[ENGINE_FRAGMENT - ENGINE_TILER].first_unfetched;
    while (held && scene_of(c, held) != scene && sight_afford(&c->sight, 1)) {
        held = held->next;
    }
    return held || held_newest(c, BY_SCENE, scene);
}

static void note_item(struct contract *c, struct channel_watch *watch, uint32_t slot,
                      struct held *held)
{
    held->state.slot = slot;
    held->state.precedes_its_fragment =
        plan_of(c, held->body.object.type)->by_id[F_FRAGMENT_STAMP] &&
        (watch - c->channels) % ENGINE_COUNT == ENGINE_TILER &&
        !has_fragment(c, watch, scene_of(c, held));
    *(watch->last_unfetched ? &watch->last_unfetched->next : &watch->first_unfetched) = held;
    watch->last_unfetched = held;
}

/* An earlier slot that the firmware has not served yet may have announced part of the lane. */
static void start_after_earlier_slot(struct contract *c, const struct channel_watch *watch,
                                     uint32_t slot, struct announcement *news)
{
    while (!news->is_first && slot != watch->channel->position % watch->length) {
        slot = (slot + watch->length - 1) % watch->length;
        const struct subject earlier = entry_subject(c, watch, watch->published, slot);
        if (value_of(&earlier, F_QUEUE_RECORD) == news->record.address) {
            news->start = (uint32_t)value_of(&earlier, F_WRITE_CURSOR);
            return;
        }
    }
}

static void note_items(struct contract *c, struct channel_watch *watch, uint32_t slot,
                       const struct subject *entry)
{
    struct announcement news;
    if (!announcement_read(c, entry, &news)) {
        return;
    }
    start_after_earlier_slot(c, watch, slot, &news);
    watch->notes[slot].was_covered = announcement_is_covered(c, &news);

    const uint32_t count = announcement_distance(c, &news, news.start, news.end);
    for (uint32_t i = 0; i < count && sight_afford(&c->sight, 1); i++) {
        const uint64_t index = ((uint64_t)news.start + i) % news.length;
        const uint64_t address =
            sight_load(&c->sight, news.ring + index * sizeof(uint64_t), sizeof(uint64_t));
        struct held *held = held_new(c, address);
        if (!held) {
            watch->notes[slot].had_no_item = !held_is_exhausted(c);
            return;
        }
        note_item(c, watch, slot, held);
    }
}

static void note_entry(struct contract *c, struct channel_watch *watch, uint32_t slot)
{
    const size_t offset = (size_t)slot * watch->entry_size;

    watch->notes[slot] = (struct slot_note){.was_covered = true};
    if (!sight_read(&c->sight, MMU_FIRMWARE_SPACE, watch->channel->ring.address + offset,
                    watch->published + offset, watch->entry_size)) {
        return;
    }
    watch->notes[slot].is_noted = true;
    const struct subject entry = entry_subject(c, watch, watch->published, slot);
    if (entry.plan->type == ABI_CHANNEL_SLOT) {
        note_items(c, watch, slot, &entry);
    } else if (entry.plan->type == ABI_GROW_REPLY) {
        heap_note_reply(c, &entry);
    }
}

static struct place place_of_cursor(struct contract *c, const struct channel_watch *watch,
                                    enum abi_field_id id)
{
    const bool is_control = watch->channel == &c->fw->control_channel;
    const struct abi_object cursor = id == F_WRITE_CURSOR  ? watch->channel->write_cursor
                                     : id == F_READ_CURSOR ? watch->channel->read_cursor
                                                           : watch->channel->done_cursor;
    const enum abi_type type = is_control ? ABI_CONTROL_CHANNEL : ABI_WORK_CHANNEL;
    return (struct place){0, cursor.address, type, plan_of(c, type)->by_id[id]};
}

static uint32_t unserved(const struct channel_watch *watch, uint32_t producer)
{
    return (producer + watch->length - watch->channel->position % watch->length) % watch->length;
}

static void forget_notes(struct contract *c, struct channel_watch *watch)
{
    while (watch->first_unfetched) {
        held_release(c, pop_unfetched(watch));
    }
    memset(watch->notes, 0, watch->length * sizeof(*watch->notes));
    watch->noted_until = watch->channel->position % watch->length;
}

static void note_producer(struct contract *c, struct channel_watch *watch)
{
    const uint32_t producer = (uint32_t)peek(c, watch->channel->write_cursor, F_VALUE);

    if (producer == watch->noted_until || producer == watch->refused_producer) {
        return;
    }
    watch->refused_producer = UINT32_MAX;
    if (producer >= watch->length) {
        watch->refused_producer = producer;
        core_report(c->core, RULE_CURSOR_OUT_OF_RANGE, place_of_cursor(c, watch, F_WRITE_CURSOR),
                    "is %" PRIu32 ", but must be below %" PRIu32, producer, watch->length);
        return;
    }
    if (unserved(watch, producer) < unserved(watch, watch->noted_until)) {
        core_report(c->core, RULE_CHANNEL_OVERRUN, place_of_cursor(c, watch, F_WRITE_CURSOR),
                    "went from %" PRIu32 " to %" PRIu32 ", but must neither move back nor reach "
                    "the firmware's cursor, which is at %" PRIu32,
                    watch->noted_until, producer, watch->channel->position);
        forget_notes(c, watch);
    }
    for (; watch->noted_until != producer;
         watch->noted_until = (watch->noted_until + 1) % watch->length) {
        note_entry(c, watch, watch->noted_until);
    }
    if (watch->unserved_since_ns == 0) {
        watch->unserved_since_ns = c->core->now_ns;
    }
}

void channels_note_write(struct contract *c, uint64_t address)
{
    const uint32_t messages = c->fw->mailbox->to_firmware.written;
    const bool is_message = messages != c->messages_seen;

    c->messages_seen = messages;
    /* Backwards, so that a fragment channel comes before its tiler channel. */
    for (size_t i = CHANNEL_WATCHES; i-- > 0;) {
        struct channel_watch *watch = &c->channels[i];
        if (watch->producer_register ? watch->producer_register == address : is_message) {
            note_producer(c, watch);
        }
    }
}

static void check_consumers(struct contract *c, const struct channel_watch *watch)
{
    const struct channel *channel = watch->channel;
    const uint64_t read = peek(c, channel->read_cursor, F_VALUE);
    const uint64_t done = watch->has_served ? peek(c, channel->done_cursor, F_VALUE) : read;

    /* Even a harmless fault can hold the cursors back. */
    if ((read != channel->position || done != read) && c->core->stats.faults_fired == 0) {
        const bool is_read = read != channel->position;
        core_report(c->core, RULE_FIRMWARE_FIELD_WRITTEN,
                    place_of_cursor(c, watch, is_read ? F_READ_CURSOR : F_DONE_CURSOR),
                    "is %" PRIu64 ", but the firmware left it at %" PRIu32, is_read ? read : done,
                    channel->position);
    }
}

static void check_entry_was_ready(struct contract *c, struct channel_watch *watch,
                                  const struct subject *entry)
{
    const size_t offset = (size_t)watch->serving * watch->entry_size;
    const struct abi_object object = {entry->plan->type, entry->address};
    struct change change;

    if (memcmp(watch->published + offset, entry->bytes, watch->entry_size) != 0 &&
        find_change(c, object, watch->published + offset, entry->bytes, BYTE_OF_HOST, &change)) {
        report_change(c, RULE_EARLY_PRODUCER, &change, 0, AFTER_PRODUCER);
        drop_unfetched(c, watch, watch->serving);
        watch->notes[watch->serving] = (struct slot_note){0};
    }
}

void channels_serve_entry(struct contract *c, const struct channel *channel,
                          struct abi_object entry)
{
    channels_open(c);
    struct channel_watch *watch = watch_for(c, channel);
    struct small_subject small;

    if (watch->has_served) {
        drop_unfetched(c, watch, watch->serving);
    }
    c->serving = watch;
    watch->serving = channel->position;
    watch->unserved_since_ns = 0;
    if (watch->noted_until == channel->position) {
        watch->notes[watch->serving] = (struct slot_note){0};
        watch->noted_until = (channel->position + 1) % watch->length;
    }
    check_consumers(c, watch);
    watch->has_served = true;

    entry.type = abi_resolve(c->fw->chip, entry.type,
                             (uint32_t)sight_load(&c->sight, entry.address, sizeof(uint32_t)));
    if (!look_at(c, entry, &no_facts, &small)) {
        return;
    }
    if (watch->notes[watch->serving].is_noted) {
        check_entry_was_ready(c, watch, &small.subject);
    }
    if (entry.type == ABI_CHANNEL_SLOT) {
        check_slot(c, watch, &small.subject);
    } else {
        check_control_record(c, &small.subject, watch->notes[watch->serving].is_noted);
    }
    memcpy(watch->served + (size_t)watch->serving * watch->entry_size, small.bytes,
           watch->entry_size);
}

/* A tiler Work's number is not yet that of its render. */
static uint64_t job_if_known(const struct item *item)
{
    return item->opcode->engine == ENGINE_TILER ? 0 : item->number;
}

static void report_late_item(struct contract *c, const struct item *item)
{
    core_report(c->core, RULE_EARLY_PRODUCER, place_of_object(item->object, job_if_known(item)),
                "was written, or put in the item ring, " AFTER_PRODUCER);
    drop_unfetched(c, c->serving, c->serving->serving);
    c->serving->notes[c->serving->serving].had_no_item = false;
}

struct held *channels_take_item(struct contract *c, const struct item *item)
{
    struct channel_watch *watch = c->serving;
    struct held *held = is_next_unfetched(watch, watch->serving) ? pop_unfetched(watch) : NULL;
    struct change change;

    if (held && held->body.object.address == item->object.address &&
        held->state.opcode == item->opcode) {
        if (held_find_change(c, held, &change)) {
            report_change(c, RULE_EARLY_PRODUCER, &change, job_if_known(item), AFTER_PRODUCER);
            held->state.precedes_its_fragment = false;
        }
        return held;
    }
    if (held) {
        held_release(c, held);
    }
    if (held || watch->notes[watch->serving].had_no_item) {
        report_late_item(c, item);
    }
    return held_new(c, item->object.address);
}

void channels_review(struct contract *c)
{
    for (size_t i = 0; i < CHANNEL_WATCHES && !mailbox_has_message(c->fw->mailbox); i++) {
        struct channel_watch *watch = &c->channels[i];
        const uint64_t producer = peek(c, watch->channel->write_cursor, F_VALUE);
        if (has_lasted(c, producer != watch->channel->position, &watch->unserved_since_ns)) {
            core_report(c->core, RULE_MISSING_DOORBELL, place_of_cursor(c, watch, F_WRITE_CURSOR),
                        "is %" PRIu64 " and the firmware is at %" PRIu32
                        ", but no doorbell for channel %zu has followed",
                        producer, watch->channel->position, i);
        }
    }
}
