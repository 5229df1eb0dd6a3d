/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Works in rounds: assemble a batch for each task, shade them in parallel, bin them in order. */
#include "gpu/render/geometry.h"

#include "gpu/image/texture.h"
#include "gpu/isa/isa.h"
#include "gpu/render/assembly.h"
#include "gpu/render/setup.h"
#include "gpu/render/stream.h"
#include "gpu/render/task.h"
#include "gpu/shader/lanes.h"

#include <inttypes.h>

#define SCENE_BYTES_LIMIT (UINT64_C(512) << 20)

/* What fixed-function work counts for, in instructions. */
enum {
    BLOCK_COST = 4,
    DRAW_COST = 256,
    SETUP_COST = 4,
};

struct vertex_task {
    struct task task;
    struct batch *batch; /* owned until the scene takes it */
    uint32_t shaded;     /* vertices before the running group */
    struct assembled input;
    struct texture_unit textures;
};

struct geometry {
    struct gpu_job *job;
    struct scene *scene;
    struct vdm_walk stream;
    struct assembly assembly;
    struct task *tasks[RENDER_TASKS]; /* made at first need */
    unsigned batch_count;             /* of this round */
    bool stores;                      /* a vertex program of this round writes memory */
    unsigned binned_batches;
    uint32_t binned_primitives; /* of the next batch */
};

static struct vertex_task *vertex_task_of(void *task)
{
    return task;
}

static bool read_special(const struct shader_call *call, unsigned number, union lanes *out)
{
    const struct vertex_task *self = call->context;
    if (number != ISA_SPECIAL_VERTEX && number != ISA_SPECIAL_INSTANCE) {
        return task_refuse_special(call, number, "vertex");
    }
    const uint32_t *values =
        number == ISA_SPECIAL_VERTEX ? self->input.vertex_index : self->input.instance;
    memcpy(out, values + self->shaded, sizeof(*out));
    return true;
}

static bool write_output(const struct shader_call *call, unsigned word, const union lanes *value)
{
    const struct vertex_task *self = call->context;
    const size_t words = self->batch->draw->vertex_state.outputs;
    if (word >= words) {
        return gpu_fail(call->failure, GPU_JOB_UNSUPPORTED,
                        "output word %u is beyond the %zu of the vertex state", word, words);
    }
    union channel *first = batch_vertex(self->batch, self->shaded) + word;
    EACH_BIT (lane, call->active) {
        first[lane * words].word = value->u[lane];
    }
    return true;
}

static bool sample(const struct shader_call *call, const struct shader_sample *request,
                   const union lanes exports[8], union lanes *out)
{
    return texture_sample(&vertex_task_of(call->context)->textures, call, request, exports, out);
}

static const struct shader_hooks vertex_hooks = {
    .special = read_special,
    .vertex_output = write_output,
    .sample = sample,
};

static bool advance(struct task *task)
{
    struct vertex_task *self = vertex_task_of(task);
    const struct assembled *input = &self->input;
    const struct draw *draw = self->batch->draw;
    if (self->shaded < input->vertex_count) {
        const uint32_t lanes = MIN(input->vertex_count - self->shaded, SHADER_LANES);
        task_start_group(task, &draw->vertex, &vertex_hooks, BIT(lanes) - 1, 0);
        return true;
    }
    for (uint32_t i = 0; i < input->primitive_count && !(draw->ppp.cull & CULL_ALL); i++) {
        setup_primitive(self->batch, input->corners[i], input->ids[i]);
    }
    task->fuel -= input->primitive_count * SETUP_COST;
    return false;
}

static void group_stopped(struct task *task)
{
    vertex_task_of(task)->shaded += SHADER_LANES;
}

static const struct task_kind vertex_kind = {advance, group_stopped};

static void assemble_batch(struct geometry *geometry)
{
    struct task **place = &geometry->tasks[geometry->batch_count];
    if (!*place) {
        *place = g_malloc0(sizeof(struct vertex_task));
        task_init(*place, geometry->job);
    }
    struct vertex_task *self = vertex_task_of(*place);
    struct draw *draw = geometry->assembly.draw;
    assembly_next(&geometry->assembly, geometry->job, &self->input);
    if (self->input.primitive_count > 0) {
        self->batch = batch_new(draw, self->input.vertex_count, self->input.primitive_count);
        self->shaded = 0;
        self->textures.use_avx2 = geometry->job->gpu->use_avx2;
        self->task.finished = false;
        geometry->stores |= draw->vertex.traits & SHADER_STORES;
        geometry->batch_count++;
    }
}

static bool may_go_on(struct geometry *geometry, uint64_t slice_end)
{
    struct gpu_job *job = geometry->job;
    if (geometry->scene->bytes > SCENE_BYTES_LIMIT) {
        gpu_fail(&job->failure, GPU_JOB_UNSUPPORTED,
                 "the geometry before 0x%" PRIx64 " in the VDM stream takes more than %" PRIu64
                 " MiB",
                 geometry->stream.address, SCENE_BYTES_LIMIT >> 20);
    }
    return !gpu_failed(&job->failure) && job->instructions < slice_end;
}

static void start_round(struct geometry *geometry, uint64_t slice_end)
{
    struct gpu_job *job = geometry->job;
    while (geometry->batch_count < RENDER_TASKS && may_go_on(geometry, slice_end)) {
        if (geometry->assembly.draw) {
            assemble_batch(geometry);
            continue;
        }
        /* What one draw stores, the next may read as its indices or arguments. */
        if (geometry->stream.ended || geometry->stores) {
            return;
        }
        struct draw *draw = vdm_walk_next(&geometry->stream);
        job->instructions += draw ? DRAW_COST : BLOCK_COST;
        if (draw) {
            scene_add_draw(geometry->scene, draw);
            assembly_start(&geometry->assembly, draw, geometry->scene->pass);
        }
    }
}

static struct batch **waiting_batch(const struct geometry *geometry)
{
    return &vertex_task_of(geometry->tasks[geometry->binned_batches])->batch;
}

/* False if the heap is full. */
static bool finish_round(struct geometry *geometry, uint64_t slice_end)
{
    for (; geometry->binned_batches < geometry->batch_count; geometry->binned_batches++) {
        struct batch **batch = waiting_batch(geometry);
        for (; geometry->binned_primitives < (*batch)->primitive_count;
             geometry->binned_primitives++) {
            if (!may_go_on(geometry, slice_end)) {
                return true;
            }
            const uint32_t tiles =
                scene_bin(geometry->scene, &(*batch)->primitives[geometry->binned_primitives]);
            if (tiles == 0) {
                return false;
            }
            geometry->job->instructions += tiles;
        }
        geometry->binned_primitives = 0;
        if ((*batch)->primitive_count > 0) {
            scene_add_batch(geometry->scene, g_steal_pointer(batch));
        }
        g_clear_pointer(batch, batch_free);
    }
    geometry->batch_count = geometry->binned_batches = 0;
    geometry->stores = false;
    return true;
}

enum geometry_status geometry_step(struct geometry *geometry)
{
    struct gpu_job *job = geometry->job;
    const uint64_t allowance = MIN(GPU_SLICE_INSTRUCTIONS / 2, job->budget);
    if (geometry->batch_count == 0) {
        start_round(geometry, job->instructions + allowance);
    }
    if (!gpu_failed(&job->failure) &&
        tasks_run(&vertex_kind, geometry->tasks, geometry->batch_count, geometry->stores) &&
        !finish_round(geometry, job->instructions + allowance)) {
        return GEOMETRY_HEAP_FULL;
    }
    return geometry->stream.ended && geometry->batch_count == 0 ? GEOMETRY_DONE : GEOMETRY_BUSY;
}

const struct draw *geometry_waiting_draw(const struct geometry *geometry)
{
    return (*waiting_batch(geometry))->draw;
}

struct geometry *geometry_new(struct gpu_job *job, struct scene *scene)
{
    struct geometry *geometry = g_new0(struct geometry, 1);
    geometry->job = job;
    geometry->scene = scene;
    geometry->stream =
        (struct vdm_walk){.job = job, .pass = scene->pass, .address = scene->pass->vdm_stream};
    return geometry;
}

void geometry_free(struct geometry *geometry)
{
    /* The bins may point into a batch that is only partly in them. */
    if (geometry->binned_primitives > 0) {
        scene_add_batch(geometry->scene, g_steal_pointer(waiting_batch(geometry)));
    }
    for (unsigned i = 0; i < RENDER_TASKS && geometry->tasks[i]; i++) {
        g_clear_pointer(&vertex_task_of(geometry->tasks[i])->batch, batch_free);
        task_clear(geometry->tasks[i]);
        g_free(geometry->tasks[i]);
    }
    g_free(geometry);
}
