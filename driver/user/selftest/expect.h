/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Checks that fail the test, say what differed and let it go on. Each returns whether it held. */
#ifndef SELFTEST_EXPECT_H
#define SELFTEST_EXPECT_H

#include "lib/device.h"

#include <errno.h>

/* An identifier or handle that no test has created. */
#define UNKNOWN_ID 0x7654

/* A CPU address that is never mapped. */
#define BAD_POINTER 16

bool expect_equal(const char *what, uint64_t actual, uint64_t expected);
bool expect_errno(const char *what, int actual, int expected);

/* These name the first wrong byte. */
bool expect_bytes(const char *what, const void *actual, const void *expected, size_t size);
bool expect_filled(const char *what, const void *actual, uint8_t expected, size_t size);

/* Sends an ioctl that destroys an object twice: it must work, and then give ENOENT. */
bool expect_destroyed_once(const struct device *device, uint32_t request, void *argument);

/*
 * Makes `changed`, a copy of the struct `valid` with one change such as `pad = 1`, and expects
 * `attempt` to give `error`. A test ends by sending `valid` itself, to show that the change was
 * the cause.
 */
#define EXPECT_CHANGED(what, valid, change, attempt, error)  \
    do {                                                     \
        __typeof__(valid) changed = (valid);                 \
        changed.change;                                      \
        expect_errno(what " with " #change, attempt, error); \
    } while (0)

/* The same for an ioctl's argument. */
#define EXPECT_REFUSED(device, request, valid, change, error) \
    EXPECT_CHANGED(#request, valid, change, device_ioctl(device, request, &changed), error)

#endif
