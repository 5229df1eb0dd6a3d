/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the page tables say about the pages that were last looked at. Unlike the TLB's, this memory
 * has no effect but speed. The host cannot change the tables during one call, so a view is compared
 * with them once in each.
 */
#ifndef FWSIM_SOC_VIEWS_H
#define FWSIM_SOC_VIEWS_H

#include "soc/mmu.h"

/* With MMU_READ and MMU_WRITE, what a page can offer: the coprocessor does not cache it. */
#define VIEW_UNCACHED 4

enum {
    VIEW_PAGE_BITS = 11,
    VIEW_TABLE_BITS = 7,
};

struct view {
    uint64_t key;
    uint64_t call;
    uint64_t leaf;  /* as it lies in its table; 0 if there is none */
    uint8_t *bytes; /* once view_byte() has found them */
    enum mmu_result result;
    unsigned offers;

    /* The TLB's. A view of another page or leaf starts with zeros here. */
    uint64_t held_in;
    uint64_t *last_user;
    uint64_t ready_at;
};

/* The way to a leaf table. */
struct table_view {
    uint64_t key;
    uint64_t call;
    const uint8_t *leaves; /* NULL if `result` says why */
    enum mmu_result result;
    const uint8_t *places[MMU_LEAF]; /* of the entries that lead to it; a zero where none is read */
    uint64_t entries[MMU_LEAF];
};

/* Starts as zeros, but for `core`. */
struct views {
    const struct core *core;
    struct view pages[1 << VIEW_PAGE_BITS];
    struct table_view tables[1 << VIEW_TABLE_BITS];
};

void view_refresh(struct views *views, struct view *view, uint64_t key);

static inline uint64_t view_key(unsigned space, uint64_t address)
{
    return PAGE_BASE(address) | space;
}

/* Where that page's view belongs. It may hold another's, or an old one. */
static inline struct view *view_place(struct views *views, uint64_t key)
{
    return &views->pages[address_hash(&key) >> (32 - VIEW_PAGE_BITS)];
}

/* Valid until the next look. */
static inline struct view *view_of(struct views *views, unsigned space, uint64_t address)
{
    const uint64_t key = view_key(space, address);
    struct view *view = view_place(views, key);

    if (G_UNLIKELY(view->key != key || view->call != views->core->calls)) {
        view_refresh(views, view, key);
    }
    return view;
}

static inline uint64_t view_physical(const struct view *view, uint64_t address)
{
    return (view->leaf & MMU_ENTRY_ADDRESS) | PAGE_OFFSET(address);
}

uint8_t *view_find_bytes(const struct views *views, struct view *view);

/* The byte behind an address of the page; NULL unless it is RAM and allows the access. */
static inline uint8_t *view_byte(const struct views *views, struct view *view, uint64_t address,
                                 enum mmu_access access)
{
    if (!(view->offers & access) || (!view->bytes && !view_find_bytes(views, view))) {
        return NULL;
    }
    return view->bytes + PAGE_OFFSET(address);
}

#endif
