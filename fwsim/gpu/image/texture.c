/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decodes a sample's operands and chooses its levels. */
#include "gpu/image/texture.h"

#include "gpu/image/filter.h"
#include "gpu/shader/lanes.h"
#include "util/bytes.h"

#include <math.h>

enum sample_operand {
    OPERAND_S,
    OPERAND_T,
    OPERAND_REFERENCE, /* or layer and sample */
    OPERAND_LEVEL,     /* and layer */
    OPERAND_DS_DX,
    OPERAND_DS_DY,
    OPERAND_DT_DX,
    OPERAND_DT_DY,
};

#define OPERAND_LAYER_BITS BITS(15, 0)
#define OPERAND_LEVEL_BITS BITS(27, 16)

enum {
    /* Levels of detail are fixed-point numbers, like the operand. */
    LEVEL_ONE = SAMPLER_LEVEL_SCALE,
    LEVEL_SIGN = 0x800,
};

static int32_t given_level(uint32_t operand)
{
    return ((int32_t)bits_get(OPERAND_LEVEL_BITS, operand) ^ LEVEL_SIGN) - LEVEL_SIGN;
}

/* False if the image has no such level, layer or sample. */
static bool choose_fetched_level(struct level_read *read, enum sample_mode mode, uint32_t operand)
{
    const struct surface *surface = read->surface;
    uint32_t level = surface->image.first_level, layer = 0, sample = 0;
    if (mode == MODE_FETCH_SAMPLE) {
        layer = bits_get(FETCH_SAMPLE_LAYER, operand);
        sample = bits_get(FETCH_SAMPLE_NUMBER, operand);
    } else {
        level += bits_get(OPERAND_LEVEL_BITS, operand) / LEVEL_ONE;
        layer = mode == MODE_FETCH_ARRAY ? bits_get(OPERAND_LAYER_BITS, operand) : 0;
    }
    if (level > surface->image.last_level || layer >= surface->image.layers ||
        sample >= surface->image.samples) {
        return false;
    }
    read->level = surface_level_of(surface, level, layer);
    read->level.address += sample * surface->format.bytes;
    return true;
}

static bool fetch(const struct texture_unit *unit, struct level_read *read, enum sample_mode mode,
                  const union lanes *exports, union lanes *colour)
{
    const union lanes *operand =
        &exports[mode == MODE_FETCH_SAMPLE ? OPERAND_REFERENCE : OPERAND_LEVEL];
    memset(colour, 0, FORMAT_CHANNELS * sizeof(*colour));

    for (uint32_t waiting = read->call->active; waiting; waiting &= ~read->lanes) {
        const uint32_t choice = operand->u[__builtin_ctz(waiting)];
        read->lanes = 0;
        EACH_LANE (lane) {
            read->lanes |= waiting & lane_bit_if(lane, operand->u[lane] == choice);
        }
        if (!choose_fetched_level(read, mode, choice)) {
            continue;
        }
        union lanes texels[FORMAT_CHANNELS];
        if (!level_read(read, unit->use_avx2, texels)) {
            return false;
        }
        for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
            lanes_merge(&colour[channel], &texels[channel], read->lanes);
        }
    }
    return true;
}

/* The gradients are in the order of the operands. */
static int32_t level_of_gradients(const struct level_read *read, const float gradients[4])
{
    const struct surface_level *base = &read->surface->levels[read->surface->image.first_level];
    const float width = read->sampler->texel_coordinates ? 1 : (float)base->width;
    const float height = read->sampler->texel_coordinates ? 1 : (float)base->height;
    float longest = 0;
    for (unsigned axis = 0; axis < 2; axis++) {
        const float s = gradients[axis] * width, t = gradients[2 + axis] * height;
        longest = MAX(longest, s * s + t * t);
    }
    const float level = log2f(clamp_float(longest, 0x1p-64F, 0x1p64F)) * (LEVEL_ONE / 2.0F);
    return (int32_t)(level + LEVEL_SIGN + 0.5F) - LEVEL_SIGN;
}

static void find_levels(const struct texture_unit *unit, const struct level_read *read,
                        enum sample_mode mode, const union lanes *exports, union lanes *levels)
{
    lanes_fill(levels, 0);
    if (mode == MODE_GRADIENTS) {
        EACH_LANE (lane) {
            const float gradients[] = {
                exports[OPERAND_DS_DX].f[lane], exports[OPERAND_DS_DY].f[lane],
                exports[OPERAND_DT_DX].f[lane], exports[OPERAND_DT_DY].f[lane]};
            levels->i[lane] = level_of_gradients(read, gradients);
        }
    } else if (mode != MODE_LEVEL && unit->has_quads) {
        for (unsigned quad = 0; quad < SHADER_LANES; quad += QUAD_LANES) {
            const float *s = &exports[OPERAND_S].f[quad], *t = &exports[OPERAND_T].f[quad];
            const float gradients[] = {s[1] - s[0], s[2] - s[0], t[1] - t[0], t[2] - t[0]};
            int32_t *level = &levels->i[quad];
            level[0] = level[1] = level[2] = level[3] = level_of_gradients(read, gradients);
        }
    }
    const bool given = mode == MODE_LEVEL || mode == MODE_BIAS;
    const int32_t least = (int32_t)(read->sampler->min_level * LEVEL_ONE);
    const int32_t greatest = (int32_t)(read->sampler->max_level * LEVEL_ONE);
    EACH_LANE (lane) {
        const int32_t sum =
            levels->i[lane] + (given ? given_level(exports[OPERAND_LEVEL].u[lane]) : 0);
        levels->i[lane] = CLAMP(sum, least, greatest);
    }
}

/* Turns each level of detail into a place in the chain, and returns the lanes that magnify. */
static uint32_t choose_levels(const struct level_read *read, union lanes *levels)
{
    const struct image *image = &read->surface->image;
    const enum sampler_mip mip = read->sampler->mip;
    const bool blend = mip == MIP_LINEAR && !format_is_integer(&read->surface->format);
    const int32_t last =
        mip == MIP_NONE ? 0 : (int32_t)(image->last_level - image->first_level) * LEVEL_ONE;
    uint32_t magnified = 0;
    EACH_LANE (lane) {
        const int32_t level = MIN(levels->i[lane], last);
        magnified |= lane_bit_if(lane, levels->i[lane] == 0);
        levels->i[lane] = blend ? level : (level + LEVEL_ONE / 2 - 1) & -LEVEL_ONE;
    }
    return magnified;
}

/* Levels come in rising order, so each lane meets its finer level first. */
static void add_level(union lanes *restrict colour, const union lanes *restrict texels,
                      const union lanes *restrict levels, uint32_t finer, uint32_t coarser)
{
    for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
        lanes_merge(&colour[channel], &texels[channel], finer);
        if (coarser) {
            union lanes mixed;
            EACH_LANE (lane) {
                const float weight = (float)(levels->i[lane] & (LEVEL_ONE - 1)) / LEVEL_ONE;
                mixed.f[lane] = mix(colour[channel].f[lane], texels[channel].f[lane], weight);
            }
            lanes_merge(&colour[channel], &mixed, coarser);
        }
    }
}

static bool sample_levels(const struct texture_unit *unit, struct level_read *read, uint32_t lanes,
                          const union lanes *levels, union lanes *colour)
{
    for (uint32_t waiting = lanes, coarser = 0, level = 0; waiting | coarser; level++) {
        uint32_t finer = 0, between = 0;
        EACH_LANE (lane) {
            finer |= lane_bit_if(lane, levels->u[lane] / LEVEL_ONE == level);
            between |= lane_bit_if(lane, levels->u[lane] % LEVEL_ONE != 0);
        }
        finer &= waiting;
        read->lanes = finer | coarser;
        read->level = read->surface->levels[read->surface->image.first_level + level];
        if (read->lanes) {
            union lanes texels[FORMAT_CHANNELS];
            if (!level_read(read, unit->use_avx2, texels)) {
                return false;
            }
            add_level(colour, texels, levels, finer, coarser);
        }
        waiting &= ~finer;
        coarser = finer & between;
    }
    return true;
}

static bool sample_filtered(const struct texture_unit *unit, struct level_read *read,
                            enum sample_mode mode, const union lanes *exports, union lanes *colour)
{
    const struct sampler *sampler = read->sampler;
    const bool integer = format_is_integer(&read->surface->format);
    const enum sampler_filter minify = integer ? FILTER_NEAREST : sampler->minify;
    const enum sampler_filter magnify = integer ? FILTER_NEAREST : sampler->magnify;
    const uint32_t active = read->call->active;
    if (minify == magnify && (sampler->mip == MIP_NONE || read->surface->image.last_level == 0)) {
        read->lanes = active;
        read->level = read->surface->levels[read->surface->image.first_level];
        read->filter = minify;
        return level_read(read, unit->use_avx2, colour);
    }

    union lanes levels;
    find_levels(unit, read, mode, exports, &levels);
    const uint32_t magnified = choose_levels(read, &levels) & (minify == magnify ? 0 : active);
    memset(colour, 0, FORMAT_CHANNELS * sizeof(*colour));
    read->filter = magnify;
    if (!sample_levels(unit, read, magnified, &levels, colour)) {
        return false;
    }
    read->filter = minify;
    return sample_levels(unit, read, active & ~magnified, &levels, colour);
}

static void swizzle(const struct surface *surface, unsigned channels, const union lanes *colour,
                    union lanes *out)
{
    EACH_BIT (channel, channels) {
        const unsigned source = surface->image.swizzle[channel];
        if (source < FORMAT_CHANNELS) {
            *out++ = colour[source];
        } else {
            lanes_fill(out++, source == SWIZZLE_ONE ? format_one(&surface->format).word : 0);
        }
    }
}

static bool run_sample(struct texture_unit *unit, const struct shader_call *call,
                       const struct shader_sample *sample, const union lanes *exports,
                       union lanes *out)
{
    const bool fetches = sample->mode == MODE_FETCH || sample->mode == MODE_FETCH_ARRAY ||
                         sample->mode == MODE_FETCH_SAMPLE;
    if (!fetches && sample->mode & ~(MODE_BIAS | MODE_LEVEL | MODE_WITH_COMPARISON)) {
        return gpu_fail(call->failure, GPU_JOB_UNSUPPORTED, "sample mode 0x%04x is not supported",
                        sample->mode);
    }
    if (sample->gather || sample->query_level) {
        return gpu_fail(call->failure, GPU_JOB_UNSUPPORTED,
                        "gathers and level queries are not supported");
    }
    struct level_read read = {
        .call = call,
        .surface = descriptor_look_up(&unit->cache, DESCRIPTOR_TEXTURE, call, sample->texture),
        .coordinates = &exports[OPERAND_S],
        .offsets = sample->offset,
    };
    if (!read.surface) {
        return false;
    }
    if ((read.surface->image.samples > 1) != (sample->mode == MODE_FETCH_SAMPLE)) {
        return gpu_fail(call->failure, GPU_JOB_UNSUPPORTED,
                        "only one of the mode and the texture is multisampled");
    }
    union lanes colour[FORMAT_CHANNELS];
    struct sampler sampler;
    bool done;
    if (fetches) {
        done = fetch(unit, &read, sample->mode, exports, colour);
    } else {
        read.sampler = &sampler;
        read.reference = sample->mode & MODE_WITH_COMPARISON ? &exports[OPERAND_REFERENCE] : NULL;
        done = sampler_look_up(call, sample->sampler, &sampler) &&
               sample_filtered(unit, &read, sample->mode & ~MODE_WITH_COMPARISON, exports, colour);
    }
    if (done) {
        swizzle(read.surface, sample->channels, colour, out);
    }
    return done;
}

WITH_AVX2 static bool run_sample_avx2(struct texture_unit *unit, const struct shader_call *call,
                                      const struct shader_sample *sample,
                                      const union lanes *exports, union lanes *out)
{
    return run_sample(unit, call, sample, exports, out);
}

bool texture_sample(struct texture_unit *unit, const struct shader_call *call,
                    const struct shader_sample *sample, const union lanes exports[8],
                    union lanes *out)
{
    return (unit->use_avx2 ? run_sample_avx2 : run_sample)(unit, call, sample, exports, out);
}
