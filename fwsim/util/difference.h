/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where two stretches of bytes differ. */
#ifndef FWSIM_UTIL_DIFFERENCE_H
#define FWSIM_UTIL_DIFFERENCE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The next run of differing bytes from `*end` on. Fewer than `gap` equal ones do not end it. */
static inline bool next_difference(const uint8_t *a, const uint8_t *b, size_t size, size_t gap,
                                   size_t *start, size_t *end)
{
    if (memcmp(a + *end, b + *end, size - *end) == 0) {
        return false;
    }
    for (*start = *end; a[*start] == b[*start];) {
        ++*start;
    }
    *end = *start + 1;
    for (size_t at = *end; at < size && at - *end < gap; at++) {
        *end = a[at] != b[at] ? at + 1 : *end;
    }
    return true;
}

#endif
