/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Job text: it loads or names a place, and what loads runs to an end. */
#include "jobtext/script.h"

enum {
    MAX_MEMORY = 4 << 20,
    BUDGET = 5000,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct script_source source = {"fuzz", (const char *)data, size, MAX_MEMORY};
    g_autoptr(GError) error = NULL;
    struct script *script = script_load(&source, &error);
    if (!script) {
        g_assert(g_regex_match_simple("^fuzz:[0-9]+:[0-9]+: .", error->message, G_REGEX_RAW, 0));
        return 0;
    }
    static struct gpu *gpu;
    gpu = gpu ? gpu : gpu_new(1);
    script->options.instruction_budget = BUDGET;
    enum gpu_job_state state;
    struct gpu_job *job = script_run(script, gpu, &state);
    g_free(script_check(script, job).first_difference);
    gpu_job_free(job);
    script_free(script);
    return 0;
}
