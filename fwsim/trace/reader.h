/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads a trace a chunk at a time. The file is untrusted. Every error starts with its path. */
#ifndef FWSIM_TRACE_READER_H
#define FWSIM_TRACE_READER_H

#include "trace/format.h"

/* Where some bytes lie in the file. A chunk of 0 stands for zeros. */
struct trace_extent {
    uint64_t chunk;
    uint32_t offset;
    uint32_t size;
};

typedef struct trace_reader TraceReader;

struct trace_reader *trace_open(const char *path, GError **error);
void trace_close(struct trace_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceReader, trace_close)

const char *trace_path(const struct trace_reader *reader);
const struct trace_header *trace_header(const struct trace_reader *reader);
uint64_t trace_file_size(const struct trace_reader *reader);

/*
 * Returns false to stop. The event has been checked against the rules of its kind, and `bytes`
 * locates its data or the page content that it names. Its data lasts until the next event.
 */
typedef bool trace_event_fn(void *context, const struct event *event, struct trace_extent bytes);

/* From the start. Fails only if the file is corrupt or cannot be read. */
bool trace_scan(struct trace_reader *reader, trace_event_fn *visit, void *context, GError **error);

/* After a whole scan: false if the file was cut short, and so ended at its last whole chunk. */
bool trace_is_complete(const struct trace_reader *reader);

/* The bytes last until the next fetch. May be called during a scan. */
const uint8_t *trace_fetch(struct trace_reader *reader, struct trace_extent bytes, GError **error);

#endif
