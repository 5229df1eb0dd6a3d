/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The hostile guest of guest.c, on the A18 Pro. */
#include "lib/a18-driver.h"
#include "lib/hostile.h"

enum {
    STEP_LIMIT = 48,
    STEPS_BEFORE_LATE_INIT = 4,
};

enum step {
    ADD_COMPUTE = HOSTILE_STEP_COUNT,
    ADD_RENDER,
    PUBLISH,
    CONTROL,
    REGISTER,
    MESSAGE,
    STEP_COUNT,
};

/* An overwrite reaches only the first 4 KiB of an object, and a fragment Work is longer. */
static void add_work(struct hostile *hostile, const struct a18_work *work)
{
    const uint64_t parts[] = {work->address, work->address + 0x1240};
    g_array_append_vals(hostile->objects, parts, work->engine == FRAGMENT ? 2 : 1);
}

static void add_render(struct hostile *hostile, struct a18_driver *driver)
{
    const struct gpu_render pass = hostile_load_pass(driver->machine, A18_CONTEXT);
    struct a18_work works[2];

    a18_add_render(driver, &pass, works);
    add_work(hostile, &works[TILER]);
    add_work(hostile, &works[FRAGMENT]);
}

static void run_step(struct hostile *hostile, struct a18_driver *driver)
{
    const uint64_t choice = hostile_take(hostile, 1);
    const struct a18_instance *instance = choice & 0x80 ? &driver->secondary : &driver->primary;
    const enum test_engine engine = choice / STEP_COUNT % G_N_ELEMENTS(driver->lanes);
    const uint64_t registers[] = {instance->asc + A18_ASC_CONTROL,
                                  instance->asc + A18_SEND_STATE,
                                  instance->asc + A18_SEND,
                                  A18_POWER_DOMAIN,
                                  A18_SGX,
                                  A18_SGX + 0x1000100};

    switch ((enum step)(choice % STEP_COUNT)) {
    case ADD_COMPUTE: {
        const struct a18_work work = a18_add_empty_compute(driver);
        add_work(hostile, &work);
        break;
    }
    case ADD_RENDER:
        add_render(hostile, driver);
        break;
    case PUBLISH:
        driver->lanes[engine].announced &= hostile_take(hostile, 1) != 0xff;
        a18_fill_slot(driver, engine);
        if (choice & 0x80) {
            hostile_run_step(hostile, HOSTILE_OVERWRITE);
        }
        a18_ring(driver);
        break;
    case CONTROL: {
        uint8_t record[CONTROL_RECORD_SIZE];
        hostile_fill_control_record(hostile, record, sizeof(record));
        a18_add_control_record(instance, record, sizeof(record));
        a18_send(&driver->primary, 0x21, CONTROL_DOORBELL);
        break;
    }
    case REGISTER:
        hostile_poke_register(hostile, registers, G_N_ELEMENTS(registers));
        break;
    case MESSAGE: {
        uint8_t endpoint;
        const uint64_t word = hostile_take_message(hostile, &endpoint);
        a18_send(instance, endpoint, word);
        break;
    }
    default:
        hostile_run_step(hostile, (enum hostile_step)(choice % STEP_COUNT));
        break;
    }
}

static void start_instance(struct hostile *hostile, struct a18_instance *instance)
{
    const uint64_t parts[] = {instance->root, instance->config, instance->control.counters,
                              instance->control.ring};
    g_array_append_vals(hostile->objects, parts, G_N_ELEMENTS(parts));
    a18_start(instance);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GArray) objects = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    struct hostile hostile = {data, size, .objects = objects};
    const uint64_t mode = hostile_take(&hostile, 1);
    const struct fwsim_config config = hostile_take_config(&hostile);
    struct a18_driver *driver = a18_prepare(&config);

    hostile.machine = driver->machine;
    for (size_t i = 0; i < G_N_ELEMENTS(driver->lanes); i++) {
        const struct a18_lane *lane = &driver->lanes[i];
        const struct a18_channel *channel = &driver->channels[3 * A18_CLASS + i];
        const uint64_t parts[] = {lane->record, lane->index_block, lane->ring, channel->counters,
                                  channel->ring};
        g_array_append_vals(objects, parts, G_N_ELEMENTS(parts));
    }
    start_instance(&hostile, &driver->primary);
    start_instance(&hostile, &driver->secondary);
    a18_copy_top_table(driver);

    for (unsigned i = 0; i < STEP_LIMIT; i++) {
        if (i == (mode & 0x80 ? STEPS_BEFORE_LATE_INIT : 0)) {
            a18_send_init(&driver->primary);
            a18_send_init(&driver->secondary);
        }
        if (hostile.size > 0) {
            run_step(&hostile, driver);
        }
    }
    hostile_run_step(&hostile, HOSTILE_ASK_WHY);
    fwsim_end(driver->machine->sim);
    a18_free(driver);
    return 0;
}
