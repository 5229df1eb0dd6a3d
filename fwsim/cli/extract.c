/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim extract: one job of a trace, as a trace that stands alone. */
#include "cli/commands.h"

#include "cli/derived-trace.h"
#include "cli/progress.h"
#include "completion/completion.h"
#include "play/extract.h"

static void show_progress(double part)
{
    progress_show("%.0f%% read", 100 * part);
}

static bool extract(const char *input, uint64_t job, const char *output, GError **error)
{
    g_autoptr(TraceReader) trace = trace_open_completed(input, error);
    if (!trace) {
        return false;
    }
    const struct trace_header header = extract_header(trace);
    g_auto(DerivedTrace) derived = {0};
    return derived_trace_open(&derived, output, input, &header, error) &&
           extract_job(trace, job, derived.writer, progress_is_shown() ? show_progress : NULL,
                       error) &&
           derived_trace_commit(&derived, error);
}

enum cli_status command_extract(int argc, char **argv)
{
    const char *job_text = NULL;
    const char *output = NULL;
    const GOptionEntry options[] = {
        CLI_VALUE("job", &job_text, "N", "The job, as 'agxsim show' numbers it"),
        CLI_OUTPUT(&output, "OUT", "The trace to write"),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(&argc, &argv, "TRACE --job N -o OUT", "Makes one job a trace that stands alone.",
                   options)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2 || !job_text || !output) {
        return cli_expected("one trace, --job and -o");
    }

    g_autoptr(GError) error = NULL;
    uint64_t job = 0;
    const bool done = cli_number("--job", job_text, 1, UINT64_MAX, &job, &error) &&
                      extract(argv[1], job, output, &error);
    progress_erase();
    return done ? CLI_OK : cli_refuse(error);
}
