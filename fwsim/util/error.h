/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef FWSIM_UTIL_ERROR_H
#define FWSIM_UTIL_ERROR_H

#include <glib.h>
#include <stdbool.h>

/* Sets `error`, which may be NULL. Callers show the message and never branch on a code. */
void error_set(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same, as an expression that is false: `return FAIL(error, "...")`. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)

#endif
