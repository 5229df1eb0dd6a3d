/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "record/session.h"

#include "lib/command_line.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define RECORDER "/sys/kernel/debug/agx/record"

/* Sooner would cost compression. Later, more would go down with a machine that hangs. */
#define FLUSH_INTERVAL_NS (100 * NS_PER_MS)

static int open_recorder(void)
{
    const int fd = open(RECORDER, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        return fd;
    }
    if (errno == EACCES || errno == EPERM) {
        bad_input("%s: only root may record, since a trace holds every client's buffers", RECORDER);
    }
    if (errno == ENOENT) {
        bad_input("%s does not exist; load agx.ko, and mount debugfs", RECORDER);
    }
    bad_input("%s: %s", RECORDER,
              errno == EBUSY ? "another program is recording" : strerror(errno));
}

void session_start(struct session *session, const char *path, struct agx_record_start settings)
{
    struct machine machine;

    /* Starting takes over a recording of the boot, so all that can fail comes first. */
    session->fd = open_recorder();
    machine_read(&machine);
    output_open(&session->output, path);
    if (ioctl(session->fd, AGX_RECORD_START, &settings) != 0) {
        const int error = errno;
        output_discard(&session->output);
        bad_input("the module cannot record with a buffer of %u MiB: %s", settings.buffer_mib,
                  strerror(error));
    }
    if (!(settings.flags & AGX_RECORD_REGISTERS)) {
        warnx("the kernel lacks CONFIG_TRACE_MMIO_ACCESS, so the trace will hold no register "
              "accesses or messages");
    }
    transcript_start(&session->transcript, &session->output, &machine, &settings);
    session->flushed_ns = monotonic_ns();
}

bool session_read(struct session *session)
{
    if (session->fd < 0) {
        return false;
    }
    const size_t room = sizeof(session->buffer) - session->pending;
    const ssize_t count = read(session->fd, session->buffer + session->pending, room);
    if (count < 0) {
        fatal("%s: cannot read it: %s", RECORDER, strerror(errno));
    }

    const size_t size = session->pending + count;
    const size_t taken = transcript_take(&session->transcript, session->buffer, size);
    session->pending = size - taken;
    memmove(session->buffer, session->buffer + taken, session->pending);

    if (monotonic_ns() - session->flushed_ns >= FLUSH_INTERVAL_NS) {
        writer_flush(&session->transcript.writer);
        session->flushed_ns = monotonic_ns();
    }
    if (session->output.failure) {
        /* The command goes on, at its usual speed. */
        close(session->fd);
        session->fd = -1;
    }
    return (size_t)count == room;
}

void session_finish(struct session *session)
{
    __u64 lost = 0;

    if (session->fd >= 0 && ioctl(session->fd, AGX_RECORD_STOP, &lost) != 0) {
        fatal("%s: cannot stop it: %s", RECORDER, strerror(errno));
    }
    while (session_read(session)) {
    }
    transcript_finish(&session->transcript, lost);

    if (session->transcript.writer.events == 0 && session->output.replaces) {
        /* A command that never reached the GPU is no reason to lose an earlier recording. */
        output_discard(&session->output);
    } else if (output_finish(&session->output) != 0) {
        bad_input("%s: cannot write it: %s", session->output.path,
                  strerror(session->output.failure));
    }
}
