/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "completion/atlas.h"

/* Ten times what the driver's init data has. */
#define PIECE_LIMIT 4096

struct atlas {
    GArray *pieces;
    GHashTable *pages;
};

struct page {
    uint64_t address;
    GArray *indices; /* of its pieces */
};

struct survey {
    struct atlas *atlas;
    const struct trace_image *image;
    enum anchor anchor;
};

static void free_page(gpointer page)
{
    g_array_unref(((struct page *)page)->indices);
    g_free(page);
}

struct atlas *atlas_new(void)
{
    struct atlas *atlas = g_new(struct atlas, 1);
    atlas->pieces = g_array_new(FALSE, FALSE, sizeof(struct piece));
    atlas->pages = address_set_new(free_page);
    return atlas;
}

void atlas_free(struct atlas *atlas)
{
    g_array_unref(atlas->pieces);
    g_hash_table_unref(atlas->pages);
    g_free(atlas);
}

static void add_piece(struct atlas *atlas, const struct piece *piece)
{
    struct page *page =
        address_set_provide(atlas->pages, PAGE_BASE(piece->physical), sizeof(*page));
    if (!page->indices) {
        page->indices = g_array_new(FALSE, FALSE, sizeof(guint));
    }
    g_array_append_val(page->indices, atlas->pieces->len);
    g_array_append_vals(atlas->pieces, piece, 1);
}

/* A ring of items, and a word that is not marked as written, have no fields to say so. */
static bool is_only_read(const struct abi_node *node)
{
    const enum abi_type type = node->object.type;
    return type == ABI_ITEM_RING ||
           ((type == ABI_U32 || type == ABI_U64) && node->link && !node->link->written);
}

static enum abi_verdict add_node(void *opaque, const struct abi_node *node)
{
    const struct survey *survey = opaque;
    struct piece piece = {
        .object = node->object, .object_size = node->size, .anchor = survey->anchor};

    if (node->in_place || !node->bytes || is_only_read(node)) {
        return ABI_ENTER;
    }
    for (; piece.offset < node->size; piece.offset += piece.size) {
        const uint64_t address = node->object.address + piece.offset;
        piece.size = size_within_page(address, node->size - piece.offset);
        if (trace_image_translate(survey->image, IMAGE_FIRMWARE_SPACE, address, &piece.physical) ==
            MMU_OK) {
            add_piece(survey->atlas, &piece);
        }
    }
    return survey->atlas->pieces->len < PIECE_LIMIT ? ABI_ENTER : ABI_STOP;
}

void atlas_add(struct atlas *atlas, const struct trace_image *image, struct abi_object start,
               enum abi_reach reach, enum anchor anchor)
{
    struct survey survey = {atlas, image, anchor};
    const struct abi_walk walk = {
        trace_image_core(image)->chip, firmware_memory(image), reach, add_node, &survey,
    };
    abi_walk(&walk, start, "");
}

static const struct page *find_page(const struct atlas *atlas, uint64_t physical)
{
    return g_hash_table_lookup(atlas->pages, &(uint64_t){PAGE_BASE(physical)});
}

bool atlas_has_page(const struct atlas *atlas, uint64_t physical)
{
    return find_page(atlas, physical) != NULL;
}

static const struct piece *smaller(const struct piece *best, const struct piece *piece)
{
    return !best || piece->object_size <= best->object_size ? piece : best;
}

const struct piece *atlas_find(const struct atlas *atlas, uint64_t physical)
{
    const struct page *page = find_page(atlas, physical);
    const struct piece *best = NULL;

    for (guint i = 0; page && i < page->indices->len; i++) {
        const struct piece *piece =
            &g_array_index(atlas->pieces, struct piece, g_array_index(page->indices, guint, i));
        if (physical - piece->physical < piece->size) {
            best = smaller(best, piece);
        }
    }
    return best;
}

const struct piece *atlas_find_target(const struct atlas *atlas, uint64_t address,
                                      enum anchor anchor)
{
    const struct piece *best = NULL;

    for (guint i = 0; i < atlas->pieces->len; i++) {
        const struct piece *piece = &g_array_index(atlas->pieces, struct piece, i);
        if (piece->anchor == anchor && piece->object_size > sizeof(uint64_t) &&
            address - piece->object.address < piece->object_size) {
            best = smaller(best, piece);
        }
    }
    return best;
}

bool piece_is_hosts(const struct chip *chip, const struct piece *piece, uint64_t physical)
{
    enum abi_type type = piece->object.type;
    uint64_t offset = piece->offset + (physical - piece->physical);

    while (chip->structs[type].size) {
        /* A list repeats its first entry. */
        offset %= chip->structs[type].size;
        const struct abi_field *field = abi_field_at(chip->structs, type, offset);
        if (!field || field->owner != ABI_BOTH ||
            (field->kind != ABI_STRUCTS && field->kind != ABI_ENTRIES)) {
            return field && field->owner == ABI_HOST;
        }
        offset -= field->offset;
        type = field->target;
    }
    return false;
}
