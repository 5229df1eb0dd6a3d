/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The translations that the GPU and the coprocessor remember. It forgets one only when the host
 * invalidates it, which is the worst that hardware may do. While the rule tlb-stale-translation is
 * off, it follows the tables instead.
 */
#ifndef FWSIM_SOC_TLB_H
#define FWSIM_SOC_TLB_H

#include "soc/views.h"

/* What one instruction invalidates. Addresses are cut to MMU_ADDRESS_BITS. */
struct tlb_scope {
    uint64_t first;
    uint64_t last;
    uint16_t asid;
    bool any_asid;
    bool globals;
    bool leaves_only; /* remembered links to tables stay */
};

struct tlb_watcher {
    void *opaque;
    /* An access missed, and walked the tables with or without success. `job` may be 0. */
    void (*walked)(void *opaque, unsigned space, uint64_t address, uint64_t job,
                   const struct mmu_walk *walk);
    void (*forgets)(void *opaque, unsigned space, uint64_t address);
};

struct tlb_space {
    GHashTable *pages; /* tlb.c's struct entry */
    GHashTable *links;
    uint16_t asid;
};

struct tlb {
    struct core *core;
    struct tlb_watcher watcher;
    struct tlb_space spaces[MMU_SPACE_COUNT];
    GArray *deferred; /* addresses */
    uint64_t era;     /* counts from 1; it ends when a page's entry is dropped or replaced */
    struct views views;
};

struct tlb *tlb_new(struct core *core);
void tlb_free(struct tlb *tlb);
void tlb_watch(struct tlb *tlb, struct tlb_watcher watcher);

/* The view of a page that it holds as the tables have it, or NULL. This is no access. */
static inline struct view *tlb_held(struct tlb *tlb, unsigned space, uint64_t address)
{
    struct view *view = view_of(&tlb->views, space, address);

    return G_LIKELY(view->held_in == tlb->era) ? view : NULL;
}

/* An access to such a page. If it gives NULL, tlb_translate() is needed. */
static inline struct view *tlb_hit(struct tlb *tlb, unsigned space, uint64_t address, uint64_t job)
{
    struct view *view = tlb_held(tlb, space, address);

    if (view) {
        *view->last_user = job;
    }
    return view;
}

static inline uint8_t *tlb_hit_for_reading(struct tlb *tlb, unsigned space, uint64_t address,
                                           uint64_t job)
{
    struct view *view = tlb_hit(tlb, space, address, job);

    return view ? view_byte(&tlb->views, view, address, MMU_READ) : NULL;
}

/* It moves on whenever the host has run or an era has ended. */
static inline uint64_t tlb_instant(const struct tlb *tlb)
{
    return tlb->core->calls + tlb->era;
}

/*
 * For accesses of no job: the view of a readable page of RAM that tlb_hit() would give, or NULL.
 * The first finds it. The second is quicker, and knows only those found in this instant.
 */
static inline const struct view *tlb_make_ready(struct tlb *tlb, unsigned space, uint64_t address)
{
    struct view *view = tlb_held(tlb, space, address);

    if (!view || !view_byte(&tlb->views, view, address, MMU_READ)) {
        return NULL;
    }
    view->ready_at = tlb_instant(tlb);
    return view;
}

static inline const struct view *tlb_ready(struct tlb *tlb, unsigned space, uint64_t address)
{
    const uint64_t key = view_key(space, address);
    const struct view *view = view_place(&tlb->views, key);

    return G_LIKELY(view->key == key && view->ready_at == tlb_instant(tlb)) ? view : NULL;
}

/* An access, which is remembered and can break a rule. */
enum mmu_result tlb_translate(struct tlb *tlb, unsigned space, uint64_t address,
                              enum mmu_access access, uint64_t job, uint64_t *physical);

/* Where that access would go. It changes nothing, so a worker thread may ask. */
enum mmu_result tlb_look(const struct tlb *tlb, unsigned space, uint64_t address,
                         enum mmu_access access, uint64_t *physical);

/* Notes an access by a worker thread. They count when settled, by address, whoever came first. */
void tlb_defer(struct tlb *tlb, uint64_t address);
void tlb_settle(struct tlb *tlb, unsigned space, uint64_t job);

enum mmu_result tlb_read(struct tlb *tlb, unsigned space, uint64_t address, uint64_t job,
                         void *bytes, size_t size);

/* The last job that used the page's translation, if it is still remembered; else 0. */
uint64_t tlb_last_user(const struct tlb *tlb, unsigned space, uint64_t address);

/* False if the operand names nothing of 16 KiB pages. */
bool tlb_decode(uint64_t kind, uint64_t operand, struct tlb_scope *scope);
void tlb_invalidate(struct tlb *tlb, uint64_t kind, uint64_t operand);

static inline bool tlb_scope_has_tag(const struct tlb_scope *scope, bool global, uint16_t asid)
{
    return global ? scope->globals : scope->any_asid || scope->asid == asid;
}

#endif
