/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What keeps the GPU as a whole from going on. */
#include "why/survey.h"

static char *with_report(const char *state, const struct shown_report *report)
{
    return report ? g_strdup_printf("%s (%s)", state, report->text) : g_strdup(state);
}

char *describe_standstill(const struct survey *survey)
{
    const struct firmware *fw = survey->fw;
    const struct shown_report *crash = survey_report_of_rule(survey, RULE_FIRMWARE_CRASH);

    if (fw->held_by_fault && !crash) {
        const char *if_running = fw->halted ? "GPU has been halted" : "firmware is held up";
        return g_strdup_printf("the %s by %s",
                               fw_is_running(fw) ? if_running : "firmware has been stopped",
                               fw->held_by_fault);
    }
    if (fw->halted) {
        return with_report("the GPU has halted on a fault",
                           survey_report_of_rule(survey, RULE_GPU_FAULT));
    }
    if (fw->life == FIRMWARE_DEAD) {
        return with_report(crash ? "the firmware has crashed" : "the firmware has stopped", crash);
    }
    return NULL;
}

static const char *awaited_boot_step(const struct firmware *fw)
{
    if (fw->rtkit.next_map_group == 0) {
        return "the reply to its greeting";
    }
    if (!fw->rtkit.powered_on) {
        return "the reply to its endpoint map";
    }
    return rtkit_endpoint_is_started(fw, ENDPOINT_FIRMWARE) ? "the init message"
                                                            : "its endpoints to be started";
}

static void add_boot_state(const struct survey *survey, GPtrArray *texts)
{
    const struct firmware *fw = survey->fw;
    g_autofree char *standstill = describe_standstill(survey);

    if (standstill) {
        g_ptr_array_add(texts, g_strdup_printf("%s, before it accepted init data", standstill));
    } else if (fw->life == FIRMWARE_RUNNING) {
        g_ptr_array_add(texts, g_strdup_printf("the firmware is starting, and waits for %s",
                                               awaited_boot_step(fw)));
    }
}

/* A driver that has stopped the firmware may have unmapped its cursors. */
static uint64_t read_cursor(struct firmware *fw, struct abi_object object, enum abi_field_id field,
                            uint64_t otherwise)
{
    uint64_t physical;
    return object.address &&
                   mmu_translate_firmware(fw->core, object.address, MMU_READ, &physical) == MMU_OK
               ? fw_peek(fw, object, field)
               : otherwise;
}

static void add_unfetched(const struct survey *survey, const struct channel *channel,
                          const char *name, GPtrArray *texts)
{
    struct firmware *fw = survey->fw;
    const uint64_t end = read_cursor(fw, channel->write_cursor, F_VALUE, channel->position);
    if (end == channel->position) {
        return;
    }
    g_autofree char *standstill = describe_standstill(survey);
    const char *otherwise = mailbox_has_message(fw->mailbox)
                                ? "the firmware has yet to read its mailbox"
                                : "its doorbell has not been rung since";
    g_ptr_array_add(texts, g_strdup_printf("the host has filled the %s from entry %" PRIu32
                                           " up to %" PRIu64 ", but %s",
                                           name, channel->position, end,
                                           standstill ? standstill : otherwise));
}

static void add_unannounced(const struct survey *survey, const struct lane *lane, GPtrArray *texts)
{
    const uint64_t end =
        read_cursor(survey->fw, lane->index_block, F_WRITE_CURSOR, lane->fetch_position);
    if (!lane->forgotten && end != lane->fetch_position) {
        g_ptr_array_add(texts, g_strdup_printf("the host has filled the lane at 0x%" PRIx64
                                               " from entry %" PRIu32 " up to %" PRIu64
                                               ", but no channel slot has announced that",
                                               lane->record, lane->fetch_position, end));
    }
}

static void add_unread_events(struct firmware *fw, GPtrArray *texts)
{
    const struct abi_object cursors = fw_boot_object(fw, ABI_EVENT_CURSORS);
    const uint64_t read = fw_peek(fw, cursors, F_READ_CURSOR);
    const uint64_t written = fw_peek(fw, cursors, F_WRITE_CURSOR);
    if (read != written) {
        g_ptr_array_add(texts, g_strdup_printf("the host has not read the event ring from entry "
                                               "%" PRIu64 " up to %" PRIu64,
                                               read, written));
    }
}

void list_handovers(const struct survey *survey, GPtrArray *texts)
{
    struct firmware *fw = survey->fw;
    if (!fw->ready) {
        add_boot_state(survey, texts);
        return;
    }
    for (unsigned i = 0; i < WORK_CHANNEL_COUNT; i++) {
        g_autofree char *name = g_strdup_printf("%s channel of class %u",
                                                engine_name(i % ENGINE_COUNT), i / ENGINE_COUNT);
        add_unfetched(survey, &fw->work_channels[i], name, texts);
    }
    /* An unfetched slot explains a lane that is ahead. */
    for (guint i = 0, slots = texts->len; slots == 0 && i < survey->lanes->len; i++) {
        add_unannounced(survey, survey->lanes->pdata[i], texts);
    }
    add_unfetched(survey, &fw->control_channel, "control ring", texts);
    if (fw_is_running(fw)) {
        add_unread_events(fw, texts);
    }
}
