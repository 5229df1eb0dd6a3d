/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One pass over a trace: it keeps a few words of each job and publication, and spools the rest. */
#ifndef FWSIM_INSPECT_DIFF_SURVEY_H
#define FWSIM_INSPECT_DIFF_SURVEY_H

#include "inspect/diff/pairing.h"
#include "inspect/diff/remarks.h"
#include "inspect/diff/spool.h"

enum {
    SURVEY_ENTRY_LIMIT = 4000000, /* jobs and publications of one trace */
    SURVEY_RANGE_LIMIT = 4000000, /* inputs and outputs of the jobs that run at once */
};

/* An input or an output, within one page. A job's are spooled in the order of their addresses. */
struct job_range {
    uint64_t address;
    uint64_t size;
    uint64_t hash;
    uint64_t event;
    uint64_t physical;
    struct trace_extent bytes; /* of an output */
};

struct footprint_part {
    uint64_t ranges; /* in the spool */
    uint64_t digest; /* of their addresses, sizes and contents */
};

/* Init data, a control record, or items of a lane. */
struct surveyed_object {
    struct pairable pairable;
    enum abi_type type;
    bool has_job;
    bool is_second_look; /* at the init data, so its absence says nothing new */
    uint64_t event;
    uint64_t portrait; /* in the spool */
};

struct surveyed_job {
    struct pairable pairable;
    struct diff_place place;
    const char *result;
    uint64_t duration_ns;
    bool has_ended;
    bool has_footprint; /* else the trace does not say what it read and wrote */
    bool is_coarse;
    uint64_t parameters; /* in the spool, as a struct job_parameters */
    uint32_t heap_steps[HEAP_LIMIT + 1];
    const struct surveyed_object *works[ENGINE_COUNT]; /* NULL if unused, or not seen */
    struct footprint_part inputs;
    struct footprint_part outputs;
};

typedef struct trace_survey {
    GPtrArray *jobs;    /* in the order of their beginning */
    GPtrArray *objects; /* empty unless structures are compared */
} TraceSurvey;

struct trace_survey *trace_survey(struct comparison *comparison, unsigned side,
                                  struct remarks *remarks, struct spool *spool, GError **error);
void trace_survey_free(struct trace_survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceSurvey, trace_survey_free)

#endif
