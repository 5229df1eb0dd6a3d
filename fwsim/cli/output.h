/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where an output may go. */
#ifndef FWSIM_CLI_OUTPUT_H
#define FWSIM_CLI_OUTPUT_H

#include <glib.h>
#include <stdbool.h>

/* Fails if `output` is the file `input`, by any name. An `input` of "-" is standard input. */
bool output_spares(const char *output, const char *input, GError **error);

/* With its parents. It may exist already. */
bool output_make_folder(const char *path, GError **error);

#endif
