/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A hostile guest. It boots properly, so that the model is deep in its state, and then the input
 * picks what it does: queue work, overwrite what firmware follows, poke registers, let time pass.
 */
#include "lib/mini-render.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum {
    LANES = 4,
    STEP_LIMIT = 48,
};

enum step {
    ADD_WORK,
    ADD_WAIT,
    RENDER,
    PUBLISH,
    RELEASE,
    CONTROL,
    OVERWRITE,
    REDIRECT,
    REMAP,
    REGISTER,
    MESSAGE,
    PASS_TIME,
    RESET,
    STEP_COUNT,
};

struct guest {
    const uint8_t *data;
    size_t size;
    struct mini_driver *driver;
    struct mini_lane *lanes[LANES];
    struct mini_renderer renderer;
    GArray *objects; /* firmware addresses */
};

static uint64_t take(struct guest *guest, size_t size)
{
    uint64_t value = 0;
    const size_t taken = MIN(size, guest->size);
    memcpy(&value, guest->data, taken);
    guest->data += taken;
    guest->size -= taken;
    return value;
}

static uint64_t take_object(struct guest *guest)
{
    return g_array_index(guest->objects, uint64_t, take(guest, 1) % guest->objects->len);
}

/* Straight to the page, whatever has become of its mapping. */
static void overwrite(struct guest *guest, uint64_t value, size_t size)
{
    struct machine *machine = guest->driver->machine;
    const uint64_t object = take_object(guest);
    const uint64_t physical =
        machine_translate(machine, FIRMWARE_SPACE, object + take(guest, 2) % 0x1000);
    if (physical - MACHINE_RAM < MACHINE_RAM_SIZE &&
        physical % FWSIM_PAGE_SIZE <= FWSIM_PAGE_SIZE - size) {
        memcpy(machine_physical(machine, physical), &value, size);
    }
}

static void add_work(struct guest *guest, struct mini_lane *lane)
{
    const struct mini_work work = mini_add_empty_work(lane);
    const uint64_t parts[] = {work.address, work.microsequence, work.notifier, work.user_times};
    g_array_append_vals(guest->objects, parts, G_N_ELEMENTS(parts));
}

static void add_render(struct guest *guest)
{
    const struct gpu_render pass = {
        .width = 32, .height = 32, .layers = 1, .samples = 1, .tile_width = 32, .tile_height = 32};
    const struct mini_render render = mini_add_render(&guest->renderer, &pass, take(guest, 1) != 0);
    const uint64_t parts[] = {render.tiling.address, render.shading.address, guest->renderer.heap};
    g_array_append_vals(guest->objects, parts, G_N_ELEMENTS(parts));
}

static void poke_register(struct guest *guest)
{
    static const uint64_t bases[] = {
        SGX_HOST_CURSORS, SGX_FIRMWARE_CURSORS + 0x3f80, ASC_CONTROL,  MAILBOX_SEND_STATE,
        MAILBOX_SEND,     SGX_FAULT_STATUS - 0xc0,       POWER_DOMAIN, SGX_VERSION};
    struct fwsim *sim = guest->driver->machine->sim;
    const uint64_t base = bases[take(guest, 1) % G_N_ELEMENTS(bases)];
    const uint64_t address = base + take(guest, 1);
    const unsigned size = 1U << take(guest, 1) % 4;

    fwsim_read(sim, address, size);
    fwsim_write(sim, address, size, take(guest, size));
}

/* Withdraws a right or the whole mapping; the machine itself still finds the page. */
static void remap(struct guest *guest)
{
    static const uint8_t bits[] = {0, 1, 6, 7, 10, 53, 54, 55};
    uint8_t *leaf = machine_leaf(guest->driver->machine, FIRMWARE_SPACE, take_object(guest));
    const uint8_t bit = bits[take(guest, 1) % sizeof(bits)];
    leaf[bit / 8] ^= 1U << bit % 8;
}

/* The machine reads these back, so they must stay in range for its sake. */
static void mend_cursors(const struct guest *guest)
{
    for (unsigned i = 0; i < CHANNEL_COUNT; i++) {
        const uint64_t cursor = guest->driver->channels[i].write_cursor;
        machine_poke(guest->driver->machine, cursor, 4,
                     machine_peek(guest->driver->machine, cursor, 1));
    }
}

static void run_step(struct guest *guest)
{
    struct machine *machine = guest->driver->machine;
    const uint64_t choice = take(guest, 1);
    struct mini_lane *lane = guest->lanes[choice / STEP_COUNT % LANES];

    switch ((enum step)(choice % STEP_COUNT)) {
    case ADD_WORK:
        add_work(guest, lane);
        break;
    case ADD_WAIT:
        mini_add_wait(lane, guest->lanes[choice % LANES]->stamp, (uint32_t)take(guest, 2),
                      choice & 1);
        break;
    case RENDER:
        add_render(guest);
        break;
    case PUBLISH:
        mend_cursors(guest);
        lane->announced &= take(guest, 1) != 0xff;
        mini_publish(lane);
        break;
    case RELEASE:
        mend_cursors(guest);
        mini_release(lane);
        break;
    case CONTROL: {
        uint8_t record[CONTROL_RECORD_SIZE] = {(uint8_t)take(guest, 1)};
        const uint64_t pointer = take_object(guest);
        memcpy(record + take(guest, 1) % 0x30 + 4, &pointer, sizeof(pointer));
        mend_cursors(guest);
        mini_control(guest->driver, record, sizeof(record));
        break;
    }
    case OVERWRITE: {
        const size_t size = (size_t)1 << take(guest, 1) % 4;
        overwrite(guest, take(guest, size), size);
        break;
    }
    case REDIRECT:
        overwrite(guest, take_object(guest), sizeof(uint64_t));
        break;
    case REMAP:
        remap(guest);
        break;
    case REGISTER:
        poke_register(guest);
        break;
    case MESSAGE: {
        const uint8_t endpoint = take(guest, 1) & 0x21;
        const uint64_t type = take(guest, 2);
        machine_send(machine, endpoint, type << 48 | take(guest, 6));
        break;
    }
    case PASS_TIME:
        machine_advance(machine, UINT64_C(1) << take(guest, 1) % 24);
        break;
    default:
        fwsim_reset(machine->sim);
        break;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct guest guest = {data, size, .objects = g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    const uint64_t mode = take(&guest, 1);
    const struct fwsim_config config = {.record_path = mode % 8 == 7 ? "/dev/null" : NULL};
    struct mini_driver *driver = mini_prepare(machine_new(&config), 1, NULL);

    guest.driver = driver;
    const uint64_t objects[] = {driver->root,
                                driver->main_config,
                                driver->hardware_data,
                                driver->event_cursors,
                                driver->pool,
                                driver->channels[8].write_cursor,
                                driver->channels[8].ring};
    g_array_append_vals(guest.objects, objects, G_N_ELEMENTS(objects));
    guest.renderer = mini_renderer(driver, 1, 1);
    guest.lanes[0] = guest.renderer.tiler;
    guest.lanes[1] = guest.renderer.fragment;
    guest.lanes[2] = mini_lane(driver, COMPUTE, 2, 2);
    guest.lanes[3] = mini_lane(driver, COMPUTE, 2, 3);
    for (unsigned i = 0; i < LANES; i++) {
        const struct mini_lane *lane = guest.lanes[i];
        const uint64_t parts[] = {lane->record, lane->index_block, lane->ring, lane->stamp};
        g_array_append_vals(guest.objects, parts, G_N_ELEMENTS(parts));
    }

    mini_start_rtkit(driver);
    for (unsigned i = 0; i < STEP_LIMIT; i++) {
        if (i == (mode & 0x80 ? 4 : 0)) {
            mini_send_init(driver);
        }
        if (guest.size > 0) {
            run_step(&guest);
        }
    }
    machine_advance(driver->machine, 5 * MACHINE_MILLISECOND);

    g_array_unref(guest.objects);
    mini_free(driver);
    return 0;
}
