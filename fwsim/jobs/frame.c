/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A finished render's picture, found from the descriptor through which it was stored. */
#include "jobs/job-state.h"

#include "gpu/image/picture.h"

void job_show_frame(struct job *job)
{
    const struct fwsim_host *host = &job->core->host;
    struct image image;
    struct surface surface;

    if (job->outcome != JOB_FINISHED || !job->images || job->images->len < IMAGE_DESCRIPTOR_SIZE) {
        return;
    }
    image_decode(DESCRIPTOR_PBE, job->images->data, &image);
    if (surface_init(&surface, &image) != NULL) {
        return;
    }
    job->core->stats.frames++;
    if (!host->frame) {
        return;
    }

    const struct gpu_address_space memory = job_memory(job);
    struct picture picture;
    picture_read(&picture, &memory, &surface, 0);
    host->frame(host->opaque,
                &(struct fwsim_frame){job->live.number, job->core->now_ns, picture.width,
                                      picture.height, *picture.pixels});
    picture_clear(&picture);
}
