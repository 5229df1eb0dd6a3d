/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_DRIVER_CASES_H
#define TESTS_DRIVER_CASES_H

/* The images whose digests are known: a group each in tests/data/driver-digests.ini. */

#include <glib.h>

GKeyFile *load_cases(void);

/* The inputs of a render: a group of tests/data/driver-renders.ini. */
GHashTable *load_render_inputs(const char *set);

/* What the driver's encoders make of that case's inputs. */
GByteArray *encode_case(GKeyFile *cases, const char *name);

#endif
