/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/playing.h"

#include <stdio.h>

#include "cli/output.h"
#include "cli/progress.h"
#include "cli/staged-file.h"
#include "completion/completion.h"
#include "util/error.h"

bool playing_open(struct playing *playing, int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    const char *record = playing->model.record;

    if (argc != 2) {
        cli_expected("one trace");
        return false;
    }
    if (!model_options_check(&playing->model, &error) ||
        (record && !output_spares(record, argv[1], &error)) ||
        !(playing->trace = trace_open_completed(argv[1], &error)) ||
        !trace_can_be_played(playing->trace, &error)) {
        cli_refuse(error);
        return false;
    }
    playing->reports = json_array_new();
    return true;
}

static void take_report(void *opaque, const struct fwsim_report *report)
{
    struct playing *playing = opaque;

    if (!playing->as_json) {
        progress_erase();
        printf("%s: %s: %s\n", severity_name(report->severity), report->name, report->text);
        return;
    }
    g_autoptr(JsonBuilder) json = json_builder_begin_object(json_builder_new());
    cli_json_string(json, "severity", severity_name(report->severity));
    cli_json_string(json, "name", report->name);
    cli_json_string(json, "text", report->text);
    cli_json_number(json, "time_ns", report->time_ns);
    cli_json_number(json, "job", report->job);
    if (report->structure) {
        cli_json_string(json, "structure", report->structure);
    }
    if (report->field) {
        cli_json_string(json, "field", report->field);
    }
    cli_json_hex(json, "address", report->address);
    json_array_add_element(playing->reports, json_builder_get_root(json_builder_end_object(json)));
}

static void show_progress(void *opaque, double part)
{
    struct playing *playing = opaque;
    const unsigned percent = (unsigned)(100 * part);

    if (percent != playing->percent_shown) {
        playing->percent_shown = percent;
        progress_show("%u%% played", percent);
    }
}

static void pass_act(void *opaque, struct fwsim *sim, const struct event *event)
{
    const struct playing *playing = opaque;
    playing->host_acts(playing->opaque, sim, event);
}

static void pass_end(void *opaque, struct fwsim *sim,
                     G_GNUC_UNUSED const struct trace_image *memory)
{
    const struct playing *playing = opaque;
    playing->ends(playing->opaque, sim);
}

/* Unlike a run, a play can be repeated, so its recording appears whole or not at all. */
static bool play_and_record(struct playing *playing, struct play_options *options, GError **error)
{
    struct staged_file file;
    if (!staged_file_open(&file, playing->model.record, error)) {
        return false;
    }
    options->config.record_path = file.temporary ? file.temporary : file.path;
    if (trace_play(playing->trace, options, &playing->result, error)) {
        return staged_file_commit(&file, error);
    }
    g_autoptr(GString) message = g_string_new((*error)->message);
    g_string_replace(message, options->config.record_path, file.path, 1);
    g_clear_error(error);
    staged_file_discard(&file);
    return FAIL(error, "%s", message->str);
}

bool playing_run(struct playing *playing)
{
    struct play_options options = {
        .config = model_options_config(&playing->model),
        .opaque = playing,
        .report = take_report,
        .host_acts = playing->host_acts ? pass_act : NULL,
        .ends = playing->ends ? pass_end : NULL,
        .progress = show_progress,
    };
    g_autoptr(GError) error = NULL;
    const bool played = playing->model.record
                            ? play_and_record(playing, &options, &error)
                            : trace_play(playing->trace, &options, &playing->result, &error);

    progress_erase();
    if (!played) {
        cli_refuse(error);
    } else if (!trace_is_complete(playing->trace) && !playing->result.stopped_by_report) {
        cli_say("%s was cut short; it was played up to its last whole chunk",
                trace_path(playing->trace));
    }
    return played;
}

JsonBuilder *playing_begin_json(const struct playing *playing, enum cli_status status)
{
    JsonBuilder *json = json_builder_begin_object(json_builder_new());
    cli_json_string(json, "path", trace_path(playing->trace));
    cli_json_string(json, "provenance", trace_provenance_name(trace_header(playing->trace)));
    cli_json_number(json, "status", status);
    cli_json_number(json, "findings", playing->result.stats.findings);
    cli_json_array(json, "reports", playing->reports);
    return json;
}

void playing_clear(struct playing *playing)
{
    g_clear_pointer(&playing->trace, trace_close);
    g_clear_pointer(&playing->reports, json_array_unref);
    play_result_clear(&playing->result);
}
