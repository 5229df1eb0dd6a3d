/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/frame.h"

/* False unless the job finished, and stored an image that can be decoded. */
static bool find_surface(const struct tour_job *job, struct surface *surface)
{
    struct image image;

    if (!job->end_event || job->outcome != JOB_FINISHED || !job->has_image) {
        return false;
    }
    image_decode(DESCRIPTOR_PBE, job->image, &image);
    return surface_init(surface, &image) == NULL;
}

bool tour_read_frame(const struct tour *tour, struct picture *picture)
{
    struct surface surface;

    if (!tour->job || !find_surface(tour->job, &surface)) {
        return false;
    }
    struct gpu_context context = {tour->image, tour->job->context};
    const struct gpu_address_space memory = gpu_context_memory(&context);
    picture_read(picture, &memory, &surface, 0);
    return true;
}
