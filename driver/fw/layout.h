/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef AGX_FW_LAYOUT_H
#define AGX_FW_LAYOUT_H

#include "agx_kernel.h"

/*
 * Firmware structures are sparse, and many fields are unaligned. Each is
 * therefore a union whose members state their own offsets:
 *
 *	union agx_fw_example {
 *		AGX_SIZE(0x20);
 *		AGX_AT(0x04, u64 pointer);
 *	};
 *	AGX_CHECK_SIZE(union agx_fw_example);
 *
 * Bytes that no field claims are zero. A field named unk_* holds what the
 * proven driver writes there; its meaning is not known.
 */
#define AGX_SIZE(size)		u8 bytes[size]
#define AGX_AT(offset, field)	struct { u8 pad_##offset[offset]; field; } __packed
#define AGX_CHECK_SIZE(type)	static_assert(sizeof(type) == sizeof_field(type, bytes))

/* The address of @field in the union @name that lies at @base. */
#define AGX_FIELD_VA(base, name, field)	((base) + offsetof(union name, field))

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

#define AGX_PAGE_SHIFT		14
#define AGX_PAGE_SIZE		BIT_ULL(AGX_PAGE_SHIFT)
#define AGX_PAGE_OFFSET_MASK	(AGX_PAGE_SIZE - 1)

/* Physical addresses, and each half of an address space. */
#define AGX_ADDRESS_BITS	42

/* Translation tables have three levels, and no block mappings. */
#define AGX_TABLE_LEVELS	3
#define AGX_TABLE_BITS		11
#define AGX_TABLE_ENTRIES	BIT(AGX_TABLE_BITS)
#define AGX_ROOT_ENTRIES	64
#define AGX_ENTRY_ADDRESS	GENMASK_ULL(AGX_ADDRESS_BITS - 1, AGX_PAGE_SHIFT)

/* The lowest address bit that indexes a table of @level; the root is level 0. */
static inline unsigned int agx_level_shift(unsigned int level)
{
	return AGX_PAGE_SHIFT + AGX_TABLE_BITS * (AGX_TABLE_LEVELS - 1 - level);
}

#endif
