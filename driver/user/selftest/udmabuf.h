/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Buffers of another driver. */
#ifndef SELFTEST_UDMABUF_H
#define SELFTEST_UDMABUF_H

#include <stdint.h>

#define UDMABUF_PATH "/dev/udmabuf"

/* A dma-buf, or -1 with errno set. */
int udmabuf_create(uint64_t size);

#endif
