/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/show/event-line.h"

#include <inttypes.h>

#include "inspect/event-text.h"

#define NANOSECONDS_PER_SECOND UINT64_C(1000000000)
#define PUBLISHED "published"

void print_time(FILE *file, uint64_t time_ns)
{
    fprintf(file, "%4" PRIu64 ".%09" PRIu64, time_ns / NANOSECONDS_PER_SECOND,
            time_ns % NANOSECONDS_PER_SECOND);
}

void timeline_print_heading(FILE *file)
{
    fprintf(file, "%8s %14s  %s\n", "event", "seconds", "kind");
}

static void print_line(FILE *file, const struct tour *tour, const char *kind, const GString *text)
{
    fprintf(file, "%8" PRIu64 " ", tour->number);
    print_time(file, tour->event.time_ns);
    fprintf(file, "  %-*s%s\n", text->len ? 16 : 0, kind, text->str);
}

static bool append_label(GString *text, const struct tour *tour, const struct labels *labels)
{
    const struct event *event = &tour->event;
    const bool has_address =
        event->kind == EVENT_HOST_WRITE || event->kind == EVENT_FIRMWARE_WRITE ||
        event->kind == EVENT_REGISTER_READ || event->kind == EVENT_REGISTER_WRITE;

    /* Each of these kinds starts with a physical address. */
    return labels && has_address && labels_append(labels, tour->chip, event->words[0], text);
}

void event_print_line(FILE *file, struct tour *tour, const struct labels *labels)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) label = g_string_new(NULL);

    event_append_text(text, tour);
    if (append_label(label, tour, labels)) {
        g_string_append_printf(text, "  %s", label->str);
    }
    print_line(file, tour, event_style(tour->event.kind)->name, text);
}

static void open_event(struct json_stream *json, const char *key, const struct tour *tour,
                       const char *kind, const GString *text)
{
    json_open_object(json, key);
    json_put_number(json, "event", tour->number);
    json_put_number(json, "time_ns", tour->event.time_ns);
    json_put_text(json, "kind", kind);
    json_put_text(json, "text", text->str);
}

void event_put_json(struct json_stream *json, const char *key, struct tour *tour,
                    const struct labels *labels)
{
    const struct event_style *style = event_style(tour->event.kind);
    g_autoptr(GString) text = g_string_new(NULL);

    event_append_text(text, tour);
    open_event(json, key, tour, style->name, text);
    for (size_t i = 0; i < EVENT_WORDS && style->words[i]; i++) {
        if (*style->words[i] == '*') {
            json_put_hex(json, style->words[i] + 1, tour->event.words[i]);
        } else {
            json_put_number(json, style->words[i], tour->event.words[i]);
        }
    }
    if (tour->bytes.size > 0) {
        json_put_number(json, "bytes", tour->bytes.size);
    }
    if (append_label(g_string_truncate(text, 0), tour, labels)) {
        json_put_text(json, "place", text->str);
    }
    json_close_object(json);
}

void publication_print_line(FILE *file, const struct tour *tour,
                            const struct publication *publication)
{
    g_autoptr(GString) text = g_string_new(NULL);
    publication_append_text(text, tour, publication);
    print_line(file, tour, PUBLISHED, text);
}

void publication_put_json(struct json_stream *json, const struct tour *tour,
                          const struct publication *publication)
{
    g_autoptr(GString) text = g_string_new(NULL);

    publication_append_text(text, tour, publication);
    open_event(json, NULL, tour, PUBLISHED, text);
    json_put_text(json, "type", tour->chip->structs[publication->subject.type].name);
    json_put_hex(json, "address", publication->subject.address);
    json_close_object(json);
}
