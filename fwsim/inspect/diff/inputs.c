/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/diff/inputs.h"

#include <inttypes.h>

#include "inspect/diff/outputs.h"

enum {
    DOUBT_LIMIT = 1024 /* further ones are reported by their hashes */
};

struct doubt {
    struct job_range ranges[SIDES]; /* one that is absent has the size 0 */
    struct diff_place places[SIDES];
    uint8_t *bytes[SIDES]; /* NULL until they are found */
};

static void free_doubt(gpointer data)
{
    struct doubt *doubt = data;
    g_free(doubt->bytes[0]);
    g_free(doubt->bytes[1]);
    g_free(doubt);
}

GPtrArray *input_doubts_new(void)
{
    return g_ptr_array_new_with_free_func(free_doubt);
}

static char *describe_range(const struct job_range *range)
{
    return range->size ? g_strdup_printf("%" PRIu64 " bytes with the hash %016" PRIx64, range->size,
                                         range->hash)
                       : NULL;
}

static void add_by_hash(struct comparison *comparison, const struct doubt *doubt)
{
    g_autofree char *field =
        g_strdup_printf("0x%" PRIx64, doubt->ranges[!doubt->ranges[0].size].address);
    g_autofree char *first = describe_range(&doubt->ranges[0]);
    g_autofree char *second = describe_range(&doubt->ranges[1]);

    comparison_add(
        comparison, ASPECT_INPUTS,
        &(struct difference){
            "input", field, {first, second}, .places = {doubt->places[0], doubt->places[1]}});
}

/* Of size 0 past the end. */
static struct job_range range_at(const GByteArray *ranges, size_t index)
{
    return index < ranges->len / sizeof(struct job_range)
               ? ((const struct job_range *)ranges->data)[index]
               : (struct job_range){.address = UINT64_MAX};
}

/* Other contents are the likelier cause, and other addresses their effect, so those come first. */
static bool find_doubt(GByteArray *const ranges[SIDES], struct doubt *doubt)
{
    bool has_found = false;

    for (size_t i = 0, j = 0; range_at(ranges[0], i).size || range_at(ranges[1], j).size;) {
        const struct job_range none = {0};
        const struct job_range a = range_at(ranges[0], i);
        const struct job_range b = range_at(ranges[1], j);
        const bool takes_a = a.size && a.address <= b.address;
        const bool takes_b = b.size && b.address <= a.address;
        const bool is_same_place = takes_a && takes_b && a.size == b.size;

        if (is_same_place ? a.hash != b.hash : !has_found) {
            doubt->ranges[0] = takes_a ? a : none;
            doubt->ranges[1] = takes_b ? b : none;
            has_found = true;
            if (is_same_place) {
                break;
            }
        }
        i += takes_a;
        j += takes_b;
    }
    return has_found;
}

void compare_inputs(struct comparison *comparison, struct spool *spool,
                    const struct surveyed_job *const jobs[SIDES], GPtrArray *doubts)
{
    if (jobs[0]->inputs.digest == jobs[1]->inputs.digest) {
        return;
    }
    g_autoptr(GByteArray) first = spool_get(spool, jobs[0]->inputs.ranges);
    g_autoptr(GByteArray) second = spool_get(spool, jobs[1]->inputs.ranges);
    struct doubt doubt = {0};

    if (!find_doubt((GByteArray *[]){first, second}, &doubt)) {
        return;
    }
    for (unsigned side = 0; side < SIDES; side++) {
        doubt.places[side] = (struct diff_place){jobs[side]->place.job, doubt.ranges[side].event};
    }
    if (doubt.ranges[0].size == doubt.ranges[1].size && doubts->len < DOUBT_LIMIT) {
        g_ptr_array_add(doubts, g_memdup2(&doubt, sizeof(doubt)));
    } else {
        add_by_hash(comparison, &doubt);
    }
}

static bool read_side(struct trace_reader *trace, unsigned side, GPtrArray *doubts, GError **error)
{
    g_autoptr(Tour) tour = tour_new(trace, true);
    g_autoptr(GHashTable) awaited = address_set_new(NULL);

    for (guint i = 0; i < doubts->len; i++) {
        struct doubt *doubt = doubts->pdata[i];
        g_hash_table_insert(awaited, &doubt->ranges[side].event, doubt);
    }
    while (g_hash_table_size(awaited) > 0 && tour_next(tour)) {
        struct doubt *doubt = g_hash_table_lookup(awaited, &tour->number);
        if (!doubt) {
            continue;
        }
        const struct job_range *range = &doubt->ranges[side];
        const uint8_t *bytes = trace_image_bytes(tour->image, range->physical);
        if (trace_hash(bytes, range->size) == range->hash) {
            doubt->bytes[side] = g_memdup2(bytes, range->size);
        }
        g_hash_table_remove(awaited, &tour->number);
    }
    return tour_check(tour, error);
}

bool input_doubts_settle(struct comparison *comparison, GPtrArray *doubts, GError **error)
{
    if (!read_side(comparison->traces[0], 0, doubts, error) ||
        !read_side(comparison->traces[1], 1, doubts, error)) {
        return false;
    }
    for (guint i = 0; i < doubts->len; i++) {
        const struct doubt *doubt = doubts->pdata[i];
        if (doubt->bytes[0] && doubt->bytes[1]) {
            add_byte_difference(comparison, ASPECT_INPUTS, doubt->ranges[0].address,
                                (const uint8_t *const *)doubt->bytes, doubt->ranges[0].size,
                                doubt->places, NULL);
        } else {
            add_by_hash(comparison, doubt);
        }
    }
    return true;
}
