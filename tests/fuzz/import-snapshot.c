/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The importer of snapshots. The input is the manifest, in a folder of blank files and traps. */
#include <json-glib/json-glib.h>
#include <sanitizer/lsan_interface.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/memory-trace.h"
#include "lib/scratch.h"
#include "m1n1/snapshot.h"

static char *folder;

static void put_file(const char *name, const void *bytes, size_t size)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    const bool written = g_file_set_contents_full(path, size ? bytes : "", (gssize)size,
                                                  G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    g_assert(written);
}

static void remove_folder(void)
{
    scratch_remove(folder);
}

static void make_folder(void)
{
    static const uint8_t blank[2 * FWSIM_PAGE_SIZE];

    folder = g_dir_make_tmp("agxsim-fuzz-XXXXXX", NULL);
    g_autofree char *link = g_build_filename(folder, "link", NULL);
    g_autofree char *pipe = g_build_filename(folder, "pipe", NULL);
    const bool made = symlink("ram.bin", link) == 0 && mkfifo(pipe, 0600) == 0;
    g_assert(made);
    put_file("ram.bin", blank, sizeof(blank));
    put_file("page.bin", blank, FWSIM_PAGE_SIZE);
    atexit(remove_folder);
}

/* After some of these, json-glib 1.6 leaks the part of the tree that it had built. */
static bool has_syntax_error(void)
{
    g_autoptr(GError) error = NULL;
    __lsan_disable();
    g_autoptr(Snapshot) snapshot = snapshot_open(folder, &error);
    __lsan_enable();
    return !snapshot && error->domain == JSON_PARSER_ERROR;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!folder) {
        make_folder();
    }
    put_file(SNAPSHOT_MANIFEST, data, size);
    if (has_syntax_error()) {
        return 0;
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(Snapshot) snapshot = snapshot_open(folder, &error);
    if (snapshot) {
        const struct memory_trace imported = memory_trace_begin(snapshot_header(snapshot));
        uint64_t pages = 0;
        const bool whole = snapshot_import(snapshot, imported.writer, &pages, &error);
        g_autoptr(TraceReader) trace = memory_trace_open(imported);
        const uint64_t stored = memory_trace_count(trace).tallies[EVENT_HOST_PAGE];
        g_assert(whole ? !error && stored == pages : error != NULL);
    }
    g_assert(error ? g_str_has_prefix(error->message, folder) : snapshot != NULL);
    return 0;
}
