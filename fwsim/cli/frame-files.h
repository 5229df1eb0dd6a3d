/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The numbered PNGs in a folder of frames. */
#ifndef FWSIM_CLI_FRAME_FILES_H
#define FWSIM_CLI_FRAME_FILES_H

#include "gpu/image/picture.h"

/* Frames count from 1. To be freed. */
char *frame_file_path(const char *folder, uint64_t number);

/* It appears by rename. For the main thread. */
bool frame_file_write(const char *path, const struct picture *picture, GError **error);

/* A folder inside it, for temporary_remove(); or NULL. */
char *frame_files_make_staging(const char *folder, GError **error);

/*
 * Makes the folder, and gives the paths of the frames that it holds. Fails if it cannot be written,
 * or a file not ours has the name of a frame.
 */
GPtrArray *frame_files_prepare(const char *folder, GError **error);

/* Empties the array as it goes. */
bool frame_files_remove(GPtrArray *paths, GError **error);

#endif
