/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim why: what each unfinished job of a trace waits for. */
#include "cli/commands.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/playing.h"
#include "cli/wait-chains.h"
#include "inside.h"

/* A host that acts after so long with no job finished is taken to have given up. */
#define STALL_NS MILLISECONDS(1000)

enum {
    JOBS_SHOWN = 20
};

/* Taking a driver down hides the cause, so the chains are those from before it starts to. */
struct inquiry {
    struct wait_chains chains;
    bool taken;
    bool kept; /* across a power cycle */
    bool gave_up;
    uint64_t time_ns;
    uint64_t finished_jobs;
    uint64_t progress_ns; /* when a job last finished, or none was waiting */
};

static void take_chains(struct inquiry *inquiry, struct fwsim *sim)
{
    if (!inquiry->taken) {
        fwsim_explain(sim, wait_chains_add, &inquiry->chains);
        inquiry->taken = inquiry->chains.chains != NULL;
    }
}

static void note_progress(struct inquiry *inquiry, struct fwsim *sim)
{
    const struct fwsim_stats stats = fwsim_stats(sim);
    const uint64_t finished = stats.jobs_executed + stats.jobs_replayed + stats.jobs_retired;

    if (!inquiry->kept && (finished > inquiry->finished_jobs || stats.jobs_unfinished == 0)) {
        wait_chains_clear(&inquiry->chains);
        *inquiry = (struct inquiry){.finished_jobs = finished, .progress_ns = inquiry->time_ns};
    }
}

static bool takes_gpu_down(struct fwsim *sim, const struct event *event)
{
    const struct chip *chip = fwsim_soc(sim)->core->chip;
    if (event->kind != EVENT_REGISTER_WRITE) {
        return event->kind == EVENT_RESET;
    }
    return event->access.address == chip->map.power_state ||
           (range_contains(chip->map.asc, event->access.address) &&
            !range_contains(chip->map.mailbox, event->access.address));
}

static void host_acts(void *opaque, struct fwsim *sim, const struct event *event)
{
    struct inquiry *inquiry = opaque;
    const uint64_t taken_ns = inquiry->time_ns;

    inquiry->time_ns = event->time_ns;
    note_progress(inquiry, sim);
    if (inquiry->taken) {
        inquiry->time_ns = taken_ns;
    } else if (fwsim_stats(sim).jobs_unfinished > 0 &&
               (takes_gpu_down(sim, event) || event->time_ns - inquiry->progress_ns >= STALL_NS)) {
        take_chains(inquiry, sim);
    }
    inquiry->kept |= inquiry->taken && event->kind == EVENT_RESET;
}

static void play_ends(void *opaque, struct fwsim *sim)
{
    struct inquiry *inquiry = opaque;

    note_progress(inquiry, sim);
    inquiry->gave_up = inquiry->taken;
    take_chains(inquiry, sim);
}

static void print_text(const struct playing *playing, const struct inquiry *inquiry)
{
    g_autofree char *text = wait_chains_as_text(&inquiry->chains, JOBS_SHOWN);

    if (inquiry->gave_up) {
        printf("At %.6f s, before the driver gave up:\n", (double)inquiry->time_ns / 1e9);
    }
    fputs(text, stdout);
    if (playing->result.unended_job) {
        printf("job %" PRIu64 " never ends in the trace, but the model finishes it: the cause is "
               "nothing that the model knows\n",
               playing->result.unended_job);
    } else if (!*text) {
        puts("no job is unfinished");
    }
}

enum cli_status command_why(int argc, char **argv)
{
    struct inquiry inquiry = {0};
    g_auto(Playing) playing = {.opaque = &inquiry, .host_acts = host_acts, .ends = play_ends};
    const GOptionEntry options[] = {PLAYING_OPTIONS(&playing), G_OPTION_ENTRY_NULL};
    const bool played =
        cli_parse(&argc, &argv, "TRACE",
                  "Tells what each unfinished job of a trace waits for, down to the cause.",
                  options) &&
        playing_open(&playing, argc, argv) && playing_run(&playing);

    if (played && playing.as_json) {
        g_autoptr(JsonBuilder) json = playing_begin_json(&playing, CLI_OK);
        cli_json_array(json, "waits", inquiry.chains.chains);
        if (inquiry.gave_up) {
            cli_json_number(json, "gave_up_ns", inquiry.time_ns);
        }
        if (playing.result.unended_job) {
            cli_json_number(json, "unexplained_job", playing.result.unended_job);
        }
        cli_json_print(json_builder_end_object(json));
    } else if (played) {
        print_text(&playing, &inquiry);
    }
    wait_chains_clear(&inquiry.chains);
    return played ? CLI_OK : CLI_BAD_INPUT;
}
