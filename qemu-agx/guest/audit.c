/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The end of `agxsim run --audit`: every fence signals, and the driver unloads
 */

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>
#include "init.h"

#define COUNTS "/sys/module/agx_audit/parameters/"

#define POLLS_A_SECOND 10
#define POLL_US (1000000 / POLLS_A_SECOND)
#define UNLOAD_SECONDS 120
/* For firmware that the driver gave up on to write to what it has freed. */
#define AFTERMATH_SECONDS 3

void start_audit(void)
{
    if (exists(GUEST_AUDIT_MODULE_PATH) &&
        !load_module_file(GUEST_AUDIT_MODULE_PATH, "")) {
        report_trouble("audit: its module does not load", strerror(errno));
    }
}

/*
 * A file that a killed process had open is closed a little later. It is no
 * fault of the driver's if it is gone already, or the kernel unloads nothing.
 */
static _Noreturn void unload(const char *name)
{
    while (syscall(SYS_delete_module, name, O_NONBLOCK) != 0) {
        if (errno != EWOULDBLOCK) {
            _exit(errno == EBUSY ? EXIT_FAILURE : EXIT_SUCCESS);
        }
        usleep(POLL_US);
    }
    _exit(EXIT_SUCCESS);
}

/*
 * Returns why it failed, or NULL. In a child, because a driver that hangs would
 * take init with it.
 */
static const char *try_unloading(const char *name)
{
    pid_t child = fork();
    int status;

    if (child == 0) {
        unload(name);
    }
    for (int i = 0; i < UNLOAD_SECONDS * POLLS_A_SECOND; i++) {
        usleep(POLL_US);
        if (waitpid(child, &status, WNOHANG) == child) {
            return status ? "it has no exit function, or that fails" : NULL;
        }
    }
    return "it hangs, or a client is stuck in it";
}

void finish_audit(struct driver *driver, struct guest_end *end)
{
    if (!exists(GUEST_AUDIT_PATH)) {
        return;
    }
    /* The module ends the run if this takes too long. */
    while (read_number(COUNTS "pending") > 0) {
        usleep(POLL_US);
    }
    end->fences_succeeded = read_number(COUNTS "succeeded");
    end->fences_failed = read_number(COUNTS "failed");
    if (driver->name[0]) {
        const char *cause = try_unloading(driver->name);

        if (cause) {
            report_trouble("audit: the driver does not unload", cause);
            driver->is_stuck = true;
        }
        sleep(AFTERMATH_SECONDS);
    }
}
