/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host/ram.h"

#include "core/core.h"

/* A table walk meets the same few pages again and again. */
enum {
    RECENT_PAGES = 256
};

struct page {
    uint64_t address;
    _Alignas(16) uint8_t bytes[FWSIM_PAGE_SIZE];
};

struct ram {
    struct fwsim_range range;
    ram_fill_fn *fill;
    void *context;
    GHashTable *pages; /* struct page, by address */
    GHashTable *dirty; /* addresses */
    struct page *recent[RECENT_PAGES];
    uint64_t recently_dirty[RECENT_PAGES]; /* an address in `dirty`, plus 1; or 0 */
};

static size_t recent_slot(uint64_t address)
{
    return address / FWSIM_PAGE_SIZE % RECENT_PAGES;
}

struct ram *ram_new_filled(ram_fill_fn *fill, void *context)
{
    struct ram *ram = g_new0(struct ram, 1);
    ram->range.size = UINT64_MAX;
    ram->fill = fill;
    ram->context = context;
    ram->pages = address_set_new(g_free);
    ram->dirty = address_set_new(g_free);
    return ram;
}

struct ram *ram_new(struct fwsim_range range)
{
    struct ram *ram = ram_new_filled(NULL, NULL);
    ram->range = range;
    return ram;
}

void ram_free(struct ram *ram)
{
    g_hash_table_unref(ram->pages);
    g_hash_table_unref(ram->dirty);
    g_free(ram);
}

static struct page *touch(struct ram *ram, uint64_t base)
{
    struct page *page = g_hash_table_lookup(ram->pages, &base);
    if (page || !range_contains(ram->range, base)) {
        return page;
    }
    page = g_new0(struct page, 1);
    page->address = base;
    if (ram->fill && !ram->fill(ram->context, base, page->bytes)) {
        g_free(page);
        return NULL;
    }
    g_hash_table_add(ram->pages, page);
    return page;
}

uint8_t *ram_page(struct ram *ram, uint64_t address)
{
    struct page **recent = &ram->recent[recent_slot(address)];
    if (!*recent || (*recent)->address != PAGE_BASE(address)) {
        *recent = touch(ram, PAGE_BASE(address));
    }
    return *recent ? (*recent)->bytes : NULL;
}

uint8_t *ram_touched_page(const struct ram *ram, uint64_t address)
{
    const uint64_t base = PAGE_BASE(address);
    struct page *page = g_hash_table_lookup(ram->pages, &base);
    return page ? page->bytes : NULL;
}

size_t ram_touched_count(const struct ram *ram)
{
    return g_hash_table_size(ram->pages);
}

bool ram_read(struct ram *ram, uint64_t address, void *bytes, size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece, address += piece) {
        /* Reading zeros takes no room. */
        const bool blank =
            !ram->fill && range_contains(ram->range, address) && !ram_touched_page(ram, address);
        const uint8_t *page = blank ? zero_page : ram_page(ram, address);
        if (!page) {
            return false;
        }
        piece = size_within_page(address, size - done);
        memcpy((uint8_t *)bytes + done, page + PAGE_OFFSET(address), piece);
    }
    return true;
}

bool ram_write(struct ram *ram, uint64_t address, const void *bytes, size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece, address += piece) {
        uint8_t *page = ram_page(ram, address);
        if (!page) {
            return false;
        }
        piece = size_within_page(address, size - done);
        memcpy(page + PAGE_OFFSET(address), (const uint8_t *)bytes + done, piece);
        ram_mark_dirty(ram, address);
    }
    return true;
}

void ram_drop(struct ram *ram, uint64_t address)
{
    const uint64_t base = PAGE_BASE(address);
    ram->recent[recent_slot(base)] = NULL;
    g_hash_table_remove(ram->pages, &base);
}

void ram_drop_if(struct ram *ram,
                 bool (*test)(void *context, uint64_t address, const uint8_t *page), void *context)
{
    GHashTableIter pages;
    gpointer key;

    memset(ram->recent, 0, sizeof(ram->recent));
    g_hash_table_iter_init(&pages, ram->pages);
    while (g_hash_table_iter_next(&pages, &key, NULL)) {
        const struct page *page = key;
        if (test(context, page->address, page->bytes)) {
            g_hash_table_iter_remove(&pages);
        }
    }
}

static bool mark_for_clearing(void *ram, uint64_t address, G_GNUC_UNUSED const uint8_t *page)
{
    ram_mark_dirty(ram, address);
    return true;
}

void ram_clear(struct ram *ram)
{
    ram_drop_if(ram, mark_for_clearing, ram);
}

void ram_mark_dirty(struct ram *ram, uint64_t address)
{
    const uint64_t base = PAGE_BASE(address);
    uint64_t *recent = &ram->recently_dirty[recent_slot(base)];

    if (*recent != base + 1) {
        *recent = base + 1;
        address_set_provide(ram->dirty, base, sizeof(base));
    }
}

void ram_collect_dirty(struct ram *ram, fwsim_page_fn *visit, void *context)
{
    GHashTableIter dirty;
    gpointer address;

    g_hash_table_iter_init(&dirty, ram->dirty);
    while (g_hash_table_iter_next(&dirty, &address, NULL)) {
        visit(context, *(const uint64_t *)address);
    }
    g_hash_table_remove_all(ram->dirty);
    memset(ram->recently_dirty, 0, sizeof(ram->recently_dirty));
}
