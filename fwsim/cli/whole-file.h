/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Files that a command reads or writes in one piece. "-" is the standard stream. */
#ifndef FWSIM_CLI_WHOLE_FILE_H
#define FWSIM_CLI_WHOLE_FILE_H

#include <glib.h>
#include <stdbool.h>

/* Refuses more than `limit` bytes. */
GBytes *whole_file_read(const char *path, size_t limit, GError **error);

/* A regular file appears by rename. */
bool whole_file_write(const char *path, const void *bytes, size_t size, GError **error);

#endif
