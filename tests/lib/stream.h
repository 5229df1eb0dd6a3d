/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Compute streams in the memory of a machine, for the drivers of both chips. */
#ifndef TESTS_STREAM_H
#define TESTS_STREAM_H

#include "lib/machine.h"

#define STREAM_END_WORD UINT32_C(0x40000000)

/* Maps a stream that only ends, and returns its address. */
uint64_t stream_map_empty(struct machine *machine, unsigned context);
/* The address of the word that ends a stream, which must have no links. */
uint64_t stream_last_word(struct machine *machine, unsigned context, uint64_t stream);

#endif
