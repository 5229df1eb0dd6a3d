/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/stopwatch.h"

#include "selftest/expect.h"

#include <inttypes.h>
#include <string.h>

#define UNWRITTEN_BYTE ((uint8_t)STOPWATCH_UNWRITTEN)

struct stopwatch stopwatch_create(const struct device *device)
{
    struct buffer buffer = buffer_create(device, 3 * GPU_PAGE, DRM_ASAHI_GEM_WRITEBACK, 0);
    memset(buffer.cpu, UNWRITTEN_BYTE, buffer.size);
    struct stopwatch stopwatch = {
        .device = device,
        .buffer = buffer,
        .object = timestamps_bind(device, &buffer, GPU_PAGE, GPU_PAGE),
        .slots = (struct interval *)(buffer.cpu + GPU_PAGE),
    };
    stopwatch.created_ns = device_time(device);
    return stopwatch;
}

struct drm_asahi_timestamps stopwatch_slot(const struct stopwatch *stopwatch, size_t slot)
{
    uint32_t offset = slot * sizeof(struct interval);
    return (struct drm_asahi_timestamps){
        .start = {stopwatch->object, offset + offsetof(struct interval, start)},
        .end = {stopwatch->object, offset + offsetof(struct interval, end)},
    };
}

uint64_t stopwatch_check_time(const struct stopwatch *stopwatch, const char *what, uint64_t ticks)
{
    if (ticks == STOPWATCH_UNWRITTEN) {
        fatal("the %s timestamp was not written", what);
    }
    uint64_t hertz = stopwatch->device->params.command_timestamp_frequency_hz;
    uint64_t time = (unsigned __int128)ticks * NS_PER_SECOND / hertz;
    uint64_t now = device_time(stopwatch->device);
    tap_check(stopwatch->created_ns <= time && time <= now,
              "the %s timestamp is %" PRIu64 " ns, but GET_TIME gave %" PRIu64
              " before and %" PRIu64 " after",
              what, time, stopwatch->created_ns, now);
    return time;
}

struct interval stopwatch_check_slot(const struct stopwatch *stopwatch, size_t slot)
{
    struct interval time;
    time.start = stopwatch_check_time(stopwatch, "start", stopwatch->slots[slot].start);
    time.end = stopwatch_check_time(stopwatch, "end", stopwatch->slots[slot].end);
    tap_check(time.start <= time.end,
              "a command ended at %" PRIu64 ", before its start at %" PRIu64, time.end, time.start);
    return time;
}

void stopwatch_check_rest(const struct stopwatch *stopwatch, size_t count)
{
    expect_filled("page before the timestamps", stopwatch->buffer.cpu, UNWRITTEN_BYTE, GPU_PAGE);
    expect_filled("bytes after the timestamps", &stopwatch->slots[count], UNWRITTEN_BYTE,
                  2 * GPU_PAGE - count * sizeof(struct interval));
}
