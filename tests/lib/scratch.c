/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/scratch.h"

#include <unistd.h>

static char *home;
static char *folder;

void scratch_enter(void)
{
    home = g_get_current_dir();
    folder = g_dir_make_tmp("agxsim-test-XXXXXX", NULL);
    if (!folder || chdir(folder) != 0) {
        g_error("cannot enter a temporary folder");
    }
}

void scratch_remove(const char *path)
{
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        unlink(file);
    }
    if (rmdir(path) != 0) {
        g_error("cannot remove %s", path);
    }
}

void scratch_leave(void)
{
    if (chdir(home) != 0) {
        g_error("cannot go back to %s", home);
    }
    scratch_remove(folder);
    g_free(home);
    g_free(folder);
}

GBytes *scratch_read(const char *path)
{
    g_autoptr(GError) error = NULL;
    char *bytes = NULL;
    gsize size = 0;

    g_file_get_contents(path, &bytes, &size, &error);
    g_assert_no_error(error);
    return g_bytes_new_take(bytes, size);
}

char *scratch_path(const char *name)
{
    return g_strdup_printf("%s/agxsim-fuzz-%d-%s", g_get_tmp_dir(), getpid(), name);
}
