/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/round-trip.h"

#include "gpu/isa/assembler.h"

char *round_trip_problem(const uint8_t *bytes, size_t size)
{
    g_autofree char *text = isa_disassemble(bytes, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) again =
        isa_assemble(&(struct isa_source){"disassembly", text, strlen(text)}, &error);
    g_autoptr(GBytes) original = g_bytes_new_static(bytes, size);
    if (again && g_bytes_equal(again, original)) {
        return NULL;
    }
    return g_strdup_printf("%s, from:\n%s", again ? "other bytes" : error->message, text);
}
