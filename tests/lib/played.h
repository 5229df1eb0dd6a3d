/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs job text and looks at what it left in memory. */
#ifndef TESTS_PLAYED_H
#define TESTS_PLAYED_H

#include "gpu/image/surface.h"
#include "gpu/job.h"
#include "jobtext/script.h"
#include "lib/machine.h"

typedef struct played {
    struct gpu *gpu;
    struct script *script;
    struct gpu_job *job;
    enum gpu_job_state state;
} Played;

/* What follows a job file's version line, to be freed. Aborts if there is none. */
char *played_read(const char *path);

/* The text comes without its version line. Gives a job that has not run, or NULL. */
Played *played_load(const char *text, unsigned threads, GError **error);
/* The same, for one thread. Aborts if the text is bad. */
Played *played_new(const char *text);
void played_run(Played *played);
/* Also gives a machine's context each page that the run touches, as the run first found it. */
void played_run_into(Played *played, struct machine *machine, unsigned context);
void played_free(Played *played);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Played, played_free)

/* Loads and runs on one thread. Aborts if the text is bad. */
Played *play(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The job's error, its first difference or "", to be freed. */
char *played_problem(const Played *played);

const struct surface *played_image(const Played *played, const char *name);
uint32_t played_word(const Played *played, uint64_t address);

/* The first stored bytes of a pixel, up to four. */
uint32_t played_pixel(const Played *played, const char *image, uint32_t x, uint32_t y);
float played_float(const Played *played, const char *image, uint32_t x, uint32_t y);

#endif
