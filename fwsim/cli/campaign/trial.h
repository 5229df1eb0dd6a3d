/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One run of a campaign: what it injects, and how the driver fared. */
#ifndef FWSIM_CLI_CAMPAIGN_TRIAL_H
#define FWSIM_CLI_CAMPAIGN_TRIAL_H

#include "cli/campaign/options.h"
#include "cli/json.h"

enum trial_result {
    TRIAL_PENDING,
    TRIAL_SURVIVED,
    TRIAL_NEVER_FIRED, /* it survived, but its fault did not happen */
    TRIAL_FAILED,
    TRIAL_RESULT_COUNT,
};

struct trial {
    uint64_t number; /* in the whole plan, from 1 */
    uint64_t seed;
    char **faults; /* the last is the one that is tried; may be empty */
    bool harmless;

    enum trial_result result;
    char *reason; /* of a failure */
    char *trace;  /* these two are paths, and NULL unless they were kept */
    char *log;
};

void trial_free(gpointer pointer);

/* As in "hang@job=3, seed 1". To be freed. */
char *trial_name(const struct trial *trial);

/* The words after "agxsim". `trace` may be NULL. */
GStrv trial_arguments(const struct trial *trial, const struct campaign_options *options, bool json,
                      const char *trace);

/* The line for a shell that repeats it. To be freed. */
char *trial_command_line(const struct trial *trial, const struct campaign_options *options);

/*
 * Sets `result` and `reason` from the JSON summary of the run, or NULL if it gave none. `baseline`
 * is that of the run with no fault.
 */
void trial_judge(struct trial *trial, JsonObject *summary, JsonObject *baseline);

static inline bool summary_has_outcome(JsonObject *summary, const char *outcome)
{
    return strcmp(cli_json_get_text(summary, "outcome"), outcome) == 0;
}

#endif
