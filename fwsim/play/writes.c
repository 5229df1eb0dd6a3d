/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Pairs the firmware's stores byte by byte. A recorder on a Mac sees only the net change between
 * two moments, so a recorded byte agrees if the model has stored that value, now or on the way.
 */
#include "play/state.h"

#include "play/whereabouts.h"

#define TIME_WORD(address) ((address) & ~(uint64_t)(sizeof(uint64_t) - 1))

/* How far the model may be ahead of the firmware that was recorded. */
#define EARLINESS_NS MILLISECONDS(1000)

/* Ten times the stores of a turn in which the firmware empties every channel. */
#define TURN_STORE_LIMIT 65536

enum {
    SHOWN_BYTES = 8
};

struct write {
    struct fwsim_range range; /* within a page */
    struct answer_place place;
    bool superseded;
    uint8_t bytes[];
};

static struct write *new_write(const struct player *player, uint64_t address, const uint8_t *bytes,
                               size_t size)
{
    struct write *write = g_malloc(sizeof(*write) + size);
    *write = (struct write){{address, size}, player->place, false};
    memcpy(write->bytes, bytes, size);
    return write;
}

static bool is_time(const struct player *player, uint64_t address)
{
    const uint64_t word = TIME_WORD(address);
    return g_hash_table_contains(player->writes.times, &word);
}

static bool model_has_stored(const struct player *player, uint64_t address, uint8_t value)
{
    for (const GList *link = player->writes.made.head; link; link = link->next) {
        const struct write *made = link->data;
        if (range_contains(made->range, address) &&
            made->bytes[address - made->range.base] == value) {
            return true;
        }
    }
    return false;
}

/* The offset of the first byte that does not agree, or else the size. */
static size_t first_disagreement(const struct player *player, const struct write *recorded)
{
    const uint64_t address = recorded->range.base;
    const uint8_t *present = model_bytes(player, address);
    size_t i = 0;

    while (i < recorded->range.size &&
           (present[i] == recorded->bytes[i] || is_time(player, address + i) ||
            model_has_stored(player, address + i, recorded->bytes[i]))) {
        i++;
    }
    return i;
}

static bool agrees(struct player *player, const void *recorded)
{
    return first_disagreement(player, recorded) == ((const struct write *)recorded)->range.size;
}

static bool same_where_they_overlap(const struct write *a, const struct write *b)
{
    const uint64_t start = MAX(a->range.base, b->range.base);
    const uint64_t end = MIN(a->range.base + a->range.size, b->range.base + b->range.size);
    return memcmp(a->bytes + (start - a->range.base), b->bytes + (start - b->range.base),
                  end - start) == 0;
}

/* Closes the model's store that this is, and those to the same place before it. */
static void count_agreement(struct player *player, const struct write *recorded)
{
    GQueue *made = &player->writes.made;
    GList *match = made->head;

    player->score->agreed[ANSWER_WRITE]++;
    while (match && !(ranges_overlap(((struct write *)match->data)->range, recorded->range) &&
                      same_where_they_overlap(match->data, recorded))) {
        match = match->next;
    }
    for (GList *link = match, *earlier; link; link = earlier) {
        earlier = link->prev;
        if (ranges_overlap(((struct write *)link->data)->range, recorded->range)) {
            g_free(link->data);
            g_queue_delete_link(made, link);
        }
    }
}

static void append_bytes(GString *text, const char *label, const uint8_t *bytes, size_t size)
{
    g_string_append(text, label);
    for (size_t i = 0; i < MIN(size, SHOWN_BYTES); i++) {
        g_string_append_printf(text, " %02x", bytes[i]);
    }
    g_string_append(text, size > SHOWN_BYTES ? " ..." : "");
}

static void differ(struct player *player, const struct write *write, size_t offset,
                   const uint8_t *recorded, const uint8_t *made)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (score_would_keep(player->score, ANSWER_WRITE)) {
        append_whereabouts(text, player->truth, player->root, write->range.base + offset);
        append_bytes(text, ": recorded", recorded + offset, write->range.size - offset);
        append_bytes(text, ", model", made + offset, write->range.size - offset);
    }
    score_differ(player->score, ANSWER_WRITE, write->place, "%s", text->str);
}

static void judge_recorded(struct player *player, const struct write *recorded)
{
    const size_t offset = first_disagreement(player, recorded);
    if (offset == recorded->range.size) {
        count_agreement(player, recorded);
        return;
    }
    differ(player, recorded, offset, recorded->bytes, model_bytes(player, recorded->range.base));
    for (GList *link = player->writes.made.head; link; link = link->next) {
        struct write *made = link->data;
        made->superseded |= ranges_overlap(made->range, recorded->range);
    }
}

/* It is the model's alone if it made a lasting change that the recorder would have seen. */
static void judge_made(struct player *player, const struct write *made)
{
    const uint64_t address = made->range.base;
    if (made->superseded || !(player->sees & TRACE_SEES_FIRMWARE_WRITES) ||
        !trace_image_has_page(player->truth, address) ||
        chip_has_cursor_at(player->chip, address)) {
        return;
    }
    const uint8_t *recorded = trace_image_bytes(player->truth, address);
    const uint8_t *present = model_bytes(player, address);
    for (size_t i = 0; i < made->range.size; i++) {
        if (recorded[i] != made->bytes[i] && recorded[i] != present[i] &&
            !is_time(player, address + i)) {
            differ(player, made, i, recorded, made->bytes);
            return;
        }
    }
}

static void note_times(struct player *player, struct fwsim_range range, bool are_times)
{
    GHashTable *times = player->writes.times;
    for (uint64_t word = TIME_WORD(range.base); word < range.base + range.size;
         word += sizeof(word)) {
        if (are_times) {
            g_hash_table_add(times, g_memdup2(&word, sizeof(word)));
        } else {
            g_hash_table_remove(times, &word);
        }
    }
}

/* It looks only so far back, so that a long turn does not take the square of its length. */
static void supersede(const GQueue *made, struct fwsim_range range)
{
    const GList *link = made->tail;
    for (unsigned i = 0; link && i < OPEN_ANSWER_LIMIT; i++, link = link->prev) {
        struct write *earlier = link->data;
        earlier->superseded |=
            earlier->range.base == range.base && earlier->range.size <= range.size;
    }
}

/* The model makes all of a turn's stores before the trace gives the first, so those must wait. */
static bool oldest_is_overdue(const struct player *player)
{
    const GQueue *made = &player->writes.made;
    return made->length > TURN_STORE_LIMIT ||
           (made->length > OPEN_ANSWER_LIMIT &&
            ((const struct write *)made->head->data)->place.time_ns != player->place.time_ns);
}

void writes_take_made(struct player *player, const struct event *event)
{
    struct open_writes *open = &player->writes;
    const struct fwsim_range range = {event->stored.address, event->size};

    note_times(player, range, event->stored.varies);
    supersede(&open->made, range);
    if (!event->stored.varies) {
        g_queue_push_tail(&open->made, new_write(player, range.base, event->data, range.size));
    }
    for (GList *link = open->recorded.head, *next; link; link = next) {
        struct write *recorded = link->data;
        next = link->next;
        if (ranges_overlap(recorded->range, range) && agrees(player, recorded)) {
            count_agreement(player, recorded);
            g_queue_delete_link(&open->recorded, link);
            g_free(recorded);
        }
    }
    while (oldest_is_overdue(player)) {
        g_autofree struct write *oldest = g_queue_pop_head(&open->made);
        judge_made(player, oldest);
    }
}

void writes_take_recorded(struct player *player, uint64_t address, const uint8_t *bytes,
                          size_t size)
{
    GQueue *open = &player->writes.recorded;
    g_autofree struct write *write = new_write(player, address, bytes, size);

    if (clock_await(player, agrees, write)) {
        count_agreement(player, write);
        return;
    }
    g_queue_push_tail(open, g_steal_pointer(&write));
    if (open->length > OPEN_ANSWER_LIMIT) {
        write = g_queue_pop_head(open);
        judge_recorded(player, write);
    }
}

static void settle(struct player *player, GQueue *open, struct fwsim_range range,
                   void (*judge)(struct player *player, const struct write *write))
{
    for (GList *link = open->head, *next; link; link = next) {
        struct write *write = link->data;
        next = link->next;
        if (ranges_overlap(write->range, range)) {
            g_queue_delete_link(open, link);
            judge(player, write);
            g_free(write);
        }
    }
}

/* Whether it is a recent one, which the host's store covers only with the bytes that were there. */
static bool is_early(struct player *player, const struct write *made, struct fwsim_range range,
                     struct trace_extent bytes)
{
    uint8_t before[FWSIM_PAGE_SIZE];
    if (player->place.time_ns - made->place.time_ns > EARLINESS_NS ||
        !range_contains(range, made->range.base) ||
        !range_contains(range, made->range.base + made->range.size - 1) ||
        !ram_read(trace_image_ram(player->truth), made->range.base, before, made->range.size)) {
        return false;
    }
    const uint8_t *stored = trace_fetch(player->trace, bytes, NULL);
    return stored &&
           memcmp(before, stored + (made->range.base - range.base), made->range.size) == 0;
}

void writes_store_for_host(struct player *player, const struct event *event,
                           struct trace_extent bytes)
{
    struct open_writes *open = &player->writes;
    const struct fwsim_range range = {event->memory.address, bytes.size};
    GQueue early = G_QUEUE_INIT;

    settle(player, &open->recorded, range, judge_recorded);
    for (GList *link = open->made.head, *next; link; link = next) {
        next = link->next;
        if (is_early(player, link->data, range, bytes)) {
            g_queue_unlink(&open->made, link);
            g_queue_push_tail_link(&early, link);
        }
    }
    settle(player, &open->made, range, judge_made);

    trace_image_apply(player->memory, event, bytes);
    for (struct write *made; (made = g_queue_pop_head(&early));) {
        ram_write(trace_image_ram(player->memory), made->range.base, made->bytes, made->range.size);
        g_queue_push_tail(&open->made, made);
    }
}

void writes_settle(struct player *player)
{
    const struct fwsim_range everywhere = {0, UINT64_MAX};

    settle(player, &player->writes.recorded, everywhere, judge_recorded);
    settle(player, &player->writes.made, everywhere, judge_made);
}
