/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decoded programs, found by address and checked against memory at every use. */
#include "gpu/shader/program.h"

#define SET_BITS 9
/* Address spaces tend to put different programs at the same address. */
#define WAYS 8
#define MAX_CACHED_OPS (4 << 20)

struct program_cache {
    struct shader_program *sets[1 << SET_BITS][WAYS]; /* the latest first */
    size_t ops;
};

struct program_cache *program_cache_new(void)
{
    return g_new0(struct program_cache, 1);
}

static void evict(struct program_cache *cache, struct shader_program **place)
{
    if (*place) {
        cache->ops -= (*place)->ops->len;
        program_unref(g_steal_pointer(place));
    }
}

static void evict_all(struct program_cache *cache)
{
    for (size_t set = 0; set < G_N_ELEMENTS(cache->sets); set++) {
        for (size_t way = 0; way < WAYS; way++) {
            evict(cache, &cache->sets[set][way]);
        }
    }
}

void program_cache_free(struct program_cache *cache)
{
    evict_all(cache);
    g_free(cache);
}

/* With `record`, it reads all of the code for the footprint and not in order to compare. */
static bool scan_code(const struct shader_program *program, struct gpu_port *port, bool record)
{
    const uint8_t *code = program->code->data;
    for (unsigned i = 0; i < program->runs->len; i++) {
        const struct program_run *run = &g_array_index(program->runs, struct program_run, i);
        for (size_t done = 0, part; done < run->size; done += part, code += part) {
            const uint64_t address = run->address + done;
            part = size_within_page(address, run->size - done);
            if (record) {
                gpu_port_read(port, address, part);
                continue;
            }
            const uint8_t *page = gpu_port_peek_page(port, address);
            if (!page || memcmp(page + PAGE_OFFSET(address), code, part) != 0) {
                return false;
            }
        }
    }
    return true;
}

static bool is_current(const struct shader_program *program, struct gpu_port *port, uint64_t entry)
{
    return program && program->entry == entry && !program->reaches_unmapped &&
           scan_code(program, port, false);
}

struct shader_program *program_cache_get(struct program_cache *cache, struct gpu_port *port,
                                         uint64_t entry)
{
    struct shader_program **set =
        cache->sets[entry * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SET_BITS)];
    size_t way = 0;
    while (way < WAYS && !is_current(set[way], port, entry)) {
        way++;
    }
    if (way == WAYS) {
        if (cache->ops > MAX_CACHED_OPS) {
            evict_all(cache);
        }
        evict(cache, &set[--way]);
        set[way] = program_translate(port, entry);
        cache->ops += set[way]->ops->len;
    }
    struct shader_program *program = set[way];
    memmove(set + 1, set, way * sizeof(*set));
    set[0] = program;

    if (port->memory->footprint) {
        scan_code(program, port, true);
    }
    program->references++;
    return program;
}
