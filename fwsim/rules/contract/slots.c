/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The entries of the host's rings: channel slots and control records. */
#include "rules/contract/contract.h"

bool announcement_read(struct contract *c, const struct subject *slot, struct announcement *news)
{
    const struct abi_object record = {ABI_QUEUE_RECORD, value_of(slot, F_QUEUE_RECORD)};
    const struct lane *lane = g_hash_table_lookup(c->fw->lanes, &record.address);

    *news = (struct announcement){record, .lane = lane, .is_first = value_of(slot, F_FIRST_USE),
                                  .end = (uint32_t)value_of(slot, F_WRITE_CURSOR)};
    if (lane && !news->is_first) {
        news->index_block = lane->index_block;
        news->ring = lane->ring;
        news->length = lane->ring_length;
        news->start = lane->fetch_position;
    } else {
        news->index_block = (struct abi_object){ABI_INDEX_BLOCK, peek(c, record, F_INDEX_BLOCK)};
        news->ring = peek(c, record, F_RING);
        news->length = (uint32_t)peek(c, news->index_block, F_RING_LENGTH);
        news->start = (uint32_t)peek(c, news->index_block, F_READ_CURSOR);
    }
    return news->length > 0;
}

uint32_t announcement_distance(const struct contract *c, const struct announcement *news,
                               uint32_t from, uint32_t to)
{
    if (c->fw->chip->lane_cursors_run_free) {
        return (uint32_t)bits_get(SLOT_CURSOR, to - from);
    }
    return (uint32_t)(((uint64_t)to + news->length - from % news->length) % news->length);
}

bool announcement_is_covered(struct contract *c, const struct announcement *news)
{
    const uint32_t written = (uint32_t)peek(c, news->index_block, F_WRITE_CURSOR);
    return announcement_distance(c, news, news->start, news->end) <=
           announcement_distance(c, news, news->start, written);
}

static bool is_from_last_lap(const struct channel_watch *watch, const struct subject *slot)
{
    return memcmp(watch->served + (size_t)watch->serving * watch->entry_size, slot->bytes,
                  watch->entry_size) == 0;
}

static void check_write_index(struct contract *c, const struct channel_watch *watch,
                              const struct subject *slot, const struct announcement *news)
{
    const struct place in_slot = place_in(slot, slot->plan->by_id[F_WRITE_CURSOR]);
    const struct place in_block = place_at(c, news->index_block, F_WRITE_CURSOR, 0);
    const struct slot_note *note = &watch->notes[watch->serving];
    const uint64_t written = peek(c, news->index_block, F_WRITE_CURSOR);
    const bool wraps = !c->fw->chip->lane_cursors_run_free;
    const bool is_covered = announcement_is_covered(c, news);

    if (wraps && (news->end >= news->length || written >= news->length)) {
        const bool is_slot = news->end >= news->length;
        core_report(c->core, RULE_CURSOR_OUT_OF_RANGE, is_slot ? in_slot : in_block,
                    "is %" PRIu64 ", but must be below %" PRIu32, is_slot ? news->end : written,
                    news->length);
    } else if (!is_covered && is_from_last_lap(watch, slot)) {
        core_report(c->core, RULE_STALE_SLOT, in_slot,
                    "is %" PRIu32 " as on the ring's last lap, but the lane has run to %" PRIu32
                    " and is written to %" PRIu64,
                    news->end, news->start, written);
    } else if (announcement_distance(c, news, news->start, news->end) == 0 && !news->is_first) {
        core_report(c->core, RULE_STALE_SLOT, in_slot,
                    "is %" PRIu32 ", where the lane already is; it must be past the new items",
                    news->end);
    } else if (!is_covered) {
        core_report(c->core, RULE_WRITE_INDEX_BEHIND, in_block,
                    "is %" PRIu64 ", but must have reached the %" PRIu32
                    " of the slot at 0x%" PRIx64,
                    written, news->end, slot->address);
    } else if (note->is_noted && !note->was_covered) {
        core_report(c->core, RULE_EARLY_PRODUCER, in_block, "reached %" PRIu32 " " AFTER_PRODUCER,
                    news->end);
    }
}

static void check_ring_room(struct contract *c, const struct subject *slot,
                            const struct announcement *news)
{
    const uint32_t done = (uint32_t)peek(c, news->index_block, F_DONE_CURSOR);
    const uint64_t entries = (uint64_t)announcement_distance(c, news, done, news->start) +
                             announcement_distance(c, news, news->start, news->end);

    /* Where cursors wrap, a full ring would look empty. */
    if (entries >= (uint64_t)news->length + c->fw->chip->lane_cursors_run_free &&
        firmware_is_sound(c)) {
        core_report(c->core, RULE_ITEM_RING_OVERRUN,
                    place_in(slot, slot->plan->by_id[F_WRITE_CURSOR]),
                    "is %" PRIu32 ", %" PRIu64 " entries past the done index of a ring of %" PRIu32
                    "; it must stay short of a whole lap",
                    news->end, entries, news->length);
    }
}

static void check_class(struct contract *c, const struct subject *slot,
                        const struct announcement *news, size_t channel)
{
    const uint64_t own = peek(c, news->record, F_PRIORITY_CLASS);

    if (own != channel / ENGINE_COUNT && plan_of(c, news->record.type)->by_id[F_PRIORITY_CLASS] &&
        (!news->lane || news->is_first || news->lane->priority_class != channel / ENGINE_COUNT)) {
        core_report(c->core, RULE_PRIORITY_MISMATCH, place_at(c, news->record, F_PRIORITY_CLASS, 0),
                    "is %" PRIu64 ", but the slot at 0x%" PRIx64 " is in a channel of class %zu",
                    own, slot->address, channel / ENGINE_COUNT);
    }
}

void check_slot(struct contract *c, const struct channel_watch *watch, const struct subject *slot)
{
    const size_t channel = (size_t)(watch - c->channels);
    struct announcement news;

    c->slot_event = value_of(slot, F_EVENT_NUMBER);
    check_structure(c, slot);
    check_equal(c, RULE_WRONG_ENGINE, slot, F_ENGINE, channel % ENGINE_COUNT,
                "the engine of its channel");
    if (!announcement_read(c, slot, &news)) {
        return;
    }
    if (news.lane && !news.is_first) {
        lane_check_ownership(c, news.lane);
    } else if (news.lane && news.lane->unretired_works) {
        core_report(c->core, RULE_LANE_RESTARTED, place_in(slot, slot->plan->by_id[F_FIRST_USE]),
                    "is 1, but must be 0: the lane at 0x%" PRIx64 " has %u unretired Works",
                    news.record.address, news.lane->unretired_works);
    }
    check_write_index(c, watch, slot, &news);
    check_ring_room(c, slot, &news);
    check_class(c, slot, &news, channel);
}

void check_control_record(struct contract *c, const struct subject *record, bool was_noted)
{
    struct facts facts = {0};
    struct subject subject = *record;

    subject.facts = &facts;
    if (record->plan->type == ABI_REGISTER_POOL) {
        check_context(c, &subject, &facts);
    }
    check_structure(c, &subject);
    if (record->plan->type == ABI_REGISTER_POOL) {
        check_pool(c, value_of(record, F_POOL), &facts, NULL);
    } else if (record->plan->type == ABI_GROW_REPLY) {
        heap_check_reply(c, record, was_noted);
    }
}
