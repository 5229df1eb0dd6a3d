/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The guest's first process. It loads the driver, runs the command that
 * `agxsim run` left in the initramfs, tells the host, and powers off.
 */

#ifndef GUEST_INIT_H
#define GUEST_INIT_H

#include <stdbool.h>
#include <sys/types.h>
#include "cli/run/protocol.h"

/* Says what failed, with errno, and exits, which makes the kernel panic. */
_Noreturn void die(const char *what);

bool exists(const char *path);

/* The whole file with a NUL after it, or NULL if it does not exist. */
char *read_file(const char *path, size_t *size);

/* The decimal number in a file, or 0 if it does not exist. */
uint64_t read_number(const char *path);

void write_line(const char *path, const char *line);
void log_to_kernel(const char *line);
/* In the kernel's log, with an opening that the host takes for a finding. */
void report_trouble(const char *what, const char *cause);

struct driver {
    char name[64]; /* its module's, once that is loaded */
    bool is_stuck; /* the audit could not unload it */
};

/* Sets errno if it fails. */
bool load_module_file(const char *path, const char *arguments);
/* Fills @end if it fails. */
bool load_driver(struct driver *driver, struct guest_end *end);

/* Without a host to link to, the command's output goes to the console. */
void link_open(void);
void link_send(enum frame_kind kind, const void *data, size_t size);
/* Sends one read from @fd, and returns what read() did. */
ssize_t link_forward(enum frame_kind kind, int fd);
void link_send_out_folder(void);
/* Returns when a debugger lets the machine go on. */
void link_pause(void);

struct guest_end run_command(void);

/* These do nothing without --audit. */
void start_audit(void);
void finish_audit(struct driver *driver, struct guest_end *end);

/* With --sanitize, logs leaks, and any checker that is not running. */
void finish_sanitizing(void);

#endif
