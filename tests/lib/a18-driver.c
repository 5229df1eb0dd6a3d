/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/a18-driver.h"
#include "lib/stream.h"

#include "lib/mini-render.h"

#define HOST_WINDOW UINT64_C(0xfffffc2000000000)
#define VERSION UINT64_C(0x0c8aa322039604c0)
#define SETTLE_NS (5 * MACHINE_MILLISECOND)

enum {
    SECONDARY_TABLE = 0x40000,
};

static const struct {
    uint32_t type, size, registers;
} work_layouts[] = {
    [TILER] = {0, 0x9c0, 0x60},
    [FRAGMENT] = {1, 0x2240, 0xa0},
    [COMPUTE] = {3, 0x1000, 0x40},
};

uint64_t a18_allocate(struct a18_driver *driver, uint64_t size)
{
    const uint64_t address = driver->next_address;
    machine_map(driver->machine, FIRMWARE_SPACE, address, size, FW_SHARED);
    driver->next_address += (size + 0x3f) / 0x40 * 0x40;
    return address;
}

static uint64_t add_child(struct a18_driver *driver, uint64_t pointer, uint64_t size)
{
    const uint64_t child = a18_allocate(driver, size);
    machine_poke(driver->machine, pointer, 8, child);
    return child;
}

static struct a18_channel add_channel(struct a18_driver *driver, uint64_t config, uint64_t index)
{
    const uint64_t entry = config + 0x20 + index * 0x20;
    const uint64_t counters = a18_allocate(driver, 0x30);
    for (uint64_t i = 0; i < 3; i++) {
        machine_poke(driver->machine, entry + i * 8, 8, counters + i * 0x10);
    }
    return (struct a18_channel){
        counters, add_child(driver, entry + 0x18, index == CONTROL_CHANNEL ? 0x4000 : 0x1800)};
}

static void describe_page_tables(struct machine *machine, uint64_t root)
{
    static const uint64_t shifts[] = {36, 25, 14};
    machine_poke(machine, root + 0x2c, 8, 0x030e400000000001);
    for (uint64_t level = 0; level < 3; level++) {
        const uint64_t entries = level == 0 ? 64 : 2048;
        const uint64_t words[] = {0x40000000000e0e08 | entries << 32 | shifts[level] << 24, 1,
                                  0x3ffffffc000, (entries - 1) << shifts[level]};
        machine_store(machine, FIRMWARE_SPACE, root + 0x34 + level * 0x20, words, sizeof(words));
    }
}

static struct a18_instance add_instance(struct a18_driver *driver, uint64_t asc, uint32_t kind)
{
    struct machine *machine = driver->machine;
    struct a18_instance instance = {machine, asc, .root = a18_allocate(driver, 0xc8)};

    machine_poke(machine, instance.root, 8, VERSION);
    machine_poke(machine, instance.root + 0x28, 4, kind);
    describe_page_tables(machine, instance.root);
    add_child(driver, instance.root + 0x08, 0x4000);
    instance.config = add_child(driver, instance.root + 0x18, 0x600);
    add_child(driver, instance.root + 0x20, 0x1000);
    instance.status = add_child(driver, instance.root + 0xa8, 0x80);

    const uint64_t hardware = add_child(driver, instance.config, 0x3db4);
    machine_poke(machine, hardware + 0x28, 8, TIMESTAMP_WINDOW);
    machine_poke(machine, hardware + 0xe90, 4, 0x8140);
    machine_poke(machine, hardware + 0x258e, 2, 12);
    instance.control = add_channel(driver, instance.config, CONTROL_CHANNEL);
    a18_add_control_record(&instance, &(uint32_t){kind ? 0x2a : 0x16}, sizeof(uint32_t));
    return instance;
}

static struct a18_lane add_lane(struct a18_driver *driver)
{
    struct a18_lane lane = {.record = a18_allocate(driver, 0xc0), .length = A18_RING_ROOM};
    lane.index_block = add_child(driver, lane.record, 0x80);
    lane.ring = add_child(driver, lane.record + 0x08, A18_RING_ROOM * sizeof(uint64_t));
    add_child(driver, lane.record + 0x10, 0x18);
    return lane;
}

struct a18_driver *a18_prepare(const struct fwsim_config *config)
{
    struct fwsim_config complete = config ? *config : (struct fwsim_config){0};
    complete.chip = FWSIM_CHIP_A18PRO;
    complete.board = fwsim_default_board(complete.chip, MACHINE_RAM_SIZE);

    struct a18_driver *driver = g_new0(struct a18_driver, 1);
    struct machine *machine = driver->machine = machine_new(&complete);
    machine_link_firmware_table(machine);

    driver->next_address = HOST_WINDOW;
    driver->primary = add_instance(driver, 0x482600000, 0);
    driver->secondary = add_instance(driver, 0x482e00000, 1);
    for (unsigned i = 0; i < G_N_ELEMENTS(driver->channels); i++) {
        driver->channels[i] = add_channel(driver, driver->primary.config, i);
    }
    for (unsigned i = 0; i < G_N_ELEMENTS(driver->lanes); i++) {
        driver->lanes[i] = add_lane(driver);
    }
    return driver;
}

void a18_send(const struct a18_instance *instance, uint8_t endpoint, uint64_t word)
{
    fwsim_write(instance->machine->sim, instance->asc + A18_SEND, 8, word);
    fwsim_write(instance->machine->sim, instance->asc + A18_SEND + 8, 8, endpoint);
    machine_advance(instance->machine, SETTLE_NS);
}

uint64_t a18_receive(const struct a18_instance *instance, uint8_t endpoint)
{
    if (machine_read32(instance->machine, instance->asc + A18_RECV_STATE) & MAILBOX_EMPTY) {
        return 0;
    }
    const uint64_t word = fwsim_read(instance->machine->sim, instance->asc + A18_RECV, 8);
    const uint8_t sender = fwsim_read(instance->machine->sim, instance->asc + A18_RECV + 8, 8);
    g_assert_cmphex(sender, ==, endpoint);
    return word;
}

static void expect(const struct a18_instance *instance, uint8_t endpoint, uint64_t word)
{
    const uint64_t received = a18_receive(instance, endpoint);
    g_assert_cmphex(received, ==, word);
}

/* In the public client's order. */
void a18_start(struct a18_instance *instance)
{
    machine_write32(instance->machine, A18_POWER_DOMAIN, 0xf);
    machine_write32(instance->machine, instance->asc + A18_ASC_CONTROL, ASC_RUN);
    machine_advance(instance->machine, SETTLE_NS);
    expect(instance, 0, 0x00100000000c000c);
    a18_send(instance, 0, 0x00200000000c000c);
    expect(instance, 0, 0x0080000000000003);
    a18_send(instance, 0, 0x0050000100000002);
    const uint64_t crash_word = a18_receive(instance, 1);
    instance->crash_buffer = crash_word & 0xfffffffffff;
    a18_send(instance, 0, 0x0080000000000001);
    expect(instance, 0, 0x0088000100000003);
    a18_send(instance, 1, crash_word);
    a18_send(instance, 0, 0x0088000100000000);
    expect(instance, 0, 0x0070000000000020);
    a18_send(instance, 0, 0x00b0000000000020);
    expect(instance, 0, 0x00b0000000000020);
    a18_send(instance, 0, 0x0050002000000002);
    a18_send(instance, 0, 0x0050002100000002);
}

void a18_copy_top_table(const struct a18_driver *driver)
{
    const uint64_t table = driver->machine->roots[FIRMWARE_SPACE];
    memcpy(machine_physical(driver->machine, table + SECONDARY_TABLE),
           machine_physical(driver->machine, table), 64 * sizeof(uint64_t));
}

void a18_send_init(const struct a18_instance *instance)
{
    a18_send(instance, 0x20, UINT64_C(0x81) << 48 | (instance->root & 0xfffffffffff));
}

struct a18_driver *a18_boot(const struct fwsim_config *config)
{
    struct a18_driver *driver = a18_prepare(config);
    struct a18_instance *instances[] = {&driver->primary, &driver->secondary};

    for (size_t i = 0; i < G_N_ELEMENTS(instances); i++) {
        a18_start(instances[i]);
        a18_copy_top_table(driver);
        a18_send_init(instances[i]);
        expect(instances[i], 0x20, A18_INIT_DONE);
    }
    a18_send(&driver->primary, 0x21, A18_START_CONTROL);
    a18_send(&driver->secondary, 0x21, A18_START_CONTROL);
    return driver;
}

void a18_free(struct a18_driver *driver)
{
    machine_free(driver->machine);
    g_free(driver);
}

static void append(struct machine *machine, const struct a18_channel *channel, const void *entry,
                   size_t size)
{
    const uint64_t position = machine_peek(machine, channel->counters + 0x20, 1);
    machine_store(machine, FIRMWARE_SPACE, channel->ring + position * size, entry, size);
    machine_poke(machine, channel->counters + 0x20, 4, (position + 1) % CHANNEL_ENTRIES);
}

void a18_add_control_record(const struct a18_instance *instance, const void *record, size_t size)
{
    uint8_t whole[CONTROL_RECORD_SIZE] = {0};
    memcpy(whole, record, size);
    append(instance->machine, &instance->control, whole, sizeof(whole));
}

static uint64_t add_item(struct a18_driver *driver, struct a18_lane *lane, uint32_t type,
                         uint64_t size)
{
    const uint64_t index = lane->length ? lane->write % lane->length : lane->write;
    const uint64_t item = add_child(driver, lane->ring + index * sizeof(uint64_t), size);
    machine_poke(driver->machine, item, 4, type);
    lane->write++;
    return item;
}

static struct a18_work add_group(struct a18_driver *driver, enum test_engine engine)
{
    struct a18_lane *lane = &driver->lanes[engine];
    const uint64_t work =
        add_item(driver, lane, work_layouts[engine].type, work_layouts[engine].size);

    machine_poke(driver->machine, work + A18_WORK_CONTEXT, 4, A18_CONTEXT);
    add_item(driver, lane, 0x0f, 0xc0);
    add_item(driver, lane, 0x0e, 0x40);
    return (struct a18_work){driver->machine, engine, work};
}

static void add_register(const struct a18_work *work, uint32_t number, uint64_t value)
{
    const uint64_t list = work->address + work_layouts[work->engine].registers;
    const uint64_t count = machine_peek(work->machine, list + 0x708, 2);

    machine_poke(work->machine, list + count * 12, 4, number);
    machine_poke(work->machine, list + count * 12 + 4, 8, value);
    machine_poke(work->machine, list + 0x708, 4, (count + 1) * (12 << 16 | 1));
}

static struct a18_work add_compute(struct a18_driver *driver, uint64_t stream)
{
    const struct a18_work work = add_group(driver, COMPUTE);

    add_register(&work, 0x1a420, stream);
    add_register(&work, 0x10201, A18_CONTEXT << 8);
    machine_poke(driver->machine, work.address + 0xee0, 8,
                 stream_last_word(driver->machine, A18_CONTEXT, stream));
    return work;
}

struct a18_work a18_add_empty_compute(struct a18_driver *driver)
{
    return add_compute(driver, stream_map_empty(driver->machine, A18_CONTEXT));
}

static void list_register(const void *work, uint32_t number, uint64_t value)
{
    add_register(work, number, value);
}

void a18_add_render(struct a18_driver *driver, const struct gpu_render *pass,
                    struct a18_work works[2])
{
    struct machine *machine = driver->machine;
    const struct a18_work *tiling = &works[TILER];
    const struct a18_work *shading = &works[FRAGMENT];

    works[TILER] = add_group(driver, TILER);
    works[FRAGMENT] = add_group(driver, FRAGMENT);
    machine_poke(machine, shading->address + 0x30, 8,
                 add_child(driver, tiling->address + 0x28, 0x80));
    mini_list_registers(pass, list_register, tiling, shading);
    /* As in the public client, the list names another stream once it has started the tiler. */
    add_register(tiling, 0x1740, 1);
    add_register(tiling, 0x1c880, 0x682a0);
    add_register(shading, 0x1731, 1);
    machine_poke(machine, shading->address + 0x1eb0, 8, SHADER_BASE + pass->partial_background);
    machine_poke(machine, shading->address + 0x1f9c, 8, SHADER_BASE + pass->partial_end_of_tile);
    machine_poke(machine, shading->address + 0x1fb0, 4,
                 pass->sample_bytes * pass->samples * pass->tile_width * pass->tile_height / 1024);
}

void a18_fill_slot(struct a18_driver *driver, enum test_engine engine)
{
    struct a18_lane *lane = &driver->lanes[engine];
    const uint64_t packed = (uint16_t)lane->write | (uint64_t)!lane->announced << 24;
    const uint64_t slot[] = {0, lane->record, engine | packed << 32};

    lane->announced = true;
    machine_poke(driver->machine, lane->index_block + A18_INDEX_LENGTH, 4, lane->length);
    machine_poke(driver->machine, lane->index_block + A18_INDEX_WRITE, 4, lane->write);
    append(driver->machine, &driver->channels[3 * A18_CLASS + engine], slot, sizeof(slot));
}

void a18_ring(const struct a18_driver *driver)
{
    a18_send(&driver->primary, 0x21, DOORBELL);
}

Played *a18_submit_text(struct a18_driver *driver, const char *text)
{
    Played *played = played_new(text);

    played_run_into(played, driver->machine, A18_CONTEXT);
    if (played->script->kind == SCRIPT_RENDER) {
        a18_add_render(driver, &played->script->render, (struct a18_work[2]){0});
        a18_fill_slot(driver, FRAGMENT);
        a18_fill_slot(driver, TILER);
    } else {
        add_compute(driver, played->script->compute.stream);
        a18_fill_slot(driver, COMPUTE);
    }
    a18_ring(driver);
    return played;
}
