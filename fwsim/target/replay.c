/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "target/replay.h"

#include <inttypes.h>

#include "abi/asc.h"
#include "abi/rtkit.h"
#include "inspect/message.h"
#include "target/mailbox.h"
#include "target/outputs.h"
#include "util/error.h"

#define BASE_PATIENCE_NS MILLISECONDS(5000)
#define LONGEST_JOB_NS MILLISECONDS(60000)
#define LINGER_US 1000
#define PATIENCE_FACTOR 4 /* on the recorded duration of jobs */
#define BRIDGE_ENABLE BIT(0)

struct replay {
    struct mac *mac;
    const struct chip *chip;
    struct tour *tour;
    struct placement *placement;
    struct mirror *mirror;
    struct pace *pace;
    struct outputs *outputs;
    struct target_result *result;
    struct host_mailbox mailboxes[INSTANCE_COUNT];
    bool awaits_init[INSTANCE_COUNT];

    bool firmware_has_acted; /* in the trace, since the Mac last caught up */
    uint64_t job_time_ns;    /* of the jobs that have ended since then */
    GArray *answers;         /* struct event: the firmware's since then, if they are recorded */
    const char *lag;
    uint64_t jobs_begun;
    bool is_over;
};

bool target_fits(const struct mac *mac, const struct trace_reader *trace, GError **error)
{
    const struct machine_description *machine = &mac->description;
    const struct trace_header *header = trace_header(trace);

    if (machine->chip != header->chip) {
        return FAIL(error, "its chip is T%04" PRIx32 " (%s), and %s is of T%04" PRIx32 " (%s)",
                    machine->chip_id, machine->chip ? machine->chip->name : "unknown",
                    trace_path(trace), tree_chip_id(header->chip), header->chip->name);
    }
    return strcmp(machine->firmware_build, header->firmware_build) == 0 ||
           FAIL(error, "its firmware build is %s, and that of %s is %s", machine->firmware_build,
                trace_path(trace), header->firmware_build);
}

struct trace_header target_trace_header(const struct mac *mac, const struct trace_reader *trace)
{
    const struct trace_header *source = trace_header(trace);
    struct trace_header header = {
        .provenance = mac->description.is_simulated ? TRACE_FROM_MODEL : TRACE_FROM_HARDWARE,
        .chip = source->chip,
        .sees = TRACE_SEES_REGISTERS | TRACE_SEES_MESSAGES | TRACE_SEES_HOST_WRITES |
                (source->sees & (TRACE_SEES_FIRMWARE_WRITES | TRACE_SEES_JOB_READS)),
        .seed = source->seed,
        .board = source->board,
    };
    memcpy(header.board.regions, mac->description.board.regions, sizeof(header.board.regions));
    g_strlcpy(header.firmware_build, source->firmware_build, sizeof(header.firmware_build));
    return header;
}

static bool has_crashed(const struct replay *replay)
{
    return replay->mailboxes[INSTANCE_PRIMARY].crashed ||
           replay->mailboxes[INSTANCE_SECONDARY].crashed;
}

static void give_up(struct replay *replay, const char *reason)
{
    const char *cause = has_crashed(replay)            ? "the firmware crashed"
                        : pace_saw_fault(replay->pace) ? "the GPU reported a fault"
                                                       : "the firmware fell behind";
    if (!replay->is_over) {
        g_snprintf(replay->result->setback, sizeof(replay->result->setback),
                   "%s before event %" PRIu64 ": %s", cause, replay->tour->number, reason);
    }
    replay->is_over = true;
}

static void drain_mailboxes(struct replay *replay)
{
    for (enum instance i = 0; i < INSTANCE_COUNT; i++) {
        host_mailbox_drain(&replay->mailboxes[i]);
    }
}

static bool stops_lagging(void *context)
{
    struct replay *replay = context;
    replay->lag = pace_find_lag(replay->pace);
    if (replay->lag) {
        drain_mailboxes(replay);
    }
    return !replay->lag || has_crashed(replay);
}

/* Where the trace's firmware stored, the recording gets what the Mac has. */
static void record_answers(struct replay *replay)
{
    for (guint i = 0; i < replay->answers->len; i++) {
        struct event event = g_array_index(replay->answers, struct event, i);
        uint8_t bytes[FWSIM_PAGE_SIZE];
        if (event.kind == EVENT_FIRMWARE_WRITE) {
            placement_read(replay->placement, event.memory.address, bytes, event.size);
            event.memory.address = placement_locate(replay->placement, event.memory.address);
        }
        mac_record(replay->mac, event, bytes, event.kind == EVENT_FIRMWARE_WRITE ? event.size : 0);
    }
    g_array_set_size(replay->answers, 0);
}

static void flush(struct replay *replay)
{
    if (!replay->is_over) {
        mirror_flush(replay->mirror, pace_is_idle(replay->pace));
    }
}

/* The trace's host may have acted on anything that its firmware had done. */
static void catch_up(struct replay *replay, bool read_all_ended)
{
    if (replay->is_over || (!replay->firmware_has_acted && !read_all_ended)) {
        return;
    }
    flush(replay);
    mac_await(replay->mac, stops_lagging, replay,
              BASE_PATIENCE_NS + PATIENCE_FACTOR * MIN(replay->job_time_ns, LONGEST_JOB_NS));
    if (replay->lag) {
        give_up(replay, replay->lag);
        return;
    }
    outputs_read(replay->outputs, read_all_ended);
    record_answers(replay);
    /* Last, and at a later time, so that a recording has each after its cause. */
    mac_barrier(replay->mac);
    pace_release_events(replay->pace);
    drain_mailboxes(replay);
    replay->firmware_has_acted = false;
    replay->job_time_ns = 0;
}

/* False if the replay is over. */
static bool prepare_to_act(struct replay *replay)
{
    catch_up(replay, false);
    flush(replay);
    return !replay->is_over;
}

static void start_instance(struct replay *replay, enum instance instance)
{
    struct host_mailbox *mailbox = &replay->mailboxes[instance];
    if (!mailbox->started && !host_mailbox_start(mailbox)) {
        give_up(replay, "it did not finish RTKit's start-up");
    }
}

static bool has_taken_init_data(void *context)
{
    struct replay *replay = context;
    bool has_taken = true;

    drain_mailboxes(replay);
    for (enum instance i = 0; i < INSTANCE_COUNT; i++) {
        has_taken &= !replay->awaits_init[i] ||
                     (replay->chip->init_reply ? replay->mailboxes[i].took_init_data
                                               : pace_firmware_is_ready(replay->pace));
    }
    return has_taken;
}

static void await_init(struct replay *replay)
{
    bool *awaits = replay->awaits_init;
    if (replay->is_over || (!awaits[INSTANCE_PRIMARY] && !awaits[INSTANCE_SECONDARY])) {
        return;
    }
    replay->result->firmware_ready =
        mac_await(replay->mac, has_taken_init_data, replay, BASE_PATIENCE_NS);
    if (!replay->result->firmware_ready) {
        give_up(replay, "it did not accept the init data");
    }
    awaits[INSTANCE_PRIMARY] = awaits[INSTANCE_SECONDARY] = false;
}

/* A wake-up or a crash may follow the last cursor. The read gives a recording its end. */
static void linger(struct replay *replay)
{
    mac_delay(replay->mac, LINGER_US);
    mac_barrier(replay->mac);
    drain_mailboxes(replay);
    mac_read_register(replay->mac, replay->chip->map.asc.base + ASC_CONTROL, sizeof(uint32_t));
    if (has_crashed(replay)) {
        give_up(replay, "all that was asked of it was done");
    }
}

/* The Mac's firmware is left running, so the host's teardown must not be played at it. */
static void finish(struct replay *replay)
{
    await_init(replay);
    catch_up(replay, false);
    catch_up(replay, true);
    linger(replay);
    replay->is_over = true;
}

static bool is_shutdown(const struct message_view *message)
{
    const uint64_t type = bits_get(RTKIT_TYPE, message->word);
    return message->endpoint == ENDPOINT_MANAGEMENT &&
           (type == RTKIT_SET_POWER || type == RTKIT_HOST_POWER) &&
           (uint8_t)message->word != POWER_ON;
}

static void play_message(struct replay *replay, const struct message_view *message)
{
    const enum instance instance = message->instance;
    const bool is_init = message_is_init(message);

    if (is_shutdown(message)) {
        finish(replay);
    }
    if (message->endpoint < ENDPOINT_FIRMWARE ||
        (instance == INSTANCE_SECONDARY && !chip_has_secondary(replay->chip)) ||
        !prepare_to_act(replay)) {
        return;
    }
    /* A snapshot starts with the init data, and has no start-up. */
    start_instance(replay, INSTANCE_PRIMARY);
    if (instance == INSTANCE_SECONDARY || (is_init && chip_has_secondary(replay->chip))) {
        start_instance(replay, INSTANCE_SECONDARY);
    }
    if (is_init) {
        pace_attach(replay->pace, instance, replay->tour->roots[instance]);
        replay->awaits_init[instance] = true;
    } else {
        await_init(replay);
    }
    if (!replay->is_over && !host_mailbox_send(&replay->mailboxes[instance],
                                               (uint8_t)message->endpoint, message->word)) {
        give_up(replay, "it takes no more messages");
    }
}

static void play_control_write(struct replay *replay, enum instance instance, uint64_t value)
{
    if (!(value & ASC_CONTROL_RUN)) {
        if (replay->mailboxes[instance].started) {
            finish(replay);
        }
    } else if (prepare_to_act(replay)) {
        start_instance(replay, instance);
    }
}

/* Only registers whose meaning is known are touched, whatever the trace holds. */
static void play_register_write(struct replay *replay, const struct event *event)
{
    const struct chip *chip = replay->chip;
    const uint64_t address = event->access.address;
    const uint64_t offset = address - chip->map.sgx.base;
    const unsigned size =
        event->access.size == sizeof(uint64_t) ? sizeof(uint64_t) : sizeof(uint32_t);
    const bool is_bridge = offset == chip->sgx.bus_bridges[0] || offset == chip->sgx.bus_bridges[1];
    const bool is_cursor = chip_has_cursor_at(chip, address) && address % size == 0;
    struct mac *mac = replay->mac;

    if (address == chip->map.asc.base + ASC_CONTROL) {
        play_control_write(replay, INSTANCE_PRIMARY, event->access.value);
    } else if (chip_has_secondary(chip) && address == chip->map.secondary_asc.base + ASC_CONTROL) {
        play_control_write(replay, INSTANCE_SECONDARY, event->access.value);
    } else if (is_bridge && prepare_to_act(replay)) {
        mac_write_register(mac, address, sizeof(uint32_t),
                           mac_read_register(mac, address, sizeof(uint32_t)) |
                               (event->access.value & BRIDGE_ENABLE));
    } else if (offset == chip->sgx.start_setting && prepare_to_act(replay)) {
        mac_write_register(mac, address, sizeof(uint32_t), (uint32_t)event->access.value);
    } else if (is_cursor && !mirror_has_claimed(replay->mirror, address) &&
               prepare_to_act(replay)) {
        mac_write_register(mac, address, size, event->access.value);
    }
}

static void compare_identity(struct replay *replay, const struct event *event)
{
    const uint64_t address = event->access.address;
    for (enum identity_register i = 0; i < IDENTITY_REGISTER_COUNT; i++) {
        const uint32_t offset = replay->chip->sgx.identity[i];
        if (!offset || address != replay->chip->map.sgx.base + offset) {
            continue;
        }
        const uint64_t value = mac_read_register(replay->mac, address, sizeof(uint32_t));
        if (value != (uint32_t)event->access.value) {
            g_snprintf(replay->result->identity, sizeof(replay->result->identity),
                       "register 0x%" PRIx64 " reads 0x%" PRIx64 ", and in the trace 0x%" PRIx32,
                       address, value, (uint32_t)event->access.value);
        }
    }
}

static void note_answer(struct replay *replay)
{
    replay->firmware_has_acted = true;
    if (replay->mac->recorder) {
        g_array_append_val(replay->answers, replay->tour->event);
    }
}

static void play_event(struct replay *replay)
{
    struct tour *tour = replay->tour;
    const struct event *event = &tour->event;
    struct message_view message;
    uint64_t physical;

    if (event_is_host_store(event)) {
        catch_up(replay, outputs_are_at_risk(replay->outputs));
        mirror_host_will_store(replay->mirror, event->memory.address);
    } else if (trace_event_stores(event, &physical)) {
        mirror_device_will_store(replay->mirror, physical, tour_bytes(tour), tour->bytes.size);
    } else if (event->kind == EVENT_REGISTER_WRITE) {
        play_register_write(replay, event);
    } else if (event->kind == EVENT_REGISTER_READ) {
        compare_identity(replay, event);
    } else if (message_of_event(event, &message) && message.to_firmware) {
        play_message(replay, &message);
    } else if (event->kind == EVENT_RESET && replay->mailboxes[INSTANCE_PRIMARY].started) {
        finish(replay);
    }

    if (event->kind == EVENT_FIRMWARE_WRITE) {
        pace_firmware_will_store(replay->pace, event->memory.address, event->size);
    }
    if (event->kind == EVENT_FIRMWARE_WRITE || event->kind == EVENT_BOOT_STEP ||
        event->kind == EVENT_HEAP) {
        note_answer(replay);
    }
    for (guint i = 0; i < tour->published->len; i++) {
        pace_note_publication(replay->pace, &g_array_index(tour->published, struct publication, i));
    }
    replay->jobs_begun += event->kind == EVENT_JOB_BEGIN;
    replay->job_time_ns +=
        event->kind == EVENT_JOB_END ? MIN(event->end.duration_ns, LONGEST_JOB_NS) : 0;
    outputs_note_event(replay->outputs);
}

/* Also finds a damaged file before the Mac is touched. */
static bool survey(struct trace_reader *trace, uint64_t *job_count, struct overwrites *overwrites,
                   GError **error)
{
    g_autoptr(Tour) tour = tour_new(trace, true);
    while (tour_next(tour)) {
        *job_count += tour->event.kind == EVENT_JOB_BEGIN;
        overwrites_note_event(overwrites, tour);
    }
    return tour_check(tour, error);
}

static uint64_t jobs_judged(const struct target_result *result)
{
    return result->jobs_same + result->jobs_differ + result->jobs_not_compared;
}

static void play(struct replay *replay, uint64_t job_count, target_progress_fn *progress)
{
    struct target_result *result = replay->result;
    for (uint64_t judged = 0; !replay->is_over && !mac_has_failed(replay->mac);) {
        if ((job_count > 0 && judged == job_count) || !tour_next(replay->tour)) {
            finish(replay);
            break;
        }
        play_event(replay);
        if (judged != jobs_judged(result)) {
            progress(result);
        }
        judged = jobs_judged(result);
    }
}

bool target_replay(struct mac *mac, struct trace_reader *trace, target_progress_fn *progress,
                   struct target_result *result, GError **error)
{
    g_autoptr(Overwrites) overwrites = overwrites_new();
    uint64_t job_count = 0;
    *result = (struct target_result){0};
    if (!survey(trace, &job_count, overwrites, error)) {
        return false;
    }

    g_autoptr(Tour) tour = tour_new(trace, true);
    const struct core *recorded = trace_image_core(tour->image);
    g_autoptr(GArray) answers = g_array_new(FALSE, FALSE, sizeof(struct event));
    struct replay replay = {
        .mac = mac,
        .chip = tour->chip,
        .tour = tour,
        .placement = placement_new(mac, recorded),
        .result = result,
        .mailboxes = {{mac, .instance = INSTANCE_PRIMARY}, {mac, .instance = INSTANCE_SECONDARY}},
        .answers = answers,
    };
    replay.mirror = mirror_new(mac, replay.placement, recorded);
    replay.pace = pace_new(tour->image, replay.placement, replay.mirror);
    replay.outputs = outputs_new(tour, mac, replay.placement, replay.pace, overwrites, result);

    mac_prepare(mac);
    play(&replay, job_count, progress);
    outputs_free(replay.outputs);
    pace_free(replay.pace);
    mirror_free(replay.mirror);
    placement_free(replay.placement);

    result->jobs_unfinished += job_count - replay.jobs_begun;
    result->cut_short = !result->setback[0] && replay.jobs_begun < job_count;
    return tour_check(tour, error) &&
           (!mac_has_failed(mac) || FAIL(error, "%s", mac->client.error->message));
}
