/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Each field of struct drm_asahi_cmd_render that has a rule, broken alone. */
#include "selftest/memory.h"
#include "selftest/refusal.h"
#include "selftest/render_tests.h"
#include "selftest/stopwatch.h"

#define MAX_SIDE 16384
#define MAX_LAYERS 2048

/* Between the client's two shader heaps. */
#define UNMAPPED_USC 0x800000
#define READ_ONLY_ADDRESS USC_BASE

#define METADATA_LINES(lines) (((lines)-1U) << 14)

struct trial {
    struct refusal refusal;
    struct canvas canvas;
    struct drm_asahi_cmd_render command; /* sound */
};

static void trial_begin(struct trial *trial, struct fixture *fixture, struct image_shape shape)
{
    refusal_begin(&trial->refusal, fixture);
    canvas_create(&trial->canvas, fixture, shape, ASPECT_DEPTH | ASPECT_STENCIL);
    canvas_scatter(&trial->canvas, (struct fragment_tests){0}, 4, 32);
    trial->command = pass_end(&trial->canvas.pass);
}

static void trial_end(struct trial *trial)
{
    struct fixture *fixture = trial->refusal.fixture;
    const struct span *pixels = &trial->canvas.colour.span;
    refusal_end(&trial->refusal);
    expect_queue_renders(fixture, fixture->client.queue);
    expect_filled("the picture of a refused render", pixels->cpu, POISON, pixels->size);
    canvas_finish(&trial->canvas, render_start(fixture, &trial->command, fixture->client.queue));
}

static int try_render(const struct trial *trial, const struct drm_asahi_cmd_render *command)
{
    return refusal_try_command(&trial->refusal,
                               command_header(DRM_ASAHI_CMD_RENDER, sizeof(*command)), command);
}

#define REFUSED_FROM(valid, change, error) \
    EXPECT_CHANGED("a render", valid, change, try_render(&trial, &changed), error)
#define REFUSED(change, error) REFUSED_FROM(trial.command, change, error)

void render_field_refusals(struct fixture *fixture)
{
    struct trial trial;
    trial_begin(&trial, fixture, (struct image_shape){0});
    REFUSED(flags |= DRM_ASAHI_RENDER_VERTEX_SCRATCH, EOPNOTSUPP);
    REFUSED(flags |= DRM_ASAHI_RENDER_NO_VERTEX_CLUSTERING, EOPNOTSUPP);
    REFUSED(flags |= 1U << 3, EOPNOTSUPP);
    REFUSED(flags |= 1U << 31, EOPNOTSUPP);
    REFUSED(vertex_helper.binary = 1, EOPNOTSUPP);
    REFUSED(vertex_helper.cfg = 1, EOPNOTSUPP);
    REFUSED(vertex_helper.data = 1, EOPNOTSUPP);
    REFUSED(fragment_helper.binary = 1, EOPNOTSUPP);
    REFUSED(fragment_helper.cfg = 1, EOPNOTSUPP);
    REFUSED(fragment_helper.data = 1, EOPNOTSUPP);
    REFUSED(width_px = 0, EINVAL);
    REFUSED(width_px = MAX_SIDE + 1, EINVAL);
    REFUSED(height_px = 0, EINVAL);
    REFUSED(height_px = MAX_SIDE + 1, EINVAL);
    REFUSED(utile_width_px = 16, EINVAL);
    REFUSED(utile_width_px = 0, EINVAL);
    REFUSED(utile_width_px = 64, EINVAL);
    REFUSED(utile_height_px = 8, EINVAL);
    REFUSED(samples = 0, EINVAL);
    REFUSED(samples = 3, EINVAL);
    REFUSED(samples = 8, EINVAL);

    /* With no depth and stencil, whose sizes would be reason enough. */
    struct drm_asahi_cmd_render bare = trial.command;
    bare.depth = bare.stencil = (struct drm_asahi_zls_buffer){0};
    REFUSED_FROM(bare, layers = 0, EINVAL);
    REFUSED_FROM(bare, layers = MAX_LAYERS + 1, EINVAL);
    bare.samples = 4;
    REFUSED_FROM(bare, sample_size_B = 65, EINVAL); /* a tile of more than 256 KiB */
    bare.width_px = bare.height_px = MAX_SIDE;
    REFUSED_FROM(bare, layers = MAX_LAYERS, ENOMEM); /* more scratch than the kernel range holds */
    trial_end(&trial);
}

void render_address_refusals(struct fixture *fixture)
{
    struct trial trial;
    trial_begin(&trial, fixture, (struct image_shape){0});
    struct span page = client_map(&fixture->client, GPU_PAGE);
    trial.command.isp_dbias_base = trial.command.isp_oclqry_base = page.address;
    trial.command.sampler_heap = page.address;
    trial.command.sampler_count = MOST_SAMPLERS;

    REFUSED(vdm_ctrl_stream_base = 0, EINVAL);
    REFUSED(vdm_ctrl_stream_base += 2, EINVAL);
    REFUSED(vdm_ctrl_stream_base = page.address, EINVAL); /* outside the context window */
    REFUSED(vdm_ctrl_stream_base = CONTEXT_BASE, EINVAL);
    REFUSED(vdm_ctrl_stream_base = KERNEL_RANGE_START, EINVAL);
    REFUSED(isp_scissor_base = 0, EINVAL);
    REFUSED(isp_scissor_base += 4, EINVAL);
    REFUSED(isp_scissor_base = FREE_ADDRESS, EINVAL);
    REFUSED(isp_dbias_base += 4, EINVAL);
    REFUSED(isp_dbias_base += GPU_PAGE, EINVAL);
    REFUSED(isp_oclqry_base += 4, EINVAL);
    REFUSED(isp_oclqry_base += GPU_PAGE, EINVAL);
    REFUSED(isp_oclqry_base = READ_ONLY_ADDRESS, EINVAL);
    REFUSED(isp_oclqry_base = UINT64_MAX - 7, EINVAL);
    REFUSED(sampler_heap = 0, EINVAL);
    REFUSED(sampler_heap += 4, EINVAL);
    REFUSED(sampler_heap += GPU_PAGE - (MOST_SAMPLERS - 1) * sizeof(uint64_t), EINVAL);
    REFUSED(sampler_count = 0, EINVAL);
    REFUSED(sampler_count = MOST_SAMPLERS + 1, EINVAL);
    trial_end(&trial);
}

void render_program_refusals(struct fixture *fixture)
{
    struct trial trial;
    trial_begin(&trial, fixture, (struct image_shape){0});
    REFUSED(bg.usc = UNMAPPED_USC, EINVAL);
    REFUSED(eot.usc = UNMAPPED_USC, EINVAL);
    REFUSED(partial_bg.usc = UNMAPPED_USC, EINVAL);
    REFUSED(partial_eot.usc = UNMAPPED_USC, EINVAL);
    REFUSED(eot.usc = 0, EINVAL);
    REFUSED(partial_bg.usc = 0, EINVAL);
    REFUSED(partial_eot.usc = 0, EINVAL);

    struct drm_asahi_cmd_render no_background = trial.command;
    no_background.bg.usc = no_background.partial_bg.usc = 0;
    REFUSED_FROM(no_background, bg.rsrc_spec = 1, EINVAL);
    REFUSED_FROM(no_background, partial_bg.rsrc_spec = 1, EINVAL);
    trial_end(&trial);
    sync_wait(&fixture->device, render_start(fixture, &no_background, fixture->client.queue));
}

/* `buffer` is the depth or the stencil of the trial's command, which has two layers. */
static void refuse_zls(struct trial *trial, const char *name, struct drm_asahi_zls_buffer *buffer,
                       const struct image *image)
{
    const struct drm_asahi_zls_buffer sound = *buffer;
    const uint64_t page = client_map(trial->canvas.pass.client, GPU_PAGE).address;
    const uint64_t base = sound.base;
    const uint32_t stride = sound.stride;
    const struct {
        const char *flaw;
        struct drm_asahi_zls_buffer value;
    } cases[] = {
        {"a stride and no base", {.stride = stride}},
        {"metadata and no base", {.comp_base = page}},
        {"a metadata stride and no base", {.comp_stride = METADATA_LINES(2)}},
        {"a metadata stride and no metadata", {base, 0, stride, METADATA_LINES(2)}},
        {"no stride", {.base = base}},
        {"a stride in bytes", {.base = base, .stride = GPU_PAGE}},
        {"low bits in the stride", {.base = base, .stride = stride | 2}},
        {"low bits in the metadata stride", {base, page, stride, 1}},
        {"an unmapped base", {.base = FREE_ADDRESS, .stride = stride}},
        {"a read-only base",
         {.base = trial->canvas.pass.client->context.span.address, .stride = ZLS_STRIDE(1)}},
        {"a layer past the end", {.base = base, .stride = ZLS_STRIDE(image->span.size / GPU_PAGE)}},
        {"unmapped metadata", {base, FREE_ADDRESS, stride, 0}},
        {"read-only metadata", {base, READ_ONLY_ADDRESS, stride, 0}},
        {"metadata past the end", {base, page, stride, METADATA_LINES(GPU_PAGE / 128)}},
    };
    for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
        *buffer = cases[i].value;
        int error = try_render(trial, &trial->command);
        tap_check(error == EINVAL, "%s with %s: expected EINVAL, got %s", name, cases[i].flaw,
                  errno_name(error));
    }
    *buffer = sound;
}

void render_depth_refusals(struct fixture *fixture)
{
    struct trial trial;
    trial_begin(&trial, fixture, (struct image_shape){.layers = 2});
    refuse_zls(&trial, "depth", &trial.command.depth, &trial.canvas.depth);
    refuse_zls(&trial, "stencil", &trial.command.stencil, &trial.canvas.stencil);
    trial_end(&trial);
}

void render_timestamp_refusals(struct fixture *fixture)
{
    struct trial trial;
    trial_begin(&trial, fixture, (struct image_shape){0});
    struct stopwatch stopwatch = stopwatch_create(&fixture->device);
    trial.command.ts_vtx = stopwatch_slot(&stopwatch, 1);
    trial.command.ts_frag = stopwatch_slot(&stopwatch, 2);
    REFUSED(ts_vtx.start.handle = 0, EINVAL);
    REFUSED(ts_vtx.start.handle = UNKNOWN_ID, ENOENT);
    REFUSED(ts_vtx.start.offset += 4, EINVAL);
    REFUSED(ts_vtx.start.offset = GPU_PAGE, EINVAL);
    REFUSED(ts_vtx.end.handle = 0, EINVAL);
    REFUSED(ts_vtx.end.handle = UNKNOWN_ID, ENOENT);
    REFUSED(ts_vtx.end.offset += 4, EINVAL);
    REFUSED(ts_vtx.end.offset = GPU_PAGE, EINVAL);
    REFUSED(ts_frag.start.handle = 0, EINVAL);
    REFUSED(ts_frag.start.handle = UNKNOWN_ID, ENOENT);
    REFUSED(ts_frag.start.offset += 4, EINVAL);
    REFUSED(ts_frag.start.offset = GPU_PAGE, EINVAL);
    REFUSED(ts_frag.end.handle = 0, EINVAL);
    REFUSED(ts_frag.end.handle = UNKNOWN_ID, ENOENT);
    REFUSED(ts_frag.end.offset += 4, EINVAL);
    REFUSED(ts_frag.end.offset = GPU_PAGE, EINVAL);
    trial_end(&trial);
}

void render_header_refusals(struct fixture *fixture)
{
    struct trial trial;
    trial_begin(&trial, fixture, (struct image_shape){0});
    struct {
        struct drm_asahi_cmd_render command;
        uint64_t extension;
    } grown = {trial.command, 1};
    struct drm_asahi_cmd_header header =
        command_header(DRM_ASAHI_CMD_RENDER, sizeof(grown.command));
#define REFUSED_HEADER(change)                          \
    EXPECT_CHANGED("a render's header", header, change, \
                   refusal_try_command(&trial.refusal, changed, &grown), EINVAL)
    REFUSED_HEADER(vdm_barrier = 1);
    REFUSED_HEADER(cdm_barrier = 2);
    REFUSED_HEADER(size = offsetof(struct drm_asahi_cmd_render, partial_eot));
    REFUSED_HEADER(size = sizeof(grown));

    struct submit submit = trial.refusal.sound;
    for (size_t i = 0; i < MOST_COMMANDS; i++) {
        submit_append(&submit, header, &trial.command);
    }
    expect_errno("one command too many", refusal_try(&trial.refusal, &submit), EINVAL);

    struct drm_asahi_attachment read_only = {.pointer = READ_ONLY_ADDRESS, .size = GPU_PAGE};
    for (int type = DRM_ASAHI_SET_VERTEX_ATTACHMENTS; type <= DRM_ASAHI_SET_FRAGMENT_ATTACHMENTS;
         type++) {
        submit = trial.refusal.sound;
        submit_append(&submit, command_header(type, sizeof(read_only)), &read_only);
        submit_append(&submit, header, &trial.command);
        expect_errno("a read-only attachment", refusal_try(&trial.refusal, &submit), EINVAL);
    }
    trial_end(&trial);
}

void render_range_refusal(struct fixture *fixture)
{
    fixture_move_kernel_range(fixture);
    struct trial trial;
    trial_begin(&trial, fixture, (struct image_shape){0});
    expect_errno("a render", try_render(&trial, &trial.command), EINVAL);
    refusal_end(&trial.refusal);
}
