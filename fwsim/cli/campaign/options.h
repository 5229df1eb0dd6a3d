/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command line of `agxsim campaign`. */
#ifndef FWSIM_CLI_CAMPAIGN_OPTIONS_H
#define FWSIM_CLI_CAMPAIGN_OPTIONS_H

#include "cli/cli.h"
#include "faults/catalogue.h"

struct campaign_options {
    char **command;
    GPtrArray *run_options; /* the words that every run gets */
    bool kinds[FAULT_KIND_COUNT];
    char **triggers; /* NULL: those that suit each kind and the command */
    uint64_t first_seed;
    uint64_t seeds;
    uint64_t most_runs; /* 0 for all */
    uint64_t shard;     /* counts from 1 */
    uint64_t shards;
    uint64_t parallel;
    const char *keep;
    const char *junit;
    gboolean list;
    gboolean json;
};

/* Prints the error and returns false on bad usage. Clear the options in either case. */
bool campaign_options_parse(struct campaign_options *options, int argc, char **argv);
void campaign_options_clear(struct campaign_options *options);

#endif
