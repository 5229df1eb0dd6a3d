/* SPDX-License-Identifier: GPL-2.0-or-later */

/* What no single image shows: whole queue blocks, reuse of memory, and wrapping. */

#include <glib.h>

#include "fw/address.h"
#include "fw/compute.h"
#include "fw/control.h"
#include "lib/suite.h"

START_TEST(lanes_of_a_recycled_block)
{
    g_autofree union agx_fw_lane *lanes = g_new0(union agx_fw_lane, AGX_ENGINE_COUNT);
    agx_lanes_encode(lanes, 0xfffffc2300068000, 3, 13);

    const union agx_fw_queue_record *record = &lanes[AGX_ENGINE_COMPUTE].record;
    ck_assert_uint_eq(record->id, 0x40002 + 13 * 9 + 6);
    ck_assert_uint_eq(record->indices, 0xfffffc2300084000);
    ck_assert_uint_eq(record->items, 0xfffffc2300088000);
    ck_assert_uint_eq(record->notifier_list, 0xfffffc230006c100);
    ck_assert_uint_eq(record->sched_context, 0xfffffc230006c140);
    ck_assert_uint_eq(lanes[0].notifier_list.tail, record->notifier_list);
    ck_assert_uint_eq(lanes[AGX_ENGINE_TILER].stamp, 0xb00);
    ck_assert_uint_eq(lanes[AGX_ENGINE_COMPUTE].stamp, 0);
    ck_assert_uint_eq(lanes[AGX_ENGINE_FRAGMENT].indices.entries, 0x500);
}
END_TEST

static void expect_filled(const uint8_t *bytes, size_t start, size_t end, uint8_t value)
{
    for (size_t i = start; i < end; i++) {
        if (bytes[i] != value) {
            ck_abort_msg("byte %#zx is %#x", i, bytes[i]);
        }
    }
}

START_TEST(reuse_spares_the_firmwares_part_of_the_notifier)
{
    const struct agx_compute_params params = {.slot = AGX_WORK_BASE, .serial = 7, .waits.count = 1};
    g_autofree union agx_fw_compute_slot *fresh = g_new0(union agx_fw_compute_slot, 1);
    g_autofree union agx_fw_compute_slot *used = g_new(union agx_fw_compute_slot, 1);
    memset(used, 0xa5, sizeof(*used));
    agx_compute_encode(fresh, &params);
    agx_compute_encode(used, &params);

    ck_assert_mem_eq(&used->work, &fresh->work, sizeof(used->work));
    ck_assert_mem_eq(&used->microseq, &fresh->microseq, sizeof(used->microseq));
    ck_assert_mem_eq(used->waits, fresh->waits, sizeof(used->waits[0]));
    ck_assert_mem_eq(&used->notifier, &fresh->notifier, 0x14);
    expect_filled(used->save_area.bytes, 0, sizeof(used->save_area), 0);
    expect_filled(used->notifier.bytes, 0x14, 0x24, 0xa5);
    expect_filled(used->notifier.bytes, 0x28, 0x100, 0xa5);
    ck_assert_uint_eq(used->user_destinations.start | used->user_destinations.end, 0);
}
END_TEST

START_TEST(stamps_and_rings_wrap)
{
    ck_assert_uint_eq(agx_stamp_value(AGX_ENGINE_COMPUTE, 0xffffff), 0);
    ck_assert(agx_stamp_reached(0, 0xffffff00));
    ck_assert(agx_stamp_reached(0, 0));
    ck_assert(!agx_stamp_reached(0xffffff00, 0));

    ck_assert_uint_eq(agx_ring_distance(0x4ff, 1, AGX_LANE_ITEMS), 2);
    ck_assert(agx_ring_reached(0, 0x4ff, AGX_LANE_ITEMS));
    ck_assert(!agx_ring_reached(0x4ff, 0, AGX_LANE_ITEMS));
    ck_assert(agx_ring_reached(127, 0, AGX_CHANNEL_SLOTS));
    ck_assert(!agx_ring_reached(128, 0, AGX_CHANNEL_SLOTS));
}
END_TEST

START_TEST(pool_event_must_match_exactly)
{
    const uint32_t words[] = {13,         1,    0,          0xc0528000, 0xfffffc20,
                              0x00408000, 0x70, 0x00408000, 0x70,       0xa0};
    union agx_fw_control request;
    agx_control_register_pool_encode(&request, 0xfffffc20c0528000, 0x7000408000, 20);

    for (size_t changed = 4; changed < sizeof(union agx_fw_event); changed++) {
        union agx_fw_event event = {.bytes = {0}};
        memcpy(event.bytes, words, sizeof(words));
        event.bytes[changed] ^= 1;
        ck_assert(agx_event_confirms_pool(&event, &request) == (changed >= sizeof(words)));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, lanes_of_a_recycled_block);
    tcase_add_test(tests, reuse_spares_the_firmwares_part_of_the_notifier);
    tcase_add_test(tests, stamps_and_rings_wrap);
    tcase_add_test(tests, pool_event_must_match_exactly);
}
