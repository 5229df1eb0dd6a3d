/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The trace file: what is written is read, and no damage goes unnoticed. */
#include <sys/stat.h>
#include <unistd.h>

#include "lib/scratch.h"
#include "lib/suite.h"
#include "trace/reader.h"
#include "trace/writer.h"

#define PATH "t.agxtrace"
#define UNKNOWN_KIND 1000

static struct trace_writer *start_trace(const char *path)
{
    const struct trace_header header = {.chip = &m4_chip, .firmware_build = "build", .seed = 42};
    g_autoptr(GError) error = NULL;
    struct trace_writer *writer = trace_writer_new(path, &header, &error);
    ck_assert_msg(writer, "%s", error->message);
    return writer;
}

static void write_reads(struct trace_writer *writer, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        trace_write(writer, &(struct event){EVENT_REGISTER_READ, i, .access = {i, 4, ~i}});
    }
    trace_writer_flush(writer);
}

static GBytes *three_chunks(void)
{
    struct trace_writer *writer = start_trace(PATH);
    for (int i = 0; i < 3; i++) {
        write_reads(writer, 10);
    }
    ck_assert(trace_writer_close(writer, NULL));

    return scratch_read(PATH);
}

static void replace_file(const void *bytes, size_t size)
{
    unlink(PATH);
    ck_assert(g_file_set_contents(PATH, bytes, (gssize)size, NULL));
}

static bool count_event(void *count, G_GNUC_UNUSED const struct event *event,
                        G_GNUC_UNUSED struct trace_extent bytes)
{
    ++*(int *)count;
    return true;
}

/* "N events", with ", cut short" if it is; or the error. */
static const char *outcome(const char *path)
{
    static char text[200];
    g_autoptr(GError) error = NULL;
    g_autoptr(TraceReader) trace = trace_open(path, &error);
    int count = 0;

    if (trace && trace_scan(trace, count_event, &count, &error)) {
        g_snprintf(text, sizeof(text), "%d events%s", count,
                   trace_is_complete(trace) ? "" : ", cut short");
    } else {
        g_strlcpy(text, error->message, sizeof(text));
    }
    return text;
}

static struct event random_event(GRand *random, uint64_t *time_ns, uint8_t *data)
{
    struct event event = {.kind = UNKNOWN_KIND + g_rand_int(random), .data = data};
    *time_ns += g_rand_int(random);
    event.time_ns = *time_ns;
    for (size_t i = 0; i < EVENT_WORDS; i++) {
        const uint64_t high = g_rand_int(random);
        event.words[i] = high << 32 | g_rand_int(random);
        event.words[i] >>= g_rand_int_range(random, 0, 64);
    }
    event.size = (size_t)g_rand_int_range(random, 0, 2000);
    for (size_t i = 0; i < event.size; i++) {
        data[i] = (uint8_t)g_rand_int(random);
    }
    return event;
}

struct expectation {
    GRand *random;
    uint64_t time_ns;
    int count;
};

static bool compare_event(void *context, const struct event *event,
                          G_GNUC_UNUSED struct trace_extent bytes)
{
    struct expectation *expectation = context;
    uint8_t data[2000];
    const struct event expected = random_event(expectation->random, &expectation->time_ns, data);

    ck_assert(event->kind == expected.kind && event->time_ns == expected.time_ns &&
              memcmp(event->words, expected.words, sizeof(expected.words)) == 0 &&
              event->size == expected.size && memcmp(event->data, data, event->size) == 0);
    expectation->count++;
    return true;
}

START_TEST(any_events_come_back_across_chunks)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    struct trace_writer *writer = start_trace(PATH);
    uint64_t time_ns = 0;
    for (int i = 0; i < 5000; i++) {
        uint8_t data[2000];
        const struct event event = random_event(random, &time_ns, data);
        trace_write(writer, &event);
    }
    ck_assert(trace_writer_close(writer, NULL));

    g_rand_set_seed(random, 5);
    struct expectation expectation = {random, 0, 0};
    g_autoptr(TraceReader) trace = trace_open(PATH, NULL);
    ck_assert(trace_scan(trace, compare_event, &expectation, NULL));
    ck_assert_int_eq(expectation.count, 5000);
    ck_assert_uint_eq(trace_header(trace)->seed, 42);
    ck_assert_str_eq(trace_header(trace)->firmware_build, "build");
}
END_TEST

START_TEST(words_of_a_later_version_are_skipped)
{
    uint8_t bytes[] = {
        EVENT_REGISTER_READ, 5, 14, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 1, 77};
    const uint8_t *next = bytes;
    uint64_t clock_ns = 100;
    struct event event;

    ck_assert(trace_decode_event(&next, bytes + sizeof(bytes), &clock_ns, &event));
    ck_assert(event.time_ns == 105 && event.access.value == 3 && event.data[0] == 77);
    ck_assert_ptr_eq(next, bytes + sizeof(bytes));
}
END_TEST

START_TEST(equal_pages_are_stored_once)
{
    static uint8_t page[FWSIM_PAGE_SIZE];
    struct trace_writer *writer = start_trace(PATH);

    ck_assert_uint_eq(trace_write_page(writer, 0, page), 0);
    page[FWSIM_PAGE_SIZE - 1] = 1;
    ck_assert_uint_eq(trace_write_page(writer, 0, page), 1);
    page[FWSIM_PAGE_SIZE - 1] = 2;
    ck_assert_uint_eq(trace_write_page(writer, 0, page), 2);
    page[FWSIM_PAGE_SIZE - 1] = 1;
    ck_assert_uint_eq(trace_write_page(writer, 0, page), 1);
    ck_assert(trace_writer_close(writer, NULL));
    ck_assert_str_eq(outcome(PATH), "2 events");
}
END_TEST

START_TEST(every_changed_byte_is_noticed)
{
    g_autoptr(GBytes) original = three_chunks();
    const size_t size = g_bytes_get_size(original);
    g_autofree uint8_t *bytes = g_memdup2(g_bytes_get_data(original, NULL), size);

    ck_assert_str_eq(outcome(PATH), "30 events");
    for (size_t i = 0; i < size; i++) {
        bytes[i] ^= 1 << i % 8;
        replace_file(bytes, size);
        ck_assert_msg(g_str_has_prefix(outcome(PATH), PATH ": "), "byte %zu: %s", i, outcome(PATH));
        bytes[i] ^= 1 << i % 8;
    }
}
END_TEST

START_TEST(a_file_cut_anywhere_opens_up_to_its_last_whole_chunk)
{
    g_autoptr(GBytes) original = three_chunks();
    g_autoptr(GString) seen = g_string_new(NULL);

    for (size_t size = 0; size <= g_bytes_get_size(original); size++) {
        replace_file(g_bytes_get_data(original, NULL), size);
        g_autofree char *line = g_strdup_printf("\n%s", outcome(PATH));
        if (!g_str_has_suffix(seen->str, line)) {
            g_string_append(seen, line);
        }
    }
    ck_assert_str_eq(seen->str, "\n" PATH ": not a trace: it is empty\n" PATH
                                ": not a trace: it does not start with \"AGXTRACE\"\n" PATH
                                ": corrupt: it ends inside its header\n"
                                "0 events, cut short\n10 events, cut short\n"
                                "20 events, cut short\n30 events, cut short\n30 events");
}
END_TEST

START_TEST(an_event_that_breaks_its_rules_is_corruption)
{
    static const uint8_t two_bytes[2];
    const struct event events[] = {
        {EVENT_HOST_PAGE, .memory = {0, 1}},
        {EVENT_HOST_WRITE, .memory = {FWSIM_PAGE_SIZE - 1}, .data = two_bytes, .size = 2},
        {EVENT_PAGE_CONTENT, .content = {1}, .data = two_bytes, .size = 2},
        {EVENT_JOB_INPUT, .input = {1, 8, 0, UINT64_MAX - 3}},
        {EVENT_JOB_OUTPUT, .output = {1, 8}},
        {EVENT_JOB_END, .end = {1, JOB_REPLAYED + 1}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        struct trace_writer *writer = start_trace(PATH);
        trace_write(writer, &events[i]);
        ck_assert(trace_writer_close(writer, NULL));
        ck_assert_contains(outcome(PATH), "holds an invalid event");
    }
}
END_TEST

START_TEST(an_existing_file_is_replaced_only_by_a_finished_trace)
{
    g_bytes_unref(three_chunks());
    ck_assert(chmod(PATH, 0600) == 0 && symlink(PATH, "link") == 0);
    struct trace_writer *writer = start_trace("link");
    write_reads(writer, 5);
    ck_assert_str_eq(outcome(PATH), "30 events");
    ck_assert_str_eq(outcome(PATH ".partial"), "5 events, cut short");

    ck_assert(trace_writer_close(writer, NULL));
    ck_assert_str_eq(outcome(PATH), "5 events");
    struct stat status;
    ck_assert(stat(PATH, &status) == 0 && (status.st_mode & 0777) == 0600);

    ck_assert(trace_writer_close(start_trace(PATH), NULL));
    ck_assert_str_eq(outcome(PATH), "5 events");
    ck_assert(!g_file_test(PATH ".partial", G_FILE_TEST_EXISTS));
}
END_TEST

START_TEST(a_trace_that_cannot_be_written_says_why)
{
    const struct trace_header header = {.chip = &m4_chip};
    g_autoptr(GError) full = NULL;
    g_autoptr(GError) taken = NULL;

    ck_assert_ptr_null(trace_writer_new("/dev/full", &header, &full));
    ck_assert_str_eq(full->message, "/dev/full: cannot write it: No space left on device");

    g_bytes_unref(three_chunks());
    struct trace_writer *first = start_trace(PATH);
    ck_assert_ptr_null(trace_writer_new(PATH, &header, &taken));
    ck_assert(g_str_has_suffix(taken->message, "another run is recording to it"));
    ck_assert(trace_writer_close(first, NULL));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_test(tests, any_events_come_back_across_chunks);
    tcase_add_test(tests, words_of_a_later_version_are_skipped);
    tcase_add_test(tests, equal_pages_are_stored_once);
    tcase_add_test(tests, every_changed_byte_is_noticed);
    tcase_add_test(tests, a_file_cut_anywhere_opens_up_to_its_last_whole_chunk);
    tcase_add_test(tests, an_event_that_breaks_its_rules_is_corruption);
    tcase_add_test(tests, an_existing_file_is_replaced_only_by_a_finished_trace);
    tcase_add_test(tests, a_trace_that_cannot_be_written_says_why);
}
