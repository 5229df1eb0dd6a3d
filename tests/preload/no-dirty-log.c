/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Preloaded into QEMU, hides its dirty log, so that the recorder compares every mapped page. */
#include <fwsim.h>

#include <dlfcn.h>

struct fwsim *fwsim_create(const struct fwsim_config *config, const struct fwsim_host *host,
                           struct fwsim_error *error)
{
    __typeof__(fwsim_create) *create = dlsym(RTLD_NEXT, "fwsim_create");
    struct fwsim_host without_log = *host;
    without_log.collect_dirty = NULL;
    return create(config, &without_log, error);
}
