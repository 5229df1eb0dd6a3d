/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim show: a trace's events, jobs, structures, shaders and bytes. */
#include "cli/commands.h"

#include "cli/name-set.h"
#include "completion/completion.h"
#include "inspect/event-text.h"
#include "inspect/show/show.h"
#include "util/error.h"

#define SIZE_LIMIT (UINT64_C(16) << 20)

enum option {
    OPTION_STRUCT,
    OPTION_MEMORY,
    OPTION_WRITER,
    OPTION_JOB,
    OPTION_AT,
    OPTION_FROM,
    OPTION_TO,
    OPTION_ADDRESS,
    OPTION_SIZE,
    OPTION_LIMIT,
    OPTION_DEPTH,
    OPTION_VALUE_COUNT,
    OPTION_KIND = OPTION_VALUE_COUNT,
    OPTION_JOBS,
    OPTION_SHADERS,
    OPTION_ALL,
    OPTION_COUNT,
};

struct show_options {
    char *values[OPTION_VALUE_COUNT];
    char **kinds;
    gboolean jobs, shaders, all, as_json;
};

/* Every report takes --job. */
static const struct report {
    enum option chosen_by;
    uint64_t takes;
    show_fn *show;
} reports[] = {
    {OPTION_JOBS, BIT(OPTION_LIMIT), show_jobs},
    {OPTION_STRUCT, BIT(OPTION_AT) | BIT(OPTION_DEPTH) | BIT(OPTION_ALL), show_structures},
    {OPTION_SHADERS, BIT(OPTION_AT), show_shaders},
    {OPTION_MEMORY, BIT(OPTION_AT) | BIT(OPTION_SIZE), show_memory},
    {OPTION_WRITER, BIT(OPTION_AT) | BIT(OPTION_SIZE), show_writer},
    {OPTION_AT, BIT(OPTION_DEPTH) | BIT(OPTION_ALL), show_structures},
    {OPTION_COUNT,
     BIT(OPTION_KIND) | BIT(OPTION_FROM) | BIT(OPTION_TO) | BIT(OPTION_ADDRESS) | BIT(OPTION_SIZE) |
         BIT(OPTION_LIMIT) | BIT(OPTION_ALL),
     show_timeline},
};

static uint64_t given_options(const struct show_options *options)
{
    uint64_t given =
        (options->kinds ? BIT(OPTION_KIND) : 0) | (options->jobs ? BIT(OPTION_JOBS) : 0) |
        (options->shaders ? BIT(OPTION_SHADERS) : 0) | (options->all ? BIT(OPTION_ALL) : 0);
    for (unsigned i = 0; i < OPTION_VALUE_COUNT; i++) {
        given |= options->values[i] ? BIT(i) : 0;
    }
    return given;
}

static const struct report *choose_report(const struct show_options *options,
                                          const GOptionEntry *entries, GError **error)
{
    const uint64_t given = given_options(options);
    const struct report *report = reports;

    while (report->chosen_by != OPTION_COUNT && !(given & BIT(report->chosen_by))) {
        report++;
    }
    const uint64_t unused = given & ~(report->takes | BIT(report->chosen_by) | BIT(OPTION_JOB));
    if (unused) {
        const bool is_timeline = report->chosen_by == OPTION_COUNT;
        error_set(error, "--%s does not go with %s%s", entries[__builtin_ctzll(unused)].long_name,
                  is_timeline ? "the timeline" : "--",
                  is_timeline ? "" : entries[report->chosen_by].long_name);
        return NULL;
    }
    return report;
}

static const char *name_group(unsigned group)
{
    return event_group_name(group);
}

static bool read_request(const struct show_options *options, struct show_request *request,
                         GError **error)
{
    char *const *values = options->values;

    *request = (struct show_request){
        .file = stdout,
        .as_json = options->as_json,
        .all = options->all,
        .structure = values[OPTION_STRUCT],
        .depth = UINT64_MAX,
        .address = values[OPTION_MEMORY]   ? values[OPTION_MEMORY]
                   : values[OPTION_WRITER] ? values[OPTION_WRITER]
                                           : values[OPTION_ADDRESS],
    };
    return cli_number("--job", values[OPTION_JOB], 1, UINT64_MAX, &request->job, error) &&
           cli_number("--size", values[OPTION_SIZE], 1, SIZE_LIMIT, &request->size, error) &&
           cli_number("--limit", values[OPTION_LIMIT], 1, UINT64_MAX, &request->limit, error) &&
           cli_number("--depth", values[OPTION_DEPTH], 0, UINT64_MAX, &request->depth, error) &&
           when_parse("--at", values[OPTION_AT], &request->at, error) &&
           when_parse("--from", values[OPTION_FROM], &request->from, error) &&
           when_parse("--to", values[OPTION_TO], &request->to, error) &&
           cli_name_set("--kind", options->kinds, name_group, GROUP_COUNT, &request->groups, error);
}

static bool show_trace(const char *path, const struct show_options *options,
                       const GOptionEntry *entries, GError **error)
{
    const struct report *report = choose_report(options, entries, error);
    struct show_request request;

    if (!report || !read_request(options, &request, error)) {
        return false;
    }
    g_autoptr(TraceReader) trace = request.trace = trace_open_completed(path, error);
    return trace && report->show(&request, error);
}

enum cli_status command_show(int argc, char **argv)
{
    struct show_options options = {0};
#define VALUE(option, name, operand, help) \
    [option] = CLI_VALUE(name, &options.values[option], operand, help)
    const GOptionEntry entries[] = {
        VALUE(OPTION_STRUCT, "struct", "NAME",
              "Decode a type, a path, TYPE@ADDRESS, or a job's 'work'"),
        VALUE(OPTION_MEMORY, "memory", "PLACE", "Print the bytes there"),
        VALUE(OPTION_WRITER, "writer", "PLACE", "Name the events that last wrote and changed it"),
        VALUE(OPTION_JOB, "job", "N", "Keep to that job, at its beginning and in its context"),
        VALUE(OPTION_AT, "at", "MOMENT", "When to look; by default, at the end"),
        VALUE(OPTION_FROM, "from", "MOMENT", "Where the timeline starts"),
        VALUE(OPTION_TO, "to", "MOMENT", "Where the timeline ends"),
        VALUE(OPTION_ADDRESS, "address", "ADDRESS", "Only the events that touch it"),
        VALUE(OPTION_SIZE, "size", "BYTES", "How much lies at the place or address"),
        VALUE(OPTION_LIMIT, "limit", "N", "Stop after that many events or jobs"),
        VALUE(OPTION_DEPTH, "depth", "N", "Follow at most that many pointers in a row"),
        [OPTION_KIND] = CLI_LIST("kind", &options.kinds, "KIND,...", "Only these kinds of event"),
        [OPTION_JOBS] = CLI_FLAG("jobs", &options.jobs, "List the jobs"),
        [OPTION_SHADERS] = CLI_FLAG("shaders", &options.shaders, "Disassemble the job's programs"),
        [OPTION_ALL] = CLI_FLAG("all", &options.all, "Every kind of event; whole arrays and rings"),
        CLI_FLAG("json", &options.as_json, "Print JSON"),
        G_OPTION_ENTRY_NULL,
    };
#undef VALUE
    g_autoptr(GError) error = NULL;

    if (!cli_parse(&argc, &argv, "TRACE",
                   "Prints a trace's timeline, or what an option asks for.\n\n"
                   "A MOMENT is an event's number, a time such as 1.5ms, init, ready, job=N, "
                   "job=N:end or end.\n"
                   "A PLACE is ADDRESS, pa:ADDRESS, gpu:CONTEXT:ADDRESS, or a name such as "
                   "status-a.ready.",
                   entries)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2) {
        return cli_expected("one trace");
    }
    return show_trace(argv[1], &options, entries, &error) ? CLI_OK : cli_refuse(error);
}
