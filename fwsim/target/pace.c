/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "target/pace.h"

#include <inttypes.h>

/* All that a channel slot holds of a lane's cursor. */
#define SLOT_CURSOR BITS(15, 0)

/* In a recording, a cursor that runs ahead of the trace's events would look like a full ring. */
#define EVENTS_KEPT_WHILE_BUSY 64

struct word {
    uint64_t physical;
    const char *name;
    bool lasts; /* or it is forgotten once the GPU is idle, since its memory may be reused */
    bool is_lane;
    uint32_t head; /* of a lane */
    bool has_moved;
    uint32_t before; /* its value until it moved */
};

struct event_reader {
    uint32_t position;
    uint64_t requests; /* that the host must answer */
    bool saw_fault;
};

struct pace {
    const struct trace_image *image;
    const struct chip *chip;
    struct placement *placement;
    struct mirror *mirror;
    GHashTable *words;
    GPtrArray *moved;
    bool is_idle;

    struct abi_object status;
    struct abi_object event_cursors;
    struct abi_object event_ring;
    struct event_reader recorded_events;
    struct event_reader live_events;
    uint32_t events_held; /* read, but not yet given back */
    char lag[160];
};

struct pace *pace_new(const struct trace_image *image, struct placement *placement,
                      struct mirror *mirror)
{
    struct pace *pace = g_new0(struct pace, 1);
    pace->image = image;
    pace->chip = trace_image_core(image)->chip;
    pace->placement = placement;
    pace->mirror = mirror;
    pace->words = address_set_new(g_free);
    pace->moved = g_ptr_array_new();
    pace->is_idle = true;
    return pace;
}

void pace_free(struct pace *pace)
{
    g_ptr_array_unref(pace->moved);
    g_hash_table_unref(pace->words);
    g_free(pace);
}

/* 0 if the chip lacks the field, or it is not an aligned word that is mapped. */
static uint64_t locate(const struct pace *pace, struct abi_object object, enum abi_field_id id)
{
    const struct abi_field *field = abi_find_field(pace->chip->structs, object.type, id);
    uint64_t physical;
    const bool found = field &&
                       trace_image_translate(pace->image, IMAGE_FIRMWARE_SPACE,
                                             object.address + field->offset, &physical) == MMU_OK &&
                       physical % sizeof(uint32_t) == 0;
    return found ? physical : 0;
}

static uint32_t recorded_word(const struct pace *pace, uint64_t physical)
{
    const uint8_t *page = physical ? core_ram_page(trace_image_core(pace->image), physical) : NULL;
    return page ? (uint32_t)load_le(page + PAGE_OFFSET(physical), sizeof(uint32_t)) : 0;
}

static uint32_t live_word(const struct pace *pace, uint64_t physical)
{
    uint32_t value;
    placement_read(pace->placement, physical, &value, sizeof(value));
    return value;
}

/* NULL for an address of 0. */
static struct word *follow(struct pace *pace, uint64_t physical, const char *name, bool lasts)
{
    struct word *word = g_hash_table_lookup(pace->words, &physical);
    if (!word && physical) {
        word = g_new(struct word, 1);
        *word = (struct word){physical, name, .lasts = lasts};
        g_hash_table_add(pace->words, word);
    }
    return word;
}

static uint64_t locate_target(const struct pace *pace, struct abi_object object,
                              enum abi_field_id id)
{
    return locate(pace, peek_target(pace->image, object, id), F_VALUE);
}

static void follow_channel(struct pace *pace, struct abi_object channel, const char *name)
{
    follow(pace, locate_target(pace, channel, F_READ_CURSOR), name, true);
    follow(pace, locate_target(pace, channel, F_DONE_CURSOR), name, true);
}

void pace_attach(struct pace *pace, enum instance instance, struct abi_object root)
{
    const struct trace_image *image = pace->image;
    const struct abi_object config = peek_target(image, root, F_MAIN_CONFIG);
    const struct abi_object status = peek_target(image, root, F_STATUS_A);

    follow(pace, locate(pace, status, F_READY), "the flag that it is ready", true);
    follow(pace, locate(pace, status, F_OPENED), "the flag that the control ring is open", true);
    follow_channel(pace, peek_element(image, config, F_CONTROL_CHANNEL, 0),
                   "the control ring's cursor");
    if (instance != INSTANCE_PRIMARY) {
        return;
    }
    for (uint64_t i = 0; peek_element(image, config, F_WORK_CHANNELS, i).type != ABI_NONE; i++) {
        follow_channel(pace, peek_element(image, config, F_WORK_CHANNELS, i),
                       "a work ring's cursor");
    }
    pace->status = status;
    pace->event_cursors = peek_target(image, config, F_EVENT_CURSORS);
    pace->event_ring = peek_target(image, config, F_EVENT_RING);
    pace->recorded_events.position = pace->live_events.position =
        recorded_word(pace, locate(pace, pace->event_cursors, F_WRITE_CURSOR));
    mirror_claim_word(pace->mirror, locate(pace, pace->event_cursors, F_READ_CURSOR));
}

uint64_t pace_done_cursor(const struct pace *pace, const struct publication *publication)
{
    const struct abi_object record = peek_target(pace->image, publication->slot, F_QUEUE_RECORD);
    return locate(pace, peek_target(pace->image, record, F_INDEX_BLOCK), F_DONE_CURSOR);
}

void pace_note_publication(struct pace *pace, const struct publication *publication)
{
    struct word *lane =
        follow(pace, pace_done_cursor(pace, publication), "a lane's done cursor", false);
    if (lane) {
        lane->is_lane = true;
        lane->head = (uint32_t)peek_field(pace->image, publication->slot, F_WRITE_CURSOR);
        pace->is_idle = false;
    }
    if (work_engine(publication->subject.type) != ENGINE_COUNT) {
        follow(pace, locate_target(pace, publication->subject, F_LANE_STAMP), "a lane's stamp",
               false);
        follow(pace, locate_target(pace, publication->subject, F_HOST_STAMP), "a host stamp",
               false);
    }
}

void pace_firmware_will_store(struct pace *pace, uint64_t address, size_t size)
{
    for (uint64_t at = address - address % sizeof(uint32_t); at < address + size;
         at += sizeof(uint32_t)) {
        struct word *word = g_hash_table_lookup(pace->words, &at);
        if (word && !word->has_moved) {
            word->has_moved = true;
            word->before = recorded_word(pace, at);
            g_ptr_array_add(pace->moved, word);
        }
    }
}

/* Returns how many there were. */
static uint32_t read_events(const struct pace *pace, struct event_reader *reader,
                            uint32_t (*read)(const struct pace *pace, uint64_t physical))
{
    const struct abi_field *entries =
        abi_find_field(pace->chip->structs, pace->event_ring.type, F_ENTRIES);
    uint32_t count = 0;
    if (!entries) {
        return 0;
    }
    const uint32_t end = read(pace, locate(pace, pace->event_cursors, F_WRITE_CURSOR));
    for (; reader->position != end && end < entries->count;
         reader->position = (reader->position + 1) % entries->count) {
        const struct abi_object entry =
            peek_element(pace->image, pace->event_ring, F_ENTRIES, reader->position);
        const uint32_t type = read(pace, locate(pace, entry, F_TYPE));
        reader->requests += type == pace->chip->grow_event || type == pace->chip->limit_event;
        reader->saw_fault |= type == pace->chip->fault_event;
        count++;
    }
    return count;
}

/* Outside the stretch that the trace's word went through, it has reached the end or passed it. */
static bool has_arrived(uint32_t value, uint32_t before, uint32_t wanted)
{
    return value - before >= wanted - before;
}

static gboolean is_busy_lane(gpointer key, G_GNUC_UNUSED gpointer value, gpointer pace)
{
    const struct word *word = key;
    return word->is_lane && ((recorded_word(pace, word->physical) ^ word->head) & SLOT_CURSOR);
}

static gboolean is_passing(gpointer word, G_GNUC_UNUSED gpointer value,
                           G_GNUC_UNUSED gpointer context)
{
    return !((const struct word *)word)->lasts;
}

static void release_events(struct pace *pace, uint32_t kept)
{
    if (pace->events_held > kept) {
        const uint32_t length =
            abi_find_field(pace->chip->structs, pace->event_ring.type, F_ENTRIES)->count;
        pace->events_held = kept;
        mirror_set_own_word(pace->mirror, (pace->live_events.position + length - kept) % length);
    }
}

void pace_release_events(struct pace *pace)
{
    release_events(pace, pace->is_idle ? 0 : EVENTS_KEPT_WHILE_BUSY);
}

const char *pace_find_lag(struct pace *pace)
{
    read_events(pace, &pace->recorded_events, recorded_word);
    pace->events_held += read_events(pace, &pace->live_events, live_word);
    release_events(pace, EVENTS_KEPT_WHILE_BUSY);
    for (; pace->moved->len > 0; g_ptr_array_remove_index(pace->moved, 0)) {
        struct word *word = pace->moved->pdata[0];
        const uint32_t wanted = recorded_word(pace, word->physical);
        const uint32_t value = live_word(pace, word->physical);
        if (!has_arrived(value, word->before, wanted)) {
            g_snprintf(pace->lag, sizeof(pace->lag), "%s is 0x%" PRIx32 ", not 0x%" PRIx32,
                       word->name, value, wanted);
            return pace->lag;
        }
        word->has_moved = false;
    }
    if (pace->live_events.requests < pace->recorded_events.requests) {
        return "it has not asked about the tiler heap, as the trace's firmware did";
    }
    pace->is_idle = !g_hash_table_find(pace->words, is_busy_lane, pace);
    if (pace->is_idle) {
        g_hash_table_foreach_remove(pace->words, is_passing, NULL);
    }
    return NULL;
}

bool pace_firmware_is_ready(struct pace *pace)
{
    return live_word(pace, locate(pace, pace->status, F_READY)) != 0;
}

bool pace_is_idle(const struct pace *pace)
{
    return pace->is_idle;
}

bool pace_saw_fault(const struct pace *pace)
{
    return pace->live_events.saw_fault;
}
