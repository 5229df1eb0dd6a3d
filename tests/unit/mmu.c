/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Address translation and permissions. */
#include "soc/mmu.h"
#include "lib/machine.h"
#include "lib/suite.h"

#define LOW UINT64_C(0x3ffffff4000)
#define HIGH UINT64_C(0xfffffc2fffff8000)
#define PAGE (MACHINE_RAM + 0x40000)

static struct machine *machine;
static struct core core;

static uint8_t *map_page(G_GNUC_UNUSED void *opaque, uint64_t address)
{
    return address - MACHINE_RAM < MACHINE_RAM_SIZE ? machine_physical(machine, address) : NULL;
}

static void set_up(void)
{
    machine = machine_new(NULL);
    core_init(&core, &m4_chip, &machine->board, &(struct fwsim_host){.map_page = map_page});
}

static void tear_down(void)
{
    core_clear(&core);
    machine_free(machine);
}

/* Such as "rw/r-", for the firmware and then the GPU. */
static const char *rights(uint64_t leaf)
{
    static char text[] = "--/--";
    uint64_t physical;

    machine_set_leaf(machine, FIRMWARE_SPACE, HIGH, PAGE | leaf);
    machine_set_leaf(machine, 5, LOW, PAGE | leaf);
    text[0] = mmu_translate_firmware(&core, HIGH, MMU_READ, &physical) == MMU_OK ? 'r' : '-';
    text[1] = mmu_translate_firmware(&core, HIGH, MMU_WRITE, &physical) == MMU_OK ? 'w' : '-';
    text[3] = mmu_translate_gpu(&core, 5, LOW, MMU_READ, &physical) == MMU_OK ? 'r' : '-';
    text[4] = mmu_translate_gpu(&core, 5, LOW, MMU_WRITE, &physical) == MMU_OK ? 'w' : '-';
    return text;
}

START_TEST(each_mapping_class_has_its_rights)
{
    static const struct {
        uint64_t leaf;
        const char *rights;
    } classes[] = {
        {FW_CACHED, "rw/--"},
        {FW_SHARED, "rw/--"},
        {FW_SHARED_RO, "r-/--"},
        {GPU_RW, "--/rw"},
        {GPU_RO, "--/r-"},
        {0x00a0000000000c8b, "--/-w"},
        {0x00e000000000040b, "rw/rw"},
        {0x00e0000000000c03, "rw/rw"},
        {0x00e000000000044b, "rw/r-"},
        {0x00200000000004c7, "r-/--"},
        {0x0460000000000443, "rw/--"},
        {0x00c00000000004cb, "--/--"},
        {GPU_RW & ~UINT64_C(2), "--/--"},
        {GPU_RW & ~UINT64_C(0x400), "--/--"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(classes); i++) {
        ck_assert_str_eq(rights(classes[i].leaf), classes[i].rights);
    }
}
END_TEST

START_TEST(all_42_bits_tell_pages_apart)
{
    GRand *random = g_rand_new_with_seed(1);
    for (int i = 0; i < 200; i++) {
        const uint64_t address = ((uint64_t)g_rand_int(random) << 10 | 0x155) & BITS(41, 0);
        const uint64_t other = address ^ BIT(g_rand_int_range(random, 14, 42));
        uint64_t physical;

        machine_map(machine, 63, address, 1, GPU_RW);
        ck_assert_int_eq(mmu_translate_gpu(&core, 63, address, MMU_READ, &physical), MMU_OK);
        ck_assert_uint_eq(physical, machine_translate(machine, 63, address));
        ck_assert_int_eq(mmu_translate_gpu(&core, 63, other, MMU_READ, &physical), MMU_UNMAPPED);
    }
    g_rand_free(random);
}
END_TEST

START_TEST(each_refusal_has_its_reason)
{
    uint64_t physical;
    rights(0x00e000000000040b);

    ck_assert_int_eq(mmu_translate_gpu(&core, 6, LOW, MMU_READ, &physical), MMU_NO_CONTEXT);
    ck_assert_int_eq(mmu_translate_gpu(&core, 64 + 5, LOW, MMU_READ, &physical), MMU_NO_CONTEXT);
    ck_assert_int_eq(mmu_translate_gpu(&core, 5, LOW | BIT(42), MMU_READ, &physical),
                     MMU_BAD_ADDRESS);
    /* A client's upper root is empty, whatever the firmware's tree holds. */
    ck_assert_int_eq(mmu_translate_gpu(&core, 5, HIGH, MMU_READ, &physical), MMU_UNMAPPED);
    ck_assert_int_eq(mmu_translate_firmware(&core, HIGH & BITS(41, 0), MMU_READ, &physical),
                     MMU_BAD_ADDRESS);

    machine_set_leaf(machine, 5, LOW, SGX | GPU_RW);
    ck_assert_ptr_null(mmu_gpu_byte(&core, 5, LOW, MMU_READ, &physical));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, each_mapping_class_has_its_rights);
    tcase_add_test(tests, all_42_bits_tell_pages_apart);
    tcase_add_test(tests, each_refusal_has_its_reason);
}
