/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/speculation.h"

#define TABLE_SIZE 1024
#define MAX_PAGES (TABLE_SIZE / 2)
#define LOG_SIZE (4 << 20)

/* The hull of the accesses of one kind; empty while `end` is 0. */
struct span {
    uint32_t start;
    uint32_t end;
};

struct speculation_page {
    const uint8_t *bytes;
    struct span read;
    struct span written;
};

/* A store's bytes follow it, padded to its alignment. */
struct record {
    uint64_t address;
    uint32_t size;
    uint32_t access;
};

struct speculation {
    bool spoiled;
    bool log_reads;
    unsigned page_count;
    size_t log_used;
    struct speculation_page pages[MAX_PAGES];
    uint16_t table[TABLE_SIZE]; /* indices of pages, plus 1 */
    _Alignas(struct record) uint8_t log[LOG_SIZE];
};

struct speculation *speculation_new(void)
{
    return g_new(struct speculation, 1);
}

void speculation_free(struct speculation *speculation)
{
    g_free(speculation);
}

void speculation_begin(struct speculation *speculation, bool log_reads)
{
    speculation->spoiled = false;
    speculation->log_reads = log_reads;
    speculation->page_count = 0;
    speculation->log_used = 0;
    memset(speculation->table, 0, sizeof(speculation->table));
}

bool speculation_spoiled(const struct speculation *speculation)
{
    return speculation->spoiled;
}

/* The page's place in the table, or the free one where it belongs. */
static size_t find_place(const struct speculation *speculation, const uint8_t *bytes)
{
    size_t place = (uintptr_t)bytes / GPU_PAGE_SIZE * 40503 % TABLE_SIZE;
    while (speculation->table[place] &&
           speculation->pages[speculation->table[place] - 1].bytes != bytes) {
        place = (place + 1) % TABLE_SIZE;
    }
    return place;
}

struct speculation_page *speculation_open_page(struct speculation *speculation,
                                               const uint8_t *bytes)
{
    uint16_t *index = &speculation->table[find_place(speculation, bytes)];
    if (*index == 0 && speculation->page_count == MAX_PAGES) {
        speculation->spoiled = true;
        return NULL;
    }
    if (*index == 0) {
        speculation->pages[speculation->page_count] = (struct speculation_page){.bytes = bytes};
        *index = ++speculation->page_count;
    }
    return &speculation->pages[*index - 1];
}

static bool overlap(struct span a, struct span b)
{
    return a.start < b.end && b.start < a.end;
}

static struct span span_of(uint64_t address, size_t size)
{
    return (struct span){PAGE_OFFSET(address), PAGE_OFFSET(address) + size};
}

static void widen(struct span *hull, struct span span)
{
    hull->start = hull->end ? MIN(hull->start, span.start) : span.start;
    hull->end = MAX(hull->end, span.end);
}

static size_t record_size(size_t size, enum gpu_access access)
{
    const size_t padding = _Alignof(struct record) - 1;
    return sizeof(struct record) + (access == GPU_WRITE ? (size + padding) & ~padding : 0);
}

static uint8_t *append(struct speculation *speculation, uint64_t address, size_t size,
                       enum gpu_access access)
{
    if (record_size(size, access) > LOG_SIZE - speculation->log_used) {
        speculation->spoiled = true;
        speculation->log_used = 0;
    }
    struct record *record = (struct record *)(speculation->log + speculation->log_used);
    *record = (struct record){address, size, access};
    speculation->log_used += record_size(size, access);
    return (uint8_t *)(record + 1);
}

void speculation_read(struct speculation *speculation, struct speculation_page *page,
                      uint64_t address, size_t size)
{
    if (page) {
        speculation->spoiled |= overlap(span_of(address, size), page->written);
        widen(&page->read, span_of(address, size));
    }
    /* A read of unmapped memory counts only if the speculation is committed. */
    if (speculation->log_reads || !page) {
        append(speculation, address, size, GPU_READ);
    }
}

uint8_t *speculation_write(struct speculation *speculation, struct speculation_page *page,
                           uint64_t address, size_t size)
{
    if (page) {
        widen(&page->written, span_of(address, size));
    }
    return append(speculation, address, size, GPU_WRITE);
}

bool speculation_depends_on(const struct speculation *speculation,
                            const struct speculation *earlier)
{
    for (unsigned i = 0; i < earlier->page_count; i++) {
        const struct speculation_page *page = &earlier->pages[i];
        const unsigned index = speculation->table[find_place(speculation, page->bytes)];
        if (index && overlap(speculation->pages[index - 1].read, page->written)) {
            return true;
        }
    }
    return false;
}

void speculation_commit(const struct speculation *speculation, struct gpu_port *port)
{
    for (size_t offset = 0; offset < speculation->log_used;) {
        const struct record *record = (const struct record *)(speculation->log + offset);
        uint8_t *bytes = gpu_port_access(port, record->address, record->size, record->access);
        if (bytes && record->access == GPU_WRITE) {
            memcpy(bytes, record + 1, record->size);
        }
        offset += record_size(record->size, record->access);
    }
}
