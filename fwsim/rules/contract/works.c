/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What is checked when the firmware fetches an item, and in which order. */
#include "rules/contract/contract.h"

static void check_samplers(struct contract *c, const struct subject *work)
{
    const uint64_t count = value_of(work, F_SAMPLER_COUNT);
    check_equal(c, RULE_SAMPLER_LIMIT, work, F_SAMPLER_LIMIT, count ? count + 1 : 0,
                "one more than the sampler count, or 0 with no samplers");
}

static void check_placement(struct contract *c, struct held *work)
{
    const struct held *same = held_newest(c, BY_ADDRESS, work->body.object.address);
    const enum engine engine = (size_t)(c->serving - c->channels) % ENGINE_COUNT;

    if (same && same->state.has_ended) {
        core_report(c->core, RULE_WORK_REUSED_EARLY, place_of(c, work, F_NONE),
                    "is published after the lane stamp of job %" PRIu64
                    ", which has this memory until it retires",
                    job_of(same));
    } else if (same) {
        core_report(c->core, RULE_WORK_PUBLISHED_TWICE, place_of(c, work, F_NONE),
                    "is still the Work of job %" PRIu64 "; the ring entry must name a new one",
                    job_of(same));
    }
    if (work->state.opcode->engine != engine) {
        core_report(c->core, RULE_WRONG_ENGINE, place_of(c, work, F_TYPE),
                    "makes a %s Work, but its channel is for the %s engine",
                    engine_name(work->state.opcode->engine), engine_name(engine));
    }
}

/* The waits and the heap item in front of a Work repeat some of it. */
static void check_earlier_items(struct contract *c, struct held *work)
{
    struct lane_watch *lane = work->state.lane;

    work->state.earlier_count = lane->earlier_count;
    lane->earlier_count = 0;
    for (unsigned i = 0; i < work->state.earlier_count; i++) {
        const struct abi_object object = work->state.earlier[i] = lane->earlier[i];
        struct held *held = held_newest(c, BY_ADDRESS, object.address);
        struct small_subject item;

        if (held && !held->state.has_work) {
            held->state.has_work = true;
            held->state.facts.job = job_of(work);
        }
        if (!look_at(c, object, &work->state.facts, &item)) {
            continue;
        }
        if (object.type == ABI_WAIT_ITEM) {
            check_wait(c, work, &item.subject);
        } else {
            check_copies(c, &item.subject);
        }
    }
}

static void check_own_fields(struct contract *c, struct held *work)
{
    struct facts *facts = &work->state.facts;
    const struct subject subject = held_subject(c, work);
    struct register_values registers;

    check_context(c, &subject, facts);
    if (registers_read(c, &subject, &registers)) {
        facts->registers = registers.subject.bytes;
        learn_from(&registers.subject, facts);
    }
    if (work->state.opcode->engine != ENGINE_COMPUTE) {
        render_prepare(c, work);
    }
    check_structure(c, &subject);
    if (facts->registers) {
        check_structure(c, &registers.subject);
    }
    facts->registers = NULL;
    check_samplers(c, &subject);
}

static void check_work(struct contract *c, struct held *work, const struct item *item)
{
    struct facts *facts = &work->state.facts;
    const struct subject subject = held_subject(c, work);
    const struct abi_field *list = subject.plan->by_id[F_REGISTER_LIST];
    const bool is_render = item->opcode->engine != ENGINE_COMPUTE;

    work->state.has_work = true;
    learn_from(&subject, facts);
    learn(facts, FACT_WORK, subject.address);
    learn(facts, FACT_QUEUE_RECORD, item->lane->record);
    learn(facts, FACT_REGISTER_LIST, subject.address + (list ? list->offset : 0));
    facts->job = item->opcode->engine == ENGINE_TILER ? render_job(c, work) : item->number;

    check_placement(c, work);
    check_own_fields(c, work);
    check_microsequence(c, work);
    if (subject.plan->by_id[F_LANE_STAMP]) {
        check_earlier_items(c, work);
        check_stamps(c, work);
        check_notifier(c, work);
        check_event(c, work);
    }
    if (knows(facts, FACT_POOL)) {
        check_pool(c, fact_of(work, FACT_POOL), facts, work);
    }
    check_scratch(c, work);
    if (is_render) {
        check_render(c, work);
    }
    lane_check_depth(c, work);
    work->state.lane->job = facts->job;
}

void check_item(struct contract *c, struct held *held, const struct item *item)
{
    struct lane_watch *lane = watch_of(c, item->lane);
    const enum action action = item->opcode->action;

    held->state.lane = lane;
    held->state.fetched_ns = c->core->now_ns;
    if (held->body.size == 0) {
        const struct fwsim_range range = {item->object.address,
                                          plan_of(c, item->object.type)->size};
        check_firmware_range(c, place_of_object(item->object, 0), range, MMU_READ);
    } else if (action == ACTION_RUN_WORK) {
        check_work(c, held, item);
    } else if (action == ACTION_BIND_HEAP) {
        check_heap_item(c, held);
    } else if (action != ACTION_WAIT_FOR_STAMP) {
        const struct subject subject = held_subject(c, held);
        check_structure(c, &subject);
    }
    if ((action == ACTION_WAIT_FOR_STAMP || action == ACTION_BIND_HEAP) &&
        lane->earlier_count < ITEMS_BEFORE_WORK) {
        lane->earlier[lane->earlier_count++] = item->object;
    }
    held_file(c, held, BY_ITEM, (uintptr_t)item);
    held_file(c, held, BY_ADDRESS, item->object.address);
}
