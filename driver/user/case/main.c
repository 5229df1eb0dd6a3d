/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * agx-case CASE RESULT
 *
 * Submits a render job of the graphics vectors through the UAPI. RESULT gets each page that the
 * case names, as the job left it: its u64 GPU address, then its bytes.
 */
#include "lib/command_line.h"
#include "lib/render.h"
#include "lib/submit.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define MAX_PAGES 16384

/* The cases keep clear of this kernel range. */
#define CASE_KERNEL_START UINT64_C(0x10e0000000)
#define CASE_KERNEL_SIZE UINT64_C(0x20000000)

struct page {
    uint64_t address;
    struct buffer buffer;
};

struct job {
    struct device device;
    uint32_t vm;
    struct page *pages;
    size_t page_count;
    struct drm_asahi_cmd_render command;
};

#define PARAMETER(name, member)                                   \
    {                                                             \
        name, offsetof(struct drm_asahi_cmd_render, member),      \
            sizeof(((struct drm_asahi_cmd_render *)NULL)->member) \
    }

static const struct {
    const char *name;
    size_t offset;
    size_t size;
} parameters[] = {
    PARAMETER("vdm_stream", vdm_ctrl_stream_base),
    PARAMETER("width", width_px),
    PARAMETER("height", height_px),
    PARAMETER("layers", layers),
    PARAMETER("samples", samples),
    PARAMETER("sample_bytes", sample_size_B),
    PARAMETER("tile_width", utile_width_px),
    PARAMETER("tile_height", utile_height_px),
    PARAMETER("ppp_control", ppp_ctrl),
    PARAMETER("sample_positions", ppp_multisamplectl),
    PARAMETER("scissor_array", isp_scissor_base),
    PARAMETER("depth_bias_array", isp_dbias_base),
    PARAMETER("occlusion_results", isp_oclqry_base),
    PARAMETER("background", bg.usc),
    PARAMETER("end_of_tile", eot.usc),
    PARAMETER("partial_background", partial_bg.usc),
    PARAMETER("partial_end_of_tile", partial_eot.usc),
    PARAMETER("depth_base", depth.base),
    PARAMETER("depth_stride", depth.stride),
    PARAMETER("stencil_base", stencil.base),
    PARAMETER("stencil_stride", stencil.stride),
    PARAMETER("zls_control", zls_ctrl),
    PARAMETER("zls_pixels", isp_zls_pixels),
    PARAMETER("depth_clear", isp_bgobjdepth),
    PARAMETER("stencil_clear", isp_bgobjvals),
};

static uint8_t *byte_at(struct job *job, uint64_t address)
{
    const uint64_t base = address / GPU_PAGE * GPU_PAGE;
    for (size_t i = job->page_count; i-- > 0;) {
        if (job->pages[i].address == base) {
            return job->pages[i].buffer.cpu + (address - base);
        }
    }
    if (job->page_count == MAX_PAGES) {
        fatal("the case has more than %d pages", MAX_PAGES);
    }
    struct page *page = &job->pages[job->page_count++];
    *page = (struct page){base, buffer_create(&job->device, GPU_PAGE, 0, 0)};
    vm_bind(&job->device, job->vm, bind_whole(&page->buffer, base, BIND_READ_WRITE));
    return page->buffer.cpu + (address - base);
}

static const char *next_word(void)
{
    const char *word = strtok(NULL, BLANKS);
    if (!word) {
        fatal("a line of the case lacks a word");
    }
    return word;
}

static uint64_t next_number(void)
{
    const char *word = next_word();
    return strtoull(word, NULL, strncmp(word, "0x", 2) == 0 ? 16 : 10);
}

static void read_parameter(struct drm_asahi_cmd_render *command)
{
    const char *name = next_word();
    const uint64_t value = next_number();

    for (size_t i = 0; i < ARRAY_SIZE(parameters); i++) {
        if (strcmp(name, parameters[i].name) == 0) {
            memcpy((uint8_t *)command + parameters[i].offset, &value, parameters[i].size);
            return;
        }
    }
    if (strcmp(name, "process_empty_tiles") == 0) {
        command->flags |= value ? DRM_ASAHI_RENDER_PROCESS_EMPTY_TILES : 0;
    } else if (strcmp(name, "integer_depth_bias") == 0) {
        command->flags |= value ? DRM_ASAHI_RENDER_DBIAS_IS_INT : 0;
    } else if (strcmp(name, "usc_base") != 0 && strcmp(name, "context_base") != 0) {
        fatal("the case has the unknown parameter %s", name);
    }
}

static void read_bytes(struct job *job)
{
    uint64_t address = next_number();
    for (const char *digits; (digits = strtok(NULL, BLANKS));) {
        for (; digits[0] && digits[1]; digits += 2) {
            const char pair[] = {digits[0], digits[1], '\0'};
            *byte_at(job, address++) = (uint8_t)strtoul(pair, NULL, 16);
        }
    }
}

static void read_zeros(struct job *job)
{
    const uint64_t start = next_number();
    const uint64_t end = start + next_number();
    for (uint64_t address = start / GPU_PAGE * GPU_PAGE; address < end; address += GPU_PAGE) {
        byte_at(job, address);
    }
}

static FILE *open_file(const char *path, const char *mode)
{
    FILE *file = fopen(path, mode);
    if (!file) {
        fatal("%s: %s", path, strerror(errno));
    }
    return file;
}

static void read_case(struct job *job, const char *path)
{
    FILE *file = open_file(path, "r");
    char *line = NULL;
    size_t room = 0;

    while (getline(&line, &room, file) >= 0) {
        line[strcspn(line, "#")] = '\0';
        const char *keyword = strtok(line, BLANKS);
        if (keyword && strcmp(keyword, "param") == 0) {
            read_parameter(&job->command);
        } else if (keyword && strcmp(keyword, "mem") == 0) {
            read_bytes(job);
        } else if (keyword && strcmp(keyword, "zero") == 0) {
            read_zeros(job);
        }
    }
    free(line);
    fclose(file);
}

/* The driver demands these, and the cases lack them. */
static void complete_command(struct drm_asahi_cmd_render *command)
{
    render_set_merge_limits(command);
    if (!command->partial_eot.usc) {
        command->partial_bg = command->bg;
        command->partial_eot = command->eot;
    }
}

static void write_pages(const struct job *job, const char *path)
{
    FILE *file = open_file(path, "w");
    for (size_t i = 0; i < job->page_count; i++) {
        fwrite(&job->pages[i].address, sizeof(uint64_t), 1, file);
        fwrite(job->pages[i].buffer.cpu, GPU_PAGE, 1, file);
    }
    if (ferror(file) || fclose(file) != 0) {
        fatal("%s: %s", path, strerror(errno));
    }
}

int main(int argc, char **argv)
{
    static struct job job;
    static struct submit submit;

    if (argc != 3) {
        bad_input("expected a case, and the file for its result");
    }
    device_open(&job.device);
    job.vm = vm_create_with_range(&job.device, CASE_KERNEL_START, CASE_KERNEL_SIZE);
    job.pages = allocate(MAX_PAGES, sizeof(*job.pages));
    read_case(&job, argv[1]);
    complete_command(&job.command);

    submit_render(&submit, &job.command, DRM_ASAHI_BARRIER_NONE, DRM_ASAHI_BARRIER_NONE);
    submit_run(&submit, &job.device, queue_create(&job.device, job.vm, DRM_ASAHI_PRIORITY_MEDIUM));
    write_pages(&job, argv[2]);
    return 0;
}
