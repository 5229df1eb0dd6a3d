/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pairs the members of two lists with their nearest counterparts, wherever those stand. */
#ifndef FWSIM_INSPECT_DIFF_PAIRING_H
#define FWSIM_INSPECT_DIFF_PAIRING_H

#include "inspect/diff/comparison.h"

/* Named as for jobs. */
enum likeness {
    ALL_THE_SAME,
    SAME_INPUTS,
    SAME_PARAMETERS,
    SAME_KIND,
    LIKENESSES,
};

/* The first member of each element. */
struct pairable {
    uint64_t likeness[LIKENESSES]; /* hashes of less and less of it */
    struct pairable *partner;
};

/* Of equally alike members, those at the same index go together, and then the rest in order. */
void pair_lists(GPtrArray *const lists[SIDES]);

#endif
