/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Holds every kind of fault to its scenario in tests/faults. That must not see the effect without
 * the fault, and must with it: on the executor, on top of a replay, and from its own recording
 * alone. A play of that recording must get every answer again.
 */
#include "faults/scenario.h"
#include "faults/spec.h"
#include "play/player.h"

#define CLEAN "clean.agxtrace"
#define FAULTY "faulty.agxtrace"

static const struct scenario *const families[] = {
    job_scenarios,     completion_scenarios, halt_scenarios,    start_up_scenarios,
    mailbox_scenarios, heap_scenarios,       garbage_scenarios,
};

static const struct scenario *find_scenario(enum fault_kind kind)
{
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        for (const struct scenario *row = families[i]; row->spec; row++) {
            struct fault_spec spec;
            if (fault_spec_parse(row->spec, &spec, NULL) && spec.kind == kind) {
                return row;
            }
        }
    }
    ck_abort_msg("tests/faults has no scenario for %s", fault_info(kind)->name);
}

static struct trial begin(const struct fwsim_config *config)
{
    struct machine *machine = machine_new(config);
    /* As QEMU does. */
    fwsim_reset(machine->sim);
    return (struct trial){mini_prepare(machine, 3, NULL), machine};
}

static void play_scenario(const struct scenario *scenario, struct fwsim_config config,
                          bool is_faulty, const char *round)
{
    struct trial t = begin(&config);
    ck_assert_msg(scenario->sees_effect(&t) == is_faulty, "%s: %s", scenario->spec, round);

    fwsim_end(t.machine->sim);
    const struct fwsim_stats stats = fwsim_stats(t.machine->sim);
    ck_assert_msg(stats.findings == 0, "%s: %s: %s", scenario->spec, round,
                  t.machine->reports->str);
    ck_assert_uint_eq(stats.faults_fired, is_faulty);
    ck_assert_uint_eq(config.replay_paths ? stats.jobs_executed : stats.jobs_replayed, 0);
    mini_free(t.driver);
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

static const struct {
    const char *ring;
    uint32_t pointer; /* in the main configuration */
    uint32_t offset;
} rings[] = {
    {"log", 0x1d0, REPORT_WRITE_CURSOR},         {"trace", 0x1e0, REPORT_WRITE_CURSOR},
    {"statistics", 0x1f0, REPORT_WRITE_CURSOR},  {"channel", CONFIG_CHANNELS + 8, 0},
    {"control", CONFIG_CHANNELS + 12 * 0x20, 0}, {"lane", 0, INDEX_DONE},
};

START_TEST(each_rings_cursor_can_be_garbled)
{
    g_autofree char *spec =
        g_strdup_printf("garbage-cursor:ring=%s:value=999@job=1", rings[_i].ring);
    struct trial t = begin(&(struct fwsim_config){.faults = (const char *const[]){spec, NULL}});
    boot_and_submit(&t, MS);

    const uint64_t block =
        rings[_i].pointer ? machine_peek(t.machine, t.driver->main_config + rings[_i].pointer, 8)
                          : t.lane->index_block;
    ck_assert_uint_eq(word_at(&t, block + rings[_i].offset), 999);
    ck_assert_uint_eq(word_at(&t, t.driver->event_cursors + REPORT_WRITE_CURSOR), 0);
    mini_free(t.driver);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, mini_scene_set_up, mini_scene_tear_down);
    tcase_add_loop_test(tests, the_fault_has_its_effect, 0, FAULT_KIND_COUNT);
    tcase_add_loop_test(tests, each_rings_cursor_can_be_garbled, 0, G_N_ELEMENTS(rings));
}
