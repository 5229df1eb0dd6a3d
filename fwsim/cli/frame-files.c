/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/frame-files.h"

#include "cli/output.h"
#include "cli/temporary.h"
#include "cli/whole-file.h"
#include "util/error.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_FORMAT "frame-%06" PRIu64 ".png"
#define NAME_PATTERN "^frame-(?!0{6})([0-9]{6}|[1-9][0-9]{6,})\\.png\\z"

char *frame_file_path(const char *folder, uint64_t number)
{
    g_autofree char *name = g_strdup_printf(NAME_FORMAT, number);
    return g_build_filename(folder, name, NULL);
}

bool frame_file_write(const char *path, const struct picture *picture, GError **error)
{
    g_autoptr(GBytes) file = picture_encode_png(picture);
    return file
               ? whole_file_write(path, g_bytes_get_data(file, NULL), g_bytes_get_size(file), error)
               : FAIL(error, "%s: cannot encode the picture", path);
}

char *frame_files_make_staging(const char *folder, GError **error)
{
    char *staging = temporary_make_folder(folder);
    if (!staging) {
        error_set(error, "cannot write in the folder %s: %s", folder, g_strerror(errno));
    }
    return staging;
}

static bool check_writable(const char *path, GError **error)
{
    char *trial = output_make_folder(path, error) ? frame_files_make_staging(path, error) : NULL;
    const bool is_writable = trial;
    temporary_remove(trial);
    return is_writable;
}

static bool is_our_picture(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && picture_png_is_ours(path);
}

static bool list_earlier_frames(const char *folder, GPtrArray *paths, GError **error)
{
    g_autoptr(GRegex) pattern = g_regex_new(NAME_PATTERN, G_REGEX_RAW, 0, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (g_regex_match(pattern, name, 0, NULL)) {
            char *path = g_build_filename(folder, name, NULL);
            g_ptr_array_add(paths, path);
            if (!is_our_picture(path)) {
                return FAIL(error, "%s was not written by agxsim, and a frame could replace it",
                            path);
            }
        }
    }
    return entries;
}

GPtrArray *frame_files_prepare(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) earlier = g_ptr_array_new_with_free_func(g_free);
    return check_writable(folder, error) && list_earlier_frames(folder, earlier, error)
               ? g_steal_pointer(&earlier)
               : NULL;
}

bool frame_files_remove(GPtrArray *paths, GError **error)
{
    while (paths->len > 0) {
        g_autofree char *path = g_ptr_array_steal_index_fast(paths, 0);
        if (unlink(path) != 0 && errno != ENOENT) {
            return FAIL(error, "cannot remove %s: %s", path, g_strerror(errno));
        }
    }
    return true;
}
