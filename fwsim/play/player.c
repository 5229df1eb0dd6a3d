/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "play/state.h"

#include "abi/asc.h"
#include "util/error.h"

enum {
    EVENTS_PER_PROGRESS = 1024
};

static void observe_model(void *opaque, const struct event *event)
{
    struct player *player = opaque;

    if (player->recorder.event) {
        player->recorder.event(player->recorder.opaque, event);
    }
    if (event->kind == EVENT_FIRMWARE_WRITE) {
        writes_take_made(player, event);
    } else {
        signals_take_made(player, event);
        jobs_take_made(player, event);
    }
}

static void pass_report(void *opaque, const struct fwsim_report *report)
{
    struct player *player = opaque;

    player->result->stopped_by_report |= report->severity == FWSIM_FATAL;
    if (player->options->report) {
        player->options->report(player->options->opaque, report);
    }
}

static void announce_act(const struct player *player, const struct event *event)
{
    if (player->options->host_acts) {
        player->options->host_acts(player->options->opaque, player->host.sim, event);
    }
}

static void store_for_host(struct player *player, const struct event *event,
                           struct trace_extent bytes)
{
    announce_act(player, event);
    writes_store_for_host(player, event, bytes);
}

static bool is_host_act(const struct event *event)
{
    return event->kind == EVENT_REGISTER_READ || event->kind == EVENT_REGISTER_WRITE ||
           event->kind == EVENT_TLB_INVALIDATION || event->kind == EVENT_CACHE_CLEAN ||
           event->kind == EVENT_RESET || event->kind == EVENT_FAULT_ARMED;
}

/*
 * A recorder finds the host's stores when something is about to depend on them, which is after the
 * register write or in the midst of the firmware's turn that does. They were there before it.
 */
static void apply_stores_found_late(struct player *player)
{
    if (player->place.event < player->applied_until) {
        return;
    }
    g_autoptr(TraceCursor) scout = trace_cursor_copy(player->cursor);
    struct event event;
    struct trace_extent bytes;
    uint64_t count = 0;
    bool has_stores = false;

    for (uint64_t seen = 1; trace_next(scout, &event, &bytes) &&
                            event.time_ns == player->place.time_ns && !is_host_act(&event);
         seen++) {
        const bool is_store = event_is_host_store(&event);
        has_stores |= is_store;
        count = is_store || event.kind == EVENT_PAGE_CONTENT ? count : seen;
    }
    player->applied_until = player->place.event + count;
    if (!has_stores) {
        return;
    }
    g_autoptr(TraceCursor) stores = trace_cursor_copy(player->cursor);
    while (count-- > 0 && trace_next(stores, &event, &bytes)) {
        if (event_is_host_store(&event)) {
            store_for_host(player, &event, bytes);
        }
    }
}

static void settle(struct player *player)
{
    signals_settle(player);
    writes_settle(player);
    jobs_settle(player);
}

static void arm_fault(struct player *player, const struct event *event)
{
    g_autofree char *spec = g_strndup(event->size ? (const char *)event->data : "", event->size);
    struct fwsim_error refusal;

    if (!fwsim_inject(player->host.sim, spec, &refusal) && !player->error) {
        error_set(&player->error, "%s: %s", trace_path(player->trace), refusal.message);
    }
}

static void play_act(struct player *player, const struct event *event)
{
    struct fwsim *sim = player->host.sim;

    clock_catch_up(player, false);
    apply_stores_found_late(player);
    switch (event->kind) {
    case EVENT_REGISTER_READ:
        registers_take_read(player, event);
        break;
    case EVENT_REGISTER_WRITE:
        announce_act(player, event);
        fwsim_write(sim, event->access.address, (unsigned)event->access.size, event->access.value);
        break;
    case EVENT_TLB_INVALIDATION:
        if (event->tlbi.kind <= FWSIM_TLBI_RVAALE1OS) {
            fwsim_invalidate_tlb(sim, (enum fwsim_tlbi)event->tlbi.kind, event->tlbi.operand);
        }
        break;
    case EVENT_CACHE_CLEAN:
        fwsim_clean_cache(sim, event->clean.address, event->clean.size);
        break;
    case EVENT_FAULT_ARMED:
        arm_fault(player, event);
        break;
    default:
        announce_act(player, event);
        settle(player);
        fwsim_reset(sim);
    }
}

static void take_answer(struct player *player, const struct event *event, struct trace_extent bytes)
{
    struct message_view message;
    if (message_of_event(event, &message) && message.to_firmware) {
        if (message_is_init(&message) && message.instance == INSTANCE_PRIMARY) {
            player->root = (struct abi_object){ABI_ROOT, message_init_address(&message)};
        }
        if (!(player->sees & TRACE_SEES_REGISTERS)) {
            clock_catch_up(player, false);
            live_boot_send(player, &message);
        }
        return;
    }
    clock_catch_up(player, false);
    apply_stores_found_late(player);
    clock_catch_up(player, true);
    if (event->kind == EVENT_FIRMWARE_WRITE && event->size > 0) {
        writes_take_recorded(player, event->stored.address, event->data, event->size);
    } else {
        signals_take_recorded(player, event);
        jobs_take_recorded(player, event, bytes);
    }
}

static void play_event(struct player *player, const struct event *event, struct trace_extent bytes)
{
    if (event_is_host_store(event)) {
        if (player->place.event > player->applied_until) {
            clock_catch_up(player, false);
            store_for_host(player, event, bytes);
        }
    } else if (is_host_act(event)) {
        play_act(player, event);
    } else if (event->kind != EVENT_PAGE_CONTENT) {
        take_answer(player, event, bytes);
    }
    trace_image_apply(player->truth, event, bytes);
    trace_image_trim(player->truth);
    trace_image_trim(player->memory);
}

static bool is_idle(struct player *player, G_GNUC_UNUSED const void *context)
{
    return fwsim_stats(player->host.sim).jobs_unfinished == 0;
}

static void play_events(struct player *player)
{
    const struct play_options *options = player->options;
    struct event event;
    struct trace_extent bytes;
    bool ends_with_job = false;

    while (!player->error && !player->result->stopped_by_report &&
           trace_next(player->cursor, &event, &bytes)) {
        player->place = (struct answer_place){player->place.event + 1, event.time_ns, 0};
        play_event(player, &event, bytes);
        ends_with_job = event.kind == EVENT_JOB_END;
        if (options->progress && player->place.event % EVENTS_PER_PROGRESS == 0) {
            options->progress(options->opaque, trace_cursor_progress(player->cursor));
        }
    }
    /* A snapshot ends at a kick. */
    if (!(player->sees & SEES_JOBS)) {
        clock_await_job(player, is_idle, NULL);
    }
    /* After a fatal report, what is open is no difference: the rest of the trace was not read. */
    if (!player->result->stopped_by_report) {
        settle(player);
    }
    /* An extract ends so, before the firmware has told the host. */
    if (ends_with_job) {
        clock_await(player, is_idle, NULL);
    }
}

static bool start_model(struct player *player, GError **error)
{
    const struct trace_header *header = trace_header(player->trace);
    struct fwsim_config config = player->options->config;

    config.chip = header->chip->id;
    config.board = header->board;
    config.seed = header->seed;
    config.without_recorded_faults = true;
    player->host = (struct host){
        .ram = trace_image_ram(player->memory),
        .opaque = player,
        .report = pass_report,
        .forwards = player->result->forwards,
    };
    if (!host_start(&player->host, &config, error)) {
        g_prefix_error(error, "%s: cannot be played: ", trace_path(player->trace));
        return false;
    }
    player->soc = fwsim_soc(player->host.sim);
    player->recorder = player->soc->core->observer;
    player->soc->core->observer = (struct observer){player, observe_model};

    player->soc->core->pools_are_unseen = player->by_driver;
    /* The kernel powers the GPU before a driver, and so its recorder, is there. */
    if (player->by_driver) {
        fwsim_write(player->host.sim, header->chip->map.power_state, sizeof(uint32_t), DOMAIN_ON);
    }
    return true;
}

static bool play(struct player *player, GError **error)
{
    if (!start_model(player, error)) {
        return false;
    }
    play_events(player);
    player->soc->core->observer = player->recorder;
    if (player->options->ends) {
        player->options->ends(player->options->opaque, player->host.sim, player->memory);
    }
    fwsim_end(player->host.sim);
    player->result->stats = fwsim_stats(player->host.sim);

    const bool played = (!player->error || FAIL(error, "%s", player->error->message)) &&
                        trace_cursor_check(player->cursor, error) &&
                        trace_image_check(player->memory, error) &&
                        trace_image_check(player->truth, error);
    return host_stop(&player->host, played ? error : NULL) && played;
}

bool trace_can_be_played(struct trace_reader *trace, GError **error)
{
    const uint64_t recorder = trace_header(trace)->recorder;
    return trace_can_be_replayed(trace, error) &&
           (!(recorder & TRACE_BY_DRIVER) || recorder & TRACE_COVERS_BOOT ||
            FAIL(error,
                 "%s: it starts after the boot, which the model needs; record it from the "
                 "module's loading",
                 trace_path(trace)));
}

bool trace_play(struct trace_reader *trace, const struct play_options *options,
                struct play_result *result, GError **error)
{
    const struct trace_header *header = trace_header(trace);

    *result = (struct play_result){.forwards = trace_forwards(header->sees)};
    if (!trace_can_be_played(trace, error)) {
        return false;
    }
    g_autoptr(TraceCursor) cursor = trace_cursor_new(trace);
    g_autoptr(TraceImage) memory = trace_image_new(trace);
    g_autoptr(TraceImage) truth = trace_image_new(trace);
    g_autoptr(GHashTable) times = address_set_new(g_free);
    struct player player = {
        .trace = trace,
        .chip = header->chip,
        .sees = header->sees,
        .by_driver = header->recorder & TRACE_BY_DRIVER,
        .options = options,
        .result = result,
        .score = &result->score,
        .cursor = cursor,
        .memory = memory,
        .truth = truth,
        .writes.times = times,
    };
    const bool played = play(&player, error);
    g_queue_clear_full(&player.signals.made, g_free);
    g_queue_clear_full(&player.signals.promised, g_free);
    g_queue_clear_full(&player.writes.made, g_free);
    g_queue_clear_full(&player.writes.recorded, g_free);
    jobs_clear(&player.jobs);
    g_clear_error(&player.error);
    return played;
}

void play_result_clear(struct play_result *result)
{
    score_clear(&result->score);
}
