/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_IMAGES_H
#define AGX_FW_IMAGES_H

#include "initdata.h"

/* The start-up queue runs once, in the highest class, and is never released. */
#define AGX_BOOT_ENGINE		AGX_ENGINE_FRAGMENT
#define AGX_BOOT_CLASS		0
#define AGX_BOOT_ITEMS		2
/* Start, start and register pool. The first is in the ring before the init message. */
#define AGX_BOOT_RECORDS	3

/* When an image is written. */
enum agx_boot_stage {
	/* Before the coprocessor runs. */
	AGX_STAGE_COLD,
	/* Before the init message. */
	AGX_STAGE_INIT,
	/* Once the firmware is ready. */
	AGX_STAGE_READY,
	/* With the opening control records published, before their doorbell. */
	AGX_STAGE_OPEN,
	/* Once they have run. */
	AGX_STAGE_QUEUE,
};

/**
 * struct agx_boot_image - Something that the host writes during boot
 * @name: Also its file in debugfs
 * @stage: When
 * @address: A firmware address; a GPU address in the opening context; or 0 for the handoff page
 * @size: In bytes
 * @encode: Writes it over what earlier stages left, and touches nothing else
 */
struct agx_boot_image {
	const char *name;
	enum agx_boot_stage stage;
	u64 address;
	u32 size;
	void (*encode)(void *image, const struct agx_board *board);
};

/* Ends with an entry that has no name. */
extern const struct agx_boot_image agx_boot_images[];

#endif
