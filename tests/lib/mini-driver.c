/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/mini-driver.h"

#include "lib/mini-fill.h"

#define HOST_WINDOW UINT64_C(0xfffffc2400000000)
#define WORK_ALIASES UINT64_C(0x7400000000)
#define TILER_TABLE_ALIAS UINT64_C(0x7000278000)
#define POOL_TABLE_ALIAS UINT64_C(0x7000280000)
#define SCRATCH UINT64_C(0x10e0000000)

/* What a pointer leads to, and where the reference keeps that in its bundle, if it does. */
struct child {
    uint32_t pointer;
    uint32_t size;
    uint64_t flags;
    int64_t in_bundle;
};

static const struct child root_children[] = {
    {0x08, 0x4000, FW_SHARED_RO, -1}, {0x18, 0x4b8, FW_CACHED, 0x1da40},
    {0x20, 0xe48, FW_SHARED_RO, -1},  {0xa8, 0x20, FW_SHARED, -1},
    {0xb0, 0xeaf0, FW_SHARED, -1},    {0xb8, 0x670, FW_SHARED, -1},
    {0xc0, 0x4000, FW_SHARED, -1},
};

static const struct child config_children[] = {
    {0x000, 0x2658, FW_CACHED, 0},   {0x010, 0x88, FW_CACHED, -1},
    {0x1c0, 0x30, FW_SHARED, -1},    {0x1c8, 0x4800, FW_SHARED, -1},
    {0x1d0, 0x1b0, FW_SHARED, -1},   {0x1d8, 0x28800, FW_SHARED, -1},
    {0x1e0, 0x30, FW_SHARED, -1},    {0x1e8, 0x9000, FW_SHARED, -1},
    {0x1f0, 0x30, FW_SHARED, -1},    {0x1f8, 0x4800, FW_SHARED, -1},
    {0x200, 0x79800, FW_SHARED, -1}, {0x254, 0xc18, FW_CACHED, -1},
    {0x25c, 0x1248, FW_CACHED, -1},  {0x264, 0xe10, FW_CACHED, -1},
    {0x26c, 0x60, FW_CACHED, -1},    {0x2d8, 0x4000, FW_SHARED, -1},
    {0x2e8, 0x4000, FW_SHARED, -1},  {0x469, 0x6578, FW_CACHED, -1},
};

/* The second driver leaves these pointers of the main config null. */
static const uint32_t null_config_pointers[] = {0x008, 0x2c8};

enum {
    ROOT_SIZE = 0xc8,
    REGION_C_SIZE = 0xe48,
    NOTHING_OPCODE = 0x1a,
    READ_SETTINGS_OPCODE = 0x34,
    START_OPCODE = 0x0a,
};

uint64_t mini_allocate(struct mini_driver *driver, uint64_t size, uint64_t flags)
{
    /* Any 8-byte boundary, so fields straddle pages; an unmapped page or more lies between. */
    const uint64_t address = driver->next_address + 8 * g_rand_int_range(driver->random, 0, 0x1000);
    machine_map(driver->machine, FIRMWARE_SPACE, address, size, flags);
    driver->next_address = (address + size + 2 * FWSIM_PAGE_SIZE) & ~(FWSIM_PAGE_SIZE - 1);
    return address;
}

uint64_t mini_allocate_scratch(struct mini_driver *driver, unsigned context, uint64_t size)
{
    const uint64_t address = driver->next_scratch;
    machine_map(driver->machine, context, address, size, GPU_RW);
    driver->next_scratch = PAGE_BASE(address + size + 2 * FWSIM_PAGE_SIZE - 1);
    return address;
}

static void add_children(struct mini_driver *driver, uint64_t parent, const struct child *children,
                         size_t count, const struct mini_images *images)
{
    for (size_t i = 0; i < count; i++) {
        const struct child *child = &children[i];
        const uint64_t address = mini_allocate(driver, child->size, child->flags);
        if (images && child->in_bundle >= 0) {
            machine_store(driver->machine, FIRMWARE_SPACE, address,
                          images->bundle + child->in_bundle, child->size);
        }
        machine_poke(driver->machine, parent + child->pointer, 8, address);
    }
}

static void add_channels(struct mini_driver *driver)
{
    for (unsigned i = 0; i < CHANNEL_COUNT; i++) {
        const uint64_t entry_size = i == CONTROL_CHANNEL ? CONTROL_RECORD_SIZE : SLOT_SIZE;
        const uint64_t cursors = mini_allocate(driver, 0x30, FW_SHARED);
        struct mini_channel *channel = &driver->channels[i];
        *channel =
            (struct mini_channel){cursors, cursors + 0x10, cursors + 0x20,
                                  mini_allocate(driver, CHANNEL_ENTRIES * entry_size, FW_CACHED)};
        machine_store(driver->machine, FIRMWARE_SPACE,
                      driver->main_config + CONFIG_CHANNELS + i * sizeof(*channel), channel,
                      sizeof(*channel));
    }
}

static void add_table_alias(struct mini_driver *driver, uint32_t table, uint32_t field,
                            uint64_t alias)
{
    struct machine *machine = driver->machine;
    const uint64_t address = machine_peek(machine, driver->main_config + table, 8);
    machine_poke(machine, driver->main_config + field, 8,
                 mini_alias(machine, address, FWSIM_PAGE_SIZE, 0, alias));
}

static void add_constants(const struct mini_driver *driver)
{
    struct machine *machine = driver->machine;

    mini_fill_constants(machine, ABI_ROOT, driver->root);
    mini_fill_constants(machine, ABI_MAIN_CONFIG, driver->main_config);
    mini_fill_constants(machine, ABI_HARDWARE_DATA, driver->hardware_data);
    mini_fill_constants(machine, ABI_POWER_CONFIG,
                        machine_peek(machine, driver->main_config + CONFIG_POWER_CONFIG, 8));
    mini_fill_constants(machine, ABI_REGION_C, driver->region_c);
    mini_fill_constants(machine, ABI_STATUS_A, driver->status_a);
    mini_fill_constants(machine, ABI_STATUS_B, driver->status_b);
}

static void add_main_config(struct mini_driver *driver, const struct mini_images *images)
{
    struct machine *machine = driver->machine;
    const uint64_t config = driver->main_config;

    add_children(driver, config, config_children, G_N_ELEMENTS(config_children), images);
    for (size_t i = 0; i < G_N_ELEMENTS(null_config_pointers); i++) {
        machine_poke(machine, config + null_config_pointers[i], 8, 0);
    }
    machine_set_leaf(machine, FIRMWARE_SPACE, HOST_WINDOW - FWSIM_PAGE_SIZE,
                     SGX_HOST_CURSORS | FW_SHARED);
    machine_poke(machine, config + CONFIG_POWER_REQUESTS, 8, HOST_WINDOW - FWSIM_PAGE_SIZE);
    add_channels(driver);
    add_table_alias(driver, CONFIG_TILER_TABLE, CONFIG_TILER_TABLE_ALIAS, TILER_TABLE_ALIAS);
    add_table_alias(driver, CONFIG_POOL_TABLE, CONFIG_POOL_TABLE_ALIAS, POOL_TABLE_ALIAS);

    driver->hardware_data = machine_peek(machine, config, 8);
    driver->event_cursors = machine_peek(machine, config + CONFIG_EVENT_CURSORS, 8);
    driver->event_ring = machine_peek(machine, config + CONFIG_EVENT_RING, 8);
    machine_poke(machine, driver->hardware_data + HARDWARE_TIMESTAMP_WINDOW, 8, TIMESTAMP_WINDOW);
    if (images) {
        mini_map_windows(machine, driver->hardware_data);
    } else {
        add_constants(driver);
    }
}

struct mini_driver *mini_prepare(struct machine *machine, guint32 seed,
                                 const struct mini_images *images)
{
    struct mini_driver *driver = g_new0(struct mini_driver, 1);
    driver->machine = machine;
    driver->random = g_rand_new_with_seed(seed);
    driver->next_address = HOST_WINDOW;
    driver->next_alias = WORK_ALIASES + ((uint64_t)(seed % 16) << 28);
    driver->next_scratch = SCRATCH;
    driver->lanes = g_ptr_array_new_with_free_func(g_free);
    machine->page_stride = 2 * seed + 1;

    machine_link_firmware_table(machine);
    machine_leaf(machine, 0, 0);

    driver->root = mini_allocate(driver, ROOT_SIZE, FW_SHARED_RO);
    if (images) {
        machine_store(machine, FIRMWARE_SPACE, driver->root, images->root, ROOT_SIZE);
    } else {
        machine_poke(machine, driver->root, 8, INTERFACE_VERSION);
    }
    add_children(driver, driver->root, root_children, G_N_ELEMENTS(root_children), images);
    driver->main_config = machine_peek(machine, driver->root + ROOT_MAIN_CONFIG, 8);
    driver->region_c = machine_peek(machine, driver->root + ROOT_REGION_C, 8);
    driver->status_a = machine_peek(machine, driver->root + ROOT_STATUS_A, 8);
    driver->status_b = machine_peek(machine, driver->root + ROOT_STATUS_B, 8);
    if (images) {
        machine_store(machine, FIRMWARE_SPACE, driver->region_c, images->region_c, REGION_C_SIZE);
    } else {
        machine_poke(machine, driver->region_c + REGION_C_FAULT_CONTROL, 4, SOFT_FAULTS);
    }
    add_main_config(driver, images);

    driver->pool = mini_allocate(driver, 0x100, FW_CACHED);
    machine_poke(machine, driver->pool + POOL_PAGE_LIST, 8, MINI_POOL_PAGE_LIST);
    machine_poke(machine, driver->pool + POOL_CAPACITY, 4, 1);
    machine_poke(machine, driver->pool + POOL_USE_COUNT, 8, mini_allocate(driver, 4, FW_SHARED));
    machine_poke(machine, driver->status_b + STATUS_B_SCHEDULER_REQUEST, 4, 1);
    machine_poke(machine, driver->channels[CONTROL_CHANNEL].ring, 4, NOTHING_OPCODE);
    machine_poke(machine, driver->channels[CONTROL_CHANNEL].write_cursor, 4, 1);
    return driver;
}

static void expect(struct machine *machine, uint64_t word)
{
    const uint64_t received = machine_receive(machine, 0);
    g_assert_cmphex(received, ==, word);
}

void mini_start_rtkit(struct mini_driver *driver)
{
    struct machine *machine = driver->machine;

    machine_write32(machine, POWER_DOMAIN, 0xf);
    machine_write32(machine, ASC_CONTROL, ASC_RUN);
    machine_send(machine, 0, 0x0060000000000220);
    expect(machine, 0x00100000000c000c);
    machine_send(machine, 0, 0x00200000000c000c);
    expect(machine, 0x0080000000000003);
    machine_send(machine, 0, 0x0080000000000001);
    expect(machine, 0x0088000100000003);
    machine_send(machine, 0, 0x0088000100000000);
    machine_send(machine, 0, 0x0050000100000002);
    driver->crash_buffer = machine_receive(machine, 1) - CRASH_NOTICE;
    expect(machine, 0x0070000000000020);
    machine_send(machine, 0, 0x00b0000000000020);
    expect(machine, 0x00b0000000000020);
    machine_send(machine, 0, 0x0050002000000002);
    machine_send(machine, 0, 0x0050002100000002);
}

void mini_send_init(struct mini_driver *driver)
{
    machine_send(driver->machine, 0x20, UINT64_C(0x0081) << 48 | (driver->root & 0xfffffffffff));
    machine_send(driver->machine, 0x21, DOORBELL | 0x11);
    machine_advance(driver->machine, 10 * MACHINE_MILLISECOND);
}

void mini_control(struct mini_driver *driver, const void *record, size_t size)
{
    struct machine *machine = driver->machine;
    const struct mini_channel *channel = &driver->channels[CONTROL_CHANNEL];
    const uint64_t position = machine_peek(machine, channel->write_cursor, 4);
    const uint32_t next = (position + 1) % CHANNEL_ENTRIES;

    machine_store(machine, FIRMWARE_SPACE, channel->ring + position * CONTROL_RECORD_SIZE, record,
                  size);
    machine_poke(machine, channel->write_cursor, 4, next);
    machine_write32(machine, SGX_HOST_CURSORS, next);
    machine_send(machine, 0x21, CONTROL_DOORBELL);
    machine_advance(machine, 10 * MACHINE_MICROSECOND);
}

void mini_open(struct mini_driver *driver)
{
    mini_control(driver, &(uint32_t){READ_SETTINGS_OPCODE}, sizeof(uint32_t));
    machine_poke(driver->machine, driver->status_b + STATUS_B_SCHEDULER_REQUEST, 4, 1);
    mini_control(driver, &(uint32_t){START_OPCODE}, sizeof(uint32_t));
    machine_send(driver->machine, 0x21, DOORBELL | 0x10);
    machine_advance(driver->machine, 10 * MACHINE_MICROSECOND);
}

struct mini_driver *mini_boot(const struct fwsim_config *config, guint32 seed)
{
    struct mini_driver *driver = mini_prepare(machine_new(config), seed, NULL);
    mini_start_rtkit(driver);
    mini_send_init(driver);
    mini_open(driver);
    return driver;
}

void mini_free(struct mini_driver *driver)
{
    machine_free(driver->machine);
    g_rand_free(driver->random);
    g_ptr_array_unref(driver->lanes);
    g_free(driver);
}
