/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/commands.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>

struct command {
    const char *name;
    const char *summary;
    enum cli_status (*run)(int argc, char **argv);
};

#define COMMAND_ROW(name, summary) {#name, summary, command_##name},
static const struct command commands[] = {CLI_COMMANDS(COMMAND_ROW){NULL, NULL, NULL}};

static void print_usage(FILE *stream)
{
    fputs("Usage: agxsim COMMAND [OPTION...]\n\n"
          "Develop an Apple M4 GPU driver without a Mac.\n\nCommands:\n",
          stream);
    for (const struct command *command = commands; command->name; command++) {
        fprintf(stream, "  %-8s %s\n", command->name, command->summary);
    }
    fputs("\n'agxsim COMMAND --help' lists a command's options.\n", stream);
}

static enum cli_status dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return CLI_BAD_INPUT;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        print_usage(stdout);
        return CLI_OK;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("agxsim " AGXSIM_VERSION);
        return CLI_OK;
    }
    for (const struct command *command = commands; command->name; command++) {
        if (strcmp(argv[1], command->name) == 0) {
            g_autofree char *name = g_strconcat("agxsim ", command->name, NULL);
            g_set_prgname(name);
            return command->run(argc - 1, argv + 1);
        }
    }
    return cli_fail(CLI_BAD_INPUT, "unknown command '%s'; see 'agxsim --help'", argv[1]);
}

/* The write then fails as on a full disk. Unlike SIG_IGN, a handler is not inherited. */
static void survive_size_limit(G_GNUC_UNUSED int number)
{
}

int main(int argc, char **argv)
{
    /* Only the character set: numbers must read and print the same everywhere. */
    setlocale(LC_CTYPE, "");
    g_set_prgname("agxsim");
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = survive_size_limit}, NULL);
    const enum cli_status status = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        return cli_fail(CLI_BAD_INPUT, "cannot write the output: %s", g_strerror(errno));
    }
    return status;
}
