// SPDX-License-Identifier: GPL-2.0-or-later

#include "address.h"
#include "windows.h"

#define MCC_BASE	0x2201c4000ULL
#define MCC_STRIDE	BIT_ULL(25)

enum origin {
	SOC,
	/* The page of the interrupt controller that holds the board's register. */
	INTERRUPT,
	/* One instance per memory cache controller, mapped back to back. */
	MCC,
	SGX,
	/* The firmware is also told the offset. */
	SGX_TAGGED,
};

static const struct window {
	u32 slot;
	enum origin origin;
	u64 offset;
	u32 length;
	u32 flags;
} windows[] = {
	{  0, INTERRUPT,  0,           0x4000,  AGX_WINDOW_WRITABLE },
	{  3, MCC,        0,           0x18000, AGX_WINDOW_WRITABLE },
	{  9, SOC,        0x3803d0000, 0x1000,  AGX_WINDOW_WRITABLE },
	{ 10, SOC,        0x3803c0000, 0x2000,  0 },
	{ 12, SOC,        0x50165c000, 0x4000,  AGX_WINDOW_WRITABLE },
	{ 14, SOC,        0x380280000, 0x8000,  0 },
	{ 15, SOC,        0x38c840000, 0x24000, 0 },
	{ 17, SGX,        0,           0x20000, AGX_WINDOW_WRITABLE },
	{ 22, SGX,        0x1000000,   0x8000,  AGX_WINDOW_WRITABLE },
	{ 26, SGX_TAGGED, 0xd04000,    0x8000,  AGX_WINDOW_WRITABLE },
	{ 27, SGX_TAGGED, 0xd0d000,    0x1000,  AGX_WINDOW_WRITABLE },
	{ 28, SGX_TAGGED, 0xd58000,    0x8000,  AGX_WINDOW_WRITABLE },
	{ 29, SGX_TAGGED, 0xd10000,    0x4000,  AGX_WINDOW_WRITABLE },
	{ 31, SGX_TAGGED, 0xd40000,    0x4000,  AGX_WINDOW_WRITABLE },
	{ 32, SGX_TAGGED, 0xd60000,    0x8000,  AGX_WINDOW_WRITABLE },
	{ 39, SGX,        0xe08000,    0x8000,  AGX_WINDOW_WRITABLE },
	{ 40, SGX_TAGGED, 0xe1c000,    0x4000,  AGX_WINDOW_WRITABLE },
	{ 41, SGX,        0xe1f800,    0x4000,  AGX_WINDOW_WRITABLE },
};

/* How large the GPU's register space must be to hold its windows. */
u64 agx_windows_sgx_size(void)
{
	u64 size = 0;

	for (size_t i = 0; i < ARRAY_SIZE(windows); i++) {
		const struct window *window = &windows[i];

		if (window->origin >= SGX && window->offset + window->length > size)
			size = window->offset + window->length;
	}
	return size;
}

static u64 mcc_address(const struct agx_board *board, u32 instance)
{
	u32 mask = board->tuning.mcc_mask;

	while (instance--)
		mask &= mask - 1;
	return MCC_BASE + __ffs(mask) * MCC_STRIDE;
}

static u64 physical_address(const struct window *window, const struct agx_board *board)
{
	switch (window->origin) {
	case SOC:
		return window->offset;
	case INTERRUPT:
		return board->interrupt_register & ~AGX_PAGE_OFFSET_MASK;
	case MCC:
		return mcc_address(board, 0);
	default:
		return board->sgx.base + window->offset;
	}
}

/* @slots are zero. An unmapped page follows each window. */
void agx_windows_encode(union agx_fw_window *slots, const struct agx_board *board)
{
	u64 address = AGX_IO_BASE;

	for (size_t i = 0; i < ARRAY_SIZE(windows); i++) {
		const struct window *window = &windows[i];
		union agx_fw_window *slot = &slots[window->slot];
		u32 instances = window->origin == MCC ? hweight32(board->tuning.mcc_mask) : 1;

		slot->physical = physical_address(window, board);
		slot->address = address + (slot->physical & AGX_PAGE_OFFSET_MASK);
		slot->length = instances * window->length;
		slot->instance_length = window->length;
		slot->tag = window->origin == SGX_TAGGED ? window->offset : 0;
		slot->flags = window->flags;
		address += (agx_window_pages(slot) + 1) * AGX_PAGE_SIZE;
	}
}

u32 agx_window_pages(const union agx_fw_window *window)
{
	u64 end = (window->physical & AGX_PAGE_OFFSET_MASK) + window->length;

	return (end + AGX_PAGE_OFFSET_MASK) >> AGX_PAGE_SHIFT;
}

/* The physical address behind the window's page number @page. */
u64 agx_window_page(const union agx_fw_window *window, const struct agx_board *board, u32 page)
{
	u64 offset = page * AGX_PAGE_SIZE;

	if (window->length == window->instance_length)
		return (window->physical & ~AGX_PAGE_OFFSET_MASK) + offset;
	return mcc_address(board, offset / window->instance_length) +
	       offset % window->instance_length;
}
