/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Playing a trace at the model, and making smaller ones of it. */
#include "play/player.h"
#include "lib/job-recording.h"
#include "lib/memory-trace.h"
#include "lib/mini-driver.h"
#include "lib/played.h"
#include "lib/scratch.h"
#include "lib/suite.h"
#include "play/extract.h"
#include "play/image-delta.h"
#include "play/minimize.h"
#include "play/outcome.h"

#define RECORDED "recorded.agxtrace"

enum {
    CHIPS = 2,
    JOBS = 3,
    ROUNDS = 4,
};

/* A copy of the recording, in which each event goes through `change`. False drops it. */
struct rewrite {
    bool (*change)(struct rewrite *rewrite, struct event *event, uint8_t *bytes);
    uint64_t kind;
    uint64_t countdown; /* to the event of that kind that is to be changed */
    uint64_t blind_to;  /* enum trace_sight */
    uint64_t delay_ns;
    GRand *random;
};

static char *texts[JOBS + 1];
static struct trace_reader *recording;

static void set_up(void)
{
    texts[0] = played_read("examples/vector-add.job");
    texts[1] = played_read("examples/triangle.job");
    texts[2] = played_read("examples/reduction.job");
    scratch_enter();
}

static void tear_down(void)
{
    g_clear_pointer(&recording, trace_close);
    scratch_leave();
    for (size_t i = 0; i < JOBS; i++) {
        g_free(texts[i]);
    }
}

static void record(int chip, const char *const *jobs)
{
    g_clear_pointer(&recording, trace_close);
    record_jobs(&(struct fwsim_config){.chip = (enum fwsim_chip)chip, .record_path = RECORDED},
                jobs ? jobs : (const char *const *)texts);
    recording = trace_open(RECORDED, NULL);
}

static struct play_result play_trace(struct trace_reader *trace)
{
    g_autoptr(GError) error = NULL;
    struct play_result result;
    ck_assert_msg(trace_play(trace, &(struct play_options){0}, &result, &error), "%s",
                  error->message);
    return result;
}

static void expect_agreement(const struct play_result *result, uint64_t jobs)
{
    ck_assert_msg(score_differed(&result->score) == 0, "%s", result->score.differences[0].text);
    ck_assert_uint_eq(result->score.agreed[ANSWER_OUTPUT], jobs);
    ck_assert_uint_eq(result->stats.jobs_executed, jobs);
    ck_assert_uint_eq(result->stats.findings, 0);
}

static struct play_result play_rewritten(struct rewrite rewrite)
{
    struct trace_header header = *trace_header(recording);
    header.sees &= ~rewrite.blind_to;
    const struct memory_trace copy = memory_trace_begin(&header);
    g_autoptr(TraceCursor) cursor = trace_cursor_new(recording);
    struct event event;
    struct trace_extent extent;

    while (trace_next(cursor, &event, &extent)) {
        uint8_t bytes[FWSIM_PAGE_SIZE];
        memcpy(bytes, trace_fetch(recording, extent, NULL), extent.size);
        if (rewrite.change(&rewrite, &event, bytes)) {
            trace_write_bytes(copy.writer, &event, bytes, extent.size);
        }
    }
    g_autoptr(TraceReader) trace = memory_trace_open(copy);
    return play_trace(trace);
}

static struct trace_reader *extract(struct trace_reader *trace, uint64_t job)
{
    g_autoptr(GError) error = NULL;
    const struct trace_header header = extract_header(trace);
    const struct memory_trace alone = memory_trace_begin(&header);
    ck_assert_msg(extract_job(trace, job, alone.writer, NULL, &error), "%s", error->message);
    return memory_trace_open(alone);
}

START_TEST(a_recording_agrees_with_the_model)
{
    record(_i, NULL);
    g_auto(PlayResult) result = play_trace(recording);
    expect_agreement(&result, JOBS);
    ck_assert_uint_eq(result.score.agreed[ANSWER_MESSAGE],
                      memory_trace_count(recording).tallies[EVENT_MESSAGE_TO_HOST] +
                          memory_trace_count(recording).tallies[EVENT_MESSAGE_FROM_SECONDARY]);
    ck_assert_uint_eq(result.score.recorded_job_ns, result.score.model_job_ns);
}
END_TEST

static bool falsify_answer(struct rewrite *rewrite, struct event *event, uint8_t *bytes)
{
    const bool is_time = event->kind == EVENT_FIRMWARE_WRITE && event->stored.varies;
    if (event->kind != rewrite->kind || is_time || rewrite->countdown-- != 0) {
        return true;
    }
    if (event->kind == EVENT_MESSAGE_TO_HOST) {
        event->message.word ^= 4;
    } else if (event->kind == EVENT_BOOT_STEP) {
        event->boot.anchor = ANCHOR_JOB_END;
    } else if (event->kind == EVENT_JOB_END) {
        event->end.outcome = JOB_FAULTED;
    } else {
        bytes[0] ^= 0x40;
    }
    return true;
}

START_TEST(each_false_answer_is_a_difference_of_its_class)
{
    static const struct {
        enum event_kind kind;
        enum answer_class answer_class;
        gint32 among;
    } answers[] = {
        {EVENT_MESSAGE_TO_HOST, ANSWER_MESSAGE, 4}, {EVENT_BOOT_STEP, ANSWER_STEP, 2},
        {EVENT_FIRMWARE_WRITE, ANSWER_WRITE, 16},   {EVENT_JOB_END, ANSWER_OUTCOME, JOBS},
        {EVENT_JOB_OUTPUT, ANSWER_OUTPUT, 8},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    record(_i, NULL);
    for (size_t i = 0; i < ROUNDS * G_N_ELEMENTS(answers); i++) {
        const size_t row = i % G_N_ELEMENTS(answers);
        const uint64_t index = (uint64_t)g_rand_int_range(random, 0, answers[row].among);
        g_auto(PlayResult) result =
            play_rewritten((struct rewrite){falsify_answer, answers[row].kind, .countdown = index});
        const uint64_t differed = result.score.differed[answers[row].answer_class];
        ck_assert_msg(differed > 0 && differed == score_differed(&result.score),
                      "event %" G_GUINT64_FORMAT " of kind %d: %" G_GUINT64_FORMAT " differ", index,
                      answers[row].kind, differed);
    }
}
END_TEST

static bool drop_one(struct rewrite *rewrite, struct event *event, G_GNUC_UNUSED uint8_t *bytes)
{
    return event->kind != rewrite->kind || rewrite->countdown-- != 0;
}

START_TEST(an_answer_that_only_the_model_gives_is_a_difference)
{
    record(_i, NULL);
    g_auto(PlayResult) message =
        play_rewritten((struct rewrite){drop_one, .kind = EVENT_MESSAGE_TO_HOST});
    ck_assert_uint_eq(message.score.differed[ANSWER_MESSAGE], 1);
    g_auto(PlayResult) job = play_rewritten((struct rewrite){drop_one, .kind = EVENT_JOB_BEGIN});
    ck_assert_uint_eq(job.score.differed[ANSWER_OUTCOME], 1);
}
END_TEST

/* A Mac's times are not the model's, and its recorder sees neither maintenance nor reads. */
static bool retime(struct rewrite *rewrite, struct event *event, G_GNUC_UNUSED uint8_t *bytes)
{
    if (event->kind == EVENT_JOB_END) {
        rewrite->delay_ns += (uint64_t)g_rand_int_range(rewrite->random, 0, 3000000);
    }
    event->time_ns = event->time_ns / rewrite->countdown + rewrite->delay_ns;
    return event->kind != EVENT_JOB_INPUT;
}

START_TEST(a_faster_or_slower_machine_still_agrees)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    record(_i, NULL);
    for (uint64_t speed = 1; speed <= 64; speed *= 4) {
        g_auto(PlayResult) result = play_rewritten((struct rewrite){
            retime, .countdown = speed, .blind_to = TRACE_SEES_JOB_READS, .random = random});
        expect_agreement(&result, JOBS);
    }
}
END_TEST

/* Each slot that the firmware takes moves two cursors, and all the channels are full. */
START_TEST(thousands_of_stores_in_one_turn_agree)
{
    struct mini_driver *driver = mini_boot(&(struct fwsim_config){.record_path = RECORDED}, 1);

    for (unsigned channel = 0; channel < CONTROL_CHANNEL; channel++) {
        struct mini_lane *lane =
            mini_lane(driver, channel % ENGINE_COUNT, channel / ENGINE_COUNT, 1);
        for (unsigned slot = 1; slot < CHANNEL_ENTRIES; slot++) {
            mini_fill_slot(lane);
        }
    }
    for (guint i = 0; i < driver->lanes->len; i++) {
        mini_ring(driver->lanes->pdata[i]);
    }
    machine_advance(driver->machine, MACHINE_MILLISECOND);
    mini_free(driver);

    recording = trace_open(RECORDED, NULL);
    g_auto(PlayResult) result = play_trace(recording);
    ck_assert_uint_eq(score_differed(&result.score), 0);
    ck_assert_uint_gt(result.score.agreed[ANSWER_WRITE],
                      2 * CONTROL_CHANNEL * (CHANNEL_ENTRIES - 1));
}
END_TEST

START_TEST(an_extract_gives_what_the_job_gives_alone)
{
    uint64_t digests[JOBS];
    for (size_t i = 0; i < JOBS; i++) {
        record(_i, (const char *const[]){texts[i], NULL});
        g_auto(PlayResult) result = play_trace(recording);
        digests[i] = result.output_digest;
    }
    record(_i, NULL);
    for (size_t i = 0; i < JOBS; i++) {
        g_autoptr(TraceReader) once = extract(recording, i + 1);
        g_autoptr(TraceReader) twice = extract(once, 1);
        g_auto(PlayResult) result = play_trace(twice);
        expect_agreement(&result, 1);
        ck_assert_uint_eq(result.output_digest, digests[i]);
    }
}
END_TEST

static bool note_page(void *addresses, const struct event *event,
                      G_GNUC_UNUSED struct trace_extent bytes)
{
    g_array_append_vals(addresses, &event->memory.address, event->kind == EVENT_HOST_PAGE);
    return true;
}

/* In the order of their addresses, each might cost the unpacking of a whole chunk. */
START_TEST(scattered_pages_are_copied_in_the_order_of_the_file)
{
    const struct trace_header header = {.chip = &m4_chip, .board = m4_chip.reference_board};
    const uint64_t contexts = header.board.regions[FWSIM_REGION_TTBS].base;
    const uint64_t stored[] = {MACHINE_RAM + 9 * FWSIM_PAGE_SIZE, MACHINE_RAM + FWSIM_PAGE_SIZE,
                               contexts, MACHINE_RAM + 4 * FWSIM_PAGE_SIZE};
    const struct memory_trace scattered = memory_trace_begin(&header);
    uint64_t table[FWSIM_PAGE_SIZE / sizeof(uint64_t)] = {0};

    for (size_t i = 0; i < G_N_ELEMENTS(stored); i++) {
        for (size_t slot = 0; slot < G_N_ELEMENTS(stored); slot++) {
            table[slot] = stored[i] == contexts ? stored[slot] | MMU_CONTEXT_VALID : stored[i];
        }
        trace_write_bytes(scattered.writer,
                          &(struct event){EVENT_HOST_PAGE, .memory.address = stored[i]},
                          (const uint8_t *)table, sizeof(table));
        trace_writer_flush(scattered.writer);
    }
    recording = memory_trace_open(scattered);
    g_autoptr(TraceImage) image = trace_image_at(recording, NULL, NULL, NULL);
    const struct memory_trace copy = memory_trace_begin(&header);
    write_image_delta(copy.writer, 0, NULL, image);

    g_autoptr(TraceReader) copied = memory_trace_open(copy);
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    ck_assert(trace_scan(copied, note_page, addresses, NULL));
    ck_assert_uint_eq(addresses->len, G_N_ELEMENTS(stored));
    ck_assert_mem_eq(addresses->data, stored, sizeof(stored));
}
END_TEST

static bool always(G_GNUC_UNUSED void *opaque, G_GNUC_UNUSED const struct minimizer *minimizer)
{
    return true;
}

static bool keeps_outcome(void *outcome, struct trace_reader *candidate)
{
    return outcome_holds(outcome, candidate);
}

START_TEST(minimizing_keeps_the_output_wherever_it_stops)
{
    g_auto(Outcome) outcome = {.rule = RULE_COUNT};
    record(_i, (const char *const[]){texts[0], NULL});
    uint64_t last_size = trace_file_size(recording);

    ck_assert(outcome_learn(&outcome, recording, NULL));
    for (uint64_t trials = 20; trials <= 80; trials *= 4) {
        struct minimizer minimizer = {".",      .keeps_jobs = true,      .trial_limit = trials,
                                      &outcome, .passes = keeps_outcome, .goes_on = always};
        g_autoptr(TraceReader) smallest = minimize(&minimizer, recording, NULL);
        g_auto(PlayResult) result = play_trace(smallest);

        ck_assert(minimizer.stopped && minimizer.trials == trials);
        expect_agreement(&result, 1);
        ck_assert_uint_eq(result.output_digest, outcome.output_digest);
        ck_assert_uint_lt(trace_file_size(smallest), last_size);
        last_size = trace_file_size(smallest);
    }
}
END_TEST

struct needle {
    uint64_t address;
    uint8_t value;
};

static bool holds_needle(void *opaque, struct trace_reader *candidate)
{
    const struct needle *needle = opaque;
    g_autoptr(TraceImage) image = trace_image_at(candidate, NULL, NULL, NULL);
    uint8_t value = 0;
    ram_read(trace_image_ram(image), needle->address, &value, sizeof(value));
    return value == needle->value;
}

START_TEST(minimizing_comes_down_to_the_one_byte_that_matters)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    const struct memory_trace haystack =
        memory_trace_begin(&(struct trace_header){.chip = &m4_chip});
    const size_t offset = (size_t)g_rand_int_range(random, 0, FWSIM_PAGE_SIZE);
    struct needle needle = {MACHINE_RAM + 5 * FWSIM_PAGE_SIZE + offset, 0x5a};
    uint8_t page[FWSIM_PAGE_SIZE];

    for (uint64_t number = 0; number < 12; number++) {
        for (size_t i = 0; i < sizeof(page); i++) {
            page[i] = i == offset ? needle.value : (uint8_t)g_rand_int(random);
        }
        trace_write(haystack.writer, &(struct event){EVENT_REGISTER_READ, .access = {SGX, 4, 1}});
        trace_write_bytes(
            haystack.writer,
            &(struct event){EVENT_HOST_PAGE, .memory.address = MACHINE_RAM + number * sizeof(page)},
            page, sizeof(page));
    }
    recording = memory_trace_open(haystack);
    struct minimizer minimizer = {".", .trial_limit = 1000, &needle, holds_needle, always};
    g_autoptr(TraceReader) smallest = minimize(&minimizer, recording, NULL);
    g_autoptr(TraceImage) image = trace_image_at(smallest, NULL, NULL, NULL);

    ck_assert(!minimizer.stopped);
    ck_assert_uint_eq(memory_trace_count(smallest).tallies[TALLY_EVENTS], 2);
    memset(page, 0, sizeof(page));
    page[offset] = needle.value;
    ck_assert_mem_eq(ram_page(trace_image_ram(image), needle.address), page, sizeof(page));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_recording_agrees_with_the_model, 0, CHIPS);
    tcase_add_loop_test(tests, each_false_answer_is_a_difference_of_its_class, 0, CHIPS);
    tcase_add_loop_test(tests, an_answer_that_only_the_model_gives_is_a_difference, 0, CHIPS);
    tcase_add_loop_test(tests, a_faster_or_slower_machine_still_agrees, 0, CHIPS);
    tcase_add_test(tests, thousands_of_stores_in_one_turn_agree);
    tcase_add_loop_test(tests, an_extract_gives_what_the_job_gives_alone, 0, CHIPS);
    tcase_add_test(tests, scattered_pages_are_copied_in_the_order_of_the_file);
    tcase_add_loop_test(tests, minimizing_keeps_the_output_wherever_it_stops, 0, CHIPS);
    tcase_add_loop_test(tests, minimizing_comes_down_to_the_one_byte_that_matters, 0, ROUNDS);
}
