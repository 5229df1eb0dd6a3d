/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/diff/pairing.h"

#include "util/address-set.h"

static void join(struct pairable *a, struct pairable *b)
{
    a->partner = b;
    b->partner = a;
}

static void pair_in_place(GPtrArray *const lists[SIDES], unsigned level)
{
    for (guint i = 0; i < MIN(lists[0]->len, lists[1]->len); i++) {
        struct pairable *a = lists[0]->pdata[i];
        struct pairable *b = lists[1]->pdata[i];
        if (!a->partner && !b->partner && a->likeness[level] == b->likeness[level]) {
            join(a, b);
        }
    }
}

struct candidate {
    uint64_t likeness;
    struct pairable *member;
};

/* glib's sort is stable. */
static GArray *sort_unpaired(const GPtrArray *list, unsigned level)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));

    for (guint i = 0; i < list->len; i++) {
        struct pairable *member = list->pdata[i];
        const struct candidate candidate = {member->likeness[level], member};
        if (!member->partner) {
            g_array_append_val(candidates, candidate);
        }
    }
    g_array_sort(candidates, compare_u64);
    return candidates;
}

static void pair_in_order(GPtrArray *const lists[SIDES], unsigned level)
{
    g_autoptr(GArray) first = sort_unpaired(lists[0], level);
    g_autoptr(GArray) second = sort_unpaired(lists[1], level);

    for (guint i = 0, j = 0; i < first->len && j < second->len;) {
        const struct candidate *a = &g_array_index(first, struct candidate, i);
        const struct candidate *b = &g_array_index(second, struct candidate, j);
        if (a->likeness == b->likeness) {
            join(a->member, b->member);
        }
        i += a->likeness <= b->likeness;
        j += b->likeness <= a->likeness;
    }
}

void pair_lists(GPtrArray *const lists[SIDES])
{
    for (unsigned level = 0; level < LIKENESSES; level++) {
        pair_in_place(lists, level);
        pair_in_order(lists, level);
    }
}
