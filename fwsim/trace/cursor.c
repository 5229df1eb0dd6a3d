/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Going through a trace's events, and checking each. */
#include "trace/reader-state.h"

#include <inttypes.h>

#include "util/error.h"
#include "util/page.h"

/* How far from its number a job usually begins, at most. */
#define JOB_DISORDER 16

struct trace_cursor {
    struct trace_reader *reader;
    struct chunk *chunk; /* or NULL */
    uint32_t position;
    uint64_t clock_ns;
    struct landmark passed; /* its offset is the next chunk's */
    bool ended;
    GError *error;
};

static bool find_content(const struct trace_cursor *cursor, uint64_t id, struct trace_extent *bytes)
{
    *bytes = (struct trace_extent){.size = FWSIM_PAGE_SIZE};
    if (id > 0) {
        bytes->chunk = reader_find_content(cursor->reader, id).offset;
        bytes->offset = BY_CONTENT_ID | (uint32_t)id;
    }
    return id <= cursor->passed.contents && id < BY_CONTENT_ID;
}

/* Checks what later code relies on, and points `bytes` at the content that the event names. */
static bool resolve_event(struct trace_cursor *cursor, const struct event *event,
                          struct trace_extent *bytes)
{
    switch (event->kind) {
    case EVENT_PAGE_CONTENT:
        cursor->passed.contents += event->content.id == cursor->passed.contents + 1;
        return event->size == FWSIM_PAGE_SIZE && event->content.id <= cursor->passed.contents;
    case EVENT_HOST_PAGE:
        return find_content(cursor, event->memory.content, bytes) &&
               stays_in_page(event->memory.address, bytes->size);
    case EVENT_HOST_WRITE:
    case EVENT_FIRMWARE_WRITE:
        return stays_in_page(event->memory.address, event->size);
    case EVENT_JOB_BEGIN:
        cursor->passed.jobs++;
        return event->begin.command.engine < ENGINE_COUNT;
    case EVENT_JOB_INPUT:
        return event->input.size > 0 && stays_in_page(event->input.address, event->input.size) &&
               stays_in_page(event->input.physical, event->input.size);
    case EVENT_JOB_OUTPUT:
        return (event->size > 0 || find_content(cursor, event->output.content, bytes)) &&
               stays_in_page(event->output.address, bytes->size) &&
               stays_in_page(event->output.physical, bytes->size);
    case EVENT_JOB_END:
        return event->end.source <= JOB_REPLAYED && event->end.outcome <= JOB_FAULTED;
    default:
        return true;
    }
}

struct trace_cursor *trace_cursor_new(struct trace_reader *reader)
{
    struct trace_cursor *cursor = g_new0(struct trace_cursor, 1);
    cursor->reader = reader;
    cursor->passed.offset = reader->first_chunk;
    return cursor;
}

struct trace_cursor *trace_cursor_copy(const struct trace_cursor *cursor)
{
    struct trace_cursor *copy = g_memdup2(cursor, sizeof(*cursor));
    copy->chunk = cursor->chunk ? g_rc_box_acquire(cursor->chunk) : NULL;
    copy->error = cursor->error ? g_error_copy(cursor->error) : NULL;
    return copy;
}

void trace_cursor_free(struct trace_cursor *cursor)
{
    g_clear_pointer(&cursor->chunk, chunk_release);
    g_clear_error(&cursor->error);
    g_free(cursor);
}

static void enter_next_chunk(struct trace_cursor *cursor)
{
    struct trace_reader *reader = cursor->reader;
    if (chunk_file_read(&reader->file, cursor->passed.offset, &cursor->chunk, &cursor->error) !=
        CHUNK_READ) {
        cursor->ended = true;
        return;
    }
    cursor->position = cursor->chunk->size;
    cursor->clock_ns = 0;
    if (chunk_has_tag(cursor->chunk, TRACE_TAG_INDEX)) {
        reader_check_trailer(reader, cursor->chunk, &cursor->error);
        cursor->ended = true;
    } else if (chunk_has_tag(cursor->chunk, TRACE_TAG_EVENTS)) {
        reader_add_landmark(reader, cursor->passed);
        cursor->position = 0;
    }
    cursor->passed.offset = cursor->chunk->next_offset;
}

static bool end_as_corrupt(struct trace_cursor *cursor, const char *cause)
{
    chunk_is_corrupt(&cursor->reader->file, cursor->chunk->offset, cause, &cursor->error);
    cursor->ended = true;
    return false;
}

bool trace_next(struct trace_cursor *cursor, struct event *event, struct trace_extent *bytes)
{
    while (!cursor->ended && (!cursor->chunk || cursor->position == cursor->chunk->size)) {
        enter_next_chunk(cursor);
    }
    if (cursor->ended) {
        return false;
    }
    const struct chunk *chunk = cursor->chunk;
    const uint8_t *next = chunk->bytes + cursor->position;
    if (!trace_decode_event(&next, chunk->bytes + chunk->size, &cursor->clock_ns, event)) {
        return end_as_corrupt(cursor, "ends inside an event");
    }
    cursor->position = (uint32_t)(next - chunk->bytes);
    *bytes = (struct trace_extent){chunk->offset, (uint32_t)(event->data - chunk->bytes),
                                   (uint32_t)event->size};
    if (!resolve_event(cursor, event, bytes)) {
        g_autofree char *cause =
            g_strdup_printf("holds an invalid event of kind %" PRIu64, event->kind);
        return end_as_corrupt(cursor, cause);
    }
    return true;
}

bool trace_cursor_check(const struct trace_cursor *cursor, GError **error)
{
    return !cursor->error || FAIL(error, "%s", cursor->error->message);
}

double trace_cursor_progress(const struct trace_cursor *cursor)
{
    return (double)cursor->passed.offset / (double)cursor->reader->file.size;
}

static struct trace_cursor *find_job_from(struct trace_reader *reader, struct landmark start,
                                          uint64_t job, uint64_t job_limit, GError **error)
{
    struct trace_cursor *cursor = trace_cursor_new(reader);
    struct event event;
    struct trace_extent bytes;

    cursor->passed = start;
    for (struct trace_cursor before = *cursor;
         cursor->passed.jobs < job_limit && trace_next(cursor, &event, &bytes); before = *cursor) {
        if (event.kind == EVENT_JOB_BEGIN && event.begin.job == job) {
            const bool same_chunk = before.passed.offset == cursor->passed.offset;
            cursor->position = same_chunk ? before.position : 0;
            cursor->clock_ns = same_chunk ? before.clock_ns : 0;
            cursor->passed.jobs--;
            return cursor;
        }
    }
    if (trace_cursor_check(cursor, error)) {
        error_set(error, "%s: it has no job %" PRIu64 " among its %" PRIu64, trace_path(reader),
                  job, cursor->passed.jobs);
    }
    trace_cursor_free(cursor);
    return NULL;
}

struct trace_cursor *trace_seek_job(struct trace_reader *reader, uint64_t job, GError **error)
{
    /* The index counts jobs, which may begin out of order. So look near, and then everywhere. */
    const uint64_t guesses[] = {job, job - MIN(job, JOB_DISORDER)};

    for (size_t i = 0; i < G_N_ELEMENTS(guesses); i++) {
        struct trace_cursor *cursor = find_job_from(reader, reader_find_job(reader, guesses[i]),
                                                    job, job + JOB_DISORDER, NULL);
        if (cursor) {
            return cursor;
        }
    }
    return find_job_from(reader, reader_find_job(reader, 1), job, UINT64_MAX, error);
}

bool trace_scan(struct trace_reader *reader, trace_event_fn *visit, void *context, GError **error)
{
    g_autoptr(TraceCursor) cursor = trace_cursor_new(reader);
    struct event event;
    struct trace_extent bytes;

    while (trace_next(cursor, &event, &bytes) && visit(context, &event, bytes)) {
    }
    return trace_cursor_check(cursor, error);
}
