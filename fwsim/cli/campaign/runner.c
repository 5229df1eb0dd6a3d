/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/campaign/runner.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/wait.h>

#include "cli/campaign/child.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "util/error.h"

struct slot {
    struct child child;
    struct trial *trial; /* NULL while it is free */
};

struct runner {
    const struct campaign_options *options;
    JsonObject *baseline;
    struct slot *slots;
    GHashTable *busy; /* the trials that are in a slot */
};

static volatile sig_atomic_t caught_signal;

static void note_signal(int number)
{
    caught_signal = number;
}

void runner_catch_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        /* No restarting, so that waitpid() returns. */
        if (!signal_is_ignored(numbers[i])) {
            sigaction(numbers[i], &(struct sigaction){.sa_handler = note_signal}, NULL);
        }
    }
    /* If our parent ignores it, so would we, and learn of no run's end. */
    signal(SIGCHLD, SIG_DFL);
}

int runner_signal(void)
{
    return caught_signal;
}

/* False once a signal has come. */
static bool await_child(GPid *pid, GError **error)
{
    *pid = caught_signal ? -1 : waitpid(-1, NULL, 0);
    return (*pid > 0 && !caught_signal) ||
           FAIL(error, "interrupted by signal %d (%s)", caught_signal, g_strsignal(caught_signal));
}

static void stop_child(struct child *child)
{
    if (child->pid > 0 && waitpid(child->pid, NULL, WNOHANG) == 0) {
        kill(child->pid, SIGTERM);
        waitpid(child->pid, NULL, 0);
    }
    child_clear(child);
}

static bool is_usable(JsonObject *summary)
{
    return summary && cli_json_get_number(summary, "status") != CLI_BAD_INPUT &&
           !summary_has_outcome(summary, "not-started");
}

static JsonObject *conclude_baseline(const struct child *child, struct trial *trial, GError **error)
{
    g_autoptr(JsonObject) summary = child_read_summary(child);
    if (is_usable(summary)) {
        trial_judge(trial, summary, summary);
        return g_steal_pointer(&summary);
    }
    if (!summary) {
        progress_erase();
        child_copy_output(child, stderr);
    }
    error_set(error, "%s",
              summary ? cli_json_get_text(summary, "message") : "the first run did not start");
    return NULL;
}

JsonObject *runner_run_baseline(const struct campaign_options *options, struct trial *trial,
                                GError **error)
{
    g_auto(GStrv) arguments = trial_arguments(trial, options, true, NULL);
    struct child child = {0};
    GPid pid = 0;
    bool running = child_start(&child, arguments, error);

    progress_show("running the command with no fault");
    while (running && pid != child.pid) {
        running = await_child(&pid, error);
    }
    JsonObject *summary = running ? conclude_baseline(&child, trial, error) : NULL;
    stop_child(&child);
    progress_erase();
    return summary;
}

static char *kept_path(const struct runner *runner, const struct trial *trial, const char *suffix)
{
    g_autofree char *faults = g_strjoinv("+", trial->faults);
    g_autofree char *name = g_strdup_printf(
        "%s-seed%" PRIu64 "%s",
        *faults ? g_strcanon(faults, G_CSET_a_2_z G_CSET_DIGITS "+.", '-') : "no-fault",
        trial->seed, suffix);
    return g_build_filename(runner->options->keep, name, NULL);
}

/* A trial that has failed is recorded. */
static bool start(const struct runner *runner, struct slot *slot, struct trial *trial,
                  GError **error)
{
    if (trial->result == TRIAL_FAILED) {
        if (!output_make_folder(runner->options->keep, error)) {
            return false;
        }
        trial->trace = kept_path(runner, trial, ".agxtrace");
    }
    g_auto(GStrv) arguments = trial_arguments(trial, runner->options, true, trial->trace);
    slot->trial = trial;
    g_hash_table_add(runner->busy, trial);
    return child_start(&slot->child, arguments, error);
}

static bool keep_log(const struct runner *runner, const struct slot *slot, GError **error)
{
    struct trial *trial = slot->trial;
    struct staged_file file = {0};

    if (!g_file_test(trial->trace, G_FILE_TEST_EXISTS)) {
        g_clear_pointer(&trial->trace, g_free);
    }
    trial->log = kept_path(runner, trial, ".log");
    if (!staged_file_open(&file, trial->log, error)) {
        return false;
    }
    child_copy_output(&slot->child, file.stream);
    return staged_file_commit(&file, error);
}

static bool finish(const struct runner *runner, struct slot *slot, GError **error)
{
    struct trial *trial = slot->trial;
    const bool was_recorded = trial->result == TRIAL_FAILED;
    bool done = true;

    if (was_recorded) {
        done = keep_log(runner, slot, error);
    } else {
        g_autoptr(JsonObject) summary = child_read_summary(&slot->child);
        trial_judge(trial, summary, runner->baseline);
    }
    child_clear(&slot->child);
    slot->trial = NULL;
    g_hash_table_remove(runner->busy, trial);
    return !was_recorded && trial->result == TRIAL_FAILED ? start(runner, slot, trial, error)
                                                          : done;
}

static bool fill_slots(const struct runner *runner, const GPtrArray *trials, guint *next,
                       GError **error)
{
    for (uint64_t i = 0; i < runner->options->parallel; i++) {
        while (!runner->slots[i].trial && *next < trials->len) {
            struct trial *trial = trials->pdata[(*next)++];
            if ((trial->result == TRIAL_PENDING || trial->result == TRIAL_FAILED) &&
                !start(runner, &runner->slots[i], trial, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool finish_one(const struct runner *runner, GError **error)
{
    GPid pid;
    if (!await_child(&pid, error)) {
        return false;
    }
    for (uint64_t i = 0; i < runner->options->parallel; i++) {
        if (runner->slots[i].trial && runner->slots[i].child.pid == pid) {
            return finish(runner, &runner->slots[i], error);
        }
    }
    return true;
}

bool runner_run_trials(GPtrArray *trials, JsonObject *baseline, struct tally *tally, GError **error)
{
    g_autofree struct slot *slots = g_new0(struct slot, tally->options->parallel);
    g_autoptr(GHashTable) busy = g_hash_table_new(NULL, NULL);
    const struct runner runner = {tally->options, baseline, slots, busy};
    guint started = 0;
    bool going = true;

    for (guint told = 0; going && told < trials->len;) {
        going = fill_slots(&runner, trials, &started, error);
        if (going && g_hash_table_contains(busy, trials->pdata[told])) {
            going = finish_one(&runner, error);
        } else if (going) {
            tally_take(tally, trials->pdata[told++]);
        }
    }
    for (uint64_t i = 0; i < runner.options->parallel; i++) {
        stop_child(&slots[i].child);
    }
    return going;
}
