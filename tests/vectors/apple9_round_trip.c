/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code in each graphics case disassembles and assembles to the same bytes. */
#include "lib/rig.h"
#include "lib/tap.h"

static void append_hex(GByteArray *bytes, const char *digits)
{
    for (; digits[0] && digits[1]; digits += 2) {
        const uint8_t byte = g_ascii_xdigit_value(digits[0]) * 16 + g_ascii_xdigit_value(digits[1]);
        g_byte_array_append(bytes, &byte, 1);
    }
}

static char *check_and_empty(GByteArray *bytes, char *earlier_problem)
{
    char *problem = earlier_problem ? earlier_problem : round_trip_problem(bytes->data, bytes->len);
    g_byte_array_set_size(bytes, 0);
    return problem;
}

/* Nothing marks which bytes are code, so each run of consecutive memory is taken as a program. */
static char *check_case(const char *text, size_t *size)
{
    g_autoptr(GByteArray) run = g_byte_array_new();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    uint64_t end = 0;
    char *problem = NULL;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(g_strdelimit(*line, "#", '\0'), " ", -1);
        const bool is_memory = g_str_has_prefix(*line, "mem ");
        if (!is_memory && !g_str_has_prefix(*line, "expect instruction ")) {
            continue;
        }
        const uint64_t address = is_memory ? g_ascii_strtoull(words[1], NULL, 0) : 0;
        if (address != end) {
            problem = check_and_empty(run, problem);
        }
        const size_t before = run->len;
        for (char **word = words + 2; *word && (is_memory || word == words + 2); word++) {
            append_hex(run, *word);
        }
        end = address + run->len - before;
        *size += run->len - before;
    }
    return check_and_empty(run, problem);
}

int main(void)
{
    static const char *const patterns[] = {"job-*.txt", "program-*.txt", "instructions-*.txt"};
    struct tap tap = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_autofree char *pattern = g_strconcat("apple9/graphics/", patterns[i], NULL);
        g_auto(GStrv) paths = tap_find_vectors(&tap, pattern);
        for (char **path = paths; *path; path++) {
            g_autofree char *name = g_path_get_basename(*path);
            g_autofree char *text = NULL;
            size_t size = 0;
            g_autofree char *problem =
                g_file_get_contents(*path, &text, NULL, NULL) ? check_case(text, &size) : NULL;
            if (problem || size == 0) {
                tap_fail(&tap, name, "%s", problem ? problem : "no bytes could be read");
            } else {
                tap_pass(&tap, name);
            }
        }
    }
    return tap_done(&tap);
}
