/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The statements `dispatch` and `compute`. */
#include "jobtext/loader.h"

#include "gpu/compute/cdm.h"
#include "gpu/shader/shader.h"

/* Bits that drivers always write, and whose meaning is not known. */
#define LAUNCH_CONSTANT 0x00880000
#define LAUNCH_SECOND_WORD 0x01000040
#define PROGRAM_HIGH_CONSTANT 0x40000000
#define BARRIER_CONSTANT 0x160

enum {
    AXES = 3
};

static bool emit_size(struct loader *loader, const char *key, uint32_t fallback)
{
    uint32_t size[AXES] = {fallback, 1, 1};
    unsigned count;
    const struct word *values = reader_values(&loader->reader, key, 1, AXES, &count);
    for (unsigned i = 0; i < count; i++) {
        size[i] = word_number(&loader->reader, &values[i], 0, UINT32_MAX, 0);
    }
    loader_emit(loader, size, AXES);
    return values;
}

static void check_one_stream(struct loader *loader)
{
    if (loader->stream->len > 0 && loader->script->compute.stream) {
        reader_fail(&loader->reader, NULL, "a job has 'dispatch' or 'compute', not both");
    }
}

void statement_dispatch(struct loader *loader)
{
    struct reader *reader = &loader->reader;
    if (!loader_set_kind(loader, SCRIPT_COMPUTE)) {
        return;
    }
    struct launch_arguments arguments;
    launch_read(loader, STAGE_COMPUTE, &arguments);
    const uint64_t launch = launch_place(loader, &arguments);
    const struct word *indirect = reader_option(reader, "indirect");
    const uint32_t head[] = {
        LAUNCH_CONSTANT | bits_put(LAUNCH_MODE, indirect ? LAUNCH_INDIRECT_COUNTS : LAUNCH_DIRECT),
        LAUNCH_SECOND_WORD,
        (uint32_t)(launch >> LAUNCH_PROGRAM_LOW_SHIFT),
        PROGRAM_HIGH_CONSTANT | launch >> LAUNCH_PROGRAM_HIGH_SHIFT,
    };
    loader_emit(loader, head, G_N_ELEMENTS(head));
    if (indirect) {
        const uint64_t counts = loader_address(loader, indirect, 0);
        loader_emit(loader, (const uint32_t[]){counts >> 32, (uint32_t)counts}, 2);
    } else if (!emit_size(loader, "grid", 0)) {
        reader_fail(reader, NULL, "'dispatch' needs grid=THREADS or indirect=BUFFER");
    }
    emit_size(loader, "group", SHADER_LANES);
    loader_emit(loader,
                (const uint32_t[]){bits_put(RECORD_KIND, RECORD_BARRIER) | BARRIER_CONSTANT}, 1);
    check_one_stream(loader);
}

void statement_compute(struct loader *loader)
{
    struct reader *reader = &loader->reader;
    struct gpu_compute *compute = &loader->script->compute;
    const struct word *stream = reader_option(reader, "stream");
    if (loader_set_kind(loader, SCRIPT_COMPUTE) && !stream) {
        reader_fail(reader, NULL, "'compute' needs stream=ADDRESS");
    }
    compute->stream = loader_address(loader, stream, 0);
    compute->sampler_heap = loader_address(loader, reader_option(reader, "sampler-heap"), 0);
    compute->sampler_count =
        word_number(reader, reader_option(reader, "sampler-count"), 0, UINT32_MAX, 0);
    check_one_stream(loader);
}

void dispatches_finish(struct loader *loader)
{
    if (loader->stream->len > 0) {
        loader->script->compute.stream =
            loader_place_stream(loader, bits_put(RECORD_KIND, RECORD_END));
    }
}
