/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The device tree of the agx-m4 machine
 *
 * /soc, /reserved-memory and the "gpu" alias are what Gravity Linux's loader
 * hands to the kernel on a Mac mini, but for the mailbox's interrupts.
 */

#include "qemu/osdep.h"
#include <libfdt.h>
#include "cpu.h"
#include "hw/arm/bsa.h"
#include "hw/arm/fdt.h"
#include "hw/intc/arm_gicv3_common.h"
#include "qemu/guest-random.h"
#include "system/device_tree.h"
#include "target/arm/multiprocessing.h"
#include "m4.h"

#define UART_CLOCK_HZ 24000000
#define RNG_SEED_SIZE 32

#define set_strings(fdt, node, name, strings) \
    qemu_fdt_setprop(fdt, node, name, strings, sizeof(strings))

static char *add_node(void *fdt, const char *path, uint64_t unit)
{
    char *node = g_strdup_printf("%s@%" PRIx64, path, unit);

    qemu_fdt_add_subnode(fdt, node);
    return node;
}

static char *add_device(void *fdt, const char *path, uint64_t base,
                        uint64_t size)
{
    char *node = add_node(fdt, path, base);

    qemu_fdt_setprop_sized_cells(fdt, node, "reg", 2, base, 2, size);
    return node;
}

static uint32_t add_phandle(void *fdt, const char *node)
{
    uint32_t phandle = qemu_fdt_alloc_phandle(fdt);

    qemu_fdt_setprop_cell(fdt, node, "phandle", phandle);
    return phandle;
}

static void set_cell_counts(void *fdt, const char *node, uint32_t address,
                            uint32_t size)
{
    qemu_fdt_setprop_cell(fdt, node, "#address-cells", address);
    qemu_fdt_setprop_cell(fdt, node, "#size-cells", size);
}

static void set_interrupts(void *fdt, const char *node, uint32_t type,
                           const uint32_t *numbers, size_t count)
{
    g_autofree uint32_t *cells = g_new(uint32_t, 3 * count);

    for (size_t i = 0; i < count; i++) {
        cells[3 * i] = cpu_to_be32(type);
        cells[3 * i + 1] = cpu_to_be32(numbers[i]);
        cells[3 * i + 2] = cpu_to_be32(GIC_FDT_IRQ_FLAGS_LEVEL_HI);
    }
    qemu_fdt_setprop(fdt, node, "interrupts", cells,
                     3 * count * sizeof(*cells));
}

static void add_bus(void *fdt, const char *node)
{
    qemu_fdt_add_subnode(fdt, node);
    set_cell_counts(fdt, node, 2, 2);
    qemu_fdt_setprop(fdt, node, "ranges", NULL, 0);
}

static void add_cpus(void *fdt, unsigned count)
{
    qemu_fdt_add_subnode(fdt, "/cpus");
    set_cell_counts(fdt, "/cpus", 1, 0);

    /* Backwards, because libfdt puts a new node first */
    while (count--) {
        ARMCPU *cpu = ARM_CPU(qemu_get_cpu(count));
        uint64_t affinity = arm_cpu_mp_affinity(cpu);
        g_autofree char *node = add_node(fdt, "/cpus/cpu", affinity);

        qemu_fdt_setprop_string(fdt, node, "device_type", "cpu");
        qemu_fdt_setprop_string(fdt, node, "compatible", cpu->dtb_compatible);
        qemu_fdt_setprop_string(fdt, node, "enable-method", "psci");
        qemu_fdt_setprop_cell(fdt, node, "reg", affinity);
    }
}

static void add_timer(void *fdt)
{
    static const uint32_t ppis[] = {
        INTID_TO_PPI(ARCH_TIMER_S_EL1_IRQ),
        INTID_TO_PPI(ARCH_TIMER_NS_EL1_IRQ),
        INTID_TO_PPI(ARCH_TIMER_VIRT_IRQ),
        INTID_TO_PPI(ARCH_TIMER_NS_EL2_IRQ),
    };

    qemu_fdt_add_subnode(fdt, "/timer");
    qemu_fdt_setprop_string(fdt, "/timer", "compatible", "arm,armv8-timer");
    qemu_fdt_setprop(fdt, "/timer", "always-on", NULL, 0);
    set_interrupts(fdt, "/timer", GIC_FDT_IRQ_TYPE_PPI, ppis, ARRAY_SIZE(ppis));
}

static uint32_t add_gic(void *fdt, unsigned cpus)
{
    g_autofree char *node = add_node(fdt, "/interrupt-controller",
                                     AGX_M4_GIC_DIST);

    qemu_fdt_setprop_string(fdt, node, "compatible", "arm,gic-v3");
    qemu_fdt_setprop_sized_cells(fdt, node, "reg",
                                 2, AGX_M4_GIC_DIST, 2, AGX_M4_GIC_DIST_SIZE,
                                 2, AGX_M4_GIC_REDIST,
                                 2, cpus * GICV3_REDIST_SIZE);
    qemu_fdt_setprop(fdt, node, "interrupt-controller", NULL, 0);
    qemu_fdt_setprop_cell(fdt, node, "#interrupt-cells", 3);
    qemu_fdt_setprop_cell(fdt, node, "#address-cells", 0);
    return add_phandle(fdt, node);
}

static void add_uarts(void *fdt)
{
    uint32_t clock;

    qemu_fdt_add_subnode(fdt, "/clock");
    qemu_fdt_setprop_string(fdt, "/clock", "compatible", "fixed-clock");
    qemu_fdt_setprop_cell(fdt, "/clock", "#clock-cells", 0);
    qemu_fdt_setprop_cell(fdt, "/clock", "clock-frequency", UART_CLOCK_HZ);
    clock = add_phandle(fdt, "/clock");

    for (int i = 0; i < AGX_M4_UART_COUNT; i++) {
        uint32_t spi = AGX_M4_UART_SPI(i);
        g_autofree char *alias = g_strdup_printf("serial%d", i);
        g_autofree char *node = add_device(fdt, "/serial", AGX_M4_UART(i),
                                           AGX_M4_UART_SIZE);

        set_strings(fdt, node, "compatible", "arm,pl011\0arm,primecell");
        set_interrupts(fdt, node, GIC_FDT_IRQ_TYPE_SPI, &spi, 1);
        qemu_fdt_setprop_cells(fdt, node, "clocks", clock, clock);
        set_strings(fdt, node, "clock-names", "uartclk\0apb_pclk");
        qemu_fdt_setprop_string(fdt, "/aliases", alias, node);
    }
}

static void add_chosen(void *fdt)
{
    uint8_t seed[RNG_SEED_SIZE];

    qemu_guest_getrandom_nofail(seed, sizeof(seed));
    qemu_fdt_add_subnode(fdt, "/chosen");
    qemu_fdt_setprop(fdt, "/chosen", "rng-seed", seed, sizeof(seed));
    qemu_fdt_setprop_string(fdt, "/chosen", "stdout-path", "serial0");
}

static uint32_t add_power_domain(void *fdt, const struct fwsim_memory_map *map)
{
    uint64_t offset = map->power_state - map->pmgr.base;
    g_autofree char *pmgr = add_device(fdt, "/soc/power-management",
                                       map->pmgr.base, map->pmgr.size);
    g_autofree char *path = g_strconcat(pmgr, "/power-controller", NULL);
    g_autofree char *node = add_node(fdt, path, offset);

    set_strings(fdt, pmgr, "compatible",
                "apple,t8132-pmgr\0apple,t8103-pmgr\0syscon\0simple-mfd");
    set_cell_counts(fdt, pmgr, 1, 1);

    set_strings(fdt, node, "compatible",
                "apple,t8132-pmgr-pwrstate\0apple,t8103-pmgr-pwrstate");
    qemu_fdt_setprop_cells(fdt, node, "reg", offset, sizeof(uint32_t));
    qemu_fdt_setprop_string(fdt, node, "label", "gfx");
    qemu_fdt_setprop_cell(fdt, node, "#power-domain-cells", 0);
    qemu_fdt_setprop_cell(fdt, node, "#reset-cells", 0);
    return add_phandle(fdt, node);
}

static uint32_t add_mailbox(void *fdt, const struct fwsim_memory_map *map,
                            uint32_t gic, uint32_t power)
{
    static const uint32_t spis[] = {
        AGX_M4_MAILBOX_SPI(FWSIM_IRQ_SEND_EMPTY),
        AGX_M4_MAILBOX_SPI(FWSIM_IRQ_SEND_NOT_EMPTY),
        AGX_M4_MAILBOX_SPI(FWSIM_IRQ_RECV_EMPTY),
        AGX_M4_MAILBOX_SPI(FWSIM_IRQ_RECV_NOT_EMPTY),
    };
    g_autofree char *node = add_device(fdt, "/soc/mailbox", map->mailbox.base,
                                       map->mailbox.size);

    set_strings(fdt, node, "compatible",
                "apple,t8103-asc-mailbox\0apple,asc-mailbox-v4");
    qemu_fdt_setprop_cell(fdt, node, "interrupt-parent", gic);
    set_interrupts(fdt, node, GIC_FDT_IRQ_TYPE_SPI, spis, ARRAY_SIZE(spis));
    set_strings(fdt, node, "interrupt-names",
                "send-empty\0send-not-empty\0recv-empty\0recv-not-empty");
    qemu_fdt_setprop_cell(fdt, node, "#mbox-cells", 0);
    qemu_fdt_setprop_cell(fdt, node, "power-domains", power);
    return add_phandle(fdt, node);
}

static void add_regions(void *fdt, const char *gpu, const AgxBoard *board)
{
    uint32_t phandles[FWSIM_REGION_COUNT];
    char *names[FWSIM_REGION_COUNT];

    add_bus(fdt, "/reserved-memory");
    for (int i = 0; i < FWSIM_REGION_COUNT; i++) {
        const struct fwsim_range *range = &board->model.regions[i];
        g_autofree char *node = g_strconcat("/reserved-memory/",
                                            agx_region_names[i].node, NULL);

        qemu_fdt_add_subnode(fdt, node);
        qemu_fdt_setprop_sized_cells(fdt, node, "reg",
                                     2, range->base, 2, range->size);
        qemu_fdt_setprop_string(fdt, node, "status", "okay");
        phandles[i] = cpu_to_be32(add_phandle(fdt, node));
        names[i] = (char *)agx_region_names[i].name;
    }
    qemu_fdt_setprop(fdt, gpu, "memory-region", phandles, sizeof(phandles));
    qemu_fdt_setprop_string_array(fdt, gpu, "memory-region-names", names,
                                  FWSIM_REGION_COUNT);
}

static void add_gpu(void *fdt, const AgxBoard *board, uint32_t gic)
{
    const struct fwsim_memory_map *map = fwsim_memory_map(FWSIM_CHIP_M4);
    g_autofree char *node = add_node(fdt, "/soc/gpu", map->asc.base);
    uint32_t power = add_power_domain(fdt, map);
    uint32_t mailbox = add_mailbox(fdt, map, gic, power);
    GHashTableIter iter;
    gpointer name, value;

    g_hash_table_iter_init(&iter, board->properties);
    while (g_hash_table_iter_next(&iter, &name, &value)) {
        const GByteArray *bytes = value;

        qemu_fdt_setprop(fdt, node, name, bytes->data, bytes->len);
    }
    qemu_fdt_setprop_string(fdt, node, "status", "okay");
    add_regions(fdt, node, board);
    qemu_fdt_setprop_cell(fdt, node, "power-domains", power);
    qemu_fdt_setprop_cell(fdt, node, "mboxes", mailbox);
    set_strings(fdt, node, "reg-names", "asc\0sgx");
    qemu_fdt_setprop_sized_cells(fdt, node, "reg",
                                 2, map->asc.base, 2, map->asc.size,
                                 2, map->sgx.base, 2, map->sgx.size);
    qemu_fdt_setprop_string(fdt, node, "compatible", "apple,agx-t8132");
    qemu_fdt_setprop_string(fdt, "/aliases", "gpu", node);
}

void *agx_m4_create_fdt(const struct arm_boot_info *boot, int *size)
{
    const AgxM4MachineState *s = container_of(boot, AgxM4MachineState, boot);
    unsigned cpus = s->parent_obj.smp.cpus;
    void *fdt = create_device_tree(size);
    uint32_t gic;

    /* Not a Mac's compatible: a trace takes its provenance from this. */
    qemu_fdt_setprop_string(fdt, "/", "compatible", "agxsim,agx-m4");
    qemu_fdt_setprop_string(fdt, "/", "model", "agxsim M4 (simulated)");
    set_cell_counts(fdt, "/", 2, 2);
    qemu_fdt_add_subnode(fdt, "/aliases");
    add_chosen(fdt);
    add_cpus(fdt, cpus);
    add_timer(fdt);
    gic = add_gic(fdt, cpus);
    qemu_fdt_setprop_cell(fdt, "/", "interrupt-parent", gic);

    add_bus(fdt, "/soc");
    qemu_fdt_setprop_string(fdt, "/soc", "compatible", "simple-bus");
    qemu_fdt_setprop(fdt, "/soc", "nonposted-mmio", NULL, 0);
    qemu_fdt_setprop_cells(fdt, "/soc", "dma-ranges",
                           0, 0, 0, 0, 0xffffffff, 0xffffc000);
    add_gpu(fdt, &s->board, gic);
    add_uarts(fdt);
    return fdt;
}

/* arm_load_dtb() has described only the memory that it loads into. */
void agx_m4_finish_fdt(const struct arm_boot_info *boot, void *fdt)
{
    const AgxM4MachineState *s = container_of(boot, AgxM4MachineState, boot);
    g_autofree char *partial = g_strdup_printf("/memory@%" HWADDR_PRIx,
                                               boot->loader_start);
    g_autofree char *node = NULL;

    qemu_fdt_nop_node(fdt, partial);
    node = add_device(fdt, "/memory", fwsim_memory_map(FWSIM_CHIP_M4)->ram_base,
                      s->parent_obj.ram_size);
    qemu_fdt_setprop_string(fdt, node, "device_type", "memory");

    /* Linux checksums the free space too, at every boot. */
    fdt_pack(fdt);
}
