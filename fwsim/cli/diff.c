/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim diff: what differs between two traces. */
#include "cli/commands.h"

#include <math.h>

#include "cli/name-set.h"
#include "completion/completion.h"
#include "inspect/diff/diff.h"
#include "inspect/diff/report.h"
#include "util/error.h"

enum {
    USUAL_LIMIT = 20
};

struct diff_arguments {
    char **only;
    char **ignore;
    char *job;
    char *limit;
    char *timing;
    gboolean strict, as_json;
};

static const char *name_aspect(unsigned aspect)
{
    return aspect_name(aspect);
}

static bool read_options(const struct diff_arguments *arguments, struct diff_options *options,
                         GError **error)
{
    g_auto(GStrv) jobs = g_strsplit(arguments->job ? arguments->job : "", ":", SIDES);
    uint64_t wanted = arguments->only ? 0 : UINT64_MAX;

    *options = (struct diff_options){.strict = arguments->strict};
    if (!cli_name_set("--only", arguments->only, name_aspect, ASPECT_COUNT, &wanted, error) ||
        !cli_name_set("--ignore", arguments->ignore, name_aspect, ASPECT_COUNT, &options->ignored,
                      error)) {
        return false;
    }
    options->ignored |= ~wanted;
    return cli_number("--job", jobs[0] ? jobs[0] : arguments->job, 1, UINT64_MAX, &options->jobs[0],
                      error) &&
           cli_number("--job", jobs[0] ? jobs[1] : NULL, 1, UINT64_MAX, &options->jobs[1], error);
}

static bool read_tolerance(const char *text, double *percent, GError **error)
{
    char *end = NULL;

    *percent = text ? g_ascii_strtod(text, &end) : INFINITY;
    return !text || (g_ascii_isdigit(*text) && (!*end || strcmp(end, "%") == 0)) ||
           FAIL(error, "--timing: '%s' is not a percentage", text);
}

static enum cli_status compare(char **paths, const struct diff_arguments *arguments)
{
    struct diff_report report = {.file = stdout,
                                 .limit = arguments->as_json ? UINT64_MAX : USUAL_LIMIT};
    struct diff_options options;
    g_autoptr(GError) error = NULL;
    const bool is_understood =
        read_options(arguments, &options, &error) &&
        cli_number("--limit", arguments->limit, 0, UINT64_MAX, &report.limit, &error) &&
        read_tolerance(arguments->timing, &report.tolerated_percent, &error);
    g_autoptr(TraceReader) first = is_understood ? trace_open_completed(paths[0], &error) : NULL;
    g_autoptr(TraceReader) second = first ? trace_open_completed(paths[1], &error) : NULL;
    g_autoptr(Comparison) comparison =
        second ? diff_traces((struct trace_reader *[]){first, second}, &options, &error) : NULL;

    if (!comparison) {
        return cli_refuse(error);
    }
    report.comparison = comparison;
    (arguments->as_json ? diff_report_put_json : diff_report_print)(&report);
    return diff_report_is_equal(&report) ? CLI_OK : CLI_FAILED;
}

enum cli_status command_diff(int argc, char **argv)
{
    struct diff_arguments arguments = {0};
    const GOptionEntry entries[] = {
        CLI_LIST("only", &arguments.only, "ASPECT,...", "Compare only these"),
        CLI_LIST("ignore", &arguments.ignore, "ASPECT,...", "Leave these out"),
        CLI_VALUE("job", &arguments.job, "N[:M]", "Only job N of A, with its match or job M of B"),
        CLI_FLAG("strict", &arguments.strict, "Count addresses, slots, polls and doorbells too"),
        CLI_VALUE("timing", &arguments.timing, "PERCENT",
                  "Fail if a job lasts that much longer in either"),
        CLI_VALUE("limit", &arguments.limit, "N", "List that many differences of each aspect"),
        CLI_FLAG("json", &arguments.as_json, "Print JSON"),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(
            &argc, &argv, "A B",
            "Compares two traces by job and object. Exits with 1 if they differ.\n\n"
            "An ASPECT is registers, messages, mappings, structures, jobs, inputs, outputs,\n"
            "unexplained or reports.",
            entries)) {
        return CLI_BAD_INPUT;
    }
    return argc == 1 + SIDES ? compare(argv + 1, &arguments) : cli_expected("two traces");
}
