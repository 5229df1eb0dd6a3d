/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "soc/tlb.h"

#include <inttypes.h>

/* 4 GiB of pages. A space with more forgets them all, as any TLB may. */
#define ENTRIES_PER_SPACE (1 << 18)

/* Of a page; or of the 32 MiB of a leaf table, whose link a walker remembers too. */
struct entry {
    uint64_t address; /* cut to MMU_ADDRESS_BITS */
    uint64_t descriptor;
    uint64_t job;
    bool global;
    bool reported;
};

struct tlb *tlb_new(struct core *core)
{
    struct tlb *tlb = g_new0(struct tlb, 1);
    tlb->core = core;
    tlb->views.core = core;
    tlb->era = 1;
    tlb->deferred = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (unsigned i = 0; i < MMU_SPACE_COUNT; i++) {
        tlb->spaces[i].pages = address_set_new(g_free);
        tlb->spaces[i].links = address_set_new(g_free);
    }
    return tlb;
}

void tlb_free(struct tlb *tlb)
{
    for (unsigned i = 0; i < MMU_SPACE_COUNT; i++) {
        g_hash_table_unref(tlb->spaces[i].pages);
        g_hash_table_unref(tlb->spaces[i].links);
    }
    g_array_unref(tlb->deferred);
    g_free(tlb);
}

void tlb_watch(struct tlb *tlb, struct tlb_watcher watcher)
{
    tlb->watcher = watcher;
}

static uint64_t key_of(uint64_t address, enum mmu_level level)
{
    return address & MMU_ADDRESS_BITS & ~(mmu_span(level) - 1);
}

static struct entry *find(const struct tlb_space *space, uint64_t address, enum mmu_level level)
{
    const uint64_t key = key_of(address, level);
    return g_hash_table_lookup(level == MMU_LEAF ? space->pages : space->links, &key);
}

static bool keeps_stale_entries(const struct tlb *tlb)
{
    return core_rule_is_on(tlb->core, RULE_TLB_STALE_TRANSLATION);
}

static bool is_stale(const struct entry *entry, const struct mmu_walk *walk, enum mmu_level level)
{
    return entry && entry->descriptor != mmu_meaning(level, walk->entries[level]);
}

static uint64_t leaf_behind(const struct tlb *tlb, const struct entry *link, uint64_t address)
{
    const uint8_t *table = core_ram_page(tlb->core, link->descriptor & MMU_ENTRY_ADDRESS);
    return table ? mmu_meaning(MMU_LEAF, mmu_load_entry(table, mmu_index(MMU_LEAF, address))) : 0;
}

static void report_stale(struct tlb *tlb, struct entry *entry, enum mmu_level level, unsigned space,
                         uint64_t address, uint64_t job, const struct mmu_walk *walk)
{
    if (entry->reported) {
        return;
    }
    entry->reported = true;
    g_autofree char *access = mmu_describe_access(space, address, job);
    core_report(tlb->core, RULE_TLB_STALE_TRANSLATION, place_of_job(job, address),
                "%s through the %s 0x%" PRIx64 " that the TLB still holds; the tables now give "
                "0x%" PRIx64 ", and no invalidation%s has covered the address since",
                access, level == MMU_LEAF ? "entry" : "table link", entry->descriptor,
                walk->entries[level], level == MMU_LEAF ? "" : " of all levels");
}

static void remember(struct tlb *tlb, struct tlb_space *space, enum mmu_level level,
                     struct entry entry)
{
    GHashTable *entries = level == MMU_LEAF ? space->pages : space->links;
    if (g_hash_table_size(entries) == ENTRIES_PER_SPACE) {
        g_hash_table_remove_all(entries);
        tlb->era++;
    }
    entry.address = key_of(entry.address, level);
    tlb->era += !g_hash_table_add(entries, g_memdup2(&entry, sizeof(entry)));
}

/* The leaf for a page that the TLB does not hold, or 0. */
static uint64_t refill(struct tlb *tlb, unsigned number, uint64_t address, uint64_t job,
                       const struct mmu_walk *walk)
{
    struct tlb_space *space = &tlb->spaces[number];
    struct entry *link = find(space, address, MMU_MIDDLE);
    const uint64_t leaf = mmu_meaning(MMU_LEAF, walk->entries[MMU_LEAF]);
    const bool link_is_stale = is_stale(link, walk, MMU_MIDDLE);

    if (link_is_stale && keeps_stale_entries(tlb)) {
        report_stale(tlb, link, MMU_MIDDLE, number, address, job, walk);
        return leaf_behind(tlb, link, address);
    }
    if (tlb->watcher.walked) {
        tlb->watcher.walked(tlb->watcher.opaque, number, address, job, walk);
    }
    if (leaf) {
        const bool global = mmu_leaf_is_global(leaf);
        space->asid = (uint16_t)bits_get(MMU_CONTEXT_ASID, walk->entries[MMU_SLOT]);
        remember(tlb, space, MMU_LEAF, (struct entry){address, leaf, job, .global = global});
        if (!link || link_is_stale) {
            remember(tlb, space, MMU_MIDDLE,
                     (struct entry){address, mmu_meaning(MMU_MIDDLE, walk->entries[MMU_MIDDLE]),
                                    .global = mmu_space_is_firmware(number)});
        }
    }
    return leaf;
}

static enum mmu_result find_leaf(struct tlb *tlb, unsigned space, uint64_t address, uint64_t job,
                                 uint64_t *leaf)
{
    struct mmu_walk walk;
    const enum mmu_result result = mmu_walk(tlb->core, space, address, &walk);
    if (result == MMU_BAD_ADDRESS || space >= MMU_SPACE_COUNT) {
        return result;
    }

    struct entry *entry = find(&tlb->spaces[space], address, MMU_LEAF);
    const bool stale = is_stale(entry, &walk, MMU_LEAF);
    if (!entry || (stale && !keeps_stale_entries(tlb))) {
        *leaf = refill(tlb, space, address, job, &walk);
        return *leaf ? MMU_OK : result == MMU_OK ? MMU_UNMAPPED : result;
    }
    if (stale) {
        report_stale(tlb, entry, MMU_LEAF, space, address, job, &walk);
    }
    struct view *view = view_of(&tlb->views, space, address);
    if (!stale && view->leaf == walk.entries[MMU_LEAF]) {
        view->held_in = tlb->era;
        view->last_user = &entry->job;
    }
    entry->job = job;
    *leaf = entry->descriptor;
    return MMU_OK;
}

enum mmu_result tlb_translate(struct tlb *tlb, unsigned space, uint64_t address,
                              enum mmu_access access, uint64_t job, uint64_t *physical)
{
    const struct view *view = tlb_hit(tlb, space, address, job);
    if (view && view->offers & access) {
        *physical = view_physical(view, address);
        return MMU_OK;
    }

    uint64_t leaf = 0;
    const enum mmu_result result = find_leaf(tlb, space, address, job, &leaf);
    return result == MMU_OK ? mmu_apply_leaf(leaf, space, address, access, physical) : result;
}

enum mmu_result tlb_look(const struct tlb *tlb, unsigned space, uint64_t address,
                         enum mmu_access access, uint64_t *physical)
{
    if (!keeps_stale_entries(tlb) || space >= MMU_SPACE_COUNT || !mmu_address_is_valid(address)) {
        return mmu_translate(tlb->core, space, address, access, physical);
    }
    const struct entry *page = find(&tlb->spaces[space], address, MMU_LEAF);
    const struct entry *link = page ? NULL : find(&tlb->spaces[space], address, MMU_MIDDLE);
    if (!page && !link) {
        return mmu_translate(tlb->core, space, address, access, physical);
    }
    const uint64_t leaf = page ? page->descriptor : leaf_behind(tlb, link, address);
    return leaf ? mmu_apply_leaf(leaf, space, address, access, physical) : MMU_UNMAPPED;
}

void tlb_defer(struct tlb *tlb, uint64_t address)
{
    g_array_append_val(tlb->deferred, address);
}

void tlb_settle(struct tlb *tlb, unsigned space, uint64_t job)
{
    uint64_t physical;

    if (tlb->deferred->len == 0) {
        return;
    }
    g_array_sort(tlb->deferred, compare_u64);
    for (guint i = 0; i < tlb->deferred->len; i++) {
        tlb_translate(tlb, space, g_array_index(tlb->deferred, uint64_t, i), MMU_READ, job,
                      &physical);
    }
    g_array_set_size(tlb->deferred, 0);
}

static enum mmu_result find_source(struct tlb *tlb, unsigned space, uint64_t address, uint64_t job,
                                   const uint8_t **source)
{
    uint64_t physical;
    const enum mmu_result result = tlb_translate(tlb, space, address, MMU_READ, job, &physical);
    const uint8_t *page = result == MMU_OK ? core_ram_page(tlb->core, physical) : NULL;

    *source = page ? page + PAGE_OFFSET(address) : NULL;
    return result == MMU_OK && !page ? MMU_NO_MEMORY : result;
}

enum mmu_result tlb_read(struct tlb *tlb, unsigned space, uint64_t address, uint64_t job,
                         void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const size_t piece = size_within_page(address + done, size - done);
        const uint8_t *source = tlb_hit_for_reading(tlb, space, address + done, job);
        const enum mmu_result result =
            source ? MMU_OK : find_source(tlb, space, address + done, job, &source);

        if (result != MMU_OK) {
            return result;
        }
        memcpy((uint8_t *)bytes + done, source, piece);
        done += piece;
    }
    return MMU_OK;
}

uint64_t tlb_last_user(const struct tlb *tlb, unsigned space, uint64_t address)
{
    const struct entry *entry = find(&tlb->spaces[space], address, MMU_LEAF);
    return entry ? entry->job : 0;
}

struct invalidation {
    struct tlb *tlb;
    struct tlb_scope scope;
    unsigned space;
    enum mmu_level level;
};

static gboolean lets_go(gpointer key, G_GNUC_UNUSED gpointer value, gpointer opaque)
{
    const struct invalidation *invalidation = opaque;
    const struct tlb_scope *scope = &invalidation->scope;
    struct tlb *tlb = invalidation->tlb;
    const struct entry *entry = key;

    if (entry->address < key_of(scope->first, invalidation->level) ||
        entry->address > scope->last ||
        !tlb_scope_has_tag(scope, entry->global, tlb->spaces[invalidation->space].asid)) {
        return FALSE;
    }
    if (invalidation->level == MMU_LEAF && tlb->watcher.forgets) {
        tlb->watcher.forgets(tlb->watcher.opaque, invalidation->space,
                             mmu_extend_address(entry->address));
    }
    tlb->era++;
    return TRUE;
}

/* By address or by entry, whichever are fewer. */
static void invalidate_in(GHashTable *entries, struct invalidation *invalidation,
                          enum mmu_level level)
{
    const struct tlb_scope *scope = &invalidation->scope;
    const uint64_t first = key_of(scope->first, level);

    invalidation->level = level;
    if (g_hash_table_size(entries) == 0) {
        return;
    }
    if ((scope->last - first) / mmu_span(level) >= g_hash_table_size(entries)) {
        g_hash_table_foreach_remove(entries, lets_go, invalidation);
        return;
    }
    for (uint64_t key = first; key <= scope->last; key += mmu_span(level)) {
        struct entry *entry = g_hash_table_lookup(entries, &key);
        if (entry && lets_go(entry, entry, invalidation)) {
            g_hash_table_remove(entries, &key);
        }
    }
}

void tlb_invalidate(struct tlb *tlb, uint64_t kind, uint64_t operand)
{
    struct invalidation invalidation = {.tlb = tlb};
    const struct tlb_scope *scope = &invalidation.scope;

    if (!tlb_decode(kind, operand, &invalidation.scope)) {
        return;
    }
    for (; invalidation.space < MMU_SPACE_COUNT; invalidation.space++) {
        const struct tlb_space *space = &tlb->spaces[invalidation.space];
        if (!scope->globals && (mmu_space_is_firmware(invalidation.space) ||
                                !tlb_scope_has_tag(scope, false, space->asid))) {
            continue;
        }
        invalidate_in(space->pages, &invalidation, MMU_LEAF);
        if (!scope->leaves_only) {
            invalidate_in(space->links, &invalidation, MMU_MIDDLE);
        }
    }
}
