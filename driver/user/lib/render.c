/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A pass as a whole: its tile programs and its command. draw.c has the draws. */
#include "lib/render.h"

#include "lib/launch_program.h"

#include <string.h>

#define VDM_END 0xc0000000U
#define PPP_CONTROL 0x202
#define TILE_SIDE 32
/* One RGBA8 attachment, rounded up. shaders/allocations.s agrees. */
#define SAMPLE_BYTES 8
#define TAN_60_DEGREES 1.732051F

#define ZLS_LOAD_STENCIL (1U << 14)
#define ZLS_LOAD_DEPTH (1U << 15)
#define ZLS_STORE_STENCIL (1U << 18)
#define ZLS_STORE_DEPTH (1U << 19)
#define ZLS_LAST_ROW_SHIFT 15
#define STENCIL_CLEAR_ALWAYS_SET 0x300

/* Buffer 0 of the tile programs. */
struct tile_constants {
    uint32_t clear_colour;
    uint32_t samples;
    uint32_t tile_height;
};

struct scissor {
    uint16_t end_x, first_x, end_y, first_y;
    float least_depth, greatest_depth;
};

struct tile_programs {
    const struct shader *reload;
    const struct shader *store;
};

extern const struct shader shader_launch_stage, shader_allocations, shader_tile_clear,
    shader_tile_reload, shader_tile_reload_layer, shader_tile_reload_samples, shader_tile_store,
    shader_tile_store_layer, shader_tile_store_samples;

uint32_t pass_launch(const struct pass *pass, const struct stage *stage, bool is_vertex)
{
    struct client *client = pass->client;
    struct descriptor sampler = sampler_nearest();
    uint64_t roots[6] = {0};
    roots[0] = client_upload(client, &stage->image, sizeof(stage->image)).address;
    roots[1] = client_upload(client, &sampler, sizeof(sampler)).address;
    roots[2] = client_upload(client, stage->buffers, sizeof(stage->buffers)).address;
    const uint8_t *allocation =
        shader_allocations.code + __builtin_ctz(pass->colour->shape.samples) * ALLOCATION_BYTES;
    return launch_program_upload(client, &shader_launch_stage,
                                 client_upload(client, roots, sizeof(roots)).address,
                                 stage->program, is_vertex ? NULL : allocation) -
           USC_BASE;
}

void pass_emit(struct pass *pass, const uint32_t *words, size_t count)
{
    if (count > PASS_MAX_WORDS - pass->count) {
        fatal("a pass's stream has more than %d words", PASS_MAX_WORDS);
    }
    memcpy(&pass->words[pass->count], words, count * sizeof(*words));
    pass->count += count;
}

static struct tile_programs tile_programs_for(const struct image_shape *shape)
{
    if (shape->samples > 1) {
        return (struct tile_programs){&shader_tile_reload_samples, &shader_tile_store_samples};
    }
    if (shape->layers > 1) {
        return (struct tile_programs){&shader_tile_reload_layer, &shader_tile_store_layer};
    }
    return (struct tile_programs){&shader_tile_reload, &shader_tile_store};
}

static void set_tile_programs(struct drm_asahi_cmd_render *command, const struct pass *pass)
{
    struct tile_programs programs = tile_programs_for(&pass->colour->shape);
    struct tile_constants values = {pass->clear_colour, command->samples, command->utile_height_px};
    uint64_t constants = client_upload(pass->client, &values, sizeof(values)).address;
    struct stage clear = {.program = &shader_tile_clear, .buffers = {constants}};
    struct stage reload = {programs.reload, image_texture(pass->colour), {constants}};
    struct stage store = {programs.store, image_target(pass->colour), {constants}};

    command->bg.usc = pass_launch(pass, pass->loads & ASPECT_COLOUR ? &reload : &clear, false);
    command->eot.usc = pass_launch(pass, &store, false);
    command->partial_bg.usc = pass_launch(pass, &reload, false);
    command->partial_eot.usc = pass_launch(pass, &store, false);
}

static struct drm_asahi_zls_buffer zls_buffer(const struct image *image)
{
    return (struct drm_asahi_zls_buffer){.base = image->span.address,
                                         .stride = ZLS_STRIDE(image->layer_bytes / GPU_PAGE)};
}

static uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof(bits));
    return bits;
}

void render_set_merge_limits(struct drm_asahi_cmd_render *command)
{
    command->isp_merge_upper_x = float_bits(TAN_60_DEGREES / command->width_px);
    command->isp_merge_upper_y = float_bits(TAN_60_DEGREES / command->height_px);
}

static void set_depth_and_stencil(struct drm_asahi_cmd_render *command, const struct pass *pass)
{
    command->isp_bgobjdepth = float_bits(pass->clear_depth);
    command->isp_bgobjvals = STENCIL_CLEAR_ALWAYS_SET | pass->clear_stencil;
    command->isp_zls_pixels = (command->width_px - 1) | (command->height_px - 1)
                                                            << ZLS_LAST_ROW_SHIFT;
    if (pass->depth) {
        command->depth = zls_buffer(pass->depth);
        command->zls_ctrl |= (pass->loads & ASPECT_DEPTH ? ZLS_LOAD_DEPTH : 0) |
                             (pass->discards & ASPECT_DEPTH ? 0 : ZLS_STORE_DEPTH);
    }
    if (pass->stencil) {
        command->stencil = zls_buffer(pass->stencil);
        command->zls_ctrl |= (pass->loads & ASPECT_STENCIL ? ZLS_LOAD_STENCIL : 0) |
                             (pass->discards & ASPECT_STENCIL ? 0 : ZLS_STORE_STENCIL);
    }
}

struct drm_asahi_cmd_render pass_end(struct pass *pass)
{
    static const uint32_t sample_positions[] = {[1] = 0x88, [2] = 0x44cc, [4] = 0xeaa26e26};
    const struct image_shape *shape = &pass->colour->shape;
    struct scissor scissor = {.end_x = shape->width, .end_y = shape->height, .greatest_depth = 1};
    pass_emit(pass, &(uint32_t){VDM_END}, 1);
    struct span stream =
        client_upload_context(pass->client, pass->words, pass->count * sizeof(uint32_t));
    struct drm_asahi_cmd_render command = {
        .flags = DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES,
        .vdm_ctrl_stream_base = stream.address,
        .isp_scissor_base = client_upload(pass->client, &scissor, sizeof(scissor)).address,
        .isp_oclqry_base = pass->occlusion,
        .ppp_multisamplectl = sample_positions[shape->samples],
        .ppp_ctrl = PPP_CONTROL,
        .width_px = shape->width,
        .height_px = shape->height,
        .layers = shape->layers,
        .utile_width_px = TILE_SIDE,
        .utile_height_px = shape->samples == 4 ? TILE_SIDE / 2 : TILE_SIDE,
        .samples = shape->samples,
        .sample_size_B = SAMPLE_BYTES,
    };
    render_set_merge_limits(&command);
    set_tile_programs(&command, pass);
    set_depth_and_stencil(&command, pass);
    return command;
}
