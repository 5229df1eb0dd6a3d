/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/job-recording.h"

#include "lib/a18-driver.h"
#include "lib/mini-render.h"

#define JOB_TIME (50 * MACHINE_MILLISECOND)

enum {
    CONTEXT = 3,
    PRIORITY_CLASS = 2,
    FIRST_BLOCKS = 8,
};

static void take_messages(struct machine *machine, uint64_t state, uint64_t words)
{
    while (!(machine_read32(machine, state) & MAILBOX_EMPTY)) {
        fwsim_read(machine->sim, words, sizeof(uint64_t));
        fwsim_read(machine->sim, words + sizeof(uint64_t), sizeof(uint64_t));
    }
}

static void submit_to_m4(struct mini_lane *lane, struct mini_renderer *renderer, const char *text)
{
    g_autoptr(Played) played = played_new(text);

    played_run_into(played, lane->driver->machine, CONTEXT);
    if (played->script->kind == SCRIPT_RENDER) {
        mini_add_render(renderer, &played->script->render, true);
        mini_publish_render(renderer);
    } else {
        mini_add_stream(lane, played->script->compute.stream);
        mini_publish(lane);
    }
}

static struct fwsim_stats record_m4(const struct fwsim_config *config, const char *const *texts)
{
    struct mini_driver *driver = mini_boot(config, 1);
    struct machine *machine = driver->machine;
    struct mini_lane *lane = mini_lane(driver, COMPUTE, PRIORITY_CLASS, CONTEXT);
    struct mini_renderer renderer = mini_renderer(driver, CONTEXT, FIRST_BLOCKS);

    machine_read32(machine, SGX_VERSION);
    for (; *texts; texts++) {
        submit_to_m4(lane, &renderer, *texts);
        machine_advance(machine, JOB_TIME);
        take_messages(machine, MAILBOX_RECV_STATE, MAILBOX_RECV);
    }
    const struct fwsim_stats stats = fwsim_stats(machine->sim);
    mini_free(driver);
    return stats;
}

static struct fwsim_stats record_a18pro(const struct fwsim_config *config, const char *const *texts)
{
    struct a18_driver *driver = a18_boot(config);
    for (; *texts; texts++) {
        played_free(a18_submit_text(driver, *texts));
        take_messages(driver->machine, driver->primary.asc + A18_RECV_STATE,
                      driver->primary.asc + A18_RECV);
    }
    const struct fwsim_stats stats = fwsim_stats(driver->machine->sim);
    a18_free(driver);
    return stats;
}

struct fwsim_stats record_jobs(const struct fwsim_config *config, const char *const *texts)
{
    return config->chip == FWSIM_CHIP_M4 ? record_m4(config, texts) : record_a18pro(config, texts);
}
