/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_CONTEXT_H
#define AGX_CONTEXT_H

#include <linux/spinlock.h>

#include "agx_kind.h"
#include "agx_pgtable.h"

#define AGX_CONTEXT_SLOTS	64
#define AGX_DEVICE_CONTEXT	0
#define AGX_NO_CONTEXT		(-1)

/**
 * struct agx_space - An address space of the GPU
 * @lower: Its mappings
 * @upper: An empty table, so that the GPU sees nothing of the firmware's half
 * @slot: The context slot that holds it, or AGX_NO_CONTEXT
 * @works: Unretired commands that name the slot
 */
struct agx_space {
	struct agx_pgtable lower;
	u64 *upper;
	int slot;
	unsigned int works;
};

/**
 * struct agx_contexts - The table through which a Work's slot number selects a space
 * @lock: Protects this, and every space's slot and works
 * @table: Two roots per slot
 * @spaces: By slot
 * @opening: The space that boot used, which any client may displace
 */
struct agx_contexts {
	spinlock_t lock; /* see above */
	u64 *table;
	struct agx_space *spaces[AGX_CONTEXT_SLOTS];
	struct agx_space *opening;
};

int agx_space_init(struct agx_space *space);
void agx_space_fini(struct agx_space *space);

void agx_contexts_init(struct agx_contexts *contexts, u64 *table, struct agx_space *opening);
void agx_contexts_clear(struct agx_contexts *contexts);
void agx_context_bind(struct agx_contexts *contexts, struct agx_space *space, int slot);
void agx_context_unbind(struct agx_contexts *contexts, struct agx_space *space);
int agx_context_get(struct agx_contexts *contexts, struct agx_space *space, enum agx_kind kind);
void agx_context_put(struct agx_contexts *contexts, struct agx_space *space);
void agx_context_invalidate(struct agx_contexts *contexts, struct agx_space *space);

#endif
