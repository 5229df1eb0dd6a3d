// SPDX-License-Identifier: GPL-2.0-or-later

#include "initdata.h"
#include "render_parts.h"

#define STATS	(AGX_BUNDLE_VA(fragment_activity) + 8)

/* Registers whose names differ only in a last letter get the same value. */
#define REG_IDENTITY_B				0x01499
#define REG_START				0x01731
#define REG_IDENTITY_C				0x0a341
#define REG_UTILE_MODE				0x10009
#define REG_SAMPLE_POSITIONS			0x10019
#define REG_TILE_MODE				0x10039
#define REG_TILEBUFFER				0x10051
#define REG_MACRO_SIZE_A			0x100b1
#define REG_LAST_TILE				0x100d9
#define REG_LAUNCH_A				0x10211
#define REG_LAUNCH_B				0x10420
#define REG_COMPLETION				0x14048
#define REG_STATUS				0x14080
#define REG_ISP_CONTROL				0x15021
#define REG_AUXILIARY_CONFIG			0x15049
#define REG_DEPTH_BIASES			0x15101
#define REG_SCISSORS				0x15109
#define REG_MERGE_LIMIT_X			0x15131
#define REG_MERGE_LIMIT_Y			0x15139
#define REG_FRAMEBUFFER_SIZE			0x15211
#define REG_DEPTH_CLEAR				0x15301
#define REG_STENCIL_CLEAR			0x15309
#define REG_OCCLUSION_RESULTS			0x15311
#define REG_ZLS_CONTROL				0x15319
#define REG_ZLS_PIXELS				0x15321
#define REG_DEPTH_LOAD				0x15329
#define REG_DEPTH_STORE				0x15331
#define REG_STENCIL_LOAD			0x15339
#define REG_STENCIL_STORE			0x15341
#define REG_ZLS_CONFIG				0x15349
#define REG_BACKGROUND_RESOURCES		0x15369
#define REG_BACKGROUND				0x15371
#define REG_END_OF_TILE_RESOURCES		0x15379
#define REG_END_OF_TILE				0x15381
#define REG_DEPTH_METADATA_LOAD			0x153c1
#define REG_DEPTH_METADATA_STORE		0x153c9
#define REG_STENCIL_METADATA_LOAD		0x153d1
#define REG_STENCIL_METADATA_STORE		0x153d9
#define REG_DEPTH_LOAD_STRIDE			0x15401
#define REG_STENCIL_LOAD_STRIDE			0x15409
#define REG_DEPTH_METADATA_LOAD_STRIDE		0x15411
#define REG_STENCIL_METADATA_LOAD_STRIDE	0x15419
#define REG_DEPTH_STORE_STRIDE			0x15421
#define REG_STENCIL_STORE_STRIDE		0x15429
#define REG_DEPTH_METADATA_STORE_STRIDE		0x15431
#define REG_STENCIL_METADATA_STORE_STRIDE	0x15439
#define REG_MACRO_SIZE_B			0x16030
#define REG_LAYER_STATE				0x16060
#define REG_TILE_DISPATCH			0x16068
#define REG_AUXILIARY_B				0x16090
#define REG_HEAP_STATE				0x16098
#define REG_IDENTITY_A				0x160e0
#define REG_REGIONS				0x16429
#define REG_REGION_STRIDE			0x16431
#define REG_TILE_ORIGIN				0x16451
#define REG_AUXILIARY_A				0x16461
#define REG_HEAP_SLOT				0x1c838
#define REG_SCENE_BUFFER			0x1ca28

#define LAUNCH_NUMBER		0x121
#define ZLS_CONFIG		0x04040404
#define AUXILIARY_CONFIG	0x100000
#define BACKGROUND_RESOURCES	0xffff800000000000ULL
#define STENCIL_CLEAR_FLAGS	0x300
#define STENCIL_CLEAR_VALUE	0xff

#define TILE_MODE_BASE		0x280
#define TILE_MODE_LAYERED	BIT(0)
#define TILE_MODE_EMPTY_TILES	BIT(16)

#define ISP_BASE		0xc000
#define ISP_FEW_PRIMITIVES	BIT(0)
#define ISP_INTEGER_DEPTH_BIAS	BIT(18)

#define TILEBUFFER_BANK_UNITS	32
#define TILEBUFFER_UNIT_BITS	0x3f

#define DISPATCH_BASE		(BIT_ULL(37) | 0x3717f)
#define UTILE_MODE_SIDES	0xf000ULL

static u32 tile_mode(const struct agx_stage *s)
{
	return TILE_MODE_BASE | (s->geometry->layered ? TILE_MODE_LAYERED : 0) |
	       (s->command->process_empty_tiles ? TILE_MODE_EMPTY_TILES : 0);
}

static u32 isp_control(const struct agx_render_command *command)
{
	return ISP_BASE | (command->few_primitives ? ISP_FEW_PRIMITIVES : 0) |
	       (command->integer_depth_bias ? ISP_INTEGER_DEPTH_BIAS : 0);
}

/* 64 and 128 units both leave the low field 0. */
static u32 tilebuffer(const struct agx_stage *s)
{
	u32 units = s->geometry->tilebuffer_units, samples = s->command->fb.samples, banks = 1;

	while (units > banks * TILEBUFFER_BANK_UNITS)
		banks *= 2;
	return (units & TILEBUFFER_UNIT_BITS) | (samples == 1 ? 0 : samples * banks << 16);
}

static u64 tile_dispatch(const struct agx_geometry *g)
{
	return DISPATCH_BASE | (u64)g->layered << 32 | (g->utile_mode & UTILE_MODE_SIDES) << 28 |
	       (g->tiles_x - 1ULL) << 44 | (g->tiles_y - 1ULL) << 53;
}

static u64 framebuffer_size(const struct agx_framebuffer *fb)
{
	return (u64)fb->height << 32 | fb->width;
}

static struct agx_fw_background background(struct agx_tile_program program)
{
	return (struct agx_fw_background){
		.resources = program.usc ? BACKGROUND_RESOURCES + program.resources : 0,
		.address = program.usc ? AGX_GPU_SHADER_BASE + program.usc : 0,
	};
}

static void encode_end_of_tile(union agx_fw_end_of_tile *field, struct agx_tile_program program)
{
	field->resources = program.resources;
	field->address = AGX_GPU_SHADER_BASE + program.usc;
}

static struct agx_fw_zls_buffer zls_buffer(const struct agx_zls_buffer *zls)
{
	return (struct agx_fw_zls_buffer){
		.load = zls->base,
		.stride = zls->stride,
		.metadata_stride = zls->metadata_stride,
		.store = zls->base,
		.partial = zls->base,
		.metadata = zls->metadata,
	};
}

static void encode_partial(union agx_fw_partial_render *partial, const struct agx_stage *s)
{
	const struct agx_render_command *command = s->command;

	partial->depth_biases = command->depth_biases;
	partial->scissors = command->scissors;
	partial->occlusion_results = command->occlusion_results;
	partial->background = background(command->background);
	partial->partial_background = background(command->partial_background);
	partial->zls_control = command->zls_control;
	partial->zls_config = ZLS_CONFIG;
	partial->depth = zls_buffer(&command->depth);
	partial->stencil = zls_buffer(&command->stencil);
	partial->tilebuffer = tilebuffer(s);
	partial->isp_control = isp_control(command);
	partial->framebuffer_size = framebuffer_size(&command->fb);
	partial->auxiliary_config = AUXILIARY_CONFIG;
	partial->tile_mode = tile_mode(s);
	encode_end_of_tile(&partial->end_of_tile, command->end_of_tile);
	encode_end_of_tile(&partial->partial_end_of_tile, command->partial_end_of_tile);
	partial->depth_clear = command->depth_clear;
	partial->stencil_clear = STENCIL_CLEAR_FLAGS |
				 (command->stencil_clear & STENCIL_CLEAR_VALUE);
	partial->sample_size = command->fb.sample_size;
	partial->zls_pixels = command->zls_pixels;
}

/* The order matters. What the registers without a name do is not known. */
static void encode_registers(union agx_fw_register_list *list, const struct agx_stage *s)
{
	const struct agx_render_command *command = s->command;
	const struct agx_zls_buffer *depth = &command->depth, *stencil = &command->stencil;
	const struct agx_render_params *p = s->params;
	const struct agx_geometry *g = s->geometry;
	const struct agx_fw_register registers[] = {
		{ 0x01739, 1 },
		{ REG_UTILE_MODE, g->utile_mode },
		{ REG_END_OF_TILE_RESOURCES, command->end_of_tile.resources },
		{ REG_END_OF_TILE, AGX_GPU_SHADER_BASE + command->end_of_tile.usc },
		{ REG_BACKGROUND_RESOURCES, background(command->background).resources },
		{ REG_BACKGROUND, background(command->background).address },
		{ REG_MERGE_LIMIT_X, command->merge_limit_x },
		{ REG_MERGE_LIMIT_Y, command->merge_limit_y },
		{ 0x100a1, 0 },
		{ 0x15069, 0 },
		{ 0x15071, 0 },
		{ 0x16058, 0 },
		{ REG_SAMPLE_POSITIONS, command->sample_positions },
		{ REG_MACRO_SIZE_A, g->macro_size },
		{ REG_MACRO_SIZE_B, g->macro_size },
		{ REG_LAST_TILE, g->last_tile },
		{ 0x0a301, 0 },
		{ 0x10791, 0xff0200 },
		{ REG_HEAP_STATE, agx_heap_state(s) },
		{ REG_SCISSORS, command->scissors },
		{ REG_DEPTH_BIASES, command->depth_biases },
		{ REG_ISP_CONTROL, isp_control(command) },
		{ REG_FRAMEBUFFER_SIZE, framebuffer_size(&command->fb) },
		{ REG_AUXILIARY_CONFIG, AUXILIARY_CONFIG },
		{ REG_TILEBUFFER, tilebuffer(s) },
		{ REG_ZLS_PIXELS, command->zls_pixels },
		{ REG_DEPTH_CLEAR, command->depth_clear },
		{ REG_STENCIL_CLEAR, STENCIL_CLEAR_FLAGS | command->stencil_clear },
		{ REG_OCCLUSION_RESULTS, command->occlusion_results },
		{ REG_ZLS_CONTROL, command->zls_control },
		{ REG_ZLS_CONFIG, ZLS_CONFIG },
		{ 0x15351, 0 },
		{ REG_DEPTH_LOAD, depth->base },
		{ REG_DEPTH_STORE, depth->base },
		{ REG_STENCIL_LOAD, stencil->base },
		{ REG_STENCIL_STORE, stencil->base },
		{ 0x15231, 0 },
		{ 0x15221, 0 },
		{ 0x15239, 0 },
		{ 0x15229, 0 },
		{ REG_DEPTH_LOAD_STRIDE, depth->stride },
		{ REG_DEPTH_STORE_STRIDE, depth->stride },
		{ REG_STENCIL_LOAD_STRIDE, stencil->stride },
		{ REG_STENCIL_STORE_STRIDE, stencil->stride },
		{ REG_DEPTH_METADATA_LOAD, depth->metadata },
		{ REG_DEPTH_METADATA_LOAD_STRIDE, depth->metadata_stride },
		{ REG_DEPTH_METADATA_STORE, depth->metadata },
		{ REG_DEPTH_METADATA_STORE_STRIDE, depth->metadata_stride },
		{ REG_STENCIL_METADATA_LOAD, stencil->metadata },
		{ REG_STENCIL_METADATA_LOAD_STRIDE, stencil->metadata_stride },
		{ REG_STENCIL_METADATA_STORE, stencil->metadata },
		{ REG_STENCIL_METADATA_STORE_STRIDE, stencil->metadata_stride },
		{ REG_REGIONS, p->scratch },
		{ REG_LAYER_STATE, STATE_VA(s, layers) },
		{ REG_REGION_STRIDE, g->region_words * sizeof(u32) << 24 },
		{ REG_TILE_MODE, tile_mode(s) },
		{ 0x16020, 0 },
		{ REG_TILE_ORIGIN, 0 },
		{ 0x15359, 0 },
		{ 0x100b8, 0x8860 },
		{ REG_AUXILIARY_A, STATE_VA(s, auxiliary_framebuffer) },
		{ REG_AUXILIARY_B, STATE_VA(s, auxiliary_framebuffer) },
		{ 0x101e9, 0x1c },
		{ 0x160a8, 0 },
		{ REG_TILE_DISPATCH, tile_dispatch(g) },
		{ 0x1a0a9, 0 },
		{ 0x1a0b1, 0 },
		{ 0x1a079, 0 },
		{ 0x1a081, 0 },
		{ 0x1a0d9, 0 },
		{ 0x1a0e1, 0 },
		{ 0x101c1, 0 },
		{ 0x0d469, 0 },
		{ 0x1a0f9, 8 },
		{ 0x0a5a9, 0xd500400020 },
		{ 0x0d429, 0x200000001 },
		{ REG_IDENTITY_A, agx_stage_identity(s) },
		{ REG_IDENTITY_B, agx_stage_identity(s) },
		{ REG_IDENTITY_C, agx_stage_identity(s) },
		{ REG_HEAP_SLOT, p->heap_slot },
		{ REG_SCENE_BUFFER, agx_scene_buffer_offset(p->scene) },
		{ REG_LAUNCH_A, LAUNCH_NUMBER },
		{ REG_LAUNCH_B, LAUNCH_NUMBER },
		{ REG_COMPLETION, 4 },
		{ REG_STATUS, STATE_VA(s, fragment_status) | AGX_ADDRESS_VALID },
		{ REG_START, 1 },
		{ REG_START, 1 },
	};
	u64 in_page = offsetof(union agx_fw_render_slot, fragment.registers) % AGX_PAGE_SIZE;

	agx_register_list_encode(list, p->alias + AGX_PAGE_SIZE + in_page, registers,
				 ARRAY_SIZE(registers));
}

static void encode_header(union agx_fw_fragment_work *work, const struct agx_stage *s)
{
	const struct agx_render_command *command = s->command;

	work->type = AGX_ITEM_FRAGMENT;
	work->serial = agx_tiler_serial(s) - 1;
	work->context = s->params->context;
	work->microseq = SLOT_VA(s, fragment_microseq);
	work->microseq_size = sizeof(union agx_fw_fragment_microseq);
	work->notifier = SLOT_VA(s, notifier);
	work->heap = HEAP_VA(s, descriptor);
	work->scene = s->scene;
	work->blank = AGX_VA_RENDER_BLANK;
	work->regions = s->params->scratch;
	work->sample_positions = command->sample_positions;
	work->samples = command->fb.samples;
	work->macro_size = s->geometry->macro_size;
	work->merge_limit_x = command->merge_limit_x ?: agx_default_merge_limit(command->fb.width);
	work->merge_limit_y = command->merge_limit_y ?: agx_default_merge_limit(command->fb.height);
	work->tiles = (u64)s->geometry->tiles_x * s->geometry->tiles_y;
}

static void encode_work(union agx_fw_fragment_work *work, const struct agx_stage *s)
{
	memset(work, 0, sizeof(*work));
	encode_header(work, s);
	encode_registers(&work->registers, s);
	work->unk_680[0] = 0x008c020001dddc00;
	work->unk_680[1] = 0x00000a0001de1800;
	work->unk_680[2] = 0x008c020200029800;
	work->unk_680[3] = 0x0000220200039520;
	encode_partial(&work->partial, s);
	agx_stage_pass_encode(&work->pass, s);
	work->process_empty_tiles = s->command->process_empty_tiles;
	work->unk_ba8 = 1;
	work->multisampled = s->command->fb.samples > 1;

	agx_stage_tail_encode(&work->tail, s, SLOT_VA(s, done.fragment_stamp),
			      SLOT_VA(s, fragment_records));
	work->tail.flush = 1;
	work->tail.internal_destinations.end = AGX_FIELD_VA(s->lane, agx_fw_lane, end_time);
	work->tail.user_destinations = s->command->fragment_times;
	work->tail.unk_8f = 0x113a000;
	work->unk_c84 = 1;
}

static void encode_start(union agx_fw_op_start_fragment *op, const struct agx_stage *s)
{
	op->op = AGX_OP_START_FRAGMENT;
	op->registers = SLOT_VA(s, fragment.registers);
	op->scene = s->scene;
	op->stats = STATS;
	op->busy = SLOT_VA(s, fragment.busy);
	op->overflows = AGX_FIELD_VA(s->scene, agx_fw_scene, overflows);
	op->flags[0] = SLOT_VA(s, fragment.flags[0]);
	op->flags[1] = SLOT_VA(s, fragment.flags[1]);
	op->record = s->lane;
	op->work = SLOT_VA(s, fragment);
	op->context = s->params->context;
	op->tiler_serial = agx_tiler_serial(s);
	op->heap_slot = s->params->heap_slot;
	op->job_state = SLOT_VA(s, fragment.job_state);
	op->work_area = SLOT_VA(s, fragment.tail.work_area);
	op->work_id = s->work_id;
	op->launch.pool = s->params->pool;
	op->launch.status_page = STATE_VA(s, fragment_page);
	op->launch.event = s->event;
	op->launch.unk_34 = 1;
}

static void encode_finish(union agx_fw_op_finish_fragment *op, const struct agx_stage *s)
{
	op->op = AGX_OP_FINISH_FRAGMENT;
	op->work_id = s->work_id;
	op->lane_stamp = s->lane_stamp;
	op->stamp = s->stamp;
	op->scene = s->scene;
	op->heap = HEAP_VA(s, descriptor);
	op->unk_2c = 1;
	op->stats = STATS;
	op->flags[0] = SLOT_VA(s, fragment.flags[0]);
	op->flags[1] = SLOT_VA(s, fragment.flags[1]);
	op->busy = SLOT_VA(s, fragment.busy);
	op->record = s->lane;
	op->work = SLOT_VA(s, fragment);
	op->context = s->params->context;
	op->job_state = SLOT_VA(s, fragment.job_state);
	op->restart.launch = SLOT_VA(s, fragment_microseq.start.launch);
	op->restart.offset = -(s32)offsetof(union agx_fw_fragment_microseq, finish);
	op->restart.preemption_times = SLOT_VA(s, fragment.tail.preemption_times);
	op->restart.unk_15 = 1;
	op->unk_b1 = 0x1101;
}

void agx_fragment_encode(union agx_fw_render_slot *slot, const struct agx_stage *stage)
{
	union agx_fw_fragment_microseq *seq = &slot->fragment_microseq;

	encode_work(&slot->fragment, stage);
	memset(seq, 0, sizeof(*seq));
	encode_start(&seq->start, stage);
	agx_stage_run_encode(&seq->run, stage, SLOT_VA(stage, fragment.pass),
			     SLOT_VA(stage, fragment.tail), stage->command->fragment_times);
	encode_finish(&seq->finish, stage);
	seq->end = AGX_OP_END;
}
