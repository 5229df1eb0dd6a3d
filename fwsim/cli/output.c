/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/output.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/error.h"

bool output_spares(const char *output, const char *input, GError **error)
{
    struct stat written;
    struct stat read;
    const int unknown = strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &read) : stat(input, &read);
    return unknown || stat(output, &written) != 0 || !S_ISREG(read.st_mode) ||
           written.st_dev != read.st_dev || written.st_ino != read.st_ino ||
           FAIL(error, "cannot write %s: it is the input; name another file", output);
}

bool output_make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, ACCESSPERMS) == 0 ||
           FAIL(error, "cannot make the folder %s: %s", path, g_strerror(errno));
}
