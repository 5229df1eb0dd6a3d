/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/session.h"

#include "cli/junit.h"
#include "cli/output.h"
#include "cli/run/frame-folder.h"
#include "cli/run/live-view.h"
#include "cli/run/qemu-command.h"
#include "cli/run/summary.h"
#include "util/error.h"

#include <errno.h>
#include <unistd.h>

enum {
    MAX_QEMU_MESSAGE_BYTES = 1 << 16,
    MAX_TITLE_BYTES = 200,
    MAX_JOBS_EXPLAINED = 5,
};

struct session {
    struct evidence evidence;
    const struct boot_files *files;
    struct tap_reader tap;
    struct staged_file kernel_log_file;
    struct staged_file junit_file;
    struct feed feed;
    struct frame_folder *frames; /* or NULL */
    struct live_view *view;      /* or NULL */
    bool link_broken;
    bool feed_broken;
    bool abandoned[STDERR_FILENO + 1];
    bool mid_line; /* on standard error */
};

/* Keeps the first error, and ends the run, whose results could not be delivered. */
static void give_up(struct session *session, GError *error)
{
    if (session->evidence.host_error) {
        g_error_free(error);
    } else {
        session->evidence.host_error = error;
    }
    supervisor_stop();
}

static void emit(struct session *session, int fd, const char *data, size_t size)
{
    if (size == 0 || session->abandoned[fd]) {
        return;
    }
    if (fd == STDERR_FILENO) {
        session->mid_line = data[size - 1] != '\n';
    }
    session->abandoned[fd] = !supervisor_write(fd, data, size);
    if (session->abandoned[fd] && errno != EINTR) {
        GError *error = NULL;
        error_set(&error, "cannot write the output: %s", g_strerror(errno));
        give_up(session, error);
    }
}

static void emit_lines(struct session *session, const char *text)
{
    if (text && *text) {
        emit(session, STDERR_FILENO, "\n", session->mid_line);
        emit(session, STDERR_FILENO, text, strlen(text));
        emit(session, STDERR_FILENO, "\n", session->mid_line);
    }
}

static void say(void *session, const char *text)
{
    if (text) {
        g_autofree char *line = g_strdup_printf("%s: %s\n", g_get_prgname(), text);
        emit_lines(session, line);
    }
}

static void invite_debugger(struct session *session, const char *sections, size_t size)
{
    GError *error = NULL;
    g_autofree char *command =
        debugger_write_script(&session->files->debugger, sections, size, &error);
    if (command) {
        g_autofree char *text = g_strconcat("the guest waits for: ", command, NULL);
        say(session, text);
    } else {
        give_up(session, error);
    }
}

static void take_output(void *context, enum frame_kind stream, const char *data, size_t size)
{
    struct session *session = context;
    if (stream == FRAME_SECTIONS) {
        if (session->evidence.options->gdb) {
            invite_debugger(session, data, size);
        }
        return;
    }
    emit(session, stream == FRAME_STDOUT ? STDOUT_FILENO : STDERR_FILENO, data, size);
    if (session->evidence.options->audit) {
        lines_feed(&session->evidence.wrong_result.streams[stream == FRAME_STDERR], data, size);
    }
    if (stream == FRAME_STDOUT && session->junit_file.stream) {
        lines_feed(&session->tap.lines, data, size);
    }
}

static void take_frame(void *context, struct fwsim_frame *frame)
{
    struct session *session = context;
    GError *error = NULL;
    if (session->view) {
        live_view_take_frame(session->view, frame);
    }
    if (session->frames && !frame_folder_add(session->frames, frame, &error)) {
        give_up(session, error);
    }
}

static void take_activity(void *context, uint64_t time_ns, const struct fwsim_stats *stats)
{
    struct session *session = context;
    if (session->view) {
        live_view_take_activity(session->view, time_ns, stats);
    }
}

static void receive(void *context, enum channel channel, const char *data, size_t size)
{
    struct session *session = context;
    struct evidence *evidence = &session->evidence;
    GError *error = NULL;

    if (channel == CHANNEL_REPORT) {
        lines_feed(&evidence->gpu.lines, data, size);
    } else if (channel == CHANNEL_CONSOLE) {
        lines_feed(&evidence->kernel.lines, data, size);
    } else if (channel == CHANNEL_FEED) {
        if (!session->feed_broken && !feed_read(&session->feed, data, size, &error)) {
            session->feed_broken = true;
            give_up(session, error);
        }
    } else if (channel == CHANNEL_MESSAGES) {
        if (evidence->qemu_messages->len < MAX_QEMU_MESSAGE_BYTES) {
            g_string_append_len(evidence->qemu_messages, data, (gssize)size);
        }
    } else if (!session->link_broken && !guest_link_feed(&evidence->link, data, size, &error)) {
        session->link_broken = true;
        give_up(session, error);
    }
}

static bool open_outputs(struct session *session, const struct run_options *options, GError **error)
{
    if (options->out && !output_make_folder(options->out, error)) {
        return false;
    }
    session->frames = options->frames ? frame_folder_open(options->frames, error) : NULL;
    return (!options->frames || session->frames) &&
           (!options->kernel_log ||
            staged_file_open(&session->kernel_log_file, options->kernel_log, error)) &&
           (!options->junit || staged_file_open(&session->junit_file, options->junit, error));
}

static char *command_as_text(const struct run_options *options)
{
    return options->command ? g_strjoinv(" ", options->command) : g_strdup(RUN_SHELL);
}

static void open_window(struct session *session)
{
    g_autofree char *words = command_as_text(session->evidence.options);
    g_autofree char *valid = g_utf8_make_valid(words, MIN(strlen(words), MAX_TITLE_BYTES));
    g_autofree char *title = g_strconcat("agxsim: ", valid, NULL);
    g_autoptr(GError) error = NULL;
    session->view = live_view_open(title, supervisor_stop, &error);
    if (!session->view) {
        g_autofree char *text =
            g_strdup_printf("no display (%s); going on without a window", error->message);
        say(session, text);
    }
}

static bool run_qemu(struct session *session, GError **error)
{
    struct evidence *evidence = &session->evidence;
    if (evidence->options->view) {
        open_window(session);
    }
    /* Somebody is watching, and can end the run. */
    const bool endless = session->view && !evidence->options->timeout_given;
    g_auto(GStrv) command =
        qemu_command_supervised(evidence->options, session->files, session->view);
    const struct supervision supervision = {
        .command = command,
        .initramfs = session->files->initramfs.fd,
        .kernel = session->files->unwrapped_kernel.fd,
        .on_terminal = evidence->options->interactive,
        .timeout = endless ? 0 : evidence->options->timeout,
        .receive = receive,
        .context = session,
    };
    const int64_t start = g_get_monotonic_time();
    const bool ran = supervisor_run(&supervision, &evidence->qemu, error);
    evidence->wall_seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    evidence->window_closed = session->view && live_view_close(g_steal_pointer(&session->view));
    lines_flush(&evidence->kernel.lines);
    wrong_result_flush(&evidence->wrong_result);
    return ran;
}

static void commit(struct session *session, struct staged_file *file)
{
    GError *error = NULL;
    if (!staged_file_commit(file, &error)) {
        give_up(session, error);
    }
}

static void finish_frames(struct session *session)
{
    GError *error = NULL;
    if (!frame_folder_finish(session->frames, &error)) {
        give_up(session, error);
    }
    g_autofree char *text = frame_folder_describe(session->frames);
    say(session, text);
}

/* A machine that never started has nothing to put in the place of older results. */
static void save_outputs(struct session *session)
{
    const struct evidence *evidence = &session->evidence;
    if (!evidence->gpu.stats && evidence->kernel.recent.length == 0) {
        return;
    }
    if (session->frames) {
        finish_frames(session);
    }
    commit(session, &session->kernel_log_file);
    if (session->junit_file.stream) {
        g_autofree char *suite = command_as_text(evidence->options);
        struct verdict verdict = verdict_reach(evidence);
        junit_write(&session->tap, session->junit_file.stream, suite, evidence->wall_seconds,
                    verdict.message, strcmp(verdict.outcome, "failed") == 0);
        verdict_clear(&verdict);
        commit(session, &session->junit_file);
    }
}

static void say_count(struct session *session, const char *what, uint64_t count)
{
    g_autofree char *text = g_strdup_printf("%s: %" G_GUINT64_FORMAT, what, count);
    say(session, count ? text : NULL);
}

static enum cli_status conclude(struct session *session)
{
    const struct evidence *evidence = &session->evidence;
    struct verdict verdict = verdict_reach(evidence);
    const bool ended_by_itself = !evidence->qemu.timed_out && !evidence->qemu.signal &&
                                 !evidence->window_closed && strcmp(verdict.outcome, "error") != 0;

    emit_lines(session, ended_by_itself ? evidence->qemu_messages->str : NULL);
    emit_lines(session, verdict.log);
    if (verdict_needs_waits(evidence, &verdict)) {
        g_autofree char *waits = wait_chains_as_text(&evidence->gpu.waits, MAX_JOBS_EXPLAINED);
        emit_lines(session, waits);
    }
    if (evidence->options->audit && !evidence->options->audit_module) {
        say(session, "fences: not checked, since that needs a module built for --kernel");
    }
    gpu_report_show_faults(&evidence->gpu);
    say(session, evidence->kernel.ignored);
    say_count(session, "further reports, not shown", evidence->gpu.dropped);
    say_count(session, "files left in " GUEST_OUT_PATH ", which --out would have kept",
              evidence->link.dropped_files);
    say(session, verdict.message);

    if (evidence->options->json) {
        g_autofree char *summary = summary_as_json(evidence, &verdict);
        emit_lines(session, summary);
    } else {
        g_autofree char *summary = summary_as_text(evidence);
        g_autofree char *costs = summary_of_costs(evidence);
        say(session, costs);
        say(session, summary);
    }
    verdict_clear(&verdict);
    return verdict.status;
}

enum cli_status session_run(const struct run_options *options, const struct boot_files *files,
                            int *interrupted_by)
{
    g_autofree struct session *session = g_new0(struct session, 1);
    struct evidence *evidence = &session->evidence;
    session->files = files;
    evidence->options = options;
    evidence->qemu_messages = g_string_new(NULL);
    evidence->link =
        (struct guest_link){.output = take_output, .context = session, .out_folder = options->out};
    session->feed =
        (struct feed){.frame = take_frame, .activity = take_activity, .context = session};
    gpu_report_init(&evidence->gpu, say, session);
    tap_reader_init(&session->tap);
    wrong_result_init(&evidence->wrong_result);

    const bool ready = open_outputs(session, options, &evidence->host_error);
    kernel_log_init(&evidence->kernel, session->kernel_log_file.stream);
    g_autoptr(GError) error = NULL;
    if (ready && !run_qemu(session, &error)) {
        give_up(session, g_steal_pointer(&error));
    }
    save_outputs(session);
    const enum cli_status status = conclude(session);

    staged_file_discard(&session->kernel_log_file);
    staged_file_discard(&session->junit_file);
    g_clear_pointer(&session->frames, frame_folder_free);
    feed_clear(&session->feed);
    tap_reader_clear(&session->tap);
    wrong_result_clear(&evidence->wrong_result);
    gpu_report_clear(&evidence->gpu);
    kernel_log_clear(&evidence->kernel);
    guest_link_clear(&evidence->link);
    g_string_free(evidence->qemu_messages, TRUE);
    g_clear_error(&evidence->host_error);
    *interrupted_by = evidence->qemu.signal;
    return status;
}
