/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compares what two jobs wrote. */
#ifndef FWSIM_INSPECT_DIFF_OUTPUTS_H
#define FWSIM_INSPECT_DIFF_OUTPUTS_H

#include "inspect/diff/survey.h"

/* Adds at most one difference: the lowest, with the number of all bytes that differ. */
bool compare_outputs(struct comparison *comparison, struct spool *spool,
                     const struct surveyed_job *const jobs[SIDES], GError **error);

/* The first difference of two unequal stretches, with the rest of its word. NULL is no bytes. */
void add_byte_difference(struct comparison *comparison, enum aspect aspect, uint64_t address,
                         const uint8_t *const bytes[SIDES], size_t size,
                         const struct diff_place places[SIDES], const char *detail);

#endif
