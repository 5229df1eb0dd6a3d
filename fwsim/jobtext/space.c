/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jobtext/space.h"

#include "util/address-set.h"
#include "util/page.h"

struct page {
    uint64_t number;
    bool read_only;
    uint8_t *bytes; /* allocated at first use */
};

struct space {
    GHashTable *pages;
    uint64_t max_pages;
};

static void page_free(gpointer data)
{
    struct page *page = data;
    g_aligned_free(page->bytes);
    g_free(page);
}

struct space *space_new(uint64_t max_bytes)
{
    struct space *space = g_new(struct space, 1);
    space->pages = address_set_new(page_free);
    space->max_pages = max_bytes / GPU_PAGE_SIZE;
    return space;
}

void space_free(struct space *space)
{
    g_hash_table_unref(space->pages);
    g_free(space);
}

static struct page *find_page(const struct space *space, uint64_t address)
{
    const uint64_t number = address / GPU_PAGE_SIZE;
    return g_hash_table_lookup(space->pages, &number);
}

static uint8_t *map_page(void *opaque, uint64_t address, enum gpu_access access)
{
    struct page *page = find_page(opaque, address);
    if (!page || (page->read_only && access == GPU_WRITE)) {
        return NULL;
    }
    if (!page->bytes) {
        page->bytes = g_aligned_alloc0(1, GPU_PAGE_SIZE, CACHE_LINE);
    }
    return page->bytes;
}

bool space_map(struct space *space, uint64_t address, uint64_t size)
{
    if (address > SPACE_ADDRESS_LIMIT || size > SPACE_ADDRESS_LIMIT - address ||
        size / GPU_PAGE_SIZE > space->max_pages) {
        return false;
    }
    for (const uint64_t end = address + size; address < end;
         address += size_within_page(address, end - address)) {
        if (find_page(space, address)) {
            continue;
        }
        if (g_hash_table_size(space->pages) == space->max_pages) {
            return false;
        }
        address_set_provide(space->pages, address / GPU_PAGE_SIZE, sizeof(struct page));
    }
    return true;
}

void space_protect(struct space *space, uint64_t address, uint64_t size)
{
    for (const uint64_t end = address + size; address < end;
         address += size_within_page(address, end - address)) {
        find_page(space, address)->read_only = true;
    }
}

bool space_write(struct space *space, uint64_t address, const void *bytes, size_t size)
{
    if (!space_map(space, address, size)) {
        return false;
    }
    for (size_t done = 0, part; done < size; done += part) {
        part = size_within_page(address + done, size - done);
        memcpy(map_page(space, address + done, GPU_READ) + PAGE_OFFSET(address + done),
               (const uint8_t *)bytes + done, part);
    }
    return true;
}

bool space_read(struct space *space, uint64_t address, void *bytes, size_t size)
{
    for (size_t done = 0, part; done < size; done += part) {
        const uint8_t *page = map_page(space, address + done, GPU_READ);
        if (!page) {
            return false;
        }
        part = size_within_page(address + done, size - done);
        memcpy((uint8_t *)bytes + done, page + PAGE_OFFSET(address + done), part);
    }
    return true;
}

struct gpu_address_space space_for_gpu(struct space *space)
{
    return (struct gpu_address_space){.opaque = space, .map_page = map_page};
}
