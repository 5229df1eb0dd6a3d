/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A sparse GPU address space in host memory. */
#ifndef FWSIM_JOBTEXT_SPACE_H
#define FWSIM_JOBTEXT_SPACE_H

#include "gpu/gpu.h"

#define SPACE_ADDRESS_LIMIT (UINT64_C(1) << 48)

struct space;

struct space *space_new(uint64_t max_bytes);
void space_free(struct space *space);

/* Maps the pages around a range; new ones are zeros. False if that would pass a limit. */
bool space_map(struct space *space, uint64_t address, uint64_t size);

/* Stores of the GPU to these pages are refused from now on. They must be mapped. */
void space_protect(struct space *space, uint64_t address, uint64_t size);

/* Maps what it writes to. */
bool space_write(struct space *space, uint64_t address, const void *bytes, size_t size);

/* False if any byte is unmapped. */
bool space_read(struct space *space, uint64_t address, void *bytes, size_t size);

struct gpu_address_space space_for_gpu(struct space *space);

#endif
