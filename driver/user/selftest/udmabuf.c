/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/udmabuf.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/udmabuf.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

int udmabuf_create(uint64_t size)
{
    const int maker = open(UDMABUF_PATH, O_RDWR | O_CLOEXEC);
    if (maker < 0) {
        return -1;
    }
    const int memory = memfd_create("foreign", MFD_ALLOW_SEALING);
    const bool ready = memory >= 0 && ftruncate(memory, (off_t)size) == 0 &&
                       fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK) == 0;
    struct udmabuf_create create = {.memfd = memory, .size = size};
    const int file = ready ? ioctl(maker, UDMABUF_CREATE, &create) : -1;
    const int error = errno;
    close(memory);
    close(maker);
    errno = error;
    return file;
}
