/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/staged-file.h"

#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

bool staged_file_open(struct staged_file *file, const char *path, GError **error)
{
    *file = (struct staged_file){.path = g_strdup(path)};
    struct stat status;
    int fd;
    if (!*path || (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))) {
        fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    } else {
        g_autofree char *folder = g_path_get_dirname(path);
        file->temporary = g_build_filename(folder, ".agxsim-XXXXXX", NULL);
        fd = g_mkstemp_full(file->temporary, O_WRONLY | O_CLOEXEC, 0666);
    }
    file->stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (!file->stream) {
        error_set(error, "cannot write %s: %s", path, g_strerror(errno));
        staged_file_discard(file);
    }
    return file->stream;
}

bool staged_file_commit(struct staged_file *file, GError **error)
{
    if (!file->stream) {
        return true;
    }
    const bool failed_earlier = ferror(file->stream);
    errno = EIO;
    const bool written = fclose(g_steal_pointer(&file->stream)) == 0 && !failed_earlier &&
                         (!file->temporary || rename(file->temporary, file->path) == 0);
    if (written) {
        g_clear_pointer(&file->temporary, g_free);
    } else {
        error_set(error, "cannot write %s: %s", file->path, g_strerror(errno));
    }
    staged_file_discard(file);
    return written;
}

void staged_file_discard(struct staged_file *file)
{
    if (file->stream) {
        fclose(file->stream);
    }
    if (file->temporary) {
        unlink(file->temporary);
    }
    g_free(file->temporary);
    g_free(file->path);
    *file = (struct staged_file){0};
}
