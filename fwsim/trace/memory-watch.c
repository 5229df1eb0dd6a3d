/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "trace/memory-watch.h"

#include "soc/mmu.h"
#include "util/bytes.h"

enum {
    LINES = FWSIM_PAGE_SIZE / CACHE_LINE, /* changes are found a line at a time */
    BLOCK = 16 * CACHE_LINE,              /* in those blocks that differ, which are few */
    /* With more changed lines, a page is stored whole, where an equal one can share it. */
    PATCH_LIMIT = LINES / 2,
};

/* No entry of any table has one of these. */
#define NEVER_IN_AN_ENTRY BITS(47, 42)

/* A page serves as a table of some level, or as data. Levels only rise, so loops of tables end. */
#define LEVEL_DATA MMU_LEVEL_COUNT

struct page {
    uint64_t address;
    uint32_t uses[LEVEL_DATA + 1];
    bool is_candidate;
    uint8_t *copy; /* NULL while it is all zero */
};

struct memory_watch {
    const struct core *core;
    struct trace_writer *writer;
    uint64_t now_ns;     /* for the events that it writes */
    GHashTable *pages;   /* struct page, by address */
    GArray *candidates;  /* addresses of pages that may have changed */
    GArray *let_go;      /* addresses of pages that may have no use left */
    GArray *use_changes; /* struct use_change, still to apply */
};

struct use_change {
    uint64_t address;
    enum mmu_level level;
    bool gained;
};

static void free_page(gpointer page)
{
    g_free(((struct page *)page)->copy);
    g_free(page);
}

struct memory_watch *memory_watch_new(const struct core *core, struct trace_writer *writer)
{
    struct memory_watch *watch = g_new(struct memory_watch, 1);
    *watch = (struct memory_watch){
        .core = core,
        .writer = writer,
        .pages = address_set_new(free_page),
        .candidates = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
        .let_go = g_array_new(FALSE, FALSE, sizeof(uint64_t)),
        .use_changes = g_array_new(FALSE, FALSE, sizeof(struct use_change)),
    };
    return watch;
}

void memory_watch_free(struct memory_watch *watch)
{
    g_hash_table_unref(watch->pages);
    g_array_unref(watch->candidates);
    g_array_unref(watch->let_go);
    g_array_unref(watch->use_changes);
    g_free(watch);
}

static const uint8_t *page_bytes(const struct page *page)
{
    return page->copy ? page->copy : zero_page;
}

/* Queues a change of use for each page that entries [first, end) of the table point to. */
static void queue_entries(struct memory_watch *watch, const struct page *table,
                          enum mmu_level level, size_t first, size_t end, bool gained)
{
    for (size_t i = first; table->copy && i < MIN(end, mmu_entry_count(level)); i++) {
        const uint64_t entry = mmu_meaning(level, mmu_load_entry(table->copy, i));
        if (entry) {
            const struct use_change change = {entry & MMU_ENTRY_ADDRESS, level + 1, gained};
            g_array_append_val(watch->use_changes, change);
        }
    }
}

static void queue_bytes(struct memory_watch *watch, const struct page *page, size_t offset,
                        size_t size, bool gained)
{
    for (enum mmu_level level = 0; level < LEVEL_DATA; level++) {
        if (page->uses[level]) {
            queue_entries(watch, page, level, offset / MMU_ENTRY_SIZE,
                          (offset + size + MMU_ENTRY_SIZE - 1) / MMU_ENTRY_SIZE, gained);
        }
    }
}

static void write_whole_page(struct memory_watch *watch, const struct page *page)
{
    trace_write_bytes(
        watch->writer,
        &(struct event){EVENT_HOST_PAGE, watch->now_ns, .memory.address = page->address},
        page_bytes(page), FWSIM_PAGE_SIZE);
}

/* NULL if the address is not RAM. */
static struct page *start_watching(struct memory_watch *watch, uint64_t address)
{
    const uint8_t *live = core_ram_page(watch->core, address);
    if (!live) {
        return NULL;
    }
    struct page *page = address_set_provide(watch->pages, address, sizeof(*page));
    page->copy = bytes_are_zero(live, FWSIM_PAGE_SIZE) ? NULL : g_memdup2(live, FWSIM_PAGE_SIZE);
    write_whole_page(watch, page);
    return page;
}

static void apply_use_changes(struct memory_watch *watch)
{
    for (guint i = 0; i < watch->use_changes->len; i++) {
        const struct use_change change = g_array_index(watch->use_changes, struct use_change, i);
        struct page *page = g_hash_table_lookup(watch->pages, &change.address);
        if (!page && change.gained) {
            page = start_watching(watch, change.address);
        }
        if (page &&
            (change.gained ? ++page->uses[change.level] == 1 : --page->uses[change.level] == 0)) {
            if (change.level != LEVEL_DATA) {
                queue_entries(watch, page, change.level, 0, MMU_TABLE_ENTRIES, change.gained);
            }
            if (!change.gained) {
                g_array_append_val(watch->let_go, change.address);
            }
        }
    }
    g_array_set_size(watch->use_changes, 0);
}

static bool is_table(const struct page *page)
{
    return page->uses[MMU_SLOT] || page->uses[MMU_ROOT] || page->uses[MMU_MIDDLE] ||
           page->uses[MMU_LEAF];
}

static void update_copy(struct memory_watch *watch, struct page *page, size_t offset,
                        const uint8_t *bytes, size_t size)
{
    if (!page->copy) {
        page->copy = g_malloc0(FWSIM_PAGE_SIZE);
    }
    if (!is_table(page)) {
        memcpy(page->copy + offset, bytes, size);
        return;
    }
    queue_bytes(watch, page, offset, size, false);
    memcpy(page->copy + offset, bytes, size);
    queue_bytes(watch, page, offset, size, true);
    apply_use_changes(watch);
}

void memory_watch_note(struct memory_watch *watch, uint64_t address, const uint8_t *bytes,
                       size_t size)
{
    const uint64_t base = PAGE_BASE(address);
    struct page *page = g_hash_table_lookup(watch->pages, &base);
    if (page) {
        update_copy(watch, page, PAGE_OFFSET(address), bytes, size);
    }
}

static bool lines_differ(const uint8_t *a, const uint8_t *b)
{
    uint64_t difference = 0;
    for (size_t i = 0; i < CACHE_LINE; i += sizeof(uint64_t)) {
        difference |= load_le(a + i, sizeof(uint64_t)) ^ load_le(b + i, sizeof(uint64_t));
    }
    return difference != 0;
}

/* Stores the changed part of [start, end). */
static void write_patch(struct memory_watch *watch, struct page *page, const uint8_t *live,
                        size_t start, size_t end)
{
    const uint8_t *known = page_bytes(page);
    while (start < end && live[start] == known[start]) {
        start++;
    }
    while (end > start && live[end - 1] == known[end - 1]) {
        end--;
    }
    update_copy(watch, page, start, live + start, end - start);
    trace_write(watch->writer, &(struct event){EVENT_HOST_WRITE, watch->now_ns,
                                               .memory.address = page->address + start,
                                               .data = page->copy + start, .size = end - start});
}

/* Lists the offsets of the lines that differ, and returns their count. */
static size_t find_changed_lines(const uint8_t *live, const uint8_t *known, struct page_part lines,
                                 uint16_t changed[LINES])
{
    size_t count = 0;

    for (size_t at = lines.start; at < lines.end;) {
        const size_t end = MIN(at + BLOCK, lines.end);
        if (memcmp(live + at, known + at, end - at) == 0) {
            at = end;
        }
        for (; at < end; at += CACHE_LINE) {
            changed[count] = (uint16_t)at;
            count += lines_differ(live + at, known + at);
        }
    }
    return count;
}

static void sync_lines(struct memory_watch *watch, struct page *page, const uint8_t *live,
                       struct page_part lines)
{
    uint16_t changed[LINES];
    const size_t count = live ? find_changed_lines(live, page_bytes(page), lines, changed) : 0;

    if (count > PATCH_LIMIT) {
        update_copy(watch, page, lines.start, live + lines.start, lines.end - lines.start);
        write_whole_page(watch, page);
        return;
    }
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && changed[last + 1] == changed[last] + CACHE_LINE) {
            last++;
        }
        write_patch(watch, page, live, changed[first], changed[last] + CACHE_LINE);
    }
}

static bool could_be_entries(const uint8_t *bytes, size_t size)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < size / MMU_ENTRY_SIZE; i++) {
        bits |= mmu_load_entry(bytes, i);
    }
    return !(bits & NEVER_IN_AN_ENTRY);
}

void memory_watch_note_clean(struct memory_watch *watch, uint64_t time_ns, uint64_t address,
                             const uint8_t *bytes, struct page_part lines)
{
    struct page *page = g_hash_table_lookup(watch->pages, &address);
    const size_t size = lines.end - lines.start;
    const bool whole = size == FWSIM_PAGE_SIZE;

    watch->now_ns = time_ns;
    if (page) {
        sync_lines(watch, page, bytes, lines);
    } else if (could_be_entries(bytes + lines.start, size)) {
        /* It may be a table that is not linked yet. */
        trace_write_bytes(watch->writer,
                          &(struct event){whole ? EVENT_HOST_PAGE : EVENT_HOST_WRITE, time_ns,
                                          .memory.address = address + lines.start},
                          bytes + lines.start, size);
    }
}

static void watch_reserved_regions(struct memory_watch *watch)
{
    const struct fwsim_range *regions = watch->core->board.regions;
    const struct use_change roots[] = {
        {regions[FWSIM_REGION_TTBS].base, MMU_SLOT, true},
        {regions[FWSIM_REGION_PAGETABLES].base, MMU_ROOT, true},
        {regions[FWSIM_REGION_L2].base, LEVEL_DATA, true},
        {regions[FWSIM_REGION_HANDOFF].base, LEVEL_DATA, true},
    };
    g_array_append_vals(watch->use_changes, roots, G_N_ELEMENTS(roots));
    if (chip_has_secondary(watch->core->chip)) {
        const struct use_change root = {mmu_top_table(watch->core, INSTANCE_SECONDARY), MMU_ROOT,
                                        true};
        g_array_append_val(watch->use_changes, root);
    }
    apply_use_changes(watch);
}

static void add_candidate(void *context, uint64_t address)
{
    struct memory_watch *watch = context;
    struct page *page = g_hash_table_lookup(watch->pages, &address);
    if (page && !page->is_candidate) {
        page->is_candidate = true;
        g_array_append_val(watch->candidates, address);
    }
}

static void add_watched_page(gpointer address, G_GNUC_UNUSED gpointer page, gpointer watch)
{
    add_candidate(watch, *(const uint64_t *)address);
}

static bool is_used(const struct page *page)
{
    return page->uses[LEVEL_DATA] || is_table(page);
}

/* With `tables`, the other pages stay candidates. */
static void sync_candidates(struct memory_watch *watch, bool tables)
{
    uint64_t *addresses = (uint64_t *)watch->candidates->data;
    guint kept = 0;

    for (guint i = 0; i < watch->candidates->len; i++) {
        struct page *page = g_hash_table_lookup(watch->pages, &addresses[i]);
        if (tables && !is_table(page)) {
            addresses[kept++] = page->address;
            continue;
        }
        page->is_candidate = false;
        if (is_used(page)) {
            sync_lines(watch, page, core_ram_page(watch->core, page->address),
                       (struct page_part){0, FWSIM_PAGE_SIZE});
        }
    }
    g_array_set_size(watch->candidates, kept);
}

void memory_watch_sync_tables(struct memory_watch *watch)
{
    const struct fwsim_host *host = &watch->core->host;

    watch->now_ns = watch->core->now_ns;
    if (host->collect_dirty) {
        host->collect_dirty(host->opaque, add_candidate, watch);
    } else {
        g_hash_table_foreach(watch->pages, add_watched_page, watch);
    }
    if (g_hash_table_size(watch->pages) == 0) {
        watch_reserved_regions(watch);
    }
    g_array_sort(watch->candidates, compare_u64);
    sync_candidates(watch, true);
}

void memory_watch_sync(struct memory_watch *watch)
{
    /* Tables go first: a page that they no longer reach may hold anything by now. */
    memory_watch_sync_tables(watch);
    sync_candidates(watch, false);

    for (guint i = 0; i < watch->let_go->len; i++) {
        const uint64_t *address = &g_array_index(watch->let_go, uint64_t, i);
        const struct page *page = g_hash_table_lookup(watch->pages, address);
        if (page && !is_used(page)) {
            g_hash_table_remove(watch->pages, address);
        }
    }
    g_array_set_size(watch->let_go, 0);
}
