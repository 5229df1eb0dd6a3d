/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds what the host has published, by following the rings in a memory image. */
#ifndef FWSIM_INSPECT_PUBLICATION_H
#define FWSIM_INSPECT_PUBLICATION_H

#include "trace/peek.h"

enum {
    PUBLICATION_ITEMS = 8, /* of more, the earliest are left out */
};

/* A Work with the items that go with it, a control record, or items that have no Work. */
struct publication {
    uint64_t serial; /* counts from 1 */
    uint64_t event;
    uint64_t time_ns;
    struct abi_object slot; /* that announced it, if that is known; or ABI_NONE */
    struct abi_object lane; /* its queue record; ABI_NONE for a control record */
    unsigned channel;
    struct abi_object subject; /* the Work or record, or else the first item */
    unsigned item_count;
    struct abi_object items[PUBLICATION_ITEMS]; /* in the ring's order, the subject included */
};

struct ring_follower;

struct ring_follower *ring_follower_new(const struct trace_image *image);
void ring_follower_free(struct ring_follower *follower);

/* Starts on the rings of that instance's init data, from where its cursors stand. */
void ring_follower_attach(struct ring_follower *follower, enum instance instance,
                          struct abi_object root);

/* The same for a firmware that is running already, whose cursors the trace has not shown. */
void ring_follower_join(struct ring_follower *follower, struct abi_object root);

/* After a join, lanes are found through this and not through the channels. */
void ring_follower_expect(struct ring_follower *follower, uint64_t queue_record);

/* Appends a struct publication, without its serial, event and time, for all that is new. */
void ring_follower_poll(struct ring_follower *follower, GArray *found);

/* ENGINE_COUNT unless the type is a Work's. */
enum engine work_engine(enum abi_type type);

#endif
