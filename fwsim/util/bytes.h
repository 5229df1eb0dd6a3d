/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Little-endian integers at any alignment, and bit fields. */
#ifndef FWSIM_UTIL_BYTES_H
#define FWSIM_UTIL_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the host must be little-endian");

/* `size` is at most 8. */
static inline uint64_t load_le(const void *bytes, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

static inline void store_le(void *bytes, size_t size, uint64_t value)
{
    memcpy(bytes, &value, size);
}

static inline bool bytes_are_zero(const uint8_t *bytes, size_t size)
{
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

#define BIT(n) (UINT64_C(1) << (n))
#define BITS(high, low) ((UINT64_MAX >> (63 - (high))) & (UINT64_MAX << (low)))

static inline uint64_t bits_get(uint64_t mask, uint64_t word)
{
    return (word & mask) >> __builtin_ctzll(mask);
}

static inline uint64_t bits_put(uint64_t mask, uint64_t value)
{
    return (value << __builtin_ctzll(mask)) & mask;
}

#endif
