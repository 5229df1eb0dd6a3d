// SPDX-License-Identifier: GPL-2.0-or-later

#include "address.h"
#include "board.h"
#include "windows.h"

/* Every other build has other layouts. */
#define FIRMWARE_BUILD		"mBoot-18000.161.10"
/* Characters of another build's name. */
#define MAX_SHOWN		48
#define INTERRUPT_RECORD_SIZE	20
#define MAX_POWER_MW		0x7fffffff

const char *const agx_region_names[AGX_REGION_COUNT] = {
	[AGX_REGION_CONTEXTS] = "ttbs",
	[AGX_REGION_TABLES] = "pagetables",
	[AGX_REGION_WINDOW_TABLE] = "l2",
	[AGX_REGION_HANDOFF] = "handoff",
	[AGX_REGION_FIRMWARE] = "firmware",
};

static int check_firmware(struct agx_properties *props)
{
	static const char build_name[] = "apple,firmware-build";
	static const char range_name[] = "apple,rtkit-private-vm-region";
	const char *build;
	u64 base, size;
	u32 cells[4];
	int length;

	build = agx_property_bytes(props, build_name, &length);
	if (!build)
		return -EINVAL;
	if (length != sizeof(FIRMWARE_BUILD) || memcmp(build, FIRMWARE_BUILD, length) != 0)
		return agx_properties_refuse(props, "%s is \"%.*s\"; only %s is supported",
					     build_name, length < MAX_SHOWN ? length : MAX_SHOWN,
					     build, FIRMWARE_BUILD);

	length = agx_property_cells(props, range_name, cells, 4, 4);
	if (length < 0)
		return length;
	base = (u64)cells[0] << 32 | cells[1];
	size = (u64)cells[2] << 32 | cells[3];
	if (base != AGX_FW_PRIVATE_BASE || size != AGX_FW_PRIVATE_SIZE)
		return agx_properties_refuse(props, "%s is %#llx %#llx, not %#llx %#llx",
					     range_name, base, size,
					     AGX_FW_PRIVATE_BASE, AGX_FW_PRIVATE_SIZE);
	return 0;
}

static int check_range(struct agx_properties *props, const char *kind, const char *name,
		       struct agx_range range, u64 least_size)
{
	const u64 limit = BIT_ULL(AGX_ADDRESS_BITS);

	if (!range.base || ((range.base | range.size) & AGX_PAGE_OFFSET_MASK))
		return agx_properties_refuse(props,
					     "%s %s (%#llx, %#llx bytes) is null or not 16 KiB aligned",
					     kind, name, range.base, range.size);
	if (range.size < least_size)
		return agx_properties_refuse(props, "%s %s has %#llx bytes, fewer than %#llx",
					     kind, name, range.size, least_size);
	if (range.base >= limit || range.size > limit - range.base)
		return agx_properties_refuse(props, "%s %s lies beyond %d address bits",
					     kind, name, AGX_ADDRESS_BITS);
	return 0;
}

static int check_ranges(const struct agx_board *board, struct agx_properties *props)
{
	int err = check_range(props, "reg", "asc", board->asc, AGX_PAGE_SIZE) ?:
		  check_range(props, "reg", "sgx", board->sgx, agx_windows_sgx_size());

	for (int i = 0; !err && i < AGX_REGION_COUNT; i++) {
		struct agx_range region = board->regions[i];

		err = check_range(props, "memory region", agx_region_names[i], region,
				  AGX_PAGE_SIZE);
		for (int j = 0; !err && j < i; j++) {
			if (agx_ranges_overlap(region, board->regions[j]))
				err = agx_properties_refuse(props, "regions %s and %s overlap",
							    agx_region_names[j],
							    agx_region_names[i]);
		}
	}
	return err;
}

static int check_rising(struct agx_properties *props, const char *name, const u32 *ladder,
			int count, u32 least_step)
{
	if (ladder[0])
		return agx_properties_refuse(props, "%s starts at %u, not 0", name, ladder[0]);
	for (int i = 1; i < count; i++) {
		if (ladder[i] < (u64)ladder[i - 1] + least_step)
			return agx_properties_refuse(props, "%s does not rise at state %d",
						     name, i);
	}
	return 0;
}

static int read_ladders(struct agx_board *board, struct agx_properties *props)
{
	const struct {
		const char *name;
		u32 *values;
		bool rises;
	} ladders[] = {
		{ "apple,m4-freq-a", board->ladders.fast_mhz, true },
		{ "apple,m4-freq-b", board->ladders.slow_mhz, true },
		{ "apple,m4-index-a", board->ladders.fast_row, false },
		{ "apple,m4-index-b", board->ladders.slow_row, false },
		{ "apple,m4-core-voltage", board->ladders.core_mv, false },
		{ "apple,m4-memory-voltage", board->ladders.sram_mv, false },
		{ "apple,m4-relative-a", board->ladders.share_a, false },
		{ "apple,m4-relative-b", board->ladders.share_b, false },
	};
	int least = 2, most = AGX_MAX_STATES;

	for (size_t i = 0; i < ARRAY_SIZE(ladders); i++) {
		const char *name = ladders[i].name;
		int count = agx_property_cells(props, name, ladders[i].values, least, most);

		if (count < 0)
			return count;
		if (ladders[i].rises && check_rising(props, name, ladders[i].values, count, 1))
			return -EINVAL;
		least = count;
		most = count;
	}
	board->states = most;
	return 0;
}

static int read_cell(struct agx_properties *props, const char *name, u32 *value,
		     u32 least, u32 most)
{
	int count = agx_property_cells(props, name, value, 1, 1);

	return count < 0 ? count : agx_property_check_range(props, name, *value, least, most);
}

/* Older loaders give a ladder, of which only the top matters. */
static int read_power_limit(struct agx_board *board, struct agx_properties *props)
{
	static const char limit_name[] = "apple,m4-max-power-mw";
	static const char ladder_name[] = "apple,m4-power-mw";
	u32 ladder[AGX_MAX_STATES];
	int count;

	if (agx_property_exists(props, limit_name) || !agx_property_exists(props, ladder_name))
		return read_cell(props, limit_name, &board->max_power_mw, 1, MAX_POWER_MW);

	count = agx_property_cells(props, ladder_name, ladder, board->states, board->states);
	if (count < 0 || check_rising(props, ladder_name, ladder, count, 0))
		return -EINVAL;

	board->max_power_mw = ladder[count - 1];
	if (!board->max_power_mw || board->max_power_mw > MAX_POWER_MW)
		return agx_properties_refuse(props, "%s ends at %u, outside 1 to %u",
					     ladder_name, board->max_power_mw, MAX_POWER_MW);
	return 0;
}

static int read_interrupt_register(struct agx_board *board, struct agx_properties *props)
{
	static const char name[] = "apple,sgx-meta-sw-interrupt";
	const u8 *bytes;
	int length;
	u64 address;

	bytes = agx_property_bytes(props, name, &length);
	if (!bytes)
		return -EINVAL;
	if (length != INTERRUPT_RECORD_SIZE && length != 2 * INTERRUPT_RECORD_SIZE)
		return agx_properties_refuse(props, "%s has %d bytes, not 20 or 40", name, length);

	/* A page table entry could not hold a higher address. */
	address = get_unaligned_le64(bytes + length - INTERRUPT_RECORD_SIZE);
	if (address < AGX_PAGE_SIZE || address >> AGX_ADDRESS_BITS)
		return agx_properties_refuse(props, "%s names the impossible address %#llx",
					     name, address);

	board->interrupt_register = address;
	return 0;
}

/**
 * agx_board_parse() - Read and check the board's description
 * @board: Has its address ranges and seed set already
 * @props: The GPU node
 *
 * No encoder can fail on a board that this accepts.
 *
 * Return: 0, or -EINVAL with the reason in @props.
 */
int agx_board_parse(struct agx_board *board, struct agx_properties *props)
{
	return check_firmware(props) ?:
	       check_ranges(board, props) ?:
	       read_cell(props, "apple,chip-revision", &board->revision, 0, U32_MAX) ?:
	       read_cell(props, "apple,m4-core-mask", &board->core_mask,
			 1, BIT(AGX_MAX_CORES) - 1) ?:
	       read_ladders(board, props) ?:
	       read_power_limit(board, props) ?:
	       read_interrupt_register(board, props) ?:
	       agx_tuning_parse(&board->tuning, props, board->states, board->max_power_mw);
}
