/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_RENDER_H
#define AGX_FW_RENDER_H

#include "command.h"
#include "fragment.h"
#include "heap.h"
#include "tiler.h"

/* A render has a Work for each of the first two engines. */
#define AGX_RENDER_STAGES	2

union agx_fw_render_done {
	AGX_SIZE(0x4000);
	AGX_AT(0x00, u32 tiler_stamp);		/* firmware's */
	AGX_AT(0x40, u32 fragment_stamp);	/* firmware's */
	AGX_AT(0x80, u32 notifier_target);
};

AGX_CHECK_SIZE(union agx_fw_render_done);

/*
 * All of one render. The firmware caches the first four pages. The GPU reads
 * the pages of the two Works, which lie side by side at the slot's alias.
 */
union agx_fw_render_slot {
	AGX_SIZE(0x1c000);
	AGX_AT(0x00200, union agx_fw_notifier notifier);
	AGX_AT(0x02940, union agx_fw_tiler_work tiler);
	AGX_AT(0x04000, union agx_fw_heap_bind_item heap_bind);
	AGX_AT(0x04040, union agx_fw_wait_item tiler_waits[AGX_MAX_WAITS]);
	AGX_AT(0x06340, union agx_fw_tiler_microseq tiler_microseq);
	AGX_AT(0x09b40, union agx_fw_fragment_work fragment);
	AGX_AT(0x0c000, union agx_fw_wait_item stage_barrier);
	AGX_AT(0x0c040, union agx_fw_wait_item fragment_waits[AGX_MAX_WAITS]);
	AGX_AT(0x0d680, union agx_fw_fragment_microseq fragment_microseq);
	AGX_AT(0x10000, struct agx_fw_stage_records tiler_records);	/* firmware's */
	AGX_AT(0x14000, struct agx_fw_stage_records fragment_records);	/* firmware's */
	AGX_AT(0x18000, union agx_fw_render_done done);
};

AGX_CHECK_SIZE(union agx_fw_render_slot);

/* The lane of one stage, by its firmware address, and what the stage waits for. */
struct agx_stage_params {
	u64 lane;
	u32 event;
	struct agx_waits waits;
};

struct agx_render_params {
	const struct agx_render_command *command;
	struct agx_stage_params stages[AGX_RENDER_STAGES];
	/* Firmware addresses. */
	u64 slot;
	u64 heap;
	u64 pool;
	/* GPU addresses. */
	u64 alias;
	u64 scratch;
	/* Earlier renders on the queue. */
	u64 ordinal;
	u32 context;
	u32 heap_slot;
	u32 scene;
	/* It is the heap's first render. */
	bool binds_heap;
};

void agx_render_encode(union agx_fw_render_slot *slot, const struct agx_render_params *params);

#endif
