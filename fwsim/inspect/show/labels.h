/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Which structure lies at a physical address, by the init data and the publications so far. */
#ifndef FWSIM_INSPECT_SHOW_LABELS_H
#define FWSIM_INSPECT_SHOW_LABELS_H

#include "inspect/tour.h"

struct labels;

struct labels *labels_new(void);
void labels_free(struct labels *labels);

/* Give it every event of a tour with memory. */
void labels_follow(struct labels *labels, const struct tour *tour);

/* As "index-block.done_cursor", or "*compute-work.host_stamp". False if nothing is known. */
bool labels_append(const struct labels *labels, const struct chip *chip, uint64_t physical,
                   GString *text);

#endif
