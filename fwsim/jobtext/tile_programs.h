/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the programs that clear, load and store the colour attachments of a `pass`. */
#ifndef FWSIM_JOBTEXT_TILE_PROGRAMS_H
#define FWSIM_JOBTEXT_TILE_PROGRAMS_H

#include "jobtext/loader.h"

enum {
    MAX_ATTACHMENTS = 8
};

enum aspect {
    ASPECT_COLOUR,
    ASPECT_DEPTH,
    ASPECT_STENCIL,
};

struct attachments {
    const struct surface *colour[MAX_ATTACHMENTS];
    unsigned first_word[MAX_ATTACHMENTS + 1];
    unsigned count;
    const struct surface *depth, *stencil;
    const struct image *shape; /* the first of them all */
    unsigned loads;            /* a bit for each enum aspect */
};

/* Both return the USC offset of the launch program. Without `loads`, it reads the option `clear`.
 */
uint32_t place_background(struct loader *loader, const struct attachments *all, bool loads);
uint32_t place_end_of_tile(struct loader *loader, const struct attachments *all);

#endif
