/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_ROUND_TRIP_H
#define TESTS_ROUND_TRIP_H

#include <glib.h>
#include <stdint.h>

/* NULL if the bytes come back from their disassembly; else what went wrong, to be freed. */
char *round_trip_problem(const uint8_t *bytes, size_t size);

#endif
