/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Any bytes disassemble, and their text assembles to the same bytes. */
#include "lib/round-trip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *problem = round_trip_problem(data, MIN(size, 64));
    if (problem) {
        g_error("%s", problem);
    }
    return 0;
}
