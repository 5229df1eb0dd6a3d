/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What the statements of job text share while it is loaded. */
#ifndef FWSIM_JOBTEXT_LOADER_H
#define FWSIM_JOBTEXT_LOADER_H

#include "gpu/image/surface.h"
#include "gpu/render/ppp.h"
#include "gpu/render/vdm.h"
#include "jobtext/reader.h"
#include "jobtext/script.h"

enum {
    MAX_INPUTS = 126,
    /* The uniforms before this one hold pointers. */
    FIRST_CONSTANT = 32,
};

enum object_type {
    NAMED_BUFFER,
    NAMED_IMAGE,
    NAMED_SAMPLER,
    NAMED_PROGRAM,
};

struct object {
    enum object_type type;
    uint64_t address, size;
    unsigned element_bytes;  /* of a buffer's first value */
    struct surface *surface; /* of an image, as a texture */
    uint64_t sampler;
};

/* Where things go that have no address of their own. */
enum arena {
    ARENA_CODE,
    ARENA_TABLES,
    ARENA_DATA,
    ARENA_STREAM,
    ARENAS,
};

enum stage {
    STAGE_COMPUTE,
    STAGE_VERTEX,
    STAGE_TILE, /* fragment, background and end-of-tile programs */
};

/* What a launch program passes to the program that it starts. */
struct launch_arguments {
    enum stage stage;
    uint64_t entry;
    uint32_t shared_bytes, frame_bytes;
    uint32_t pointers[FIRST_CONSTANT];
    uint64_t constants; /* their address */
    unsigned pointer_words, constant_words;
};

/* The state that the next draw will use. */
struct draw_settings {
    struct vdm_vertex_state vertex;
    struct ppp_state ppp;
    uint32_t bindings[1 + MAX_INPUTS];
    unsigned binding_count, coefficient_count;
    bool raw_bindings;
};

struct loader {
    struct reader reader;
    struct script *script;
    GHashTable *symbols; /* name to address, for the assembler */
    uint64_t max_memory;
    uint64_t data_left; /* bytes that the text may still spell out */
    uint64_t arena_used[ARENAS];
    GArray *stream; /* of words */

    bool has_pass;
    struct draw_settings settings;
    GArray *scissors, *depth_biases;
};

/* loader.c. After an error these return NULL or 0, and may still be called. */
struct object *loader_define(struct loader *loader, const struct word *name, enum object_type type);
const struct object *loader_find(struct loader *loader, const struct word *name,
                                 enum object_type type);
/* A number, a name, or NAME+NUMBER. */
uint64_t loader_address(struct loader *loader, const struct word *word, uint64_t fallback);
uint64_t loader_reserve(struct loader *loader, enum arena arena, uint64_t size);
uint64_t loader_place(struct loader *loader, enum arena arena, const void *bytes, size_t size);
/* Gives the object the address of the option `at`, or a new one, and maps its `size`. */
bool loader_locate(struct loader *loader, const struct word *name, struct object *object,
                   enum arena arena);
bool loader_write(struct loader *loader, uint64_t address, const void *bytes, size_t size);
bool loader_set_kind(struct loader *loader, enum script_kind kind);
void loader_emit(struct loader *loader, const uint32_t *words, size_t count);
uint64_t loader_place_stream(struct loader *loader, uint32_t last_word);

/* launch.c */
uint64_t program_place(struct loader *loader, const char *text);
/* Takes the program from the next operand, and the rest from options. */
void launch_read(struct loader *loader, enum stage stage, struct launch_arguments *arguments);
void launch_set_pointer(struct launch_arguments *arguments, unsigned slot, uint64_t address);
uint64_t launch_place(struct loader *loader, const struct launch_arguments *arguments);

/* pass.c. Fails unless a `pass` statement came before. */
bool loader_in_pass(struct loader *loader);

/* settings.c and draws.c */
void draw_settings_init(struct loader *loader);
void draws_finish(struct loader *loader);

/* compute.c */
void dispatches_finish(struct loader *loader);

/* expect.c */
void expectation_free(gpointer data);

/* clang-format off */
#define STATEMENTS(X) \
    X("buffer", buffer) \
    X("memory", memory) \
    X("image", image) \
    X("sampler", sampler) \
    X("program", program) \
    X("options", options) \
    X("dispatch", dispatch) \
    X("compute", compute) \
    X("pass", pass) \
    X("background", background) \
    X("end-of-tile", end_of_tile) \
    X("vertex", vertex) \
    X("fragment", fragment) \
    X("set", set) \
    X("draw", draw) \
    X("render", render) \
    X("expect", expect)
/* clang-format on */

#define DECLARE_STATEMENT(keyword, name) void statement_##name(struct loader *loader);
STATEMENTS(DECLARE_STATEMENT)
#undef DECLARE_STATEMENT

#endif
