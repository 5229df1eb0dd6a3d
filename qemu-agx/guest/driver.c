/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Loads the driver and the modules that it needs, and sees it bind
 */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#include "init.h"

#define PLATFORM_BUS "/sys/bus/platform/"
#define GPU_DEVICE "302600000.gpu"

/* A probe may be deferred or asynchronous. */
#define BIND_POLL_US 10000
#define BIND_POLLS 300

bool load_module_file(const char *path, const char *arguments)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool loaded;

    if (fd < 0) {
        die(path);
    }
    loaded = syscall(SYS_finit_module, fd, arguments, 0) == 0;
    close(fd);
    return loaded;
}

/* Their names sort in the order to load them. */
static bool load_helpers(void)
{
    glob_t helpers = { 0 };
    char line[PATH_MAX];
    int cause = 0;

    glob(GUEST_HELPERS_PATH "/[0-9]*", 0, NULL, &helpers);
    for (size_t i = 0; !cause && i < helpers.gl_pathc; i++) {
        if (!load_module_file(helpers.gl_pathv[i], "") && errno != EEXIST) {
            cause = errno;
            snprintf(line, sizeof(line), "agxsim: it needs %s, which fails",
                     helpers.gl_pathv[i]);
            log_to_kernel(line);
        }
    }
    globfree(&helpers);
    errno = cause;
    return !cause;
}

/* The module that was loaded last comes first. */
static void find_name(struct driver *driver)
{
    FILE *modules = fopen("/proc/modules", "re");

    if (modules) {
        fscanf(modules, "%63s", driver->name);
        fclose(modules);
    }
}

static void print_section(FILE *list, const char *folder, const char *name)
{
    char path[PATH_MAX], address[32];
    FILE *file;

    snprintf(path, sizeof(path), "%s/%s", folder, name);
    file = fopen(path, "re");
    if (file) {
        if (fscanf(file, "%31s", address) == 1) {
            fprintf(list, "%s %s\n", name, address);
        }
        fclose(file);
    }
}

static void wait_for_debugger(const struct driver *driver)
{
    static char text[FRAME_MAX_SIZE];
    FILE *list = fmemopen(text, sizeof(text) - 1, "w");
    char folder[128];
    DIR *sections;

    snprintf(folder, sizeof(folder), "/sys/module/%s/sections", driver->name);
    sections = opendir(folder);
    if (!list) {
        die("listing the driver's sections");
    }
    if (sections) {
        for (struct dirent *entry; (entry = readdir(sections));) {
            print_section(list, folder, entry->d_name);
        }
        closedir(sections);
    }
    fclose(list);
    link_send(FRAME_SECTIONS, text, strlen(text));
    link_pause();
}

static bool is_debugged(void)
{
    return exists(GUEST_DEBUG_PATH);
}

/* A debugger gets its turn between the loading and the probe. */
static bool load_and_probe(struct driver *driver, const char *arguments)
{
    if (is_debugged()) {
        write_line(PLATFORM_BUS "drivers_autoprobe", "0");
    }
    if (!load_module_file(GUEST_MODULE_PATH, arguments)) {
        return false;
    }
    find_name(driver);
    if (is_debugged()) {
        wait_for_debugger(driver);
        write_line(PLATFORM_BUS "drivers_autoprobe", "1");
        write_line(PLATFORM_BUS "drivers_probe", GPU_DEVICE);
    }
    return true;
}

static bool wait_for_binding(void)
{
    for (int i = 0; i < BIND_POLLS; i++) {
        if (exists(PLATFORM_BUS "devices/" GPU_DEVICE "/driver")) {
            return true;
        }
        usleep(BIND_POLL_US);
    }
    return false;
}

bool load_driver(struct driver *driver, struct guest_end *end)
{
    size_t size;
    char *arguments = read_file(GUEST_MODULE_ARGS_PATH, &size);

    if (!arguments) {
        if (is_debugged()) {
            wait_for_debugger(driver);
        }
        return true;
    }
    log_to_kernel(GUEST_LOADING_MARK);
    if (!load_helpers() || !load_and_probe(driver, arguments)) {
        end->outcome = GUEST_MODULE_REFUSED;
        end->detail = errno;
    } else if (!wait_for_binding()) {
        end->outcome = GUEST_MODULE_UNBOUND;
    }
    free(arguments);
    return !end->outcome;
}
