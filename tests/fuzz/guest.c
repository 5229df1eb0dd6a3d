/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A hostile guest. It boots properly, so that the model is deep in its state, and then the input
 * picks what it does: queue work, overwrite what firmware follows, poke registers, let time pass.
 * All rules watch, and faults strike meanwhile.
 */
#include "lib/hostile.h"
#include "lib/mini-scene.h"

enum {
    LANES = 4,
    RENDER_CONTEXT = 1,
    STEP_LIMIT = 48,
    STEPS_BEFORE_LATE_INIT = 4,
};

enum step {
    ADD_WORK = HOSTILE_STEP_COUNT,
    ADD_WAIT,
    RENDER,
    PUBLISH,
    RELEASE,
    CONTROL,
    ANSWER,
    REGISTER,
    MESSAGE,
    STEP_COUNT,
};

struct guest {
    struct hostile hostile;
    struct mini_driver *driver;
    struct mini_lane *lanes[LANES];
    struct mini_renderer renderer;
    struct gpu_render pass;
    uint64_t heap_control;
    uint32_t blocks_granted;
};

static void add_work(struct guest *guest, struct mini_lane *lane)
{
    const struct mini_work work = mini_add_empty_work(lane);
    const uint64_t parts[] = {work.address, work.microsequence, work.notifier, work.user_times};
    g_array_append_vals(guest->hostile.objects, parts, G_N_ELEMENTS(parts));
}

static void add_render(struct guest *guest)
{
    const struct mini_render render =
        mini_add_render(&guest->renderer, &guest->pass, hostile_take(&guest->hostile, 1) != 0);
    const uint64_t parts[] = {render.tiling.address, render.shading.address, guest->renderer.heap};
    g_array_append_vals(guest->hostile.objects, parts, G_N_ELEMENTS(parts));
}

static const uint64_t registers[] = {
    SGX_HOST_CURSORS, SGX_FIRMWARE_CURSORS + 0x3f80, ASC_CONTROL,  MAILBOX_SEND_STATE,
    MAILBOX_SEND,     SGX_FAULT_STATUS - 0xc0,       POWER_DOMAIN, SGX_VERSION};

/* The machine reads these back, so they must stay in range for its sake. */
static void mend_cursors(const struct guest *guest)
{
    for (unsigned i = 0; i < CHANNEL_COUNT; i++) {
        const uint64_t cursor = guest->driver->channels[i].write_cursor;
        machine_poke(guest->driver->machine, cursor, 4,
                     machine_peek(guest->driver->machine, cursor, 1));
    }
}

static void answer_event(struct guest *guest, bool grants)
{
    struct mini_event event;
    const struct mini_driver *driver = guest->driver;

    machine_poke(driver->machine, driver->event_cursors + REPORT_READ_CURSOR, 4,
                 machine_peek(driver->machine, driver->event_cursors + REPORT_READ_CURSOR, 1));
    const int type = mini_take_event(driver, &event);
    mend_cursors(guest);
    if (type == GROW_EVENT) {
        machine_poke(driver->machine, guest->heap_control, 4, grants ? ++guest->blocks_granted : 0);
        mini_answer_growth(guest->driver, &event, grants);
    } else if (type == LIMIT_EVENT) {
        mini_answer_limit(&guest->renderer, &event);
    }
}

static void run_step(struct guest *guest)
{
    struct machine *machine = guest->driver->machine;
    struct hostile *hostile = &guest->hostile;
    const uint64_t choice = hostile_take(hostile, 1);
    struct mini_lane *lane = guest->lanes[choice / STEP_COUNT % LANES];

    switch ((enum step)(choice % STEP_COUNT)) {
    case ADD_WORK:
        add_work(guest, lane);
        break;
    case ADD_WAIT:
        mini_add_wait(lane, guest->lanes[choice % LANES]->stamp, (uint32_t)hostile_take(hostile, 2),
                      choice & 1);
        break;
    case RENDER:
        add_render(guest);
        break;
    case PUBLISH:
        mend_cursors(guest);
        lane->announced &= hostile_take(hostile, 1) != 0xff;
        mini_publish(lane);
        break;
    case RELEASE:
        mend_cursors(guest);
        mini_release(lane);
        break;
    case CONTROL: {
        uint8_t record[CONTROL_RECORD_SIZE];
        hostile_fill_control_record(hostile, record, sizeof(record));
        mend_cursors(guest);
        mini_control(guest->driver, record, sizeof(record));
        break;
    }
    case ANSWER:
        answer_event(guest, choice & 0x80);
        break;
    case REGISTER:
        hostile_poke_register(hostile, registers, G_N_ELEMENTS(registers));
        break;
    case MESSAGE: {
        uint8_t endpoint;
        const uint64_t word = hostile_take_message(hostile, &endpoint);
        machine_send(machine, endpoint, word);
        break;
    }
    default:
        hostile_run_step(hostile, (enum hostile_step)(choice % STEP_COUNT));
        break;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct guest guest = {
        .hostile = {data, size, .objects = g_array_new(FALSE, FALSE, sizeof(uint64_t))}};
    const uint64_t mode = hostile_take(&guest.hostile, 1);
    const struct fwsim_config config = hostile_take_config(&guest.hostile);
    const uint32_t forwards = mode & (FWSIM_FORWARDS_TLB | FWSIM_FORWARDS_CACHE);
    struct mini_driver *driver = mini_prepare(machine_new_forwarding(&config, forwards), 1, NULL);

    guest.driver = driver;
    guest.hostile.machine = driver->machine;
    const uint64_t objects[] = {driver->root,
                                driver->main_config,
                                driver->hardware_data,
                                driver->event_cursors,
                                driver->pool,
                                driver->channels[8].write_cursor,
                                driver->channels[8].ring};
    g_array_append_vals(guest.hostile.objects, objects, G_N_ELEMENTS(objects));
    guest.renderer = mini_renderer(driver, RENDER_CONTEXT, 1);
    guest.heap_control = machine_peek(driver->machine, guest.renderer.heap + HEAP_CONTROL, 8);
    guest.blocks_granted = 1;
    guest.pass = hostile_load_pass(driver->machine, RENDER_CONTEXT);
    guest.lanes[0] = guest.renderer.tiler;
    guest.lanes[1] = guest.renderer.fragment;
    guest.lanes[2] = mini_lane(driver, COMPUTE, 2, 2);
    guest.lanes[3] = mini_lane(driver, COMPUTE, 2, 3);
    for (unsigned i = 0; i < LANES; i++) {
        const struct mini_lane *lane = guest.lanes[i];
        const uint64_t parts[] = {lane->record, lane->index_block, lane->ring, lane->stamp};
        g_array_append_vals(guest.hostile.objects, parts, G_N_ELEMENTS(parts));
    }

    mini_start_rtkit(driver);
    for (unsigned i = 0; i < STEP_LIMIT; i++) {
        if (i == (mode & 0x80 ? STEPS_BEFORE_LATE_INIT : 0)) {
            mini_send_init(driver);
        }
        if (guest.hostile.size > 0) {
            run_step(&guest);
        }
    }
    machine_advance(driver->machine, 5 * MACHINE_MILLISECOND);

    hostile_run_step(&guest.hostile, HOSTILE_ASK_WHY);
    fwsim_end(driver->machine->sim);
    g_array_unref(guest.hostile.objects);
    mini_free(driver);
    return 0;
}
