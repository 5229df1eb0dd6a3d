/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim export: a trace, or a part of it, in a format that another tool reads. */
#include "cli/commands.h"

#include "cli/export/formats.h"
#include "cli/output.h"
#include "completion/completion.h"
#include "util/error.h"

struct format_row {
    bool (*write)(const struct export_request *request, GError **error);
    const char *name;
    const char *other_name; /* these two may be NULL */
    const char *ending;
    unsigned options;
    const char *summary;
};

#define FORMAT_ROW(function, ...) {export_##function, __VA_ARGS__},
static const struct format_row formats[] = {EXPORT_FORMATS(FORMAT_ROW)};

struct export_options {
    char *format;
    char *output;
    char *job;
    char *at;
    char *structure;
};

static char *describe_command(void)
{
    GString *text = g_string_new("Writes a trace, or a part of it, for another tool.\n\nFormats:");
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_string_append_printf(text, "\n  %-14s %s", formats[i].name, formats[i].summary);
    }
    return g_string_free(text, FALSE);
}

static bool is_named(const struct format_row *format, const struct export_options *options)
{
    if (!options->format) {
        return options->output && format->ending &&
               g_str_has_suffix(options->output, format->ending);
    }
    return g_ascii_strcasecmp(options->format, format->name) == 0 ||
           (format->other_name && g_ascii_strcasecmp(options->format, format->other_name) == 0);
}

static const struct format_row *choose_format(const struct export_options *options, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (is_named(&formats[i], options)) {
            return &formats[i];
        }
        g_string_append_printf(names, "%s%s", i ? ", " : "", formats[i].name);
    }
    if (options->format) {
        error_set(error, "--format: '%s' is not one of %s", options->format, names->str);
    } else {
        error_set(error, "--format is needed: one of %s", names->str);
    }
    return NULL;
}

static bool check_options(const struct format_row *format, const struct export_options *options,
                          const char *output, GError **error)
{
    const char *unused = NULL;

    if (options->job && !(format->options & EXPORT_TAKES_JOB)) {
        unused = "--job";
    } else if (options->at && !(format->options & EXPORT_TAKES_AT)) {
        unused = "--at";
    } else if (options->structure && !(format->options & EXPORT_TAKES_STRUCT)) {
        unused = "--struct";
    }
    return (!unused || FAIL(error, "the format %s takes no %s", format->name, unused)) &&
           (strcmp(output, "-") != 0 || !(format->options & EXPORT_NEEDS_PATH) ||
            FAIL(error, "the format %s needs -o OUT", format->name));
}

static bool export_trace(const char *path, const struct export_options *options, GError **error)
{
    const struct format_row *format = choose_format(options, error);
    struct export_request request = {.output = options->output ? options->output : "-",
                                     .structure = options->structure};

    if (!format || !check_options(format, options, request.output, error) ||
        !cli_number("--job", options->job, 1, UINT64_MAX, &request.job, error) ||
        !when_parse("--at", options->at, &request.at, error) ||
        !output_spares(request.output, path, error)) {
        return false;
    }
    g_autoptr(TraceReader) trace = request.trace = trace_open_completed(path, error);
    return trace && format->write(&request, error);
}

enum cli_status command_export(int argc, char **argv)
{
    struct export_options options = {0};
    const GOptionEntry entries[] = {
        CLI_VALUE("format", &options.format, "FORMAT", "One of the above; by default, as OUT ends"),
        CLI_OUTPUT(&options.output, "OUT", "Write here, and not to standard output"),
        CLI_VALUE("job", &options.job, "N", "The job to write"),
        CLI_VALUE("at", &options.at, "MOMENT", "The moment, as for 'agxsim show'"),
        CLI_VALUE("struct", &options.structure, "NAME",
                  "Where a graph starts, as for 'agxsim show'"),
        G_OPTION_ENTRY_NULL,
    };
    g_autofree char *summary = describe_command();
    g_autoptr(GError) error = NULL;

    if (!cli_parse(&argc, &argv, "TRACE", summary, entries)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2) {
        return cli_expected("one trace");
    }
    return export_trace(argv[1], &options, &error) ? CLI_OK : cli_refuse(error);
}
