/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "m1n1/supply.h"

#include <inttypes.h>

#include "gpu/isa/assembler.h"
#include "util/error.h"

struct supply *supply_new(const char *name, uint64_t address, GBytes *text, GError **error)
{
    struct isa_source source = {.name = name, .origin = address};
    source.text = g_bytes_get_data(text, &source.size);
    g_autoptr(GBytes) code = isa_assemble(&source, error);
    if (!code) {
        return NULL;
    }
    const size_t size = g_bytes_get_size(code);
    const size_t room = size_within_page(address, FWSIM_PAGE_SIZE);
    if (size == 0 || size > room) {
        error_set(error, "%s: it has %zu bytes, but 1 to %zu fit in the page at 0x%" PRIx64, name,
                  size, room, address);
        return NULL;
    }
    struct supply *supply = g_new(struct supply, 1);
    *supply = (struct supply){g_strdup(name), address, g_steal_pointer(&code)};
    return supply;
}

void supply_free(struct supply *supply)
{
    g_free(supply->name);
    g_bytes_unref(supply->code);
    g_free(supply);
}

bool supply_is_wanted(const struct supply *supply, const struct core *core, uint64_t context,
                      uint64_t *physical)
{
    size_t size;
    const uint8_t *code = g_bytes_get_data(supply->code, &size);
    if (mmu_translate_gpu(core, context, supply->address, MMU_READ, physical) != MMU_OK) {
        return false;
    }
    const uint8_t *page = core_ram_page(core, *physical);
    return (!page || bytes_are_zero(page + PAGE_OFFSET(*physical), size)) &&
           !bytes_are_zero(code, size);
}
