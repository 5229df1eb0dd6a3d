/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/show/labels.h"

#include "inspect/message.h"
#include "inspect/pieces.h"

/* Past either, all is forgotten. */
enum {
    PAGE_LIMIT = 65536,
    LABELS_PER_PAGE = 1024,
};

/* The part of a structure that lies in one page. */
struct label {
    uint64_t walk; /* that found it */
    struct fwsim_range range;
    uint64_t offset; /* of the range in the structure */
    enum abi_type type;
    const struct abi_field *link; /* to a bare integer, from a structure of `type`; or NULL */
};

struct labels {
    GHashTable *pages; /* GArray of struct label, by address */
    const struct tour *tour;
    uint64_t walk;
};

struct labels *labels_new(void)
{
    struct labels *labels = g_new0(struct labels, 1);
    labels->pages =
        g_hash_table_new_full(address_hash, g_int64_equal, g_free, (GDestroyNotify)g_array_unref);
    return labels;
}

void labels_free(struct labels *labels)
{
    g_hash_table_unref(labels->pages);
    g_free(labels);
}

/* It takes the place of what earlier walks found there. */
static void add_label(struct labels *labels, const struct label *label)
{
    const uint64_t page = PAGE_BASE(label->range.base);
    GArray *list = g_hash_table_lookup(labels->pages, &page);

    if (g_hash_table_size(labels->pages) > PAGE_LIMIT || (list && list->len > LABELS_PER_PAGE)) {
        g_hash_table_remove_all(labels->pages);
        list = NULL;
    }
    if (!list) {
        list = g_array_new(FALSE, FALSE, sizeof(struct label));
        g_hash_table_insert(labels->pages, g_memdup2(&page, sizeof(page)), list);
    }
    for (guint i = list->len; i-- > 0;) {
        const struct label *old = &g_array_index(list, struct label, i);
        if (old->walk != label->walk && ranges_overlap(old->range, label->range)) {
            g_array_remove_index(list, i);
        }
    }
    g_array_append_vals(list, label, 1);
}

static enum abi_verdict label_node(void *opaque, const struct abi_node *node)
{
    struct labels *labels = opaque;
    const bool is_pointed_at =
        node->link && !node->in_place && node_is_bare(labels->tour->chip, node);
    struct label label = {
        .walk = labels->walk,
        .type = is_pointed_at ? node->parent->object.type : node->object.type,
        .link = is_pointed_at ? node->link : NULL,
    };

    for (; node->bytes && label.offset < node->size; label.offset += label.range.size) {
        const uint64_t address = node->object.address + label.offset;
        label.range.size = size_within_page(address, node->size - label.offset);
        if ((!node->in_place || !node->link) &&
            trace_image_translate(labels->tour->image, IMAGE_FIRMWARE_SPACE, address,
                                  &label.range.base) == MMU_OK) {
            add_label(labels, &label);
        }
    }
    return ABI_ENTER;
}

static void label_from(struct labels *labels, struct abi_object start)
{
    const struct abi_walk walk = {labels->tour->chip, firmware_memory(labels->tour->image),
                                  ABI_REACH_FIXED, label_node, labels};
    if (start.type != ABI_NONE) {
        abi_walk(&walk, start, "");
    }
}

void labels_follow(struct labels *labels, const struct tour *tour)
{
    struct message_view message;

    labels->tour = tour;
    labels->walk++;
    if (tour->event.kind == EVENT_HOST_PAGE) {
        /* The page may have found a new use. */
        g_hash_table_remove(labels->pages, &tour->event.memory.address);
    } else if (message_of_event(&tour->event, &message) && message_is_init(&message)) {
        label_from(labels, tour->roots[message.instance]);
    }
    for (guint i = 0; i < tour->published->len; i++) {
        const struct publication *publication =
            &g_array_index(tour->published, struct publication, i);
        if (publication->lane.type == ABI_NONE) {
            continue;
        }
        labels->walk++;
        label_from(labels, publication->lane);
        for (unsigned item = 0; item < publication->item_count; item++) {
            labels->walk++;
            label_from(labels, publication->items[item]);
        }
    }
}

bool labels_append(const struct labels *labels, const struct chip *chip, uint64_t physical,
                   GString *text)
{
    const GArray *list = g_hash_table_lookup(labels->pages, &(uint64_t){PAGE_BASE(physical)});
    const struct label *best = NULL;

    for (guint i = 0; list && i < list->len; i++) {
        const struct label *label = &g_array_index(list, struct label, i);
        if (range_contains(label->range, physical) &&
            (!best || label->range.size < best->range.size)) {
            best = label;
        }
    }
    if (best && best->link) {
        append_place_in_type(g_string_append_c(text, '*'), chip, best->type, best->link->offset);
    } else if (best) {
        append_place_in_type(text, chip, best->type, best->offset + physical - best->range.base);
    }
    return best;
}
