/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim complete: works out, once, what a trace from agx-record does not say. */
#include "cli/commands.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/derived-trace.h"
#include "cli/json.h"
#include "cli/progress.h"
#include "completion/completion.h"
#include "util/error.h"

#define CAUSES_SHOWN 20

struct grades {
    uint64_t counts[GRADE_COUNT];
    JsonBuilder *json; /* inside an array; or NULL */
};

static const char *const grade_names[GRADE_COUNT] = {"exact", "coarse", "unusable"};

static void note_grade(void *opaque, uint64_t job, enum job_grade grade, const char *cause)
{
    struct grades *grades = opaque;

    grades->counts[grade]++;
    progress_show("job %" PRIu64, job);
    if (cause && grades->json) {
        json_builder_begin_object(grades->json);
        cli_json_number(grades->json, "job", job);
        cli_json_string(grades->json, "grade", grade_names[grade]);
        cli_json_string(grades->json, "cause", cause);
        json_builder_end_object(grades->json);
    } else if (cause && grades->counts[grade] <= CAUSES_SHOWN) {
        progress_erase();
        printf("job %" PRIu64 " is %s: %s\n", job, grade_names[grade], cause);
    }
}

static void print_counts(const struct grades *grades)
{
    if (!grades->json) {
        printf("%" PRIu64 " jobs are exact, %" PRIu64 " coarse and %" PRIu64 " unusable\n",
               grades->counts[GRADE_EXACT], grades->counts[GRADE_COARSE],
               grades->counts[GRADE_UNUSABLE]);
        return;
    }
    json_builder_end_array(grades->json);
    for (enum job_grade grade = 0; grade < GRADE_COUNT; grade++) {
        cli_json_number(grades->json, grade_names[grade], grades->counts[grade]);
    }
    json_builder_end_object(grades->json);
    cli_json_print(grades->json);
}

static bool complete(const char *input, const char *output, struct grades *grades, GError **error)
{
    g_autoptr(TraceReader) trace = trace_open(input, error);
    if (!trace) {
        return false;
    }
    if (!trace_needs_completing(trace_header(trace))) {
        return FAIL(error, "%s: only a trace as agx-record wrote it needs completing", input);
    }
    const struct trace_header header = completed_header(trace_header(trace));
    const struct completion_observer observer = {grades, note_grade};
    g_auto(DerivedTrace) completed = {0};
    return derived_trace_open(&completed, output, input, &header, error) &&
           trace_complete(trace, completed.writer, &observer, error) &&
           derived_trace_commit(&completed, error);
}

enum cli_status command_complete(int argc, char **argv)
{
    const char *output = NULL;
    gboolean as_json = FALSE;
    const GOptionEntry options[] = {
        CLI_OUTPUT(&output, "OUT", "The trace to write"),
        CLI_FLAG("json", &as_json, "Print JSON"),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(
            &argc, &argv, "TRACE -o OUT",
            "Executes the jobs of a trace from agx-record, to find what each read and wrote.",
            options)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2 || !output) {
        return cli_expected("one trace and -o OUT");
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(JsonBuilder) json = as_json ? json_builder_new() : NULL;
    struct grades grades = {.json = json};
    if (json) {
        json_builder_begin_array(
            json_builder_set_member_name(json_builder_begin_object(json), "causes"));
    }
    const bool done = complete(argv[1], output, &grades, &error);
    progress_erase();
    if (!done) {
        return cli_refuse(error);
    }
    print_counts(&grades);
    return CLI_OK;
}
