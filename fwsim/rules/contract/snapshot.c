/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Copies of what the host published, and the first field that has changed since. */
#include "rules/contract/contract.h"

void snapshot_take(struct contract *c, struct snapshot *snapshot, struct abi_object object,
                   size_t size)
{
    if (size > snapshot->room) {
        snapshot->room = (uint32_t)size;
        snapshot->bytes = g_realloc(snapshot->bytes, size);
    }
    snapshot->object = object;
    snapshot->gap_start = snapshot->gap_end = 0;
    snapshot->size =
        sight_read(&c->sight, MMU_FIRMWARE_SPACE, object.address, snapshot->bytes, size)
            ? (uint32_t)size
            : 0;
}

bool find_change(struct contract *c, struct abi_object object, const uint8_t *before,
                 const uint8_t *after, enum byte_owner owner, struct change *change)
{
    const struct plan *plan = plan_of(c, object.type);
    uint32_t at = 0;

    while (at < plan->size && (before[at] == after[at] ||
                               (plan->owners[at] != BYTE_OF_HOST && plan->owners[at] != owner))) {
        at++;
    }
    if (at == plan->size) {
        return false;
    }
    const struct abi_field *field = abi_field_at(c->fw->structs, object.type, at);
    const uint32_t size = field->size ? field->size : sizeof(uint32_t);
    const uint32_t start = at - (at - field->offset) % size;
    *change = (struct change){{0, object.address + start, object.type, field},
                              plan->owners[at],
                              load_le(before + start, size),
                              load_le(after + start, size)};
    return true;
}

static bool find_change_in_sequence(struct contract *c, const struct snapshot *snapshot,
                                    const uint8_t *after, struct change *change)
{
    const struct opcode *opcode;

    for (size_t at = 0; (opcode = operation_at(c, snapshot, at));
         at += plan_of(c, opcode->type)->size) {
        const struct abi_object operation = {opcode->type, snapshot->object.address + at};
        if (find_change(c, operation, snapshot->bytes + at, after + at, BYTE_OF_HOST, change)) {
            return true;
        }
        if (opcode->action == ACTION_END) {
            return false;
        }
    }

    /* It was not whole. */
    for (size_t at = 0; at + sizeof(uint32_t) <= snapshot->size; at += sizeof(uint32_t)) {
        *change = (struct change){{0, snapshot->object.address + at, snapshot->object.type, NULL},
                                  BYTE_OF_HOST,
                                  load_le(snapshot->bytes + at, sizeof(uint32_t)),
                                  load_le(after + at, sizeof(uint32_t))};
        if (change->before != change->after) {
            return true;
        }
    }
    return false;
}

bool snapshot_find_change(struct contract *c, struct snapshot *snapshot, enum byte_owner owner,
                          struct change *change)
{
    const struct abi_object object = snapshot->object;
    if (snapshot_is_current(c, snapshot)) {
        return false;
    }
    uint8_t *after = g_byte_array_set_size(c->spare, snapshot->size)->data;
    if (!sight_read(&c->sight, MMU_FIRMWARE_SPACE, object.address, after, snapshot->size)) {
        return false;
    }
    memcpy(after + snapshot->gap_start, snapshot->bytes + snapshot->gap_start,
           snapshot->gap_end - snapshot->gap_start);
    const bool found = object.type == ABI_MICROSEQUENCE
                           ? find_change_in_sequence(c, snapshot, after, change)
                           : find_change(c, object, snapshot->bytes, after, owner, change);
    memcpy(snapshot->bytes, after, snapshot->size);
    return found;
}

void report_change(struct contract *c, enum rule rule, const struct change *change, uint64_t job,
                   const char *when)
{
    struct place place = change->place;
    place.job = job;
    core_report(c->core, rule, place, "went from 0x%" PRIx64 " to 0x%" PRIx64 " %s", change->before,
                change->after, when);
}
