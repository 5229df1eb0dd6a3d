/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/text.h"

#include <inttypes.h>

#include "abi/chip.h"

void append_printable(GString *text, const uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (g_ascii_isprint((char)bytes[i])) {
            g_string_append_c(text, (char)bytes[i]);
        } else {
            g_string_append_printf(text, "\\x%02x", bytes[i]);
        }
    }
}

void append_hex(GString *text, const uint8_t *bytes, size_t size, const char *separator)
{
    for (size_t i = 0; i < size; i++) {
        g_string_append_printf(text, "%s%02x", separator, bytes[i]);
    }
}

void append_duration(GString *text, uint64_t duration_ns)
{
    static const char *const units[] = {"us", "ms", "s"};
    double amount = (double)duration_ns / 1000;
    size_t unit = 0;

    for (; amount >= 1000 && unit + 1 < G_N_ELEMENTS(units); unit++) {
        amount /= 1000;
    }
    g_string_append_printf(text, "%.3f %s", amount, units[unit]);
}

void append_job_kind(GString *text, const struct job_parameters *parameters)
{
    if (parameters->command.engine == ENGINE_COMPUTE) {
        g_string_append(text, "compute");
    } else {
        g_string_append_printf(text, "render %" PRIu64 "x%" PRIu64, parameters->pass[PASS_WIDTH],
                               parameters->pass[PASS_HEIGHT]);
    }
}
