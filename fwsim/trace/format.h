/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The framing of an .agxtrace file and the encoding of its events. See docs/trace-format.md. */
#ifndef FWSIM_TRACE_FORMAT_H
#define FWSIM_TRACE_FORMAT_H

#include <glib.h>

#include "abi/chip.h"
#include "core/event.h"

#define TRACE_MAGIC "AGXTRACE"
#define TRACE_END_MAGIC "AGXINDEX"
#define TRACE_VERSION 1

#define TRACE_TAG_HEADER "HEAD"
#define TRACE_TAG_EVENTS "EVTS"
#define TRACE_TAG_INDEX "INDX"

/* Of one chunk, packed or unpacked. */
#define TRACE_CHUNK_LIMIT (UINT32_C(64) << 20)

struct trace_preamble {
    char magic[8];
    uint32_t version;
    uint32_t reserved;
};

struct trace_chunk_head {
    char tag[4];
    uint32_t packed_size;
    uint64_t packed_hash;
    uint32_t unpacked_size;
    uint32_t head_hash; /* tells a damaged size from a file that was cut short */
};

struct trace_trailer {
    uint64_t index_offset;
    char magic[8];
};

enum trace_provenance {
    TRACE_FROM_MODEL = 0,
    TRACE_FROM_HARDWARE = 1,
};

/* What the recorder could see. */
enum trace_sight {
    TRACE_SEES_REGISTERS = 1 << 0,
    TRACE_SEES_MESSAGES = 1 << 1,
    TRACE_SEES_TLB = 1 << 2,
    TRACE_SEES_CACHE = 1 << 3,
    TRACE_SEES_HOST_WRITES = 1 << 4,
    TRACE_SEES_FIRMWARE_WRITES = 1 << 5,
    TRACE_SEES_JOB_READS = 1 << 6,
    TRACE_SEES_ALL = (1 << 7) - 1, /* of those above */
    /* Memory is current at each clean for what it cleans, and at each invalidation for tables. */
    TRACE_SEES_TABLES = 1 << 7,
};

/* The enum fwsim_forwards of a host that plays a trace with these sights. */
static inline uint32_t trace_forwards(uint64_t sees)
{
    const uint64_t needed = TRACE_SEES_TLB | TRACE_SEES_CACHE | TRACE_SEES_TABLES;
    return (sees & needed) == needed ? FWSIM_FORWARDS_TLB | FWSIM_FORWARDS_CACHE : 0;
}

/* How it was recorded. The model's own recorder has none of these. */
enum trace_recorder {
    TRACE_BY_DRIVER = 1 << 0,
    TRACE_SERIAL = 1 << 1, /* the firmware had one command at a time */
    TRACE_COVERS_BOOT = 1 << 2,
};

struct trace_header {
    uint32_t version; /* set by the reader */
    enum trace_provenance provenance;
    const struct chip *chip;
    char firmware_build[64];
    uint64_t sees;
    uint64_t seed;
    struct fwsim_board board;
    uint64_t recorder;  /* enum trace_recorder */
    uint64_t init_data; /* with TRACE_BY_DRIVER, the firmware address of its root */
};

const char *trace_provenance_name(const struct trace_header *header);

uint64_t trace_hash(const void *bytes, size_t size);
/* A digest of a sequence, with one more word. */
uint64_t trace_hash_chain(uint64_t digest, uint64_t word);
uint32_t trace_head_hash(const struct trace_chunk_head *head);

/* `clock_ns` is the time of the chunk's previous event; it starts as 0. */
void trace_encode_event(GByteArray *chunk, uint64_t *clock_ns, const struct event *event);

/* Advances `*bytes`. The event's data points into them. False if they hold no whole event. */
bool trace_decode_event(const uint8_t **bytes, const uint8_t *end, uint64_t *clock_ns,
                        struct event *event);

void trace_encode_header(GByteArray *chunk, const struct trace_header *header);
bool trace_decode_header(const uint8_t *bytes, size_t size, struct trace_header *header,
                         GError **error);

/* The data of an EVENT_UNEXPLAINED_WRITE. `target` may be ABI_NONE. */
GByteArray *trace_unexplained_data(const struct chip *chip, enum abi_type object,
                                   enum abi_type target, const uint8_t *bytes, size_t size);

/* The text that `*data` starts with, which is then stepped over; NULL if it has no end. */
const char *trace_take_text(const uint8_t **data, size_t *size);

#endif
