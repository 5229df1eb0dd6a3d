/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A moment of a trace, as a user names it. */
#ifndef FWSIM_INSPECT_WHEN_H
#define FWSIM_INSPECT_WHEN_H

#include "inspect/tour.h"

enum when_kind {
    WHEN_DEFAULT, /* the beginning of the chosen job, or else the end of the trace */
    WHEN_END,
    WHEN_EVENT,
    WHEN_TIME,
    WHEN_INIT,
    WHEN_READY,
    WHEN_JOB_BEGINS,
    WHEN_JOB_ENDS,
};

struct when {
    enum when_kind kind;
    uint64_t value;
};

/* A NULL `text` gives WHEN_DEFAULT. `option` is for errors. */
bool when_parse(const char *option, const char *text, struct when *when, GError **error);

/* Whether it lies before the tour's event. Once met, a named moment becomes an event or a time. */
bool when_has_passed(struct when *when, const struct tour *tour);

/* For a moment that a whole tour has not passed: fails unless it is the tour's end. */
bool when_check_at_end(struct when when, const struct tour *tour, GError **error);

/* Always false. */
bool fail_for_missing_job(const struct trace_reader *trace, uint64_t job, GError **error);

#endif
