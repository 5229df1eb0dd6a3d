/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_SCRATCH_H
#define AGX_SCRATCH_H

#include <linux/sizes.h>

#include <drm/drm_mm.h>

#include "agx_buffer.h"

struct agx_vm;

/* What a VM keeps beyond its renders' bare needs, and what its heap leaves free for that. */
#define AGX_SCRATCH_BUDGET	SZ_32M

/**
 * struct agx_scratch - The GPU's working memory for one render at a time
 * @link: In its VM's list, which has the latest chosen last
 * @node: Its addresses, in the VM's arena
 * @buffer: Its pages. One size means one layout, so only equal sizes share.
 * @users: Commands that have chosen it
 * @busy: One of them is unretired; the runtime's lock protects this
 *
 * Publishing must not allocate, so each render chooses its block when it is
 * submitted. Renders that share one take turns.
 */
struct agx_scratch {
	struct list_head link;
	struct drm_mm_node node;
	struct agx_buffer buffer;
	atomic_t users;
	bool busy;
};

/* A VM's blocks, under its lock. */
struct agx_scratches {
	struct list_head list;
	unsigned int count;
	u64 size;
};

struct agx_scratch *agx_scratch_get(struct agx_vm *vm, u64 size);
void agx_scratch_put(struct agx_scratch *scratch);
void agx_scratch_begin(struct agx_scratch *scratch);
void agx_scratches_fini(struct agx_vm *vm);

#endif
