/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Memory at a moment, and the events that made it so. */
#include "inspect/show/show.h"

#include <inttypes.h>

#include "inspect/show/event-line.h"
#include "inspect/show/location.h"
#include "inspect/text.h"
#include "util/error.h"

enum {
    USUAL_DUMP_SIZE = 256,
    BYTES_PER_LINE = 16,
};

/* The bytes that the user named, and where they lie. */
struct stretch {
    struct location location;
    uint64_t event;
    GByteArray *bytes;
    GArray *ranges; /* struct fwsim_range: physical, a page each at most */
};

static bool read_stretch(struct stretch *stretch, const struct tour *tour, GError **error)
{
    struct location part = stretch->location;
    struct fwsim_range range;

    g_byte_array_set_size(stretch->bytes, (guint)part.size);
    for (uint64_t done = 0; done < part.size; done += range.size, part.address += range.size) {
        enum mmu_result result = location_translate(tour->image, part, &range.base);
        range.size = size_within_page(part.address, part.size - done);
        if (result == MMU_OK && !ram_read(trace_image_ram(tour->image), range.base,
                                          stretch->bytes->data + done, range.size)) {
            result = MMU_NO_MEMORY;
        }
        if (result != MMU_OK) {
            g_autoptr(GString) name = g_string_new(NULL);
            location_append_text(name, part);
            return FAIL(error, "%s: after event %" PRIu64 ", %s is %s", trace_path(tour->trace),
                        stretch->event, name->str,
                        result == MMU_NO_MEMORY ? "not in memory that the trace holds"
                                                : mmu_result_text(result));
        }
        g_array_append_val(stretch->ranges, range);
    }
    return tour_check(tour, error);
}

static bool find_stretch(const struct show_request *request, uint64_t usual_size,
                         struct stretch *stretch, GError **error)
{
    struct location *location = &stretch->location;

    if (!trace_needs_memory(request->trace, "bytes to show", error)) {
        return false;
    }
    g_autoptr(Standpoint) standpoint =
        standpoint_reach(request->trace, request->at, request->job, error);
    if (!standpoint || !location_find(request->address, standpoint, location, error)) {
        return false;
    }
    stretch->event = standpoint->event;
    location->size = request->size    ? request->size
                     : location->size ? location->size
                                      : size_within_page(location->address, usual_size);
    return read_stretch(stretch, standpoint->tour, error);
}

static void begin_report(const struct show_request *request, const struct stretch *stretch,
                         struct json_stream *json)
{
    const uint64_t physical = g_array_index(stretch->ranges, struct fwsim_range, 0).base;
    g_autoptr(GString) name = g_string_new(NULL);

    if (request->as_json) {
        json_open_object(json, NULL);
        json_put_number(json, "event", stretch->event);
        json_put_hex(json, "address", stretch->location.address);
        json_put_hex(json, "physical", physical);
        json_put_number(json, "size", stretch->bytes->len);
        return;
    }
    location_append_text(name, stretch->location);
    if (stretch->location.space != SPACE_PHYSICAL) {
        g_string_append_printf(name, " (physical 0x%" PRIx64 ")", physical);
    }
    fprintf(request->file, "After event %" PRIu64 ": %u byte%s at %s\n", stretch->event,
            stretch->bytes->len, stretch->bytes->len == 1 ? "" : "s", name->str);
}

bool show_memory(const struct show_request *request, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(struct fwsim_range));
    g_autoptr(GString) text = g_string_new(NULL);
    struct stretch stretch = {.bytes = bytes, .ranges = ranges};
    struct json_stream json = {.file = request->file};

    if (!find_stretch(request, USUAL_DUMP_SIZE, &stretch, error)) {
        return false;
    }
    begin_report(request, &stretch, &json);
    if (request->as_json) {
        append_hex(text, bytes->data, bytes->len, "");
        json_put_text(&json, "bytes", text->str);
        json_close_object(&json);
        return true;
    }
    for (guint at = 0; at < bytes->len; at += BYTES_PER_LINE) {
        append_hex(g_string_truncate(text, 0), bytes->data + at,
                   MIN(bytes->len - at, BYTES_PER_LINE), " ");
        fprintf(request->file, "0x%" PRIx64 " %s\n", stretch.location.address + at, text->str);
    }
    return true;
}

struct history {
    const struct stretch *stretch;
    uint8_t *bytes; /* as the events so far have left them */
    uint64_t last_write;
    uint64_t last_change;
};

static void note_store(struct history *history, struct tour *tour)
{
    const struct event *event = &tour->event;
    const bool is_register =
        event->kind == EVENT_REGISTER_WRITE && event->access.size <= sizeof(event->access.value);
    struct fwsim_range store = {event->access.address, event->access.size};
    uint8_t *known = history->bytes;

    if (!is_register) {
        store.size = trace_event_stores(event, &store.base) ? tour->bytes.size : 0;
    }
    for (guint i = 0; store.size > 0 && i < history->stretch->ranges->len; i++) {
        const struct fwsim_range range =
            g_array_index(history->stretch->ranges, struct fwsim_range, i);
        const uint64_t start = MAX(range.base, store.base);
        const uint64_t end = MIN(range.base + range.size, store.base + store.size);
        if (start < end) {
            const uint8_t *stored =
                is_register ? (const uint8_t *)&event->access.value : tour_bytes(tour);
            history->last_write = tour->number;
            if (memcmp(known + (start - range.base), stored + (start - store.base), end - start) !=
                0) {
                history->last_change = tour->number;
                memcpy(known + (start - range.base), stored + (start - store.base), end - start);
            }
        }
        known += range.size;
    }
}

static bool find_history(struct trace_reader *trace, struct history *history, GError **error)
{
    g_autoptr(Tour) tour = tour_new(trace, false);

    while (tour->number < history->stretch->event && tour_next(tour)) {
        note_store(history, tour);
    }
    return tour_check(tour, error);
}

static bool print_history(const struct show_request *request, const struct history *history,
                          struct json_stream *json, GError **error)
{
    const struct {
        uint64_t event;
        const char *key, *title, *none;
    } answers[] = {
        {history->last_change, "last_change", "Last changed by", "Always zero so far"},
        {history->last_write, "last_write", "Last written by", "Never written so far"},
    };
    g_autoptr(Tour) tour = tour_new(request->trace, false);

    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        while (tour->number < answers[i].event && tour_next(tour)) {
        }
        if (request->as_json && answers[i].event) {
            event_put_json(json, answers[i].key, tour, NULL);
        } else if (request->as_json) {
            json_put_text(json, answers[i].key, NULL);
        } else if (answers[i].event) {
            fprintf(request->file, "%s ", answers[i].title);
            event_print_line(request->file, tour, NULL);
        } else {
            fprintf(request->file, "%s\n", answers[i].none);
        }
    }
    return tour_check(tour, error);
}

bool show_writer(const struct show_request *request, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(struct fwsim_range));
    struct stretch stretch = {.bytes = bytes, .ranges = ranges};
    struct json_stream json = {.file = request->file};

    if (!find_stretch(request, 1, &stretch, error)) {
        return false;
    }
    /* Memory starts as zeros, and this report does not print the bytes. */
    struct history history = {&stretch, .bytes = memset(bytes->data, 0, bytes->len)};
    if (!find_history(request->trace, &history, error)) {
        return false;
    }
    begin_report(request, &stretch, &json);
    const bool whole = print_history(request, &history, &json, error);
    if (request->as_json) {
        json_close_object(&json);
    } else if (!history.last_write && stretch.location.space == SPACE_PHYSICAL) {
        fputs("For a GPU address, add --job N or write gpu:CONTEXT:ADDRESS\n", request->file);
    }
    return whole;
}
