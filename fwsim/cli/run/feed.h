/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads the GPU's frames and activity from the device's feed. */
#ifndef FWSIM_CLI_RUN_FEED_H
#define FWSIM_CLI_RUN_FEED_H

#include "fwsim.h"
#include "hw/feed-format.h"

#include <glib.h>

struct feed {
    /* The frame lasts until it returns, or for as long as a reference is held. */
    void (*frame)(void *context, struct fwsim_frame *frame);
    void (*activity)(void *context, uint64_t time_ns, const struct fwsim_stats *stats);
    void *context;

    struct agx_feed_header header;
    size_t received; /* of the header and its payload */
    uint8_t *payload;
};

/* After an error, the stream's place is lost and no more may be read. */
bool feed_read(struct feed *feed, const char *data, size_t size, GError **error);
void feed_clear(struct feed *feed);

/* For frames from a feed, on any thread. */
struct fwsim_frame *feed_frame_ref(struct fwsim_frame *frame);
void feed_frame_unref(struct fwsim_frame *frame);

#endif
