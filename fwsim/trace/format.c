/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "trace/format.h"

#include <inttypes.h>
#include <xxhash.h>

#include "util/error.h"

_Static_assert(sizeof(struct trace_preamble) == 16 && sizeof(struct trace_chunk_head) == 24 &&
                   sizeof(struct trace_trailer) == 16,
               "these are stored as they are");

enum {
    VARINT_BITS = 7,
    VARINT_MORE = 0x80,
    VARINT_LONGEST = 10,
};

const char *trace_provenance_name(const struct trace_header *header)
{
    return header->provenance == TRACE_FROM_HARDWARE ? "hardware" : "model";
}

uint64_t trace_hash(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

uint64_t trace_hash_chain(uint64_t digest, uint64_t word)
{
    const uint64_t pair[] = {digest, word};
    return trace_hash(pair, sizeof(pair));
}

uint32_t trace_head_hash(const struct trace_chunk_head *head)
{
    return (uint32_t)trace_hash(head, offsetof(struct trace_chunk_head, head_hash));
}

static uint8_t *put_varint(uint8_t *out, uint64_t value)
{
    for (; value >= VARINT_MORE; value >>= VARINT_BITS) {
        *out++ = (uint8_t)(value | VARINT_MORE);
    }
    *out++ = (uint8_t)value;
    return out;
}

static bool take_varint(const uint8_t **bytes, const uint8_t *end, uint64_t *value)
{
    *value = 0;
    for (unsigned i = 0; i < VARINT_LONGEST && *bytes < end; i++) {
        const uint8_t byte = *(*bytes)++;
        *value |= (uint64_t)(byte & ~VARINT_MORE) << (i * VARINT_BITS);
        if (!(byte & VARINT_MORE)) {
            return true;
        }
    }
    return false;
}

void trace_encode_event(GByteArray *chunk, uint64_t *clock_ns, const struct event *event)
{
    size_t word_count = event_word_count(event->kind);
    while (word_count > 0 && event->words[word_count - 1] == 0) {
        word_count--;
    }

    uint8_t head[(4 + EVENT_WORDS) * VARINT_LONGEST];
    uint8_t *out = put_varint(head, event->kind);
    out = put_varint(out, event->time_ns - *clock_ns);
    out = put_varint(out, word_count);
    for (size_t i = 0; i < word_count; i++) {
        out = put_varint(out, event->words[i]);
    }
    out = put_varint(out, event->size);
    *clock_ns = event->time_ns;

    g_byte_array_append(chunk, head, (guint)(out - head));
    if (event->size) {
        g_byte_array_append(chunk, event->data, (guint)event->size);
    }
}

bool trace_decode_event(const uint8_t **bytes, const uint8_t *end, uint64_t *clock_ns,
                        struct event *event)
{
    uint64_t elapsed_ns;
    uint64_t word_count;
    uint64_t size;

    memset(event, 0, sizeof(*event));
    if (!take_varint(bytes, end, &event->kind) || !take_varint(bytes, end, &elapsed_ns) ||
        !take_varint(bytes, end, &word_count)) {
        return false;
    }
    for (uint64_t i = 0; i < word_count; i++) {
        uint64_t unknown_word;
        if (!take_varint(bytes, end, i < EVENT_WORDS ? &event->words[i] : &unknown_word)) {
            return false;
        }
    }
    if (!take_varint(bytes, end, &size) || size > (uint64_t)(end - *bytes)) {
        return false;
    }
    *clock_ns += elapsed_ns;
    event->time_ns = *clock_ns;
    event->data = *bytes;
    event->size = size;
    *bytes += size;
    return true;
}

void trace_encode_header(GByteArray *chunk, const struct trace_header *header)
{
    const struct fwsim_board *board = &header->board;
    uint64_t clock_ns = 0;

    trace_encode_event(
        chunk, &clock_ns,
        &(struct event){EVENT_ORIGIN,
                        .origin = {header->provenance, header->chip->id, header->sees, header->seed,
                                   board->core_mask, board->chip_revision},
                        .data = (const uint8_t *)header->firmware_build,
                        .size = strlen(header->firmware_build)});
    for (unsigned i = 0; i < FWSIM_REGION_COUNT; i++) {
        const struct fwsim_range region = board->regions[i];
        trace_encode_event(chunk, &clock_ns,
                           &(struct event){EVENT_REGION, .region = {i, region.base, region.size}});
    }
    if (header->recorder) {
        trace_encode_event(
            chunk, &clock_ns,
            &(struct event){EVENT_RECORDER, .recorder = {header->recorder, header->init_data}});
    }
}

static bool decode_origin(const struct event *event, struct trace_header *header, GError **error)
{
    header->chip = chip_find(event->origin.chip);
    if (!header->chip) {
        return FAIL(error, "it is for chip number %" PRIu64 ", which needs a newer agxsim",
                    event->origin.chip);
    }
    if (event->origin.provenance > TRACE_FROM_HARDWARE) {
        return FAIL(error, "its provenance, number %" PRIu64 ", needs a newer agxsim",
                    event->origin.provenance);
    }
    header->provenance = (enum trace_provenance)event->origin.provenance;
    header->sees = event->origin.sees;
    header->seed = event->origin.seed;
    header->board.core_mask = (uint32_t)event->origin.core_mask;
    header->board.chip_revision = (uint32_t)event->origin.chip_revision;

    const size_t length = MIN(event->size, sizeof(header->firmware_build) - 1);
    for (size_t i = 0; i < length; i++) {
        header->firmware_build[i] = g_ascii_isprint(event->data[i]) ? (char)event->data[i] : '?';
    }
    header->firmware_build[length] = '\0';
    return true;
}

bool trace_decode_header(const uint8_t *bytes, size_t size, struct trace_header *header,
                         GError **error)
{
    const uint8_t *end = bytes + size;
    uint64_t clock_ns = 0;

    *header = (struct trace_header){0};
    while (bytes < end) {
        struct event event;
        if (!trace_decode_event(&bytes, end, &clock_ns, &event)) {
            return FAIL(error, "corrupt: its header cannot be decoded");
        }
        if (event.kind == EVENT_ORIGIN && !decode_origin(&event, header, error)) {
            return false;
        }
        if (event.kind == EVENT_RECORDER) {
            header->recorder = event.recorder.flags;
            header->init_data = event.recorder.init_data;
        }
        if (event.kind == EVENT_REGION && event.region.region < FWSIM_REGION_COUNT) {
            header->board.regions[event.region.region] =
                (struct fwsim_range){event.region.base, event.region.size};
        }
    }
    return header->chip || FAIL(error, "corrupt: its header names no chip");
}

GByteArray *trace_unexplained_data(const struct chip *chip, enum abi_type object,
                                   enum abi_type target, const uint8_t *bytes, size_t size)
{
    const char *names[] = {chip->structs[object].name,
                           target == ABI_NONE ? "" : chip->structs[target].name};
    GByteArray *data = g_byte_array_new();

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_byte_array_append(data, (const uint8_t *)names[i], (guint)strlen(names[i]) + 1);
    }
    return g_byte_array_append(data, bytes, (guint)size);
}

const char *trace_take_text(const uint8_t **data, size_t *size)
{
    const uint8_t *text = *data;
    const uint8_t *terminator = *size ? memchr(text, '\0', *size) : NULL;
    if (!terminator) {
        return NULL;
    }
    *data = terminator + 1;
    *size -= (size_t)(*data - text);
    return (const char *)text;
}
