/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/publication.h"

/* Each is far above what a driver uses. */
enum {
    LANE_LIMIT = 65536,
    ITEMS_PER_POLL = 8192,
};

struct watched_channel {
    struct abi_object write_cursor;
    struct abi_object ring;
    uint32_t position;
    bool is_adrift; /* the position is not known yet */
};

struct watched_lane {
    uint64_t record;
    uint32_t position;
};

struct ring_follower {
    const struct trace_image *image;
    const struct chip *chip;
    GArray *work_channels; /* struct watched_channel */
    struct watched_channel control_channels[INSTANCE_COUNT];
    GHashTable *lanes;
    GArray *expected;    /* uint64_t: queue records */
    unsigned items_left; /* in this poll */
};

enum engine work_engine(enum abi_type type)
{
    return type == ABI_TILER_WORK      ? ENGINE_TILER
           : type == ABI_FRAGMENT_WORK ? ENGINE_FRAGMENT
           : type == ABI_COMPUTE_WORK  ? ENGINE_COMPUTE
                                       : ENGINE_COUNT;
}

struct ring_follower *ring_follower_new(const struct trace_image *image)
{
    struct ring_follower *follower = g_new0(struct ring_follower, 1);
    follower->image = image;
    follower->chip = trace_image_core(image)->chip;
    follower->work_channels = g_array_new(FALSE, FALSE, sizeof(struct watched_channel));
    follower->lanes = address_set_new(g_free);
    follower->expected = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    return follower;
}

void ring_follower_free(struct ring_follower *follower)
{
    g_array_unref(follower->work_channels);
    g_hash_table_unref(follower->lanes);
    g_array_unref(follower->expected);
    g_free(follower);
}

static struct watched_channel watch(const struct trace_image *image, struct abi_object channel)
{
    return (struct watched_channel){
        .write_cursor = peek_target(image, channel, F_WRITE_CURSOR),
        .ring = peek_target(image, channel, F_RING),
        .position =
            (uint32_t)peek_field(image, peek_target(image, channel, F_READ_CURSOR), F_VALUE),
    };
}

void ring_follower_attach(struct ring_follower *follower, enum instance instance,
                          struct abi_object root)
{
    const struct trace_image *image = follower->image;
    const struct abi_object config = peek_target(image, root, F_MAIN_CONFIG);

    follower->control_channels[instance] =
        watch(image, peek_element(image, config, F_CONTROL_CHANNEL, 0));
    if (instance != INSTANCE_PRIMARY) {
        return;
    }
    g_hash_table_remove_all(follower->lanes);
    g_array_set_size(follower->work_channels, 0);
    for (uint64_t i = 0; peek_element(image, config, F_WORK_CHANNELS, i).type != ABI_NONE; i++) {
        const struct watched_channel channel =
            watch(image, peek_element(image, config, F_WORK_CHANNELS, i));
        g_array_append_val(follower->work_channels, channel);
    }
}

void ring_follower_join(struct ring_follower *follower, struct abi_object root)
{
    ring_follower_attach(follower, INSTANCE_PRIMARY, root);
    follower->control_channels[INSTANCE_PRIMARY].is_adrift = true;
    g_array_set_size(follower->work_channels, 0);
}

void ring_follower_expect(struct ring_follower *follower, uint64_t queue_record)
{
    if (follower->work_channels->len == 0 && follower->expected->len < LANE_LIMIT) {
        g_array_append_val(follower->expected, queue_record);
    }
}

/* ABI_NONE once the ring is empty, or if its cursor lies outside it. */
static struct abi_object take_entry(const struct trace_image *image,
                                    struct watched_channel *channel)
{
    const uint64_t end = peek_field(image, channel->write_cursor, F_VALUE);
    if (channel->is_adrift) {
        /* The cursor reads as 0 until the host's first write to it, which is for one entry. */
        channel->position = (uint32_t)MAX(end, 1) - 1;
        channel->is_adrift = end == 0;
    }
    if (end == channel->position ||
        peek_element(image, channel->ring, F_ENTRIES, end).type == ABI_NONE) {
        return (struct abi_object){ABI_NONE, 0};
    }
    const struct abi_object entry =
        peek_element(image, channel->ring, F_ENTRIES, channel->position);
    if (peek_element(image, channel->ring, F_ENTRIES, ++channel->position).type == ABI_NONE) {
        channel->position = 0;
    }
    return entry;
}

/* A lane that is new starts at its done index, since the firmware may have fetched already. */
static struct watched_lane *find_lane(struct ring_follower *follower, struct abi_object record,
                                      bool is_new)
{
    const struct trace_image *image = follower->image;
    struct watched_lane *lane = g_hash_table_lookup(follower->lanes, &record.address);

    if (!lane || is_new) {
        if (g_hash_table_size(follower->lanes) == LANE_LIMIT) {
            g_hash_table_remove_all(follower->lanes);
        }
        lane = g_new(struct watched_lane, 1);
        lane->record = record.address;
        lane->position =
            (uint32_t)peek_field(image, peek_target(image, record, F_INDEX_BLOCK), F_DONE_CURSOR);
        g_hash_table_add(follower->lanes, lane);
    }
    return lane;
}

static bool follows_its_work(const struct chip *chip, enum abi_type type)
{
    for (size_t i = 0; i < chip->items.count; i++) {
        if (chip->items.rows[i].type == type) {
            return chip->items.rows[i].action == ACTION_FOLLOW_WORK;
        }
    }
    return false;
}

static void add_item(const struct chip *chip, struct publication *open, struct abi_object item,
                     GArray *found)
{
    if (work_engine(open->subject.type) != ENGINE_COUNT &&
        (!follows_its_work(chip, item.type) || open->item_count == PUBLICATION_ITEMS)) {
        g_array_append_vals(found, open, 1);
        open->item_count = 0;
    }
    if (open->item_count == PUBLICATION_ITEMS) {
        memmove(open->items, open->items + 1, --open->item_count * sizeof(item));
    }
    if (open->item_count == 0 || work_engine(item.type) != ENGINE_COUNT) {
        open->subject = item;
    }
    open->items[open->item_count++] = item;
}

/* Of the lane that `open` names, up to the cursor `end`. */
static void take_items(struct ring_follower *follower, struct publication open, uint64_t end,
                       bool is_new, GArray *found)
{
    const struct trace_image *image = follower->image;
    const struct abi_object record = open.lane;
    const uint64_t ring = peek_field(image, record, F_RING);
    const uint64_t stated =
        peek_field(image, peek_target(image, record, F_INDEX_BLOCK), F_RING_LENGTH);
    const bool runs_free = follower->chip->lane_cursors_run_free;
    const uint64_t length = stated == 0 && runs_free ? UINT64_MAX : stated;
    struct watched_lane *lane = find_lane(follower, record, is_new);

    if (length == 0 || (!runs_free && (end >= length || lane->position >= length))) {
        return;
    }
    /* A slot holds the low 16 bits of a cursor that runs free. */
    const uint64_t count =
        runs_free ? (uint16_t)(end - lane->position) : (end + length - lane->position) % length;
    for (uint64_t i = 0; i < count && follower->items_left > 0; i++, follower->items_left--) {
        const struct abi_object entry = {ABI_U64,
                                         ring + (lane->position + i) % length * sizeof(uint64_t)};
        const struct abi_object item = {ABI_ITEM, peek_field(image, entry, F_VALUE)};
        add_item(follower->chip, &open, peek_resolved(image, item), found);
    }
    if (open.item_count > 0) {
        g_array_append_val(found, open);
    }
    lane->position = (uint32_t)(runs_free ? lane->position + count : end);
}

static void take_slot(struct ring_follower *follower, unsigned channel, struct abi_object slot,
                      GArray *found)
{
    const struct trace_image *image = follower->image;
    const struct publication open = {
        .slot = slot, .lane = peek_target(image, slot, F_QUEUE_RECORD), .channel = channel};

    take_items(follower, open, peek_field(image, slot, F_WRITE_CURSOR),
               peek_field(image, slot, F_FIRST_USE), found);
}

/* With no slot to say so, a lane is new if the firmware has not fetched from it yet. */
static void take_expected(struct ring_follower *follower, GArray *found)
{
    const struct trace_image *image = follower->image;
    g_autoptr(GHashTable) taken = address_set_new(NULL);

    for (guint i = 0; i < follower->expected->len; i++) {
        uint64_t *record = &g_array_index(follower->expected, uint64_t, i);
        const struct publication open = {.lane = {ABI_QUEUE_RECORD, *record}};
        const struct abi_object block = peek_target(image, open.lane, F_INDEX_BLOCK);
        if (g_hash_table_add(taken, record)) {
            take_items(follower, open, peek_field(image, block, F_WRITE_CURSOR),
                       peek_field(image, block, F_READ_CURSOR) == 0, found);
        }
    }
    g_array_set_size(follower->expected, 0);
}

void ring_follower_poll(struct ring_follower *follower, GArray *found)
{
    const struct trace_image *image = follower->image;
    struct abi_object entry;

    follower->items_left = ITEMS_PER_POLL;
    for (unsigned i = 0; i < INSTANCE_COUNT; i++) {
        while ((entry = take_entry(image, &follower->control_channels[i])).type != ABI_NONE) {
            entry = peek_resolved(image, entry);
            const struct publication record = {
                .channel = i, .subject = entry, .item_count = 1, .items = {entry}};
            g_array_append_val(found, record);
        }
    }
    for (guint i = 0; i < follower->work_channels->len; i++) {
        struct watched_channel *channel =
            &g_array_index(follower->work_channels, struct watched_channel, i);
        while ((entry = take_entry(image, channel)).type != ABI_NONE) {
            take_slot(follower, i, entry, found);
        }
    }
    if (follower->expected->len > 0) {
        take_expected(follower, found);
    }
}
