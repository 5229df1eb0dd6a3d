/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pixel formats: which bits hold each channel, and what they mean. */
#ifndef FWSIM_GPU_IMAGE_FORMAT_H
#define FWSIM_GPU_IMAGE_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

enum {
    CHANNEL_ALPHA = 3,
    FORMAT_CHANNELS = 4,
    FORMAT_MAX_BYTES = 16,
};

enum format_code {
    FORMAT_R8 = 0x00,
    FORMAT_R16 = 0x09,
    FORMAT_RG8 = 0x0a,
    FORMAT_R5G6B5 = 0x0b,
    FORMAT_RGBA4 = 0x0c,
    FORMAT_A1RGB5 = 0x0d,
    FORMAT_RGB5A1 = 0x0e,
    FORMAT_R32 = 0x21,
    FORMAT_RG16 = 0x23,
    FORMAT_RG11B10 = 0x25,
    FORMAT_RGB10A2 = 0x26,
    FORMAT_RGBA8 = 0x28,
    FORMAT_RG32 = 0x31,
    FORMAT_RGBA16 = 0x32,
    FORMAT_RGBA32 = 0x38,
};

enum format_type {
    FORMAT_UNORM,
    FORMAT_SNORM,
    FORMAT_UINT,
    FORMAT_SINT,
    FORMAT_FLOAT,
};

struct format {
    enum format_type type;
    uint8_t bytes;
    uint8_t channels;
    uint8_t bits[FORMAT_CHANNELS]; /* from the lowest bit up */
};

/* A channel as a shader sees it: an integer for the two integer types, else a float. */
union channel {
    float real;
    uint32_t word;
};

/* False if the pair is not a format that the executor knows. */
bool format_find(enum format_code code, enum format_type type, struct format *format);

static inline bool format_is_integer(const struct format *format)
{
    return format->type == FORMAT_UINT || format->type == FORMAT_SINT;
}

union channel format_one(const struct format *format);

/* Channels that the format lacks read as 0, 0, 0, 1. */
void format_unpack(const struct format *format, const uint8_t *pixel,
                   union channel value[FORMAT_CHANNELS]);

/* Clamps, and rounds to nearest even. */
void format_pack(const struct format *format, const union channel value[FORMAT_CHANNELS],
                 uint8_t *pixel);

float srgb_to_linear(float encoded);

#endif
