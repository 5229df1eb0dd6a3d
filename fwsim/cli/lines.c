/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/lines.h"

static void end_line(struct lines *lines)
{
    lines->text[lines->length] = '\0';
    lines->length = 0;
    lines->take(lines->context, lines->text);
}

void lines_feed(struct lines *lines, const char *data, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (data[i] == '\n') {
            end_line(lines);
        } else if (data[i] != '\r' && data[i] != '\0' && lines->length < LINES_MAX_LENGTH) {
            lines->text[lines->length++] = data[i];
        }
    }
}

void lines_flush(struct lines *lines)
{
    if (lines->length > 0) {
        end_line(lines);
    }
}
