/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An output that appears by rename, so that a failure leaves an older one as it was. */
#ifndef FWSIM_CLI_STAGED_FILE_H
#define FWSIM_CLI_STAGED_FILE_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

struct staged_file {
    FILE *stream; /* NULL unless open */
    char *path;
    char *temporary; /* NULL for a device or pipe, which is written in place */
    char *target;
};

/* Whether it would be written in place: a device, a pipe or one of our standard streams. */
bool staged_file_is_stream(const char *path);

bool staged_file_open(struct staged_file *file, const char *path, GError **error);

/* Both close it, and do nothing if it is not open. */
bool staged_file_commit(struct staged_file *file, GError **error);
void staged_file_discard(struct staged_file *file);

#endif
