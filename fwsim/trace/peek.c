/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "trace/peek.h"

static const struct abi_object nothing = {ABI_NONE, 0};

static bool read_firmware(void *image, uint64_t address, void *bytes, size_t size)
{
    return trace_image_read(image, IMAGE_FIRMWARE_SPACE, address, bytes, size) == MMU_OK;
}

struct abi_memory firmware_memory(const struct trace_image *image)
{
    return (struct abi_memory){(void *)image, read_firmware};
}

static uint64_t peek(const struct trace_image *image, uint64_t address, size_t size)
{
    uint64_t value = 0;
    return read_firmware((void *)image, address, &value, size) ? value : 0;
}

static const struct abi_struct *structs_of(const struct trace_image *image)
{
    return trace_image_core(image)->chip->structs;
}

uint64_t peek_field(const struct trace_image *image, struct abi_object object, enum abi_field_id id)
{
    const struct abi_field *field = abi_find_field(structs_of(image), object.type, id);
    return field ? peek(image, object.address + field->offset, field->size) : 0;
}

struct abi_object peek_target(const struct trace_image *image, struct abi_object object,
                              enum abi_field_id id)
{
    const struct abi_field *field = abi_find_field(structs_of(image), object.type, id);
    return field ? (struct abi_object){field->target, peek_field(image, object, id)} : nothing;
}

struct abi_object peek_element(const struct trace_image *image, struct abi_object object,
                               enum abi_field_id id, uint64_t index)
{
    const struct abi_struct *structs = structs_of(image);
    const struct abi_field *field = abi_find_field(structs, object.type, id);
    if (!field || index >= field->count) {
        return nothing;
    }
    return (struct abi_object){field->target, object.address + field->offset +
                                                  index * structs[field->target].size};
}

struct abi_object peek_resolved(const struct trace_image *image, struct abi_object object)
{
    uint32_t word;
    if (read_firmware((void *)image, object.address, &word, sizeof(word))) {
        object.type = abi_resolve(trace_image_core(image)->chip, object.type, word);
    }
    return object;
}

static uint8_t *map_page(void *opaque, uint64_t address, enum gpu_access access)
{
    const struct gpu_context *context = opaque;
    uint64_t physical;
    return mmu_gpu_byte(trace_image_core(context->image), context->slot, address,
                        access == GPU_WRITE ? MMU_WRITE : MMU_READ, &physical);
}

struct gpu_address_space gpu_context_memory(struct gpu_context *context)
{
    return (struct gpu_address_space){context, map_page};
}
