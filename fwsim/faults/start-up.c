/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A GPU that is not what the driver expects to find. */
#include "faults/effect.h"

static void leave_started(struct fault *fault, G_GNUC_UNUSED struct item *work)
{
    fault->fw->held_by_fault = fault->blame;
    fw_stop(fault->fw);
    soc_set_run_bit(fault->fw->soc);
}

static void change_identity(struct fault *fault, G_GNUC_UNUSED struct item *work)
{
    fault->fw->core->identity.registers[IDENTITY_VERSION] =
        (uint32_t)fault_value(fault, PARAMETER_VALUE);
}

static void change_version(struct fault *fault, G_GNUC_UNUSED struct item *work)
{
    struct identity *identity = &fault->fw->core->identity;
    identity->lowest_rtkit_version = (uint16_t)fault_value(fault, PARAMETER_VERSION);
    identity->highest_rtkit_version = identity->lowest_rtkit_version;
}

static void remove_endpoint(struct fault *fault, G_GNUC_UNUSED struct item *work)
{
    const uint64_t endpoint = fault_value(fault, PARAMETER_ENDPOINT);
    fault->fw->core->identity.endpoints[endpoint / ENDPOINTS_PER_GROUP] &=
        ~BIT(endpoint % ENDPOINTS_PER_GROUP);
}

/* Below RAM, so that a later crash log damages nothing. The offset wraps. */
static void move_crash_buffer(struct fault *fault, G_GNUC_UNUSED struct item *work)
{
    struct core *core = fault->fw->core;
    core->identity.crash_buffer_offset =
        core->chip->map.ram_base / 2 - core->board.regions[FWSIM_REGION_FIRMWARE].base;
}

const struct effect *start_up_effect(enum fault_kind kind)
{
    static const struct effect effects[FAULT_KIND_COUNT] = {
        [FAULT_ALREADY_STARTED] = {.begin = leave_started},
        [FAULT_WRONG_IDENTITY] = {change_identity, .needs_identity = true},
        [FAULT_WRONG_VERSION] = {.begin = change_version},
        [FAULT_MISSING_ENDPOINT] = {.begin = remove_endpoint},
        [FAULT_BAD_CRASH_BUFFER] = {.begin = move_crash_buffer},
    };
    return &effects[kind];
}
