/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/junit.h"

/* XML 1.0 has no way to write most control characters, even escaped. */
static char *escape(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) allowed = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        const bool forbidden = (letter < ' ' && letter != '\t' && letter != '\n') ||
                               letter == 0xfffe || letter == 0xffff;
        g_string_append_unichar(allowed, forbidden ? 0xfffd : letter);
    }
    return g_markup_escape_text(allowed->str, -1);
}

static void write_case(FILE *stream, const char *suite, const struct test_case *test)
{
    g_autofree char *name = escape(test->name);
    g_autofree char *detail = escape(test->detail->str);
    fprintf(stream, "    <testcase classname=\"%s\" name=\"%s\"", suite, name);
    if (test->result == TEST_PASSED) {
        fputs("/>\n", stream);
    } else if (test->result == TEST_FAILED) {
        fprintf(stream, "><failure message=\"not ok\">%s</failure></testcase>\n", detail);
    } else {
        fprintf(stream, "><%s message=\"%s\"/></testcase>\n",
                test->result == TEST_SKIPPED ? "skipped" : "error", detail);
    }
}

static unsigned count(const struct tap_reader *tap, enum case_result result)
{
    unsigned total = 0;
    for (unsigned i = 0; i < tap->cases->len; i++) {
        total += g_array_index(tap->cases, struct test_case, i).result == result;
    }
    return total;
}

void junit_write(struct tap_reader *tap, FILE *stream, const char *suite, double seconds,
                 const char *failure, bool cases_may_explain_it)
{
    tap_reader_finish(tap);
    if (failure && !(cases_may_explain_it && count(tap, TEST_FAILED) > 0)) {
        tap_reader_add_case(tap, TEST_BROKEN, "run", failure);
    } else if (tap->problem) {
        tap_reader_add_case(tap, TEST_BROKEN, "run", tap->problem);
    } else if (tap->cases->len == 0) {
        tap_reader_add_case(tap, TEST_PASSED, "run", "");
    }

    g_autofree char *name = escape(suite);
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "  <testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\""
            " time=\"%.3f\">\n",
            name, tap->cases->len, count(tap, TEST_FAILED), count(tap, TEST_BROKEN),
            count(tap, TEST_SKIPPED), seconds);
    for (unsigned i = 0; i < tap->cases->len; i++) {
        write_case(stream, name, &g_array_index(tap->cases, struct test_case, i));
    }
    fputs("  </testsuite>\n</testsuites>\n", stream);
}
