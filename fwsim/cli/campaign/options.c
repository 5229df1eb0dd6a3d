/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/campaign/options.h"

#include "faults/spec.h"
#include "util/error.h"

#define DEFAULT_KEEP "campaign-failures"

enum {
    MAX_SEEDS = 10000,
    MAX_SHARDS = 10000,
    MAX_PARALLEL = 256,
    MAX_TRIGGERS = 100,
};

/* Those options of `run` that make sense for many runs at once. It checks their values. */
static const struct {
    const char *name;
    const char *operand; /* NULL for a flag */
} passed_on[] = {
    {"sanitize", NULL},        {"no-leak-scan", NULL},  {"kernel", "IMAGE"}, {"append", "TEXT"},
    {"module", "FILE"},        {"module-args", "TEXT"}, {"cpus", "N"},       {"memory", "SIZE"},
    {"board", "NAME=VALUE"},   {"add", "HOST:GUEST"},   {"replay", "TRACE"}, {"on-miss", "ACTION"},
    {"fault", "KIND@TRIGGER"}, {"silence", "RULE"},     {"fatal", "RULE"},   {"timeout", "S"},
    {"initramfs", "FILE"},
};

struct texts {
    char **kinds;
    char **triggers;
    char *seed;
    char *seeds;
    char *runs;
    char *shard;
    char *jobs;
    struct {
        char **values;
        gboolean given;
    } passed[G_N_ELEMENTS(passed_on)];
};

/* Each may be a list with commas. */
static GStrv split_lists(char **lists)
{
    g_autofree char *joined = g_strjoinv(",", lists);
    GStrv words = g_strsplit(joined, ",", -1);
    for (char **word = words; *word; word++) {
        g_strstrip(*word);
    }
    return words;
}

static bool choose_by_effect(const char *name, bool kinds[FAULT_KIND_COUNT])
{
    bool any = false;
    for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++) {
        if (g_ascii_strcasecmp(name, fault_effect_name(fault_info(kind)->effect)) == 0) {
            kinds[kind] = any = true;
        }
    }
    return any;
}

static bool choose_kinds(char **lists, bool kinds[FAULT_KIND_COUNT], GError **error)
{
    /* No driver can notice a corrupting one. */
    g_auto(GStrv) names = lists ? split_lists(lists) : g_strsplit("harmless,destructive", ",", -1);
    if (!names[0]) {
        return FAIL(error, "--kind names no fault; see 'agxsim faults'");
    }
    for (char **name = names; *name; name++) {
        enum fault_kind kind;
        if (g_ascii_strcasecmp(*name, "none") == 0 || choose_by_effect(*name, kinds)) {
            continue;
        }
        if (!fault_kind_parse(*name, &kind, error)) {
            return false;
        }
        kinds[kind] = true;
    }
    return true;
}

/* It must suit one of the kinds. */
static bool check_trigger(const char *trigger, const bool kinds[FAULT_KIND_COUNT], GError **error)
{
    g_autoptr(GError) refusal = NULL;
    for (enum fault_kind kind = 0; kind < FAULT_KIND_COUNT; kind++) {
        g_autofree char *text = g_strconcat(fault_info(kind)->name, "@", trigger, NULL);
        struct fault_spec spec;
        if (kinds[kind] && fault_spec_parse(text, &spec, refusal ? NULL : &refusal)) {
            return true;
        }
    }
    return FAIL(error, "--trigger: %s", refusal ? refusal->message : "no kind is chosen");
}

static bool choose_triggers(struct campaign_options *options, char **lists, GError **error)
{
    options->triggers = lists ? split_lists(lists) : NULL;
    if (lists && (!options->triggers[0] || g_strv_length(options->triggers) > MAX_TRIGGERS)) {
        return FAIL(error, "--trigger takes from 1 to %d triggers", MAX_TRIGGERS);
    }
    for (char **trigger = options->triggers; trigger && *trigger; trigger++) {
        if (!check_trigger(*trigger, options->kinds, error)) {
            return false;
        }
    }
    return true;
}

static bool parse_shard(const char *text, struct campaign_options *options, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "1/1", "/", -1);
    return (g_strv_length(parts) == 2 &&
            cli_number("", g_strstrip(parts[1]), 1, MAX_SHARDS, &options->shards, NULL) &&
            cli_number("", g_strstrip(parts[0]), 1, options->shards, &options->shard, NULL)) ||
           FAIL(error, "--shard: '%s' is not I/N, with I from 1 to N and N up to %d", text,
                MAX_SHARDS);
}

static void collect_run_options(struct campaign_options *options, const struct texts *texts)
{
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++) {
        if (texts->passed[i].given) {
            g_ptr_array_add(options->run_options, g_strconcat("--", passed_on[i].name, NULL));
        }
        for (char **value = texts->passed[i].values; value && *value; value++) {
            g_ptr_array_add(options->run_options, g_strconcat("--", passed_on[i].name, NULL));
            g_ptr_array_add(options->run_options, g_strdup(*value));
        }
    }
}

static bool check_options(struct campaign_options *options, const struct texts *texts,
                          GError **error)
{
    if (!options->command) {
        return FAIL(error, "no command is given, as in: agxsim campaign -- agx-selftest compute");
    }
    collect_run_options(options, texts);
    return choose_kinds(texts->kinds, options->kinds, error) &&
           choose_triggers(options, texts->triggers, error) &&
           cli_number("--seeds", texts->seeds, 1, MAX_SEEDS, &options->seeds, error) &&
           cli_number("--seed", texts->seed, 0, UINT64_MAX - MAX_SEEDS, &options->first_seed,
                      error) &&
           cli_number("--runs", texts->runs, 1, UINT32_MAX, &options->most_runs, error) &&
           cli_number("--jobs", texts->jobs, 1, MAX_PARALLEL, &options->parallel, error) &&
           parse_shard(texts->shard, options, error);
}

static GArray *list_entries(struct campaign_options *options, struct texts *texts)
{
    const GOptionEntry own[] = {
        CLI_LIST("kind", &texts->kinds, "KINDS",
                 "Inject only these; also harmless, destructive or none"),
        CLI_LIST("trigger", &texts->triggers, "TRIGGERS", "Use only these, as in job=3"),
        CLI_VALUE("seeds", &texts->seeds, "N", "Try this many seeds (default 1)"),
        CLI_VALUE("seed", &texts->seed, "N", "Start from this seed (default 1)"),
        CLI_VALUE("runs", &texts->runs, "N", "Thin the plan out evenly to this many runs"),
        CLI_VALUE("shard", &texts->shard, "I/N", "Do only the I-th of N shares"),
        {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &texts->jobs,
         "Run this many guests at once (default: one a core)", "N"},
        CLI_VALUE("keep", &options->keep, "DIR",
                  "Keep each failure's trace and log here (default " DEFAULT_KEEP ")"),
        CLI_VALUE("junit", &options->junit, "FILE", "Save the results as JUnit XML"),
        CLI_FLAG("list", &options->list, "Print each run's command instead of running it"),
        CLI_FLAG("json", &options->json, "Print JSON instead of TAP"),
    };
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    g_array_append_vals(entries, own, G_N_ELEMENTS(own));
    for (size_t i = 0; i < G_N_ELEMENTS(passed_on); i++) {
        const bool is_flag = !passed_on[i].operand;
        const GOptionEntry entry = {
            .long_name = passed_on[i].name,
            .arg = is_flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
            .arg_data = is_flag ? (void *)&texts->passed[i].given : &texts->passed[i].values,
            .description = "For every run; see 'agxsim run --help'",
            .arg_description = passed_on[i].operand,
        };
        g_array_append_val(entries, entry);
    }
    return entries;
}

bool campaign_options_parse(struct campaign_options *options, int argc, char **argv)
{
    *options = (struct campaign_options){
        .run_options = g_ptr_array_new_with_free_func(g_free),
        .keep = DEFAULT_KEEP,
        .first_seed = 1,
        .seeds = 1,
        .parallel = MIN(g_get_num_processors(), MAX_PARALLEL),
    };
    struct texts texts = {0};
    g_autoptr(GArray) entries = list_entries(options, &texts);
    if (!cli_parse(&argc, &argv, "-- COMMAND...",
                   "Runs COMMAND under many faults and seeds, and judges the driver.\n"
                   "Exit status: 0 it survived them all, 2 bad input, 3 it did not.",
                   &g_array_index(entries, GOptionEntry, 0))) {
        return false;
    }
    options->command = argc > 1 ? argv + 1 : NULL;

    g_autoptr(GError) error = NULL;
    if (!check_options(options, &texts, &error)) {
        cli_refuse(error);
    }
    return !error;
}

void campaign_options_clear(struct campaign_options *options)
{
    g_ptr_array_unref(options->run_options);
    g_strfreev(options->triggers);
}
