// SPDX-License-Identifier: GPL-2.0-or-later

#include "microseq.h"

static void encode_timestamp(union agx_fw_op_timestamp *op, const struct agx_timed_work *work,
			     u32 opcode, size_t offset_in_pair)
{
	op->op = opcode;
	op->time_note = work->time_note;
	op->internal_pair = work->internal_pair;
	op->internal_destination = work->internal_pair + offset_in_pair;
	op->record = work->record;
	op->user_pair = work->user_pair;
	op->second_time_note = work->second_time_note;
	op->unk_34 = work->unknown_word;
	op->work_id = work->work_id;
}

/* Takes zeroed memory. */
void agx_timed_run_encode(union agx_fw_timed_run *run, const struct agx_timed_work *work)
{
	encode_timestamp(&run->start_time, work, AGX_OP_START_TIMESTAMP,
			 offsetof(struct agx_fw_time_pair, start));
	run->wait = AGX_OP_WAIT_IDLE;
	encode_timestamp(&run->end_time, work, AGX_OP_END_TIMESTAMP,
			 offsetof(struct agx_fw_time_pair, end));
}
