/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tables that were not cleaned from the CPU's cache. A cache may write a line back at any time, so
 * after a report the walker gets what the CPU wrote.
 */
#include "rules/memory/state.h"

/* Of one clean. No run of tables is so long, and it bounds what a trace can ask for. */
#define CLEAN_LIMIT (UINT64_C(64) << 20)

static uint64_t region_base(const struct memory_rules *rules, enum fwsim_region region)
{
    return rules->core->board.regions[region].base;
}

/*
 * One driver that works maps the reserved regions uncached. A host that cleans such a page, or the
 * handoff page, shows that it does not. The firmware itself writes in region pagetables.
 */
static bool needs_cleaning(const struct memory_rules *rules, uint64_t page)
{
    const enum fwsim_region region = core_region_of(rules->core, page);
    return region == FWSIM_REGION_COUNT ||
           (region != FWSIM_REGION_PAGETABLES &&
            (cleaned_find(rules->cleaned, page) ||
             cleaned_find(rules->cleaned, region_base(rules, FWSIM_REGION_HANDOFF))));
}

void cache_take_clean(struct memory_rules *rules, uint64_t address, uint64_t size)
{
    size = MIN(size, CLEAN_LIMIT);
    for (uint64_t done = 0, piece; done < size; done += piece) {
        const uint64_t page = PAGE_BASE(address + done);
        const uint8_t *bytes = core_ram_page(rules->core, page);

        piece = size_within_page(address + done, size - done);
        const struct page_part lines = cache_lines_of(address + done, piece);
        if (bytes) {
            cleaned_note(rules->cleaned, page, bytes, lines.start, lines.end);
        }
        if (bytes && rules->firmware_tree) {
            mirror_refresh(rules, page, lines.start, lines.end);
        }
    }
}

void cache_refresh_uncached(struct memory_rules *rules)
{
    static const enum fwsim_region regions[] = {FWSIM_REGION_TTBS, FWSIM_REGION_PAGETABLES,
                                                FWSIM_REGION_L2};
    for (size_t i = 0; i < G_N_ELEMENTS(regions); i++) {
        const uint64_t page = region_base(rules, regions[i]);
        if (!needs_cleaning(rules, page)) {
            mirror_refresh(rules, page, 0, FWSIM_PAGE_SIZE);
        }
    }
}

void cache_check_new_table(struct memory_rules *rules, const struct table *table,
                           const uint8_t *bytes, bool seen[MMU_TABLE_ENTRIES / ENTRIES_PER_LINE])
{
    const struct cleaned_page *cleaned = cleaned_find(rules->cleaned, table->physical);
    const size_t lines = table_length(table) / ENTRIES_PER_LINE;
    /* The first tables can be older than the first register access, before which no clean shows. */
    const bool trusted = !needs_cleaning(rules, table->physical) || (rules->starting && !cleaned);
    /* Those are zero when cold. */
    const bool reserved = core_region_of(rules->core, table->physical) != FWSIM_REGION_COUNT;
    size_t never_cleaned = 0;

    for (size_t line = 0; line < lines; line++) {
        const enum line_state state =
            trusted ? LINE_CLEAN : cleaned_line_state(cleaned, bytes, line * CACHE_LINE);
        /* Another CPU may be about to clean a dirty line, so only its use is a mistake. */
        seen[line] = state == LINE_CLEAN || (state == LINE_NEVER_CLEANED && !reserved);
        never_cleaned += state == LINE_NEVER_CLEANED && !reserved;
    }
    if (never_cleaned > 0 && fw_is_running(rules->fw)) {
        g_autofree char *where = mmu_describe_address(tree_space(table->tree), table->base);
        core_report(rules->core, RULE_TABLE_NOT_CLEANED, place_of_job(0, table->physical),
                    "the %s table for %s, at physical 0x%" PRIx64
                    ", is linked with %zu of its %zu lines "
                    "never cleaned from the cache; clean all of a new table first",
                    mmu_level_name(table->level), where, table->physical, never_cleaned, lines);
    }
}

/* False if that part of the tree is not mirrored. */
static bool mirrored_entry(const struct memory_rules *rules, unsigned space, uint64_t address,
                           enum mmu_level level, uint64_t *entry)
{
    if (level == MMU_SLOT) {
        *entry = rules->slots[space].words[mmu_index(MMU_SLOT, address)];
        return true;
    }
    const struct table *table = mirror_find(rules, space, address, level);
    *entry = table ? table_entry(table, mmu_index(level, address)) : 0;
    return table != NULL;
}

/* The first level from `level` on at which the walk met what the mirror lacks; else the count. */
static enum mmu_level find_difference(const struct memory_rules *rules, unsigned space,
                                      uint64_t address, const struct mmu_walk *walk,
                                      enum mmu_level level, uint64_t *mirrored)
{
    for (; level < MMU_LEVEL_COUNT; level++) {
        if (walk->places[level] && mirrored_entry(rules, space, address, level, mirrored) &&
            *mirrored != mmu_meaning(level, walk->entries[level])) {
            break;
        }
    }
    return level;
}

void cache_check_walk(struct memory_rules *rules, unsigned space, uint64_t address, uint64_t job,
                      const struct mmu_walk *walk)
{
    uint64_t mirrored = 0;

    for (enum mmu_level level = MMU_SLOT;
         (level = find_difference(rules, space, address, walk, level, &mirrored)) < MMU_LEVEL_COUNT;
         level++) {
        const uint64_t place = walk->places[level];
        const struct page_part line = cache_lines_of(place, MMU_ENTRY_SIZE);

        rules->catching_up = needs_cleaning(rules, PAGE_BASE(place));
        if (rules->catching_up) {
            g_autofree char *access = mmu_describe_access(space, address, job);
            core_report(rules->core, RULE_TABLE_NOT_CLEANED, place_of_job(job, address),
                        "%s, but its entry in the %s table, 0x%" PRIx64 " at physical 0x%" PRIx64
                        ", was not cleaned from the cache; the walker may see 0x%" PRIx64,
                        access, mmu_level_name(level), walk->entries[level], place, mirrored);
        }
        mirror_refresh(rules, PAGE_BASE(place), line.start, line.end);
        rules->catching_up = false;
    }
}

/* The walker can load the old entry again. But the invalidation may be another CPU's. */
void cache_check_forgotten(struct memory_rules *rules, unsigned space, uint64_t address)
{
    struct mmu_walk walk;
    uint64_t mirrored;

    mmu_walk(rules->core, space, address, &walk);
    const enum mmu_level level = find_difference(rules, space, address, &walk, MMU_SLOT, &mirrored);
    if (level > MMU_SLOT && level < MMU_LEVEL_COUNT &&
        needs_cleaning(rules, PAGE_BASE(walk.places[level]))) {
        debts_add(rules, mirror_find(rules, space, address, level), MARK_UNCLEANED,
                  mmu_index(level, address));
    }
}

void cache_check_handoff(struct memory_rules *rules)
{
    const uint64_t handoff = region_base(rules, FWSIM_REGION_HANDOFF);

    if (cleaned_find(rules->cleaned, region_base(rules, FWSIM_REGION_TTBS)) &&
        !cleaned_find(rules->cleaned, handoff) &&
        !bytes_are_zero(core_ram_page(rules->core, handoff), FWSIM_PAGE_SIZE)) {
        core_report(rules->core, RULE_HANDOFF_NOT_CLEANED, place_of_job(0, handoff),
                    "the handoff page, at physical 0x%" PRIx64 ", was written and never cleaned "
                    "from the cache, although the context table was",
                    handoff);
    }
}

size_t cache_first_dirty_entry(const struct memory_rules *rules, const struct table *table)
{
    const uint8_t *bytes = core_ram_page(rules->core, table->physical);
    size_t i = needs_cleaning(rules, table->physical) ? 0 : table_length(table);

    while (i < table_length(table) &&
           mmu_meaning(table->level, mmu_load_entry(bytes, i)) == table_entry(table, i)) {
        i++;
    }
    return i;
}
