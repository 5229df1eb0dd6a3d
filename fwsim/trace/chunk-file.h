/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The framing of a trace that is being read: its checked, unpacked chunks. */
#ifndef FWSIM_TRACE_CHUNK_FILE_H
#define FWSIM_TRACE_CHUNK_FILE_H

#include <zstd.h>

#include "trace/format.h"

enum chunk_status {
    CHUNK_READ,
    CHUNK_CUT_SHORT,
    CHUNK_FAILED,
};

struct chunk {
    uint64_t offset;
    uint64_t next_offset;
    char tag[4];
    GArray *contents; /* the reader's list of the pages in it, or NULL */
    uint32_t size;
    uint8_t bytes[];
};

struct chunk_file {
    char *path;
    int fd;
    uint64_t size;
    ZSTD_DCtx *decompressor;
    GByteArray *packed;
    GQueue cache; /* struct chunk, the latest first */
    size_t cached_bytes;
};

/* Opens `source`, which goes by `path`. Needs chunk_file_close() either way. */
bool chunk_file_open(struct chunk_file *file, const char *source, const char *path, GError **error);
void chunk_file_close(struct chunk_file *file);

enum chunk_status chunk_file_read_bytes(const struct chunk_file *file, uint64_t offset, void *bytes,
                                        size_t size, GError **error);

/* Replaces the reference in `*chunk`, which may be NULL; with NULL unless it is read. */
enum chunk_status chunk_file_read(struct chunk_file *file, uint64_t offset, struct chunk **chunk,
                                  GError **error);
void chunk_release(struct chunk *chunk);

bool chunk_has_tag(const struct chunk *chunk, const char *tag);

/* Sets the error, in which `cause` completes "the chunk at byte N ...". */
enum chunk_status chunk_is_corrupt(const struct chunk_file *file, uint64_t offset,
                                   const char *cause, GError **error);

#endif
