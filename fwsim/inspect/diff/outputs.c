/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/diff/outputs.h"

#include <inttypes.h>

#include "inspect/text.h"

/* Goes up through the addresses that either job wrote. */
struct sweep {
    struct comparison *comparison;
    const struct surveyed_job *const *jobs;
    const struct job_range *next[SIDES];
    size_t left[SIDES];
    uint64_t done[SIDES]; /* of the next range */
    uint64_t differing;

    /* The first stretch that differs. */
    uint64_t address;
    size_t size;
    bool is_written[SIDES];
    struct diff_place places[SIDES];
    uint8_t bytes[SIDES][FWSIM_PAGE_SIZE];
};

void add_byte_difference(struct comparison *comparison, enum aspect aspect, uint64_t address,
                         const uint8_t *const bytes[SIDES], size_t size,
                         const struct diff_place places[SIDES], const char *detail)
{
    size_t at = 0;
    while (bytes[0] && bytes[1] && at + 1 < size && bytes[0][at] == bytes[1][at]) {
        at++;
    }
    const size_t shown = MIN(size - at, sizeof(uint32_t) - (address + at) % sizeof(uint32_t));
    g_autofree char *field = g_strdup_printf("0x%" PRIx64, address + at);
    g_autoptr(GString) first = g_string_new(NULL);
    g_autoptr(GString) second = g_string_new(NULL);
    GString *texts[SIDES] = {first, second};
    struct difference difference = {aspect == ASPECT_INPUTS ? "input" : "output", field,
                                    .detail = detail};

    for (unsigned side = 0; side < SIDES; side++) {
        if (bytes[side]) {
            append_hex(texts[side], bytes[side] + at, shown, " ");
            difference.values[side] = texts[side]->str + 1;
        }
        difference.places[side] = places[side];
    }
    comparison_add(comparison, aspect, &difference);
}

static bool fetch(const struct sweep *sweep, unsigned side, uint8_t *bytes, size_t size,
                  GError **error)
{
    const uint8_t *all =
        trace_fetch(sweep->comparison->traces[side], sweep->next[side]->bytes, error);
    if (all) {
        memcpy(bytes, all + sweep->done[side], size);
    }
    return all;
}

static bool compare_stretch(struct sweep *sweep, uint64_t address, size_t size,
                            const bool is_written[SIDES], GError **error)
{
    const bool in_both = is_written[0] && is_written[1];
    uint8_t later[SIDES][FWSIM_PAGE_SIZE];
    uint8_t(*bytes)[FWSIM_PAGE_SIZE] = sweep->differing ? later : sweep->bytes;

    if (in_both ? sweep->next[0]->hash == sweep->next[1]->hash && sweep->done[0] == sweep->done[1]
                : sweep->jobs[0]->is_coarse || sweep->jobs[1]->is_coarse) {
        /* A coarse job has only the bytes that changed, and some that lie between. */
        return true;
    }
    for (unsigned side = 0; side < SIDES; side++) {
        if (is_written[side] && !fetch(sweep, side, bytes[side], size, error)) {
            return false;
        }
        if (!sweep->differing) {
            sweep->address = address;
            sweep->size = size;
            sweep->is_written[side] = is_written[side];
            sweep->places[side] = (struct diff_place){
                sweep->jobs[side]->place.job, is_written[side] ? sweep->next[side]->event : 0};
        }
    }
    for (size_t at = 0; at < size; at++) {
        sweep->differing += !in_both || bytes[0][at] != bytes[1][at];
    }
    return true;
}

static bool take_stretch(struct sweep *sweep, GError **error)
{
    uint64_t starts[SIDES];
    bool is_written[SIDES];
    uint64_t size = FWSIM_PAGE_SIZE;

    for (unsigned side = 0; side < SIDES; side++) {
        starts[side] =
            sweep->left[side] ? sweep->next[side]->address + sweep->done[side] : UINT64_MAX;
    }
    const uint64_t address = MIN(starts[0], starts[1]);
    for (unsigned side = 0; side < SIDES; side++) {
        is_written[side] = sweep->left[side] && starts[side] == address;
        if (sweep->left[side]) {
            size = MIN(size, is_written[side] ? sweep->next[side]->size - sweep->done[side]
                                              : starts[side] - address);
        }
    }
    if (!compare_stretch(sweep, address, size, is_written, error)) {
        return false;
    }
    for (unsigned side = 0; side < SIDES; side++) {
        if (is_written[side] && (sweep->done[side] += size) == sweep->next[side]->size) {
            sweep->next[side]++;
            sweep->left[side]--;
            sweep->done[side] = 0;
        }
    }
    return true;
}

bool compare_outputs(struct comparison *comparison, struct spool *spool,
                     const struct surveyed_job *const jobs[SIDES], GError **error)
{
    if (jobs[0]->outputs.digest == jobs[1]->outputs.digest) {
        return true;
    }
    g_autoptr(GByteArray) first = spool_get(spool, jobs[0]->outputs.ranges);
    g_autoptr(GByteArray) second = spool_get(spool, jobs[1]->outputs.ranges);
    struct sweep sweep = {
        comparison,
        jobs,
        {(const void *)first->data, (const void *)second->data},
        .left = {first->len / sizeof(struct job_range), second->len / sizeof(struct job_range)},
    };

    while (sweep.left[0] || sweep.left[1]) {
        if (!take_stretch(&sweep, error)) {
            return false;
        }
    }
    if (sweep.differing) {
        const uint8_t *const bytes[SIDES] = {sweep.is_written[0] ? sweep.bytes[0] : NULL,
                                             sweep.is_written[1] ? sweep.bytes[1] : NULL};
        g_autofree char *detail = g_strdup_printf("%" PRIu64 " %s in all", sweep.differing,
                                                  sweep.differing == 1 ? "byte" : "bytes");
        add_byte_difference(comparison, ASPECT_OUTPUTS, sweep.address, bytes, sweep.size,
                            sweep.places, detail);
    }
    return true;
}
