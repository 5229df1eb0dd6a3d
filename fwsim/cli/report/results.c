/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/report/results.h"

#include <json-glib/json-glib.h>

#include "cli/tap-reader.h"
#include "util/error.h"

/* Of each section. The self-test has about a hundred tests. */
#define RESULT_LIMIT 4096
/* Of the benchmark's JSON, which is about a kilobyte. It bounds the parser's depth too. */
#define JSON_LIMIT 4096

static void free_result(gpointer data)
{
    struct result *result = data;
    g_free(result->name);
    g_free(result->text);
    g_free(result->unit);
    g_free(result);
}

void results_clear(struct results *results)
{
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        g_clear_pointer(&results->sections[section], g_ptr_array_unref);
    }
}

static char *printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new(NULL);

    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        g_string_append_unichar(shown, g_unichar_isprint(letter) ? letter : '?');
    }
    return g_strstrip(g_string_free(shown, FALSE));
}

struct result *results_add(struct results *results, enum section section, const char *name,
                           const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    struct result *result = g_new(struct result, 1);
    *result = (struct result){printable(name), .text = printable(text)};
    g_ptr_array_add(results->sections[section], result);
    return result;
}

const struct result *results_find(const struct results *results, enum section section,
                                  const char *name)
{
    const GPtrArray *list = results->sections[section];
    for (guint i = 0; list && i < list->len; i++) {
        const struct result *result = list->pdata[i];
        if (strcmp(result->name, name) == 0) {
            return result;
        }
    }
    return NULL;
}

static void feed(struct lines *lines, GBytes *file)
{
    if (file) {
        lines_feed(lines, g_bytes_get_data(file, NULL), g_bytes_get_size(file));
        lines_flush(lines);
    }
}

struct line_reader {
    struct results *results;
    enum section section;
};

/* "NAME=VALUE"; or from sha256sum, "VALUE  NAME". */
static void take_pair(void *context, const char *line)
{
    const struct line_reader *reader = context;
    const bool is_sum = reader->section == SECTION_BINARIES;
    g_auto(GStrv) parts = g_strsplit(line, is_sum ? "  " : "=", 2);

    if (g_strv_length(parts) != 2 ||
        reader->results->sections[reader->section]->len == RESULT_LIMIT) {
        return;
    }
    if (is_sum) {
        g_autofree char *name = g_path_get_basename(parts[1]);
        results_add(reader->results, reader->section, name, "%s", parts[0]);
    } else if (reader->section != SECTION_STEPS) {
        results_add(reader->results, reader->section, parts[0], "%s", parts[1]);
    } else if (strcmp(parts[1], "0") == 0) {
        results_add(reader->results, reader->section, parts[0], "ok");
    } else {
        results_add(reader->results, reader->section, parts[0], "status %s", parts[1])->failed =
            true;
    }
}

static void read_pairs(struct results *results, enum section section, GBytes *file)
{
    struct line_reader reader = {results, section};
    struct lines lines = {.take = take_pair, .context = &reader};
    feed(&lines, file);
}

static void read_tests(struct results *results, GBytes *file)
{
    struct tap_reader tap;

    tap_reader_init(&tap);
    feed(&tap.lines, file);
    for (guint i = 0; i < MIN(tap.cases->len, RESULT_LIMIT); i++) {
        const struct test_case *test = &g_array_index(tap.cases, struct test_case, i);
        const bool failed = test->result != TEST_PASSED && test->result != TEST_SKIPPED;
        const char *text = test->result == TEST_PASSED ? "ok" : "skipped";
        struct result *result =
            results_add(results, SECTION_TESTS, test->name, "%s", failed ? "failed" : text);
        result->failed = failed;
    }
    if (file && tap.plan != tap.cases->len) {
        results_add(results, SECTION_TESTS, "all that were planned", "failed")->failed = true;
    }
    tap_reader_clear(&tap);
}

static JsonNode *member(JsonNode *object, const char *name)
{
    return object && JSON_NODE_HOLDS_OBJECT(object)
               ? json_object_get_member(json_node_get_object(object), name)
               : NULL;
}

static const char *text_member(JsonNode *object, const char *name)
{
    JsonNode *node = member(object, name);
    return node && json_node_get_value_type(node) == G_TYPE_STRING ? json_node_get_string(node)
                                                                   : NULL;
}

static bool read_measure(struct results *results, JsonNode *measure)
{
    static const char *const percentiles[] = {"p50", "p99"};
    const char *name = text_member(measure, "name");
    const char *unit = text_member(measure, "unit");

    for (size_t i = 0; i < G_N_ELEMENTS(percentiles); i++) {
        JsonNode *value = member(measure, percentiles[i]);
        if (!name || !unit || !value || !JSON_NODE_HOLDS_VALUE(value)) {
            return false;
        }
        g_autofree char *label = g_strdup_printf("%s %s", name, percentiles[i]);
        struct result *result = results_add(results, SECTION_LATENCIES, label, "%.1f %s",
                                            json_node_get_double(value), unit);
        result->number = json_node_get_double(value);
        result->unit = printable(unit);
    }
    return true;
}

static bool read_latencies(struct results *results, GBytes *file)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    if (!file) {
        return true;
    }
    if (g_bytes_get_size(file) == 0 || g_bytes_get_size(file) > JSON_LIMIT ||
        !json_parser_load_from_data(parser, g_bytes_get_data(file, NULL),
                                    (gssize)g_bytes_get_size(file), NULL)) {
        return false;
    }

    JsonNode *list = member(json_parser_get_root(parser), "results");
    bool understood = list && JSON_NODE_HOLDS_ARRAY(list);
    for (guint i = 0; understood && i < json_array_get_length(json_node_get_array(list)); i++) {
        understood = read_measure(results, json_array_get_element(json_node_get_array(list), i));
    }
    return understood;
}

bool results_read(struct results *results, GHashTable *files, const char *path, GError **error)
{
    for (enum section section = 0; section < SECTION_COUNT; section++) {
        results->sections[section] = g_ptr_array_new_with_free_func(free_result);
    }
    read_pairs(results, SECTION_MACHINE, g_hash_table_lookup(files, "machine.txt"));
    read_pairs(results, SECTION_STEPS, g_hash_table_lookup(files, "steps.txt"));
    read_pairs(results, SECTION_BINARIES, g_hash_table_lookup(files, "sums.txt"));
    if (results->sections[SECTION_STEPS]->len == 0 ||
        results->sections[SECTION_BINARIES]->len == 0) {
        return FAIL(error, "%s: not agx-kit's archive: it lacks steps.txt or sums.txt", path);
    }
    read_tests(results, g_hash_table_lookup(files, "selftest.tap"));
    return read_latencies(results, g_hash_table_lookup(files, "bench.json")) ||
           FAIL(error, "%s: bench.json is not what agx-bench prints", path);
}
