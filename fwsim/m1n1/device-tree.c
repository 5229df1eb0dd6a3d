/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "m1n1/device-tree.h"

#include "m1n1/tables.h"
#include "util/error.h"

/* Of the root. No Mac has it, so nothing that this machine answers can pass for hardware. */
#define SIMULATOR_MARK "agxsim-stand-in"

enum {
    PERFORMANCE_STATES = 16,
    FIRMWARE_VERSION_SIZE = 256,
    POWER_DEVICE_SIZE = 48,
    ADDRESS_CELLS = 2,
};

/* What only the tree knows about a chip. */
struct platform {
    const char *chip_name;
    uint32_t chip_id;
    const char *generation;
    const char *gpu_compatible;
    struct fwsim_range bus;        /* where the addresses under /arm-io lie */
    struct fwsim_range gpu_window; /* a second range, as an offset into the first */
    uint16_t megahertz[PERFORMANCE_STATES];
    uint16_t millivolts[PERFORMANCE_STATES];
};

static const struct platform platforms[] = {
    {
        .chip_name = "m4",
        .chip_id = 0x8132,
        .generation = "H16",
        .gpu_compatible = "gpu,t8132",
        .bus = {0x200000000, 0x300000000},
        .gpu_window = {0xd00000, 0x180000},
        .megahertz = {0, 338, 618, 796, 928, 952, 1056, 1053, 1170, 1152, 1278, 1204, 1338, 1326,
                      1470, 1578},
        .millivolts = {125, 615, 640, 690, 735, 790, 790, 835, 835, 875, 875, 905, 905, 980, 980,
                       1055},
    },
    {
        .chip_name = "a18pro",
        .chip_id = 0x8140,
        .generation = "H17",
        .gpu_compatible = "gpu,t8140",
        .bus = {0x210000000, 0x2f0000000},
        .gpu_window = {0xd00000, 0x12c000},
        .megahertz = {0, 338, 492, 618, 796, 928, 952, 1056, 1053, 1170, 1152, 1278, 1204, 1338,
                      1326, 1470},
        .millivolts = {125, 595, 615, 635, 685, 730, 780, 780, 815, 815, 865, 865, 885, 885, 955,
                       955},
    },
};

static const struct platform *platform_of(const struct chip *chip)
{
    for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++) {
        if (strcmp(platforms[i].chip_name, chip->name) == 0) {
            return &platforms[i];
        }
    }
    g_assert_not_reached();
}

uint32_t tree_chip_id(const struct chip *chip)
{
    return platform_of(chip)->chip_id;
}

static const struct chip *chip_with_id(uint64_t chip_id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(platforms); i++) {
        if (platforms[i].chip_id == chip_id) {
            return chip_named(platforms[i].chip_name);
        }
    }
    return NULL;
}

const char *tree_region_name(enum fwsim_region region)
{
    static const char *const names[FWSIM_REGION_COUNT] = {
        "gpu-region", "gfx-shared-region", "gfx-shared-l2-region", "gfx-handoff", "gfx-data",
    };
    return names[region];
}

bool tree_node_is_gpu(const struct chip *chip, const char *path)
{
    return strcmp(path, TREE_GPU) == 0 || strcmp(path, TREE_COPROCESSOR) == 0 ||
           (chip_has_secondary(chip) && strcmp(path, TREE_SECONDARY_COPROCESSOR) == 0);
}

static void add_cell_counts(struct adt_writer *tree, uint32_t address_cells, uint32_t size_cells)
{
    adt_add_u32(tree, "#address-cells", address_cells);
    adt_add_u32(tree, "#size-cells", size_cells);
}

static void add_range(struct adt_writer *tree, const char *stem, struct fwsim_range range)
{
    g_autofree char *base = g_strconcat(stem, "-base", NULL);
    g_autofree char *size = g_strconcat(stem, "-size", NULL);
    adt_add_u64(tree, base, range.base);
    adt_add_u64(tree, size, range.size);
}

static void add_chosen(struct adt_writer *tree, const struct machine_description *machine)
{
    char version[FIRMWARE_VERSION_SIZE] = {0};
    g_strlcpy(version, machine->firmware_build, sizeof(version));

    adt_begin_node(tree, "chosen");
    adt_add_u32(tree, "chip-id", tree_chip_id(machine->chip));
    adt_add(tree, "firmware-version", version, sizeof(version));
    adt_end_node(tree);
}

/* Clients look for both when they connect. The power manager's devices are left blank. */
static void add_power_nodes(struct adt_writer *tree, const struct platform *platform)
{
    static const uint8_t devices[2 * POWER_DEVICE_SIZE] = {0};
    static const uint32_t pmu_address[] = {0xe, 3, 0, 0, 0, 0, 0, 0};
    const struct fwsim_range spmi = {TREE_SPMI_BASE - platform->bus.base, TREE_SPMI_SIZE};

    adt_begin_node(tree, "pmgr");
    adt_add(tree, "devices", devices, sizeof(devices));
    adt_end_node(tree);

    adt_begin_node(tree, "nub-spmi0");
    adt_add(tree, "reg", &spmi, sizeof(spmi));
    adt_add_u32(tree, "gen", 3);
    add_cell_counts(tree, 1, 0);
    adt_begin_node(tree, "pmu-main");
    adt_add_text(tree, "compatible", "pmu,spmi");
    adt_add_u32(tree, "is-primary", 1);
    adt_add_u32(tree, "info-leg_scrpad", 0xf700);
    adt_add(tree, "reg", pmu_address, sizeof(pmu_address));
    adt_end_node(tree);
    adt_end_node(tree);
}

static void add_regions(struct adt_writer *tree, const struct machine_description *machine)
{
    const uint64_t split = machine->chip->instances[INSTANCE_SECONDARY].data_offset;
    for (enum fwsim_region id = 0; id < FWSIM_REGION_COUNT; id++) {
        struct fwsim_range region = machine->board.regions[id];
        if (id == FWSIM_REGION_FIRMWARE && split && split < region.size) {
            add_range(tree, "gfx1-data",
                      (struct fwsim_range){region.base + split, region.size - split});
            region.size = split;
        }
        add_range(tree, tree_region_name(id), region);
    }
}

static void add_gpu(struct adt_writer *tree, const struct machine_description *machine)
{
    const struct platform *platform = platform_of(machine->chip);
    const struct fwsim_range sgx = machine->chip->map.sgx;
    const uint64_t base = sgx.base - platform->bus.base;
    const struct fwsim_range registers[] = {
        {base, sgx.size},
        {base + platform->gpu_window.base, platform->gpu_window.size},
    };
    uint32_t states[PERFORMANCE_STATES][2];
    for (size_t i = 0; i < PERFORMANCE_STATES; i++) {
        states[i][0] = platform->megahertz[i] * UINT32_C(1000000);
        states[i][1] = platform->millivolts[i];
    }

    adt_begin_node(tree, "sgx");
    adt_add_text(tree, "compatible", platform->gpu_compatible);
    adt_add(tree, "reg", registers, sizeof(registers));
    add_regions(tree, machine);
    add_range(tree, "rtkit-private-vm-region",
              (struct fwsim_range){MMU_UPPER_HALF, FIRMWARE_ROOT_ENTRIES * mmu_span(MMU_ROOT)});
    adt_add(tree, "perf-states", states, sizeof(states));
    adt_add_u32(tree, "perf-state-count", PERFORMANCE_STATES);
    adt_end_node(tree);
}

static void add_coprocessor(struct adt_writer *tree, const char *name, struct fwsim_range block,
                            const struct platform *platform)
{
    const uint64_t second_range_below = 0x5b0000;
    const uint64_t base = block.base - platform->bus.base;
    const struct fwsim_range registers[] = {{base, block.size}, {base - second_range_below, 8}};

    adt_begin_node(tree, name);
    adt_add(tree, "reg", registers, sizeof(registers));
    adt_end_node(tree);
}

GBytes *device_tree_make(const struct machine_description *machine)
{
    const struct platform *platform = platform_of(machine->chip);
    const struct fwsim_memory_map *map = &machine->chip->map;
    const uint64_t ranges[] = {0, platform->bus.base, platform->bus.size};
    struct adt_writer tree = {.bytes = g_byte_array_new()};

    adt_begin_node(&tree, "device-tree");
    adt_add_u32(&tree, SIMULATOR_MARK, 1);
    add_cell_counts(&tree, ADDRESS_CELLS, ADDRESS_CELLS);
    add_chosen(&tree, machine);

    adt_begin_node(&tree, "arm-io");
    adt_add_text(&tree, "soc-generation", platform->generation);
    add_cell_counts(&tree, ADDRESS_CELLS, ADDRESS_CELLS);
    adt_add(&tree, "ranges", ranges, sizeof(ranges));
    add_power_nodes(&tree, platform);
    add_gpu(&tree, machine);
    add_coprocessor(&tree, "gfx-asc", map->asc, platform);
    if (chip_has_secondary(machine->chip)) {
        add_coprocessor(&tree, "gfx1-asc", map->secondary_asc, platform);
    }
    adt_end_node(&tree);
    adt_end_node(&tree);
    return g_byte_array_free_to_bytes(tree.bytes);
}

static bool read_range(struct adt_span tree, const char *stem, struct fwsim_range *range,
                       GError **error)
{
    g_autofree char *base = g_strconcat(stem, "-base", NULL);
    g_autofree char *size = g_strconcat(stem, "-size", NULL);
    if (!adt_find_number(tree, TREE_GPU, base, &range->base) ||
        !adt_find_number(tree, TREE_GPU, size, &range->size)) {
        return FAIL(error, "its device tree lacks " TREE_GPU "/%s or %s", base, size);
    }
    if (!range->size || (range->base | range->size) & ~MMU_ENTRY_ADDRESS) {
        return FAIL(error, "region %s of its device tree is not whole pages of RAM", stem);
    }
    return true;
}

bool device_tree_read(struct adt_span tree, struct machine_description *machine, GError **error)
{
    uint64_t chip_id;
    g_autofree char *build = adt_find_text(tree, "/chosen", "firmware-version");
    if (!build || !adt_find_number(tree, "/chosen", "chip-id", &chip_id)) {
        return FAIL(error, "its device tree lacks /chosen/chip-id or firmware-version");
    }
    *machine = (struct machine_description){
        .chip_id = (uint32_t)chip_id,
        .chip = chip_with_id(chip_id),
        .is_simulated = adt_find(tree, "/", SIMULATOR_MARK).bytes != NULL,
    };
    g_strlcpy(machine->firmware_build, build, sizeof(machine->firmware_build));

    struct fwsim_range *regions = machine->board.regions;
    for (enum fwsim_region id = 0; machine->chip && id < FWSIM_REGION_COUNT; id++) {
        if (!read_range(tree, tree_region_name(id), &regions[id], error)) {
            return false;
        }
    }
    struct fwsim_range *firmware = &regions[FWSIM_REGION_FIRMWARE];
    struct fwsim_range secondary;
    if (read_range(tree, "gfx1-data", &secondary, NULL) &&
        secondary.base == firmware->base + firmware->size) {
        firmware->size += secondary.size;
    }
    return true;
}
