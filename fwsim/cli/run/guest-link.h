/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The host's end of the frames that the guest's init sends. The guest is not trusted. */
#ifndef FWSIM_CLI_RUN_GUEST_LINK_H
#define FWSIM_CLI_RUN_GUEST_LINK_H

#include "cli/run/protocol.h"
#include "cli/staged-file.h"

struct guest_link {
    /* Set by the caller, with the rest zero. */
    void (*output)(void *context, enum frame_kind stream, const char *data, size_t size);
    void *context;
    const char *out_folder; /* exists; NULL drops the guest's files */

    struct guest_end end; /* its outcome is 0 until the guest has sent it */
    uint64_t dropped_files;

    GByteArray *pending;
    bool in_file;
    struct staged_file file;
};

/* After a failure, feed it no more. */
bool guest_link_feed(struct guest_link *link, const char *data, size_t size, GError **error);

/* A file that is still incomplete does not appear. */
void guest_link_clear(struct guest_link *link);

#endif
