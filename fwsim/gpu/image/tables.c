/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads descriptors from a program's tables. */
#include "gpu/image/texture.h"

#include "util/bytes.h"

#include <inttypes.h>

static uint64_t table_address(const struct shader_call *call, enum descriptor_table table)
{
    return load_le(&call->group->launch->uniforms[2 * table], sizeof(uint64_t));
}

static bool load_descriptor(const struct shader_call *call, const char *what, uint64_t address,
                            void *bytes, size_t size)
{
    return gpu_port_load(call->port, address, bytes, size) ||
           gpu_fail(call->failure, GPU_JOB_FAULT, "the %s at 0x%" PRIx64 " is not mapped", what,
                    address);
}

const struct surface *descriptor_look_up(struct descriptor_cache *cache, enum descriptor_kind kind,
                                         const struct shader_call *call, unsigned index)
{
    const char *what = kind == DESCRIPTOR_PBE ? "PBE descriptor" : "texture descriptor";
    const uint64_t address = table_address(call, TABLE_OF_IMAGES) + index * IMAGE_DESCRIPTOR_SIZE;
    uint8_t bytes[IMAGE_DESCRIPTOR_SIZE];
    if (!load_descriptor(call, what, address, bytes, sizeof(bytes))) {
        return NULL;
    }
    struct cached_descriptor *entry = &cache->entries[index % DESCRIPTOR_CACHE_SIZE];
    if (!entry->valid || memcmp(entry->bytes, bytes, sizeof(bytes)) != 0) {
        struct image image;
        image_decode(kind, bytes, &image);
        const char *problem = surface_init(&entry->surface, &image);
        entry->valid = !problem;
        if (problem) {
            gpu_fail_at(call->failure, GPU_JOB_UNSUPPORTED, what, address, bytes, sizeof(bytes),
                        "%s", problem);
            return NULL;
        }
        memcpy(entry->bytes, bytes, sizeof(bytes));
    }
    return &entry->surface;
}

static const char *check_sampler(const struct sampler *sampler)
{
    if (sampler->magnify > FILTER_LINEAR || sampler->minify > FILTER_LINEAR ||
        sampler->mip > MIP_LINEAR) {
        return "unknown filter";
    }
    for (unsigned axis = 0; axis < 2; axis++) {
        const enum sampler_wrap wrap = sampler->wrap[axis];
        if (wrap > WRAP_MIRROR_ONCE) {
            return "unknown wrap mode";
        }
        if ((wrap == WRAP_BORDER || wrap == WRAP_GL_CLAMP) && sampler->border == BORDER_CUSTOM) {
            return "custom border colours are not supported";
        }
    }
    return NULL;
}

bool sampler_look_up(const struct shader_call *call, unsigned index, struct sampler *sampler)
{
    const uint64_t address = table_address(call, TABLE_OF_SAMPLERS) + index * SAMPLER_TABLE_STRIDE;
    uint64_t word;
    if (!load_descriptor(call, "sampler", address, &word, sizeof(word))) {
        return false;
    }
    *sampler = sampler_decode(word);
    const char *problem = check_sampler(sampler);
    return !problem || gpu_fail_at(call->failure, GPU_JOB_UNSUPPORTED, "sampler", address, &word,
                                   sizeof(word), "%s", problem);
}
