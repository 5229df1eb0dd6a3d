/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Divides a trace into units, and copies it without some of them. */
#ifndef FWSIM_PLAY_CUT_H
#define FWSIM_PLAY_CUT_H

#include "trace/reader.h"
#include "trace/writer.h"

enum grain {
    GRAIN_KINDS,  /* a few classes of events that seldom matter, each as a whole */
    GRAIN_ALL,    /* each event */
    GRAIN_ACTS,   /* all but the host's stores: a message with its accesses, a job, an event */
    GRAIN_PAGES,  /* all the host's stores to one page */
    GRAIN_STORES, /* each of the host's stores */
    GRAIN_BLOCKS, /* each block of a store that is not zero; dropping it makes it so */
};

/* Units are numbered from 0, in the order in which the trace first has them. */
struct cut {
    enum grain grain;
    uint32_t block_size;
    bool keeps_jobs;     /* no job is a unit */
    GByteArray *dropped; /* not 0 for each unit that is; a copy lengthens it to all units */
    GArray *pages;       /* optional: a copy by GRAIN_PAGES appends each unit's address */
};

/* The header that the copy is to have: it no longer claims to see what was dropped. */
struct trace_header cut_header(const struct trace_reader *trace, const struct cut *cut);

/* With no writer, it only finds the units. */
bool cut_copy(struct trace_reader *trace, struct cut *cut, struct trace_writer *writer,
              GError **error);

#endif
