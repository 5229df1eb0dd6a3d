/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps the mirror of the page tables, and shows each change to the rules. */
#include "rules/memory/state.h"

/* Tables for 1 TiB of addresses. Those beyond are not checked. */
#define TABLE_LIMIT 32768
#define PARKED_LIMIT (4 * MMU_CONTEXTS)

struct frame *frame_provide(struct memory_rules *rules, uint64_t address)
{
    return address_set_provide(rules->frames, address, sizeof(struct frame));
}

void frame_release_if_unused(struct memory_rules *rules, struct frame *frame)
{
    if (!frame->tables && !frame->owners && frame->objects == 0) {
        g_hash_table_remove(rules->frames, frame);
    }
}

/* NOLINTBEGIN(misc-no-recursion): each call goes one level down. */

static void set_entry(struct memory_rules *rules, struct table *table, size_t index,
                      uint64_t entry);

static void free_table(struct memory_rules *rules, struct table *table)
{
    for (size_t i = 0; table->entries && i < table_length(table); i++) {
        set_entry(rules, table, i, 0);
    }
    debts_forget_table(rules, table);

    struct frame *frame = frame_provide(rules, table->physical);
    struct table **use = &frame->tables;
    while (*use != table) {
        use = &(*use)->next_use;
    }
    *use = table->next_use;
    frame_release_if_unused(rules, frame);
    rules->table_count--;
    g_free(table->entries);
    g_free((void *)table->children);
    g_free(table);
}

static void read_new_table(struct memory_rules *rules, struct table *table)
{
    const uint8_t *bytes = core_ram_page(rules->core, table->physical);
    bool seen[MMU_TABLE_ENTRIES / ENTRIES_PER_LINE];

    cache_check_new_table(rules, table, bytes, seen);
    for (size_t i = 0; i < table_length(table); i++) {
        if (seen[i / ENTRIES_PER_LINE]) {
            set_entry(rules, table, i, mmu_meaning(table->level, mmu_load_entry(bytes, i)));
        }
    }
}

/* Stores the table, or NULL, in `*result` before it reads it. */
static void link_table(struct memory_rules *rules, const struct table *wanted,
                       struct table **result)
{
    *result = NULL;
    if (rules->table_count == TABLE_LIMIT || !core_ram_page(rules->core, wanted->physical) ||
        !sharing_check_link(rules, wanted)) {
        return;
    }
    struct table *table = *result = g_memdup2(wanted, sizeof(*wanted));
    struct frame *frame = frame_provide(rules, table->physical);

    table->children = table->level == MMU_LEAF ? NULL : g_new0(struct table *, table_length(table));
    table->next_use = frame->tables;
    frame->tables = table;
    rules->table_count++;
    sharing_check_frame(rules, frame);
    read_new_table(rules, table);
}

/* The firmware keeps the tables of its own code and data in this region. */
static bool is_firmwares_own(const struct memory_rules *rules, const struct table *parent,
                             uint64_t entry)
{
    return parent->tree->is_firmware &&
           core_region_of(rules->core, entry & MMU_ENTRY_ADDRESS) == FWSIM_REGION_PAGETABLES;
}

static void relink(struct memory_rules *rules, const struct change *change)
{
    struct table *parent = change->table;
    struct table **child = &parent->children[change->index];

    if (*child) {
        free_table(rules, *child);
        *child = NULL;
    }
    if (change->after && !is_firmwares_own(rules, parent, change->after)) {
        link_table(rules,
                   &(struct table){.tree = parent->tree,
                                   .physical = change->after & MMU_ENTRY_ADDRESS,
                                   .base = table_address(parent, change->index),
                                   .level = parent->level + 1},
                   child);
    }
}

static void set_entry(struct memory_rules *rules, struct table *table, size_t index, uint64_t entry)
{
    const struct change change = {table, index, table_entry(table, index), entry};
    if (change.before == change.after) {
        return;
    }
    if (!table->entries) {
        table->entries = g_new0(uint64_t, table_length(table));
    }
    table->entries[index] = entry;

    const bool matters = tree_is_live(table->tree) && fw_is_running(rules->fw);
    if (matters) {
        debts_note_change(rules, &change);
    }
    if (table->level != MMU_LEAF) {
        relink(rules, &change);
        return;
    }
    table->tree->pages = table->tree->pages + (change.after != 0) - (change.before != 0);
    sharing_note_change(rules, &change);
    if (matters) {
        reach_note_change(rules, &change);
    }
}

/* NOLINTEND(misc-no-recursion) */

static void free_tree(struct memory_rules *rules, struct tree *tree)
{
    if (tree->link.data) {
        g_queue_unlink(&rules->parked, &tree->link);
    }
    if (tree->root) {
        free_table(rules, tree->root);
    }
    g_hash_table_remove(rules->trees, tree);
}

void mirror_make_obsolete(struct memory_rules *rules, struct tree *tree)
{
    tree->obsolete = true;
    rules->has_obsolete_trees = true;
}

void mirror_sweep(struct memory_rules *rules)
{
    for (GList *link = rules->has_obsolete_trees ? rules->parked.head : NULL; link;) {
        struct tree *tree = link->data;
        link = link->next;
        if (tree->obsolete) {
            free_tree(rules, tree);
        }
    }
    rules->has_obsolete_trees = false;
}

/* With no `slots`, it is the firmware's. */
static struct tree *attach(struct memory_rules *rules, uint64_t root, size_t half, uint64_t slots)
{
    mirror_sweep(rules);
    struct tree *tree = address_set_provide(rules->trees, root + half, sizeof(*tree));
    const bool is_new = !tree_is_live(tree) && !tree->link.data;

    if (tree->link.data) {
        g_queue_unlink(&rules->parked, &tree->link);
        tree->link.data = NULL;
    }
    tree->slots |= slots;
    tree->is_firmware |= slots == 0;
    if (is_new) {
        /* No TLB can know anything of a tree that was in no slot. */
        const bool was_catching_up = rules->catching_up;
        rules->catching_up = true;
        link_table(rules,
                   &(struct table){.tree = tree,
                                   .physical = root,
                                   .base = half ? MMU_UPPER_HALF : 0,
                                   .level = MMU_ROOT},
                   &tree->root);
        rules->catching_up = was_catching_up;
    }
    return tree;
}

static void detach(struct memory_rules *rules, struct tree *tree, uint64_t slots)
{
    if (tree->slots == slots && !tree->is_firmware) {
        debts_leave_tree(rules, tree);
        tree->link.data = tree;
        g_queue_push_tail_link(&rules->parked, &tree->link);
    }
    tree->slots &= ~slots;
    if (rules->parked.length > PARKED_LIMIT) {
        free_tree(rules, rules->parked.head->data);
    }
}

static void set_slot(struct memory_rules *rules, unsigned number, const uint64_t words[2])
{
    struct slot *slot = &rules->slots[number];

    if (fw_is_running(rules->fw)) {
        debts_note_slot(rules, number, words);
    }
    if (slot->words[0] && slot->words[0] != words[0]) {
        reach_check_slot(rules, number);
        leftovers_note_departure(rules, number);
    }
    for (size_t half = 0; half < 2; half++) {
        if (slot->words[half] == words[half]) {
            continue;
        }
        if (slot->trees[half]) {
            detach(rules, g_steal_pointer(&slot->trees[half]), BIT(number));
        }
        slot->words[half] = words[half];
        if (words[half]) {
            slot->trees[half] = attach(rules, words[half] & MMU_ENTRY_ADDRESS, half, BIT(number));
        }
    }
}

static void refresh_slots(struct memory_rules *rules, const uint8_t *bytes, size_t first,
                          size_t end)
{
    for (size_t i = first; i < MIN(end, (size_t)2 * MMU_CONTEXTS); i += 2) {
        const uint64_t words[] = {mmu_meaning(MMU_SLOT, mmu_load_entry(bytes, i)),
                                  mmu_meaning(MMU_SLOT, mmu_load_entry(bytes, i + 1))};
        if (memcmp(words, rules->slots[i / 2].words, sizeof(words)) != 0) {
            set_slot(rules, (unsigned)(i / 2), words);
        }
    }
}

static void refresh_table(struct memory_rules *rules, struct table *table, const uint8_t *bytes,
                          size_t first, size_t end)
{
    for (size_t i = first; i < MIN(end, table_length(table)); i++) {
        const uint64_t entry = mmu_meaning(table->level, mmu_load_entry(bytes, i));
        table_set_mark(table, MARK_UNCLEANED, i, false);
        if (tree_is_live(table->tree)) {
            set_entry(rules, table, i, entry);
        } else if (entry != table_entry(table, i)) {
            mirror_make_obsolete(rules, table->tree);
        }
    }
}

void mirror_refresh(struct memory_rules *rules, uint64_t page, size_t start, size_t end)
{
    const uint8_t *bytes = core_ram_page(rules->core, page);
    const size_t first = start / MMU_ENTRY_SIZE;

    if (page == rules->core->board.regions[FWSIM_REGION_TTBS].base) {
        refresh_slots(rules, bytes, first, end / MMU_ENTRY_SIZE);
    }
    /* A tree has a page as one table at most, so no change below frees a table of this list. */
    const struct frame *frame = g_hash_table_lookup(rules->frames, &page);
    for (struct table *table = frame ? frame->tables : NULL; table; table = table->next_use) {
        refresh_table(rules, table, bytes, first, end / MMU_ENTRY_SIZE);
    }
    mirror_sweep(rules);
}

struct table *mirror_find(const struct memory_rules *rules, unsigned space, uint64_t address,
                          enum mmu_level level)
{
    const struct tree *tree = space == MMU_FIRMWARE_SPACE ? rules->firmware_tree
                              : space < MMU_CONTEXTS
                                  ? rules->slots[space].trees[mmu_index(MMU_SLOT, address)]
                                  : NULL;
    struct table *table = tree ? tree->root : NULL;

    while (table && table->level < level) {
        table = table->children[mmu_index(table->level, address)];
    }
    return table;
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes one level down. */
static bool visit_table(const struct table *table,
                        bool (*visit)(void *context, uint64_t address, uint64_t leaf),
                        void *context)
{
    for (size_t i = 0; table && table->entries && i < table_length(table); i++) {
        if (table->entries[i] &&
            !(table->level == MMU_LEAF ? visit(context, table_address(table, i), table->entries[i])
                                       : visit_table(table->children[i], visit, context))) {
            return false;
        }
    }
    return true;
}

void mirror_visit(const struct tree *tree,
                  bool (*visit)(void *context, uint64_t address, uint64_t leaf), void *context)
{
    visit_table(tree->root, visit, context);
}

void mirror_init(struct memory_rules *rules)
{
    rules->trees = address_set_new(g_free);
    rules->frames = address_set_new(g_free);
}

void mirror_start(struct memory_rules *rules)
{
    rules->starting = true;
    rules->firmware_tree = attach(rules, mmu_top_table(rules->core, INSTANCE_PRIMARY), 1, 0);
    mirror_refresh(rules, rules->core->board.regions[FWSIM_REGION_TTBS].base, 0, FWSIM_PAGE_SIZE);
    rules->starting = false;
}

void mirror_clear(struct memory_rules *rules)
{
    g_autoptr(GList) trees = g_hash_table_get_keys(rules->trees);
    for (const GList *link = trees; link; link = link->next) {
        struct tree *tree = link->data;
        tree->slots = 0;
        tree->is_firmware = false;
        free_tree(rules, tree);
    }
    g_hash_table_unref(rules->trees);
    g_hash_table_unref(rules->frames);
}
