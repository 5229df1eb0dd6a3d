/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The mini driver's lanes and Works. */
#include "lib/mini-fill.h"
#include "lib/stream.h"

#define STREAM_BARRIER 0x600fffff
#define STREAM_LINK 0x20000000

/* Where the parts of a Work lie in its slot. */
enum {
    AT_MICROSEQUENCE = 0x1000,
    AT_NOTIFIER = 0x1400,
    AT_INTERNAL_POINTERS = 0x1600,
    AT_INTERNAL_TIMES = 0x1700,
    AT_TARGET = 0x1800,
    AT_WAITS = 0x1900,
    AT_STUB = 0x1a00,
    SHARED_PER_SLOT = 0x20, /* in the lane's shared page: the host stamp, then the pair */
    AT_USER_TIMES = 0x10,
    SPARE_SIZE = 0x100,
    COMPUTE_SCRATCH_SIZE = 0xf400,
    WAIT_SIZE = 0x40,
    WAITS_PER_SLOT = 4,
};

struct work_layout {
    uint32_t type;
    uint32_t notifier;
    uint32_t microsequence; /* its size follows */
    uint32_t stamps;        /* host stamp, lane stamp, value, event number */
    uint32_t start_opcode;
    uint32_t start_size;
    uint32_t finish_opcode;
    uint32_t finish_size;
    uint32_t finish_stamp; /* its value follows */
    uint32_t pool;
    uint32_t registers;
    uint32_t register_list; /* its length follows */
};

static const struct work_layout layouts[] = {
    [TILER] = {0, 0x010, 0x770, 0x878, 0x05, 0x1cc, 0x06, 0x94, 0x48, 0x8fe, 0x40, 0x740},
    [FRAGMENT] = {1, 0x020, 0x014, 0xbc0, 0x07, 0x1ec, 0x08, 0xbc, 0x0c, 0xc46, 0x80, 0x780},
    [COMPUTE] = {3, 0x010, 0x760, 0x800, 0x0b, 0x1bc, 0x0c, 0x7c, 0x2c, 0x86a, 0x20, 0x720},
};

struct mini_lane *mini_lane(struct mini_driver *driver, enum test_engine engine,
                            unsigned priority_class, unsigned context)
{
    struct machine *machine = driver->machine;
    struct mini_lane *lane = g_new0(struct mini_lane, 1);

    lane->driver = driver;
    lane->engine = engine;
    lane->priority_class = priority_class;
    lane->context = context;
    lane->event = (uint8_t)(32 + driver->lanes->len);
    lane->record = mini_allocate(driver, RECORD_SIZE + 0x2410, FW_CACHED);
    lane->index_block = mini_allocate(driver, 0x60, FW_SHARED);
    lane->ring = mini_allocate(driver, ITEM_RING_ENTRIES * 8, FW_SHARED);
    lane->sched_context = mini_allocate(driver, 0x40, FW_SHARED);
    lane->stamp = mini_allocate(driver, 4, FW_SHARED);
    lane->shared_page = mini_allocate(driver, MINI_SLOTS * SHARED_PER_SLOT + SPARE_SIZE, FW_SHARED);
    lane->spare = lane->shared_page + MINI_SLOTS * SHARED_PER_SLOT;
    if (engine == COMPUTE) {
        lane->scratch = mini_allocate_scratch(driver, context, COMPUTE_SCRATCH_SIZE);
    }
    machine_map(machine, context, MINI_POOL_PAGE_LIST, 1, GPU_RW);
    g_ptr_array_add(driver->lanes, lane);

    machine_poke(machine, lane->record + RECORD_INDEX_BLOCK, 8, lane->index_block);
    machine_poke(machine, lane->record + RECORD_RING, 8, lane->ring);
    machine_poke(machine, lane->record + RECORD_NOTIFIER_LIST, 8,
                 mini_allocate(driver, 0x18, FW_SHARED));
    machine_poke(machine, lane->record + RECORD_AREA, 8, lane->record + RECORD_SIZE);
    machine_poke(machine, lane->record + RECORD_CLASS, 4, priority_class);
    machine_poke(machine, lane->record + RECORD_ID, 4, driver->lanes->len + 1);
    mini_fill_constants(machine, ABI_QUEUE_RECORD, lane->record);
    mini_fill_constants(machine, ABI_SCHED_CONTEXT, lane->sched_context);
    machine_poke(machine, lane->record + RECORD_CONTEXT, 8, lane->sched_context);
    machine_poke(machine, lane->index_block + INDEX_LENGTH, 4, ITEM_RING_ENTRIES);
    machine_poke(machine, lane->sched_context, 2, 0xffff);
    machine_poke(machine, lane->sched_context + CONTEXT_BYTE_38, 1, 2);
    return lane;
}

void mini_release(struct mini_lane *lane)
{
    static const uint32_t echoed[] = {CONTEXT_BYTE_38, 0, 1, 4};
    uint8_t record[CONTROL_RECORD_SIZE] = {RELEASE_OPCODE};

    for (size_t i = 0; i < G_N_ELEMENTS(echoed); i++) {
        record[RELEASE_BYTES + i] =
            (uint8_t)machine_peek(lane->driver->machine, lane->sched_context + echoed[i], 1);
    }
    memcpy(record + RELEASE_CONTEXT, &lane->sched_context, sizeof(lane->sched_context));
    mini_control(lane->driver, record, sizeof(record));
}

void mini_start_afresh(struct mini_lane *lane)
{
    struct machine *machine = lane->driver->machine;

    lane->write_index = 0;
    lane->announced = false;
    machine_poke(machine, lane->index_block + INDEX_DONE, 4, 0);
    machine_poke(machine, lane->index_block + INDEX_FETCH, 4, 0);
    machine_poke(machine, lane->sched_context, 2, 0xffff);
}

/* The slot of the next Work. */
static unsigned take_slot(struct mini_lane *lane)
{
    struct mini_driver *driver = lane->driver;
    const unsigned index = lane->works % MINI_SLOTS;

    if (!lane->slots[index]) {
        lane->slots[index] = mini_allocate(driver, 1, FW_CACHED) & ~(FWSIM_PAGE_SIZE - 1);
        lane->aliases[index] = driver->next_alias;
        driver->next_alias += FWSIM_PAGE_SIZE;

        const uint64_t page =
            machine_translate(driver->machine, FIRMWARE_SPACE, lane->slots[index]);
        machine_set_leaf(driver->machine, 0, lane->aliases[index], page | GPU_RW);
        machine_set_leaf(driver->machine, lane->context, lane->aliases[index], page | GPU_RW);
    }
    return index;
}

void mini_add_item(struct mini_lane *lane, uint64_t address)
{
    machine_poke(lane->driver->machine, lane->ring + lane->write_index * 8, 8, address);
    lane->write_index = (lane->write_index + 1) % ITEM_RING_ENTRIES;
}

static uint8_t event_of_stamp(const struct mini_driver *driver, uint64_t stamp)
{
    for (guint i = 0; i < driver->lanes->len; i++) {
        const struct mini_lane *lane = driver->lanes->pdata[i];
        if (lane->stamp == stamp) {
            return lane->event;
        }
    }
    return 0;
}

void mini_add_wait(struct mini_lane *lane, uint64_t stamp, uint32_t value, uint32_t strength)
{
    struct machine *machine = lane->driver->machine;
    const uint64_t item =
        lane->slots[take_slot(lane)] + AT_WAITS + lane->write_index % WAITS_PER_SLOT * WAIT_SIZE;

    machine_poke(machine, item, 4, WAIT_TYPE);
    machine_poke(machine, item + WAIT_STAMP, 8, stamp);
    machine_poke(machine, item + WAIT_STAMP + 8, 8, stamp);
    machine_poke(machine, item + WAIT_VALUE, 4, value);
    machine_poke(machine, item + WAIT_EVENT, 4, event_of_stamp(lane->driver, stamp));
    machine_poke(machine, item + WAIT_OWN_STAMP, 4, lane->stamp_value + STAMP_STEP);
    machine_poke(machine, item + WAIT_STRENGTH, 4, strength);
    mini_add_item(lane, item);
}

static uint64_t add_timestamp_op(const struct mini_work *work, uint64_t at, bool is_start)
{
    struct machine *machine = work->lane->driver->machine;
    const uint64_t member = is_start ? 0 : 8;

    machine_poke(machine, work->address + AT_INTERNAL_POINTERS + member, 8,
                 work->internal_times + member);
    machine_poke(machine, work->user_times + member, 8, 0);
    machine_poke(machine, at, 4, is_start ? 0x80000003 : 3);
    machine_poke(machine, at + TIMESTAMP_OP_INTERNAL, 8,
                 work->address + AT_INTERNAL_POINTERS + member);
    machine_poke(machine, at + TIMESTAMP_OP_USER, 8, work->user_times);
    return at + TIMESTAMP_OP_SIZE;
}

static void write_microsequence(const struct mini_work *work, const struct work_layout *layout)
{
    struct machine *machine = work->lane->driver->machine;
    uint64_t at = work->microsequence;

    machine_poke(machine, at, 4, layout->start_opcode);
    at = add_timestamp_op(work, at + layout->start_size, true);
    machine_poke(machine, at, 4, 1);
    at = add_timestamp_op(work, at + 4, false);
    machine_poke(machine, at, 4, layout->finish_opcode);
    machine_poke(machine, at + layout->finish_stamp, 8, work->lane->stamp);
    machine_poke(machine, at + layout->finish_stamp + 8, 4, work->stamp_value);
    at += layout->finish_size;
    machine_poke(machine, at, 4, 0x40000002);

    machine_poke(machine, work->address + layout->microsequence, 8, work->microsequence);
    machine_poke(machine, work->address + layout->microsequence + 8, 4,
                 at + 4 - work->microsequence);
}

void mini_add_register(const struct mini_work *work, uint32_t number, uint64_t value)
{
    struct machine *machine = work->lane->driver->machine;
    const struct work_layout *layout = &layouts[work->lane->engine];
    const uint64_t count_field = work->address + layout->register_list + 8;
    const uint64_t count = machine_peek(machine, count_field, 2);
    const uint64_t list = work->address + layout->registers;
    uint64_t index = 0;

    while (index < MIN(count, 127) && machine_peek(machine, list + index * 12, 4) != number) {
        index++;
    }
    machine_poke(machine, list + index * 12, 4, number);
    machine_poke(machine, list + index * 12 + 4, 8, value);
    if (index == count) {
        machine_poke(machine, count_field, 4, (count + 1) * 12 << 16 | (count + 1));
    }
}

static void write_compute_part(const struct mini_work *work, uint64_t stream, uint64_t stream_end)
{
    struct machine *machine = work->lane->driver->machine;
    const uint32_t stub[] = {STREAM_BARRIER, STREAM_LINK | (uint32_t)(stream >> 32),
                             (uint32_t)stream};

    machine_store(machine, FIRMWARE_SPACE, work->address + AT_STUB, stub, sizeof(stub));
    mini_add_register(work, STREAM_REGISTER, work->alias + AT_STUB);
    machine_poke(machine, work->address + COMPUTE_LAST_WORD, 8, stream_end - 4);
    mini_complete(work);
}

struct mini_work mini_add_work(struct mini_lane *lane, uint64_t stream, uint64_t stream_end)
{
    struct machine *machine = lane->driver->machine;
    const struct work_layout *layout = &layouts[lane->engine];
    const unsigned index = take_slot(lane);
    const uint64_t slot = lane->slots[index];

    lane->works++;
    lane->stamp_value += STAMP_STEP;
    mini_add_item(lane, slot);
    const struct mini_work work = {
        .lane = lane,
        .address = slot,
        .alias = lane->aliases[index],
        .microsequence = slot + AT_MICROSEQUENCE,
        .notifier = slot + AT_NOTIFIER,
        .target = slot + AT_TARGET,
        .host_stamp = lane->shared_page + index * SHARED_PER_SLOT,
        .user_times = lane->shared_page + index * SHARED_PER_SLOT + AT_USER_TIMES,
        .scratch = lane->scratch,
        .internal_times = slot + AT_INTERNAL_TIMES,
        .stamp_value = lane->stamp_value,
        .next_index = lane->write_index,
    };

    machine_poke(machine, slot, 4, layout->type);
    machine_poke(machine, slot + WORK_CONTEXT, 4, lane->context);
    machine_poke(machine, slot + layout->notifier, 8, work.notifier);
    machine_poke(machine, slot + layout->stamps, 8, work.host_stamp);
    machine_poke(machine, slot + layout->stamps + 0x08, 8, lane->stamp);
    machine_poke(machine, slot + layout->stamps + 0x10, 4, work.stamp_value);
    machine_poke(machine, slot + layout->stamps + 0x14, 4, lane->event);
    machine_poke(machine, work.notifier + NOTIFIER_TARGET, 8, work.target);
    machine_poke(machine, work.notifier + NOTIFIER_FINISHED, 4, 0);
    machine_poke(machine, work.target, 4, 1);
    machine_poke(machine, work.host_stamp, 4, work.stamp_value - STAMP_STEP);
    machine_poke(machine, slot + layout->pool, 8, lane->driver->pool);
    machine_poke(machine, slot + layout->register_list, 8, work.alias + layout->registers);
    mini_clear_registers(&work);
    write_microsequence(&work, layout);
    if (lane->engine == COMPUTE) {
        write_compute_part(&work, stream, stream_end);
    }
    return work;
}

struct mini_work mini_add_stream(struct mini_lane *lane, uint64_t stream)
{
    const uint64_t last_word = stream_last_word(lane->driver->machine, lane->context, stream);
    return mini_add_work(lane, stream, last_word + sizeof(uint32_t));
}

struct mini_work mini_add_empty_work(struct mini_lane *lane)
{
    return mini_add_stream(lane, stream_map_empty(lane->driver->machine, lane->context));
}

static const struct mini_channel *channel_of(const struct mini_lane *lane)
{
    return &lane->driver->channels[lane->priority_class * 3 + lane->engine];
}

void mini_fill_slot(struct mini_lane *lane)
{
    struct machine *machine = lane->driver->machine;
    const struct mini_channel *channel = channel_of(lane);
    const uint64_t position = machine_peek(machine, channel->write_cursor, 4);
    const uint64_t slot = channel->ring + position * SLOT_SIZE;

    machine_poke(machine, lane->index_block + INDEX_WRITE, 4, lane->write_index);
    machine_poke(machine, slot + SLOT_RECORD, 8, lane->record);
    machine_poke(machine, slot + SLOT_ENGINE, 4, lane->engine);
    machine_poke(machine, slot + SLOT_WRITE_INDEX, 2, lane->write_index);
    machine_poke(machine, slot + SLOT_EVENT, 1, lane->event);
    machine_poke(machine, slot + SLOT_FIRST, 1, !lane->announced);
    machine_poke(machine, channel->write_cursor, 4, (position + 1) % CHANNEL_ENTRIES);
    lane->announced = true;
}

void mini_ring(struct mini_lane *lane)
{
    machine_send(lane->driver->machine, 0x21, DOORBELL | (lane->priority_class * 4 + lane->engine));
}

void mini_publish(struct mini_lane *lane)
{
    mini_fill_slot(lane);
    mini_ring(lane);
}

static bool stamp_has_reached(struct machine *machine, uint64_t address, uint32_t value)
{
    return (int32_t)((uint32_t)machine_peek(machine, address, 4) - value) >= 0;
}

static bool index_has_reached(struct machine *machine, uint64_t address, uint32_t index)
{
    return (machine_peek(machine, address, 4) + ITEM_RING_ENTRIES - index) % ITEM_RING_ENTRIES <
           ITEM_RING_ENTRIES / 2;
}

bool mini_is_retired(const struct mini_work *work)
{
    const struct mini_lane *lane = work->lane;
    const struct mini_channel *channel = channel_of(lane);
    struct machine *machine = lane->driver->machine;
    const uint64_t published = machine_peek(machine, channel->write_cursor, 4);

    return stamp_has_reached(machine, lane->stamp, work->stamp_value) &&
           stamp_has_reached(machine, work->host_stamp, work->stamp_value) &&
           machine_peek(machine, work->notifier + NOTIFIER_LINKED, 4) == 0 &&
           index_has_reached(machine, lane->index_block + INDEX_DONE, work->next_index) &&
           index_has_reached(machine, lane->index_block + INDEX_FETCH, work->next_index) &&
           machine_peek(machine, channel->read_cursor, 4) == published &&
           machine_peek(machine, channel->done_cursor, 4) == published;
}

void mini_await(const struct mini_work *work)
{
    const struct mini_driver *driver = work->lane->driver;
    struct machine *machine = driver->machine;

    while (machine_has_message(machine) || !mini_is_retired(work)) {
        const uint64_t word = machine_receive(machine, 0x20);
        g_assert_cmphex(word, ==, WAKE_UP);
        machine_poke(machine, driver->event_cursors + REPORT_READ_CURSOR, 4,
                     machine_peek(machine, driver->event_cursors + REPORT_WRITE_CURSOR, 4));
    }
}

struct mini_work mini_submit(struct mini_lane *lane)
{
    const struct mini_work work = mini_add_empty_work(lane);
    mini_publish(lane);
    return work;
}

struct mini_work mini_run(struct mini_lane *lane)
{
    const struct mini_work work = mini_submit(lane);
    mini_await(&work);
    return work;
}
