/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/staged-file.h"

#include "cli/temporary.h"
#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A descriptor of ours that is open on the file, as for /dev/stderr; or -1. */
static int find_standard_stream(const struct stat *status)
{
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        struct stat standard;
        if (fstat(fd, &standard) == 0 && standard.st_dev == status->st_dev &&
            standard.st_ino == status->st_ino) {
            return fd;
        }
    }
    return -1;
}

bool staged_file_is_stream(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode) &&
           (!S_ISREG(status.st_mode) || find_standard_stream(&status) >= 0);
}

static int open_descriptor(struct staged_file *file)
{
    struct stat status;
    const bool exists = stat(file->path, &status) == 0;
    if (exists) {
        const int standard = find_standard_stream(&status);
        if (standard >= 0) {
            return fcntl(standard, F_DUPFD_CLOEXEC, 0);
        }
        if (!S_ISREG(status.st_mode)) {
            return open(file->path, O_WRONLY | O_CLOEXEC);
        }
        if (access(file->path, W_OK) != 0) {
            return -1;
        }
    } else if (!*file->path) {
        return -1;
    }
    /* Resolved, so that the rename replaces a link's target and not the link. */
    g_autofree char *resolved = realpath(file->path, NULL);
    file->target = g_strdup(resolved ? resolved : file->path);
    g_autofree char *folder = g_path_get_dirname(file->target);
    int fd = -1;
    file->temporary = temporary_make_file(folder, &fd);
    if (fd >= 0 && exists) {
        /* A private file stays private. */
        fchmod(fd, status.st_mode & ACCESSPERMS);
    }
    return fd;
}

bool staged_file_open(struct staged_file *file, const char *path, GError **error)
{
    *file = (struct staged_file){.path = g_strdup(path)};
    const int fd = open_descriptor(file);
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
    /* Some file systems tell of a full disk only when the data is forced out. */
    const bool failed_earlier = fflush(file->stream) != 0 || ferror(file->stream) ||
                                (file->temporary && fdatasync(fileno(file->stream)) != 0);
    const bool written = fclose(g_steal_pointer(&file->stream)) == 0 && !failed_earlier &&
                         (!file->temporary || rename(file->temporary, file->target) == 0);
    if (!written) {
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
    temporary_remove(file->temporary);
    g_free(file->target);
    g_free(file->path);
    *file = (struct staged_file){0};
}
