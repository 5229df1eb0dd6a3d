// SPDX-License-Identifier: GPL-2.0-or-later
/* The rings from the firmware to the host. */

#include "agx_device.h"
#include "agx_events.h"
#include "agx_overflow.h"
#include "fw/pool.h"

/* There is room for more, but only these are known to be in use. */
#define DRAINED_LOG_RINGS	6

static bool read_write_cursor(struct agx_device *agx, union agx_fw_report_cursors *cursors,
			      u32 records, const char *ring, u32 *write)
{
	*write = READ_ONCE(cursors->write);
	if (*write < records)
		return true;

	agx_runtime_fail(agx, -EIO, "the %s ring has write cursor %#x", ring, *write);
	return false;
}

static void discard(struct agx_device *agx, union agx_fw_report_cursors *cursors, u32 records,
		    const char *ring)
{
	u32 write;

	if (read_write_cursor(agx, cursors, records, ring, &write) &&
	    write != READ_ONCE(cursors->read))
		WRITE_ONCE(cursors->read, write);
}

static void handle_pool_registered(struct agx_device *agx, const union agx_fw_event *event)
{
	union agx_fw_control request;

	agx_control_register_pool_encode(&request, AGX_VA_OPENING_POOL, AGX_GPU_OPENING_TABLE,
					 AGX_OPENING_BLOCKS);
	if (agx->runtime.pool_confirmed || !agx_event_confirms_pool(event, &request))
		agx_runtime_fail(agx, -EIO, "the firmware registered a pool unasked");
	agx->runtime.pool_confirmed = true;
}

/* The fault registers are left alone: reading them can hang a GPU that is powered down. */
static void handle_event(struct agx_device *agx, const union agx_fw_event *event)
{
	switch (event->type) {
	case AGX_EVENT_COMPLETION:
		/* The stamps say more. */
		break;
	case AGX_EVENT_GROW:
		agx_answer_grow(agx, &event->grow);
		break;
	case AGX_EVENT_MEMORY_LIMIT:
		agx_answer_limit(agx, &event->memory_limit);
		break;
	case AGX_EVENT_POOL_REGISTERED:
		handle_pool_registered(agx, event);
		break;
	case AGX_EVENT_FAULT:
		agx_runtime_fail(agx, -EIO, "the firmware reports a fault");
		break;
	case AGX_EVENT_TIMEOUT:
		agx_runtime_fail(agx, -EIO, "the firmware reports a timeout of event %d",
				 event->timed_out_event);
		break;
	default:
		agx_runtime_fail(agx, -EIO, "unexpected event of type %u", event->type);
	}
}

static bool needs_answer(const union agx_fw_event *event)
{
	return event->type == AGX_EVENT_GROW || event->type == AGX_EVENT_MEMORY_LIMIT;
}

static void drain_events(struct agx_device *agx)
{
	union agx_fw_report_cursors *cursors = &agx->status->event_cursors;
	u32 *read = &agx->runtime.event_cursor;
	bool answered = false;
	u32 write;

	if (!read_write_cursor(agx, cursors, AGX_EVENT_RECORDS, "event", &write) || *read == write)
		return;

	/* The records are read after the cursor that announces them. */
	rmb();
	for (; *read != write && !agx_runtime_lost(agx); *read = (*read + 1) % AGX_EVENT_RECORDS) {
		const union agx_fw_event event = agx->status->events[*read];

		/* It stays for a later pass, and the poll sees to that. */
		if (needs_answer(&event) && !agx_control_has_room(agx))
			break;
		answered |= needs_answer(&event);
		handle_event(agx, &event);
	}
	/* And before the firmware may write them again. */
	mb();
	WRITE_ONCE(cursors->read, *read);
	if (answered && !agx_runtime_lost(agx))
		agx_control_kick(agx);
}

void agx_events_drain(struct agx_device *agx)
{
	union agx_fw_status *status = agx->status;

	drain_events(agx);
	for (int i = 0; i < DRAINED_LOG_RINGS; i++)
		discard(agx, &status->log_cursors[i], AGX_LOG_RECORDS, "log");
	discard(agx, &status->trace_cursors, AGX_TRACE_RECORDS, "trace");
	discard(agx, &status->stats_cursors, AGX_STATS_RECORDS, "statistics");
}
