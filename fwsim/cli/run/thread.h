/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef FWSIM_CLI_RUN_THREAD_H
#define FWSIM_CLI_RUN_THREAD_H

#include <glib.h>

/* A thread that takes no signals, since they must interrupt what the supervisor is waiting for. */
GThread *thread_start(const char *name, GThreadFunc run, void *context);

#endif
