/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A job's memory, and the port through which one thread reaches it. */
#ifndef FWSIM_GPU_MEMORY_H
#define FWSIM_GPU_MEMORY_H

#include "gpu/gpu.h"
#include "util/page.h"

#include <glib.h>

_Static_assert(GPU_PAGE_SIZE == FWSIM_PAGE_SIZE, "util/page.h serves GPU addresses too");

#define GPU_PAGE_MASK (GPU_PAGE_SIZE - 1)
#define GPU_PORT_PAGES 64

struct footprint;
struct footprint_page;
struct speculation;
struct speculation_page;

struct gpu_memory {
    struct gpu_address_space space;
    bool hard_faults;            /* a shader's unmapped access ends the job */
    struct footprint *footprint; /* NULL unless tracked */
    uint64_t first_refused[2];   /* by enum gpu_access: that page's last address, or 0 */
    GMutex lock;                 /* serialises map_page(), new footprint pages and the above */
};

struct gpu_port_page {
    uint64_t direct_tag; /* `tag` if the page is mapped and its accesses need no record, else 0 */
    uint64_t tag;        /* the page's last address; 0 in an empty entry */
    uint8_t *bytes;      /* NULL if unmapped */
    bool has_refused;
    struct footprint_page *footprint;
    struct speculation_page *speculation;
};

/* A page cache for one thread. Any number of ports may work on one gpu_memory at once. */
struct gpu_port {
    struct gpu_memory *memory;
    struct speculation *speculation; /* if set, it holds stores back; see speculation.h */
    uint64_t filled[2];              /* a bit for each entry in use */
    struct gpu_port_page pages[2][GPU_PORT_PAGES]; /* by enum gpu_access */
};

/* Forgets every page. A port starts as zeros. */
void gpu_port_attach(struct gpu_port *port, struct gpu_memory *memory,
                     struct speculation *speculation);

uint8_t *gpu_port_access_slowly(struct gpu_port *port, uint64_t address, size_t size,
                                enum gpu_access access);

static inline struct gpu_port_page *gpu_port_entry(struct gpu_port *port, uint64_t address,
                                                   enum gpu_access access)
{
    /* Folded, because buffers tend to lie a power of two apart. */
    const uint64_t page = address / GPU_PAGE_SIZE;
    return &port->pages[access][(page ^ (page >> 6) ^ (page >> 12)) % GPU_PORT_PAGES];
}

static inline uint8_t *gpu_port_access(struct gpu_port *port, uint64_t address, size_t size,
                                       enum gpu_access access)
{
    const struct gpu_port_page *page = gpu_port_entry(port, address, access);
    if (G_LIKELY(page->direct_tag == (address | GPU_PAGE_MASK))) {
        return page->bytes + PAGE_OFFSET(address);
    }
    return gpu_port_access_slowly(port, address, size, access);
}

/*
 * The `size` bytes at `address`, or NULL if they are unmapped. They must lie in one page, and all
 * of them enter the footprint. Use the pointer at once; a writer must fill every byte.
 */
static inline const uint8_t *gpu_port_read(struct gpu_port *port, uint64_t address, size_t size)
{
    return gpu_port_access(port, address, size, GPU_READ);
}

static inline uint8_t *gpu_port_write(struct gpu_port *port, uint64_t address, size_t size)
{
    return gpu_port_access(port, address, size, GPU_WRITE);
}

/* The whole page, or NULL, for looking ahead: nothing enters the footprint. */
const uint8_t *gpu_port_peek_page(struct gpu_port *port, uint64_t address);

/* Copies across pages. False if any byte is unmapped: it then reads as 0, or is dropped. */
bool gpu_port_load(struct gpu_port *port, uint64_t address, void *bytes, size_t size);
bool gpu_port_store(struct gpu_port *port, uint64_t address, const void *bytes, size_t size);

#endif
