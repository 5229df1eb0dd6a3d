/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Every frame is the same command over the same memory. Only the pose changes. */
#include "demo/cube.h"

#include "lib/sync.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define FACES 6
#define BACKGROUND 0xff2a1a12U
#define OPAQUE 0xff000000U
#define TEXTURE_SIDE 64
#define PATTERN_SIDE 16

#define DISTANCE 6.0F
#define NEAR 4.0F
#define FAR 8.0F
#define ZOOM 3.1F

struct cube_vertex {
    float position[3], s;
    float normal[3], t;
    float colour[3], unused;
};

struct cube_pose {
    float to_clip_space[4][4];
    float light[3], ambient; /* in the cube's own space */
};

extern const struct shader shader_cube_vertex, shader_cube_fragment;

static const struct {
    float normal[3], right[3], up[3], colour[3];
} faces[FACES] = {
    {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {0.15F, 0.55F, 1}},
    {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0.15F, 0.8F, 0.5F}},
    {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}, {0.65F, 0.4F, 1}},
    {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}, {1, 0.3F, 0.35F}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}, {1, 0.7F, 0.15F}},
    {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}, {0.2F, 0.8F, 0.9F}},
};

/* Few colours and hard edges keep recordings small. */
static const char pattern[PATTERN_SIDE][PATTERN_SIDE + 1] = {
    // clang-format off
    "++++++++++++++++",
    "+..............+",
    "+..............+",
    "+..............+",
    "+..............+",
    "+..#...#.#..#..+",
    "+..##.##.#..#..+",
    "+..#.#.#.#..#..+",
    "+..#...#.####..+",
    "+..#...#....#..+",
    "+..#...#....#..+",
    "+..............+",
    "+..............+",
    "+..............+",
    "+..............+",
    "++++++++++++++++",
    // clang-format on
};

static uint32_t texel(char symbol)
{
    switch (symbol) {
    case '#':
        return OPAQUE | 0xc860;
    case '+':
        return OPAQUE | 0x20ff;
    default:
        return OPAQUE | 0x00b0;
    }
}

static struct image create_texture(struct client *client)
{
    const uint32_t scale = TEXTURE_SIDE / PATTERN_SIDE;
    struct image texture = image_create(
        client, IMAGE_RGBA8, (struct image_shape){.width = TEXTURE_SIDE, .height = TEXTURE_SIDE});
    for (uint32_t y = 0; y < TEXTURE_SIDE; y++) {
        for (uint32_t x = 0; x < TEXTURE_SIDE; x++) {
            *(uint32_t *)image_pixel(&texture, x, y, 0) = texel(pattern[y / scale][x / scale]);
        }
    }
    return texture;
}

static uint64_t upload_vertices(struct client *client)
{
    struct cube_vertex vertices[FACES * 4] = {0};
    for (size_t i = 0; i < ARRAY_SIZE(vertices); i++) {
        struct cube_vertex *vertex = &vertices[i];
        size_t face = i / 4;
        vertex->s = i & 1;
        vertex->t = i >> 1 & 1;
        for (size_t axis = 0; axis < 3; axis++) {
            vertex->normal[axis] = faces[face].normal[axis];
            vertex->colour[axis] = faces[face].colour[axis];
            vertex->position[axis] = vertex->normal[axis] +
                                     (2 * vertex->s - 1) * faces[face].right[axis] +
                                     (1 - 2 * vertex->t) * faces[face].up[axis];
        }
    }
    return client_upload(client, vertices, sizeof(vertices)).address;
}

static void draw_faces(struct pass *pass, uint64_t pose)
{
    static const uint16_t corners[] = {0, 2, 1, 1, 2, 3};
    uint16_t indices[FACES * ARRAY_SIZE(corners)];
    for (size_t i = 0; i < ARRAY_SIZE(indices); i++) {
        indices[i] = i / ARRAY_SIZE(corners) * 4 + corners[i % ARRAY_SIZE(corners)];
    }
    struct image texture = create_texture(pass->client);
    struct draw draw = {
        .vertex = {.program = &shader_cube_vertex,
                   .buffers = {upload_vertices(pass->client), pose}},
        .fragment = {.program = &shader_cube_fragment, .image = image_texture(&texture)},
        .varyings = 5,
        .tests = {.depth = PASS_IF_LESS, .writes_depth = true},
        .vertex_count = ARRAY_SIZE(indices),
    };
    draw.indices = client_upload(pass->client, indices, sizeof(indices)).address;
    pass_draw(pass, &draw);
}

/* Depth is always tiled, and the least that a tiled image has is one tile. */
static struct image create_depth(struct client *client, uint32_t width, uint32_t height)
{
    const uint32_t tile_side = 64;
    return image_create(client, IMAGE_DEPTH32,
                        (struct image_shape){.width = align_up(width, tile_side),
                                             .height = align_up(height, tile_side)});
}

void cube_create(struct cube *cube, const struct device *device, uint32_t width, uint32_t height)
{
    struct client *client = &cube->client;
    *cube = (struct cube){.done = sync_create(device)};
    client_create(client, device, 0);
    cube->pose = client_allocate(client, sizeof(struct cube_pose));
    cube->frame =
        image_create(client, IMAGE_RGBA8,
                     (struct image_shape){.width = width, .height = height, .linear = true});
    struct image depth = create_depth(client, width, height);
    struct pass pass = {
        .client = client,
        .colour = &cube->frame,
        .depth = &depth,
        .discards = ASPECT_DEPTH,
        .clear_colour = BACKGROUND,
        .clear_depth = 1,
    };
    draw_faces(&pass, cube->pose.address);
    cube->command = pass_end(&pass);

    struct drm_asahi_attachment target = {.pointer = cube->frame.span.address,
                                          .size = cube->frame.span.size};
    submit_append(&cube->submit, command_header(DRM_ASAHI_SET_FRAGMENT_ATTACHMENTS, sizeof(target)),
                  &target);
    submit_render(&cube->submit, &cube->command, 0, DRM_ASAHI_BARRIER_NONE);
    submit_signals(&cube->submit, cube->done);
}

static struct cube_pose pose_at(uint32_t step, const struct image_shape *shape)
{
    static const float light[3] = {-0.12F, 0.24F, 0.3F};
    float phase = 2 * (float)M_PI * step / CUBE_FRAMES_PER_TURN;
    float yaw = 0.6F + phase;
    float pitch = 0.2F + 0.35F * cosf(phase);
    /* The viewer's axes: right, up, and out of the screen. */
    const float axes[3][3] = {
        {cosf(yaw), 0, sinf(yaw)},
        {sinf(pitch) * sinf(yaw), cosf(pitch), -sinf(pitch) * cosf(yaw)},
        {-cosf(pitch) * sinf(yaw), sinf(pitch), cosf(pitch) * cosf(yaw)},
    };
    float scale = ZOOM * fminf(shape->width, shape->height);
    float depth_scale = FAR / (FAR - NEAR);
    struct cube_pose pose = {
        .to_clip_space = {[2][3] = (DISTANCE - NEAR) * depth_scale, [3][3] = DISTANCE},
        .ambient = 0.72F,
    };
    for (size_t i = 0; i < 3; i++) {
        pose.to_clip_space[0][i] = axes[0][i] * scale / shape->width;
        pose.to_clip_space[1][i] = axes[1][i] * scale / shape->height;
        pose.to_clip_space[2][i] = -axes[2][i] * depth_scale;
        pose.to_clip_space[3][i] = -axes[2][i];
        pose.light[i] = light[0] * axes[0][i] + light[1] * axes[1][i] + light[2] * axes[2][i];
    }
    return pose;
}

void cube_draw(struct cube *cube, uint64_t number)
{
    const struct image_shape *shape = &cube->frame.shape;
    struct cube_pose pose = pose_at(number % CUBE_FRAMES_PER_TURN, shape);
    memcpy(cube->pose.cpu, &pose, sizeof(pose));

    uint32_t *centre = image_pixel(&cube->frame, shape->width / 2, shape->height / 2, 0);
    uint32_t *corner = image_pixel(&cube->frame, shape->width - 1, shape->height - 1, 0);
    *centre = *corner = 0;
    submit_send(&cube->submit, cube->client.device, cube->client.queue);
    sync_wait(cube->client.device, cube->done);
    if (*corner != BACKGROUND || *centre == BACKGROUND || (*centre & OPAQUE) != OPAQUE) {
        fatal("frame %" PRIu64 " shows no cube: its centre is 0x%08x and its corner 0x%08x", number,
              *centre, *corner);
    }
}
