// SPDX-License-Identifier: GPL-2.0-or-later

#include "render_parts.h"

static struct agx_stage describe_stage(const struct agx_render_params *params,
				       const struct agx_geometry *geometry, enum agx_engine engine)
{
	const struct agx_stage_params *own = &params->stages[engine];

	return (struct agx_stage){
		.params = params,
		.command = params->command,
		.geometry = geometry,
		.state = params->scratch + geometry->state_offset,
		.scene = AGX_FIELD_VA(params->heap, agx_fw_heap, scenes[params->scene]),
		.lane = own->lane,
		.lane_stamp = AGX_FIELD_VA(own->lane, agx_fw_lane, stamp),
		.stamp = agx_stamp_value(engine, params->ordinal),
		.event = own->event,
		.work_id = engine == AGX_ENGINE_TILER ? AGX_TILER_WORK_ID : AGX_FRAGMENT_WORK_ID,
	};
}

static void encode_heap_bind(union agx_fw_heap_bind_item *item, const struct agx_stage *tiler)
{
	memset(item, 0, sizeof(*item));
	item->type = AGX_ITEM_HEAP_BIND;
	item->context = tiler->params->context;
	item->slot = tiler->params->heap_slot;
	item->blocks = AGX_HEAP_FIRST_BLOCKS;
	item->descriptor = HEAP_VA(tiler, descriptor);
	item->own_stamp = tiler->stamp;
}

/* The firmware schedules partial renders only past a barrier of this strength. */
static void encode_stage_barrier(union agx_fw_wait_item *item, const struct agx_stage *tiler,
				 const struct agx_stage *fragment)
{
	const struct agx_wait wait = { tiler->lane_stamp, tiler->stamp, tiler->event };

	agx_wait_item_encode(item, &wait, fragment->stamp, fragment->work_id, AGX_WAIT_ENDED);
}

/* @slot is zero, or its last render has retired. The command has been checked. */
void agx_render_encode(union agx_fw_render_slot *slot, const struct agx_render_params *params)
{
	const struct agx_geometry geometry = agx_geometry_of(&params->command->fb);
	const struct agx_stage tiler = describe_stage(params, &geometry, AGX_ENGINE_TILER);
	const struct agx_stage fragment = describe_stage(params, &geometry, AGX_ENGINE_FRAGMENT);

	agx_notifier_encode(&slot->notifier, SLOT_VA(&tiler, done.notifier_target), fragment.stamp,
			    params->context);
	slot->done.tiler_stamp = tiler.stamp - AGX_STAMP_STEP;
	slot->done.fragment_stamp = fragment.stamp - AGX_STAMP_STEP;
	slot->done.notifier_target = AGX_RENDER_STAGES;

	agx_barriers_encode(slot->tiler_waits, &params->stages[AGX_ENGINE_TILER].waits, tiler.stamp,
			    tiler.work_id);
	if (params->binds_heap)
		encode_heap_bind(&slot->heap_bind, &tiler);
	agx_tiler_encode(slot, &tiler, &fragment);

	agx_barriers_encode(slot->fragment_waits, &params->stages[AGX_ENGINE_FRAGMENT].waits,
			    fragment.stamp, fragment.work_id);
	encode_stage_barrier(&slot->stage_barrier, &tiler, &fragment);
	agx_fragment_encode(slot, &fragment);
}
