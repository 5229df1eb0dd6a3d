/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/diff/comparison.h"

#include "inspect/tour.h"

static const struct {
    const char *name;
    uint64_t needs; /* enum trace_sight */
    bool needs_one_chip;
} aspects[ASPECT_COUNT] = {
    [ASPECT_REGISTERS] = {"registers", TRACE_SEES_REGISTERS, true},
    [ASPECT_MESSAGES] = {"messages", TRACE_SEES_MESSAGES, false},
    [ASPECT_MAPPINGS] = {"mappings", 0, false},
    [ASPECT_STRUCTURES] = {"structures", TRACE_SEES_HOST_WRITES, true},
    [ASPECT_JOBS] = {"jobs", TRACE_SEES_HOST_WRITES, false},
    [ASPECT_INPUTS] = {"inputs", TRACE_SEES_JOB_READS, false},
    [ASPECT_OUTPUTS] = {"outputs", TRACE_SEES_JOB_READS, false},
    [ASPECT_UNEXPLAINED] = {"unexplained", TRACE_SEES_FIRMWARE_WRITES, true},
    [ASPECT_REPORTS] = {"reports", TRACE_SEES_FIRMWARE_WRITES, false},
};

const char *aspect_name(enum aspect aspect)
{
    return aspects[aspect].name;
}

static bool can_show(const struct trace_header *header, enum aspect aspect)
{
    if (aspect == ASPECT_MAPPINGS) {
        return !(header->sees & TRACE_SEES_HOST_WRITES);
    }
    if (aspect == ASPECT_REPORTS &&
        (header->recorder & TRACE_BY_DRIVER || header->provenance != TRACE_FROM_MODEL)) {
        return false;
    }
    return header->sees & aspects[aspect].needs;
}

static const char *find_obstacle(const struct comparison *comparison, enum aspect aspect)
{
    const bool first_can = can_show(side_header(comparison, 0), aspect);
    const bool second_can = can_show(side_header(comparison, 1), aspect);
    const bool is_of_job = aspect >= ASPECT_STRUCTURES && aspect <= ASPECT_OUTPUTS;

    if (comparison->options.ignored & BIT(aspect) || (comparison->options.jobs[0] && !is_of_job)) {
        return "not asked for";
    }
    if (!first_can || !second_can) {
        return first_can    ? "B does not record them"
               : second_can ? "A does not record them"
                            : "neither records them";
    }
    return aspects[aspect].needs_one_chip &&
                   side_header(comparison, 0)->chip != side_header(comparison, 1)->chip
               ? "the chips differ"
               : NULL;
}

/* The texts are interned, so their addresses stand for them. */
#define IDENTITY_SIZE offsetof(struct difference, places)

static guint hash_difference(gconstpointer difference)
{
    return (guint)trace_hash(difference, IDENTITY_SIZE);
}

static gboolean are_alike(gconstpointer a, gconstpointer b)
{
    return memcmp(a, b, IDENTITY_SIZE) == 0;
}

struct comparison *comparison_new(struct trace_reader *const traces[SIDES],
                                  const struct diff_options *options)
{
    struct comparison *comparison = g_new0(struct comparison, 1);

    memcpy(comparison->traces, traces, sizeof(comparison->traces));
    comparison->options = *options;
    comparison->distinct = g_hash_table_new(hash_difference, are_alike);
    comparison->texts = g_string_chunk_new(FWSIM_PAGE_SIZE);
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        comparison->aspects[aspect].obstacle = find_obstacle(comparison, aspect);
        comparison->aspects[aspect].differences = g_ptr_array_new_with_free_func(g_free);
    }
    return comparison;
}

void comparison_free(struct comparison *comparison)
{
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        g_ptr_array_unref(comparison->aspects[aspect].differences);
    }
    g_hash_table_unref(comparison->distinct);
    g_string_chunk_free(comparison->texts);
    g_free(comparison);
}

bool side_starts_earlier(const struct comparison *comparison, unsigned side)
{
    return trace_shows_boot(side_header(comparison, side)) &&
           !trace_shows_boot(side_header(comparison, !side));
}

bool side_ends_later(const struct comparison *comparison, unsigned side)
{
    return !(side_header(comparison, side)->recorder & TRACE_BY_DRIVER) &&
           side_header(comparison, !side)->recorder & TRACE_BY_DRIVER;
}

static const char *intern(struct comparison *comparison, const char *text)
{
    return text ? g_string_chunk_insert_const(comparison->texts, text) : NULL;
}

void comparison_add(struct comparison *comparison, enum aspect aspect,
                    const struct difference *difference)
{
    struct aspect_result *result = &comparison->aspects[aspect];

    result->occurrences++;
    if (result->differences->len == DISTINCT_DIFFERENCE_LIMIT) {
        result->unlisted++;
        return;
    }
    const struct difference copy = {
        intern(comparison, difference->structure),
        intern(comparison, difference->field),
        {intern(comparison, difference->values[0]), intern(comparison, difference->values[1])},
        intern(comparison, difference->detail),
        .places = {difference->places[0], difference->places[1]},
    };
    struct difference *kept = g_hash_table_lookup(comparison->distinct, &copy);
    if (!kept) {
        kept = g_memdup2(&copy, sizeof(copy));
        g_hash_table_add(comparison->distinct, kept);
        g_ptr_array_add(result->differences, kept);
    }
    kept->count++;
}

void comparison_time_jobs(struct comparison *comparison, const uint64_t jobs[SIDES],
                          const uint64_t durations_ns[SIDES])
{
    struct job_timing *timing = &comparison->timing;
    const uint64_t shorter = MIN(durations_ns[0], durations_ns[1]);
    const uint64_t longer = MAX(durations_ns[0], durations_ns[1]);
    const double percent = 100.0 * (double)(longer - shorter) / (double)MAX(shorter, 1);

    timing->jobs++;
    for (unsigned side = 0; side < SIDES; side++) {
        timing->total_ns[side] += durations_ns[side];
    }
    if (percent > timing->farthest_percent) {
        timing->farthest_percent = percent;
        memcpy(timing->farthest_jobs, jobs, sizeof(timing->farthest_jobs));
        memcpy(timing->farthest_ns, durations_ns, sizeof(timing->farthest_ns));
    }
}

uint64_t comparison_count(const struct comparison *comparison)
{
    uint64_t count = 0;
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        count += aspect_count(&comparison->aspects[aspect]);
    }
    return count;
}
