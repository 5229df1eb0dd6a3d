/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/listing.h"

#include "gpu/compute/stream.h"
#include "gpu/render/stream.h"
#include "gpu/shader/program.h"
#include "util/address-set.h"

enum {
    STRETCH_GAP = 256,       /* code that is closer than this is listed as one stretch */
    LAUNCH_BUDGET = 1 << 24, /* instructions, for all launch programs together */
};

struct lister {
    struct gpu_job *job; /* is never stepped */
    GHashTable *entries;
    listed_program_fn *visit;
    void *context;
};

static void list_program(const struct lister *lister, const char *stage, bool is_launch,
                         uint64_t entry)
{
    struct gpu *gpu = lister->job->gpu;
    if (!g_hash_table_add(lister->entries, g_memdup2(&entry, sizeof(entry)))) {
        return;
    }
    struct shader_program *program = program_cache_get(gpu->programs, &gpu->ports[0], entry);
    g_autoptr(GArray) sorted = g_array_copy(program->runs);
    program_unref(program);
    g_array_sort(sorted, compare_u64);

    const struct program_run *runs = (const struct program_run *)sorted->data;
    for (guint i = 0; i < sorted->len;) {
        struct listed_program listed = {stage, is_launch, entry, .address = runs[i].address};
        for (; i < sorted->len && runs[i].address - listed.address <= listed.size + STRETCH_GAP;
             i++) {
            listed.size = MAX(listed.size, runs[i].address - listed.address + runs[i].size);
        }
        g_autofree uint8_t *code = g_malloc0(listed.size + 1);
        gpu_port_load(&gpu->ports[0], listed.address, code, listed.size);
        listed.code = code;
        lister->visit(lister->context, &listed);
    }
}

static void list_launch(const struct lister *lister, const char *stage, uint64_t address)
{
    struct shader_launch launch;

    list_program(lister, stage, true, address);
    if (shader_launch_run(lister->job, address, &launch)) {
        list_program(lister, stage, false, launch.entry);
    }
    shader_launch_clear(&launch);
}

static struct lister begin(struct gpu_address_space memory, listed_program_fn *visit, void *context)
{
    struct gpu *gpu = gpu_new(1);
    struct gpu_job *job = gpu_job_new_compute(gpu, &(struct gpu_job_options){.memory = memory},
                                              &(struct gpu_compute){0});

    gpu_port_attach(&gpu->ports[0], &job->memory, NULL);
    return (struct lister){job, address_set_new(g_free), visit, context};
}

static bool goes_on(const struct lister *lister, unsigned records)
{
    if (records == LISTING_MAX_RECORDS || lister->job->instructions > LAUNCH_BUDGET) {
        gpu_fail(&lister->job->failure, GPU_JOB_UNSUPPORTED,
                 "the stream is too long to be followed past %u records", records);
    }
    return !gpu_failed(&lister->job->failure);
}

static char *end(const struct lister *lister)
{
    char *problem = g_strdup(gpu_job_error(lister->job));
    struct gpu *gpu = lister->job->gpu;

    gpu_job_free(lister->job);
    gpu_free(gpu);
    g_hash_table_unref(lister->entries);
    return problem;
}

char *gpu_list_compute(struct gpu_address_space memory, const struct gpu_compute *compute,
                       listed_program_fn *visit, void *context)
{
    const struct lister lister = begin(memory, visit, context);
    struct stream stream = {.position.address = compute->stream};
    enum stream_event event = STREAM_NOTHING;

    for (unsigned records = 0; event != STREAM_END && goes_on(&lister, records); records++) {
        struct stream_launch launch = {0};
        event = stream_next(&stream, &lister.job->gpu->ports[0], &launch, &lister.job->failure);
        /* An indirect launch is empty until an earlier one has stored its sizes. */
        if (launch.program && !gpu_failed(&lister.job->failure)) {
            list_launch(&lister, "compute", launch.program);
        }
    }
    return end(&lister);
}

static void list_draw(const struct lister *lister, const struct gpu_render *render,
                      const struct draw *draw)
{
    list_program(lister, "vertex", true, draw_vertex_launch(draw, render));
    list_program(lister, "vertex", false, draw->vertex.entry);
    if (draw->shaded) {
        list_program(lister, "fragment", true, draw_fragment_launch(draw, render));
        list_program(lister, "fragment", false, draw->fragment.entry);
    }
}

char *gpu_list_render(struct gpu_address_space memory, const struct gpu_render *render,
                      listed_program_fn *visit, void *context)
{
    const struct {
        const char *stage;
        uint32_t offset;
    } tile_programs[] = {
        {"background", render->background},
        {"end-of-tile", render->end_of_tile},
        {"partial background", render->partial_background},
        {"partial end-of-tile", render->partial_end_of_tile},
    };
    const struct lister lister = begin(memory, visit, context);
    struct vdm_walk stream = {.job = lister.job, .pass = render, .address = render->vdm_stream};

    for (unsigned records = 0; !stream.ended && goes_on(&lister, records); records++) {
        struct draw *draw = vdm_walk_next(&stream);
        if (draw) {
            list_draw(&lister, render, draw);
            draw_free(draw);
        }
    }
    /* These do not depend on the stream, so its failure is set aside meanwhile. */
    struct gpu_failure first = lister.job->failure;
    for (size_t i = 0; i < G_N_ELEMENTS(tile_programs); i++) {
        lister.job->failure.state = GPU_JOB_RUNNING;
        if (tile_programs[i].offset) {
            list_launch(&lister, tile_programs[i].stage,
                        render->usc_base + (tile_programs[i].offset & ~PROGRAM_FLAG_BITS));
        }
        first = gpu_failed(&first) ? first : lister.job->failure;
    }
    lister.job->failure = first;
    return end(&lister);
}
