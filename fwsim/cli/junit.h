/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the results of a TAP stream as JUnit XML. */
#ifndef FWSIM_CLI_JUNIT_H
#define FWSIM_CLI_JUNIT_H

#include "cli/tap-reader.h"

#include <stdbool.h>
#include <stdio.h>

/*
 * `failure` says why the run failed, or is NULL. A last case, "run", carries that and any fault of
 * the stream. It is left out if the stream's own cases tell the whole story.
 */
void junit_write(struct tap_reader *tap, FILE *stream, const char *suite, double seconds,
                 const char *failure, bool cases_may_explain_it);

#endif
