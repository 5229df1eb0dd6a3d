/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/modules.h"

#include <fts.h>

#include "cli/run/decompress.h"
#include "cli/run/module-file.h"
#include "cli/run/protocol.h"
#include "cli/whole-file.h"
#include "util/error.h"

/* Far above any distribution's, and it ends a circle of dependencies too. */
#define MAX_DEPTH 64

#define BUILD_TREE_FOLDER "/arch/arm64/boot"

struct source {
    char *path;
    GBytes *content; /* of a file in the guest; NULL for one on the host */
};

struct modules {
    const struct run_options *options;
    const char *release;
    struct cpio *cpio;
    GHashTable *sources; /* struct source by name; NULL until one is looked for */
    GHashTable *added;   /* names */
};

static void free_source(gpointer source)
{
    g_free(((struct source *)source)->path);
    g_bytes_unref(((struct source *)source)->content);
    g_free(source);
}

struct modules *modules_new(const struct run_options *options, const char *release,
                            struct cpio *cpio)
{
    struct modules *modules = g_new(struct modules, 1);
    *modules = (struct modules){options, release, cpio, NULL,
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return modules;
}

void modules_free(struct modules *modules)
{
    g_clear_pointer(&modules->sources, g_hash_table_unref);
    g_hash_table_unref(modules->added);
    g_free(modules);
}

/* The first file of a name counts. */
static void offer(const struct modules *modules, const char *path, GBytes *content)
{
    g_autofree char *name = module_name_of_file(path);
    if (name && !g_hash_table_contains(modules->sources, name)) {
        const struct source source = {g_strdup(path), content ? g_bytes_ref(content) : NULL};
        g_hash_table_insert(modules->sources, g_steal_pointer(&name),
                            g_memdup2(&source, sizeof(source)));
    }
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void offer_folder(const struct modules *modules, const char *folder, bool with_subfolders)
{
    g_autofree char *root = g_strdup(folder);
    FTS *walk = fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                         compare_entries);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info == FTS_D && entry->fts_level > 0 && !with_subfolders) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F || entry->fts_info == FTS_SL) {
            offer(modules, entry->fts_path, NULL);
        }
    }
    if (walk) {
        fts_close(walk);
    }
}

static void offer_guest_file(void *context, const char *path, GBytes *content)
{
    const struct modules *modules = context;
    g_autofree char *folder = g_strconcat("/lib/modules/", modules->release, "/", NULL);
    if (strstr(path, folder) || !strstr(path, "/lib/modules/")) {
        offer(modules, path, content);
    }
}

/* Where a package, `make modules_install` or a build leaves them. */
static void offer_kernels_own(const struct modules *modules)
{
    static const char *const places[] = {"..", "../lib/modules", "../usr/lib/modules",
                                         "lib/modules"};
    g_autofree char *kernel = realpath(modules->options->kernel, NULL);
    g_autofree char *folder = g_path_get_dirname(kernel ? kernel : modules->options->kernel);

    for (size_t i = 0; *modules->release && i < G_N_ELEMENTS(places); i++) {
        g_autofree char *place = g_build_filename(folder, places[i], modules->release, NULL);
        offer_folder(modules, place, true);
    }
    if (g_str_has_suffix(folder, BUILD_TREE_FOLDER)) {
        g_autofree char *tree = g_strndup(folder, strlen(folder) - strlen(BUILD_TREE_FOLDER));
        offer_folder(modules, tree, true);
    }
}

static const struct source *find(struct modules *modules, const char *name)
{
    const struct run_options *options = modules->options;
    if (!modules->sources) {
        modules->sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_source);
        for (char **path = options->modules; path && *path; path++) {
            offer_folder(modules, *path, true);
        }
        cpio_visit_files(modules->cpio, offer_guest_file, modules);
        if (options->own_kernel) {
            offer_kernels_own(modules);
        }
        if (options->module) {
            g_autofree char *beside_driver = g_path_get_dirname(options->module);
            offer_folder(modules, beside_driver, false);
        }
    }
    return g_hash_table_lookup(modules->sources, name);
}

bool modules_can_find(struct modules *modules, const char *name)
{
    return find(modules, name);
}

/* `content` is as in struct source. */
static GBytes *read_module(const char *path, GBytes *content, GError **error)
{
    g_autoptr(GBytes) file =
        content ? g_bytes_ref(content) : whole_file_read(path, MODULE_FILE_LIMIT, error);
    GBytes *module = file ? decompress_if_needed(file, MODULE_FILE_LIMIT, error) : NULL;
    if (file && !module) {
        g_prefix_error(error, "%s: ", path);
    }
    return module;
}

static bool add_source(struct modules *modules, const struct source *source, unsigned depth,
                       GError **error);

/* NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it */
static bool add_dependencies(struct modules *modules, const char *path, GBytes *module,
                             unsigned depth, GError **error)
{
    g_auto(GStrv) names = module_dependencies(module);
    if (depth == MAX_DEPTH) {
        return FAIL(error, "%s: its dependencies form a circle", path);
    }
    for (char **name = names; *name; name++) {
        const struct source *source = find(modules, *name);
        if (!source) {
            return FAIL(error, "%s needs the module %s; name it or its folder with --module", path,
                        *name);
        }
        if (!add_source(modules, source, depth + 1, error)) {
            return false;
        }
    }
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): as above */
static bool add_source(struct modules *modules, const struct source *source, unsigned depth,
                       GError **error)
{
    g_autofree char *name = module_name_of_file(source->path);
    if (!name) {
        name = g_path_get_basename(source->path);
    }
    if (g_hash_table_contains(modules->added, name)) {
        return true;
    }
    g_autoptr(GBytes) module = read_module(source->path, source->content, error);
    if (!module || !add_dependencies(modules, source->path, module, depth, error)) {
        return false;
    }
    g_autofree char *path =
        g_strdup_printf(GUEST_HELPERS_PATH "/%04u-%s.ko", g_hash_table_size(modules->added), name);
    g_hash_table_add(modules->added, g_steal_pointer(&name));
    return cpio_add_data(modules->cpio, path, g_bytes_get_data(module, NULL),
                         g_bytes_get_size(module), error);
}

bool modules_add_named(struct modules *modules, const char *name, GError **error)
{
    return add_source(modules, find(modules, name), 0, error);
}

GBytes *modules_add_driver(struct modules *modules, GError **error)
{
    const struct run_options *options = modules->options;
    for (char **path = options->modules; path && *path; path++) {
        if (strcmp(*path, options->module) != 0 && !g_file_test(*path, G_FILE_TEST_IS_DIR) &&
            !add_source(modules, &(struct source){.path = *path}, 0, error)) {
            return NULL;
        }
    }
    g_autoptr(GBytes) driver = read_module(options->module, NULL, error);
    return driver && add_dependencies(modules, options->module, driver, 0, error) &&
                   cpio_add_data(modules->cpio, GUEST_MODULE_PATH, g_bytes_get_data(driver, NULL),
                                 g_bytes_get_size(driver), error)
               ? g_steal_pointer(&driver)
               : NULL;
}
