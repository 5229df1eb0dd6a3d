/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A lane from its first slot to its release: its objects, the firmware's words, and its depth. */
#include "rules/contract/contract.h"

/* A client queue has three. */
#define LANES_OF_A_QUEUE 8

void lane_watch_free(gpointer watch)
{
    g_free(((struct lane_watch *)watch)->record.bytes);
    g_free(watch);
}

static void file_lane(struct contract *c, struct lane_watch *watch, enum lane_key by, uint64_t key)
{
    index_add(&c->lanes[by], &watch->links[by], key, watch);
}

static void check_identifier(struct contract *c, struct lane_watch *watch)
{
    const struct abi_object record = watch->record.object;
    const uint64_t id = peek(c, record, F_QUEUE_ID);
    const struct lane_watch *other = lane_newest(c, BY_QUEUE_ID, id);

    if (other && !other->lane->forgotten) {
        core_report(c->core, RULE_QUEUE_ID_REUSED, place_at(c, record, F_QUEUE_ID, 0),
                    "is 0x%" PRIx64 " like that of the lane at 0x%" PRIx64 ", but should be new",
                    id, other->lane->record);
    }
    file_lane(c, watch, BY_QUEUE_ID, id);
}

static void check_new_lane(struct contract *c, struct lane_watch *watch)
{
    const struct lane *lane = watch->lane;
    const struct abi_object record = watch->record.object;
    const uint64_t ring_size = (uint64_t)lane->ring_length * sizeof(uint64_t);

    check_graph(c, record);
    if (lane->ring_length != RING_NEVER_WRAPS &&
        sight_page(&c->sight, MMU_FIRMWARE_SPACE, lane->ring)->offers & MMU_READ) {
        check_firmware_range(c, place_at(c, record, F_RING, 0),
                             (struct fwsim_range){lane->ring, ring_size}, MMU_READ);
    }
    if (watch->done_position != lane->fetch_position && !c->fw->chip->lane_cursors_run_free) {
        core_report(c->core, RULE_STALE_FIELD, place_at(c, lane->index_block, F_DONE_CURSOR, 0),
                    "is %" PRIu32 ", but in a new lane must equal the fetch index, %" PRIu32,
                    watch->done_position, lane->fetch_position);
    }
    if (plan_of(c, record.type)->by_id[F_QUEUE_ID]) {
        check_identifier(c, watch);
    }
}

void lane_watch_start(struct contract *c, const struct lane *lane)
{
    struct lane_watch *watch = g_new0(struct lane_watch, 1);

    watch->lane = lane;
    watch->done_position = (uint32_t)peek(c, lane->index_block, F_DONE_CURSOR);
    watch->ended_position = watch->done_position;
    snapshot_take(c, &watch->record, (struct abi_object){ABI_QUEUE_RECORD, lane->record},
                  plan_of(c, ABI_QUEUE_RECORD)->size);
    g_hash_table_add(c->all_lanes, watch);
    file_lane(c, watch, BY_LANE, (uintptr_t)lane);
    if (lane->sched_context) {
        file_lane(c, watch, BY_SCHED_CONTEXT, lane->sched_context);
    }
    if (watch->record.size) {
        check_new_lane(c, watch);
    }
}

void lane_watch_stop(struct contract *c, const struct lane *lane)
{
    struct lane_watch *watch = watch_of(c, lane);
    for (size_t by = 0; by < LANE_KEYS; by++) {
        index_remove(&watch->links[by]);
    }
    g_hash_table_remove(c->all_lanes, watch);
}

static void report_written(struct contract *c, struct abi_object object, enum abi_field_id id,
                           uint32_t expected)
{
    core_report(c->core, RULE_FIRMWARE_FIELD_WRITTEN, place_at(c, object, id, 0),
                "is 0x%" PRIx64 ", but the firmware left it at 0x%" PRIx32, peek(c, object, id),
                expected);
}

static void check_firmware_words(struct contract *c, struct lane_watch *watch)
{
    const struct lane *lane = watch->lane;
    const struct announcement ring = {.length = lane->ring_length};
    const struct abi_object stamp = {ABI_STAMP, watch->written_stamp};
    const uint32_t done = (uint32_t)peek(c, lane->index_block, F_DONE_CURSOR);
    /* Where an item can follow its Work, the done index steps over that too. */
    const uint32_t furthest =
        c->fw->chip->lane_cursors_run_free ? lane->fetch_position : watch->ended_position;

    if (peek(c, lane->index_block, F_READ_CURSOR) != lane->fetch_position) {
        report_written(c, lane->index_block, F_READ_CURSOR, lane->fetch_position);
    } else if (announcement_distance(c, &ring, watch->done_position, done) >
               announcement_distance(c, &ring, watch->done_position, furthest)) {
        report_written(c, lane->index_block, F_DONE_CURSOR, watch->done_position);
    }
    if (stamp.address && !lane->running && stamp.address == watch->links[BY_LANE_STAMP].key &&
        watch->keeps_its_stamp && peek(c, stamp, F_VALUE) != watch->written_value) {
        report_written(c, stamp, F_VALUE, watch->written_value);
        watch->written_stamp = 0;
    }
}

void lane_check_ownership(struct contract *c, const struct lane *lane)
{
    struct lane_watch *watch = watch_of(c, lane);
    struct change change;

    if (snapshot_find_change(c, &watch->record, BYTE_OF_HOST, &change)) {
        report_change(c, RULE_PUBLISHED_OBJECT_CHANGED, &change, 0,
                      "after the lane's first slot; it must stay until the lane is released");
    }
    if (firmware_is_sound(c)) {
        check_firmware_words(c, watch);
    }
}

void lane_check_depth(struct contract *c, const struct held *work)
{
    const uint32_t limit = c->fw->chip->read_ahead_works;
    const struct lane *own = work->state.lane->lane;
    unsigned jobs = 0;
    unsigned lanes = 0;

    if (!limit || c->fw->items.length <= limit || own->stalled ||
        work->state.opcode->engine == ENGINE_TILER) {
        return;
    }
    for (const struct lane_watch *watch = lane_newest(c, BY_SCHED_CONTEXT, own->sched_context);
         watch && lanes++ < LANES_OF_A_QUEUE;
         watch = index_older(&watch->links[BY_SCHED_CONTEXT])) {
        const struct item *newest = watch->lane->newest_work;
        jobs += newest && newest->opcode->engine != ENGINE_TILER ? watch->lane->unretired_works : 0;
    }
    if (jobs == limit + 1) {
        core_report(c->core, RULE_QUEUE_DEPTH, place_of(c, work, F_NONE),
                    "makes %u unretired jobs on the lanes of the scheduling context at 0x%" PRIx64
                    "; no driver is known to have more than %" PRIu32,
                    jobs, own->sched_context, limit);
    }
}

void lanes_check_release(struct contract *c, struct abi_object context)
{
    for (const struct lane_watch *watch = lane_newest(c, BY_SCHED_CONTEXT, context.address); watch;
         watch = index_older(&watch->links[BY_SCHED_CONTEXT])) {
        if (watch->lane->unretired_works && !watch->lane->forgotten) {
            core_report(c->core, RULE_RELEASE_WHILE_BUSY, place_of_object(context, watch->job),
                        "is released, but its lane at 0x%" PRIx64
                        " has %u Works that must retire first",
                        watch->lane->record, watch->lane->unretired_works);
            return;
        }
    }
}
