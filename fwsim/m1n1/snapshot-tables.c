/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "m1n1/snapshot-tables.h"

#include "soc/mmu.h"
#include "util/error.h"

struct mapping {
    uint64_t address; /* within its half; first, to sort by */
    uint64_t entry;
};

/* The tables are listed depth first, so one of each level is open at a time. */
struct builder {
    JsonArray *addresses;
    guint taken;
    snapshot_page_fn *store;
    void *context;
    enum mmu_level deepest; /* of the open tables; MMU_SLOT while there is none */
    struct {
        uint64_t address;
        uint8_t entries[FWSIM_PAGE_SIZE];
    } open[MMU_LEVEL_COUNT];
};

static bool take_mapping(void *mappings, JsonObject *item, GError **error)
{
    struct mapping mapping;
    if (!manifest_number(item, "va", &mapping.address, error) ||
        !manifest_number(item, "pte", &mapping.entry, error)) {
        return false;
    }
    mapping.address &= ~MMU_UPPER_HALF;
    g_array_append_val((GArray *)mappings, mapping);
    return true;
}

static uint8_t *entry_for(struct builder *builder, enum mmu_level level, uint64_t address)
{
    return builder->open[level].entries + mmu_index(level, address) * MMU_ENTRY_SIZE;
}

static bool close_tables_below(struct builder *builder, enum mmu_level level, GError **error)
{
    for (; builder->deepest > level; builder->deepest--) {
        if (!builder->store(builder->context, builder->open[builder->deepest].address,
                            builder->open[builder->deepest].entries, error)) {
            return false;
        }
    }
    return true;
}

static bool open_table(struct builder *builder, GError **error)
{
    if (builder->taken == json_array_get_length(builder->addresses)) {
        return FAIL(error, "\"table_pages\" has too few pages for its mappings");
    }
    const enum mmu_level level = ++builder->deepest;
    memset(builder->open[level].entries, 0, FWSIM_PAGE_SIZE);
    return manifest_node_number(json_array_get_element(builder->addresses, builder->taken++),
                                "table_pages", &builder->open[level].address, error);
}

static bool add_mapping(struct builder *builder, struct mapping mapping, GError **error)
{
    for (enum mmu_level level = MMU_ROOT; level < MMU_LEAF; level++) {
        uint8_t *entry = entry_for(builder, level, mapping.address);
        if (load_le(entry, MMU_ENTRY_SIZE) != 0) {
            continue;
        }
        if (!close_tables_below(builder, level, error) || !open_table(builder, error)) {
            return false;
        }
        store_le(entry, MMU_ENTRY_SIZE, builder->open[level + 1].address | MMU_ENTRY_VALID);
    }
    store_le(entry_for(builder, MMU_LEAF, mapping.address), MMU_ENTRY_SIZE, mapping.entry);
    return true;
}

bool snapshot_rebuild_tables(JsonObject *half, snapshot_page_fn *store, void *context,
                             GError **error)
{
    g_autoptr(GArray) mappings = g_array_new(FALSE, FALSE, sizeof(struct mapping));
    struct builder *builder = &(struct builder){.store = store, .context = context};
    builder->addresses = manifest_array(half, "table_pages", error);
    if (!builder->addresses || !manifest_each(half, "mappings", take_mapping, mappings, error)) {
        return false;
    }
    const guint listed = json_array_get_length(builder->addresses);
    if (listed == 0 && mappings->len == 0) {
        return true;
    }

    g_array_sort(mappings, compare_u64);
    bool built = open_table(builder, error);
    for (guint i = 0; built && i < mappings->len; i++) {
        built = add_mapping(builder, g_array_index(mappings, struct mapping, i), error);
    }
    if (built && builder->taken != listed) {
        return FAIL(error, "\"table_pages\" has %u pages, and its mappings need %u", listed,
                    builder->taken);
    }
    return built && close_tables_below(builder, MMU_SLOT, error);
}
