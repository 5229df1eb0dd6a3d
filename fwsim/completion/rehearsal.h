/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs a recorded job on the executor, in scratch memory, to see what it reads and writes. */
#ifndef FWSIM_COMPLETION_REHEARSAL_H
#define FWSIM_COMPLETION_REHEARSAL_H

#include "completion/state.h"

struct rehearsal {
    /* What rehearsal_run() found. */
    GArray *footprint; /* struct event: inputs, dropped stores and outputs, without their bytes */
    GByteArray *images;
    struct ram *scratch; /* as the job left it */
    char *failure;       /* why the executor did not finish it, or NULL */

    const struct completion *completion;
    struct core core;
    struct job_runner *runner;
    const struct flight *flight;
    struct job *job;
    bool is_render;
    struct event end;
};

/* `fill` gives each page as it was when the job began. */
struct rehearsal *rehearsal_new(const struct completion *completion, ram_fill_fn *fill,
                                void *context);
void rehearsal_free(struct rehearsal *rehearsal);

/* Writes the job's beginning, with all its parameters. False if its Works cannot be read. */
bool rehearsal_begin(struct rehearsal *rehearsal, const struct flight *flight,
                     const struct event *begin);
void rehearsal_run(struct rehearsal *rehearsal);

/* Of a render that took so long: the executor's figures, as far as the heap's steps allow them. */
struct tiler_use rehearsal_tiler_use(const struct rehearsal *rehearsal, uint64_t duration_ns);

/* Forgets the job. */
void rehearsal_clear(struct rehearsal *rehearsal);

#endif
