/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The model boots from the reference driver's bytes: at its addresses and in its order, and again
 * scattered as the second driver would have them. The images come from the folder $M4_IMAGES if
 * that is set, and otherwise from the driver's encoders, which other tests hold to their digests.
 */
#include "driver/lib/cases.h"
#include "lib/mini-fill.h"
#include "lib/suite.h"

#define ROOT UINT64_C(0xfffffc2000100000)
#define BUNDLE UINT64_C(0xfffffc20c04d8000)
#define STATUS_A UINT64_C(0xfffffc200003f180)
#define STATUS_B UINT64_C(0xfffffc2000030000)
#define EVENT_CURSORS UINT64_C(0xfffffc200003f1c0)
#define EVENT_RING UINT64_C(0xfffffc200003f440)
#define OPENING_POOL UINT64_C(0xfffffc20c0528000)
#define POOL_STATE UINT64_C(0xfffffc2000148000)
#define BOOT_CURSORS UINT64_C(0xfffffc20000150c0)
#define FLUSH_CURSORS UINT64_C(0xfffffc2181000000)
#define FLUSH_RING UINT64_C(0xfffffc2181008000)
#define CONTROL_RING (BUNDLE + 0x1df00)
#define CHANNEL_1_RING (BUNDLE + 0x16240)
#define CHANNEL_8_RING (BUNDLE + 0x19240)

/* The inputs of the images of the first compute Work. */
#define QUEUE_BLOCK UINT64_C(0xfffffc2300000000)
#define COMPUTE_LANE (QUEUE_BLOCK + 0x18000)
#define SLOT UINT64_C(0xfffffc2200000000)
#define ALIAS UINT64_C(0x7100000000)
#define SCRATCH UINT64_C(0x1080000000)
#define STREAM UINT64_C(0x1100010000)

/* Offsets of a channel's cursors in the two pages of cursor RAM. */
struct cursors {
    uint32_t read;
    uint32_t done;
    uint32_t write;
};

static const struct cursors channel_1 = {0x40, 0x48, 0x20};
static const struct cursors channel_8 = {0xa0, 0xa8, 0x50};
static const struct cursors control = {0xc0, 0xc8, 0x60};

/* The mappings that hold a named object. The blank ones are left out: nothing may need them. */
static const struct {
    uint64_t address;
    uint64_t size;
    uint64_t flags;
} mappings[] = {
    {0xfffffc2000000000, 0x4000, FW_SHARED},    {0xfffffc2000010000, 0x8000, FW_SHARED},
    {0xfffffc2000030000, 0xc4000, FW_SHARED},   {0xfffffc20000f8000, 0x4000, FW_SHARED_RO},
    {0xfffffc2000100000, 0x4000, FW_SHARED_RO}, {0xfffffc2000108000, 0x4000, FW_SHARED_RO},
    {0xfffffc2000128000, 0x4000, FW_SHARED},    {0xfffffc2000130000, 0x4000, FW_SHARED},
    {0xfffffc2000138000, 0x4000, FW_SHARED},    {0xfffffc20001b0000, 0x4000, FW_SHARED},
    {0xfffffc20001b8000, 0x4000, FW_SHARED_RO}, {0xfffffc20c0000000, 0x8000, FW_CACHED},
    {0xfffffc20c0010000, 0x8000, FW_CACHED},    {0xfffffc20c04d8000, 0x24000, FW_CACHED},
    {0xfffffc20c0500000, 0x4000, FW_CACHED},    {0xfffffc20c0508000, 0x4000, FW_SHARED},
    {0xfffffc20c0520000, 0x4000, FW_CACHED},    {0xfffffc20c05e8000, 0x4000, FW_CACHED},
    {0xfffffc20c5000000, 0xc000, FW_CACHED},
};

static const struct {
    const char *name;
    uint64_t address;
} first_images[] = {
    {"boot/root", ROOT},
    {"boot/status-a", STATUS_A},
    {"boot/status-b", STATUS_B},
    {"boot/counter-page", 0xfffffc20001b0000},
    {"boot/resume-records", 0xfffffc20001b8000},
    {"boot/boot-queue", 0xfffffc20c0004980},
    {"boot/boot-queue-cursors", BOOT_CURSORS},
    {"boot/boot-queue-ring", 0xfffffc20c00150c0},
    {"boot/boot-queue-jobs", 0xfffffc2000000030},
    {"boot/boot-queue-context", 0xfffffc20c0508080},
    {"boot/boot-barrier", 0xfffffc20c0520080},
};

/* The first is the one that our driver follows. */
static const struct revision {
    const char *bundle;
    const char *region_c;
    const char *compute_pool;
} revisions[] = {
    {"boot/bundle-timestamp", "boot/region-c", "boot/compute-pool-late"},
    {"boot/bundle", "boot/region-c", "boot/compute-pool"},
    {"boot/bundle-late", "boot/region-c-late", "boot/compute-pool-late"},
};

static GByteArray *read_image(const char *folder, const char *name)
{
    g_autofree char *path = g_strdup_printf("%s/%s.txt", folder, name);
    g_autofree char *text = NULL;
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GByteArray *bytes = g_byte_array_new();

    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "# size:")) {
            g_byte_array_set_size(bytes, (guint)g_ascii_strtoull(strchr(*line, ':') + 1, NULL, 16));
            memset(bytes->data, 0, bytes->len);
        }
        char *next = *line;
        uint64_t offset = g_ascii_strtoull(*line, &next, 16);
        for (next += *next == ':'; next != *line && *next == ' '; offset++) {
            ck_assert_uint_lt(offset, bytes->len);
            bytes->data[offset] = (uint8_t)g_ascii_strtoull(next, &next, 16);
        }
    }
    return bytes;
}

static GByteArray *load_image(const char *name)
{
    const char *folder = g_getenv("M4_IMAGES");
    if (folder) {
        return read_image(folder, name);
    }
    /* The driver has one revision, and names its images without it. */
    g_autoptr(GString) own_name = g_string_new(strchr(name, '/') + 1);
    g_string_replace(own_name, "-timestamp", "", 1);
    g_string_replace(own_name, "-late", "", 1);
    g_autoptr(GKeyFile) cases = load_cases();
    return encode_case(cases, own_name->str);
}

static void store_image(struct machine *machine, const char *name, uint64_t address)
{
    g_autoptr(GByteArray) image = load_image(name);
    machine_store(machine, FIRMWARE_SPACE, address, image->data, image->len);
}

static void expect_cursors(struct machine *machine, struct cursors cursors, uint32_t position)
{
    ck_assert_uint_eq(machine_read32(machine, SGX_FIRMWARE_CURSORS + cursors.read), position);
    ck_assert_uint_eq(machine_read32(machine, SGX_FIRMWARE_CURSORS + cursors.done), position);
    ck_assert_uint_eq(machine_read32(machine, SGX_HOST_CURSORS + cursors.write), position);
}

static void poll_for(struct machine *machine, uint64_t address, uint32_t value)
{
    for (int i = 0; i < 3000 && machine_peek(machine, address, 4) != value; i++) {
        machine_advance(machine, MACHINE_MILLISECOND);
    }
    ck_assert_no_reports(machine);
    ck_assert_uint_eq(machine_peek(machine, address, 4), value);
}

static void start_coprocessor(struct machine *machine)
{
    static const uint64_t bus_bridges[] = {SGX + 0x1000104, SGX + 0x1000108};
    g_autoptr(GByteArray) handoff = load_image("boot/handoff");

    machine_write32(machine, POWER_DOMAIN, 0xf);
    ck_assert_uint_eq(machine_read32(machine, ASC_CONTROL) & ASC_RUN, 0);
    ck_assert_uint_eq(machine_read32(machine, ASC_STATUS) & 3, 2);
    for (size_t i = 0; i < G_N_ELEMENTS(bus_bridges); i++) {
        machine_write32(machine, bus_bridges[i], machine_read32(machine, bus_bridges[i]) | 1);
    }
    machine_write32(machine, SGX + 0xd06030, 6);
    memcpy(machine_physical(machine, machine->board.regions[FWSIM_REGION_HANDOFF].base),
           handoff->data, handoff->len);
    machine_write32(machine, ASC_CONTROL, ASC_RUN);
}

static void start_rtkit(struct machine *machine)
{
    ck_assert_uint_eq(machine_receive(machine, 0), 0x00100000000c000c);
    machine_send(machine, 0, 0x00200000000c000c);
    ck_assert_uint_eq(machine_receive(machine, 0), 0x0080000000000003);
    machine_send(machine, 0, 0x0050000100000002);
    machine_send(machine, 0, 0x0080000000000001);

    const uint64_t crash_word = machine_receive(machine, 1);
    const struct fwsim_range segment = machine->board.regions[FWSIM_REGION_FIRMWARE];
    ck_assert_uint_le(crash_word - CRASH_NOTICE - segment.base, segment.size - 0x8000);
    machine_send(machine, 1, crash_word);

    ck_assert_uint_eq(machine_receive(machine, 0), 0x0088000100000003);
    machine_send(machine, 0, 0x0088000100000000);
    ck_assert_uint_eq(machine_receive(machine, 0), 0x0070000000000020);
    machine_send(machine, 0, 0x00b0000000000020);
    ck_assert_uint_eq(machine_receive(machine, 0), 0x00b0000000000020);
    machine_send(machine, 0, 0x0050002000000002);
    machine_send(machine, 0, 0x0050002100000002);
}

static void hand_over_init_data(struct machine *machine, const struct revision *revision)
{
    for (size_t i = 0; i < G_N_ELEMENTS(mappings); i++) {
        machine_map(machine, FIRMWARE_SPACE, mappings[i].address, mappings[i].size,
                    mappings[i].flags);
    }
    machine_set_leaf(machine, FIRMWARE_SPACE, 0xfffffc2000020000, SGX_HOST_CURSORS | FW_SHARED_RO);
    machine_set_leaf(machine, FIRMWARE_SPACE, 0xfffffc2000028000, SGX_FIRMWARE_CURSORS | FW_SHARED);
    for (size_t i = 0; i < G_N_ELEMENTS(first_images); i++) {
        store_image(machine, first_images[i].name, first_images[i].address);
    }
    store_image(machine, revision->bundle, BUNDLE);
    mini_map_windows(machine, BUNDLE);
    mini_alias(machine, 0xfffffc2000128000, FWSIM_PAGE_SIZE, 0, 0x7000278000);
    mini_alias(machine, 0xfffffc2000130000, FWSIM_PAGE_SIZE, 0, 0x7000280000);
    store_image(machine, revision->region_c, 0xfffffc20000f8000);
    store_image(machine, revision->compute_pool, 0xfffffc20c05e8000);

    machine_write32(machine, SGX_HOST_CURSORS + control.write, 1);
    machine_send(machine, 0x20, 0x00810c2000100000);
    poll_for(machine, STATUS_A + STATUS_A_READY, 1);
    expect_cursors(machine, control, 1);
    ck_assert_uint_eq(machine_peek(machine, STATUS_A + STATUS_A_OPENED, 4), 0);
}

/* A pool's page list, and its blocks of 2 MiB. */
static void map_pool(struct machine *machine, const char *image, uint64_t list, uint64_t size,
                     uint64_t first_block, unsigned blocks)
{
    g_autoptr(GByteArray) pages = load_image(image);
    machine_map(machine, 1, list, size, GPU_RW);
    machine_store(machine, 1, list, pages->data, pages->len);
    for (unsigned i = 0; i < blocks; i++) {
        machine_map(machine, 1, first_block + i * 0x208000, 0x200000, GPU_RW);
    }
}

static void register_opening_pool(struct machine *machine)
{
    map_pool(machine, "boot/opening-page-list", 0x7000000000, 0x400000, 0x7000420000, 20);
    machine_map(machine, 1, 0x7000408000, 0x10000, GPU_RW);
    machine_map(machine, FIRMWARE_SPACE, POOL_STATE, 1, FW_SHARED);
    machine_map(machine, FIRMWARE_SPACE, OPENING_POOL, 1, FW_CACHED);
    machine_map(machine, FIRMWARE_SPACE, FLUSH_CURSORS, 1, FW_SHARED);
    machine_map(machine, FIRMWARE_SPACE, FLUSH_RING, 1, FW_SHARED);
    store_image(machine, "boot/opening-pool", OPENING_POOL);
    store_image(machine, "boot/control-records", CONTROL_RING);
    machine_write32(machine, SGX_HOST_CURSORS + control.write, 3);
    store_image(machine, "boot/status-b-opened", STATUS_B);
    machine_advance(machine, 100 * MACHINE_MILLISECOND);
    machine_send(machine, 0x21, CONTROL_DOORBELL);
    poll_for(machine, STATUS_A + STATUS_A_OPENED, 1);
    expect_cursors(machine, control, 3);
    ck_assert_uint_eq(machine_peek(machine, OPENING_POOL + POOL_POSITION, 4), 160);
    ck_assert_uint_le(machine_peek(machine, POOL_STATE, 4), 1);

    /* The reference accepts this event only if it is exact, and only once. */
    const uint32_t expected[] = {13,       1,    0,        0xc0528000, 0xfffffc20,
                                 0x408000, 0x70, 0x408000, 0x70,       0xa0};
    uint32_t event[G_N_ELEMENTS(expected)];
    machine_load(machine, FIRMWARE_SPACE, EVENT_RING, event, sizeof(event));
    ck_assert_mem_eq(event, expected, sizeof(event));
    ck_assert_uint_eq(machine_peek(machine, EVENT_CURSORS + REPORT_WRITE_CURSOR, 4), 1);
    ck_assert_uint_eq(machine_receive(machine, 0x20), WAKE_UP);
}

static void run_boot_queue(struct machine *machine)
{
    machine_poke(machine, STATUS_A + STATUS_A_STARTED, 4, 0);
    machine_poke(machine, STATUS_A + STATUS_A_UNKNOWN, 4, 0);
    expect_cursors(machine, channel_1, 0);
    store_image(machine, "boot/boot-channel-slot", CHANNEL_1_RING);
    machine_write32(machine, SGX_HOST_CURSORS + channel_1.write, 1);
    machine_send(machine, 0x21, DOORBELL | 1);
    poll_for(machine, BOOT_CURSORS + INDEX_FETCH, 2);
    expect_cursors(machine, channel_1, 1);
}

static void run_first_work(struct machine *machine)
{
    const uint64_t index_block = COMPUTE_LANE + 0x4000;
    const uint64_t lane_stamp = COMPUTE_LANE + 0x5040;
    const uint32_t stream[12] = {[11] = 0x40000000};

    machine_map(machine, FIRMWARE_SPACE, QUEUE_BLOCK, 0x24000, FW_SHARED);
    store_image(machine, "work/queue-record.b", COMPUTE_LANE);
    store_image(machine, "work/index-block.a", index_block);
    store_image(machine, "work/notifier-list.a", QUEUE_BLOCK + 0x4100);
    store_image(machine, "work/sched-context.a", QUEUE_BLOCK + 0x4140);
    machine_map(machine, FIRMWARE_SPACE, SLOT, 0x4000, FW_CACHED);
    machine_map(machine, FIRMWARE_SPACE, SLOT + 0x4000, 0x4000, FW_SHARED);
    store_image(machine, "work/compute-slot.a", SLOT);
    for (unsigned context = 0; context < 2; context++) {
        machine_set_leaf(machine, context, ALIAS,
                         machine_translate(machine, FIRMWARE_SPACE, SLOT) | GPU_RW);
    }
    map_pool(machine, "boot/compute-page-list", 0x7002cc0000, 0x18000, 0x7003108000, 16);
    machine_map(machine, 1, SCRATCH, 0x24000, GPU_RW);
    machine_map(machine, 1, STREAM, sizeof(stream), GPU_RO);
    machine_store(machine, 1, STREAM, stream, sizeof(stream));
    for (size_t i = 0; i + 1 < G_N_ELEMENTS(stream); i++) {
        machine_store(machine, 1, STREAM + 4 * i, &(uint32_t){0x60000160}, 4);
    }

    machine_poke(machine, COMPUTE_LANE + 0x8000, 8, SLOT);
    machine_poke(machine, index_block + INDEX_WRITE, 4, 1);
    store_image(machine, "work/channel-slot.a", CHANNEL_8_RING);
    machine_write32(machine, SGX_HOST_CURSORS + channel_8.write, 1);
    machine_send(machine, 0x21, DOORBELL | 0xa);

    ck_assert_uint_eq(machine_receive(machine, 0x20), WAKE_UP);
    ck_assert_uint_eq(machine_peek(machine, lane_stamp, 4), 0x100);
    ck_assert_uint_eq(machine_peek(machine, SLOT + 0x4000, 4), 0x100);
    ck_assert_uint_eq(machine_peek(machine, SLOT + 0x1400 + NOTIFIER_LINKED, 4), 0);
    ck_assert_uint_eq(machine_peek(machine, index_block + INDEX_DONE, 4), 1);
    ck_assert_uint_eq(machine_peek(machine, index_block + INDEX_FETCH, 4), 1);
    expect_cursors(machine, channel_8, 1);
}

START_TEST(boots_at_the_references_addresses)
{
    struct machine *machine = machine_new(NULL);
    start_coprocessor(machine);
    start_rtkit(machine);
    hand_over_init_data(machine, &revisions[_i]);
    register_opening_pool(machine);
    run_boot_queue(machine);
    run_first_work(machine);

    machine_advance(machine, 60000 * MACHINE_MILLISECOND);
    ck_assert_uint_eq(machine_peek(machine, BOOT_CURSORS + INDEX_DONE, 4), 0);
    ck_assert_uint_eq(machine_peek(machine, EVENT_CURSORS + REPORT_WRITE_CURSOR, 4), 2);
    ck_assert_uint_eq(fwsim_stats(machine->sim).jobs_executed, 1);
    ck_assert_uint_eq(fwsim_stats(machine->sim).jobs_unfinished, 0);
    ck_assert_no_reports(machine);
    machine_free(machine);
}
END_TEST

START_TEST(boots_scattered_in_the_second_drivers_order)
{
    g_autoptr(GByteArray) root = load_image("boot/root");
    g_autoptr(GByteArray) bundle = load_image(revisions[0].bundle);
    g_autoptr(GByteArray) region_c = load_image(revisions[0].region_c);
    const struct mini_images images = {root->data, bundle->data, region_c->data};
    struct machine *machine = machine_new(NULL);
    struct mini_driver *driver = mini_prepare(machine, (guint32)_i, &images);
    const struct mini_channel *ring = &driver->channels[CONTROL_CHANNEL];

    mini_start_rtkit(driver);
    mini_send_init(driver);
    ck_assert_uint_eq(machine_peek(machine, driver->status_a + STATUS_A_READY, 4), 1);
    ck_assert_uint_eq(machine_peek(machine, ring->done_cursor, 4), 1);
    mini_open(driver);
    ck_assert_uint_eq(machine_peek(machine, ring->read_cursor, 4), 3);
    ck_assert_uint_eq(machine_peek(machine, ring->done_cursor, 4), 3);
    ck_assert_uint_eq(machine_peek(machine, driver->status_b + STATUS_B_SCHEDULER_REQUEST, 4), 0);
    expect_cursors(machine, control, 0);

    const struct mini_work work = mini_add_empty_work(mini_lane(driver, COMPUTE, _i % 4, 1 + _i));
    mini_publish(work.lane);
    mini_await(&work);

    /* Like that driver, this one leaves most of the power config zero. */
    ck_assert_reported(machine, "warning unusual-constant: power-config.");
    ck_assert_msg(fwsim_stats(machine->sim).findings == 0, "%s", machine->reports->str);
    mini_free(driver);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, boots_at_the_references_addresses, 0,
                        g_getenv("M4_IMAGES") ? (int)G_N_ELEMENTS(revisions) : 1);
    tcase_add_loop_test(tests, boots_scattered_in_the_second_drivers_order, 0, 8);
}
