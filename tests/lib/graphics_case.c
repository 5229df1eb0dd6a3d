/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/graphics_case.h"

#include "lib/tap.h"

static GPtrArray *read_lines(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error)) {
        return NULL;
    }
    GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_auto(GStrv) raw = g_strsplit(text, "\n", -1);
    g_autoptr(GRegex) blanks = g_regex_new("\\s+", G_REGEX_RAW, 0, NULL);
    for (char **line = raw; *line; line++) {
        (*line)[strcspn(*line, "#")] = '\0';
        if (*g_strstrip(*line)) {
            g_ptr_array_add(lines, g_regex_split(blanks, *line, 0));
        }
    }
    return lines;
}

void cases_run(struct tap *tap, const char *pattern, case_check_fn *check)
{
    g_auto(GStrv) paths = tap_find_vectors(tap, pattern);
    for (char **path = paths; *path; path++) {
        g_autofree char *name = g_path_get_basename(*path);
        g_autoptr(GError) error = NULL;
        g_autoptr(GPtrArray) lines = read_lines(*path, &error);
        if (lines && !case_find(lines, "expect", NULL, 2)) {
            tap_fail(tap, name, "the case expects nothing");
        } else if (lines && check(name, lines, &error)) {
            tap_pass(tap, name);
        } else if (error->domain == CASE_SKIPPED) {
            tap_skip(tap, name, error->message);
        } else {
            tap_fail(tap, name, "%s", error->message);
        }
    }
}

bool line_is(char **line, const char *first, const char *second, unsigned words)
{
    return strcmp(line[0], first) == 0 && (!second || g_strcmp0(line[1], second) == 0) &&
           g_strv_length(line) >= words;
}

uint64_t case_number(const char *word)
{
    return g_ascii_strtoull(word, NULL, g_str_has_prefix(word, "0x") ? 16 : 10);
}

GByteArray *case_append_hex(GByteArray *bytes, const char *digits)
{
    for (; digits[0] && digits[1]; digits += 2) {
        const uint8_t byte = g_ascii_xdigit_value(digits[0]) * 16 + g_ascii_xdigit_value(digits[1]);
        g_byte_array_append(bytes, &byte, 1);
    }
    return bytes;
}

char **case_find(const GPtrArray *lines, const char *first, const char *second, unsigned words)
{
    for (guint i = 0; i < lines->len; i++) {
        if (line_is(lines->pdata[i], first, second, words)) {
            return lines->pdata[i];
        }
    }
    return NULL;
}

void case_append_memory(const GPtrArray *lines, GString *text)
{
    for (guint i = 0; i < lines->len; i++) {
        char **line = lines->pdata[i];
        if (line_is(line, "mem", NULL, 3)) {
            g_autofree char *bytes = g_strjoinv("", line + 2);
            g_string_append_printf(text, "memory %s hex %s\n", line[1], bytes);
        } else if (line_is(line, "zero", NULL, 3)) {
            g_string_append_printf(text, "memory %s size=%s\n", line[1], line[2]);
        }
    }
}
