/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "inspect/show/show.h"

#include <inttypes.h>

#include "gpu/isa/assembler.h"
#include "gpu/listing.h"
#include "jobs/pass.h"
#include "util/error.h"
#include "util/json-stream.h"

struct printer {
    const struct show_request *request;
    struct json_stream json;
};

static void print_program(void *context, const struct listed_program *program)
{
    struct printer *printer = context;
    struct json_stream *json = &printer->json;
    FILE *file = printer->request->file;
    g_autofree char *text = isa_disassemble(program->code, program->size);

    if (printer->request->as_json) {
        json_open_object(json, NULL);
        json_put_text(json, "stage", program->stage);
        json_put_bool(json, "is_launch", program->is_launch);
        json_put_hex(json, "entry", program->entry);
        json_put_hex(json, "address", program->address);
        json_put_number(json, "size", program->size);
        json_put_text(json, "text", text);
        json_close_object(json);
        return;
    }
    fprintf(file, "# %s %sprogram at 0x%" PRIx64 ": %zu bytes", program->stage,
            program->is_launch ? "launch " : "", program->entry, program->size);
    if (program->address != program->entry) {
        fprintf(file, " from 0x%" PRIx64, program->address);
    }
    fprintf(file, "\n%s\n", text);
}

static char *list_programs(struct printer *printer, const struct standpoint *standpoint)
{
    const struct tour_job *job = &standpoint->job;
    struct gpu_context context = {standpoint->tour->image, job->context};
    const struct gpu_address_space memory = gpu_context_memory(&context);

    if (tour_job_is_render(job)) {
        const struct gpu_render pass = job_describe_pass(standpoint->tour->chip, &job->parameters);
        return gpu_list_render(memory, &pass, print_program, printer);
    }
    return gpu_list_compute(memory, &(struct gpu_compute){.stream = job->parameters.command.stream},
                            print_program, printer);
}

bool show_shaders(const struct show_request *request, GError **error)
{
    struct printer printer = {request, {.file = request->file}};

    if (!trace_needs_memory(request->trace, "shaders", error)) {
        return false;
    }
    if (!request->job) {
        return FAIL(error, "--shaders needs --job N");
    }
    g_autoptr(Standpoint) standpoint =
        standpoint_reach(request->trace, request->at, request->job, error);
    if (!standpoint) {
        return false;
    }
    if (request->as_json) {
        json_open_object(&printer.json, NULL);
        json_put_number(&printer.json, "job", request->job);
        json_open_array(&printer.json, "programs");
    }
    g_autofree char *problem = list_programs(&printer, standpoint);
    if (request->as_json) {
        json_close_array(&printer.json);
        json_put_text(&printer.json, "problem", problem);
        json_close_object(&printer.json);
    } else if (problem) {
        fprintf(request->file, "# The list may lack programs: %s\n", problem);
    }
    return tour_check(standpoint->tour, error);
}
