/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_WINDOWS_H
#define AGX_FW_WINDOWS_H

#include "board.h"
#include "layout.h"

#define AGX_WINDOW_SLOTS	53
#define AGX_WINDOW_WRITABLE	2

/* A block of registers that the host maps for the firmware. Unused slots are zero. */
union agx_fw_window {
	AGX_SIZE(0x28);
	AGX_AT(0x00, u64 physical);
	AGX_AT(0x08, u64 address);
	AGX_AT(0x10, u32 length);
	AGX_AT(0x14, u32 instance_length);
	AGX_AT(0x18, u64 tag);
	AGX_AT(0x20, u32 flags);
};

AGX_CHECK_SIZE(union agx_fw_window);

u64 agx_windows_sgx_size(void);
void agx_windows_encode(union agx_fw_window *slots, const struct agx_board *board);
u32 agx_window_pages(const union agx_fw_window *window);
u64 agx_window_page(const union agx_fw_window *window, const struct agx_board *board, u32 page);

#endif
