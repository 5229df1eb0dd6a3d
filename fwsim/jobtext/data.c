/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "jobtext/data.h"

#include <inttypes.h>
#include <math.h>

static const struct data_type types[] = {
    {"u8", NUMBER_UNSIGNED, 1},  {"u16", NUMBER_UNSIGNED, 2}, {"u32", NUMBER_UNSIGNED, 4},
    {"u64", NUMBER_UNSIGNED, 8}, {"i8", NUMBER_SIGNED, 1},    {"i16", NUMBER_SIGNED, 2},
    {"i32", NUMBER_SIGNED, 4},   {"i64", NUMBER_SIGNED, 8},   {"f16", NUMBER_FLOAT, 2},
    {"f32", NUMBER_FLOAT, 4},    {"hex", NUMBER_HEX, 1},
};

/* `count` values: the first, then steps from it. */
struct series {
    uint64_t count;
    __int128 first, step;
    double real_first, real_step;
};

static struct format float_format(const struct data_type *type)
{
    return (struct format){FORMAT_FLOAT, type->bytes, 1, {8 * type->bytes}};
}

static int64_t signed_value(const struct data_type *type, const uint8_t *bytes)
{
    const uint64_t sign = BIT(8 * type->bytes - 1);
    return (int64_t)((load_le(bytes, type->bytes) ^ sign) - sign);
}

double data_value(const struct data_type *type, const uint8_t *bytes)
{
    if (type->kind == NUMBER_FLOAT) {
        const struct format format = float_format(type);
        union channel value[FORMAT_CHANNELS];
        format_unpack(&format, bytes, value);
        return value[0].real;
    }
    return type->kind == NUMBER_SIGNED ? (double)signed_value(type, bytes)
                                       : (double)load_le(bytes, type->bytes);
}

char *data_value_text(const struct data_type *type, const uint8_t *bytes)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    switch (type->kind) {
    case NUMBER_FLOAT:
        return g_strdup(g_ascii_formatd(text, sizeof(text), "%.9g", data_value(type, bytes)));
    case NUMBER_SIGNED:
        return g_strdup_printf("%" PRId64, signed_value(type, bytes));
    case NUMBER_HEX:
        return g_strdup_printf("0x%02x", *bytes);
    default:
        return g_strdup_printf("%" PRIu64, load_le(bytes, type->bytes));
    }
}

static bool parse_integer(const char *text, __int128 *value)
{
    uint64_t magnitude;
    const bool parsed = parse_unsigned(text + (*text == '-' || *text == '+'), &magnitude);
    *value = *text == '-' ? -(__int128)magnitude : magnitude;
    return parsed;
}

static bool fits(const struct data_type *type, __int128 value)
{
    const __int128 size = (__int128)1 << 8 * type->bytes;
    const __int128 least = type->kind == NUMBER_SIGNED ? -size / 2 : 0;
    return value >= least && value < least + size;
}

static void store_real(const struct data_type *type, double value, uint8_t *bytes)
{
    const struct format format = float_format(type);
    format_pack(&format, (union channel[FORMAT_CHANNELS]){{.real = (float)value}}, bytes);
}

static bool overflows(const struct data_type *type, double value)
{
    uint8_t bytes[sizeof(float)];
    store_real(type, value, bytes);
    return isfinite(value) && isinf(data_value(type, bytes));
}

/* A step of NULL goes by ones. */
static const char *parse_real_range(const struct data_type *type, const char *first,
                                    const char *last, const char *step, struct series *series)
{
    double end;
    if (!parse_real(first, &series->real_first) || !parse_real(last, &end) ||
        (step && !parse_real(step, &series->real_step))) {
        return "is not a number";
    }
    if (overflows(type, series->real_first) || overflows(type, end)) {
        return "is out of range";
    }
    if (first == last) {
        return NULL;
    }
    if (!step) {
        series->real_step = end < series->real_first ? -1 : 1;
    }
    const double steps = (end - series->real_first) / series->real_step;
    if (!(steps >= 0 && steps < 0x1p53 && fabs(steps - rint(steps)) < 1e-6)) {
        return "does not reach its end in whole steps";
    }
    series->count = (uint64_t)rint(steps) + 1;
    return NULL;
}

static const char *parse_integer_range(const struct data_type *type, const char *first,
                                       const char *last, const char *step, struct series *series)
{
    __int128 end;
    if (!parse_integer(first, &series->first) || !parse_integer(last, &end) ||
        (step && !parse_integer(step, &series->step))) {
        return "is not a whole number";
    }
    if (!fits(type, series->first) || !fits(type, end)) {
        return "is out of range";
    }
    if (first == last) {
        return NULL;
    }
    const __int128 distance = end - series->first;
    if (!step) {
        series->step = distance < 0 ? -1 : 1;
    }
    if (series->step == 0 || distance % series->step != 0 || distance / series->step < 0) {
        return "does not reach its end in whole steps";
    }
    series->count = (uint64_t)MIN(distance / series->step, INT64_MAX) + 1;
    return NULL;
}

/* Cuts `text` at the separator and returns what follows it, or NULL. */
static char *split(char *text, const char *separator)
{
    char *found = strstr(text, separator);
    if (!found) {
        return NULL;
    }
    *found = '\0';
    return found + strlen(separator);
}

static bool parse_series(struct loader *loader, const struct data_type *type,
                         const struct word *word, char *text, struct series *series)
{
    *series = (struct series){.count = 1};
    if (type->bytes == sizeof(uint64_t) && (g_ascii_isalpha(*text) || *text == '_')) {
        series->first = loader_address(loader, &(struct word){text, word->line, word->column}, 0);
        return !loader->reader.error;
    }
    char *last = split(text, "..");
    const char *step = last ? split(last, ":") : NULL;
    const char *problem = type->kind == NUMBER_FLOAT
                              ? parse_real_range(type, text, last ? last : text, step, series)
                              : parse_integer_range(type, text, last ? last : text, step, series);
    return !problem ||
           reader_fail(&loader->reader, word, "as %s, '%.60s' %s", type->name, word->text, problem);
}

/* Makes room for `repeats` copies of `size` bytes. */
static uint8_t *grow(struct loader *loader, GByteArray *bytes, const struct word *word,
                     unsigned __int128 size, uint64_t repeats)
{
    const uint64_t room = MIN(loader->data_left, loader->max_memory - bytes->len);
    if (size > room || size * repeats > room) {
        reader_fail(&loader->reader, word, "the data is larger than the limit of %" PRIu64 " MiB",
                    loader->max_memory >> 20);
        return NULL;
    }
    const guint start = bytes->len;
    loader->data_left -= size * repeats;
    g_byte_array_set_size(bytes, start + size * repeats);
    return bytes->data + start;
}

static size_t add_series(struct loader *loader, GByteArray *bytes, const struct data_type *type,
                         const struct word *word, char *text, uint64_t repeats)
{
    struct series series;
    uint8_t *out = NULL;
    if (parse_series(loader, type, word, text, &series)) {
        out = grow(loader, bytes, word, (unsigned __int128)series.count * type->bytes, repeats);
    }
    if (!out) {
        return 0;
    }
    for (uint64_t i = 0; i < series.count; i++, out += type->bytes) {
        if (type->kind == NUMBER_FLOAT) {
            const double real =
                i ? series.real_first + (double)i * series.real_step : series.real_first;
            store_real(type, real, out);
        } else {
            store_le(out, type->bytes, (uint64_t)(series.first + i * series.step));
        }
    }
    return series.count * type->bytes;
}

static size_t add_hex(struct loader *loader, GByteArray *bytes, const struct word *word,
                      const char *text, uint64_t repeats)
{
    const size_t digits = strspn(text, "0123456789abcdef");
    if (digits == 0 || digits % 2 != 0 || text[digits] != '\0') {
        reader_fail(&loader->reader, word, "expected pairs of hexadecimal digits, not '%.60s'",
                    text);
        return 0;
    }
    uint8_t *out = grow(loader, bytes, word, digits / 2, repeats);
    for (size_t i = 0; out && i < digits; i += 2) {
        out[i / 2] = g_ascii_xdigit_value(text[i]) << 4 | g_ascii_xdigit_value(text[i + 1]);
    }
    return out ? digits / 2 : 0;
}

static void add_word(struct loader *loader, struct data *data, const struct data_type *type,
                     const struct word *word)
{
    g_autofree char *copy = g_strdup(word->text);
    char *text = split(copy, "*");
    uint64_t repeats = 1;
    if (text && (!parse_unsigned(copy, &repeats) || repeats == 0)) {
        reader_fail(&loader->reader, word, "expected a count before '*', as in 16*0");
        return;
    }
    text = text ? text : copy;
    const size_t start = data->bytes->len;
    const size_t size = type->kind == NUMBER_HEX
                            ? add_hex(loader, data->bytes, word, text, repeats)
                            : add_series(loader, data->bytes, type, word, text, repeats);
    const struct data_span span = {type, size * repeats, word->line, word->column};
    for (size_t filled = size; filled < span.size; filled *= 2) {
        uint8_t *first = data->bytes->data + start;
        memcpy(first + filled, first, MIN(filled, span.size - filled));
    }
    g_array_append_val(data->spans, span);
}

static const struct data_type *find_type(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (strcmp(types[i].name, name) == 0) {
            return &types[i];
        }
    }
    return NULL;
}

struct data data_read(struct loader *loader)
{
    struct reader *reader = &loader->reader;
    struct data data = {g_byte_array_new(), g_array_new(false, false, sizeof(struct data_span))};
    const struct data_type *type = NULL;
    for (const struct word *word; !reader->error && (word = reader_operand(reader, NULL));) {
        const struct data_type *named = find_type(word->text);
        if (named) {
            type = named;
        } else if (type) {
            add_word(loader, &data, type, word);
        } else {
            reader_fail(reader, word,
                        "data starts with its type: u8 to u64, i8 to i64, f16, f32 or hex");
        }
    }
    return data;
}

void data_clear(struct data *data)
{
    g_clear_pointer(&data->bytes, g_byte_array_unref);
    g_clear_pointer(&data->spans, g_array_unref);
}
