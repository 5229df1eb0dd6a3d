/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A trace's memory image, as the decoders of structures and of GPU data read it. */
#ifndef FWSIM_TRACE_PEEK_H
#define FWSIM_TRACE_PEEK_H

#include "abi/walk.h"
#include "gpu/gpu.h"
#include "trace/image.h"

struct abi_memory firmware_memory(const struct trace_image *image);

/* 0 if the chip lacks the field, or it cannot be read. */
uint64_t peek_field(const struct trace_image *image, struct abi_object object,
                    enum abi_field_id id);

/* What a pointer names, or element `index` of structures in place. ABI_NONE if there is none. */
struct abi_object peek_target(const struct trace_image *image, struct abi_object object,
                              enum abi_field_id id);
struct abi_object peek_element(const struct trace_image *image, struct abi_object object,
                               enum abi_field_id id, uint64_t index);

/* The same object with its actual type, if it is an item, a record or an event. */
struct abi_object peek_resolved(const struct trace_image *image, struct abi_object object);

struct gpu_context {
    const struct trace_image *image;
    uint64_t slot;
};

/* `context` must outlast it. */
struct gpu_address_space gpu_context_memory(struct gpu_context *context);

#endif
