/* SPDX-License-Identifier: GPL-2.0-or-later */
/* fwsim_explain(): each way in which work can be stuck leads to its own cause. */
#include "lib/a18-driver.h"
#include "lib/mini-scene.h"
#include "lib/suite.h"

#define SETTLE (10 * MACHINE_MILLISECOND)

static struct mini_driver *driver;
static char *chains;

static void tear_down(void)
{
    g_clear_pointer(&driver, mini_free);
    g_clear_pointer(&chains, g_free);
}

static void boot(const char *fault)
{
    driver = mini_boot(&(struct fwsim_config){.faults = (const char *[]){fault, NULL}}, 7);
}

/* A line each: "JOB.DEPTH TEXT", with a "!" after a cause. */
static void add_line(void *text, const struct fwsim_wait *wait)
{
    g_string_append_printf(text, "%" G_GUINT64_FORMAT ".%u %s%s\n", wait->job, wait->depth,
                           wait->text, wait->is_cause ? "!" : "");
}

static void explain_after(struct machine *machine, uint64_t duration_ns)
{
    GString *text = g_string_new(NULL);
    machine_advance(machine, duration_ns);
    fwsim_explain(machine->sim, add_line, text);
    g_free(chains);
    chains = g_string_free(text, FALSE);
}

static void explain(void)
{
    explain_after(driver->machine, SETTLE);
}

#define ck_assert_chains(pattern) \
    ck_assert_msg(g_pattern_match_simple(pattern, chains), "not %s:\n%.1500s", pattern, chains)

static struct mini_lane *compute_lane(void)
{
    return mini_lane(driver, COMPUTE, 2, 1);
}

static void publish_after(struct mini_lane *lane, const struct mini_lane *awaited, uint32_t value)
{
    mini_add_wait(lane, awaited->stamp, value, 0);
    mini_submit(lane);
}

START_TEST(finished_work_needs_no_explanation)
{
    boot(NULL);
    struct mini_lane *lane = compute_lane();
    mini_run(lane);
    explain();
    ck_assert_str_eq(chains, "");
}
END_TEST

START_TEST(a_wait_with_no_producer_is_the_cause)
{
    boot(NULL);
    struct mini_lane *lane = compute_lane();
    mini_add_wait(lane, compute_lane()->stamp, STAMP_STEP, 0);
    mini_add_empty_work(lane);
    mini_submit(lane);
    explain();
    ck_assert_chains("1.0 job 1 waits for the stamp at 0x* from 0x0 to 0x100, but no published*!\n"
                     "2.0 job 2 is queued on the lane at 0x* behind job 1\n"
                     "2.1 job 1 waits for the stamp*!\n");
}
END_TEST

START_TEST(a_wait_beyond_its_producers_says_how_far_they_go)
{
    boot(NULL);
    struct mini_lane *producer = compute_lane();
    publish_after(producer, compute_lane(), STAMP_STEP);
    publish_after(compute_lane(), producer, 3 * STAMP_STEP);
    explain();
    ck_assert_chains("1.0 *\n2.0 job 2 waits * to 0x300, but the published Works take it only to "
                     "0x100!\n");
}
END_TEST

START_TEST(a_circle_is_a_deadlock)
{
    boot(NULL);
    struct mini_lane *first = compute_lane();
    struct mini_lane *second = compute_lane();
    publish_after(first, second, STAMP_STEP);
    publish_after(second, first, STAMP_STEP);
    explain();
    ck_assert_chains("1.0 job 1 waits * at the end of job 2\n1.1 job 2 waits * of job 1\n"
                     "1.2 *deadlock!\n2.0 job 2 waits * at the end of job 1\n2.1 *deadlock!\n");
}
END_TEST

START_TEST(a_long_chain_keeps_its_cause)
{
    boot(NULL);
    struct mini_lane *previous = compute_lane();
    for (int i = 0; i < 30; i++) {
        struct mini_lane *lane = compute_lane();
        publish_after(lane, previous, STAMP_STEP);
        previous = lane;
    }
    explain();
    ck_assert_chains("*\n30.10 job 20 waits * of job 19\n30.11 and so on, through 18 more Works\n"
                     "30.12 job 1 waits *, but no published Work writes it!\n");
}
END_TEST

START_TEST(a_hung_job_holds_its_engine)
{
    boot("hang@job=1");
    for (int i = 0; i < 2; i++) {
        struct mini_lane *lane = compute_lane();
        mini_submit(lane);
    }
    explain();
    ck_assert_chains("1.0 job 1 has been on the compute engine * held by the injected fault "
                     "hang@job=1!\n"
                     "2.0 job 2 waits for the compute engine, which is held by job 1\n"
                     "2.1 job 1 *hang*!\n");
}
END_TEST

START_TEST(a_crash_is_quoted)
{
    boot(NULL);
    struct mini_lane *lane = compute_lane();
    mini_add_empty_work(lane);
    mini_add_item(lane, 0xdead0000);
    mini_publish(lane);
    explain();
    ck_assert_chains("1.0 job 1 is ready, but the firmware has crashed (*0xdead0000*)!\n*");
}
END_TEST

START_TEST(a_lane_past_the_window_has_stalled)
{
    boot(NULL);
    struct mini_lane *lane = compute_lane();
    for (int i = 0; i < 129; i++) {
        mini_add_empty_work(lane);
    }
    mini_publish(lane);
    explain();
    ck_assert_chains("*\n129.1 job 1 is on the lane at 0x*, which stalled*!\n");
}
END_TEST

START_TEST(each_missing_step_of_a_publication_is_named)
{
    boot(NULL);
    struct mini_lane *lane = compute_lane();
    const struct mini_work first = mini_add_empty_work(lane);
    mini_fill_slot(lane);
    explain();
    ck_assert_chains("0.0 the host has filled the compute channel of class 2 from entry 0 up to 1, "
                     "but its doorbell has not been rung since!\n");

    mini_ring(lane);
    mini_await(&first);
    mini_add_empty_work(lane);
    machine_poke(driver->machine, lane->index_block + INDEX_WRITE, 4, lane->write_index);
    explain();
    ck_assert_chains(
        "0.0 the host has filled the lane at 0x* from entry 1 up to 2, but no channel*");
}
END_TEST

START_TEST(a_render_leads_to_its_tiler_work)
{
    boot(NULL);
    struct mini_renderer renderer = mini_renderer(driver, 9, 1);
    renderer.bound = true;
    mini_add_render(&renderer, &(struct gpu_render){0}, true);
    mini_publish_render(&renderer);
    explain();
    ck_assert_chains("1.0 the fragment Work of job 1 waits * of the tiler Work of job 1\n"
                     "1.1 the tiler Work of job 1 names heap slot 7, to which its heap is not*!\n");
}
END_TEST

START_TEST(a_late_completion_holds_up_those_behind_it)
{
    boot("late-unlink:delay=1s@job=1");
    for (int i = 0; i < 2; i++) {
        struct mini_lane *lane = compute_lane();
        mini_submit(lane);
    }
    explain();
    ck_assert_chains("1.0 job 1 has run, but its completion is held by * late-unlink*!\n"
                     "2.0 job 2 has run, and completes after job 1\n2.1 job 1 *!\n");
}
END_TEST

static const struct {
    const char *fault;
    const char *chains;
} held_renders[] = {
    {"hang@job=1", "1.0 the fragment Work of job 1 waits * of the tiler Work of job 1\n"
                   "1.1 the tiler Work of job 1 * held by the injected fault hang@job=1!\n2.0 *"},
    {"stall@job=1",
     "1.0 *\n1.1 the tiler Work of job 1 is ready, but is held by * stall@job=1!\n*"},
    {"withhold-fragment@job=1",
     "1.0 the fragment Work of job 1 is ready, but is held by * withhold-fragment@job=1!\n"
     "2.0 the fragment Work of job 2 is queued * behind the fragment Work of job 1\n2.1 *!\n"},
    {"heap-growth@job=1", "1.0 *\n1.1 the tiler Work of job 1 * not answered the growth event!\n*"},
    {"queued-growth@job=1", "1.0 *\n1.1 the tiler Work of job 1 is queued, and the host has not*"},
};

START_TEST(a_render_is_held_by_a_fault)
{
    boot(held_renders[_i].fault);
    struct mini_renderer renderer = mini_renderer(driver, 9, 1);
    const struct gpu_render pass = mini_load_scene(&renderer, SCENE_FITS);
    mini_add_render(&renderer, &pass, true);
    mini_add_render(&renderer, &pass, true);
    mini_publish_render(&renderer);
    explain();
    ck_assert_chains(held_renders[_i].chains);
}
END_TEST

/* The first has lanes of its own, and the same heap. */
static void render_while_another_shades(struct mini_renderer *second, const struct gpu_render *pass)
{
    struct mini_renderer first = *second;
    first.tiler = mini_lane(driver, TILER, 2, 9);
    first.fragment = mini_lane(driver, FRAGMENT, 2, 9);
    const struct mini_render render = mini_add_render(&first, pass, true);
    second->bound = true;
    mini_publish_render(&first);
    while (machine_peek(driver->machine, first.tiler->stamp, 4) != render.tiling.stamp_value) {
        machine_advance(driver->machine, MACHINE_MICROSECOND);
    }
    mini_add_render(second, pass, true);
    mini_publish_render(second);
}

START_TEST(an_early_tiler_work_waits_for_the_work_that_it_overlaps)
{
    boot(NULL);
    struct mini_renderer renderer = mini_renderer(driver, 9, 1);
    const struct gpu_render pass = mini_load_scene(&renderer, SCENE_FITS);
    render_while_another_shades(&renderer, &pass);
    explain_after(driver->machine, 150 * MACHINE_MICROSECOND);
    ck_assert_chains("1.0 the fragment Work of job 1 * still running!\n"
                     "2.0 the fragment Work of job 2 waits * of the tiler Work of job 2\n"
                     "2.1 the tiler Work of job 2 began early, and cannot end before the fragment "
                     "Work of job 1\n2.2 *!\n");
}
END_TEST

START_TEST(a_render_of_the_a18_pro_has_no_heap_to_bind)
{
    static const char *const faults[] = {"hang@job=1", NULL};
    struct a18_driver *other = a18_boot(&(struct fwsim_config){.faults = faults});
    struct a18_work works[2];

    a18_add_render(other, &(struct gpu_render){0}, works);
    a18_fill_slot(other, FRAGMENT);
    a18_fill_slot(other, TILER);
    a18_ring(other);
    explain_after(other->machine, SETTLE);
    ck_assert_chains("1.0 the fragment Work of job 1 waits for the tiler Work of job 1\n"
                     "1.1 the tiler Work of job 1 * held by the injected fault hang@job=1!\n");
    a18_free(other);

    other = a18_boot(NULL);
    a18_add_render(other, &(struct gpu_render){0}, works);
    a18_fill_slot(other, TILER);
    a18_ring(other);
    explain_after(other->machine, SETTLE);
    ck_assert_chains("0.0 the tiler Work at 0x* has no fragment Work of its scene*");
    a18_free(other);
}
END_TEST

START_TEST(an_unfinished_start_names_its_step)
{
    driver = mini_prepare(machine_new(NULL), 7, NULL);
    explain();
    ck_assert_str_eq(chains, "");

    mini_start_rtkit(driver);
    explain();
    ck_assert_chains("0.0 the firmware is starting, and waits for the init message!\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, mini_scene_set_up, mini_scene_tear_down);
    tcase_add_checked_fixture(tests, NULL, tear_down);
    tcase_add_test(tests, finished_work_needs_no_explanation);
    tcase_add_test(tests, a_wait_with_no_producer_is_the_cause);
    tcase_add_test(tests, a_wait_beyond_its_producers_says_how_far_they_go);
    tcase_add_test(tests, a_circle_is_a_deadlock);
    tcase_add_test(tests, a_long_chain_keeps_its_cause);
    tcase_add_test(tests, a_hung_job_holds_its_engine);
    tcase_add_test(tests, a_crash_is_quoted);
    tcase_add_test(tests, a_lane_past_the_window_has_stalled);
    tcase_add_test(tests, each_missing_step_of_a_publication_is_named);
    tcase_add_test(tests, a_render_leads_to_its_tiler_work);
    tcase_add_test(tests, a_late_completion_holds_up_those_behind_it);
    tcase_add_loop_test(tests, a_render_is_held_by_a_fault, 0, G_N_ELEMENTS(held_renders));
    tcase_add_test(tests, an_early_tiler_work_waits_for_the_work_that_it_overlaps);
    tcase_add_test(tests, a_render_of_the_a18_pro_has_no_heap_to_bind);
    tcase_add_test(tests, an_unfinished_start_names_its_step);
}
