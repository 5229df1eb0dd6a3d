/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/album.h"

#include "inspect/event-text.h"
#include "inspect/frame.h"
#include "inspect/text.h"
#include "util/error.h"

enum {
    KEPT_LEAVES = 64,
    KEPT_BYTES = 64 << 20,
    NOTE_LENGTH_LIMIT = 1024,
};

struct kept_leaf {
    struct album_leaf leaf;
    guint index;
    GHashTable *pages; /* struct page_run, of one page each; NULL once the job has ended */
};

struct album {
    struct trace_reader *trace;
    GArray *jobs;
    GArray *begin_events; /* uint64_t, for each job */
    GStringChunk *texts;
    unsigned note_count;

    struct tour *tour;   /* NULL until a leaf is wanted */
    GQueue kept;         /* struct kept_leaf, the oldest first */
    uint64_t kept_bytes; /* of their frames */
};

static struct album_job *job_at(const struct album *album, guint index)
{
    return &g_array_index(album->jobs, struct album_job, index);
}

static guint index_of(const struct album *album, const struct tour_job *job)
{
    guint index = 0;
    g_array_binary_search(album->begin_events, &job->begin_event, compare_u64, &index);
    return index;
}

static void describe_job(struct album *album, const struct tour_job *seen)
{
    struct album_job *job = job_at(album, index_of(album, seen));
    g_autoptr(GString) kind = g_string_new(NULL);

    append_job_kind(kind, &seen->parameters);
    job->context = seen->context;
    job->begin_ns = seen->begin_ns;
    job->duration_ns = seen->end_event ? seen->duration_ns : seen->end_ns - seen->begin_ns;
    job->end_event = seen->end_event;
    job->kind = g_string_chunk_insert_const(album->texts, kind->str);
    job->result = tour_job_result(seen);
    for (enum engine engine = 0; engine < ENGINE_COUNT; engine++) {
        job->uses[engine] = tour_job_span(seen, engine, &job->spans[engine]);
    }
}

static void free_note(gpointer data)
{
    g_free(((struct album_note *)data)->text);
    g_free(data);
}

static void add_note(struct album *album, struct tour *tour, GPtrArray **early)
{
    const struct event *event = &tour->event;
    GPtrArray **notes = album->jobs->len ? &job_at(album, album->jobs->len - 1)->notes : early;
    struct album_note *note = g_new(struct album_note, 1);
    GString *text = g_string_new(event->kind == EVENT_FAULT_FIRED ? "injected: " : "");

    for (guint i = album->jobs->len; event_job(event) && i-- > 0;) {
        if (job_at(album, i)->number == event_job(event)) {
            notes = &job_at(album, i)->notes;
            break;
        }
    }
    event_append_text(text, tour);
    note->is_finding = event->kind == EVENT_REPORT && event->report.severity != FWSIM_WARNING;
    note->text = g_strndup(text->str, MIN(text->len, NOTE_LENGTH_LIMIT));
    g_string_free(text, TRUE);
    if (!*notes) {
        *notes = g_ptr_array_new_with_free_func(free_note);
    }
    g_ptr_array_add(*notes, note);
}

static bool list_jobs(struct album *album, GError **error)
{
    g_autoptr(Tour) tour = tour_new(album->trace, false);
    g_autoptr(GPtrArray) early = NULL;

    while (album->jobs->len <= ALBUM_JOB_LIMIT && tour_next(tour)) {
        const uint64_t kind = tour->event.kind;
        if (kind == EVENT_JOB_BEGIN) {
            const struct album_job job = {tour->job->number, .notes = g_steal_pointer(&early)};
            g_array_append_val(album->jobs, job);
            g_array_append_val(album->begin_events, tour->number);
        } else if (kind == EVENT_JOB_END && tour->job) {
            describe_job(album, tour->job);
        } else if ((kind == EVENT_REPORT || kind == EVENT_FAULT_FIRED) &&
                   album->note_count < ALBUM_NOTE_LIMIT) {
            album->note_count++;
            add_note(album, tour, &early);
        }
    }
    for (const GList *link = tour->running.head; link; link = link->next) {
        describe_job(album, link->data);
    }
    return tour_check(tour, error) &&
           (album->jobs->len > 0 || FAIL(error, "%s: it has no job", trace_path(album->trace))) &&
           (album->jobs->len <= ALBUM_JOB_LIMIT ||
            FAIL(error, "%s: it has more than %d jobs, which is the limit",
                 trace_path(album->trace), ALBUM_JOB_LIMIT));
}

struct album *album_new(struct trace_reader *trace, GError **error)
{
    struct album *album = g_new0(struct album, 1);

    album->trace = trace;
    album->jobs = g_array_new(FALSE, FALSE, sizeof(struct album_job));
    album->begin_events = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    album->texts = g_string_chunk_new(FWSIM_PAGE_SIZE);
    if (!trace_needs_memory(trace, "jobs to step through", error) || !list_jobs(album, error)) {
        album_free(album);
        return NULL;
    }
    return album;
}

static uint64_t frame_bytes(const struct picture *frame)
{
    return (uint64_t)frame->width * frame->height * sizeof(*frame->pixels);
}

static void drop_leaf(struct album *album, struct kept_leaf *kept)
{
    g_queue_remove(&album->kept, kept);
    album->kept_bytes -= frame_bytes(&kept->leaf.frame);
    picture_clear(&kept->leaf.frame);
    g_array_unref(kept->leaf.changes);
    g_clear_pointer(&kept->pages, g_hash_table_unref);
    g_free(kept);
}

static void end_tour(struct album *album)
{
    while (album->kept.head) {
        drop_leaf(album, album->kept.head->data);
    }
    g_clear_pointer(&album->tour, tour_free);
}

void album_free(struct album *album)
{
    end_tour(album);
    for (guint i = 0; i < album->jobs->len; i++) {
        g_clear_pointer(&job_at(album, i)->notes, g_ptr_array_unref);
    }
    g_array_unref(album->jobs);
    g_array_unref(album->begin_events);
    g_string_chunk_free(album->texts);
    g_free(album);
}

const GArray *album_jobs(const struct album *album)
{
    return album->jobs;
}

static struct kept_leaf *find_leaf(const struct album *album, guint index)
{
    for (const GList *link = album->kept.tail; link; link = link->prev) {
        if (((const struct kept_leaf *)link->data)->index == index) {
            return link->data;
        }
    }
    return NULL;
}

static void count_changes(struct kept_leaf *kept, struct tour *tour)
{
    const struct event *event = &tour->event;
    const uint8_t *before = trace_image_bytes(tour->image, event->output.physical);
    const uint8_t *after = tour_bytes(tour);
    uint64_t changed = 0;

    for (uint32_t i = 0; event->output.physical && i < tour->bytes.size; i++) {
        changed += before[i] != after[i];
    }
    if (changed) {
        struct page_run *run =
            address_set_provide(kept->pages, PAGE_BASE(event->output.address), sizeof(*run));
        run->pages = 1;
        run->changed_bytes += changed;
    }
}

static void gather_runs(struct kept_leaf *kept)
{
    g_autoptr(GList) pages = g_list_sort(g_hash_table_get_keys(kept->pages), compare_u64);
    GArray *runs = kept->leaf.changes;

    for (const GList *link = pages; link; link = link->next) {
        const struct page_run *page = link->data;
        struct page_run *last =
            runs->len ? &g_array_index(runs, struct page_run, runs->len - 1) : NULL;
        if (last && last->address + last->pages * FWSIM_PAGE_SIZE == page->address) {
            last->pages++;
            last->changed_bytes += page->changed_bytes;
        } else {
            g_array_append_vals(runs, page, 1);
        }
    }
    g_clear_pointer(&kept->pages, g_hash_table_unref);
}

static void trim_leaves(struct album *album, guint wanted)
{
    for (GList *link = album->kept.head, *next;
         link && (album->kept.length > KEPT_LEAVES || album->kept_bytes > KEPT_BYTES);
         link = next) {
        next = link->next;
        if (((struct kept_leaf *)link->data)->index != wanted) {
            drop_leaf(album, link->data);
        }
    }
}

/* Only jobs near the wanted one are worth decoding a frame for. */
static void take_job_event(struct album *album, guint wanted)
{
    struct tour *tour = album->tour;
    const guint index = index_of(album, tour->job);
    struct kept_leaf *kept = find_leaf(album, index);

    if (tour->event.kind == EVENT_JOB_BEGIN &&
        MAX(index, wanted) - MIN(index, wanted) < KEPT_LEAVES / 2) {
        kept = g_new0(struct kept_leaf, 1);
        kept->index = index;
        kept->leaf.changes = g_array_new(FALSE, FALSE, sizeof(struct page_run));
        kept->pages = address_set_new(g_free);
        g_queue_push_tail(&album->kept, kept);
    } else if (kept && tour->event.kind == EVENT_JOB_OUTPUT) {
        count_changes(kept, tour);
    } else if (kept && tour->event.kind == EVENT_JOB_END) {
        gather_runs(kept);
        tour_read_frame(tour, &kept->leaf.frame);
        album->kept_bytes += frame_bytes(&kept->leaf.frame);
    }
    trim_leaves(album, wanted);
}

const struct album_leaf *album_turn_to(struct album *album, guint index, GError **error)
{
    struct kept_leaf *kept = find_leaf(album, index);

    if (!kept && (!album->tour ||
                  album->tour->number >= g_array_index(album->begin_events, uint64_t, index))) {
        end_tour(album);
        album->tour = tour_new(album->trace, true);
    }
    while ((!kept || kept->pages) && tour_next(album->tour)) {
        if (album->tour->job) {
            take_job_event(album, index);
            kept = find_leaf(album, index);
        }
    }
    if (kept && kept->pages) {
        gather_runs(kept);
    }
    return tour_check(album->tour, error) &&
                   (kept ||
                    FAIL(error, "%s: it changed while it was being read", trace_path(album->trace)))
               ? &kept->leaf
               : NULL;
}
