/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agx-record: runs a command, and writes what the module's recorder sees as a trace. */
#include "lib/command_line.h"
#include "record/session.h"

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_LOST_RECORDS 3
#define READ_INTERVAL_MS 50

struct options {
    const char *path;
    struct agx_record_start settings;
    char **command;
};

static void print_help(void)
{
    printf(
        "Usage: agx-record [OPTION...] -o TRACE -- COMMAND...\n"
        "\n"
        "Runs COMMAND, and records all that agx.ko and the GPU's firmware tell each other\n"
        "meanwhile, for any client. The trace holds the contents of their buffers. It also\n"
        "covers the firmware's boot, if the module has just been loaded with record_boot=1.\n"
        "\n"
        "  -o, --output TRACE  The file to write\n"
        "  --overlap           Lets commands run side by side; those that do cannot be replayed\n"
        "  --buffer MIB        The module's buffer, 1 to %d (default %d)\n"
        "  -h, --help          Shows this text\n"
        "\n"
        "Exit status: 0 if all is well, 1 if COMMAND failed, 2 for bad usage or if the trace\n"
        "cannot be written, 3 if records were lost.\n",
        AGX_RECORD_MAX_MIB, AGX_RECORD_DEFAULT_MIB);
}

static struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'},
        {"overlap", no_argument, NULL, 'v'},
        {"buffer", required_argument, NULL, 'b'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    struct options options = {.settings.buffer_mib = AGX_RECORD_DEFAULT_MIB};
    for (int option; (option = next_option(argc, argv, "+o:h", known, print_help)) != -1;) {
        switch (option) {
        case 'o':
            options.path = optarg;
            break;
        case 'v':
            options.settings.flags |= AGX_RECORD_OVERLAP;
            break;
        case 'b':
            options.settings.buffer_mib = parse_number("--buffer", optarg, 1, AGX_RECORD_MAX_MIB);
            break;
        }
    }
    if (!options.path || optind == argc) {
        usage_error("name a trace and a command, as in 'agx-record -o t.agxtrace -- agx-selftest'");
    }
    options.command = argv + optind;
    return options;
}

/* From now on these signals arrive through the descriptor. A full disk or pipe gives an errno. */
static int take_signals(sigset_t *mask_before)
{
    static const int taken[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    sigset_t mask;

    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&mask);
    for (size_t i = 0; i < ARRAY_SIZE(taken); i++) {
        sigaddset(&mask, taken[i]);
    }
    const int fd = signalfd(-1, &mask, SFD_CLOEXEC | SFD_NONBLOCK);
    if (fd < 0) {
        fatal("cannot wait for signals: %s", strerror(errno));
    }
    sigaddset(&mask, SIGPIPE);
    sigaddset(&mask, SIGXFSZ);
    sigprocmask(SIG_BLOCK, &mask, mask_before);
    return fd;
}

/* Returns 0 if it cannot. */
static pid_t start_command(char **command, const sigset_t *mask)
{
    posix_spawnattr_t attributes;
    pid_t child;

    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int error = posix_spawnp(&child, command[0], NULL, &attributes, command, environ);
    posix_spawnattr_destroy(&attributes);
    if (error) {
        warnx("cannot run %s: %s", command[0], strerror(error));
    }
    return error ? 0 : child;
}

/* Returns whether the command succeeded. A signal that would end this program goes to it. */
static bool record_until_exit(struct session *session, pid_t child, int signals)
{
    int status;

    while (waitpid(child, &status, WNOHANG) != child) {
        struct pollfd sources[] = {{signals, POLLIN, 0}, {session->fd, POLLIN, 0}};
        struct signalfd_siginfo caught;

        poll(sources, ARRAY_SIZE(sources), session_read(session) ? 0 : READ_INTERVAL_MS);
        if (read(signals, &caught, sizeof(caught)) > 0 && caught.ssi_signo != SIGCHLD) {
            kill(child, (int)caught.ssi_signo);
        }
    }
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

int main(int argc, char **argv)
{
    static struct session session;
    const struct options options = parse_options(argc, argv);
    sigset_t mask;

    const int signals = take_signals(&mask);
    session_start(&session, options.path, options.settings);
    const pid_t child = start_command(options.command, &mask);
    const bool passed = child && record_until_exit(&session, child, signals);
    session_finish(&session);

    if (session.transcript.lost) {
        warnx("%" PRIu64 " records were lost, so %s has gaps; try a larger --buffer",
              session.transcript.lost, options.path);
        return EXIT_LOST_RECORDS;
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
