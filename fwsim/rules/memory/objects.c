/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Follows which init data, lanes and items the firmware holds. */
#include "rules/memory/state.h"

static bool peek_bytes(void *fw, uint64_t address, void *bytes, size_t size)
{
    return fw_peek_bytes(fw, address, bytes, size);
}

void objects_walk(const struct memory_rules *rules, struct abi_object start,
                  enum abi_verdict (*visit)(void *opaque, const struct abi_node *node),
                  void *opaque)
{
    const struct chip *chip = rules->core->chip;
    abi_walk(&(struct abi_walk){chip, {rules->fw, peek_bytes}, ABI_REACH_FIXED, visit, opaque},
             start, chip->structs[start.type].name);
}

struct guard {
    struct memory_rules *rules;
    GArray *frames; /* may be NULL */
};

static enum abi_verdict guard_object(void *opaque, const struct abi_node *node)
{
    const struct guard *guard = opaque;
    const struct abi_object object = node->object;
    /* The GPU keeps its own counts in these two. */
    const bool is_the_gpus = object.type == ABI_TILER_TABLE || object.type == ABI_POOL_TABLE;

    for (uint64_t done = 0; node->bytes && !node->in_place && !is_the_gpus && done < node->size;
         done += size_within_page(object.address + done, node->size - done)) {
        uint64_t physical = 0;
        mmu_translate_firmware(guard->rules->core, object.address + done, MMU_READ, &physical);

        struct frame *frame = frame_provide(guard->rules, PAGE_BASE(physical));
        if (guard->frames) {
            g_array_append_val(guard->frames, frame->address);
        }
        if (frame->objects++ == 0) {
            frame->object = object;
            sharing_check_frame(guard->rules, frame);
        }
    }
    return ABI_ENTER;
}

static void add_lane(struct memory_rules *rules, const struct moment *moment)
{
    struct known_lane *known = g_new0(struct known_lane, 1);

    known->lane = moment->lane;
    known->frames = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    g_hash_table_insert(rules->lanes, (gpointer)moment->lane, known);
    if (rules->firmware_tree) {
        objects_walk(rules, moment->object, guard_object, &(struct guard){rules, known->frames});
    }
}

static void free_lane(gpointer known)
{
    g_array_unref(((struct known_lane *)known)->frames);
    g_free(known);
}

static void remove_lane(struct memory_rules *rules, const struct lane *lane)
{
    const struct known_lane *known = g_hash_table_lookup(rules->lanes, lane);
    if (!known) {
        return;
    }
    if (!known->released && chip_has(rules->core->chip, ABI_RELEASE_CONTEXT)) {
        core_report(rules->core, RULE_QUEUE_REUSED,
                    place_of_object((struct abi_object){ABI_QUEUE_RECORD, lane->record}, 0),
                    "is announced as new, but the firmware still holds it: no control record has "
                    "released its scheduling context at 0x%" PRIx64,
                    lane->sched_context);
    }
    for (guint i = 0; i < known->frames->len; i++) {
        struct frame *frame = frame_provide(rules, g_array_index(known->frames, uint64_t, i));
        frame->objects--;
        frame_release_if_unused(rules, frame);
    }
    g_hash_table_remove(rules->lanes, lane);
}

static void release_lane(G_GNUC_UNUSED gpointer lane, gpointer value, gpointer context)
{
    struct known_lane *known = value;
    known->released |= known->lane->sched_context == *(const uint64_t *)context;
}

/* NULL unless the item is a Work that names a slot. */
static struct slot *slot_of(struct memory_rules *rules, const struct item *item)
{
    return item_is_work(item) && item->context < MMU_CONTEXTS ? &rules->slots[item->context] : NULL;
}

static void add_item(struct memory_rules *rules, const struct item *item)
{
    struct slot *slot = slot_of(rules, item);

    if (!slot) {
        return;
    }
    struct known_lane *known = g_hash_table_lookup(rules->lanes, item->lane);
    if (known) {
        known->slot = (unsigned)item->context;
        known->tenancy = slot->tenancy;
    }
    slot->works++;
    slot->has_had_works = true;
    rules->leftovers.worked = true;
}

static void remove_item(struct memory_rules *rules, const struct item *item)
{
    struct slot *slot = slot_of(rules, item);

    if (slot) {
        slot->works--;
    }
}

void objects_note(struct memory_rules *rules, const struct moment *moment)
{
    if (moment->kind == MOMENT_NEW_LANE) {
        add_lane(rules, moment);
    } else if (moment->kind == MOMENT_LANE_FREED) {
        remove_lane(rules, moment->lane);
    } else if (moment->kind == MOMENT_RELEASE) {
        g_hash_table_foreach(rules->lanes, release_lane, (gpointer)&moment->object.address);
    } else if (!rules->firmware_tree) {
        return;
    } else if (moment->kind == MOMENT_READY) {
        objects_walk(rules, fw_root(rules->fw), guard_object, &(struct guard){rules, NULL});
    } else if (moment->kind == MOMENT_ITEM_FETCHED) {
        add_item(rules, moment->item);
    } else if (moment->kind == MOMENT_ITEM_DONE) {
        remove_item(rules, moment->item);
    }
}

void objects_init(struct memory_rules *rules)
{
    rules->lanes = g_hash_table_new_full(NULL, NULL, NULL, free_lane);
    rules->unmapped = address_set_new(g_free);
}

void objects_clear(struct memory_rules *rules)
{
    g_hash_table_unref(rules->lanes);
    g_hash_table_unref(rules->unmapped);
}
