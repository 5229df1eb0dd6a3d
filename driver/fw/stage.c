// SPDX-License-Identifier: GPL-2.0-or-later

#include "render_parts.h"

/* The proven driver writes these at the end of a list, but does not count them. */
#define UNCOUNTED_REGISTERS	6

void agx_register_list_encode(union agx_fw_register_list *list, u64 gpu_address,
			      const struct agx_fw_register *registers, size_t count)
{
	memcpy(list->entries, registers, count * sizeof(*registers));
	list->entries_gpu = gpu_address;
	list->count = count - UNCOUNTED_REGISTERS;
	list->size = list->count * sizeof(*registers);
}

void agx_stage_pass_encode(union agx_fw_stage_pass *pass, const struct agx_stage *stage)
{
	pass->id = AGX_PASS_ID;
	pass->unk_0c = U32_MAX;
	pass->sampler_heap = stage->command->sampler_heap;
	pass->sampler_count = stage->command->sampler_count;
	pass->sampler_limit = agx_sampler_limit(stage->command->sampler_count);
}

/* @host_stamp and @records are firmware addresses. */
void agx_stage_tail_encode(union agx_fw_stage_tail *tail, const struct agx_stage *stage,
			   u64 host_stamp, u64 records)
{
	tail->host_stamp = host_stamp;
	tail->lane_stamp = stage->lane_stamp;
	tail->stamp = stage->stamp;
	tail->event = stage->event;
	tail->work_id = stage->work_id;
	tail->last_layer = stage->command->fb.layers - 1;
	tail->pool = stage->params->pool;
	tail->pool_prepared = 1;
	tail->status_record =
		records + offsetof(struct agx_fw_stage_records, records[stage->geometry->layered]);
	tail->unk_9f = 1;
}

/* @pass and @tail are the firmware addresses of those parts of the stage's Work. */
void agx_stage_run_encode(union agx_fw_timed_run *run, const struct agx_stage *stage, u64 pass,
			  u64 tail, struct agx_fw_time_pair user_destinations)
{
	bool wanted = agx_times_wanted(user_destinations);
	const struct agx_timed_work work = {
		.time_note = AGX_FIELD_VA(tail, agx_fw_stage_tail, time_note),
		.second_time_note = AGX_FIELD_VA(tail, agx_fw_stage_tail, second_time_note),
		.internal_pair = AGX_FIELD_VA(tail, agx_fw_stage_tail, internal_destinations),
		.user_pair = wanted ? AGX_FIELD_VA(tail, agx_fw_stage_tail, user_destinations) : 0,
		.unknown_word = AGX_FIELD_VA(pass, agx_fw_stage_pass, unk_00),
		.record = stage->lane,
		.work_id = stage->work_id,
	};

	agx_timed_run_encode(run, &work);
}
