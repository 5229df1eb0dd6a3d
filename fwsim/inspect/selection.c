/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/selection.h"

#include <inttypes.h>

#include "util/error.h"

struct search {
    const struct selection *selection;
    const struct standpoint *standpoint;
    const struct chip *chip;
    const char *path;   /* folded; or NULL */
    enum abi_type type; /* with neither, the starts themselves are chosen */
    GHashTable *shown;  /* "TYPE ADDRESS" */
    bool has_found;
    bool whole;
};

char *selection_fold(const char *name)
{
    return g_strdelimit(g_strstrip(g_ascii_strdown(name, -1)), "-", '_');
}

bool selection_parse_address(const char *text, uint64_t *address)
{
    return g_ascii_string_to_unsigned(g_str_has_prefix(text, "0x") ? text + 2 : text, 16, 0,
                                      UINT64_MAX, address, NULL);
}

/* What a path calls the item: its type's name, with an index if the job has several of them. */
static char *job_item_name(const struct chip *chip, const struct tour_job *job, enum engine engine,
                           unsigned index)
{
    const enum abi_type type = job->works[engine].items[index].type;
    unsigned before = 0;
    unsigned total = 0;

    for (unsigned other = 0; other < ENGINE_COUNT; other++) {
        for (unsigned i = 0; i < job->works[other].item_count; i++) {
            if (job->works[other].items[i].type == type) {
                before += other < engine || (other == engine && i < index);
                total++;
            }
        }
    }
    return total > 1 ? g_strdup_printf("%s[%u]", chip->structs[type].name, before)
                     : g_strdup(chip->structs[type].name);
}

static bool is_chosen(const struct search *search, const struct abi_node *node)
{
    if (search->path) {
        g_autofree char *path = selection_fold(node->path);
        return strcmp(path, search->path) == 0;
    }
    return search->type == ABI_NONE ? !node->parent : node->object.type == search->type;
}

static bool may_lead_to_choice(const struct search *search, const struct abi_node *node)
{
    g_autofree char *path = search->path ? selection_fold(node->path) : NULL;
    return path ? g_str_has_prefix(search->path, path) : search->type != ABI_NONE;
}

/* The pointers between a node and the nearest chosen one above it; -1 if there is none. */
static int64_t distance_from_choice(const struct search *search, const struct abi_node *node)
{
    for (int64_t distance = 0; node; distance += !node->in_place, node = node->parent) {
        if (is_chosen(search, node)) {
            return distance;
        }
    }
    return -1;
}

static enum abi_verdict visit_node(void *opaque, const struct abi_node *node)
{
    struct search *search = opaque;
    const struct selection *selection = search->selection;
    const int64_t distance = distance_from_choice(search, node);

    if (distance < 0 || (uint64_t)distance > selection->depth) {
        return may_lead_to_choice(search, node) ? ABI_ENTER : ABI_SKIP;
    }
    struct abi_node shown = *node;
    g_autofree uint8_t *bytes = NULL;
    shown.repeated =
        !node->in_place &&
        !g_hash_table_add(search->shown,
                          g_strdup_printf("%d %" PRIx64, node->object.type, node->object.address));
    if (shown.repeated) {
        shown.bytes = NULL;
    } else if (node->repeated) {
        /* The walk met it before, on a path that was not chosen. */
        bytes = g_malloc(node->size);
        const enum mmu_result result =
            trace_image_read(search->standpoint->tour->image, IMAGE_FIRMWARE_SPACE,
                             node->object.address, bytes, node->size);
        shown.bytes = result == MMU_OK ? bytes : NULL;
    }
    search->has_found = true;
    selection->visit(selection->context, &shown, is_chosen(search, node));
    return shown.repeated ? ABI_SKIP : ABI_ENTER;
}

static void walk_from(struct search *search, enum abi_reach reach, struct abi_object start,
                      const char *name)
{
    const struct abi_walk walk = {search->chip, firmware_memory(search->standpoint->tour->image),
                                  reach, visit_node, search};
    search->whole &= abi_walk(&walk, start, name);
}

static void walk_job(struct search *search)
{
    const struct tour_job *job = &search->standpoint->job;

    for (enum engine engine = 0; engine < ENGINE_COUNT; engine++) {
        for (unsigned i = 0; i < job->works[engine].item_count; i++) {
            g_autofree char *name = job_item_name(search->chip, job, engine, i);
            walk_from(search, ABI_REACH_FIXED, job->works[engine].items[i], name);
        }
        if (job->works[engine].lane.type != ABI_NONE) {
            g_autofree char *name = g_strconcat(engine_name(engine), "-lane", NULL);
            walk_from(search, ABI_REACH_FIXED, job->works[engine].lane, name);
        }
    }
}

static void walk_roots(struct search *search, enum abi_reach reach)
{
    for (unsigned i = 0; i < INSTANCE_COUNT; i++) {
        const struct abi_object root = search->standpoint->tour->roots[i];
        if (root.type != ABI_NONE) {
            walk_from(search, reach, root, search->chip->structs[root.type].name);
        }
    }
}

static enum abi_type type_named(const struct chip *chip, const char *folded)
{
    g_autofree char *name = g_strdelimit(g_strdup(folded), "_", '-');
    return abi_type_named(chip->structs, name);
}

static bool fail_for_type(const struct chip *chip, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new("work");
    for (enum abi_type type = ABI_NONE; type < ABI_TYPE_COUNT; type++) {
        if (chip_has(chip, type)) {
            g_string_append_printf(names, ", %s", chip->structs[type].name);
        }
    }
    return FAIL(error, "'%s' is no structure of the %s, which has: %s", name, chip->name,
                names->str);
}

static bool walk_at_address(struct search *search, char *name, GError **error)
{
    char *at = strchr(name, '@');
    uint64_t address;

    *at++ = '\0';
    const enum abi_type type = type_named(search->chip, name);
    if (type == ABI_NONE) {
        return fail_for_type(search->chip, name, error);
    }
    if (!selection_parse_address(at, &address)) {
        return FAIL(error, "'%s' is not an address in hexadecimal", at);
    }
    walk_from(search, search->selection->old_entries ? ABI_REACH_USED : ABI_REACH_PENDING,
              (struct abi_object){type, address}, search->chip->structs[type].name);
    return true;
}

/* The job's own structures come first, and those that are done with come last. */
static bool walk_to_name(struct search *search, const char *name, GError **error)
{
    const char *trace = trace_path(search->standpoint->tour->trace);

    if (name && (strpbrk(name, ".[") || g_str_has_suffix(name, "_lane"))) {
        search->path = name;
    } else if (name && (search->type = type_named(search->chip, name)) == ABI_NONE) {
        return fail_for_type(search->chip, search->selection->name, error);
    }
    walk_job(search);
    if (!search->has_found && !search->selection->old_entries) {
        walk_roots(search, ABI_REACH_PENDING);
    }
    if (!search->has_found) {
        walk_roots(search, ABI_REACH_USED);
    }
    if (search->has_found) {
        return true;
    }
    if (search->standpoint->tour->roots[INSTANCE_PRIMARY].type == ABI_NONE) {
        return FAIL(error, "%s: no init message has come by then, so no structure is known", trace);
    }
    return FAIL(error, "%s: no pointer leads to '%s' at that moment", trace,
                search->selection->name);
}

bool selection_visit(const struct selection *selection, const struct standpoint *standpoint,
                     GError **error)
{
    g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *name = selection->name ? selection_fold(selection->name) : NULL;
    struct search search = {selection, standpoint, standpoint->tour->chip, .shown = shown,
                            .whole = true};

    if (g_strcmp0(name, "work") == 0) {
        if (!standpoint->job.number) {
            return FAIL(error, "'work' needs --job N");
        }
        g_clear_pointer(&name, g_free);
    }
    const bool walked = name && strchr(name, '@') ? walk_at_address(&search, name, error)
                                                  : walk_to_name(&search, name, error);
    return walked && tour_check(standpoint->tour, error) &&
           (search.whole ||
            FAIL(error, "%s: the pointers lead to more than %d structures or %" PRIu64 " MiB",
                 trace_path(standpoint->tour->trace), ABI_WALK_NODE_LIMIT,
                 ABI_WALK_BYTE_LIMIT >> 20));
}
