/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The statements `dispatch` and `compute`. */
#include "jobtext/loader.h"

#define CDM_LAUNCH 0x00880000
#define CDM_LAUNCH_MODE BITS(28, 27)
#define CDM_LAUNCH_SECOND 0x01000040
#define CDM_LAUNCH_HIGH 0x40000000
#define CDM_BARRIER 0x60000160
#define CDM_END 0x40000000

enum {
    AXES = 3,
    MODE_GROUP_COUNTS = 1,
    LAUNCH_HIGH_SHIFT = 40,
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
        CDM_LAUNCH | bits_put(CDM_LAUNCH_MODE, indirect ? MODE_GROUP_COUNTS : 0),
        CDM_LAUNCH_SECOND,
        (uint32_t)(launch / LAUNCH_ALIGNMENT),
        CDM_LAUNCH_HIGH | launch >> LAUNCH_HIGH_SHIFT,
    };
    loader_emit(loader, head, G_N_ELEMENTS(head));
    if (indirect) {
        const uint64_t counts = loader_address(loader, indirect, 0);
        loader_emit(loader, (const uint32_t[]){counts >> 32, (uint32_t)counts}, 2);
    } else if (!emit_size(loader, "grid", 0)) {
        reader_fail(reader, NULL, "'dispatch' needs grid=THREADS or indirect=BUFFER");
    }
    emit_size(loader, "group", 32);
    loader_emit(loader, (const uint32_t[]){CDM_BARRIER}, 1);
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
        loader->script->compute.stream = loader_place_stream(loader, CDM_END);
    }
}
