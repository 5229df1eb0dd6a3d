/* SPDX-License-Identifier: GPL-2.0-or-later */
/* QEMU's command line. */
#ifndef FWSIM_CLI_RUN_QEMU_COMMAND_H
#define FWSIM_CLI_RUN_QEMU_COMMAND_H

#include "cli/run/options.h"

/* The descriptors that a supervised QEMU inherits. */
enum qemu_fd {
    QEMU_FD_CONSOLE = 3,
    QEMU_FD_LINK,
    QEMU_FD_REPORT,
    QEMU_FD_INITRAMFS,
    QEMU_FD_FEED,
};

/* Checks what QEMU would not: that it exists, and that the kernel is one. */
bool qemu_command_check(const struct run_options *options, GError **error);

/* For a QEMU that has the descriptors above. */
GStrv qemu_command_supervised(const struct run_options *options, bool has_window);

/* For a QEMU by itself, with the console and the command's output on standard output. */
GStrv qemu_command_standalone(const struct run_options *options, const char *initramfs);

#endif
