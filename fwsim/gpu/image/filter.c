/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/image/filter.h"

#include "gpu/shader/lanes.h"
#include "util/bytes.h"

#include <inttypes.h>

/* Below this, floats hold texel numbers exactly and wrap them without error. */
#define COORDINATE_LIMIT 0x1p21F

enum {
    TAPS = 4
};

/* One or two columns of texels for each lane, or as many rows. */
struct axis {
    union lanes offset[2];
    union lanes weight;  /* of the second */
    uint32_t outside[2]; /* the lanes that get the border colour */
};

static int32_t floor_to_int(float value)
{
    const int32_t whole = (int32_t)value;
    return whole - ((float)whole > value);
}

static void repeat(union lanes *texel, int32_t period)
{
    const float inverse = 1 / (float)period;
    EACH_LANE (lane) {
        texel->i[lane] -= period * floor_to_int(((float)texel->i[lane] + 0.5F) * inverse);
    }
}

/* Brings each texel number into the image; returns the lanes that lie on the border instead. */
static uint32_t wrap(union lanes *texel, int32_t size, enum sampler_wrap mode)
{
    uint32_t outside = 0;
    if (mode == WRAP_REPEAT) {
        repeat(texel, size);
    } else if (mode == WRAP_MIRROR) {
        repeat(texel, 2 * size);
        EACH_LANE (lane) {
            texel->i[lane] = MIN(texel->i[lane], 2 * size - 1 - texel->i[lane]);
        }
    } else if (mode == WRAP_MIRROR_ONCE) {
        EACH_LANE (lane) {
            texel->i[lane] = MAX(texel->i[lane], ~texel->i[lane]);
        }
    } else if (mode != WRAP_EDGE) {
        EACH_LANE (lane) {
            outside |= lane_bit_if(lane, texel->u[lane] >= (uint32_t)size);
        }
    }
    EACH_LANE (lane) {
        const int32_t positive = MAX(texel->i[lane], 0);
        texel->i[lane] = MIN(positive, size - 1);
    }
    return outside;
}

/* Finds the first texel of each lane, and how far the lane lies towards the next. */
static void locate(const struct level_read *read, unsigned index, int32_t size,
                   union lanes *restrict texel, union lanes *restrict weight)
{
    const union lanes *coordinate = &read->coordinates[index];
    const float scale = read->sampler->texel_coordinates ? 1 : (float)size;
    const float centre = read->filter == FILTER_LINEAR ? 0.5F : 0;
    const bool clamped = read->sampler->wrap[index] == WRAP_GL_CLAMP;
    const float least = clamped ? 0 : -COORDINATE_LIMIT;
    const float greatest = clamped ? (float)size : COORDINATE_LIMIT;
    EACH_LANE (lane) {
        const float position = clamp_float(coordinate->f[lane] * scale, least, greatest) - centre;
        texel->i[lane] = floor_to_int(position);
        weight->f[lane] = position - (float)texel->i[lane];
    }
}

static void place_axis(const struct level_read *read, unsigned index, struct axis *restrict axis)
{
    const struct surface_level level = read->level;
    const int32_t size = (int32_t)(index == 0 ? level.width : level.height);
    enum sampler_wrap mode = read->sampler ? read->sampler->wrap[index] : WRAP_BORDER;
    if (mode == WRAP_GL_CLAMP && read->filter == FILTER_NEAREST) {
        mode = WRAP_EDGE;
    }
    union lanes first = read->coordinates[index];
    if (read->sampler) {
        locate(read, index, size, &first, &axis->weight);
    }
    for (unsigned tap = 0; tap <= (read->filter == FILTER_LINEAR); tap++) {
        const uint32_t shift = (uint32_t)(int32_t)read->offsets[index] + tap;
        union lanes texel;
        EACH_LANE (lane) {
            texel.u[lane] = first.u[lane] + shift;
        }
        axis->outside[tap] = wrap(&texel, size, mode);
        if (index == 0) {
            EACH_LANE (lane) {
                axis->offset[tap].u[lane] = level_column_offset(&level, texel.u[lane]);
            }
        } else {
            EACH_LANE (lane) {
                axis->offset[tap].u[lane] = level_row_offset(&level, texel.u[lane]);
            }
        }
    }
}

/* Like a shader's own load, a texel in unmapped memory is zeros unless faults are hard. */
static const uint8_t *find_texel(const struct level_read *read, uint64_t address, size_t size)
{
    static const uint8_t zeros[FORMAT_MAX_BYTES];
    const uint8_t *bytes = gpu_port_read(read->call->port, address, size);
    if (!bytes && read->call->port->memory->hard_faults) {
        gpu_fail(read->call->failure, GPU_JOB_FAULT, "the texel at 0x%" PRIx64 " is not mapped",
                 address);
    }
    return bytes ? bytes : zeros;
}

static void load_words(const struct level_read *read, const union lanes *offset, uint32_t lanes,
                       union lanes *restrict words)
{
    /* Nearly always one page serves all lanes. The others then read its first word. */
    const uint64_t first = read->level.address + offset->u[__builtin_ctz(lanes)];
    const uint32_t page_offset = (uint32_t)(PAGE_BASE(first) - read->level.address);
    union lanes inside;
    uint32_t spread = 0;
    EACH_LANE (lane) {
        inside.u[lane] = (offset->u[lane] - page_offset) & -(uint32_t) !!(lanes & lane_bit(lane));
        spread |= inside.u[lane];
    }
    const struct gpu_port_page *page = gpu_port_entry(read->call->port, first, GPU_READ);
    if (spread < GPU_PAGE_SIZE && page->direct_tag == (first | GPU_PAGE_MASK)) {
        EACH_LANE (lane) {
            words->u[lane] = (uint32_t)load_le(page->bytes + inside.u[lane], sizeof(uint32_t));
        }
        return;
    }
    lanes_fill(words, 0);
    EACH_BIT (lane, lanes) {
        const uint64_t address = read->level.address + offset->u[lane];
        memcpy(&words->u[lane], find_texel(read, address, sizeof(uint32_t)), sizeof(uint32_t));
    }
}

static bool is_plain_rgba8(const struct image *image)
{
    return image->code == FORMAT_RGBA8 && image->type == FORMAT_UNORM && !image->srgb;
}

static float byte_of(uint32_t word, unsigned channel)
{
    return (float)(int32_t)(word >> 8 * channel & UINT8_MAX);
}

/* Equals the division for every whole byte: the first product is then exact. */
static float over_255(float value)
{
    return value * 0x1.01p-8F + value * (float)(1.0 / 255 - 0x1.01p-8);
}

static void load_texels(const struct level_read *read, const union lanes *offset, uint32_t lanes,
                        union lanes *restrict out)
{
    const struct surface *surface = read->surface;
    const struct image *image = &surface->image;
    if (lanes && is_plain_rgba8(image)) {
        union lanes words;
        load_words(read, offset, lanes, &words);
        EACH_LANE (lane) {
            for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
                out[channel].f[lane] = over_255(byte_of(words.u[lane], channel));
            }
        }
        return;
    }
    memset(out, 0, FORMAT_CHANNELS * sizeof(*out));
    EACH_BIT (lane, lanes) {
        const uint64_t address = read->level.address + offset->u[lane];
        union channel value[FORMAT_CHANNELS];
        format_unpack(&surface->format, find_texel(read, address, surface->format.bytes), value);
        for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
            if (image->srgb && image->type == FORMAT_UNORM && channel != CHANNEL_ALPHA) {
                value[channel].real = srgb_to_linear(value[channel].real);
            }
            out[channel].u[lane] = value[channel].word;
        }
    }
}

static void fill_border(const struct level_read *read, uint32_t lanes, union lanes *out)
{
    const enum sampler_border border = read->sampler ? read->sampler->border : BORDER_TRANSPARENT;
    const uint32_t one = format_one(&read->surface->format).word;
    for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
        const bool set =
            border == BORDER_WHITE || (border == BORDER_BLACK && channel == CHANNEL_ALPHA);
        EACH_BIT (lane, lanes) {
            out[channel].u[lane] = set ? one : 0;
        }
    }
}

static bool passes(enum sampler_compare compare, float reference, float depth)
{
    const bool results[] = {
        [SAMPLER_LESS_EQUAL] = reference <= depth,
        [SAMPLER_GREATER_EQUAL] = reference >= depth,
        [SAMPLER_LESS] = (reference < depth),
        [SAMPLER_GREATER] = (reference > depth),
        [SAMPLER_EQUAL] = reference == depth,
        [SAMPLER_NOT_EQUAL] = reference != depth,
        [SAMPLER_ALWAYS] = true,
        [SAMPLER_NEVER] = false,
    };
    return results[compare];
}

/* The taps of a bilinear filter are numbered like the lanes of a quad. */
static void tap_offsets(const struct axis axes[2], unsigned tap, union lanes *restrict offset)
{
    EACH_LANE (lane) {
        offset->u[lane] = axes[0].offset[tap % 2].u[lane] + axes[1].offset[tap / 2].u[lane];
    }
}

static void read_tap(const struct level_read *read, const struct axis axes[2], unsigned tap,
                     union lanes *restrict out)
{
    union lanes offset;
    tap_offsets(axes, tap, &offset);
    const uint32_t outside = read->lanes & (axes[0].outside[tap % 2] | axes[1].outside[tap / 2]);
    load_texels(read, &offset, read->lanes & ~outside, out);
    if (outside) {
        fill_border(read, outside, out);
    }
    if (read->reference) {
        EACH_LANE (lane) {
            out[0].f[lane] =
                passes(read->sampler->compare, read->reference->f[lane], out[0].f[lane]);
        }
    }
}

static float mix_taps(const struct axis axes[2], unsigned lane, float first, float second,
                      float third, float fourth)
{
    const float across = axes[0].weight.f[lane];
    return mix(mix(first, second, across), mix(third, fourth, across), axes[1].weight.f[lane]);
}

/* The usual case, in which texels stay packed until they are mixed. */
static void filter_words(const struct level_read *read, const struct axis axes[2],
                         union lanes *restrict out)
{
    union lanes offset, taps[TAPS];
    for (unsigned tap = 0; tap < TAPS; tap++) {
        tap_offsets(axes, tap, &offset);
        load_words(read, &offset, read->lanes, &taps[tap]);
    }
    for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
        EACH_LANE (lane) {
            out[channel].f[lane] = over_255(mix_taps(
                axes, lane, byte_of(taps[0].u[lane], channel), byte_of(taps[1].u[lane], channel),
                byte_of(taps[2].u[lane], channel), byte_of(taps[3].u[lane], channel)));
        }
    }
}

static void filter_level(const struct level_read *read, union lanes *restrict out)
{
    struct axis axes[2];
    place_axis(read, 0, &axes[0]);
    place_axis(read, 1, &axes[1]);
    if (read->filter == FILTER_NEAREST) {
        read_tap(read, axes, 0, out);
        return;
    }
    const uint32_t outside =
        axes[0].outside[0] | axes[0].outside[1] | axes[1].outside[0] | axes[1].outside[1];
    if (is_plain_rgba8(&read->surface->image) && !read->reference && !(read->lanes & outside)) {
        filter_words(read, axes, out);
        return;
    }
    union lanes taps[TAPS][FORMAT_CHANNELS];
    for (unsigned tap = 0; tap < TAPS; tap++) {
        read_tap(read, axes, tap, taps[tap]);
    }
    for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
        EACH_LANE (lane) {
            out[channel].f[lane] =
                mix_taps(axes, lane, taps[0][channel].f[lane], taps[1][channel].f[lane],
                         taps[2][channel].f[lane], taps[3][channel].f[lane]);
        }
    }
}

WITH_AVX2 static void filter_level_avx2(const struct level_read *read, union lanes *restrict out)
{
    filter_level(read, out);
}

bool level_read(const struct level_read *read, bool use_avx2, union lanes out[FORMAT_CHANNELS])
{
    (use_avx2 ? filter_level_avx2 : filter_level)(read, out);
    return !gpu_failed(read->call->failure);
}
