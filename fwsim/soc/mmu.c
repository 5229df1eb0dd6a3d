/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "soc/mmu.h"

#include <inttypes.h>

#define LEAF_MEMORY_TYPE BITS(4, 2)
#define LEAF_ACCESS_GROUP BITS(7, 6)
#define LEAF_READ_ONLY BIT(7) /* in the firmware's own pages */
#define LEAF_ACCESSED BIT(10)
#define LEAF_NOT_GLOBAL BIT(11)
#define LEAF_PERMISSION BITS(54, 53)
#define LEAF_HOST_OWNED BIT(55)

#define MEMORY_TYPE_CACHED 0

static bool is_valid(enum mmu_level level, uint64_t entry)
{
    const uint64_t valid = level == MMU_SLOT ? MMU_CONTEXT_VALID : MMU_ENTRY_VALID;
    return (entry & valid) == valid;
}

uint64_t mmu_meaning(enum mmu_level level, uint64_t entry)
{
    static const uint64_t flags[] = {
        [MMU_SLOT] = MMU_CONTEXT_VALID | MMU_CONTEXT_ASID,
        [MMU_ROOT] = MMU_ENTRY_VALID,
        [MMU_MIDDLE] = MMU_ENTRY_VALID,
        [MMU_LEAF] = MMU_ENTRY_VALID | LEAF_MEMORY_TYPE | LEAF_ACCESS_GROUP | LEAF_ACCESSED |
                     LEAF_NOT_GLOBAL | LEAF_PERMISSION | LEAF_HOST_OWNED,
    };
    return is_valid(level, entry) ? entry & (MMU_ENTRY_ADDRESS | flags[level]) : 0;
}

struct mmu_permission mmu_leaf_permission(uint64_t leaf)
{
    enum {
        R = MMU_READ,
        W = MMU_WRITE,
        RW = MMU_READ | MMU_WRITE,
    };
    static const struct mmu_permission host_owned[4][4] = {
        {{0, 0}, {R, R}, {W, W}, {RW, RW}},
        {{R, 0}, {0, 0}, {RW, 0}, {RW, R}},
        {{0, R}, {0, W}, {0, RW}, {0, 0}},
        {{0, 0}, {0, 0}, {0, 0}, {0, 0}},
    };

    if (!(leaf & LEAF_ACCESSED)) {
        return (struct mmu_permission){0, 0};
    }
    if (!(leaf & LEAF_HOST_OWNED)) {
        return (struct mmu_permission){leaf & LEAF_READ_ONLY ? R : RW, 0};
    }
    return host_owned[bits_get(LEAF_ACCESS_GROUP, leaf)][bits_get(LEAF_PERMISSION, leaf)];
}

bool mmu_leaf_is_cached(uint64_t leaf)
{
    return bits_get(LEAF_MEMORY_TYPE, leaf) == MEMORY_TYPE_CACHED;
}

bool mmu_leaf_is_global(uint64_t leaf)
{
    return !(leaf & LEAF_NOT_GLOBAL);
}

uint64_t mmu_top_table(const struct core *core, enum instance instance)
{
    return core->board.regions[FWSIM_REGION_PAGETABLES].base +
           core->chip->instances[instance].table_offset;
}

/* Reads one entry of `*table`, which then becomes the table that it leads to. */
static inline enum mmu_result step(const struct core *core, enum mmu_level level, uint64_t *table,
                                   size_t index, struct mmu_walk *walk)
{
    const uint8_t *bytes = core_ram_page(core, *table);
    if (!bytes) {
        return MMU_NO_MEMORY;
    }
    walk->places[level] = *table + index * MMU_ENTRY_SIZE;
    walk->entries[level] = mmu_load_entry(bytes, index);
    *table = walk->entries[level] & MMU_ENTRY_ADDRESS;
    return is_valid(level, walk->entries[level]) ? MMU_OK : MMU_UNMAPPED;
}

enum mmu_result mmu_walk(const struct core *core, unsigned space, uint64_t address,
                         struct mmu_walk *walk)
{
    const size_t half = mmu_index(MMU_SLOT, address);
    uint64_t table = core->board.regions[FWSIM_REGION_TTBS].base;

    *walk = (struct mmu_walk){0};
    if (!mmu_address_is_valid(address) || (mmu_space_is_firmware(space) && half == 0)) {
        return MMU_BAD_ADDRESS;
    }
    if (mmu_space_is_firmware(space)) {
        table = mmu_top_table(core, space - MMU_FIRMWARE_SPACE);
    } else if (space >= MMU_CONTEXTS ||
               step(core, MMU_SLOT, &table, (size_t)2 * space + half, walk) != MMU_OK) {
        return MMU_NO_CONTEXT;
    }

    enum mmu_result result = step(core, MMU_ROOT, &table, mmu_index(MMU_ROOT, address), walk);
    if (result == MMU_OK) {
        result = step(core, MMU_MIDDLE, &table, mmu_index(MMU_MIDDLE, address), walk);
    }
    return result == MMU_OK ? step(core, MMU_LEAF, &table, mmu_index(MMU_LEAF, address), walk)
                            : result;
}

enum mmu_result mmu_apply_leaf(uint64_t leaf, unsigned space, uint64_t address,
                               enum mmu_access access, uint64_t *physical)
{
    const struct mmu_permission permission = mmu_leaf_permission(leaf);
    if (!((mmu_space_is_firmware(space) ? permission.firmware : permission.gpu) & access)) {
        return MMU_DENIED;
    }
    *physical = (leaf & MMU_ENTRY_ADDRESS) | PAGE_OFFSET(address);
    return MMU_OK;
}

enum mmu_result mmu_translate(const struct core *core, unsigned space, uint64_t address,
                              enum mmu_access access, uint64_t *physical)
{
    struct mmu_walk walk;
    const enum mmu_result result = mmu_walk(core, space, address, &walk);
    return result == MMU_OK
               ? mmu_apply_leaf(walk.entries[MMU_LEAF], space, address, access, physical)
               : result;
}

enum mmu_result mmu_translate_instance(const struct core *core, enum instance instance,
                                       uint64_t address, enum mmu_access access, uint64_t *physical)
{
    return mmu_translate(core, MMU_FIRMWARE_SPACE + instance, address, access, physical);
}

enum mmu_result mmu_translate_firmware(const struct core *core, uint64_t address,
                                       enum mmu_access access, uint64_t *physical)
{
    return mmu_translate_instance(core, INSTANCE_PRIMARY, address, access, physical);
}

enum mmu_result mmu_translate_gpu(const struct core *core, uint64_t context, uint64_t address,
                                  enum mmu_access access, uint64_t *physical)
{
    return mmu_translate(core, mmu_context_space(context), address, access, physical);
}

uint8_t *mmu_gpu_byte(const struct core *core, uint64_t context, uint64_t address,
                      enum mmu_access access, uint64_t *physical)
{
    uint8_t *page = NULL;
    if (mmu_translate_gpu(core, context, address, access, physical) == MMU_OK) {
        page = core_ram_page(core, *physical);
    }
    if (!page) {
        *physical = 0;
        return NULL;
    }
    return page + PAGE_OFFSET(address);
}

const char *mmu_level_name(enum mmu_level level)
{
    static const char *const names[MMU_LEVEL_COUNT] = {"context", "root", "middle", "leaf"};
    return names[level];
}

const char *mmu_result_text(enum mmu_result result)
{
    static const char *const texts[] = {
        [MMU_OK] = "mapped",
        [MMU_BAD_ADDRESS] = "outside the address space",
        [MMU_NO_CONTEXT] = "in a context slot that is not valid",
        [MMU_UNMAPPED] = "not mapped",
        [MMU_DENIED] = "mapped without that permission",
        [MMU_NO_MEMORY] = "mapped to something that is not memory",
    };
    return texts[result];
}

char *mmu_describe_address(unsigned space, uint64_t address)
{
    return mmu_space_is_firmware(space)
               ? g_strdup_printf("0x%" PRIx64, address)
               : g_strdup_printf("0x%" PRIx64 " in context %u", address, space);
}

char *mmu_describe_access(unsigned space, uint64_t address, uint64_t job)
{
    g_autofree char *where = mmu_describe_address(space, PAGE_BASE(address));
    return job ? g_strdup_printf("job %" PRIu64 " uses the page at %s", job, where)
               : g_strdup_printf("the firmware uses the page at %s", where);
}
