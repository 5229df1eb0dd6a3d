/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "play/image-delta.h"

#include "util/difference.h"

/* After the levels of the tables. */
#define LEVEL_DATA MMU_LEVEL_COUNT

enum {
    BRIDGED_GAP = 8, /* fewer equal bytes than this do not end a store */
};

/* Each entry is a page's address, with its level in the low bits. */
struct reach {
    GArray *found;
    GHashTable *seen;
};

static void add(struct reach *reach, uint64_t address, enum mmu_level level)
{
    const uint64_t entry = PAGE_BASE(address) | level;
    if (!g_hash_table_contains(reach->seen, &entry)) {
        g_hash_table_add(reach->seen, g_memdup2(&entry, sizeof(entry)));
        g_array_append_val(reach->found, entry);
    }
}

static void enter_table(struct reach *reach, const uint8_t *table, enum mmu_level level)
{
    for (size_t i = 0; table && i < mmu_entry_count(level); i++) {
        const uint64_t entry = mmu_meaning(level, mmu_load_entry(table, i));
        if (entry) {
            add(reach, entry & MMU_ENTRY_ADDRESS, level + 1);
        }
    }
}

static gint compare_by_source(gconstpointer a, gconstpointer b, gpointer image)
{
    const uint64_t left = trace_image_page_source(image, *(const uint64_t *)a);
    const uint64_t right = trace_image_page_source(image, *(const uint64_t *)b);
    return left != right ? compare_u64(&left, &right) : compare_u64(a, b);
}

/* In the file's order, since a machine that has been up for long scatters its pages. */
static GArray *reachable_pages(struct trace_image *image)
{
    const struct core *core = trace_image_core(image);
    g_autoptr(GHashTable) seen = address_set_new(g_free);
    struct reach reach = {g_array_new(FALSE, FALSE, sizeof(uint64_t)), seen};

    add(&reach, core->board.regions[FWSIM_REGION_TTBS].base, MMU_SLOT);
    add(&reach, core->board.regions[FWSIM_REGION_L2].base, LEVEL_DATA);
    add(&reach, mmu_top_table(core, INSTANCE_PRIMARY), MMU_ROOT);
    add(&reach, mmu_top_table(core, INSTANCE_SECONDARY), MMU_ROOT);
    for (guint i = 0; i < reach.found->len; i++) {
        const uint64_t entry = g_array_index(reach.found, uint64_t, i);
        if (PAGE_OFFSET(entry) != LEVEL_DATA && trace_image_has_page(image, entry)) {
            enter_table(&reach, core_ram_page(core, entry), (enum mmu_level)PAGE_OFFSET(entry));
            trace_image_trim(image);
        }
    }
    g_array_sort_with_data(reach.found, compare_by_source, image);
    return reach.found;
}

/* Only what differs is stored, so as to leave alone what the firmware has put there since. */
static void write_changes(struct trace_writer *writer, uint64_t time_ns, uint64_t address,
                          const uint8_t *present, const uint8_t *wanted)
{
    for (size_t start, end = 0;
         next_difference(present, wanted, FWSIM_PAGE_SIZE, BRIDGED_GAP, &start, &end);) {
        trace_write(writer,
                    &(struct event){EVENT_HOST_WRITE, time_ns, .memory.address = address + start,
                                    .data = wanted + start, .size = end - start});
    }
}

static void write_page(struct trace_writer *writer, uint64_t time_ns, uint64_t address,
                       struct trace_image *present, struct trace_image *wanted)
{
    const uint8_t *bytes = ram_page(trace_image_ram(wanted), address);
    const uint8_t *old_bytes = present && trace_image_has_page(present, address)
                                   ? ram_page(trace_image_ram(present), address)
                                   : NULL;
    if (!old_bytes) {
        trace_write_bytes(writer,
                          &(struct event){EVENT_HOST_PAGE, time_ns, .memory.address = address},
                          bytes, FWSIM_PAGE_SIZE);
    } else {
        write_changes(writer, time_ns, address, old_bytes, bytes);
    }
}

void write_image_delta(struct trace_writer *writer, uint64_t time_ns, struct trace_image *present,
                       struct trace_image *wanted)
{
    g_autoptr(GArray) pages = reachable_pages(wanted);
    uint64_t previous = UINT64_MAX;

    for (guint i = 0; i < pages->len; i++) {
        const uint64_t address = PAGE_BASE(g_array_index(pages, uint64_t, i));
        if (address != previous && trace_image_has_page(wanted, address) &&
            !chip_has_cursor_at(trace_image_core(wanted)->chip, address)) {
            write_page(writer, time_ns, address, present, wanted);
            trace_image_trim(wanted);
            if (present) {
                trace_image_trim(present);
            }
        }
        previous = address;
    }
}
