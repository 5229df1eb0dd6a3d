/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Runs each compute case through a stream and a launch program, with both interpreters. */
#include "lib/rig.h"
#include "lib/round-trip.h"
#include "lib/tap.h"

#include "util/error.h"

#define MAX_BUFFERS (RIG_UNIFORM_COUNT / 2)
#define BUFFER_ALIGNMENT 16

/* A case is a table of keys, such as "input 2". Repeated lines are joined. */
static GHashTable *read_case(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, error)) {
        return NULL;
    }
    GHashTable *values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        char *colon = strchr(*line, ':');
        if (colon) {
            *colon = '\0';
            const char *before = g_hash_table_lookup(values, g_strstrip(*line));
            g_hash_table_insert(values, g_strdup(*line),
                                g_strconcat(before ? before : "", g_strstrip(colon + 1), NULL));
        }
    }
    return values;
}

static const char *numbered(GHashTable *values, const char *key, unsigned number)
{
    g_autofree char *name = g_strdup_printf("%s %u", key, number);
    return g_hash_table_lookup(values, name);
}

static int hex_byte(const char *digits)
{
    return digits[0] == '?'
               ? -1
               : g_ascii_xdigit_value(digits[0]) * 16 + g_ascii_xdigit_value(digits[1]);
}

static GByteArray *parse_hex(const char *digits)
{
    GByteArray *bytes = g_byte_array_new();
    for (; digits && digits[0] && digits[1]; digits += 2) {
        g_byte_array_append(bytes, &(uint8_t){hex_byte(digits)}, 1);
    }
    return bytes;
}

static bool parse_sizes(GHashTable *values, const char *key, uint32_t sizes[3], GError **error)
{
    char *text = g_hash_table_lookup(values, key);
    for (int axis = 0; text && axis < 3; axis++) {
        sizes[axis] = g_ascii_strtoull(text, &text, 10);
    }
    return text || FAIL(error, "no '%s' line", key);
}

/* Each buffer ends at the end of its last page, as far as its alignment allows. */
static void place_buffers(struct rig *rig, GHashTable *values, uint64_t addresses[MAX_BUFFERS])
{
    memset(rig->uniforms, 0, sizeof(rig->uniforms));
    for (unsigned slot = 0; slot < MAX_BUFFERS; slot++) {
        const char *size_text = numbered(values, "buffer", slot);
        if (size_text) {
            const uint64_t size = g_ascii_strtoull(size_text, NULL, 10);
            addresses[slot] = (RIG_BUFFER(slot + 1) - size) & ~(uint64_t)(BUFFER_ALIGNMENT - 1);
            g_autoptr(GByteArray) input = parse_hex(numbered(values, "input", slot));
            rig_write(rig, addresses[slot], NULL, size);
            rig_write(rig, addresses[slot], input->data, input->len);
            memcpy(&rig->uniforms[2 * slot], &addresses[slot], sizeof(uint64_t));
        }
    }
    for (unsigned number = 0; number < RIG_UNIFORM_COUNT; number++) {
        const char *value = numbered(values, "uniform", number);
        if (value) {
            rig->uniforms[number] = g_ascii_strtoull(value, NULL, 16);
        }
    }
}

static bool check_buffer(struct rig *rig, unsigned slot, uint64_t address, const char *expected,
                         GError **error)
{
    for (size_t offset = 0; expected[2 * offset] && expected[2 * offset + 1]; offset++) {
        const int wanted = hex_byte(expected + 2 * offset);
        uint8_t byte;
        rig_read(rig, address + offset, &byte, 1);
        if (wanted >= 0 && byte != wanted) {
            return FAIL(error, "buffer %u, byte %zu: %02x, not %02x", slot, offset, byte, wanted);
        }
    }
    return true;
}

static bool run_case(GHashTable *values, bool portable, GError **error)
{
    g_autoptr(Rig) rig = rig_new(0);
    g_autoptr(GByteArray) program = parse_hex(g_hash_table_lookup(values, "program"));
    const char *shared = g_hash_table_lookup(values, "shared");
    uint64_t addresses[MAX_BUFFERS] = {0};
    uint32_t grid[3];
    uint32_t group[3];
    if (!parse_sizes(values, "grid", grid, error) || !parse_sizes(values, "group", group, error)) {
        return false;
    }
    rig->gpu->use_avx2 &= !portable;
    for (uint64_t needed = shared ? g_ascii_strtoull(shared, NULL, 10) : 0;
         rig->shared_bytes < needed;) {
        rig->shared_bytes = MAX(2 * rig->shared_bytes, 128);
    }
    place_buffers(rig, values, addresses);
    rig_write(rig, RIG_KERNEL, program->data, program->len);
    rig_write_launch_program(rig);
    rig_write_launch(rig, RIG_STREAM, grid, group);
    if (rig_run_stream(rig) != GPU_JOB_DONE) {
        return FAIL(error, "%s", gpu_job_error(rig->job));
    }

    unsigned checked = 0;
    for (unsigned slot = 0; slot < MAX_BUFFERS; slot++) {
        const char *expected = numbered(values, "expect", slot);
        if (expected && !check_buffer(rig, slot, addresses[slot], expected, error)) {
            return false;
        }
        checked += expected != NULL;
    }
    g_autofree char *problem = round_trip_problem(program->data, program->len);
    return problem ? FAIL(error, "%s", problem) : checked || FAIL(error, "no 'expect' line");
}

int main(void)
{
    struct tap tap = {0};
    g_auto(GStrv) paths = tap_find_vectors(&tap, "apple9/compute/*.txt");
    for (char **path = paths; *path; path++) {
        g_autofree char *name = g_path_get_basename(*path);
        g_autoptr(GError) error = NULL;
        g_autoptr(GHashTable) values = read_case(*path, &error);
        if (values && run_case(values, false, &error) && run_case(values, true, &error)) {
            tap_pass(&tap, name);
        } else {
            tap_fail(&tap, name, "%s", error->message);
        }
    }
    return tap_done(&tap);
}
