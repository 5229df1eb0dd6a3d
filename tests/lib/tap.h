/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_TAP_H
#define TESTS_TAP_H

/* TAP for programs whose cases are known only at run time, such as the vector runners. */

#include <glib.h>

struct tap {
    unsigned count;
    unsigned failures;
};

void tap_pass(struct tap *tap, const char *name);
void tap_fail(struct tap *tap, const char *name, const char *format, ...) G_GNUC_PRINTF(3, 4);
void tap_skip(struct tap *tap, const char *name, const char *reason);

/* Prints the plan and returns the exit status. */
int tap_done(const struct tap *tap);

/*
 * The paths that match `pattern` under $VECTORS, sorted; free with g_strfreev(). When there are
 * none, reports one skipped case.
 */
char **tap_find_vectors(struct tap *tap, const char *pattern);

#endif
