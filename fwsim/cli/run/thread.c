/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/thread.h"

#include <signal.h>

GThread *thread_start(const char *name, GThreadFunc run, void *context)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    GThread *thread = g_thread_new(name, run, context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return thread;
}
