/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include <glib.h>

/* A Check fixture: the test runs in an empty folder, which holds only plain files. */
void scratch_enter(void);
void scratch_leave(void);

/* Removes such a folder. Aborts on failure. */
void scratch_remove(const char *path);

/* A whole file. Aborts on failure. */
GBytes *scratch_read(const char *path);
/* For a fuzz target, which stays in the project's root: a temporary path of this process. */
char *scratch_path(const char *name);

#endif
