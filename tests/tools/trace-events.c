/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * trace-events TRACE: a line for each event. Its kind is decimal; its words, and its data if that
 * is four bytes, follow in hexadecimal.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "trace/reader.h"
#include "util/bytes.h"

static bool print_event(G_GNUC_UNUSED void *context, const struct event *event,
                        G_GNUC_UNUSED struct trace_extent bytes)
{
    printf("%" PRIu64, event->kind);
    for (size_t i = 0; i < event_word_count(event->kind); i++) {
        printf(" %" PRIx64, event->words[i]);
    }
    if (event->size == sizeof(uint32_t)) {
        printf(" %" PRIx64, load_le(event->data, event->size));
    }
    putchar('\n');
    return true;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TraceReader) trace = trace_open(argc == 2 ? argv[1] : "", &error);
    if (!trace || !trace_scan(trace, print_event, NULL, &error)) {
        g_printerr("%s\n", error->message);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
