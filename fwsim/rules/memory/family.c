/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The memory rules as a family: passes what happens to the parts that judge it. */
#include "rules/memory/state.h"

static void on_walk(void *opaque, unsigned space, uint64_t address, uint64_t job,
                    const struct mmu_walk *walk)
{
    struct memory_rules *rules = opaque;
    const uint64_t leaf = mmu_meaning(MMU_LEAF, walk->entries[MMU_LEAF]);

    cache_check_walk(rules, space, address, job, walk);
    if (leaf) {
        debts_check_use(rules, space, address, job);
    }
    struct table *table = mirror_find(rules, space, address, MMU_LEAF);
    if (table && leaf && space == MMU_FIRMWARE_SPACE && mmu_leaf_is_cached(leaf)) {
        table_set_mark(table, MARK_CACHED, mmu_index(MMU_LEAF, address), true);
    }
}

static void on_forgetting(void *opaque, unsigned space, uint64_t address)
{
    struct memory_rules *rules = opaque;
    if (fw_is_running(rules->fw)) {
        cache_check_forgotten(rules, space, address);
    }
}

struct memory_rules *memory_rules_new(struct firmware *fw)
{
    struct memory_rules *rules = g_new0(struct memory_rules, 1);
    rules->fw = fw;
    rules->core = fw->core;
    rules->cleaned = cleaned_pages_new();
    mirror_init(rules);
    objects_init(rules);
    return rules;
}

void memory_rules_free(struct memory_rules *rules)
{
    tlb_watch(rules->core->tlb, (struct tlb_watcher){0});
    mirror_clear(rules);
    objects_clear(rules);
    g_hash_table_unref(rules->cleaned);
    g_free(rules);
}

static bool sees_cleans(const struct memory_rules *rules)
{
    return rules->core->host.forwards & FWSIM_FORWARDS_CACHE;
}

void memory_firmware_acts(struct memory_rules *rules, const struct moment *moment)
{
    reach_judge_unmapped(rules);
    if (moment->kind == MOMENT_INIT_DATA && sees_cleans(rules) && !rules->firmware_tree) {
        cache_check_handoff(rules);
        mirror_start(rules);
        tlb_watch(rules->core->tlb, (struct tlb_watcher){rules, on_walk, on_forgetting});
    } else if (moment->kind == MOMENT_DOORBELL) {
        rules->doorbells++;
        debts_collect(rules, HOST_PATIENCE_NS);
    }
    objects_note(rules, moment);
}

void memory_host_acts(struct memory_rules *rules, const struct event *event)
{
    struct tlb_scope scope;

    if (event->kind == EVENT_CACHE_CLEAN && sees_cleans(rules)) {
        cache_take_clean(rules, event->clean.address, event->clean.size);
    } else if (event->kind == EVENT_TLB_INVALIDATION && rules->firmware_tree) {
        cache_refresh_uncached(rules);
        reach_judge_unmapped(rules);
        if (tlb_decode(event->tlbi.kind, event->tlbi.operand, &scope)) {
            debts_take_invalidation(rules, &scope);
        }
    }
}

void memory_run_ends(struct memory_rules *rules)
{
    reach_judge_unmapped(rules);
    if (rules->firmware_tree && fw_is_running(rules->fw)) {
        debts_collect(rules, 0);
        reach_check_freed(rules);
        leftovers_list_contexts(rules);
    }
}
