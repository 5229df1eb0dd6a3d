/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cases.h"

#include "encode.h"

static GKeyFile *load(const char *path)
{
    GKeyFile *file = g_key_file_new();
    g_autoptr(GError) error = NULL;
    if (!g_key_file_load_from_file(file, path, 0, &error)) {
        g_error("%s: %s", path, error->message);
    }
    return file;
}

GKeyFile *load_cases(void)
{
    return load("tests/data/driver-digests.ini");
}

GHashTable *load_render_inputs(const char *set)
{
    g_autoptr(GKeyFile) sets = load("tests/data/driver-renders.ini");
    g_auto(GStrv) names = g_key_file_get_keys(sets, set, NULL, NULL);
    GHashTable *inputs = inputs_parse("");
    for (char **name = names; *name; name++) {
        g_hash_table_insert(inputs, g_strdup(*name), g_key_file_get_value(sets, set, *name, NULL));
    }
    return inputs;
}

GByteArray *encode_case(GKeyFile *cases, const char *name)
{
    g_autofree char *text = g_key_file_get_value(cases, name, "inputs", NULL);
    g_autoptr(GHashTable) inputs = inputs_parse(text ? text : "");
    g_autofree char *layout = g_key_file_get_value(cases, name, "layout", NULL);
    if (layout) {
        return work_image_encode(layout, inputs);
    }

    g_autofree char *object = g_key_file_get_value(cases, name, "object", NULL);
    if (object) {
        g_autofree char *set = g_strndup(name, strcspn(name, "."));
        g_autoptr(GHashTable) shared = load_render_inputs(set);
        return render_image_encode(object, shared);
    }

    g_autofree char *image = g_key_file_get_value(cases, name, "image", NULL);
    g_autofree char *refusal = NULL;
    GByteArray *bytes = boot_image_from_inputs(
        boot_image_find(image), inputs, g_key_file_get_boolean(cases, name, "first-revision", NULL),
        &refusal);
    if (!bytes) {
        g_error("%s: %s", name, refusal);
    }
    return bytes;
}
