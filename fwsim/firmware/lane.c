/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lanes: learning of them from channel slots, fetching their items, and forgetting them. */
#include "firmware/state.h"

/* Far above what a driver uses. They bound the host's memory. */
#define LANE_LIMIT 16384
#define ITEM_LIMIT 65536

void item_destroy(struct item *item)
{
    g_clear_pointer(&item->job, job_free);
    g_free(item);
}

void items_destroy(GQueue *items)
{
    while (items->head) {
        item_destroy(items_pop(items));
    }
}

static void free_lane(gpointer data)
{
    struct lane *lane = data;
    items_destroy(&lane->items);
    g_free(lane);
}

void lanes_init(struct firmware *fw)
{
    fw->lanes = g_hash_table_new_full(address_hash, g_int64_equal, NULL, free_lane);
    fw->forgotten_lanes = g_hash_table_new_full(NULL, NULL, free_lane, NULL);
}

void lanes_clear(struct firmware *fw)
{
    g_hash_table_unref(fw->lanes);
    g_hash_table_unref(fw->forgotten_lanes);
}

void item_free(struct firmware *fw, struct item *item)
{
    fw_show_item(fw, MOMENT_ITEM_DONE, item);
    if (item->lane->newest_work == item) {
        item->lane->newest_work = NULL;
    }
    item->lane->unretired_barriers -= item->barriers;
    g_queue_unlink(&fw->items, &item->held_link);
    item_destroy(item);
}

void lane_set_done(struct firmware *fw, const struct lane *lane, uint32_t position)
{
    if (fw_has(fw, ABI_QUEUE_RECORD, F_DONE_CURSOR)) {
        fw_set(fw, (struct abi_object){ABI_QUEUE_RECORD, lane->record}, F_DONE_CURSOR, position);
    }
    fw_set(fw, lane->index_block, F_DONE_CURSOR, position);
}

void lane_update(struct firmware *fw, struct lane *lane)
{
    const bool finished = lane->forgotten && lane->unretired_works == 0;
    const bool waits = lane->items.length > 0 && !lane->running && !lane->stalled && !finished;

    if (waits && !lane->link.data) {
        lane->link.data = lane;
        g_queue_push_tail_link(&fw->waiting, &lane->link);
    } else if (!waits && lane->link.data) {
        lane->link.data = NULL;
        g_queue_unlink(&fw->waiting, &lane->link);
    }
    if (finished) {
        while (lane->items.length > 0) {
            item_free(fw, items_pop(&lane->items));
        }
        fw_show(fw, (struct moment){MOMENT_LANE_FREED, .lane = lane});
        g_hash_table_remove(fw->forgotten_lanes, lane);
    }
}

/* Its Works go on: firmware does not evict a job. The lane has left firmware.lanes. */
static void forget(struct firmware *fw, struct lane *lane)
{
    lane->forgotten = true;
    g_hash_table_add(fw->forgotten_lanes, lane);
    lane_update(fw, lane);
}

void lanes_forget_context(struct firmware *fw, uint64_t sched_context)
{
    GHashTableIter lanes;
    gpointer value;

    g_hash_table_iter_init(&lanes, fw->lanes);
    while (g_hash_table_iter_next(&lanes, NULL, &value)) {
        struct lane *lane = value;
        if (lane->sched_context == sched_context) {
            g_hash_table_iter_steal(&lanes);
            forget(fw, lane);
        }
    }
}

static void bind_context(struct firmware *fw, struct abi_object context)
{
    if (fw_get(fw, context, F_TABLE_INDEX_0) == CONTEXT_UNBOUND) {
        /* Real values are unknown. These differ, so that a release which swaps them shows. */
        const unsigned count = fw->contexts_bound++;
        fw_set(fw, context, F_TABLE_INDEX_0, count % CONTEXT_UNBOUND);
        fw_set(fw, context, F_TABLE_INDEX_1, (count + 1) % CONTEXT_UNBOUND);
    }
}

static void check_accounting(struct firmware *fw)
{
    const struct abi_object hardware = fw_boot_object(fw, ABI_HARDWARE_DATA);
    if (fw_get(fw, hardware, F_ACCOUNTING) && !fw_get(fw, hardware, F_ACCOUNTING_STORAGE)) {
        fw_crash(fw, "hardware-data.accounting is set, and hardware-data.accounting_storage is 0");
    }
}

static struct lane *new_lane(struct firmware *fw, struct abi_object record)
{
    const bool has_context = fw_has(fw, record.type, F_SCHED_CONTEXT);
    const struct abi_object context =
        has_context ? fw_follow(fw, record, F_SCHED_CONTEXT) : (struct abi_object){0};
    struct lane *lane = g_new0(struct lane, 1);

    lane->record = record.address;
    lane->index_block = fw_follow(fw, record, F_INDEX_BLOCK);
    lane->ring = fw_follow(fw, record, F_RING).address;
    lane->sched_context = context.address;
    lane->ring_length = (uint32_t)fw_get(fw, lane->index_block, F_RING_LENGTH);
    if (fw->chip->lane_cursors_run_free && lane->ring_length == 0) {
        lane->ring_length = RING_NEVER_WRAPS;
    }
    lane->fetch_position = (uint32_t)fw_get(fw, lane->index_block, F_READ_CURSOR);
    g_hash_table_insert(fw->lanes, &lane->record, lane);

    fw_show(fw, (struct moment){MOMENT_NEW_LANE, record, .lane = lane});
    fw_follow(fw, record, F_NOTIFIER_LIST);
    if (has_context) {
        fw_follow(fw, record, F_QUEUE_AREA);
        check_accounting(fw);
        bind_context(fw, context);
    }
    if (g_hash_table_size(fw->lanes) > LANE_LIMIT) {
        fw_crash(fw, "more than the simulator's limit of %d lanes are in use", LANE_LIMIT);
    }
    return lane;
}

static struct lane *find_lane(struct firmware *fw, struct abi_object slot)
{
    const struct abi_object record = fw_follow(fw, slot, F_QUEUE_RECORD);
    const bool first_use = fw_get(fw, slot, F_FIRST_USE);
    struct lane *lane = g_hash_table_lookup(fw->lanes, &record.address);

    if (lane && !first_use) {
        return lane;
    }
    if (lane) {
        g_hash_table_steal(fw->lanes, &record.address);
        forget(fw, lane);
    } else if (!first_use && fw_is_running(fw)) {
        core_report(fw->core, RULE_UNKNOWN_LANE, place_of_field(fw->core, slot, F_FIRST_USE, 0),
                    "is 0, not 1: the queue record at 0x%" PRIx64 " is new", record.address);
    }
    return new_lane(fw, record);
}

static void count_work(struct firmware *fw, struct lane *lane, struct item *work)
{
    /* A render counts once, by its fragment Work. */
    fw->core->stats.jobs_unfinished += work->opcode->engine != ENGINE_TILER;
    work->number = fw_job_count(fw);
    work->context = fw_peek(fw, work->object, F_CONTEXT);
    lane->newest_work = work;
    lane->unretired_works++;
    work->barriers = lane->new_barriers;
    lane->unretired_barriers += work->barriers;
    lane->new_barriers = 0;

    /* Past its limit, real firmware silently stops completing them. */
    const uint32_t limit = fw->chip->read_ahead_works;
    if (lane->unretired_works + lane->unretired_barriers > limit && limit && !lane->stalled) {
        lane->stalled = true;
        core_report(fw->core, RULE_READ_AHEAD_OVERRUN, place_of_job(work->number, lane->record),
                    "job %" PRIu64 " makes %u unretired Works and %u barriers on the lane at "
                    "0x%" PRIx64 ", which now stalls; together they must not pass %" PRIu32,
                    work->number, lane->unretired_works, lane->unretired_barriers, lane->record,
                    limit);
    }
}

static void follow_newest_work(struct firmware *fw, const struct lane *lane)
{
    if (lane->newest_work) {
        lane->newest_work->next_position = lane->fetch_position;
    } else {
        lane_set_done(fw, lane, lane->fetch_position);
    }
}

static void fetch_item(struct firmware *fw, struct lane *lane)
{
    const uint32_t index = lane->fetch_position % lane->ring_length;
    const struct abi_object entry = {ABI_U64, lane->ring + index * sizeof(uint64_t)};
    const uint64_t address = fw_get(fw, entry, F_VALUE);
    const uint64_t type = fw_get(fw, (struct abi_object){ABI_ITEM, address}, F_TYPE);
    const struct opcode *opcode = opcode_find(&fw->chip->items, type);

    if (!opcode) {
        fw_crash(fw, "the item at 0x%" PRIx64 " has the unknown type 0x%" PRIx64, address, type);
    } else if (fw->items.length == ITEM_LIMIT) {
        fw_crash(fw, "more than the simulator's limit of %d items are outstanding", ITEM_LIMIT);
    }
    if (!opcode || !fw_is_running(fw)) {
        return;
    }

    lane->fetch_position = fw->chip->lane_cursors_run_free ? lane->fetch_position + 1
                                                           : (index + 1) % lane->ring_length;
    struct item *item = g_new(struct item, 1);
    *item =
        (struct item){{opcode->type, address}, opcode, lane, .next_position = lane->fetch_position};
    item->held_link.data = item;
    g_queue_push_tail_link(&fw->items, &item->held_link);
    items_push(&lane->items, item);
    if (opcode->action == ACTION_RUN_WORK) {
        count_work(fw, lane, item);
    }
    fw_show_item(fw, MOMENT_ITEM_FETCHED, item);
    if (opcode->action == ACTION_RUN_WORK) {
        fw_cue(fw, (struct cue){CUE_FETCHED, .work = item});
    } else if (opcode->action == ACTION_BIND_HEAP) {
        /* Not later, in its turn: another lane's render may need the heap first. */
        heap_bind(fw, item->object);
    } else if (opcode->action == ACTION_WAIT_FOR_STAMP) {
        lane->new_barriers += fw_peek(fw, item->object, F_STRENGTH) != 0;
    } else if (opcode->action == ACTION_FOLLOW_WORK) {
        follow_newest_work(fw, lane);
    }
}

static void take_slot(struct firmware *fw, const struct channel *channel, struct abi_object slot)
{
    fw_cue(fw, (struct cue){CUE_BOOT, .stage = BOOT_QUEUE});
    struct lane *lane = find_lane(fw, slot);
    const uint32_t start = lane->fetch_position;
    uint32_t end = (uint32_t)fw_get(fw, slot, F_WRITE_CURSOR);
    bool fits = end < lane->ring_length && start < lane->ring_length;

    if (fw->chip->lane_cursors_run_free) {
        end = start + (uint32_t)bits_get(SLOT_CURSOR, end - start);
        fits = end - start <= lane->ring_length;
    }
    if (!fits) {
        fw_crash(fw,
                 "the lane at 0x%" PRIx64 " is to run from entry %" PRIu32 " to %" PRIu32
                 ", but its ring has %" PRIu32,
                 lane->record, lane->fetch_position, end, lane->ring_length);
    }
    lane->priority_class = (unsigned)(channel - fw->work_channels) / ENGINE_COUNT;
    while (lane->fetch_position != end && fw_is_running(fw)) {
        fetch_item(fw, lane);
    }
    fw_set(fw, lane->index_block, F_READ_CURSOR, lane->fetch_position);
    lane_update(fw, lane);
}

void lanes_serve_channel(struct firmware *fw, unsigned priority_class, enum engine engine)
{
    channel_serve(fw, &fw->work_channels[priority_class * ENGINE_COUNT + engine], take_slot);
}
