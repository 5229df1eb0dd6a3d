/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim serve: stands in for a Mac that runs m1n1. */
#include "cli/commands.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/fault-history.h"
#include "cli/serve/options.h"
#include "cli/signals.h"
#include "core/rule.h"
#include "m1n1/port.h"
#include "m1n1/server.h"
#include "util/error.h"

enum {
    MOST_LINK_REPORTS = 100, /* the model limits its own */
    RECEIVE_SIZE = 65536,
};

struct service {
    const struct serve_options *options;
    struct server server;
    struct port *port;
    int signals;
    pid_t child; /* 0 unless the command is running */
    int child_status;
    uint64_t link_reports; /* of this connection */
    char *first_finding;
    bool is_fatal;
};

static bool send_to_client(void *service, const uint8_t *bytes, size_t size)
{
    return port_send(((struct service *)service)->port, bytes, size);
}

static void show_report(void *opaque, const struct fwsim_report *report)
{
    struct service *service = opaque;
    if (report->severity >= FWSIM_FINDING && !service->first_finding) {
        service->first_finding = g_strdup(report->name);
    } else if (g_str_has_prefix(report->name, "proxy-") &&
               service->link_reports++ >= MOST_LINK_REPORTS) {
        return;
    }
    service->is_fatal |= report->severity == FWSIM_FATAL;
    cli_say("%s: %s: %s", severity_name(report->severity), report->name, report->text);
}

/* They are blocked before the model starts its threads, which would otherwise take them. */
static int catch_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    if (!signal_is_ignored(SIGHUP)) {
        sigaddset(&signals, SIGHUP);
    }
    sigaddset(&signals, SIGCHLD);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP}, NULL);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

static bool start_command(struct service *service, GError **error)
{
    char **command = service->options->command;
    g_autofree char *device = g_canonicalize_filename(service->options->pty, NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "M1N1DEVICE", device, TRUE);
    posix_spawnattr_t attributes;
    sigset_t none;

    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    const int cause =
        posix_spawnp(&service->child, command[0], NULL, &attributes, command, environment);
    posix_spawnattr_destroy(&attributes);
    return cause == 0 || FAIL(error, "cannot run %s: %s", command[0], g_strerror(cause));
}

/* With a command, a signal goes to that, and the service lasts until it ends. */
static bool signal_ends_service(struct service *service)
{
    struct signalfd_siginfo caught;
    if (read(service->signals, &caught, sizeof(caught)) != sizeof(caught)) {
        return true;
    }
    if (!service->child) {
        return caught.ssi_signo != SIGCHLD;
    }
    if (caught.ssi_signo != SIGCHLD) {
        kill(service->child, (int)caught.ssi_signo);
    } else if (waitpid(service->child, &service->child_status, WNOHANG) == service->child) {
        service->child = 0;
    }
    return !service->child;
}

static bool serve_clients(struct service *service, GError **error)
{
    while (!service->is_fatal) {
        uint8_t bytes[RECEIVE_SIZE];
        size_t size = sizeof(bytes);
        switch (port_wait(service->port, bytes, &size, error)) {
        case PORT_CONNECTED:
            service->link_reports = 0;
            server_connect(&service->server);
            break;
        case PORT_BYTES:
            server_receive(&service->server, bytes, size);
            break;
        case PORT_DISCONNECTED:
            server_disconnect(&service->server);
            break;
        case PORT_STOPPED:
            if (signal_ends_service(service)) {
                return true;
            }
            break;
        case PORT_FAILED:
            return false;
        }
    }
    return true;
}

static enum cli_status judge(const struct service *service)
{
    const int status = service->child_status;
    if (service->first_finding) {
        return cli_fail(CLI_FINDING, "the run has a finding: %s", service->first_finding);
    }
    if (WIFSIGNALED(status)) {
        return cli_fail(CLI_FAILED, "%s died of signal %d (%s)", service->options->command[0],
                        WTERMSIG(status), g_strsignal(WTERMSIG(status)));
    }
    return status == 0 ? CLI_OK
                       : cli_fail(CLI_FAILED, "%s exited with status %d",
                                  service->options->command[0], WEXITSTATUS(status));
}

static void print_summary(const struct service *service, const struct fwsim_stats *stats,
                          JsonArray *faults, enum cli_status status)
{
    const struct server *server = &service->server;
    if (!service->options->json) {
        for (guint i = 0; i < json_array_get_length(faults); i++) {
            g_autofree char *text = fault_history_as_text(json_array_get_object_element(faults, i));
            cli_say("%s", text);
        }
        cli_say("jobs: %" PRIu64 " replayed, %" PRIu64 " executed, %" PRIu64
                " retired without running, %" PRIu64 " unfinished; misses: %" PRIu64
                "; connections: %" PRIu64 "; requests: %" PRIu64,
                stats->jobs_replayed, stats->jobs_executed, stats->jobs_retired,
                stats->jobs_unfinished, stats->replay_misses, server->connections,
                server->requests);
        return;
    }
    g_autoptr(JsonBuilder) json = json_builder_begin_object(json_builder_new());
    cli_json_number(json, "status", status);
    if (service->first_finding) {
        cli_json_string(json, "first_finding", service->first_finding);
    }
    cli_json_number(json, "jobs_replayed", stats->jobs_replayed);
    cli_json_number(json, "jobs_executed", stats->jobs_executed);
    cli_json_number(json, "jobs_retired", stats->jobs_retired);
    cli_json_number(json, "jobs_unfinished", stats->jobs_unfinished);
    cli_json_number(json, "replay_misses", stats->replay_misses);
    cli_json_number(json, "frames", stats->frames);
    cli_json_number(json, "connections", server->connections);
    cli_json_number(json, "requests", server->requests);
    cli_json_number(json, "virtual_ns", server->mac.host.now_ns);
    cli_json_array(json, "faults", faults);
    g_autofree char *text = cli_json_line(json_builder_end_object(json));
    fprintf(stderr, "%s\n", text);
}

static enum cli_status run_service(struct service *service)
{
    const struct serve_options *options = service->options;
    struct server *server = &service->server;
    g_autoptr(GError) error = NULL;

    if (!server_start(server, &options->machine, &error)) {
        return cli_refuse(error);
    }
    if (!options->command) {
        cli_say("ready: M1N1DEVICE=%s", options->pty);
    }
    const bool served =
        (!options->command || start_command(service, &error)) && serve_clients(service, &error);
    server_disconnect(server);
    if (service->child > 0) {
        kill(service->child, SIGTERM);
    }

    fwsim_end(server->mac.host.sim);
    const struct fwsim_stats stats = fwsim_stats(server->mac.host.sim);
    g_autoptr(JsonArray) faults = fault_histories_of(server->mac.host.sim);
    const bool recorded = server_stop(server, served ? &error : NULL);
    const enum cli_status status = served && recorded ? judge(service) : cli_refuse(error);
    print_summary(service, &stats, faults, status);
    return status;
}

static enum cli_status serve(const struct serve_options *options)
{
    struct service service = {
        .options = options,
        .server = {.opaque = &service, .send = send_to_client, .report = show_report},
        .signals = catch_signals(),
    };
    if (service.signals < 0) {
        return cli_fail(CLI_BAD_INPUT, "cannot catch signals: %s", g_strerror(errno));
    }
    g_autoptr(GError) error = NULL;
    service.port = port_open(options->pty, service.signals, &error);
    const enum cli_status status = service.port ? run_service(&service) : cli_refuse(error);
    g_clear_pointer(&service.port, port_close);
    g_free(service.first_finding);
    close(service.signals);
    return status;
}

enum cli_status command_serve(int argc, char **argv)
{
    struct serve_options options;
    const bool valid = serve_options_parse(&options, argc, argv);
    const enum cli_status status = valid ? serve(&options) : CLI_BAD_INPUT;
    serve_options_clear(&options);
    return status;
}
