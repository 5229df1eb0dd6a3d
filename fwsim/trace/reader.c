/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "trace/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "core/core.h"
#include "util/error.h"

/* A replay goes back and forth between a job's own chunk and those of pages stored earlier. */
enum {
    CACHED_CHUNKS = 4
};

enum chunk_status {
    CHUNK_READ,
    CHUNK_CUT_SHORT,
    CHUNK_FAILED,
};

struct chunk {
    uint64_t offset; /* 0 while it holds nothing */
    uint64_t next_offset;
    char tag[4];
    GByteArray *bytes;
};

struct trace_reader {
    char *path;
    int fd;
    uint64_t file_size;
    struct trace_header header;
    uint64_t first_chunk;
    bool complete;
    ZSTD_DCtx *decompressor;
    GByteArray *packed;
    GArray *contents; /* struct trace_extent, by content id */
    struct chunk scanned;
    struct chunk cached[CACHED_CHUNKS];
    unsigned next_victim;
};

static enum chunk_status read_bytes(const struct trace_reader *reader, uint64_t offset, void *bytes,
                                    size_t size, GError **error)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            pread(reader->fd, (uint8_t *)bytes + done, size - done, (off_t)(offset + done));
        if (count == 0) {
            return CHUNK_CUT_SHORT;
        }
        if (count > 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            error_set(error, "%s: cannot read it: %s", reader->path, g_strerror(errno));
            return CHUNK_FAILED;
        }
    }
    return CHUNK_READ;
}

static enum chunk_status corrupt(const struct trace_reader *reader, uint64_t offset,
                                 const char *cause, GError **error)
{
    error_set(error, "%s: corrupt: the chunk at byte %" PRIu64 " %s", reader->path, offset, cause);
    return CHUNK_FAILED;
}

static enum chunk_status read_chunk(struct trace_reader *reader, uint64_t offset,
                                    struct chunk *chunk, GError **error)
{
    struct trace_chunk_head head;
    chunk->offset = 0;
    enum chunk_status status = read_bytes(reader, offset, &head, sizeof(head), error);
    if (status != CHUNK_READ) {
        return status;
    }
    if (head.head_hash != trace_head_hash(&head)) {
        return corrupt(reader, offset, "has a damaged head", error);
    }
    if (head.packed_size > TRACE_CHUNK_LIMIT || head.unpacked_size > TRACE_CHUNK_LIMIT) {
        return corrupt(reader, offset, "is larger than the limit of 64 MiB", error);
    }

    g_byte_array_set_size(reader->packed, head.packed_size);
    status =
        read_bytes(reader, offset + sizeof(head), reader->packed->data, head.packed_size, error);
    if (status != CHUNK_READ) {
        return status;
    }
    if (head.packed_hash != trace_hash(reader->packed->data, head.packed_size)) {
        return corrupt(reader, offset, "fails its checksum", error);
    }

    g_byte_array_set_size(chunk->bytes, head.unpacked_size);
    if (ZSTD_decompressDCtx(reader->decompressor, chunk->bytes->data, head.unpacked_size,
                            reader->packed->data, head.packed_size) != head.unpacked_size) {
        return corrupt(reader, offset, "cannot be decompressed", error);
    }
    chunk->offset = offset;
    chunk->next_offset = offset + sizeof(head) + head.packed_size;
    memcpy(chunk->tag, head.tag, sizeof(chunk->tag));
    return CHUNK_READ;
}

static bool has_tag(const struct chunk *chunk, const char *tag)
{
    return memcmp(chunk->tag, tag, sizeof(chunk->tag)) == 0;
}

static bool open_file(struct trace_reader *reader, GError **error)
{
    struct stat status;
    /* Without O_NONBLOCK, opening a FIFO by mistake would wait for ever. */
    reader->fd = open(reader->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (reader->fd < 0 || fstat(reader->fd, &status) != 0) {
        return FAIL(error, "%s: cannot open it: %s", reader->path, g_strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return FAIL(error, "%s: not a trace: it is %s", reader->path,
                    S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
    }
    reader->file_size = (uint64_t)status.st_size;
    return reader->file_size > 0 || FAIL(error, "%s: not a trace: it is empty", reader->path);
}

static bool read_header(struct trace_reader *reader, GError **error)
{
    struct trace_preamble preamble = {0};
    enum chunk_status status = read_bytes(reader, 0, &preamble, sizeof(preamble), error);
    if (status == CHUNK_FAILED) {
        return false;
    }
    if (memcmp(preamble.magic, TRACE_MAGIC, sizeof(preamble.magic)) != 0) {
        return FAIL(error, "%s: not a trace: it does not start with \"%s\"", reader->path,
                    TRACE_MAGIC);
    }
    if (preamble.version > TRACE_VERSION) {
        return FAIL(error,
                    "%s: its format, version %u, is newer than this agxsim, which reads up to %d",
                    reader->path, preamble.version, TRACE_VERSION);
    }
    if (status == CHUNK_READ) {
        status = read_chunk(reader, sizeof(preamble), &reader->scanned, error);
    }
    if (status != CHUNK_READ) {
        return status == CHUNK_CUT_SHORT &&
               FAIL(error, "%s: corrupt: it ends inside its header", reader->path);
    }
    if (preamble.version == 0 || preamble.reserved != 0 ||
        !has_tag(&reader->scanned, TRACE_TAG_HEADER) || reader->scanned.bytes->len == 0) {
        return FAIL(error, "%s: corrupt: its header is damaged", reader->path);
    }
    if (!trace_decode_header(reader->scanned.bytes->data, reader->scanned.bytes->len,
                             &reader->header, error)) {
        g_prefix_error(error, "%s: ", reader->path);
        return false;
    }
    reader->header.version = preamble.version;
    reader->first_chunk = reader->scanned.next_offset;
    return true;
}

struct trace_reader *trace_open(const char *path, GError **error)
{
    g_autoptr(TraceReader) reader = g_new0(struct trace_reader, 1);
    reader->path = g_strdup(path);
    reader->decompressor = ZSTD_createDCtx();
    reader->packed = g_byte_array_new();
    reader->contents = g_array_new(FALSE, FALSE, sizeof(struct trace_extent));
    g_array_append_vals(reader->contents, &(struct trace_extent){.size = FWSIM_PAGE_SIZE}, 1);
    reader->scanned.bytes = g_byte_array_new();
    for (unsigned i = 0; i < CACHED_CHUNKS; i++) {
        reader->cached[i].bytes = g_byte_array_new();
    }
    return open_file(reader, error) && read_header(reader, error) ? g_steal_pointer(&reader) : NULL;
}

void trace_close(struct trace_reader *reader)
{
    if (reader->fd >= 0) {
        close(reader->fd);
    }
    for (unsigned i = 0; i < CACHED_CHUNKS; i++) {
        g_byte_array_unref(reader->cached[i].bytes);
    }
    g_byte_array_unref(reader->scanned.bytes);
    g_array_unref(reader->contents);
    g_byte_array_unref(reader->packed);
    ZSTD_freeDCtx(reader->decompressor);
    g_free(reader->path);
    g_free(reader);
}

const char *trace_path(const struct trace_reader *reader)
{
    return reader->path;
}

const struct trace_header *trace_header(const struct trace_reader *reader)
{
    return &reader->header;
}

uint64_t trace_file_size(const struct trace_reader *reader)
{
    return reader->file_size;
}

bool trace_is_complete(const struct trace_reader *reader)
{
    return reader->complete;
}

static bool stays_in_page(uint64_t address, uint64_t size)
{
    return size <= FWSIM_PAGE_SIZE - PAGE_OFFSET(address);
}

static bool find_content(const struct trace_reader *reader, uint64_t id, struct trace_extent *bytes)
{
    if (id >= reader->contents->len) {
        return false;
    }
    *bytes = g_array_index(reader->contents, struct trace_extent, id);
    return true;
}

/* Checks what later code relies on, and points `bytes` at the content that the event names. */
static bool resolve_event(struct trace_reader *reader, const struct event *event,
                          struct trace_extent *bytes)
{
    switch (event->kind) {
    case EVENT_PAGE_CONTENT:
        if (event->content.id == reader->contents->len) {
            g_array_append_vals(reader->contents, bytes, 1);
        }
        return event->size == FWSIM_PAGE_SIZE && event->content.id < reader->contents->len;
    case EVENT_HOST_PAGE:
        return find_content(reader, event->memory.content, bytes) &&
               stays_in_page(event->memory.address, bytes->size);
    case EVENT_HOST_WRITE:
    case EVENT_FIRMWARE_WRITE:
        return stays_in_page(event->memory.address, event->size);
    case EVENT_JOB_BEGIN:
        return event->begin.command.engine < ENGINE_COUNT;
    case EVENT_JOB_INPUT:
        return event->input.size > 0 && stays_in_page(event->input.address, event->input.size) &&
               stays_in_page(event->input.physical, event->input.size);
    case EVENT_JOB_OUTPUT:
        return (event->size > 0 || find_content(reader, event->output.content, bytes)) &&
               stays_in_page(event->output.address, bytes->size) &&
               stays_in_page(event->output.physical, bytes->size);
    case EVENT_JOB_END:
        return event->end.source <= JOB_REPLAYED && event->end.outcome <= JOB_FAULTED;
    default:
        return true;
    }
}

/* Sets `*stopped` if the visitor asks to stop. */
static bool scan_chunk(struct trace_reader *reader, trace_event_fn *visit, void *context,
                       bool *stopped, GError **error)
{
    const struct chunk *chunk = &reader->scanned;
    const uint8_t *start = chunk->bytes->data;
    uint64_t clock_ns = 0;

    for (const uint8_t *next = start; (size_t)(next - start) < chunk->bytes->len && !*stopped;) {
        struct event event;
        if (!trace_decode_event(&next, start + chunk->bytes->len, &clock_ns, &event)) {
            corrupt(reader, chunk->offset, "ends inside an event", error);
            return false;
        }
        struct trace_extent bytes = {chunk->offset, (uint32_t)(event.data - start),
                                     (uint32_t)event.size};
        if (!resolve_event(reader, &event, &bytes)) {
            g_autofree char *cause =
                g_strdup_printf("holds an invalid event of kind %" PRIu64, event.kind);
            corrupt(reader, chunk->offset, cause, error);
            return false;
        }
        *stopped = !visit(context, &event, bytes);
    }
    return true;
}

static bool check_trailer(struct trace_reader *reader, GError **error)
{
    const struct chunk *index = &reader->scanned;
    const struct trace_trailer expected = {index->offset, TRACE_END_MAGIC};
    struct trace_trailer trailer;

    const enum chunk_status status =
        read_bytes(reader, index->next_offset, &trailer, sizeof(trailer), error);
    if (status != CHUNK_READ) {
        return status == CHUNK_CUT_SHORT;
    }
    if (memcmp(&trailer, &expected, sizeof(trailer)) != 0) {
        return FAIL(error, "%s: corrupt: its trailer does not point to its index", reader->path);
    }
    if (reader->file_size > index->next_offset + sizeof(trailer)) {
        return FAIL(error, "%s: corrupt: other data follows its end", reader->path);
    }
    reader->complete = true;
    return true;
}

bool trace_scan(struct trace_reader *reader, trace_event_fn *visit, void *context, GError **error)
{
    struct chunk *chunk = &reader->scanned;
    bool stopped = false;

    for (uint64_t offset = reader->first_chunk; !stopped; offset = chunk->next_offset) {
        const enum chunk_status status = read_chunk(reader, offset, chunk, error);
        if (status != CHUNK_READ) {
            return status == CHUNK_CUT_SHORT;
        }
        if (has_tag(chunk, TRACE_TAG_INDEX)) {
            return check_trailer(reader, error);
        }
        if (has_tag(chunk, TRACE_TAG_EVENTS) &&
            !scan_chunk(reader, visit, context, &stopped, error)) {
            return false;
        }
    }
    return true;
}

static const struct chunk *cached_chunk(struct trace_reader *reader, uint64_t offset,
                                        GError **error)
{
    if (reader->scanned.offset == offset) {
        return &reader->scanned;
    }
    for (unsigned i = 0; i < CACHED_CHUNKS; i++) {
        if (reader->cached[i].offset == offset) {
            return &reader->cached[i];
        }
    }
    struct chunk *victim = &reader->cached[reader->next_victim++ % CACHED_CHUNKS];
    return read_chunk(reader, offset, victim, error) == CHUNK_READ ? victim : NULL;
}

const uint8_t *trace_fetch(struct trace_reader *reader, struct trace_extent bytes, GError **error)
{
    if (bytes.chunk == 0) {
        return zero_page;
    }
    const struct chunk *chunk = cached_chunk(reader, bytes.chunk, NULL);
    if (!chunk || (uint64_t)bytes.offset + bytes.size > chunk->bytes->len) {
        error_set(error, "%s: it changed while it was being read", reader->path);
        return NULL;
    }
    return chunk->bytes->data + bytes.offset;
}
