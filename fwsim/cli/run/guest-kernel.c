/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/guest-kernel.h"

#include "cli/run/kernel-image.h"
#include "cli/run/modules.h"
#include "cli/run/protocol.h"
#include "cli/whole-file.h"
#include "util/error.h"

static GBytes *read_image(struct guest_kernel *kernel, const char *path, GError **error)
{
    g_autoptr(GBytes) file = whole_file_read(path, KERNEL_IMAGE_LIMIT, error);
    GBytes *image = file ? kernel_image_unwrap(file, error) : NULL;
    if (file && !image) {
        g_prefix_error(error, "%s: ", path);
    }
    if (image && image != file) {
        kernel->unwrapped = g_bytes_ref(image);
    }
    return image;
}

/* Appends a line for each need that no module meets. True if the kernel boots without them. */
static bool list_lacks(const GPtrArray *lacks, struct modules *modules, GString *lines)
{
    bool boots = true;
    for (guint i = 0; i < lacks->len; i++) {
        const struct kernel_need *need = lacks->pdata[i];
        if (!need->module || !modules_can_find(modules, need->module)) {
            g_string_append_printf(lines, "\n  %s: %s", need->what, need->options);
            boots &= !need->for_boot;
        }
    }
    return boots;
}

static bool check_lacks(const struct run_options *options, const GPtrArray *lacks,
                        struct modules *modules, bool *loads_driver, GError **error)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    if (!list_lacks(lacks, modules, lines)) {
        return FAIL(error, "%s cannot boot here. It lacks:%s", options->kernel, lines->str);
    }
    if (lines->len == 0) {
        return true;
    }
    if (*loads_driver && options->command) {
        return FAIL(error,
                    "%s cannot drive the GPU. It lacks:%s\nName a folder of its modules with "
                    "--module, or boot it with --no-module.",
                    options->kernel, lines->str);
    }
    *loads_driver = false;
    cli_say("%s cannot drive the GPU, so no driver is loaded. It lacks:%s", options->kernel,
            lines->str);
    return true;
}

static bool add_modules(struct guest_kernel *kernel, const struct run_options *options,
                        const char *release, const GPtrArray *lacks, struct cpio *cpio,
                        GError **error)
{
    g_autoptr(Modules) modules = modules_new(options, release, cpio);
    bool loads_driver = !options->no_module;

    if (!check_lacks(options, lacks, modules, &loads_driver, error)) {
        return false;
    }
    if (!loads_driver) {
        return true;
    }
    for (guint i = 0; i < lacks->len; i++) {
        const struct kernel_need *need = lacks->pdata[i];
        if (!modules_add_named(modules, need->module, error)) {
            return false;
        }
    }
    const char *arguments = options->module_args ? options->module_args : "";
    kernel->driver = modules_add_driver(modules, error);
    return kernel->driver &&
           cpio_add_data(cpio, GUEST_MODULE_ARGS_PATH, arguments, strlen(arguments), error);
}

bool guest_kernel_prepare(struct guest_kernel *kernel, const struct run_options *options,
                          struct cpio *cpio, GError **error)
{
    if (!options->own_kernel) {
        g_autoptr(GPtrArray) nothing = g_ptr_array_new();
        return add_modules(kernel, options, "", nothing, cpio, error);
    }
    g_autoptr(GBytes) image = read_image(kernel, options->kernel, error);
    if (!image) {
        return false;
    }
    g_autofree char *release = kernel_image_release(image);
    g_autoptr(GPtrArray) lacks = kernel_image_lacks(image);
    return add_modules(kernel, options, release, lacks, cpio, error);
}

void guest_kernel_clear(struct guest_kernel *kernel)
{
    g_clear_pointer(&kernel->unwrapped, g_bytes_unref);
    g_clear_pointer(&kernel->driver, g_bytes_unref);
}
