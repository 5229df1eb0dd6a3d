/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_DEVICE_H
#define AGX_DEVICE_H

#include <linux/idr.h>
#include <linux/xarray.h>

#include <drm/drm_device.h>
#include <drm/drm_file.h>
#include <drm/drm_mm.h>

#include "agx_bootmem.h"
#include "agx_channel.h"
#include "agx_coprocessor.h"
#include "agx_coredump.h"
#include "agx_fwmem.h"
#include "agx_runtime.h"
#include "agx_spares.h"

/*
 * All memory that the firmware can reach is freed with the DRM device. If the
 * firmware cannot be stopped, the driver keeps a reference to that for good.
 */
struct agx_device {
	struct drm_device drm;

	struct agx_board board;
	void __iomem *asc;
	void __iomem *sgx;
	void *regions[AGX_REGION_COUNT];

	struct agx_coprocessor coprocessor;
	struct agx_contexts contexts;
	struct agx_fwmem fwmem;
	struct agx_bootmem bootmem;
	union agx_fw_status *status;
	struct agx_channel channels[AGX_CHANNEL_COUNT];
	struct agx_runtime runtime;
	struct agx_coredump coredump;

	struct agx_spares spare_slots[AGX_KIND_COUNT];
	struct agx_spares spare_blocks;
	struct agx_spares spare_heaps;
	atomic64_t block_tickets;
	struct ida pool_leases;
	/* Those in use, under the runtime's lock. */
	struct list_head heaps;

	/* Protects @timestamp_window. */
	struct mutex timestamp_lock;
	struct drm_mm timestamp_window;
};

/* One client: an open file, and the objects that its handles name. */
struct agx_file {
	struct xarray vms;
	struct xarray queues;
	struct xarray timestamps;
};

/* Frees what a job was the last to use. That takes locks which fence signalling must not. */
extern struct workqueue_struct *agx_cleanup_wq;

static inline struct agx_device *to_agx_device(struct drm_device *drm)
{
	return container_of(drm, struct agx_device, drm);
}

static inline struct agx_file *to_agx_file(struct drm_file *file)
{
	return file->driver_priv;
}

int agx_device_init(struct agx_device *agx);
void agx_device_stop(struct agx_device *agx);
void agx_device_flush_cleanup(struct agx_device *agx);
int agx_refuse(struct agx_device *agx, int err, const char *reason);

#endif
