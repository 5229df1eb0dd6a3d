/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/job-text.h"

#include <inttypes.h>

#include "inspect/standpoint.h"
#include "inspect/text.h"
#include "jobs/pass.h"
#include "jobtext/script.h"
#include "util/error.h"

enum {
    BYTES_PER_LINE = 32,
    SPELLED_OUT_LIMIT = 256, /* a longer output is expected by its hash */
};

struct input {
    uint64_t address, physical, size, hash;
};

/* Consecutive output ranges become one expectation. */
struct output_run {
    uint64_t address;
    uint64_t size;
    uint8_t head[SPELLED_OUT_LIMIT];
    GChecksum *checksum;
};

struct exporter {
    FILE *file;
    struct tour_job job; /* as it ended */
    GArray *changed;     /* struct input: memory no longer held it when it was recorded */
    struct output_run run;
    const char *doubt;
};

static void write_hex(FILE *file, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";

    fputs(size > BYTES_PER_LINE ? "hex {" : "hex", file);
    for (size_t at = 0; at < size; at++) {
        if (at % BYTES_PER_LINE == 0 && size > BYTES_PER_LINE) {
            fputs("\n   ", file);
        }
        if (at % sizeof(uint32_t) == 0) {
            putc_unlocked(' ', file);
        }
        putc_unlocked(digits[bytes[at] >> 4], file);
        putc_unlocked(digits[bytes[at] & 0xf], file);
    }
    fputs(size > BYTES_PER_LINE ? "\n}\n" : "\n", file);
}

static void write_memory(FILE *file, uint64_t address, const uint8_t *bytes, size_t size)
{
    fprintf(file, "memory 0x%" PRIx64 " ", address);
    if (bytes_are_zero(bytes, size)) {
        fprintf(file, "size=%zu\n", size);
    } else {
        write_hex(file, bytes, size);
    }
}

/* False, with nothing written, unless memory holds what the job read. */
static bool write_input(FILE *file, const struct trace_image *image, const struct input *input)
{
    const uint8_t *bytes = trace_image_bytes(image, input->physical);
    if (trace_hash(bytes, input->size) != input->hash) {
        return false;
    }
    write_memory(file, input->address, bytes, input->size);
    return true;
}

static void end_run(struct exporter *exporter)
{
    struct output_run *run = &exporter->run;

    if (run->size == 0) {
        return;
    }
    fprintf(exporter->file, "memory 0x%" PRIx64 " size=%" PRIu64 "\n", run->address, run->size);
    if (exporter->job.outcome == JOB_FINISHED) {
        fprintf(exporter->file, "expect 0x%" PRIx64 " ", run->address);
        if (run->size <= sizeof(run->head)) {
            write_hex(exporter->file, run->head, run->size);
        } else {
            fprintf(exporter->file, "size=%" PRIu64 " sha256=%s\n", run->size,
                    g_checksum_get_string(run->checksum));
        }
    }
    run->size = 0;
    g_checksum_reset(run->checksum);
}

static void add_output(struct exporter *exporter, uint64_t address, const uint8_t *bytes,
                       size_t size)
{
    struct output_run *run = &exporter->run;

    if (address != run->address + run->size) {
        end_run(exporter);
        run->address = address;
    }
    if (run->size + size <= sizeof(run->head)) {
        memcpy(run->head + run->size, bytes, size);
    }
    g_checksum_update(run->checksum, bytes, (gssize)size);
    run->size += size;
}

/* A coarse job's output may include bytes that it did not store. */
static void write_old_output(struct exporter *exporter, struct tour *tour)
{
    const struct event *event = &tour->event;
    const uint8_t *page = ram_page(trace_image_ram(tour->image), event->output.physical);

    if (page && exporter->job.is_coarse) {
        write_memory(exporter->file, event->output.address,
                     page + PAGE_OFFSET(event->output.physical), tour->bytes.size);
    }
}

static void write_dropped(struct exporter *exporter, struct tour *tour)
{
    uint64_t physical;
    if (mmu_gpu_byte(trace_image_core(tour->image), tour->job->context, tour->event.dropped.address,
                     MMU_READ, &physical)) {
        fprintf(exporter->file, "memory 0x%" PRIx64 " size=1 writable=off\n",
                tour->event.dropped.address);
    }
}

static void write_command(struct exporter *exporter, const struct tour *tour)
{
    const struct job_parameters *parameters = &exporter->job.parameters;
    const struct abi_object settings =
        peek_target(tour->image, tour->roots[INSTANCE_PRIMARY], F_REGION_C);

    if (abi_has_field(tour->chip->structs, settings.type, F_FAULT_CONTROL) &&
        peek_field(tour->image, settings, F_FAULT_CONTROL) == FAULT_CONTROL_HARD) {
        fputs("options hard-faults=on\n", exporter->file);
    }
    if (tour_job_is_render(&exporter->job)) {
        const struct gpu_render pass = job_describe_pass(tour->chip, parameters);
        g_autofree char *statements = script_render_statements(&pass);
        fputs(statements, exporter->file);
    } else {
        fprintf(exporter->file,
                "compute stream=0x%" PRIx64 " sampler-heap=0x%" PRIx64 " sampler-count=%" PRIu32
                "\n",
                parameters->command.stream, parameters->command.sampler_heap,
                (uint32_t)parameters->command.sampler_count);
    }
    if (exporter->job.outcome != JOB_FINISHED) {
        fprintf(
            exporter->file, "expect outcome=%s\n",
            script_state_names[exporter->job.outcome == JOB_HUNG ? GPU_JOB_HUNG : GPU_JOB_FAULT]);
    }
    fputc('\n', exporter->file);
}

static void take_event(struct exporter *exporter, struct tour *tour)
{
    const struct event *event = &tour->event;

    if (event->kind == EVENT_JOB_BEGIN) {
        write_command(exporter, tour);
    } else if (event->kind == EVENT_JOB_INPUT && event->input.physical) {
        const struct input input = {event->input.address, event->input.physical, event->input.size,
                                    event->input.hash};
        if (!write_input(exporter->file, tour->image, &input)) {
            g_array_append_val(exporter->changed, input);
        }
    } else if (event->kind == EVENT_JOB_OUTPUT) {
        write_old_output(exporter, tour);
        add_output(exporter, event->output.address, tour_bytes(tour), tour->bytes.size);
    } else if (event->kind == EVENT_JOB_DROPPED) {
        write_dropped(exporter, tour);
    } else if (event->kind == EVENT_HEAP && event->heap.step == HEAP_LIMIT) {
        exporter->doubt = "it was cut short at the memory limit, and the text renders all of it";
    } else if (event->kind == EVENT_FAULT_FIRED) {
        exporter->doubt = "a fault was injected into it";
    }
}

static bool write_events(struct exporter *exporter, struct trace_reader *trace, GError **error)
{
    g_autoptr(Tour) tour = tour_new(trace, true);

    while (!ferror(exporter->file) && tour_next(tour) && tour->number != exporter->job.end_event) {
        if (tour->job && tour->job->begin_event == exporter->job.begin_event) {
            take_event(exporter, tour);
        }
    }
    end_run(exporter);
    return tour_check(tour, error);
}

/* What was overwritten while the job ran is most likely still there at its beginning. */
static bool write_changed_inputs(struct exporter *exporter, struct trace_reader *trace,
                                 GError **error)
{
    g_autoptr(Standpoint) start =
        standpoint_reach(trace, (struct when){WHEN_EVENT, exporter->job.begin_event}, 0, error);

    for (guint i = 0; start && i < exporter->changed->len; i++) {
        const struct input *input = &g_array_index(exporter->changed, struct input, i);
        if (!write_input(exporter->file, start->tour->image, input)) {
            write_memory(exporter->file, input->address,
                         trace_image_bytes(start->tour->image, input->physical), input->size);
            exporter->doubt =
                "memory changed while it ran, and the trace lacks some of what it read";
        }
        trace_image_trim(start->tour->image);
    }
    return start && tour_check(start->tour, error);
}

static void write_heading(const struct exporter *exporter, const struct trace_reader *trace)
{
    const struct trace_header *header = trace_header(trace);
    g_autofree char *name = g_path_get_basename(trace_path(trace));
    g_autoptr(GString) line = g_string_new(NULL);

    append_printable(line, (const uint8_t *)name, strlen(name));
    append_job_kind(g_string_append(line, ": "), &exporter->job.parameters);
    fprintf(exporter->file, "# Job %" PRIu64 " of %s, recorded from %s.\nagxsim-job %d\n\n",
            exporter->job.number, line->str,
            header->provenance == TRACE_FROM_HARDWARE ? "hardware" : "the model", SCRIPT_VERSION);
}

bool job_text_write(struct trace_reader *trace, uint64_t job, FILE *file, char **warning,
                    GError **error)
{
    g_autoptr(GArray) changed = g_array_new(FALSE, FALSE, sizeof(struct input));
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    struct exporter exporter = {.file = file, .changed = changed, .run.checksum = checksum};

    if (!trace_needs_memory(trace, "job to export", error) ||
        !trace_find_job(trace, job, &exporter.job, error)) {
        return false;
    }
    if (!exporter.job.end_event || exporter.job.bytes_read == 0) {
        return FAIL(error, "%s: job %" PRIu64 " %s, so the trace does not say what it read",
                    trace_path(trace), job, exporter.job.end_event ? "never ran" : "never ended");
    }
    write_heading(&exporter, trace);
    if (!write_events(&exporter, trace, error) ||
        (changed->len > 0 && !write_changed_inputs(&exporter, trace, error))) {
        return false;
    }
    if (exporter.doubt) {
        *warning =
            g_strdup_printf("job %" PRIu64 " may give another result: %s", job, exporter.doubt);
        fprintf(file, "# Warning: %s.\n", *warning);
    }
    return true;
}
