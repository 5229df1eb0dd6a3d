/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Frames as PNG files. */
#include "cli/export/formats.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/frame-files.h"
#include "cli/temporary.h"
#include "inspect/frame.h"
#include "util/error.h"

static bool write_frame(const struct tour *tour, const char *path, bool *found, GError **error)
{
    struct picture picture;

    *found = tour_read_frame(tour, &picture);
    if (!*found) {
        return true;
    }
    const bool written = tour_check(tour, error) && frame_file_write(path, &picture, error);
    picture_clear(&picture);
    return written;
}

static bool write_one_frame(const struct export_request *request, GError **error)
{
    g_autoptr(Tour) tour = tour_new(request->trace, true);
    const bool into_folder = g_file_test(request->output, G_FILE_TEST_IS_DIR);
    g_autofree char *path =
        into_folder ? g_strdup_printf("%s/job-%06" PRIu64 ".png", request->output, request->job)
                    : g_strdup(request->output);
    bool has_begun = false;
    bool found = false;

    while (!found && tour_next(tour)) {
        if (tour->job && tour->job->number == request->job) {
            has_begun = true;
            if (!write_frame(tour, path, &found, error)) {
                return false;
            }
        }
    }
    return tour_check(tour, error) &&
           (has_begun || fail_for_missing_job(request->trace, request->job, error)) &&
           (found || FAIL(error, "%s: job %" PRIu64 " left no frame", trace_path(request->trace),
                          request->job));
}

static bool stage_frames(struct trace_reader *trace, const char *staging, uint64_t *count,
                         GError **error)
{
    g_autoptr(Tour) tour = tour_new(trace, true);

    while (tour_next(tour)) {
        if (tour->event.kind == EVENT_JOB_END) {
            g_autofree char *path = frame_file_path(staging, *count + 1);
            bool found;
            if (!write_frame(tour, path, &found, error)) {
                return false;
            }
            *count += found;
        }
    }
    return tour_check(tour, error) &&
           (*count > 0 || FAIL(error, "%s: no job in it left a frame", trace_path(trace)));
}

/* From the last, so that names which need room in the folder come before any replacement. */
static bool move_frames(const char *staging, const char *folder, uint64_t count, GPtrArray *earlier,
                        GError **error)
{
    g_autoptr(GHashTable) replaced = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (uint64_t number = count; number > 0; number--) {
        g_autofree char *from = frame_file_path(staging, number);
        char *to = frame_file_path(folder, number);
        g_hash_table_add(replaced, to);
        if (rename(from, to) != 0) {
            return FAIL(error, "cannot write %s: %s", to, g_strerror(errno));
        }
    }
    for (guint i = earlier->len; i-- > 0;) {
        if (g_hash_table_contains(replaced, earlier->pdata[i])) {
            g_ptr_array_remove_index_fast(earlier, i);
        }
    }
    return frame_files_remove(earlier, error);
}

/* No earlier frame is touched until every new one is on the disk. */
static bool write_all_frames(const struct export_request *request, GError **error)
{
    const bool existed = g_file_test(request->output, G_FILE_TEST_EXISTS);
    g_autoptr(GPtrArray) earlier = frame_files_prepare(request->output, error);
    char *staging = earlier ? frame_files_make_staging(request->output, error) : NULL;
    uint64_t count = 0;
    const bool written = staging && stage_frames(request->trace, staging, &count, error) &&
                         move_frames(staging, request->output, count, earlier, error);

    temporary_remove(staging);
    if (!written && !existed) {
        rmdir(request->output);
    }
    return written;
}

bool export_png(const struct export_request *request, GError **error)
{
    if (!trace_needs_memory(request->trace, "frames", error)) {
        return false;
    }
    if (!request->job && g_str_has_suffix(request->output, ".png")) {
        return FAIL(error, "%s names one picture; add --job N, or name a folder", request->output);
    }
    return request->job ? write_one_frame(request, error) : write_all_frames(request, error);
}
