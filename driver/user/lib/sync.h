/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sync objects. A `struct drm_asahi_sync` names a binary one, or one point of a timeline. */
#ifndef USER_SYNC_H
#define USER_SYNC_H

#include "lib/device.h"

/* Longer than the driver's watchdogs, so that their verdict is what gets reported. */
#define SYNC_TIMEOUT_SECONDS 40

/* A binary sync object with no fence. */
struct drm_asahi_sync sync_create(const struct device *device);
void sync_destroy(const struct device *device, struct drm_asahi_sync sync);

/* The same object, used as a timeline. */
struct drm_asahi_sync sync_point(struct drm_asahi_sync timeline, uint64_t value);

/* The last point that has signalled. */
uint64_t sync_reached(const struct device *device, uint32_t timeline);

/* Signals from the CPU. */
void sync_signal(const struct device *device, struct drm_asahi_sync sync);

/* Returns 0, ETIME if the time ran out, or EINVAL if there is no fence to wait for. */
int sync_try_wait(const struct device *device, struct drm_asahi_sync sync, int64_t timeout_ns);

/* Waits, and returns 0 or the errno that a binary object's fence carries. */
int sync_outcome(const struct device *device, struct drm_asahi_sync sync);

/* Waits, and requires that a binary object's fence carries no error. */
void sync_wait(const struct device *device, struct drm_asahi_sync sync);

/* Between a binary object and a sync file. Importing closes the file. */
int sync_export(const struct device *device, struct drm_asahi_sync sync);
struct drm_asahi_sync sync_import(const struct device *device, int file);

#endif
