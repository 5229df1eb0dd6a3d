/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Lines of text down a panel. */
#ifndef FWSIM_VIEW_COLUMN_H
#define FWSIM_VIEW_COLUMN_H

#include "view/pen.h"

enum {
    PANEL_WIDTH = 280,
    COLUMN_LEFT = 20,
    COLUMN_RIGHT = PANEL_WIDTH - COLUMN_LEFT,
    LINE_HEIGHT = 20,
    SECTION_GAP = 14,
};

struct column {
    cairo_t *cairo;
    double y; /* the last baseline */
};

void column_add_line(struct column *column, double size, enum colour left_colour, const char *left,
                     enum colour right_colour, const char *right);
void column_add_heading(struct column *column, const char *title, const char *note);

#endif
