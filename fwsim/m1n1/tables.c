/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "m1n1/tables.h"

struct open_table {
    const uint8_t *entries; /* NULL if it is left out */
    uint64_t address;       /* the first that it covers */
    size_t next;
};

static struct open_table open_table(const struct core *core, const struct table_visitor *visitor,
                                    uint64_t physical, enum mmu_level level, uint64_t address)
{
    const uint8_t *entries = core_ram_page(core, physical);
    const bool enter = entries && visitor->table(visitor->opaque, physical, level);
    return (struct open_table){enter ? entries : NULL, address, 0};
}

void tables_visit(const struct core *core, uint64_t root, uint64_t base,
                  const struct table_visitor *visitor)
{
    struct open_table path[MMU_LEVEL_COUNT] = {[MMU_ROOT] =
                                                   open_table(core, visitor, root, MMU_ROOT, base)};

    for (enum mmu_level level = MMU_ROOT; level >= MMU_ROOT;) {
        struct open_table *table = &path[level];
        if (!table->entries || table->next == mmu_entry_count(level) ||
            (level == MMU_LEAF && !visitor->page)) {
            level--;
            continue;
        }
        const uint64_t address = table->address + table->next * mmu_span(level);
        const uint64_t entry = mmu_load_entry(table->entries, table->next++);
        if (!mmu_meaning(level, entry)) {
            continue;
        }
        if (level == MMU_LEAF) {
            visitor->page(visitor->opaque, address, entry);
        } else {
            level++;
            path[level] = open_table(core, visitor, entry & MMU_ENTRY_ADDRESS, level, address);
        }
    }
}

uint64_t tables_context_root(const struct core *core, uint64_t slot, bool upper)
{
    const uint8_t *slots = core_ram_page(core, core->board.regions[FWSIM_REGION_TTBS].base);
    const uint64_t entry = slots ? mmu_load_entry(slots, 2 * slot + upper) : 0;
    return mmu_meaning(MMU_SLOT, entry) & MMU_ENTRY_ADDRESS;
}
