/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/qemu-command.h"

#include "cli/bundle.h"
#include "view/scene.h"

#define QEMU_PROGRAM "bin/qemu-agx"

/* An oops panics, and a panic reboots at once, which ends QEMU. */
#define KERNEL_ARGUMENTS "earlycon console=ttyAMA0 oops=panic panic=-1 printk.devkmsg=on"

/* Slab debugging turns off the per-CPU arrays of objects, whose stale entries hide leaks. */
#define LEAK_SCAN_ARGUMENTS " kmemleak.verbose=1 slab_debug=Z"

bool qemu_command_check(GError **error)
{
    return bundle_require(QEMU_PROGRAM, error);
}

static void G_GNUC_PRINTF(3, 4)
    add_option(GStrvBuilder *command, const char *option, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add_many(command, option, value, NULL);
}

static void append_property(GString *machine, const char *name, const char *value)
{
    if (value) {
        g_autoptr(GString) escaped = g_string_new(value);
        g_string_replace(escaped, ",", ",,", 0);
        g_string_append_printf(machine, ",%s=%s", name, escaped->str);
    }
}

static void append_list(GString *machine, const char *name, char **values)
{
    for (unsigned i = 0; values && values[i]; i++) {
        g_autofree char *element = g_strdup_printf("%s.%u", name, i);
        append_property(machine, element, values[i]);
    }
}

/* In one option, because QEMU does not join a list that is spread over several. */
static void add_machine(GStrvBuilder *command, const struct run_options *options)
{
    g_autoptr(GString) machine = g_string_new(NULL);
    append_property(machine, "record", options->model.record);
    append_list(machine, "replay", options->model.replay);
    append_property(machine, "on-miss", options->model.on_miss_text);
    append_list(machine, "silence", options->model.silenced);
    append_list(machine, "fatal", options->model.fatal);
    append_list(machine, "fault", options->model.faults);
    append_list(machine, "board", options->board);
    add_option(command, "-machine", "agx-m4,seed=%" G_GUINT64_FORMAT "%s", options->model.seed,
               machine->str);
}

static void add_socket(GStrvBuilder *command, const char *id, const char *path)
{
    g_autoptr(GString) chardev = g_string_new("socket,server=on,wait=off");
    append_property(chardev, "id", id);
    append_property(chardev, "path", path);
    g_strv_builder_add_many(command, "-chardev", chardev->str, NULL);
}

static char *path_for_qemu(const struct scratch_file *file, enum qemu_fd inherited_as)
{
    return file->path ? g_strdup(file->path) : g_strdup_printf("/dev/fd/%d", inherited_as);
}

static const char *sanitizer_arguments(const struct run_options *options)
{
    if (!options->sanitize) {
        return "";
    }
    return options->no_leak_scan ? " kmemleak=off" : LEAK_SCAN_ARGUMENTS;
}

static GStrvBuilder *begin_command(const struct run_options *options,
                                   const struct boot_files *files)
{
    const char *qemu = bundle_path(QEMU_PROGRAM);
    g_autofree char *initramfs = path_for_qemu(&files->initramfs, QEMU_FD_INITRAMFS);
    g_autofree char *kernel = files->unwrapped_kernel.fd < 0
                                  ? g_strdup(options->kernel)
                                  : path_for_qemu(&files->unwrapped_kernel, QEMU_FD_KERNEL);
    GStrvBuilder *command = g_strv_builder_new();

    g_strv_builder_add_many(command, qemu, "-nodefaults", "-no-user-config", "-no-reboot",
                            "-display", "none", NULL);
    add_machine(command, options);
    add_option(command, "-seed", "%" G_GUINT64_FORMAT, options->model.seed);
    add_option(command, "-smp", "%" G_GUINT64_FORMAT, options->cpus);
    add_option(command, "-m", "%" G_GUINT64_FORMAT "M", options->memory_mib);
    if (options->qmp) {
        add_socket(command, "qmp", options->qmp);
        g_strv_builder_add_many(command, "-mon", "chardev=qmp,mode=control", NULL);
    }
    if (options->gdb) {
        add_socket(command, "gdb", files->debugger.socket);
        g_strv_builder_add_many(command, "-gdb", "chardev:gdb", NULL);
    }
    if (!options->realtime) {
        g_strv_builder_add_many(command, "-icount", "shift=0,sleep=off", NULL);
    }
    g_strv_builder_add_many(command, "-kernel", kernel, "-initrd", initramfs, NULL);
    add_option(command, "-append", KERNEL_ARGUMENTS "%s%s%s%s", options->gdb ? " nokaslr" : "",
               sanitizer_arguments(options), options->append ? " " : "",
               options->append ? options->append : "");
    return command;
}

static void add_terminal(GStrvBuilder *command)
{
    g_strv_builder_add_many(command, "-chardev", "stdio,id=terminal,signal=off,mux=on", "-serial",
                            "chardev:terminal", NULL);
}

static void add_pipe(GStrvBuilder *command, const char *id, enum qemu_fd fd)
{
    add_option(command, "-chardev", "file,id=%s,path=/dev/fd/%d,append=on", id, fd);
}

GStrv qemu_command_supervised(const struct run_options *options, const struct boot_files *files,
                              bool has_window)
{
    g_autoptr(GStrvBuilder) command = begin_command(options, files);
    add_pipe(command, "console", QEMU_FD_CONSOLE);
    add_pipe(command, "link", QEMU_FD_LINK);
    add_pipe(command, "report", QEMU_FD_REPORT);
    g_strv_builder_add_many(command, "-machine", "host-link=link,report=report", "-serial",
                            "chardev:console", NULL);
    if (options->frames || has_window) {
        add_pipe(command, "feed", QEMU_FD_FEED);
        add_option(command, "-machine", "x-feed=feed,x-feed-interval=%d",
                   has_window ? VIEW_SLICE_MS : 0);
    }
    if (options->interactive) {
        add_terminal(command);
    }
    return g_strv_builder_end(command);
}

GStrv qemu_command_standalone(const struct run_options *options, const struct boot_files *files)
{
    g_autoptr(GStrvBuilder) command = begin_command(options, files);
    if (options->interactive) {
        add_terminal(command);
        g_strv_builder_add_many(command, "-serial", "chardev:terminal", NULL);
    } else {
        g_strv_builder_add_many(command, "-serial", "stdio", NULL);
    }
    return g_strv_builder_end(command);
}
