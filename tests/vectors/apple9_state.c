/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Decodes the graphics cases that list fields: streams, state, descriptors and instructions. */
#include "abi/bases.h"
#include "lib/graphics_case.h"
#include "lib/played.h"
#include "lib/tap.h"

#include "gpu/isa/isa.h"
#include "gpu/render/ppp.h"
#include "gpu/render/vdm.h"
#include "util/error.h"

#include <inttypes.h>

struct decoding {
    struct space *space;
    uint64_t first;     /* the address of the first `mem` line */
    uint64_t next;      /* where the following block or record must be */
    uint64_t table;     /* the next word of the coefficient table */
    uint64_t at;        /* of the current line */
    GHashTable *fields; /* what we decode there, by key */
    struct vdm_vertex_state vertex;
    struct ppp_state ppp;
};

static void put_text(struct decoding *decoding, const char *key, char *text)
{
    g_hash_table_insert(decoding->fields, (char *)key, text);
}

static void put(struct decoding *decoding, const char *key, uint64_t value)
{
    put_text(decoding, key, g_strdup_printf("%" PRIu64, value));
}

static void put_draw(struct decoding *decoding, const struct vdm_draw *draw)
{
    put(decoding, "primitive", draw->topology);
    put(decoding, "restart", draw->restart);
    put(decoding, "count", draw->count);
    put(decoding, "instances", draw->instances);
    put(decoding, "start", draw->start);
    put(decoding, "index_bytes", draw->index_bytes);
    put(decoding, "index_offset", draw->index_offset);
    put(decoding, "index_words", draw->index_words);
}

static const char *decode_block(struct decoding *decoding)
{
    static const char *const kinds[] = {"ppp", "barrier", "state", "draw", "link", "", "end", ""};
    uint32_t words[VDM_MAX_BLOCK_WORDS] = {0};
    struct vdm_block block;
    space_read(decoding->space, decoding->first + decoding->next, words, sizeof(words));
    const char *problem = vdm_decode(words, &block, &decoding->vertex);
    put(decoding, "at", decoding->next);
    decoding->next += vdm_block_words(words[0]) * sizeof(*words);
    put_text(decoding, "kind", g_strdup(kinds[block.kind]));
    put(decoding, "words", block.ppp_words);
    put(decoding, "offset", block.offset);
    put(decoding, "launch", decoding->vertex.launch);
    put(decoding, "outputs", decoding->vertex.outputs);
    put(decoding, "provoking", decoding->vertex.provoking);
    put(decoding, "restart_index", decoding->vertex.restart_index);
    put_draw(decoding, &block.draw);
    return problem;
}

static void put_faces(struct decoding *decoding, const struct ppp_state *ppp)
{
    static const char *const keys[SIDES][3] = {
        {"front_depth_func", "front_depth_write", "front_stencil_func"},
        {"back_depth_func", "back_depth_write", "back_stencil_func"},
    };
    for (unsigned side = 0; side < SIDES; side++) {
        put(decoding, keys[side][0], bits_get(FACE_DEPTH_COMPARE, ppp->face[side]));
        put(decoding, keys[side][1], !(ppp->face[side] & FACE_NO_DEPTH_WRITE));
        put(decoding, keys[side][2], bits_get(STENCIL_COMPARE, ppp->stencil[side]));
    }
}

static const char *decode_record(struct decoding *decoding)
{
    const struct ppp_state *ppp = &decoding->ppp;
    uint32_t record[PPP_MAX_RECORD_WORDS] = {0};
    space_read(decoding->space, decoding->first + decoding->at, record, sizeof(record));
    const unsigned words = ppp_record_words(record[0]);
    const char *problem = ppp_apply(&decoding->ppp, record, words);
    if (record[0] & PPP_FRAGMENT) {
        decoding->table = GPU_USC_BASE + ppp->fragment.table;
    }
    put(decoding, "words", words);
    put(decoding, "bindings", bits_get(FRAGMENT_BINDINGS, ppp->fragment.counts));
    put(decoding, "table", ppp->fragment.table);
    put(decoding, "launch", (uint64_t)ppp->fragment.launch * LAUNCH_ALIGNMENT);
    put(decoding, "varyings_on", bits_get(SELECT_VARYINGS, ppp->output_select));
    put(decoding, "outputs", ppp->output_count);
    put(decoding, "scissor_on", bits_get(CONTROL_SCISSOR, ppp->control));
    put(decoding, "stencil_on", bits_get(CONTROL_STENCIL, ppp->control));
    put_faces(decoding, ppp);
    put(decoding, "pass", bits_get(CONTROL_PASS, ppp->control_2));
    put(decoding, "no_merge", bits_get(CONTROL_NO_MERGE, ppp->control_2));
    put(decoding, "object", bits_get(FACE_2_OBJECT, ppp->face_2[SIDE_FRONT]));
    put(decoding, "primitive_id", bits_get(CULL_2_PRIMITIVE_ID, ppp->cull_2));
    put(decoding, "cull_front", bits_get(CULL_FRONT, ppp->cull));
    put(decoding, "cull_back", bits_get(CULL_BACK, ppp->cull));
    put(decoding, "provoking", bits_get(CULL_PROVOKING, ppp->cull) - 1);
    put(decoding, "depth_clip", bits_get(CULL_DEPTH_CLIP, ppp->cull));
    put(decoding, "depth_clamp", bits_get(CULL_DEPTH_CLAMP, ppp->cull));
    put(decoding, "front_ccw", bits_get(CULL_FRONT_CCW, ppp->cull));
    return problem;
}

static const char *decode_table_word(struct decoding *decoding)
{
    uint32_t word = 0;
    const bool mapped = space_read(decoding->space, decoding->table, &word, sizeof(word));
    decoding->table += sizeof(word);
    put(decoding, "slots", bits_get(TABLE_SLOTS, word));
    put(decoding, "coefficients", bits_get(TABLE_COEFFICIENTS, word));
    put(decoding, "count", bits_get(BINDING_EXTRA_COMPONENTS, word) + 1);
    put(decoding, "mode", bits_get(BINDING_MODE, word));
    put(decoding, "source", bits_get(BINDING_SOURCE, word));
    put(decoding, "slot", bits_get(BINDING_SLOT, word));
    put(decoding, "coefficient", bits_get(BINDING_COEFFICIENT, word));
    return mapped ? NULL : "the coefficient table is not in the case";
}

static const char *decode_image(struct decoding *decoding, enum descriptor_kind kind)
{
    uint8_t bytes[IMAGE_DESCRIPTOR_SIZE] = {0};
    struct image image;
    space_read(decoding->space, decoding->at, bytes, sizeof(bytes));
    image_decode(kind, bytes, &image);
    char swizzle[FORMAT_CHANNELS + 1] = "";
    for (unsigned channel = 0; channel < FORMAT_CHANNELS; channel++) {
        swizzle[channel] = "RGBA10??"[image.swizzle[channel]];
    }
    put_text(decoding, "swizzle", g_strdup(swizzle));
    put(decoding, "dimension", image.dimension);
    put(decoding, "layout", image.layout);
    put(decoding, "channels", image.code);
    put(decoding, "type", image.type);
    put(decoding, "width", image.width);
    put(decoding, "height", image.height);
    put(decoding, "layers", image.layers);
    put(decoding, "samples", image.samples);
    put(decoding, "address", image.address);
    put(decoding, "row_bytes", image.row_bytes);
    put(decoding, "srgb", image.srgb);
    put(decoding, "mipmapped", image.mipmapped);
    put(decoding, "compressed", image.compressed);
    put(decoding, "metadata", image.metadata);
    put(decoding, "first_level", image.first_level);
    put(decoding, "last_level", image.last_level);
    return NULL;
}

static const char *decode_sampler(struct decoding *decoding)
{
    uint64_t word = 0;
    space_read(decoding->space, decoding->at, &word, sizeof(word));
    const struct sampler sampler = sampler_decode(word);
    put_text(decoding, "min_lod", g_strdup_printf("%g", sampler.min_level));
    put_text(decoding, "max_lod", g_strdup_printf("%g", sampler.max_level));
    put_text(decoding, "wrap",
             g_strdup_printf("%u,%u,%u", sampler.wrap[0], sampler.wrap[1], sampler.wrap[2]));
    put(decoding, "mag", sampler.magnify);
    put(decoding, "min", sampler.minify);
    put(decoding, "mip", sampler.mip);
    put(decoding, "compare", sampler.compare);
    put(decoding, "border", sampler.border);
    return NULL;
}

static const char *name_of(const struct isa_instruction *instruction)
{
    static const char *const names[] = {
        [ISA_SAMPLE] = "sample",
        [ISA_BLOCK_STORE] = "block_store",
        [ISA_TILE_LOAD] = "tile_load",
        [ISA_TILE_STORE] = "tile_store",
        [ISA_UNPACK] = "unpack",
        [ISA_GET_SPECIAL] = "system_value",
        [ISA_VERTEX_OUTPUT] = "vertex_output",
        [ISA_ITERATE] = "iterate",
    };
    if (instruction->op == ISA_PACK && instruction->variant == ISA_UNORM8) {
        return "pack_unorm8";
    }
    if (instruction->op == ISA_FMUL && instruction->operands[ISA_DEST].file == ISA_EXPORT) {
        return "export_multiply";
    }
    const char *name = instruction->op < G_N_ELEMENTS(names) ? names[instruction->op] : NULL;
    return name ? name : "another";
}

static const char *decode_instruction(struct decoding *decoding, const char *digits)
{
    static const struct {
        const char *key;
        enum isa_role role;
    } roles[] = {
        {"dest", ISA_DEST},
        {"a", ISA_A},
        {"b", ISA_B},
        {"source", ISA_A},
        {"word", ISA_A},
        {"number", ISA_A},
        {"slot", ISA_SLOT},
        {"texture", ISA_TEXTURE},
        {"sampler", ISA_SAMPLER},
        {"mode", ISA_MODE},
        {"channels", ISA_CHANNELS},
        {"gather", ISA_GATHER},
        {"filter", ISA_FILTER},
        {"image", ISA_IMAGE},
        {"class", ISA_CONTENTS},
    };
    g_autoptr(GByteArray) bytes = case_append_hex(g_byte_array_new(), digits);
    struct isa_instruction instruction;
    if (!isa_decode(bytes->data, bytes->len, &instruction) || instruction.size != bytes->len) {
        return "it is not an instruction of that length";
    }
    const struct isa_operand *operands = instruction.operands;
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++) {
        put(decoding, roles[i].key, operands[roles[i].role].number >> operands[roles[i].role].half);
    }
    for (enum isa_role role = ISA_DEST; role <= ISA_B; role++) {
        if (operands[role].file == ISA_EXPORT) {
            put(decoding, "export", operands[role].number);
        }
    }
    const struct isa_operand *halved = &operands[instruction.op == ISA_PACK ? ISA_DEST : ISA_A];
    put(decoding, "half", halved->half & halved->number);
    put(decoding, "mask_half", operands[ISA_SAMPLES].number);
    put(decoding, "kind", instruction.variant);
    put_text(decoding, "op", g_strdup(name_of(&instruction)));
    return NULL;
}

static const char *decode(struct decoding *decoding, char **line)
{
    const char *kind = line[1];
    decoding->at = g_str_has_prefix(line[2], "at=") ? case_number(line[2] + strlen("at=")) : 0;
    put(decoding, "at", decoding->at);
    if (strcmp(kind, "texture") == 0 || strcmp(kind, "pbe") == 0) {
        return decode_image(decoding, *kind == 'p' ? DESCRIPTOR_PBE : DESCRIPTOR_TEXTURE);
    }
    if (strcmp(kind, "table") == 0 || strcmp(kind, "binding") == 0) {
        return decode_table_word(decoding);
    }
    if (strcmp(kind, "instruction") == 0) {
        return decode_instruction(decoding, line[2]);
    }
    if (strcmp(kind, "block") == 0) {
        return decode_block(decoding);
    }
    if (strcmp(kind, "record") == 0) {
        return decode_record(decoding);
    }
    return strcmp(kind, "sampler") == 0 ? decode_sampler(decoding) : "unknown expectation";
}

static bool check_line(struct decoding *decoding, char **line, GError **error)
{
    if (g_strv_length(line) < 3) {
        return FAIL(error, "an 'expect' line expects nothing");
    }
    g_hash_table_remove_all(decoding->fields);
    const char *problem = decode(decoding, line);
    if (problem) {
        return FAIL(error, "%s %s: %s", line[1], line[2], problem);
    }
    for (char **word = line + 2; *word; word++) {
        g_auto(GStrv) pair = g_strsplit(*word, "=", 2);
        if (!pair[1]) {
            continue;
        }
        const char *actual = g_hash_table_lookup(decoding->fields, pair[0]);
        if (!actual ||
            (g_str_has_prefix(pair[1], "0x") ? case_number(actual) != case_number(pair[1])
                                             : strcmp(actual, pair[1]) != 0)) {
            return FAIL(error, "%s %s: %s is %s, not %s", line[1], line[2], pair[0],
                        actual ? actual : "not decoded", pair[1]);
        }
    }
    return true;
}

static bool check_case(G_GNUC_UNUSED const char *name, const GPtrArray *lines, GError **error)
{
    g_autoptr(GString) text = g_string_new("render\n");
    case_append_memory(lines, text);
    g_autoptr(Played) played = played_load(text->str, 1, error);
    if (!played) {
        return false;
    }
    g_autoptr(GHashTable) fields = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    char **first = case_find(lines, "mem", NULL, 2);
    struct decoding decoding = {
        .space = played->script->space,
        .first = first ? case_number(first[1]) : 0,
        .fields = fields,
    };
    for (guint i = 0; i < lines->len; i++) {
        if (line_is(lines->pdata[i], "expect", NULL, 1) &&
            !check_line(&decoding, lines->pdata[i], error)) {
            return false;
        }
    }
    return true;
}

int main(void)
{
    static const char *const kinds[] = {"vdm", "ppp", "descriptor", "instructions"};
    struct tap tap = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *pattern = g_strdup_printf("apple9/graphics/%s-*.txt", kinds[i]);
        cases_run(&tap, pattern, check_case);
    }
    return tap_done(&tap);
}
