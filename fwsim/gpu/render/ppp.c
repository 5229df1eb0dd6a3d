/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/render/ppp.h"

#include <glib.h>

#define PART(bits, member)                                               \
    {                                                                    \
        bits, offsetof(struct ppp_state, member),                        \
            G_SIZEOF_MEMBER(struct ppp_state, member) / sizeof(uint32_t) \
    }

/* No known record sets the bits of the two control words; they come with the face words. */
static const struct part {
    uint32_t bits;
    uint8_t offset, words;
} parts[] = {
    PART(PPP_CONTROL | PPP_FRONT | PPP_FRONT_STENCIL | PPP_BACK, control),
    PART(PPP_CONTROL_2 | PPP_FRONT_2 | PPP_BACK_2, control_2),
    PART(PPP_FRONT, face[SIDE_FRONT]),
    PART(PPP_FRONT_2, face_2[SIDE_FRONT]),
    PART(PPP_FRONT_STENCIL, stencil[SIDE_FRONT]),
    PART(PPP_BACK, face[SIDE_BACK]),
    PART(PPP_BACK_2, face_2[SIDE_BACK]),
    PART(PPP_BACK_STENCIL, stencil[SIDE_BACK]),
    PART(PPP_ARRAY_INDICES, array_indices),
    PART(PPP_REGION, region),
    PART(PPP_VIEWPORT, viewport),
    PART(PPP_W_CLAMP, w_clamp),
    PART(PPP_OUTPUT_SELECT, output_select),
    PART(PPP_VARYING_COUNTS, varying_counts),
    PART(PPP_HALF_VARYING_COUNTS, half_varying_counts),
    PART(PPP_CULL, cull),
    PART(PPP_CULL_2, cull_2),
    PART(PPP_FRAGMENT, fragment),
    PART(PPP_OCCLUSION, occlusion),
    PART(PPP_COLOUR_OUTPUT, colour_output),
    PART(PPP_UNKNOWN_26, unknown_26),
    PART(PPP_OUTPUT_COUNT, output_count),
    PART(PPP_UNKNOWN_28, unknown_28),
};

#define UNKNOWN_PARTS (BIT(9) | BIT(20) | BITS(31, 29))

unsigned ppp_record_words(uint32_t header)
{
    unsigned words = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        words += header & parts[i].bits ? parts[i].words : 0;
    }
    return words;
}

const char *ppp_apply(struct ppp_state *state, const uint32_t *record, unsigned count)
{
    const uint32_t header = *record++;
    if (header & UNKNOWN_PARTS) {
        return "unknown bits in the header";
    }
    if (header & PPP_EXTRA_VIEWPORTS) {
        return "several viewports are not supported";
    }
    if (ppp_record_words(header) != count) {
        return "the header does not fit the size that the stream gives";
    }
    state->seen |= header;
    for (const struct part *part = parts; part < parts + G_N_ELEMENTS(parts); part++) {
        if (header & part->bits) {
            memcpy((uint8_t *)state + part->offset, record, part->words * sizeof(uint32_t));
            record += part->words;
        }
    }
    return NULL;
}

unsigned ppp_encode(const struct ppp_state *state, uint32_t header, uint32_t *record)
{
    unsigned count = 0;
    record[count++] = header;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (header & parts[i].bits) {
            memcpy(record + count, (const uint8_t *)state + parts[i].offset,
                   parts[i].words * sizeof(uint32_t));
            count += parts[i].words;
        }
    }
    return count;
}
