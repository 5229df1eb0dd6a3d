/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs one Work's microsequence on an engine. */
#include "firmware/state.h"

/* The unit of internal timestamps is unknown on the M4; this is the A18 Pro's 24 MHz. */
#define TICKS_PER_MICROSECOND 24

/* Bit 0 of a register's number is a flag. */
#define REGISTER_ADDRESS BITS(31, 1)
#define REGISTER_LIST_CONTEXT 0

/* Ten times the reference's longest. */
#define SEQUENCE_LIMIT 0x2000

static uint64_t engine_bit(const struct engine_state *engine)
{
    return BIT(engine - engine->fw->engines);
}

static void halt_on_fault(struct engine_state *engine, uint64_t context, uint64_t address)
{
    struct firmware *fw = engine->fw;
    fw->halted = true;
    soc_latch_fault(fw->soc, context, address);
    events_post_fault(fw);
}

/* The engine fetches its register list itself, through context 0. */
static bool fetch_register_field(struct engine_state *engine, uint64_t entry,
                                 enum abi_field_id field, uint64_t *value)
{
    struct core *core = engine->fw->core;
    const struct abi_field *layout = abi_field(core->chip->structs, ABI_REGISTER_ENTRY, field);
    const uint64_t address = entry + layout->offset;

    *value = 0;
    const enum mmu_result result =
        mmu_gpu_read(core, REGISTER_LIST_CONTEXT, address, value, layout->size);
    if (result != MMU_OK) {
        core_report(core, FWSIM_FINDING, "gpu-fault",
                    "job %" PRIu64 " faults: its register list at 0x%" PRIx64 " is %s in context 0",
                    engine->work->number, address, mmu_result_text(result));
        halt_on_fault(engine, REGISTER_LIST_CONTEXT, address);
    }
    return result == MMU_OK;
}

/* A register that the list leaves out is 0. If it comes twice, the later entry holds. */
static bool read_register(struct engine_state *engine, uint32_t wanted, uint64_t *value)
{
    struct firmware *fw = engine->fw;
    const uint64_t list = fw_get(fw, engine->work->object, F_REGISTERS);
    const uint64_t count = fw_get(fw, engine->work->object, F_REGISTER_COUNT);

    *value = 0;
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t entry = list + i * fw->chip->structs[ABI_REGISTER_ENTRY].size;
        uint64_t number;
        if (!fetch_register_field(engine, entry, F_REGISTER_NUMBER, &number) ||
            ((number & REGISTER_ADDRESS) == wanted &&
             !fetch_register_field(engine, entry, F_VALUE, value))) {
            return false;
        }
    }
    return true;
}

static bool read_compute_parameters(struct engine_state *engine, struct job_parameters *parameters)
{
    struct firmware *fw = engine->fw;
    const struct abi_object work = engine->work->object;

    fw_follow(fw, fw_follow(fw, work, F_POOL), F_USE_COUNT);
    parameters->stream_last_word = fw_get(fw, work, F_STREAM_LAST_WORD);
    parameters->sampler_count = fw_get(fw, work, F_SAMPLER_COUNT);
    parameters->sampler_heap = parameters->sampler_count ? fw_get(fw, work, F_SAMPLER_HEAP) : 0;
    return read_register(engine, fw->chip->compute_stream_register, &parameters->stream);
}

static bool start_job(struct engine_state *engine, const struct opcode *opcode)
{
    struct firmware *fw = engine->fw;
    const struct item *work = engine->work;
    struct live_job live = {
        .number = work->number,
        .context = fw_get(fw, work->object, F_CONTEXT),
        .work = work->object.address,
        .parameters.engine = opcode->engine,
        .hard_faults = fw->hard_faults,
    };

    if (opcode->engine != work->opcode->engine || engine->job) {
        fw_crash(fw, "job %" PRIu64 " starts the %s engine, which is not its own or is busy",
                 work->number, engine_name(opcode->engine));
        return false;
    }
    if ((opcode->engine == ENGINE_COMPUTE && !read_compute_parameters(engine, &live.parameters)) ||
        !fw_is_running(fw)) {
        return false;
    }
    engine->job = job_start(fw->jobs, &live);
    fw->soc->busy_engines |= engine_bit(engine);
    unexplained_apply(fw, job_unexplained_writes(engine->job), ANCHOR_JOB_START, work);
    return true;
}

/* True once the engine is idle. */
static bool await_job(struct engine_state *engine)
{
    struct firmware *fw = engine->fw;
    uint64_t delay_ns;

    if (!engine->job) {
        return true;
    }
    const enum job_state state = job_advance(engine->job, &delay_ns);
    if (state == JOB_STATE_BUSY) {
        fw_arm(fw, &engine->timer, delay_ns);
        return false;
    }
    unexplained_apply(fw, job_unexplained_writes(engine->job), ANCHOR_JOB_END, engine->work);
    job_announce_end(engine->job);
    engine->work->source = job_source(engine->job);
    g_clear_pointer(&engine->job, job_free);

    if (state == JOB_STATE_FAULTED) {
        halt_on_fault(engine, fw_get(fw, engine->work->object, F_CONTEXT), 0);
    } else if (state == JOB_STATE_DONE) {
        fw->soc->busy_engines &= ~engine_bit(engine);
    }
    return state == JOB_STATE_DONE;
}

static void note_time(struct engine_state *engine, struct abi_object operation, uint64_t *time_ns)
{
    struct firmware *fw = engine->fw;
    const uint64_t destination = fw_get(fw, fw_follow(fw, operation, F_INTERNAL_TIME), F_VALUE);

    *time_ns = fw->core->now_ns;
    engine->work->user_times = fw_follow(fw, operation, F_USER_TIMES);
    if (destination) {
        fw_set(fw, (struct abi_object){ABI_U64, destination}, F_VALUE,
               *time_ns * TICKS_PER_MICROSECOND / MICROSECONDS(1));
    }
}

static void write_lane_stamp(struct engine_state *engine, struct abi_object operation)
{
    struct firmware *fw = engine->fw;
    const struct abi_object stamp = fw_follow(fw, operation, F_LANE_STAMP);

    engine->work->lane_stamp = stamp.address;
    engine->work->stamp_value = (uint32_t)fw_get(fw, operation, F_STAMP_VALUE);
    fw_set(fw, stamp, F_VALUE, engine->work->stamp_value);
}

static void end_work(struct engine_state *engine)
{
    struct firmware *fw = engine->fw;

    if (engine->job) {
        fw_crash(fw, "the microsequence of job %" PRIu64 " ends without waiting for its engine",
                 engine->work->number);
        return;
    }
    struct item *work = g_steal_pointer(&engine->work);
    work->lane->running = false;
    lane_update(fw, work->lane);
    completion_queue(fw, work);
    schedule(fw);
}

/* False if the sequence cannot go on, for now or for good. */
static bool run_operation(struct engine_state *engine, const struct opcode *opcode)
{
    const struct abi_object operation = {opcode->type, engine->next_operation};

    switch (opcode->action) {
    case ACTION_START_ENGINE:
        return start_job(engine, opcode);
    case ACTION_NOTE_START_TIME:
        note_time(engine, operation, &engine->work->start_ns);
        return true;
    case ACTION_WAIT_FOR_ENGINE:
        return await_job(engine);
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

void engine_continue(void *opaque)
{
    struct engine_state *engine = opaque;
    struct firmware *fw = engine->fw;

    while (fw_is_running(fw)) {
        const uint64_t address = engine->next_operation;
        const uint64_t word = fw_get(fw, (struct abi_object){ABI_OP, address}, F_TYPE);
        const struct opcode *opcode = opcode_find(&fw->chip->operations, word);
        const uint64_t size = fw->chip->structs[opcode ? opcode->type : ABI_OP].size;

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

void engine_begin(struct engine_state *engine, struct item *work)
{
    struct firmware *fw = engine->fw;
    const uint64_t size = fw_get(fw, work->object, F_MICROSEQUENCE_SIZE);

    engine->work = work;
    engine->next_operation = fw_follow(fw, work->object, F_MICROSEQUENCE).address;
    engine->sequence_end = engine->next_operation + MIN(size, SEQUENCE_LIMIT);
    work->notifier = fw_follow(fw, work->object, F_NOTIFIER);
    fw_set(fw, work->notifier, F_LINKED, 1);
    fw_arm(fw, &engine->timer, 0);
}
