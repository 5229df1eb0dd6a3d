/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tells whether a Mac's firmware has come as far as the trace's. It follows the words that only
 * step forwards: ring cursors, stamps and the flags of the boot. It also empties the event ring,
 * whose entries depend on timing.
 */
#ifndef FWSIM_TARGET_PACE_H
#define FWSIM_TARGET_PACE_H

#include "inspect/tour.h"
#include "target/mirror.h"

struct pace *pace_new(const struct trace_image *image, struct placement *placement,
                      struct mirror *mirror);
void pace_free(struct pace *pace);

/* Once the Mac has the init data. */
void pace_attach(struct pace *pace, enum instance instance, struct abi_object root);
void pace_note_publication(struct pace *pace, const struct publication *publication);

/* Call it before the store goes into the image. */
void pace_firmware_will_store(struct pace *pace, uint64_t address, size_t size);

/* The physical address of the done cursor of the lane that it was published on; or 0. */
uint64_t pace_done_cursor(const struct pace *pace, const struct publication *publication);

/* Looks at the Mac. NULL if it has caught up; else what it has yet to do, until the next call. */
const char *pace_find_lag(struct pace *pace);

/* Gives the event ring's entries back, once the Mac has caught up. */
void pace_release_events(struct pace *pace);

/* Whether the Mac's firmware has set the flag that says that it is ready. */
bool pace_firmware_is_ready(struct pace *pace);

/* Whether all published Works were done when the Mac last caught up. */
bool pace_is_idle(const struct pace *pace);

bool pace_saw_fault(const struct pace *pace);

#endif
