/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "target/mirror.h"

#include "m1n1/tables.h"
#include "target/patch.h"

/* The level of a page that is no table. */
#define DATA MMU_LEVEL_COUNT

struct page {
    uint64_t address;
    uint64_t placed;
    enum mmu_level level;
    enum mmu_level sent_level;
    uint8_t *sent;  /* what it held at the last flush; NULL while it has not changed since */
    bool is_in_use; /* the device may have seen it */
};

struct mirror {
    struct mac *mac;
    struct placement *placement;
    const struct core *core;
    GHashTable *pages;
    GPtrArray *changed;
    GPtrArray *tables;
    bool tables_changed;
    uint64_t own_word; /* or 0 */
};

static void free_page(gpointer page)
{
    g_free(((struct page *)page)->sent);
    g_free(page);
}

struct mirror *mirror_new(struct mac *mac, struct placement *placement, const struct core *recorded)
{
    struct mirror *mirror = g_new(struct mirror, 1);
    *mirror = (struct mirror){
        .mac = mac,
        .placement = placement,
        .core = recorded,
        .pages = address_set_new(free_page),
        .changed = g_ptr_array_new(),
        .tables = g_ptr_array_new(),
        .tables_changed = true,
    };
    return mirror;
}

void mirror_free(struct mirror *mirror)
{
    g_ptr_array_unref(mirror->changed);
    g_ptr_array_unref(mirror->tables);
    g_hash_table_unref(mirror->pages);
    g_free(mirror);
}

static struct page *find_page(struct mirror *mirror, uint64_t address)
{
    const uint64_t base = PAGE_BASE(address);
    struct page *page = g_hash_table_lookup(mirror->pages, &base);
    if (!page) {
        page = g_new(struct page, 1);
        *page = (struct page){
            .address = base,
            .placed = placement_locate(mirror->placement, base),
            .level = DATA,
            .sent_level = DATA,
            .is_in_use = !placement_is_in_heap(mirror->placement, base),
        };
        g_hash_table_add(mirror->pages, page);
    }
    return page;
}

static const uint8_t *content(const struct mirror *mirror, uint64_t address)
{
    const uint8_t *bytes = core_ram_page(mirror->core, address);
    return bytes ? bytes : zero_page;
}

static bool is_top_table(const struct mirror *mirror, uint64_t address)
{
    return address == mmu_top_table(mirror->core, INSTANCE_PRIMARY) ||
           (chip_has_secondary(mirror->core->chip) &&
            address == mmu_top_table(mirror->core, INSTANCE_SECONDARY));
}

/* Not registers, nor what the boot chain has put there for the firmware. */
static bool belongs_to_host(const struct mirror *mirror, uint64_t address)
{
    const struct core *core = mirror->core;
    const struct fwsim_range *regions = core->board.regions;
    if (address < core->chip->map.ram_base) {
        return chip_has_cursor_at(core->chip, address);
    }
    return is_top_table(mirror, address) ||
           (!range_contains(regions[FWSIM_REGION_PAGETABLES], address) &&
            !range_contains(regions[FWSIM_REGION_FIRMWARE], address));
}

static void mark_changed(struct mirror *mirror, struct page *page)
{
    if (!page->sent) {
        const uint8_t *bytes = content(mirror, page->address);
        page->sent = g_memdup2(bytes, FWSIM_PAGE_SIZE);
        g_ptr_array_add(mirror->changed, page);
    }
}

void mirror_host_will_store(struct mirror *mirror, uint64_t address)
{
    if (belongs_to_host(mirror, PAGE_BASE(address))) {
        struct page *page = find_page(mirror, address);
        mirror->tables_changed |= page->level != DATA;
        mark_changed(mirror, page);
    }
}

void mirror_device_will_store(struct mirror *mirror, uint64_t address, const uint8_t *bytes,
                              size_t size)
{
    struct page *page = find_page(mirror, address);
    page->is_in_use = true;
    mirror->tables_changed |= page->level != DATA;
    if (page->sent) {
        memcpy(page->sent + PAGE_OFFSET(address), bytes, size);
    }
}

/* False if it is not the host's, or has been met already. */
static bool note_table(void *opaque, uint64_t address, enum mmu_level level)
{
    struct mirror *mirror = opaque;
    struct page *page = belongs_to_host(mirror, address) ? find_page(mirror, address) : NULL;
    if (!page || page->level != DATA) {
        return false;
    }
    page->level = level;
    g_ptr_array_add(mirror->tables, page);
    return true;
}

static void mark_new_levels(struct mirror *mirror, const GPtrArray *pages)
{
    for (guint i = 0; i < pages->len; i++) {
        struct page *page = pages->pdata[i];
        if (page->level != page->sent_level) {
            mark_changed(mirror, page);
        }
    }
}

static void find_tables(struct mirror *mirror)
{
    const struct core *core = mirror->core;
    const struct table_visitor visitor = {mirror, note_table, NULL};
    g_autoptr(GPtrArray) earlier = mirror->tables;

    mirror->tables = g_ptr_array_new();
    for (guint i = 0; i < earlier->len; i++) {
        ((struct page *)earlier->pdata[i])->level = DATA;
    }
    note_table(mirror, core->board.regions[FWSIM_REGION_TTBS].base, MMU_SLOT);
    tables_visit(core, mmu_top_table(core, INSTANCE_PRIMARY), MMU_UPPER_HALF, &visitor);
    if (chip_has_secondary(core->chip)) {
        tables_visit(core, mmu_top_table(core, INSTANCE_SECONDARY), MMU_UPPER_HALF, &visitor);
    }
    for (unsigned half = 0; half < 2 * MMU_CONTEXTS; half++) {
        const uint64_t root = tables_context_root(core, half / 2, half % 2);
        if (root) {
            tables_visit(core, root, 0, &visitor);
        }
    }
    mark_new_levels(mirror, earlier);
    mark_new_levels(mirror, mirror->tables);
}

static void relocate(struct mirror *mirror, uint8_t *bytes, enum mmu_level level)
{
    for (size_t i = 0; level != DATA && i < mmu_entry_count(level); i++) {
        const uint64_t entry = mmu_load_entry(bytes, i);
        if (mmu_meaning(level, entry)) {
            store_le(bytes + i * MMU_ENTRY_SIZE, MMU_ENTRY_SIZE,
                     (entry & ~MMU_ENTRY_ADDRESS) |
                         placement_locate(mirror->placement, entry & MMU_ENTRY_ADDRESS));
        }
    }
}

/* Whether anything was sent. */
static bool send_page(struct mirror *mirror, struct page *page, bool gpu_is_idle)
{
    g_autofree uint8_t *sent = g_steal_pointer(&page->sent);
    uint8_t wanted[FWSIM_PAGE_SIZE];

    memcpy(wanted, content(mirror, page->address), sizeof(wanted));
    if (is_top_table(mirror, page->address)) {
        memset(sent, 0, (size_t)FIRMWARE_ROOT_ENTRIES * MMU_ENTRY_SIZE);
        memset(wanted, 0, (size_t)FIRMWARE_ROOT_ENTRIES * MMU_ENTRY_SIZE);
    }
    if (PAGE_BASE(mirror->own_word) == page->address) {
        const size_t offset = PAGE_OFFSET(mirror->own_word);
        memcpy(wanted + offset, sent + offset, sizeof(uint32_t));
    }
    relocate(mirror, sent, page->sent_level);
    relocate(mirror, wanted, page->level);

    const struct patch patch = {page->placed, sent, wanted,
                                page->level == DATA ? 1 : MMU_ENTRY_SIZE};
    const enum page_use use = !page->is_in_use ? PAGE_UNSEEN : gpu_is_idle ? PAGE_IDLE : PAGE_BUSY;
    page->sent_level = page->level;
    page->is_in_use = true;
    return patch_page(mirror->mac, &patch, use);
}

static bool leaves_its_level(const struct page *page)
{
    return page && page->sent_level != DATA && page->sent_level != page->level;
}

/* Whether it cleared any entry. */
static bool unlink_from(struct mirror *mirror, struct page *parent)
{
    const size_t first = is_top_table(mirror, parent->address) ? FIRMWARE_ROOT_ENTRIES : 0;
    uint8_t before[FWSIM_PAGE_SIZE];

    memcpy(before, parent->sent, sizeof(before));
    for (size_t i = first; i < mmu_entry_count(parent->sent_level); i++) {
        const uint64_t entry = mmu_load_entry(before, i);
        const uint64_t child = entry & MMU_ENTRY_ADDRESS;
        if (mmu_meaning(parent->sent_level, entry) &&
            leaves_its_level(g_hash_table_lookup(mirror->pages, &child))) {
            store_le(parent->sent + i * MMU_ENTRY_SIZE, MMU_ENTRY_SIZE, 0);
        }
    }
    const struct patch patch = {parent->placed, before, parent->sent, MMU_ENTRY_SIZE};
    return patch_page(mirror->mac, &patch, PAGE_WALKED);
}

/* Read as a table, their next content would lead the GPU to pages that are not ours. */
static void unlink_former_tables(struct mirror *mirror)
{
    bool unlinked = false;
    for (guint i = 0; i < mirror->changed->len; i++) {
        struct page *page = mirror->changed->pdata[i];
        unlinked |= page->sent_level < MMU_LEAF && unlink_from(mirror, page);
    }
    if (unlinked) {
        mac_invalidate_tlb(mirror->mac);
    }
}

/* Nothing is linked in before it is whole. */
static gint deepest_first(gconstpointer a, gconstpointer b)
{
    return (int)(*(struct page *const *)b)->level - (int)(*(struct page *const *)a)->level;
}

void mirror_flush(struct mirror *mirror, bool gpu_is_idle)
{
    bool sent_tables = false;

    if (mirror->tables_changed) {
        mirror->tables_changed = false;
        find_tables(mirror);
        unlink_former_tables(mirror);
    }
    g_ptr_array_sort(mirror->changed, deepest_first);
    for (guint i = 0; i < mirror->changed->len; i++) {
        struct page *page = mirror->changed->pdata[i];
        sent_tables |= send_page(mirror, page, gpu_is_idle) && page->level != DATA;
    }
    g_ptr_array_set_size(mirror->changed, 0);
    if (sent_tables) {
        mac_invalidate_tlb(mirror->mac);
    }
}

void mirror_claim_word(struct mirror *mirror, uint64_t address)
{
    const bool is_usable =
        address % sizeof(uint32_t) == 0 && belongs_to_host(mirror, PAGE_BASE(address));
    mirror->own_word = is_usable ? address : 0;
}

bool mirror_has_claimed(const struct mirror *mirror, uint64_t address)
{
    return address == mirror->own_word;
}

void mirror_set_own_word(struct mirror *mirror, uint32_t value)
{
    if (mirror->own_word) {
        patch_word(mirror->mac, placement_locate(mirror->placement, mirror->own_word), value);
    }
}
