/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One pass over a trace that keeps what its events add up to: memory, the init data's place, what
 * the host has published, and the jobs that are running. It holds nothing of jobs that have ended.
 */
#ifndef FWSIM_INSPECT_TOUR_H
#define FWSIM_INSPECT_TOUR_H

#include "gpu/image/descriptor.h"
#include "inspect/publication.h"

struct time_span {
    uint64_t start_ns;
    uint64_t end_ns;
};

struct tour_job {
    uint64_t number;
    uint64_t context;
    struct job_parameters parameters;
    /* By engine. Its subject's type is ABI_NONE if unused, and its serial 0 if it was not seen. */
    struct publication works[ENGINE_COUNT];
    uint64_t begin_event;
    uint64_t begin_ns;
    uint64_t bytes_read;
    uint64_t bytes_written;
    bool has_image;
    uint8_t image[IMAGE_DESCRIPTOR_SIZE]; /* the first that it stored */

    uint64_t end_event; /* 0 until then */
    uint64_t end_ns;    /* for a job that never ends, the trace's */
    enum job_source source;
    enum job_outcome outcome;
    uint64_t duration_ns;
    struct tiler_use tiler;
    bool is_coarse; /* its inputs are all that was bound, and its outputs all that changed */
};

/* All members are for reading. */
typedef struct tour {
    struct trace_reader *trace;
    const struct chip *chip;

    struct event event;
    struct trace_extent bytes;
    uint64_t number;           /* of the event, from 1 */
    struct trace_image *image; /* before the event; empty unless the tour has memory */
    struct tour_job *job;      /* that the event belongs to, or NULL */
    GArray *published;         /* struct publication: what the event announces */
    struct abi_object roots[INSTANCE_COUNT]; /* ABI_NONE until they are known */
    GQueue running;                          /* struct tour_job, in the order of their beginning */

    struct tour_state *state;
} Tour;

/* Without memory it is quicker, and sees no publications. */
struct tour *tour_new(struct trace_reader *trace, bool with_memory);
void tour_free(struct tour *tour);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tour, tour_free)

/* False at the end, where the last event's number and time remain, and at an error. */
bool tour_next(struct tour *tour);
bool tour_check(const struct tour *tour, GError **error);

/* The bytes that the event stores or carries; zeros after an error. They last until any fetch. */
const uint8_t *tour_bytes(struct tour *tour);

/* Fails, in words for the user, if the trace is a log. `purpose` completes "so it has no ...". */
bool trace_needs_memory(const struct trace_reader *trace, const char *purpose, GError **error);

/* False if the driver's recorder began after the init message, or could see no messages. */
bool trace_shows_boot(const struct trace_header *header);

static inline bool tour_job_is_render(const struct tour_job *job)
{
    return job->parameters.command.engine != ENGINE_COMPUTE;
}

/* False if it did not run on that engine. */
bool tour_job_span(const struct tour_job *job, enum engine engine, struct time_span *span);

/* The latest of its publications; NULL if none was seen. */
const struct publication *tour_job_publication(const struct tour_job *job);

/* "executed", "hung", "unfinished" and so on. */
const char *tour_job_result(const struct tour_job *job);
const char *job_result_name(uint64_t source, uint64_t outcome);

#endif
