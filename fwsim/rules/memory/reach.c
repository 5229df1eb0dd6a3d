/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Memory that is taken away while the firmware or the GPU can still reach it. */
#include "rules/memory/state.h"

/* Of one judgement. A thousand unretired commands need a tenth of this. */
#define NODE_LIMIT 500000

static bool takes_access(const struct change *change)
{
    const struct mmu_permission before = mmu_leaf_permission(change->before);
    const struct mmu_permission after = mmu_leaf_permission(change->after);
    return change_takes_page(change) || (before.firmware & ~after.firmware) ||
           (before.gpu & ~after.gpu);
}

static bool is_running(const struct firmware *fw, uint64_t job)
{
    for (unsigned i = 0; i < ENGINE_COUNT; i++) {
        if (fw->engines[i].work && fw->engines[i].work->number == job) {
            return true;
        }
    }
    return false;
}

static void check_running_jobs(struct memory_rules *rules, const struct tree *tree,
                               uint64_t address)
{
    for (uint64_t slots = tree->slots & ~BIT(0); slots; slots &= slots - 1) {
        const unsigned number = (unsigned)__builtin_ctzll(slots);
        const uint64_t job =
            rules->slots[number].works ? tlb_last_user(rules->core->tlb, number, address) : 0;
        if (job && is_running(rules->fw, job)) {
            core_report(rules->core, RULE_UNMAPPED_IN_USE, place_of_job(job, address),
                        "0x%" PRIx64 " in context %u is taken away while job %" PRIu64
                        ", which uses it, still runs",
                        address, number, job);
        }
    }
}

void reach_note_change(struct memory_rules *rules, const struct change *change)
{
    struct table *table = change->table;
    const uint64_t address = table_address(table, change->index);

    if (table->tree->is_firmware && !change->before) {
        rules->leftovers.newest = address;
    }
    if (!takes_access(change)) {
        return;
    }
    if (change_takes_page(change) && table_has_mark(table, MARK_CACHED, change->index)) {
        table_set_mark(table, MARK_CACHED, change->index, false);
        core_report(rules->core, RULE_CACHED_UNMAP, place_of_job(0, address),
                    "0x%" PRIx64 " is unmapped, but the firmware has used it through its cache, "
                    "which may yet write to physical 0x%" PRIx64 "; no flush is known, so keep it",
                    address, change->before & MMU_ENTRY_ADDRESS);
    }
    if (table->tree->is_firmware || (table->tree->slots & BIT(0))) {
        address_set_provide(rules->unmapped, address, sizeof(address));
        rules->has_unmapped = true;
    }
    check_running_jobs(rules, table->tree, address);
}

/* By job and then by address, so that reports do not depend on where the host's heap lies. */
static gint compare_items(gconstpointer a, gconstpointer b)
{
    const struct item *left = a;
    const struct item *right = b;
    return left->number != right->number
               ? compare_u64(&left->number, &right->number)
               : compare_u64(&left->object.address, &right->object.address);
}

static GList *items_in_order(const struct memory_rules *rules)
{
    return g_list_sort(g_list_copy(rules->fw->items.head), compare_items);
}

static gint compare_lanes(gconstpointer a, gconstpointer b)
{
    return compare_u64(&((const struct lane *)a)->record, &((const struct lane *)b)->record);
}

void reach_check_slot(struct memory_rules *rules, unsigned number)
{
    const struct slot *slot = &rules->slots[number];
    if (slot->works == 0 || !fw_is_running(rules->fw)) {
        return;
    }
    g_autoptr(GList) items = items_in_order(rules);
    for (const GList *link = items; link; link = link->next) {
        const struct item *work = link->data;
        if (item_is_work(work) && work->context == number) {
            core_report(rules->core, RULE_CONTEXT_IN_USE,
                        place_of_field(rules->core, work->object, F_CONTEXT, work->number),
                        "is %u, and that slot loses its roots before the Work has retired", number);
            return;
        }
    }
}

struct judgement {
    struct memory_rules *rules;
    enum rule rule;
    uint64_t job;
    const char *reason;
    unsigned nodes;
};

/* Each page is reported once, for the first object that needs it. */
static bool take_unmapped(struct memory_rules *rules, uint64_t address, uint64_t size,
                          uint64_t *page)
{
    bool found = false;
    for (uint64_t done = 0; done < size; done += size_within_page(address + done, size - done)) {
        const uint64_t base = PAGE_BASE(address + done);
        if (g_hash_table_remove(rules->unmapped, &base) && !found) {
            *page = base;
            found = true;
        }
    }
    return found;
}

static bool is_over(const struct judgement *judgement)
{
    return judgement->nodes >= NODE_LIMIT || g_hash_table_size(judgement->rules->unmapped) == 0;
}

static enum abi_verdict judge_object(void *opaque, const struct abi_node *node)
{
    struct judgement *judgement = opaque;
    uint64_t page = 0;

    if (take_unmapped(judgement->rules, node->object.address, node->size, &page)) {
        core_report(
            judgement->rules->core, judgement->rule, place_of_object(node->object, judgement->job),
            "its page 0x%" PRIx64 " is taken away, but the firmware reaches it as %s, and %s", page,
            node->path, judgement->reason);
    }
    judgement->nodes++;
    return is_over(judgement) ? ABI_STOP : ABI_ENTER;
}

static void judge_item(struct judgement *judgement, const struct item *item)
{
    struct memory_rules *rules = judgement->rules;
    const uint64_t registers = fw_peek(rules->fw, item->object, F_REGISTERS);
    uint64_t page = 0;

    judgement->job = item->number;
    objects_walk(rules, item->object, judge_object, judgement);
    if (registers && take_unmapped(rules, registers, 1, &page)) {
        core_report(rules->core, RULE_UNMAPPED_IN_USE,
                    place_of_field(rules->core, item->object, F_REGISTERS, item->number),
                    "its page 0x%" PRIx64 " in context 0 is taken away, and %s", page,
                    judgement->reason);
    }
}

/* Before the firmware's next step, so that one walk serves for a whole unmapping. */
void reach_judge_unmapped(struct memory_rules *rules)
{
    if (!rules->has_unmapped) {
        return;
    }
    rules->has_unmapped = false;
    g_autoptr(GList) lanes = g_list_sort(g_hash_table_get_keys(rules->lanes), compare_lanes);
    g_autoptr(GList) items = items_in_order(rules);
    struct judgement judgement = {rules, RULE_FIRMWARE_NOT_STOPPED,
                                  .reason = "it has not been shut down"};

    objects_walk(rules, fw_root(rules->fw), judge_object, &judgement);

    judgement.rule = RULE_UNMAPPED_IN_USE;
    judgement.reason = "the queue has not been released";
    for (const GList *link = lanes; link && !is_over(&judgement); link = link->next) {
        const struct lane *lane = link->data;
        objects_walk(rules, (struct abi_object){ABI_QUEUE_RECORD, lane->record}, judge_object,
                     &judgement);
    }

    judgement.reason = "the item has not retired";
    for (const GList *link = items; link && !is_over(&judgement); link = link->next) {
        judge_item(&judgement, link->data);
    }
    g_hash_table_remove_all(rules->unmapped);
}

/* NOLINTNEXTLINE(misc-no-recursion): each call goes one level down. */
static const struct table *find_overwritten(const struct memory_rules *rules,
                                            const struct table *table)
{
    if (cache_first_dirty_entry(rules, table) < table_length(table)) {
        return table;
    }
    for (size_t i = 0; table->children && i < table_length(table); i++) {
        const struct table *found =
            table->children[i] ? find_overwritten(rules, table->children[i]) : NULL;
        if (found) {
            return found;
        }
    }
    return NULL;
}

/* A free cannot be seen, but the page's next owner can, and so can a kernel that wipes it. */
void reach_check_freed(struct memory_rules *rules)
{
    const struct table *root = rules->firmware_tree->root;
    const struct table *table = root ? find_overwritten(rules, root) : NULL;

    if (table && table->level == MMU_LEAF &&
        rules->core->rules[RULE_TABLE_NOT_CLEANED].shown == 0) {
        const uint64_t address = table_address(table, cache_first_dirty_entry(rules, table));
        core_report(rules->core, RULE_FIRMWARE_NOT_STOPPED, place_of_job(0, address),
                    "the firmware has not been shut down, but its leaf table for 0x%" PRIx64
                    ", at physical 0x%" PRIx64 ", is overwritten, as if it had been freed",
                    address, table->physical);
    }
}
