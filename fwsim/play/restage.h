/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Rewrites a memory image so that a firmware that has only just booted finds one job in it. */
#ifndef FWSIM_PLAY_RESTAGE_H
#define FWSIM_PLAY_RESTAGE_H

#include "inspect/tour.h"

/* The item that bound a heap, as it was when it was published. */
struct heap_binding {
    uint64_t heap;
    struct abi_object item;
    GBytes *bytes;
};

/* A channel's write cursor, and what the host is to store in it. */
struct cursor_move {
    uint64_t physical;
    uint32_t value;
};

struct restaging {
    struct trace_image *image;  /* as the job began; it is rewritten */
    struct trace_image *booted; /* as the boot left it */
    const struct abi_object *roots;
    const struct tour_job *job;
    const struct heap_binding *binding; /* of a render's heap; or NULL */
    bool forbids_growth;

    /* Results. */
    struct cursor_move moves[2];
    unsigned move_count;
    uint64_t doorbell;
};

/* Zeros where it cannot be read. */
GBytes *restage_copy_object(const struct trace_image *image, struct abi_object object);

/* Undoes what an earlier firmware left in those of its fields that must start with a value. */
void restage_starting_values(struct trace_image *image, struct abi_object object);

/* The error is the cause alone. */
bool restage_job(struct restaging *restaging, GError **error);

/* The move that would take back all that a work channel holds. False if there is no channel. */
bool restage_empty_channel(const struct trace_image *image, struct abi_object root, unsigned index,
                           struct cursor_move *move);

#endif
