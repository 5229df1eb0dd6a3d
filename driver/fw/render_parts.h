/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_RENDER_PARTS_H
#define AGX_FW_RENDER_PARTS_H

/* Between the encoders of a render. */

#include "render.h"

/* macOS gives each render new identifiers. Constants work too. */
#define AGX_PASS_ID		0x08009f52ULL
#define AGX_TILER_WORK_ID	0x0900a6bb
#define AGX_FRAGMENT_WORK_ID	0x0900a6ba

/* Some registers take an address with its lowest bit set. */
#define AGX_ADDRESS_VALID	BIT_ULL(0)

#define SLOT_VA(s, field)	AGX_FIELD_VA((s)->params->slot, agx_fw_render_slot, field)
#define HEAP_VA(s, field)	AGX_FIELD_VA((s)->params->heap, agx_fw_heap, field)
#define STATE_VA(s, field)	AGX_FIELD_VA((s)->state, agx_fw_render_state, field)

/* One stage of the render that is being encoded. @state is a GPU address, the rest firmware's. */
struct agx_stage {
	const struct agx_render_params *params;
	const struct agx_render_command *command;
	const struct agx_geometry *geometry;
	u64 state;
	u64 scene;
	u64 lane;
	u64 lane_stamp;
	u32 stamp;
	u32 event;
	u32 work_id;
};

static inline u64 agx_tiler_serial(const struct agx_stage *stage)
{
	return 2 * stage->params->ordinal + 1;
}

static inline u64 agx_stage_identity(const struct agx_stage *stage)
{
	return AGX_PASS_ID << 32 | stage->work_id;
}

static inline u64 agx_heap_state(const struct agx_stage *stage)
{
	return stage->geometry->layered ? STATE_VA(stage, layered_heap) : STATE_VA(stage, layers);
}

void agx_register_list_encode(union agx_fw_register_list *list, u64 gpu_address,
			      const struct agx_fw_register *registers, size_t count);
void agx_stage_pass_encode(union agx_fw_stage_pass *pass, const struct agx_stage *stage);
void agx_stage_tail_encode(union agx_fw_stage_tail *tail, const struct agx_stage *stage,
			   u64 host_stamp, u64 records);
void agx_stage_run_encode(union agx_fw_timed_run *run, const struct agx_stage *stage, u64 pass,
			  u64 tail, struct agx_fw_time_pair user_destinations);

void agx_tiler_encode(union agx_fw_render_slot *slot, const struct agx_stage *stage,
		      const struct agx_stage *fragment);
void agx_fragment_encode(union agx_fw_render_slot *slot, const struct agx_stage *stage);

#endif
