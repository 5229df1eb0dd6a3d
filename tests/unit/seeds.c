/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A seed decides timing and order, repeats them exactly, and keeps what is known of the firmware.
 */
#include "lib/mini-scene.h"
#include "lib/scratch.h"
#include "lib/suite.h"

#define STEP_NS 250
#define PATIENCE_NS (100 * MACHINE_MILLISECOND)
#define SEEDS 24

enum {
    LANES = 4, /* the last is of a higher class */
    JOBS_PER_LANE = 3,
    JOBS = LANES * JOBS_PER_LANE,
};

/* When each mark was first seen. */
struct sighting {
    uint64_t lane_stamp_ns;
    uint64_t host_stamp_ns;
    uint64_t done_index_ns;
    uint64_t retired_ns;
};

struct run {
    struct sighting jobs[JOBS]; /* lane by lane */
    char order[JOBS + 1];       /* the lanes, as their jobs ended */
};

static void note(uint64_t *first_ns, bool holds, const struct machine *machine)
{
    if (holds && *first_ns == 0) {
        *first_ns = machine->host.now_ns;
    }
}

/* True once it has retired. */
static bool watch(struct run *run, unsigned job, const struct mini_work *work)
{
    struct machine *machine = work->lane->driver->machine;
    struct sighting *seen = &run->jobs[job];
    const bool has_ended = machine_peek(machine, work->lane->stamp, 4) >= work->stamp_value;

    if (has_ended && seen->lane_stamp_ns == 0) {
        run->order[strlen(run->order)] = (char)('a' + job / JOBS_PER_LANE);
    }
    note(&seen->lane_stamp_ns, has_ended, machine);
    note(&seen->host_stamp_ns, machine_peek(machine, work->host_stamp, 4) == work->stamp_value,
         machine);
    note(&seen->done_index_ns,
         machine_peek(machine, work->lane->index_block + INDEX_DONE, 4) >= work->next_index,
         machine);
    note(&seen->retired_ns, mini_is_retired(work), machine);
    return seen->retired_ns != 0;
}

static struct run run_jobs(const struct fwsim_config *config)
{
    struct mini_driver *driver = mini_boot(config, 3);
    struct machine *machine = driver->machine;
    struct mini_work works[JOBS];
    struct run run = {0};

    for (unsigned i = 0; i < LANES; i++) {
        struct mini_lane *lane = mini_lane(driver, COMPUTE, i == LANES - 1 ? 2 : 3, 1 + i);
        for (unsigned j = 0; j < JOBS_PER_LANE; j++) {
            works[i * JOBS_PER_LANE + j] = mini_add_empty_work(lane);
        }
        mini_fill_slot(lane);
    }
    mini_ring(works[JOBS - 1].lane);
    mini_ring(works[0].lane);

    const uint64_t end_ns = machine->host.now_ns + PATIENCE_NS;
    for (unsigned retired = 0; retired < JOBS && machine->host.now_ns < end_ns;) {
        machine_advance(machine, STEP_NS);
        retired = 0;
        for (unsigned job = 0; job < JOBS; job++) {
            retired += watch(&run, job, &works[job]);
        }
    }
    ck_assert_uint_eq(fwsim_stats(machine->sim).jobs_executed, JOBS);
    ck_assert_no_reports(machine);
    mini_free(driver);
    return run;
}

static GBytes *record(uint64_t seed)
{
    static const char *const faults[] = {"lost-wakeup@p=0.5", "slow-job:delay=30us@p=0.3",
                                         "dirty-events@now", NULL};

    run_jobs(&(struct fwsim_config){.seed = seed, .faults = faults, .record_path = "run"});
    return scratch_read("run");
}

START_TEST(a_seed_gives_the_same_file_with_faults)
{
    g_autoptr(GBytes) first = record(7);
    g_autoptr(GBytes) second = record(7);
    ck_assert(g_bytes_equal(first, second));
}
END_TEST

START_TEST(the_default_seeds_give_the_chips_own_timing)
{
    const struct run run = run_jobs(&(struct fwsim_config){.seed = _i});
    ck_assert_str_eq(run.order, "dddabcabcabc");
    ck_assert_uint_eq(run.jobs[1].lane_stamp_ns - run.jobs[0].lane_stamp_ns, 3 * 13000);
}
END_TEST

START_TEST(other_seeds_vary_timing_and_order_within_the_known_rules)
{
    g_autoptr(GHashTable) orders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) lengths = g_hash_table_new(NULL, NULL);
    unsigned done_index_first = 0;
    unsigned host_stamp_first = 0;

    for (uint64_t seed = 2; seed < 2 + SEEDS; seed++) {
        const struct run run = run_jobs(&(struct fwsim_config){.seed = seed});
        g_hash_table_add(orders, g_strdup(run.order));
        g_hash_table_add(lengths, GSIZE_TO_POINTER(run.jobs[JOBS - 1].lane_stamp_ns -
                                                   run.jobs[JOBS - 2].lane_stamp_ns));
        ck_assert_msg(g_str_has_prefix(run.order, "ddd"), "seed %d: %s", (int)seed, run.order);

        for (unsigned job = 0; job < JOBS; job++) {
            const struct sighting *seen = &run.jobs[job];
            ck_assert_uint_lt(seen->lane_stamp_ns, seen->host_stamp_ns);
            ck_assert_uint_lt(seen->lane_stamp_ns, seen->done_index_ns);
            ck_assert(job % JOBS_PER_LANE == 0 || seen[-1].host_stamp_ns <= seen->host_stamp_ns);
            done_index_first += seen->done_index_ns < seen->host_stamp_ns;
            host_stamp_first += seen->done_index_ns > seen->host_stamp_ns;
        }
    }
    ck_assert_uint_gt(g_hash_table_size(orders), SEEDS / 2);
    ck_assert_uint_gt(g_hash_table_size(lengths), SEEDS / 2);
    ck_assert(done_index_first > 0 && host_stamp_first > 0);
}
END_TEST

START_TEST(renders_come_out_whole_under_any_seed)
{
    struct mini_driver *driver = mini_boot(&(struct fwsim_config){.seed = _i}, 3);
    struct mini_renderer renderer = mini_renderer(driver, 9, 1);
    const struct gpu_render pass = mini_load_scene(&renderer, SCENE_FITS);

    for (int i = 0; i < 3; i++) {
        mini_add_render(&renderer, &pass, true);
    }
    const struct mini_render last = mini_add_render(&renderer, &pass, true);
    mini_publish_render(&renderer);
    mini_await(&last.shading);
    ck_assert(driver->machine->frames->len == 4 && mini_frame_is_whole(driver->machine));
    ck_assert_no_reports(driver->machine);
    mini_free(driver);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, mini_scene_set_up, mini_scene_tear_down);
    tcase_add_test(tests, a_seed_gives_the_same_file_with_faults);
    tcase_add_loop_test(tests, the_default_seeds_give_the_chips_own_timing, 0, 2);
    tcase_add_test(tests, other_seeds_vary_timing_and_order_within_the_known_rules);
    tcase_add_loop_test(tests, renders_come_out_whole_under_any_seed, 2, 8);
}
