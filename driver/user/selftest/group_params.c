/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/expect.h"
#include "selftest/vector.h"

#include <string.h>

#define EXPECT_PARAM(params, field, value) expect_equal(#field, (params)->field, value)

/* The revision, the cores that work and the top frequency differ from one Mac to the next. */
static void identity(struct fixture *fixture)
{
    const struct drm_asahi_params_global *params = &fixture->device.params;
    tap_note("chip_id: 0x%x", params->chip_id);
    tap_note("gpu_generation: %u", params->gpu_generation);
    tap_note("gpu_variant: 0x%02x", params->gpu_variant);
    tap_note("gpu_revision: 0x%02x", params->gpu_revision);
    tap_note("core_mask: 0x%llx", params->core_masks[0]);
    tap_note("max_frequency_khz: %u", params->max_frequency_khz);
    tap_note("features: 0x%llx", params->features);

    EXPECT_PARAM(params, chip_id, 0x8132);
    EXPECT_PARAM(params, gpu_generation, 16);
    EXPECT_PARAM(params, gpu_variant, 'G');
    EXPECT_PARAM(params, num_dies, 1);
    EXPECT_PARAM(params, num_clusters_total, 1);
    EXPECT_PARAM(params, num_cores_per_cluster, 10);
    tap_check(params->gpu_revision <= UINT8_MAX, "gpu_revision is more than a byte");
    tap_check(params->max_frequency_khz > 0 && params->max_frequency_khz % 1000 == 0,
              "max_frequency_khz is not a positive number of MHz");
    tap_check(params->core_masks[0] != 0 && params->core_masks[0] >> 10 == 0,
              "core_mask is not a choice among 10 cores");
    expect_filled("masks of absent clusters", &params->core_masks[1], 0,
                  sizeof(params->core_masks) - sizeof(params->core_masks[0]));
}

static void limits(struct fixture *fixture)
{
    const struct drm_asahi_params_global *params = &fixture->device.params;
    EXPECT_PARAM(params, vm_start, GPU_PAGE);
    EXPECT_PARAM(params, vm_end, (UINT64_C(1) << 42) - 2 * GPU_PAGE);
    EXPECT_PARAM(params, vm_kernel_min_size, 0x20000000);
    EXPECT_PARAM(params, max_commands_per_submission, MOST_COMMANDS);
    EXPECT_PARAM(params, max_attachments, MOST_ATTACHMENTS);
    EXPECT_PARAM(params, command_timestamp_frequency_hz, NS_PER_SECOND);
}

static void short_result(struct fixture *fixture)
{
    uint8_t result[sizeof(fixture->device.params)];
    size_t size = offsetof(struct drm_asahi_params_global, chip_id);
    memset(result, POISON, sizeof(result));
    struct drm_asahi_get_params get = {.pointer = (uintptr_t)result, .size = size};
    DEVICE_CALL(&fixture->device, DRM_IOCTL_ASAHI_GET_PARAMS, &get);
    expect_bytes("result", result, &fixture->device.params, size);
    expect_filled("bytes past the size", result + size, POISON, sizeof(result) - size);
}

static void refusals(struct fixture *fixture)
{
    const struct device *device = &fixture->device;
    struct drm_asahi_params_global params;
    struct drm_asahi_get_params get = {.pointer = (uintptr_t)&params, .size = sizeof(params)};
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_GET_PARAMS, get, param_group = 1, EINVAL);
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_GET_PARAMS, get, pad = 1, EINVAL);
    EXPECT_REFUSED(device, DRM_IOCTL_ASAHI_GET_PARAMS, get, pointer = BAD_POINTER, EFAULT);
}

const struct group params_group = {
    .name = "params",
    .summary = "The GPU's identity and the driver's limits",
    .needs_no_client = true,
    .tests =
        (const struct test[]){
            {"the GPU is an M4's", identity},
            {"limits", limits},
            {"the result is cut to the caller's size", short_result},
            {"refusals", refusals},
            {0},
        },
};
