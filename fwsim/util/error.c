/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "util/error.h"

void error_set(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(g_quark_from_static_string("fwsim"), 0, format, arguments));
    va_end(arguments);
}
