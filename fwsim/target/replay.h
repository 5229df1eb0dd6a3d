/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Plays the host's side of a trace at a Mac that runs m1n1. See docs/m1n1.md. */
#ifndef FWSIM_TARGET_REPLAY_H
#define FWSIM_TARGET_REPLAY_H

#include "target/mac.h"
#include "target/result.h"
#include "trace/reader.h"

typedef void target_progress_fn(const struct target_result *result);

/* Fails unless the Mac, once identified, has the trace's chip and firmware build. */
bool target_fits(const struct mac *mac, const struct trace_reader *trace, GError **error);

/* For a recording of what comes back. Only what a Mac answers is `hardware`. */
struct trace_header target_trace_header(const struct mac *mac, const struct trace_reader *trace);

/* Fails for a bad trace or a broken link. A Mac that does not follow is a result. */
bool target_replay(struct mac *mac, struct trace_reader *trace, target_progress_fn *progress,
                   struct target_result *result, GError **error);

#endif
