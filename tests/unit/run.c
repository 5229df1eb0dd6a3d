/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What `agxsim run` makes of the guest's output. */
#include "cli/junit.h"
#include "cli/run/gpu-report.h"
#include "cli/run/guest-link.h"
#include "cli/run/kernel-log.h"
#include "lib/suite.h"

#include <glib/gstdio.h>
#include <stdlib.h>

static void feed(struct lines *lines, const char *text)
{
    lines_feed(lines, text, strlen(text));
}

static void append_line(void *text, const char *line)
{
    g_string_append_printf(text, "<%s>", line);
}

START_TEST(lines_lose_their_endings_and_their_excess)
{
    g_autoptr(GString) seen = g_string_new(NULL);
    g_autofree char *endless = g_strnfill(3 * LINES_MAX_LENGTH, 'x');
    struct lines lines = {.take = append_line, .context = seen};
    lines_feed(&lines, "a\r\n\nb\0c", 7);
    lines_flush(&lines);
    lines_flush(&lines);
    ck_assert_str_eq(seen->str, "<a><><bc>");

    feed(&lines, endless);
    feed(&lines, "\nd\n");
    ck_assert_uint_eq(seen->len, strlen("<a><><bc><><d>") + LINES_MAX_LENGTH);
}
END_TEST

static char *junit_of(const char *text, const char *failure, bool cases_may_explain_it)
{
    struct tap_reader tap;
    char *xml = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&xml, &size);
    tap_reader_init(&tap);
    feed(&tap.lines, text);
    junit_write(&tap, stream, "s", 1.5, failure, cases_may_explain_it);
    tap_reader_clear(&tap);
    fclose(stream);
    return xml;
}

static const struct {
    const char *tap;
    const char *xml;
} tap_cases[] = {
    {"1..1\nok 1 - a b\n", "name=\"a b\"/>"},
    {"\xef\xbb\xbfOK 1 - a\r\n\r\n1..1", "tests=\"1\" failures=\"0\" errors=\"0\" skipped=\"0\""},
    {"ok\n1..1\n", "name=\"test 1\"/>"},
    {"1..1\nok 1 - a \\# skip b # c\n", "name=\"a # skip b # c\"/>"},
    {"1..1\nok 1 a # Skipped: none\n", "name=\"a\"><skipped message=\"Skipped: none\"/>"},
    {"1..1\nnot ok 1 a # TODO later\n", "name=\"a\"><skipped message=\"TODO later\"/>"},
    {"1..1\nnot ok 1 a # SKIP\n", "failures=\"1\""},
    {"1..1\nnot ok 1 a\n# got 1\n  at: x\nchatter\n", "\"># got 1\n  at: x\n</failure>"},
    {"1..1\n    not ok 1 inner\nokay\nok 1 outer\n", "tests=\"1\" failures=\"0\""},
    {"1..1\nok 1 \"<&]]>\x1b\xff\n", "name=\"&quot;&lt;&amp;]]&gt;\xef\xbf\xbd\xef\xbf\xbd\""},
    {"1..3\nok 1\n", "<error message=\"1 results, of 3 planned\"/>"},
    {"ok 1\n", "<error message=\"the TAP output has no plan\"/>"},
    {"1..2\nok 1\nBail out! no GPU\n", "<error message=\"Bail out! no GPU\"/>"},
    {"no TAP here\n", "name=\"run\"/>"},
};

START_TEST(tap_becomes_junit)
{
    g_autofree char *xml = junit_of(tap_cases[_i].tap, NULL, false);
    ck_assert_contains(xml, tap_cases[_i].xml);
}
END_TEST

START_TEST(a_failed_run_never_looks_green)
{
    g_autofree char *passing = junit_of("1..1\nok\n", "exit 1", true);
    g_autofree char *explained = junit_of("1..1\nnot ok\n", "exit 1", true);
    g_autofree char *worse = junit_of("1..1\nnot ok\n", "oops", false);
    ck_assert_contains(passing, "<error message=\"exit 1\"/>");
    ck_assert_contains(explained, "failures=\"1\" errors=\"0\"");
    ck_assert_contains(worse, "failures=\"1\" errors=\"1\"");
}
END_TEST

static const struct {
    const char *line;
    const char *trouble;
} kernel_cases[] = {
    {"[    0.1] WARNING: a.c:1 at f+0x0, CPU#0\r\n", "WARNING: a.c:1 at f+0x0, CPU#0"},
    {"[    0.1][    T1] BUG: KASAN: use-after-free\n", "BUG: KASAN: use-after-free"},
    {"Kernel panic - not syncing\n", "Kernel panic - not syncing"},
    {"[    0.1] rcu: INFO: rcu_preempt stall\n", "rcu: INFO: rcu_preempt stall"},
    {"[    0.1] Kernel command line: oops=panic BUG: WARNING: \n", NULL},
    {"[    0.1] agx: DEBUG: fine\n", NULL},
    {"[[[[\n", NULL},
};

START_TEST(kernel_trouble_is_recognised)
{
    struct kernel_log log;
    kernel_log_init(&log, NULL);
    feed(&log.lines, kernel_cases[_i].line);
    ck_assert_pstr_eq(log.trouble, kernel_cases[_i].trouble);
    kernel_log_clear(&log);
}
END_TEST

START_TEST(the_first_trouble_survives_a_flood)
{
    struct kernel_log log;
    kernel_log_init(&log, NULL);
    feed(&log.lines, "boot\n[ 1] " GUEST_LOADING_MARK "\nBUG: first\n");
    for (int i = 0; i < 100000; i++) {
        feed(&log.lines, "BUG: again\n");
    }
    ck_assert_str_eq(log.trouble, "BUG: first");
    ck_assert(g_str_has_prefix(log.excerpt->str, "boot\n"));
    ck_assert(g_str_has_prefix(log.module->str, "[ 1] " GUEST_LOADING_MARK));
    ck_assert_uint_lt(log.excerpt->len + log.module->len, 40000);
    kernel_log_clear(&log);
}
END_TEST

START_TEST(a_finding_shows_after_a_flood_of_warnings)
{
    g_autoptr(GString) shown = g_string_new(NULL);
    struct gpu_report report;
    gpu_report_init(&report, append_line, shown);
    for (int i = 0; i < GPU_REPORT_MAX_KEPT + 5; i++) {
        feed(&report.lines, "{\"event\":\"report\",\"severity\":\"warning\",\"name\":\"w\"}\n");
    }
    ck_assert_ptr_null(report.first_finding);
    feed(&report.lines,
         "{\"event\":\"report\",\"severity\":\"finding\",\"name\":\"f\",\"text\":\"t\"}\n");
    ck_assert_str_eq(report.first_finding, "f");
    ck_assert(g_str_has_suffix(shown->str, "<finding: f: t>"));
    ck_assert_uint_eq(report.dropped, 5);
    gpu_report_clear(&report);
}
END_TEST

static void add_frame(GString *stream, uint32_t kind, const void *data, size_t size)
{
    const struct frame_header header = {kind, size};
    g_string_append_len(stream, (const char *)&header, sizeof(header));
    g_string_append_len(stream, data, (gssize)size);
}

static void collect(void *streams, enum frame_kind stream, const char *data, size_t size)
{
    g_string_append_len(((GString **)streams)[stream == FRAME_STDERR], data, (gssize)size);
}

START_TEST(frames_arrive_whole_however_the_stream_is_cut)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(GString) stream = g_string_new(NULL);
    GString *sent[] = {g_string_new(NULL), g_string_new(NULL)};
    GString *received[] = {g_string_new(NULL), g_string_new(NULL)};
    for (int i = 0; i < 20; i++) {
        const size_t size = i == 0 ? FRAME_MAX_SIZE : (size_t)g_rand_int_range(random, 0, 300);
        g_autofree char *data = g_strnfill(size, (char)i);
        const enum frame_kind kind = g_rand_boolean(random) ? FRAME_STDOUT : FRAME_STDERR;
        add_frame(stream, kind, data, size);
        collect(sent, kind, data, size);
    }
    add_frame(stream, FRAME_END, &(struct guest_end){.outcome = GUEST_EXITED, .detail = 7},
              sizeof(struct guest_end));

    struct guest_link link = {.output = collect, .context = received};
    for (size_t at = 0, size; at < stream->len; at += size) {
        size = g_rand_int_range(random, 1, 40);
        size = MIN(size, stream->len - at);
        ck_assert(guest_link_feed(&link, stream->str + at, size, NULL));
    }
    ck_assert_uint_eq(link.end.detail, 7);
    for (int i = 0; i < 2; i++) {
        ck_assert(g_string_equal(sent[i], received[i]));
        g_string_free(sent[i], TRUE);
        g_string_free(received[i], TRUE);
    }
    guest_link_clear(&link);
}
END_TEST

static const struct {
    uint32_t kind;
    const char *data;
    size_t size;
    const char *error;
} bad_frames[] = {
    {FRAME_FILE, "../x", 4, "not under /out"},      {FRAME_FILE, "/x", 2, "not under /out"},
    {FRAME_FOLDER, "a/../..", 7, "not under /out"}, {FRAME_FILE, "a\0b", 3, "not under /out"},
    {FRAME_FILE, "", 0, "not under /out"},          {FRAME_FILE_DATA, "x", 1, "out of turn"},
    {FRAME_END, "x", 1, "malformed result"},        {99, "", 0, "unknown kind 99"},
};

START_TEST(bad_frames_are_refused)
{
    g_autoptr(GString) stream = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    struct guest_link link = {0};
    add_frame(stream, bad_frames[_i].kind, bad_frames[_i].data, bad_frames[_i].size);
    ck_assert(!guest_link_feed(&link, stream->str, stream->len, &error));
    ck_assert_contains(error->message, bad_frames[_i].error);
    guest_link_clear(&link);
}
END_TEST

START_TEST(an_oversized_frame_is_refused_at_its_header)
{
    const struct frame_header header = {FRAME_STDOUT, FRAME_MAX_SIZE + 1};
    struct guest_link link = {0};
    ck_assert(!guest_link_feed(&link, (const char *)&header, sizeof(header), NULL));
    guest_link_clear(&link);
}
END_TEST

START_TEST(a_file_that_is_cut_off_leaves_the_old_one)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "f", NULL);
    g_autofree char *content = NULL;
    g_autoptr(GString) stream = g_string_new(NULL);
    struct guest_link link = {.out_folder = folder};
    add_frame(stream, FRAME_FILE, "f", 1);
    add_frame(stream, FRAME_FILE_DATA, "old", 3);
    add_frame(stream, FRAME_FILE_END, "", 0);
    add_frame(stream, FRAME_FILE, "f", 1);
    add_frame(stream, FRAME_FILE_DATA, "new", 3);
    ck_assert(guest_link_feed(&link, stream->str, stream->len, NULL));
    guest_link_clear(&link);

    ck_assert(g_file_get_contents(path, &content, NULL, NULL));
    ck_assert_str_eq(content, "old");
    ck_assert_int_eq(g_remove(path), 0);
    ck_assert_int_eq(g_rmdir(folder), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, lines_lose_their_endings_and_their_excess);
    tcase_add_loop_test(tests, tap_becomes_junit, 0, G_N_ELEMENTS(tap_cases));
    tcase_add_test(tests, a_failed_run_never_looks_green);
    tcase_add_loop_test(tests, kernel_trouble_is_recognised, 0, G_N_ELEMENTS(kernel_cases));
    tcase_add_test(tests, the_first_trouble_survives_a_flood);
    tcase_add_test(tests, a_finding_shows_after_a_flood_of_warnings);
    tcase_add_loop_test(tests, frames_arrive_whole_however_the_stream_is_cut, 0, 5);
    tcase_add_loop_test(tests, bad_frames_are_refused, 0, G_N_ELEMENTS(bad_frames));
    tcase_add_test(tests, an_oversized_frame_is_refused_at_its_header);
    tcase_add_test(tests, a_file_that_is_cut_off_leaves_the_old_one);
}
