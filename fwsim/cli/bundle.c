/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/bundle.h"

#include "util/error.h"

const char *bundle_path(const char *name)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *bin = g_path_get_dirname(program ? program : ".");
    g_autofree char *prefix = g_path_get_dirname(bin);
    g_autofree char *path = g_build_filename(prefix, name, NULL);
    return g_intern_string(path);
}

const char *bundle_require(const char *name, GError **error)
{
    const char *path = bundle_path(name);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        error_set(error, "%s has not been built; run make%s", path,
                  g_str_has_prefix(name, "sanitize/") ? " sanitize" : "");
        return NULL;
    }
    return path;
}
