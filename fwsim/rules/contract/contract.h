/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The rules on what the firmware reads and on how it is handed over. They work from a chip's tables
 * and pass over whatever those lack. A correct job makes them allocate and format nothing.
 */
#ifndef FWSIM_RULES_CONTRACT_CONTRACT_H
#define FWSIM_RULES_CONTRACT_CONTRACT_H

#include "rules/contract/index.h"
#include "rules/contract/plan.h"
#include "rules/contract/sight.h"

enum {
    CHANNEL_WATCHES = WORK_CHANNEL_COUNT + 1,
    SMALL_OBJECT_SIZE = 0x100,
    ITEMS_BEFORE_WORK = 6, /* that are checked against it; the reference has up to three */
    IDLE_NOTIFIERS = 16,
    POOL_MEMOS = 8, /* for each context */
};

/* What is known of a Work, or of another user of GPU addresses. */
struct facts {
    uint64_t job;
    uint64_t known; /* a bit for each enum fact */
    uint64_t values[FACT_COUNT];
    bool has_address_space;
    const uint8_t *registers; /* laid out by its plan's `registers`, while the Work is checked */
};

/* A structure under scrutiny. */
struct subject {
    struct plan *plan;
    uint64_t address;
    const uint8_t *bytes;
    const struct facts *facts;
    const uint8_t *entries; /* of a register list: each row's place in it */
};

struct small_subject {
    struct subject subject;
    uint8_t bytes[SMALL_OBJECT_SIZE];
};

/* What the host published. */
struct snapshot {
    struct abi_object object;
    uint32_t size; /* 0 if it could not be read */
    uint32_t room;
    uint32_t gap_start; /* a change between these two does not count */
    uint32_t gap_end;
    uint8_t *bytes;
};

struct change {
    struct place place;
    enum byte_owner owner;
    uint64_t before;
    uint64_t after;
};

enum held_key {
    BY_ITEM,
    BY_ADDRESS,
    BY_NOTIFIER,
    BY_EVENT,
    BY_POOL_SLOT,
    BY_SCRATCH,
    BY_SCENE,
    BY_SCENE_BUFFER,
    BY_HEAP_SLOT,
    HELD_KEYS,
};

/* An item, from its publication until the firmware is done with it. */
struct held {
    struct snapshot body;
    struct snapshot sequence;
    struct index_link links[HELD_KEYS];
    struct held *next; /* among the unfetched of its channel, or the unused */

    struct held_state {
        const struct opcode *opcode;
        uint32_t slot; /* of its channel */
        bool precedes_its_fragment;
        struct lane_watch *lane; /* from its fetch */
        uint64_t fetched_ns;
        bool has_work; /* it is one, or one has followed it */
        bool is_paired;
        bool has_ended;
        bool is_reported;
        uint32_t notifier_count; /* once it has finished */
        unsigned earlier_count;
        struct abi_object earlier[ITEMS_BEFORE_WORK];
        struct facts facts;
    } state;
};

enum lane_key {
    BY_LANE,
    BY_LANE_STAMP,
    BY_SCHED_CONTEXT,
    BY_QUEUE_ID,
    LANE_KEYS,
};

struct lane_watch {
    const struct lane *lane;
    struct index_link links[LANE_KEYS];
    struct snapshot record;

    /* Of its newest Work, if it has had one. */
    bool has_stamp;
    bool keeps_its_stamp; /* the Work before had the same word; early drivers gave each its own */
    uint32_t stamp_value;
    uint32_t event;
    uint64_t job;

    /* What the firmware has written. */
    uint64_t written_stamp; /* 0 if none */
    uint32_t written_value;
    uint32_t done_position;
    uint32_t ended_position;

    unsigned earlier_count; /* items since its newest Work */
    struct abi_object earlier[ITEMS_BEFORE_WORK];
};

/* What a slot's lane showed when the slot was published. */
struct slot_note {
    bool is_noted;
    bool was_covered; /* by the lane's write index */
    bool had_no_item; /* in one of the entries that it announces */
};

struct channel_watch {
    const struct channel *channel;
    enum abi_type entry_type;
    uint32_t length;
    uint32_t entry_size;
    uint64_t producer_register; /* 0 if the cursor is in DRAM */
    uint32_t refused_producer;
    uint32_t noted_until;
    uint32_t serving;
    bool has_served;
    uint64_t unserved_since_ns; /* 0 if nothing is */
    uint8_t *published;         /* the ring, each entry as it was published */
    uint8_t *served;            /* and as it was served */
    struct slot_note *notes;
    struct held *first_unfetched;
    struct held *last_unfetched;
};

struct idle_notifier {
    uint64_t address; /* 0 if unused */
    uint64_t job;
    uint64_t since_ns;
};

/* A pool that has been checked. */
struct memo {
    uint64_t address;
    uint64_t call;
};

struct contract {
    struct firmware *fw;
    struct core *core;
    struct sight sight;
    struct plan *plans[ABI_TYPE_COUNT];
    struct opcode_memo operations;
    GByteArray *spare;
    struct timer review_timer;
    uint64_t last_act_ns; /* of the host or the firmware */

    struct snapshot init_data[2]; /* the root and the main config */
    uint64_t ring_full_since_ns;
    uint64_t reviewed_event_cursor;

    bool channels_are_open;
    struct channel_watch channels[CHANNEL_WATCHES];
    struct channel_watch *serving;
    uint64_t slot_event; /* of the slot that is being served */
    uint32_t messages_seen;

    GPtrArray *all_held;
    struct held *unused;
    struct index held[HELD_KEYS];
    GHashTable *all_lanes;
    struct index lanes[LANE_KEYS];

    struct idle_notifier idle_notifiers[IDLE_NOTIFIERS];
    struct memo pools[MMU_CONTEXTS][POOL_MEMOS];
    uint64_t bound_by[HEAP_SLOT_COUNT];       /* a job */
    uint64_t granted_blocks[HEAP_SLOT_COUNT]; /* when the newest growth reply was published */
    uint64_t question;                        /* tells one of the tiler's from the next */
    uint64_t question_since_ns;
};

static inline struct plan *plan_of(struct contract *c, enum abi_type type)
{
    if (G_UNLIKELY(!c->plans[type])) {
        c->plans[type] = plan_new(c->fw->chip, type);
    }
    return c->plans[type];
}

/* 0 if the chip has no such field, or if it cannot be read. */
static inline uint64_t peek(struct contract *c, struct abi_object object, enum abi_field_id id)
{
    const struct abi_field *field = plan_of(c, object.type)->by_id[id];
    return field ? sight_load(&c->sight, object.address + field->offset, field->size) : 0;
}

static inline uint64_t value_of(const struct subject *subject, enum abi_field_id id)
{
    return plan_load(subject->plan, subject->bytes, id);
}

static inline bool knows(const struct facts *facts, enum fact fact)
{
    return facts->known & BIT(fact);
}

static inline void learn(struct facts *facts, enum fact fact, uint64_t value)
{
    facts->known |= BIT(fact);
    facts->values[fact] = value;
}

/* Some injected faults spoil the firmware's words, and the host may give up after them. */
static inline bool firmware_is_sound(const struct contract *c)
{
    return !c->fw->sabotaged && !c->fw->halted;
}

/*
 * Starts the clock on a condition that holds, and says once when it has held for HOST_PATIENCE_NS.
 * `since_ns` starts as 0.
 */
static inline bool has_lasted(const struct contract *c, bool holds, uint64_t *since_ns)
{
    if (!holds || *since_ns == 0) {
        *since_ns = holds ? c->core->now_ns : 0;
    } else if (*since_ns != FWSIM_NEVER && c->core->now_ns - *since_ns >= HOST_PATIENCE_NS) {
        *since_ns = FWSIM_NEVER;
        return true;
    }
    return false;
}

/* fields.c */
extern const struct facts no_facts;
/* False if it cannot be read. */
bool look_at(struct contract *c, struct abi_object object, const struct facts *facts,
             struct small_subject *small);
struct place place_in(const struct subject *subject, const struct abi_field *field);
/* Of the whole object, if it has no such field. */
struct place place_at(struct contract *c, struct abi_object object, enum abi_field_id id,
                      uint64_t job);
void learn_from(const struct subject *subject, struct facts *facts);
void check_structure(struct contract *c, const struct subject *subject);
void check_copies(struct contract *c, const struct subject *subject);
bool check_equal(struct contract *c, enum rule rule, const struct subject *subject,
                 enum abi_field_id id, uint64_t expected, const char *source);

/* pointers.c */
void check_pointers(struct contract *c, const struct subject *subject);
void check_firmware_range(struct contract *c, struct place place, struct fwsim_range range,
                          unsigned needs);
/* Takes the subject's context slot as that of its GPU addresses, if it is valid. */
void check_context(struct contract *c, const struct subject *subject, struct facts *facts);

/* snapshot.c */
void snapshot_take(struct contract *c, struct snapshot *snapshot, struct abi_object object,
                   size_t size);
/* Finds a field of `owner`'s or the host's that has changed, and takes the snapshot anew. */
bool snapshot_find_change(struct contract *c, struct snapshot *snapshot, enum byte_owner owner,
                          struct change *change);

/* A quick test. If it fails, there may still be no change. */
static inline bool snapshot_is_current(struct contract *c, const struct snapshot *snapshot)
{
    if (snapshot->size == 0) {
        return true;
    }
    const uint8_t *now =
        sight_bytes(&c->sight, MMU_FIRMWARE_SPACE, snapshot->object.address, snapshot->size);
    const size_t rest = snapshot->gap_end;

    return now && (rest == 0 || memcmp(now, snapshot->bytes, snapshot->gap_start) == 0) &&
           memcmp(now + rest, snapshot->bytes + rest, snapshot->size - rest) == 0;
}

/* For two copies of an object. */
bool find_change(struct contract *c, struct abi_object object, const uint8_t *before,
                 const uint8_t *after, enum byte_owner owner, struct change *change);
void report_change(struct contract *c, enum rule rule, const struct change *change, uint64_t job,
                   const char *when);

/* held.c. NULL if the address holds no known item, or if too many are held. */
struct held *held_new(struct contract *c, uint64_t address);
bool held_is_exhausted(const struct contract *c);
void held_release(struct contract *c, struct held *held);
void held_clear_all(struct contract *c);
void held_refresh(struct contract *c, struct held *held);
bool held_find_change(struct contract *c, struct held *held, struct change *change);
void held_check_unchanged(struct contract *c, struct held *held);

static inline struct held *held_newest(const struct contract *c, enum held_key by, uint64_t key)
{
    return index_newest(&c->held[by], key);
}

static inline struct held *held_older(const struct held *held, enum held_key by)
{
    return index_older(&held->links[by]);
}

static inline void held_file(struct contract *c, struct held *held, enum held_key by, uint64_t key)
{
    index_add(&c->held[by], &held->links[by], key, held);
}

static inline struct subject held_subject(struct contract *c, const struct held *held)
{
    return (struct subject){plan_of(c, held->body.object.type), held->body.object.address,
                            held->body.bytes, &held->state.facts, NULL};
}

static inline uint64_t fact_of(const struct held *held, enum fact fact)
{
    return held->state.facts.values[fact];
}

static inline uint64_t job_of(const struct held *held)
{
    return held->state.facts.job;
}

static inline struct place place_of(struct contract *c, const struct held *held,
                                    enum abi_field_id id)
{
    return place_at(c, held->body.object, id, job_of(held));
}

/* init-data.c */
void check_graph(struct contract *c, struct abi_object start);
void init_data_note(struct contract *c);
void init_data_review(struct contract *c);

/* publication.c */
#define AFTER_PRODUCER "after its producer cursor was written, which must come last"
void channels_open(struct contract *c);
void channels_clear(struct contract *c);
void channels_note_write(struct contract *c, uint64_t address);
void channels_serve_entry(struct contract *c, const struct channel *channel,
                          struct abi_object entry);
/* The record of the item that the firmware has just fetched, or NULL. */
struct held *channels_take_item(struct contract *c, const struct item *item);
void channels_review(struct contract *c);

/* slots.c. What a channel slot announces. */
struct announcement {
    struct abi_object record;
    struct abi_object index_block;
    const struct lane *lane; /* NULL if the firmware does not know it */
    bool is_first;
    uint64_t ring;
    uint32_t length;
    uint32_t start;
    uint32_t end;
};

/* False if the slot leads to no usable lane. */
bool announcement_read(struct contract *c, const struct subject *slot, struct announcement *news);
uint32_t announcement_distance(const struct contract *c, const struct announcement *news,
                               uint32_t from, uint32_t to);
bool announcement_is_covered(struct contract *c, const struct announcement *news);
void check_slot(struct contract *c, const struct channel_watch *watch, const struct subject *slot);
void check_control_record(struct contract *c, const struct subject *record, bool was_noted);

/* lanes.c */
void lane_watch_free(gpointer watch);
void lane_watch_start(struct contract *c, const struct lane *lane);
void lane_watch_stop(struct contract *c, const struct lane *lane);
void lane_check_ownership(struct contract *c, const struct lane *lane);
void lane_check_depth(struct contract *c, const struct held *work);
void lanes_check_release(struct contract *c, struct abi_object context);

static inline struct lane_watch *lane_newest(const struct contract *c, enum lane_key by,
                                             uint64_t key)
{
    return index_newest(&c->lanes[by], key);
}

static inline struct lane_watch *watch_of(const struct contract *c, const struct lane *lane)
{
    return lane_newest(c, BY_LANE, (uintptr_t)lane);
}

/* works.c */
void check_item(struct contract *c, struct held *held, const struct item *item);

/* registers.c. `values` has room for REGISTER_ROWS; false if the list is not fit to be checked. */
enum {
    REGISTER_ROWS = 128
};
struct register_values {
    struct subject subject;
    uint64_t values[REGISTER_ROWS];
    uint8_t entries[REGISTER_ROWS];
};
bool registers_read(struct contract *c, const struct subject *work, struct register_values *list);

/* NULL at the end, and at an operation that is unknown or cut short. */
static inline const struct opcode *operation_at(struct contract *c, const struct snapshot *sequence,
                                                size_t offset)
{
    if (offset + sizeof(uint32_t) > sequence->size) {
        return NULL;
    }
    const struct opcode *opcode =
        opcode_recall(&c->operations, &c->fw->chip->operations,
                      (uint32_t)load_le(sequence->bytes + offset, sizeof(uint32_t)));

    return opcode && offset + c->fw->structs[opcode->type].size <= sequence->size ? opcode : NULL;
}

/* microsequence.c */
void check_microsequence(struct contract *c, struct held *work);

/* stamps.c */
void check_stamps(struct contract *c, struct held *work);
void check_notifier(struct contract *c, struct held *work);
void check_event(struct contract *c, struct held *work);
void notifier_note_done(struct contract *c, const struct held *work);
void notifiers_review(struct contract *c);

/* waits.c */
void check_wait(struct contract *c, const struct held *work, const struct subject *wait);
void waits_review(struct contract *c);

/* pools.c. `work` is NULL for a pool that a control record names. */
void check_pool(struct contract *c, uint64_t address, const struct facts *facts, struct held *work);
void check_scratch(struct contract *c, struct held *work);

/* renders.c */
/* The number of the render that a tiler Work belongs to, or 0. */
uint64_t render_job(struct contract *c, const struct held *tiler);
void render_prepare(struct contract *c, struct held *work);
void check_render(struct contract *c, struct held *work);

/* heaps.c */
void check_heap_item(struct contract *c, const struct held *item);
void check_heap_of(struct contract *c, const struct held *tiler);
void heap_note_reply(struct contract *c, const struct subject *reply);
void heap_check_reply(struct contract *c, const struct subject *reply, bool was_noted);
void heap_review(struct contract *c);

#endif
