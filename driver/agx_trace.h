/* SPDX-License-Identifier: GPL-2.0-or-later */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM agx

#if !defined(AGX_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define AGX_TRACE_H

#include <linux/tracepoint.h>

#include "agx_kind.h"

/* A queue goes by the context of its hardware fences, and a job by its fence's number. */

TRACE_EVENT(agx_submit,
	    TP_PROTO(u64 queue, u64 job, u32 renders, u32 computes),
	    TP_ARGS(queue, job, renders, computes),
	    TP_STRUCT__entry(__field(u64, queue)
			     __field(u64, job)
			     __field(u32, renders)
			     __field(u32, computes)),
	    TP_fast_assign(__entry->queue = queue;
			   __entry->job = job;
			   __entry->renders = renders;
			   __entry->computes = computes;),
	    TP_printk("queue=%llu job=%llu renders=%u computes=%u", __entry->queue, __entry->job,
		      __entry->renders, __entry->computes));

TRACE_EVENT(agx_signal,
	    TP_PROTO(u64 queue, u64 job, int error),
	    TP_ARGS(queue, job, error),
	    TP_STRUCT__entry(__field(u64, queue)
			     __field(u64, job)
			     __field(int, error)),
	    TP_fast_assign(__entry->queue = queue;
			   __entry->job = job;
			   __entry->error = error;),
	    TP_printk("queue=%llu job=%llu error=%d", __entry->queue, __entry->job,
		      __entry->error));

DECLARE_EVENT_CLASS(agx_command,
		    TP_PROTO(u64 queue, enum agx_kind kind, u64 ordinal),
		    TP_ARGS(queue, kind, ordinal),
		    TP_STRUCT__entry(__field(u64, queue)
				     __field(u64, ordinal)
				     __field(bool, render)),
		    TP_fast_assign(__entry->queue = queue;
				   __entry->ordinal = ordinal;
				   __entry->render = kind == AGX_RENDER;),
		    TP_printk("queue=%llu %s=%llu", __entry->queue,
			      __entry->render ? "render" : "compute", __entry->ordinal));

DEFINE_EVENT(agx_command, agx_publish,
	     TP_PROTO(u64 queue, enum agx_kind kind, u64 ordinal),
	     TP_ARGS(queue, kind, ordinal));

DEFINE_EVENT(agx_command, agx_retire,
	     TP_PROTO(u64 queue, enum agx_kind kind, u64 ordinal),
	     TP_ARGS(queue, kind, ordinal));

DEFINE_EVENT(agx_command, agx_memory_limit,
	     TP_PROTO(u64 queue, enum agx_kind kind, u64 ordinal),
	     TP_ARGS(queue, kind, ordinal));

TRACE_EVENT(agx_heap_grow,
	    TP_PROTO(u32 heap, u32 request, u32 added, u32 blocks),
	    TP_ARGS(heap, request, added, blocks),
	    TP_STRUCT__entry(__field(u32, heap)
			     __field(u32, request)
			     __field(u32, added)
			     __field(u32, blocks)),
	    TP_fast_assign(__entry->heap = heap;
			   __entry->request = request;
			   __entry->added = added;
			   __entry->blocks = blocks;),
	    TP_printk("heap=%u request=%u added=%u blocks=%u", __entry->heap, __entry->request,
		      __entry->added, __entry->blocks));

TRACE_EVENT(agx_device_lost,
	    TP_PROTO(int error, const char *reason),
	    TP_ARGS(error, reason),
	    TP_STRUCT__entry(__field(int, error)
			     __string(reason, reason)),
	    TP_fast_assign(__entry->error = error;
			   __assign_str(reason);),
	    TP_printk("error=%d %s", __entry->error, __get_str(reason)));

#endif

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH .
#define TRACE_INCLUDE_FILE agx_trace
#include <trace/define_trace.h>
