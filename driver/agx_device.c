// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/dma-mapping.h>
#include <linux/kmemleak.h>

#include <drm/drm_drv.h>
#include <drm/drm_print.h>

#include "agx_block.h"
#include "agx_device.h"
#include "agx_heap.h"
#include "agx_of.h"
#include "agx_pool.h"
#include "agx_timestamp.h"
#include "agx_work.h"

/* Everything short of touching the hardware. It is undone with the DRM device. */
int agx_device_init(struct agx_device *agx)
{
	int err;

	err = dma_set_mask_and_coherent(agx->drm.dev, DMA_BIT_MASK(AGX_ADDRESS_BITS)) ?:
	      agx_of_init(agx) ?:
	      agx_fwmem_init(agx) ?:
	      agx_bootmem_init(agx);
	if (err)
		return err;

	dma_set_max_seg_size(agx->drm.dev, UINT_MAX);
	agx->status = agx_bootmem_cpu(agx, AGX_VA_STATUS);
	agx_contexts_init(&agx->contexts, agx->regions[AGX_REGION_CONTEXTS],
			  &agx->bootmem.opening_space);

	return agx_works_init(agx) ?:
	       agx_blocks_init(agx) ?:
	       agx_heaps_init(agx) ?:
	       agx_pools_init(agx) ?:
	       agx_timestamps_init(agx) ?:
	       agx_coredump_init(agx) ?:
	       agx_runtime_init(agx);
}

/* Clients can outlive this, but they reach the hardware no more. */
void agx_device_stop(struct agx_device *agx)
{
	int err;

	agx_runtime_close(agx);
	agx_coredump_flush(agx);
	err = agx_coprocessor_stop(agx);
	if (!err) {
		agx_contexts_clear(&agx->contexts);
		agx_fwmem_detach(agx);
		return;
	}

	agx_runtime_fail(agx, -EIO, "the firmware did not stop");
	agx_runtime_flush(agx);
	drm_warn(&agx->drm, "the firmware may still run, so its memory stays allocated\n");
	drm_dev_get(&agx->drm);
	kmemleak_not_leak(agx);
}

/* Lets what has been released in the background come free, before a resource is refused. */
void agx_device_flush_cleanup(struct agx_device *agx)
{
	/* The first flush can leave behind the freeing of jobs that it saw finish. */
	flush_workqueue(agx->runtime.wq);
	flush_workqueue(agx->runtime.wq);
	flush_workqueue(agx_cleanup_wq);
}

/* Returns @err. The reason appears in the log with drm.debug=2. */
int agx_refuse(struct agx_device *agx, int err, const char *reason)
{
	drm_dbg(&agx->drm, "refused: %s\n", reason);
	return err;
}
