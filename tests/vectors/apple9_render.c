/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs the graphics cases that draw: whole jobs, and captured programs in a job made for them. */
#include "lib/graphics_case.h"
#include "lib/played.h"
#include "lib/tap.h"

#include "gpu/image/picture.h"
#include "gpu/isa/isa.h"
#include "gpu/render/tile.h"
#include "util/error.h"

#include <inttypes.h>
#include <math.h>

#define MEASURED_DEPTH_ERROR 2.5e-7
#define DERIVED_DEPTH_ERROR 2e-6

struct outcome {
    const Played *played;
    bool derived;
    struct surface colour;
    struct picture picture;
    uint32_t outputs[UINT8_MAX + 1][SHADER_LANES];
};

static void append_job(const GPtrArray *lines, GString *text)
{
    case_append_memory(lines, text);
    for (guint i = 0; i < lines->len; i++) {
        char **line = lines->pdata[i];
        if (line_is(line, "param", NULL, 3)) {
            g_autofree char *key = g_strdelimit(g_strdup(line[1]), "_", '-');
            g_string_append_printf(text, "render %s=%s\n", key, line[2]);
        }
    }
}

/* The program's lines follow each other from address 0. */
static void append_program(const GPtrArray *lines, GString *text)
{
    g_string_append(text, "program captured {\n");
    for (guint i = 0; i < lines->len; i++) {
        char **line = lines->pdata[i];
        g_autofree char *bytes = line_is(line, "mem", NULL, 3) ? g_strjoinv("", line + 2) : NULL;
        for (const char *digits = bytes; digits && digits[0] && digits[1]; digits += 2) {
            g_string_append_printf(text, ".byte 0x%.2s\n", digits);
        }
    }
    g_string_append(text, "}\n");
}

static void append_vertices(const GPtrArray *lines, unsigned words, GString *text)
{
    g_string_append(text, "buffer vertices f32");
    unsigned count = 0;
    for (guint i = 0; i < lines->len; i++) {
        if (line_is(lines->pdata[i], "vertex", NULL, 1 + words)) {
            g_autofree char *values = g_strjoinv(" ", (char **)lines->pdata[i] + 1);
            g_string_append_printf(text, " %s", values);
            count++;
        }
    }
    g_string_append_printf(text, "\nprogram forward {\ngetsr r0, vertex\nimad r0, r0, %u, 0\n",
                           words);
    for (unsigned word = 0; word < words; word++) {
        g_string_append_printf(text, "load r1, [u4 + r0*4 + %u]\nmov e0, r1\noutput %u, e0\n",
                               4 * word, word);
    }
    g_string_append_printf(text,
                           "stop\n}\nvertex forward buffers=vertices varyings=%u\n"
                           "draw triangles count=%u\n",
                           words - POSITION_WORDS, count);
}

static bool append_fragment_job(const GPtrArray *lines, GString *text, GError **error)
{
    char **width = case_find(lines, "param", "width", 3);
    char **height = case_find(lines, "param", "height", 3);
    char **viewport = case_find(lines, "viewport", NULL, 7);
    char **vertex = case_find(lines, "vertex", NULL, 1 + POSITION_WORDS);
    char **bindings = case_find(lines, "bindings", NULL, 1);
    if (!width || !height || !viewport || !vertex) {
        return FAIL(error, "the case lacks its size, viewport or vertices");
    }
    double v[6];
    for (unsigned i = 0; i < G_N_ELEMENTS(v); i++) {
        v[i] = g_ascii_strtod(viewport[1 + i], NULL);
    }
    g_autofree char *table = bindings ? g_strjoinv(",", bindings + 1) : g_strdup("");
    g_string_append_printf(text,
                           "image frame rgba8 %sx%s\npass colour=frame\nfragment captured %s%s\n"
                           "set viewport=%.9g,%.9g,%.9g,%.9g,%.9g,%.9g\n",
                           width[2], height[2], *table ? "bindings=" : "", table, v[0] - v[1],
                           v[2] + v[3], 2 * v[1], -2 * v[3], v[4], v[4] + v[5]);
    append_vertices(lines, g_strv_length(vertex) - 1, text);
    return true;
}

static bool give_index(const struct shader_call *call, unsigned number, union lanes *out)
{
    (void)call;
    EACH_LANE (lane) {
        out->u[lane] = number == ISA_SPECIAL_VERTEX ? lane : 0;
    }
    return true;
}

static bool keep_output(const struct shader_call *call, unsigned word, const union lanes *value)
{
    memcpy(((struct outcome *)call->context)->outputs[word], value, sizeof(*value));
    return true;
}

/* A pass hides the outputs of its vertices, so this runs the first 32 on a core of their own. */
static void run_vertices(const Played *played, struct outcome *outcome)
{
    static const struct shader_hooks hooks = {.special = give_index, .vertex_output = keep_output};
    const struct gpu_render *pass = &played->script->render;
    uint32_t words[VDM_MAX_BLOCK_WORDS];
    struct vdm_block block;
    struct vdm_vertex_state state = {0};
    space_read(played->script->space, pass->vdm_stream, words, sizeof(words));
    vdm_decode(words, &block, &state);

    struct shader_launch launch = {0};
    struct shader_group group = {
        .launch = &launch, .lanes = SHADER_ALL_LANES, .hooks = &hooks, .context = outcome};
    struct gpu_port *port = &played->gpu->ports[0];
    gpu_port_attach(port, &played->job->memory, NULL);
    if (shader_launch_run(played->job, pass->usc_base + state.launch, &launch)) {
        struct shader_core *core = shader_core_take(played->gpu);
        int64_t fuel = GPU_GROUP_BUDGET;
        shader_start(core, &group);
        shader_run(core, port, &fuel, &played->job->failure);
        shader_core_return(played->gpu, core);
    }
    shader_launch_clear(&launch);
}

static bool check_outputs(const struct outcome *outcome, char **line, GError **error)
{
    const unsigned vertex = case_number(line[2]) % SHADER_LANES;
    for (unsigned word = 0; line[3 + word]; word++) {
        const union channel actual = {.word = outcome->outputs[word][vertex]};
        if (actual.real != (float)g_ascii_strtod(line[3 + word], NULL)) {
            return FAIL(error, "output %u of vertex %u is %g, not %s", word, vertex, actual.real,
                        line[3 + word]);
        }
    }
    return true;
}

static bool check_pixel(const struct outcome *outcome, char **line, bool tie, GError **error)
{
    const uint32_t x = case_number(line[2]), y = case_number(line[3]);
    if (x >= outcome->picture.width || y >= outcome->picture.height) {
        return FAIL(error, "pixel %u,%u is in no stored image", x, y);
    }
    const uint8_t *actual = outcome->picture.pixels[y * outcome->picture.width + x];
    uint8_t stored[FORMAT_CHANNELS];
    for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
        const int expected = (int)case_number(line[4 + channel]);
        if (abs(actual[channel] - expected) > (tie || outcome->derived)) {
            return FAIL(error, "channel %u of pixel %u,%u is %u, not %d", channel, x, y,
                        actual[channel], expected);
        }
        stored[channel] = case_number(line[4 + outcome->colour.image.swizzle[channel]]);
    }
    if (tie) {
        space_write(outcome->played->script->space,
                    level_pixel_address(&outcome->colour.levels[0], x, y), stored, sizeof(stored));
    }
    return true;
}

static bool check_depth(const struct outcome *outcome, char **line, GError **error)
{
    struct tile_plan plan = {0};
    zls_plan(&plan, &outcome->played->script->render);
    const struct surface *surface = &plan.depth.surfaces[GPU_WRITE];
    const uint32_t word =
        played_word(outcome->played, level_pixel_address(&surface->levels[0], case_number(line[2]),
                                                         case_number(line[3])));
    union channel depth[FORMAT_CHANNELS] = {0};
    format_unpack(&surface->format, (const uint8_t *)&word, depth);
    return fabs(depth[0].real - g_ascii_strtod(line[4], NULL)) <=
               (outcome->derived ? DERIVED_DEPTH_ERROR : MEASURED_DEPTH_ERROR) ||
           FAIL(error, "the depth at %s,%s is %.8f, not %s", line[2], line[3], depth[0].real,
                line[4]);
}

static bool check_hash(const struct outcome *outcome, char **line, GError **error)
{
    const size_t size = case_number(line[3]);
    g_autofree uint8_t *bytes = g_malloc0(size);
    space_read(outcome->played->script->space, case_number(line[2]), bytes, size);
    g_autofree char *hash = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
    return strcmp(hash, line[4]) == 0 || FAIL(error, "the SHA-256 is %s, not %s", hash, line[4]);
}

static bool check_line(const struct outcome *outcome, char **line, GError **error)
{
    if (line_is(line, "expect", "covered", 3)) {
        const uint64_t covered = gpu_render_counts(outcome->played->job).covered_pixels;
        return covered == case_number(line[2]) ||
               FAIL(error, "%" PRIu64 " pixels are covered, not %s", covered, line[2]);
    }
    if (line_is(line, "expect", "pixel", 8) || line_is(line, "expect", "tie", 8)) {
        return check_pixel(outcome, line, strcmp(line[1], "tie") == 0, error);
    }
    if (line_is(line, "expect", "depth", 5)) {
        return check_depth(outcome, line, error);
    }
    if (line_is(line, "expect", "outputs", 4)) {
        return check_outputs(outcome, line, error);
    }
    return !line_is(line, "expect", NULL, 2) || line_is(line, "expect", "sha256", 5) ||
           FAIL(error, "unknown expectation '%s'", line[1]);
}

static void keep_first_image(void *context, const struct image *image)
{
    struct outcome *outcome = context;
    if (!outcome->picture.pixels) {
        surface_init(&outcome->colour, image);
        picture_read(&outcome->picture, &outcome->played->script->options.memory, &outcome->colour,
                     0);
    }
}

/* Hashes come last, when all ties have been written. */
static bool check_all(const GPtrArray *lines, const Played *played, GError **error)
{
    g_autofree struct outcome *outcome = g_new0(struct outcome, 1);
    outcome->played = played;
    char **standing = case_find(lines, "standing", NULL, 2);
    outcome->derived = standing && g_str_has_prefix(standing[1], "derived");
    gpu_render_visit_images(played->job, keep_first_image, outcome);
    if (case_find(lines, "expect", "outputs", 4)) {
        run_vertices(played, outcome);
    }
    bool good = true;
    for (guint i = 0; i < lines->len && good; i++) {
        good = check_line(outcome, lines->pdata[i], error);
    }
    for (guint i = 0; i < lines->len && good; i++) {
        good = !line_is(lines->pdata[i], "expect", "sha256", 5) ||
               check_hash(outcome, lines->pdata[i], error);
    }
    picture_clear(&outcome->picture);
    return good;
}

/* Such a case says so in a note. */
static bool goes_beyond_known_forms(const GPtrArray *lines)
{
    for (guint i = 0; i < lines->len; i++) {
        g_autofree char *text = g_strjoinv(" ", lines->pdata[i]);
        if (g_str_has_prefix(text, "note") && strstr(text, "driver does not emit")) {
            return true;
        }
    }
    return false;
}

static bool run_text(const GPtrArray *lines, const char *text, bool portable, GError **error)
{
    g_autoptr(Played) played = played_load(text, portable ? 1 : 3, error);
    if (!played) {
        return false;
    }
    played->gpu->use_avx2 &= !portable;
    played_run(played);
    if (played->state == GPU_JOB_UNSUPPORTED && goes_beyond_known_forms(lines)) {
        g_set_error(error, CASE_SKIPPED, 0, "needs a form that the open driver does not emit: %s",
                    gpu_job_error(played->job));
        return false;
    }
    return played->state == GPU_JOB_DONE ? check_all(lines, played, error)
                                         : FAIL(error, "%s", gpu_job_error(played->job));
}

/* Replaces the job's memory with the guest's. Sets `*same` if that changed nothing. */
static bool take_guest_memory(const Played *played, const char *name, bool *same, GError **error)
{
    g_autofree char *path = g_build_filename(g_getenv("GUEST_RESULTS"), name, NULL);
    g_autofree char *pages = NULL;
    gsize size;
    if (!g_file_get_contents(path, &pages, &size, error)) {
        return false;
    }

    *same = size > 0;
    for (gsize at = 0; at + sizeof(uint64_t) + GPU_PAGE_SIZE <= size; at += GPU_PAGE_SIZE) {
        const uint64_t address = load_le(pages + at, sizeof(address));
        uint8_t own[GPU_PAGE_SIZE];
        at += sizeof(address);
        *same &= space_read(played->script->space, address, own, sizeof(own)) &&
                 memcmp(own, pages + at, sizeof(own)) == 0;
        space_write(played->script->space, address, pages + at, GPU_PAGE_SIZE);
    }
    return true;
}

/* Coverage cannot be seen from the guest. It is counted in a run here that left the same bytes. */
static bool check_guest_case(const char *name, const GPtrArray *lines, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_job(lines, text);
    g_autoptr(Played) played = played_load(text->str, 1, error);
    bool same;
    if (!played) {
        return false;
    }
    played_run(played);
    return take_guest_memory(played, name, &same, error) && check_all(lines, played, error) &&
           (same || FAIL(error, "the guest's memory differs from that of a run with no guest"));
}

static bool check_case(G_GNUC_UNUSED const char *name, const GPtrArray *lines, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (case_find(lines, "param", "vdm_stream", 3)) {
        append_job(lines, text);
    } else if (case_find(lines, "expect", "outputs", 4)) {
        append_program(lines, text);
        g_string_append(text, "image frame rgba8 1x1\npass colour=frame\nset rasterise=off\n"
                              "vertex captured varyings=124\ndraw points count=1\n");
    } else {
        append_program(lines, text);
        if (!append_fragment_job(lines, text, error)) {
            return false;
        }
    }
    return run_text(lines, text->str, false, error) && run_text(lines, text->str, true, error);
}

int main(void)
{
    struct tap tap = {0};
    if (g_getenv("GUEST_RESULTS")) {
        cases_run(&tap, "apple9/graphics/job-*.txt", check_guest_case);
        return tap_done(&tap);
    }
    cases_run(&tap, "apple9/graphics/job-*.txt", check_case);
    cases_run(&tap, "apple9/graphics/program-*.txt", check_case);
    return tap_done(&tap);
}
