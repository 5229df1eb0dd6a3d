/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "trace/events.h"

bool trace_event_stores(const struct event *event, uint64_t *physical)
{
    switch (event->kind) {
    case EVENT_HOST_PAGE:
    case EVENT_HOST_WRITE:
    case EVENT_FIRMWARE_WRITE:
        *physical = event->memory.address;
        return true;
    case EVENT_JOB_OUTPUT:
        *physical = event->output.physical;
        return *physical != 0;
    default:
        return false;
    }
}

uint64_t event_job(const struct event *event)
{
    if (event->kind == EVENT_FAULT_FIRED) {
        return event->fault.job;
    }
    if (event->kind == EVENT_REPORT) {
        return event->report.job;
    }
    if (event->kind == EVENT_UNEXPLAINED_WRITE) {
        return event->unexplained.job;
    }
    /* Each of these kinds starts with the job's number. */
    return event->kind >= EVENT_JOB_BEGIN && event->kind <= EVENT_HEAP ? event->words[0] : 0;
}

struct job_parameters event_job_parameters(const struct event *begin)
{
    struct job_parameters parameters = {.command = begin->begin.command};
    memcpy(parameters.pass, begin->data, MIN(begin->size, sizeof(parameters.pass)));
    return parameters;
}

bool event_unexplained_parts(const struct event *event, struct unexplained_parts *parts)
{
    *parts = (struct unexplained_parts){.bytes = event->data, .size = event->size};
    parts->object = trace_take_text(&parts->bytes, &parts->size);
    parts->target = trace_take_text(&parts->bytes, &parts->size);
    return parts->target != NULL;
}
