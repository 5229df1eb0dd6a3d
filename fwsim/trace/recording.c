/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "trace/recording.h"

#include "abi/rtkit.h"
#include "core/core.h"
#include "trace/events.h"
#include "util/error.h"

struct loader {
    struct recording *recording;
    struct trace_reader *trace;
    const struct chip *chip;
    struct identity *identity; /* NULL after the first trace's first boot */
    bool seen_crash_buffer;
    GHashTable *open_jobs; /* by number */
    guint first_injected;  /* of this trace, in recording.faults */
    bool injected_fired;
    const char *corruption; /* what is wrong with the trace, or NULL */
};

static void clear_unexplained(gpointer write)
{
    g_bytes_unref(((struct unexplained_write *)write)->bytes);
}

static GArray *new_unexplained_array(void)
{
    GArray *writes = g_array_new(FALSE, FALSE, sizeof(struct unexplained_write));
    g_array_set_clear_func(writes, clear_unexplained);
    return writes;
}

static void free_job(gpointer data)
{
    struct recorded_job *job = data;
    g_array_unref(job->inputs);
    g_array_unref(job->outputs);
    g_clear_pointer(&job->images, g_byte_array_unref);
    g_clear_pointer(&job->dropped, g_array_unref);
    g_clear_pointer(&job->unexplained, g_array_unref);
    g_free(job);
}

static void take_register(const struct loader *loader, const struct event *event)
{
    const struct chip *chip = loader->chip;
    for (unsigned i = 0; i < IDENTITY_REGISTER_COUNT; i++) {
        if (event->access.address == chip->map.sgx.base + chip->sgx.identity[i]) {
            loader->identity->registers[i] = (uint32_t)event->access.value;
        }
    }
}

static void take_boot_word(struct loader *loader, const struct event *event)
{
    struct identity *identity = loader->identity;
    const uint64_t word = event->message.word;
    const uint64_t type = bits_get(RTKIT_TYPE, word);
    const bool managing = event->message.endpoint == ENDPOINT_MANAGEMENT;

    if (managing && type == RTKIT_HELLO) {
        identity->lowest_rtkit_version = (uint16_t)bits_get(HELLO_LOWEST, word);
        identity->highest_rtkit_version = (uint16_t)bits_get(HELLO_HIGHEST, word);
    } else if (managing && type == RTKIT_ENDPOINT_MAP) {
        identity->endpoints[bits_get(MAP_GROUP, word)] = (uint32_t)bits_get(MAP_BITMAP, word);
    } else if (event->message.endpoint == ENDPOINT_CRASH_LOG && type == RTKIT_CRASH_BUFFER &&
               !loader->seen_crash_buffer) {
        const struct fwsim_board *board = &trace_header(loader->trace)->board;
        identity->crash_buffer_offset =
            bits_get(BUFFER_ADDRESS, word) - board->regions[FWSIM_REGION_FIRMWARE].base;
        identity->crash_buffer_size = bits_get(BUFFER_UNITS, word) * BUFFER_UNIT;
        loader->seen_crash_buffer = true;
    }
}

static void take_unexplained(struct loader *loader, const struct event *event)
{
    const struct abi_struct *structs = loader->chip->structs;
    struct unexplained_parts parts;
    if (!event_unexplained_parts(event, &parts)) {
        loader->corruption = "an unexplained write names no object";
        return;
    }

    struct unexplained_write write = {
        .anchor = (enum anchor)event->unexplained.anchor,
        .object = abi_type_named(structs, parts.object),
        .offset = event->unexplained.offset,
        .target = abi_type_named(structs, parts.target),
        .target_offset = event->unexplained.target_offset,
    };
    if (write.object == ABI_NONE || (*parts.target && write.target == ABI_NONE)) {
        return; /* named by a later version */
    }
    const uint64_t extent = write.target == ABI_NONE ? parts.size : sizeof(uint64_t);
    if (write.offset > structs[write.object].size ||
        extent > structs[write.object].size - write.offset) {
        loader->corruption = "an unexplained write lies outside its object";
        return;
    }

    struct recorded_job *job = g_hash_table_lookup(loader->open_jobs, &event->unexplained.job);
    if (job && !job->unexplained) {
        job->unexplained = new_unexplained_array();
    }
    if (job || (write.anchor < ANCHOR_JOB_START && loader->identity)) {
        write.bytes = g_bytes_new(parts.bytes, parts.size);
        g_array_append_val(job ? job->unexplained : loader->recording->unexplained, write);
    }
}

static void clear_injected(gpointer fault)
{
    g_free(((struct recorded_fault *)fault)->spec);
}

static void take_injected(struct loader *loader, const struct event *event)
{
    GArray *faults = loader->recording->faults;
    const uint64_t index = event->fault.number - 1;

    if (event->kind == EVENT_FAULT_ARMED) {
        const struct recorded_fault fault = {
            event->size > 0 ? g_strndup((const char *)event->data, event->size) : g_strdup(""),
            event->time_ns, .seed = trace_header(loader->trace)->seed};
        g_array_append_val(faults, fault);
    } else if (index < faults->len - loader->first_injected) {
        struct recorded_fault *fault =
            &g_array_index(faults, struct recorded_fault, loader->first_injected + index);
        fault->lowest_job =
            fault->fired++ == 0 ? event->fault.job : MIN(fault->lowest_job, event->fault.job);
        loader->injected_fired = true;
        /* What follows may be the fault's doing, and a replay injects that again. */
        loader->identity = NULL;
    }
}

static void note_cut_short(gpointer number, G_GNUC_UNUSED gpointer job, gpointer context)
{
    const struct loader *loader = context;
    if (loader->injected_fired) {
        g_hash_table_add(loader->recording->cut_short, g_memdup2(number, sizeof(uint64_t)));
    }
}

static void begin_job(struct loader *loader, const struct event *event)
{
    struct recorded_job *job = g_new(struct recorded_job, 1);
    *job = (struct recorded_job){
        .number = event->begin.job,
        .parameters = event_job_parameters(event),
        .inputs = g_array_new(FALSE, FALSE, sizeof(struct recorded_input)),
        .outputs = g_array_new(FALSE, FALSE, sizeof(struct recorded_output)),
    };
    g_ptr_array_add(loader->recording->jobs, job);
    g_hash_table_replace(loader->open_jobs, &job->number, job);
}

static void continue_job(struct loader *loader, const struct event *event,
                         struct trace_extent bytes)
{
    struct recorded_job *job =
        g_hash_table_lookup(loader->open_jobs, &(uint64_t){event_job(event)});
    if (!job) {
        loader->corruption = "an event belongs to a job that is not running";
    } else if (event->kind == EVENT_JOB_INPUT) {
        const struct recorded_input input = {event->input.address, event->input.physical,
                                             event->input.size, event->input.hash};
        g_array_append_val(job->inputs, input);
    } else if (event->kind == EVENT_JOB_OUTPUT) {
        const struct recorded_output output = {event->output.address, bytes};
        g_array_append_val(job->outputs, output);
    } else if (event->kind == EVENT_JOB_DROPPED) {
        if (!job->dropped) {
            job->dropped = g_array_new(FALSE, FALSE, sizeof(uint64_t));
        }
        g_array_append_val(job->dropped, event->dropped.address);
    } else if (event->kind == EVENT_JOB_IMAGE) {
        job->images = g_byte_array_append(job->images ? job->images : g_byte_array_new(),
                                          event->data, (guint)event->size);
    } else {
        job->tiler = event->end.tiler;
        job->coarse = event->end.coarse;
        job->outcome = (enum job_outcome)event->end.outcome;
        job->duration_ns = event->end.duration_ns;
        /* A job that never ran has no results, and with no inputs it would match anything. */
        if (event->end.source != JOB_RETIRED && job->inputs->len > 0) {
            job->trace = loader->trace;
        } else if (job->outcome == JOB_HUNG) {
            note_cut_short(&job->number, job, loader);
        }
        g_hash_table_remove(loader->open_jobs, &job->number);
    }
}

static bool take_event(void *context, const struct event *event, struct trace_extent bytes)
{
    struct loader *loader = context;

    if (event->kind == EVENT_REGISTER_READ && loader->identity) {
        take_register(loader, event);
    } else if (event->kind == EVENT_MESSAGE_TO_HOST && loader->identity) {
        take_boot_word(loader, event);
    } else if (event->kind == EVENT_RESET) {
        loader->identity = NULL;
    } else if (event->kind == EVENT_UNEXPLAINED_WRITE) {
        take_unexplained(loader, event);
    } else if (event->kind == EVENT_FAULT_ARMED || event->kind == EVENT_FAULT_FIRED) {
        take_injected(loader, event);
    } else if (event->kind == EVENT_JOB_BEGIN) {
        begin_job(loader, event);
    } else if (event->kind > EVENT_JOB_BEGIN && event->kind <= EVENT_JOB_IMAGE) {
        continue_job(loader, event, bytes);
    }
    return !loader->corruption;
}

static bool load_trace(struct recording *recording, struct trace_reader *trace,
                       const struct chip *chip, struct identity *identity, GError **error)
{
    const char *path = trace_path(trace);
    g_ptr_array_add(recording->traces, trace);

    if (!trace_can_be_replayed(trace, error)) {
        return false;
    }
    const struct trace_header *header = trace_header(trace);
    if (header->chip != chip || strcmp(header->firmware_build, chip->firmware_build) != 0) {
        return FAIL(error, "%s: it was recorded on an %s with firmware %s, not an %s with %s", path,
                    header->chip->name, header->firmware_build, chip->name, chip->firmware_build);
    }

    g_autoptr(GHashTable) open_jobs = address_set_new(NULL);
    struct loader loader = {recording,
                            trace,
                            chip,
                            identity,
                            .open_jobs = open_jobs,
                            .first_injected = recording->faults->len};
    const bool scanned = trace_scan(trace, take_event, &loader, error);
    g_hash_table_foreach(open_jobs, note_cut_short, &loader);
    return scanned &&
           (!loader.corruption || FAIL(error, "%s: corrupt: %s", path, loader.corruption));
}

/* Those that never ended or never ran have no trace set. */
static void keep_replayable_jobs(struct recording *recording)
{
    gsize count;
    g_autofree struct recorded_job **jobs =
        (struct recorded_job **)g_ptr_array_steal(recording->jobs, &count);
    for (gsize i = 0; i < count; i++) {
        if (jobs[i]->trace) {
            g_ptr_array_add(recording->jobs, jobs[i]);
        } else {
            free_job(jobs[i]);
        }
    }
}

struct recording *recording_load(const char *const *paths, trace_open_fn *open,
                                 const struct chip *chip, struct identity *identity, GError **error)
{
    struct recording *recording = g_new(struct recording, 1);
    recording->traces = g_ptr_array_new_with_free_func((GDestroyNotify)trace_close);
    recording->jobs = g_ptr_array_new_with_free_func(free_job);
    recording->unexplained = new_unexplained_array();
    recording->faults = g_array_new(FALSE, FALSE, sizeof(struct recorded_fault));
    g_array_set_clear_func(recording->faults, clear_injected);
    recording->cut_short = address_set_new(g_free);

    for (size_t i = 0; paths[i]; i++) {
        struct trace_reader *trace = open(paths[i], error);
        if (!trace || !load_trace(recording, trace, chip, i == 0 ? identity : NULL, error)) {
            recording_free(recording);
            return NULL;
        }
    }
    keep_replayable_jobs(recording);
    return recording;
}

void recording_free(struct recording *recording)
{
    g_hash_table_unref(recording->cut_short);
    g_array_unref(recording->faults);
    g_array_unref(recording->unexplained);
    g_ptr_array_unref(recording->jobs);
    g_ptr_array_unref(recording->traces);
    g_free(recording);
}
