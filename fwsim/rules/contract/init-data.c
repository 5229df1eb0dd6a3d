/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The object graphs that the firmware is given once: the init data, and a lane's. */
#include "rules/contract/contract.h"

#include "abi/walk.h"

#define WINDOW_IS_WRITABLE 2

static void check_window(struct contract *c, const struct subject *window)
{
    const struct fwsim_range range = {value_of(window, F_ADDRESS), value_of(window, F_LENGTH)};
    const uint64_t physical = value_of(window, F_PHYSICAL);
    const unsigned needs =
        MMU_READ | VIEW_UNCACHED | (value_of(window, F_FLAGS) & WINDOW_IS_WRITABLE ? MMU_WRITE : 0);
    const struct place place = place_in(window, window->plan->by_id[F_ADDRESS]);
    uint64_t address;

    if (range.size == 0) {
        return;
    }
    if (sight_find_lack(&c->sight, MMU_FIRMWARE_SPACE, range, needs, &address)) {
        core_report(c->core, RULE_REGISTER_WINDOW, place,
                    "gives 0x%" PRIx64 " bytes of registers at 0x%" PRIx64 ", but 0x%" PRIx64
                    " is %s",
                    range.size, range.base, address,
                    sight_lack_text(&c->sight, MMU_FIRMWARE_SPACE, address, needs));
        return;
    }

    /* A window of several instances is whole only within each. */
    const uint64_t whole = MIN(range.size, value_of(window, F_INSTANCE_LENGTH));
    for (uint64_t at = 0; (at == 0 || at < whole) && sight_afford(&c->sight, 1);
         at += size_within_page(range.base + at, SIZE_MAX)) {
        const uint64_t found = sight_physical(&c->sight, MMU_FIRMWARE_SPACE, range.base + at);
        if (found != physical + at) {
            core_report(c->core, RULE_REGISTER_WINDOW, place,
                        "0x%" PRIx64 " leads to physical 0x%" PRIx64 ", not 0x%" PRIx64,
                        range.base + at, found, physical + at);
            return;
        }
    }
}

static bool read_memory(void *opaque, uint64_t address, void *bytes, size_t size)
{
    struct contract *c = opaque;
    return sight_read(&c->sight, MMU_FIRMWARE_SPACE, address, bytes, size);
}

static enum abi_verdict check_node(void *opaque, const struct abi_node *node)
{
    struct contract *c = opaque;

    if (node->bytes && c->fw->structs[node->object.type].field_count +
                               c->fw->structs[node->object.type].detail_count >
                           0) {
        const struct subject subject = {plan_of(c, node->object.type), node->object.address,
                                        node->bytes, &no_facts, NULL};
        check_structure(c, &subject);
        if (node->object.type == ABI_REGISTER_WINDOW) {
            check_window(c, &subject);
        }
    } else if (!node->bytes && !node->parent) {
        const struct fwsim_range range = {node->object.address, node->size};
        /* The init message has room for only the low bits, and ones are put above them. */
        if (node->object.type == fw_root(c->fw).type && bits_get(INIT_ADDRESS, range.base) == 0) {
            core_report(c->core, RULE_NULL_POINTER, NOWHERE,
                        "the init message has a null address, but must give that of the root");
        } else {
            check_firmware_range(c, place_of_object(node->object, 0), range, MMU_READ);
        }
    }
    return ABI_ENTER;
}

void check_graph(struct contract *c, struct abi_object start)
{
    const struct abi_walk walk = {c->fw->chip, {c, read_memory}, ABI_REACH_FIXED, check_node, c};
    abi_walk(&walk, start, "");
}

void init_data_note(struct contract *c)
{
    const struct abi_object objects[] = {fw_root(c->fw), fw_boot_object(c->fw, ABI_MAIN_CONFIG)};
    for (size_t i = 0; i < G_N_ELEMENTS(objects); i++) {
        snapshot_take(c, &c->init_data[i], objects[i], plan_of(c, objects[i].type)->size);
    }
}

static void review_event_ring(struct contract *c)
{
    const struct abi_object cursors = fw_boot_object(c->fw, ABI_EVENT_CURSORS);
    const uint64_t length = plan_of(c, ABI_EVENT_RING)->by_id[F_ENTRIES]->count;
    g_assert(length > 0);
    const uint64_t read = peek(c, cursors, F_READ_CURSOR);
    const struct place place = place_at(c, cursors, F_READ_CURSOR, 0);

    if (read >= length && read != c->reviewed_event_cursor) {
        core_report(c->core, RULE_CURSOR_OUT_OF_RANGE, place,
                    "is %" PRIu64 ", but must be below %" PRIu64, read, length);
    }
    /* A host that keeps the ring full as fast as it reads has not left it. */
    if (read != c->reviewed_event_cursor) {
        c->reviewed_event_cursor = read;
        c->ring_full_since_ns = 0;
    }
    if (has_lasted(c, (peek(c, cursors, F_WRITE_CURSOR) + 1) % length == read,
                   &c->ring_full_since_ns)) {
        core_report(c->core, RULE_EVENT_RING_FULL, place,
                    "is still %" PRIu64 ", so the ring is full; it must follow the write cursor",
                    read);
    }
}

void init_data_review(struct contract *c)
{
    for (size_t i = 0; i < G_N_ELEMENTS(c->init_data); i++) {
        struct change change;
        if (snapshot_find_change(c, &c->init_data[i], BYTE_OF_HOST, &change)) {
            report_change(c, RULE_PUBLISHED_OBJECT_CHANGED, &change, 0,
                          "after the init message; it must stay while the firmware runs");
        }
    }
    if (chip_has(c->fw->chip, ABI_EVENT_RING) && firmware_is_sound(c)) {
        review_event_ring(c);
    }
}
