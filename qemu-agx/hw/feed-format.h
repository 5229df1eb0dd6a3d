/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the GPU sends on its feed. The device and agxsim both include this, and
 * are built together, so the layout is the host's and may change.
 */

#ifndef HW_AGX_FEED_FORMAT_H
#define HW_AGX_FEED_FORMAT_H

enum agx_feed_kind {
    AGX_FEED_FRAME = 1, /* the pixels of a struct fwsim_frame follow */
    AGX_FEED_ACTIVITY,  /* a struct fwsim_stats follows */
};

struct agx_feed_header {
    uint32_t kind;
    uint32_t size;      /* of what follows */
    uint64_t time_ns;
    uint64_t job;       /* this and the rest: for a frame */
    uint32_t width;
    uint32_t height;
};

#define AGX_FEED_MAX_SIDE 16384
#define AGX_FEED_PIXEL_SIZE 4

#endif
