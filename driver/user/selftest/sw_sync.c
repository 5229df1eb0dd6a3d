/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/sw_sync.h"

#include <fcntl.h>
#include <sys/ioctl.h>

/* The kernel exports no header for sw_sync. */
struct sw_sync_create_fence {
    uint32_t value;
    char name[32];
    int32_t file;
};
#define SW_SYNC_IOC_CREATE_FENCE _IOWR('W', 0, struct sw_sync_create_fence)
#define SW_SYNC_IOC_INC _IOW('W', 1, uint32_t)

int sw_sync_open(void)
{
    return open(SW_SYNC_PATH, O_RDWR | O_CLOEXEC);
}

int sw_sync_fence(int timeline, uint32_t value)
{
    struct sw_sync_create_fence fence = {.value = value, .name = "gate"};
    require("creating a sw_sync fence", ioctl(timeline, SW_SYNC_IOC_CREATE_FENCE, &fence));
    return fence.file;
}

void sw_sync_advance(int timeline)
{
    require("signalling a sw_sync fence", ioctl(timeline, SW_SYNC_IOC_INC, &(uint32_t){1}));
}
