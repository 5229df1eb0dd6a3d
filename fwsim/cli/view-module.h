/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef FWSIM_CLI_VIEW_MODULE_H
#define FWSIM_CLI_VIEW_MODULE_H

#include "view/window.h"

/* Loads the window's module for good. Returns NULL if it, or a library that it needs, is absent. */
const struct view_module *view_module_load(GError **error);

#endif
