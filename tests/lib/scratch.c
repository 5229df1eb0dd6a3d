/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/scratch.h"

#include <glib.h>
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

void scratch_leave(void)
{
    g_autoptr(GDir) entries = g_dir_open(".", 0, NULL);
    for (const char *name; (name = g_dir_read_name(entries));) {
        unlink(name);
    }
    if (chdir(home) != 0 || rmdir(folder) != 0) {
        g_error("cannot remove %s", folder);
    }
    g_free(home);
    g_free(folder);
}
