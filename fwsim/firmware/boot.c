/* SPDX-License-Identifier: GPL-2.0-or-later */
/* From the run bit to "ready": the firmware's own page tables, and the init data. */
#include "firmware/state.h"

#define ROOT_ENTRY_CODE 0
#define ROOT_ENTRY_PRIVATE 1
#define ROOT_ENTRY_HOST_WINDOW 2
#define CODE_TABLE_OFFSET 0x4000
#define PRIVATE_TABLE_OFFSET 0x10000
#define CODE_TABLE_FLAGS UINT64_C(0x403)
#define DATA_TABLE_FLAGS UINT64_C(0x00200000000004cb)

void boot_step(struct firmware *fw, enum anchor step)
{
    if (fw->instance == INSTANCE_PRIMARY) {
        core_emit(fw->core, &(struct event){EVENT_BOOT_STEP, .boot = {step}});
        unexplained_apply(fw, fw->boot_writes, step, NULL);
    }
}

static void link_table(struct firmware *fw, unsigned index, uint64_t table, uint64_t flags)
{
    const uint64_t address =
        fw->core->board.regions[FWSIM_REGION_PAGETABLES].base + index * MMU_ENTRY_SIZE;
    const uint8_t *present = soc_memory(fw->soc, address);
    const uint64_t compared = MMU_ENTRY_ADDRESS | MMU_ENTRY_VALID;
    const uint64_t entry = table | flags;

    if (present && (load_le(present, MMU_ENTRY_SIZE) & compared) != (entry & compared)) {
        fw_write_physical(fw, address, &entry, sizeof(entry));
    }
}

void boot_build_page_tables(struct firmware *fw)
{
    const struct fwsim_range *regions = fw->core->board.regions;
    const uint64_t root = regions[FWSIM_REGION_PAGETABLES].base;

    link_table(fw, ROOT_ENTRY_CODE, root + CODE_TABLE_OFFSET, CODE_TABLE_FLAGS);
    link_table(fw, ROOT_ENTRY_PRIVATE, root + PRIVATE_TABLE_OFFSET, DATA_TABLE_FLAGS);
    /* A host that hung a middle table of its own here loses it, as on hardware. */
    link_table(fw, ROOT_ENTRY_HOST_WINDOW, regions[FWSIM_REGION_L2].base, DATA_TABLE_FLAGS);
}

void boot_take_init_message(struct firmware *fw, uint64_t word)
{
    if (fw_root(fw).address) {
        core_report(fw->core, RULE_INIT_DATA, NOWHERE, "the init message came a second time");
        return;
    }
    fw->boot_objects.addresses[fw_root(fw).type] = bits_get(INIT_ADDRESS, word) | ~INIT_ADDRESS;
    fw_arm_boot(fw, TIMER_INIT, fw->chip->timing.init_data);
}

/* Follows every pointer, so that the first bad link is named. The tables have no cycles. */
static void find_objects(struct firmware *fw, struct abi_object root)
{
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(struct abi_object));
    g_array_append_val(found, root);

    for (guint next = 0; next < found->len && fw_is_running(fw); next++) {
        const struct abi_object object = g_array_index(found, struct abi_object, next);
        const struct abi_struct *layout = &fw->structs[object.type];
        fw->boot_objects.addresses[object.type] = object.address;

        for (enum abi_field_id id = 0; id < layout->field_count; id++) {
            const struct abi_field *field = &layout->fields[id];
            if (abi_is_pointer(field)) {
                const struct abi_object target = fw_follow(fw, object, id);
                g_array_append_vals(found, &target, target.address != 0);
            }
            for (unsigned i = 0; field->kind == ABI_STRUCTS && i < field->count; i++) {
                const struct abi_object element = fw_element(fw, object, id, i);
                g_array_append_val(found, element);
            }
        }
    }
}

void boot_read_settings(struct firmware *fw)
{
    fw->hard_faults =
        fw_has(fw, ABI_REGION_C, F_FAULT_CONTROL) &&
        fw_get(fw, fw_boot_object(fw, ABI_REGION_C), F_FAULT_CONTROL) == FAULT_CONTROL_HARD;
}

static void read_configuration(struct firmware *fw)
{
    const struct abi_object config =
        fw_boot_object(fw, fw_field(fw, fw_root(fw).type, F_MAIN_CONFIG)->target);
    const uint64_t window = fw_get(fw, fw_boot_object(fw, ABI_HARDWARE_DATA), F_TIMESTAMP_WINDOW);

    fw->timestamp_window =
        (struct fwsim_range){window, window ? fw->chip->timestamp_window_size : 0};
    for (unsigned i = 0; fw->instance == INSTANCE_PRIMARY && i < WORK_CHANNEL_COUNT; i++) {
        channel_init(fw, &fw->work_channels[i], fw_element(fw, config, F_WORK_CHANNELS, i));
    }
    channel_init(fw, &fw->control_channel, fw_element(fw, config, F_CONTROL_CHANNEL, 0));
    boot_read_settings(fw);
}

void boot_read_init_data(void *opaque)
{
    struct firmware *fw = opaque;
    const struct abi_object root = fw_root(fw);

    fw_show(fw, (struct moment){MOMENT_INIT_DATA, .object = root});
    fw_cue(fw, (struct cue){CUE_BOOT, .stage = BOOT_INIT_DATA});
    const uint64_t version = fw_get(fw, root, F_VERSION);
    if (version != fw->chip->interface_version) {
        fw_crash(fw, "root.version at 0x%" PRIx64 " is 0x%016" PRIx64 ", not 0x%016" PRIx64,
                 root.address, version, fw->chip->interface_version);
    }
    find_objects(fw, root);
    read_configuration(fw);

    /* The M4's reference looks at the control cursors once, straight after it sees "ready". */
    if (!fw->chip->init_reply) {
        control_serve(fw);
    }
    if (!fw_is_running(fw)) {
        return;
    }
    boot_step(fw, ANCHOR_READY);
    fw_set(fw, fw_boot_object(fw, ABI_STATUS_A), F_STARTED, 1);
    fw_set(fw, fw_boot_object(fw, ABI_STATUS_A), F_READY, 1);
    fw->ready = fw_is_running(fw);
    fw->core->stats.firmware_ready |= fw->ready && fw->instance == INSTANCE_PRIMARY;
    if (fw->ready && fw->chip->init_reply) {
        mailbox_send(
            fw->mailbox,
            (struct message){ENDPOINT_FIRMWARE, bits_put(GPU_MESSAGE_TYPE, fw->chip->init_reply)});
    }
    fw_show(fw, (struct moment){.kind = MOMENT_READY});
    fw_cue(fw, (struct cue){.kind = CUE_READY});
}
