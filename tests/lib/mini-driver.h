/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The least driver that firmware accepts, for tests of the model. It boots as the second public M4
 * driver does: every object apart, tables first, its control opcodes, cursors in DRAM.
 */
#ifndef TESTS_MINI_DRIVER_H
#define TESTS_MINI_DRIVER_H

#include "lib/firmware-layout.h"
#include "lib/machine.h"

#define MINI_SLOTS 160 /* Work slots of a lane, reused in turn */
#define MINI_POOL_PAGE_LIST UINT64_C(0x7000800000)

struct mini_channel {
    uint64_t read_cursor;
    uint64_t done_cursor;
    uint64_t write_cursor;
    uint64_t ring;
};

struct mini_driver {
    struct machine *machine;
    GRand *random; /* scatters the objects */
    uint64_t next_address;
    uint64_t next_alias;
    uint64_t next_scratch;
    uint64_t root;
    uint64_t main_config;
    uint64_t hardware_data;
    uint64_t region_c;
    uint64_t status_a;
    uint64_t status_b;
    uint64_t event_cursors;
    uint64_t event_ring;
    uint64_t pool;
    uint64_t crash_buffer;
    struct mini_channel channels[CHANNEL_COUNT];
    GPtrArray *lanes;
};

struct mini_lane {
    struct mini_driver *driver;
    enum test_engine engine;
    unsigned priority_class;
    unsigned context;
    uint8_t event;
    bool announced;
    uint64_t record;
    uint64_t index_block;
    uint64_t ring;
    uint64_t sched_context;
    uint64_t stamp;
    uint64_t shared_page; /* uncached: each slot's host stamp and timestamp pair */
    uint64_t spare;       /* for the firmware's state that the model does not keep */
    uint64_t scratch;     /* a compute lane's, as a GPU address */
    uint32_t stamp_value; /* of its newest Work */
    uint32_t write_index;
    unsigned works;
    uint64_t slots[MINI_SLOTS];
    uint64_t aliases[MINI_SLOTS];
};

/* Firmware addresses of a Work's parts, and what marks its end. */
struct mini_work {
    struct mini_lane *lane;
    uint64_t address;
    uint64_t alias;
    uint64_t microsequence;
    uint64_t notifier;
    uint64_t target;
    uint64_t host_stamp;
    uint64_t user_times;
    uint64_t internal_times;
    uint64_t scratch;
    uint32_t stamp_value;
    uint32_t next_index;
};

/* The reference's bytes for the objects, where a test has them. */
struct mini_images {
    const uint8_t *root;
    const uint8_t *bundle;
    const uint8_t *region_c;
};

/* Builds the init data, with the coprocessor still stopped. `images` may be NULL. */
struct mini_driver *mini_prepare(struct machine *machine, guint32 seed,
                                 const struct mini_images *images);
void mini_start_rtkit(struct mini_driver *driver);
void mini_send_init(struct mini_driver *driver);
void mini_open(struct mini_driver *driver);
/* All four, on a new machine. `config` may be NULL. */
struct mini_driver *mini_boot(const struct fwsim_config *config, guint32 seed);
/* Frees the machine too. */
void mini_free(struct mini_driver *driver);

uint64_t mini_allocate(struct mini_driver *driver, uint64_t size, uint64_t flags);
/* GPU memory inside the tiler's window. */
uint64_t mini_allocate_scratch(struct mini_driver *driver, unsigned context, uint64_t size);
/* Appends a record and rings. */
void mini_control(struct mini_driver *driver, const void *record, size_t size);
void mini_release(struct mini_lane *lane);
/* As a driver sets a queue block up anew. */
void mini_start_afresh(struct mini_lane *lane);

struct mini_lane *mini_lane(struct mini_driver *driver, enum test_engine engine,
                            unsigned priority_class, unsigned context);
void mini_add_item(struct mini_lane *lane, uint64_t address);
void mini_add_wait(struct mini_lane *lane, uint64_t stamp, uint32_t value, uint32_t strength);
/* `stream` and `stream_end` are for a compute lane. */
struct mini_work mini_add_work(struct mini_lane *lane, uint64_t stream, uint64_t stream_end);
/* Sets the register where the list has it, and otherwise appends it. */
void mini_add_register(const struct mini_work *work, uint32_t number, uint64_t value);
/* Makes every copy in the Work and its operations agree again, after a field has been changed. */
void mini_complete(const struct mini_work *work);
/* A compute Work, for a stream that is in memory already. */
struct mini_work mini_add_stream(struct mini_lane *lane, uint64_t stream);
/* A Work whose stream only ends. */
struct mini_work mini_add_empty_work(struct mini_lane *lane);
void mini_fill_slot(struct mini_lane *lane);
void mini_ring(struct mini_lane *lane);
/* The last two together. */
void mini_publish(struct mini_lane *lane);

/* The five conditions that apply to a Work. */
bool mini_is_retired(const struct mini_work *work);
/* Takes wake-ups, and only those, until the Work has retired. */
void mini_await(const struct mini_work *work);

/* Both add an empty Work and publish it. The second awaits it too. */
struct mini_work mini_submit(struct mini_lane *lane);
struct mini_work mini_run(struct mini_lane *lane);

#endif
