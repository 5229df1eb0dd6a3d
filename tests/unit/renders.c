/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Renders through the firmware: their stages, the heap and its events, executed and replayed. */
#include "lib/mini-scene.h"
#include "lib/suite.h"

#define RECORDED "render.agxtrace"
#define SETTLE (50 * MACHINE_MILLISECOND)

enum {
    CONTEXT = 9,
};

static struct machine *machine;
static struct mini_renderer renderer;
static struct gpu_render pass;
static struct mini_event event;

static void start(const struct fwsim_config *config, enum mini_scene scene)
{
    struct mini_driver *driver = mini_boot(config, config && config->replay_paths ? 6 : 3);
    machine = driver->machine;
    renderer = mini_renderer(driver, CONTEXT, 1);
    pass = mini_load_scene(&renderer, scene);
}

static struct mini_render submit(void)
{
    const struct mini_render render = mini_add_render(&renderer, &pass, true);
    mini_publish_render(&renderer);
    return render;
}

/* Returns its type. */
static int take_event(void)
{
    machine_advance(machine, SETTLE);
    return mini_take_event(renderer.driver, &event);
}

static void answer_growth(bool granted)
{
    mini_answer_growth(renderer.driver, &event, granted);
}

static void expect_growth_request(uint32_t number)
{
    ck_assert_int_eq(take_event(), GROW_EVENT);
    ck_assert(event.words[1] == CONTEXT && event.words[2] == MINI_HEAP_SLOT && event.words[4] < 64);
    ck_assert_uint_eq(event.words[3], number);
}

static void expect_completion(const struct mini_render *render)
{
    ck_assert_int_eq(take_event(), COMPLETION_EVENT);
    ck_assert(mini_is_retired(&render->tiling) && mini_is_retired(&render->shading));
    ck_assert_no_reports(machine);
}

/* In the second round, from a recording of the scene that was made with a heap that held it all. */
static void start_executed_or_replayed(int round, enum mini_scene scene)
{
    static const char *const paths[] = {RECORDED, NULL};
    if (round == 0) {
        start(NULL, scene);
        return;
    }
    start(&(struct fwsim_config){.record_path = RECORDED}, scene);
    mini_supply_blocks(&renderer, 8);
    const struct mini_render render = submit();
    expect_completion(&render);
    mini_free(renderer.driver);
    start(&(struct fwsim_config){.replay_paths = paths}, scene);
}

static void finish(int round, uint64_t jobs)
{
    const struct fwsim_stats stats = fwsim_stats(machine->sim);
    ck_assert_uint_eq(round ? stats.jobs_replayed : stats.jobs_executed, jobs);
    ck_assert(stats.frames == jobs && stats.jobs_unfinished == 0);
    mini_free(renderer.driver);
}

START_TEST(one_doorbell_runs_both_stages_and_shows_a_frame)
{
    start_executed_or_replayed(_i, SCENE_FITS);
    const struct mini_render render = submit();
    expect_completion(&render);
    ck_assert_uint_eq(event.words[2], 3U << (renderer.tiler->event - 32));
    ck_assert(mini_frame_is_whole(machine));

    const uint64_t tiler_end = machine_peek(machine, render.tiling.internal_times + 8, 8);
    ck_assert_uint_le(tiler_end, machine_peek(machine, render.shading.internal_times, 8));
    const struct fwsim_stats stats = fwsim_stats(machine->sim);
    ck_assert_uint_eq(stats.engine_busy_ns[FWSIM_ENGINE_TILER] / 10000, 10);
    ck_assert_uint_eq(stats.engine_busy_ns[FWSIM_ENGINE_FRAGMENT] / 10000, 21);
    finish(_i, 1);
}
END_TEST

START_TEST(the_heap_grows_until_the_scene_fits)
{
    start_executed_or_replayed(_i, SCENE_OVERFILLS);
    const struct mini_render render = submit();
    for (uint32_t request = 0; request < 2; request++) {
        expect_growth_request(request);
        ck_assert_uint_eq(machine_peek(machine, renderer.tiler->stamp, 4), 0);
        mini_supply_blocks(&renderer, 2 + request);
        answer_growth(true);
    }
    expect_completion(&render);
    ck_assert(mini_frame_is_whole(machine));

    const uint64_t page_list = machine_peek(machine, renderer.heap + HEAP_PAGE_LIST, 8);
    const uint64_t table =
        machine_peek(machine, renderer.driver->main_config + CONFIG_TILER_TABLE, 8);
    ck_assert_uint_eq(machine_peek(machine, renderer.heap + HEAP_BLOCKS, 4), 3);
    ck_assert_uint_eq(machine_peek(machine, renderer.heap + HEAP_PAGES, 4), 12);
    ck_assert_uint_eq(machine_peek(machine, table + 16 * MINI_HEAP_SLOT + 4, 4), 12);
    ck_assert_uint_eq(machine_peek(machine, page_list + 4 * 11, 4),
                      0xf0000000 / 0x8000 + 2 * 5 + 3);

    const struct mini_render second = submit();
    expect_completion(&second);
    ck_assert_uint_eq(fwsim_stats(machine->sim).heap_growths, 2);
    finish(_i, 2);
}
END_TEST

START_TEST(a_refusal_leads_to_partial_renders)
{
    start_executed_or_replayed(_i, SCENE_OVERFILLS);
    for (uint32_t request = 0; request < 2; request++) {
        const struct mini_render render = submit();
        expect_growth_request(request);
        answer_growth(false);
        expect_completion(&render);
        ck_assert(mini_frame_is_whole(machine));
    }
    ck_assert_uint_eq(fwsim_stats(machine->sim).partial_renders, 4);
    ck_assert_uint_eq(machine_peek(machine, renderer.scene + SCENE_OVERFLOWS, 4), 4);
    finish(_i, 2);
}
END_TEST

START_TEST(a_memoryless_render_hits_the_limit)
{
    start_executed_or_replayed(_i, SCENE_OVERFILLS_MEMORYLESS);
    const struct mini_render render = submit();
    expect_growth_request(0);
    answer_growth(false);
    ck_assert_int_eq(take_event(), LIMIT_EVENT);
    const uint32_t expected[] = {LIMIT_EVENT, 0, 1, renderer.fragment->event, STAMP_STEP};
    ck_assert_mem_eq(event.words, expected, sizeof(expected));
    ck_assert(!mini_is_retired(&render.shading));

    mini_answer_limit(&renderer, &event);
    expect_completion(&render);
    ck_assert_uint_eq(fwsim_stats(machine->sim).memory_limits, 1);
    finish(_i, 1);
}
END_TEST

START_TEST(a_wrong_reload_program_loses_the_first_part)
{
    start(NULL, SCENE_OVERFILLS);
    pass.partial_background = pass.background;
    const struct mini_render render = mini_add_render(&renderer, &pass, true);
    machine_poke(machine, render.tiling.address + TILER_MAY_GROW, 1, 0);
    mini_publish_render(&renderer);
    expect_completion(&render);
    ck_assert_uint_eq(mini_frame_pixel(machine, 128, 160), 0xffff0000);
    finish(0, 1);
}
END_TEST

START_TEST(a_wrong_register_gives_a_wrong_picture_or_a_miss)
{
    start_executed_or_replayed(_i, SCENE_FITS);
    const struct mini_render render = mini_add_render(&renderer, &pass, true);
    mini_add_register(&render.shading, 0x15211, UINT64_C(128) << 32 | pass.width);
    mini_publish_render(&renderer);
    take_event();
    if (_i) {
        ck_assert_reported(machine, "first difference: the height is 0x80, recorded 0x100");
    } else {
        ck_assert_uint_eq(mini_frame_pixel(machine, 128, 160), 0);
    }
    mini_free(renderer.driver);
}
END_TEST

static void expect_stall(const char *report)
{
    machine_advance(machine, 2000 * MACHINE_MILLISECOND);
    ck_assert_reported(machine, report);
    ck_assert_uint_eq(machine_peek(machine, renderer.tiler->stamp, 4), 0);
    mini_free(renderer.driver);
}

START_TEST(a_reply_in_the_events_order_is_named)
{
    start(NULL, SCENE_OVERFILLS);
    submit();
    expect_growth_request(0);
    event.words[2] = event.words[1];
    event.words[1] = MINI_HEAP_SLOT;
    answer_growth(false);
    ck_assert_reported(machine, "is 0x7, not 0x9");
    expect_stall("reply-mismatch: job 1: grow-reply.context");
}
END_TEST

START_TEST(growth_into_unmapped_blocks_faults)
{
    start(NULL, SCENE_OVERFILLS);
    submit();
    expect_growth_request(0);
    mini_supply_blocks(&renderer, 3);
    machine_set_leaf(machine, CONTEXT, MINI_HEAP_BLOCKS + 2 * MINI_BLOCK_SPACING + 0x1c000, 0);
    answer_growth(true);
    expect_stall("gpu-fault: job 1 faults: block 2 of its heap, at 0x10f006c000, is not mapped");
}
END_TEST

START_TEST(a_partial_render_needs_the_link_to_its_fragment_work)
{
    start(NULL, SCENE_OVERFILLS);
    const struct mini_render render = mini_add_render(&renderer, &pass, true);
    machine_poke(machine, render.tiling.address + TILER_FRAGMENT_EVENT, 4, 0x11);
    mini_publish_render(&renderer);
    expect_growth_request(0);
    answer_growth(false);
    ck_assert_reported(machine, "is 0x11, not 0x21");
    expect_stall("partial-render-link: job 1: tiler-work.fragment_event");
}
END_TEST

START_TEST(a_heap_must_be_bound)
{
    start(NULL, SCENE_FITS);
    renderer.bound = true;
    submit();
    expect_stall("cannot start: no item has bound its heap");
}
END_TEST

START_TEST(a_missing_stage_barrier_is_named)
{
    start(NULL, SCENE_FITS);
    mini_add_render(&renderer, &pass, false);
    mini_publish_render(&renderer);
    expect_stall("finding fragment-before-tiler");
}
END_TEST

START_TEST(a_render_waits_for_what_its_fragment_lane_waits_for)
{
    start(NULL, SCENE_FITS);
    struct mini_lane *compute = mini_lane(renderer.driver, COMPUTE, 2, 1);
    mini_add_wait(renderer.fragment, compute->stamp, STAMP_STEP, 1);
    submit();
    ck_assert_int_eq(take_event(), MINI_NO_EVENT);

    mini_submit(compute);
    machine_advance(machine, SETTLE);
    ck_assert(mini_frame_is_whole(machine));
    ck_assert_no_reports(machine);
    mini_free(renderer.driver);
}
END_TEST

static uint64_t internal_time(const struct mini_work *work, bool of_end)
{
    return machine_peek(machine, work->internal_times + (of_end ? 8 : 0), 8);
}

START_TEST(tiling_overlaps_the_render_before_unless_it_waits_for_it)
{
    const int round = _i % 2;
    const bool has_barrier = _i >= 2;
    start_executed_or_replayed(round, SCENE_FITS);
    const struct mini_render first = mini_add_render(&renderer, &pass, true);
    if (has_barrier) {
        mini_add_wait(renderer.tiler, renderer.fragment->stamp, first.shading.stamp_value, 1);
    }
    const struct mini_render second = submit();
    expect_completion(&second);
    ck_assert(mini_frame_is_whole(machine));

    const uint64_t first_end = internal_time(&first.shading, true);
    ck_assert((internal_time(&second.tiling, false) >= first_end) == has_barrier);
    ck_assert((internal_time(&second.shading, false) > first_end) == has_barrier);
    finish(round, 2);
}
END_TEST

START_TEST(a_compute_job_starts_late_after_the_render_that_it_waits_for)
{
    const uint64_t published_gap = 47 * 24; /* in ticks */
    start(NULL, SCENE_FITS);
    const struct mini_render render = submit();
    struct mini_lane *compute = mini_lane(renderer.driver, COMPUTE, 2, 1);
    mini_add_wait(compute, renderer.fragment->stamp, render.shading.stamp_value, 1);
    const struct mini_work work = mini_run(compute);
    ck_assert_uint_eq(internal_time(&work, false) - internal_time(&render.shading, true),
                      published_gap);
    mini_free(renderer.driver);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, mini_scene_set_up, mini_scene_tear_down);
    tcase_add_loop_test(tests, one_doorbell_runs_both_stages_and_shows_a_frame, 0, 2);
    tcase_add_loop_test(tests, the_heap_grows_until_the_scene_fits, 0, 2);
    tcase_add_loop_test(tests, a_refusal_leads_to_partial_renders, 0, 2);
    tcase_add_loop_test(tests, a_memoryless_render_hits_the_limit, 0, 2);
    tcase_add_test(tests, a_wrong_reload_program_loses_the_first_part);
    tcase_add_loop_test(tests, a_wrong_register_gives_a_wrong_picture_or_a_miss, 0, 2);
    tcase_add_test(tests, a_reply_in_the_events_order_is_named);
    tcase_add_test(tests, growth_into_unmapped_blocks_faults);
    tcase_add_test(tests, a_partial_render_needs_the_link_to_its_fragment_work);
    tcase_add_test(tests, a_heap_must_be_bound);
    tcase_add_test(tests, a_missing_stage_barrier_is_named);
    tcase_add_test(tests, a_render_waits_for_what_its_fragment_lane_waits_for);
    tcase_add_loop_test(tests, tiling_overlaps_the_render_before_unless_it_waits_for_it, 0, 4);
    tcase_add_test(tests, a_compute_job_starts_late_after_the_render_that_it_waits_for);
}
