/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "m1n1/snapshot.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "abi/rtkit.h"
#include "m1n1/device-tree.h"
#include "m1n1/tables.h"
#include "util/error.h"
#include "util/json-stream.h"

/* The number that the format gives to the firmware's own address space. */
#define FIRMWARE_CONTEXT MMU_CONTEXTS

struct listed_page {
    uint64_t address;
    guint number; /* from 1 */
};

/* Pages in the order in which they were met. */
struct page_list {
    GArray *addresses;
    GHashTable *listed;
};

struct root {
    uint64_t context;
    uint64_t halves[2]; /* the lower's table and the upper's; 0 for none */
};

struct mapping {
    uint64_t address;
    uint64_t entry;
};

struct exporter {
    const char *folder;
    struct trace_image *image;
    const struct core *core;
    struct json_stream manifest;
    struct page_list data;
    struct page_list tables;
    uint64_t visited; /* tables and mappings */
    GArray *mappings; /* of the half that was visited last */
};

static struct page_list page_list_new(void)
{
    return (struct page_list){g_array_new(FALSE, FALSE, sizeof(uint64_t)), address_set_new(g_free)};
}

static void page_list_clear(struct page_list *list)
{
    g_array_unref(list->addresses);
    g_hash_table_unref(list->listed);
}

static guint page_list_add(struct page_list *list, uint64_t address)
{
    struct listed_page *page = address_set_provide(list->listed, address, sizeof(*page));
    if (!page->number) {
        page->number = g_array_append_val(list->addresses, address)->len;
    }
    return page->number - 1;
}

static bool put_table(void *opaque, uint64_t physical, G_GNUC_UNUSED enum mmu_level level)
{
    struct exporter *exporter = opaque;
    page_list_add(&exporter->tables, physical);
    json_put_number(&exporter->manifest, NULL, physical);
    return ++exporter->visited <= SNAPSHOT_PAGE_LIMIT;
}

static void note_mapping(void *opaque, uint64_t address, uint64_t entry)
{
    struct exporter *exporter = opaque;
    const struct mapping mapping = {address, entry};
    g_array_append_val(exporter->mappings, mapping);
    exporter->visited++;
}

/* Registers have no content, and a reserved region's is not saved page by page. */
static bool has_own_content(const struct core *core, uint64_t physical)
{
    bool is_own = physical >= core->chip->map.ram_base;
    for (enum fwsim_region id = 0; id < FWSIM_REGION_COUNT; id++) {
        is_own &= id == FWSIM_REGION_FIRMWARE || !range_contains(core->board.regions[id], physical);
    }
    return is_own;
}

static void put_mappings(struct exporter *exporter, const GArray *mappings)
{
    struct json_stream *json = &exporter->manifest;

    json_open_array(json, "mappings");
    for (guint i = 0; i < mappings->len; i++) {
        const struct mapping mapping = g_array_index(mappings, struct mapping, i);
        const uint64_t physical = mapping.entry & MMU_ENTRY_ADDRESS;
        json_open_object(json, NULL);
        json_put_number(json, "va", mapping.address);
        json_put_number(json, "pa", physical);
        json_put_number(json, "pte", mapping.entry);
        if (has_own_content(exporter->core, physical)) {
            json_put_number(json, "blob_index", page_list_add(&exporter->data, physical));
        } else {
            json_put_text(json, "blob_index", NULL);
        }
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_half(struct exporter *exporter, const struct root *root, size_t index, bool upper)
{
    struct json_stream *json = &exporter->manifest;

    g_array_set_size(exporter->mappings, 0);
    json_open_object(json, NULL);
    json_put_number(json, "root_index", index);
    json_put_number(json, "root_ctx_id", root->context);
    json_put_number(json, "selector", upper);
    json_open_array(json, "table_pages");
    if (root->halves[upper]) {
        tables_visit(exporter->core, root->halves[upper], upper ? MMU_UPPER_HALF : 0,
                     &(struct table_visitor){exporter, put_table, note_mapping});
    }
    json_close_array(json);
    put_mappings(exporter, exporter->mappings);
    json_close_object(json);
}

static void put_root(struct json_stream *json, const struct root *root, size_t index)
{
    json_open_object(json, NULL);
    json_put_number(json, "index", index);
    json_put_number(json, "ctx_id", root->context);
    json_put_number(json, "root0_pa", root->halves[0]);
    json_put_number(json, "root1_pa", root->halves[1]);
    json_close_object(json);
}

/* The contexts in use, and then each firmware instance. Returns how many. */
static size_t find_roots(const struct core *core, struct root roots[MMU_SPACE_COUNT])
{
    size_t count = 0;
    for (uint64_t slot = 0; slot < MMU_CONTEXTS; slot++) {
        const struct root root = {
            slot, {tables_context_root(core, slot, false), tables_context_root(core, slot, true)}};
        if (root.halves[0] || root.halves[1]) {
            roots[count++] = root;
        }
    }
    roots[count++] = (struct root){FIRMWARE_CONTEXT, {0, mmu_top_table(core, INSTANCE_PRIMARY)}};
    if (chip_has_secondary(core->chip)) {
        roots[count++] =
            (struct root){FIRMWARE_CONTEXT + 1, {0, mmu_top_table(core, INSTANCE_SECONDARY)}};
    }
    return count;
}

static void put_address_spaces(struct exporter *exporter)
{
    struct json_stream *json = &exporter->manifest;
    struct root roots[MMU_SPACE_COUNT];
    const size_t count = find_roots(exporter->core, roots);
    const size_t selected = count - 1 - chip_has_secondary(exporter->core->chip);
    g_autoptr(GArray) selected_mappings = g_array_new(FALSE, FALSE, sizeof(struct mapping));

    json_open_array(json, "root_mappings");
    for (size_t i = 0; i < count; i++) {
        put_half(exporter, &roots[i], i, false);
        put_half(exporter, &roots[i], i, true);
        if (i == selected) {
            g_array_append_vals(selected_mappings, exporter->mappings->data,
                                exporter->mappings->len);
        }
    }
    json_close_array(json);

    json_open_array(json, "roots");
    for (size_t i = 0; i < count; i++) {
        put_root(json, &roots[i], i);
    }
    json_close_array(json);

    json_open_object(json, "selected_root");
    json_put_number(json, "index", selected);
    json_put_number(json, "ctx_id", roots[selected].context);
    json_put_number(json, "root1_pa", roots[selected].halves[1]);
    json_close_object(json);
    put_mappings(exporter, selected_mappings);
}

static FILE *create(const struct exporter *exporter, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(exporter->folder, name, NULL);
    FILE *file = fopen(path, "wxe");
    if (!file) {
        error_set(error, "%s: %s", name, g_strerror(errno));
    }
    return file;
}

static bool finish(FILE *file, const char *name, GError **error)
{
    const bool failed_earlier = ferror(file);
    return (fclose(file) == 0 && !failed_earlier) || FAIL(error, "%s: %s", name, g_strerror(errno));
}

static const uint8_t *write_page(struct exporter *exporter, uint64_t address, FILE *file,
                                 GChecksum *digest)
{
    trace_image_trim(exporter->image);
    const uint8_t *page = core_ram_page(exporter->core, address);
    page = page ? page : zero_page;
    fwrite(page, 1, FWSIM_PAGE_SIZE, file);
    g_checksum_update(digest, page, FWSIM_PAGE_SIZE);
    return page;
}

static bool write_pages(struct exporter *exporter, const struct page_list *list, const char *stem,
                        const char *list_key, GError **error)
{
    struct json_stream *json = &exporter->manifest;
    g_autofree char *name = g_strconcat(stem, ".bin", NULL);
    g_autofree char *name_key = g_strconcat(stem, "_file", NULL);
    g_autofree char *digest_key = g_strconcat(stem, "_sha256", NULL);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    FILE *file = create(exporter, name, error);
    if (!file) {
        return false;
    }
    json_open_array(json, list_key);
    for (guint i = 0; i < list->addresses->len && !ferror(file); i++) {
        const uint64_t address = g_array_index(list->addresses, uint64_t, i);
        g_autofree char *page_digest = g_compute_checksum_for_data(
            G_CHECKSUM_SHA256, write_page(exporter, address, file, digest), FWSIM_PAGE_SIZE);
        json_open_object(json, NULL);
        json_put_number(json, "index", i);
        json_put_number(json, "original_pa", address);
        json_put_text(json, "sha256", page_digest);
        json_close_object(json);
    }
    json_close_array(json);
    json_put_text(json, name_key, name);
    json_put_text(json, digest_key, g_checksum_get_string(digest));
    return finish(file, name, error);
}

static bool write_region(struct exporter *exporter, const char *region, struct fwsim_range range,
                         GError **error)
{
    struct json_stream *json = &exporter->manifest;
    g_autofree char *name = g_strconcat(region, ".bin", NULL);
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    if (range.size > SNAPSHOT_REGION_LIMIT || PAGE_OFFSET(range.base | range.size)) {
        return FAIL(error, "the trace's region %s is too large, or not whole pages", region);
    }
    FILE *file = create(exporter, name, error);
    if (!file) {
        return false;
    }
    for (uint64_t offset = 0; offset < range.size; offset += FWSIM_PAGE_SIZE) {
        write_page(exporter, range.base + offset, file, digest);
    }
    json_open_object(json, NULL);
    json_put_text(json, "name", region);
    json_put_number(json, "pa", range.base);
    json_put_number(json, "size", range.size);
    json_put_text(json, "file", name);
    json_put_text(json, "sha256", g_checksum_get_string(digest));
    json_close_object(json);
    return finish(file, name, error);
}

/* A trace does not hold the firmware's own data, so that region is left out. */
static bool write_regions(struct exporter *exporter, GError **error)
{
    const struct core *core = exporter->core;
    const struct fwsim_range cursors = {core->chip->map.sgx.base + core->chip->sgx.host_cursors,
                                        2 * FWSIM_PAGE_SIZE};
    bool written = true;

    json_open_array(&exporter->manifest, "fixed_regions");
    for (enum fwsim_region id = 0; written && id < FWSIM_REGION_FIRMWARE; id++) {
        written = write_region(exporter, tree_region_name(id), core->board.regions[id], error);
    }
    if (written && core->chip->sgx.host_cursors) {
        written = write_region(exporter, "sgx-cursors", cursors, error);
    }
    json_close_array(&exporter->manifest);
    return written;
}

static void put_origin(struct json_stream *json, const struct trace_header *header,
                       const struct snapshot_messages *messages)
{
    const struct fwsim_range firmware = header->board.regions[FWSIM_REGION_FIRMWARE];
    const uint64_t init = messages->init[INSTANCE_PRIMARY];

    json_put_text(json, "format", SNAPSHOT_FORMAT);
    json_put_number(json, "vaddr_shift", SNAPSHOT_HALF_BIT);
    json_put_number(json, "init_message", init);
    json_put_number(json, "init_addr", init | ~INIT_ADDRESS);
    if (messages->trigger) {
        json_put_number(json, "trigger_message", messages->trigger);
        json_put_number(json, "trigger_endpoint", messages->trigger_endpoint);
        json_put_number(json, "trigger_type", bits_get(GPU_MESSAGE_TYPE, messages->trigger));
    }
    json_open_object(json, "agxsim");
    json_put_text(json, "provenance", trace_provenance_name(header));
    json_put_text(json, "chip", header->chip->name);
    json_put_text(json, "firmware_build", header->firmware_build);
    json_put_number(json, "seed", header->seed);
    json_put_number(json, "core_mask", header->board.core_mask);
    json_put_number(json, "chip_revision", header->board.chip_revision);
    json_put_number(json, "firmware_pa", firmware.base);
    json_put_number(json, "firmware_size", firmware.size);
    json_put_number(json, "secondary_init_message", messages->init[INSTANCE_SECONDARY]);
    json_close_object(json);
}

static bool write_contents(struct exporter *exporter, GError **error)
{
    put_address_spaces(exporter);
    if (exporter->visited > SNAPSHOT_PAGE_LIMIT) {
        return FAIL(error, "the page tables have more than %" PRIu64 " entries",
                    SNAPSHOT_PAGE_LIMIT);
    }
    json_open_array(&exporter->manifest, "unsupported_entries");
    json_close_array(&exporter->manifest);
    return write_pages(exporter, &exporter->data, "ram", "blob_pages", error) &&
           write_pages(exporter, &exporter->tables, "tables", "table_page_records", error) &&
           write_regions(exporter, error) && trace_image_check(exporter->image, error);
}

bool snapshot_export(const char *folder, struct trace_image *image,
                     const struct trace_header *header, const struct snapshot_messages *messages,
                     GError **error)
{
    g_autoptr(GArray) mappings = g_array_new(FALSE, FALSE, sizeof(struct mapping));
    struct exporter exporter = {
        .folder = folder,
        .image = image,
        .core = trace_image_core(image),
        .mappings = mappings,
    };
    struct json_stream *json = &exporter.manifest;
    json->file = create(&exporter, SNAPSHOT_MANIFEST, error);
    if (!json->file) {
        return false;
    }
    exporter.data = page_list_new();
    exporter.tables = page_list_new();
    json_open_object(json, NULL);
    put_origin(json, header, messages);
    const bool written = write_contents(&exporter, error);
    json_close_object(json);
    page_list_clear(&exporter.data);
    page_list_clear(&exporter.tables);
    return finish(json->file, SNAPSHOT_MANIFEST, written ? error : NULL) && written;
}
