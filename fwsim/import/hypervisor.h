/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the parts of the reader of hypervisor logs share. */
#ifndef FWSIM_IMPORT_HYPERVISOR_H
#define FWSIM_IMPORT_HYPERVISOR_H

#include "import/hypervisor-line.h"
#include "import/log-pass.h"

enum owner {
    OWNER_PRIMARY = INSTANCE_PRIMARY,
    OWNER_SECONDARY = INSTANCE_SECONDARY,
    OWNER_FOREIGN,
};

/* A verbose log tells of one message up to three times, in this order. */
enum telling {
    TOLD_BY_REGISTERS,
    TOLD_BY_MAILBOX,
    TOLD_BY_ENDPOINT,
};

struct told_message {
    enum telling telling;
    bool is_sent;
    uint64_t endpoint;
    uint64_t word;
};

/* What the line before said, so that a second line about the same access adds nothing. */
struct twin {
    uint64_t address;
    uint64_t named_offset;
};

struct reader {
    struct log_pass *pass;
    struct hypervisor_line line;
    GHashTable *endpoints; /* numbers, by tracer and name */
    struct told_message last_message;
    uint64_t payloads[2]; /* the last word in each direction's first register */
    struct event ring_message;
    GString *ring_text; /* empty unless `ring_message` is still being read */
};

/* Each function that reads is false unless the line is of its form. */

/* hypervisor-messages.c */
enum owner hypervisor_owner_of(const char *device);
void hypervisor_follow_mailbox(struct reader *reader, const char *device, uint64_t offset,
                               bool is_write, uint64_t value);
bool hypervisor_read_message(struct reader *reader);
bool hypervisor_read_endpoint_note(struct reader *reader);

/* hypervisor-accesses.c */
bool hypervisor_read_access(struct reader *reader, struct twin *twin);
bool hypervisor_read_twin(struct reader *reader, struct twin before);
bool hypervisor_read_system_instruction(struct reader *reader);

#endif
