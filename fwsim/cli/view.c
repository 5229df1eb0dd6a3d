/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim view: a trace's jobs in a window. */
#include "cli/commands.h"

#include <stdlib.h>

#include "cli/view-module.h"
#include "completion/completion.h"
#include "inspect/standpoint.h"
#include "util/error.h"

enum {
    USUAL_REACH = 8,
    /* The window says that it is reading, for a jump of more jobs than this. */
    QUICK_JUMP = 16,
};

static void leave_with_display(G_GNUC_UNUSED void *context)
{
    cli_say("the display has gone");
    _Exit(CLI_OK);
}

static bool choose_job(const struct trace_reader *trace, uint64_t number, struct trace_scene *scene,
                       GError **error)
{
    while (number && scene->chosen < scene->job_count &&
           scene->jobs[scene->chosen].number != number) {
        scene->chosen++;
    }
    return scene->chosen < scene->job_count || fail_for_missing_job(trace, number, error);
}

static void obey(struct trace_scene *scene, struct trace_command command)
{
    const int64_t last = (int64_t)scene->job_count - 1;
    int64_t chosen = (int64_t)scene->chosen;

    if (command.action == TRACE_CHOOSE) {
        chosen = command.amount;
    } else if (command.action == TRACE_STEP) {
        chosen += command.amount;
    } else if (command.action == TRACE_STEP_TO_NOTE) {
        do {
            chosen += command.amount;
        } while (chosen >= 0 && chosen <= last && !scene->jobs[chosen].notes);
        chosen = chosen >= 0 && chosen <= last ? chosen : (int64_t)scene->chosen;
    } else if (command.action == TRACE_ZOOM && command.amount > 0) {
        scene->reach = MAX(scene->reach / 2, 1);
    } else if (command.action == TRACE_ZOOM && 2 * scene->reach < scene->job_count) {
        scene->reach *= 2;
    }
    scene->chosen = (size_t)CLAMP(chosen, 0, last);
}

/* Takes all commands that are waiting, so that a held key does not leave a backlog of jobs to read.
 */
static bool take_commands(const struct view_module *module, struct view_window *window,
                          struct trace_scene *scene)
{
    struct trace_command command;

    for (bool waits = true; module->take_command(window, scene, waits, &command); waits = false) {
        if (command.action == TRACE_CLOSE) {
            return false;
        }
        obey(scene, command);
    }
    return true;
}

static bool browse(const struct view_module *module, struct view_window *window,
                   struct album *album, struct trace_scene *scene, GError **error)
{
    size_t shown = 0;

    do {
        if (!scene->leaf || MAX(scene->chosen, shown) - MIN(scene->chosen, shown) > QUICK_JUMP) {
            scene->leaf = NULL;
            module->draw_trace(window, scene);
        }
        shown = scene->chosen;
        scene->leaf = album_turn_to(album, (guint)shown, error);
        if (!scene->leaf) {
            return false;
        }
        module->draw_trace(window, scene);
    } while (take_commands(module, window, scene));
    return true;
}

static bool show_in_window(const char *path, struct album *album, struct trace_scene *scene,
                           GError **error)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *title = g_strconcat(name, " - agxsim", NULL);
    const struct view_module *module = view_module_load(error);
    struct view_window *window =
        module ? module->open(title, leave_with_display, NULL, error) : NULL;

    if (!window) {
        g_prefix_error(error, "no window ('agxsim show' and 'agxsim export' need none): ");
        return false;
    }
    const bool read = browse(module, window, album, scene, error);
    module->close(window);
    return read;
}

static bool view_trace(const char *path, const char *job, GError **error)
{
    uint64_t number = 0;

    if (!cli_number("--job", job, 1, UINT64_MAX, &number, error)) {
        return false;
    }
    g_autoptr(TraceReader) trace = trace_open_completed(path, error);
    g_autoptr(Album) album = trace ? album_new(trace, error) : NULL;
    if (!album) {
        return false;
    }
    struct trace_scene scene = {(const void *)album_jobs(album)->data, album_jobs(album)->len,
                                .reach = USUAL_REACH};
    return choose_job(trace, number, &scene, error) && show_in_window(path, album, &scene, error);
}

enum cli_status command_view(int argc, char **argv)
{
    const char *job = NULL;
    const GOptionEntry entries[] = {
        CLI_VALUE("job", &job, "N", "Start at that job"),
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GError) error = NULL;

    if (!cli_parse(&argc, &argv, "TRACE",
                   "Steps through a trace's jobs in a window, with each one's frame, findings and\n"
                   "changed pages.",
                   entries)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2) {
        return cli_expected("one trace");
    }
    return view_trace(argv[1], job, &error) ? CLI_OK : cli_refuse(error);
}
