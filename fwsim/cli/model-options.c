/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/model-options.h"

#include "cli/output.h"
#include "core/rule.h"
#include "faults/spec.h"
#include "trace/writer.h"
#include "util/error.h"

enum {
    DEFAULT_SEED = 1
};

static bool check_on_miss(struct model_options *options, GError **error)
{
    static const char *const choices[] = {
        [FWSIM_ON_MISS_FAIL] = "fail",
        [FWSIM_ON_MISS_EXECUTE] = "execute",
        [FWSIM_ON_MISS_RETIRE] = "retire",
    };
    if (!options->on_miss_text) {
        return true;
    }
    for (char *letter = options->on_miss_text; *letter; letter++) {
        *letter = g_ascii_tolower(*letter);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++) {
        if (strcmp(options->on_miss_text, choices[i]) == 0) {
            options->on_miss = (enum fwsim_on_miss)i;
            return options->replay || FAIL(error, "--on-miss needs --replay");
        }
    }
    return FAIL(error, "--on-miss: '%s' is not fail, execute or retire", options->on_miss_text);
}

static bool check_rules(const char *option, char **names, GError **error)
{
    bool chosen[RULE_COUNT] = {false};
    if (!rules_choose((const char *const *)names, chosen, error)) {
        g_prefix_error(error, "%s: ", option);
        return false;
    }
    return true;
}

static bool check_faults(const struct model_options *options, GError **error)
{
    g_autoptr(GArray) specs =
        fault_specs_parse((const char *const *)options->faults, !options->replay, error);
    return specs != NULL;
}

/* A killed run leaves such a file, so it is quite likely to be replayed. */
static bool spares_replayed(const struct model_options *options, GError **error)
{
    g_autofree char *partial = options->record ? trace_partial_path(options->record) : NULL;
    for (char **trace = options->replay; partial && trace && *trace; trace++) {
        if (!output_spares(partial, *trace, error)) {
            return false;
        }
    }
    return true;
}

bool model_options_check(struct model_options *options, GError **error)
{
    options->seed = DEFAULT_SEED;
    return check_on_miss(options, error) && spares_replayed(options, error) &&
           cli_number("--seed", options->seed_text, 0, UINT64_MAX, &options->seed, error) &&
           check_rules("--silence", options->silenced, error) &&
           check_rules("--fatal", options->fatal, error) && check_faults(options, error);
}

struct fwsim_config model_options_config(const struct model_options *options)
{
    return (struct fwsim_config){
        .seed = options->seed,
        .record_path = options->record,
        .replay_paths = (const char *const *)options->replay,
        .on_miss = options->on_miss,
        .silenced_rules = (const char *const *)options->silenced,
        .fatal_rules = (const char *const *)options->fatal,
        .faults = (const char *const *)options->faults,
    };
}
