/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the parts of the memory rules share. They rest on a mirror of the page tables as a walker
 * that does not snoop would see them. Cache cleans keep it current, so its cost is that of the
 * host's changes, whatever is mapped.
 */
#ifndef FWSIM_RULES_MEMORY_STATE_H
#define FWSIM_RULES_MEMORY_STATE_H

#include "abi/walk.h"
#include "rules/families.h"
#include "rules/memory/cleaned.h"
#include "soc/tlb.h"

#define ENTRIES_PER_LINE (CACHE_LINE / MMU_ENTRY_SIZE)
#define MARK_WORD_BITS 64
#define MARK_WORDS (MMU_TABLE_ENTRIES / MARK_WORD_BITS)

/* Something known about an entry. */
enum mark {
    MARK_ADDED,     /* and not invalidated since */
    MARK_REVOKED,   /* changed or removed, and not invalidated since */
    MARK_UNCLEANED, /* changed and invalidated, and not cleaned */
    MARK_CACHED,    /* the firmware has used the page through its cache */
    MARK_COUNT,
};

/* Since when the host has owed an invalidation or a clean. */
struct debt {
    uint64_t time_ns;
    uint64_t doorbells;
};

struct table {
    struct tree *tree;
    uint64_t physical;
    uint64_t base; /* the first address that it translates */
    enum mmu_level level;
    uint64_t *entries;       /* their meanings; NULL while all are 0 */
    struct table **children; /* NULL in a leaf table; a child is NULL if it is not mirrored */
    struct table *next_use;  /* of the same page, in another tree */
    uint64_t marks[MARK_COUNT][MARK_WORDS];
    struct debt debt;
    GList link; /* in memory_rules.indebted, while it has one of the first three marks */
};

/*
 * A root and all below it. One that leaves its slot is parked, so that coming back costs nothing.
 * Its pages may be free by then, so any doubt makes it obsolete, and it is read anew if it returns.
 */
struct tree {
    uint64_t key; /* the root's address, plus 1 in the upper half */
    struct table *root;
    uint64_t slots; /* a bit for each that holds it */
    uint64_t pages; /* mapped */
    bool is_firmware;
    bool obsolete;
    GList link; /* in memory_rules.parked */
};

struct slot {
    uint64_t words[2]; /* their meanings, for the lower and the upper half */
    struct tree *trees[2];
    uint16_t revoked_asid;
    struct debt debt;
    unsigned works;     /* unretired, that name it */
    uint64_t tenancy;   /* counts its changes */
    bool has_had_works; /* in this tenancy */
};

/* A physical page that is mapped, is a table or holds a firmware object. */
struct frame {
    uint64_t address;
    struct table *tables;
    struct owner *owners;
    unsigned objects;         /* that no client may write */
    struct abi_object object; /* one of those */
};

/* One entry's change. */
struct change {
    struct table *table;
    size_t index;
    uint64_t before;
    uint64_t after;
};

struct known_lane {
    const struct lane *lane;
    GArray *frames; /* addresses of the pages of its objects */
    bool released;
    unsigned slot; /* of its latest Work */
    uint64_t tenancy;
};

struct leftovers {
    uint64_t pages;       /* of the firmware and context 0, when a context last went */
    uint64_t first_pages; /* the same, before the rise */
    uint64_t newest;      /* the address that the firmware got last */
    unsigned rises;
    bool worked; /* since a context last went */
};

struct memory_rules {
    struct firmware *fw;
    struct core *core;
    GHashTable *cleaned;

    /* The mirror exists from the init message on, if the host forwards cache cleans. */
    struct tree *firmware_tree;
    struct slot slots[MMU_CONTEXTS];
    GHashTable *trees;
    GHashTable *frames;
    GQueue parked;
    unsigned table_count;
    bool has_obsolete_trees;
    bool starting;    /* the first trees are being read */
    bool catching_up; /* the change is older than it looks, so it owes no invalidation */

    GQueue indebted;
    uint64_t revoked_slots; /* a bit each */
    uint64_t doorbells;

    GHashTable *lanes;    /* struct known_lane, by struct lane */
    GHashTable *unmapped; /* addresses of the firmware's and context 0's, still to be judged */
    bool has_unmapped;
    struct leftovers leftovers;
};

static inline bool tree_is_live(const struct tree *tree)
{
    return tree->is_firmware || tree->slots;
}

static inline bool tree_serves_a_client(const struct tree *tree)
{
    return tree->slots & ~BIT(0);
}

/* One of the spaces of a live tree. */
static inline unsigned tree_space(const struct tree *tree)
{
    return tree->is_firmware ? MMU_FIRMWARE_SPACE : (unsigned)__builtin_ctzll(tree->slots);
}

static inline size_t table_length(const struct table *table)
{
    return mmu_entry_count(table->level);
}

static inline uint64_t table_entry(const struct table *table, size_t index)
{
    return table->entries ? table->entries[index] : 0;
}

static inline uint64_t table_address(const struct table *table, size_t index)
{
    return table->base + index * mmu_span(table->level);
}

static inline bool table_has_mark(const struct table *table, enum mark mark, size_t index)
{
    return table->marks[mark][index / MARK_WORD_BITS] & BIT(index % MARK_WORD_BITS);
}

static inline void table_set_mark(struct table *table, enum mark mark, size_t index, bool value)
{
    uint64_t *word = &table->marks[mark][index / MARK_WORD_BITS];
    const uint64_t bit = BIT(index % MARK_WORD_BITS);
    *word = value ? *word | bit : *word & ~bit;
}

/* Whether a leaf's old page is no longer there. */
static inline bool change_takes_page(const struct change *change)
{
    return change->before &&
           (!change->after || ((change->before ^ change->after) & MMU_ENTRY_ADDRESS));
}

/* mirror.c */
void mirror_init(struct memory_rules *rules);
void mirror_clear(struct memory_rules *rules);
void mirror_start(struct memory_rules *rules);
/* Takes in the bytes [start, end) of a page, if it is a table. */
void mirror_refresh(struct memory_rules *rules, uint64_t page, size_t start, size_t end);
/* The table that has the address's entry at that level, or NULL. */
struct table *mirror_find(const struct memory_rules *rules, unsigned space, uint64_t address,
                          enum mmu_level level);
/* Visits the valid leaves by address, until `visit` returns false. */
void mirror_visit(const struct tree *tree,
                  bool (*visit)(void *context, uint64_t address, uint64_t leaf), void *context);
void mirror_make_obsolete(struct memory_rules *rules, struct tree *tree);
/* Frees the obsolete trees. Not for use during a change. */
void mirror_sweep(struct memory_rules *rules);
struct frame *frame_provide(struct memory_rules *rules, uint64_t address);
void frame_release_if_unused(struct memory_rules *rules, struct frame *frame);

/* cache.c */
void cache_take_clean(struct memory_rules *rules, uint64_t address, uint64_t size);
/* Takes in the tables that the host writes past its cache. */
void cache_refresh_uncached(struct memory_rules *rules);
/* Says which lines of a newly linked table the walker sees. */
void cache_check_new_table(struct memory_rules *rules, const struct table *table,
                           const uint8_t *bytes, bool seen[MMU_TABLE_ENTRIES / ENTRIES_PER_LINE]);
void cache_check_walk(struct memory_rules *rules, unsigned space, uint64_t address, uint64_t job,
                      const struct mmu_walk *walk);
void cache_check_forgotten(struct memory_rules *rules, unsigned space, uint64_t address);
void cache_check_handoff(struct memory_rules *rules);
/* The first entry of the table that is not as the host last cleaned it, or its length. */
size_t cache_first_dirty_entry(const struct memory_rules *rules, const struct table *table);

/* debts.c */
void debts_add(struct memory_rules *rules, struct table *table, enum mark mark, size_t index);
void debts_note_change(struct memory_rules *rules, const struct change *change);
void debts_note_slot(struct memory_rules *rules, unsigned number, const uint64_t words[2]);
void debts_take_invalidation(struct memory_rules *rules, const struct tlb_scope *scope);
void debts_check_use(struct memory_rules *rules, unsigned space, uint64_t address, uint64_t job);
/* Reports those at least that old which a doorbell has followed. */
void debts_collect(struct memory_rules *rules, uint64_t age_ns);
void debts_leave_tree(struct memory_rules *rules, const struct tree *tree);
void debts_forget_table(struct memory_rules *rules, struct table *table);

/* sharing.c */
void sharing_note_change(struct memory_rules *rules, const struct change *change);
/* False if the table's own tree has the page as a table already. */
bool sharing_check_link(struct memory_rules *rules, const struct table *table);
void sharing_check_frame(struct memory_rules *rules, const struct frame *frame);

/* objects.c */
void objects_init(struct memory_rules *rules);
void objects_clear(struct memory_rules *rules);
void objects_note(struct memory_rules *rules, const struct moment *moment);
/* Visits what can be reached from `start`, without entering rings. */
void objects_walk(const struct memory_rules *rules, struct abi_object start,
                  enum abi_verdict (*visit)(void *opaque, const struct abi_node *node),
                  void *opaque);

/* reach.c */
void reach_note_change(struct memory_rules *rules, const struct change *change);
void reach_check_slot(struct memory_rules *rules, unsigned number);
void reach_judge_unmapped(struct memory_rules *rules);
void reach_check_freed(struct memory_rules *rules);

/* leftovers.c */
void leftovers_note_departure(struct memory_rules *rules, unsigned number);
void leftovers_list_contexts(struct memory_rules *rules);

#endif
