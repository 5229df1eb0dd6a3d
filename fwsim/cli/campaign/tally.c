/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/campaign/tally.h"

#include <inttypes.h>

#include "cli/progress.h"

static double seconds_so_far(const struct tally *tally)
{
    return (double)(g_get_monotonic_time() - tally->start_us) / G_USEC_PER_SEC;
}

/* On a terminal, the line of progress stands for all that is routine. */
static void emit(struct tally *tally, const char *tap, bool is_routine)
{
    lines_feed(&tally->tap.lines, tap, strlen(tap));
    if (!tally->options->json && !(is_routine && progress_is_shown())) {
        progress_erase();
        fputs(tap, stdout);
        fflush(stdout);
    }
}

bool tally_open(struct tally *tally, const struct campaign_options *options, GError **error)
{
    *tally = (struct tally){
        .options = options, .json = json_builder_new(), .start_us = g_get_monotonic_time()};
    tap_reader_init(&tally->tap);
    json_builder_begin_object(tally->json);
    json_builder_set_member_name(tally->json, "runs");
    json_builder_begin_array(tally->json);
    return !options->junit || options->list ||
           staged_file_open(&tally->junit_file, options->junit, error);
}

void tally_plan(struct tally *tally, uint64_t runs)
{
    g_autofree char *tap = g_strdup_printf("1..%" PRIu64 "\n", runs);
    tally->planned = runs;
    emit(tally, tap, true);
}

/* Indented throughout, so that nothing in it reads as a result. */
static void append_detail(GString *tap, const char *label, const char *text)
{
    if (text) {
        g_autoptr(GString) indented = g_string_new(text);
        g_string_replace(indented, "\n", "\n    ", 0);
        g_string_append_printf(tap, "    %s%s\n", label, indented->str);
    }
}

static void add_json(const struct tally *tally, const struct trial *trial, const char *command)
{
    static const char *const results[TRIAL_RESULT_COUNT] = {[TRIAL_SURVIVED] = "survived",
                                                            [TRIAL_NEVER_FIRED] = "never-fired",
                                                            [TRIAL_FAILED] = "failed"};
    const struct {
        const char *name;
        const char *text;
    } members[] = {{"result", results[trial->result]},
                   {"command", command},
                   {"reason", trial->reason},
                   {"trace", trial->trace},
                   {"log", trial->log}};
    JsonBuilder *json = json_builder_begin_object(tally->json);

    cli_json_number(json, "number", trial->number);
    cli_json_number(json, "seed", trial->seed);
    json_builder_set_member_name(json, "faults");
    json_builder_begin_array(json);
    for (char **fault = trial->faults; *fault; fault++) {
        json_builder_add_string_value(json, *fault);
    }
    json_builder_end_array(json);
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        if (members[i].text) {
            cli_json_string(json, members[i].name, members[i].text);
        }
    }
    json_builder_end_object(json);
}

void tally_take(struct tally *tally, const struct trial *trial)
{
    const bool failed = trial->result == TRIAL_FAILED;
    g_autofree char *name = trial_name(trial);
    g_autofree char *command = trial_command_line(trial, tally->options);
    g_autoptr(GString) tap = g_string_new(NULL);

    tally->counts[trial->result]++;
    g_string_printf(tap, "%s %" PRIu64 " - %s%s\n", failed ? "not ok" : "ok", ++tally->taken, name,
                    trial->result == TRIAL_NEVER_FIRED ? " # SKIP the fault never fired" : "");
    if (failed) {
        append_detail(tap, "", trial->reason);
        append_detail(tap, "repeat: ", command);
        append_detail(tap, "trace: ", trial->trace);
        append_detail(tap, "log: ", trial->log);
    }
    emit(tally, tap->str, !failed);
    add_json(tally, trial, command);
    progress_show("%" PRIu64 " of %" PRIu64 " runs, %" PRIu64 " failed; about %.0f s left",
                  tally->taken, tally->planned, tally->counts[TRIAL_FAILED],
                  seconds_so_far(tally) / (double)tally->taken *
                      (double)(tally->planned - tally->taken));
}

static void print_json(const struct tally *tally, const char *cut_short)
{
    JsonBuilder *json = json_builder_end_array(tally->json);
    cli_json_number(json, "planned", tally->planned);
    cli_json_number(json, "survived", tally->counts[TRIAL_SURVIVED]);
    cli_json_number(json, "never_fired", tally->counts[TRIAL_NEVER_FIRED]);
    cli_json_number(json, "failed", tally->counts[TRIAL_FAILED]);
    if (cut_short) {
        cli_json_string(json, "cut_short", cut_short);
    }
    cli_json_print(json_builder_end_object(json));
}

bool tally_close(struct tally *tally, const char *cut_short, GError **error)
{
    progress_erase();
    if (tally->options->json) {
        print_json(tally, cut_short);
    }
    if (cut_short) {
        cli_say("%s", cut_short);
    }
    cli_say("runs: %" PRIu64 " survived, %" PRIu64 " failed, %" PRIu64
            " skipped since the fault never fired; time: %.0f s wall",
            tally->counts[TRIAL_SURVIVED], tally->counts[TRIAL_FAILED],
            tally->counts[TRIAL_NEVER_FIRED], seconds_so_far(tally));

    if (tally->junit_file.stream) {
        g_autofree char *command = g_strjoinv(" ", tally->options->command);
        g_autofree char *suite = g_strconcat("campaign: ", command, NULL);
        junit_write(&tally->tap, tally->junit_file.stream, suite, seconds_so_far(tally), cut_short,
                    false);
    }
    return staged_file_commit(&tally->junit_file, error);
}

void tally_clear(struct tally *tally)
{
    staged_file_discard(&tally->junit_file);
    tap_reader_clear(&tally->tap);
    g_object_unref(tally->json);
}
