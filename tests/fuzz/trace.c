/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The trace reader and the loading of a recording. Checksums would stop nearly every mutation at
 * the door, so after an odd first byte the input is the events of a well-formed file.
 */
#include <unistd.h>

#include "lib/scratch.h"
#include "trace/image.h"
#include "trace/recording.h"
#include "trace/writer.h"

static void write_events(const char *path, const uint8_t *bytes, size_t size)
{
    struct trace_header header = {.chip = &m4_chip, .sees = TRACE_SEES_ALL};
    g_strlcpy(header.firmware_build, m4_chip.firmware_build, sizeof(header.firmware_build));
    struct trace_writer *writer = trace_writer_new(path, &header, NULL);
    const uint8_t *end = bytes + size;
    uint64_t clock_ns = 0;
    struct event event;

    g_assert(writer);
    while (trace_decode_event(&bytes, end, &clock_ns, &event)) {
        trace_write(writer, &event);
    }
    trace_writer_close(writer, NULL);
}

static void use_recording(const struct recording *recording)
{
    static uint8_t page[FWSIM_PAGE_SIZE];
    for (guint i = 0; i < recording->jobs->len; i++) {
        const struct recorded_job *job = recording->jobs->pdata[i];
        for (guint j = 0; j < job->outputs->len; j++) {
            const struct trace_extent bytes =
                g_array_index(job->outputs, struct recorded_output, j).bytes;
            memcpy(page, trace_fetch(job->trace, bytes, NULL), bytes.size);
        }
    }
}

static bool read_stored_page(void *image, const struct event *event,
                             G_GNUC_UNUSED struct trace_extent bytes)
{
    uint64_t physical;
    if (trace_event_stores(event, &physical)) {
        trace_image_bytes(image, physical);
    }
    return true;
}

/* By the index, which a file may have wrong. */
static void use_at_random(const char *path)
{
    g_autoptr(TraceReader) trace = trace_open(path, NULL);
    if (!trace) {
        return;
    }
    trace_stored_summary(trace);
    for (uint64_t job = 1; job <= 3; job += 2) {
        g_autoptr(TraceCursor) cursor = trace_seek_job(trace, job, NULL);
        struct event event;
        struct trace_extent bytes;
        g_assert(!cursor || (trace_next(cursor, &event, &bytes) && event.begin.job == job));
    }
    g_autoptr(TraceImage) image = trace_image_at(trace, NULL, NULL, NULL);
    if (image) {
        trace_scan(trace, read_stored_page, image, NULL);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *path = scratch_path("trace");
    struct identity identity = m4_chip.identity;
    struct trace_header header;

    trace_decode_header(data, size, &header, NULL);
    if (size > 0 && data[0] % 2 && data[0] != TRACE_MAGIC[0]) {
        write_events(path, data + 1, size - 1);
    } else {
        g_file_set_contents_full(path, (const char *)data, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                 0600, NULL);
    }

    g_autoptr(GError) error = NULL;
    struct recording *recording =
        recording_load((const char *const[]){path, NULL}, trace_open, &m4_chip, &identity, &error);
    g_assert(recording ? !error : g_str_has_prefix(error->message, path));
    if (recording) {
        use_recording(recording);
        recording_free(recording);
    }
    use_at_random(path);
    unlink(path);
    return 0;
}
