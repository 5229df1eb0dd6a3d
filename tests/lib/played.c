/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/played.h"

#include "jobtext/loader.h"

char *played_read(const char *path)
{
    static const char version[] = "agxsim-job 1\n";
    g_autofree char *text = NULL;
    const char *line = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, version) : NULL;
    if (!line) {
        g_error("%s is no job file", path);
    }
    return g_strdup(line + strlen(version));
}

Played *played_load(const char *text, unsigned threads, GError **error)
{
    g_autofree char *whole = g_strconcat("agxsim-job 1\n", text, NULL);
    const struct script_source source = {.name = "test", .text = whole, .size = strlen(whole)};
    struct script *script = script_load(&source, error);
    if (!script) {
        return NULL;
    }
    Played *played = g_new0(Played, 1);
    played->script = script;
    played->gpu = gpu_new(threads);
    return played;
}

Played *played_new(const char *text)
{
    g_autoptr(GError) error = NULL;
    Played *played = played_load(text, 1, &error);
    g_assert_no_error(error);
    return played;
}

void played_run(Played *played)
{
    gpu_job_free(played->job);
    played->job = script_run(played->script, played->gpu, &played->state);
}

struct copier {
    struct gpu_address_space from;
    struct machine *machine;
    unsigned context;
    GHashTable *copied;
};

static uint8_t *copy_page(void *opaque, uint64_t address, enum gpu_access access)
{
    const struct copier *copier = opaque;
    uint8_t *page = copier->from.map_page(copier->from.opaque, address, access);
    if (page && g_hash_table_add(copier->copied, GSIZE_TO_POINTER(address))) {
        machine_map(copier->machine, copier->context, address, 1, GPU_RW);
        machine_store(copier->machine, copier->context, address, page, GPU_PAGE_SIZE);
    }
    return page;
}

void played_run_into(Played *played, struct machine *machine, unsigned context)
{
    g_autoptr(GHashTable) copied = g_hash_table_new(NULL, NULL);
    struct copier copier = {played->script->options.memory, machine, context, copied};

    played->script->options.memory = (struct gpu_address_space){&copier, copy_page};
    played_run(played);
    played->script->options.memory = copier.from;
}

void played_free(Played *played)
{
    gpu_job_free(played->job);
    gpu_free(played->gpu);
    script_free(played->script);
    g_free(played);
}

Played *play(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    Played *played = played_new(text);
    played_run(played);
    return played;
}

char *played_problem(const Played *played)
{
    if (gpu_job_error(played->job)) {
        return g_strdup(gpu_job_error(played->job));
    }
    char *difference = script_check(played->script, played->job).first_difference;
    return difference ? difference : g_strdup("");
}

const struct surface *played_image(const Played *played, const char *name)
{
    const struct object *object = g_hash_table_lookup(played->script->objects, name);
    return object->surface;
}

uint32_t played_word(const Played *played, uint64_t address)
{
    uint32_t word = 0;
    space_read(played->script->space, address, &word, sizeof(word));
    return word;
}

uint32_t played_pixel(const Played *played, const char *image, uint32_t x, uint32_t y)
{
    const struct surface *surface = played_image(played, image);
    const uint32_t word = played_word(played, level_pixel_address(&surface->levels[0], x, y));
    return (uint32_t)load_le(&word, MIN(surface->format.bytes, sizeof(word)));
}

float played_float(const Played *played, const char *image, uint32_t x, uint32_t y)
{
    return (union channel){.word = played_pixel(played, image, x, y)}.real;
}
