/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/tap.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

void tap_pass(struct tap *tap, const char *name)
{
    printf("ok %u - %s\n", ++tap->count, name);
}

void tap_fail(struct tap *tap, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    printf("not ok %u - %s\n# %s\n", ++tap->count, name, reason);
    tap->failures++;
}

void tap_skip(struct tap *tap, const char *name, const char *reason)
{
    printf("ok %u - %s # SKIP %s\n", ++tap->count, name, reason);
}

int tap_done(const struct tap *tap)
{
    printf("1..%u\n", tap->count);
    return tap->failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

static char *escape_glob(const char *text)
{
    GString *escaped = g_string_new(NULL);
    for (; *text; text++) {
        if (strchr("*?[\\", *text)) {
            g_string_append_c(escaped, '\\');
        }
        g_string_append_c(escaped, *text);
    }
    return g_string_free(escaped, FALSE);
}

char **tap_find_vectors(struct tap *tap, const char *pattern)
{
    const char *folder = g_getenv("VECTORS");
    if (folder) {
        g_autofree char *escaped = escape_glob(folder);
        g_autofree char *full = g_build_filename(escaped, pattern, NULL);
        glob_t found;
        if (glob(full, 0, NULL, &found) == 0) {
            char **paths = g_strdupv(found.gl_pathv);
            globfree(&found);
            return paths;
        }
    }
    tap_skip(tap, pattern, "no such vectors; set VECTORS");
    return g_new0(char *, 1);
}
