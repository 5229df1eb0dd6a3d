/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The firmware's life, and the messages that drive it. */
#include "firmware/state.h"

#include "core/chance.h"

void fw_arm(struct firmware *fw, struct timer *timer, uint64_t delay_ns)
{
    if (fw_is_running(fw)) {
        timer_arm(fw->core, timer, delay_ns);
    }
}

void fw_arm_boot(struct firmware *fw, enum firmware_timer timer, uint64_t usual_ns)
{
    fw_arm(fw, &fw->timers[timer], chance_time(fw->core, usual_ns, CHANCE_BOOT, timer));
}

void fw_stop(struct firmware *fw)
{
    fw->life = FIRMWARE_DEAD;
    for (unsigned i = 0; i < TIMER_COUNT; i++) {
        timer_cancel(&fw->timers[i]);
    }
    for (unsigned i = 0; i < ENGINE_COUNT; i++) {
        timer_cancel(&fw->engines[i].timer);
    }
}

static bool handle_gpu_message(struct firmware *fw, struct message message)
{
    const uint64_t type = bits_get(GPU_MESSAGE_TYPE, message.word);

    if (message.endpoint == ENDPOINT_FIRMWARE && type == GPU_MESSAGE_INIT) {
        boot_take_init_message(fw, message.word);
        return true;
    }
    return doorbell_take(fw, message);
}

static void handle_message(struct firmware *fw, struct message message)
{
    if (message.endpoint == ENDPOINT_MANAGEMENT || message.endpoint == ENDPOINT_CRASH_LOG) {
        rtkit_handle(fw, message);
    } else if (!rtkit_endpoint_is_started(fw, message.endpoint)) {
        core_report(fw->core, RULE_ENDPOINT_NOT_STARTED, NOWHERE,
                    "message 0x%016" PRIx64 " went to endpoint 0x%x, which was never started",
                    message.word, message.endpoint);
    } else if (!handle_gpu_message(fw, message)) {
        core_report(fw->core, RULE_UNKNOWN_MESSAGE, NOWHERE,
                    "message 0x%016" PRIx64 " for endpoint 0x%x has no known meaning", message.word,
                    message.endpoint);
    }
}

static bool can_take_message(const struct firmware *fw)
{
    const struct mailbox *mailbox = fw->mailbox;
    const bool occupied =
        timer_is_armed(&fw->timers[TIMER_START]) || timer_is_armed(&fw->timers[TIMER_INIT]);

    return !fw_cue(fw, (struct cue){.kind = CUE_MESSAGES}) && fw_is_running(fw) && !occupied &&
           mailbox_has_message(mailbox) && mailbox_room(mailbox) >= ROOM_FOR_REPLIES;
}

static void take_messages(void *opaque)
{
    struct firmware *fw = opaque;
    while (can_take_message(fw)) {
        handle_message(fw, mailbox_receive(fw->mailbox));
    }
}

void fw_look_at_mailbox(void *opaque)
{
    struct firmware *fw = opaque;
    if (can_take_message(fw)) {
        fw_arm(fw, &fw->timers[TIMER_MESSAGES],
               chance_time(fw->core, fw->chip->timing.message, CHANCE_MESSAGE,
                           fw->mailbox->to_firmware.read));
    }
}

static void wake_from_start(void *fw)
{
    rtkit_start(fw);
    fw_look_at_mailbox(fw);
}

static void wake_from_init(void *fw)
{
    boot_read_init_data(fw);
    fw_look_at_mailbox(fw);
}

static void on_start(void *opaque)
{
    struct firmware *fw = opaque;
    if (fw->life == FIRMWARE_COLD) {
        fw->life = FIRMWARE_RUNNING;
        fw_arm_boot(fw, TIMER_START, fw->chip->timing.start);
    }
}

static void on_stop(void *fw)
{
    fw_stop(fw);
}

void firmware_watch(struct firmware *fw, struct firmware_watcher watcher)
{
    fw->watcher = watcher;
}

void firmware_sabotage(struct firmware *fw, struct firmware_saboteur saboteur)
{
    fw->saboteur = saboteur;
}

struct coprocessor firmware_as_coprocessor(struct firmware *fw, enum instance instance)
{
    return (struct coprocessor){instance == INSTANCE_PRIMARY ? fw : fw->secondary, on_start,
                                on_stop, fw_look_at_mailbox};
}

static void index_fields(struct firmware *fw)
{
    for (enum abi_type type = 0; type < ABI_TYPE_COUNT; type++) {
        for (enum abi_field_id id = 0; id < fw->structs[type].field_count; id++) {
            if (abi_has_field(fw->structs, type, id)) {
                fw->fields[type][id] = abi_field(fw->structs, type, id);
            }
        }
    }
}

static struct firmware *new_instance(struct core *core, struct soc *soc, enum instance instance)
{
    static void (*const handlers[TIMER_COUNT])(void *fw) = {
        [TIMER_START] = wake_from_start,
        [TIMER_MESSAGES] = take_messages,
        [TIMER_POWER_ON] = rtkit_report_power_on,
        [TIMER_INIT] = wake_from_init,
        [TIMER_COMPLETION] = completion_run,
        [TIMER_EVENTS] = events_flush,
        [TIMER_HELD_RENDER] = scheduler_report_held_renders,
    };

    struct firmware *fw = g_new0(struct firmware, 1);
    fw->core = core;
    fw->soc = soc;
    fw->chip = core->chip;
    fw->structs = core->chip->structs;
    fw->tlb = core->tlb;
    fw->instance = instance;
    fw->space = MMU_FIRMWARE_SPACE + instance;
    fw->mailbox = &soc->ascs[instance].mailbox;
    for (unsigned i = 0; i < TIMER_COUNT; i++) {
        timer_add(core, &fw->timers[i], handlers[i], fw);
    }
    for (unsigned i = 0; i < ENGINE_COUNT; i++) {
        fw->engines[i].fw = fw;
        timer_add(core, &fw->engines[i].timer, engine_continue, &fw->engines[i]);
    }
    index_fields(fw);
    lanes_init(fw);
    return fw;
}

struct firmware *firmware_new(struct core *core, struct soc *soc, struct job_runner *jobs,
                              const GArray *boot_writes)
{
    struct firmware *fw = new_instance(core, soc, INSTANCE_PRIMARY);
    fw->jobs = jobs;
    fw->boot_writes = boot_writes;
    if (chip_has_secondary(core->chip)) {
        fw->secondary = new_instance(core, soc, INSTANCE_SECONDARY);
    }
    return fw;
}

static void free_instance(struct firmware *fw)
{
    fw_stop(fw);
    for (unsigned i = 0; i < ENGINE_COUNT; i++) {
        g_clear_pointer(&fw->engines[i].work, item_destroy);
    }
    items_destroy(&fw->completing);
    g_queue_clear_full(&fw->events.held, g_free);
    lanes_clear(fw);
    g_free(fw);
}

void firmware_free(struct firmware *fw)
{
    g_clear_pointer(&fw->secondary, free_instance);
    free_instance(fw);
}
