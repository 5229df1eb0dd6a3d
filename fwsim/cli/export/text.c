/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The formats that are one file of text. */
#include "cli/export/formats.h"

#include "cli/cli.h"
#include "cli/staged-file.h"
#include "inspect/graph.h"
#include "inspect/job-text.h"
#include "inspect/perfetto.h"
#include "util/error.h"

typedef bool writer_fn(const struct export_request *request, FILE *file, GError **error);

static bool write_output(const struct export_request *request, writer_fn *write, GError **error)
{
    struct staged_file file;

    if (strcmp(request->output, "-") == 0) {
        /* main() checks the stream at exit. */
        return write(request, stdout, error);
    }
    if (!staged_file_open(&file, request->output, error)) {
        return false;
    }
    if (!write(request, file.stream, error)) {
        staged_file_discard(&file);
        return false;
    }
    return staged_file_commit(&file, error);
}

static bool write_perfetto(const struct export_request *request, FILE *file, GError **error)
{
    return perfetto_write(request->trace, file, error);
}

bool export_perfetto(const struct export_request *request, GError **error)
{
    return write_output(request, write_perfetto, error);
}

static bool write_graph(const struct export_request *request, FILE *file, GError **error)
{
    g_autoptr(Standpoint) standpoint =
        standpoint_reach(request->trace, request->at, request->job, error);
    return standpoint && graph_write(standpoint, request->structure, file, error);
}

bool export_graphviz(const struct export_request *request, GError **error)
{
    return trace_needs_memory(request->trace, "structures", error) &&
           write_output(request, write_graph, error);
}

/* A trace of one job needs no --job. */
static bool find_only_job(struct trace_reader *trace, uint64_t *job, GError **error)
{
    g_autoptr(Tour) tour = tour_new(trace, false);
    unsigned count = 0;

    while (count < 2 && tour_next(tour)) {
        if (tour->event.kind == EVENT_JOB_BEGIN) {
            *job = tour->job->number;
            count++;
        }
    }
    return tour_check(tour, error) &&
           (count == 1 || FAIL(error, "%s: it has %s", trace_path(trace),
                               count ? "several jobs; choose one with --job N" : "no job"));
}

static bool write_job(const struct export_request *request, FILE *file, GError **error)
{
    g_autofree char *warning = NULL;
    uint64_t job = request->job;
    const bool written = (job || find_only_job(request->trace, &job, error)) &&
                         job_text_write(request->trace, job, file, &warning, error);

    if (warning) {
        cli_say("warning: %s", warning);
    }
    return written;
}

bool export_job(const struct export_request *request, GError **error)
{
    return trace_needs_memory(request->trace, "job to export", error) &&
           write_output(request, write_job, error);
}
