/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/footprint.h"

#include "util/address-set.h"

#include <stdatomic.h>

#define WORD_BITS 64
#define BITMAP_WORDS (GPU_PAGE_SIZE / WORD_BITS)
#define MAX_IDLE_PAGES 256

struct byte_set {
    _Atomic uint64_t bits[BITMAP_WORDS];
    /* A bit for each word above that is not 0, so that a few bytes cost little to find. */
    _Atomic uint64_t summary[BITMAP_WORDS / WORD_BITS];
    uint8_t values[GPU_PAGE_SIZE]; /* valid where the bit is set */
};

struct footprint_page {
    uint64_t address;       /* first, as the key */
    const uint8_t *written; /* the page itself, if this step may have written it */
    struct footprint_page *next_written;
    bool dropped;
    struct byte_set input;
    struct byte_set output;
};

struct footprint {
    GHashTable *by_address;
    GPtrArray *pages; /* in rising order between steps */
    unsigned sorted;
    GPtrArray *idle_pages;
    struct footprint_page *written;
    bool overflowed;
};

static uint64_t peek(const _Atomic uint64_t *word)
{
    return atomic_load_explicit(word, memory_order_relaxed);
}

/* The first word from `word` on that is not 0, or BITMAP_WORDS. */
static size_t next_word(const struct byte_set *set, size_t word)
{
    for (; word < BITMAP_WORDS; word = (word | (WORD_BITS - 1)) + 1) {
        const uint64_t ahead = peek(&set->summary[word / WORD_BITS]) >> (word % WORD_BITS);
        if (ahead) {
            return word + __builtin_ctzll(ahead);
        }
    }
    return BITMAP_WORDS;
}

static void empty_set(struct byte_set *set)
{
    for (size_t word = next_word(set, 0); word < BITMAP_WORDS; word = next_word(set, word + 1)) {
        atomic_store_explicit(&set->bits[word], 0, memory_order_relaxed);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(set->summary); i++) {
        atomic_store_explicit(&set->summary[i], 0, memory_order_relaxed);
    }
}

/* Returns those of `bits` that were not yet in the set. */
static uint64_t add_to_set(struct byte_set *set, size_t word, uint64_t bits)
{
    if ((bits & ~peek(&set->bits[word])) == 0) {
        return 0;
    }
    const uint64_t before = atomic_fetch_or_explicit(&set->bits[word], bits, memory_order_relaxed);
    if (before == 0) {
        atomic_fetch_or_explicit(&set->summary[word / WORD_BITS], UINT64_C(1) << (word % WORD_BITS),
                                 memory_order_relaxed);
    }
    return bits & ~before;
}

/* `page` of NULL stands for zeros. */
static void copy_values(struct byte_set *set, const uint8_t *page, size_t word, uint64_t bits)
{
    const size_t start = word * WORD_BITS;
    if (bits == UINT64_MAX && page) {
        memcpy(set->values + start, page + start, WORD_BITS);
        return;
    }
    for (; bits; bits &= bits - 1) {
        const size_t offset = start + __builtin_ctzll(bits);
        set->values[offset] = page ? page[offset] : 0;
    }
}

static uint64_t bits_in_word(size_t word, size_t offset, size_t size)
{
    const size_t start = word * WORD_BITS;
    const size_t first = MAX(offset, start) - start;
    const size_t end = MIN(offset + size - start, WORD_BITS);
    return (UINT64_MAX << first) & (UINT64_MAX >> (WORD_BITS - end));
}

void footprint_read(struct footprint_page *page, const uint8_t *bytes, size_t offset, size_t size)
{
    for (size_t word = offset / WORD_BITS; word * WORD_BITS < offset + size; word++) {
        const uint64_t unwritten =
            bits_in_word(word, offset, size) & ~peek(&page->output.bits[word]);
        copy_values(&page->input, bytes, word, add_to_set(&page->input, word, unwritten));
    }
}

void footprint_write(struct footprint_page *page, size_t offset, size_t size)
{
    for (size_t word = offset / WORD_BITS; word * WORD_BITS < offset + size; word++) {
        add_to_set(&page->output, word, bits_in_word(word, offset, size));
    }
}

struct footprint *footprint_new(GPtrArray *idle_pages)
{
    struct footprint *footprint = g_new0(struct footprint, 1);
    footprint->by_address = address_set_new(NULL);
    footprint->pages = g_ptr_array_new();
    footprint->idle_pages = idle_pages;
    return footprint;
}

void footprint_free(struct footprint *footprint)
{
    for (unsigned i = 0; i < footprint->pages->len; i++) {
        struct footprint_page *page = footprint->pages->pdata[i];
        if (footprint->idle_pages->len < MAX_IDLE_PAGES) {
            empty_set(&page->input);
            empty_set(&page->output);
            g_ptr_array_add(footprint->idle_pages, page);
        } else {
            g_free(page);
        }
    }
    g_ptr_array_unref(footprint->pages);
    g_hash_table_unref(footprint->by_address);
    g_free(footprint);
}

static struct footprint_page *new_page(GPtrArray *idle_pages, uint64_t address)
{
    struct footprint_page *page;
    if (idle_pages->len) {
        page = g_ptr_array_steal_index(idle_pages, idle_pages->len - 1);
    } else {
        page = g_new(struct footprint_page, 1);
        memset(&page->input, 0, offsetof(struct byte_set, values));
        memset(&page->output, 0, offsetof(struct byte_set, values));
    }
    page->address = address;
    page->written = NULL;
    page->dropped = false;
    return page;
}

struct footprint_page *footprint_open_page(struct footprint *footprint, uint64_t address,
                                           enum gpu_access access, const uint8_t *bytes)
{
    struct footprint_page *page = g_hash_table_lookup(footprint->by_address, &address);
    if (!page && footprint->pages->len == FOOTPRINT_MAX_PAGES) {
        footprint->overflowed = true;
        return NULL;
    }
    if (!page) {
        page = new_page(footprint->idle_pages, address);
        g_hash_table_add(footprint->by_address, page);
        g_ptr_array_add(footprint->pages, page);
    }
    if (access == GPU_WRITE && !bytes) {
        page->dropped = true;
    } else if (access == GPU_WRITE && !page->written) {
        page->written = bytes;
        page->next_written = footprint->written;
        footprint->written = page;
    }
    return page;
}

static int compare_pages(const void *a, const void *b)
{
    return compare_u64(*(struct footprint_page *const *)a, *(struct footprint_page *const *)b);
}

bool footprint_end_step(struct footprint *footprint)
{
    for (struct footprint_page *page = footprint->written; page; page = page->next_written) {
        struct byte_set *set = &page->output;
        for (size_t word = next_word(set, 0); word < BITMAP_WORDS;
             word = next_word(set, word + 1)) {
            copy_values(set, page->written, word, peek(&set->bits[word]));
        }
        page->written = NULL;
    }
    footprint->written = NULL;
    if (footprint->sorted != footprint->pages->len) {
        g_ptr_array_sort(footprint->pages, compare_pages);
        footprint->sorted = footprint->pages->len;
    }
    return !footprint->overflowed;
}

/* The first offset from `offset` on whose bit equals `wanted`, or GPU_PAGE_SIZE. */
static size_t find_bit(const struct byte_set *set, size_t offset, bool wanted)
{
    while (offset < GPU_PAGE_SIZE) {
        const size_t word = offset / WORD_BITS;
        const uint64_t bits = peek(&set->bits[word]);
        const uint64_t ahead = (wanted ? bits : ~bits) >> (offset % WORD_BITS);
        if (ahead) {
            return offset + __builtin_ctzll(ahead);
        }
        offset = WORD_BITS * (wanted ? next_word(set, word + 1) : word + 1);
    }
    return GPU_PAGE_SIZE;
}

void footprint_visit(const struct footprint *footprint, enum gpu_use use, gpu_range_fn *visit,
                     void *context)
{
    for (unsigned i = 0; i < footprint->pages->len; i++) {
        const struct footprint_page *page = footprint->pages->pdata[i];
        if (use == GPU_USE_DROPPED) {
            if (page->dropped) {
                visit(context, page->address, GPU_PAGE_SIZE, NULL);
            }
            continue;
        }
        const struct byte_set *set = use == GPU_USE_INPUT ? &page->input : &page->output;
        for (size_t start = find_bit(set, 0, true); start < GPU_PAGE_SIZE;) {
            const size_t end = find_bit(set, start, false);
            visit(context, page->address + start, end - start, set->values + start);
            start = find_bit(set, end, true);
        }
    }
}
