/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The header, the index, and fetching bytes by their place. */
#include "trace/reader-state.h"

#include <inttypes.h>

#include "core/core.h"
#include "util/error.h"

struct content {
    uint32_t id;
    uint32_t offset;
};

static bool read_header(struct trace_reader *reader, GError **error)
{
    const char *path = reader->file.path;
    struct trace_preamble preamble = {0};
    enum chunk_status status =
        chunk_file_read_bytes(&reader->file, 0, &preamble, sizeof(preamble), error);
    if (status == CHUNK_FAILED) {
        return false;
    }
    if (memcmp(preamble.magic, TRACE_MAGIC, sizeof(preamble.magic)) != 0) {
        return FAIL(error, "%s: not a trace: it does not start with \"%s\"", path, TRACE_MAGIC);
    }
    if (preamble.version > TRACE_VERSION) {
        return FAIL(error,
                    "%s: its format, version %u, is newer than this agxsim, which reads up to %d",
                    path, preamble.version, TRACE_VERSION);
    }
    if (status == CHUNK_READ) {
        status = chunk_file_read(&reader->file, sizeof(preamble), &reader->fetched, error);
    }
    if (status != CHUNK_READ) {
        return status == CHUNK_CUT_SHORT &&
               FAIL(error, "%s: corrupt: it ends inside its header", path);
    }
    const struct chunk *chunk = reader->fetched;
    if (preamble.version == 0 || preamble.reserved != 0 ||
        !chunk_has_tag(chunk, TRACE_TAG_HEADER) || chunk->size == 0) {
        return FAIL(error, "%s: corrupt: its header is damaged", path);
    }
    if (!trace_decode_header(chunk->bytes, chunk->size, &reader->header, error)) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    reader->header.version = preamble.version;
    reader->first_chunk = chunk->next_offset;
    return true;
}

static struct trace_reader *open_as(const char *path, const char *name, GError **error)
{
    g_autoptr(TraceReader) reader = g_new0(struct trace_reader, 1);
    reader->landmarks = g_array_new(FALSE, FALSE, sizeof(struct landmark));
    return chunk_file_open(&reader->file, path, name, error) && read_header(reader, error)
               ? g_steal_pointer(&reader)
               : NULL;
}

struct trace_reader *trace_open(const char *path, GError **error)
{
    return open_as(path, path, error);
}

struct trace_reader *trace_open_at(int fd, const char *name, GError **error)
{
    g_autofree char *link = g_strdup_printf("/proc/self/fd/%d", fd);
    return open_as(link, name, error);
}

void trace_close(struct trace_reader *reader)
{
    g_clear_pointer(&reader->fetched, chunk_release);
    chunk_file_close(&reader->file);
    g_array_unref(reader->landmarks);
    g_free(reader);
}

const char *trace_path(const struct trace_reader *reader)
{
    return reader->file.path;
}

const struct trace_header *trace_header(const struct trace_reader *reader)
{
    return &reader->header;
}

uint64_t trace_file_size(const struct trace_reader *reader)
{
    return reader->file.size;
}

bool trace_is_complete(const struct trace_reader *reader)
{
    return reader->complete;
}

bool trace_can_be_replayed(const struct trace_reader *reader, GError **error)
{
    return reader->header.sees & TRACE_SEES_HOST_WRITES ||
           FAIL(error,
                "%s: it is a log, which has no memory image: it can be shown and compared, but "
                "not replayed",
                trace_path(reader));
}

void reader_add_landmark(struct trace_reader *reader, struct landmark landmark)
{
    GArray *known = reader->landmarks;
    if (known->len == 0 ||
        landmark.offset > g_array_index(known, struct landmark, known->len - 1).offset) {
        g_array_append_val(known, landmark);
    }
}

/* The last one before which there are fewer than `count` of what the member at `offset` counts. */
static struct landmark find_landmark(const struct trace_reader *reader, size_t offset,
                                     uint64_t count)
{
    struct landmark found = {.offset = reader->first_chunk};
    for (guint low = 0, high = reader->landmarks->len; low < high;) {
        const guint middle = low + (high - low) / 2;
        const struct landmark *landmark =
            &g_array_index(reader->landmarks, struct landmark, middle);
        if (G_STRUCT_MEMBER(uint64_t, landmark, offset) < count) {
            found = *landmark;
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return found;
}

/* An index that cannot be used is passed over: a cursor that gets there says what is wrong. */
static void load_index(struct trace_reader *reader)
{
    struct chunk_file *file = &reader->file;
    struct trace_trailer trailer;
    struct chunk *index = NULL;

    if (reader->index_tried) {
        return;
    }
    reader->index_tried = true;
    const uint64_t end = file->size - sizeof(trailer);
    if (chunk_file_read_bytes(file, end, &trailer, sizeof(trailer), NULL) != CHUNK_READ ||
        memcmp(trailer.magic, TRACE_END_MAGIC, sizeof(trailer.magic)) != 0 ||
        chunk_file_read(file, trailer.index_offset, &index, NULL) != CHUNK_READ) {
        return;
    }
    if (chunk_has_tag(index, TRACE_TAG_INDEX) && index->next_offset == end) {
        const uint8_t *next = index->bytes;
        uint64_t clock_ns = 0;
        struct event event;
        while (trace_decode_event(&next, index->bytes + index->size, &clock_ns, &event)) {
            if (event.kind == EVENT_CHUNK && event.chunk.offset < index->offset &&
                event.chunk.contents_before < BY_CONTENT_ID) {
                reader_add_landmark(reader,
                                    (struct landmark){event.chunk.offset, event.chunk.jobs_before,
                                                      event.chunk.contents_before});
            }
            reader->has_summary |= trace_summary_decode(&reader->summary, &event);
        }
        reader->complete = true;
    }
    chunk_release(index);
}

const struct trace_summary *trace_stored_summary(struct trace_reader *reader)
{
    load_index(reader);
    return reader->has_summary ? &reader->summary : NULL;
}

struct landmark reader_find_job(struct trace_reader *reader, uint64_t job)
{
    load_index(reader);
    return find_landmark(reader, offsetof(struct landmark, jobs), job);
}

struct landmark reader_find_content(const struct trace_reader *reader, uint64_t id)
{
    return find_landmark(reader, offsetof(struct landmark, contents), id);
}

bool reader_check_trailer(struct trace_reader *reader, const struct chunk *index, GError **error)
{
    const struct chunk_file *file = &reader->file;
    const struct trace_trailer expected = {index->offset, TRACE_END_MAGIC};
    struct trace_trailer trailer;

    const enum chunk_status status =
        chunk_file_read_bytes(file, index->next_offset, &trailer, sizeof(trailer), error);
    if (status != CHUNK_READ) {
        return status == CHUNK_CUT_SHORT;
    }
    if (memcmp(&trailer, &expected, sizeof(trailer)) != 0) {
        return FAIL(error, "%s: corrupt: its trailer does not point to its index", file->path);
    }
    if (file->size > index->next_offset + sizeof(trailer)) {
        return FAIL(error, "%s: corrupt: other data follows its end", file->path);
    }
    reader->complete = true;
    return true;
}

static GArray *list_contents(const struct chunk *chunk)
{
    GArray *contents = g_array_new(FALSE, FALSE, sizeof(struct content));
    const uint8_t *next = chunk->bytes;
    uint64_t clock_ns = 0;
    struct event event;

    while (trace_decode_event(&next, chunk->bytes + chunk->size, &clock_ns, &event)) {
        if (event.kind == EVENT_PAGE_CONTENT) {
            const struct content content = {(uint32_t)event.content.id,
                                            (uint32_t)(event.data - chunk->bytes)};
            g_array_append_val(contents, content);
        }
    }
    return contents;
}

/* Past the chunk's end if it has no such content. */
static uint32_t offset_of_content(struct chunk *chunk, uint32_t id)
{
    if (!chunk->contents) {
        chunk->contents = list_contents(chunk);
    }
    for (guint i = 0; i < chunk->contents->len; i++) {
        const struct content *content = &g_array_index(chunk->contents, struct content, i);
        if (content->id == id) {
            return content->offset;
        }
    }
    return UINT32_MAX;
}

const uint8_t *trace_fetch(struct trace_reader *reader, struct trace_extent bytes, GError **error)
{
    if (bytes.chunk == 0) {
        return zero_page;
    }
    if (chunk_file_read(&reader->file, bytes.chunk, &reader->fetched, NULL) == CHUNK_READ) {
        struct chunk *chunk = reader->fetched;
        const uint64_t offset = bytes.offset & BY_CONTENT_ID
                                    ? offset_of_content(chunk, bytes.offset & ~BY_CONTENT_ID)
                                    : bytes.offset;
        if (offset + bytes.size <= chunk->size) {
            return chunk->bytes + offset;
        }
    }
    error_set(error, "%s: it changed while it was being read, or is corrupt at byte %" PRIu64,
              trace_path(reader), bytes.chunk);
    return NULL;
}
