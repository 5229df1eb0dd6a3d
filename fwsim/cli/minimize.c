/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim minimize: shrinks a trace while its outcome holds. */
#include "cli/commands.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

#include "cli/derived-trace.h"
#include "cli/json.h"
#include "cli/model-options.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/temporary.h"
#include "completion/completion.h"
#include "play/minimize.h"
#include "play/outcome.h"
#include "util/error.h"

#define PLACEHOLDER "{}"

enum {
    DEFAULT_TRIALS = 1000
};

struct request {
    const char *input;
    char *output;
    char *rule;
    char *trials;
    gboolean as_json;
    struct model_options model;
    char **command; /* or NULL */
    struct outcome outcome;
};

static volatile sig_atomic_t interrupted;

/* The first signal ends the search and keeps its result; a second ends the program. */
static void interrupt(int number)
{
    if (interrupted) {
        temporary_die_of(number);
    }
    interrupted = true;
}

static bool run_command(char **command, const char *path, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    bool placed = false;
    int status;

    for (char **word = command; *word; word++) {
        GString *text = g_string_new(*word);
        placed |= g_string_replace(text, PLACEHOLDER, path, 0) > 0;
        g_ptr_array_add(words, g_string_free(text, FALSE));
    }
    if (!placed) {
        g_ptr_array_add(words, g_strdup(path));
    }
    g_ptr_array_add(words, NULL);
    return g_spawn_sync(NULL, (char **)words->pdata, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL |
                            G_SPAWN_STDERR_TO_DEV_NULL,
                        NULL, NULL, NULL, NULL, &status, error) &&
           g_spawn_check_wait_status(status, error);
}

static bool passes(void *opaque, struct trace_reader *candidate)
{
    const struct request *request = opaque;
    return request->command ? run_command(request->command, trace_path(candidate), NULL)
                            : outcome_holds(&request->outcome, candidate);
}

static bool goes_on(G_GNUC_UNUSED void *opaque, const struct minimizer *minimizer)
{
    progress_show("trial %" PRIu64 ", %" PRIu64 " bytes: dropping %s", minimizer->trials + 1,
                  minimizer->size, minimizer->stage);
    return !interrupted;
}

static bool learn_outcome(struct request *request, struct trace_reader *trace, GError **error)
{
    if (!request->command) {
        return outcome_learn(&request->outcome, trace, error);
    }
    if (!run_command(request->command, request->input, error)) {
        g_prefix_error(error, "%s: the command must succeed on it, and does not: ", request->input);
        return false;
    }
    return true;
}

static bool write_result(const struct request *request, struct trace_reader *smallest,
                         GError **error)
{
    g_auto(DerivedTrace) derived = {0};
    g_autoptr(GByteArray) nothing = g_byte_array_new();

    return derived_trace_open(&derived, request->output, request->input, trace_header(smallest),
                              error) &&
           cut_copy(smallest, &(struct cut){GRAIN_KINDS, .dropped = nothing}, derived.writer,
                    error) &&
           derived_trace_commit(&derived, error);
}

static void print_summary(const struct request *request, const struct minimizer *minimizer,
                          uint64_t input_size)
{
    if (request->as_json) {
        g_autoptr(JsonBuilder) json = json_builder_begin_object(json_builder_new());
        cli_json_string(json, "path", request->output);
        cli_json_number(json, "input_size", input_size);
        cli_json_number(json, "size", minimizer->size);
        cli_json_number(json, "trials", minimizer->trials);
        cli_json_bool(json, "exhausted", !minimizer->stopped);
        cli_json_print(json_builder_end_object(json));
        return;
    }
    cli_say("%s: from %" PRIu64 " bytes to %" PRIu64 " in %" PRIu64 " trials%s%s", request->output,
            input_size, minimizer->size, minimizer->trials,
            minimizer->stopped ? "; more --trials would go on dropping " : "",
            minimizer->stopped ? minimizer->stage : "");
}

static bool search(struct request *request, struct trace_reader *trace, uint64_t trial_limit,
                   GError **error)
{
    char *folder = temporary_make_private_folder("agxsim-XXXXXX", error);
    struct minimizer minimizer = {
        .folder = folder,
        .config = request->outcome.config,
        .keeps_jobs = !request->command && !request->rule,
        .trial_limit = trial_limit,
        .opaque = request,
        .passes = passes,
        .goes_on = goes_on,
    };
    if (!folder) {
        return false;
    }
    const struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);

    struct trace_reader *smallest = minimize(&minimizer, trace, error);
    temporary_remove(folder);
    progress_erase();
    const bool written = smallest && write_result(request, smallest, error);
    if (smallest && smallest != trace) {
        trace_close(smallest);
    }
    if (written) {
        print_summary(request, &minimizer, trace_file_size(trace));
    }
    return written;
}

/* So that a long search does not end at an output that cannot be written. */
static bool can_write_output(const struct request *request, GError **error)
{
    struct staged_file file = {0};
    const bool can =
        output_spares(request->output, request->input, error) &&
        (staged_file_is_stream(request->output) || staged_file_open(&file, request->output, error));
    staged_file_discard(&file);
    return can;
}

static bool serve_request(struct request *request, GError **error)
{
    uint64_t trial_limit = DEFAULT_TRIALS;

    request->outcome.rule = request->rule ? rule_named(request->rule) : RULE_COUNT;
    if (request->rule && request->command) {
        return FAIL(error, "give --rule or a command, not both");
    }
    if (request->rule && request->outcome.rule == RULE_COUNT) {
        return FAIL(error, "--rule: there is no rule '%s'; see 'agxsim rules'", request->rule);
    }
    if (!cli_number("--trials", request->trials, 1, UINT64_MAX, &trial_limit, error) ||
        !model_options_check(&request->model, error)) {
        return false;
    }
    request->outcome.config = model_options_config(&request->model);

    g_autoptr(TraceReader) trace = trace_open_completed(request->input, error);
    return trace && can_write_output(request, error) && learn_outcome(request, trace, error) &&
           search(request, trace, trial_limit, error);
}

/* Takes it off the arguments. NULL if there is none. */
static char **take_command(int *argc, char **argv)
{
    for (int i = 1; i + 1 < *argc; i++) {
        if (g_str_equal(argv[i], "--")) {
            *argc = i;
            argv[i] = NULL;
            return argv + i + 1;
        }
    }
    return NULL;
}

enum cli_status command_minimize(int argc, char **argv)
{
    struct request request = {.command = take_command(&argc, argv)};
    const GOptionEntry options[] = {
        CLI_OUTPUT(&request.output, "OUT", "The trace to write"),
        CLI_VALUE("rule", &request.rule, "RULE", "Keep this rule's first report, not the output"),
        CLI_VALUE("trials", &request.trials, "N", "Test at most N candidates (default 1000)"),
        CLI_LIST("silence", &request.model.silenced, "RULE", "Let this rule be broken"),
        CLI_FLAG("json", &request.as_json, "Print JSON"),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(&argc, &argv, "TRACE -o OUT [-- CMD...]",
                   "Drops events, pages and bytes while the jobs' output stays the same, a "
                   "rule is still\nbroken, or CMD succeeds. In CMD, " PLACEHOLDER
                   " stands for the candidate, which is otherwise appended.",
                   options)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2 || !request.output) {
        return cli_expected("one trace and -o");
    }
    request.input = argv[1];

    g_autoptr(GError) error = NULL;
    const bool done = serve_request(&request, &error);
    outcome_clear(&request.outcome);
    return done ? CLI_OK : cli_refuse(error);
}
