/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/tap-reader.h"

#include <stdbool.h>

#include "util/text.h"

enum {
    MAX_CASES = 1000000,
    MAX_KEPT_BYTES = 64 << 20,
};

static void clear_case(void *pointer)
{
    struct test_case *test = pointer;
    g_free(test->name);
    g_string_free(test->detail, TRUE);
}

void tap_reader_add_case(struct tap_reader *tap, enum case_result result, const char *name,
                         const char *detail)
{
    const struct test_case test = {result, g_strdup(name), g_string_new(detail)};
    g_array_append_val(tap->cases, test);
}

static void note_problem(struct tap_reader *tap, const char *problem)
{
    if (!tap->problem) {
        tap->problem = g_strdup(problem);
    }
}

/* What follows `word` in the line, or NULL if the line does not start with it. */
static const char *after_word(const char *line, const char *word)
{
    const size_t length = strlen(word);
    const bool found = g_ascii_strncasecmp(line, word, length) == 0 &&
                       (!line[length] || g_ascii_isspace(line[length]));
    return found ? line + length + strspn(line + length, " \t") : NULL;
}

static bool is_directive(const char *hash, const char *word)
{
    return g_ascii_strncasecmp(hash + 1 + strspn(hash + 1, " \t"), word, strlen(word)) == 0;
}

static void take_result(struct tap_reader *tap, enum case_result result, const char *text)
{
    text += strspn(text, "0123456789");
    text += strspn(text, " \t");
    text = after_word(text, "-") ? after_word(text, "-") : text;

    g_autoptr(GString) name = g_string_new(NULL);
    for (; *text; text++) {
        if (text[0] == '\\' && (text[1] == '#' || text[1] == '\\')) {
            text++;
        } else if (*text == '#' && is_directive(text, "todo")) {
            result = result == TEST_FAILED ? TEST_SKIPPED : TEST_PASSED;
            break;
        } else if (*text == '#' && is_directive(text, "skip")) {
            result = result == TEST_FAILED ? TEST_FAILED : TEST_SKIPPED;
            break;
        }
        g_string_append_c(name, *text);
    }
    if (!*g_strstrip(name->str)) {
        g_string_printf(name, "test %u", tap->cases->len + 1);
    }
    tap_reader_add_case(tap, result, name->str, *text ? text + 1 + strspn(text + 1, " \t") : "");
}

static void take_diagnostic(struct tap_reader *tap, const char *line)
{
    if (tap->cases->len > 0) {
        struct test_case *last = &g_array_index(tap->cases, struct test_case, tap->cases->len - 1);
        if (last->result == TEST_FAILED && tap->kept_bytes < MAX_KEPT_BYTES / 2) {
            tap->kept_bytes += strlen(line);
            g_string_append_printf(last->detail, "%s\n", line);
        }
    }
}

static void take_line(void *context, const char *line)
{
    struct tap_reader *tap = context;
    line += g_str_has_prefix(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    const char *passed = after_word(line, "ok");
    const char *failed = after_word(line, "not ok");

    if (passed || failed) {
        tap->kept_bytes += strlen(line);
        if (tap->cases->len < MAX_CASES && tap->kept_bytes < MAX_KEPT_BYTES) {
            take_result(tap, passed ? TEST_PASSED : TEST_FAILED, passed ? passed : failed);
        } else {
            note_problem(tap, "too many results to keep");
        }
    } else if (g_str_has_prefix(line, "1..") && g_ascii_isdigit(line[3])) {
        tap->plan = g_ascii_strtoll(line + 3, NULL, 10);
    } else if (after_word(line, "Bail out!")) {
        note_problem(tap, line);
    } else if (line[0] == '#' || g_ascii_isspace(line[0])) {
        take_diagnostic(tap, line);
    }
}

void tap_reader_init(struct tap_reader *tap)
{
    *tap = (struct tap_reader){
        .lines = {.take = take_line, .context = tap},
        .cases = g_array_new(FALSE, FALSE, sizeof(struct test_case)),
        .plan = -1,
    };
    g_array_set_clear_func(tap->cases, clear_case);
}

void tap_reader_finish(struct tap_reader *tap)
{
    lines_flush(&tap->lines);
    const unsigned results = tap->cases->len;
    if (tap->plan < 0 && results > 0) {
        note_problem(tap, "the TAP output has no plan");
    } else if (tap->plan >= 0 && tap->plan != results) {
        g_autofree char *problem =
            g_strdup_printf("%u results, of %" G_GINT64_FORMAT " planned", results, tap->plan);
        note_problem(tap, problem);
    }
}

void tap_reader_clear(struct tap_reader *tap)
{
    g_array_unref(tap->cases);
    g_free(tap->problem);
}
