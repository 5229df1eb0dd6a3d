/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The guest's root file system, made anew for each run. */
#ifndef FWSIM_CLI_RUN_INITRAMFS_H
#define FWSIM_CLI_RUN_INITRAMFS_H

#include "cli/run/options.h"

/* Without a command or a terminal, this reads the shell's script from standard input. */
bool initramfs_write(const struct run_options *options, int fd, GError **error);

#endif
