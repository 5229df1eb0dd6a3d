/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The device's side of the feed. */
#ifndef TESTS_FEED_WRITER_H
#define TESTS_FEED_WRITER_H

#include "fwsim.h"

#include <stdio.h>

/* The pixel at x, y is x, y, job and 255, each modulo 256. The time is 40 ms for each job. */
void feed_write_frame(FILE *stream, uint64_t job, uint32_t width, uint32_t height);

void feed_write_activity(FILE *stream, uint64_t time_ns, const struct fwsim_stats *stats);

#endif
