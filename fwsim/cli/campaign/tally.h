/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The results of a campaign, as TAP or JSON on standard output, and as JUnit XML. */
#ifndef FWSIM_CLI_CAMPAIGN_TALLY_H
#define FWSIM_CLI_CAMPAIGN_TALLY_H

#include "cli/campaign/trial.h"
#include "cli/junit.h"
#include "cli/staged-file.h"

struct tally {
    const struct campaign_options *options;
    struct tap_reader tap;
    struct staged_file junit_file;
    JsonBuilder *json;
    int64_t start_us;
    uint64_t planned;
    uint64_t taken;
    uint64_t counts[TRIAL_RESULT_COUNT];
};

/* Clear it whether or not this succeeds. */
bool tally_open(struct tally *tally, const struct campaign_options *options, GError **error);
void tally_plan(struct tally *tally, uint64_t runs);
void tally_take(struct tally *tally, const struct trial *trial);
/* `cut_short` says why the plan was not finished, or is NULL. */
bool tally_close(struct tally *tally, const char *cut_short, GError **error);
void tally_clear(struct tally *tally);

#endif
