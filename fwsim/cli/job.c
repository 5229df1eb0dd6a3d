/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim job: runs a job written as text, with no guest. */
#include "cli/commands.h"

#include "cli/frame-files.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/whole-file.h"
#include "gpu/workers.h"
#include "jobtext/script.h"
#include "util/error.h"

#include <inttypes.h>
#include <stdio.h>

struct run {
    struct script *script;
    struct gpu_job *job;
    enum gpu_job_state state;
    struct script_verdict verdict;
    const char *frames; /* the folder, or NULL */
    unsigned images;
    GPtrArray *written;
    GError *error;
};

static void write_frames(void *context, const struct image *image)
{
    struct run *run = context;
    const char *name = script_image_name(run->script, image->address);
    g_autofree char *stem = name ? g_strdup(name) : g_strdup_printf("image-%u", run->images);
    run->images++;
    struct surface surface;
    if (surface_init(&surface, image) != NULL) {
        return;
    }
    if ((uint64_t)image->width * image->height * image->layers > SCRIPT_MAX_MEMORY && !run->error) {
        error_set(&run->error, "%s is larger than a job's memory, and was not written", stem);
    }
    for (uint32_t layer = 0; layer < image->layers && !run->error; layer++) {
        g_autofree char *file = image->layers > 1 ? g_strdup_printf("%s-layer-%u.png", stem, layer)
                                                  : g_strdup_printf("%s.png", stem);
        char *path = g_build_filename(run->frames, file, NULL);
        struct picture picture;
        picture_read(&picture, &run->script->options.memory, &surface, layer);
        frame_file_write(path, &picture, &run->error);
        picture_clear(&picture);
        g_ptr_array_add(run->written, path);
    }
}

static bool passed(const struct run *run)
{
    return run->state == run->script->expected_state && run->verdict.unmet == 0;
}

static void print_json(const struct run *run)
{
    const bool render = run->script->kind == SCRIPT_RENDER;
    g_autoptr(JsonBuilder) json = json_builder_new();
    json_builder_begin_object(json);
    cli_json_string(json, "file", run->script->name);
    cli_json_string(json, "kind", render ? "render" : "compute");
    cli_json_bool(json, "passed", passed(run));
    cli_json_string(json, "outcome", script_state_names[run->state]);
    if (gpu_job_error(run->job)) {
        cli_json_string(json, "error", gpu_job_error(run->job));
    }
    cli_json_number(json, "instructions", gpu_job_instructions(run->job));
    if (render) {
        const struct gpu_render_counts counts = gpu_render_counts(run->job);
        cli_json_number(json, "draws", counts.draws);
        cli_json_number(json, "triangles", counts.triangles);
        cli_json_number(json, "covered_pixels", counts.covered_pixels);
    }
    cli_json_number(json, "expectations_met", run->verdict.met);
    cli_json_number(json, "expectations_unmet", run->verdict.unmet);
    if (run->verdict.first_difference) {
        cli_json_string(json, "first_difference", run->verdict.first_difference);
    }
    json_builder_set_member_name(json, "frames");
    json_builder_begin_array(json);
    for (guint i = 0; i < run->written->len; i++) {
        g_autofree char *path = g_utf8_make_valid(run->written->pdata[i], -1);
        json_builder_add_string_value(json, path);
    }
    json_builder_end_array(json);
    json_builder_end_object(json);
    cli_json_print(json);
}

static void print_summary(const struct run *run)
{
    printf("outcome       %s\n", script_state_names[run->state]);
    printf("instructions  %" PRIu64 "\n", gpu_job_instructions(run->job));
    if (run->script->kind == SCRIPT_RENDER) {
        const struct gpu_render_counts counts = gpu_render_counts(run->job);
        printf("draws         %" PRIu64 "\n", counts.draws);
        printf("triangles     %" PRIu64 "\n", counts.triangles);
        printf("covered       %" PRIu64 " pixels\n", counts.covered_pixels);
    }
    printf("expectations  %u of %u met\n", run->verdict.met, run->verdict.met + run->verdict.unmet);
    for (guint i = 0; i < run->written->len; i++) {
        printf("frame         %s\n", (const char *)run->written->pdata[i]);
    }
}

static enum cli_status report(const struct run *run, bool json)
{
    const struct script *script = run->script;
    if (run->error) {
        return cli_refuse(run->error);
    }
    (json ? print_json : print_summary)(run);
    if (run->state != script->expected_state) {
        return run->state == GPU_JOB_DONE
                   ? cli_fail(CLI_FAILED, "%s: the outcome is 'done', expected '%s'", script->name,
                              script_state_names[script->expected_state])
                   : cli_fail(CLI_FAILED, "%s: %s: %s", script->name,
                              script_state_names[run->state], gpu_job_error(run->job));
    }
    return passed(run) ? CLI_OK : cli_fail(CLI_FAILED, "%s", run->verdict.first_difference);
}

static enum cli_status run_script(struct script *script, const char *frames, unsigned threads,
                                  bool json)
{
    g_autoptr(GError) error = NULL;
    if (frames && !output_make_folder(frames, &error)) {
        return cli_refuse(error);
    }
    g_autoptr(GPtrArray) written = g_ptr_array_new_with_free_func(g_free);
    struct gpu *gpu = gpu_new(threads);
    struct run run = {.script = script, .frames = frames, .written = written};
    run.job = script_run(script, gpu, &run.state);
    run.verdict = script_check(script, run.job);
    if (frames && script->kind == SCRIPT_RENDER) {
        gpu_render_visit_images(run.job, write_frames, &run);
    }
    const enum cli_status status = report(&run, json);
    g_clear_error(&run.error);
    g_free(run.verdict.first_difference);
    gpu_job_free(run.job);
    gpu_free(gpu);
    return status;
}

static struct script *load_file(const char *path, GError **error)
{
    g_autoptr(GBytes) text = whole_file_read(path, SCRIPT_MAX_TEXT, error);
    if (!text) {
        return NULL;
    }
    struct script_source source = {.name = path};
    source.text = g_bytes_get_data(text, &source.size);
    return script_load(&source, error);
}

enum cli_status command_job(int argc, char **argv)
{
    const char *frames = NULL;
    const char *threads_text = NULL;
    gboolean json = FALSE;
    const GOptionEntry options[] = {
        CLI_VALUE("frames", &frames, "DIR", "Write each stored image as a PNG"),
        CLI_VALUE("threads", &threads_text, "N", "Host threads (0: one for each core)"),
        CLI_FLAG("json", &json, "Print the result as JSON"),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(&argc, &argv, "FILE",
                   "Runs a compute or render job written as text, and checks its expectations.\n"
                   "'-' names standard input.",
                   options)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2) {
        return cli_expected("one FILE");
    }
    g_autoptr(GError) error = NULL;
    uint64_t threads = 0;
    struct script *script =
        cli_number("--threads", threads_text, 0, GPU_MAX_WORKERS, &threads, &error)
            ? load_file(argv[1], &error)
            : NULL;
    if (!script) {
        return cli_refuse(error);
    }
    const enum cli_status status = run_script(script, frames, (unsigned)threads, json);
    script_free(script);
    return status;
}
