/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The records of published items. They are used again, so a steady load allocates nothing. */
#include "rules/contract/contract.h"

/* Eight times the commands that the reference lets wait. Items past it go unchecked. */
#define HELD_LIMIT 8192

/* Four times the reference's longest. */
#define SEQUENCE_WATCHED 0x1000

/* Most of a Work is room in its register list that nothing reads. */
static void pass_over_unused_entries(struct contract *c, const struct plan *plan,
                                     struct snapshot *body)
{
    const struct abi_field *list = plan->by_id[F_REGISTER_LIST];

    if (body->size && list && list->kind == ABI_REGISTER_LIST) {
        const uint32_t entry_size = c->fw->structs[list->target].size;
        const uint64_t count = plan_load(plan, body->bytes, F_REGISTER_COUNT);
        body->gap_start = list->offset + (uint32_t)MIN(count, list->count) * entry_size;
        body->gap_end = list->offset + list->count * entry_size;
    }
}

void held_refresh(struct contract *c, struct held *held)
{
    const struct plan *plan = plan_of(c, held->body.object.type);

    snapshot_take(c, &held->body, held->body.object, plan->size);
    pass_over_unused_entries(c, plan, &held->body);
    held->sequence.size = 0;
    if (held->body.size && plan->by_id[F_MICROSEQUENCE]) {
        const struct abi_object sequence = {ABI_MICROSEQUENCE,
                                            plan_load(plan, held->body.bytes, F_MICROSEQUENCE)};
        const uint64_t size = plan_load(plan, held->body.bytes, F_MICROSEQUENCE_SIZE);
        snapshot_take(c, &held->sequence, sequence, MIN(size, SEQUENCE_WATCHED));
    }
}

bool held_is_exhausted(const struct contract *c)
{
    return !c->unused && c->all_held->len == HELD_LIMIT;
}

struct held *held_new(struct contract *c, uint64_t address)
{
    uint32_t word;
    const struct opcode *opcode =
        sight_read(&c->sight, MMU_FIRMWARE_SPACE, address, &word, sizeof(word))
            ? opcode_find(&c->fw->chip->items, word)
            : NULL;
    if (!opcode || held_is_exhausted(c)) {
        return NULL;
    }

    struct held *held = c->unused;
    if (held) {
        c->unused = held->next;
    } else {
        held = g_new0(struct held, 1);
        g_ptr_array_add(c->all_held, held);
    }
    held->next = NULL;
    held->state = (struct held_state){.opcode = opcode};
    held->body.object = (struct abi_object){opcode->type, address};
    held_refresh(c, held);
    return held;
}

void held_release(struct contract *c, struct held *held)
{
    for (size_t by = 0; by < HELD_KEYS; by++) {
        index_remove(&held->links[by]);
    }
    held->next = c->unused;
    c->unused = held;
}

void held_clear_all(struct contract *c)
{
    for (guint i = 0; i < c->all_held->len; i++) {
        struct held *held = c->all_held->pdata[i];
        g_free(held->body.bytes);
        g_free(held->sequence.bytes);
        g_free(held);
    }
    g_ptr_array_unref(c->all_held);
}

bool held_find_change(struct contract *c, struct held *held, struct change *change)
{
    if (G_LIKELY(snapshot_is_current(c, &held->body) && snapshot_is_current(c, &held->sequence))) {
        return false;
    }
    const enum byte_owner owner = firmware_is_sound(c) ? BYTE_OF_FIRMWARE : BYTE_OF_HOST;
    if (snapshot_find_change(c, &held->body, owner, change) ||
        snapshot_find_change(c, &held->sequence, owner, change)) {
        held_refresh(c, held);
        return true;
    }
    return false;
}

void held_check_unchanged(struct contract *c, struct held *held)
{
    struct change change;
    if (!held_find_change(c, held, &change)) {
        return;
    }
    if (held->state.has_ended) {
        report_change(c, RULE_WORK_REUSED_EARLY, &change, job_of(held),
                      "after the lane stamp; it must stay until the host stamp, the notifier and "
                      "the done index have followed");
    } else if (change.owner == BYTE_OF_FIRMWARE) {
        report_change(c, RULE_FIRMWARE_FIELD_WRITTEN, &change, job_of(held),
                      "by the host's hand; from publication on it is the firmware's");
    } else {
        report_change(c, RULE_PUBLISHED_OBJECT_CHANGED, &change, job_of(held),
                      "after publication; it must stay until its Work has retired");
    }
}
