/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A render's inputs, stream, state, descriptors and programs. The first byte chooses a valid job,
 * and the rest are edits to it, so that each input gets far.
 */
#include "lib/canvas.h"

enum {
    JOBS = 4,
    BUDGET = 20000,
    HEAP_BYTES = 1500,
    /* A place, a 16-bit offset in it, and a byte to exclusive-or there. */
    EDIT_SIZE = 4,
};

struct memory {
    struct gpu_address_space original;
    GHashTable *pages; /* copies, by address */
};

static const char *const passes[JOBS] = {
    "image frame rgba8 34x8 layout=linear\nimage z depth32 34x8\npass colour=frame depth=z",
    "image frame rgba16f 8x8 samples=4\nimage z depth16 8x8 samples=4\n"
    "pass colour=frame depth=z load=depth",
    "image frame bgra8 9x9 layers=2\nimage s stencil8 9x9 layers=2\n"
    "pass colour=frame stencil=s load=colour,stencil",
    "buffer results size=8\nimage frame r32f 8x8\npass colour=frame occlusion=results\nset "
    "occlusion=count",
};

static Played *make_job(unsigned index)
{
    g_autoptr(GString) canvas = canvas_new("%s", passes[index]);
    canvas_add(
        canvas,
        "image t %s 8x8 levels=4 u32 1..85\nsampler smooth filter=linear mip=linear "
        "wrap=mirror,border\n"
        "program shade {\niterate r0, 1\ngetsr r1, coverage\nposition.centroid r1, r1\n"
        "iterate r1, 2, r1\nproject r1, r1, r0, 2\ncoefficient r8..r10, 3\nmov e0, r0\nmov e1, r1\n"
        "sample r4, e0\n%s\ntile.load r5, 0\nxor r4, r4, r5\ntile.store 0, r4\nstop\n}\n"
        "fragment shade textures=t samplers=smooth inputs=2*perspective,flat,depth,point\n"
        "set depth=less depth-write=on stencil-pass=invert depth-bias=1,1\n"
        "buffer order u16 0 1 2 3 9 2 1 0\nbuffer arguments u32 4 2 0 0 0",
        index % 2 ? "rg16f" : "rgba8",
        index == 1 ? "mov r2, 0xff7\nmov e0, r2\ntile.open 1\noutput.depth e0\ntile.close 1" : "");
    static const char *const draws[] = {"triangle-strip indices=order restart=9",
                                        "line-loop indirect=arguments", "points count=2"};
    for (size_t i = 0; i < G_N_ELEMENTS(draws); i++) {
        canvas_draw(canvas, draws[i],
                    "1 2 0.5 1 0 0 0 1  7 1 0.2 1 3 0 0 1  2 14 1 2 0 2 0 1  6 6 -1 1 1 1 0 -1");
    }
    return played_new(canvas->str);
}

static uint8_t *map_copy(void *opaque, uint64_t address, enum gpu_access access)
{
    struct memory *memory = opaque;
    uint8_t *page = g_hash_table_lookup(memory->pages, &address);
    const uint8_t *original = memory->original.map_page(memory->original.opaque, address, access);
    if (!page && original) {
        page = g_memdup2(original, GPU_PAGE_SIZE);
        g_hash_table_insert(memory->pages, g_memdup2(&address, sizeof(address)), page);
    }
    return page;
}

static void apply_edit(const uint8_t *edit, const struct script *script, struct memory *memory,
                       struct gpu_render *pass)
{
    const uint64_t stream = script->render.vdm_stream, tables = script->render.scissor_array;
    const uint64_t code = script_address(script, "shade");
    /* The stream, PPP records, tables, code and data. The vertices of the first draw follow
     * `arguments`. */
    const struct {
        uint64_t address, size;
    } places[] = {
        {stream, 512},
        {stream & ~GPU_PAGE_MASK, stream & GPU_PAGE_MASK},
        {tables & ~GPU_PAGE_MASK, (tables & GPU_PAGE_MASK) + 128},
        {code & ~GPU_PAGE_MASK, (code & GPU_PAGE_MASK) + 256},
        {script_address(script, "order"), 16},
        {script_address(script, "arguments"), 20},
        {script_address(script, "arguments") + 2 * GPU_PAGE_SIZE, 128},
    };
    const unsigned place = edit[0] % (G_N_ELEMENTS(places) + 1);
    const uint64_t offset = load_le(edit + 1, sizeof(uint16_t));
    if (place == G_N_ELEMENTS(places)) {
        ((uint8_t *)pass)[offset % offsetof(struct gpu_render, process_empty_tiles)] ^= edit[3];
        return;
    }
    const uint64_t address = places[place].address + offset % places[place].size;
    map_copy(memory, address & ~GPU_PAGE_MASK, GPU_READ)[address & GPU_PAGE_MASK] ^= edit[3];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static Played *jobs[JOBS];
    if (size == 0) {
        return 0;
    }
    Played **played = &jobs[data[0] % JOBS];
    *played = *played ? *played : make_job(data[0] % JOBS);
    const struct script *script = (*played)->script;

    g_autoptr(GHashTable) pages =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    struct memory memory = {script->options.memory, pages};
    struct gpu_render pass = script->render;
    for (size_t at = 1; at + EDIT_SIZE <= size; at += EDIT_SIZE) {
        apply_edit(data + at, script, &memory, &pass);
    }
    pass.process_empty_tiles = data[0] & BIT(2);
    pass.integer_depth_bias = data[0] & BIT(3);
    const struct gpu_job_options options = {
        .memory = {&memory, map_copy},
        .hard_faults = data[0] & BIT(4),
        .track_footprint = data[0] & BIT(5),
        .instruction_budget = BUDGET,
    };
    struct gpu_job *job = gpu_job_new_render((*played)->gpu, &options, &pass);
    if (data[0] & BIT(6)) {
        gpu_render_set_heap(job, HEAP_BYTES);
    }
    enum gpu_job_state state;
    do {
        state = gpu_job_step(job);
        if (state == GPU_JOB_HEAP_FULL) {
            (data[0] & BIT(7) ? gpu_render_truncate : gpu_render_flush)(job);
        }
    } while (state != GPU_JOB_DONE && !gpu_job_error(job));
    g_assert(size > EDIT_SIZE || data[0] & BIT(6) || state == GPU_JOB_DONE);
    gpu_job_free(job);
    return 0;
}
