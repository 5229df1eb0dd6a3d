/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/standpoint.h"

bool trace_find_job(struct trace_reader *trace, uint64_t number, struct tour_job *job,
                    GError **error)
{
    g_autoptr(Tour) tour = tour_new(trace, true);

    job->number = 0;
    while (tour_next(tour)) {
        if (tour->job && tour->job->number == number) {
            *job = *tour->job;
            if (job->end_event) {
                break;
            }
        }
    }
    if (!job->end_event) {
        job->end_ns = tour->event.time_ns;
    }
    return tour_check(tour, error) && (job->number || fail_for_missing_job(trace, number, error));
}

struct standpoint *standpoint_reach(struct trace_reader *trace, struct when when, uint64_t job,
                                    GError **error)
{
    struct standpoint *standpoint = g_new0(struct standpoint, 1);
    struct tour *tour = standpoint->tour = tour_new(trace, true);
    bool has_passed = false;

    if (when.kind == WHEN_DEFAULT && job) {
        when = (struct when){WHEN_JOB_BEGINS, job};
    }
    while (!has_passed && tour_next(tour)) {
        has_passed = when_has_passed(&when, tour);
        if (!has_passed) {
            standpoint->event = tour->number;
            standpoint->time_ns = tour->event.time_ns;
        }
        if (tour->event.kind == EVENT_JOB_BEGIN && tour->job->number == job) {
            standpoint->job = *tour->job;
        }
    }
    const bool reached =
        tour_check(tour, error) && (has_passed || when_check_at_end(when, tour, error)) &&
        (standpoint->job.number == job || trace_find_job(trace, job, &standpoint->job, error));
    if (!reached) {
        standpoint_free(standpoint);
        return NULL;
    }
    return standpoint;
}

void standpoint_free(struct standpoint *standpoint)
{
    tour_free(standpoint->tour);
    g_free(standpoint);
}
