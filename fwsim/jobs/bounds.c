/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Holds a compute job's stream to the last word that its Work gives. */
#include "jobs/job-state.h"

#include <inttypes.h>

#include "gpu/compute/prologue.h"

bool job_check_bounds(struct job *job, uint64_t stream)
{
    const struct job_command *command = &job->live.parameters.command;
    const struct gpu_address_space memory = job_memory(job);
    const enum stream_bounds bounds =
        stream_judge_bounds(&memory, stream, command->stream, command->stream_last_word);

    if (bounds == BOUNDS_FIT) {
        return true;
    }
    const struct place place =
        place_of_field(job->core, (struct abi_object){ABI_COMPUTE_WORK, job->live.work},
                       F_STREAM_LAST_WORD, job->live.number);
    if (bounds == BOUNDS_ODD_WORD) {
        core_report(job->core, RULE_STREAM_END_WORD, place,
                    "is 0x%" PRIx64 ", but should be the last word of an end, return or link "
                    "record: the stream's exclusive end, less 4",
                    command->stream_last_word);
        return true;
    }
    core_report(job->core, RULE_STREAM_BOUNDS, place,
                "is 0x%" PRIx64 ", but must %s the stream's start, 0x%" PRIx64
                "; such a job retires without running",
                command->stream_last_word,
                bounds == BOUNDS_MISORDERED ? "not lie before"
                                            : "be an aligned word with all mapped from",
                command->stream);
    return false;
}
