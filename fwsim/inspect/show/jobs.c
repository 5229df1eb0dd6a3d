/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/show/show.h"

#include <inttypes.h>

#include "inspect/show/event-line.h"
#include "inspect/text.h"

static void put_job(struct json_stream *json, const struct tour_job *job)
{
    const struct publication *publication = tour_job_publication(job);

    json_open_object(json, NULL);
    json_put_number(json, "job", job->number);
    json_put_text(json, "kind", tour_job_is_render(job) ? "render" : "compute");
    if (tour_job_is_render(job)) {
        json_put_number(json, "width", job->parameters.pass[PASS_WIDTH]);
        json_put_number(json, "height", job->parameters.pass[PASS_HEIGHT]);
    }
    json_put_text(json, "result", tour_job_result(job));
    json_put_number(json, "context", job->context);
    if (publication) {
        json_put_number(json, "published_ns", publication->time_ns);
    }
    json_put_number(json, "begin_event", job->begin_event);
    json_put_number(json, "begin_ns", job->begin_ns);
    if (job->end_event) {
        json_put_number(json, "end_event", job->end_event);
        json_put_number(json, "duration_ns", job->duration_ns);
    }
    json_put_number(json, "bytes_read", job->bytes_read);
    json_put_number(json, "bytes_written", job->bytes_written);
    json_put_bool(json, "has_frame", job->has_image);
    json_close_object(json);
}

static void print_job(FILE *file, const struct tour_job *job)
{
    g_autoptr(GString) kind = g_string_new(NULL);
    g_autoptr(GString) duration = g_string_new(NULL);

    append_job_kind(kind, &job->parameters);
    if (job->end_event) {
        append_duration(duration, job->duration_ns);
    }
    fprintf(file, "%7" PRIu64 "  %-17s %7" PRIu64 " ", job->number, kind->str, job->context);
    print_time(file, job->begin_ns);
    fprintf(file, " %11s %10" PRIu64 " %10" PRIu64 "  %s\n", duration->str, job->bytes_read,
            job->bytes_written, tour_job_result(job));
}

/* Returns the number of lines that it took. */
static unsigned list_job(const struct show_request *request, struct json_stream *json,
                         const struct tour_job *job)
{
    if (request->job && request->job != job->number) {
        return 0;
    }
    if (request->as_json) {
        put_job(json, job);
    } else {
        print_job(request->file, job);
    }
    return 1;
}

bool show_jobs(const struct show_request *request, GError **error)
{
    g_autoptr(Tour) tour = tour_new(request->trace, request->as_json);
    struct json_stream json = {.file = request->file};
    const uint64_t limit = request->job ? 1 : request->limit ? request->limit : UINT64_MAX;
    uint64_t lines = 0;

    if (request->as_json) {
        json_open_object(&json, NULL);
        json_open_array(&json, "jobs");
    } else {
        fprintf(request->file, "%7s  %-17s %7s %14s %11s %10s %10s  %s\n", "job", "kind", "context",
                "begins", "lasts", "reads", "writes", "result");
    }
    while (lines < limit && !ferror(request->file) && tour_next(tour)) {
        if (tour->job && tour->job->end_event) {
            lines += list_job(request, &json, tour->job);
        }
    }
    for (const GList *link = tour->running.head; link && lines < limit; link = link->next) {
        lines += list_job(request, &json, link->data);
    }
    if (request->as_json) {
        json_close_array(&json);
        json_close_object(&json);
    }
    return tour_check(tour, error) && (lines > 0 || !request->job ||
                                       fail_for_missing_job(request->trace, request->job, error));
}
