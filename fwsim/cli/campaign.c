/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim campaign: many faults and seeds over one command. */
#include "cli/campaign/plan.h"
#include "cli/campaign/runner.h"
#include "cli/commands.h"
#include "cli/signals.h"

static struct workload workload_of(JsonObject *summary)
{
    return (struct workload){
        .jobs = cli_json_get_number(summary, "jobs_replayed") +
                cli_json_get_number(summary, "jobs_executed") +
                cli_json_get_number(summary, "jobs_retired") +
                cli_json_get_number(summary, "jobs_unfinished"),
        .renders = cli_json_get_number(summary, "frames") > 0,
        .start_ns = cli_json_get_number(summary, "command_start_ns"),
        .end_ns = cli_json_get_number(summary, "command_end_ns"),
    };
}

/* Takes over `first`, the trial with no fault, which has been judged. */
static GPtrArray *choose_trials(const struct campaign_options *options, struct trial *first,
                                JsonObject *summary)
{
    const struct workload workload = workload_of(summary);
    const bool is_hopeless = first->result == TRIAL_FAILED && !options->list;
    GPtrArray *trials =
        is_hopeless ? g_ptr_array_new_with_free_func(trial_free) : plan_make(options, &workload);

    if (is_hopeless) {
        cli_say("the driver fails with no fault, so none is tried");
        g_ptr_array_add(trials, first);
    } else if (options->shard == 1) {
        trial_free(trials->pdata[0]);
        trials->pdata[0] = first;
    } else {
        trial_free(first);
    }
    if (!is_hopeless && workload.jobs == 0) {
        cli_say("the command gives the GPU no job, so only faults at boot can fire");
    }
    return trials;
}

static enum cli_status list_trials(const struct campaign_options *options, const GPtrArray *trials)
{
    for (guint i = 0; i < trials->len; i++) {
        g_autofree char *line = trial_command_line(trials->pdata[i], options);
        puts(line);
    }
    return CLI_OK;
}

static enum cli_status run_trials(GPtrArray *trials, JsonObject *baseline, struct tally *tally)
{
    g_autoptr(GError) cut_short = NULL;
    g_autoptr(GError) error = NULL;

    tally_plan(tally, trials->len);
    runner_run_trials(trials, baseline, tally, &cut_short);
    if (!tally_close(tally, cut_short ? cut_short->message : NULL, &error)) {
        return cli_refuse(error);
    }
    return cut_short ? CLI_BAD_INPUT : tally->counts[TRIAL_FAILED] ? CLI_FINDING : CLI_OK;
}

static enum cli_status run_campaign(const struct campaign_options *options, struct tally *tally)
{
    g_autoptr(GError) error = NULL;
    if (!tally_open(tally, options, &error)) {
        return cli_refuse(error);
    }
    struct trial *first = plan_baseline(options);
    g_autoptr(JsonObject) baseline = runner_run_baseline(options, first, &error);
    if (!baseline) {
        trial_free(first);
        return cli_refuse(error);
    }
    g_autoptr(GPtrArray) trials = choose_trials(options, first, baseline);
    return options->list ? list_trials(options, trials) : run_trials(trials, baseline, tally);
}

enum cli_status command_campaign(int argc, char **argv)
{
    struct campaign_options options;
    enum cli_status status = CLI_BAD_INPUT;

    if (campaign_options_parse(&options, argc, argv)) {
        struct tally tally;
        runner_catch_signals();
        status = run_campaign(&options, &tally);
        tally_clear(&tally);
    }
    campaign_options_clear(&options);
    signal_pass_on(runner_signal());
    return status;
}
