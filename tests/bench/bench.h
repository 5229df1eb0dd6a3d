/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef TESTS_BENCH_H
#define TESTS_BENCH_H

#include "lib/played.h"

enum {
    FRAME_WIDTH = 1280,
    FRAME_HEIGHT = 720,
    FRAME_BYTES = FRAME_WIDTH * FRAME_HEIGHT * 4,
    TEXTURE_SIDE = 256,
    SMALL_TRIANGLES = 100000,
};

/* Mesa draws from the very buffers of the job: `vertices`, `indices`, `matrix` and `pattern`. */
struct bench_scene {
    const char *name;
    char *(*make_job)(void);
    unsigned leading_floats, vertex_floats; /* the position's, and all */
    unsigned count;
    bool textured; /* and indexed */
    const char *vertex_shader, *fragment_shader;
};

/* The least of several runs, in seconds. */
struct timing {
    double wall, cpu;
};

struct measurement {
    struct timing timing;
    uint8_t pixels[FRAME_BYTES];
};

extern const struct bench_scene bench_scenes[2];

/* Both abort on failure, and so when the pattern does not match. */
char *read_text(const char *path);
void replace_text(char **text, const char *pattern, const char *replacement);

/* Runs `work` once to warm up, then for `seconds` and at least five times. */
struct timing measure(void (*work)(void *context), void *context, double seconds);

/* Draws with one of Mesa's drivers. A process can use only one. */
bool mesa_measure(const struct bench_scene *scene, const Played *job, const char *driver,
                  unsigned threads, double seconds, struct measurement *result);

#endif
