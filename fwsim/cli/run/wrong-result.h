/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds the line with which a command says that the GPU's answer was wrong. */
#ifndef FWSIM_CLI_RUN_WRONG_RESULT_H
#define FWSIM_CLI_RUN_WRONG_RESULT_H

#include "cli/lines.h"

struct wrong_result {
    struct lines streams[2]; /* feed these standard output and standard error */
    char *line;              /* the first, or NULL */
};

void wrong_result_init(struct wrong_result *result);
void wrong_result_flush(struct wrong_result *result);
void wrong_result_clear(struct wrong_result *result);

#endif
