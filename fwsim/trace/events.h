/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What an event says, whatever its kind. */
#ifndef FWSIM_TRACE_EVENTS_H
#define FWSIM_TRACE_EVENTS_H

#include "trace/format.h"

static inline bool event_is_host_store(const struct event *event)
{
    return event->kind == EVENT_HOST_PAGE || event->kind == EVENT_HOST_WRITE;
}

/* Whether the event stores bytes in memory, and at which physical address. */
bool trace_event_stores(const struct event *event, uint64_t *physical);

/* The number of the job that an event names, or 0. */
uint64_t event_job(const struct event *event);

/* Of an EVENT_JOB_BEGIN. */
struct job_parameters event_job_parameters(const struct event *begin);

/* The data of an EVENT_UNEXPLAINED_WRITE, into which these point. */
struct unexplained_parts {
    const char *object;
    const char *target; /* empty unless the value is a pointer */
    const uint8_t *bytes;
    size_t size;
};

/* False if the data lacks the two names. */
bool event_unexplained_parts(const struct event *event, struct unexplained_parts *parts);

#endif
