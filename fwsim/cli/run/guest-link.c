/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/guest-link.h"

#include "cli/output.h"
#include "util/error.h"

#include <errno.h>

static bool is_plain_relative_path(const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    const char *const *list = (const char *const *)names;
    return list[0] && !g_strv_contains(list, "") && !g_strv_contains(list, ".") &&
           !g_strv_contains(list, "..");
}

static bool take_path(struct guest_link *link, enum frame_kind kind, const char *data, size_t size,
                      GError **error)
{
    g_autofree char *name = g_strndup(data, size);
    if (strlen(name) != size || !is_plain_relative_path(name)) {
        return FAIL(error, "the guest sent a path that is not under " GUEST_OUT_PATH);
    }
    link->in_file = kind == FRAME_FILE;
    if (!link->out_folder) {
        link->dropped_files += link->in_file;
        return true;
    }
    g_autofree char *path = g_build_filename(link->out_folder, name, NULL);
    return link->in_file ? staged_file_open(&link->file, path, error)
                         : output_make_folder(path, error);
}

static bool take_end(struct guest_link *link, const char *data, size_t size, GError **error)
{
    struct guest_end end = {0};
    if (size == sizeof(end)) {
        memcpy(&end, data, size);
    }
    if (end.outcome < GUEST_EXITED || end.outcome > GUEST_MODULE_UNBOUND) {
        return FAIL(error, "the guest sent a malformed result");
    }
    link->end = end;
    return true;
}

static bool take_frame(struct guest_link *link, uint32_t kind, const char *data, size_t size,
                       GError **error)
{
    if (link->end.outcome || link->in_file != (kind == FRAME_FILE_DATA || kind == FRAME_FILE_END)) {
        return FAIL(error, "the guest sent a frame of kind %u out of turn", kind);
    }
    switch (kind) {
    case FRAME_STDOUT:
    case FRAME_STDERR:
    case FRAME_SECTIONS:
        link->output(link->context, kind, data, size);
        return true;
    case FRAME_FOLDER:
    case FRAME_FILE:
        return take_path(link, kind, data, size, error);
    case FRAME_FILE_DATA:
        return !link->file.stream || fwrite(data, 1, size, link->file.stream) == size ||
               FAIL(error, "cannot write %s: %s", link->file.path, g_strerror(errno));
    case FRAME_FILE_END:
        link->in_file = false;
        return staged_file_commit(&link->file, error);
    case FRAME_END:
        return take_end(link, data, size, error);
    default:
        return FAIL(error, "the guest sent a frame of unknown kind %u", kind);
    }
}

bool guest_link_feed(struct guest_link *link, const char *data, size_t size, GError **error)
{
    if (!link->pending) {
        link->pending = g_byte_array_new();
    }
    GByteArray *pending = g_byte_array_append(link->pending, (const uint8_t *)data, size);

    size_t used = 0;
    for (struct frame_header header; pending->len - used >= sizeof(header);) {
        memcpy(&header, pending->data + used, sizeof(header));
        if (header.size > FRAME_MAX_SIZE) {
            return FAIL(error, "the guest sent a frame of %u bytes", header.size);
        }
        if (pending->len - used < sizeof(header) + header.size) {
            break;
        }
        const char *payload = (const char *)pending->data + used + sizeof(header);
        if (!take_frame(link, header.kind, payload, header.size, error)) {
            return false;
        }
        used += sizeof(header) + header.size;
    }
    g_byte_array_remove_range(pending, 0, used);
    return true;
}

void guest_link_clear(struct guest_link *link)
{
    g_clear_pointer(&link->pending, g_byte_array_unref);
    staged_file_discard(&link->file);
}
