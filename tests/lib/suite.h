/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include <check.h>
#include <string.h>

#define ck_assert_contains(text, part) \
    ck_assert_msg(strstr(text, part), "no '%s' in: %.2000s", part, text)

/* Each file in tests/unit defines this and gets its main() from suite.c. */
void add_tests(TCase *tests);

#endif
