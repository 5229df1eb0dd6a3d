/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_DRIVER_AGX_KERNEL_H
#define TESTS_DRIVER_AGX_KERNEL_H

/* Stands in for driver/agx_kernel.h, so that the driver's encoders compile on the host. */

#include <assert.h>
#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef int32_t s32;
typedef unsigned long long u64;
typedef long long s64;

#define U32_MAX UINT32_MAX
#define BIT(n) (1UL << (n))
#define BIT_ULL(n) (1ULL << (n))
#define GENMASK_ULL(high, low) (BIT_ULL((high) + 1) - BIT_ULL(low))
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define sizeof_field(type, field) sizeof(((type *)0)->field)
#define __packed __attribute__((packed))
#define __printf(string, first) __attribute__((format(printf, string, first)))
#undef static_assert
#define static_assert(condition) _Static_assert(condition, #condition)

#define WRITE_ONCE(place, value) ((place) = (value))
#define wmb() __atomic_thread_fence(__ATOMIC_RELEASE)
#define __ffs __builtin_ctzl
#define hweight32 __builtin_popcount

static inline int fls64(u64 value)
{
    return value ? 64 - __builtin_clzll(value) : 0;
}

static inline u32 get_unaligned_le32(const void *bytes)
{
    u32 value;
    memcpy(&value, bytes, sizeof(value));
    return value;
}

static inline u64 get_unaligned_le64(const void *bytes)
{
    return get_unaligned_le32(bytes) | (u64)get_unaligned_le32((const u8 *)bytes + 4) << 32;
}

static inline u32 get_unaligned_be32(const void *bytes)
{
    return __builtin_bswap32(get_unaligned_le32(bytes));
}

#endif
