/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/memory.h"
#include "selftest/refusal.h"

#define SAMPLER_SIZE 8

/* As from a newer user space. */
struct grown_command {
    struct drm_asahi_cmd_compute command;
    uint64_t extension;
};

static void run_submit(struct fixture *fixture, struct submit *submit)
{
    submit_run(submit, &fixture->device, fixture->client.queue);
}

static void most_commands(struct fixture *fixture)
{
    struct job jobs[MOST_COMMANDS];
    struct submit submit = {0};
    for (size_t i = 0; i < MOST_COMMANDS; i++) {
        jobs[i] = i == 0 ? job_small(fixture) : job_after(fixture, &jobs[i - 1]);
        submit_compute(&submit, &jobs[i].command, i);
    }
    run_submit(fixture, &submit);
    vector_check("end of the chain", &jobs[MOST_COMMANDS - 1].out);
}

static void stream_in_two_pieces(struct fixture *fixture)
{
    struct client *client = &fixture->client;
    struct job first = job_small(fixture);
    struct job second = job_after(fixture, &first);
    struct launch launch = job_launch(&first);
    struct stream stream = {0};
    stream_launch(&stream, client, &launch);
    stream_barrier(&stream);
    run_command(fixture, stream_jump(&stream, client, second.command.cdm_ctrl_stream_base));
    vector_check("first launch", &first.out);
    vector_check("launch after the jump", &second.out);
}

static void other_sizes(struct fixture *fixture)
{
    struct job first = job_small(fixture);
    struct job second = job_small(fixture);
    size_t short_size = offsetof(struct drm_asahi_cmd_compute, sampler_heap);
    struct grown_command grown = {.command = second.command};
    struct submit submit = {0};
    submit_append(&submit, command_header(DRM_ASAHI_CMD_COMPUTE, short_size), &first.command);
    submit_append(&submit, command_header(DRM_ASAHI_CMD_COMPUTE, sizeof(grown)), &grown);
    run_submit(fixture, &submit);
    vector_check("short command", &first.out);
    vector_check("long command", &second.out);
}

static struct drm_asahi_cmd_header attachments_header(size_t count)
{
    return command_header(DRM_ASAHI_SET_COMPUTE_ATTACHMENTS,
                          count * sizeof(struct drm_asahi_attachment));
}

static void attach_output(struct drm_asahi_attachment *list, size_t count, const struct job *job)
{
    for (size_t i = 0; i < count; i++) {
        list[i] = (struct drm_asahi_attachment){.pointer = job->out.address,
                                                .size = vector_size(&job->out)};
    }
}

static void attachments(struct fixture *fixture)
{
    struct job job = job_small(fixture);
    struct drm_asahi_attachment list[MOST_ATTACHMENTS];
    attach_output(list, MOST_ATTACHMENTS, &job);
    struct submit submit = {0};
    submit_append(&submit, attachments_header(MOST_ATTACHMENTS), list);
    /* Barriers count only hardware commands, and there are no earlier renders to wait for. */
    submit_compute_after(&submit, &job.command, 0, 0);
    submit_append(&submit, attachments_header(0), list);
    run_submit(fixture, &submit);
    vector_check("output", &job.out);
}

static void ioctl_refusals(struct fixture *fixture)
{
    struct refusal refusal;
    refusal_begin(&refusal, fixture);
    struct drm_asahi_submit arguments = submit_arguments(&refusal.sound, fixture->client.queue);
#define REFUSED(change, error) \
    EXPECT_REFUSED(&fixture->device, DRM_IOCTL_ASAHI_SUBMIT, arguments, change, error)
    REFUSED(flags = 1, EINVAL);
    REFUSED(pad = 1, EINVAL);
    REFUSED(queue_id = UNKNOWN_ID, ENOENT);
    REFUSED(cmdbuf = BAD_POINTER, EFAULT);
    REFUSED(syncs = BAD_POINTER, EFAULT);
    REFUSED(cmdbuf_size = 0, EINVAL);
    REFUSED(cmdbuf_size -= 8, EINVAL);
    REFUSED(cmdbuf_size += 4, EINVAL);
    REFUSED(cmdbuf_size = UINT32_MAX, EINVAL);
    REFUSED(in_sync_count = UINT32_MAX, EINVAL);
    REFUSED(out_sync_count = UINT32_MAX, EINVAL);
#undef REFUSED
    refusal_end(&refusal);
}

static void header_refusals(struct fixture *fixture)
{
    struct refusal refusal;
    refusal_begin(&refusal, fixture);
    struct grown_command grown = {.command = refusal.job.command, .extension = 1};
    struct drm_asahi_cmd_header header =
        command_header(DRM_ASAHI_CMD_COMPUTE, sizeof(grown.command));
#define REFUSED(change)                                                                        \
    EXPECT_CHANGED("a header", header, change, refusal_try_command(&refusal, changed, &grown), \
                   EINVAL)
    REFUSED(cmd_type = DRM_ASAHI_SET_COMPUTE_ATTACHMENTS + 1);
    REFUSED(cdm_barrier = 2);
    REFUSED(vdm_barrier = 1);
    REFUSED(size = 0);
    REFUSED(size = sizeof(grown));
#undef REFUSED

    struct submit submit = refusal.sound;
    for (size_t i = 0; i < MOST_COMMANDS; i++) {
        submit_append(&submit, header, &grown.command);
    }
    expect_errno("one command too many", refusal_try(&refusal, &submit), EINVAL);
    refusal_end(&refusal);
    expect_errno("the unchanged header", refusal_try_command(&refusal, header, &grown), 0);
    expect_queue_works(fixture, fixture->client.queue);
}

static void compute_refusals(struct fixture *fixture)
{
    struct refusal refusal;
    refusal_begin(&refusal, fixture);
    const struct span *heap = &fixture->client.data.span;
    uint64_t heap_end = heap->address + heap->size;
    struct drm_asahi_cmd_compute command = refusal.job.command;
#define REFUSED(change, error) EXPECT_COMPUTE_REFUSED(&refusal, command, change, error)
    REFUSED(flags = 1, EOPNOTSUPP);
    REFUSED(helper.binary = 1, EOPNOTSUPP);
    REFUSED(helper.cfg = 1, EOPNOTSUPP);
    REFUSED(helper.data = 1, EOPNOTSUPP);
    REFUSED(cdm_ctrl_stream_base += 2, EINVAL);
    REFUSED(cdm_ctrl_stream_base = heap->address - 4, EINVAL);
    REFUSED(cdm_ctrl_stream_base = USC_BASE, EINVAL); /* both ends are bound, but not the middle */
    REFUSED(cdm_ctrl_stream_end += 2, EINVAL);
    REFUSED(cdm_ctrl_stream_end = command.cdm_ctrl_stream_base, EINVAL);
    REFUSED(cdm_ctrl_stream_end = command.cdm_ctrl_stream_base - 4, EINVAL);
    REFUSED(cdm_ctrl_stream_end = heap_end + 4, EINVAL);

    /* Never sent as it is: where an M4 takes a compute sampler table is not established. */
    command.sampler_heap = heap->address;
    command.sampler_count = 2;
    REFUSED(sampler_count = 0, EINVAL);
    REFUSED(sampler_count = MOST_SAMPLERS + 1, EINVAL);
    REFUSED(sampler_heap = 0, EINVAL);
    REFUSED(sampler_heap += SAMPLER_SIZE / 2, EINVAL);
    REFUSED(sampler_heap = heap_end - SAMPLER_SIZE, EINVAL);
#undef REFUSED
    refusal_end(&refusal);
}

static void attachment_refusals(struct fixture *fixture)
{
    struct refusal refusal;
    refusal_begin(&refusal, fixture);
    struct drm_asahi_attachment list[MOST_ATTACHMENTS + 1];
    attach_output(list, ARRAY_SIZE(list), &refusal.job);
    struct drm_asahi_cmd_header header = attachments_header(1);
#define REFUSED(change)                              \
    EXPECT_CHANGED("an attachment", list[0], change, \
                   refusal_try_command(&refusal, header, &changed), EINVAL)
    REFUSED(pad = 1);
    REFUSED(flags = 1);
    REFUSED(pointer = FREE_ADDRESS);
    REFUSED(pointer = USC_BASE); /* read-only */
    REFUSED(size = fixture->client.data.span.size);
    REFUSED(size = UINT64_MAX);
#undef REFUSED
#define REFUSED(change)                                                                         \
    EXPECT_CHANGED("attachments", header, change, refusal_try_command(&refusal, changed, list), \
                   EINVAL)
    REFUSED(size = sizeof(list));
    REFUSED(size += 8);
    REFUSED(vdm_barrier = 0);
    REFUSED(cdm_barrier = 0);
#undef REFUSED

    struct submit submit = {0};
    submit_append(&submit, header, list);
    expect_errno("attachments and nothing else", refusal_try(&refusal, &submit), EINVAL);
    refusal_end(&refusal);
}

const struct group submit_group = {
    .name = "submit",
    .summary = "Command buffers, and that a refused one changes nothing",
    .tests =
        (const struct test[]){
            {"a chain of 64 commands", most_commands},
            {"two launches, a barrier and a jump in one stream", stream_in_two_pieces},
            {"commands from older and newer user space", other_sizes},
            {"attachments", attachments},
            {"SUBMIT refusals", ioctl_refusals},
            {"refusals of a header", header_refusals},
            {"refusals of a compute command", compute_refusals},
            {"refusals of attachments", attachment_refusals},
            {0},
        },
};
