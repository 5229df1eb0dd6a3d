/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "trace/image.h"

#include "util/error.h"

enum {
    COPIED_PATCH_LIMIT = 256, /* a longer one stays in the file */
    PATCH_COUNT_LIMIT = 48,   /* with more, the page itself is cheaper to hold */
    SPARE_PAGES = 2048,       /* that may be fetched between two trims */
};

struct patch {
    struct trace_extent source;
    uint32_t offset;
    uint8_t copy[]; /* if it is short */
};

/* How to make a page. While the RAM holds the page, stores go only there. */
struct recipe {
    uint64_t address;
    struct trace_extent base;
    GPtrArray *patches; /* or NULL */
    uint64_t hash;      /* of what it made */
    bool read;          /* at any time */
    bool stored;        /* by an event */
};

struct trace_image {
    struct trace_reader *reader;
    struct core core;
    struct ram *ram;
    GHashTable *recipes;
    size_t trim_threshold;
    uint64_t highest_address; /* that is known to be RAM */
    GError *error;
};

static void free_recipe(gpointer recipe)
{
    g_clear_pointer(&((struct recipe *)recipe)->patches, g_ptr_array_unref);
    g_free(recipe);
}

static struct recipe *find_recipe(struct trace_image *image, uint64_t address)
{
    return address_set_provide(image->recipes, PAGE_BASE(address), sizeof(struct recipe));
}

static void fetch(struct trace_image *image, struct trace_extent source, uint8_t *destination)
{
    const uint8_t *bytes = image->error ? NULL : trace_fetch(image->reader, source, &image->error);
    if (bytes) {
        memcpy(destination, bytes, source.size);
    }
}

/* A trace does not say where RAM ends, but the reserved regions lie just under its top. */
static bool is_blank_memory(const struct trace_image *image, uint64_t address)
{
    const struct chip *chip = image->core.chip;
    return chip_has_cursor_at(chip, address) ||
           (address >= chip->map.ram_base && address <= image->highest_address) ||
           core_region_of(&image->core, address) != FWSIM_REGION_COUNT;
}

static bool fill_page(void *context, uint64_t address, uint8_t *page)
{
    struct trace_image *image = context;
    if (!g_hash_table_contains(image->recipes, &address) && !is_blank_memory(image, address)) {
        return false;
    }
    struct recipe *recipe = find_recipe(image, address);
    recipe->read = true;
    fetch(image, recipe->base, page);
    for (guint i = 0; recipe->patches && i < recipe->patches->len; i++) {
        const struct patch *patch = recipe->patches->pdata[i];
        if (patch->source.size <= COPIED_PATCH_LIMIT) {
            memcpy(page + patch->offset, patch->copy, patch->source.size);
        } else {
            fetch(image, patch->source, page + patch->offset);
        }
    }
    recipe->hash = trace_hash(page, FWSIM_PAGE_SIZE);
    return true;
}

static uint8_t *map_page(void *ram, uint64_t address)
{
    return ram_page(ram, address);
}

struct trace_image *trace_image_new(struct trace_reader *reader)
{
    const struct trace_header *header = trace_header(reader);
    struct trace_image *image = g_new0(struct trace_image, 1);

    image->reader = reader;
    image->ram = ram_new_filled(fill_page, image);
    image->recipes = address_set_new(free_recipe);
    image->trim_threshold = SPARE_PAGES;
    for (unsigned i = 0; i < FWSIM_REGION_COUNT; i++) {
        image->highest_address = MAX(image->highest_address, header->board.regions[i].base);
    }
    core_init(&image->core, header->chip, &header->board,
              &(struct fwsim_host){.opaque = image->ram, .map_page = map_page});
    return image;
}

void trace_image_free(struct trace_image *image)
{
    core_clear(&image->core);
    ram_free(image->ram);
    g_hash_table_unref(image->recipes);
    g_clear_error(&image->error);
    g_free(image);
}

static void add_patch(struct recipe *recipe, uint32_t offset, struct trace_extent source,
                      const uint8_t *bytes)
{
    const size_t copied = source.size <= COPIED_PATCH_LIMIT ? source.size : 0;
    struct patch *patch = g_malloc(sizeof(*patch) + copied);
    patch->source = source;
    patch->offset = offset;
    memcpy(patch->copy, bytes, copied);

    if (!recipe->patches) {
        recipe->patches = g_ptr_array_new_with_free_func(g_free);
    }
    for (guint i = recipe->patches->len; i-- > 0;) {
        const struct patch *earlier = recipe->patches->pdata[i];
        if (earlier->offset >= offset &&
            earlier->offset + earlier->source.size <= offset + source.size) {
            g_ptr_array_remove_index(recipe->patches, i);
        }
    }
    g_ptr_array_add(recipe->patches, patch);
}

static void store(struct trace_image *image, uint64_t address, struct trace_extent source,
                  const uint8_t *bytes)
{
    struct recipe *recipe = find_recipe(image, address);
    recipe->stored = true;
    image->highest_address = MAX(image->highest_address, address);
    ram_mark_dirty(image->ram, address);
    if (source.size == FWSIM_PAGE_SIZE) {
        recipe->base = source;
        g_clear_pointer(&recipe->patches, g_ptr_array_unref);
        ram_drop(image->ram, address);
        return;
    }
    const bool crowded = recipe->patches && recipe->patches->len >= PATCH_COUNT_LIMIT;
    uint8_t *page = crowded ? ram_page(image->ram, address) : ram_touched_page(image->ram, address);
    if (page) {
        memcpy(page + PAGE_OFFSET(address), bytes, source.size);
    } else {
        add_patch(recipe, (uint32_t)PAGE_OFFSET(address), source, bytes);
    }
}

void trace_image_apply(struct trace_image *image, const struct event *event,
                       struct trace_extent bytes)
{
    uint64_t physical;
    if (trace_event_stores(event, &physical) && bytes.size > 0) {
        store(image, physical, bytes, event->data);
    } else if (event->kind == EVENT_REGISTER_WRITE &&
               chip_has_cursor_at(image->core.chip, event->access.address) &&
               (event->access.size == sizeof(uint32_t) || event->access.size == sizeof(uint64_t)) &&
               event->access.address % event->access.size == 0) {
        store(image, event->access.address,
              (struct trace_extent){.size = (uint32_t)event->access.size},
              (const uint8_t *)&event->access.value);
    } else if (event->kind == EVENT_RESET && image->core.chip->sgx.host_cursors) {
        const struct chip *chip = image->core.chip;
        for (uint64_t page = chip->map.sgx.base + chip->sgx.host_cursors;
             chip_has_cursor_at(chip, page); page += FWSIM_PAGE_SIZE) {
            store(image, page, (struct trace_extent){.size = FWSIM_PAGE_SIZE}, zero_page);
        }
    }
}

static bool is_as_made(void *image, uint64_t address, const uint8_t *page)
{
    return find_recipe(image, address)->hash == trace_hash(page, FWSIM_PAGE_SIZE);
}

void trace_image_trim(struct trace_image *image)
{
    if (ram_touched_count(image->ram) > image->trim_threshold) {
        ram_drop_if(image->ram, is_as_made, image);
        const size_t kept = ram_touched_count(image->ram);
        image->trim_threshold = kept + MAX(kept / 4, SPARE_PAGES);
    }
}

bool trace_image_check(const struct trace_image *image, GError **error)
{
    return !image->error || FAIL(error, "%s", image->error->message);
}

struct search {
    struct trace_image *image;
    trace_moment_fn *is_moment;
    const void *context;
};

static bool apply_until_moment(void *context, const struct event *event, struct trace_extent bytes)
{
    const struct search *search = context;
    if (search->is_moment && search->is_moment(search->context, event)) {
        return false;
    }
    trace_image_apply(search->image, event, bytes);
    trace_image_trim(search->image);
    return true;
}

struct trace_image *trace_image_at(struct trace_reader *reader, trace_moment_fn *is_moment,
                                   const void *context, GError **error)
{
    g_autoptr(TraceImage) image = trace_image_new(reader);
    struct search search = {image, is_moment, context};
    return trace_scan(reader, apply_until_moment, &search, error) && trace_image_check(image, error)
               ? g_steal_pointer(&image)
               : NULL;
}

struct ram *trace_image_ram(struct trace_image *image)
{
    return image->ram;
}

const uint8_t *trace_image_bytes(const struct trace_image *image, uint64_t physical)
{
    const uint8_t *page = ram_page(image->ram, physical);
    return (page ? page : zero_page) + PAGE_OFFSET(physical);
}

const struct core *trace_image_core(const struct trace_image *image)
{
    return &image->core;
}

enum mmu_result trace_image_translate(const struct trace_image *image, uint64_t space,
                                      uint64_t address, uint64_t *physical)
{
    if (space == IMAGE_FIRMWARE_SPACE) {
        return mmu_translate_firmware(&image->core, address, MMU_READ | MMU_WRITE, physical);
    }
    return mmu_translate_gpu(&image->core, space, address, MMU_READ | MMU_WRITE, physical);
}

enum mmu_result trace_image_read(const struct trace_image *image, uint64_t space, uint64_t address,
                                 void *bytes, size_t size)
{
    for (size_t done = 0, piece; done < size; done += piece) {
        uint64_t physical;
        const enum mmu_result result =
            trace_image_translate(image, space, address + done, &physical);
        if (result != MMU_OK) {
            return result;
        }
        piece = size_within_page(address + done, size - done);
        if (!ram_read(image->ram, physical, (uint8_t *)bytes + done, piece)) {
            return MMU_NO_MEMORY;
        }
    }
    return MMU_OK;
}

static const struct recipe *known_recipe(const struct trace_image *image, uint64_t address)
{
    static const struct recipe none = {0};
    const uint64_t base = PAGE_BASE(address);
    const struct recipe *recipe = g_hash_table_lookup(image->recipes, &base);
    return recipe ? recipe : &none;
}

bool trace_image_has_page(const struct trace_image *image, uint64_t address)
{
    return known_recipe(image, address)->stored;
}

bool trace_image_was_read(const struct trace_image *image, uint64_t address)
{
    return known_recipe(image, address)->read;
}

uint64_t trace_image_page_source(const struct trace_image *image, uint64_t address)
{
    return known_recipe(image, address)->base.chunk;
}
