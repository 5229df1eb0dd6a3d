/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Cuts a stream into lines, in bounded memory. */
#ifndef FWSIM_CLI_LINES_H
#define FWSIM_CLI_LINES_H

#include <stddef.h>

/* The rest of a longer line is dropped. */
#define LINES_MAX_LENGTH 16384

struct lines {
    /* The line has no ending, carriage return or NUL. */
    void (*take)(void *context, const char *line);
    void *context;
    size_t length;
    char text[LINES_MAX_LENGTH + 1];
};

void lines_feed(struct lines *lines, const char *data, size_t size);

/* Hands over a last line that had no ending. */
void lines_flush(struct lines *lines);

#endif
