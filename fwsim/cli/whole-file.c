/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/whole-file.h"

#include "cli/staged-file.h"
#include "util/error.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/stat.h>

static bool read_stream(FILE *stream, const char *path, size_t limit, GString *content,
                        GError **error)
{
    struct stat status;
    bool too_large = fstat(fileno(stream), &status) == 0 && (uint64_t)status.st_size > limit;
    char block[BUFSIZ];
    for (size_t size; !too_large && (size = fread(block, 1, sizeof(block), stream)) > 0;) {
        g_string_append_len(content, block, (gssize)size);
        too_large = content->len > limit;
    }
    if (too_large) {
        return FAIL(error, "%s: larger than %zu MiB", path, limit >> 20);
    }
    return !ferror(stream) || FAIL(error, "%s: %s", path, g_strerror(errno));
}

GBytes *whole_file_read(const char *path, size_t limit, GError **error)
{
    FILE *stream = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!stream) {
        error_set(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) content = g_string_new(NULL);
    const bool read = read_stream(stream, path, limit, content, error);
    if (stream != stdin) {
        fclose(stream);
    }
    return read ? g_string_free_to_bytes(g_steal_pointer(&content)) : NULL;
}

bool whole_file_write(const char *path, const void *bytes, size_t size, GError **error)
{
    bytes = size ? bytes : "";
    if (strcmp(path, "-") == 0) {
        /* main() checks the stream at exit. */
        fwrite(bytes, 1, size, stdout);
        return true;
    }
    struct staged_file file;
    if (!staged_file_open(&file, path, error)) {
        return false;
    }
    fwrite(bytes, 1, size, file.stream);
    return staged_file_commit(&file, error);
}
