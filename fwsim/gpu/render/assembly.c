/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/render/assembly.h"

enum {
    /* Ends a batch of nothing but restarts. */
    BATCH_INDICES = 4 * BATCH_VERTICES,
    INDICES_PER_INSTRUCTION = 4,
};

void assembly_start(struct assembly *assembly, struct draw *draw, const struct gpu_render *pass)
{
    assembly->draw = draw;
    assembly->index_address = pass->usc_base + draw->command.index_offset;
    assembly->instance = assembly->position = 0;
    assembly->primitive_id = assembly->strip_length = 0;
}

static uint16_t find_vertex(struct assembly *assembly, struct assembled *out, uint32_t index)
{
    uint16_t *place = &assembly->cache[index % VERTEX_CACHE_SIZE];
    if (*place >= out->vertex_count || out->vertex_index[*place] != index ||
        out->instance[*place] != assembly->instance) {
        *place = out->vertex_count++;
        out->vertex_index[*place] = index;
        out->instance[*place] = assembly->instance;
    }
    return *place;
}

static void emit(struct assembly *assembly, struct assembled *out, uint32_t a, uint32_t b,
                 uint32_t c)
{
    uint16_t *corners = out->corners[out->primitive_count];
    corners[0] = find_vertex(assembly, out, a);
    corners[1] = find_vertex(assembly, out, b);
    corners[2] = find_vertex(assembly, out, c);
    out->ids[out->primitive_count++] = assembly->primitive_id++;
}

static void end_strip(struct assembly *assembly, struct assembled *out)
{
    if (assembly->draw->command.topology == TOPOLOGY_LINE_LOOP && assembly->strip_length >= 2) {
        emit(assembly, out, assembly->newer, assembly->first, assembly->first);
    }
    assembly->strip_length = 0;
}

static void add_vertex(struct assembly *assembly, struct assembled *out, uint32_t index)
{
    const enum vdm_topology topology = assembly->draw->command.topology;
    const uint32_t before = assembly->strip_length++;
    const uint32_t older = assembly->older, newer = assembly->newer;
    assembly->first = before == 0 ? index : assembly->first;
    assembly->older = newer;
    assembly->newer = index;

    if (topology == TOPOLOGY_TRIANGLES) {
        if (before % 3 == 2) {
            emit(assembly, out, older, newer, index);
        }
    } else if (topology == TOPOLOGY_POINTS) {
        emit(assembly, out, index, index, index);
    } else if (topology_corners(topology) == 2) {
        if (topology == TOPOLOGY_LINES ? before % 2 == 1 : before >= 1) {
            emit(assembly, out, newer, index, index);
        }
    } else if (before < 2) {
        return;
    } else if (topology == TOPOLOGY_TRIANGLE_FAN || before % 2 == 0) {
        emit(assembly, out, topology == TOPOLOGY_TRIANGLE_FAN ? assembly->first : older, newer,
             index);
    } else if (assembly->draw->vertex_state.provoking == PROVOKING_LAST) {
        /* Odd triangles of a strip are turned over around their provoking vertex. */
        emit(assembly, out, newer, older, index);
    } else {
        emit(assembly, out, older, index, newer);
    }
}

/* Indices beyond the buffer's extent read as 0. */
static bool read_indices(const struct assembly *assembly, struct gpu_job *job, uint32_t count,
                         uint32_t *indices)
{
    const struct vdm_draw *command = &assembly->draw->command;
    const uint32_t size = command->index_bytes;
    const uint64_t address =
        assembly->index_address + ((uint64_t)command->first_index + assembly->position) * size;
    const uint64_t end = (assembly->index_address & ~(uint64_t)(sizeof(uint32_t) - 1)) +
                         command->index_words * sizeof(uint32_t);
    uint8_t bytes[(INDEX_RUN + 1) * sizeof(uint32_t)] = {0};
    if (address < end &&
        !render_load(job, "index buffer", address, bytes, MIN(count * size, end - address))) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = load_le(bytes + i * size, sizeof(uint32_t)) & (BIT(8 * size) - 1);
    }
    return true;
}

static bool add_run(struct assembly *assembly, struct gpu_job *job, struct assembled *out,
                    uint32_t count)
{
    const struct draw *draw = assembly->draw;
    const struct vdm_draw *command = &draw->command;
    const bool indexed = command->index_bytes > 0;
    uint32_t indices[INDEX_RUN];
    if (indexed && !read_indices(assembly, job, count, indices)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (indexed && command->restart && indices[i] == draw->vertex_state.restart_index) {
            end_strip(assembly, out);
        } else {
            add_vertex(assembly, out,
                       command->start + (indexed ? indices[i] : assembly->position + i));
        }
    }
    assembly->position += count;
    return true;
}

void assembly_next(struct assembly *assembly, struct gpu_job *job, struct assembled *out)
{
    const struct vdm_draw *command = &assembly->draw->command;
    out->vertex_count = out->primitive_count = 0;

    /* Each index gives at most one primitive, and so does the end of an instance. */
    uint32_t used = 0;
    while (assembly->draw && out->primitive_count < BATCH_PRIMITIVES && used < BATCH_INDICES) {
        const uint32_t room = MIN(BATCH_PRIMITIVES - out->primitive_count, INDEX_RUN);
        const uint32_t count = MIN(command->count - assembly->position, room);
        used += count + 1;
        if (count > 0) {
            if (!add_run(assembly, job, out, count)) {
                return;
            }
            continue;
        }
        end_strip(assembly, out);
        assembly->position = assembly->primitive_id = 0;
        if (++assembly->instance == command->instances) {
            assembly->draw = NULL;
        }
    }
    job->instructions += used / INDICES_PER_INSTRUCTION + 1;
}
