/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Repeatable skipping of idle time
 */

#ifndef HW_AGX_IDLE_WARP_H
#define HW_AGX_IDLE_WARP_H

/* Does nothing without -icount. */
void agx_idle_warp_init(void);

#endif
