/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "play/minimize.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "play/player.h"
#include "util/error.h"

/* A trial reads the whole base, so a large one is replaced as soon as a candidate is half of it. */
#define LARGE_BASE (UINT64_C(1) << 20)

struct search {
    struct minimizer *minimizer;
    struct trace_reader *input;
    struct trace_reader *base; /* that the cut is of */
    struct trace_reader *best; /* the last candidate that passed, if that is not the base yet */
    struct cut cut;
    char *path;
    GError *error;
};

struct stage {
    const char *name;
    void (*run)(struct search *search);
    enum grain grain;
    uint32_t block_size;
};

static bool is_over(const struct search *search)
{
    return search->error || search->minimizer->stopped;
}

/* A new file each time, so that the readers of earlier ones keep theirs. */
static struct trace_reader *write_candidate(struct search *search)
{
    GError **error = &search->error;
    const struct trace_header header = cut_header(search->base, &search->cut);

    unlink(search->path);
    const int fd = open(search->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0) {
        error_set(error, "%s: cannot create it: %s", search->path, g_strerror(errno));
        return NULL;
    }
    struct trace_writer *writer = trace_writer_new_at(fd, search->path, &header, error);
    close(fd);
    if (writer && !cut_copy(search->base, &search->cut, writer, error)) {
        g_clear_pointer(&writer, trace_writer_abandon);
    }
    return writer && trace_writer_close(writer, error) ? trace_open(search->path, error) : NULL;
}

/* Tests the cut as it stands. */
static bool try_cut(struct search *search)
{
    struct minimizer *minimizer = search->minimizer;

    minimizer->stopped |= minimizer->trials == minimizer->trial_limit ||
                          !minimizer->goes_on(minimizer->opaque, minimizer);
    g_autoptr(TraceReader) candidate = is_over(search) ? NULL : write_candidate(search);
    if (!candidate) {
        return false;
    }
    minimizer->trials++;
    if (!minimizer->passes(minimizer->opaque, candidate)) {
        return false;
    }
    minimizer->size = trace_file_size(candidate);
    g_clear_pointer(&search->best, trace_close);
    search->best = g_steal_pointer(&candidate);
    return true;
}

/* Leaves them dropped if the test passes. */
static bool try_dropping(struct search *search, guint start, guint end)
{
    uint8_t *units = search->cut.dropped->data + start;
    g_autofree uint8_t *before = g_memdup2(units, end - start);

    memset(units, true, end - start);
    const bool passed = try_cut(search);
    if (!passed) {
        memcpy(units, before, end - start);
    }
    return passed;
}

static void adopt_best(struct search *search)
{
    if (search->best) {
        if (search->base != search->input) {
            trace_close(search->base);
        }
        search->base = g_steal_pointer(&search->best);
    }
}

static void find_units(struct search *search)
{
    adopt_best(search);
    g_byte_array_set_size(search->cut.dropped, 0);
    cut_copy(search->base, &search->cut, NULL, &search->error);
}

static void drop_each(struct search *search)
{
    if (!try_dropping(search, 0, search->cut.dropped->len)) {
        for (guint unit = 0; unit < search->cut.dropped->len; unit++) {
            try_dropping(search, unit, unit + 1);
        }
    }
}

static void drop_tail(struct search *search)
{
    guint kept = search->minimizer->keeps_jobs ? 0 : search->cut.dropped->len;
    for (guint too_few = 0; kept - too_few > 1 && !is_over(search);) {
        const guint middle = too_few + (kept - too_few) / 2;
        if (try_dropping(search, middle, kept)) {
            kept = middle;
        } else {
            too_few = middle;
        }
    }
}

static void note_unread_pages(void *opaque, G_GNUC_UNUSED struct fwsim *sim,
                              const struct trace_image *memory)
{
    struct cut *cut = opaque;
    for (guint i = 0; i < cut->pages->len; i++) {
        cut->dropped->data[i] =
            !trace_image_was_read(memory, g_array_index(cut->pages, uint64_t, i));
    }
}

/* One play shows which pages the model never looks at. It is a guess, and tested as any other. */
static void drop_unread_pages(struct search *search)
{
    g_autoptr(GArray) pages = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    const struct play_options options = {search->minimizer->config, &search->cut,
                                         .ends = note_unread_pages};
    g_auto(PlayResult) result = {0};

    search->cut.pages = pages;
    find_units(search);
    const bool played = !search->error && trace_play(search->base, &options, &result, NULL);
    search->cut.pages = NULL;
    if (played) {
        try_cut(search);
    }
}

struct run {
    guint start;
    guint end;
};

static void queue_run(GArray *runs, guint start, guint end)
{
    g_array_append_vals(runs, &(struct run){start, end}, 1);
}

/*
 * Halves each run of units that cannot go as a whole, the longest and latest first. If one half can
 * go, the other cannot, and needs no trial. False if it should start over on a smaller base.
 */
static bool bisect_once(struct search *search)
{
    g_autoptr(GArray) needed = g_array_new(FALSE, FALSE, sizeof(struct run));
    const uint64_t base_size = trace_file_size(search->base);
    const guint count = search->cut.dropped->len;

    if (count > 0 && !try_dropping(search, 0, count)) {
        queue_run(needed, 0, count);
    }
    for (guint i = 0; i < needed->len && !is_over(search); i++) {
        const struct run run = g_array_index(needed, struct run, i);
        const guint middle = run.start + (run.end - run.start) / 2;
        if (middle == run.start) {
            continue;
        }
        const bool dropped = try_dropping(search, middle, run.end);
        if (!dropped) {
            queue_run(needed, middle, run.end);
        }
        if (dropped || !try_dropping(search, run.start, middle)) {
            queue_run(needed, run.start, middle);
        }
        if (base_size > LARGE_BASE && search->best && search->minimizer->size < base_size / 2) {
            return false;
        }
    }
    return true;
}

static void bisect(struct search *search)
{
    while (!bisect_once(search) && !is_over(search)) {
        find_units(search);
    }
}

struct trace_reader *minimize(struct minimizer *minimizer, struct trace_reader *trace,
                              GError **error)
{
    static const struct stage stages[] = {
        {"the end", drop_tail, GRAIN_ALL, 0},
        {"unread pages", drop_unread_pages, GRAIN_PAGES, 0},
        {"kinds of events", drop_each, GRAIN_KINDS, 0},
        {"events", bisect, GRAIN_ACTS, 0},
        {"pages", bisect, GRAIN_PAGES, 0},
        {"stores", bisect, GRAIN_STORES, 0},
        {"blocks of 1024 bytes", bisect, GRAIN_BLOCKS, 1024},
        {"blocks of 64 bytes", bisect, GRAIN_BLOCKS, 64},
        {"words", bisect, GRAIN_BLOCKS, 8},
        {"bytes", bisect, GRAIN_BLOCKS, 1},
        {"stores", bisect, GRAIN_STORES, 0},
        {"events", bisect, GRAIN_ACTS, 0},
    };
    g_autoptr(GByteArray) dropped = g_byte_array_new();
    g_autofree char *path = g_build_filename(minimizer->folder, "candidate.agxtrace", NULL);
    struct search search = {minimizer, trace, trace, .path = path};

    minimizer->size = trace_file_size(trace);
    for (size_t i = 0; i < G_N_ELEMENTS(stages) && !is_over(&search); i++) {
        minimizer->stage = stages[i].name;
        search.cut = (struct cut){stages[i].grain, stages[i].block_size, minimizer->keeps_jobs,
                                  dropped, NULL};
        find_units(&search);
        if (!search.error) {
            stages[i].run(&search);
        }
    }
    adopt_best(&search);
    unlink(path);
    if (search.error) {
        g_propagate_error(error, search.error);
        if (search.base != trace) {
            trace_close(search.base);
        }
        return NULL;
    }
    return search.base;
}
