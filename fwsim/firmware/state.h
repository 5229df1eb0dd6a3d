/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The firmware's state, and what its parts ask of each other. */
#ifndef FWSIM_FIRMWARE_STATE_H
#define FWSIM_FIRMWARE_STATE_H

#include <inttypes.h>

#include "abi/rtkit.h"
#include "firmware/firmware.h"
#include "soc/mmu.h"

#define CLASS_COUNT 4
#define WORK_CHANNEL_COUNT (CLASS_COUNT * ENGINE_COUNT)
#define EVENT_NUMBER_COUNT 128
#define HEAP_SLOT_COUNT 64

/* The tiler's offsets have 32 bits. */
#define TILER_WINDOW_SIZE BIT(32)

/* All that a channel slot holds of a cursor that runs free. */
#define SLOT_CURSOR BITS(15, 0)
#define RING_NEVER_WRAPS UINT32_MAX /* as a lane's ring length */

/* No driver takes this long to complete a publication, a reply or an invalidation. */
#define HOST_PATIENCE_NS MILLISECONDS(1000)

/* A reply, the crash buffer, the power report and a wake-up can all follow one message. */
#define ROOM_FOR_REPLIES 5

enum firmware_life {
    FIRMWARE_COLD,
    FIRMWARE_RUNNING,
    FIRMWARE_DEAD, /* shut down or crashed; only a power cycle brings it back */
};

enum firmware_timer {
    TIMER_START,
    TIMER_MESSAGES,
    TIMER_POWER_ON,
    TIMER_INIT,
    TIMER_COMPLETION,
    TIMER_EVENTS,
    TIMER_HELD_RENDER,
    TIMER_COUNT,
};

/* The address of the one object of each type that is known, or 0. */
struct object_set {
    uint64_t addresses[ABI_TYPE_COUNT];
};

struct rtkit {
    unsigned next_map_group;
    bool maps_sent;
    bool powered_on;
    uint32_t started_endpoints[8];
    uint64_t crash_buffer;
};

/* A ring that the host fills. */
struct channel {
    struct abi_object read_cursor;
    struct abi_object done_cursor;
    struct abi_object write_cursor;
    struct abi_object ring;
    uint32_t position;
};

struct lane {
    uint64_t record;
    struct abi_object index_block;
    uint64_t ring;
    uint64_t sched_context;
    uint32_t ring_length;
    uint32_t fetch_position;
    unsigned priority_class;
    unsigned unretired_works;
    unsigned unretired_barriers; /* waits of strength 1, which last as long as their Works */
    unsigned new_barriers;       /* since its newest Work */
    struct item *newest_work;    /* until it is complete */
    GQueue items;                /* struct item: fetched and not yet started */
    bool running;
    bool stalled;
    bool forgotten;            /* no longer in firmware.lanes; it goes with its last Work */
    GList link;                /* in firmware.waiting while it has items and runs none */
    uint64_t awaited_stamp;    /* of the last wait that it passed for its next Work */
    const char *held_by_fault; /* it starts no Work */
};

/* A tiler heap. One render uses it at a time, but for an early tiler Work. */
struct heap {
    struct abi_object descriptor;
    uint32_t blocks;
    uint32_t checked_blocks; /* seen to be mapped */
    uint32_t request_number;
    bool in_use;
    bool refused; /* to the render that is using it */
};

enum heap_question {
    HEAP_ASKED_NOTHING,
    HEAP_ASKED_TO_GROW,
    HEAP_REPORTED_LIMIT,
};

/* A field of an event or of a reply. */
struct field_value {
    enum abi_field_id id;
    uint64_t value;
};

enum {
    GROWTH_FIELDS = 5,
    EVENT_FIELDS = 5, /* at the most */
};

/* What a fault makes a tiler Work say, whatever room its heap has. */
struct feigned_shortage {
    uint64_t requests; /* for growth */
    bool to_the_limit; /* it asks until it is refused, and then reports the limit */
    bool at_the_limit;
};

/* In their usual order. */
enum completion_step {
    STEP_TIMESTAMPS,
    STEP_COUNT_FINISHED,
    STEP_HOST_STAMP,
    STEP_DONE_INDEX,
    STEP_UNLINK,
    STEP_ANNOUNCE,
    COMPLETION_STEP_COUNT,
};

/* An entry of a lane's ring, from its fetch until it is passed or, for a Work, complete. */
struct item {
    struct abi_object object;
    const struct opcode *opcode;
    struct lane *lane;
    GList link;       /* in its lane, and then in firmware.completing */
    GList held_link;  /* in firmware.items */
    uint64_t context; /* that a Work named when it was fetched */
    uint32_t next_position;
    unsigned barriers;     /* in front of a Work */
    uint64_t number;       /* of a Work's job; a tiler Work learns it from its fragment Work */
    struct job *job;       /* from its start op; a fragment Work gets it from its tiler Work */
    struct heap *heap;     /* held by a render's Work, in the same way */
    struct item *fragment; /* a running tiler Work's */
    bool claimed;          /* a fragment Work whose tiler Work is running */
    bool early;            /* a tiler Work that overlaps the Work on the fragment engine */
    uint64_t not_before_ns;

    const char *held_by_fault; /* as "the injected fault hang@job=3"; or NULL */
    struct job_meddling meddling;
    struct feigned_shortage shortage;

    struct abi_object notifier;
    struct abi_object user_times; /* its address is 0 if there are none */
    uint64_t lane_stamp;
    uint32_t stamp_value;
    uint64_t start_ns;
    uint64_t end_ns;
    /* A fault's delays; once it has ended, when each step is due; FWSIM_NEVER after the step. */
    uint64_t step_ns[COMPLETION_STEP_COUNT];
    uint32_t finished; /* its notifier's count */
    bool announces;
    enum job_source source;
};

struct engine_state {
    struct firmware *fw;
    struct item *work;
    uint64_t next_operation;
    uint64_t sequence_end;
    uint64_t begin_ns;
    bool started;
    bool job_deferred; /* until its Work is no longer early */
    bool parked;       /* until engine_resume() */
    struct timer timer;
};

struct events {
    GQueue held;                             /* struct held_event, while the ring is full */
    uint32_t fired[EVENT_NUMBER_COUNT / 32]; /* event numbers not yet posted */
    bool completion_pending;
};

/* One instance. Only the primary has work channels, a watcher and recorded boot writes. */
struct firmware {
    struct core *core;
    struct soc *soc;
    const struct chip *chip;
    const struct abi_struct *structs; /* the chip's */
    struct tlb *tlb;
    enum instance instance;
    unsigned space;
    struct firmware *secondary; /* of a primary, if the chip has one */
    struct mailbox *mailbox;
    struct job_runner *jobs;
    const GArray *boot_writes;
    struct timer timers[TIMER_COUNT];
    struct firmware_watcher watcher;
    struct firmware_saboteur saboteur;

    enum firmware_life life;
    struct rtkit rtkit;
    struct object_set boot_objects;
    bool ready;
    bool opened;
    bool halted;               /* after a GPU fault; no way to resume is known */
    const char *held_by_fault; /* why it has stopped or halted, or reads no messages */
    bool sabotaged;            /* by a fault after which a driver may give up */
    bool hard_faults;
    struct fwsim_range timestamp_window;

    struct channel work_channels[WORK_CHANNEL_COUNT];
    struct channel control_channel;
    GHashTable *lanes; /* by the address of their record */
    GHashTable *forgotten_lanes;
    GQueue waiting;
    GQueue items; /* all that it holds, wherever they are */
    unsigned contexts_bound;
    struct engine_state engines[ENGINE_COUNT];
    struct opcode_memo operations;
    struct heap heaps[HEAP_SLOT_COUNT];
    enum heap_question heap_question;
    struct item *asker; /* the tiler Work, running or not, that waits for the answer */
    struct field_value growth_request[GROWTH_FIELDS];
    uint64_t halt_count_offset;
    uint64_t last_render_stamp; /* the address of its fragment lane's */
    uint64_t last_render_end_ns;
    GQueue completing; /* struct item */
    struct events events;

    const struct abi_field *fields[ABI_TYPE_COUNT][F_COUNT]; /* those of `structs` that it uses */
};

static inline bool item_is_work(const struct item *item)
{
    return item->opcode->action == ACTION_RUN_WORK;
}

static inline void items_push(GQueue *items, struct item *item)
{
    item->link = (GList){.data = item};
    g_queue_push_tail_link(items, &item->link);
}

/* The first, or NULL. */
static inline struct item *items_peek(const GQueue *items)
{
    return items->head ? items->head->data : NULL;
}

static inline struct item *items_pop(GQueue *items)
{
    return g_queue_pop_head_link(items)->data;
}

static inline bool fw_is_running(const struct firmware *fw)
{
    return fw->life == FIRMWARE_RUNNING;
}

static inline struct abi_object fw_boot_object(const struct firmware *fw, enum abi_type type)
{
    return (struct abi_object){type, fw->boot_objects.addresses[type]};
}

/* Whether this chip has the field, among those that the model uses. */
static inline bool fw_has(const struct firmware *fw, enum abi_type type, enum abi_field_id field)
{
    return fw->fields[type][field] != NULL;
}

static inline const struct abi_field *fw_field(const struct firmware *fw, enum abi_type type,
                                               enum abi_field_id field)
{
    g_assert(fw_has(fw, type, field));
    return fw->fields[type][field];
}

static inline struct abi_object fw_root(const struct firmware *fw)
{
    return fw_boot_object(fw, fw->chip->instances[fw->instance].root);
}

static inline void fw_show(const struct firmware *fw, struct moment moment)
{
    if (fw->watcher.moment) {
        fw->watcher.moment(fw->watcher.opaque, &moment);
    }
}

static inline void fw_show_item(const struct firmware *fw, enum moment_kind kind,
                                const struct item *item)
{
    fw_show(fw, (struct moment){kind, item->object, .lane = item->lane, .item = item});
}

/* True if a fault prevents what the cue announces. A fault may also stop the firmware. */
static inline bool fw_cue(const struct firmware *fw, struct cue cue)
{
    return fw->saboteur.prevents && fw->saboteur.prevents(fw->saboteur.opaque, &cue);
}

/* Those fetched so far, which is also the newest one's number. */
static inline uint64_t fw_job_count(const struct firmware *fw)
{
    const struct fwsim_stats *stats = &fw->core->stats;
    return stats->jobs_replayed + stats->jobs_executed + stats->jobs_retired +
           stats->jobs_unfinished;
}

/* A function that takes `void *` is a timer's handler. */

/* firmware.c. A dead firmware's timers stay off. */
void fw_arm(struct firmware *fw, struct timer *timer, uint64_t delay_ns);
/* For a step of the boot, which the seed may speed up or slow down. */
void fw_arm_boot(struct firmware *fw, enum firmware_timer timer, uint64_t usual_ns);
void fw_stop(struct firmware *fw);
void fw_look_at_mailbox(void *opaque);

/* memory.c. A refused access crashes the firmware; after that, reads give 0 and writes are lost. */
uint64_t fw_get(struct firmware *fw, struct abi_object object, enum abi_field_id field);
void fw_set(struct firmware *fw, struct abi_object object, enum abi_field_id field, uint64_t value);
/* The first `size` bytes of a field. */
void fw_get_bytes(struct firmware *fw, struct abi_object object, enum abi_field_id field,
                  uint8_t *bytes, size_t size);
void fw_clear(struct firmware *fw, struct abi_object object);
/* What a pointer field names. Unless it is optional and null, all of that must be readable. */
struct abi_object fw_follow(struct firmware *fw, struct abi_object object, enum abi_field_id field);
struct abi_object fw_element(const struct firmware *fw, struct abi_object object,
                             enum abi_field_id field, unsigned index);
unsigned fw_element_count(const struct firmware *fw, struct abi_object object,
                          enum abi_field_id field);
/* "structure.field", to be freed. */
char *fw_field_name(const struct firmware *fw, enum abi_type type, enum abi_field_id field);
/* These never crash it. The first gives 0 for what is absent or unreadable, and outlives it. */
uint64_t fw_peek(struct firmware *fw, struct abi_object object, enum abi_field_id field);
/* Neither is an access: the TLB learns nothing. False unless every byte can be read. */
bool fw_peek_bytes(struct firmware *fw, uint64_t address, void *bytes, size_t size);
enum mmu_result fw_try_write(struct firmware *fw, uint64_t address, const void *bytes, size_t size);
void fw_write_physical(struct firmware *fw, uint64_t address, const void *bytes, size_t size);

/* crash.c */
void fw_crash(struct firmware *fw, const char *format, ...) G_GNUC_PRINTF(2, 3);
void fw_data_abort(struct firmware *fw, uint64_t address, const char *text);
/* Breaks no rule. An `address` other than 0 makes it a data abort. */
void fw_crash_blamelessly(struct firmware *fw, const char *text, uint64_t address);

/* rtkit.c */
void rtkit_start(void *opaque);
void rtkit_report_power_on(void *opaque);
void rtkit_handle(struct firmware *fw, struct message message);
bool rtkit_endpoint_is_started(const struct firmware *fw, uint8_t endpoint);
void rtkit_announce_crash_buffer(struct firmware *fw);

/* boot.c */
void boot_build_page_tables(struct firmware *fw);
void boot_take_init_message(struct firmware *fw, uint64_t word);
void boot_read_init_data(void *opaque);
void boot_read_settings(struct firmware *fw);
void boot_step(struct firmware *fw, enum anchor step);

/* channel.c */
void channel_init(struct firmware *fw, struct channel *channel, struct abi_object description);
void channel_move_cursors(struct firmware *fw, const struct channel *channel);
/* Hands each new entry to `take`, then moves both of the firmware's cursors past it. */
void channel_serve(struct firmware *fw, struct channel *channel,
                   void (*take)(struct firmware *fw, const struct channel *channel,
                                struct abi_object entry));

/* doorbell.c. False if the message is no doorbell, or names nothing. */
bool doorbell_take(struct firmware *fw, struct message message);

/* control.c */
void control_serve(struct firmware *fw);

/* lane.c */
void lanes_init(struct firmware *fw);
void lanes_clear(struct firmware *fw);
void lanes_serve_channel(struct firmware *fw, unsigned priority_class, enum engine engine);
void lanes_forget_context(struct firmware *fw, uint64_t sched_context);
/* Puts the lane in firmware.waiting or takes it out, and frees it once it is forgotten and idle. */
void lane_update(struct firmware *fw, struct lane *lane);
void lane_set_done(struct firmware *fw, const struct lane *lane, uint32_t position);
void item_free(struct firmware *fw, struct item *item);
void item_destroy(struct item *item);
void items_destroy(GQueue *items);

/* scheduler.c */
void schedule(struct firmware *fw);
void scheduler_report_held_renders(void *opaque);

/* engine.c */
void engine_begin(struct engine_state *engine, struct item *work);
void engine_continue(void *opaque);
void engine_resume(struct engine_state *engine);
void engine_halt_on_fault(struct firmware *fw, uint64_t context, uint64_t address);

/* parameters.c. False if the GPU faulted or the firmware crashed. */
bool parameters_read(struct firmware *fw, const struct item *work, struct live_job *live);

/* heap.c. All but the first four are about the Work on the tiler. */
/* If not, how a heap grows is unknown, and all renders share the largest that can be: slot 0. */
bool heaps_are_modelled(const struct firmware *fw);
void heap_bind(struct firmware *fw, struct abi_object item);
/* NULL unless the heap that a tiler Work names has been bound, where the chip binds heaps. */
struct heap *heap_find(struct firmware *fw, struct abi_object work);
/* For a tiler Work that has not started, and now waits for the reply. False if it cannot ask. */
bool heap_ask_early(struct firmware *fw, struct item *work);
bool heap_attach(struct firmware *fw);
/* True if a feigned shortage makes it wait for the host. */
bool heap_feign_shortage(struct firmware *fw);
/* True if tiling can go on at once, and false if it waits for the host or for good. */
bool heap_make_room(struct firmware *fw);
void heap_take_growth_reply(struct firmware *fw, struct abi_object reply);
void heap_take_limit_reply(struct firmware *fw, struct abi_object reply);

/* completion.c */
void completion_queue(struct firmware *fw, struct item *work);
void completion_run(void *opaque);
bool completion_owes_timestamps(const struct firmware *fw, uint64_t lane_stamp, uint32_t value);

/* events.c */
void events_note_finished(struct firmware *fw, uint32_t event_number);
/* It does not wake the host. */
void events_post_completion(struct firmware *fw);
void events_post(struct firmware *fw, enum abi_type type, uint32_t code,
                 const struct field_value *fields, size_t count);
void events_flush(void *fw);
void events_wake_host(struct firmware *fw);

/* unexplained.c. `work` is NULL for a boot step. */
void unexplained_apply(struct firmware *fw, const GArray *writes, enum anchor anchor,
                       const struct item *work);

/* Stamps wrap, and zero is an ordinary value. */
static inline bool stamp_reached(uint32_t stamp, uint32_t target)
{
    return (int32_t)(stamp - target) >= 0;
}

#endif
