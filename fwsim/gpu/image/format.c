/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/image/format.h"

#include "gpu/floats.h"
#include "util/bytes.h"

#include <glib.h>
#include <math.h>

static const struct {
    enum format_code code;
    uint8_t bits[FORMAT_CHANNELS];
} channel_widths[] = {
    {FORMAT_RGBA8, {8, 8, 8, 8}},
    {FORMAT_R8, {8}},
    {FORMAT_R16, {16}},
    {FORMAT_RG8, {8, 8}},
    {FORMAT_R5G6B5, {5, 6, 5}},
    {FORMAT_RGBA4, {4, 4, 4, 4}},
    {FORMAT_A1RGB5, {1, 5, 5, 5}},
    {FORMAT_RGB5A1, {5, 5, 5, 1}},
    {FORMAT_R32, {32}},
    {FORMAT_RG16, {16, 16}},
    {FORMAT_RG11B10, {11, 11, 10}},
    {FORMAT_RGB10A2, {10, 10, 10, 2}},
    {FORMAT_RG32, {32, 32}},
    {FORMAT_RGBA16, {16, 16, 16, 16}},
    {FORMAT_RGBA32, {32, 32, 32, 32}},
};

/* Floats of 16, 11 and 10 bits share an exponent; only the first has a sign. */
enum {
    SMALL_EXPONENT_BITS = 5,
    SMALL_EXPONENT_BIAS = 15,
    SMALL_EXPONENT_SPECIAL = 31,
    HALF_BITS = 16,
};

static bool type_fits(enum format_code code, enum format_type type, unsigned first_bits)
{
    switch (type) {
    case FORMAT_FLOAT:
        return code == FORMAT_RG11B10 || first_bits >= HALF_BITS;
    case FORMAT_UNORM:
    case FORMAT_UINT:
        return code != FORMAT_RG11B10;
    case FORMAT_SNORM:
    case FORMAT_SINT:
        return code != FORMAT_RG11B10 && first_bits >= 8;
    }
    return false;
}

bool format_find(enum format_code code, enum format_type type, struct format *format)
{
    for (size_t row = 0; row < G_N_ELEMENTS(channel_widths); row++) {
        if (channel_widths[row].code != code) {
            continue;
        }
        const uint8_t *bits = channel_widths[row].bits;
        *format = (struct format){
            .type = type,
            .bytes = (bits[0] + bits[1] + bits[2] + bits[3]) / 8,
            .channels = 1 + (bits[1] > 0) + (bits[2] > 0) + (bits[3] > 0),
        };
        memcpy(format->bits, bits, FORMAT_CHANNELS);
        return type_fits(code, type, bits[0]);
    }
    return false;
}

union channel format_one(const struct format *format)
{
    return format_is_integer(format) ? (union channel){.word = 1} : (union channel){.real = 1};
}

static int mantissa_bits(unsigned bits)
{
    return (int)bits - SMALL_EXPONENT_BITS - (bits == HALF_BITS);
}

static float small_float_value(uint32_t field, unsigned bits)
{
    const int width = mantissa_bits(bits);
    const uint32_t mantissa = field & (BIT(width) - 1);
    const int exponent = (int)(field >> width) & SMALL_EXPONENT_SPECIAL;
    float magnitude = mantissa ? NAN : INFINITY;
    if (exponent != SMALL_EXPONENT_SPECIAL) {
        const uint32_t significand = mantissa | (exponent ? BIT(width) : 0);
        magnitude = ldexpf((float)significand, MAX(exponent, 1) - SMALL_EXPONENT_BIAS - width);
    }
    return field & HALF_SIGN && !isnan(magnitude) ? -magnitude : magnitude;
}

static uint32_t small_float_field(float value, unsigned bits)
{
    const int width = mantissa_bits(bits);
    const uint32_t infinity = (uint32_t)SMALL_EXPONENT_SPECIAL << width;
    if (isnan(value)) {
        return infinity | BIT(width - 1);
    }
    if (signbit(value) && bits != HALF_BITS) {
        return 0;
    }
    const uint32_t sign = signbit(value) ? HALF_SIGN : 0;
    if (isinf(value) || value == 0) {
        return sign | (value == 0 ? 0 : infinity);
    }
    /* A significand that rounds up to two carries into the exponent. */
    const int exponent = MAX(ilogbf(value), 1 - SMALL_EXPONENT_BIAS);
    const uint32_t significand = (uint32_t)nearbyintf(ldexpf(fabsf(value), width - exponent));
    const uint32_t field = ((uint32_t)(exponent + SMALL_EXPONENT_BIAS - 1) << width) + significand;
    return sign | MIN(field, infinity);
}

static union channel unpack_channel(enum format_type type, unsigned bits, uint32_t field)
{
    const int64_t sign = (int64_t)BIT(bits - 1);
    const int64_t extended = ((int64_t)field ^ sign) - sign;
    switch (type) {
    case FORMAT_UNORM:
        return (union channel){.real = (float)field / (float)(BIT(bits) - 1)};
    case FORMAT_SNORM:
        return (union channel){.real = fmaxf((float)extended / (float)(sign - 1), -1)};
    case FORMAT_SINT:
        return (union channel){.word = (uint32_t)extended};
    case FORMAT_FLOAT:
        if (bits < 32) {
            return (union channel){.real = small_float_value(field, bits)};
        }
        break;
    case FORMAT_UINT:
        break;
    }
    return (union channel){.word = field};
}

static int64_t scale_normalised(float value, double least, int64_t greatest)
{
    return isnan(value) ? 0 : llrint(CLAMP(value, least, 1.0) * (double)greatest);
}

static int64_t pack_channel(enum format_type type, unsigned bits, union channel value)
{
    const int64_t greatest = (int64_t)BIT(bits) - 1;
    switch (type) {
    case FORMAT_UNORM:
        return scale_normalised(value.real, 0, greatest);
    case FORMAT_SNORM:
        return scale_normalised(value.real, -1, greatest / 2);
    case FORMAT_UINT:
        return MIN(value.word, greatest);
    case FORMAT_SINT:
        return CLAMP((int32_t)value.word, -greatest / 2 - 1, greatest / 2);
    case FORMAT_FLOAT:
        break;
    }
    return bits < 32 ? small_float_field(value.real, bits) : value.word;
}

void format_unpack(const struct format *format, const uint8_t *pixel,
                   union channel value[FORMAT_CHANNELS])
{
    uint32_t words[FORMAT_MAX_BYTES / 4] = {0};
    memcpy(words, pixel, format->bytes);
    value[1] = value[2] = (union channel){0};
    value[CHANNEL_ALPHA] = format_one(format);
    for (unsigned i = 0, at = 0; i < format->channels; at += format->bits[i++]) {
        const uint32_t field = (words[at / 32] >> (at % 32)) & (BIT(format->bits[i]) - 1);
        value[i] = unpack_channel(format->type, format->bits[i], field);
    }
}

void format_pack(const struct format *format, const union channel value[FORMAT_CHANNELS],
                 uint8_t *pixel)
{
    uint32_t words[FORMAT_MAX_BYTES / 4] = {0};
    for (unsigned i = 0, at = 0; i < format->channels; at += format->bits[i++]) {
        const uint64_t field = (uint64_t)pack_channel(format->type, format->bits[i], value[i]);
        words[at / 32] |= (field & (BIT(format->bits[i]) - 1)) << (at % 32);
    }
    memcpy(pixel, words, format->bytes);
}

float srgb_to_linear(float encoded)
{
    return (float)(encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4));
}
