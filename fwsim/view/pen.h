/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The window's colours and type. */
#ifndef FWSIM_VIEW_PEN_H
#define FWSIM_VIEW_PEN_H

#include "fwsim.h"

#include <cairo.h>
#include <glib.h>

enum colour {
    COLOUR_STAGE = 0x0f1115,
    COLOUR_PANEL = 0x1a1d24,
    COLOUR_RULE = 0x2e333e,
    COLOUR_TEXT = 0xe6e8ec,
    COLOUR_QUIET = 0x939aa8,
    COLOUR_ALARM = 0xf4776e,
    COLOUR_TILER = 0xe8b04f,
    COLOUR_FRAGMENT = 0x5fb4f0,
    COLOUR_COMPUTE = 0x72cf8e,
};

enum {
    TEXT_SMALL = 11,
    TEXT_NORMAL = 13,
    TEXT_LARGE = 30,
};

struct engine_style {
    const char *name;
    enum colour colour;
};

extern const struct engine_style engine_styles[FWSIM_ENGINE_COUNT];

enum alignment {
    ALIGN_LEFT,
    ALIGN_CENTRE,
    ALIGN_RIGHT,
};

struct type {
    double size;
    enum colour colour;
    enum alignment alignment;
};

void pen_fill(cairo_t *cairo, enum colour colour, double x, double y, double width, double height);

/* The width of the text, whose type is then the current one. */
double pen_measure(cairo_t *cairo, double size, const char *text);

/* `y` is the baseline. */
void pen_text(cairo_t *cairo, struct type type, double x, double y, const char *format, ...)
    G_GNUC_PRINTF(5, 6);

#endif
