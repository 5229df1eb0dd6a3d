// SPDX-License-Identifier: GPL-2.0-or-later
/* The checks on a submit. Nothing that a client can see changes until all have passed. */

#include <linux/slab.h>
#include <linux/string.h>

#include <uapi/drm/asahi_drm.h>

#include "agx_bind.h"
#include "agx_job.h"
#include "agx_queue.h"
#include "agx_submit.h"
#include "agx_sync.h"
#include "agx_vm.h"

#define MAX_BUFFER_SIZE	SZ_1M

/* A walk through the driver's copy of the command buffer. Nothing in that need be aligned. */
struct parser {
	struct drm_file *file;
	struct agx_vm *vm;
	const u8 *next;
	const u8 *end;
	struct drm_asahi_cmd_header header;
	const u8 *payload;
};

static int refuse(struct parser *p, int err, const char *reason)
{
	return agx_refuse(agx_vm_device(p->vm), err, reason);
}

static bool next_command(struct parser *p)
{
	if (p->end - p->next < sizeof(p->header))
		return false;

	memcpy(&p->header, p->next, sizeof(p->header));
	p->payload = p->next + sizeof(p->header);
	if (p->end - p->payload < p->header.size)
		return false;

	p->next = p->payload + p->header.size;
	return true;
}

/* Checks the framing, and returns how many commands go to the hardware. */
static int count_commands(struct parser p)
{
	int count = 0;

	while (next_command(&p))
		count += p.header.cmd_type == DRM_ASAHI_CMD_RENDER ||
			 p.header.cmd_type == DRM_ASAHI_CMD_COMPUTE;
	if (p.next != p.end)
		return refuse(&p, -EINVAL, "a command runs past the end of the buffer");
	if (!count || count > AGX_MAX_COMMANDS)
		return refuse(&p, -EINVAL, "no hardware command, or too many");
	return count;
}

/* Older clients send less, and newer ones may send more as long as it is zero. */
static int read_payload(struct parser *p, void *payload, size_t size)
{
	size_t sent = p->header.size;

	if (sent > size && !mem_is_zero(p->payload + size, sent - size))
		return refuse(p, -EINVAL, "unknown command fields set");

	memcpy_and_pad(payload, size, p->payload, sent, 0);
	return 0;
}

/* A barrier counts the submit's commands that are awaited, on top of all earlier submits'. */
static int read_barrier(struct parser *p, u16 barrier, u32 earlier_commands, u16 *unawaited)
{
	if (barrier == DRM_ASAHI_BARRIER_NONE)
		*unawaited = barrier;
	else if (barrier <= earlier_commands)
		*unawaited = earlier_commands - barrier;
	else
		return refuse(p, -EINVAL, "a barrier names a later command");
	return 0;
}

static int parse_command(struct parser *p, struct agx_job *job, enum agx_kind kind)
{
	u32 *counts = job->counts;
	struct agx_command *command = &job->commands[counts[AGX_RENDER] + counts[AGX_COMPUTE]];
	struct drm_asahi_cmd_compute compute;
	struct drm_asahi_cmd_render render;
	int err;

	command->kind = kind;
	err = read_barrier(p, p->header.vdm_barrier, counts[AGX_RENDER],
			   &command->unawaited[AGX_RENDER]) ?:
	      read_barrier(p, p->header.cdm_barrier, counts[AGX_COMPUTE],
			   &command->unawaited[AGX_COMPUTE]);
	if (err)
		return err;

	counts[kind]++;
	if (kind == AGX_RENDER)
		return read_payload(p, &render, sizeof(render)) ?:
		       agx_command_read_render(command, p->file, p->vm, &render);
	return read_payload(p, &compute, sizeof(compute)) ?:
	       agx_command_read_compute(command, p->file, p->vm, &compute);
}

/* They are only hints, and the proven driver passes none on. */
static int check_attachments(struct parser *p)
{
	struct drm_asahi_attachment attachment;
	size_t size = p->header.size;

	if (p->header.vdm_barrier != DRM_ASAHI_BARRIER_NONE ||
	    p->header.cdm_barrier != DRM_ASAHI_BARRIER_NONE)
		return refuse(p, -EINVAL, "attachments take no barrier");
	if (size % sizeof(attachment) || size / sizeof(attachment) > AGX_MAX_ATTACHMENTS)
		return refuse(p, -EINVAL, "part of an attachment, or too many");

	for (size_t offset = 0; offset < size; offset += sizeof(attachment)) {
		memcpy(&attachment, p->payload + offset, sizeof(attachment));
		if (attachment.flags || attachment.pad)
			return refuse(p, -EINVAL, "unknown attachment flags, or padding set");
		if (!agx_bind_covers(p->vm, attachment.pointer, attachment.size,
				     DRM_ASAHI_BIND_WRITE))
			return refuse(p, -EINVAL, "an attachment is not writable");
	}
	return 0;
}

static int parse_commands(struct parser *p, struct agx_job *job)
{
	int err = 0;

	while (!err && next_command(p)) {
		switch (p->header.cmd_type) {
		case DRM_ASAHI_CMD_RENDER:
			err = parse_command(p, job, AGX_RENDER);
			break;
		case DRM_ASAHI_CMD_COMPUTE:
			err = parse_command(p, job, AGX_COMPUTE);
			break;
		case DRM_ASAHI_SET_VERTEX_ATTACHMENTS:
		case DRM_ASAHI_SET_FRAGMENT_ATTACHMENTS:
		case DRM_ASAHI_SET_COMPUTE_ATTACHMENTS:
			err = check_attachments(p);
			break;
		default:
			err = refuse(p, -EINVAL, "unknown command type");
		}
	}
	return err;
}

static int submit(struct drm_file *file, struct agx_queue *queue,
		  const struct drm_asahi_submit *args, const u8 *buffer)
{
	struct parser p = {
		.file = file,
		.vm = queue->vm,
		.next = buffer,
		.end = buffer + args->cmdbuf_size,
	};
	int count = count_commands(p), err;
	struct agx_syncs syncs = {};
	struct agx_job *job;

	if (count < 0)
		return count;
	if (READ_ONCE(queue->cancelled))
		return refuse(&p, -ECANCELED, "an earlier job of this queue has failed");

	job = agx_job_create(queue, count, file->client_id);
	if (IS_ERR(job))
		return PTR_ERR(job);

	/* What the commands were checked against stays bound until they have finished. */
	err = agx_syncs_read(&syncs, file, args, job) ?: mutex_lock_interruptible(&p.vm->lock);
	if (!err) {
		err = parse_commands(&p, job) ?: agx_job_push(job, &syncs);
		mutex_unlock(&p.vm->lock);
	}

	if (err)
		agx_job_free(job);
	agx_syncs_free(&syncs);
	return err;
}

int agx_ioctl_submit(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct agx_device *agx = to_agx_device(drm);
	struct drm_asahi_submit *args = data;
	struct agx_queue *queue;
	void *buffer;
	int err;

	if (args->flags || args->pad)
		return agx_refuse(agx, -EINVAL, "unknown submit flags, or padding set");
	if (!args->cmdbuf_size || args->cmdbuf_size > MAX_BUFFER_SIZE)
		return agx_refuse(agx, -EINVAL, "the command buffer is empty, or too large");
	if (agx_runtime_lost(agx))
		return agx_refuse(agx, -EIO, "the device is lost");

	queue = agx_queue_lookup(file, args->queue_id);
	if (IS_ERR(queue))
		return PTR_ERR(queue);

	buffer = vmemdup_user(u64_to_user_ptr(args->cmdbuf), args->cmdbuf_size);
	if (IS_ERR(buffer)) {
		err = PTR_ERR(buffer);
	} else {
		err = submit(file, queue, args, buffer);
		kvfree(buffer);
	}
	agx_queue_put(queue);
	return err;
}
