/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cases for the rules on renders, the tiler heap, pools and scratch memory. */
#include "rules/case.h"

enum {
    TILER_LAST_TILE = 0x101b9,
    FRAGMENT_LAST_TILE = 0x100d9,
    HEAP_COUNTERS = 0x10,
    BLOCK_SIZE = PAGES_PER_BLOCK * HEAP_PAGE,
    POOL_SLOT = 0x08,
    POOL_SIZE = 0x80,
};

static struct mini_render add_render(struct trial *t)
{
    return mini_add_render(&t->renderer, &t->pass, true);
}

static void publish_render(struct trial *t)
{
    add_render(t);
    mini_publish_render(&t->renderer);
}

static struct mini_event await_growth_request(struct trial *t)
{
    struct mini_event request;

    publish_render(t);
    settle(t);
    ck_assert_int_eq(mini_take_event(t->driver, &request), GROW_EVENT);
    return request;
}

static void omit_stage_barrier(struct trial *t)
{
    mini_add_render(&t->renderer, &t->pass, !t->trips);
    mini_publish_render(&t->renderer);
}

static void omit_heap_item(struct trial *t)
{
    if (!t->trips) {
        publish_render(t);
    }
    t->renderer.bound = true;
    publish_render(t);
}

static void swap_fields_of_reply(struct trial *t)
{
    struct mini_event request = await_growth_request(t);

    request.words[1] = t->trips ? MINI_HEAP_SLOT : CONTEXT;
    request.words[2] = t->trips ? CONTEXT : MINI_HEAP_SLOT;
    mini_answer_growth(t->driver, &request, false);
}

static void grant_no_blocks(struct trial *t)
{
    const struct mini_event request = await_growth_request(t);

    mini_supply_blocks(&t->renderer, t->trips ? 1 : 3);
    mini_answer_growth(t->driver, &request, true);
}

static void link_other_fragment(struct trial *t)
{
    const struct mini_render render = add_render(t);
    poke32(t, render.tiling.address + TILER_FRAGMENT_STAMP, t->trips ? 0 : STAMP_STEP);
    mini_publish_render(&t->renderer);
}

static void disagree_on_tiles(struct trial *t)
{
    const struct mini_render render = add_render(t);

    mini_add_register(&render.tiling, TILER_LAST_TILE, 0x7007);
    mini_add_register(&render.shading, FRAGMENT_LAST_TILE, t->trips ? 0x7006 : 0x7007);
    mini_publish_render(&t->renderer);
}

static void strengthen_stage_barrier(struct trial *t)
{
    mini_add_wait(t->renderer.fragment, t->renderer.tiler->stamp, STAMP_STEP, t->trips);
    mini_add_render(&t->renderer, &t->pass, false);
    mini_publish_render(&t->renderer);
}

static void publish_with_program(struct trial *t, uint32_t field, uint64_t address)
{
    poke64(t, add_render(t).shading.address + field, address);
    mini_publish_render(&t->renderer);
}

static void omit_store_program(struct trial *t)
{
    publish_with_program(t, FRAGMENT_PARTIAL_END_OF_TILE,
                         SHADER_BASE + (t->trips ? 0 : t->pass.end_of_tile));
}

static void unmap_reload_program(struct trial *t)
{
    publish_with_program(t, FRAGMENT_PARTIAL_BACKGROUND,
                         SHADER_BASE + (t->trips ? 0xf0000000 : t->pass.background));
}

static void lease_scene_twice(struct trial *t)
{
    publish_render(t);
    (t->trips ? let_it_fetch : settle)(t);
    t->renderer.scenes[0].user.lane = NULL;
    publish_render(t);
}

static void lease_scratch_twice(struct trial *t)
{
    struct mini_lane *second = t->trips ? another_lane(t) : t->lane;

    second->scratch = t->lane->scratch;
    mini_submit(t->lane);
    mini_submit(second);
}

static void give_pools_one_slot(struct trial *t)
{
    const uint64_t second = mini_allocate(t->driver, POOL_SIZE, FW_CACHED);
    uint8_t pool[POOL_SIZE];

    mini_submit(t->lane);
    machine_load(t->machine, FIRMWARE_SPACE, t->driver->pool, pool, sizeof(pool));
    machine_store(t->machine, FIRMWARE_SPACE, second, pool, sizeof(pool));
    poke32(t, second + POOL_SLOT, !t->trips);
    t->driver->pool = second;
    mini_submit(another_lane(t));
}

static struct mini_renderer second_renderer(const struct trial *t)
{
    struct mini_renderer second = mini_renderer(t->driver, CONTEXT, 1);
    second.heap_slot += !t->trips;
    return second;
}

static void bind_slot_of_busy_heap(struct trial *t)
{
    struct mini_renderer second = second_renderer(t);

    publish_render(t);
    let_it_fetch(t);
    mini_add_render(&second, &t->pass, true);
    mini_publish_render(&second);
}

static void render_after_losing_slot(struct trial *t)
{
    struct mini_renderer second = second_renderer(t);

    publish_render(t);
    settle(t);
    mini_add_render(&second, &t->pass, true);
    mini_publish_render(&second);
    settle(t);
    publish_render(t);
}

static void miscount_pages(struct trial *t)
{
    add_render(t);
    poke32(t, t->renderer.heap + (t->trips ? HEAP_PAGES : HEAP_COUNTERS), 5);
    mini_publish_render(&t->renderer);
}

static void unmap_page_of_block(const struct trial *t, unsigned block)
{
    const uint64_t end = MINI_HEAP_BLOCKS + block * MINI_BLOCK_SPACING + BLOCK_SIZE;
    machine_set_leaf(t->machine, CONTEXT, end - t->trips, 0);
}

static void bind_unmapped_block(struct trial *t)
{
    unmap_page_of_block(t, 0);
    publish_render(t);
}

static void grant_unmapped_block(struct trial *t)
{
    const struct mini_event request = await_growth_request(t);

    mini_supply_blocks(&t->renderer, 3);
    unmap_page_of_block(t, 2);
    mini_answer_growth(t->driver, &request, true);
}

static void overlap_blocks(struct trial *t)
{
    const uint64_t list = peek64(t, t->renderer.heap + HEAP_BLOCK_LIST);

    mini_supply_blocks(&t->renderer, 2);
    machine_map(t->machine, CONTEXT, MINI_HEAP_BLOCKS, 2 * BLOCK_SIZE, GPU_RW);
    poke64(t, list + 8, peek64(t, list) + (t->trips ? 3 : 4));
    publish_render(t);
}

static void leave_request_unanswered(struct trial *t)
{
    const struct mini_event request = await_growth_request(t);

    machine_advance(t->machine, ALMOST_A_SECOND);
    if (!t->trips) {
        mini_answer_growth(t->driver, &request, false);
    }
}

/* clang-format off */
const struct rule_case render_cases[] = {
    {"fragment-before-tiler", RENDERING, omit_stage_barrier, "the fragment Work of job 1 *"},
    {"render-held", RENDERING, omit_heap_item, "tiler-work at *no item has bound its heap*"},
    {"reply-mismatch", OVERFILLING, swap_fields_of_reply, "job 1: grow-reply.context at *"},
    {"reply-mismatch", OVERFILLING, grant_no_blocks, "job 1 is granted growth, but *"},
    {"partial-render-link", RENDERING, link_other_fragment, "job 1: tiler-work.fragment_stamp *"},
    {"render-mismatch", RENDERING, disagree_on_tiles, "job 1: *last_tile at *not the 0x7006 *"},
    {"stage-barrier-strength", RENDERING, strengthen_stage_barrier, "job 1: wait-item.strength *"},
    {"partial-program", RENDERING, omit_store_program, "job 1: *partial_end_of_tile at *store*"},
    {"partial-program", RENDERING, unmap_reload_program, "job 1: *not mapped*reload the tiles"},
    {"scene-shared", RENDERING, lease_scene_twice, "job 2: fragment-work.scene at *job 1 *"},
    {"scratch-shared", BOOTED, lease_scratch_twice, "job 2: compute-work at *job 1 *"},
    {"pool-slot-shared", BOOTED, give_pools_one_slot, "job 2: pool.pool_slot at *job 1 *"},
    {"heap-slot-overwritten", RENDERING, bind_slot_of_busy_heap, "job 2: heap-item.*job 1 *"},
    {"heap-slot-overwritten", RENDERING, render_after_losing_slot, "job 3: *job 2 bound*"},
    {"heap-counts", RENDERING, miscount_pages, "job 1: heap.pages at *is 0x5, not 0x4*"},
    {"heap-block-unmapped", RENDERING, bind_unmapped_block, "job 1: *block 0 *0x10f001c000*"},
    {"heap-block-unmapped", OVERFILLING, grant_unmapped_block, "job 1: *block 2 *"},
    {"heap-block-repeated", RENDERING, overlap_blocks, "job 1: block-list.value at *block 1 *"},
    {"reply-missing", OVERFILLING, leave_request_unanswered, "job 1: heap at *grow-reply*"},
    {0},
};
