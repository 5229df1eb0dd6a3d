/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A timestamp object, whose slots each hold a command's start and end. */
#ifndef SELFTEST_STOPWATCH_H
#define SELFTEST_STOPWATCH_H

#include "selftest/selftest.h"

#define STOPWATCH_UNWRITTEN UINT64_MAX

struct interval {
    uint64_t start;
    uint64_t end;
};

struct stopwatch {
    const struct device *device;
    struct buffer buffer;
    uint32_t object;
    struct interval *slots;
    uint64_t created_ns;
};

/* The object is the second of the buffer's three pages, which start as all ones. */
struct stopwatch stopwatch_create(const struct device *device);

struct drm_asahi_timestamps stopwatch_slot(const struct stopwatch *stopwatch, size_t slot);

/* Checks that the timestamp lies between the creation and now, and returns it in nanoseconds. */
uint64_t stopwatch_check_time(const struct stopwatch *stopwatch, const char *what, uint64_t ticks);

/* The same for both ends of a slot, which must be in order. */
struct interval stopwatch_check_slot(const struct stopwatch *stopwatch, size_t slot);

/* Checks that nothing was written outside the first `count` slots. */
void stopwatch_check_rest(const struct stopwatch *stopwatch, size_t count);

#endif
