// SPDX-License-Identifier: GPL-2.0-or-later

#include <linux/cleanup.h>
#include <linux/io.h>

#include "agx_cache.h"
#include "agx_context.h"

#define FIRST_CLIENT_SLOT	1
#define ROOT_VALID		BIT_ULL(0)

/* The proven driver prefers slot 1 for compute, and 9 for renders. */
#define RENDER_PREFERENCE	8
#define CLIENT_SLOTS		(AGX_CONTEXT_SLOTS - FIRST_CLIENT_SLOT)

/* @space is zero. It needs agx_space_fini() even after a failure. */
int agx_space_init(struct agx_space *space)
{
	space->slot = AGX_NO_CONTEXT;
	space->upper = agx_table_alloc();
	return agx_pgtable_init(&space->lower) ?: (space->upper ? 0 : -ENOMEM);
}

/* @space is in no slot. */
void agx_space_fini(struct agx_space *space)
{
	agx_pgtable_fini(&space->lower);
	agx_table_free(space->upper);
}

void agx_contexts_init(struct agx_contexts *contexts, u64 *table, struct agx_space *opening)
{
	spin_lock_init(&contexts->lock);
	contexts->table = table;
	contexts->opening = opening;
}

static void write_slot(struct agx_contexts *contexts, int slot, u64 lower, u64 upper)
{
	u64 *roots = &contexts->table[2 * slot];

	WRITE_ONCE(roots[0], lower);
	WRITE_ONCE(roots[1], upper);
	agx_cache_clean(roots, 2 * sizeof(*roots));
	agx_tlb_invalidate_context(slot);
}

static u64 root_entry(u64 *root, int slot)
{
	return virt_to_phys(root) | (u64)slot << AGX_ASID_SHIFT;
}

static void vacate(struct agx_contexts *contexts, int slot)
{
	struct agx_space *space = contexts->spaces[slot];

	if (!space)
		return;

	write_slot(contexts, slot, root_entry(space->lower.root, slot),
		   root_entry(space->upper, slot));
	space->slot = AGX_NO_CONTEXT;
	contexts->spaces[slot] = NULL;
}

static void occupy(struct agx_contexts *contexts, int slot, struct agx_space *space)
{
	vacate(contexts, slot);
	write_slot(contexts, slot, root_entry(space->lower.root, slot) | ROOT_VALID,
		   root_entry(space->upper, slot) | ROOT_VALID);
	space->slot = slot;
	contexts->spaces[slot] = space;
}

/* The firmware has stopped. */
void agx_contexts_clear(struct agx_contexts *contexts)
{
	guard(spinlock)(&contexts->lock);
	for (int slot = 0; slot < AGX_CONTEXT_SLOTS; slot++)
		vacate(contexts, slot);
}

void agx_context_bind(struct agx_contexts *contexts, struct agx_space *space, int slot)
{
	guard(spinlock)(&contexts->lock);
	occupy(contexts, slot, space);
}

/* All of the space's Works have retired. */
void agx_context_unbind(struct agx_contexts *contexts, struct agx_space *space)
{
	guard(spinlock)(&contexts->lock);
	if (space->slot != AGX_NO_CONTEXT)
		vacate(contexts, space->slot);
}

/* Displacing an idle client costs it a change of slot later, so that comes last. */
static int choose_slot(struct agx_contexts *contexts, enum agx_kind kind)
{
	int preference = kind == AGX_RENDER ? RENDER_PREFERENCE : 0;
	int idle = -EBUSY;

	for (int i = 0; i < CLIENT_SLOTS; i++) {
		int slot = FIRST_CLIENT_SLOT + (preference + i) % CLIENT_SLOTS;
		struct agx_space *holder = contexts->spaces[slot];

		if (!holder || holder == contexts->opening)
			return slot;
		if (idle < 0 && !holder->works)
			idle = slot;
	}
	return idle;
}

/* Returns the slot that holds @space until agx_context_put(), or -EBUSY. */
int agx_context_get(struct agx_contexts *contexts, struct agx_space *space, enum agx_kind kind)
{
	guard(spinlock)(&contexts->lock);
	if (space->slot == AGX_NO_CONTEXT) {
		int slot = choose_slot(contexts, kind);

		if (slot < 0)
			return slot;
		occupy(contexts, slot, space);
	}
	space->works++;
	return space->slot;
}

void agx_context_put(struct agx_contexts *contexts, struct agx_space *space)
{
	guard(spinlock)(&contexts->lock);
	space->works--;
}

/* After any change to the space's tables, additions too. */
void agx_context_invalidate(struct agx_contexts *contexts, struct agx_space *space)
{
	guard(spinlock)(&contexts->lock);
	if (space->slot != AGX_NO_CONTEXT)
		agx_tlb_invalidate_context(space->slot);
}
