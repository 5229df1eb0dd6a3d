/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/memory.h"

#include "gpu/footprint.h"
#include "gpu/speculation.h"

void gpu_port_attach(struct gpu_port *port, struct gpu_memory *memory,
                     struct speculation *speculation)
{
    for (size_t access = 0; access < G_N_ELEMENTS(port->filled); access++) {
        for (uint64_t left = port->filled[access]; left; left &= left - 1) {
            port->pages[access][__builtin_ctzll(left)] = (struct gpu_port_page){0};
        }
        port->filled[access] = 0;
    }
    port->memory = memory;
    port->speculation = speculation;
}

static uint8_t *map_page(struct gpu_memory *memory, uint64_t address, enum gpu_access access,
                         struct footprint_page **footprint)
{
    address = PAGE_BASE(address);
    g_mutex_lock(&memory->lock);
    uint8_t *bytes = memory->space.map_page(memory->space.opaque, address, access);
    if (footprint && memory->footprint) {
        *footprint = footprint_open_page(memory->footprint, address, access, bytes);
    }
    g_mutex_unlock(&memory->lock);
    return bytes;
}

static void fill_entry(struct gpu_port *port, struct gpu_port_page *page, uint64_t address,
                       enum gpu_access access)
{
    *page = (struct gpu_port_page){.tag = address | GPU_PAGE_MASK};
    page->bytes =
        map_page(port->memory, address, access, port->speculation ? NULL : &page->footprint);
    if (port->speculation && page->bytes) {
        page->speculation = speculation_open_page(port->speculation, page->bytes);
    } else if (page->bytes && !page->footprint) {
        page->direct_tag = page->tag;
    }
    port->filled[access] |= UINT64_C(1) << (page - port->pages[access]);
}

static struct gpu_port_page *find_entry(struct gpu_port *port, uint64_t address,
                                        enum gpu_access access)
{
    struct gpu_port_page *page = gpu_port_entry(port, address, access);
    if (page->tag != (address | GPU_PAGE_MASK)) {
        fill_entry(port, page, address, access);
    }
    return page;
}

static void note_refusal(struct gpu_memory *memory, struct gpu_port_page *page,
                         enum gpu_access access)
{
    uint64_t *first = &memory->first_refused[access];

    page->has_refused = true;
    g_mutex_lock(&memory->lock);
    *first = *first ? MIN(*first, page->tag) : page->tag;
    g_mutex_unlock(&memory->lock);
}

uint8_t *gpu_port_access_slowly(struct gpu_port *port, uint64_t address, size_t size,
                                enum gpu_access access)
{
    struct gpu_port_page *page = find_entry(port, address, access);
    if (!page->bytes && !page->has_refused && !port->speculation) {
        note_refusal(port->memory, page, access);
    }
    const size_t offset = PAGE_OFFSET(address);
    if (port->speculation && access == GPU_WRITE) {
        uint8_t *held = speculation_write(port->speculation, page->speculation, address, size);
        return page->bytes ? held : NULL;
    }
    if (port->speculation) {
        speculation_read(port->speculation, page->speculation, address, size);
    } else if (page->footprint && access == GPU_READ) {
        footprint_read(page->footprint, page->bytes, offset, size);
    } else if (page->footprint && page->bytes) {
        footprint_write(page->footprint, offset, size);
    }
    return page->bytes ? page->bytes + offset : NULL;
}

const uint8_t *gpu_port_peek_page(struct gpu_port *port, uint64_t address)
{
    return find_entry(port, address, GPU_READ)->bytes;
}

bool gpu_port_load(struct gpu_port *port, uint64_t address, void *bytes, size_t size)
{
    bool mapped = true;
    for (size_t done = 0, part; done < size; done += part) {
        part = size_within_page(address + done, size - done);
        const uint8_t *source = gpu_port_read(port, address + done, part);
        if (source) {
            memcpy((uint8_t *)bytes + done, source, part);
        } else {
            memset((uint8_t *)bytes + done, 0, part);
            mapped = false;
        }
    }
    return mapped;
}

bool gpu_port_store(struct gpu_port *port, uint64_t address, const void *bytes, size_t size)
{
    bool mapped = true;
    for (size_t done = 0, part; done < size; done += part) {
        part = size_within_page(address + done, size - done);
        uint8_t *target = gpu_port_write(port, address + done, part);
        if (target) {
            memcpy(target, (const uint8_t *)bytes + done, part);
        } else {
            mapped = false;
        }
    }
    return mapped;
}
