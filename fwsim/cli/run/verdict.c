/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/verdict.h"

#include <errno.h>
#include <sys/wait.h>

/* Bits of /proc/sys/kernel/tainted. Not the soft lockup's, which any use of sw_sync sets. */
enum {
    TAINT_BAD_PAGE = 1 << 5,
    TAINT_OOPS = 1 << 7,
    TAINT_WARNING = 1 << 9,
    TAINT_TROUBLE = TAINT_BAD_PAGE | TAINT_OOPS | TAINT_WARNING,
};

static struct verdict G_GNUC_PRINTF(3, 4)
    decide(enum cli_status status, const char *outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return (struct verdict){.status = status, .outcome = outcome, .message = message};
}

static struct verdict with_log(struct verdict verdict, char *log)
{
    verdict.log = log;
    return verdict;
}

static struct verdict judge_qemu_failure(const struct evidence *evidence)
{
    g_autoptr(GString) messages = g_string_new(evidence->qemu_messages->str);
    g_string_replace(messages, "qemu-agx: ", "", 0);
    const char *text = g_strstrip(messages->str);
    const int status = evidence->qemu.wait_status;
    if (WIFSIGNALED(status)) {
        return decide(CLI_BAD_INPUT, "error", "QEMU died of signal %d (%s)%s%s", WTERMSIG(status),
                      g_strsignal(WTERMSIG(status)), *text ? ": " : "", text);
    }
    return decide(CLI_BAD_INPUT, "error", "%s", *text ? text : "QEMU ended without a word");
}

static const char *advice_on_start(uint32_t cause)
{
    return cause == ENOENT ? " (add it with --add, linked statically for arm64)" : "";
}

static struct verdict judge_guest(const struct evidence *evidence)
{
    const struct guest_end *end = &evidence->link.end;
    const char *module = evidence->options->modules ? evidence->options->module : "agx.ko";
    const char *command = evidence->options->command ? evidence->options->command[0] : RUN_SHELL;
    const int detail = (int)end->detail;

    switch ((enum guest_outcome)end->outcome) {
    case GUEST_EXITED:
        return detail == 0
                   ? (struct verdict){.status = CLI_OK, .outcome = "passed"}
                   : decide(CLI_FAILED, "failed", "%s exited with status %d", command, detail);
    case GUEST_KILLED:
        return decide(CLI_FAILED, "killed", "%s died of signal %d (%s)", command, detail,
                      g_strsignal(detail));
    case GUEST_NOT_STARTED:
        return decide(CLI_FAILED, "not-started", "cannot run %s in the guest: %s%s", command,
                      g_strerror(detail), advice_on_start(end->detail));
    case GUEST_MODULE_REFUSED:
        return with_log(decide(CLI_BAD_INPUT, "module-refused", "the kernel did not load %s: %s",
                               module, g_strerror(detail)),
                        g_strdup(evidence->kernel.module->str));
    case GUEST_MODULE_UNBOUND:
        return with_log(
            decide(CLI_FAILED, "module-unbound", "%s loaded, but did not bind to the GPU", module),
            g_strdup(evidence->kernel.module->str));
    }
    return with_log(decide(CLI_FAILED, "stopped", "the guest stopped before %s finished", command),
                    kernel_log_tail(&evidence->kernel));
}

/* A cause goes before its effects: a finding often ends in a hang or a failed command. */
struct verdict verdict_reach(const struct evidence *evidence)
{
    const struct kernel_log *kernel = &evidence->kernel;
    if (evidence->qemu.signal) {
        return decide(CLI_FAILED, "interrupted", "interrupted by signal %d (%s)",
                      evidence->qemu.signal, g_strsignal(evidence->qemu.signal));
    }
    if (evidence->host_error || evidence->gpu.error) {
        return decide(CLI_BAD_INPUT, "error", "%s",
                      evidence->gpu.error ? evidence->gpu.error : evidence->host_error->message);
    }
    if (!evidence->qemu.timed_out &&
        (!evidence->gpu.stats || WIFSIGNALED(evidence->qemu.wait_status))) {
        return judge_qemu_failure(evidence);
    }
    const bool by_audit = kernel->trouble && g_str_has_prefix(kernel->trouble, GUEST_AUDIT_MARK);
    if (kernel->trouble && !by_audit) {
        return with_log(decide(CLI_FINDING, "kernel", "the kernel reported: %s", kernel->trouble),
                        g_strdup(kernel->excerpt->str));
    }
    if (evidence->link.end.kernel_taint & TAINT_TROUBLE) {
        return decide(CLI_FINDING, "kernel",
                      "the kernel is tainted (%#" G_GINT64_MODIFIER
                      "x) by trouble that its console did not show",
                      evidence->link.end.kernel_taint);
    }
    if (evidence->gpu.first_finding) {
        return decide(CLI_FINDING, "finding", "the run has a finding: %s",
                      evidence->gpu.first_finding);
    }
    if (by_audit || evidence->wrong_result.line) {
        return decide(CLI_FINDING, "audit", "the audit failed: %s",
                      by_audit ? kernel->trouble + strlen(GUEST_AUDIT_MARK)
                               : evidence->wrong_result.line);
    }
    if (evidence->qemu.timed_out) {
        return with_log(decide(CLI_TIMED_OUT, "timeout", "timed out after %g s; see --timeout",
                               evidence->options->timeout),
                        kernel_log_tail(kernel));
    }
    if (evidence->window_closed && !evidence->link.end.outcome) {
        return decide(CLI_OK, "closed", "the window was closed");
    }
    return judge_guest(evidence);
}

bool verdict_needs_waits(const struct evidence *evidence, const struct verdict *verdict)
{
    return evidence->gpu.stats && verdict->status != CLI_OK && verdict->status != CLI_BAD_INPUT;
}

void verdict_clear(struct verdict *verdict)
{
    g_free(verdict->message);
    g_free(verdict->log);
}
