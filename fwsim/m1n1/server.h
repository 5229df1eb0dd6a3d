/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The target's end of the proxy protocol: finds requests in a stream of bytes, and answers. */
#ifndef FWSIM_M1N1_SERVER_H
#define FWSIM_M1N1_SERVER_H

#include "m1n1/protocol.h"
#include "m1n1/stand-in.h"

/* What a new connection or a reboot forgets. */
struct conversation {
    uint64_t features;
    struct proxy_request request;
    size_t received; /* of the request */
    uint64_t stray;  /* bytes since the last frame */

    bool in_transfer; /* the request is a write, whose data is arriving */
    bool transfer_failed;
    uint64_t transferred; /* the end mark included */
    uint32_t checksum_state;
    uint8_t end_mark[sizeof(uint32_t)];
};

struct server {
    /* The caller sets these before server_start(). */
    void *opaque;
    bool (*send)(void *opaque, const uint8_t *bytes, size_t size); /* false if the client is gone */
    void (*report)(void *opaque, const struct fwsim_report *report);

    struct stand_in mac;
    bool connected;
    bool has_lingered; /* after this client, however often its leaving is told */
    struct conversation talk;
    uint64_t connections;
    uint64_t requests;
    uint64_t reports_sent;
};

/* `server` must stay where it is until server_stop(). */
bool server_start(struct server *server, const struct stand_in_config *config, GError **error);
bool server_stop(struct server *server, GError **error);

/* A new client gets a cold machine. */
void server_connect(struct server *server);
void server_disconnect(struct server *server);

/* The bytes are untrusted, and may be divided anywhere. */
void server_receive(struct server *server, const uint8_t *bytes, size_t size);

#endif
