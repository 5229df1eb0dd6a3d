/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * If the executor leaves the bytes that the GPU left, its footprint is the job's, and whatever else
 * changed in the client's pages was the CPU. If not, the job is coarse: every bound page is input,
 * and every change is output. Either way the bytes written are the recorded ones.
 */
#include "completion/rehearsal.h"

#include "gpu/image/descriptor.h"
#include "util/difference.h"

/* 16 GiB. */
#define BOUND_PAGE_LIMIT (1 << 20)
/* Equal bytes that a run of changes takes in, since each run costs more than that. */
#define RUN_GAP 32

struct bound_page {
    uint64_t address;
    uint64_t physical;
    bool readable;
    bool writable;
    bool held; /* it has changed, and that has not been written */
};

struct rerun {
    struct completion *completion;
    struct rehearsal *rehearsal;
    struct flight *flight; /* NULL unless one job has the GPU */
    struct ram *before;    /* the pages that have changed since it began, as they were */
    GArray *pages;         /* struct bound_page, by address */
    GHashTable *writable;  /* those, by their physical address */
};

static const uint8_t *bytes_now(const struct rerun *rerun, uint64_t physical)
{
    return trace_image_bytes(rerun->completion->image, physical);
}

static const uint8_t *page_at_start(const struct rerun *rerun, uint64_t physical)
{
    const uint8_t *page = ram_touched_page(rerun->before, physical);
    return page ? page : bytes_now(rerun, PAGE_BASE(physical));
}

static bool copy_page_at_start(void *rerun, uint64_t physical, uint8_t *page)
{
    memcpy(page, page_at_start(rerun, physical), FWSIM_PAGE_SIZE);
    return true;
}

struct rerun *rerun_new(struct completion *completion)
{
    struct rerun *rerun = g_new0(struct rerun, 1);

    rerun->completion = completion;
    rerun->rehearsal = rehearsal_new(completion, copy_page_at_start, rerun);
    rerun->before = ram_new_filled(copy_page_at_start, rerun);
    rerun->pages = g_array_new(FALSE, FALSE, sizeof(struct bound_page));
    rerun->writable = address_set_new(NULL);
    return rerun;
}

void rerun_free(struct rerun *rerun)
{
    rehearsal_free(rerun->rehearsal);
    ram_free(rerun->before);
    g_array_unref(rerun->pages);
    g_hash_table_unref(rerun->writable);
    g_free(rerun);
}

static bool list_bound_pages(struct rerun *rerun, const struct flight *flight, uint64_t context)
{
    const struct core *core = trace_image_core(rerun->completion->image);

    for (guint i = 0; i < flight->bindings->len; i++) {
        const struct fwsim_range range = g_array_index(flight->bindings, struct fwsim_range, i);
        for (uint64_t offset = 0; offset < range.size; offset += FWSIM_PAGE_SIZE) {
            struct bound_page page = {.address = PAGE_BASE(range.base + offset)};
            uint64_t readable, writable;
            page.readable =
                mmu_translate_gpu(core, context, page.address, MMU_READ, &readable) == MMU_OK;
            page.writable =
                mmu_translate_gpu(core, context, page.address, MMU_WRITE, &writable) == MMU_OK;
            if (!page.readable && !page.writable) {
                break; /* it was bound while the recorder looked, so not for this job */
            }
            if (rerun->pages->len == BOUND_PAGE_LIMIT) {
                return false;
            }
            page.physical = page.readable ? readable : writable;
            g_array_append_val(rerun->pages, page);
        }
    }
    for (guint i = rerun->pages->len; i-- > 0;) {
        struct bound_page *page = &g_array_index(rerun->pages, struct bound_page, i);
        if (page->writable) {
            g_hash_table_replace(rerun->writable, &page->physical, page);
        }
    }
    return true;
}

void rerun_begin(struct rerun *rerun, struct flight *flight, const struct event *begin)
{
    if (!rehearsal_begin(rerun->rehearsal, flight, begin)) {
        flight->unusable = flight->unusable ? flight->unusable : "its Works cannot be read";
        completion_emit(rerun->completion, *begin, NULL, 0);
        return;
    }
    rerun->flight = flight;
    if (flight->unusable) {
        rerun_give_up(rerun, flight->unusable);
    } else if (!list_bound_pages(rerun, flight, begin->begin.context)) {
        rerun_give_up(rerun, "its client has bound more than 16 GiB");
    }
}

bool rerun_holds_store(struct rerun *rerun, uint64_t physical)
{
    const uint64_t base = PAGE_BASE(physical);
    struct bound_page *page = g_hash_table_lookup(rerun->writable, &base);

    if (rerun->flight) {
        ram_page(rerun->before, base);
    }
    if (page) {
        page->held = true;
    }
    return page != NULL;
}

/* Writes what has changed in the held pages, as output of the job or else as the host's. */
static void write_held_changes(struct rerun *rerun, bool as_output)
{
    for (guint i = 0; i < rerun->pages->len; i++) {
        struct bound_page *page = &g_array_index(rerun->pages, struct bound_page, i);
        if (!page->held) {
            continue;
        }
        const uint8_t *before = page_at_start(rerun, page->physical);
        const uint8_t *now = bytes_now(rerun, page->physical);
        /* In a page that it cannot read, a replay cannot check the bytes between. */
        const size_t gap = page->readable ? RUN_GAP : 1;

        for (size_t start, end = 0;
             next_difference(before, now, FWSIM_PAGE_SIZE, gap, &start, &end);) {
            const struct event output = {EVENT_JOB_OUTPUT,
                                         .output = {rerun->flight->job, page->address + start,
                                                    .physical = page->physical + start}};
            const struct event write = {EVENT_HOST_WRITE, .memory.address = page->physical + start};
            completion_emit(rerun->completion, as_output ? output : write, now + start,
                            end - start);
        }
        page->held = false;
    }
}

static void finish(struct rerun *rerun)
{
    write_held_changes(rerun, false);
    rehearsal_clear(rerun->rehearsal);
    rerun->flight = NULL;
    g_hash_table_remove_all(rerun->writable);
    g_array_set_size(rerun->pages, 0);
    ram_clear(rerun->before);
}

void rerun_give_up(struct rerun *rerun, const char *cause)
{
    if (rerun->flight) {
        rerun->flight->unusable = cause;
        finish(rerun);
    }
}

/* NULL if the executor did what the GPU did. */
static char *find_disagreement(const struct rerun *rerun, const struct event *end)
{
    if (end->end.outcome != JOB_FINISHED) {
        return g_strdup("it did not finish");
    }
    for (guint i = 0; i < rerun->rehearsal->footprint->len; i++) {
        const struct event *event = &g_array_index(rerun->rehearsal->footprint, struct event, i);
        const uint64_t base = PAGE_BASE(event->output.physical);
        if (event->kind != EVENT_JOB_OUTPUT) {
            continue;
        }
        if (!g_hash_table_contains(rerun->writable, &base)) {
            return g_strdup_printf("it writes to 0x%" PRIx64 ", which its client has not bound",
                                   event->output.address);
        }

        const uint8_t *executed =
            ram_page(rerun->rehearsal->scratch, base) + PAGE_OFFSET(event->output.physical);
        const uint8_t *recorded = bytes_now(rerun, event->output.physical);
        size_t at, run_end = 0;
        if (next_difference(executed, recorded, event->size, 1, &at, &run_end)) {
            return g_strdup_printf("it left 0x%02x at 0x%" PRIx64 ", and the executor 0x%02x",
                                   recorded[at], event->output.address + at, executed[at]);
        }
    }
    return NULL;
}

static void write_footprint(const struct rerun *rerun)
{
    for (guint i = 0; i < rerun->rehearsal->footprint->len; i++) {
        const struct event *event = &g_array_index(rerun->rehearsal->footprint, struct event, i);
        const uint64_t physical = event->output.physical;
        if (event->kind != EVENT_JOB_OUTPUT) {
            completion_emit(rerun->completion, *event, NULL, 0);
            continue;
        }
        const uint8_t *bytes = bytes_now(rerun, physical);
        completion_emit(rerun->completion, *event, bytes, event->size);
        ram_write(rerun->before, physical, bytes, event->size);
    }
}

static void write_coarse_footprint(struct rerun *rerun)
{
    for (guint i = 0; i < rerun->pages->len; i++) {
        const struct bound_page *page = &g_array_index(rerun->pages, struct bound_page, i);
        if (page->readable) {
            const uint64_t hash = trace_hash(page_at_start(rerun, page->physical), FWSIM_PAGE_SIZE);
            completion_emit(
                rerun->completion,
                (struct event){EVENT_JOB_INPUT, .input = {rerun->flight->job, page->address,
                                                          page->physical, FWSIM_PAGE_SIZE, hash}},
                NULL, 0);
            trace_image_trim(rerun->completion->image);
        }
    }
    write_held_changes(rerun, true);
}

void rerun_end(struct rerun *rerun, const struct event *end)
{
    struct rehearsal *rehearsal = rerun->rehearsal;
    const uint64_t job = rerun->flight->job;

    rehearsal_run(rehearsal);
    g_autofree char *why_coarse =
        rehearsal->failure ? g_strdup(rehearsal->failure) : find_disagreement(rerun, end);
    if (why_coarse) {
        write_coarse_footprint(rerun);
    } else {
        write_footprint(rerun);
    }
    for (guint at = 0; at < rehearsal->images->len; at += IMAGE_DESCRIPTOR_SIZE) {
        completion_emit(rerun->completion, (struct event){EVENT_JOB_IMAGE, .image = {job}},
                        rehearsal->images->data + at, IMAGE_DESCRIPTOR_SIZE);
    }

    struct event completed = *end;
    completed.end.coarse = why_coarse != NULL;
    if (rehearsal->is_render) {
        completed.end.tiler = rehearsal_tiler_use(rehearsal, end->end.duration_ns);
    }
    completion_emit(rerun->completion, completed, NULL, 0);
    completion_grade(rerun->completion, job, why_coarse ? GRADE_COARSE : GRADE_EXACT, why_coarse);
    finish(rerun);
}
