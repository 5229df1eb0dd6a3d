/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Gives the same bytes to each reader of the guest's output: frames, TAP and the kernel's log. */
#include "cli/junit.h"
#include "cli/run/guest-link.h"
#include "cli/run/kernel-log.h"

#include <stdlib.h>

static void take_output(void *tap, enum frame_kind stream G_GNUC_UNUSED, const char *data,
                        size_t size)
{
    lines_feed(&((struct tap_reader *)tap)->lines, data, size);
}

static void require_well_formed(const char *xml, size_t size)
{
    const GMarkupParser no_callbacks = {0};
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&no_callbacks, 0, NULL, NULL);
    if (!g_utf8_validate_len(xml, size, NULL) ||
        !g_markup_parse_context_parse(parser, xml, (gssize)size, NULL) ||
        !g_markup_parse_context_end_parse(parser, NULL)) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *data = (const char *)bytes;
    struct tap_reader tap;
    tap_reader_init(&tap);

    struct guest_link link = {.output = take_output, .context = &tap};
    if (guest_link_feed(&link, data, size / 2, NULL)) {
        guest_link_feed(&link, data + size / 2, size - size / 2, NULL);
    }
    guest_link_clear(&link);

    g_autofree char *xml = NULL;
    size_t xml_size = 0;
    FILE *stream = open_memstream(&xml, &xml_size);
    lines_feed(&tap.lines, data, size);
    junit_write(&tap, stream, "suite", 0, NULL, false);
    fclose(stream);
    tap_reader_clear(&tap);
    require_well_formed(xml, xml_size);

    struct kernel_log log;
    kernel_log_init(&log, NULL);
    lines_feed(&log.lines, data, size);
    lines_flush(&log.lines);
    kernel_log_clear(&log);
    return 0;
}
