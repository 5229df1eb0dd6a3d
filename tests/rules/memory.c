/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cases for the rules on page tables, the TLB, and memory that can still be reached. */
#include "rules/case.h"

#define LEAF_TABLE_SPAN (UINT64_C(1) << 25)
#define SHUT_DOWN UINT64_C(0x0060000000000001)

enum {
    OTHER_CONTEXT = 2,
    SLOT_BYTES = 16,
};

static uint64_t slot_place(const struct trial *t, unsigned slot)
{
    return t->machine->board.regions[FWSIM_REGION_TTBS].base + slot * SLOT_BYTES;
}

static void invalidate_context(const struct trial *t, unsigned slot)
{
    fwsim_invalidate_tlb(t->machine->sim, FWSIM_TLBI_ASIDE1OS, (uint64_t)slot << 48);
}

static void unbind(const struct trial *t, unsigned slot)
{
    machine_set_entry(t->machine, slot_place(t, slot), 0);
    machine_set_entry(t->machine, slot_place(t, slot) + 8, 0);
}

/* The mistake is to invalidate the neighbouring page. */
static void set_leaf(const struct trial *t, unsigned space, uint64_t address, uint64_t entry)
{
    machine_set_entry(t->machine, machine_leaf_place(t->machine, space, address), entry);
    machine_invalidate(t->machine, space, address + t->trips * FWSIM_PAGE_SIZE);
}

static void change_used_page(struct trial *t)
{
    run_kernel(t);
    set_leaf(t, CONTEXT, t->input, page_behind(t, CONTEXT, t->input) | GPU_RO);
    run_kernel(t);
}

static void unmap_idle_page(struct trial *t)
{
    machine_map(t->machine, CONTEXT, FREE_GPU_PAGE, 1, GPU_RW);
    set_leaf(t, CONTEXT, FREE_GPU_PAGE, 0);
    mini_run(t->lane);
}

/* The firmware's pages are global, so their address-space ID says nothing. */
static void invalidate_firmware_page_by_id(struct trial *t)
{
    machine_map(t->machine, FIRMWARE_SPACE, FREE_FIRMWARE_PAGE, 1, FW_SHARED);
    machine_set_entry(t->machine,
                      machine_leaf_place(t->machine, FIRMWARE_SPACE, FREE_FIRMWARE_PAGE), 0);
    fwsim_invalidate_tlb(t->machine->sim, t->trips ? FWSIM_TLBI_ASIDE1OS : FWSIM_TLBI_VMALLE1OS, 0);
    mini_run(t->lane);
}

static void unbind_slot(struct trial *t)
{
    machine_map(t->machine, OTHER_CONTEXT, FREE_GPU_PAGE, 1, GPU_RW);
    unbind(t, OTHER_CONTEXT);
    invalidate_context(t, OTHER_CONTEXT + t->trips);
    mini_run(t->lane);
}

static void use_new_page(struct trial *t)
{
    const uint64_t page = page_behind(t, CONTEXT, t->input);

    machine_set_leaf(t->machine, CONTEXT, t->input, 0);
    set_leaf(t, CONTEXT, t->input, page | GPU_RO);
    run_kernel(t);
}

static void tag_slot(struct trial *t)
{
    const uint64_t id = t->trips ? 0 : OTHER_CONTEXT;
    machine_set_entry(t->machine, slot_place(t, OTHER_CONTEXT),
                      machine_new_table(t->machine) | id << 48 | 1);
}

static void map_globally(struct trial *t)
{
    machine_map(t->machine, CONTEXT, FREE_GPU_PAGE, 1, GPU_RW - t->trips * LEAF_NOT_GLOBAL);
}

static void clean_other_line(struct trial *t)
{
    const uint64_t place = machine_leaf_place(t->machine, CONTEXT, t->input);
    const uint64_t entry = page_behind(t, CONTEXT, t->input) | GPU_RO;

    memcpy(machine_physical(t->machine, place), &entry, sizeof(entry));
    machine_clean(t->machine, t->trips ? place ^ 64 : place ^ 8, sizeof(entry));
    machine_invalidate(t->machine, CONTEXT, t->input);
    run_kernel(t);
}

static void link_half_cleaned_table(struct trial *t)
{
    const uint64_t table = machine_take_page(t->machine);

    machine_clean(t->machine, table, FWSIM_PAGE_SIZE - t->trips * 64);
    machine_set_entry(t->machine, machine_link_place(t->machine, CONTEXT, FREE_GPU_PAGE),
                      table | VALID_TABLE);
}

static void write_handoff(struct trial *t)
{
    const uint64_t handoff = t->machine->board.regions[FWSIM_REGION_HANDOFF].base;

    *machine_physical(t->machine, handoff) = 2;
    if (!t->trips) {
        machine_clean(t->machine, handoff, FWSIM_PAGE_SIZE);
    }
    mini_send_init(t->driver);
}

static void map_twice(const struct trial *t, unsigned space, uint64_t address, uint64_t flags)
{
    machine_map(t->machine, space, address, 1, flags);
    if (!t->trips) {
        machine_set_leaf(t->machine, space, address, 0);
    }
    machine_set_leaf(t->machine, space, address, machine_take_page(t->machine) | flags);
}

static void map_over_firmwares_page(struct trial *t)
{
    map_twice(t, FIRMWARE_SPACE, FREE_FIRMWARE_PAGE, FW_SHARED);
}

static void map_over_clients_page(struct trial *t)
{
    map_twice(t, CONTEXT, FREE_GPU_PAGE, GPU_RW);
}

static void alias_firmwares_page(struct trial *t)
{
    const uint64_t entry = machine_take_page(t->machine) | (t->trips ? FW_CACHED : FW_SHARED);

    machine_set_leaf(t->machine, FIRMWARE_SPACE, FREE_FIRMWARE_PAGE, entry);
    machine_set_leaf(t->machine, FIRMWARE_SPACE, FREE_FIRMWARE_PAGE + FWSIM_PAGE_SIZE, entry);
}

static uint64_t leaf_table_of(const struct trial *t, unsigned space, uint64_t address)
{
    return PAGE_BASE(machine_leaf_place(t->machine, space, address));
}

static void link_table_twice(struct trial *t)
{
    const uint64_t address = FREE_GPU_PAGE + t->trips * LEAF_TABLE_SPAN;

    machine_set_entry(t->machine, machine_link_place(t->machine, OTHER_CONTEXT, address),
                      leaf_table_of(t, CONTEXT, FREE_GPU_PAGE) | VALID_TABLE);
}

static void map_page_of_table(struct trial *t)
{
    const uint64_t other = FREE_GPU_PAGE + LEAF_TABLE_SPAN;
    const uint64_t table = leaf_table_of(t, CONTEXT, other);

    if (!t->trips) {
        machine_set_entry(t->machine, machine_link_place(t->machine, CONTEXT, other), 0);
        invalidate_context(t, CONTEXT);
    }
    machine_set_leaf(t->machine, CONTEXT, FREE_GPU_PAGE, table | GPU_RW);
}

static void show_event_ring_to_client(struct trial *t)
{
    machine_set_leaf(t->machine, CONTEXT, FREE_GPU_PAGE,
                     page_behind(t, FIRMWARE_SPACE, t->driver->event_ring) |
                         (t->trips ? GPU_RW : GPU_RO));
}

static void pass_work_to_other_client(struct trial *t)
{
    const struct mini_work work = mini_run(t->lane);

    if (!t->trips) {
        machine_set_leaf(t->machine, CONTEXT, work.alias, 0);
    }
    machine_set_leaf(t->machine, OTHER_CONTEXT, work.alias,
                     page_behind(t, FIRMWARE_SPACE, work.address) | GPU_RW);
}

static void unmap_register_alias(struct trial *t)
{
    const struct mini_work work = mini_submit(t->lane);
    (t->trips ? let_it_fetch : settle)(t);
    machine_set_leaf(t->machine, 0, work.alias, 0);
}

static void unmap_queue(struct trial *t)
{
    mini_run(another_lane(t));
    mini_run(t->lane);
    if (!t->trips) {
        mini_release(t->lane);
    }
    machine_set_leaf(t->machine, FIRMWARE_SPACE, t->lane->index_block, 0);
}

static void unmap_jobs_output(struct trial *t)
{
    publish_kernel(t);
    (t->trips ? let_it_fetch : settle)(t);
    machine_set_leaf(t->machine, CONTEXT, t->output, 0);
}

static void unbind_busy_slot(struct trial *t)
{
    mini_submit(t->lane);
    (t->trips ? let_it_fetch : settle)(t);
    unbind(t, CONTEXT);
    invalidate_context(t, CONTEXT);
}

static void recycle_queue(struct trial *t)
{
    mini_run(t->lane);
    if (!t->trips) {
        mini_release(t->lane);
    }
    mini_start_afresh(t->lane);
    mini_submit(t->lane);
}

static void unmap_cached_page(struct trial *t)
{
    const struct mini_work used = mini_run(t->lane);
    const struct mini_work unused = mini_add_empty_work(t->lane);
    machine_set_leaf(t->machine, FIRMWARE_SPACE, (t->trips ? used : unused).address, 0);
}

static void unmap_status(struct trial *t)
{
    if (!t->trips) {
        machine_send(t->machine, 0, SHUT_DOWN);
        settle(t);
    }
    machine_set_leaf(t->machine, FIRMWARE_SPACE, t->driver->status_b, 0);
}

static void release_last_queue(struct trial *t)
{
    mini_run(t->lane);
    mini_release(t->lane);
    if (!t->trips) {
        unbind(t, CONTEXT);
        invalidate_context(t, CONTEXT);
    }
}

/* Each client leaves its lane and its Work behind. */
static void serve_many_clients(struct trial *t)
{
    for (unsigned context = 2; context < 18 + t->trips; context++) {
        mini_run(mini_lane(t->driver, COMPUTE, 2, context));
        unbind(t, context);
        invalidate_context(t, context);
    }
}

static void read_unmapped_buffer(struct trial *t)
{
    machine_set_leaf(t->machine, CONTEXT, t->trips ? t->input : FREE_GPU_PAGE, 0);
    run_kernel(t);
    ck_assert_uint_eq(fwsim_stats(t->machine->sim).jobs_executed, 1);
}

/* clang-format off */
const struct rule_case memory_cases[] = {
    {"tlb-stale-translation", COMPUTING, change_used_page, "job 2 uses *TLB still holds*"},
    {"tlb-not-invalidated", BOOTED, unmap_idle_page, "*0x5000000000 in context 1 was removed*"},
    {"tlb-not-invalidated", BOOTED, invalidate_firmware_page_by_id, "*0xfffffc2d00000000*"},
    {"tlb-not-invalidated", BOOTED, unbind_slot, "context slot 2 lost its roots*"},
    {"tlb-new-mapping", COMPUTING, use_new_page, "job 1 uses *since it was mapped*"},
    {"context-asid", BOOTED, tag_slot, "*slot 2*ID 0, not 2"},
    {"global-mapping", BOOTED, map_globally, "the entry for 0x5000000000 in context 1*"},
    {"table-not-cleaned", COMPUTING, clean_other_line, "job 1 uses *in the leaf table*"},
    {"table-not-cleaned", BOOTED, link_half_cleaned_table, "*1 of its 256 lines never cleaned*"},
    {"handoff-not-cleaned", GREETED, write_handoff, "the handoff page*"},
    {"mapping-overlap", BOOTED, map_over_firmwares_page, "*0xfffffc2d00000000 is mapped to *"},
    {"mapping-replaced", BOOTED, map_over_clients_page, "0x5000000000 in context 1 is mapped *"},
    {"cached-alias", BOOTED, alias_firmwares_page, "*0xfffffc2d00000000 and 0xfffffc2d00004000*"},
    {"table-reused", BOOTED, link_table_twice, "*0x5002000000 in context 2*is also *"},
    {"table-mapped", BOOTED, map_page_of_table, "0x5000000000 in context 1 maps *leaf table*"},
    {"firmware-object-exposed", BOOTED, show_event_ring_to_client, "event-ring at *context 1"},
    {"driver-memory-shared", BOOTED, pass_work_to_other_client, "contexts ? and ? both map *"},
    {"unmapped-in-use", BOOTED, unmap_register_alias, "job 1: compute-work.registers at *"},
    {"unmapped-in-use", BOOTED, unmap_queue, "index-block at *has not been released"},
    {"unmapped-in-use", COMPUTING, unmap_jobs_output, "*while job 1, which uses it, still runs"},
    {"context-in-use", BOOTED, unbind_busy_slot, "job 1: compute-work.context at *"},
    {"queue-reused", BOOTED, recycle_queue, "queue-record at *"},
    {"cached-unmap", BOOTED, unmap_cached_page, "*through its cache*"},
    {"firmware-not-stopped", BOOTED, unmap_status, "status-b at *root.status_b*"},
    {"mappings-left", BOOTED, release_last_queue, "every queue of context 1 *KiB: 0x*"},
    {"mappings-left", BOOTED, serve_many_clients, "each of the last 16 contexts *"},
    {"soft-fault", COMPUTING, read_unmapped_buffer, "job 1 read the page at *zeros"},
    {0},
};
