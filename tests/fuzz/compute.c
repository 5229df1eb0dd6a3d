/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Any stream and programs end, and leave the same behind on one thread with AVX2 as on three
 * without. The input is a byte of options, the stream, the launch program and the kernel.
 */
#include "lib/rig.h"

#define STREAM_SIZE 63
#define LAUNCH_SIZE 128
#define BUDGET 30000

enum option {
    HARD_FAULTS = 1,
    TRACK_FOOTPRINT = 2,
};

static char *run(const uint8_t *data, size_t size, unsigned threads)
{
    g_autoptr(Rig) rig = rig_new(threads);
    rig->gpu->use_avx2 &= threads == 1;
    rig->options.hard_faults = data[0] & HARD_FAULTS;
    rig->options.track_footprint = data[0] & TRACK_FOOTPRINT;
    rig->options.instruction_budget = BUDGET;

    const uint8_t *launch = data + 1 + STREAM_SIZE;
    const uint8_t *kernel = launch + LAUNCH_SIZE;
    const size_t kernel_size = MIN(data + size - kernel, 1024);
    rig_write(rig, RIG_STREAM, data + 1, STREAM_SIZE);
    rig_write(rig, RIG_LAUNCH, launch, LAUNCH_SIZE);
    rig_write(rig, RIG_KERNEL, kernel, kernel_size);
    /* Zeros are instructions, and decoding a page of them would be most of the work. */
    RIG_WORDS(rig, RIG_LAUNCH + LAUNCH_SIZE + 16, 0x000e000e, 0x000e000e);
    RIG_WORDS(rig, RIG_KERNEL + (kernel_size | 1) + 15, 0x000e000e, 0x000e000e);
    rig_write(rig, RIG_UNIFORMS, rig->uniforms, sizeof(rig->uniforms));
    rig_write(rig, RIG_BUFFER(0), data, MIN(size, GPU_PAGE_SIZE));
    rig_write(rig, RIG_BUFFER(1), NULL, 2 * GPU_PAGE_SIZE);
    rig_alias(rig, RIG_BUFFER(1), RIG_BUFFER(2));
    rig_protect(rig, RIG_BUFFER(3));

    const enum gpu_job_state state = rig_run_stream(rig);
    g_assert((state == GPU_JOB_DONE) == (gpu_job_error(rig->job) == NULL));
    return rig_digest(rig);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size >= 1 + STREAM_SIZE + LAUNCH_SIZE) {
        g_autofree char *alone = run(data, size, 1);
        g_autofree char *shared = run(data, size, 3);
        g_assert_cmpstr(alone, ==, shared);
    }
    return 0;
}
