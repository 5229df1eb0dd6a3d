/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One run of the guest, from QEMU's start to the summary. */
#ifndef FWSIM_CLI_RUN_SESSION_H
#define FWSIM_CLI_RUN_SESSION_H

#include "cli/cli.h"
#include "cli/run/options.h"

/* Does not return if a signal asked the process to end. */
enum cli_status session_run(const struct run_options *options, int initramfs);

#endif
