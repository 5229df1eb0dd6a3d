/* SPDX-License-Identifier: GPL-2.0-or-later */
/* One moment's memory, as a folder that m1n1's replay script restores. */
#include "cli/export/formats.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/temporary.h"
#include "inspect/message.h"
#include "m1n1/snapshot.h"
#include "util/error.h"

/* A cold firmware can start from the init message. For a job, it is the kick that publishes it. */
static bool choose_moment(const struct export_request *request, struct when *when, GError **error)
{
    struct tour_job job;
    *when = request->at;
    if (when->kind != WHEN_DEFAULT) {
        return !request->job || FAIL(error, "a snapshot is of one moment: give --job or --at");
    }
    if (!request->job) {
        when->kind = WHEN_INIT;
        return true;
    }
    if (!trace_find_job(request->trace, request->job, &job, error)) {
        return false;
    }
    const struct publication *publication = tour_job_publication(&job);
    *when = (struct when){WHEN_EVENT, publication ? publication->event : job.begin_event};
    return true;
}

/* The secondary's init message may come after the moment, but its init data is there already. */
static bool find_messages(struct trace_reader *trace, uint64_t moment,
                          struct snapshot_messages *messages, GError **error)
{
    g_autoptr(Tour) tour = tour_new(trace, false);
    const bool has_secondary = chip_has_secondary(tour->chip);
    uint64_t *init = messages->init;

    while (tour_next(tour) &&
           (tour->number <= moment || (has_secondary && !init[INSTANCE_SECONDARY]))) {
        struct message_view message;
        if (!message_of_event(&tour->event, &message) || !message.to_firmware) {
            continue;
        }
        if (!message_is_init(&message)) {
            if (tour->number == moment && message.instance == INSTANCE_PRIMARY) {
                messages->trigger_endpoint = message.endpoint;
                messages->trigger = message.word;
            }
        } else if (message.instance == INSTANCE_SECONDARY || tour->number <= moment) {
            init[message.instance] = message.word;
        }
    }
    return tour_check(tour, error) &&
           (init[INSTANCE_PRIMARY] ||
            FAIL(error, "%s: the host has sent no init data by that moment", trace_path(trace)));
}

static bool check_vacant(const char *path, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    return (folder ? !g_dir_read_name(folder) : !g_file_test(path, G_FILE_TEST_EXISTS)) ||
           FAIL(error, "%s exists, and is not an empty folder", path);
}

static bool write_folder(const struct export_request *request, struct trace_image *image,
                         const struct snapshot_messages *messages, GError **error)
{
    g_autofree char *resolved = realpath(request->output, NULL);
    g_autofree char *target = g_canonicalize_filename(resolved ? resolved : request->output, NULL);
    g_autofree char *parent = g_path_get_dirname(target);
    char *staging = temporary_make_folder(parent);
    if (!staging) {
        return FAIL(error, "cannot write %s: %s", request->output, g_strerror(errno));
    }
    const bool written =
        snapshot_export(staging, image, trace_header(request->trace), messages, error) &&
        (rename(staging, target) == 0 || FAIL(error, "%s", g_strerror(errno)));
    if (!written) {
        g_prefix_error(error, "cannot write %s: ", request->output);
    }
    temporary_remove(staging);
    return written;
}

bool export_snapshot(const struct export_request *request, GError **error)
{
    struct when when;
    if (!trace_needs_memory(request->trace, "snapshot", error) ||
        !check_vacant(request->output, error) || !choose_moment(request, &when, error)) {
        return false;
    }
    g_autoptr(Standpoint) standpoint = standpoint_reach(request->trace, when, 0, error);
    struct snapshot_messages messages = {0};
    return standpoint && find_messages(request->trace, standpoint->event, &messages, error) &&
           write_folder(request, standpoint->tour->image, &messages, error);
}
