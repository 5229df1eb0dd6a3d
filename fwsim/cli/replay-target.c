/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/replay-target.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/derived-trace.h"
#include "cli/progress.h"
#include "m1n1/serial.h"
#include "target/replay.h"
#include "util/error.h"

#define SCHEME "m1n1:"

static void show_console(G_GNUC_UNUSED void *opaque, const char *line)
{
    progress_erase();
    cli_say("m1n1: %s", line);
}

static void show_progress(const struct target_result *result)
{
    progress_show("%" PRIu64 " jobs compared", result->jobs_same + result->jobs_differ);
}

static void print_json(const struct mac *mac, const struct trace_header *answers,
                       const struct target_result *result, enum cli_status status)
{
    g_autoptr(JsonBuilder) json = json_builder_begin_object(json_builder_new());
    cli_json_number(json, "status", status);
    cli_json_string(json, "provenance", trace_provenance_name(answers));
    cli_json_string(json, "chip", answers->chip->name);
    cli_json_string(json, "firmware_build", answers->firmware_build);
    cli_json_bool(json, "firmware_ready", result->firmware_ready);
    cli_json_number(json, "pages", mac->pages_taken);
    cli_json_number(json, "jobs_same", result->jobs_same);
    cli_json_number(json, "jobs_differ", result->jobs_differ);
    cli_json_number(json, "jobs_not_compared", result->jobs_not_compared);
    cli_json_number(json, "jobs_unfinished", result->jobs_unfinished);
    cli_json_number(json, "bytes_compared", result->bytes_compared);
    cli_json_bool(json, "cut_short", result->cut_short);
    if (result->setback[0]) {
        cli_json_string(json, "setback", result->setback);
    }
    if (result->identity[0]) {
        cli_json_string(json, "identity", result->identity);
    }
    json_builder_begin_array(json_builder_set_member_name(json, "differences"));
    for (size_t i = 0; i < MIN(result->jobs_differ, TARGET_DIFFERENCES); i++) {
        const struct target_difference *difference = &result->differences[i];
        json_builder_begin_object(json);
        cli_json_number(json, "job", difference->job);
        cli_json_number(json, "bytes", difference->bytes);
        cli_json_hex(json, "address", difference->address);
        cli_json_number(json, "recorded", difference->recorded);
        cli_json_number(json, "returned", difference->returned);
        json_builder_end_object(json);
    }
    cli_json_print(json_builder_end_object(json_builder_end_array(json)));
}

static void print_text(const struct mac *mac, const struct trace_header *answers,
                       const struct target_result *result)
{
    printf("target      chip %s, firmware %s; %" PRIu64 " pages restored; the firmware %s\n",
           answers->chip->name, answers->firmware_build, mac->pages_taken,
           result->firmware_ready ? "booted" : "did not boot");
    if (result->identity[0]) {
        printf("note        %s\n", result->identity);
    }
    if (result->cut_short) {
        puts("note        the trace restarts the firmware; only its first boot was played");
    }
    for (size_t i = 0; i < MIN(result->jobs_differ, TARGET_DIFFERENCES); i++) {
        const struct target_difference *difference = &result->differences[i];
        printf("differs     job %" PRIu64 ": %" PRIu64 " bytes, the first at 0x%" PRIx64
               ": recorded 0x%02x, returned 0x%02x\n",
               difference->job, difference->bytes, difference->address, difference->recorded,
               difference->returned);
    }
    if (result->setback[0]) {
        printf("stopped     %s\n", result->setback);
    }
    printf("jobs        %" PRIu64 " same, %" PRIu64 " differ, %" PRIu64 " not compared, %" PRIu64
           " unfinished; %" PRIu64 " bytes of output compared\n",
           result->jobs_same, result->jobs_differ, result->jobs_not_compared,
           result->jobs_unfinished, result->bytes_compared);
    printf("provenance  %s%s\n", trace_provenance_name(answers),
           answers->provenance == TRACE_FROM_MODEL ? ": a stand-in answered, not a Mac" : "");
}

static bool run_on_mac(struct playing *playing, struct mac *mac, struct target_result *result,
                       GError **error)
{
    if (mac_has_failed(mac)) {
        return FAIL(error, "%s", mac->client.error->message);
    }
    if (!target_fits(mac, playing->trace, error)) {
        return false;
    }
    const struct trace_header header = target_trace_header(mac, playing->trace);
    const char *record = playing->model.record;
    g_auto(DerivedTrace) recording = {0};
    if (record &&
        !derived_trace_open(&recording, record, trace_path(playing->trace), &header, error)) {
        return false;
    }
    mac->recorder = recording.writer;
    const bool played = target_replay(mac, playing->trace, show_progress, result, error);
    mac->recorder = NULL;
    progress_erase();
    return played && (!record || derived_trace_commit(&recording, error));
}

enum cli_status replay_on_target(struct playing *playing, const char *target)
{
    const struct model_options *model = &playing->model;
    if (g_ascii_strncasecmp(target, SCHEME, strlen(SCHEME)) != 0 || !target[strlen(SCHEME)]) {
        return cli_fail(CLI_BAD_INPUT, "--target: '%s' is not " SCHEME "DEVICE", target);
    }
    if (model->replay || model->silenced || model->fatal || model->faults) {
        return cli_fail(CLI_BAD_INPUT, "--target uses no model, so it takes no options for one");
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(Serial) serial = serial_open(target + strlen(SCHEME), &error);
    struct mac mac = {0};
    struct target_result result;
    if (serial) {
        struct link link = serial_link(serial);
        link.console = show_console;
        mac_identify(&mac, &link);
    }
    const bool played = serial && run_on_mac(playing, &mac, &result, &error);
    g_clear_error(&mac.client.error);
    if (!played) {
        return cli_fail(CLI_BAD_INPUT, "%s: %s", target, error->message);
    }

    const struct trace_header answers = target_trace_header(&mac, playing->trace);
    const enum cli_status status =
        result.jobs_differ || result.setback[0] || result.cut_short ? CLI_FAILED : CLI_OK;
    if (playing->as_json) {
        print_json(&mac, &answers, &result, status);
    } else {
        print_text(&mac, &answers, &result);
    }
    return status;
}
