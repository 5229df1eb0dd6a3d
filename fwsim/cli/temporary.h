/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Files and folders that go when a signal ends the process. A command that catches such a signal
 * itself removes them as usual. For the main thread only.
 */
#ifndef FWSIM_CLI_TEMPORARY_H
#define FWSIM_CLI_TEMPORARY_H

#include <glib.h>

/* Each gives the new path, or NULL and errno. They are hidden, and have an output's permissions. */
char *temporary_make_file(const char *folder, int *fd);
char *temporary_make_folder(const char *parent);

/* One in $TMPDIR that only the user can enter. `name` ends in XXXXXX. */
char *temporary_make_private_folder(const char *name, GError **error);

/* Removes it, with a folder's files, unless it has been renamed. Frees `path`, which may be NULL.
 */
void temporary_remove(char *path);

/* For a signal handler: removes them all, and lets the signal end the process. */
void temporary_die_of(int number);

#endif
