/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The code in each graphics case disassembles and assembles to the same bytes. */
#include "lib/graphics_case.h"
#include "lib/round-trip.h"
#include "lib/tap.h"
#include "util/error.h"

static bool check_and_empty(GByteArray *run, GError **error)
{
    g_autofree char *problem = round_trip_problem(run->data, run->len);
    g_byte_array_set_size(run, 0);
    return !problem || FAIL(error, "%s", problem);
}

/* Nothing marks which bytes are code, so each run of consecutive memory is taken as a program. */
static bool check_case(G_GNUC_UNUSED const char *name, const GPtrArray *lines, GError **error)
{
    g_autoptr(GByteArray) run = g_byte_array_new();
    uint64_t end = 0;

    for (guint i = 0; i < lines->len; i++) {
        char **line = lines->pdata[i];
        const bool is_memory = line_is(line, "mem", NULL, 3);
        if (!is_memory && !line_is(line, "expect", "instruction", 3)) {
            continue;
        }
        const uint64_t address = is_memory ? case_number(line[1]) : 0;
        if (address != end && !check_and_empty(run, error)) {
            return false;
        }
        g_autofree char *digits = is_memory ? g_strjoinv("", line + 2) : g_strdup(line[2]);
        case_append_hex(run, digits);
        end = address + strlen(digits) / 2;
    }
    return run->len > 0 ? check_and_empty(run, error) : FAIL(error, "the case has no bytes");
}

int main(void)
{
    struct tap tap = {0};
    cases_run(&tap, "apple9/graphics/job-*.txt", check_case);
    cases_run(&tap, "apple9/graphics/program-*.txt", check_case);
    cases_run(&tap, "apple9/graphics/instructions-*.txt", check_case);
    return tap_done(&tap);
}
