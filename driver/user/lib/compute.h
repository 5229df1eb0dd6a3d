/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compute jobs as Mesa builds them: control stream, launch program, entry stub, kernel. */
#ifndef USER_COMPUTE_H
#define USER_COMPUTE_H

#include "lib/client.h"

#define LAUNCH_RESOURCES 3
#define STREAM_MAX_WORDS 32

struct launch {
    const struct shader *kernel;
    uint64_t resources[LAUNCH_RESOURCES]; /* GPU addresses, which reach it in u2, u4 and u6 */
    uint32_t group_size[3];
    uint32_t groups[3];
    uint64_t indirect; /* if not 0, the GPU address of three words that replace `groups` */
};

/* A contiguous piece of a control stream. Starts as {0}. */
struct stream {
    uint32_t words[STREAM_MAX_WORDS];
    size_t count;
};

void stream_launch(struct stream *stream, struct client *client, const struct launch *launch);

/* Makes later launches see the stores of earlier ones. */
void stream_barrier(struct stream *stream);

/* Each closes the piece, uploads it and returns a command that runs it. */
struct drm_asahi_cmd_compute stream_end(struct stream *stream, struct client *client);
struct drm_asahi_cmd_compute stream_jump(struct stream *stream, struct client *client,
                                         uint64_t target);

/* A command of one launch. */
struct drm_asahi_cmd_compute compute_command(struct client *client, const struct launch *launch);

#endif
