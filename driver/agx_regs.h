/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_REGS_H
#define AGX_REGS_H

#include <linux/bits.h>

/* The GPU's register space, "sgx". */
#define AGX_SGX_IDENTITY		0xd04000
#define   AGX_SGX_IDENTITY_REVISION	GENMASK(15, 8)
#define AGX_SGX_UNK_D06030		0xd06030
#define   AGX_SGX_UNK_D06030_VALUE	6
/* On-chip RAM for the channels' cursors. */
#define AGX_SGX_HOST_CURSORS		0xd60000
#define AGX_SGX_FW_CURSORS		0xd64000
#define AGX_SGX_BRIDGE_A		0x1000104
#define AGX_SGX_BRIDGE_B		0x1000108
#define   AGX_SGX_BRIDGE_ENABLE		BIT(0)

/* The coprocessor that runs the firmware, "asc". */
#define AGX_ASC_CONTROL			0x44
#define   AGX_ASC_CONTROL_RUN		BIT(4)
#define AGX_ASC_STATUS			0x48
#define   AGX_ASC_STATUS_STATE		GENMASK(1, 0)
#define   AGX_ASC_STATUS_STOPPED	BIT(1)

#endif
