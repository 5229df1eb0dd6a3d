/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A render as a job: its stream, failures, slices, threads and footprint. */
#include "lib/canvas.h"
#include "lib/suite.h"

#define SMALL_PASS "image frame r32f 4x1\npass colour=frame"
#define OWN_STREAM UINT64_C(0x1000004000)

static Played *load_rectangle(const char *setup, const char *more)
{
    g_autoptr(GString) canvas = canvas_new("%s", setup);
    canvas_add(canvas, "%s", more);
    canvas_rectangle(canvas, 0, 0, 2, 1, 0, 7);
    return played_new(canvas->str);
}

/* Moves the pass to a stream of the test's own. A word 1 stands for the offset of the old one. */
static Played *play_stream(const char *memory)
{
    Played *played = load_rectangle(SMALL_PASS, memory);
    const uint32_t original = (uint32_t)played->script->render.vdm_stream;
    for (uint64_t address = OWN_STREAM; address < OWN_STREAM + 64; address += 4) {
        if (played_word(played, address) == 1) {
            space_write(played->script->space, address, &original, sizeof(original));
        }
    }
    played->script->render.vdm_stream = OWN_STREAM;
    played_run(played);
    return played;
}

START_TEST(links_and_barriers_lead_to_the_draws)
{
    g_autoptr(Played) played = play_stream("memory 0x1000004000 u32 0x20000013 0x80000000 0x4014 "
                                           "0x80000000 1 0x80000000 0x400c");
    ck_assert_int_eq(played->state, GPU_JOB_DONE);
    ck_assert_float_eq(played_float(played, "frame", 1, 0), 7);
}
END_TEST

static const struct {
    const char *words;
    enum gpu_job_state state;
    const char *error;
} bad_streams[] = {
    {"0x80000000 0x4000", GPU_JOB_HUNG,
     "0x1000004000 \\(00 00 00 80 00 40 00 00\\): the stream loops"},
    {"0x80000000 0x4008 0x80000000 0x4010 0x80000000 0x4018 0x80000000 0x4008", GPU_JOB_HUNG,
     "loops"},
    {"0x80000000 0x9000", GPU_JOB_FAULT,
     "VDM block at 0x1000009000 .*not mapped.*0x1000004000 \\(00 00 00 80 00 90"},
    {"4096*0x20000013", GPU_JOB_FAULT, "VDM block at 0x1000008000 .*not mapped"},
    {"0xc0000000", GPU_JOB_HUNG, "without a draw"},
    {"0xe0000000", GPU_JOB_UNSUPPORTED, "0x1000004000 \\(00 00 00 e0\\): unknown kind"},
    {"0xa0000000", GPU_JOB_UNSUPPORTED, "tessellation"},
    {"0x90000000 0", GPU_JOB_UNSUPPORTED, "return"},
    {"0 0", GPU_JOB_UNSUPPORTED, "empty PPP update"},
    {"0x40000010", GPU_JOB_UNSUPPORTED, "unknown vertex state"},
    {"0x200 0x9000", GPU_JOB_FAULT, "PPP record at 0x1000009000 .*not mapped"},
    {"0x300 0x4008 0x200000", GPU_JOB_UNSUPPORTED,
     "PPP record at 0x1000004008 \\(00 00 20 00 .*size"},
    {"0x100 0x4008 0x200", GPU_JOB_UNSUPPORTED, "unknown bits"},
    {"0xe00 0x4008 0x1800", GPU_JOB_UNSUPPORTED, "several viewports"},
    {"0x61c40e00 4 2 0", GPU_JOB_UNSUPPORTED, "unknown primitive"},
    {"0x61c40600 3 2 0", GPU_JOB_UNSUPPORTED, "no vertex state"},
    {"0x61c40600 0xffffffff 0xffffffff 0", GPU_JOB_UNSUPPORTED, "06 c4 61 ff ff .*2\\^28 vertices"},
    {"0x4000000c 0 0 4 0x61c40600 3 2 0", GPU_JOB_UNSUPPORTED, "no viewport"},
    {"0x4000000c 0 0 3 0x61c40600 3 2 0", GPU_JOB_UNSUPPORTED, "too few output words"},
    {"0x64040600 0x77 0", GPU_JOB_FAULT, "indirect draw at 0x7700000000"},
};

START_TEST(a_bad_stream_is_named_with_its_address_and_bytes)
{
    g_autofree char *memory = g_strdup_printf("memory 0x1000004000 u32 %s", bad_streams[_i].words);
    g_autoptr(Played) played = play_stream(memory);
    assert_failure(played, bad_streams[_i].state, bad_streams[_i].error);
}
END_TEST

#define FRAGMENT(code, options) "program bad {\n" code "\nstop\n}\nfragment bad " options
#define END_OF_TILE(code, options) "program bad {\n" code "\nstop\n}\nend-of-tile bad " options

static const struct {
    const char *text;
    enum gpu_job_state state;
    const char *error;
} bad_states[] = {
    {"render width=100000", GPU_JOB_UNSUPPORTED, "100000x1x1.*1 to 16384"},
    {"render layers=0", GPU_JOB_UNSUPPORTED, "1 to 2048 layers"},
    {"render samples=3", GPU_JOB_UNSUPPORTED, "1, 2 or 4 samples"},
    {"render tile-width=16", GPU_JOB_UNSUPPORTED, "tiles must be"},
    {"render sample-bytes=136", GPU_JOB_UNSUPPORTED, "128 bytes"},
    {"render width=16384 height=16384 layers=2048", GPU_JOB_UNSUPPORTED, "2\\^22 tiles"},
    {"render zls-control=0x2000000", GPU_JOB_UNSUPPORTED, "unknown depth format"},
    {"render zls-control=0x80000 depth-base=0x4000", GPU_JOB_FAULT, "depth at 0x4000 .* writing"},
    {"render zls-control=0x4000 stencil-base=0x8000", GPU_JOB_FAULT,
     "stencil at 0x8000 .* reading"},
    {"render scissor-array=0x4000", GPU_JOB_FAULT, "scissor at 0x4000"},
    {"render end-of-tile=0x4000", GPU_JOB_FAULT, "0x10000004000"},
    {"set occlusion=count", GPU_JOB_FAULT, "occlusion result at 0x0"},
    {"fragment tag bindings=0x10104", GPU_JOB_UNSUPPORTED, "\\(04 01 01 00\\): unknown mode"},
    {"fragment tag bindings=0x10900", GPU_JOB_UNSUPPORTED, "beyond the vertex outputs"},
    {"fragment tag bindings=0x101ac", GPU_JOB_UNSUPPORTED, "source is not supported"},
    {"fragment tag", GPU_JOB_UNSUPPORTED, "instruction at 0x.* \\(1f .*not bind coefficient 1"},
    {FRAGMENT(".word -1, -1, -1, -1", ""), GPU_JOB_UNSUPPORTED, "\\(ff ff.*unknown instruction"},
    {FRAGMENT("tile.store 2, r0", ""), GPU_JOB_UNSUPPORTED, "word 2 is beyond the 8 bytes"},
    {FRAGMENT("tile.load r0, 0, pixel=r1", ""), GPU_JOB_UNSUPPORTED, "another pixel"},
    {FRAGMENT("getsr r0, vertex", ""), GPU_JOB_UNSUPPORTED, "special register 0xdd"},
    {FRAGMENT("output.stencil e0", ""), GPU_JOB_UNSUPPORTED, "stencil output"},
    {FRAGMENT("block_store e0", ""), GPU_JOB_UNSUPPORTED, "this kind of program"},
    {FRAGMENT("sample r0, e0", ""), GPU_JOB_FAULT, "texture descriptor at 0x0 "},
    {FRAGMENT("sample r0, e0", "textures=frame"), GPU_JOB_FAULT, "sampler at 0x0 "},
    {FRAGMENT("sample r0, e0, mode=0x190", ""), GPU_JOB_UNSUPPORTED, "mode 0x0190"},
    {FRAGMENT("sample r0, e0, mode=0x1480", "textures=frame"), GPU_JOB_UNSUPPORTED, "multisampled"},
    {FRAGMENT("sample r0, e0, gather", ""), GPU_JOB_UNSUPPORTED, "gathers"},
    {END_OF_TILE("block_store e0, mode=0x228", "images=frame"), GPU_JOB_UNSUPPORTED, "samples"},
    {END_OF_TILE("block_store e0, contents=5", "images=frame"), GPU_JOB_UNSUPPORTED, "not suit"},
    {END_OF_TILE("on: block_store e0\njump_any on", "images=frame"), GPU_JOB_UNSUPPORTED,
     "at most 64"},
    {"memory frame size=1 writable=off", GPU_JOB_FAULT, "pixels at 0x1.* not mapped for writing"},
    {"options budget=100000\n" FRAGMENT("on: jump_any on", ""), GPU_JOB_HUNG,
     "0x100001.* \\(0f 00"},
};

START_TEST(bad_state_and_programs_are_named)
{
    g_autoptr(Played) played = load_rectangle(SMALL_PASS, bad_states[_i].text);
    played_run(played);
    assert_failure(played, bad_states[_i].state, bad_states[_i].error);
}
END_TEST

/* Without the default limit on one SIMD group, this would use the whole job's budget. */
START_TEST(endless_programs_in_every_tile_hang_early)
{
    g_autoptr(Played) played =
        load_rectangle("image frame r32f 512x512\npass colour=frame",
                       "program on {\nagain: jump_any again\n}\nbackground on");
    played_run(played);
    assert_failure(played, GPU_JOB_HUNG, "\\(0f 00");
    ck_assert_uint_lt(gpu_job_instructions(played->job), 2 * GPU_GROUP_BUDGET);
}
END_TEST

START_TEST(geometry_has_a_memory_limit)
{
    g_autoptr(GString) canvas = canvas_new(SMALL_PASS);
    canvas_add(canvas,
               "program wide {\nmov r0, 1.0\nmov e0, r0\noutput 0, e0\noutput 1, e0\n"
               "output 3, e0\nstop\n}\nvertex wide varyings=126\ndraw points count=2000000");
    g_autoptr(Played) played = play("%s", canvas->str);
    assert_failure(played, GPU_JOB_UNSUPPORTED, "geometry before 0x.* 512 MiB");
}
END_TEST

START_TEST(a_draw_reads_what_an_earlier_one_stored)
{
    g_autoptr(GString) canvas = canvas_new(SMALL_PASS);
    canvas_add(canvas, "buffer arguments u32 0 1 0 0\n"
                       "program tally {\nmov r0, 1\natomic.add [u4], r0\nstop\n}\n"
                       "vertex tally buffers=arguments\nset rasterise=off\ndraw points count=2\n"
                       "set rasterise=on");
    canvas_draw(canvas, "points indirect=arguments",
                "0.5 0.5 0 1 1 0 0 0  1.5 0.5 0 1 2 0 0 0  2.5 0.5 0 1 3 0 0 0");
    assert_frame(canvas, "1200");
}
END_TEST

/* Textured and blended triangles, whose program loops long enough to be paused many times. */
static GString *busy_scene(bool stores)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) vertices = g_string_new(NULL);
    for (int triangle = 0; triangle < 3000; triangle++) {
        const double x = g_rand_double_range(random, 0, 250),
                     y = g_rand_double_range(random, 0, 200);
        for (int corner = 0; corner < 3; corner++) {
            double values[5];
            for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
                values[i] = g_rand_double(random);
            }
            g_string_append_printf(vertices, "%g %g %g 1 %g %g 0 0 ", x + 20 * values[0],
                                   y + 20 * values[1], 1.2 * values[2], values[3], values[4]);
        }
    }
    GString *canvas =
        canvas_new("image frame r32ui 250x200\nimage z depth32 250x200\nbuffer ticket size=4\n"
                   "image t rgba8 32x32 levels=6 u32 1..1364001:1000\n"
                   "sampler s filter=linear mip=linear wrap=mirror\npass colour=frame depth=z");
    canvas_add(canvas,
               "program busy {\niterate r0, 1\niterate r1, 2\nmov e0, r0\nmov e1, r1\n"
               "sample r4, e0\ntile.load r0, 0\nmov r1, 400\nif true, levels=2\n"
               "again: imad r0, r0, 3, r4\nisub r1, r1, 1\nicmp.ugt p0, r1, 0\nwhile p0\n"
               "jump_any again\npop 2\n%s\ntile.store 0, r0\nstop\n}\n"
               "fragment busy inputs=2*linear textures=t samplers=s buffers=ticket\n"
               "set depth=less depth-write=on",
               stores ? "mov r1, 1\natomic.add f0, [u4], r1\nmov r1, f0\niadd r0, r0, r1" : "");
    canvas_draw(canvas, "triangles count=9000", "%s", vertices->str);
    return canvas;
}

static void hash_range(void *checksum, uint64_t address, size_t size, const uint8_t *bytes)
{
    g_checksum_update(checksum, (const uint8_t *)&address, sizeof(address));
    g_checksum_update(checksum, bytes, (gssize)size);
}

/* Covers where each slice ends, and all that the job read and wrote. */
static char *digest_of_run(const GString *canvas, unsigned threads, bool portable)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Played) played = played_load(canvas->str, threads, &error);
    g_assert_no_error(error);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    played->gpu->use_avx2 &= !portable;
    played->script->options.track_footprint = true;
    played->job =
        gpu_job_new_render(played->gpu, &played->script->options, &played->script->render);
    unsigned slices = 0;
    for (uint64_t before = 0; gpu_job_step(played->job) == GPU_JOB_RUNNING; slices++) {
        const uint64_t after = gpu_job_instructions(played->job);
        ck_assert_uint_lt(after - before, 2 * GPU_SLICE_INSTRUCTIONS);
        hash_range(checksum, after, 0, NULL);
        before = after;
    }
    ck_assert_pstr_eq(gpu_job_error(played->job), NULL);
    ck_assert_uint_gt(slices, 4);
    gpu_job_visit_footprint(played->job, GPU_USE_INPUT, hash_range, checksum);
    gpu_job_visit_footprint(played->job, GPU_USE_OUTPUT, hash_range, checksum);
    return g_strdup(g_checksum_get_string(checksum));
}

START_TEST(nothing_depends_on_threads_or_the_host)
{
    g_autoptr(GString) canvas = busy_scene(_i);
    g_autofree char *one = digest_of_run(canvas, 1, false);
    g_autofree char *many = digest_of_run(canvas, 7, false);
    g_autofree char *portable = digest_of_run(canvas, 2, true);
    ck_assert_str_eq(one, many);
    ck_assert_str_eq(one, portable);
}
END_TEST

struct overlap {
    uint64_t start, end, bytes;
};

static void add_overlap(void *context, uint64_t address, size_t size, const uint8_t *bytes)
{
    struct overlap *overlap = context;
    const uint64_t start = MAX(address, overlap->start), end = MIN(address + size, overlap->end);
    overlap->bytes += bytes && end > start ? end - start : 0;
}

static uint64_t bytes_used(const Played *played, enum gpu_use use, const char *name)
{
    const uint64_t start = script_address(played->script, name);
    struct overlap overlap = {start, start + GPU_PAGE_SIZE, 0};
    gpu_job_visit_footprint(played->job, use, add_overlap, &overlap);
    return overlap.bytes;
}

START_TEST(the_footprint_is_exact)
{
    g_autoptr(Played) played = load_rectangle(
        "image frame rgba8 5x3\nimage z depth16 5x3\nimage t rgba8 8x8\nsampler s filter=linear\n"
        "pass colour=frame depth=z load=depth",
        "program look {\nmov r0, 0.5\nmov e0, r0\nmov e1, r0\nsample r4, e0\nstop\n}\n"
        "fragment look textures=t samplers=s");
    played->script->options.track_footprint = true;
    played_run(played);
    ck_assert_uint_eq(bytes_used(played, GPU_USE_OUTPUT, "frame"), 5 * 3 * 4);
    ck_assert_uint_eq(bytes_used(played, GPU_USE_INPUT, "frame"), 0);
    ck_assert_uint_eq(bytes_used(played, GPU_USE_INPUT, "z"), 5 * 3 * 2);
    ck_assert_uint_eq(bytes_used(played, GPU_USE_INPUT, "t"), 4 * 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, links_and_barriers_lead_to_the_draws);
    tcase_add_loop_test(tests, a_bad_stream_is_named_with_its_address_and_bytes, 0,
                        G_N_ELEMENTS(bad_streams));
    tcase_add_loop_test(tests, bad_state_and_programs_are_named, 0, G_N_ELEMENTS(bad_states));
    tcase_add_test(tests, endless_programs_in_every_tile_hang_early);
    tcase_add_test(tests, geometry_has_a_memory_limit);
    tcase_add_test(tests, a_draw_reads_what_an_earlier_one_stored);
    tcase_add_loop_test(tests, nothing_depends_on_threads_or_the_host, 0, 2);
    tcase_add_test(tests, the_footprint_is_exact);
}
