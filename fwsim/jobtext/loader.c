/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The names and the memory that statements share. */
#include "jobtext/loader.h"

#include "abi/bases.h"

#include <inttypes.h>

enum {
    MAX_OBJECTS = 4096,
    MAX_NAME = 60,
    TABLE_ALIGNMENT = 64,
};

static const struct {
    uint64_t start, size;
    const char *contents;
} arenas[ARENAS] = {
    [ARENA_CODE] = {GPU_USC_BASE + 0x100000, 0x700000, "programs"},
    [ARENA_TABLES] = {GPU_USC_BASE + 0x40000000, 0x40000000, "tables"},
    [ARENA_DATA] = {GPU_USC_BASE + 0x80000000, 0x80000000, "buffers and images"},
    [ARENA_STREAM] = {GPU_CONTEXT_BASE + 0x80000000, 0x40000000, "streams"},
};

static const char *const type_names[] = {
    [NAMED_BUFFER] = "a buffer",
    [NAMED_IMAGE] = "an image",
    [NAMED_SAMPLER] = "a sampler",
    [NAMED_PROGRAM] = "a program",
};

static bool is_name(const char *text)
{
    const size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz_0123456789");
    return !g_ascii_isdigit(*text) && text[length] == '\0' && length <= MAX_NAME;
}

struct object *loader_define(struct loader *loader, const struct word *name, enum object_type type)
{
    struct reader *reader = &loader->reader;
    GHashTable *objects = loader->script->objects;
    if (reader->error) {
        return NULL;
    }
    if (!is_name(name->text)) {
        reader_fail(reader, name,
                    "a name is up to %d letters, digits and underscores, and does not "
                    "start with a digit",
                    MAX_NAME);
    } else if (g_hash_table_contains(objects, name->text)) {
        reader_fail(reader, name, "'%s' is already defined", name->text);
    } else if (g_hash_table_size(objects) == MAX_OBJECTS) {
        reader_fail(reader, name, "a job has at most %d names", MAX_OBJECTS);
    } else {
        struct object *object = g_new0(struct object, 1);
        object->type = type;
        g_hash_table_insert(objects, g_strdup(name->text), object);
        return object;
    }
    return NULL;
}

const struct object *loader_find(struct loader *loader, const struct word *name,
                                 enum object_type type)
{
    if (!name) {
        return NULL;
    }
    const struct object *object = g_hash_table_lookup(loader->script->objects, name->text);
    if (!object) {
        reader_fail(&loader->reader, name, "'%.*s' is not defined above", MAX_NAME, name->text);
    } else if (object->type != type) {
        reader_fail(&loader->reader, name, "'%s' is %s, not %s", name->text,
                    type_names[object->type], type_names[type]);
    }
    return loader->reader.error ? NULL : object;
}

uint64_t loader_address(struct loader *loader, const struct word *word, uint64_t fallback)
{
    if (!word || g_ascii_isdigit(*word->text)) {
        return word_number(&loader->reader, word, 0, UINT64_MAX, fallback);
    }
    const char *plus = strchr(word->text, '+');
    g_autofree char *name = g_strndup(word->text, strcspn(word->text, "+"));
    const uint64_t *address = g_hash_table_lookup(loader->symbols, name);
    uint64_t offset = 0;
    if (!address || (plus && !parse_unsigned(plus + 1, &offset))) {
        reader_fail(&loader->reader, word,
                    "'%.*s' is not a number, a name defined above, or NAME+OFFSET", MAX_NAME,
                    word->text);
        return fallback;
    }
    return *address + offset;
}

static bool fail_for_memory(struct loader *loader)
{
    return reader_fail(&loader->reader, NULL,
                       "a job has at most %" PRIu64 " MiB of memory, at addresses below 2^48",
                       loader->max_memory >> 20);
}

/* Each buffer or image is followed by an unmapped page, so that an overrun shows. */
uint64_t loader_reserve(struct loader *loader, enum arena arena, uint64_t size)
{
    const uint64_t alignment = arena == ARENA_DATA ? GPU_PAGE_SIZE : TABLE_ALIGNMENT;
    const uint64_t address = arenas[arena].start + loader->arena_used[arena];
    if (loader->reader.error ||
        (!space_map(loader->script->space, address, size) && !fail_for_memory(loader))) {
        return 0;
    }
    loader->arena_used[arena] +=
        (size + alignment - 1) / alignment * alignment + (arena == ARENA_DATA ? GPU_PAGE_SIZE : 0);
    if (loader->arena_used[arena] > arenas[arena].size) {
        reader_fail(&loader->reader, NULL, "%s take more than their %" PRIu64 " MiB",
                    arenas[arena].contents, arenas[arena].size >> 20);
        return 0;
    }
    return address;
}

bool loader_write(struct loader *loader, uint64_t address, const void *bytes, size_t size)
{
    return !loader->reader.error &&
           (space_write(loader->script->space, address, bytes, size) || fail_for_memory(loader));
}

uint64_t loader_place(struct loader *loader, enum arena arena, const void *bytes, size_t size)
{
    const uint64_t address = loader_reserve(loader, arena, size);
    return loader_write(loader, address, bytes, size) ? address : 0;
}

bool loader_locate(struct loader *loader, const struct word *name, struct object *object,
                   enum arena arena)
{
    const struct word *at = name ? reader_option(&loader->reader, "at") : NULL;
    if (at) {
        object->address = loader_address(loader, at, 0);
    } else if (name) {
        object->address = loader_reserve(loader, arena, object->size);
    }
    if (!space_map(loader->script->space, object->address, object->size)) {
        fail_for_memory(loader);
    }
    if (name) {
        g_hash_table_insert(loader->symbols, g_strdup(name->text),
                            g_memdup2(&object->address, sizeof(object->address)));
    }
    return !loader->reader.error;
}

bool loader_set_kind(struct loader *loader, enum script_kind kind)
{
    if (loader->script->kind != SCRIPT_EMPTY && loader->script->kind != kind) {
        reader_fail(&loader->reader, NULL, "a job is either compute or render, not both");
    }
    loader->script->kind = kind;
    return !loader->reader.error;
}

void loader_emit(struct loader *loader, const uint32_t *words, size_t count)
{
    if ((loader->stream->len + count) * sizeof(*words) > loader->max_memory) {
        fail_for_memory(loader);
        return;
    }
    g_array_append_vals(loader->stream, words, count);
}

uint64_t loader_place_stream(struct loader *loader, uint32_t last_word)
{
    loader_emit(loader, &last_word, 1);
    return loader_place(loader, ARENA_STREAM, loader->stream->data,
                        loader->stream->len * sizeof(last_word));
}
