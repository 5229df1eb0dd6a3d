/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/view-module.h"

#include "cli/bundle.h"
#include "util/error.h"

#include <dlfcn.h>

const struct view_module *view_module_load(GError **error)
{
    const char *path = bundle_path("lib/agxsim-view.so");
    void *library = dlopen(path, RTLD_NOW);
    const struct view_module *module = library ? dlsym(library, VIEW_MODULE_SYMBOL) : NULL;
    if (!module) {
        error_set(error, "%s", dlerror());
    }
    return module;
}
