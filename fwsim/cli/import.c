/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim import: makes a trace of what other tools have captured. */
#include "cli/commands.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/derived-trace.h"
#include "cli/json.h"
#include "cli/whole-file.h"
#include "import/log.h"
#include "m1n1/snapshot.h"
#include "util/error.h"

struct import {
    const char *input;
    char *output;
    char *firmware_build;
    gboolean as_json;
    struct log_options log;
};

static bool open_output(const struct import *import, struct trace_header *header,
                        struct derived_trace *trace, GError **error)
{
    const size_t room = sizeof(header->firmware_build);
    if (import->firmware_build &&
        g_strlcpy(header->firmware_build, import->firmware_build, room) >= room) {
        return FAIL(error, "--firmware-build: a trace has room for %zu bytes", room - 1);
    }
    return derived_trace_open(trace, import->output, import->input, header, error);
}

static JsonBuilder *begin_json(const char *format, const struct trace_header *header)
{
    JsonBuilder *json = json_builder_begin_object(json_builder_new());
    cli_json_string(json, "format", format);
    cli_json_string(json, "chip", header->chip->name);
    cli_json_bool(json, "has_memory", header->sees & TRACE_SEES_HOST_WRITES);
    return json;
}

static bool import_snapshot(const struct import *import, const char *folder, GError **error)
{
    g_autoptr(Snapshot) snapshot = snapshot_open(folder, error);
    if (!snapshot) {
        return false;
    }
    if (snapshot_has_file(snapshot, import->output)) {
        return FAIL(error, "%s is part of the snapshot, and would be overwritten", import->output);
    }
    struct trace_header header = *snapshot_header(snapshot);
    if (import->log.chip && import->log.chip != header.chip) {
        return FAIL(error, "--chip: %s is a snapshot of the %s", folder, header.chip->name);
    }
    g_auto(DerivedTrace) trace = {0};
    uint64_t pages;
    if (!open_output(import, &header, &trace, error) ||
        !snapshot_import(snapshot, trace.writer, &pages, error) ||
        !derived_trace_commit(&trace, error)) {
        return false;
    }

    if (import->as_json) {
        g_autoptr(JsonBuilder) json = begin_json("m1n1-snapshot", &header);
        cli_json_number(json, "pages", pages);
        cli_json_print(json_builder_end_object(json));
    } else {
        printf("%s: m1n1-snapshot of the %s; %" PRIu64 " pages\n", import->input, header.chip->name,
               pages);
    }
    return true;
}

static void print_log_as_json(const struct log_summary *summary, const struct trace_header *header)
{
    g_autoptr(JsonBuilder) json = begin_json(log_format_name(summary->format), header);
    cli_json_bool(json, "chip_assumed", !summary->chip);
    cli_json_number(json, "lines", summary->lines);
    cli_json_number(json, "skipped", summary->skipped);
    if (summary->skipped) {
        cli_json_number(json, "first_skipped", summary->first_skipped);
    }
    cli_json_number(json, "events", summary->events);
    cli_json_number(json, "messages", summary->messages);
    cli_json_number(json, "foreign_messages", summary->foreign_messages);
    cli_json_print(json_builder_end_object(json));
}

static void print_log_as_text(const struct import *import, const struct log_summary *summary,
                              const struct trace_header *header)
{
    printf("%s: %s; %" PRIu64 " events, %" PRIu64 " of them messages; %" PRIu64 " of %" PRIu64
           " lines skipped",
           import->input, log_format_name(summary->format), summary->events, summary->messages,
           summary->skipped, summary->lines);
    if (summary->skipped) {
        printf(", the first at line %" PRIu64, summary->first_skipped);
    }
    putchar('\n');
    if (summary->foreign_messages) {
        printf("Messages that are not known to be the GPU's: %" PRIu64 ".\n",
               summary->foreign_messages);
    }
    if (!summary->chip) {
        printf("It does not name its chip, so it is read as the %s's; see --chip.\n",
               header->chip->name);
    }
    puts("A log has no memory image: it can be shown and compared, but not replayed.");
}

static bool import_log(const struct import *import, GError **error)
{
    g_autoptr(GBytes) file = whole_file_read(import->input, LOG_SIZE_LIMIT, error);
    g_autoptr(GBytes) text = file ? log_decode(file, error) : NULL;
    struct log_summary summary;
    if (!text) {
        if (file) {
            g_prefix_error(error, "%s: ", import->input);
        }
        return false;
    }
    if (!log_survey(text, &import->log, &summary)) {
        return FAIL(error,
                    "%s: no line of it%s is from an m1n1 hypervisor log or the mailbox history of "
                    "a macOS panic report, and it is not a snapshot's folder",
                    import->input, import->log.tracer ? " that --tracer selects" : "");
    }

    struct trace_header header = log_trace_header(&summary);
    g_auto(DerivedTrace) trace = {0};
    if (!open_output(import, &header, &trace, error)) {
        return false;
    }
    log_write(text, &import->log, &summary, trace.writer);
    if (!derived_trace_commit(&trace, error)) {
        return false;
    }
    if (import->as_json) {
        print_log_as_json(&summary, &header);
    } else {
        print_log_as_text(import, &summary, &header);
    }
    return true;
}

static bool import_any(const struct import *import, GError **error)
{
    g_autofree char *name = g_path_get_basename(import->input);
    g_autofree char *parent = g_path_get_dirname(import->input);
    if (g_file_test(import->input, G_FILE_TEST_IS_DIR)) {
        return import_snapshot(import, import->input, error);
    }
    return strcmp(name, SNAPSHOT_MANIFEST) == 0 ? import_snapshot(import, parent, error)
                                                : import_log(import, error);
}

enum cli_status command_import(int argc, char **argv)
{
    struct import import = {0};
    const char *chip = NULL;
    const char *counter_hz = NULL;
    const GOptionEntry entries[] = {
        CLI_OUTPUT(&import.output, "TRACE", "Write this trace"),
        CLI_VALUE("chip", &chip, "CHIP", "The chip that a log is of"),
        CLI_VALUE("firmware-build", &import.firmware_build, "TEXT",
                  "The firmware that it was captured on, as in mBoot-18000.161.9"),
        CLI_VALUE("tracer", &import.log.tracer, "TEXT",
                  "Take only the hypervisor tracers with this in their name"),
        CLI_VALUE("counter-hz", &counter_hz, "N", "The rate of a log's timestamps"),
        CLI_FLAG("json", &import.as_json, "Print JSON"),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(&argc, &argv, "INPUT -o TRACE",
                   "Makes a trace of an m1n1 snapshot folder, an m1n1 hypervisor log or the "
                   "mailbox history in a macOS panic report.",
                   entries)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2 || !import.output) {
        return cli_expected("one input and -o TRACE");
    }
    import.input = argv[1];

    g_autoptr(GError) error = NULL;
    const bool done =
        (!chip || cli_chip(chip, &import.log.chip, &error)) &&
        cli_number("--counter-hz", counter_hz, 1, UINT64_MAX, &import.log.counter_hz, &error) &&
        import_any(&import, &error);
    return done ? CLI_OK : cli_refuse(error);
}
