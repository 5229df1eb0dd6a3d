/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The GPU's frames and activity, on a chardev
 *
 * A write waits for the reader, so nothing is lost. Under -icount the guest's
 * clock stands still meanwhile.
 */

#ifndef HW_AGX_FEED_H
#define HW_AGX_FEED_H

#include "chardev/char-fe.h"
#include "fwsim.h"

void agx_feed_frame(CharBackend *chr, const struct fwsim_frame *frame);
void agx_feed_activity(CharBackend *chr, const struct fwsim_stats *stats);

#endif
