// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/slab.h>

#include <drm/drm_managed.h>

#include "agx_cache.h"
#include "agx_device.h"
#include "agx_pool.h"
#include "agx_regs.h"
#include "fw/pool.h"

enum place {
	FIRMWARE,
	/* Mapped only once the firmware is ready. */
	FIRMWARE_LATE,
	DEVICE_CONTEXT,
	OPENING_CONTEXT,
	/* There too, cut into a pool's blocks. */
	OPENING_BLOCKS,
};

/*
 * The map of the driver that is proven on hardware. No pointer leads to the
 * ranges without a name, but nobody has shown that the firmware does without.
 */
static const struct row {
	u64 address;
	u32 size;
	u64 class;
	enum place place;
} rows[] = {
	{ AGX_SHARED_BASE, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE }, /* boot notifiers */
	{ AGX_SHARED_BASE + 0x10000, 0x8000, AGX_MAP_FW_SHARED, FIRMWARE }, /* boot indices */
	{ AGX_VA_STATUS, 0xc4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_VA_REGION_C, 0x4000, AGX_MAP_FW_SHARED_RO, FIRMWARE },
	{ AGX_VA_ROOT, 0x4000, AGX_MAP_FW_SHARED_RO, FIRMWARE },
	{ AGX_VA_REGION_A, 0x4000, AGX_MAP_FW_SHARED_RO, FIRMWARE },
	{ AGX_SHARED_BASE + 0x110000, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_SHARED_BASE + 0x118000, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_SHARED_BASE + 0x120000, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_VA_TILER_TABLE, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_VA_POOL_TABLE, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_VA_BOOT_STAMP, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_SHARED_BASE + 0x140000, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_VA_POOL_STATE, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE_LATE },
	{ AGX_SHARED_BASE + 0x150000, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_VA_COUNTERS, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_VA_RESUME, 0x4000, AGX_MAP_FW_SHARED_RO, FIRMWARE },
	{ AGX_SHARED_BASE + 0x1c0000, 0x10000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_SHARED_BASE + 0x300000, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_SHARED_BASE + 0x340000, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_SHARED_BASE + 0x348000, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_SHARED_BASE + 0x350000, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_SHARED_BASE + 0x358000, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_SHARED_BASE + 0x2000000, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_VA_POOL_COUNTS, 0x100000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_CACHED_BASE, 0x8000, AGX_MAP_FW_CACHED, FIRMWARE }, /* boot queue */
	{ AGX_CACHED_BASE + 0x10000, 0x8000, AGX_MAP_FW_CACHED, FIRMWARE }, /* boot ring */
	{ AGX_CACHED_BASE + 0x20000, 0x8c000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0xb0000, 0xc0000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x178000, 0x94000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x210000, 0x84000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x298000, 0xac000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x348000, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x350000, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x358000, 0x8000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x368000, 0x8000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x378000, 0xc000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x388000, 0x34000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x3c0000, 0xc4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x488000, 0x34000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x4c0000, 0x10000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_VA_BUNDLE, 0x24000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_VA_POWER_EXTRA, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x508000, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE }, /* boot context */
	{ AGX_CACHED_BASE + 0x510000, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x520000, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE }, /* boot barrier */
	{ AGX_CACHED_BASE + 0x524000, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE },
	{ AGX_VA_OPENING_POOL, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE_LATE },
	{ AGX_CACHED_BASE + 0x530000, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x588000, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x5b8000, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_VA_COMPUTE_POOL, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x5ec000, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x600000, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x678000, 0x4000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x878000, 0x10000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x890000, 0x1c000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_VA_POOLS, 0x100000, AGX_MAP_FW_CACHED, FIRMWARE },
	{ AGX_CACHED_BASE + 0x5000000, 0xc000, AGX_MAP_FW_CACHED, FIRMWARE }, /* compute stats */
	{ AGX_VA_FLUSH_CURSORS, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE_LATE },
	{ AGX_VA_FLUSH_RING, 0x4000, AGX_MAP_FW_SHARED, FIRMWARE_LATE },

	{ AGX_GPU_BASE, 0x8c000, AGX_MAP_GPU_RO, DEVICE_CONTEXT },
	{ AGX_GPU_BASE + 0x90000, 0xc0000, AGX_MAP_GPU_RO, DEVICE_CONTEXT },
	{ AGX_GPU_BASE + 0x158000, 0x94000, AGX_MAP_GPU_RO, DEVICE_CONTEXT },
	{ AGX_GPU_BASE + 0x1f0000, 0x84000, AGX_MAP_GPU_RO, DEVICE_CONTEXT },

	{ AGX_GPU_COMPUTE_MARKER, AGX_PAGE_SIZE, AGX_MAP_GPU_RW, OPENING_CONTEXT },
	{ AGX_GPU_OPENING_PAGES, AGX_OPENING_LIST_SIZE, AGX_MAP_GPU_RW, OPENING_CONTEXT },
	{ AGX_GPU_OPENING_TABLE, AGX_OPENING_TABLE_SIZE, AGX_MAP_GPU_RW, OPENING_CONTEXT },
	{ AGX_GPU_OPENING_BLOCKS, AGX_OPENING_BLOCKS * AGX_POOL_BLOCK_SIZE, 0, OPENING_BLOCKS },
	{ AGX_GPU_COMPUTE_PAGES, AGX_COMPUTE_LIST_SIZE, AGX_MAP_GPU_RW, OPENING_CONTEXT },
	{ AGX_GPU_COMPUTE_SCRATCH, AGX_BOOT_SCRATCH_SIZE, AGX_MAP_GPU_RW, OPENING_CONTEXT },
	{ AGX_GPU_COMPUTE_BLOCKS, AGX_COMPUTE_BLOCKS * AGX_POOL_BLOCK_SIZE, 0, OPENING_BLOCKS },
};

/* Firmware pages that context 0 has too. The last two replace pages of the rows. */
static const struct agx_fw_aliased_page aliases[] = {
	{ AGX_GPU_TILER_TABLE, AGX_VA_TILER_TABLE },
	{ AGX_GPU_POOL_TABLE, AGX_VA_POOL_TABLE },
	{ AGX_GPU_BASE + 0x48000, AGX_CACHED_BASE + 0x68000 },
	{ AGX_GPU_BASE + 0x140000, AGX_CACHED_BASE + 0x160000 },
};

static bool host_writes(const struct row *row)
{
	return row->place != DEVICE_CONTEXT && row->place != OPENING_BLOCKS;
}

static void bootmem_fini(struct drm_device *drm, void *data)
{
	struct agx_bootmem *bootmem = data;

	agx_space_fini(&bootmem->opening_space);
	for (int i = 0; i < ARRAY_SIZE(rows); i++)
		agx_buffer_free(&bootmem->buffers[i]);
}

/* Allocates only: the firmware starts once per boot, so whatever can fail does so first. */
int agx_bootmem_init(struct agx_device *agx)
{
	struct agx_bootmem *bootmem = &agx->bootmem;
	int err;

	bootmem->buffers = drmm_kcalloc(&agx->drm, ARRAY_SIZE(rows), sizeof(*bootmem->buffers),
					GFP_KERNEL);
	if (!bootmem->buffers)
		return -ENOMEM;

	err = agx_space_init(&bootmem->opening_space);
	for (int i = 0; !err && i < ARRAY_SIZE(rows); i++) {
		if (host_writes(&rows[i]))
			err = agx_buffer_alloc_mapped(&bootmem->buffers[i], rows[i].size);
		else
			err = agx_buffer_alloc(&bootmem->buffers[i], rows[i].size);
	}
	return drmm_add_action_or_reset(&agx->drm, bootmem_fini, bootmem) ?: err;
}

/* The kernel's view of a firmware address, or of a GPU address in the opening context. */
void *agx_bootmem_cpu(struct agx_device *agx, u64 address)
{
	for (int i = 0; i < ARRAY_SIZE(rows); i++) {
		u64 offset = address - rows[i].address;

		if (offset < rows[i].size && host_writes(&rows[i]))
			return agx->bootmem.buffers[i].cpu + offset;
	}
	return NULL;
}

void *agx_bootmem_image(struct agx_device *agx, const struct agx_boot_image *image)
{
	if (image->stage == AGX_STAGE_COLD)
		return agx->regions[AGX_REGION_HANDOFF];
	return agx_bootmem_cpu(agx, image->address);
}

static int map_row(struct agx_device *agx, const struct row *row, struct agx_buffer *buffer)
{
	struct agx_pgtable *pt = &agx->bootmem.opening_space.lower;

	if (row->place == OPENING_BLOCKS)
		return agx_pool_map_blocks(pt, row->address, buffer);

	if (row->place == DEVICE_CONTEXT)
		pt = &agx->fwmem.device_space.lower;
	else if (row->place != OPENING_CONTEXT)
		pt = &agx->fwmem.window;
	return agx_pgtable_add(pt, row->address, row->size, buffer->pages, row->class);
}

static int map_aliases(struct agx_device *agx)
{
	int err = 0;

	for (int i = 0; !err && i < ARRAY_SIZE(aliases); i++) {
		struct page *page = vmalloc_to_page(agx_bootmem_cpu(agx, aliases[i].firmware));

		err = agx_pgtable_add(&agx->fwmem.device_space.lower, aliases[i].gpu, AGX_PAGE_SIZE,
				      &page, AGX_MAP_GPU_RW);
	}
	return err;
}

static int map_device_page(struct agx_device *agx, u64 address, u64 physical, u64 class)
{
	int err = agx_pgtable_reserve(&agx->fwmem.window, address, AGX_PAGE_SIZE);

	if (!err)
		agx_pgtable_map_repeated(&agx->fwmem.window, address, AGX_PAGE_SIZE, physical,
					 class);
	return err;
}

static int map_window(struct agx_device *agx, const union agx_fw_window *window)
{
	u64 class = window->flags & AGX_WINDOW_WRITABLE ? AGX_MAP_FW_IO : AGX_MAP_FW_IO_RO;
	u64 address = ALIGN_DOWN(window->address, AGX_PAGE_SIZE);
	int err = 0;

	for (u32 page = 0; !err && page < agx_window_pages(window); page++)
		err = map_device_page(agx, address + page * AGX_PAGE_SIZE,
				      agx_window_page(window, &agx->board, page), class);
	return err;
}

static int map_registers(struct agx_device *agx)
{
	const union agx_fw_bundle *bundle = agx_bootmem_cpu(agx, AGX_VA_BUNDLE);
	u64 sgx = agx->board.sgx.base;
	int err;

	err = map_device_page(agx, AGX_VA_HOST_CURSORS, sgx + AGX_SGX_HOST_CURSORS,
			      AGX_MAP_FW_SHARED_RO) ?:
	      map_device_page(agx, AGX_VA_FW_CURSORS, sgx + AGX_SGX_FW_CURSORS, AGX_MAP_FW_SHARED);
	for (int slot = 0; !err && slot < AGX_WINDOW_SLOTS; slot++)
		err = map_window(agx, &bundle->hardware.windows[slot]);
	return err;
}

/* @stage is AGX_STAGE_INIT or AGX_STAGE_READY, and its images have been written. */
int agx_bootmem_map(struct agx_device *agx, enum agx_boot_stage stage)
{
	bool late = stage == AGX_STAGE_READY;
	int err = 0;

	guard(mutex)(&agx->fwmem.lock);
	for (int i = 0; !err && i < ARRAY_SIZE(rows); i++) {
		bool late_row = rows[i].place == FIRMWARE_LATE;

		if (late_row == late)
			err = map_row(agx, &rows[i], &agx->bootmem.buffers[i]);
	}
	if (!err && !late)
		err = map_aliases(agx) ?: map_registers(agx);

	agx_tlb_invalidate_all();
	return err;
}
