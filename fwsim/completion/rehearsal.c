/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "completion/rehearsal.h"

#include "jobs/setup.h"
#include "soc/tlb.h"

#define HEAP_BLOCK_LIMIT (1 << 16)
/* Of a render that the executor cannot time. */
#define TILER_SHARE (1.0 / 3)

static uint8_t *map_scratch(void *opaque, uint64_t physical)
{
    return ram_page(((struct rehearsal *)opaque)->scratch, physical);
}

/* Only the rules that say why the executor failed are on. */
static void note_report(void *opaque, const struct fwsim_report *report)
{
    struct rehearsal *rehearsal = opaque;
    if (!rehearsal->failure) {
        rehearsal->failure = g_strconcat("on the executor, ", report->text, NULL);
    }
}

static void note_event(void *opaque, const struct event *event)
{
    struct rehearsal *rehearsal = opaque;

    if (event->kind == EVENT_JOB_BEGIN) {
        completion_emit(rehearsal->completion, *event, event->data, event->size);
    } else if (event->kind == EVENT_JOB_IMAGE) {
        g_byte_array_append(rehearsal->images, event->data, (guint)event->size);
    } else if (event->kind == EVENT_JOB_END) {
        rehearsal->end = *event;
    } else if (event->kind >= EVENT_JOB_INPUT && event->kind <= EVENT_JOB_DROPPED) {
        g_array_append_vals(rehearsal->footprint, event, 1);
    }
}

struct rehearsal *rehearsal_new(const struct completion *completion, ram_fill_fn *fill,
                                void *context)
{
    const struct trace_header *header = completion->header;
    struct rehearsal *rehearsal = g_new0(struct rehearsal, 1);

    rehearsal->completion = completion;
    core_init(&rehearsal->core, header->chip, &header->board,
              &(struct fwsim_host){rehearsal, .map_page = map_scratch, .report = note_report});
    rehearsal->core.tlb = tlb_new(&rehearsal->core);
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        rehearsal->core.rules[rule].on = rule == RULE_EXECUTOR_UNSUPPORTED ||
                                         rule == RULE_JOB_HUNG || rule == RULE_GPU_FAULT ||
                                         rule == RULE_STREAM_BOUNDS;
    }
    rehearsal->core.observer = (struct observer){rehearsal, note_event};
    rehearsal->runner = job_runner_new(&rehearsal->core, NULL, FWSIM_ON_MISS_EXECUTE);
    rehearsal->scratch = ram_new_filled(fill, context);
    rehearsal->footprint = g_array_new(FALSE, FALSE, sizeof(struct event));
    rehearsal->images = g_byte_array_new();
    return rehearsal;
}

void rehearsal_clear(struct rehearsal *rehearsal)
{
    g_clear_pointer(&rehearsal->job, job_free);
    g_clear_pointer(&rehearsal->failure, g_free);
    g_array_set_size(rehearsal->footprint, 0);
    g_byte_array_set_size(rehearsal->images, 0);
    ram_clear(rehearsal->scratch);
    /* Only the first few reports of a rule are passed on. */
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        rehearsal->core.rules[rule].shown = 0;
    }
}

void rehearsal_free(struct rehearsal *rehearsal)
{
    job_runner_free(rehearsal->runner);
    tlb_free(rehearsal->core.tlb);
    core_clear(&rehearsal->core);
    ram_free(rehearsal->scratch);
    g_array_unref(rehearsal->footprint);
    g_byte_array_unref(rehearsal->images);
    g_free(rehearsal);
}

static uint64_t get_field(void *image, struct abi_object object, enum abi_field_id id)
{
    return peek_field(image, object, id);
}

static bool read_list(struct trace_image *image, struct abi_object work, struct register_list *list)
{
    if (!work.address) {
        return false;
    }
    list->size = peek_field(image, work, F_REGISTER_COUNT) *
                 trace_image_core(image)->chip->structs[ABI_REGISTER_ENTRY].size;
    return list->size <= sizeof(list->bytes) &&
           trace_image_read(image, REGISTER_LIST_CONTEXT, peek_field(image, work, F_REGISTERS),
                            list->bytes, list->size) == MMU_OK;
}

static bool read_parameters(const struct completion *completion, const struct flight *flight,
                            enum engine engine, struct job_parameters *parameters)
{
    const enum engine last = engine == ENGINE_COMPUTE ? ENGINE_COMPUTE : ENGINE_FRAGMENT;
    struct job_setup setup = {completion->header->chip, .work = flight->works[last],
                              .opaque = completion->image, .get = get_field};

    if (!read_list(completion->image, flight->works[engine], &setup.lists[engine]) ||
        !read_list(completion->image, flight->works[last], &setup.lists[last])) {
        return false;
    }
    *parameters = setup_parameters(&setup, engine);
    return true;
}

bool rehearsal_begin(struct rehearsal *rehearsal, const struct flight *flight,
                     const struct event *begin)
{
    const enum engine engine = (enum engine)begin->begin.command.engine;
    struct live_job live = {begin->begin.job, begin->begin.context, .work = begin->begin.work};

    if (!read_parameters(rehearsal->completion, flight, engine, &live.parameters)) {
        return false;
    }
    core_note_host_ran(&rehearsal->core);
    rehearsal->flight = flight;
    rehearsal->is_render = engine != ENGINE_COMPUTE;
    rehearsal->job = job_start(rehearsal->runner, &live);
    return true;
}

static uint64_t heap_bytes(uint64_t blocks)
{
    return MIN(blocks, HEAP_BLOCK_LIMIT) * HEAP_BLOCK_SIZE;
}

/* Gives a render whose heap is full the answer that the GPU got. `*next` counts those given. */
static void make_room(const struct rehearsal *rehearsal, guint *next, bool *refused)
{
    const GArray *steps = rehearsal->flight->heap_steps;
    const struct event *step =
        *refused || *next == steps->len ? NULL : &g_array_index(steps, struct event, (*next)++);

    *refused |= step && step->heap.step != HEAP_GROWN;
    if (!*refused) {
        job_set_heap(rehearsal->job, heap_bytes(step ? step->heap.blocks : HEAP_BLOCK_LIMIT));
    } else if (job_can_render_partially(rehearsal->job)) {
        job_render_partially(rehearsal->job);
    } else {
        job_truncate(rehearsal->job);
    }
}

void rehearsal_run(struct rehearsal *rehearsal)
{
    enum job_state state = JOB_STATE_BUSY;
    guint next_step = 0;
    bool refused = false;
    uint64_t delay_ns;

    if (rehearsal->is_render) {
        job_set_heap(rehearsal->job, heap_bytes(rehearsal->flight->heap_blocks));
    }
    while (state == JOB_STATE_BUSY || state == JOB_STATE_TILED || state == JOB_STATE_HEAP_FULL) {
        if (state == JOB_STATE_HEAP_FULL) {
            make_room(rehearsal, &next_step, &refused);
        }
        state = job_advance(rehearsal->job, &delay_ns);
    }
    job_announce_end(rehearsal->job);
}

struct tiler_use rehearsal_tiler_use(const struct rehearsal *rehearsal, uint64_t duration_ns)
{
    const struct event *executed = &rehearsal->end;
    const GArray *steps = rehearsal->flight->heap_steps;
    struct tiler_use use = executed->end.tiler;
    uint64_t heap = heap_bytes(rehearsal->flight->heap_blocks);
    uint64_t least = 0;
    uint64_t most = heap;

    for (guint i = 0; i < steps->len; i++) {
        const struct event *step = &g_array_index(steps, struct event, i);
        least = step->heap.step == HEAP_LIMIT ? UINT64_MAX : MAX(least, heap + 1);
        heap = heap_bytes(step->heap.blocks);
        most = step->heap.step == HEAP_GROWN ? heap : UINT64_MAX;
    }
    use.heap_bytes = MAX(MIN(use.heap_bytes, most), least);
    use.memoryless |= least == UINT64_MAX;

    const double share = use.duration_ns && use.duration_ns < executed->end.duration_ns
                             ? (double)use.duration_ns / (double)executed->end.duration_ns
                             : TILER_SHARE;
    use.duration_ns = MAX((uint64_t)(share * (double)duration_ns), 1);
    return use;
}
