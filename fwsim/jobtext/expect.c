/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The statement `expect`, and its check after the job. */
#include "jobtext/data.h"

#include <inttypes.h>
#include <math.h>

enum {
    SHA256_DIGITS = 64
};

enum expectation_kind {
    EXPECT_DATA,
    EXPECT_HASH,
    EXPECT_COVERED,
};

struct expectation {
    enum expectation_kind kind;
    unsigned line, column;
    char *subject; /* as the text names it */
    uint64_t address;
    uint64_t number; /* the bytes to hash, or the pixels covered */
    struct data data;
    double tolerance;
    char *hash;
};

void expectation_free(gpointer data)
{
    struct expectation *expectation = data;
    data_clear(&expectation->data);
    g_free(expectation->subject);
    g_free(expectation->hash);
    g_free(expectation);
}

static struct expectation *add_expectation(struct loader *loader, enum expectation_kind kind,
                                           const struct word *place)
{
    struct expectation *expectation = g_new0(struct expectation, 1);
    expectation->kind = kind;
    expectation->line = place->line;
    expectation->column = place->column;
    g_ptr_array_add(loader->script->expectations, expectation);
    return expectation;
}

/* Returns the bytes of the pixel, with all its samples. */
static uint64_t find_pixel(struct loader *loader, const struct word *name, const struct word *place,
                           struct expectation *expectation)
{
    struct reader *reader = &loader->reader;
    const struct object *image = loader_find(loader, name, NAMED_IMAGE);
    if (!image) {
        return 0;
    }
    const struct surface *surface = image->surface;
    const uint32_t layer =
        word_number(reader, reader_option(reader, "layer"), 0, surface->image.layers - 1, 0);
    const struct surface_level level = surface_level_of(surface, 0, layer);
    const uint32_t x = word_number(reader, &place[0], 0, level.width - 1, 0);
    const uint32_t y = word_number(reader, &place[1], 0, level.height - 1, 0);
    expectation->address = level_pixel_address(&level, x, y);
    g_free(expectation->subject);
    expectation->subject = g_strdup_printf("%s pixel %u,%u", name->text, x, y);
    return BIT(level.pixel_bytes_log2);
}

static void read_hash(struct loader *loader, const struct word *hash, uint64_t size,
                      struct expectation *expectation)
{
    struct reader *reader = &loader->reader;
    expectation->kind = EXPECT_HASH;
    expectation->hash = g_strdup(hash->text);
    expectation->number =
        word_number(reader, reader_option(reader, "size"), 1, loader->max_memory, size);
    if (strspn(hash->text, "0123456789abcdef") != SHA256_DIGITS || hash->text[SHA256_DIGITS]) {
        reader_fail(reader, hash, "a SHA-256 hash has %d hexadecimal digits", SHA256_DIGITS);
    }
    if (expectation->number == 0) {
        reader_fail(reader, hash, "the hash of an address needs size=BYTES");
    }
}

static void read_memory_expectation(struct loader *loader, const struct word *subject)
{
    struct reader *reader = &loader->reader;
    struct expectation *expectation = add_expectation(loader, EXPECT_DATA, subject);
    const struct object *object = g_hash_table_lookup(loader->script->objects, subject->text);
    expectation->subject = g_strdup(subject->text);
    expectation->address = loader_address(loader, subject, 0);
    unsigned count;
    const struct word *pixel = reader_values(reader, "pixel", 2, 2, &count);
    uint64_t size = object ? object->size : 0;
    if (pixel) {
        size = find_pixel(loader, subject, pixel, expectation);
    }
    const struct word *hash = reader_option(reader, "sha256");
    if (hash) {
        read_hash(loader, hash, size, expectation);
        return;
    }
    expectation->tolerance = word_float(reader, reader_option(reader, "tolerance"), 0);
    expectation->data = data_read(loader);
    const guint given = expectation->data.bytes->len;
    if (given == 0) {
        reader_fail(reader, NULL, "'expect' needs data or sha256=HASH");
    } else if (size && given > size) {
        reader_fail(reader, subject, "%s has %" PRIu64 " bytes, but the data has %u",
                    expectation->subject, size, given);
    }
}

void statement_expect(struct loader *loader)
{
    struct reader *reader = &loader->reader;
    const struct word *covered = reader_option(reader, "covered");
    const struct word *outcome = reader_option(reader, "outcome");
    if (covered) {
        add_expectation(loader, EXPECT_COVERED, covered)->number =
            word_number(reader, covered, 0, UINT64_MAX, 0);
    }
    loader->script->expected_state =
        word_choice(reader, outcome, script_state_names, loader->script->expected_state);
    if (covered || outcome) {
        return;
    }
    const struct word *subject = reader_operand(reader, "a name, an address, covered= or outcome=");
    if (subject) {
        read_memory_expectation(loader, subject);
    }
}

static bool values_agree(const struct data_type *type, const uint8_t *actual,
                         const uint8_t *expected, double tolerance)
{
    if (memcmp(actual, expected, type->bytes) == 0) {
        return true;
    }
    const double first = data_value(type, actual), second = data_value(type, expected);
    return (isnan(first) && isnan(second)) || (tolerance > 0 && fabs(first - second) <= tolerance);
}

/* Each of these returns the difference as "LINE:COLUMN: what", or NULL. */

static char *compare_data(const struct expectation *expectation, const uint8_t *actual)
{
    const GArray *spans = expectation->data.spans;
    const uint8_t *expected = expectation->data.bytes->data;
    size_t offset = 0, index = 0;
    for (guint i = 0; i < spans->len; i++) {
        const struct data_span *span = &g_array_index(spans, struct data_span, i);
        for (const size_t end = offset + span->size; offset < end;
             offset += span->type->bytes, index++) {
            if (!values_agree(span->type, actual + offset, expected + offset,
                              expectation->tolerance)) {
                g_autofree char *is = data_value_text(span->type, actual + offset);
                g_autofree char *should = data_value_text(span->type, expected + offset);
                return g_strdup_printf("%u:%u: %s[%zu] at 0x%" PRIx64 " is %s, expected %s",
                                       span->line, span->column, expectation->subject, index,
                                       expectation->address + offset, is, should);
            }
        }
    }
    return NULL;
}

static char *compare_memory(const struct script *script, const struct expectation *expectation)
{
    const size_t size =
        expectation->kind == EXPECT_HASH ? expectation->number : expectation->data.bytes->len;
    g_autofree uint8_t *actual = g_malloc(size);
    if (!space_read(script->space, expectation->address, actual, size)) {
        return g_strdup_printf("%u:%u: not all %zu bytes of %s are mapped", expectation->line,
                               expectation->column, size, expectation->subject);
    }
    if (expectation->kind == EXPECT_DATA) {
        return compare_data(expectation, actual);
    }
    g_autofree char *hash = g_compute_checksum_for_data(G_CHECKSUM_SHA256, actual, size);
    return strcmp(hash, expectation->hash) == 0
               ? NULL
               : g_strdup_printf("%u:%u: the SHA-256 of %s is %s, expected %s", expectation->line,
                                 expectation->column, expectation->subject, hash,
                                 expectation->hash);
}

static char *compare_covered(const struct script *script, const struct gpu_job *job,
                             const struct expectation *expectation)
{
    const uint64_t covered =
        script->kind == SCRIPT_RENDER ? gpu_render_counts(job).covered_pixels : 0;
    return covered == expectation->number
               ? NULL
               : g_strdup_printf("%u:%u: %" PRIu64 " pixels are covered, expected %" PRIu64,
                                 expectation->line, expectation->column, covered,
                                 expectation->number);
}

struct script_verdict script_check(const struct script *script, const struct gpu_job *job)
{
    struct script_verdict verdict = {0};
    for (guint i = 0; i < script->expectations->len; i++) {
        const struct expectation *expectation = script->expectations->pdata[i];
        g_autofree char *difference = expectation->kind == EXPECT_COVERED
                                          ? compare_covered(script, job, expectation)
                                          : compare_memory(script, expectation);
        if (!difference) {
            verdict.met++;
        } else if (verdict.unmet++ == 0) {
            verdict.first_difference = g_strdup_printf("%s:%s", script->name, difference);
        }
    }
    return verdict;
}
