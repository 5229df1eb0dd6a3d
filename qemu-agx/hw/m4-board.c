/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The values that the boot loader of an M4 Mac mini gives the GPU's driver
 *
 * They are those of a Mac16,10 with the firmware of macOS 26.6.2, in the
 * binding of Gravity Linux's loader.
 */

#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/bswap.h"
#include "qemu/cutils.h"
#include "m4-board.h"

#define VENDOR "apple,"
/* The loader copies these from Apple's device tree, still little-endian. */
#define SGX VENDOR "sgx-"
#define CORE_MASK VENDOR "m4-core-mask"
#define CHIP_REVISION VENDOR "chip-revision"

/* Keeps the device tree far from the size that create_device_tree() gives. */
#define MAX_VALUE_LENGTH 1024
#define MAX_OVERRIDES 100

typedef enum AgxForm {
    FORM_STRING,
    FORM_BE32,
    FORM_BE64,
    FORM_LE32,
    FORM_LE64,
} AgxForm;

typedef struct AgxProperty {
    const char *name;
    AgxForm form;
    const char *value; /* NULL if computed or absent */
} AgxProperty;

const AgxRegionNames agx_region_names[FWSIM_REGION_COUNT] = {
    [FWSIM_REGION_TTBS] = { "ttbs", "uat-ttbs", "gpu-region" },
    [FWSIM_REGION_PAGETABLES] = { "pagetables", "uat-pagetables",
                                  "gfx-shared-region" },
    [FWSIM_REGION_L2] = { "l2", "uat-l2", "gfx-shared-l2-region" },
    [FWSIM_REGION_HANDOFF] = { "handoff", "uat-handoff", "gfx-handoff" },
    [FWSIM_REGION_FIRMWARE] = { "firmware", "gpu-firmware", "gfx-data" },
};

static const AgxProperty agx_m4_properties[] = {
    { VENDOR "firmware-build", FORM_STRING, "mBoot-18000.161.10" },
    { VENDOR "firmware-version", FORM_BE32, "26 6 2" },
    { VENDOR "firmware-compat", FORM_BE32, "26 6 2" },
    { VENDOR "firmware-abi", FORM_BE32, "26 6 2" },
    { VENDOR "rtkit-private-vm-region", FORM_BE64,
      "0xfffffc0000000000 0x2000000000" },
    { CHIP_REVISION, FORM_BE32 },
    { CORE_MASK, FORM_BE32 },
    { VENDOR "m4-max-power-mw", FORM_BE32, "37237" },
    { VENDOR "m4-power-mw", FORM_BE32 },
    { VENDOR "m4-freq-a", FORM_BE32,
      "0 338 618 796 928 1056 1170 1278 1338 1470 1578" },
    { VENDOR "m4-freq-b", FORM_BE32,
      "0 338 618 796 928 952 1053 1152 1204 1326 1578" },
    { VENDOR "m4-index-a", FORM_BE32, "0 1 2 3 4 6 8 10 12 14 15" },
    { VENDOR "m4-index-b", FORM_BE32, "0 1 2 3 4 5 7 9 11 13 15" },
    { VENDOR "m4-core-voltage", FORM_BE32,
      "125 615 640 690 735 790 835 875 905 980 1055" },
    { VENDOR "m4-memory-voltage", FORM_BE32,
      "780 780 780 780 780 790 835 875 905 980 1055" },
    { VENDOR "m4-relative-a", FORM_BE32, "0 8 14 21 27 36 44 54 60 79 100" },
    { VENDOR "m4-relative-b", FORM_BE32, "0 0 0 0 16 33 47 61 69 86 100" },

    { SGX "gpu-pwr-sample-period-aic-clks", FORM_LE32, "200000" },
    { SGX "gpu-power-sample-period", FORM_LE32, "8" },
    { SGX "gpu-perf-base-pstate", FORM_LE32, "3" },
    { SGX "gpu-turbo-controller-input", FORM_LE32, "1" },
    /* Two 64-bit addresses and a mask */
    { SGX "meta-sw-interrupt", FORM_LE32, "0x81014048 3 0x81014248 3 0x4000" },
    /* Pairs of Hz and mV */
    { SGX "perf-states", FORM_LE32,
      "0 125 338000000 615 618000000 640 796000000 690 928000000 735 "
      "952000000 790 1056000000 790 1053000000 835 1170000000 835 "
      "1152000000 875 1278000000 875 1204000000 905 1338000000 905 "
      "1326000000 980 1470000000 980 1578000000 1055" },
    { SGX "perf-states-sram", FORM_LE32,
      "0 780 338000000 780 618000000 780 796000000 780 928000000 780 "
      "952000000 790 1056000000 790 1053000000 835 1170000000 835 "
      "1152000000 875 1278000000 875 1204000000 905 1338000000 905 "
      "1326000000 980 1470000000 980 1578000000 1055" },
    { SGX "perf-state-count", FORM_LE32, "16" },
    { SGX "perf-state-table-count", FORM_LE32, "1" },
    { SGX "gpu-num-perf-states", FORM_LE32, "15" },
    { SGX "gfx-data-shared-ro-base", FORM_LE64, "0" },
    { SGX "gfx-data-shared-ro-size", FORM_LE64, "0" },
    { SGX "gfx-data-shared-rw-base", FORM_LE64, "0" },
    { SGX "gfx-data-shared-rw-size", FORM_LE64, "0" },
    { SGX "rtkit-private-vm-region-base", FORM_LE64, "0xfffffc0000000000" },
    { SGX "rtkit-private-vm-region-size", FORM_LE64, "0x2000000000" },
    { SGX "gptbat-ready", FORM_LE32, "1" },
    { SGX "agx-address-space-mgmt-mode", FORM_LE32, "1" },
    { SGX "has-kf", FORM_LE32, "1" },
    { SGX "gpu-supports-higher-mA", FORM_LE32, "1" },
    { SGX "gfx-qos", FORM_LE64, "0x100000001" },
    { SGX "product-dram", FORM_LE32, "50" },
    { SGX "opengl-standard", FORM_LE32, "0x300" },
    { SGX "metal-standard", FORM_LE32, "0x100" },
    { SGX "interrupts-valid", FORM_LE32, "0xdf" },
    { SGX "compatible", FORM_STRING, "gpu,t8132" },
    { SGX "device_type", FORM_STRING, "sgx" },
    { SGX "procedural-antialiasing", FORM_LE32, "" },
};

static bool agx_form_is_wide(AgxForm form)
{
    return form == FORM_BE64 || form == FORM_LE64;
}

static void agx_append_number(GByteArray *bytes, AgxForm form, uint64_t number)
{
    int size = agx_form_is_wide(form) ? 8 : 4;
    uint8_t encoded[8];

    if (form == FORM_BE32 || form == FORM_BE64) {
        stn_be_p(encoded, size, number);
    } else {
        stn_le_p(encoded, size, number);
    }
    g_byte_array_append(bytes, encoded, size);
}

static bool agx_parse_number(const char *word, AgxForm form, uint64_t *number,
                             Error **errp)
{
    int base = g_ascii_strncasecmp(word, "0x", 2) ? 10 : 16;
    double real;

    if (form == FORM_LE32 && strchr(word, '.') &&
        !qemu_strtod_finite(word, NULL, &real)) {
        union { float real; uint32_t bits; } single = { .real = real };

        *number = single.bits;
        return true;
    }
    if (parse_uint_full(word, base, number) ||
        (!agx_form_is_wide(form) && *number > UINT32_MAX)) {
        error_setg(errp, "'%s' is not an unsigned %d-bit number", word,
                   agx_form_is_wide(form) ? 64 : 32);
        return false;
    }
    return true;
}

static GByteArray *agx_encode(AgxForm form, const char *text, Error **errp)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_auto(GStrv) words = g_strsplit_set(text, " \t,<>", -1);
    uint64_t number;

    if (form == FORM_STRING) {
        g_byte_array_append(bytes, (const uint8_t *)text, strlen(text) + 1);
        return g_steal_pointer(&bytes);
    }
    for (char **word = words; *word; word++) {
        if (!**word) {
            continue;
        }
        if (!agx_parse_number(*word, form, &number, errp)) {
            return NULL;
        }
        agx_append_number(bytes, form, number);
    }
    return g_steal_pointer(&bytes);
}

static void agx_board_set_number(AgxBoard *board, const char *name,
                                 AgxForm form, uint64_t number)
{
    GByteArray *bytes = g_byte_array_new();

    agx_append_number(bytes, form, number);
    g_hash_table_insert(board->properties, g_strdup(name), bytes);
}

static void agx_board_describe_region(AgxBoard *board, enum fwsim_region region)
{
    const char *stem = agx_region_names[region].stem;
    g_autofree char *base = g_strconcat(SGX, stem, "-base", NULL);
    g_autofree char *size = g_strconcat(SGX, stem, "-size", NULL);
    struct fwsim_range range = board->model.regions[region];

    agx_board_set_number(board, base, FORM_LE64, range.base);
    agx_board_set_number(board, size, FORM_LE64, range.size);
    if (region == FWSIM_REGION_TTBS) {
        agx_board_set_number(board, SGX "ttbat-phys-addr-base", FORM_LE32,
                             range.base / FWSIM_PAGE_SIZE);
    }
}

static bool agx_board_move_region(AgxBoard *board, enum fwsim_region region,
                                  const char *text, Error **errp)
{
    g_autoptr(GByteArray) bytes = agx_encode(FORM_LE64, text, errp);
    struct fwsim_range *range = &board->model.regions[region];

    if (!bytes) {
        return false;
    }
    if (bytes->len != 8 && bytes->len != 16) {
        error_setg(errp, "a region takes BASE or BASE,SIZE");
        return false;
    }
    range->base = ldq_le_p(bytes->data);
    if (bytes->len == 16) {
        range->size = ldq_le_p(bytes->data + 8);
    }
    agx_board_describe_region(board, region);
    return true;
}

/* Apple's tree differs between Macs, so any name of its kind is welcome. */
static bool agx_find_form(const char *name, AgxForm *form, Error **errp)
{
    for (int i = 0; i < ARRAY_SIZE(agx_m4_properties); i++) {
        if (g_str_equal(name, agx_m4_properties[i].name)) {
            *form = agx_m4_properties[i].form;
            return true;
        }
    }
    if (!g_str_has_prefix(name, SGX)) {
        error_setg(errp, "the GPU's node has no property '%s'", name);
        return false;
    }
    *form = g_str_has_suffix(name, "-base") || g_str_has_suffix(name, "-size") ?
            FORM_LE64 : FORM_LE32;
    return true;
}

static bool agx_board_set_property(AgxBoard *board, const char *name,
                                   const char *text, Error **errp)
{
    GByteArray *bytes;
    AgxForm form;

    if (!agx_find_form(name, &form, errp)) {
        return false;
    }
    if (!*text) {
        g_hash_table_remove(board->properties, name);
        return true;
    }
    bytes = agx_encode(form, text, errp);
    if (!bytes) {
        return false;
    }
    g_hash_table_insert(board->properties, g_strdup(name), bytes);

    if (bytes->len >= 4 && g_str_equal(name, CORE_MASK)) {
        board->model.core_mask = ldl_be_p(bytes->data);
    } else if (bytes->len >= 4 && g_str_equal(name, CHIP_REVISION)) {
        board->model.chip_revision = ldl_be_p(bytes->data);
    }
    return true;
}

static bool agx_board_override(AgxBoard *board, const char *setting,
                               Error **errp)
{
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    g_autofree char *name = NULL;

    if (g_strv_length(parts) != 2 || strlen(setting) > MAX_VALUE_LENGTH) {
        error_setg(errp, "expected NAME=VALUE, of at most %d characters",
                   MAX_VALUE_LENGTH);
        return false;
    }
    g_strstrip(parts[0]);
    g_strstrip(parts[1]);
    for (int i = 0; i < FWSIM_REGION_COUNT; i++) {
        if (g_str_equal(parts[0], agx_region_names[i].name)) {
            return agx_board_move_region(board, i, parts[1], errp);
        }
    }
    name = g_strconcat(g_str_has_prefix(parts[0], VENDOR) ? "" : VENDOR,
                       parts[0], NULL);
    return agx_board_set_property(board, name, parts[1], errp);
}

static void agx_board_set_defaults(AgxBoard *board, uint64_t ram_size)
{
    board->model = fwsim_default_board(FWSIM_CHIP_M4, ram_size);
    board->properties = g_hash_table_new_full(
        g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_byte_array_unref);

    for (int i = 0; i < ARRAY_SIZE(agx_m4_properties); i++) {
        const AgxProperty *property = &agx_m4_properties[i];

        if (property->value) {
            g_hash_table_insert(board->properties, g_strdup(property->name),
                                agx_encode(property->form, property->value,
                                           &error_abort));
        }
    }
    for (int i = 0; i < FWSIM_REGION_COUNT; i++) {
        agx_board_describe_region(board, i);
    }
    agx_board_set_number(board, CORE_MASK, FORM_BE32, board->model.core_mask);
    agx_board_set_number(board, CHIP_REVISION, FORM_BE32,
                         board->model.chip_revision);
}

bool agx_m4_board_init(AgxBoard *board, uint64_t ram_size,
                       const strList *overrides, Error **errp)
{
    ERRP_GUARD();

    if (QAPI_LIST_LENGTH(overrides) > MAX_OVERRIDES) {
        error_setg(errp, "more than %d board values", MAX_OVERRIDES);
        return false;
    }
    agx_board_set_defaults(board, ram_size);
    for (; overrides; overrides = overrides->next) {
        if (!agx_board_override(board, overrides->value, errp)) {
            error_prepend(errp, "board value '%.60s': ", overrides->value);
            return false;
        }
    }
    return true;
}
