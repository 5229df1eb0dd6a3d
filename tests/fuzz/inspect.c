/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * show, diff, export and view on hostile traces. Random events would never add up to a structure,
 * so the input damages a real recording: a byte chooses it, a byte the command, and edits follow.
 */
#include <stdio.h>
#include <unistd.h>

#include "inspect/album.h"
#include "inspect/diff/diff.h"
#include "inspect/diff/report.h"
#include "inspect/graph.h"
#include "inspect/job-text.h"
#include "inspect/perfetto.h"
#include "inspect/show/show.h"
#include "lib/job-recording.h"
#include "lib/played.h"
#include "lib/scratch.h"
#include "trace/writer.h"

enum edit_kind {
    EDIT_DROP,
    EDIT_SET_WORD,
    EDIT_SET_KIND,
    EDIT_POKE,
    EDIT_POKE_POINTER,
    EDIT_INSERT,
    EDIT_KIND_COUNT,
};

struct __attribute__((packed)) edit {
    uint8_t skip; /* events to copy first */
    uint8_t kind;
    uint16_t where;
    uint8_t bytes[12];
};

static struct trace_reader *open_original(enum fwsim_chip chip)
{
    static struct trace_reader *originals[2];

    if (!originals[chip]) {
        g_autofree char *path = scratch_path("original");
        g_autofree char *compute = played_read("tests/data/format-1-compute.job");
        g_autofree char *render = played_read("tests/data/format-1-render.job");
        record_jobs(&(struct fwsim_config){.chip = chip, .record_path = path},
                    (const char *const[]){compute, render, NULL});
        originals[chip] = trace_open(path, NULL);
        unlink(path);
    }
    return originals[chip];
}

/* Returns false if the event is to be left out. `bytes` is a copy of its own. */
static bool apply(const struct edit *edit, struct trace_writer *writer, struct event *event,
                  uint8_t *bytes, size_t size)
{
    const uint8_t *start = edit->bytes;
    const uint64_t value = load_le(edit->bytes, sizeof(value));
    size_t at = size ? edit->where % size : 0;
    uint64_t clock_ns = 0;
    struct event inserted;

    switch (edit->kind % EDIT_KIND_COUNT) {
    case EDIT_DROP:
        return false;
    case EDIT_SET_WORD:
        event->words[edit->where % EVENT_WORDS] ^= value;
        break;
    case EDIT_SET_KIND:
        event->kind = edit->where % EVENT_ORIGIN;
        break;
    case EDIT_POKE_POINTER:
        /* Most bytes are zeros that nothing reads. */
        while (at < size && !bytes[at]) {
            at++;
        }
        /* fall through */
    case EDIT_POKE:
        for (size_t i = 0; i < sizeof(value) && at + i < size; i++) {
            bytes[at + i] ^= edit->bytes[i];
        }
        break;
    default:
        if (trace_decode_event(&start, start + sizeof(edit->bytes), &clock_ns, &inserted)) {
            inserted.time_ns = event->time_ns;
            trace_write(writer, &inserted);
        }
    }
    return true;
}

static void write_damaged(struct trace_reader *original, uint8_t flags, const struct edit *edits,
                          size_t count, const char *path)
{
    static uint8_t bytes[FWSIM_PAGE_SIZE];
    g_autoptr(Tour) tour = tour_new(original, false);
    struct trace_header header = *trace_header(original);
    unsigned skipped = 0;

    header.recorder = flags & (TRACE_BY_DRIVER | TRACE_SERIAL | TRACE_COVERS_BOOT);
    header.init_data = header.recorder ? UINT64_C(0xfffffc2000000000) : 0;
    header.sees &= ~(flags & TRACE_SEES_HOST_WRITES);
    struct trace_writer *writer = trace_writer_new(path, &header, NULL);
    g_assert(writer);
    while (tour_next(tour)) {
        struct event event = tour->event;
        const size_t size = MIN(tour->bytes.size, sizeof(bytes));
        bool is_kept = true;
        memcpy(bytes, tour_bytes(tour), size);
        for (; count > 0 && edits->skip <= skipped; edits++, count--, skipped = 0) {
            is_kept &= apply(edits, writer, &event, bytes, size);
        }
        skipped++;
        if (is_kept && (event.kind != EVENT_HOST_PAGE || size == sizeof(bytes))) {
            trace_write_bytes(writer, &event, bytes, size);
        }
    }
    trace_writer_close(writer, NULL);
}

static bool compare(const struct show_request *request, struct trace_reader *original,
                    GError **error)
{
    struct trace_reader *const traces[SIDES] = {request->trace,
                                                request->job == 1 ? request->trace : original};
    g_autoptr(Comparison) comparison =
        diff_traces(traces, &(struct diff_options){.strict = request->all}, error);
    const struct diff_report report = {comparison, request->file, UINT64_MAX, 0};

    if (comparison) {
        (request->as_json ? diff_report_put_json : diff_report_print)(&report);
        g_assert(traces[0] != traces[1] || diff_report_is_equal(&report));
    }
    return comparison;
}

static bool leaf_through(struct trace_reader *trace, GError **error)
{
    g_autoptr(Album) album = album_new(trace, error);
    return album && album_turn_to(album, album_jobs(album)->len - 1, error) &&
           album_turn_to(album, 0, error);
}

static bool draw_graph(const struct show_request *request, GError **error)
{
    g_autoptr(Standpoint) standpoint =
        standpoint_reach(request->trace, request->at, request->job, error);
    return standpoint && graph_write(standpoint, NULL, request->file, error);
}

static bool run_command(uint8_t choice, struct trace_reader *trace, struct trace_reader *original,
                        FILE *file, GError **error)
{
    static show_fn *const shows[] = {show_timeline, show_jobs,   show_structures, show_shaders,
                                     show_memory,   show_writer, draw_graph};
    const unsigned command = bits_get(BITS(3, 0), choice);
    const struct show_request request = {trace,
                                         file,
                                         .as_json = choice & BIT(4),
                                         .all = choice & BIT(5),
                                         .job = bits_get(BITS(7, 6), choice),
                                         .depth = UINT64_MAX,
                                         .address = command > 0 ? "queue-record.ring" : NULL};
    g_autofree char *warning = NULL;

    if (command < G_N_ELEMENTS(shows)) {
        return shows[command](&request, error);
    }
    switch (command - G_N_ELEMENTS(shows)) {
    case 0:
        return perfetto_write(trace, file, error);
    case 1:
        return job_text_write(trace, MAX(request.job, 1), file, &warning, error);
    case 2:
        return leaf_through(trace, error);
    default:
        return compare(&request, original, error);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2 + sizeof(struct edit)) {
        return 0;
    }
    struct trace_reader *original =
        open_original(data[0] & BIT(7) ? FWSIM_CHIP_A18PRO : FWSIM_CHIP_M4);
    g_autofree char *path = scratch_path("damaged");
    g_autoptr(GError) error = NULL;
    FILE *file = fopen("/dev/null", "w");

    write_damaged(original, data[0], (const struct edit *)(data + 2),
                  (size - 2) / sizeof(struct edit), path);
    g_autoptr(TraceReader) trace = trace_open(path, &error);
    const bool done = trace && run_command(data[1], trace, original, file, &error);
    g_assert(done == !error);
    fclose(file);
    unlink(path);
    return 0;
}
