/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/compute.h"

#include "lib/launch_program.h"

#include <string.h>

#define CDM_LAUNCH 0x00880000U
#define CDM_LAUNCH_INDIRECT 0x08000000U
#define CDM_LAUNCH_CONFIG 0x01000040U
#define CDM_LAUNCH_ADDRESS_HIGH 0x40000000U
#define CDM_JUMP 0x20000000U
#define CDM_END 0x40000000U
#define CDM_COMPUTE_BARRIER 0x60000160U

extern const struct shader shader_launch;

static uint64_t upload_arguments(struct client *client, const struct launch *launch)
{
    uint64_t table[1 + LAUNCH_RESOURCES] = {launch->indirect};
    if (!launch->indirect) {
        table[0] = client_upload(client, launch->groups, sizeof(launch->groups)).address;
    }
    memcpy(&table[1], launch->resources, sizeof(launch->resources));
    return client_upload(client, table, sizeof(table)).address;
}

static void emit(struct stream *stream, uint32_t word)
{
    if (stream->count == STREAM_MAX_WORDS) {
        fatal("a piece of a control stream has more than %d words", STREAM_MAX_WORDS);
    }
    stream->words[stream->count++] = word;
}

void stream_launch(struct stream *stream, struct client *client, const struct launch *launch)
{
    uint64_t program = launch_program_upload(
        client, &shader_launch, upload_arguments(client, launch), launch->kernel, NULL);
    emit(stream, CDM_LAUNCH | (launch->indirect ? CDM_LAUNCH_INDIRECT : 0));
    emit(stream, CDM_LAUNCH_CONFIG);
    emit(stream, program >> 6);
    emit(stream, CDM_LAUNCH_ADDRESS_HIGH | program >> 40);
    if (launch->indirect) {
        emit(stream, launch->indirect >> 32);
        emit(stream, launch->indirect);
    } else {
        for (size_t axis = 0; axis < 3; axis++) {
            emit(stream, launch->groups[axis] * launch->group_size[axis]);
        }
    }
    for (size_t axis = 0; axis < 3; axis++) {
        emit(stream, launch->group_size[axis]);
    }
}

void stream_barrier(struct stream *stream)
{
    emit(stream, CDM_COMPUTE_BARRIER);
}

static struct drm_asahi_cmd_compute upload_stream(const struct stream *stream,
                                                  struct client *client)
{
    struct span span = client_upload(client, stream->words, stream->count * sizeof(uint32_t));
    return (struct drm_asahi_cmd_compute){.cdm_ctrl_stream_base = span.address,
                                          .cdm_ctrl_stream_end = span.address + span.size};
}

struct drm_asahi_cmd_compute stream_end(struct stream *stream, struct client *client)
{
    emit(stream, CDM_END);
    return upload_stream(stream, client);
}

struct drm_asahi_cmd_compute stream_jump(struct stream *stream, struct client *client,
                                         uint64_t target)
{
    emit(stream, CDM_JUMP | target >> 32);
    emit(stream, target);
    return upload_stream(stream, client);
}

struct drm_asahi_cmd_compute compute_command(struct client *client, const struct launch *launch)
{
    struct stream stream = {0};
    stream_launch(&stream, client, launch);
    return stream_end(&stream, client);
}
