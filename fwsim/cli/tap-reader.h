/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Collects the results in a stream of TAP. */
#ifndef FWSIM_CLI_TAP_READER_H
#define FWSIM_CLI_TAP_READER_H

#include "cli/lines.h"

#include <glib.h>
#include <stdint.h>

enum case_result {
    TEST_PASSED,
    TEST_FAILED,
    TEST_SKIPPED,
    TEST_BROKEN
};

struct test_case {
    enum case_result result;
    char *name;
    GString *detail; /* a failure's diagnostics or a skip's reason */
};

struct tap_reader {
    struct lines lines; /* feed this */
    GArray *cases;      /* struct test_case */
    int64_t plan;       /* -1 without one */
    char *problem;      /* of the stream as a whole, or NULL */
    size_t kept_bytes;
};

void tap_reader_init(struct tap_reader *tap);
/* Takes a last line that had no ending, and holds the results to the plan. */
void tap_reader_finish(struct tap_reader *tap);
void tap_reader_add_case(struct tap_reader *tap, enum case_result result, const char *name,
                         const char *detail);
void tap_reader_clear(struct tap_reader *tap);

#endif
