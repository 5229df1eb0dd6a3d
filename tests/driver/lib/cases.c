/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cases.h"

#include "encode.h"

GKeyFile *load_cases(void)
{
    GKeyFile *cases = g_key_file_new();
    g_autoptr(GError) error = NULL;
    if (!g_key_file_load_from_file(cases, "tests/data/driver-digests.ini", 0, &error)) {
        g_error("tests/data/driver-digests.ini: %s", error->message);
    }
    return cases;
}

GByteArray *encode_case(GKeyFile *cases, const char *name)
{
    g_autofree char *text = g_key_file_get_value(cases, name, "inputs", NULL);
    g_autoptr(GHashTable) inputs = inputs_parse(text ? text : "");
    g_autofree char *layout = g_key_file_get_value(cases, name, "layout", NULL);
    if (layout) {
        return work_image_encode(layout, inputs);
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
