/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What all jobs of an executor share. */
#include "gpu/shader/core.h"

struct gpu *gpu_new(unsigned threads)
{
    struct gpu *gpu = g_new0(struct gpu, 1);
    gpu->worker_count = MIN(threads ? threads : g_get_num_processors(), GPU_MAX_WORKERS);
    gpu->workers = workers_new(gpu->worker_count);
    gpu->ports = g_new0(struct gpu_port, gpu->worker_count);
    gpu->programs = program_cache_new();
    gpu->idle_footprint_pages = g_ptr_array_new_with_free_func(g_free);
    gpu->idle_cores = g_async_queue_new_full(shader_core_free);
    gpu->use_avx2 = shader_host_has_avx2();
    return gpu;
}

void gpu_free(struct gpu *gpu)
{
    if (!gpu) {
        return;
    }
    workers_free(gpu->workers);
    program_cache_free(gpu->programs);
    g_ptr_array_unref(gpu->idle_footprint_pages);
    g_async_queue_unref(gpu->idle_cores);
    g_free(gpu->ports);
    g_free(gpu);
}
