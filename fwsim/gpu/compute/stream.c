/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/compute/stream.h"

#include "gpu/compute/cdm.h"
#include "gpu/compute/workgroup.h"

#include <inttypes.h>

struct record {
    uint64_t address;
    size_t size;
    uint32_t words[LAUNCH_WORDS];
};

#define FAIL_RECORD(state, ...)                                                          \
    gpu_fail_at(failure, state, "compute stream record", record->address, record->words, \
                record->size, __VA_ARGS__)

static size_t record_size(uint32_t header)
{
    static const size_t launch_words[] = {
        [LAUNCH_DIRECT] = 10, [LAUNCH_INDIRECT_COUNTS] = 9, [LAUNCH_INDIRECT_SIZES] = 6, 1};
    const enum record_kind kind = bits_get(RECORD_KIND, header);
    const size_t words = kind == RECORD_LAUNCH ? launch_words[bits_get(LAUNCH_MODE, header)]
                         : kind == RECORD_LINK ? 2
                                               : 1;
    return words * sizeof(uint32_t);
}

static bool read_record(struct gpu_port *port, struct record *record, struct gpu_failure *failure)
{
    if (record->address % sizeof(uint32_t)) {
        return FAIL_RECORD(GPU_JOB_UNSUPPORTED, "records must be aligned to 4 bytes");
    }
    if (gpu_port_load(port, record->address, record->words, sizeof(uint32_t))) {
        const size_t size = record_size(record->words[0]);
        const bool whole =
            size == sizeof(uint32_t) || gpu_port_load(port, record->address, record->words, size);
        record->size = whole ? size : size_within_page(record->address, size);
        if (whole) {
            return true;
        }
    }
    return FAIL_RECORD(GPU_JOB_FAULT, "the stream leaves mapped memory");
}

static bool follow_link(struct stream *stream, struct gpu_port *port, const struct record *record,
                        struct gpu_failure *failure)
{
    struct stream_position *position = &stream->position;
    if (record->words[0] & LINK_IS_CALL) {
        if (position->depth == STREAM_MAX_CALL_DEPTH) {
            return FAIL_RECORD(GPU_JOB_UNSUPPORTED, "calls are nested more than %d deep",
                               STREAM_MAX_CALL_DEPTH);
        }
        position->returns[position->depth++] = position->address;
    }
    position->address = cdm_link_target(record->words);
    uint32_t header;
    if (!gpu_port_load(port, position->address, &header, sizeof(header))) {
        return FAIL_RECORD(GPU_JOB_FAULT, "the stream leaves mapped memory, for 0x%" PRIx64,
                           position->address);
    }
    if (stream->links && memcmp(position, &stream->landmark, sizeof(*position)) == 0) {
        return FAIL_RECORD(GPU_JOB_HUNG, "the stream loops");
    }
    /* Brent's method: the landmark moves at each power of two. */
    stream->links++;
    if ((stream->links & (stream->links - 1)) == 0) {
        stream->landmark = *position;
    }
    return true;
}

static bool follow_return(struct stream_position *position, const struct record *record,
                          struct gpu_failure *failure)
{
    if (position->depth == 0) {
        return FAIL_RECORD(GPU_JOB_UNSUPPORTED, "a return without a call");
    }
    position->address = position->returns[--position->depth];
    position->returns[position->depth] = 0;
    return true;
}

/* `sizes` is the grid, in threads or in groups, and then the group size. */
static bool read_sizes(struct gpu_port *port, const struct record *record, uint32_t sizes[6],
                       struct gpu_failure *failure)
{
    const uint32_t *words = record->words;
    const enum launch_mode mode = bits_get(LAUNCH_MODE, words[0]);
    const size_t triple = 3 * sizeof(uint32_t);
    if (mode == LAUNCH_DIRECT) {
        memcpy(sizes, &words[LAUNCH_GRID_WORD], 2 * triple);
        return true;
    }
    if (mode != LAUNCH_INDIRECT_COUNTS && mode != LAUNCH_INDIRECT_SIZES) {
        return FAIL_RECORD(GPU_JOB_UNSUPPORTED, "unknown launch mode %u", mode);
    }
    const uint64_t pointer =
        (uint64_t)words[LAUNCH_POINTER_HIGH_WORD] << 32 | words[LAUNCH_POINTER_LOW_WORD];
    memcpy(sizes + 3, &words[LAUNCH_INDIRECT_GROUP_WORD], triple);
    return gpu_port_load(port, pointer, sizes,
                         mode == LAUNCH_INDIRECT_SIZES ? 2 * triple : triple) ||
           FAIL_RECORD(GPU_JOB_FAULT, "its sizes at 0x%" PRIx64 " are not mapped", pointer);
}

/* False also for a launch of no threads. */
static bool read_launch(struct gpu_port *port, const struct record *record,
                        struct stream_launch *launch, struct gpu_failure *failure)
{
    uint32_t sizes[6] = {0};
    launch->program = (uint64_t)record->words[LAUNCH_PROGRAM_LOW_WORD] << LAUNCH_PROGRAM_LOW_SHIFT |
                      bits_get(LAUNCH_PROGRAM_HIGH, record->words[LAUNCH_PROGRAM_HIGH_WORD])
                          << LAUNCH_PROGRAM_HIGH_SHIFT;
    if (!read_sizes(port, record, sizes, failure) || !sizes[0] || !sizes[1] || !sizes[2]) {
        return false;
    }
    const uint32_t *group = sizes + 3;
    const double group_threads = (double)group[0] * group[1] * group[2];
    if (group_threads < 1 || group_threads > MAX_GROUP_THREADS) {
        return FAIL_RECORD(GPU_JOB_UNSUPPORTED, "a group of %ux%ux%u threads; it may have 1 to %d",
                           group[0], group[1], group[2], MAX_GROUP_THREADS);
    }
    const bool in_groups = bits_get(LAUNCH_MODE, record->words[0]) == LAUNCH_INDIRECT_COUNTS;
    uint64_t grid[3];
    for (int axis = 0; axis < 3; axis++) {
        grid[axis] = (uint64_t)sizes[axis] * (in_groups ? group[axis] : 1);
        launch->grid[axis] = (uint32_t)grid[axis];
        launch->group_size[axis] = group[axis];
    }
    if ((grid[0] | grid[1] | grid[2]) > UINT32_MAX ||
        (double)grid[0] * (double)grid[1] * (double)grid[2] > (double)STREAM_MAX_THREADS) {
        return FAIL_RECORD(GPU_JOB_UNSUPPORTED,
                           "a grid of %" PRIu64 "x%" PRIu64 "x%" PRIu64
                           " threads; the limits are 2^32 - 1 a side and 2^%d in all",
                           grid[0], grid[1], grid[2], __builtin_ctzll(STREAM_MAX_THREADS));
    }
    return true;
}

enum stream_event stream_next(struct stream *stream, struct gpu_port *port,
                              struct stream_launch *launch, struct gpu_failure *failure)
{
    struct record *record = &(struct record){.address = stream->position.address};
    if (!read_record(port, record, failure)) {
        return STREAM_NOTHING;
    }
    if (++stream->records > STREAM_MAX_RECORDS) {
        FAIL_RECORD(GPU_JOB_HUNG, "the stream has not ended after %d records", STREAM_MAX_RECORDS);
        return STREAM_NOTHING;
    }
    stream->position.address += record->size;
    switch (bits_get(RECORD_KIND, record->words[0])) {
    case RECORD_LAUNCH:
        return read_launch(port, record, launch, failure) ? STREAM_LAUNCH : STREAM_NOTHING;
    case RECORD_LINK:
        follow_link(stream, port, record, failure);
        break;
    case RECORD_END:
        return STREAM_END;
    case RECORD_BARRIER:
        break;
    case RECORD_RETURN:
        follow_return(&stream->position, record, failure);
        break;
    default:
        FAIL_RECORD(GPU_JOB_UNSUPPORTED, "unknown kind of record");
    }
    return STREAM_NOTHING;
}
