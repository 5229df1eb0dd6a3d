// SPDX-License-Identifier: GPL-2.0-or-later

#include "compute.h"

#define SLOT_VA(p, field)	AGX_FIELD_VA((p)->slot, agx_fw_compute_slot, field)
#define ALIAS_VA(p, field)	AGX_FIELD_VA((p)->alias, agx_fw_compute_slot, field)
#define SCRATCH_VA(p, field)	AGX_FIELD_VA((p)->scratch, agx_fw_compute_scratch, field)

#define REG_IDENTITY_B		0x014a9
#define REG_IDENTITY_C		0x0a351
#define REG_STREAM		0x1a420
#define REG_ENGINE_CONFIG	0x1a440
#define REG_SAVE_WORD(n)	(0x1a4d0 + 8 * (n))
#define REG_SAVE_AREA		0x1a510
#define REG_IDENTITY_A		0x1a540

#define ENGINE_CONFIG		0x154024201ULL
#define NO_SAMPLERS		0xffffffff

/* With a weaker barrier, a Work misses the writes of the one before it. */
#define STREAM_FULL_BARRIER	0x600fffff
#define STREAM_JUMP		0x20000000

static u32 stamp_value(const struct agx_compute_params *p)
{
	return agx_stamp_value(AGX_ENGINE_COMPUTE, p->ordinal);
}

static u32 work_id(const struct agx_compute_params *p)
{
	return (u32)p->serial;
}

/* The order matters. What the registers without a name do is not known. */
static void encode_registers(union agx_fw_compute_work *work, const struct agx_compute_params *p)
{
	const u64 identity = (u64)p->context << 32 | 1;
	const struct agx_fw_register registers[] = {
		{ REG_SAVE_AREA, ALIAS_VA(p, save_area) },
		{ REG_STREAM, ALIAS_VA(p, entry) },
		{ REG_SAVE_WORD(0), ALIAS_VA(p, save_area.words[0]) },
		{ REG_SAVE_WORD(1), ALIAS_VA(p, save_area.words[1]) },
		{ REG_SAVE_WORD(2), ALIAS_VA(p, save_area.words[2]) },
		{ REG_SAVE_WORD(3), ALIAS_VA(p, save_area.words[3]) },
		{ REG_ENGINE_CONFIG, ENGINE_CONFIG },
		{ 0x1a458, 0x10c08ae0 },
		{ 0x101d9, 0x1c },
		{ 0x1a089, 0 },
		{ 0x1a091, 0 },
		{ 0x1a059, 0 },
		{ 0x1a061, 0 },
		{ 0x1a0b9, 0 },
		{ 0x1a0c1, 0 },
		{ 0x101d1, 0 },
		{ 0x0d479, 0 },
		{ 0x1a0e9, 8 },
		{ 0x107a1, 0xff0000 },
		{ 0x0a599, 0x20000400020 },
		{ 0x0d411, 0x200000001 },
		{ REG_IDENTITY_A, identity },
		{ REG_IDENTITY_B, identity },
		{ REG_IDENTITY_C, identity },
	};

	static_assert(sizeof(registers) == sizeof(work->registers));
	memcpy(work->registers, registers, sizeof(registers));
	work->registers_gpu = ALIAS_VA(p, work.registers);
	work->register_count = ARRAY_SIZE(registers);
	work->register_bytes = sizeof(registers);
}

static void encode_work(union agx_fw_compute_work *work, const struct agx_compute_params *p)
{
	u32 samplers = p->command.sampler_count;

	memset(work, 0, sizeof(*work));
	work->type = AGX_ITEM_COMPUTE;
	work->serial = p->serial;
	work->context = p->context;
	work->notifier = SLOT_VA(p, notifier);
	encode_registers(work, p);
	work->microseq = SLOT_VA(p, microseq);
	work->microseq_size = sizeof(union agx_fw_compute_microseq);
	work->save_area = ALIAS_VA(p, save_area);
	work->stream_last_word = p->command.stream_end - sizeof(u32);
	work->engine_config = ENGINE_CONFIG;
	work->identity_high = p->context;
	work->sampler_heap = samplers ? p->command.sampler_heap : NO_SAMPLERS;
	work->sampler_count = samplers;
	work->sampler_limit = agx_sampler_limit(samplers);
	work->host_stamp = SLOT_VA(p, host_stamp);
	work->lane_stamp = p->lane_stamp;
	work->stamp = stamp_value(p);
	work->event = p->event;
	work->flush = 1;
	work->work_id = work_id(p);
	work->ordinal = p->ordinal;
	work->internal_destinations.start = SLOT_VA(p, internal_times.start);
	work->internal_destinations.end = SLOT_VA(p, internal_times.end);
	work->pool = p->pool;
	work->pool_prepared = 1;
	work->unk_874 = 0x21b00;
	work->unk_87c = 0x11700;
	work->unk_88b = 1;
}

static void encode_start(union agx_fw_op_start_compute *op, const struct agx_compute_params *p)
{
	op->op = AGX_OP_START_COMPUTE;
	op->registers = SLOT_VA(p, work.registers);
	op->stats = p->stats;
	op->record = p->record;
	op->context = p->context;
	op->unk_30 = 1;
	op->notifier_tag = work_id(p);
	op->job_state = SLOT_VA(p, work.job_state);
	op->work_id = work_id(p);
	op->pool = p->pool;
	op->status = SCRATCH_VA(p, status);
	op->scratch[0] = SCRATCH_VA(p, part_0);
	op->scratch[1] = SCRATCH_VA(p, part_1);
	op->scratch[2] = SCRATCH_VA(p, part_2);
	op->scratch[3] = SCRATCH_VA(p, part_3);
	op->flag = SLOT_VA(p, work.flag);
	op->serial = work_id(p);
	op->event = p->event;
}

static void encode_run(union agx_fw_timed_run *run, const struct agx_compute_params *p)
{
	const struct agx_timed_work work = {
		.time_note = SLOT_VA(p, work.time_note),
		.second_time_note = SLOT_VA(p, work.second_time_note),
		.internal_pair = SLOT_VA(p, work.internal_destinations),
		.user_pair = SLOT_VA(p, user_destinations),
		.unknown_word = SLOT_VA(p, work.unk_7dc),
		.record = p->record,
		.work_id = work_id(p),
	};

	agx_timed_run_encode(run, &work);
}

static void encode_finish(union agx_fw_op_finish_compute *op, const struct agx_compute_params *p)
{
	op->op = AGX_OP_FINISH_COMPUTE;
	op->stats = p->stats;
	op->record = p->record;
	op->context = p->context;
	op->job_state = SLOT_VA(p, work.job_state);
	op->work_id = work_id(p);
	op->lane_stamp = p->lane_stamp;
	op->stamp = stamp_value(p);
	op->pool_block = SLOT_VA(p, microseq.start.pool);
	op->restart_offset = -(s32)offsetof(union agx_fw_compute_microseq, finish);
	op->flag = SLOT_VA(p, work.flag);
	op->preemption_times = SLOT_VA(p, work.preemption_times);
}

static void encode_microseq(union agx_fw_compute_microseq *seq, const struct agx_compute_params *p)
{
	memset(seq, 0, sizeof(*seq));
	encode_start(&seq->start, p);
	encode_run(&seq->run, p);
	encode_finish(&seq->finish, p);
	seq->end = AGX_OP_END;
}

/* @slot is zero, or its last Work has retired. */
void agx_compute_encode(union agx_fw_compute_slot *slot, const struct agx_compute_params *params)
{
	const struct agx_compute_command *command = &params->command;
	u32 stamp = stamp_value(params), id = work_id(params);

	memset(&slot->save_area, 0, sizeof(slot->save_area));
	encode_work(&slot->work, params);
	slot->entry.barrier = STREAM_FULL_BARRIER;
	slot->entry.jump_high = STREAM_JUMP + (u32)(command->stream >> 32);
	slot->entry.jump_low = (u32)command->stream;
	slot->user_destinations = command->times;
	encode_microseq(&slot->microseq, params);
	agx_notifier_encode(&slot->notifier, SLOT_VA(params, notifier_target), id, params->context);
	slot->notifier_target = 1;
	slot->host_stamp = stamp - AGX_STAMP_STEP;
	agx_barriers_encode(slot->waits, &params->waits, stamp, id);
}
