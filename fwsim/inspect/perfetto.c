/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/perfetto.h"

#include <inttypes.h>

#include "inspect/event-text.h"
#include "inspect/message.h"
#include "inspect/text.h"
#include "util/json-stream.h"

/* The format's threads. Each engine has one, after these. */
enum track {
    TRACK_HOST = 1,
    TRACK_FIRMWARE,
    TRACK_REPORTS,
    TRACK_FIRST_ENGINE,
};

enum {
    PROCESS = 1
};

/* Leaves the object open. Times are in microseconds. */
static void open_event(struct json_stream *json, const char *phase, const char *name,
                       const char *category, unsigned track, uint64_t time_ns)
{
    json_open_object(json, NULL);
    json_put_text(json, "ph", phase);
    json_put_text(json, "name", name);
    json_put_text(json, "cat", category);
    json_put_number(json, "pid", PROCESS);
    json_put_number(json, "tid", track);
    json_put_thousandths(json, "ts", time_ns);
}

static void write_name(struct json_stream *json, const char *what, unsigned track, const char *name)
{
    open_event(json, "M", what, "__metadata", track, 0);
    json_open_object(json, "args");
    json_put_text(json, "name", name);
    json_close_object(json);
    json_close_object(json);
}

static void write_names(struct json_stream *json, const struct chip *chip)
{
    g_autofree char *process = g_strdup_printf("GPU (%s)", chip->name);

    write_name(json, "process_name", 0, process);
    write_name(json, "thread_name", TRACK_HOST, "host");
    write_name(json, "thread_name", TRACK_FIRMWARE, "firmware");
    write_name(json, "thread_name", TRACK_REPORTS, "reports and faults");
    for (enum engine engine = 0; engine < ENGINE_COUNT; engine++) {
        write_name(json, "thread_name", TRACK_FIRST_ENGINE + engine, engine_name(engine));
    }
}

/* These may overlap, so each gets a row of its own. */
static void write_queued(struct json_stream *json, const struct tour_job *job, uint64_t since_ns)
{
    const uint64_t times_ns[] = {MIN(since_ns, job->begin_ns), job->begin_ns};

    for (size_t i = 0; i < G_N_ELEMENTS(times_ns); i++) {
        open_event(json, i ? "e" : "b", "queued", "queue", TRACK_HOST, times_ns[i]);
        json_put_number(json, "id", job->begin_event);
        json_open_object(json, "args");
        json_put_number(json, "job", job->number);
        json_close_object(json);
        json_close_object(json);
    }
}

static void write_job(struct json_stream *json, const struct tour_job *job)
{
    g_autofree char *name = g_strdup_printf("job %" PRIu64, job->number);
    g_autoptr(GString) kind = g_string_new(NULL);
    struct time_span span;

    append_job_kind(kind, &job->parameters);
    if (tour_job_publication(job)) {
        write_queued(json, job, tour_job_publication(job)->time_ns);
    }
    for (enum engine engine = 0; engine < ENGINE_COUNT; engine++) {
        if (!tour_job_span(job, engine, &span)) {
            continue;
        }
        open_event(json, "X", name, "job", TRACK_FIRST_ENGINE + engine, span.start_ns);
        json_put_thousandths(json, "dur", span.end_ns - span.start_ns);
        json_open_object(json, "args");
        json_put_number(json, "job", job->number);
        json_put_text(json, "kind", kind->str);
        json_put_text(json, "result", tour_job_result(job));
        json_put_number(json, "context", job->context);
        json_put_hex(json, "work", job->works[engine].subject.address);
        json_put_number(json, "bytes_read", job->bytes_read);
        json_put_number(json, "bytes_written", job->bytes_written);
        json_close_object(json);
        json_close_object(json);
    }
}

/* 0 for an event that the timeline leaves out. */
static unsigned track_of(const struct tour *tour)
{
    struct message_view message;

    if (message_of_event(&tour->event, &message)) {
        return message.to_firmware ? TRACK_HOST : TRACK_FIRMWARE;
    }
    switch (event_group(tour->chip, &tour->event)) {
    case GROUP_BOOT:
        return TRACK_FIRMWARE;
    case GROUP_REPORT:
    case GROUP_FAULT:
        return TRACK_REPORTS;
    default:
        return tour->event.kind == EVENT_HEAP ? TRACK_FIRST_ENGINE + ENGINE_TILER : 0;
    }
}

static void write_instant(struct json_stream *json, struct tour *tour, unsigned track)
{
    const struct event_style *style = event_style(tour->event.kind);
    g_autoptr(GString) name = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    struct message_view message;

    if (message_of_event(&tour->event, &message)) {
        message_append_meaning(name, tour->chip, &message);
    }
    event_append_text(text, tour);
    open_event(json, "i", name->len ? name->str : style->name, event_group_name(style->group),
               track, tour->event.time_ns);
    json_put_text(json, "s", "t");
    json_open_object(json, "args");
    json_put_number(json, "event", tour->number);
    json_put_text(json, "text", text->str);
    json_close_object(json);
    json_close_object(json);
}

bool perfetto_write(struct trace_reader *trace, FILE *file, GError **error)
{
    g_autoptr(Tour) tour = tour_new(trace, true);
    struct json_stream json = {.file = file};

    json_open_object(&json, NULL);
    json_put_text(&json, "displayTimeUnit", "ns");
    json_open_array(&json, "traceEvents");
    write_names(&json, tour->chip);
    while (!ferror(file) && tour_next(tour)) {
        const unsigned track = track_of(tour);
        if (track) {
            write_instant(&json, tour, track);
        } else if (tour->job && tour->job->end_event) {
            write_job(&json, tour->job);
        }
    }
    for (const GList *link = tour->running.head; link; link = link->next) {
        write_job(&json, link->data);
    }
    json_close_array(&json);
    json_close_object(&json);
    return tour_check(tour, error);
}
