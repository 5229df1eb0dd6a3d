/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Any text gives bytes that survive the round trip, or an error with a line and a column. */
#include "gpu/isa/assembler.h"
#include "lib/round-trip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct isa_source source = {"fuzz", (const char *)data, size};
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) program = isa_assemble(&source, &error);
    if (!program) {
        g_assert(g_pattern_match_simple("fuzz:*:*: *", error->message));
        return 0;
    }
    g_autofree char *problem =
        round_trip_problem(g_bytes_get_data(program, NULL), MIN(g_bytes_get_size(program), 64));
    if (problem) {
        g_error("%s", problem);
    }
    return 0;
}
