/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The command line of agxsim serve. */
#ifndef FWSIM_CLI_SERVE_OPTIONS_H
#define FWSIM_CLI_SERVE_OPTIONS_H

#include "cli/model-options.h"
#include "m1n1/stand-in.h"

struct serve_options {
    struct model_options model;
    char *pty;
    GPtrArray *supplies; /* struct supply */
    char **command;      /* or NULL */
    gboolean json;
    struct stand_in_config machine; /* it points into the rest */
};

/* Prints the error and returns false on bad usage. Clear the options either way. */
bool serve_options_parse(struct serve_options *options, int argc, char **argv);
void serve_options_clear(struct serve_options *options);

#endif
