/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the GPU tells the user: JSON lines on a chardev, or without one, text on
 * standard error
 */

#ifndef HW_AGX_REPORT_H
#define HW_AGX_REPORT_H

#include "chardev/char-fe.h"
#include "fwsim.h"

void agx_report_finding(CharBackend *chr, const struct fwsim_report *report);

/* What each unfinished job waits for; only with a chardev. */
void agx_report_waits(CharBackend *chr, struct fwsim *sim);

/* Each injected fault, and whether it has fired. */
void agx_report_faults(CharBackend *chr, const struct fwsim *sim);

/*
 * @boot is left out of the costs for each job. @error says why the recording
 * was not written, or is NULL.
 */
void agx_report_summary(CharBackend *chr, const struct fwsim_stats *stats,
                        const struct fwsim_stats *boot, const char *error);

static inline uint64_t agx_jobs_fetched(const struct fwsim_stats *stats)
{
    return stats->jobs_replayed + stats->jobs_executed + stats->jobs_retired +
           stats->jobs_unfinished;
}

#endif
