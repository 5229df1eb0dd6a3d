/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/debugger.h"

#include <unistd.h>

#include "cli/temporary.h"
#include "cli/whole-file.h"

#define KERNEL_SYMBOLS "vmlinux"
#define DRIVER_SYMBOLS "driver.ko"

/* The guest is not trusted with gdb's command language. */
#define SECTION_LINE "^([._A-Za-z0-9]+) (0x[0-9a-f]{1,16})$"

static char *path_of(const struct debugger *debugger, const char *name)
{
    return g_build_filename(debugger->folder, name, NULL);
}

/* False if there is no such file. */
static bool link_to(const struct debugger *debugger, const char *name, const char *file)
{
    g_autofree char *target = realpath(file, NULL);
    g_autofree char *link = path_of(debugger, name);
    return target && symlink(target, link) == 0;
}

static void find_kernel_symbols(const struct debugger *debugger, const char *image)
{
    /* Beside it, where make leaves ours, and at the top of a kernel's build tree. */
    static const char *const places[] = {".", "build", "../../.."};
    g_autofree char *folder = g_path_get_dirname(image);
    bool found = false;
    for (size_t i = 0; !found && i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(folder, places[i], KERNEL_SYMBOLS, NULL);
        found = link_to(debugger, KERNEL_SYMBOLS, path);
    }
}

bool debugger_open(struct debugger *debugger, const struct run_options *options, GBytes *driver,
                   GError **error)
{
    debugger->folder = temporary_make_private_folder("agxsim-gdb-XXXXXX", error);
    if (!debugger->folder) {
        return false;
    }
    debugger->socket = path_of(debugger, "socket");
    find_kernel_symbols(debugger, options->kernel);
    if (!driver) {
        return true;
    }
    g_autofree char *unstripped = g_strconcat(options->module, ".debug", NULL);
    g_autofree char *copy = path_of(debugger, DRIVER_SYMBOLS);
    return link_to(debugger, DRIVER_SYMBOLS, unstripped) ||
           whole_file_write(copy, g_bytes_get_data(driver, NULL), g_bytes_get_size(driver), error);
}

/* False if the file is not there. */
static bool add_command(const struct debugger *debugger, GString *script, const char *command,
                        const char *name)
{
    g_autofree char *path = path_of(debugger, name);
    g_autofree char *quoted = g_shell_quote(path);
    const bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (exists) {
        g_string_append_printf(script, "\n%s %s", command, quoted);
    }
    return exists;
}

static void add_sections(GString *script, const char *sections, size_t size)
{
    g_autoptr(GRegex) line = g_regex_new(SECTION_LINE, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (bool more = g_regex_match_full(line, sections, (gssize)size, 0, 0, &match, NULL); more;
         more = g_match_info_next(match, NULL)) {
        g_autofree char *option = g_match_info_expand_references(match, " -s \\1 \\2", NULL);
        g_string_append(script, option);
    }
}

char *debugger_write_script(const struct debugger *debugger, const char *sections, size_t size,
                            GError **error)
{
    g_autoptr(GString) script = g_string_new("set confirm off\nset architecture aarch64");
    add_command(debugger, script, "file", KERNEL_SYMBOLS);
    if (add_command(debugger, script, "add-symbol-file", DRIVER_SYMBOLS)) {
        add_sections(script, sections, size);
    }
    g_string_append_printf(script, "\ntarget remote %s\n", debugger->socket);

    g_autofree char *path = path_of(debugger, "gdbinit");
    g_autofree char *multiarch = g_find_program_in_path("gdb-multiarch");
    const char *const words[] = {multiarch ? "gdb-multiarch" : "gdb", "-x", path, NULL};
    return whole_file_write(path, script->str, script->len, error)
               ? cli_quote_for_shell((char **)words)
               : NULL;
}

void debugger_close(struct debugger *debugger)
{
    g_clear_pointer(&debugger->folder, temporary_remove);
    g_clear_pointer(&debugger->socket, g_free);
}
