/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Fences that signal on demand, from the kernel's sw_sync debug file. */
#ifndef SELFTEST_SW_SYNC_H
#define SELFTEST_SW_SYNC_H

#include "lib/base.h"

#define SW_SYNC_PATH "/sys/kernel/debug/sync/sw_sync"

/* A new timeline at 0; or -1 without CONFIG_SW_SYNC, debugfs and root. */
int sw_sync_open(void);

/* A sync file that signals when the timeline reaches `value`. */
int sw_sync_fence(int timeline, uint32_t value);

/* By 1. */
void sw_sync_advance(int timeline);

#endif
