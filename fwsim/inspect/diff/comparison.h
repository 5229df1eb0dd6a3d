/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What comparing two traces found. */
#ifndef FWSIM_INSPECT_DIFF_COMPARISON_H
#define FWSIM_INSPECT_DIFF_COMPARISON_H

#include "trace/reader.h"

enum {
    SIDES = 2,
    DISTINCT_DIFFERENCE_LIMIT = 10000, /* of each aspect; further ones are only counted */
};

enum aspect {
    ASPECT_REGISTERS,
    ASPECT_MESSAGES,
    ASPECT_MAPPINGS,
    ASPECT_STRUCTURES,
    ASPECT_JOBS,
    ASPECT_INPUTS,
    ASPECT_OUTPUTS,
    ASPECT_UNEXPLAINED,
    ASPECT_REPORTS,
    ASPECT_COUNT,
};

struct diff_options {
    uint64_t ignored;     /* a bit for each enum aspect */
    bool strict;          /* addresses, the driver's choices, polls and doorbells count too */
    uint64_t jobs[SIDES]; /* compare only these; the second may be 0 for the first's match */
};

/* Either may be 0. */
struct diff_place {
    uint64_t job;
    uint64_t event;
};

struct difference {
    const char *structure;
    const char *field;
    const char *values[SIDES];       /* NULL where it is absent */
    const char *detail;              /* or NULL */
    struct diff_place places[SIDES]; /* of its first occurrence */
    uint64_t count;                  /* set by comparison_add() */
};

struct aspect_result {
    const char *obstacle; /* why it is not compared, or NULL */
    uint64_t compared;
    uint64_t passed_over; /* for the other trace could not have shown them */
    uint64_t occurrences;
    uint64_t unlisted;
    GPtrArray *differences;
};

/* Of the paired jobs that ended in both traces. */
struct job_timing {
    uint64_t jobs;
    uint64_t total_ns[SIDES];
    uint64_t farthest_jobs[SIDES]; /* the pair whose durations are in the highest ratio; or 0 */
    uint64_t farthest_ns[SIDES];
    double farthest_percent; /* by which the longer exceeds the shorter */
};

typedef struct comparison {
    struct trace_reader *traces[SIDES];
    struct diff_options options;
    struct aspect_result aspects[ASPECT_COUNT];
    struct job_timing timing;
    uint64_t lost_records[SIDES];

    GHashTable *distinct;
    GStringChunk *texts;
} Comparison;

const char *aspect_name(enum aspect aspect);

/* Settles which aspects both traces can show. */
struct comparison *comparison_new(struct trace_reader *const traces[SIDES],
                                  const struct diff_options *options);
void comparison_free(struct comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

static inline bool comparison_covers(const struct comparison *comparison, enum aspect aspect)
{
    return !comparison->aspects[aspect].obstacle;
}

static inline const struct trace_header *side_header(const struct comparison *comparison,
                                                     unsigned side)
{
    return trace_header(comparison->traces[side]);
}

/* Whether that side shows a start, or an end, of the run that the other's recorder missed. */
bool side_starts_earlier(const struct comparison *comparison, unsigned side);
bool side_ends_later(const struct comparison *comparison, unsigned side);

/* Copies it. One that repeats an earlier one in all but its places adds to that one's count. */
void comparison_add(struct comparison *comparison, enum aspect aspect,
                    const struct difference *difference);

void comparison_time_jobs(struct comparison *comparison, const uint64_t jobs[SIDES],
                          const uint64_t durations_ns[SIDES]);

/* Of distinct differences, listed or not. */
static inline uint64_t aspect_count(const struct aspect_result *result)
{
    return result->differences->len + result->unlisted;
}

uint64_t comparison_count(const struct comparison *comparison);

#endif
