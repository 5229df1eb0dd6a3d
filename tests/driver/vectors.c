/* SPDX-License-Identifier: GPL-2.0-or-later */

/* Holds the driver's encoders to the images of the proven driver, byte for byte. */

#include "encode.h"
#include "lib/tap.h"

enum {
    LARGEST_IMAGE = 1 << 30
};

struct vector {
    /* The file's name up to its first dot. */
    char *name;
    /* The "# key: value" lines, other than inputs. */
    GHashTable *header;
    GHashTable *inputs;
    GByteArray *bytes;
};

static void vector_clear(struct vector *vector)
{
    g_free(vector->name);
    g_clear_pointer(&vector->header, g_hash_table_unref);
    g_clear_pointer(&vector->inputs, g_hash_table_unref);
    g_byte_array_unref(vector->bytes);
}

static const char *header(const struct vector *vector, const char *key)
{
    const char *value = g_hash_table_lookup(vector->header, key);
    return value ? value : "";
}

static bool read_bytes(GByteArray *bytes, const char *offset_text, const char *text)
{
    uint64_t offset = g_ascii_strtoull(offset_text, NULL, 16);
    for (char *end = NULL; *text; text = end) {
        const uint64_t byte = g_ascii_strtoull(text, &end, 16);
        if (end == text || byte > UINT8_MAX || offset >= bytes->len) {
            return false;
        }
        bytes->data[offset++] = (uint8_t)byte;
    }
    return true;
}

static bool read_line(struct vector *vector, GString *inputs, char *line)
{
    static const char render_input[] = "# input ";
    if (g_str_has_prefix(g_strstrip(line), render_input)) {
        g_string_append_printf(inputs, "%s\n", line + strlen(render_input));
        return true;
    }
    char *colon = strchr(line, ':');
    if (!colon) {
        return line[0] == '\0' || line[0] == '#';
    }
    *colon = '\0';
    const char *value = g_strstrip(colon + 1);
    if (line[0] != '#') {
        return read_bytes(vector->bytes, line, value);
    }

    const char *key = g_strstrip(line + 1);
    if (g_str_equal(key, "input")) {
        g_string_append_printf(inputs, "%s\n", value);
    } else if (g_str_equal(key, "size")) {
        g_byte_array_unref(vector->bytes);
        vector->bytes = zeroed_bytes(MIN(g_ascii_strtoull(value, NULL, 0), LARGEST_IMAGE));
    } else {
        g_hash_table_insert(vector->header, g_strdup(key), g_strdup(value));
    }
    return true;
}

/* Returns NULL, or what is wrong with the file. */
static char *vector_read(struct vector *vector, const char *path)
{
    vector->name = g_path_get_basename(path);
    vector->name[strcspn(vector->name, ".")] = '\0';
    vector->header = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    vector->bytes = g_byte_array_new();

    g_autofree char *text = NULL;
    g_autoptr(GError) error = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error)) {
        return g_strdup(error->message);
    }
    g_autoptr(GString) inputs = g_string_new(NULL);
    g_auto(GStrv) lines =
        g_strsplit(text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0), "\n", -1);
    for (unsigned i = 0; lines[i]; i++) {
        if (!read_line(vector, inputs, lines[i])) {
            return g_strdup_printf("%s:%u: not bytes within the image's size", path, i + 1);
        }
    }
    vector->inputs = inputs_parse(inputs->str);
    return vector->bytes->len ? NULL : g_strdup_printf("%s: no size", path);
}

static bool describes(const struct vector *vector, const char *words)
{
    return strstr(header(vector, "object"), words) != NULL;
}

static const char *reason_to_skip(const struct vector *vector)
{
    if (describes(vector, "register window 36") || describes(vector, "idle power-off")) {
        return "a revision for machines that run the power-management coprocessor";
    }
    if (describes(vector, "compute pool, first revision")) {
        return "the first revision, whose pool has no hardware slot";
    }
    return NULL;
}

/* Variants are named after their image: bundle-timestamp, compute-pool-late. */
static const struct agx_boot_image *image_of_variant(const char *variant)
{
    g_autofree char *name = g_strdup(variant);
    for (char *dash = name + strlen(name); dash; dash = strrchr(name, '-')) {
        *dash = '\0';
        const struct agx_boot_image *image = boot_image_find(name);
        if (image) {
            return image;
        }
    }
    return NULL;
}

static GByteArray *encode(const struct vector *vector, char **problem)
{
    const char *layout = header(vector, "layout");
    if (*layout) {
        g_autofree char *name = g_strndup(layout, strcspn(layout, " "));
        GByteArray *bytes = work_image_encode(name, vector->inputs);
        *problem = bytes ? NULL : g_strdup_printf("the driver has no encoder for %s", name);
        return bytes;
    }

    if (*header(vector, "set")) {
        GByteArray *bytes = render_image_encode(header(vector, "object"), vector->inputs);
        *problem = bytes ? NULL : g_strdup("the driver has no encoder for it");
        return bytes;
    }

    const struct agx_boot_image *image = image_of_variant(vector->name);
    if (!image) {
        *problem = g_strdup("the driver writes no such image");
        return NULL;
    }
    if (image->address != g_ascii_strtoull(header(vector, "address"), NULL, 0)) {
        *problem = g_strdup_printf("the driver puts it at %#llx", image->address);
        return NULL;
    }
    return boot_image_from_inputs(image, vector->inputs, describes(vector, "first revision"),
                                  problem);
}

static char *first_difference(const struct vector *vector)
{
    char *problem = NULL;
    g_autoptr(GByteArray) ours = encode(vector, &problem);
    if (!ours) {
        return problem;
    }
    if (ours->len != vector->bytes->len) {
        return g_strdup_printf("%#x bytes, not %#x", ours->len, vector->bytes->len);
    }
    for (unsigned i = 0; i < ours->len; i++) {
        if (ours->data[i] != vector->bytes->data[i]) {
            return g_strdup_printf("byte %#x is %02x, not %02x", i, ours->data[i],
                                   vector->bytes->data[i]);
        }
    }
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, ours->data, ours->len);
    if (g_ascii_strcasecmp(digest, header(vector, "sha256")) != 0) {
        return g_strdup_printf("the digest is %s, not the file's", digest);
    }
    return NULL;
}

static void check_file(struct tap *tap, const char *path)
{
    g_autofree char *file = g_path_get_basename(path);
    struct vector vector = {0};
    g_autofree char *problem = vector_read(&vector, path);
    const char *set = header(&vector, "set");
    g_autofree char *name = g_strdup_printf("driver encodes %s%s%s", set, *set ? "/" : "", file);
    const char *skip = problem ? NULL : reason_to_skip(&vector);
    if (!problem && !skip) {
        problem = first_difference(&vector);
    }

    if (skip) {
        tap_skip(tap, name, skip);
    } else if (problem) {
        tap_fail(tap, name, "%s", problem);
    } else {
        tap_pass(tap, name);
    }
    vector_clear(&vector);
}

int main(void)
{
    static const char *const patterns[] = {"m4/boot/*.txt", "m4/work/*.txt", "m4/render/*/*.hex"};
    struct tap tap = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++) {
        g_auto(GStrv) paths = tap_find_vectors(&tap, patterns[i]);
        for (char **path = paths; *path; path++) {
            check_file(&tap, *path);
        }
    }
    return tap_done(&tap);
}
