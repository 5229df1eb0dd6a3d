/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Mappings that overlap, and pages that are used in two ways which do not go together. */
#include "rules/memory/state.h"

/* How often one tree maps one page. */
struct owner {
    struct owner *next;
    struct tree *tree;
    uint32_t mappings;
    uint32_t cached;
    uint32_t gpu_visible;
    uint32_t gpu_writable;
};

struct search {
    uint64_t physical;
    unsigned skip;
    uint64_t address;
};

static bool keep_searching(void *context, uint64_t address, uint64_t leaf)
{
    struct search *search = context;
    search->address = address;
    return (leaf & MMU_ENTRY_ADDRESS) != search->physical || search->skip-- > 0;
}

/* Where a live tree maps the page, after `skip` earlier places. Slow, so only for a report. */
static uint64_t find_address(const struct memory_rules *rules, enum rule rule,
                             const struct frame *frame, const struct tree *tree, unsigned skip)
{
    struct search search = {frame->address, skip, 0};
    if (core_would_show_report(rules->core, rule)) {
        mirror_visit(tree, keep_searching, &search);
    }
    return search.address;
}

static unsigned client_space(const struct tree *tree)
{
    return (unsigned)__builtin_ctzll(tree->slots & ~BIT(0));
}

/* Whether both are in use. One that is parked may be long gone, or is judged when it returns. */
static bool conflicts(struct memory_rules *rules, struct tree *one, struct tree *other)
{
    if (!tree_is_live(one)) {
        mirror_make_obsolete(rules, one);
    }
    if (!tree_is_live(other)) {
        mirror_make_obsolete(rules, other);
    }
    return tree_is_live(one) && tree_is_live(other) && fw_is_running(rules->fw);
}

static char *describe_table(const struct table *table)
{
    g_autofree char *where = mmu_describe_address(tree_space(table->tree), table->base);
    return g_strdup_printf("the %s table for %s", mmu_level_name(table->level), where);
}

static void report_mapped_table(struct memory_rules *rules, const struct frame *frame,
                                const struct owner *owner, const char *what)
{
    const uint64_t address = find_address(rules, RULE_TABLE_MAPPED, frame, owner->tree, 0);
    g_autofree char *where = mmu_describe_address(tree_space(owner->tree), address);

    core_report(rules->core, RULE_TABLE_MAPPED, place_of_job(0, address),
                "%s maps physical 0x%" PRIx64 ", which is %s", where, frame->address, what);
}

static void check_not_a_table(struct memory_rules *rules, const struct frame *frame,
                              const struct owner *owner)
{
    const enum fwsim_region region = core_region_of(rules->core, frame->address);

    if (region != FWSIM_REGION_COUNT) {
        if (owner->gpu_visible && conflicts(rules, owner->tree, owner->tree)) {
            g_autofree char *what = g_strconcat("in region ", region_name(region), NULL);
            report_mapped_table(rules, frame, owner, what);
        }
        return;
    }
    for (const struct table *table = frame->tables; table; table = table->next_use) {
        if (conflicts(rules, owner->tree, table->tree)) {
            g_autofree char *what = describe_table(table);
            report_mapped_table(rules, frame, owner, what);
            return;
        }
    }
}

static void check_not_exposed(struct memory_rules *rules, const struct frame *frame,
                              const struct owner *owner)
{
    if (frame->objects > 0 && owner->gpu_writable && conflicts(rules, owner->tree, owner->tree) &&
        tree_serves_a_client(owner->tree)) {
        core_report(rules->core, RULE_FIRMWARE_OBJECT_EXPOSED, place_of_object(frame->object, 0),
                    "shaders can write its page, at 0x%" PRIx64 " in context %u",
                    find_address(rules, RULE_FIRMWARE_OBJECT_EXPOSED, frame, owner->tree, 0),
                    client_space(owner->tree));
    }
}

static void check_one_client(struct memory_rules *rules, const struct frame *frame,
                             const struct owner *firmware)
{
    const struct owner *first = NULL;

    for (const struct owner *owner = frame->owners; owner; owner = owner->next) {
        if (owner == firmware || !owner->gpu_visible || owner->tree->slots == BIT(0)) {
            continue;
        }
        if (first && conflicts(rules, first->tree, owner->tree)) {
            const uint64_t address =
                find_address(rules, RULE_DRIVER_MEMORY_SHARED, frame, firmware->tree, 0);
            core_report(rules->core, RULE_DRIVER_MEMORY_SHARED, place_of_job(0, address),
                        "contexts %u and %u both map the page that the firmware has at 0x%" PRIx64,
                        client_space(owner->tree), client_space(first->tree), address);
            return;
        }
        first = first && tree_is_live(first->tree) ? first : owner;
    }
}

void sharing_check_frame(struct memory_rules *rules, const struct frame *frame)
{
    for (const struct owner *owner = frame->owners; owner; owner = owner->next) {
        check_not_a_table(rules, frame, owner);
        check_not_exposed(rules, frame, owner);
        if (owner->tree->is_firmware && owner->cached) {
            check_one_client(rules, frame, owner);
        }
    }
}

bool sharing_check_link(struct memory_rules *rules, const struct table *table)
{
    const struct frame *frame = g_hash_table_lookup(rules->frames, &table->physical);
    bool is_first = true;
    bool reported = false;

    for (const struct table *other = frame ? frame->tables : NULL; other; other = other->next_use) {
        /* Trees may share what they have in common, and one empty root may serve both halves. */
        const bool fits = other->level == table->level &&
                          (other->base == table->base || table->level == MMU_ROOT);
        if (!fits && conflicts(rules, table->tree, other->tree) && !reported) {
            g_autofree char *this = describe_table(table);
            g_autofree char *that = describe_table(other);
            core_report(rules->core, RULE_TABLE_REUSED, place_of_job(0, table->physical),
                        "%s, at physical 0x%" PRIx64 ", is also %s", this, table->physical, that);
            reported = true;
        }
        is_first &= other->tree != table->tree;
    }
    return is_first;
}

static struct owner **find_owner(struct frame *frame, const struct tree *tree)
{
    struct owner **owner = &frame->owners;
    while (*owner && (*owner)->tree != tree) {
        owner = &(*owner)->next;
    }
    return owner;
}

/* `step` is 1, or its negative. */
static void count(struct owner *owner, uint64_t leaf, uint32_t step)
{
    const uint8_t permission = mmu_leaf_permission(leaf).gpu;

    owner->mappings += step;
    owner->cached += mmu_leaf_is_cached(leaf) ? step : 0;
    owner->gpu_visible += permission ? step : 0;
    owner->gpu_writable += permission & MMU_WRITE ? step : 0;
}

static void remove_mapping(struct memory_rules *rules, const struct tree *tree, uint64_t leaf)
{
    struct frame *frame = frame_provide(rules, leaf & MMU_ENTRY_ADDRESS);
    struct owner **link = find_owner(frame, tree);
    struct owner *owner = *link;

    g_assert(owner);
    count(owner, leaf, UINT32_MAX);
    if (owner->mappings == 0) {
        *link = owner->next;
        g_free(owner);
        frame_release_if_unused(rules, frame);
    }
}

static void add_mapping(struct memory_rules *rules, struct tree *tree, uint64_t leaf)
{
    struct frame *frame = frame_provide(rules, leaf & MMU_ENTRY_ADDRESS);
    struct owner **link = find_owner(frame, tree);

    if (!*link) {
        *link = g_new0(struct owner, 1);
        (*link)->tree = tree;
    }
    struct owner *owner = *link;
    const struct owner before = *owner;
    count(owner, leaf, 1);

    if (tree->is_firmware && owner->mappings > 1 && owner->cached && fw_is_running(rules->fw)) {
        const uint64_t address = find_address(rules, RULE_CACHED_ALIAS, frame, tree, 0);
        core_report(rules->core, RULE_CACHED_ALIAS, place_of_job(0, address),
                    "the firmware has physical 0x%" PRIx64 " at both 0x%" PRIx64 " and 0x%" PRIx64
                    ", and caches it",
                    frame->address, address,
                    find_address(rules, RULE_CACHED_ALIAS, frame, tree, 1));
    }
    /* One page can be repeated over a vast range. */
    if (!before.mappings || !before.cached != !owner->cached ||
        !before.gpu_visible != !owner->gpu_visible ||
        !before.gpu_writable != !owner->gpu_writable) {
        sharing_check_frame(rules, frame);
    }
}

static void check_new_leaf(struct memory_rules *rules, const struct change *change)
{
    const struct tree *tree = change->table->tree;
    const uint64_t address = table_address(change->table, change->index);
    const bool is_clients = tree_serves_a_client(tree) && !tree->is_firmware;

    /* A change that was never cleaned may hide an unmapping. */
    if (change_takes_page(change) && !rules->catching_up) {
        g_autofree char *where = mmu_describe_address(tree_space(tree), address);
        core_report(rules->core, is_clients ? RULE_MAPPING_REPLACED : RULE_MAPPING_OVERLAP,
                    place_of_job(0, address),
                    "%s is mapped to physical 0x%" PRIx64 ", but 0x%" PRIx64 " was still there",
                    where, change->after & MMU_ENTRY_ADDRESS, change->before & MMU_ENTRY_ADDRESS);
    }
    if (!(address & MMU_UPPER_HALF) && mmu_leaf_is_global(change->after)) {
        core_report(rules->core, RULE_GLOBAL_MAPPING, place_of_job(0, address),
                    "the entry for 0x%" PRIx64 " in context %u, 0x%" PRIx64
                    ", lacks bit 11 (not global)",
                    address, tree_space(tree), change->after);
    }
}

void sharing_note_change(struct memory_rules *rules, const struct change *change)
{
    if (change->before) {
        remove_mapping(rules, change->table->tree, change->before);
    }
    if (change->after) {
        add_mapping(rules, change->table->tree, change->after);
    }
    if (change->after && fw_is_running(rules->fw)) {
        check_new_leaf(rules, change);
    }
}
