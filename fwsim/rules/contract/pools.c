/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The memory that the kernel driver lends to shaders: private-memory pools and scratch. */
#include "rules/contract/contract.h"

#define POOL_PAGE_SIZE 0x1000

/* Above every GPU address, so that one key can hold both. */
#define KEY_CONTEXT BITS(63, 48)

static void check_pages(struct contract *c, const struct subject *pool)
{
    const unsigned space = (unsigned)pool->facts->values[FACT_CONTEXT];
    const uint64_t list = value_of(pool, F_PAGE_LIST);
    const uint64_t count = MIN(value_of(pool, F_PAGES), value_of(pool, F_CAPACITY));
    uint64_t page = 0;

    /* The GPU takes pages out, so an entry of 0 says nothing. */
    for (uint64_t i = 0; i < count && sight_afford(&c->sight, 1) &&
                         sight_read(&c->sight, space, list + i * sizeof(page), &page, sizeof(page));
         i++) {
        const unsigned needs = MMU_READ | MMU_WRITE;
        if (page && (needs & ~sight_page(&c->sight, space, page)->offers)) {
            core_report(
                c->core, RULE_GPU_ADDRESS_UNMAPPED, place_in(pool, pool->plan->by_id[F_PAGE_LIST]),
                "its entry %" PRIu64 " needs 0x%x writable bytes at 0x%" PRIx64
                " in context %u, but that is %s",
                i, POOL_PAGE_SIZE, page, space, sight_lack_text(&c->sight, space, page, needs));
            return;
        }
    }
}

static void check_descriptor(struct contract *c, const struct subject *pool, bool is_new)
{
    check_structure(c, pool);
    if (value_of(pool, F_PAGES) > value_of(pool, F_CAPACITY)) {
        core_report(c->core, RULE_VALUE_OUT_OF_RANGE, place_in(pool, pool->plan->by_id[F_PAGES]),
                    "is %" PRIu64 ", but the page list has room for %" PRIu64,
                    value_of(pool, F_PAGES), value_of(pool, F_CAPACITY));
    }
    if (is_new && pool->facts->has_address_space && !c->core->pools_are_unseen) {
        check_pages(c, pool);
    }
}

static void check_slot_is_its_own(struct contract *c, struct abi_object pool, uint64_t slot,
                                  struct held *work)
{
    const struct held *other = held_newest(c, BY_POOL_SLOT, slot);

    if (other && fact_of(other, FACT_POOL) != pool.address) {
        core_report(c->core, RULE_POOL_SLOT_SHARED, place_at(c, pool, F_POOL_SLOT, job_of(work)),
                    "is %" PRIu64 ", which the pool at 0x%" PRIx64 " holds until job %" PRIu64
                    " retires; each needs its own",
                    slot, fact_of(other, FACT_POOL), job_of(other));
    }
    held_file(c, work, BY_POOL_SLOT, slot);
}

void check_pool(struct contract *c, uint64_t address, const struct facts *facts, struct held *work)
{
    const struct abi_object object = {ABI_POOL, address};
    const uint64_t context = facts->values[FACT_CONTEXT] % MMU_CONTEXTS;
    struct memo *memo = &c->pools[context][index_bucket(address) % POOL_MEMOS];
    const bool is_new = memo->address != address;
    struct small_subject pool;

    if (!plan_of(c, ABI_POOL)->by_id[F_POOL_SLOT] ||
        !(sight_page(&c->sight, MMU_FIRMWARE_SPACE, address)->offers & MMU_READ)) {
        return;
    }
    if ((is_new || memo->call != c->core->calls) && look_at(c, object, facts, &pool)) {
        *memo = (struct memo){address, c->core->calls};
        check_descriptor(c, &pool.subject, is_new);
    }
    if (work) {
        check_slot_is_its_own(c, object, peek(c, object, F_POOL_SLOT), work);
    }
}

void check_scratch(struct contract *c, struct held *work)
{
    const enum engine engine = work->state.opcode->engine;
    const uint64_t scratch = fact_of(work, FACT_SCRATCH);
    const uint64_t key = scratch ^ bits_put(KEY_CONTEXT, fact_of(work, FACT_CONTEXT));

    /* A render's fragment Work stands for both. */
    if (scratch == 0 || engine == ENGINE_TILER) {
        return;
    }
    /* A lane runs one compute Work at a time, but tiles one render while it shades the last. */
    const struct held *other = held_newest(c, BY_SCRATCH, key);
    if (other && (engine == ENGINE_FRAGMENT || other->state.lane != work->state.lane)) {
        core_report(c->core, RULE_SCRATCH_SHARED, place_of(c, work, F_NONE),
                    "has its scratch memory at 0x%" PRIx64 " in context %" PRIu64
                    ", which job %" PRIu64 " holds until it retires",
                    scratch, fact_of(work, FACT_CONTEXT), job_of(other));
    }
    held_file(c, work, BY_SCRATCH, key);
}
