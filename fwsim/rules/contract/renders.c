/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A render's two Works: their scene, what they must agree on, and what a partial render needs. */
#include "rules/contract/contract.h"

/* Only a broken driver has more than two Works on one scene. */
#define SCENE_WORKS_SEARCHED 256

/* The oldest Work of the scene that is of the other engine and has no partner yet, or NULL. */
static struct held *find_partner(const struct contract *c, const struct held *work)
{
    struct held *other = held_newest(c, BY_SCENE, fact_of(work, FACT_SCENE));
    struct held *partner = NULL;

    for (int i = 0; other && i < SCENE_WORKS_SEARCHED; i++, other = held_older(other, BY_SCENE)) {
        if (!other->state.is_paired && other->state.opcode != work->state.opcode) {
            partner = other;
        }
    }
    return partner;
}

uint64_t render_job(struct contract *c, const struct held *tiler)
{
    const struct held *fragment = find_partner(c, tiler);
    return fragment ? job_of(fragment) : 0;
}

void render_prepare(struct contract *c, struct held *work)
{
    struct facts *facts = &work->state.facts;
    const struct abi_object heap = {ABI_HEAP, fact_of(work, FACT_HEAP)};
    struct small_subject small;

    if (look_at(c, (struct abi_object){ABI_SCENE, fact_of(work, FACT_SCENE)}, facts, &small)) {
        learn_from(&small.subject, facts);
        if (work->state.opcode->engine == ENGINE_FRAGMENT) {
            check_structure(c, &small.subject);
        }
    }
    if (!knows(facts, FACT_HEAP_SLOT) && knows(facts, FACT_HEAP) &&
        look_at(c, heap, facts, &small)) {
        learn(facts, FACT_HEAP_SLOT, value_of(&small.subject, F_HEAP_SLOT));
    }
}

static void check_program(struct contract *c, const struct subject *work, enum abi_field_id id,
                          const char *purpose)
{
    const struct abi_field *field = work->plan->by_id[id];
    if (!field || field->kind != ABI_GPU_POINTER || !work->facts->has_address_space) {
        return;
    }
    const uint64_t address = abi_load(field, work->bytes, 0) & ~field->tag_bits;
    const unsigned space = (unsigned)work->facts->values[FACT_CONTEXT];
    const bool is_absent = address == 0 || address == c->fw->chip->shader_base;

    /* With nothing to load at first, there may be nothing to reload. */
    if (is_absent && (!field->may_be_null || value_of(work, F_BACKGROUND))) {
        core_report(c->core, RULE_PARTIAL_PROGRAM, place_in(work, field),
                    "is 0x%" PRIx64 ", but a full heap needs a program to %s", address, purpose);
    } else if (!is_absent && !(sight_page(&c->sight, space, address)->offers & MMU_READ)) {
        core_report(c->core, RULE_PARTIAL_PROGRAM, place_in(work, field),
                    "0x%" PRIx64 " is %s in context %u, but a full heap needs it to %s", address,
                    sight_lack_text(&c->sight, space, address, MMU_READ), space, purpose);
    }
}

/* Two records can name one buffer, so that is what counts. */
static void check_scene_is_its_own(struct contract *c, struct held *fragment)
{
    const uint64_t buffer = fact_of(fragment, FACT_SCENE_BUFFER);
    const uint64_t key = fact_of(fragment, FACT_HEAP) ^ (buffer << 32);
    const struct held *other = held_newest(c, BY_SCENE_BUFFER, key);

    if (other) {
        core_report(c->core, RULE_SCENE_SHARED, place_of(c, fragment, F_SCENE),
                    "has its buffer at 0x%" PRIx64 ", which job %" PRIu64
                    " holds until it retires; each render needs its own",
                    buffer, job_of(other));
    }
    held_file(c, fragment, BY_SCENE_BUFFER, key);
}

static void check_agreement(struct contract *c, const struct held *tiler,
                            const struct held *fragment)
{
    static const enum fact shared[] = {FACT_CONTEXT,     FACT_NOTIFIER,   FACT_HEAP,
                                       FACT_POOL,        FACT_SCRATCH,    FACT_HEAP_STATE,
                                       FACT_LAYER_STATE, FACT_UTILE_MODE, FACT_LAST_TILE};

    for (size_t i = 0; i < G_N_ELEMENTS(shared); i++) {
        const enum fact fact = shared[i];
        if (knows(&tiler->state.facts, fact) && knows(&fragment->state.facts, fact) &&
            fact_of(tiler, fact) != fact_of(fragment, fact)) {
            const struct plan *registers = plan_of(c, tiler->body.object.type)->registers;
            struct place place = place_of(c, tiler, fact_field(fact));
            if (!place.field && registers) {
                place.field = registers->by_id[fact_field(fact)];
                place.address = fact_of(tiler, FACT_REGISTER_LIST);
            }
            core_report(
                c->core, RULE_RENDER_MISMATCH, place,
                "gives 0x%" PRIx64 ", not the 0x%" PRIx64 " of the fragment Work at 0x%" PRIx64,
                fact_of(tiler, fact), fact_of(fragment, fact), fragment->body.object.address);
        }
    }
}

static void check_stage_barrier(struct contract *c, const struct held *tiler,
                                const struct held *fragment)
{
    for (unsigned i = 0; i < fragment->state.earlier_count; i++) {
        struct small_subject wait;
        if (fragment->state.earlier[i].type == ABI_WAIT_ITEM &&
            look_at(c, fragment->state.earlier[i], &fragment->state.facts, &wait) &&
            value_of(&wait.subject, F_LANE_STAMP) == fact_of(tiler, FACT_LANE_STAMP) &&
            value_of(&wait.subject, F_STAMP_VALUE) == fact_of(tiler, FACT_STAMP_VALUE)) {
            check_equal(c, RULE_STAGE_BARRIER_STRENGTH, &wait.subject, F_STRENGTH, 0,
                        "a partial render must get past this wait");
            check_equal(c, RULE_FOREIGN_EVENT, &wait.subject, F_EVENT_NUMBER,
                        fact_of(tiler, FACT_EVENT_NUMBER), "the event number of the tiler Work");
        }
    }
}

static void check_pair(struct contract *c, struct held *tiler, struct held *fragment)
{
    const struct subject subject = held_subject(c, tiler);

    tiler->state.is_paired = fragment->state.is_paired = true;
    tiler->state.facts.job = job_of(fragment);
    check_agreement(c, tiler, fragment);
    check_stage_barrier(c, tiler, fragment);
    check_equal(c, RULE_PARTIAL_RENDER_LINK, &subject, F_FRAGMENT_EVENT,
                fact_of(fragment, FACT_EVENT_NUMBER), "the event number of its fragment Work");
    check_equal(c, RULE_PARTIAL_RENDER_LINK, &subject, F_FRAGMENT_STAMP,
                fact_of(fragment, FACT_STAMP_VALUE), "the stamp value of its fragment Work");
}

void check_render(struct contract *c, struct held *work)
{
    const struct subject subject = held_subject(c, work);
    const bool is_tiler = work->state.opcode->engine == ENGINE_TILER;
    struct held *partner = find_partner(c, work);

    if (work->state.precedes_its_fragment) {
        core_report(c->core, RULE_TILER_BEFORE_FRAGMENT, place_of(c, work, F_NONE),
                    "was published before its fragment Work; the fragment channel's producer "
                    "cursor must move first");
    }
    if (partner) {
        check_pair(c, is_tiler ? work : partner, is_tiler ? partner : work);
    }
    held_file(c, work, BY_SCENE, fact_of(work, FACT_SCENE));
    if (knows(&work->state.facts, FACT_HEAP_SLOT)) {
        held_file(c, work, BY_HEAP_SLOT, fact_of(work, FACT_HEAP_SLOT));
    }
    if (is_tiler && knows(&work->state.facts, FACT_HEAP_SLOT)) {
        check_heap_of(c, work);
    } else if (!is_tiler) {
        check_program(c, &subject, F_PARTIAL_END_OF_TILE, "store the tiles");
        check_program(c, &subject, F_PARTIAL_BACKGROUND, "reload the tiles");
    }
    if (!is_tiler && knows(&work->state.facts, FACT_SCENE_BUFFER)) {
        check_scene_is_its_own(c, work);
    }
}
