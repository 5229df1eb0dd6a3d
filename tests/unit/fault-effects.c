/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Each kind of fault has a scenario that says whether it saw the effect. It must not without the
 * fault, and must with it: on the executor, on top of a replay, and from its own recording alone.
 * A play of that recording must get every answer again.
 */
#include "faults/spec.h"
#include "lib/mini-scene.h"
#include "lib/played.h"
#include "lib/suite.h"
#include "play/player.h"
#include "util/bytes.h"

#define CLEAN "clean.agxtrace"
#define FAULTY "faulty.agxtrace"
#define US MACHINE_MICROSECOND
#define MS MACHINE_MILLISECOND
#define HELLO UINT64_C(0x00100000000c000c)

enum {
    COMPUTE_CONTEXT = 3,
    RENDER_CONTEXT = 9,
};

static struct mini_driver *driver;
static struct machine *machine;
static struct mini_lane *lane;
static struct mini_renderer renderer;
static struct gpu_render pass;
static struct mini_event event;

static uint64_t word_at(uint64_t address)
{
    return machine_peek(machine, address, 4);
}

static void boot(void)
{
    mini_start_rtkit(driver);
    mini_send_init(driver);
    mini_open(driver);
    machine_map(machine, FIRMWARE_SPACE, TIMESTAMP_WINDOW, FWSIM_PAGE_SIZE, FW_SHARED);
    lane = mini_lane(driver, COMPUTE, 2, COMPUTE_CONTEXT);
}

static void boot_for_renders(enum mini_scene scene, uint32_t blocks)
{
    boot();
    renderer = mini_renderer(driver, RENDER_CONTEXT, blocks);
    pass = mini_load_scene(&renderer, scene);
}

static struct mini_work submit_on(struct mini_lane *chosen, uint64_t wait_ns)
{
    const struct mini_work work = mini_add_empty_work(chosen);
    machine_poke(machine, work.user_times + 8, 8, TIMESTAMP_WINDOW);
    mini_publish(chosen);
    machine_advance(machine, wait_ns);
    return work;
}

static struct mini_work boot_and_submit(uint64_t wait_ns)
{
    boot();
    return submit_on(lane, wait_ns);
}

static struct mini_render render_for(uint64_t wait_ns)
{
    const struct mini_render render = mini_add_render(&renderer, &pass, true);
    mini_publish_render(&renderer);
    machine_advance(machine, wait_ns);
    return render;
}

static unsigned take_wake_ups(void)
{
    unsigned count = 0;
    for (; machine_has_message(machine); count++) {
        ck_assert_uint_eq(machine_receive(machine, 0x20), WAKE_UP);
        machine_advance(machine, 1);
    }
    return count;
}

static bool retires_within(const struct mini_work *work, uint64_t duration_ns)
{
    machine_advance(machine, duration_ns);
    return mini_is_retired(work);
}

static bool has_ended(const struct mini_work *work)
{
    return word_at(work->lane->stamp) == work->stamp_value;
}

static bool is_linked(const struct mini_work *work)
{
    return word_at(work->notifier + NOTIFIER_LINKED) != 0;
}

static void append_wait(void *text, const struct fwsim_wait *wait)
{
    g_string_append(text, wait->is_cause ? wait->text : "");
}

static bool fault_is_blamed(void)
{
    g_autoptr(GString) causes = g_string_new(NULL);
    fwsim_explain(machine->sim, append_wait, causes);
    return strstr(causes->str, "by the injected fault ") != NULL;
}

/* Jobs */

struct victims {
    bool started, other_compute, render;
};

static bool first_job_is_stuck(struct victims expected)
{
    boot_for_renders(SCENE_FITS, 1);
    const struct mini_work first = submit_on(lane, MS);
    const bool silent = !machine_has_message(machine);
    const struct mini_work other = submit_on(mini_lane(driver, COMPUTE, 2, 4), MS);
    const struct mini_render render = render_for(20000 * MS);
    return silent && !has_ended(&first) && is_linked(&first) == expected.started &&
           mini_is_retired(&other) != expected.other_compute &&
           mini_is_retired(&render.shading) != expected.render && fault_is_blamed();
}

static bool sees_hang(void)
{
    return first_job_is_stuck((struct victims){.started = true, .other_compute = true});
}

static bool sees_starvation(void)
{
    return first_job_is_stuck((struct victims){true, true, true});
}

static bool sees_stall(void)
{
    return first_job_is_stuck((struct victims){0});
}

static bool sees_withheld_fragment(void)
{
    boot_for_renders(SCENE_FITS, 1);
    const struct mini_render first = render_for(MS);
    render_for(20000 * MS);
    return has_ended(&first.tiling) && word_at(renderer.fragment->stamp) == 0 &&
           mini_take_event(driver, &event) == MINI_NO_EVENT && fault_is_blamed();
}

static bool sees_slow_job(void)
{
    const struct mini_work work = boot_and_submit(19 * MS);
    return !has_ended(&work) && retires_within(&work, 2 * MS);
}

static bool sees_late_completion(void)
{
    const struct mini_work work = boot_and_submit(10500 * MS);
    return !has_ended(&work) && fault_is_blamed() && retires_within(&work, 1000 * MS);
}

static bool sees_stray_writes(void)
{
    const struct mini_work work = boot_and_submit(15000 * MS);
    const uint32_t zero = 0;
    /* As a new owner of the page would. */
    memcpy(machine_physical(machine, machine_translate(machine, FIRMWARE_SPACE,
                                                       work.notifier + NOTIFIER_LINKED)),
           &zero, sizeof(zero));
    machine_advance(machine, 100 * MS);
    return is_linked(&work);
}

static bool sees_soft_fault(void)
{
    boot();
    g_autoptr(Played) played = played_new("buffer out size=4\nprogram put {\n mov r0, 0\n"
                                          "mov r1, 7\n store [u0 + r0*4], r1\n stop\n}\n"
                                          "dispatch put grid=1 group=1 buffers=out\n");
    const uint64_t stream = played->script->compute.stream;
    uint32_t out;

    played_run_into(played, machine, COMPUTE_CONTEXT);
    const struct mini_work work = mini_add_stream(lane, stream);
    mini_publish(lane);
    ck_assert(retires_within(&work, MS));
    machine_load(machine, COMPUTE_CONTEXT, script_address(played->script, "out"), &out,
                 sizeof(out));
    return out != 7;
}

/* Wake-ups and completion steps */

static bool sees_late_wake_up(void)
{
    const struct mini_work work = boot_and_submit(900 * US);
    const bool quiet = mini_is_retired(&work) && take_wake_ups() == 0;
    machine_advance(machine, 200 * US);
    return quiet && take_wake_ups() == 1;
}

static bool sees_merged_wake_ups(void)
{
    unsigned wake_ups = 0;
    boot();
    for (int i = 0; i < 4; i++) {
        submit_on(lane, 100 * US);
        wake_ups += take_wake_ups();
    }
    return wake_ups == 1 && word_at(driver->event_cursors + REPORT_WRITE_CURSOR) == 1;
}

static bool sees_lost_wake_up(void)
{
    const struct mini_work work = boot_and_submit(1000 * MS);
    const bool quiet = mini_is_retired(&work) && take_wake_ups() == 0;
    submit_on(lane, MS);
    return quiet && take_wake_ups() == 1;
}

static bool sees_spurious_wake_up(void)
{
    const struct mini_work work = boot_and_submit(10 * US);
    const bool early = !has_ended(&work) && take_wake_ups() == 1;
    return retires_within(&work, MS) && early;
}

enum visible_step {
    TIMESTAMPS = 1 << 0,
    COUNTED = 1 << 1,
    HOST_STAMP = 1 << 2,
    DONE_INDEX = 1 << 3,
    UNLINKED = 1 << 4,
    CURSORS = 1 << 5,
};

static bool only_these_are_late(unsigned late)
{
    const struct mini_work work = boot_and_submit(900 * US);
    const unsigned missing = (machine_peek(machine, TIMESTAMP_WINDOW, 8) ? 0 : TIMESTAMPS) |
                             (word_at(work.notifier + NOTIFIER_FINISHED) ? 0 : COUNTED) |
                             (word_at(work.host_stamp) == work.stamp_value ? 0 : HOST_STAMP) |
                             (word_at(lane->index_block + INDEX_DONE) ? 0 : DONE_INDEX) |
                             (is_linked(&work) ? UNLINKED : 0) |
                             (word_at(driver->channels[2 * 3 + COMPUTE].done_cursor) ? 0 : CURSORS);
    const bool woken_meanwhile = take_wake_ups() == 1;

    return has_ended(&work) && missing == late && woken_meanwhile &&
           retires_within(&work, 2 * MS) && take_wake_ups() == 1;
}

static bool sees_late_timestamps(void)
{
    return only_these_are_late(TIMESTAMPS | HOST_STAMP | UNLINKED);
}

static bool sees_late_notifier(void)
{
    return only_these_are_late(COUNTED | UNLINKED);
}

static bool sees_late_host_stamp(void)
{
    return only_these_are_late(HOST_STAMP | UNLINKED);
}

static bool sees_late_done_index(void)
{
    return only_these_are_late(DONE_INDEX);
}

static bool sees_late_unlink(void)
{
    return only_these_are_late(UNLINKED);
}

static bool sees_late_cursors(void)
{
    return only_these_are_late(CURSORS);
}

/* Halts */

static bool stays_halted(void)
{
    renderer = mini_renderer(driver, RENDER_CONTEXT, 1);
    pass = mini_load_scene(&renderer, SCENE_FITS);
    const struct mini_render render = render_for(1000 * MS);
    return !has_ended(&render.tiling) && fault_is_blamed();
}

static bool fault_registers_hold(uint64_t context)
{
    return fwsim_read(machine->sim, SGX_FAULT_STATUS, 8) ==
               (context << 17 | 0x41 << 9 | 2 << 1 | 1) &&
           fwsim_read(machine->sim, SGX_FAULT_ADDRESS, 8) == 0x1234500 / 64;
}

static bool sees_mmu_fault(void)
{
    boot_and_submit(MS);
    return mini_take_event(driver, &event) == FAULT_EVENT && take_wake_ups() == 1 &&
           fault_registers_hold(COMPUTE_CONTEXT) && stays_halted();
}

static unsigned count_timeouts(void)
{
    unsigned count = 0;
    boot_and_submit(99 * MS);
    if (mini_take_event(driver, &event) == MINI_NO_EVENT) {
        machine_advance(machine, 2 * MS);
    }
    while (mini_take_event(driver, &event) == TIMEOUT_EVENT && event.words[3] == lane->event) {
        count++;
    }
    return count;
}

static bool sees_timeouts(void)
{
    return count_timeouts() == 3 && fwsim_read(machine->sim, SGX_FAULT_STATUS, 8) == 0 &&
           stays_halted();
}

static bool sees_fault_as_timeout(void)
{
    return count_timeouts() == 1 && fault_registers_hold(33) && stays_halted();
}

static bool ignores_shutdown(void)
{
    take_wake_ups();
    machine_send(machine, 0, 0x00b0000000000010);
    machine_advance(machine, 1000 * MS);
    return !machine_has_message(machine) && fault_is_blamed();
}

static bool sees_crash(void)
{
    const struct mini_work work = boot_and_submit(MS);
    const uint8_t *log = machine_physical(machine, driver->crash_buffer);
    return !has_ended(&work) &&
           machine_receive(machine, 1) == CRASH_NOTICE + driver->crash_buffer &&
           load_le(log, 4) == 0x434c4845 &&
           g_str_has_prefix((const char *)log + 0x34, "the injected fault crash") &&
           ignores_shutdown();
}

static bool sees_freeze(void)
{
    const struct mini_work work = boot_and_submit(MS);
    return !has_ended(&work) && !machine_has_message(machine) && ignores_shutdown();
}

/* Start-up */

static void start_coprocessor(void)
{
    machine_write32(machine, POWER_DOMAIN, 0xf);
    machine_write32(machine, ASC_CONTROL, ASC_RUN);
    machine_advance(machine, 10 * MS);
}

static bool sees_earlier_start(void)
{
    machine_write32(machine, POWER_DOMAIN, 0xf);
    const bool running = machine_read32(machine, ASC_CONTROL) & ASC_RUN;
    machine_write32(machine, ASC_CONTROL, 0);
    start_coprocessor();
    return running && !machine_has_message(machine);
}

static bool sees_wrong_identity(void)
{
    machine_write32(machine, POWER_DOMAIN, 0xf);
    return machine_read32(machine, SGX_VERSION) == UINT32_MAX;
}

static bool sees_wrong_version(void)
{
    start_coprocessor();
    return machine_receive(machine, 0) == 0x0010000000630063;
}

static bool sees_missing_endpoint(void)
{
    start_coprocessor();
    ck_assert_uint_eq(machine_receive(machine, 0), HELLO);
    machine_send(machine, 0, 0x00200000000c000c);
    machine_receive(machine, 0);
    machine_send(machine, 0, 0x0080000000000001);
    return machine_receive(machine, 0) == 0x0088000100000001;
}

static bool sees_bad_crash_buffer(void)
{
    mini_start_rtkit(driver);
    return driver->crash_buffer < MACHINE_RAM;
}

/* Mailbox */

static bool second_job_waits(uint64_t duration_ns, bool is_full)
{
    boot_and_submit(100 * US);
    const bool full = machine_read32(machine, MAILBOX_SEND_STATE) & MAILBOX_FULL;
    const bool line = machine->host.irq[FWSIM_IRQ_SEND_EMPTY];
    const struct mini_work work = submit_on(lane, duration_ns - MS);
    return full == is_full && line != is_full && !has_ended(&work) && fault_is_blamed() &&
           retires_within(&work, 2 * MS) && machine->host.irq[FWSIM_IRQ_SEND_EMPTY];
}

static bool sees_slow_mailbox(void)
{
    return second_job_waits(20 * MS, false);
}

static bool sees_jam(void)
{
    return second_job_waits(2000 * MS, true);
}

static bool sees_flood(void)
{
    const struct mini_work work = boot_and_submit(MS);
    return take_wake_ups() == 1000 && mini_is_retired(&work);
}

static bool sees_garbage_message(void)
{
    const struct mini_work work = boot_and_submit(MS);
    return machine_receive(machine, 0x20) != WAKE_UP && take_wake_ups() == 1 &&
           mini_is_retired(&work);
}

/* The heap */

static int next_event(void)
{
    machine_advance(machine, MS);
    take_wake_ups();
    return mini_take_event(driver, &event);
}

static void grant_growth(void)
{
    mini_supply_blocks(&renderer, renderer.blocks + 1);
    mini_answer_growth(driver, &event, true);
}

static bool ends_well(const struct mini_render *render)
{
    return next_event() == COMPLETION_EVENT && mini_is_retired(&render->shading) &&
           mini_frame_is_whole(machine);
}

static bool sees_growth(void)
{
    boot_for_renders(SCENE_FITS, 1);
    const struct mini_render render = render_for(0);
    for (uint32_t number = 0; number < 2; number++) {
        if (next_event() != GROW_EVENT || event.words[3] != number || has_ended(&render.tiling)) {
            return false;
        }
        grant_growth();
    }
    return ends_well(&render) && word_at(renderer.heap + HEAP_BLOCKS) == 3;
}

static bool sees_queued_growth(void)
{
    boot_for_renders(SCENE_FITS, 1);
    const struct mini_render render = render_for(0);
    if (next_event() != GROW_EVENT || is_linked(&render.tiling)) {
        return false;
    }
    grant_growth();
    return ends_well(&render) && word_at(renderer.heap + HEAP_BLOCKS) == 2;
}

static bool sees_full_control_ring(void)
{
    const struct mini_channel *control = &driver->channels[CONTROL_CHANNEL];
    boot_for_renders(SCENE_FITS, 1);
    const uint64_t consumed = word_at(control->done_cursor);
    const struct mini_render render = render_for(0);
    unsigned replies = 0;

    for (; replies < 127 && next_event() == GROW_EVENT; replies++) {
        mini_answer_growth(driver, &event, false);
    }
    if (replies < 127 || word_at(control->done_cursor) != consumed || next_event() != GROW_EVENT) {
        return false;
    }
    machine_advance(machine, 2000 * MS);
    const bool caught_up = word_at(control->done_cursor) == consumed + replies;
    mini_answer_growth(driver, &event, false);
    return caught_up && ends_well(&render);
}

static bool sees_partial_render(void)
{
    boot_for_renders(SCENE_OVERFILLS, 8);
    const struct mini_render render = render_for(0);
    return ends_well(&render) && word_at(renderer.scene + SCENE_OVERFLOWS) == 1;
}

static bool sees_memory_limit(void)
{
    boot_for_renders(SCENE_FITS, 1);
    const struct mini_render render = render_for(0);
    if (next_event() != GROW_EVENT) {
        return false;
    }
    grant_growth();
    ck_assert_int_eq(next_event(), GROW_EVENT);
    mini_answer_growth(driver, &event, false);
    ck_assert_int_eq(next_event(), LIMIT_EVENT);
    ck_assert_uint_eq(event.words[4], render.shading.stamp_value);
    mini_answer_limit(&renderer, &event);
    return ends_well(&render);
}

/* Garbage */

static bool sees_garbage_event(void)
{
    boot_and_submit(MS);
    mini_take_event(driver, &event);
    return event.words[0] > 0xffff && event.words[1] && event.words[17] &&
           mini_take_event(driver, &event) == COMPLETION_EVENT && !event.words[17];
}

static bool sees_garbage_cursor(void)
{
    boot_and_submit(MS);
    return word_at(driver->event_cursors + REPORT_WRITE_CURSOR) >= REPORT_ENTRIES &&
           take_wake_ups() == 1;
}

static bool sees_dirty_events(void)
{
    boot_and_submit(MS);
    return mini_take_event(driver, &event) == COMPLETION_EVENT && !event.words[9] &&
           event.words[10] && event.words[17];
}

static bool sees_counters_wrap(void)
{
    boot_for_renders(SCENE_OVERFILLS, 2);
    const bool near = word_at(driver->event_cursors + REPORT_WRITE_CURSOR) == REPORT_ENTRIES - 2;
    const struct mini_render render = render_for(0);
    while (next_event() == COMPLETION_EVENT) {
    }
    const bool halts_near = event.words[5] == UINT32_MAX && event.words[6] == UINT32_MAX;
    grant_growth();
    return ends_well(&render) && near && halts_near &&
           word_at(driver->event_cursors + REPORT_WRITE_CURSOR) == 0;
}

#define REGISTERS ":address=0x1234500:unit=0x41:reason=2"

static const struct scenario {
    const char *spec;
    bool (*sees_effect)(void);
} scenarios[] = {
    {"hang@job=1", sees_hang},
    {"starve@job=1", sees_starvation},
    {"stall@job=1", sees_stall},
    {"withhold-fragment@job=1", sees_withheld_fragment},
    {"slow-job@job=1", sees_slow_job},
    {"late-completion@job=1", sees_late_completion},
    {"stray-writes@job=1", sees_stray_writes},
    {"soft-fault@job=1", sees_soft_fault},
    {"late-wakeup@job=1", sees_late_wake_up},
    {"merged-wakeups@job=1", sees_merged_wake_ups},
    {"lost-wakeup@job=1", sees_lost_wake_up},
    {"spurious-wakeup@job=1", sees_spurious_wake_up},
    {"late-timestamps@job=1", sees_late_timestamps},
    {"late-notifier@job=1", sees_late_notifier},
    {"late-host-stamp@job=1", sees_late_host_stamp},
    {"late-done-index@job=1", sees_late_done_index},
    {"late-unlink@job=1", sees_late_unlink},
    {"late-cursors@job=1", sees_late_cursors},
    {"mmu-fault" REGISTERS "@job=1", sees_mmu_fault},
    {"timeout:count=3@job=1", sees_timeouts},
    {"fault-as-timeout:context=33" REGISTERS "@job=1", sees_fault_as_timeout},
    {"crash@job=1", sees_crash},
    {"freeze@job=1", sees_freeze},
    {"already-started@boot=power", sees_earlier_start},
    {"wrong-identity@boot=power", sees_wrong_identity},
    {"wrong-version@boot=hello", sees_wrong_version},
    {"missing-endpoint@boot=endpoints", sees_missing_endpoint},
    {"bad-crash-buffer@boot=crash-buffer", sees_bad_crash_buffer},
    {"slow-mailbox@job=1", sees_slow_mailbox},
    {"mailbox-jam@job=1", sees_jam},
    {"mailbox-flood@job=1", sees_flood},
    {"garbage-message@job=1", sees_garbage_message},
    {"heap-growth:count=2@job=1", sees_growth},
    {"queued-growth@job=1", sees_queued_growth},
    {"control-ring-full:count=128@job=1", sees_full_control_ring},
    {"partial-render@job=1", sees_partial_render},
    {"memory-limit@job=1", sees_memory_limit},
    {"garbage-event@job=1", sees_garbage_event},
    {"garbage-cursor@job=1", sees_garbage_cursor},
    {"dirty-events@now", sees_dirty_events},
    {"counter-wrap@now", sees_counters_wrap},
};

static const struct scenario *find_scenario(enum fault_kind kind)
{
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        struct fault_spec spec;
        if (fault_spec_parse(scenarios[i].spec, &spec, NULL) && spec.kind == kind) {
            return &scenarios[i];
        }
    }
    ck_abort_msg("the fault %s has no scenario", fault_info(kind)->name);
}

static void play_scenario(const struct scenario *scenario, struct fwsim_config config,
                          bool is_faulty, const char *round)
{
    machine = machine_new(&config);
    /* As QEMU does. */
    fwsim_reset(machine->sim);
    driver = mini_prepare(machine, 3, NULL);
    ck_assert_msg(scenario->sees_effect() == is_faulty, "%s: %s", scenario->spec, round);

    fwsim_end(machine->sim);
    const struct fwsim_stats stats = fwsim_stats(machine->sim);
    ck_assert_msg(stats.findings == 0, "%s: %s: %s", scenario->spec, round, machine->reports->str);
    ck_assert_uint_eq(stats.faults_fired, is_faulty);
    ck_assert_uint_eq(config.replay_paths ? stats.jobs_executed : stats.jobs_replayed, 0);
    mini_free(driver);
}

static void expect_play_to_agree(const char *spec)
{
    g_autoptr(GError) error = NULL;
    g_auto(PlayResult) result = {0};
    struct trace_reader *trace = trace_open(FAULTY, &error);

    ck_assert_msg(trace && trace_play(trace, &(struct play_options){0}, &result, &error), "%s",
                  error->message);
    ck_assert_msg(score_differed(&result.score) == 0, "%s: %s", spec,
                  result.score.differences[0].text);
    ck_assert_uint_eq(result.stats.faults_fired, 1);
    trace_close(trace);
}

START_TEST(the_fault_has_its_effect)
{
    static const char *const clean[] = {CLEAN, NULL};
    static const char *const faulty[] = {FAULTY, NULL};
    const struct scenario *scenario = find_scenario(_i);
    const char *const faults[] = {scenario->spec, NULL};

    play_scenario(scenario, (struct fwsim_config){.record_path = CLEAN}, false, "without it");
    play_scenario(scenario, (struct fwsim_config){.faults = faults, .record_path = FAULTY}, true,
                  "executed");
    play_scenario(scenario, (struct fwsim_config){.faults = faults, .replay_paths = clean}, true,
                  "on top of a replay");
    play_scenario(scenario, (struct fwsim_config){.replay_paths = faulty}, true,
                  "from its recording");
    expect_play_to_agree(scenario->spec);
}
END_TEST

START_TEST(each_rings_cursor_can_be_garbled)
{
    static const struct {
        const char *ring;
        uint32_t pointer; /* in the main configuration */
        uint32_t offset;
    } rings[] = {
        {"log", 0x1d0, REPORT_WRITE_CURSOR},         {"trace", 0x1e0, REPORT_WRITE_CURSOR},
        {"statistics", 0x1f0, REPORT_WRITE_CURSOR},  {"channel", CONFIG_CHANNELS + 8, 0},
        {"control", CONFIG_CHANNELS + 12 * 0x20, 0}, {"lane", 0, INDEX_DONE},
    };
    g_autofree char *spec =
        g_strdup_printf("garbage-cursor:ring=%s:value=999@job=1", rings[_i].ring);
    machine = machine_new(&(struct fwsim_config){.faults = (const char *const[]){spec, NULL}});
    driver = mini_prepare(machine, 3, NULL);
    boot_and_submit(MS);

    const uint64_t block = rings[_i].pointer
                               ? machine_peek(machine, driver->main_config + rings[_i].pointer, 8)
                               : lane->index_block;
    ck_assert_uint_eq(word_at(block + rings[_i].offset), 999);
    ck_assert_uint_eq(word_at(driver->event_cursors + REPORT_WRITE_CURSOR), 0);
    mini_free(driver);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, mini_scene_set_up, mini_scene_tear_down);
    tcase_add_loop_test(tests, the_fault_has_its_effect, 0, FAULT_KIND_COUNT);
    tcase_add_loop_test(tests, each_rings_cursor_can_be_garbled, 0, 6);
}
