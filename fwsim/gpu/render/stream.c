/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/render/stream.h"

#include <inttypes.h>

static bool refuse(const struct vdm_walk *stream, enum gpu_job_state state,
                   const struct raw_block *raw, const char *problem)
{
    return gpu_fail_at(&stream->job->failure, state, "VDM block", stream->address, raw->words,
                       raw->size, "%s", problem);
}

static void update_ppp(struct vdm_walk *stream, const struct vdm_block *block)
{
    const uint64_t address = stream->pass->context_base + block->offset;
    uint32_t record[PPP_MAX_RECORD_WORDS];
    const size_t size = block->ppp_words * sizeof(*record);
    if (render_load(stream->job, "PPP record", address, record, size)) {
        const char *problem = ppp_apply(&stream->ppp, record, block->ppp_words);
        if (problem) {
            gpu_fail_at(&stream->job->failure, GPU_JOB_UNSUPPORTED, "PPP record", address, record,
                        size, "%s", problem);
        }
    }
}

/* Brent's method: the mark moves up whenever the number of links has doubled. */
static void follow_link(struct vdm_walk *stream, const struct raw_block *raw, uint32_t offset)
{
    if (stream->links > 0 && stream->address == stream->marked_link) {
        refuse(stream, GPU_JOB_HUNG, raw, "the stream loops");
        return;
    }
    stream->links++;
    if ((stream->links & (stream->links - 1)) == 0) {
        stream->marked_link = stream->address;
    }
    stream->address = stream->pass->context_base + offset;
}

static bool read_arguments(struct gpu_job *job, struct vdm_draw *command)
{
    struct {
        uint32_t count, instances, first, base_vertex;
    } arguments = {0};
    const size_t size = sizeof(arguments) - (command->index_bytes ? 0 : sizeof(uint32_t));
    if (!render_load(job, "indirect draw", command->arguments, &arguments, size)) {
        return false;
    }
    command->count = arguments.count;
    command->instances = arguments.instances;
    command->start = command->index_bytes ? arguments.base_vertex : arguments.first;
    command->first_index = command->index_bytes ? arguments.first : 0;
    return true;
}

static struct draw *start_draw(struct vdm_walk *stream, const struct raw_block *raw,
                               struct vdm_draw *command)
{
    stream->has_draw = true;
    if ((command->indirect && !read_arguments(stream->job, command)) || command->count == 0 ||
        command->instances == 0) {
        return NULL;
    }
    struct draw *draw = g_new0(struct draw, 1);
    draw->command = *command;
    draw->vertex_state = stream->vertex_state;
    draw->ppp = stream->ppp;
    const char *problem = draw_check(draw);
    if (problem) {
        refuse(stream, GPU_JOB_UNSUPPORTED, raw, problem);
    }
    if (problem || !draw_prepare(draw, stream->job, stream->pass)) {
        g_clear_pointer(&draw, draw_free);
    }
    return draw;
}

/* The block before one that is not mapped is the likelier mistake, so the error shows it. */
static bool fail_unmapped(const struct vdm_walk *stream)
{
    const struct raw_block *last = &stream->last_block;
    struct gpu_failure before = {0};
    if (last->size) {
        gpu_fail_at(&before, GPU_JOB_FAULT, ", after the block", last->address, last->words,
                    last->size, "the stream leaves memory");
    }
    return gpu_fail(&stream->job->failure, GPU_JOB_FAULT,
                    "VDM block at 0x%" PRIx64 " is not mapped%s", stream->address, before.message);
}

static bool read_block(struct vdm_walk *stream, struct raw_block *raw, struct vdm_block *block)
{
    struct gpu_port *port = &stream->job->gpu->ports[0];
    gpu_port_load(port, stream->address, raw->words, sizeof(uint32_t));
    raw->address = stream->address;
    raw->size = vdm_block_words(raw->words[0]) * sizeof(uint32_t);
    if (!gpu_port_load(port, stream->address, raw->words, raw->size)) {
        return fail_unmapped(stream);
    }
    stream->last_block = *raw;
    const char *problem = vdm_decode(raw->words, block, &stream->vertex_state);
    return !problem || refuse(stream, GPU_JOB_UNSUPPORTED, raw, problem);
}

struct draw *vdm_walk_next(struct vdm_walk *stream)
{
    struct raw_block raw;
    struct vdm_block block;
    if (!read_block(stream, &raw, &block)) {
        return NULL;
    }
    struct draw *draw = NULL;
    switch (block.kind) {
    case VDM_PPP_UPDATE:
        update_ppp(stream, &block);
        break;
    case VDM_DRAW:
        draw = start_draw(stream, &raw, &block.draw);
        break;
    case VDM_LINK:
        follow_link(stream, &raw, block.offset);
        return NULL;
    case VDM_END:
        stream->ended = true;
        if (!stream->has_draw) {
            refuse(stream, GPU_JOB_HUNG, &raw, "a stream without a draw hangs the M4");
        }
        break;
    default:
        break;
    }
    stream->address += raw.size;
    return draw;
}
