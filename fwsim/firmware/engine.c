/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs one Work on an engine. */
#include "firmware/state.h"

/* The unit of internal timestamps is unknown on the M4; this is the A18 Pro's 24 MHz. */
#define TICKS_PER_MICROSECOND 24

/* Ten times the reference's longest. */
#define SEQUENCE_LIMIT 0x2000

static uint64_t engine_bit(const struct engine_state *engine)
{
    return BIT(engine - engine->fw->engines);
}

void engine_halt_on_fault(struct firmware *fw, uint64_t context, uint64_t address)
{
    fw->halted = true;
    soc_latch_fault(fw->soc, context, address);
    if (chip_has(fw->chip, ABI_EVENT)) {
        events_post(fw, ABI_EVENT, fw->chip->fault_event, NULL, 0);
    } else {
        fw_crash(fw, "the GPU faulted in context %" PRIu64, context);
    }
}

static bool start_job(struct firmware *fw, struct item *work, uint64_t head_start_ns)
{
    struct live_job live = {
        .number = work->number,
        .context = fw_get(fw, work->object, F_CONTEXT),
        .work = work->object.address,
        .hard_faults = fw->hard_faults && !work->meddling.drops_stores,
        .head_start_ns = head_start_ns,
        .meddling = work->meddling,
    };
    if (!parameters_read(fw, work, &live)) {
        return false;
    }
    work->job = job_start(fw->jobs, &live);
    if (work->opcode->engine == ENGINE_TILER && !heap_attach(fw)) {
        return false;
    }
    unexplained_apply(fw, job_unexplained_writes(work->job), ANCHOR_JOB_START, work);
    return true;
}

static bool start_engine(struct engine_state *engine, const struct opcode *opcode)
{
    struct firmware *fw = engine->fw;
    struct item *work = engine->work;

    if (opcode->engine != work->opcode->engine || engine->started) {
        fw_crash(fw, "job %" PRIu64 " starts the %s engine, which is not its own or has run",
                 work->number, engine_name(opcode->engine));
        return false;
    }
    engine->started = true;
    engine->begin_ns = fw->core->now_ns;
    work->held_by_fault = work->meddling.hangs ? work->held_by_fault : NULL;
    fw->soc->busy_engines |= engine_bit(engine);
    if (fw_has(fw, work->object.type, F_POOL)) {
        fw_follow(fw, fw_follow(fw, work->object, F_POOL), F_USE_COUNT);
    }
    if (opcode->engine != ENGINE_FRAGMENT) {
        /* A match covers both stages, and the Work that is shading may yet write their inputs. */
        engine->job_deferred = work->early && job_runner_replays(fw->jobs);
        return engine->job_deferred || start_job(fw, work, 0);
    }
    if (!work->job) {
        core_report(
            fw->core, RULE_FRAGMENT_BEFORE_TILER, place_of_job(work->number, work->object.address),
            "the fragment Work of job %" PRIu64 " starts, but no tiler Work has finished its scene",
            work->number);
    }
    return true;
}

static void end_job(struct firmware *fw, struct item *work, enum job_state state)
{
    unexplained_apply(fw, job_unexplained_writes(work->job), ANCHOR_JOB_END, work);
    job_announce_end(work->job);
    work->source = job_source(work->job);
    g_clear_pointer(&work->job, job_free);

    if (state == JOB_STATE_FAULTED) {
        engine_halt_on_fault(fw, fw_get(fw, work->object, F_CONTEXT), 0);
    } else if (state == JOB_STATE_DONE && work->heap) {
        work->heap->in_use = false;
    }
}

static bool park(struct engine_state *engine)
{
    engine->parked = true;
    return false;
}

void engine_resume(struct engine_state *engine)
{
    if (engine->parked) {
        engine->parked = false;
        fw_arm(engine->fw, &engine->timer, 0);
    }
}

/* True once the job has left the engine, unharmed. */
static bool advance_job(struct engine_state *engine)
{
    struct firmware *fw = engine->fw;
    struct item *work = engine->work;
    uint64_t delay_ns = 0;
    const enum job_state state = job_advance(work->job, &delay_ns);

    /* An early Work waits for the pages, and the engine, of the one before it. */
    if (state == JOB_STATE_HEAP_FULL && (work->early || !heap_make_room(fw))) {
        return park(engine);
    }
    if (state == JOB_STATE_BUSY || state == JOB_STATE_HEAP_FULL) {
        fw_arm(fw, &engine->timer, delay_ns);
    } else if (state == JOB_STATE_TILED) {
        work->fragment->job = g_steal_pointer(&work->job);
        work->fragment->heap = work->heap;
    } else {
        end_job(fw, work, state);
    }
    return state == JOB_STATE_DONE || state == JOB_STATE_TILED;
}

/* True once the engine is idle. */
static bool await_engine(struct engine_state *engine)
{
    struct firmware *fw = engine->fw;
    struct item *work = engine->work;

    if (engine->job_deferred && !work->early) {
        engine->job_deferred = false;
        if (!start_job(fw, work, fw->core->now_ns - engine->begin_ns)) {
            return false;
        }
    }
    if (work->opcode->engine == ENGINE_TILER && !work->early && heap_feign_shortage(fw)) {
        return park(engine);
    }
    if (work->job && !advance_job(engine)) {
        return false;
    }
    if (work->early) {
        return park(engine);
    }
    fw->soc->busy_engines &= ~engine_bit(engine);
    return true;
}

static void write_internal_time(struct firmware *fw, uint64_t destination)
{
    if (destination) {
        fw_set(fw, (struct abi_object){ABI_TIME, destination}, F_VALUE,
               fw->core->now_ns * TICKS_PER_MICROSECOND / MICROSECONDS(1));
    }
}

static void note_time(struct engine_state *engine, struct abi_object operation, uint64_t *time_ns)
{
    struct firmware *fw = engine->fw;
    const uint64_t destination = fw_get(fw, fw_follow(fw, operation, F_INTERNAL_TIME), F_VALUE);

    *time_ns = fw->core->now_ns;
    engine->work->user_times = fw_follow(fw, operation, F_USER_TIMES);
    write_internal_time(fw, destination);
}

static void write_lane_stamp(struct engine_state *engine, struct abi_object operation)
{
    struct firmware *fw = engine->fw;
    const struct abi_object stamp = fw_follow(fw, operation, F_LANE_STAMP);

    engine->work->lane_stamp = stamp.address;
    engine->work->stamp_value = (uint32_t)fw_get(fw, operation, F_STAMP_VALUE);
    fw_set(fw, stamp, F_VALUE, engine->work->stamp_value);
}

static void follow_render(struct firmware *fw, const struct item *ended)
{
    struct engine_state *tiler = &fw->engines[ENGINE_TILER];

    fw->last_render_stamp = ended->lane_stamp;
    fw->last_render_end_ns = fw->core->now_ns;
    if (tiler->work && tiler->work->early) {
        tiler->work->early = false;
        tiler->work->heap->in_use = true;
        engine_resume(tiler);
    }
}

static void end_work(struct engine_state *engine)
{
    struct firmware *fw = engine->fw;

    if (engine->work->job || engine->job_deferred || !engine->started) {
        fw_crash(fw, "the microsequence of job %" PRIu64 " ends before its engine has run",
                 engine->work->number);
        return;
    }
    struct item *work = g_steal_pointer(&engine->work);
    fw->core->stats.engine_works[work->opcode->engine]++;
    fw->core->stats.engine_busy_ns[work->opcode->engine] += fw->core->now_ns - engine->begin_ns;
    if (work->fragment) {
        work->fragment->claimed = false;
    } else if (work->opcode->engine == ENGINE_FRAGMENT) {
        follow_render(fw, work);
    }
    work->lane->running = false;
    lane_update(fw, work->lane);
    fw_show_item(fw, MOMENT_WORK_ENDED, work);
    completion_queue(fw, work);
    schedule(fw);
}

/* False if the sequence cannot go on, for now or for good. */
static bool run_operation(struct engine_state *engine, const struct opcode *opcode)
{
    const struct abi_object operation = {opcode->type, engine->next_operation};

    switch (opcode->action) {
    case ACTION_START_ENGINE:
        return start_engine(engine, opcode);
    case ACTION_NOTE_START_TIME:
        note_time(engine, operation, &engine->work->start_ns);
        return true;
    case ACTION_WAIT_FOR_ENGINE:
        return !engine->started || await_engine(engine);
    case ACTION_NOTE_END_TIME:
        note_time(engine, operation, &engine->work->end_ns);
        return true;
    case ACTION_FINISH:
        write_lane_stamp(engine, operation);
        return true;
    default:
        end_work(engine);
        return false;
    }
}

static void run_microsequence(struct engine_state *engine)
{
    struct firmware *fw = engine->fw;

    while (fw_is_running(fw)) {
        const uint64_t address = engine->next_operation;
        const uint64_t word = fw_get(fw, (struct abi_object){ABI_OP, address}, F_TYPE);
        const struct opcode *opcode =
            opcode_recall(&fw->operations, &fw->chip->operations, (uint32_t)word);
        const uint64_t size = fw->structs[opcode ? opcode->type : ABI_OP].size;

        if (size > engine->sequence_end - address) {
            fw_crash(fw, "the microsequence of job %" PRIu64 " runs past its end, 0x%" PRIx64,
                     engine->work->number, engine->sequence_end);
        } else if (!opcode) {
            fw_crash(fw,
                     "the microsequence of job %" PRIu64 " has the unknown operation 0x%08" PRIx64
                     " at 0x%" PRIx64,
                     engine->work->number, word, address);
        } else if (run_operation(engine, opcode)) {
            engine->next_operation += size;
        } else {
            return;
        }
    }
}

/* For a Work with no microsequence, which holds its timestamps' destinations itself. */
static void run_fixed_sequence(struct engine_state *engine)
{
    struct firmware *fw = engine->fw;
    struct item *work = engine->work;
    const struct abi_object internal_times = fw_element(fw, work->object, F_INTERNAL_TIME, 0);

    if (!engine->started) {
        if (!start_engine(engine, work->opcode)) {
            return;
        }
        work->start_ns = fw->core->now_ns;
        work->user_times = fw_element(fw, work->object, F_USER_TIMES, 0);
        write_internal_time(fw, fw_get(fw, internal_times, F_START));
    }
    if (fw_is_running(fw) && await_engine(engine)) {
        work->end_ns = fw->core->now_ns;
        write_internal_time(fw, fw_get(fw, internal_times, F_END));
        end_work(engine);
    }
}

void engine_continue(void *opaque)
{
    struct engine_state *engine = opaque;
    (chip_has(engine->fw->chip, ABI_MICROSEQUENCE) ? run_microsequence
                                                   : run_fixed_sequence)(engine);
}

static void open_microsequence(struct engine_state *engine)
{
    struct firmware *fw = engine->fw;
    struct item *work = engine->work;
    const uint64_t size = fw_get(fw, work->object, F_MICROSEQUENCE_SIZE);

    engine->next_operation = fw_follow(fw, work->object, F_MICROSEQUENCE).address;
    engine->sequence_end = engine->next_operation + MIN(size, SEQUENCE_LIMIT);
    work->notifier = fw_follow(fw, work->object, F_NOTIFIER);
    fw_set(fw, work->notifier, F_LINKED, 1);
}

void engine_begin(struct engine_state *engine, struct item *work)
{
    struct firmware *fw = engine->fw;

    fw_show_item(fw, MOMENT_WORK_STARTS, work);
    engine->work = work;
    engine->started = false;
    engine->begin_ns = fw->core->now_ns;
    if (chip_has(fw->chip, ABI_MICROSEQUENCE)) {
        open_microsequence(engine);
    }
    /* At once, which saves the host a timer. Works are finite, so fwsim_run() still ends. */
    if (fw_is_running(fw)) {
        timer_arm_at(fw->core, &engine->timer, MAX(work->not_before_ns, fw->core->now_ns));
    }
}
