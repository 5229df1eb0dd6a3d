/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Recording jobs, and answering another run from the file. */
#include "gpu/isa/assembler.h"
#include "lib/mini-driver.h"
#include "lib/scratch.h"
#include "lib/suite.h"
#include "lib/trace-edit.h"
#include "trace/recording.h"

#define RECORDED "recorded.agxtrace"
#define EDITED "edited.agxtrace"

#define CODE UINT64_C(0x10000000000)
#define STREAM UINT64_C(0x10000100000)
#define INPUT UINT64_C(0x2000000000)
#define OUTPUT UINT64_C(0x3000000000)
#define POISON 0xdeadbeef

enum {
    WORDS = 0x1000 + 32, /* a whole page and part of the next */
    LAUNCH_OFFSET = 0x400,
    QUEUE_AREA_OFFSET = 0x100,
    COMPUTE_TIME_NOTE = 0x82c,
};

static const char triple[] = "load r1, [u0 + r0*4]\n imad r1, r1, 3, r0\n store [u2 + r0*4], r1\n";

struct client {
    struct mini_driver *driver;
    struct machine *machine;
    struct mini_lane *lane;
    struct mini_work work;
};

static void load_kernel(struct client *client, const char *kernel)
{
    g_autofree char *text = g_strdup_printf(
        "getsr r0, thread_x\n %s stop\n .org 0x%lx\n"
        "mov r2, 0x%lx\n mov r3, 0x%lx\n mov r4, 0\n mov u0, r4\n mov u1, r2\n mov u2, r4\n"
        "mov u3, r3\n setup.shared 0\n setup.entry 0x%lx\n setup.frame 0\n stop\n",
        kernel, CODE + LAUNCH_OFFSET, INPUT >> 32, OUTPUT >> 32, CODE);
    const struct isa_source source = {
        .name = "kernel", .text = text, .size = strlen(text), .first_line = 1, .origin = CODE};
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) code = isa_assemble(&source, &error);

    ck_assert_msg(code, "%s", error->message);
    machine_store(client->machine, client->lane->context, CODE, g_bytes_get_data(code, NULL),
                  g_bytes_get_size(code));
}

/* `variant` changes all that is the driver's choice: pages, firmware addresses, context slot. */
static struct client start(const struct fwsim_config *config, guint32 variant)
{
    static const uint32_t stream[] = {
        0x00880000, 0x01000040, LAUNCH_OFFSET >> 6, 0x40000001, WORDS, 1, 1, 32, 1, 1, 0x40000000};
    struct client client = {.driver = mini_boot(config, variant)};
    struct machine *machine = client.machine = client.driver->machine;
    const unsigned context = 1 + variant;

    client.lane = mini_lane(client.driver, COMPUTE, 2 + variant % 2, context);
    machine_map(machine, context, CODE, 1, GPU_RO);
    machine_map(machine, context, STREAM, 1, GPU_RO);
    machine_map(machine, context, INPUT, WORDS * 4, GPU_RO);
    machine_map(machine, context, OUTPUT, WORDS * 4 + 4, GPU_RW);
    machine_store(machine, context, STREAM, stream, sizeof(stream));
    load_kernel(&client, triple);
    return client;
}

static struct client start_replay(const char *path, enum fwsim_on_miss on_miss)
{
    const char *const paths[] = {path, NULL};
    return start(&(struct fwsim_config){.replay_paths = paths, .on_miss = on_miss}, 5);
}

static void fill(const struct client *client, uint64_t address, size_t count, uint32_t value)
{
    g_autofree uint32_t *words = g_new(uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        words[i] = value;
    }
    machine_store(client->machine, client->lane->context, address, words, count * sizeof(*words));
}

static void submit(struct client *client)
{
    client->work = mini_add_work(client->lane, STREAM, STREAM + 44);
    mini_publish(client->lane);
    machine_advance(client->machine, 10 * MACHINE_MILLISECOND);
}

static void run(struct client *client, uint32_t input)
{
    fill(client, INPUT, WORDS, input);
    fill(client, OUTPUT, WORDS + 1, POISON);
    submit(client);
}

static uint32_t output(const struct client *client, uint32_t index)
{
    uint32_t word;
    machine_load(client->machine, client->lane->context, OUTPUT + index * sizeof(word), &word,
                 sizeof(word));
    return word;
}

static void run_and_check(struct client *client, uint32_t input)
{
    run(client, input);
    ck_assert(mini_is_retired(&client->work));
    for (uint32_t i = 0; i <= WORDS; i++) {
        if (output(client, i) != (i < WORDS ? 3 * input + i : POISON)) {
            ck_abort_msg("word %u is 0x%x", i, output(client, i));
        }
    }
}

static uint64_t duration_us(const struct client *client)
{
    const uint64_t times = client->work.internal_times;
    return (machine_peek(client->machine, times + 8, 8) - machine_peek(client->machine, times, 8)) /
           24;
}

/* Three jobs; the first and last are equal. */
static void record(const char *path)
{
    struct client client = start(&(struct fwsim_config){.record_path = path, .seed = 1}, 1);
    machine_read32(client.machine, SGX_VERSION);
    run_and_check(&client, 10);
    run_and_check(&client, 20);
    run_and_check(&client, 10);
    ck_assert_no_reports(client.machine);
    mini_free(client.driver);
}

static void set_up(void)
{
    scratch_enter();
    record(RECORDED);
}

static struct client start_edited(const struct trace_edit *edit)
{
    edit_trace(RECORDED, EDITED, edit);
    return start_replay(EDITED, FWSIM_ON_MISS_FAIL);
}

START_TEST(another_driver_is_answered_in_any_order)
{
    struct client client = start_replay(RECORDED, FWSIM_ON_MISS_FAIL);
    run_and_check(&client, 20);
    run_and_check(&client, 10);
    run_and_check(&client, 20);
    ck_assert_uint_eq(fwsim_stats(client.machine->sim).jobs_replayed, 3);
    ck_assert_uint_eq(fwsim_stats(client.machine->sim).jobs_executed, 0);
    ck_assert_no_reports(client.machine);
    mini_free(client.driver);
}
END_TEST

START_TEST(equal_runs_give_equal_files)
{
    record(EDITED);
    g_autoptr(GBytes) first = scratch_read(RECORDED);
    g_autoptr(GBytes) second = scratch_read(EDITED);
    ck_assert(g_bytes_equal(first, second));
}
END_TEST

START_TEST(a_miss_names_the_nearest_job_and_the_first_difference)
{
    struct client client = start_replay(RECORDED, FWSIM_ON_MISS_FAIL);
    fill(&client, INPUT, WORDS, 20);
    fill(&client, INPUT + 0x4010, 1, 0x114);
    submit(&client);

    ck_assert_str_eq(
        client.machine->reports->str,
        "fatal replay-miss: job 1 matches no recorded job; nearest is job 2 of " RECORDED
        "; first difference: the input byte at 0x2000004011 is 0x01, recorded 0x00\n");
    ck_assert(!mini_is_retired(&client.work));
    mini_free(client.driver);
}
END_TEST

START_TEST(code_parameters_and_mappings_all_count)
{
    struct client client = start_replay(RECORDED, FWSIM_ON_MISS_RETIRE);
    fill(&client, INPUT, WORDS, 10);
    mini_add_work(client.lane, STREAM, STREAM + 40);
    mini_publish(client.lane);
    machine_advance(client.machine, MACHINE_MILLISECOND);
    ck_assert_reported(client.machine, "last word is 0x10000100024, recorded 0x10000100028");

    load_kernel(&client, "load r1, [u0 + r0*4]\n imad r1, r1, 5, r0\n store [u2 + r0*4], r1\n");
    submit(&client);
    ck_assert_reported(client.machine, "the input byte at 0x100000000");

    load_kernel(&client, triple);
    machine_set_leaf(client.machine, client.lane->context, INPUT + FWSIM_PAGE_SIZE, 0);
    submit(&client);
    ck_assert_reported(client.machine, "the input at 0x2000004000 is not mapped");
    ck_assert_uint_eq(fwsim_stats(client.machine->sim).replay_misses, 3);
    mini_free(client.driver);
}
END_TEST

START_TEST(a_miss_can_be_executed_or_retired)
{
    struct client client =
        start_replay(RECORDED, _i ? FWSIM_ON_MISS_RETIRE : FWSIM_ON_MISS_EXECUTE);
    run(&client, 30);
    ck_assert(mini_is_retired(&client.work));
    ck_assert_uint_eq(output(&client, 1), _i ? POISON : 91);
    run_and_check(&client, 10);

    const struct fwsim_stats stats = fwsim_stats(client.machine->sim);
    ck_assert_uint_eq(_i ? stats.jobs_retired : stats.jobs_executed, 1);
    ck_assert(stats.jobs_replayed == 1 && stats.replay_misses == 1 && stats.findings == 0);
    mini_free(client.driver);
}
END_TEST

START_TEST(the_output_comes_from_the_file)
{
    struct client client = start_edited(&(struct trace_edit){.job = 2, .output_flip = 0x80});
    run(&client, 20);
    ck_assert_uint_eq(output(&client, 0), 60 ^ 0x80);
    ck_assert_uint_eq(output(&client, 1), 61);
    mini_free(client.driver);
}
END_TEST

START_TEST(equal_jobs_are_used_in_order_and_the_last_repeats)
{
    struct client client = start_edited(&(struct trace_edit){.job = 3, .duration_ns = 5000000});
    run_and_check(&client, 10);
    ck_assert_uint_eq(duration_us(&client), 13);
    for (int i = 0; i < 2; i++) {
        run_and_check(&client, 10);
        ck_assert_uint_eq(duration_us(&client), 5000);
    }
    mini_free(client.driver);
}
END_TEST

START_TEST(identity_and_boot_words_come_from_the_file)
{
    const struct trace_edit edit = {
        .register_address = SGX_VERSION,
        .register_value = 0x0a021000,
        .old_message = 0x0010810001160000,
        .new_message = 0x0010810001170000,
    };
    struct client client = start_edited(&edit);
    ck_assert_uint_eq(machine_read32(client.machine, SGX_VERSION), 0x0a021000);
    ck_assert_uint_eq(client.driver->crash_buffer, 0x10001170000);
    mini_free(client.driver);
}
END_TEST

START_TEST(an_unexplained_write_spares_live_fields)
{
    const struct trace_edit edit = {.anchor = ANCHOR_READY,
                                    .object = "status-a",
                                    .offset = STATUS_A_UNKNOWN,
                                    .value = 0x1111111122222222};
    struct client client = start_edited(&edit);
    const uint64_t status = client.driver->status_a;
    ck_assert_uint_eq(machine_peek(client.machine, status + STATUS_A_UNKNOWN, 4), 0x22222222);
    ck_assert_uint_eq(machine_peek(client.machine, status + STATUS_A_OPENED, 4), 0);
    mini_free(client.driver);
}
END_TEST

START_TEST(an_unexplained_pointer_is_relocated_with_its_job)
{
    const struct trace_edit edit = {.job = 2,
                                    .anchor = ANCHOR_JOB_START,
                                    .object = "compute-work",
                                    .offset = COMPUTE_TIME_NOTE,
                                    .target = "queue-area",
                                    .value = QUEUE_AREA_OFFSET};
    struct client client = start_edited(&edit);
    run_and_check(&client, 10);
    ck_assert_uint_eq(machine_peek(client.machine, client.work.address + COMPUTE_TIME_NOTE, 8), 0);
    run_and_check(&client, 20);
    ck_assert_uint_eq(machine_peek(client.machine, client.work.address + COMPUTE_TIME_NOTE, 8),
                      client.lane->record + RECORD_SIZE + QUEUE_AREA_OFFSET);
    mini_free(client.driver);
}
END_TEST

START_TEST(an_unexplained_write_outside_its_object_is_corruption)
{
    const char *const paths[] = {EDITED, NULL};
    struct fwsim_error error;
    edit_trace(RECORDED, EDITED,
               &(struct trace_edit){.anchor = ANCHOR_READY, .object = "status-a", .offset = 0x1c});
    ck_assert_ptr_null(machine_try_new(&(struct fwsim_config){.replay_paths = paths}, &error));
    ck_assert_str_eq(error.message,
                     EDITED ": corrupt: an unexplained write lies outside its object");
}
END_TEST

START_TEST(a_replay_can_be_recorded_over_its_own_file)
{
    const char *const paths[] = {EDITED, NULL};
    const struct fwsim_config config = {
        .record_path = EDITED, .replay_paths = paths, .on_miss = FWSIM_ON_MISS_RETIRE};
    const struct trace_edit edit = {
        .job = 2, .anchor = ANCHOR_JOB_END, .object = "notifier", .offset = 0x28, .value = 77};
    edit_trace(RECORDED, EDITED, &edit);
    struct client client = start(&config, 3);
    run_and_check(&client, 20);
    run(&client, 30);
    mini_free(client.driver);

    /* The job that was only retired has no result to give. */
    client = start_replay(EDITED, FWSIM_ON_MISS_EXECUTE);
    run_and_check(&client, 30);
    run_and_check(&client, 20);
    ck_assert_uint_eq(machine_peek(client.machine, client.work.notifier + 0x28, 8), 77);
    ck_assert_uint_eq(fwsim_stats(client.machine->sim).jobs_replayed, 1);
    mini_free(client.driver);
}
END_TEST

START_TEST(several_recordings_answer_together)
{
    struct client client = start(&(struct fwsim_config){.record_path = EDITED}, 2);
    run_and_check(&client, 30);
    mini_free(client.driver);

    const char *const paths[] = {RECORDED, EDITED, NULL};
    client = start(&(struct fwsim_config){.replay_paths = paths}, 4);
    run_and_check(&client, 30);
    run_and_check(&client, 20);
    ck_assert_uint_eq(fwsim_stats(client.machine->sim).jobs_replayed, 2);
    mini_free(client.driver);
}
END_TEST

static void set_output_writable(const struct client *client, bool writable)
{
    const unsigned context = client->lane->context;
    machine_set_leaf(client->machine, context, OUTPUT,
                     machine_translate(client->machine, context, OUTPUT) |
                         (writable ? GPU_RW : GPU_RO));
}

START_TEST(a_replay_obeys_the_live_page_tables)
{
    struct client client = start_replay(RECORDED, FWSIM_ON_MISS_FAIL);
    set_output_writable(&client, false);
    run(&client, 10);
    ck_assert_uint_eq(output(&client, 0), POISON);
    ck_assert_uint_eq(output(&client, WORDS - 1), 30 + WORDS - 1);
    ck_assert_reported(client.machine, "warning output-dropped: job 1");
    mini_free(client.driver);
}
END_TEST

START_TEST(a_dropped_store_is_part_of_the_job)
{
    struct client client = start(&(struct fwsim_config){.record_path = EDITED}, 2);
    set_output_writable(&client, false);
    run(&client, 10);
    mini_free(client.driver);

    client = start_replay(EDITED, FWSIM_ON_MISS_EXECUTE);
    run_and_check(&client, 10);
    ck_assert_reported(client.machine, "the page at 0x3000000000 is writable, and was not");
    set_output_writable(&client, false);
    run(&client, 10);
    ck_assert_uint_eq(fwsim_stats(client.machine->sim).jobs_replayed, 1);
    mini_free(client.driver);
}
END_TEST

START_TEST(a_recorded_hang_hangs_again)
{
    static const char endless[] = "again: jump_any again\n";
    const char *const paths[] = {EDITED, NULL};
    const struct fwsim_config configs[] = {{.record_path = EDITED}, {.replay_paths = paths}};

    for (size_t i = 0; i < G_N_ELEMENTS(configs); i++) {
        struct client client = start(&configs[i], 2);
        load_kernel(&client, endless);
        run(&client, 10);
        machine_advance(client.machine, 60000 * MACHINE_MILLISECOND);
        ck_assert_reported(client.machine, "warning job-hung: job 1 will never finish");
        ck_assert_uint_eq(fwsim_stats(client.machine->sim).jobs_unfinished, 1);
        ck_assert_uint_eq(client.machine->host.deadline_ns, FWSIM_NEVER);
        mini_free(client.driver);
    }
}
END_TEST

START_TEST(a_recorded_fault_does_not_outlive_its_cause)
{
    struct client client = start(&(struct fwsim_config){.record_path = EDITED}, 2);
    machine_set_leaf(client.machine, client.lane->context, CODE, 0);
    run(&client, 10);
    ck_assert_reported(client.machine, "finding gpu-fault");
    mini_free(client.driver);

    client = start_replay(EDITED, FWSIM_ON_MISS_EXECUTE);
    run_and_check(&client, 10);
    machine_set_leaf(client.machine, client.lane->context, CODE, 0);
    run(&client, 10);
    ck_assert_reported(client.machine, "job 2 faults: it did so in the recording");
    mini_free(client.driver);
}
END_TEST

START_TEST(an_unknown_instruction_is_a_finding_and_no_result)
{
    struct client client = start(NULL, 2);
    load_kernel(&client, ".byte 0xff, 0x0f\n");
    run(&client, 10);
    ck_assert_reported(client.machine, "finding executor-unsupported: job 1 cannot be executed");
    ck_assert_uint_eq(fwsim_stats(client.machine->sim).jobs_retired, 1);
    mini_free(client.driver);
}
END_TEST

START_TEST(hard_faults_follow_region_c)
{
    struct client client = start(NULL, 2);
    machine_set_leaf(client.machine, client.lane->context, INPUT, 0);
    machine_poke(client.machine, client.driver->region_c + REGION_C_FAULT_CONTROL, 4, 0);
    submit(&client);
    ck_assert_reported(client.machine, "warning soft-fault: job 1 read");
    ck_assert_uint_eq(fwsim_stats(client.machine->sim).findings, 0);

    mini_open(client.driver);
    submit(&client);
    ck_assert_reported(client.machine, "finding gpu-fault: job 2 faults");
    mini_free(client.driver);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, scratch_leave);
    tcase_add_test(tests, another_driver_is_answered_in_any_order);
    tcase_add_test(tests, equal_runs_give_equal_files);
    tcase_add_test(tests, a_miss_names_the_nearest_job_and_the_first_difference);
    tcase_add_test(tests, code_parameters_and_mappings_all_count);
    tcase_add_loop_test(tests, a_miss_can_be_executed_or_retired, 0, 2);
    tcase_add_test(tests, the_output_comes_from_the_file);
    tcase_add_test(tests, equal_jobs_are_used_in_order_and_the_last_repeats);
    tcase_add_test(tests, identity_and_boot_words_come_from_the_file);
    tcase_add_test(tests, an_unexplained_write_spares_live_fields);
    tcase_add_test(tests, an_unexplained_pointer_is_relocated_with_its_job);
    tcase_add_test(tests, an_unexplained_write_outside_its_object_is_corruption);
    tcase_add_test(tests, a_replay_can_be_recorded_over_its_own_file);
    tcase_add_test(tests, several_recordings_answer_together);
    tcase_add_test(tests, a_replay_obeys_the_live_page_tables);
    tcase_add_test(tests, a_dropped_store_is_part_of_the_job);
    tcase_add_test(tests, a_recorded_hang_hangs_again);
    tcase_add_test(tests, a_recorded_fault_does_not_outlive_its_cause);
    tcase_add_test(tests, an_unknown_instruction_is_a_finding_and_no_result);
    tcase_add_test(tests, hard_faults_follow_region_c);
}
