/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The numbered PNGs of --frames. A thread compresses them while the guest goes on. */
#ifndef FWSIM_CLI_RUN_FRAME_FOLDER_H
#define FWSIM_CLI_RUN_FRAME_FOLDER_H

#include "cli/run/feed.h"

struct frame_folder;

/* Makes the folder. Fails if it cannot be written, or a file not ours has the name of a frame. */
struct frame_folder *frame_folder_open(const char *path, GError **error);

/*
 * Takes a frame from a feed, first waiting for the thread if that is far behind. The first frame
 * removes those of an earlier run. Fails if any frame so far could not be written.
 */
bool frame_folder_add(struct frame_folder *folder, struct fwsim_frame *frame, GError **error);

/* Waits until the folder holds the frames of this run, and no others. */
bool frame_folder_finish(struct frame_folder *folder, GError **error);

/* One line that says which files have been written. */
char *frame_folder_describe(struct frame_folder *folder);

void frame_folder_free(struct frame_folder *folder);

#endif
