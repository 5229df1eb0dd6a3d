/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Addresses and ranges against the 16 KiB page. No size can make these overflow. */
#ifndef FWSIM_UTIL_PAGE_H
#define FWSIM_UTIL_PAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "fwsim.h"

#define PAGE_OFFSET(address) ((address) & (FWSIM_PAGE_SIZE - 1))
#define PAGE_BASE(address) ((address) & ~(FWSIM_PAGE_SIZE - 1))

static inline bool stays_in_page(uint64_t address, uint64_t size)
{
    return size <= FWSIM_PAGE_SIZE && PAGE_OFFSET(address) <= FWSIM_PAGE_SIZE - size;
}

/* How much of [address, address + size) lies in its first page. */
static inline uint64_t size_within_page(uint64_t address, uint64_t size)
{
    return stays_in_page(address, size) ? size : FWSIM_PAGE_SIZE - PAGE_OFFSET(address);
}

#define CACHE_LINE 64

/* Offsets in a page. */
struct page_part {
    size_t start;
    size_t end;
};

/* The whole cache lines that a range within one page touches. */
static inline struct page_part cache_lines_of(uint64_t address, uint64_t size)
{
    const size_t offset = PAGE_OFFSET(address);
    return (struct page_part){offset / CACHE_LINE * CACHE_LINE,
                              (offset + size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE};
}

#endif
