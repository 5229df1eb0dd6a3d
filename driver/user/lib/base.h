/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What every user-space program needs: a way to give up, memory and time. */
#ifndef USER_BASE_H
#define USER_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

/*
 * Reports an error and exits with status 1. The library calls this for whatever goes wrong, so
 * its other functions return only on success.
 */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1);

/* Sends fatal()'s message to `report` in place of standard error. */
void fatal_redirect(void (*report)(const char *message));

/* Such as "EINVAL", or "success" for 0. */
const char *errno_name(int error);

/* Returns the result of a system call, and is fatal if that is negative. */
int require(const char *what, int result);

/* Zeroed memory. The second stays shared with the children that are forked. */
void *allocate(size_t count, size_t size);
void *allocate_shared(size_t size);

int64_t monotonic_ns(void);

/* Any state is a good seed. */
uint64_t next_random(uint64_t *state);

static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}

#endif
