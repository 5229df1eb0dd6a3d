/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "m1n1/manifest.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/error.h"
#include "util/text.h"

enum {
    MANIFEST_LIMIT_MIB = 256,
    NESTING_LIMIT = 32,
};

/* Without blocking, since it may be a pipe. */
static int open_part(int folder, const char *part, bool is_last, const char **problem)
{
    struct stat status;
    if (fstatat(folder, part, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        *problem = g_strerror(errno);
    } else if (S_ISLNK(status.st_mode)) {
        *problem = "a snapshot may not use symbolic links, which could lead out of its folder";
    } else if (is_last ? !S_ISREG(status.st_mode) : !S_ISDIR(status.st_mode)) {
        *problem = "not a regular file";
    } else {
        const int fd = openat(folder, part, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        *problem = fd < 0 ? g_strerror(errno) : NULL;
        return fd;
    }
    return -1;
}

int manifest_open_file(int folder, const char *name, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(name, "/", -1);
    const bool leaves = *name == '/' || g_strv_contains((const char *const *)parts, "..");
    const char *problem = leaves  ? "it is outside the snapshot's folder"
                          : *name ? NULL
                                  : "no file has that name";
    int fd = folder;

    for (char **part = parts; !problem && *part; part++) {
        const int parent = fd;
        fd = open_part(parent, **part ? *part : ".", !part[1], &problem);
        if (parent != folder) {
            close(parent);
        }
    }
    if (problem) {
        g_autofree char *printable = g_strescape(name, NULL);
        error_set(error, "'%s': %s", printable, problem);
        return -1;
    }
    return fd;
}

bool manifest_read_file(int fd, const char *name, uint64_t offset, void *bytes, size_t size,
                        GError **error)
{
    for (size_t done = 0; done < size;) {
        const ssize_t count = pread(fd, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count <= 0) {
            return count < 0 ? FAIL(error, "%s: %s", name, g_strerror(errno))
                             : FAIL(error, "%s ends before byte %" PRIu64, name, offset + size);
        }
        done += (size_t)count;
    }
    return true;
}

/* The parser recurses, and takes quotes, comments and further values that JSON does not have. */
static bool is_plain_json(const char *text, GError **error)
{
    size_t depth = 0;
    size_t line = 1;
    for (bool in_string = false; *text; text++) {
        line += *text == '\n';
        if (*text == '"') {
            in_string = !in_string;
        } else if (in_string) {
            text += *text == '\\' && text[1];
        } else if (*text == '[' || *text == '{') {
            if (++depth > NESTING_LIMIT) {
                return FAIL(error, "line %zu: nested more than %d deep", line, NESTING_LIMIT);
            }
        } else if (*text == ']' || *text == '}') {
            depth -= depth > 0;
            if (depth == 0 && text[1 + strspn(text + 1, " \t\r\n")]) {
                return FAIL(error, "line %zu: text follows the JSON object", line);
            }
        } else if (!g_ascii_isalnum(*text) && !strchr(" \t\r\n,:.+-", *text)) {
            return FAIL(error, "line %zu: not JSON", line);
        }
    }
    return true;
}

static JsonObject *parse_text(const char *text, size_t size, GError **error)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    if (strlen(text) < size) {
        error_set(error, "byte %zu is zero, so it is not JSON", strlen(text));
        return NULL;
    }
    text += g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    if (text[strspn(text, " \t\r\n")] != '{') {
        error_set(error, "not a JSON object");
        return NULL;
    }
    if (!is_plain_json(text, error) || !json_parser_load_from_data(parser, text, -1, error)) {
        return NULL;
    }
    JsonNode *root = json_parser_get_root(parser);
    if (!root || !JSON_NODE_HOLDS_OBJECT(root)) {
        error_set(error, "not a JSON object");
        return NULL;
    }
    return json_node_dup_object(root);
}

JsonObject *manifest_parse(int fd, const char *name, GError **error)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || status.st_size > (off_t)MANIFEST_LIMIT_MIB << 20) {
        error_set(error, "%s: larger than %d MiB", name, MANIFEST_LIMIT_MIB);
        return NULL;
    }
    const size_t size = (size_t)status.st_size;
    char *text = g_malloc0(size + 1);
    const bool was_read = manifest_read_file(fd, name, 0, text, size, error);
    JsonObject *root = was_read ? parse_text(text, size, error) : NULL;
    g_free(text);
    if (was_read && !root) {
        g_prefix_error(error, "%s: ", name);
    }
    return root;
}

bool manifest_has(JsonObject *object, const char *key)
{
    JsonNode *node = json_object_get_member(object, key);
    return node && !JSON_NODE_HOLDS_NULL(node);
}

static bool has_type(JsonNode *node, const char *what, GType type, const char *type_name,
                     GError **error)
{
    if (!node) {
        return FAIL(error, "\"%s\" is missing", what);
    }
    return json_node_get_value_type(node) == type ||
           FAIL(error, "\"%s\" is not %s", what, type_name);
}

bool manifest_node_number(JsonNode *node, const char *what, uint64_t *number, GError **error)
{
    if (!has_type(node, what, G_TYPE_INT64, "a whole number", error)) {
        return false;
    }
    *number = (uint64_t)json_node_get_int(node);
    return true;
}

bool manifest_number(JsonObject *object, const char *key, uint64_t *number, GError **error)
{
    return manifest_node_number(json_object_get_member(object, key), key, number, error);
}

bool manifest_optional_number(JsonObject *object, const char *key, uint64_t *number, GError **error)
{
    return !manifest_has(object, key) || manifest_number(object, key, number, error);
}

const char *manifest_text(JsonObject *object, const char *key, GError **error)
{
    JsonNode *node = json_object_get_member(object, key);
    if (!has_type(node, key, G_TYPE_STRING, "a string", error)) {
        return NULL;
    }
    return json_node_get_string(node) ? json_node_get_string(node) : "";
}

JsonObject *manifest_object(JsonObject *object, const char *key, GError **error)
{
    JsonNode *node = json_object_get_member(object, key);
    return has_type(node, key, JSON_TYPE_OBJECT, "an object", error) ? json_node_get_object(node)
                                                                     : NULL;
}

JsonArray *manifest_array(JsonObject *object, const char *key, GError **error)
{
    JsonNode *node = json_object_get_member(object, key);
    return has_type(node, key, JSON_TYPE_ARRAY, "a list", error) ? json_node_get_array(node) : NULL;
}

bool manifest_each(JsonObject *object, const char *key, manifest_item_fn *visit, void *context,
                   GError **error)
{
    JsonArray *list = manifest_array(object, key, error);
    for (guint i = 0; list && i < json_array_get_length(list); i++) {
        JsonNode *item = json_array_get_element(list, i);
        if (JSON_NODE_HOLDS_OBJECT(item) ? !visit(context, json_node_get_object(item), error)
                                         : !FAIL(error, "not an object")) {
            g_prefix_error(error, "%s[%u]: ", key, i);
            return false;
        }
    }
    return list;
}
