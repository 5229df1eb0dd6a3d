/* SPDX-License-Identifier: GPL-2.0-or-later */
/* agxsim report: sets what agx-kit found on a machine beside what it found in QEMU. */
#include "cli/commands.h"

#include <math.h>
#include <stdio.h>

#include "cli/bundle.h"
#include "cli/json.h"
#include "cli/report/archive.h"
#include "cli/report/results.h"
#include "cli/whole-file.h"

#define ARCHIVE_LIMIT (UINT64_C(2000) << 20)
#define SIMULATED_RUN "kit/simulated.tar"
#define COLUMN 26
#define SUM_SHOWN 16

static const char *const section_names[SECTION_COUNT] = {
    "machine", "steps", "binaries", "tests", "fidelity", "latencies",
};

struct report {
    const char *path;
    const char *beside_path; /* or NULL */
    struct results own;
    struct results beside;
};

struct row {
    const char *name;
    const struct result *own;    /* or NULL */
    const struct result *beside; /* or NULL */
};

static bool load(const char *path, struct results *results, GError **error)
{
    g_autoptr(GBytes) file = whole_file_read(path, ARCHIVE_LIMIT, error);
    g_autoptr(GHashTable) files = file ? archive_unpack(file, path, error) : NULL;

    if (!files || !results_read(results, files, path, error)) {
        return false;
    }
    results_add_fidelity(results, files);
    return true;
}

/* The archive's own, and then what only the other run has. */
static GArray *list_rows(const struct report *report, enum section section)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(struct row));
    const GPtrArray *own = report->own.sections[section];
    const GPtrArray *beside = report->beside.sections[section];

    for (guint i = 0; i < own->len; i++) {
        const struct result *result = own->pdata[i];
        const struct row row = {result->name, result,
                                results_find(&report->beside, section, result->name)};
        g_array_append_val(rows, row);
    }
    for (guint i = 0; beside && i < beside->len; i++) {
        const struct result *result = beside->pdata[i];
        const struct row row = {result->name, NULL, result};
        g_array_append_vals(rows, &row, !results_find(&report->own, section, result->name));
    }
    return rows;
}

static bool differs(const struct row *row)
{
    return row->own && row->beside && strcmp(row->own->text, row->beside->text) != 0;
}

/* Scores and latencies are measures, and fail nothing. */
static bool is_bad(enum section section, const struct row *row)
{
    return (row->own && row->own->failed) || (section == SECTION_BINARIES && differs(row));
}

static unsigned count_bad_rows(const struct report *report)
{
    unsigned count = 0;
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        g_autoptr(GArray) rows = list_rows(report, section);
        for (guint i = 0; i < rows->len; i++) {
            count += is_bad(section, &g_array_index(rows, struct row, i));
        }
    }
    return count;
}

static void print_row(enum section section, const struct row *row)
{
    const int shown = section == SECTION_BINARIES ? SUM_SHOWN : -1;

    printf("%c %-*.*s %-*.*s %s", is_bad(section, row) ? '!' : ' ', COLUMN, shown,
           row->own ? row->own->text : "-", COLUMN, shown, row->beside ? row->beside->text : "-",
           row->name);
    if (section == SECTION_LATENCIES && row->own && row->beside && row->beside->number > 0) {
        printf(" (x%.2f)", row->own->number / row->beside->number);
    }
    putchar('\n');
}

static void print_text(const struct report *report, unsigned bad_rows)
{
    printf("left:  %s\nright: %s\n", report->path,
           report->beside_path ? report->beside_path : "no simulated run; 'make kit' leaves one");
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        g_autoptr(GArray) rows = list_rows(report, section);
        printf("\n%s\n", section_names[section]);
        for (guint i = 0; i < rows->len; i++) {
            print_row(section, &g_array_index(rows, struct row, i));
        }
    }
    printf("\nprovenance: %s; rows that failed or have other binaries, marked '!': %u\n",
           results_find(&report->own, SECTION_MACHINE, "provenance")->text, bad_rows);
}

static void add_json_value(JsonBuilder *json, const char *name, const struct result *result)
{
    if (result && result->unit && isfinite(result->number)) {
        json_builder_add_double_value(json_builder_set_member_name(json, name), result->number);
    } else if (result) {
        cli_json_string(json, name, result->text);
    }
}

static void print_json(const struct report *report, enum cli_status status)
{
    g_autoptr(JsonBuilder) json = json_builder_new();

    json_builder_begin_object(json);
    cli_json_string(json, "path", report->path);
    if (report->beside_path) {
        cli_json_string(json, "beside", report->beside_path);
    }
    cli_json_number(json, "status", status);
    cli_json_string(json, "provenance",
                    results_find(&report->own, SECTION_MACHINE, "provenance")->text);
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        g_autoptr(GArray) rows = list_rows(report, section);
        json_builder_begin_array(json_builder_set_member_name(json, section_names[section]));
        for (guint i = 0; i < rows->len; i++) {
            const struct row *row = &g_array_index(rows, struct row, i);
            const char *unit = (row->own ? row->own : row->beside)->unit;
            cli_json_string(json_builder_begin_object(json), "name", row->name);
            add_json_value(json, "value", row->own);
            add_json_value(json, "beside", row->beside);
            if (unit) {
                cli_json_string(json, "unit", unit);
            }
            cli_json_bool(json, "ok", !is_bad(section, row));
            json_builder_end_object(json);
        }
        json_builder_end_array(json);
    }
    cli_json_print(json_builder_end_object(json));
}

static enum cli_status make_report(struct report *report, bool as_json)
{
    g_autoptr(GError) error = NULL;

    if (!load(report->path, &report->own, &error) ||
        (report->beside_path && !load(report->beside_path, &report->beside, &error))) {
        return cli_refuse(error);
    }
    const unsigned bad_rows = count_bad_rows(report);
    const enum cli_status status = bad_rows ? CLI_FAILED : CLI_OK;
    if (as_json) {
        print_json(report, status);
    } else {
        print_text(report, bad_rows);
    }
    return status;
}

enum cli_status command_report(int argc, char **argv)
{
    const char *beside = NULL;
    gboolean as_json = FALSE;
    const GOptionEntry options[] = {
        CLI_VALUE("beside", &beside, "ARCHIVE", "The other run (default: that of 'make kit')"),
        CLI_FLAG("json", &as_json, "Print JSON"),
        G_OPTION_ENTRY_NULL,
    };
    if (!cli_parse(
            &argc, &argv, "ARCHIVE",
            "Sets agx-kit's archive, or a console's log that holds it, beside a simulated run.",
            options)) {
        return CLI_BAD_INPUT;
    }
    if (argc != 2) {
        return cli_expected("one archive");
    }

    const char *bundled = bundle_path(SIMULATED_RUN);
    struct report report = {.path = argv[1], .beside_path = beside};
    if (!beside && g_file_test(bundled, G_FILE_TEST_EXISTS)) {
        report.beside_path = bundled;
    }
    const enum cli_status status = make_report(&report, as_json);
    results_clear(&report.own);
    results_clear(&report.beside);
    return status;
}
