/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Any text gives a fault whose plain form reads back as itself, or an error with the valid forms.
 */
#include "faults/spec.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    struct fault_spec spec;
    struct fault_spec again;

    if (!fault_spec_parse(text, &spec, &error)) {
        g_assert(strstr(error->message, "@TRIGGER") && g_utf8_validate(error->message, -1, NULL));
        return 0;
    }
    g_autofree char *plain = fault_spec_text(&spec);
    const bool reads_back = fault_spec_parse(plain, &again, NULL);
    g_assert(reads_back && memcmp(spec.values, again.values, sizeof(spec.values)) == 0);
    g_autofree char *plain_again = fault_spec_text(&again);
    g_assert(strcmp(plain, plain_again) == 0);
    return 0;
}
