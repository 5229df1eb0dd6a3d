/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A case from the folder of graphics vectors: lines of words. */
#ifndef TESTS_GRAPHICS_CASE_H
#define TESTS_GRAPHICS_CASE_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct tap;

/* Set by a check, in place of a failure, for a case that needs forms that are not public. */
#define CASE_SKIPPED g_quark_from_static_string("case-skipped")

/* `lines` holds a vector of strings for each line that has words. */
typedef bool case_check_fn(const char *name, const GPtrArray *lines, GError **error);

/* Reports each case that matches the pattern. */
void cases_run(struct tap *tap, const char *pattern, case_check_fn *check);

/* Whether the line starts with `first`, then `second` if given, and has at least `words` words. */
bool line_is(char **line, const char *first, const char *second, unsigned words);

uint64_t case_number(const char *word);
/* Appends a byte for each pair of hexadecimal digits. Returns `bytes`. */
GByteArray *case_append_hex(GByteArray *bytes, const char *digits);

/* The first line that starts so, or NULL. */
char **case_find(const GPtrArray *lines, const char *first, const char *second, unsigned words);

/* Job text for the `mem` and `zero` lines. */
void case_append_memory(const GPtrArray *lines, GString *text);

#endif
