/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "soc/views.h"

static inline bool entry_is_unchanged(const struct table_view *table, enum mmu_level level)
{
    return mmu_load_entry(table->places[level], 0) == table->entries[level];
}

static inline bool table_is_current(const struct core *core, const struct table_view *table)
{
    return table->call == core->calls ||
           (core->host.pages_stay && table->leaves && entry_is_unchanged(table, MMU_SLOT) &&
            entry_is_unchanged(table, MMU_ROOT) && entry_is_unchanged(table, MMU_MIDDLE));
}

static void walk_to_table(const struct core *core, struct table_view *table, uint64_t key)
{
    struct mmu_walk walk;
    const enum mmu_result result = mmu_walk(core, PAGE_OFFSET(key), PAGE_BASE(key), &walk);
    const uint64_t leaf = walk.places[MMU_LEAF];

    table->key = key;
    table->leaves = leaf ? core_ram_page(core, leaf) : NULL;
    table->result = result;
    for (enum mmu_level level = 0; level < MMU_LEAF; level++) {
        const uint64_t place = walk.places[level];
        table->places[level] = place ? core_ram_page(core, place) + PAGE_OFFSET(place) : zero_page;
        table->entries[level] = walk.entries[level];
    }
}

G_GNUC_NO_INLINE static void take_leaf(struct view *view, uint64_t key,
                                       const struct table_view *table, uint64_t leaf)
{
    *view = (struct view){key, table->call, .result = table->leaves ? MMU_UNMAPPED : table->result};
    if ((leaf & MMU_ENTRY_VALID) == MMU_ENTRY_VALID) {
        const struct mmu_permission permission = mmu_leaf_permission(leaf);
        view->leaf = leaf;
        view->result = MMU_OK;
        view->offers =
            (mmu_space_is_firmware(PAGE_OFFSET(key)) ? permission.firmware : permission.gpu) |
            (mmu_leaf_is_cached(leaf) ? 0 : VIEW_UNCACHED);
    }
}

static inline void refresh_from(const struct core *core, struct view *view, uint64_t key,
                                struct table_view *table)
{
    const uint64_t leaf =
        table->leaves ? mmu_load_entry(table->leaves, mmu_index(MMU_LEAF, key)) : 0;

    table->call = core->calls;
    if (view->key != key || view->leaf != leaf || !leaf) {
        take_leaf(view, key, table, leaf);
        return;
    }
    view->call = core->calls;
    if (!core->host.pages_stay) {
        view->bytes = NULL;
    }
}

G_GNUC_NO_INLINE static void refresh_by_walk(const struct core *core, struct view *view,
                                             uint64_t key, struct table_view *table)
{
    walk_to_table(core, table, key & ~MMU_LEAF_INDEX);
    refresh_from(core, view, key, table);
}

void view_refresh(struct views *views, struct view *view, uint64_t key)
{
    const uint64_t table_key = key & ~MMU_LEAF_INDEX;
    struct table_view *table = &views->tables[address_hash(&table_key) >> (32 - VIEW_TABLE_BITS)];

    if (table->key == table_key && table_is_current(views->core, table)) {
        refresh_from(views->core, view, key, table);
    } else {
        refresh_by_walk(views->core, view, key, table);
    }
}

uint8_t *view_find_bytes(const struct views *views, struct view *view)
{
    const uint64_t physical = view_physical(view, 0);

    if (!range_contains(views->core->chip->map.sgx, physical)) {
        view->bytes = core_ram_page(views->core, physical);
    }
    return view->bytes;
}
