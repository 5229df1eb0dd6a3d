/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The state of things at one moment of a trace. */
#ifndef FWSIM_INSPECT_STANDPOINT_H
#define FWSIM_INSPECT_STANDPOINT_H

#include "inspect/when.h"

typedef struct standpoint {
    struct tour *tour; /* its image and roots are those of the moment */
    uint64_t event;    /* the last that has happened */
    uint64_t time_ns;
    struct tour_job job; /* as it began; its number is 0 if none was chosen */
} Standpoint;

/* Fails if the trace has no such moment, or no such job. `job` may be 0. */
struct standpoint *standpoint_reach(struct trace_reader *trace, struct when when, uint64_t job,
                                    GError **error);
void standpoint_free(struct standpoint *standpoint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Standpoint, standpoint_free)

/* The job as it ended, or as the trace's end left it. */
bool trace_find_job(struct trace_reader *trace, uint64_t number, struct tour_job *job,
                    GError **error);

#endif
