/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Loads a job by reading its statements in turn, and runs it. */
#include "jobtext/loader.h"

#include "abi/bases.h"

const char *const script_state_names[] = {
    [GPU_JOB_RUNNING] = "",
    [GPU_JOB_DONE] = "done",
    [GPU_JOB_HUNG] = "hung",
    [GPU_JOB_FAULT] = "fault",
    [GPU_JOB_UNSUPPORTED] = "unsupported",
    NULL,
};

void statement_options(struct loader *loader)
{
    struct reader *reader = &loader->reader;
    struct gpu_job_options *options = &loader->script->options;
    loader->script->heap_bytes = word_number(reader, reader_option(reader, "heap"), 1, UINT64_MAX,
                                             loader->script->heap_bytes);
    options->hard_faults =
        word_switch(reader, reader_option(reader, "hard-faults"), options->hard_faults);
    options->instruction_budget = word_number(reader, reader_option(reader, "budget"), 1, INT64_MAX,
                                              options->instruction_budget);
}

static bool read_version(struct reader *reader)
{
    if (!reader_next_statement(reader) || strcmp(reader_keyword(reader)->text, "agxsim-job") != 0) {
        return reader_fail(reader, NULL, "a job starts with the line 'agxsim-job %d'",
                           SCRIPT_VERSION);
    }
    const struct word *word = reader_operand(reader, "the format's version");
    if (word_number(reader, word, 1, UINT32_MAX, SCRIPT_VERSION) > SCRIPT_VERSION) {
        return reader_fail(reader, word, "version %s is newer than this agxsim, which reads %d",
                           word->text, SCRIPT_VERSION);
    }
    return reader_finish_statement(reader);
}

static void read_statements(struct loader *loader)
{
#define KEYWORD(keyword, name) keyword,
#define HANDLER(keyword, name) statement_##name,
    static const char *const keywords[] = {STATEMENTS(KEYWORD) NULL};
    static void (*const handlers[])(struct loader *) = {STATEMENTS(HANDLER)};
    struct reader *reader = &loader->reader;
    while (reader_next_statement(reader)) {
        const unsigned index = word_choice(reader, reader_keyword(reader), keywords, 0);
        if (!reader->error) {
            handlers[index](loader);
        }
        reader_finish_statement(reader);
    }
    if (loader->script->kind == SCRIPT_EMPTY) {
        reader_fail(reader, NULL, "there is no job: add 'dispatch', 'pass', 'compute' or 'render'");
    } else if (loader->script->kind == SCRIPT_COMPUTE) {
        dispatches_finish(loader);
    } else if (loader->has_pass) {
        draws_finish(loader);
    }
}

static void object_free(gpointer data)
{
    struct object *object = data;
    g_free(object->surface);
    g_free(object);
}

struct script *script_load(const struct script_source *source, GError **error)
{
    const uint64_t max_memory = source->max_memory ? source->max_memory : SCRIPT_MAX_MEMORY;
    struct script *script = g_new(struct script, 1);
    *script = (struct script){
        .name = g_strdup(source->name),
        .space = space_new(max_memory),
        .render = {.usc_base = GPU_USC_BASE, .context_base = GPU_CONTEXT_BASE},
        .objects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, object_free),
        .expectations = g_ptr_array_new_with_free_func(expectation_free),
        .expected_state = GPU_JOB_DONE,
    };
    script->options.memory = space_for_gpu(script->space);

    g_autoptr(GHashTable) symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GArray) stream = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) scissors = g_array_new(false, false, sizeof(struct ppp_scissor));
    g_autoptr(GArray) depth_biases = g_array_new(false, false, sizeof(struct ppp_depth_bias));
    struct loader loader = {
        .script = script,
        .symbols = symbols,
        .max_memory = max_memory,
        .data_left = 2 * max_memory, /* once as contents, once as expectations */
        .stream = stream,
        .scissors = scissors,
        .depth_biases = depth_biases,
    };
    reader_init(&loader.reader, source->name, source->text, source->size);
    if (read_version(&loader.reader)) {
        read_statements(&loader);
    }
    if (loader.reader.error) {
        g_propagate_error(error, g_steal_pointer(&loader.reader.error));
        g_clear_pointer(&script, script_free);
    }
    reader_clear(&loader.reader);
    return script;
}

void script_free(struct script *script)
{
    g_ptr_array_unref(script->expectations);
    g_hash_table_unref(script->objects);
    space_free(script->space);
    g_free(script->name);
    g_free(script);
}

struct gpu_job *script_run(struct script *script, struct gpu *gpu, enum gpu_job_state *state)
{
    struct gpu_job *job = script->kind == SCRIPT_COMPUTE
                              ? gpu_job_new_compute(gpu, &script->options, &script->compute)
                              : gpu_job_new_render(gpu, &script->options, &script->render);
    if (script->kind == SCRIPT_RENDER && script->heap_bytes) {
        gpu_render_set_heap(job, script->heap_bytes);
    }
    do {
        *state = gpu_job_step(job);
        if (*state == GPU_JOB_HEAP_FULL) {
            gpu_render_flush(job);
        }
    } while (*state == GPU_JOB_RUNNING || *state == GPU_JOB_HEAP_FULL || *state == GPU_JOB_TILED);
    return job;
}

uint64_t script_address(const struct script *script, const char *name)
{
    const struct object *object = g_hash_table_lookup(script->objects, name);
    return object ? object->address : 0;
}

const char *script_image_name(const struct script *script, uint64_t address)
{
    GHashTableIter iterator;
    gpointer name;
    gpointer value;
    const char *found = NULL;
    g_hash_table_iter_init(&iterator, script->objects);
    while (g_hash_table_iter_next(&iterator, &name, &value)) {
        const struct object *object = value;
        if (object->surface && object->address == address && (!found || strcmp(name, found) < 0)) {
            found = name;
        }
    }
    return found;
}
