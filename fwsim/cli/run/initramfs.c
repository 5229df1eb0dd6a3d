/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/initramfs.h"

#include "cli/bundle.h"
#include "cli/run/cpio-reader.h"
#include "cli/run/protocol.h"
#include "cli/whole-file.h"
#include "util/error.h"

enum {
    MAX_SCRIPT_MIB = 16,
    MAX_FILES_MIB = 2048,
    /* The archive and its unpacked copy are in RAM together, and the copy may take half. */
    RAM_PER_FILE_BYTE = 4,
};

static bool add_bundled(struct cpio *cpio, const char *path, const char *name, GError **error)
{
    const char *source = bundle_require(name, error);
    return source && cpio_add_from_host(cpio, path, source, error);
}

static bool add_if_built(struct cpio *cpio, const char *path, const char *name, GError **error)
{
    return !bundle_require(name, NULL) || add_bundled(cpio, path, name, error);
}

static bool add_system(struct cpio *cpio, GError **error)
{
    static const char *const folders[] = {"/dev", "/proc", "/root", "/sys", "/tmp", GUEST_OUT_PATH};
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        if (!cpio_add_folder(cpio, folders[i], error)) {
            return false;
        }
    }
    return add_bundled(cpio, "/init", "guest/init", error) &&
           add_bundled(cpio, "/bin/busybox", "guest/busybox", error) &&
           add_if_built(cpio, "/usr/bin", "guest/bin", error);
}

static bool add_mark(struct cpio *cpio, bool is_wanted, const char *path, GError **error)
{
    return !is_wanted || cpio_add_data(cpio, path, "", 0, error);
}

static bool add_script(struct cpio *cpio, GError **error)
{
    g_autoptr(GBytes) script = whole_file_read("-", (size_t)MAX_SCRIPT_MIB << 20, error);
    return script && cpio_add_data(cpio, GUEST_INPUT_PATH, g_bytes_get_data(script, NULL),
                                   g_bytes_get_size(script), error);
}

static bool add_command(struct cpio *cpio, const struct run_options *options, GError **error)
{
    if (!options->command) {
        return cpio_add_data(cpio, GUEST_COMMAND_PATH, RUN_SHELL, sizeof(RUN_SHELL), error) &&
               (options->interactive || add_script(cpio, error));
    }
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (char **argument = options->command; *argument; argument++) {
        g_string_append_len(arguments, *argument, (gssize)strlen(*argument) + 1);
    }
    return cpio_add_data(cpio, GUEST_COMMAND_PATH, arguments->str, arguments->len, error);
}

static bool add_user_file(struct cpio *cpio, const char *pair, bool wants_root, GError **error)
{
    const char *target;
    g_autofree char *source = run_split_added(pair, &target);
    if (!source) {
        return FAIL(error, "--add: '%s' is not HOST:GUEST with an absolute GUEST path", pair);
    }
    const bool is_folder = g_file_test(source, G_FILE_TEST_IS_DIR);
    const bool is_root = is_folder && strcmp(target, "/") == 0;

    g_autofree char *name = g_path_get_basename(source);
    const bool into_folder = !is_folder && g_str_has_suffix(target, "/");
    g_autofree char *path = g_strconcat(target, into_folder ? name : "", NULL);
    return is_root != wants_root || cpio_add_from_host(cpio, path, source, error);
}

/* With `roots`, only the folders that go to "/"; without, all else. */
static bool add_user_files(struct cpio *cpio, const struct run_options *options, bool roots,
                           GError **error)
{
    bool done = true;
    for (char **pair = options->add; done && pair && *pair; pair++) {
        done = add_user_file(cpio, *pair, roots, error);
    }
    return done;
}

static bool add_user_initramfs(struct cpio *cpio, const char *path, GError **error)
{
    const size_t limit = (size_t)MAX_FILES_MIB << 20;
    g_autoptr(GBytes) file = whole_file_read(path, limit, error);
    const bool done = file && cpio_read_initramfs(cpio, file, limit, error);
    if (file && !done) {
        g_prefix_error(error, "%s: ", path);
    }
    return done;
}

/* A root of the user's comes first: it may have an init, and links where we have folders. */
static bool add_files(struct cpio *cpio, const struct run_options *options, GError **error)
{
    return (!options->initramfs || add_user_initramfs(cpio, options->initramfs, error)) &&
           add_user_files(cpio, options, true, error) && add_system(cpio, error) &&
           (!options->no_module ||
            add_if_built(cpio, GUEST_MODULE_PATH, run_bundled_driver(options), error)) &&
           add_user_files(cpio, options, false, error);
}

static bool add_marks(struct cpio *cpio, const struct run_options *options, GError **error)
{
    return add_mark(cpio, options->sanitize, GUEST_SANITIZE_PATH, error) &&
           add_mark(cpio, options->sanitize && !options->no_leak_scan, GUEST_LEAK_SCAN_PATH,
                    error) &&
           add_mark(cpio, options->gdb, GUEST_DEBUG_PATH, error) &&
           add_mark(cpio, options->interactive, GUEST_TERMINAL_PATH, error) &&
           add_mark(cpio, options->audit, GUEST_AUDIT_PATH, error) &&
           (!options->audit_module ||
            cpio_add_from_host(cpio, GUEST_AUDIT_MODULE_PATH, options->audit_module, error));
}

bool initramfs_write(const struct run_options *options, struct guest_kernel *kernel, int fd,
                     GError **error)
{
    struct cpio *cpio = cpio_new(MIN(options->memory_mib / RAM_PER_FILE_BYTE, MAX_FILES_MIB) << 20);
    const bool done = add_files(cpio, options, error) &&
                      guest_kernel_prepare(kernel, options, cpio, error) &&
                      add_marks(cpio, options, error) && add_command(cpio, options, error) &&
                      cpio_write(cpio, fd, error);
    cpio_free(cpio);
    return done;
}
