/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The checks of `agxsim run --sanitize` that the kernel does not make by itself
 */

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/klog.h>
#include <unistd.h>
#include "init.h"

#define KMEMLEAK "/sys/kernel/debug/kmemleak"
#define LOCKDEP_STATS "/proc/lockdep_stats"

#define SYSLOG_ACTION_CONSOLE_LEVEL 8
#define CONSOLE_LEVEL_DEFAULT 7

/* kmemleak spares what is younger than 5 s. */
#define SETTLE_SECONDS 6
/* It also spares what changed since the last scan, as all has at first. */
#define SCANS 2

/* The kernel prints what it finds. */
static void scan_for_leaks(void)
{
    int fd = open(KMEMLEAK, O_WRONLY | O_CLOEXEC);
    bool scanned = fd >= 0;

    for (int i = 0; scanned && i < SCANS; i++) {
        scanned = write(fd, "scan", strlen("scan")) > 0;
    }
    if (!scanned) {
        report_trouble("kmemleak cannot scan", strerror(errno));
    }
    if (fd >= 0) {
        close(fd);
    }
}

/* It stops after its first report, and when one of its tables is full. */
static void check_lockdep_is_on(void)
{
    FILE *stats = fopen(LOCKDEP_STATS, "re");
    char line[256];
    char state = 0;

    if (!stats) {
        report_trouble("lockdep is not there", strerror(errno));
        return;
    }
    while (!state && fgets(line, sizeof(line), stats)) {
        sscanf(line, " debug_locks: %c", &state);
    }
    fclose(stats);
    if (state != '1') {
        report_trouble("lockdep", "it has switched itself off");
    }
}

void finish_sanitizing(void)
{
    if (!exists(GUEST_SANITIZE_PATH)) {
        return;
    }
    /* A quiet console would hide the findings. */
    klogctl(SYSLOG_ACTION_CONSOLE_LEVEL, NULL, CONSOLE_LEVEL_DEFAULT);
    sleep(SETTLE_SECONDS);
    if (exists(GUEST_LEAK_SCAN_PATH)) {
        scan_for_leaks();
    }
    check_lockdep_is_on();
}
