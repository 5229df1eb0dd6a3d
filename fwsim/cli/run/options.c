/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/options.h"

#include "cli/bundle.h"
#include "cli/output.h"
#include "cli/staged-file.h"
#include "util/error.h"

#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum {
    DEFAULT_CPUS = 2,
    MAX_CPUS = 16,
    DEFAULT_MEMORY_MIB = 3072,
    DEFAULT_TIMEOUT = 300,
    MAX_TIMEOUT = 100000000,
    MAX_APPEND = 1800, /* the kernel keeps 2048 bytes, ours included */
};

struct number_texts {
    char *cpus;
    char *memory;
    char *timeout;
};

const char *run_bundled_driver(const struct run_options *options)
{
    return options->sanitize ? "sanitize/agx.ko" : "guest/agx.ko";
}

static bool parse_timeout(const char *text, double *seconds, GError **error)
{
    if (!text) {
        return true;
    }
    char *end = NULL;
    *seconds = g_ascii_strtod(text, &end);
    return (end != text && (!*end || strcmp(end, "s") == 0) && *seconds >= 0 &&
            *seconds <= MAX_TIMEOUT) ||
           FAIL(error, "--timeout: '%s' is not a number of seconds", text);
}

static bool would_replace(const char *output, const char *input)
{
    if (!output || !input) {
        return false;
    }
    g_autofree char *written = g_canonicalize_filename(output, NULL);
    g_autofree char *read = g_canonicalize_filename(input, NULL);
    return strcmp(written, read) == 0 || !output_spares(output, input, NULL);
}

char *run_split_added(const char *pair, const char **target)
{
    /* Both sides may hold colons; the last one before a slash divides them. */
    const char *divider = g_strrstr(pair, ":/");

    *target = divider ? divider + 1 : NULL;
    return divider && divider != pair ? g_strndup(pair, divider - pair) : NULL;
}

static bool check_output(const struct run_options *options, const char *output, GError **error)
{
    bool clash = would_replace(output, options->kernel) ||
                 would_replace(output, options->initramfs) ||
                 would_replace(output, options->module);
    for (char **module = options->modules; module && *module; module++) {
        clash |= would_replace(output, *module);
    }
    for (char **pair = options->add; pair && *pair; pair++) {
        const char *target;
        g_autofree char *source = run_split_added(*pair, &target);
        clash |= would_replace(output, source);
    }
    if (output != options->model.record) {
        clash |= would_replace(output, options->model.record);
        for (char **trace = options->model.replay; trace && *trace; trace++) {
            clash |= would_replace(output, *trace);
        }
    }
    if (output && output != options->junit && !staged_file_is_stream(output)) {
        clash |= would_replace(output, options->junit);
    }
    return !clash || FAIL(error, "%s is named by two options, and would be overwritten", output);
}

/* QEMU removes whatever has the socket's name. */
static bool check_qmp(const char *path, GError **error)
{
    const size_t room = sizeof(((struct sockaddr_un *)NULL)->sun_path) - 1;
    struct stat present;
    if (path && (!*path || strlen(path) > room)) {
        return FAIL(error, "--qmp: a socket's path has 1 to %zu bytes", room);
    }
    return !path || lstat(path, &present) != 0 || S_ISSOCK(present.st_mode) ||
           FAIL(error, "--qmp: %s exists, and is not a socket", path);
}

static bool default_to_bundled(const char **path, const char *name, GError **error)
{
    if (!*path) {
        *path = bundle_require(name, error);
    }
    return *path;
}

/* A module fits only the kernel that it was built for. */
static bool choose_kernel_and_driver(struct run_options *options, GError **error)
{
    const bool sanitize = options->sanitize;
    for (char **path = options->modules; path && *path; path++) {
        if (!g_file_test(*path, G_FILE_TEST_IS_DIR)) {
            options->module = *path;
        }
    }
    options->own_kernel = options->kernel;
    if (options->audit && !options->own_kernel) {
        options->audit_module =
            bundle_path(sanitize ? "sanitize/agx_audit.ko" : "guest/agx_audit.ko");
    }
    return default_to_bundled(&options->kernel, sanitize ? "sanitize/kernel/Image" : "kernel/Image",
                              error) &&
           (options->no_module ||
            default_to_bundled(&options->module, run_bundled_driver(options), error));
}

static bool check_options(struct run_options *options, const struct number_texts *texts,
                          GError **error)
{
    if (options->no_module && (options->modules || options->module_args)) {
        return FAIL(error, "--no-module contradicts --module and --module-args");
    }
    if (options->append && strlen(options->append) > MAX_APPEND) {
        return FAIL(error, "--append: the kernel has room for %d bytes", MAX_APPEND);
    }
    if (options->no_leak_scan && !options->sanitize) {
        return FAIL(error, "--no-leak-scan needs --sanitize");
    }
    if (options->gdb && options->print_qemu) {
        return FAIL(error, "--gdb contradicts --print-qemu; add -s to the printed command");
    }
    options->interactive = !options->command && isatty(STDIN_FILENO);
    options->realtime |= options->interactive || options->view || options->gdb;
    options->timeout_given = texts->timeout;
    options->timeout = options->interactive || options->gdb ? 0 : DEFAULT_TIMEOUT;
    return model_options_check(&options->model, error) &&
           choose_kernel_and_driver(options, error) &&
           check_output(options, options->model.record, error) &&
           check_output(options, options->kernel_log, error) &&
           check_output(options, options->junit, error) &&
           check_output(options, options->qmp, error) && check_qmp(options->qmp, error) &&
           cli_number("--cpus", texts->cpus, 1, MAX_CPUS, &options->cpus, error) &&
           cli_memory(texts->memory, &options->memory_mib, error) &&
           parse_timeout(texts->timeout, &options->timeout, error);
}

bool run_options_parse(struct run_options *options, int argc, char **argv)
{
    *options = (struct run_options){.cpus = DEFAULT_CPUS, .memory_mib = DEFAULT_MEMORY_MIB};
    struct number_texts texts = {0};
    const GOptionEntry entries[] = {
        MODEL_OPTIONS(&options->model),
        CLI_FLAG("realtime", &options->realtime, "Use the wall clock and parallel CPUs"),
        CLI_FLAG("view", &options->view, "Show frames in a window; implies --realtime"),
        CLI_VALUE("frames", &options->frames, "DIR", "Save each frame as a numbered PNG"),
        CLI_FLAG("sanitize", &options->sanitize,
                 "Boot the kernel with KASAN, lockdep and kmemleak"),
        CLI_FLAG("no-leak-scan", &options->no_leak_scan,
                 "With --sanitize, leave kmemleak off, which is much faster"),
        CLI_FLAG("audit", &options->audit, "Check fences and results, and unload the driver"),
        CLI_VALUE("kernel", &options->kernel, "IMAGE", "Boot this kernel"),
        CLI_VALUE("initramfs", &options->initramfs, "FILE", "Start from the files of this archive"),
        CLI_VALUE("append", &options->append, "TEXT", "Add to the kernel's command line"),
        CLI_LIST("module", &options->modules, "FILE",
                 "Load this driver, not agx.ko; a folder is searched for what it needs"),
        CLI_VALUE("module-args", &options->module_args, "TEXT", "Give the driver these parameters"),
        CLI_FLAG("no-module", &options->no_module, "Load no driver"),
        CLI_VALUE("cpus", &texts.cpus, "N", "Have this many CPUs (default 2)"),
        CLI_VALUE("memory", &texts.memory, "SIZE", "Have this much RAM (default 3G)"),
        CLI_LIST("board", &options->board, "NAME=VALUE", "Override a device-tree value"),
        CLI_LIST("add", &options->add, "HOST:GUEST", "Copy a file or folder into the guest"),
        CLI_VALUE("out", &options->out, "DIR", "Receive what the guest leaves in /out"),
        CLI_VALUE("kernel-log", &options->kernel_log, "FILE", "Save the kernel's log"),
        CLI_VALUE("junit", &options->junit, "FILE", "Save the command's TAP output as JUnit XML"),
        CLI_VALUE("timeout", &texts.timeout, "S",
                  "Give up after S wall-clock seconds (default 300; 0 for never)"),
        CLI_VALUE("qmp", &options->qmp, "PATH", "Serve QMP on this Unix socket, to inject faults"),
        CLI_FLAG("gdb", &options->gdb, "Wait for a debugger before the driver's probe"),
        CLI_FLAG("print-qemu", &options->print_qemu, "Print a QEMU command and run nothing"),
        CLI_FLAG("json", &options->json, "Give the summary as JSON, on the last line of stderr"),
        G_OPTION_ENTRY_NULL,
    };

    if (!cli_parse(&argc, &argv, "[-- COMMAND...]",
                   "Boots the guest, loads the driver and runs COMMAND, or a shell.\n"
                   "Exit status: 0 all well, 1 the command failed, 2 bad input, "
                   "3 a finding, 4 timed out.",
                   entries)) {
        return false;
    }
    options->command = argc > 1 ? argv + 1 : NULL;

    g_autoptr(GError) error = NULL;
    if (!check_options(options, &texts, &error)) {
        cli_refuse(error);
    }
    return !error;
}
