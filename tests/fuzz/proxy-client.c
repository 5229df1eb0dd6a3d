/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the host's end takes from a target: replies, console text, and Apple's device tree. */
#include "target/mac.h"
#include "util/error.h"

static bool discard(G_GNUC_UNUSED void *opaque, G_GNUC_UNUSED const void *bytes,
                    G_GNUC_UNUSED size_t size, G_GNUC_UNUSED GError **error)
{
    return true;
}

static bool take(void *opaque, void *bytes, size_t size, G_GNUC_UNUSED int patience_ms,
                 GError **error)
{
    struct adt_span *rest = opaque;
    if (size > rest->size) {
        return FAIL(error, "the input has ended");
    }
    memcpy(bytes, rest->bytes, size);
    *rest = (struct adt_span){rest->bytes + size, rest->size - size};
    return true;
}

static void check_line(G_GNUC_UNUSED void *opaque, const char *line)
{
    for (; *line; line++) {
        g_assert(g_ascii_isprint(*line));
    }
}

static void read_as_replies(const uint8_t *data, size_t size)
{
    g_autofree uint8_t *stream = g_memdup2(data, size);
    for (size_t at = 0; at + sizeof(struct proxy_reply) <= size; at++) {
        if (proxy_sync(0, stream[at])) {
            proxy_seal(stream + at, sizeof(struct proxy_reply));
            at += sizeof(struct proxy_reply) - 1;
        }
    }
    struct adt_span rest = {stream, size};
    struct mac mac = {0};
    mac_identify(&mac, &(struct link){&rest, discard, take, check_line});
    g_clear_error(&mac.client.error);
}

/* The input flips bits of a good tree, so that the deep parts are reached. */
static void read_as_tree(const uint8_t *data, size_t size)
{
    struct machine_description machine = {.chip = &a18pro_chip,
                                          .board = a18pro_chip.reference_board};
    size_t tree_size;
    g_autofree uint8_t *tree = g_bytes_unref_to_data(device_tree_make(&machine), &tree_size);
    for (size_t i = 0; i + 3 <= size; i += 3) {
        tree[(data[i] | (size_t)data[i + 1] << 8) % tree_size] ^= data[i + 2];
    }
    g_autoptr(GError) error = NULL;
    const bool was_read = device_tree_read((struct adt_span){tree, tree_size}, &machine, &error);
    g_assert(was_read == !error);
    device_tree_read((struct adt_span){data, size}, &machine, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_as_replies(data, size);
    read_as_tree(data, size);
    return 0;
}
