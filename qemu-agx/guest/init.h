/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The guest's first process. It loads the driver, runs the command that
 * `agxsim run` left in the initramfs, tells the host, and powers off.
 */

#ifndef GUEST_INIT_H
#define GUEST_INIT_H

#include <sys/types.h>
#include "cli/run/protocol.h"

/* Says what failed, with errno, and exits, which makes the kernel panic. */
_Noreturn void die(const char *what);

/* The whole file with a NUL after it, or NULL if it does not exist. */
char *read_file(const char *path, size_t *size);

void log_to_kernel(const char *line);

/* Without a host to link to, the command's output goes to the console. */
void link_open(void);
void link_send(enum frame_kind kind, const void *data, size_t size);
/* Sends one read from @fd, and returns what read() did. */
ssize_t link_forward(enum frame_kind kind, int fd);
void link_send_out_folder(void);

struct guest_end run_command(void);

/* With --sanitize, logs leaks, and any checker that is not running. */
void finish_sanitizing(void);

#endif
