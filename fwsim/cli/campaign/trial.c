/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/campaign/trial.h"

#include <inttypes.h>

void trial_free(gpointer pointer)
{
    struct trial *trial = pointer;
    g_strfreev(trial->faults);
    g_free(trial->reason);
    g_free(trial->trace);
    g_free(trial->log);
    g_free(trial);
}

char *trial_name(const struct trial *trial)
{
    g_autofree char *faults = g_strjoinv(" and ", trial->faults);
    return g_strdup_printf("%s, seed %" PRIu64, *faults ? faults : "no fault", trial->seed);
}

GStrv trial_arguments(const struct trial *trial, const struct campaign_options *options, bool json,
                      const char *trace)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_autofree char *seed = g_strdup_printf("%" PRIu64, trial->seed);

    g_strv_builder_add_many(words, "run", "--audit", json ? "--json" : NULL, NULL);
    for (guint i = 0; i < options->run_options->len; i++) {
        g_strv_builder_add(words, options->run_options->pdata[i]);
    }
    g_strv_builder_add_many(words, "--seed", seed, NULL);
    for (char **fault = trial->faults; *fault; fault++) {
        g_strv_builder_add_many(words, "--fault", *fault, NULL);
    }
    if (trace) {
        g_strv_builder_add_many(words, "--record", trace, NULL);
    }
    g_strv_builder_add(words, "--");
    g_strv_builder_addv(words, (const char **)options->command);
    return g_strv_builder_end(words);
}

char *trial_command_line(const struct trial *trial, const struct campaign_options *options)
{
    g_auto(GStrv) arguments = trial_arguments(trial, options, false, NULL);
    g_autofree char *line = cli_quote_for_shell(arguments);
    return g_strconcat("agxsim ", line, NULL);
}

static JsonArray *array_of(JsonObject *summary, const char *name)
{
    JsonNode *node = json_object_get_member(summary, name);
    return node && JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
}

/* The verdict names only the rule. */
static char *describe_verdict(JsonObject *summary)
{
    JsonArray *reports =
        summary_has_outcome(summary, "finding") ? array_of(summary, "reports") : NULL;
    for (guint i = 0; reports && i < json_array_get_length(reports); i++) {
        JsonObject *report = json_array_get_object_element(reports, i);
        if (strcmp(cli_json_get_text(report, "severity"), "warning") != 0) {
            return g_strdup_printf("%s: %s", cli_json_get_text(report, "name"),
                                   cli_json_get_text(report, "text"));
        }
    }
    return g_strdup(cli_json_get_text(summary, "message"));
}

static bool is_new(JsonObject *summary, JsonObject *baseline, const char *counter)
{
    return cli_json_get_number(summary, counter) > 0 && cli_json_get_number(baseline, counter) == 0;
}

static char *find_harm(JsonObject *summary, JsonObject *baseline)
{
    if (summary_has_outcome(summary, "module-unbound")) {
        return g_strdup("the driver did not bind, though the firmware did nothing wrong");
    }
    if (is_new(summary, baseline, "fences_failed")) {
        return g_strdup_printf("%" PRIu64 " fences signalled an error, though the firmware did "
                               "nothing wrong",
                               cli_json_get_number(summary, "fences_failed"));
    }
    if (is_new(summary, baseline, "jobs_unfinished")) {
        return g_strdup_printf("%" PRIu64 " jobs never finished, though the firmware did nothing "
                               "wrong",
                               cli_json_get_number(summary, "jobs_unfinished"));
    }
    if (*cli_json_get_text(summary, "driver_error") &&
        !*cli_json_get_text(baseline, "driver_error")) {
        return g_strconcat("the driver logged an error, though the firmware did nothing wrong: ",
                           cli_json_get_text(summary, "driver_error"), NULL);
    }
    return NULL;
}

static char *find_failure(const struct trial *trial, JsonObject *summary, JsonObject *baseline)
{
    if (!summary) {
        return g_strdup("the run ended without a summary");
    }
    if (cli_json_get_number(summary, "status") > CLI_FAILED ||
        summary_has_outcome(summary, "interrupted")) {
        return describe_verdict(summary);
    }
    return trial->harmless ? find_harm(summary, baseline) : NULL;
}

/* Faults that every run gets come before its own. */
static bool has_fired(JsonObject *summary)
{
    JsonArray *faults = array_of(summary, "faults");
    const guint count = faults ? json_array_get_length(faults) : 0;
    return count > 0 &&
           cli_json_get_number(json_array_get_object_element(faults, count - 1), "fired");
}

void trial_judge(struct trial *trial, JsonObject *summary, JsonObject *baseline)
{
    trial->reason = find_failure(trial, summary, baseline);
    trial->result = trial->reason                             ? TRIAL_FAILED
                    : trial->faults[0] && !has_fired(summary) ? TRIAL_NEVER_FIRED
                                                              : TRIAL_SURVIVED;
}
