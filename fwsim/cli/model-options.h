/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options of every command that makes a model. */
#ifndef FWSIM_CLI_MODEL_OPTIONS_H
#define FWSIM_CLI_MODEL_OPTIONS_H

#include "cli/cli.h"
#include "fwsim.h"

struct model_options {
    char *record;
    char **replay;
    char *on_miss_text;
    char *seed_text;
    char **faults;
    char **silenced;
    char **fatal;

    /* Set by model_options_check(). */
    enum fwsim_on_miss on_miss;
    uint64_t seed;
};

/* Rows for a command's GOptionEntry table. */
/* clang-format off */
#define MODEL_REPLAY_OPTIONS(options) \
    CLI_LIST("replay", &(options)->replay, "TRACE", "Answer jobs from a recording"), \
    CLI_VALUE("on-miss", &(options)->on_miss_text, "ACTION", \
              "For a job that was not recorded: fail (default), execute or retire")
#define MODEL_RULE_OPTIONS(options) \
    CLI_LIST("silence", &(options)->silenced, "RULE", "Do not check this rule"), \
    CLI_LIST("fatal", &(options)->fatal, "RULE", "Stop when this rule is broken")
#define MODEL_OPTIONS(options) \
    CLI_VALUE("record", &(options)->record, "TRACE", "Record the run"), \
    MODEL_REPLAY_OPTIONS(options), \
    CLI_VALUE("seed", &(options)->seed_text, "N", "Seed all randomness (default 1)"), \
    CLI_LIST("fault", &(options)->faults, "KIND@TRIGGER", "Inject a fault, as in hang@job=3"), \
    MODEL_RULE_OPTIONS(options)
/* clang-format on */

bool model_options_check(struct model_options *options, GError **error);

/* All but the chip and the board. It points into `options`. */
struct fwsim_config model_options_config(const struct model_options *options);

#endif
