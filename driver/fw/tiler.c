// SPDX-License-Identifier: GPL-2.0-or-later

#include "initdata.h"
#include "render_parts.h"

#define STATS	(AGX_BUNDLE_VA(tiler_activity) + 4)

/* Registers whose names differ only in a last letter get the same value. */
#define REG_IDENTITY_B		0x014a1
#define REG_START		0x01740
#define REG_IDENTITY_C		0x0a349
#define REG_FIRST_SAVE_A	0x10111
#define REG_SECOND_SAVE_A	0x10119
#define REG_PPP_CONTROL		0x10121
#define REG_LAST_PIXEL		0x10129
#define REG_SAMPLE_POSITIONS	0x10139
#define REG_TILER_MODE		0x10141
#define REG_UTILE_MODE		0x10149
#define REG_LAYER_MODE		0x10169
#define REG_LAST_TILE		0x101b9
#define REG_LAUNCH_A		0x10209
#define REG_COMPLETION		0x14308
#define REG_STATUS		0x14318
#define REG_LAUNCH_C		0x14320
#define REG_SCENE_BUFFER_B	0x16c39
#define REG_HEAP_STATE_A	0x1c031
#define REG_REGIONS_A		0x1c039
#define REG_MACRO_EDGES_X	0x1c069
#define REG_MACRO_EDGES_Y	0x1c071
#define REG_LAYER_STATE_A	0x1c079
#define REG_MACRO_TILES		0x1c081
#define REG_TAILS		0x1c0a1
#define REG_TAIL_STRIDE		0x1c0a9
#define REG_REGION_STRIDE_A	0x1c0b1
#define REG_HEAP_SLOT		0x1c830
#define REG_REGION_STRIDE_B	0x1c850
#define REG_STREAM		0x1c880
#define REG_CORE_MASK_LOW	0x1c8e0
#define REG_CORE_MASK_HIGH	0x1c8e8
#define REG_SCENE_CURSOR	0x1c910
#define REG_THIRD_SAVE		0x1c950
#define REG_FIRST_SAVE_B	0x1c9b0
#define REG_SECOND_SAVE_B	0x1c9b8
#define REG_HEAP_STATE_B	0x1c9c0
#define REG_REGIONS_B		0x1c9c8
#define REG_LAYER_STATE_B	0x1c9d8
#define REG_LAYER_LIMIT		0x1c9e8
#define REG_LAUNCH_B		0x1c9f0
#define REG_IDENTITY_A		0x1ca10
#define REG_SCENE_BUFFER_A	0x1ca30

#define LAUNCH_NUMBER		0x120
#define LAYER_MODE_SINGLE	0x8000
#define LAYER_MODE_LAYERED	0xe000
#define LAYER_LIMIT_BITS	0x4fff

#define STATE_OFFSET(s, field)	agx_tiler_offset(STATE_VA(s, field))

/* Where the second, third and fourth macrotile start. */
static u64 macrotile_edges(u64 side)
{
	return (side << 18) + (2 * side << 9) + 3 * side;
}

static u64 tails(const struct agx_stage *s)
{
	return s->params->scratch + s->geometry->tails_offset;
}

/* The order matters. What the registers without a name do is not known. */
static void encode_registers(union agx_fw_register_list *list, const struct agx_stage *s)
{
	const struct agx_render_command *command = s->command;
	const struct agx_framebuffer *fb = &command->fb;
	const struct agx_render_params *p = s->params;
	const struct agx_geometry *g = s->geometry;
	const u64 layer_mode = g->layered ? LAYER_MODE_LAYERED + fb->layers - 1 : LAYER_MODE_SINGLE;
	const u64 heap_state = BIT_ULL(63) + agx_tiler_offset(agx_heap_state(s));
	const struct agx_fw_register registers[] = {
		{ 0x01748, 1 },
		{ REG_TILER_MODE, 0x200 },
		{ REG_REGIONS_A, agx_tiler_offset(p->scratch) },
		{ REG_REGIONS_B, agx_tiler_offset(p->scratch) },
		{ REG_TAILS, agx_tiler_offset(tails(s)) },
		{ REG_HEAP_STATE_A, heap_state },
		{ REG_HEAP_STATE_B, heap_state },
		{ 0x1c051, 0x003a0012006b0003 },
		{ 0x1c061, 1 },
		{ REG_UTILE_MODE, g->utile_mode },
		{ REG_SAMPLE_POSITIONS, command->sample_positions },
		{ REG_FIRST_SAVE_A, STATE_OFFSET(s, first_save) },
		{ REG_FIRST_SAVE_B, STATE_OFFSET(s, first_save) },
		{ REG_SECOND_SAVE_A, STATE_OFFSET(s, second_save) },
		{ REG_SECOND_SAVE_B, STATE_OFFSET(s, second_save) },
		{ 0x1c958, 1 },
		{ REG_THIRD_SAVE, BIT_ULL(50) + STATE_OFFSET(s, third_save) },
		{ 0x1c930, 0 },
		{ REG_STREAM, agx_tiler_offset(command->stream) },
		{ REG_LAYER_STATE_A, STATE_OFFSET(s, layers) },
		{ REG_LAYER_STATE_B, STATE_OFFSET(s, layers) },
		{ 0x10151, 0 },
		{ 0x1c199, 0 },
		{ 0x1c1a1, 0 },
		{ 0x1c1a9, 0 },
		{ 0x1c1b1, 0 },
		{ 0x1c1b9, 0 },
		{ 0x1c8f8, 0x8860 },
		{ REG_REGION_STRIDE_A, g->region_words },
		{ REG_REGION_STRIDE_B, g->region_words },
		{ 0x10131, 0x88 },
		{ REG_PPP_CONTROL, command->ppp_control },
		{ REG_LAST_PIXEL, (fb->height - 1ULL) << 16 | (fb->width - 1) },
		{ REG_LAST_TILE, g->last_tile },
		{ REG_MACRO_EDGES_X, macrotile_edges(g->macro_x) },
		{ REG_MACRO_EDGES_Y, macrotile_edges(g->macro_y) },
		{ REG_MACRO_TILES, (u64)g->macro_x * g->macro_y },
		{ REG_TAIL_STRIDE, g->tail_words },
		{ 0x10171, 0x100 },
		{ REG_LAYER_MODE, layer_mode },
		{ 0x0a309, 0 },
		{ REG_CORE_MASK_LOW, ~0ULL },
		{ REG_CORE_MASK_HIGH, ~0ULL },
		{ 0x1c898, 0 },
		{ 0x101e1, 0x1c },
		{ REG_LAYER_LIMIT, layer_mode & LAYER_LIMIT_BITS },
		{ 0x1a099, 0 },
		{ 0x1a0a1, 0 },
		{ 0x1a069, 0 },
		{ 0x1a071, 0 },
		{ 0x1a0c9, 0 },
		{ 0x1a0d1, 0 },
		{ 0x101c9, 0 },
		{ 0x0d471, 0 },
		{ 0x1a0f1, 8 },
		{ 0x10799, 0xff0000 },
		{ REG_HEAP_SLOT, p->heap_slot },
		{ REG_SCENE_BUFFER_A, agx_scene_buffer_offset(p->scene) },
		{ REG_SCENE_BUFFER_B, agx_scene_buffer_offset(p->scene) },
		{ REG_SCENE_CURSOR,
		  agx_tiler_offset(agx_scene_cursor(p->scene)) | AGX_ADDRESS_VALID },
		{ 0x0a5a1, 0xa900400020 },
		{ 0x0d419, 0x200000001 },
		{ REG_IDENTITY_A, agx_stage_identity(s) },
		{ REG_IDENTITY_B, agx_stage_identity(s) },
		{ REG_IDENTITY_C, agx_stage_identity(s) },
		{ REG_LAUNCH_A, LAUNCH_NUMBER },
		{ REG_LAUNCH_B, LAUNCH_NUMBER },
		{ REG_LAUNCH_C, LAUNCH_NUMBER },
		{ REG_COMPLETION, 4 },
		{ REG_STATUS, STATE_VA(s, tiler_status) | AGX_ADDRESS_VALID },
		{ REG_START, 1 },
	};
	u64 in_page = offsetof(union agx_fw_render_slot, tiler.registers) % AGX_PAGE_SIZE;

	agx_register_list_encode(list, p->alias + in_page, registers, ARRAY_SIZE(registers));
}

static void encode_work(union agx_fw_tiler_work *work, const struct agx_stage *s,
			const struct agx_stage *fragment)
{
	memset(work, 0, sizeof(*work));
	work->type = AGX_ITEM_TILER;
	work->serial = agx_tiler_serial(s);
	work->context = s->params->context;
	work->notifier = SLOT_VA(s, notifier);
	work->heap_slot = s->params->heap_slot;
	work->heap = HEAP_VA(s, descriptor);
	work->scene = s->scene;
	work->blank = AGX_VA_RENDER_BLANK;
	encode_registers(&work->registers, s);
	work->tails = tails(s);
	work->tail_bytes = s->geometry->tail_bytes;
	work->microseq = SLOT_VA(s, tiler_microseq);
	work->microseq_size = sizeof(union agx_fw_tiler_microseq);
	work->fragment_event = fragment->event;
	work->fragment_stamp = fragment->stamp;
	work->save_area_offset = STATE_OFFSET(s, first_save);
	agx_stage_pass_encode(&work->pass, s);
	work->ask_for_growth = 1;

	agx_stage_tail_encode(&work->tail, s, SLOT_VA(s, done.tiler_stamp),
			      SLOT_VA(s, tiler_records));
	work->tail.user_destinations = s->command->tiler_times;
	work->tail.unk_8f = 0xdaa000;
}

static void encode_start(union agx_fw_op_start_tiler *op, const struct agx_stage *s)
{
	op->op = AGX_OP_START_TILER;
	op->registers = SLOT_VA(s, tiler.registers);
	op->heap = HEAP_VA(s, descriptor);
	op->scene = s->scene;
	op->stats = STATS;
	op->record = s->lane;
	op->flag = SLOT_VA(s, tiler.flag);
	op->context = s->params->context;
	op->tiler_serial = agx_tiler_serial(s);
	op->heap_slot = s->params->heap_slot;
	op->job_state = SLOT_VA(s, tiler.job_state);
	op->work_area = SLOT_VA(s, tiler.tail.work_area);
	op->work_id = s->work_id;
	op->launch.pool = s->params->pool;
	op->launch.status_page = STATE_VA(s, tiler_page);
	op->launch.unk_28 = 1;
	op->launch.event = s->event;
}

static void encode_finish(union agx_fw_op_finish_tiler *op, const struct agx_stage *s)
{
	op->op = AGX_OP_FINISH_TILER;
	op->scene = s->scene;
	op->heap = HEAP_VA(s, descriptor);
	op->stats = STATS;
	op->record = s->lane;
	op->flag = SLOT_VA(s, tiler.flag);
	op->context = s->params->context;
	op->job_state = SLOT_VA(s, tiler.job_state);
	op->work_id = s->work_id;
	op->lane_stamp = s->lane_stamp;
	op->stamp = s->stamp;
	op->restart.launch = SLOT_VA(s, tiler_microseq.start.launch);
	op->restart.offset = -(s32)offsetof(union agx_fw_tiler_microseq, finish);
	op->restart.preemption_times = SLOT_VA(s, tiler.tail.preemption_times);
	op->restart.unk_15 = 1;
}

void agx_tiler_encode(union agx_fw_render_slot *slot, const struct agx_stage *stage,
		      const struct agx_stage *fragment)
{
	union agx_fw_tiler_microseq *seq = &slot->tiler_microseq;

	encode_work(&slot->tiler, stage, fragment);
	memset(seq, 0, sizeof(*seq));
	encode_start(&seq->start, stage);
	agx_stage_run_encode(&seq->run, stage, SLOT_VA(stage, tiler.pass),
			     SLOT_VA(stage, tiler.tail), stage->command->tiler_times);
	encode_finish(&seq->finish, stage);
	seq->end = AGX_OP_END;
}
