/* SPDX-License-Identifier: GPL-2.0-or-later */
/* When faults fire, and what a replay makes of those in its recording. */
#include "lib/mini-scene.h"
#include "lib/suite.h"

#define RECORDED "recorded.agxtrace"
#define MS MACHINE_MILLISECOND
#define FAULTS(...)                 \
    .faults = (const char *const[]) \
    {                               \
        __VA_ARGS__, NULL           \
    }
#define REPLAYING                         \
    .replay_paths = (const char *const[]) \
    {                                     \
        RECORDED, NULL                    \
    }

static struct mini_driver *driver;
static struct machine *machine;
static struct mini_lane *lane;

static void boot(struct fwsim_config config)
{
    driver = mini_boot(&config, 3);
    machine = driver->machine;
    lane = mini_lane(driver, COMPUTE, 2, 1);
}

/* One a millisecond. Returns a bit for each job that brought no wake-up. */
static uint64_t run_jobs(unsigned count)
{
    uint64_t silent = 0;
    for (unsigned i = 0; i < count; i++) {
        const struct mini_work work = mini_submit(lane);
        machine_advance(machine, MS);
        if (!machine_has_message(machine)) {
            silent |= UINT64_C(1) << i;
        } else if (mini_is_retired(&work)) {
            mini_await(&work);
        }
    }
    return silent;
}

static uint64_t silent_jobs(struct fwsim_config config, unsigned count)
{
    boot(config);
    const uint64_t silent = run_jobs(count);
    ck_assert_uint_eq(fwsim_stats(machine->sim).findings, 0);
    mini_free(driver);
    return silent;
}

static struct fwsim_fault history(size_t index)
{
    struct fwsim_fault fault;
    ck_assert(fwsim_fault(machine->sim, index, &fault));
    return fault;
}

START_TEST(jobs_are_chosen_by_number)
{
    ck_assert_uint_eq(silent_jobs((struct fwsim_config){FAULTS("lost-wakeup@job=3")}, 8), 0x04);
    ck_assert_uint_eq(silent_jobs((struct fwsim_config){FAULTS("lost-wakeup@job=2-4")}, 8), 0x0e);
    ck_assert_uint_eq(
        silent_jobs((struct fwsim_config){FAULTS("lost-wakeup:count=2@job=5", "lost-wakeup@job=1")},
                    8),
        0x31);
}
END_TEST

START_TEST(a_probability_follows_the_seed)
{
    const uint64_t first = silent_jobs((struct fwsim_config){FAULTS("lost-wakeup@p=0.25")}, 64);
    const uint64_t other =
        silent_jobs((struct fwsim_config){FAULTS("lost-wakeup@p=0.25"), .seed = 5}, 64);

    ck_assert(__builtin_popcountll(first) >= 8 && __builtin_popcountll(first) <= 24);
    ck_assert_uint_ne(first, other);
    ck_assert_uint_eq(
        silent_jobs((struct fwsim_config){FAULTS("slow-job:delay=1us@p=0.5", "lost-wakeup@p=25%")},
                    64),
        first);
    ck_assert_uint_eq(silent_jobs((struct fwsim_config){FAULTS("lost-wakeup:seed=5@p=0.25")}, 64),
                      other);
    ck_assert_uint_eq(silent_jobs((struct fwsim_config){FAULTS("lost-wakeup@p=0")}, 64), 0);
    ck_assert_uint_eq(silent_jobs((struct fwsim_config){FAULTS("lost-wakeup@p=1")}, 64),
                      UINT64_MAX);
}
END_TEST

START_TEST(a_time_fires_at_once_or_takes_the_next_job)
{
    boot((struct fwsim_config){
        FAULTS("freeze@time=100ms", "lost-wakeup@time=50ms", "crash@time=9s")});
    machine_advance(machine, 48 * MS + MS / 2 - machine->host.now_ns);
    ck_assert_uint_eq(run_jobs(4), 0x4);
    machine_advance(machine, 10000 * MS);

    ck_assert(history(0).fired == 1 && history(0).job == 0 && history(0).time_ns == 100 * MS);
    ck_assert(history(1).fired == 1 && history(1).job == 3);
    ck_assert_str_eq(history(2).spec, "crash@time=9s");
    ck_assert_uint_eq(history(2).fired, 0);
    ck_assert(!fwsim_fault(machine->sim, 3, &(struct fwsim_fault){0}));
    ck_assert_uint_eq(fwsim_stats(machine->sim).faults_fired, 2);
    mini_free(driver);
}
END_TEST

START_TEST(a_crash_can_follow_the_event_of_a_fault)
{
    struct mini_event event;
    boot((struct fwsim_config){FAULTS("crash@after=timeout+3ms", "timeout:delay=20ms@job=2")});
    run_jobs(2);
    machine_advance(machine, 100 * MS);

    ck_assert_uint_eq(history(0).time_ns, history(1).time_ns + 23 * MS);
    ck_assert_int_eq(mini_take_event(driver, &event), TIMEOUT_EVENT);
    ck_assert_uint_eq(machine_receive(machine, 0x20), WAKE_UP);
    ck_assert_uint_eq(machine_receive(machine, 1), CRASH_NOTICE + driver->crash_buffer);
    ck_assert_no_reports(machine);
    mini_free(driver);
}
END_TEST

START_TEST(a_fault_for_renders_passes_to_the_next_one)
{
    boot((struct fwsim_config){FAULTS("withhold-fragment@job=1", "partial-render@job=1-2")});
    run_jobs(2);
    struct mini_renderer renderer = mini_renderer(driver, 9, 1);
    const struct gpu_render pass = mini_load_scene(&renderer, SCENE_FITS);
    mini_add_render(&renderer, &pass, true);
    mini_publish_render(&renderer);
    machine_advance(machine, MS);

    ck_assert_uint_eq(history(0).job, 3);
    ck_assert_uint_eq(history(1).fired, 0);
    mini_free(driver);
}
END_TEST

/* Plays the host's part as far as the firmware answers. Returns how many answers came. */
static unsigned count_boot_answers(void)
{
    static const struct {
        uint8_t endpoint;
        uint64_t request;
    } steps[] = {{0, 0},
                 {0, 0x00200000000c000c},
                 {0, 0x0080000000000001},
                 {1, 0x0050000100000002},
                 {0, 0x0088000100000000},
                 {0, 0x00b0000000000020}};
    unsigned answers = 0;

    machine_write32(machine, POWER_DOMAIN, 0xf);
    machine_write32(machine, ASC_CONTROL, ASC_RUN);
    for (; answers < G_N_ELEMENTS(steps); answers++) {
        if (steps[answers].request) {
            machine_send(machine, 0, steps[answers].request);
        }
        machine_advance(machine, MS);
        if (!machine_has_message(machine)) {
            return answers;
        }
        machine_receive(machine, steps[answers].endpoint);
    }
    machine_send(machine, 0, 0x0050002000000002);
    machine_send(machine, 0, 0x0050002100000002);
    mini_send_init(driver);
    answers += machine_peek(machine, driver->status_a + STATUS_A_READY, 4);
    mini_control(driver, &(uint32_t){0x16}, sizeof(uint32_t));
    answers += machine_peek(machine, driver->status_a + STATUS_A_OPENED, 4);
    lane = mini_lane(driver, COMPUTE, 2, 1);
    answers += run_jobs(1) == 0;
    machine_send(machine, 0, 0x00b0000000000010);
    machine_advance(machine, MS);
    return answers + machine_has_message(machine);
}

static const struct {
    const char *spec;
    unsigned answers;
} boot_failures[] = {
    {"freeze@boot=hello", 0},
    {"freeze@boot=endpoints", 1},
    {"freeze@boot=crash-buffer", 3},
    {"freeze@boot=power-on", 4},
    {"freeze@boot=host-power", 5},
    {"freeze@boot=init-data", 6},
    {"freeze@boot=open", 7},
    {"freeze@boot=queue", 8},
    {"freeze@boot=shutdown", 9},
    {"crash@boot=hello", 0},
    {"crash@now", 0},
    {"freeze@job=2", 10},
};

START_TEST(each_boot_step_can_fail)
{
    machine = machine_new(&(struct fwsim_config){FAULTS(boot_failures[_i].spec)});
    driver = mini_prepare(machine, 3, NULL);
    ck_assert_uint_eq(count_boot_answers(), boot_failures[_i].answers);
    ck_assert_no_reports(machine);
    mini_free(driver);
}
END_TEST

START_TEST(a_power_cycle_ends_an_effect)
{
    boot((struct fwsim_config){FAULTS("stray-writes@job=1", "mailbox-jam@job=1")});
    run_jobs(1);
    fwsim_reset(machine->sim);
    machine_advance(machine, 1000 * MS);
    mini_start_rtkit(driver);
    ck_assert_no_reports(machine);
    mini_free(driver);
}
END_TEST

START_TEST(a_fault_is_injected_into_a_running_model)
{
    struct fwsim_error error;
    boot((struct fwsim_config){.record_path = RECORDED});
    ck_assert_uint_eq(run_jobs(2), 0);
    ck_assert(!fwsim_inject(machine->sim, "hang@soon", &error));
    ck_assert_contains(error.message, "hang has no trigger 'soon'");
    ck_assert(fwsim_inject(machine->sim, "Hang@now", &error));
    ck_assert_uint_eq(run_jobs(2), 0x3);
    ck_assert_str_eq(history(0).spec, "hang@now");
    mini_free(driver);

    boot((struct fwsim_config){REPLAYING, .seed = 77});
    machine_advance(machine, 500 * MS);
    ck_assert_uint_eq(run_jobs(4), 0xc);
    ck_assert(history(0).recorded && history(0).job == 3);
    mini_free(driver);
}
END_TEST

START_TEST(a_replay_repeats_the_draws_of_its_recording)
{
    boot((struct fwsim_config){FAULTS("crash@job=99"), .record_path = RECORDED, .seed = 5});
    run_jobs(16);
    ck_assert(fwsim_inject(machine->sim, "lost-wakeup@p=0.5", NULL));
    const uint64_t silent = run_jobs(32) << 16;
    ck_assert_uint_ne(silent, 0);
    mini_free(driver);

    ck_assert_uint_eq(silent_jobs((struct fwsim_config){REPLAYING, .seed = 6}, 48), silent);
    ck_assert_uint_eq(
        silent_jobs((struct fwsim_config){REPLAYING, FAULTS("lost-wakeup@job=1")}, 48), 1);
    ck_assert_uint_eq(
        silent_jobs((struct fwsim_config){REPLAYING, .without_recorded_faults = true}, 48), 0);
}
END_TEST

START_TEST(a_fault_must_be_valid_and_fit_the_chip)
{
    struct fwsim_error error;
    ck_assert_ptr_null(
        machine_try_new(&(struct fwsim_config){FAULTS("hang"), .record_path = RECORDED}, &error));
    ck_assert(!g_file_test(RECORDED, G_FILE_TEST_EXISTS));
    const struct fwsim_config other_chip = {
        FAULTS("heap-growth@now"), .chip = FWSIM_CHIP_A18PRO,
        .board = fwsim_default_board(FWSIM_CHIP_A18PRO, MACHINE_RAM_SIZE)};
    ck_assert_ptr_null(machine_try_new(&other_chip, &error));
    ck_assert_contains(error.message, "the model of the a18pro lacks");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, mini_scene_set_up, mini_scene_tear_down);
    tcase_add_test(tests, jobs_are_chosen_by_number);
    tcase_add_test(tests, a_probability_follows_the_seed);
    tcase_add_test(tests, a_time_fires_at_once_or_takes_the_next_job);
    tcase_add_test(tests, a_crash_can_follow_the_event_of_a_fault);
    tcase_add_test(tests, a_fault_for_renders_passes_to_the_next_one);
    tcase_add_loop_test(tests, each_boot_step_can_fail, 0, G_N_ELEMENTS(boot_failures));
    tcase_add_test(tests, a_power_cycle_ends_an_effect);
    tcase_add_test(tests, a_fault_is_injected_into_a_running_model);
    tcase_add_test(tests, a_replay_repeats_the_draws_of_its_recording);
    tcase_add_test(tests, a_fault_must_be_valid_and_fit_the_chip);
}
