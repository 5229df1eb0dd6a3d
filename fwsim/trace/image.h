/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Physical memory as a trace's events leave it, the cursor pages included. A page is a reference
 * into the file until it is read, so an image costs about 100 bytes a page.
 */
#ifndef FWSIM_TRACE_IMAGE_H
#define FWSIM_TRACE_IMAGE_H

#include "host/ram.h"
#include "soc/mmu.h"
#include "trace/events.h"
#include "trace/reader.h"

/* An address space is a context slot, or this. */
#define IMAGE_FIRMWARE_SPACE UINT64_MAX

typedef struct trace_image TraceImage;

typedef bool trace_moment_fn(const void *context, const struct event *event);

/* Memory before the first event. `reader` must outlast it. */
struct trace_image *trace_image_new(struct trace_reader *reader);
void trace_image_free(struct trace_image *image);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceImage, trace_image_free)

/* Memory before the first event for which `is_moment` holds; if that is NULL, at the end. */
struct trace_image *trace_image_at(struct trace_reader *reader, trace_moment_fn *is_moment,
                                   const void *context, GError **error);

/* Give it every event, as it is read. Pointers into the image last until the next. */
void trace_image_apply(struct trace_image *image, const struct event *event,
                       struct trace_extent bytes);

/* Lets go of pages that can be fetched again, if many are held. Ends all pointers into it. */
void trace_image_trim(struct trace_image *image);

/* Fails if a page could not be fetched, and so read as zeros. Ask before trusting a result. */
bool trace_image_check(const struct trace_image *image, GError **error);

/* For reading, or for a model to run in: stores into it are kept. */
struct ram *trace_image_ram(struct trace_image *image);

/* From there to the end of its page; zeros where there is no memory. */
const uint8_t *trace_image_bytes(const struct trace_image *image, uint64_t physical);

/* Enough of a core for soc/mmu.h and core_ram_page(): the chip, the board and this memory. */
const struct core *trace_image_core(const struct trace_image *image);

enum mmu_result trace_image_translate(const struct trace_image *image, uint64_t space,
                                      uint64_t address, uint64_t *physical);
enum mmu_result trace_image_read(const struct trace_image *image, uint64_t space, uint64_t address,
                                 void *bytes, size_t size);

/* Whether an event has stored to the page, which is then memory; and whether it was asked for. */
bool trace_image_has_page(const struct trace_image *image, uint64_t address);
bool trace_image_was_read(const struct trace_image *image, uint64_t address);

/* Where most of the page lies in the file. Reading many in this order unpacks each chunk once. */
uint64_t trace_image_page_source(const struct trace_image *image, uint64_t address);

#endif
