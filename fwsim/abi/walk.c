/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "abi/walk.h"

#include "util/address-set.h"

/* The tables have no cycles; this guards against one that gains one. */
#define DEPTH_LIMIT 32

struct walker {
    const struct abi_walk *walk;
    const struct abi_struct *structs;
    GPtrArray *fields[ABI_TYPE_COUNT]; /* in order, for each type met so far */
    GHashTable *seen;                  /* struct abi_object */
    GString *path;
    uint64_t nodes;
    uint64_t bytes;
    unsigned depth;
    bool stopped;
};

/* `count` entries of a ring from `first` on, wrapping. */
struct span {
    uint64_t first;
    uint64_t count;
};

static enum abi_type event_type(const struct chip *chip, uint32_t code)
{
    const struct {
        uint32_t code;
        enum abi_type type;
    } events[] = {
        {chip->fault_event, ABI_EVENT},           {chip->completion_event, ABI_COMPLETION_EVENT},
        {chip->grow_event, ABI_GROW_EVENT},       {chip->limit_event, ABI_LIMIT_EVENT},
        {chip->timeout_event, ABI_TIMEOUT_EVENT}, {chip->pool_event, ABI_POOL_EVENT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        if (events[i].code == code && chip->structs[events[i].type].name) {
            return events[i].type;
        }
    }
    return ABI_EVENT;
}

static const struct opcode_table *opcodes_of(const struct chip *chip, enum abi_type type)
{
    switch (type) {
    case ABI_ITEM:
        return &chip->items;
    case ABI_OP:
        return &chip->operations;
    case ABI_CONTROL_RECORD:
        return &chip->control_records;
    default:
        return NULL;
    }
}

enum abi_type abi_resolve(const struct chip *chip, enum abi_type type, uint32_t first_word)
{
    const struct opcode_table *table = opcodes_of(chip, type);
    const struct opcode *opcode = table ? opcode_find(table, first_word) : NULL;

    if (type == ABI_EVENT) {
        return event_type(chip, first_word);
    }
    return opcode ? opcode->type : type;
}

static guint hash_object(gconstpointer key)
{
    const struct abi_object *object = key;
    return address_hash(&(uint64_t){object->address + object->type});
}

static gboolean objects_are_equal(gconstpointer a, gconstpointer b)
{
    const struct abi_object *left = a;
    const struct abi_object *right = b;
    return left->type == right->type && left->address == right->address;
}

/* 0 if it cannot be read. */
static uint64_t read_integer(const struct walker *walker, uint64_t address, size_t size)
{
    const struct abi_memory *memory = &walker->walk->memory;
    uint8_t bytes[sizeof(uint64_t)];
    return memory->read(memory->opaque, address, bytes, size) ? load_le(bytes, size) : 0;
}

/* The object that a pointer field names. Its type is ABI_NONE if there is no such field. */
static struct abi_object pointed_to(const struct walker *walker, const struct abi_node *node,
                                    enum abi_field_id id)
{
    const struct abi_field *field =
        node ? abi_find_field(walker->structs, node->object.type, id) : NULL;
    return field ? (struct abi_object){field->target, abi_load(field, node->bytes, 0)}
                 : (struct abi_object){ABI_NONE, 0};
}

static uint64_t read_field(const struct walker *walker, struct abi_object object,
                           enum abi_field_id id)
{
    const struct abi_field *field = abi_find_field(walker->structs, object.type, id);
    return field ? read_integer(walker, object.address + field->offset, field->size) : 0;
}

static struct span span_between(uint64_t first, uint64_t end, uint64_t length)
{
    return first < length && end < length ? (struct span){first, (end + length - first) % length}
                                          : (struct span){0, 0};
}

/* A ring's cursors are named by the object that names the ring. A table has none. */
static struct span entries_to_enter(const struct walker *walker, const struct abi_node *ring,
                                    uint64_t length)
{
    if (walker->walk->reach != ABI_REACH_PENDING) {
        return (struct span){0, walker->walk->reach == ABI_REACH_USED ? length : 0};
    }
    if (ring->object.type == ABI_ITEM_RING) {
        const struct abi_object block = pointed_to(walker, ring->parent, F_INDEX_BLOCK);
        const uint64_t done = read_field(walker, block, F_DONE_CURSOR);
        const uint64_t write = read_field(walker, block, F_WRITE_CURSOR);
        if (walker->walk->chip->lane_cursors_run_free) {
            return (struct span){done, MIN((uint32_t)(write - done), length)};
        }
        return span_between(done, write, length);
    }
    if (ring->object.type == ABI_EVENT_RING) {
        const struct abi_object cursors = pointed_to(walker, ring->parent, F_EVENT_CURSORS);
        return span_between(read_field(walker, cursors, F_READ_CURSOR),
                            read_field(walker, cursors, F_WRITE_CURSOR), length);
    }
    const struct abi_object done = pointed_to(walker, ring->parent, F_DONE_CURSOR);
    const struct abi_object write = pointed_to(walker, ring->parent, F_WRITE_CURSOR);
    if (done.type == ABI_NONE) {
        return (struct span){0, length};
    }
    return span_between(read_field(walker, done, F_VALUE), read_field(walker, write, F_VALUE),
                        length);
}

/* NOLINTBEGIN(misc-no-recursion): bounded by DEPTH_LIMIT. */

static void enter(struct walker *walker, const struct abi_node *node);

/* `index` is negative unless the node is one of several. */
static void visit(struct walker *walker, struct abi_node *node, const char *name, int64_t index)
{
    const size_t path_length = walker->path->len;

    if (name) {
        g_autofree char *lower = g_ascii_strdown(name, -1);
        g_string_append_printf(walker->path, ".%s", lower);
    }
    if (index >= 0) {
        g_string_append_printf(walker->path, "[%" G_GINT64_FORMAT "]", index);
    }
    g_autofree char *path = g_strdup(walker->path->str);
    node->path = path;

    walker->stopped |= ++walker->nodes > ABI_WALK_NODE_LIMIT || walker->depth == DEPTH_LIMIT ||
                       walker->bytes > ABI_WALK_BYTE_LIMIT;
    const enum abi_verdict verdict =
        walker->stopped ? ABI_STOP : walker->walk->visit(walker->walk->opaque, node);
    walker->stopped = verdict == ABI_STOP;
    if (verdict == ABI_ENTER && node->bytes) {
        walker->depth++;
        enter(walker, node);
        walker->depth--;
    }
    node->path = NULL;
    g_string_truncate(walker->path, path_length);
}

/* `size` is the least that the object has. */
static void follow(struct walker *walker, const struct abi_node *parent,
                   const struct abi_field *link, struct abi_object object, uint64_t size,
                   int64_t index)
{
    const struct abi_walk *walk = walker->walk;
    g_autofree uint8_t *bytes = NULL;

    if (opcodes_of(walk->chip, object.type) || object.type == ABI_EVENT) {
        uint32_t word;
        if (walk->memory.read(walk->memory.opaque, object.address, &word, sizeof(word))) {
            object.type = abi_resolve(walk->chip, object.type, word);
        }
    }
    struct abi_node node = {
        .object = object,
        .size = MAX(MIN(size, ABI_NODE_SIZE_LIMIT), walker->structs[object.type].size),
        .parent = parent,
        .link = link,
        .repeated = !g_hash_table_add(walker->seen, g_memdup2(&object, sizeof(object))),
    };
    if (!node.repeated) {
        bytes = g_malloc(MAX(node.size, 1));
        walker->bytes += node.size;
        if (walk->memory.read(walk->memory.opaque, object.address, bytes, node.size)) {
            node.bytes = bytes;
        }
    }
    visit(walker, &node, link ? link->name : NULL, index);
}

/* Returns the size of the part, or 0 if it does not fit in its parent. */
static uint64_t visit_part(struct walker *walker, const struct abi_node *parent,
                           const struct abi_field *link, enum abi_type type, uint64_t offset,
                           int64_t index)
{
    if (offset + sizeof(uint32_t) <= parent->size) {
        type = abi_resolve(walker->walk->chip, type,
                           (uint32_t)load_le(parent->bytes + offset, sizeof(uint32_t)));
    }
    struct abi_node node = {
        .object = {type, parent->object.address + offset},
        .size = walker->structs[type].size,
        .parent = parent,
        .link = link,
        .in_place = true,
    };
    if (offset + node.size > parent->size) {
        return 0;
    }
    node.bytes = parent->bytes + offset;
    visit(walker, &node, link && link->kind != ABI_ENTRIES ? link->name : NULL, index);
    return node.size;
}

static void enter_entries(struct walker *walker, const struct abi_node *ring,
                          const struct abi_field *field)
{
    const uint64_t stride = walker->structs[field->target].size;
    const struct span span = entries_to_enter(walker, ring, field->count);

    for (uint64_t i = 0; i < span.count && !walker->stopped; i++) {
        const uint64_t index = (span.first + i) % field->count;
        const uint64_t offset = field->offset + index * stride;
        if (span.count < field->count || !bytes_are_zero(ring->bytes + offset, stride)) {
            visit_part(walker, ring, field, field->target, offset, (int64_t)index);
        }
    }
}

static void enter_item_ring(struct walker *walker, const struct abi_node *ring)
{
    const uint64_t length = ring->size / sizeof(uint64_t);
    const struct span span = entries_to_enter(walker, ring, length);

    for (uint64_t i = 0; i < span.count && !walker->stopped; i++) {
        const uint64_t index = (span.first + i) % length;
        const uint64_t item = load_le(ring->bytes + index * sizeof(uint64_t), sizeof(uint64_t));
        if (item || span.count < length) {
            follow(walker, ring, NULL, (struct abi_object){ABI_ITEM, item}, 0, (int64_t)index);
        }
    }
}

static void enter_microsequence(struct walker *walker, const struct abi_node *sequence)
{
    uint64_t offset = 0;

    for (int64_t index = 0; offset + sizeof(uint32_t) <= sequence->size && !walker->stopped;
         index++) {
        const struct opcode *opcode = opcode_find(
            &walker->walk->chip->operations, load_le(sequence->bytes + offset, sizeof(uint32_t)));
        const uint64_t size = visit_part(walker, sequence, NULL, ABI_OP, offset, index);
        if (size == 0 || !opcode || opcode->action == ACTION_END) {
            return;
        }
        offset += size;
    }
}

static void follow_field(struct walker *walker, const struct abi_node *node,
                         const struct abi_field *field)
{
    const struct abi_object target = {field->target, abi_load(field, node->bytes, 0)};
    uint64_t size = abi_target_size(walker->structs, node->object.type, field, node->bytes);

    if (target.type == ABI_ITEM_RING) {
        const struct abi_object block = pointed_to(walker, node, F_INDEX_BLOCK);
        const uint64_t length = read_field(walker, block, F_RING_LENGTH);
        const bool is_endless = length == 0 && walker->walk->chip->lane_cursors_run_free;
        size = sizeof(uint64_t) * (is_endless ? read_field(walker, block, F_WRITE_CURSOR) : length);
    }
    if (!field->back_link && (target.address || field->kind == ABI_POINTER)) {
        follow(walker, node, field, target, size, -1);
    }
}

static void enter(struct walker *walker, const struct abi_node *node)
{
    const enum abi_type type = node->object.type;

    if (type == ABI_ITEM_RING) {
        enter_item_ring(walker, node);
    } else if (type == ABI_MICROSEQUENCE) {
        enter_microsequence(walker, node);
    }
    if (!walker->fields[type]) {
        walker->fields[type] = abi_fields_in_order(walker->structs, type);
    }
    for (guint i = 0; i < walker->fields[type]->len && !walker->stopped; i++) {
        const struct abi_field *field = g_ptr_array_index(walker->fields[type], i);
        if (abi_is_pointer(field)) {
            follow_field(walker, node, field);
        } else if (field->kind == ABI_ENTRIES) {
            enter_entries(walker, node, field);
        }
        for (uint32_t n = 0; field->kind == ABI_STRUCTS && n < field->count && !walker->stopped;
             n++) {
            visit_part(walker, node, field, field->target,
                       field->offset + n * walker->structs[field->target].size,
                       field->count > 1 ? (int64_t)n : -1);
        }
    }
}

/* NOLINTEND(misc-no-recursion) */

bool abi_walk(const struct abi_walk *walk, struct abi_object start, const char *name)
{
    struct walker walker = {
        .walk = walk,
        .structs = walk->chip->structs,
        .seen = g_hash_table_new_full(hash_object, objects_are_equal, g_free, NULL),
        .path = g_string_new(name),
    };

    follow(&walker, NULL, NULL, start, 0, -1);
    for (size_t type = 0; type < ABI_TYPE_COUNT; type++) {
        g_clear_pointer(&walker.fields[type], g_ptr_array_unref);
    }
    g_hash_table_unref(walker.seen);
    g_string_free(walker.path, TRUE);
    return !walker.stopped;
}
