/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A byte stream from the guest to the host
 *
 * A send is complete when the store that asks for it is, however slow the
 * reader. Unlike with virtio, the guest cannot tell how long that took; unlike
 * with a UART, it costs one exit per buffer and needs no kernel driver.
 */

#include "qemu/osdep.h"
#include "hw/qdev-properties.h"
#include "hw/qdev-properties-system.h"
#include "qapi/error.h"
#include "qemu/log.h"
#include "system/runstate.h"
#include "host-link.h"
#include "report.h"
#include "trace.h"

static uint64_t agx_host_link_read(void *opaque, hwaddr offset, unsigned size)
{
    AgxHostLinkState *s = opaque;
    struct fwsim_stats stats = { 0 };

    if (s->gpu && s->gpu->sim) {
        stats = fwsim_stats(s->gpu->sim);
    }
    switch (offset) {
    case AGX_LINK_CONNECTED:
        return qemu_chr_fe_backend_connected(&s->chr);
    case AGX_LINK_JOBS_FETCHED:
        return agx_jobs_fetched(&stats);
    case AGX_LINK_JOBS_ENDED:
        return stats.engine_works[FWSIM_ENGINE_FRAGMENT] +
               stats.engine_works[FWSIM_ENGINE_COMPUTE];
    default:
        return 0;
    }
}

static void agx_host_link_write(void *opaque, hwaddr offset, uint64_t value,
                                unsigned size)
{
    AgxHostLinkState *s = opaque;

    if (offset == AGX_LINK_PAUSE && qemu_chr_find("gdb")) {
        vm_stop(RUN_STATE_PAUSED);
        return;
    }
    if (offset != AGX_LINK_SEND || value > AGX_LINK_BUFFER_SIZE) {
        qemu_log_mask(LOG_GUEST_ERROR,
                      "%s: bad write of 0x%" PRIx64 " at 0x%" HWADDR_PRIx "\n",
                      TYPE_AGX_HOST_LINK, value, offset);
        return;
    }
    trace_agx_host_link_send(value);
    qemu_chr_fe_write_all(&s->chr, memory_region_get_ram_ptr(&s->buffer),
                          value);
}

static const MemoryRegionOps agx_host_link_ops = {
    .read = agx_host_link_read,
    .write = agx_host_link_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = { .min_access_size = 4, .max_access_size = 4 },
};

static void agx_host_link_realize(DeviceState *dev, Error **errp)
{
    AgxHostLinkState *s = AGX_HOST_LINK(dev);
    Object *obj = OBJECT(dev);

    if (!memory_region_init_ram(&s->buffer, obj, "agx-host-link.buffer",
                                AGX_LINK_BUFFER_SIZE, errp)) {
        return;
    }
    memory_region_init_io(&s->registers, obj, &agx_host_link_ops, s,
                          "agx-host-link.registers", AGX_LINK_REGISTERS_SIZE);
    memory_region_init(&s->container, obj, TYPE_AGX_HOST_LINK, AGX_LINK_SIZE);
    memory_region_add_subregion(&s->container, 0, &s->registers);
    memory_region_add_subregion(&s->container, AGX_LINK_BUFFER, &s->buffer);
    sysbus_init_mmio(SYS_BUS_DEVICE(dev), &s->container);
}

static const Property agx_host_link_properties[] = {
    DEFINE_PROP_CHR("chardev", AgxHostLinkState, chr),
    DEFINE_PROP_LINK("gpu", AgxHostLinkState, gpu, TYPE_AGX_GPU, AgxGpuState *),
};

static void agx_host_link_class_init(ObjectClass *oc, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(oc);

    dc->desc = "Byte stream from the guest to the host";
    dc->realize = agx_host_link_realize;
    device_class_set_props(dc, agx_host_link_properties);
}

static const TypeInfo agx_host_link_types[] = {
    {
        .name = TYPE_AGX_HOST_LINK,
        .parent = TYPE_SYS_BUS_DEVICE,
        .instance_size = sizeof(AgxHostLinkState),
        .class_init = agx_host_link_class_init,
    },
};

DEFINE_TYPES(agx_host_link_types)
