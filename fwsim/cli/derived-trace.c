/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/derived-trace.h"

#include "cli/output.h"

bool derived_trace_open(struct derived_trace *trace, const char *path, const char *input,
                        const struct trace_header *header, GError **error)
{
    *trace = (struct derived_trace){0};
    if (output_spares(path, input, error) && staged_file_open(&trace->file, path, error)) {
        trace->writer = trace_writer_new_at(fileno(trace->file.stream), path, header, error);
    }
    if (!trace->writer) {
        derived_trace_discard(trace);
    }
    return trace->writer;
}

bool derived_trace_commit(struct derived_trace *trace, GError **error)
{
    const bool written = trace_writer_close(g_steal_pointer(&trace->writer), error) &&
                         staged_file_commit(&trace->file, error);
    derived_trace_discard(trace);
    return written;
}

void derived_trace_discard(struct derived_trace *trace)
{
    g_clear_pointer(&trace->writer, trace_writer_abandon);
    staged_file_discard(&trace->file);
}
