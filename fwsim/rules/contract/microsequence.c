/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A Work's operations: each by its table, and their order. */
#include "rules/contract/contract.h"

/* Timestamps may stand anywhere between these. */
static const struct {
    enum action action;
    const char *name;
} steps[] = {
    {ACTION_START_ENGINE, "start"},
    {ACTION_WAIT_FOR_ENGINE, "wait for"},
    {ACTION_FINISH, "finish"},
    {ACTION_END, "end the Work of"},
};

struct progress {
    size_t step;
    size_t start; /* the offset of the start operation */
    uint64_t user_times;
};

static void check_user_times(struct contract *c, const struct held *work,
                             const struct subject *operation, struct progress *progress)
{
    const struct abi_object object = {ABI_TIMESTAMP_PAIR, value_of(operation, F_USER_TIMES)};
    struct small_subject pair;

    if (object.address == progress->user_times || !look_at(c, object, &work->state.facts, &pair)) {
        return;
    }
    progress->user_times = object.address;
    check_pointers(c, &pair.subject);

    /* A render's pair works in its cached Work. A compute Work's was seen to go stale. */
    if (work->state.opcode->engine == ENGINE_COMPUTE) {
        check_firmware_range(c, place_in(operation, operation->plan->by_id[F_USER_TIMES]),
                             (struct fwsim_range){object.address, pair.subject.plan->size},
                             MMU_READ | VIEW_UNCACHED);
    }
}

static bool check_step(struct contract *c, const struct held *work, const struct opcode *opcode,
                       const struct subject *operation, size_t step)
{
    const enum engine engine = work->state.opcode->engine;
    const bool names_engine =
        opcode->action == ACTION_START_ENGINE || opcode->action == ACTION_FINISH;

    if (opcode->action != steps[step].action || (names_engine && opcode->engine != engine)) {
        core_report(c->core, RULE_MICROSEQUENCE_ORDER,
                    place_in(operation, operation->plan->by_id[F_TYPE]),
                    "is 0x%" PRIx32 ", but the next operation must %s the %s engine", opcode->word,
                    steps[step].name, engine_name(engine));
        return false;
    }
    return true;
}

/* False if the rest is not worth checking. */
static bool check_operation(struct contract *c, struct held *work, const struct opcode *opcode,
                            size_t offset, struct progress *progress)
{
    const struct subject operation = {plan_of(c, opcode->type),
                                      work->sequence.object.address + offset,
                                      work->sequence.bytes + offset, &work->state.facts, NULL};

    if (opcode->action == ACTION_NOTE_START_TIME || opcode->action == ACTION_NOTE_END_TIME) {
        check_user_times(c, work, &operation, progress);
    } else if (!check_step(c, work, opcode, &operation, progress->step++)) {
        return false;
    }
    if (opcode->action == ACTION_START_ENGINE) {
        progress->start = offset;
        learn_from(&operation, &work->state.facts);
    } else if (opcode->action == ACTION_FINISH) {
        check_equal(c, RULE_MICROSEQUENCE_ORDER, &operation, F_RESTART,
                    (uint32_t)(progress->start - offset), "the way back to the start operation");
    }
    if (opcode->type != ABI_OP) {
        check_structure(c, &operation);
    }
    return opcode->action != ACTION_END;
}

/* The firmware itself names an operation that is unknown or cut short, as it crashes. */
void check_microsequence(struct contract *c, struct held *work)
{
    struct progress progress = {0};
    const struct opcode *opcode;

    for (size_t at = 0; (opcode = operation_at(c, &work->sequence, at)) &&
                        check_operation(c, work, opcode, at, &progress);) {
        at += c->fw->structs[opcode->type].size;
    }
}
