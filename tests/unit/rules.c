/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Holds every rule to its cases in tests/rules: the mistake, its near miss, and the user's say. */
#include "core/rule.h"
#include "lib/played.h"
#include "play/player.h"
#include "rules/case.h"

#define PLAYED "trial.agxtrace"

static const struct rule_case *const families[] = {
    protocol_cases, structure_cases, publication_cases, ordering_cases,
    render_cases,   memory_cases,    job_cases,
};

static char *kernel_text;

/* NULL past the last. */
static const struct rule_case *case_at(int index)
{
    for (size_t i = 0; i < G_N_ELEMENTS(families); i++) {
        for (const struct rule_case *row = families[i]; row->rule; row++) {
            if (index-- == 0) {
                return row;
            }
        }
    }
    return NULL;
}

static void set_up(void)
{
    kernel_text = played_read("examples/vector-add.job");
    mini_scene_set_up();
}

static void tear_down(void)
{
    mini_scene_tear_down();
    g_free(kernel_text);
}

/* Where the reference has them, so that the model sees each move. */
static void put_producers_in_registers(const struct trial *t)
{
    const uint64_t registers = peek64(t, t->driver->main_config + CONFIG_POWER_REQUESTS);

    for (unsigned i = 0; i < CONTROL_CHANNEL; i++) {
        struct mini_channel *channel = &t->driver->channels[i];
        channel->write_cursor = registers + (i + 1) * sizeof(uint64_t);
        machine_store(t->machine, FIRMWARE_SPACE,
                      t->driver->main_config + CONFIG_CHANNELS + i * sizeof(*channel), channel,
                      sizeof(*channel));
    }
}

static void load_kernel(struct trial *t)
{
    g_autoptr(Played) played = played_new(kernel_text);

    played_run_into(played, t->machine, CONTEXT);
    t->stream = played->script->compute.stream;
    t->input = script_address(played->script, "a");
    t->output = script_address(played->script, "sum");
}

static void begin(struct trial *t, enum stage stage, const struct fwsim_config *config)
{
    t->machine = machine_new_forwarding(config, FWSIM_FORWARDS_TLB | FWSIM_FORWARDS_CACHE);
    machine_write32(t->machine, POWER_DOMAIN, 0xf);
    t->driver = mini_prepare(t->machine, 5, NULL);
    put_producers_in_registers(t);
    if (stage >= GREETED) {
        mini_start_rtkit(t->driver);
    }
    if (stage >= BOOTED) {
        mini_send_init(t->driver);
        mini_open(t->driver);
        t->lane = another_lane(t);
    }
    if (stage == COMPUTING || stage == REPLAYING) {
        load_kernel(t);
    } else if (stage >= RENDERING) {
        t->renderer = mini_renderer(t->driver, CONTEXT, 1);
        t->pass = mini_load_scene(&t->renderer, stage == RENDERING ? SCENE_FITS : SCENE_OVERFILLS);
    }
}

static void record_kernel(void)
{
    struct trial t = {0};
    begin(&t, COMPUTING, &(struct fwsim_config){.record_path = TRIAL_RECORDING});
    run_kernel(&t);
    /* A pause ends a chunk. With more than a reader keeps, a replay has to go back to the file. */
    for (int i = 0; i < 40; i++) {
        machine_advance(t.machine, 100 * MACHINE_MILLISECOND);
        mini_run(t.lane);
    }
    mini_free(t.driver);
}

typedef struct outcome {
    char **reports; /* "SEVERITY NAME: TEXT" */
    char *all;
    struct fwsim_stats stats;
} Outcome;

static void outcome_clear(struct outcome *outcome)
{
    g_strfreev(outcome->reports);
    g_free(outcome->all);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

static struct outcome try_case(const struct rule_case *row, bool trips, struct fwsim_config config)
{
    static const char *const recordings[] = {TRIAL_RECORDING, NULL};
    struct trial t = {.trips = trips};

    if (row->stage == REPLAYING) {
        record_kernel();
        config.replay_paths = recordings;
    }
    begin(&t, row->stage, &config);
    row->play(&t);
    machine_advance(t.machine, 3000 * MACHINE_MILLISECOND);
    /* So that a recording lasts until here. */
    machine_read32(t.machine, POWER_DOMAIN);
    fwsim_end(t.machine->sim);

    const char *text = t.machine->reports->str;
    const struct outcome outcome = {g_strsplit(text, "\n", -1), g_strndup(text, 2000),
                                    fwsim_stats(t.machine->sim)};
    mini_free(t.driver);
    return outcome;
}

static bool is_of(const char *report, const char *rule)
{
    g_autofree char *name = g_strdup_printf(" %s: ", rule);
    return *report && g_str_has_prefix(strchr(report, ' '), name);
}

/* The rule's first report, or NULL. */
static const char *report_of(const struct outcome *outcome, const char *rule)
{
    char **report = outcome->reports;
    while (*report && !is_of(*report, rule)) {
        report++;
    }
    return *report;
}

START_TEST(every_rule_has_a_case)
{
    const char *name = rule_info((enum rule)_i)->name;
    const struct rule_case *row;

    for (int i = 0; (row = case_at(i)) && strcmp(row->rule, name) != 0; i++) {
    }
    ck_assert_msg(row, "tests/rules has no case for %s", name);
    ck_assert_int_eq(rule_named(name), _i);
}
END_TEST

START_TEST(a_near_miss_passes)
{
    const struct rule_case *row = case_at(_i);
    g_auto(Outcome) outcome = try_case(row, false, (struct fwsim_config){0});

    ck_assert_msg(!report_of(&outcome, row->rule), "%s", outcome.all);
    for (char **report = outcome.reports; *report && **report; report++) {
        ck_assert_msg(row->beside && is_of(*report, row->beside), "%s: %s", row->rule, *report);
    }
}
END_TEST

static void expect_named(const struct rule_case *row, const struct outcome *outcome)
{
    const enum fwsim_severity severity = rule_info(rule_named(row->rule))->severity;
    const char *report = report_of(outcome, row->rule);

    ck_assert_msg(report && g_pattern_match_simple(row->says, strstr(report, ": ") + 2),
                  "no %s \"%s\" in: %s", row->rule, row->says, outcome->all);
    ck_assert(g_str_has_prefix(report, severity_name(severity)));
    ck_assert_msg((outcome->stats.findings > 0) == (severity != FWSIM_WARNING), "%s: %s", row->rule,
                  outcome->all);
}

static void note_report(void *rules, const struct fwsim_report *report)
{
    g_string_append_printf(rules, "%s %s\n", report->name, report->text);
}

static void expect_trace_to_tell(const struct rule_case *row, const struct outcome *outcome)
{
    g_autoptr(TraceReader) trace = trace_open(PLAYED, NULL);
    g_autoptr(GString) reports = g_string_new(NULL);
    g_autofree char *expected =
        g_strconcat(row->rule, strchr(report_of(outcome, row->rule), ':') + 1, NULL);
    g_auto(PlayResult) result = {0};

    ck_assert(trace_play(trace, &(struct play_options){.opaque = reports, .report = note_report},
                         &result, NULL));
    ck_assert_msg(strstr(reports->str, expected), "its trace lacks %s; it has: %.2000s", expected,
                  reports->str);
}

START_TEST(a_mistake_is_named_live_and_from_its_trace)
{
    const struct rule_case *row = case_at(_i);
    g_auto(Outcome) outcome = try_case(row, true, (struct fwsim_config){.record_path = PLAYED});

    expect_named(row, &outcome);
    if (row->stage != REPLAYING) {
        expect_trace_to_tell(row, &outcome);
    }
}
END_TEST

START_TEST(a_rule_is_silenced_or_made_fatal_by_name)
{
    const struct rule_case *row = case_at(_i);
    const char *const names[] = {row->rule, NULL};
    g_auto(Outcome) fatal = try_case(row, true, (struct fwsim_config){.fatal_rules = names});
    g_auto(Outcome) silenced = try_case(row, true, (struct fwsim_config){.silenced_rules = names});
    const char *report = report_of(&fatal, row->rule);

    ck_assert_msg(report && g_str_has_prefix(report, "fatal "), "%s: %s", row->rule, fatal.all);
    ck_assert_msg(!report_of(&silenced, row->rule), "%s", silenced.all);
    ck_assert_msg(silenced.stats.jobs_unfinished == fatal.stats.jobs_unfinished &&
                      silenced.stats.jobs_retired == fatal.stats.jobs_retired,
                  "silencing %s changes what the model does", row->rule);
}
END_TEST

void add_tests(TCase *tests)
{
    int count = 0;
    while (case_at(count)) {
        count++;
    }
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, every_rule_has_a_case, 0, RULE_COUNT);
    tcase_add_loop_test(tests, a_near_miss_passes, 0, count);
    tcase_add_loop_test(tests, a_mistake_is_named_live_and_from_its_trace, 0, count);
    tcase_add_loop_test(tests, a_rule_is_silenced_or_made_fatal_by_name, 0, count);
}
