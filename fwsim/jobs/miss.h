/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef FWSIM_JOBS_MISS_H
#define FWSIM_JOBS_MISS_H

#include "jobs/matcher.h"

/* Names the recorded job that is nearest to one that matched none, and their first difference. */
char *explain_miss(const struct core *core, const struct recording *recording,
                   const struct live_job *live);

#endif
