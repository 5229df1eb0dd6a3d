/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The page tables as they stand. Nothing here has an effect; accesses go through soc/tlb.h. */
#ifndef FWSIM_SOC_MMU_H
#define FWSIM_SOC_MMU_H

#include "core/core.h"
#include "util/bytes.h"

#define MMU_CONTEXTS 64
#define MMU_ROOT_ENTRIES 64
#define MMU_TABLE_ENTRIES 2048
#define MMU_ENTRY_SIZE 8

/* An address space is a context slot, or this plus a firmware instance. */
#define MMU_FIRMWARE_SPACE MMU_CONTEXTS
#define MMU_SPACE_COUNT (MMU_FIRMWARE_SPACE + INSTANCE_COUNT)

#define MMU_UPPER_HALF BITS(63, 42)
#define MMU_ROOT_INDEX BITS(41, 36)
#define MMU_MIDDLE_INDEX BITS(35, 25)
#define MMU_LEAF_INDEX BITS(24, 14)
#define MMU_ADDRESS_BITS BITS(42, 0) /* the others repeat the highest of these */

#define MMU_ENTRY_ADDRESS BITS(41, 14)
#define MMU_ENTRY_VALID BITS(1, 0)
#define MMU_CONTEXT_VALID BIT(0)
#define MMU_CONTEXT_ASID BITS(63, 48)

/* Bits, so that a set of them is a permission. */
enum mmu_access {
    MMU_READ = 1,
    MMU_WRITE = 2,
};

enum mmu_result {
    MMU_OK,
    MMU_BAD_ADDRESS,
    MMU_NO_CONTEXT,
    MMU_UNMAPPED,
    MMU_DENIED,
    MMU_NO_MEMORY,
};

/* Where an entry lies. */
enum mmu_level {
    MMU_SLOT, /* in the context table */
    MMU_ROOT,
    MMU_MIDDLE,
    MMU_LEAF,
    MMU_LEVEL_COUNT,
};

/* Both are 0 at a level that was not read. The firmware reads no slot. */
struct mmu_walk {
    uint64_t entries[MMU_LEVEL_COUNT];
    uint64_t places[MMU_LEVEL_COUNT]; /* their physical addresses */
};

struct mmu_permission {
    uint8_t firmware; /* enum mmu_access */
    uint8_t gpu;
};

/* The space of a context number that the guest gave. If there is no such slot, nothing is in it. */
static inline unsigned mmu_context_space(uint64_t context)
{
    return context < MMU_CONTEXTS ? (unsigned)context : MMU_SPACE_COUNT;
}

static inline bool mmu_space_is_firmware(unsigned space)
{
    return space >= MMU_FIRMWARE_SPACE && space < MMU_SPACE_COUNT;
}

static inline uint64_t mmu_extend_address(uint64_t address)
{
    return address & MMU_UPPER_HALF ? address | MMU_UPPER_HALF : address;
}

static inline bool mmu_address_is_valid(uint64_t address)
{
    return mmu_extend_address(address) == address;
}

/* The bytes that one entry covers. */
static inline uint64_t mmu_span(enum mmu_level level)
{
    static const uint64_t spans[] = {BIT(42), BIT(36), BIT(25), FWSIM_PAGE_SIZE};
    return spans[level];
}

/* Of the address's entry, in a table or in a slot's two words. */
static inline size_t mmu_index(enum mmu_level level, uint64_t address)
{
    static const uint64_t masks[] = {BIT(42), MMU_ROOT_INDEX, MMU_MIDDLE_INDEX, MMU_LEAF_INDEX};
    return bits_get(masks[level], address);
}

/* In a table, or in the whole context table. */
static inline size_t mmu_entry_count(enum mmu_level level)
{
    return level == MMU_SLOT   ? 2 * MMU_CONTEXTS
           : level == MMU_ROOT ? MMU_ROOT_ENTRIES
                               : MMU_TABLE_ENTRIES;
}

static inline uint64_t mmu_load_entry(const uint8_t *table, size_t index)
{
    return load_le(table + index * MMU_ENTRY_SIZE, MMU_ENTRY_SIZE);
}

/* The bits of an entry that the hardware heeds; 0 unless it is valid. */
uint64_t mmu_meaning(enum mmu_level level, uint64_t entry);

struct mmu_permission mmu_leaf_permission(uint64_t leaf);
bool mmu_leaf_is_cached(uint64_t leaf); /* in the coprocessor */
bool mmu_leaf_is_global(uint64_t leaf);

/* MMU_OK if it reaches a valid leaf, whatever that permits. */
enum mmu_result mmu_walk(const struct core *core, unsigned space, uint64_t address,
                         struct mmu_walk *walk);
enum mmu_result mmu_apply_leaf(uint64_t leaf, unsigned space, uint64_t address,
                               enum mmu_access access, uint64_t *physical);
enum mmu_result mmu_translate(const struct core *core, unsigned space, uint64_t address,
                              enum mmu_access access, uint64_t *physical);

/* Each firmware instance has its own in the pagetables region, whatever the context table says. */
uint64_t mmu_top_table(const struct core *core, enum instance instance);
enum mmu_result mmu_translate_instance(const struct core *core, enum instance instance,
                                       uint64_t address, enum mmu_access access,
                                       uint64_t *physical);
/* For the primary instance. */
enum mmu_result mmu_translate_firmware(const struct core *core, uint64_t address,
                                       enum mmu_access access, uint64_t *physical);

enum mmu_result mmu_translate_gpu(const struct core *core, uint64_t context, uint64_t address,
                                  enum mmu_access access, uint64_t *physical);

/* The byte of RAM behind a GPU address, or NULL, in which case `physical` is 0. */
uint8_t *mmu_gpu_byte(const struct core *core, uint64_t context, uint64_t address,
                      enum mmu_access access, uint64_t *physical);

const char *mmu_level_name(enum mmu_level level);

/* Completes "the address is ...". */
const char *mmu_result_text(enum mmu_result result);

/* As "0x4000 in context 3", and "job 2 uses 0x4000 in context 3". To be freed. */
char *mmu_describe_address(unsigned space, uint64_t address);
char *mmu_describe_access(unsigned space, uint64_t address, uint64_t job);

#endif
