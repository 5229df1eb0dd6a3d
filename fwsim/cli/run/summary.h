/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Sums up a run that has ended. */
#ifndef FWSIM_CLI_RUN_SUMMARY_H
#define FWSIM_CLI_RUN_SUMMARY_H

#include "cli/run/verdict.h"

/* Each is one line, without its ending. The text is NULL if the machine never started. */
char *summary_as_text(const struct evidence *evidence);
char *summary_of_costs(const struct evidence *evidence); /* NULL too if there were no jobs */
char *summary_as_json(const struct evidence *evidence, const struct verdict *verdict);

#endif
