/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "play/whereabouts.h"

#include <inttypes.h>

#include "trace/peek.h"

struct search {
    const struct trace_image *image;
    uint64_t physical;
    uint64_t size; /* of the smallest structure found, or UINT64_MAX */
    char *name;
};

static char *name_byte(const struct abi_struct *structs, const struct abi_node *node,
                       uint64_t offset)
{
    const struct abi_struct *layout = &structs[node->object.type];
    const struct abi_field *field = abi_field_at(structs, node->object.type, offset);

    /* A bare word is better known by what points to it. */
    if (field && field->id == F_VALUE && node->link) {
        return g_strdup_printf("%s.%s", structs[node->parent->object.type].name, node->link->name);
    }
    return field ? g_strdup_printf("%s.%s", layout->name, field->name)
                 : g_strdup_printf("%s+0x%" PRIx64, layout->name, offset);
}

static enum abi_verdict visit(void *opaque, const struct abi_node *node)
{
    struct search *search = opaque;

    for (uint64_t done = 0, piece; node->bytes && node->size < search->size && done < node->size;
         done += piece) {
        uint64_t physical;
        piece = size_within_page(node->object.address + done, node->size - done);
        if (trace_image_translate(search->image, IMAGE_FIRMWARE_SPACE, node->object.address + done,
                                  &physical) == MMU_OK &&
            range_contains((struct fwsim_range){physical, piece}, search->physical)) {
            g_free(search->name);
            search->name = name_byte(trace_image_core(search->image)->chip->structs, node,
                                     done + search->physical - physical);
            search->size = node->size;
        }
    }
    return ABI_ENTER;
}

void append_whereabouts(GString *text, const struct trace_image *image, struct abi_object root,
                        uint64_t physical)
{
    struct search search = {image, physical, UINT64_MAX, NULL};
    const struct abi_walk walk = {trace_image_core(image)->chip, firmware_memory(image),
                                  ABI_REACH_USED, visit, &search};

    if (root.type != ABI_NONE) {
        abi_walk(&walk, root, "root");
    }
    if (search.name) {
        g_autofree char *name = g_ascii_strdown(search.name, -1);
        g_string_append_printf(text, "%s at ", name);
        g_free(search.name);
    }
    g_string_append_printf(text, "physical 0x%" PRIx64, physical);
}
