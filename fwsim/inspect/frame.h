/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The picture that a render left. */
#ifndef FWSIM_INSPECT_FRAME_H
#define FWSIM_INSPECT_FRAME_H

#include "gpu/image/picture.h"
#include "inspect/tour.h"

/* At the event that ends tour->job. The caller clears the picture, if there is one. */
bool tour_read_frame(const struct tour *tour, struct picture *picture);

#endif
