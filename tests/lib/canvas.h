/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Builds the job text of render tests, in which clip-space x and y are pixels when w is 1. */
#ifndef TESTS_CANVAS_H
#define TESTS_CANVAS_H

#include "lib/played.h"

/*
 * `setup` has the images and the pass. These programs are defined:
 *   forward  passes on vertices of eight floats: the position and four varyings
 *   copy     stores four perspective inputs in tile words 0 to 3
 *   count    adds one to tile word 0
 *   tag      stores one flat input in tile word 0; the first draws use it
 */
GString *canvas_new(const char *setup, ...) G_GNUC_PRINTF(1, 2);

void canvas_add(GString *canvas, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* `draw` is what follows that keyword. */
void canvas_draw(GString *canvas, const char *draw, const char *vertices, ...) G_GNUC_PRINTF(3, 4);

/* Clockwise, with `value` in the first varying. */
void canvas_rectangle(GString *canvas, int left, int top, int right, int bottom, double z,
                      double value);

/* Fails the test unless the job ends well and meets its expectations. */
Played *canvas_play(const GString *canvas);
void canvas_check(const GString *canvas);

/* Fails the test unless the job ends so, with an error that matches the regular expression. */
void assert_failure(const Played *played, enum gpu_job_state state, const char *pattern);

/* The image `frame` as rows of digits, which are its floats or, for integers, its words. */
void assert_frame(const GString *canvas, const char *rows);

#endif
