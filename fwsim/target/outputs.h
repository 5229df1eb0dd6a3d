/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compares what each job wrote on the Mac with what it wrote in the trace. */
#ifndef FWSIM_TARGET_OUTPUTS_H
#define FWSIM_TARGET_OUTPUTS_H

#include "target/overwrites.h"
#include "target/pace.h"
#include "target/result.h"

struct outputs *outputs_new(struct tour *tour, struct mac *mac, struct placement *placement,
                            const struct pace *pace, const struct overwrites *overwrites,
                            struct target_result *result);

/* Counts the jobs that have not been read as unfinished. */
void outputs_free(struct outputs *outputs);

/* For each of the tour's events, before it goes into the image. */
void outputs_note_event(struct outputs *outputs);

/* Whether the tour's event is a store of the host's over an output that has not been read. */
bool outputs_are_at_risk(const struct outputs *outputs);

/* Once the Mac has caught up. With `all_ended` it also reads jobs whose lane has yet to move on. */
void outputs_read(struct outputs *outputs, bool all_ended);

#endif
