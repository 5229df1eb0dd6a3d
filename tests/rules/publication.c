/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cases for the rules on publication, ownership and the rings. */
#include "rules/case.h"

enum {
    COMPUTE_CHANNEL = 2 * 3 + COMPUTE,
    SLOT_TAG = 0x00,
    SPARE_WORD = 0x80,
    RECORD_PROFILE = 0x48,
    RECORD_STATE = 0x60,
};

static struct mini_channel *channel_of(const struct trial *t)
{
    return &t->driver->channels[COMPUTE_CHANNEL];
}

/* Fills the first slot, and leaves the producer cursor where it is. */
static void fill_first_slot(const struct trial *t)
{
    const uint64_t producer = channel_of(t)->write_cursor;

    channel_of(t)->write_cursor = t->lane->spare + SPARE_WORD;
    mini_fill_slot(t->lane);
    channel_of(t)->write_cursor = producer;
}

static void announce_first_slot(const struct trial *t)
{
    poke32(t, channel_of(t)->write_cursor, 1);
    mini_ring(t->lane);
}

static void move_producer_before_slot(struct trial *t)
{
    mini_add_empty_work(t->lane);
    if (t->trips) {
        poke32(t, channel_of(t)->write_cursor, 1);
    }
    fill_first_slot(t);
    announce_first_slot(t);
}

/* The word gets its value before the producer cursor moves, or only between that and the doorbell.
 */
static void write_last(const struct trial *t, uint64_t address)
{
    const uint64_t value = peek64(t, address);

    poke64(t, address, t->trips ? 0 : value);
    poke32(t, channel_of(t)->write_cursor, 1);
    poke64(t, address, value);
    mini_ring(t->lane);
}

static void move_producer_before_work(struct trial *t)
{
    const struct mini_work work = mini_add_empty_work(t->lane);
    fill_first_slot(t);
    write_last(t, work.address + COMPUTE_HOST_STAMP);
}

static void move_producer_before_ring_entry(struct trial *t)
{
    mini_add_empty_work(t->lane);
    fill_first_slot(t);
    write_last(t, t->lane->ring);
}

static void move_producer_before_write_index(struct trial *t)
{
    mini_add_empty_work(t->lane);
    fill_first_slot(t);
    write_last(t, t->lane->index_block + INDEX_WRITE);
}

static void publish_tiler_first(struct trial *t)
{
    mini_add_render(&t->renderer, &t->pass, true);
    mini_fill_slot(t->trips ? t->renderer.tiler : t->renderer.fragment);
    mini_fill_slot(t->trips ? t->renderer.fragment : t->renderer.tiler);
    mini_ring(t->renderer.tiler);
}

static void misplace_write_index(struct trial *t)
{
    mini_add_empty_work(t->lane);
    fill_first_slot(t);
    poke32(t, t->lane->index_block + INDEX_WRITE, t->trips ? 0 : 2);
    announce_first_slot(t);
}

static void forget_doorbell(struct trial *t)
{
    mini_add_empty_work(t->lane);
    mini_fill_slot(t->lane);
    machine_advance(t->machine, ALMOST_A_SECOND);
    if (!t->trips) {
        mini_ring(t->lane);
    }
}

static void change_queued_work(struct trial *t)
{
    mini_add_empty_work(t->lane);
    const struct mini_work queued = mini_submit(t->lane);
    (t->trips ? let_it_fetch : settle)(t);
    poke32(t, queued.address + COMPUTE_ORDINAL, 5);
}

/* The last word of the counted entries, or the first after them. */
static void change_end_of_register_list(struct trial *t)
{
    const uint64_t work = mini_submit(t->lane).address;
    const uint64_t count = machine_peek(t->machine, work + COMPUTE_REGISTER_COUNT, 2);
    const uint64_t end = work + COMPUTE_REGISTER_LIST + count * 12;

    let_it_fetch(t);
    poke32(t, t->trips ? end - sizeof(uint32_t) : end, 5);
}

static void change_queue_record(struct trial *t)
{
    mini_run(t->lane);
    poke32(t, (t->trips ? t->lane : another_lane(t))->record + RECORD_PROFILE, 3);
    mini_submit(t->lane);
}

static void change_init_data(struct trial *t)
{
    const uint64_t field = t->trips ? t->driver->main_config + CONFIG_EVENT_RING
                                    : t->driver->status_a + STATUS_A_STARTED;
    poke32(t, field, 0);
}

static struct mini_work run_to_lane_stamp(const struct trial *t)
{
    const struct mini_work work = mini_submit(t->lane);

    while (machine_peek(t->machine, t->lane->stamp, 4) != work.stamp_value) {
        machine_advance(t->machine, 100);
    }
    if (!t->trips) {
        mini_await(&work);
    }
    return work;
}

static void rewrite_work_at_lane_stamp(struct trial *t)
{
    poke32(t, run_to_lane_stamp(t).address + COMPUTE_ORDINAL, 5);
}

static void write_after_first_work(const struct trial *t, uint64_t firmwares, uint64_t hosts)
{
    mini_run(t->lane);
    poke32(t, t->trips ? firmwares : hosts, 0);
    mini_submit(t->lane);
}

static void reset_lane_stamp(struct trial *t)
{
    write_after_first_work(t, t->lane->stamp, t->lane->shared_page);
}

static void reset_fetch_index(struct trial *t)
{
    write_after_first_work(t, t->lane->index_block + INDEX_FETCH,
                           t->lane->index_block + INDEX_WRITE);
}

static void reset_consumer(struct trial *t)
{
    write_after_first_work(t, channel_of(t)->read_cursor, channel_of(t)->ring + SLOT_ENGINE);
}

static void leave_job_state(struct trial *t)
{
    const struct mini_work work = mini_add_empty_work(t->lane);
    poke32(t, work.address + (t->trips ? COMPUTE_JOB_STATE : COMPUTE_PREEMPTION_TIMES), 3);
    mini_publish(t->lane);
}

static void leave_queue_state(struct trial *t)
{
    poke32(t, t->lane->record + (t->trips ? RECORD_STATE : RECORD_PROFILE), 1);
    mini_submit(t->lane);
}

static void announce_nothing(struct trial *t)
{
    mini_run(t->lane);
    if (!t->trips) {
        mini_add_empty_work(t->lane);
    }
    mini_publish(t->lane);
}

/* Items that pass at once, and do not count towards the read-ahead window. */
static void add_passing_waits(const struct trial *t, int count)
{
    for (int i = 0; i < count; i++) {
        mini_add_wait(t->lane, t->lane->stamp, 0, 0);
    }
}

static void skip_slot_after_a_lap(struct trial *t)
{
    for (int i = 0; i <= CHANNEL_ENTRIES; i++) {
        add_passing_waits(t, 1);
        mini_publish(t->lane);
        let_it_fetch(t);
    }
    add_passing_waits(t, 1);
    if (t->trips) {
        poke32(t, t->lane->index_block + INDEX_WRITE, t->lane->write_index);
        poke32(t, channel_of(t)->write_cursor, 2);
    } else {
        mini_fill_slot(t->lane);
    }
    mini_ring(t->lane);
}

static void publish_same_slot_again(struct trial *t)
{
    mini_submit(t->lane);
    (t->trips ? let_it_fetch : settle)(t);
    t->lane->works = 0;
    mini_submit(t->lane);
}

static void pass_end_of_event_ring(struct trial *t)
{
    poke32(t, t->driver->event_cursors + REPORT_READ_CURSOR, REPORT_ENTRIES - !t->trips);
}

static void pass_end_of_channel(struct trial *t)
{
    for (int i = 0; i < CHANNEL_ENTRIES - 1; i++) {
        add_passing_waits(t, 1);
        mini_publish(t->lane);
        let_it_fetch(t);
    }
    add_passing_waits(t, 1);
    mini_fill_slot(t->lane);
    poke32(t, channel_of(t)->write_cursor, t->trips ? CHANNEL_ENTRIES : 0);
    mini_ring(t->lane);
}

static void lap_channel(struct trial *t)
{
    for (int i = 0; i < CHANNEL_ENTRIES - !t->trips; i++) {
        add_passing_waits(t, 1);
        mini_fill_slot(t->lane);
    }
    mini_ring(t->lane);
}

static void lap_item_ring(struct trial *t)
{
    add_passing_waits(t, ITEM_RING_ENTRIES / 2);
    mini_publish(t->lane);
    settle(t);
    add_passing_waits(t, ITEM_RING_ENTRIES / 2 - !t->trips);
    mini_publish(t->lane);
}

static void leave_events_unread(struct trial *t)
{
    poke32(t, t->driver->event_cursors + REPORT_READ_CURSOR, t->trips ? 2 : 3);
    mini_submit(t->lane);
}

/* The ring is full at every look, but in the near miss the host reads on. */
static void read_events_slowly(struct trial *t)
{
    for (unsigned i = 0; i < 8; i++) {
        poke32(t, t->driver->event_cursors + REPORT_READ_CURSOR, t->trips ? 2 : 2 + i);
        mini_submit(t->lane);
        machine_advance(t->machine, 200 * MACHINE_MILLISECOND);
    }
    poke32(t, t->driver->event_cursors + REPORT_READ_CURSOR, 8);
}

static void fill_two_lanes(struct trial *t)
{
    struct mini_lane *other = another_lane(t);

    poke64(t, other->record + RECORD_CONTEXT, t->lane->sched_context);
    for (int i = 0; i < 128 + t->trips; i++) {
        mini_add_empty_work(i % 2 ? other : t->lane);
    }
    mini_fill_slot(other);
    mini_publish(t->lane);
}

static void name_other_engine(struct trial *t)
{
    mini_add_empty_work(t->lane);
    fill_first_slot(t);
    poke32(t, channel_of(t)->ring + (t->trips ? SLOT_ENGINE : SLOT_TAG), FRAGMENT);
    announce_first_slot(t);
}

static void use_other_engines_channel(struct trial *t)
{
    mini_add_empty_work(t->lane);
    t->lane->engine = t->trips ? FRAGMENT : COMPUTE;
    mini_publish(t->lane);
}

static void use_other_class(struct trial *t)
{
    t->lane->priority_class = 3;
    poke32(t, t->lane->record + RECORD_CLASS, t->trips ? 2 : 3);
    mini_submit(t->lane);
}

static void mark_busy_lane_new(struct trial *t)
{
    mini_submit(t->lane);
    let_it_fetch(t);
    t->lane->announced = !t->trips;
    mini_submit(t->lane);
}

static void release_early(struct trial *t)
{
    mini_run(another_lane(t));
    mini_submit(t->lane);
    (t->trips ? let_it_fetch : settle)(t);
    mini_release(t->lane);
}

static void reuse_identifier(struct trial *t)
{
    struct mini_lane *other = another_lane(t);

    mini_run(t->lane);
    if (!t->trips) {
        mini_release(t->lane);
    }
    poke32(t, other->record + RECORD_ID, (uint32_t)peek64(t, t->lane->record + RECORD_ID));
    mini_submit(other);
}

/* clang-format off */
const struct rule_case publication_cases[] = {
    {"early-producer", BOOTED, move_producer_before_slot, "channel-slot.queue_record at *"},
    {"early-producer", BOOTED, move_producer_before_work, "job 1: compute-work.host_stamp at *"},
    {"early-producer", BOOTED, move_producer_before_ring_entry, "job 1: *in the item ring*"},
    {"early-producer", BOOTED, move_producer_before_write_index, "index-block.write_cursor at *"},
    {"tiler-before-fragment", RENDERING, publish_tiler_first, "job 1: tiler-work at *"},
    {"write-index-behind", BOOTED, misplace_write_index, "index-block.write_cursor at *is 0, *"},
    {"missing-doorbell", BOOTED, forget_doorbell, "work-channel.write_cursor at *channel 8 *"},
    {"published-object-changed", BOOTED, change_queued_work, "job 2: *ordinal at *0x0 to 0x5 *"},
    {"published-object-changed", BOOTED, change_end_of_register_list, "*register_list at *"},
    {"published-object-changed", BOOTED, change_queue_record, "queue-record.profile_3 at *"},
    {"published-object-changed", BOOTED, change_init_data, "main-config.event_ring at *"},
    {"work-reused-early", BOOTED, rewrite_work_at_lane_stamp, "job 1: compute-work.ordinal at *"},
    {"firmware-field-written", BOOTED, reset_lane_stamp, "stamp.value at *left it at 0x100"},
    {"firmware-field-written", BOOTED, reset_fetch_index, "index-block.read_cursor at *"},
    {"firmware-field-written", BOOTED, reset_consumer, "work-channel.read_cursor at *"},
    {"stale-field", BOOTED, leave_job_state, "job 1: compute-work.job_state at *is 0x3, *"},
    {"stale-field", BOOTED, leave_queue_state, "queue-record.state at *"},
    {"stale-slot", BOOTED, announce_nothing, "*is 1, where the lane already is*"},
    {"stale-slot", BOOTED, skip_slot_after_a_lap, "*is 2 as on the ring's last lap*"},
    {"work-published-twice", BOOTED, publish_same_slot_again, "job 2: *the Work of job 1*"},
    {"cursor-out-of-range", BOOTED, pass_end_of_event_ring, "event-cursors.read_cursor at *"},
    {"cursor-out-of-range", BOOTED, pass_end_of_channel, "work-channel.write_cursor at *is 256*"},
    {"channel-overrun", BOOTED, lap_channel, "*went from 255 to 0*"},
    {"item-ring-overrun", BOOTED, lap_item_ring, "*1280 entries past the done index*"},
    {"event-ring-full", BOOTED, read_events_slowly, "event-cursors.read_cursor at *"},
    {"event-ring-full", BOOTED, leave_events_unread, "event-cursors.read_cursor at *"},
    {"queue-depth", BOOTED, fill_two_lanes, "job 129: *129 unretired jobs*"},
    {"wrong-engine", BOOTED, name_other_engine, "channel-slot.engine at *is 0x1, not 0x2*"},
    {"wrong-engine", BOOTED, use_other_engines_channel, "job 1: compute-work.type at *"},
    {"priority-mismatch", BOOTED, use_other_class, "queue-record.priority_class at *class 3"},
    {"lane-restarted", BOOTED, mark_busy_lane_new, "channel-slot.first_use at *1 unretired*"},
    {"release-while-busy", BOOTED, release_early, "job 2: sched-context at *"},
    {"queue-id-reused", BOOTED, reuse_identifier, "queue-record.queue_id at *"},
    {0},
};
