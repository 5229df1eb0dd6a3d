/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The window of --view. It has a thread of its own and draws only the latest news, so neither it
 * nor the guest ever waits for the other.
 */
#ifndef FWSIM_CLI_RUN_LIVE_VIEW_H
#define FWSIM_CLI_RUN_LIVE_VIEW_H

#include "cli/run/feed.h"

struct live_view;

/*
 * Returns NULL if there is no display. If the user closes the window, its thread calls `stop`, but
 * not before the feed has shown that there is a QEMU to stop.
 */
struct live_view *live_view_open(const char *title, void (*stop)(void), GError **error);

/* What a feed delivers. */
void live_view_take_frame(struct live_view *view, struct fwsim_frame *frame);
void live_view_take_activity(struct live_view *view, uint64_t time_ns,
                             const struct fwsim_stats *stats);

/* Frees it, and returns whether it has called `stop`. */
bool live_view_close(struct live_view *view);

#endif
