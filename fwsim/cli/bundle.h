/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The files that were built with this program, and lie around its bin folder. */
#ifndef FWSIM_CLI_BUNDLE_H
#define FWSIM_CLI_BUNDLE_H

#include <glib.h>

/* `name` is as in "guest/init". The path lasts as long as the process. */
const char *bundle_path(const char *name);

/* The same, but NULL if it has not been built. */
const char *bundle_require(const char *name, GError **error);

#endif
