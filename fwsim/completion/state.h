/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of a completion share. */
#ifndef FWSIM_COMPLETION_STATE_H
#define FWSIM_COMPLETION_STATE_H

#include <inttypes.h>

#include "completion/atlas.h"
#include "completion/completion.h"
#include "jobs/job.h"

/* A job, from its first Work to its end. */
struct flight {
    uint64_t job;
    struct abi_object works[ENGINE_COUNT];
    uint64_t queue_records[ENGINE_COUNT];
    uint64_t heap_blocks;
    GArray *bindings;     /* struct fwsim_range */
    GArray *heap_steps;   /* struct event */
    struct atlas *atlas;  /* once it has begun */
    const char *unusable; /* why, or NULL */
};

struct completion {
    const struct trace_header *header;
    struct trace_writer *writer;
    const struct completion_observer *observer;
    struct trace_image *image;
    uint64_t now_ns;

    enum anchor boot_step;
    bool booting;
    struct atlas *boot_atlas; /* or NULL, until it is needed */
    GHashTable *flights;      /* by job */
    bool lost_records;        /* since the last job ended */
    struct rerun *rerun;
};

static inline void completion_emit(const struct completion *completion, struct event event,
                                   const void *bytes, size_t size)
{
    event.time_ns = completion->now_ns;
    trace_write_bytes(completion->writer, &event, bytes, size);
}

/* authors.c. Writes a change that the recorder saw after a wake-up, before the image takes it. */
void write_by_authors(struct completion *completion, uint64_t physical, const uint8_t *bytes,
                      size_t size);

/* rerun.c: executes the one job that has the GPU to itself, on memory as it was at its start. */
struct rerun *rerun_new(struct completion *completion);
void rerun_free(struct rerun *rerun);
/* Writes the job's beginning. It becomes the one, unless it is or turns out to be unusable. */
void rerun_begin(struct rerun *rerun, struct flight *flight, const struct event *begin);
/* Before each store. True if the job may have made it, so that it is written at the job's end. */
bool rerun_holds_store(struct rerun *rerun, uint64_t physical);
/* Both write all that was held. The first also writes the job's inputs, outputs and end. */
void rerun_end(struct rerun *rerun, const struct event *end);
void rerun_give_up(struct rerun *rerun, const char *cause);

/* completion.c */
void completion_grade(const struct completion *completion, uint64_t job, enum job_grade grade,
                      const char *cause);

#endif
