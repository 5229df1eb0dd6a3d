/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What a reader shares with its cursors. */
#ifndef FWSIM_TRACE_READER_STATE_H
#define FWSIM_TRACE_READER_STATE_H

#include "trace/chunk-file.h"
#include "trace/reader.h"

/* In an extent's offset: the rest is a content id, to be looked up when its chunk is unpacked. */
#define BY_CONTENT_ID (UINT32_C(1) << 31)

/* What precedes a chunk of events. */
struct landmark {
    uint64_t offset;
    uint64_t jobs;
    uint64_t contents;
};

struct trace_reader {
    struct chunk_file file;
    struct trace_header header;
    uint64_t first_chunk;
    bool complete;
    GArray *landmarks; /* in order: from the index, or as far as a cursor has come */
    bool index_tried;
    bool has_summary;
    struct trace_summary summary;
    struct chunk *fetched;
};

/* Does nothing unless it lies after all that are known. */
void reader_add_landmark(struct trace_reader *reader, struct landmark landmark);

/* The last landmark with fewer jobs, or contents, before it than that. */
struct landmark reader_find_job(struct trace_reader *reader, uint64_t job);
struct landmark reader_find_content(const struct trace_reader *reader, uint64_t id);

/* For a cursor that has come to the index. A file that was cut short is no error. */
bool reader_check_trailer(struct trace_reader *reader, const struct chunk *index, GError **error);

#endif
