/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Walks a compute (CDM) stream. */
#ifndef FWSIM_GPU_COMPUTE_STREAM_H
#define FWSIM_GPU_COMPUTE_STREAM_H

#include "gpu/job.h"

#define STREAM_MAX_CALL_DEPTH 8
#define STREAM_MAX_RECORDS (1 << 24)
#define STREAM_MAX_THREADS (UINT64_C(1) << 36)

struct stream_position {
    uint64_t address;
    uint64_t depth;
    uint64_t returns[STREAM_MAX_CALL_DEPTH]; /* 0 from `depth` on */
};

/* Starts as zeros, but for `position.address`. */
struct stream {
    struct stream_position position;
    struct stream_position landmark; /* coming back to it proves a loop */
    uint32_t links;
    uint32_t records;
};

struct stream_launch {
    uint64_t program;
    uint32_t grid[3]; /* in threads */
    uint32_t group_size[3];
};

enum stream_event {
    STREAM_NOTHING, /* a record with nothing to run, or a failure */
    STREAM_LAUNCH,  /* its sizes are within the limits, and none is 0 */
    STREAM_END,
};

/* Reads one record. A launch of no threads is STREAM_NOTHING, but still sets `launch->program`. */
enum stream_event stream_next(struct stream *stream, struct gpu_port *port,
                              struct stream_launch *launch, struct gpu_failure *failure);

#endif
