/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The agx-m4 machine
 */

#ifndef HW_AGX_M4_H
#define HW_AGX_M4_H

#include "hw/arm/boot.h"
#include "hw/boards.h"
#include "gpu.h"
#include "host-link.h"
#include "m4-board.h"

/* Devices that a Mac does not have sit below 4 GiB, where it has none. */
#define AGX_M4_GIC_DIST         0x08000000
#define AGX_M4_GIC_DIST_SIZE    0x10000
#define AGX_M4_GIC_REDIST       0x08100000
#define AGX_M4_UART(n)          (0x09000000 + (n) * 0x10000)
#define AGX_M4_UART_SIZE        0x1000
#define AGX_M4_UART_COUNT       2

/* The Mac's mailbox has 993 to 996, which are beyond a GIC's SPIs. */
#define AGX_M4_UART_SPI(n)      (1 + (n))
#define AGX_M4_MAILBOX_SPI(n)   (8 + (n))
#define AGX_M4_SPI_COUNT        32

#define TYPE_AGX_M4_MACHINE MACHINE_TYPE_NAME("agx-m4")
OBJECT_DECLARE_SIMPLE_TYPE(AgxM4MachineState, AGX_M4_MACHINE)

struct AgxM4MachineState {
    MachineState parent_obj;

    strList *board_overrides;
    AgxBoard board;
    AgxGpuState gpu;
    AgxHostLinkState link;
    DeviceState *gic;
    struct arm_boot_info boot;
};

/* The callbacks of AgxM4MachineState.boot */
void *agx_m4_create_fdt(const struct arm_boot_info *boot, int *size);
void agx_m4_finish_fdt(const struct arm_boot_info *boot, void *fdt);

#endif
