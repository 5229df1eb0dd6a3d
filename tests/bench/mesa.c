/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Draws a scene with OpenGL ES, with no display. */
#include "bench/bench.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>

static bool open_context(const char *driver, unsigned threads)
{
    /* With 0, llvmpipe rasterises on the calling thread. */
    g_autofree char *count = g_strdup_printf("%u", threads == 1 ? 0 : threads);
    g_setenv("LP_NUM_THREADS", count, TRUE);
    g_setenv("GALLIUM_DRIVER", driver, TRUE);
    g_setenv("LIBGL_ALWAYS_SOFTWARE", "1", TRUE);
    g_setenv("MESA_SHADER_CACHE_DISABLE", "true", TRUE);

    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_ES_API)) {
        return false;
    }
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLContext context = eglCreateContext(display, NULL, NULL, attributes);
    return context && eglMakeCurrent(display, NULL, NULL, context) &&
           strstr((const char *)glGetString(GL_RENDERER), driver);
}

static void attach(GLenum point, GLenum format)
{
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format, FRAME_WIDTH, FRAME_HEIGHT);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, buffer);
}

static void add_shader(GLuint program, GLenum stage, const char *source)
{
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void *copy_buffer(const Played *job, const char *name, size_t size)
{
    void *bytes = g_malloc0(size);
    space_read(job->script->space, script_address(job->script, name), bytes, size);
    return bytes;
}

static GLuint upload_buffer(const Played *job, GLenum target, const char *name, size_t size)
{
    g_autofree void *bytes = copy_buffer(job, name, size);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

static void upload_texture(const Played *job)
{
    const struct surface *surface = played_image(job, "pattern");
    uint32_t texels[TEXTURE_SIDE * TEXTURE_SIDE];
    for (uint32_t index = 0; index < surface->level_count; index++) {
        const struct surface_level *level = &surface->levels[index];
        for (uint32_t i = 0; i < level->width * level->height; i++) {
            texels[i] =
                played_word(job, level_pixel_address(level, i % level->width, i / level->width));
        }
        glTexImage2D(GL_TEXTURE_2D, (GLint)index, GL_RGBA8, (GLsizei)level->width,
                     (GLsizei)level->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    }
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

static void prepare(const struct bench_scene *scene, const Played *job)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    glViewport(0, 0, FRAME_WIDTH, FRAME_HEIGHT);
    glEnable(GL_DEPTH_TEST);
    glDisable(GL_DITHER);
    glClearColor(0.0625F, 0.09375F, 0.1875F, 1);

    const GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER, scene->vertex_shader);
    add_shader(program, GL_FRAGMENT_SHADER, scene->fragment_shader);
    glLinkProgram(program);
    glUseProgram(program);
    g_autofree GLfloat *matrix = copy_buffer(job, "matrix", sizeof(GLfloat[16]));
    glUniformMatrix4fv(glGetUniformLocation(program, "matrix"), 1, GL_FALSE, matrix);

    const GLsizei stride = (GLsizei)(scene->vertex_floats * sizeof(GLfloat));
    const GLint leading = (GLint)scene->leading_floats;
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glBindVertexBuffer(
        0, upload_buffer(job, GL_ARRAY_BUFFER, "vertices", (size_t)scene->count * stride), 0,
        stride);
    glVertexAttribFormat(0, leading, GL_FLOAT, GL_FALSE, 0);
    glVertexAttribFormat(1, (GLint)scene->vertex_floats - leading, GL_FLOAT, GL_FALSE,
                         leading * sizeof(GLfloat));
    for (GLuint attribute = 0; attribute < 2; attribute++) {
        glVertexAttribBinding(attribute, 0);
        glEnableVertexAttribArray(attribute);
    }
    if (scene->textured) {
        upload_buffer(job, GL_ELEMENT_ARRAY_BUFFER, "indices", scene->count * sizeof(GLushort));
        upload_texture(job);
    }
}

static void draw_frame(void *context)
{
    const struct bench_scene *scene = context;
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (scene->textured) {
        glDrawElements(GL_TRIANGLES, (GLsizei)scene->count, GL_UNSIGNED_SHORT, NULL);
    } else {
        glDrawArrays(GL_TRIANGLES, 0, (GLsizei)scene->count);
    }
    glFinish();
}

bool mesa_measure(const struct bench_scene *scene, const Played *job, const char *driver,
                  unsigned threads, double seconds, struct measurement *result)
{
    if (!open_context(driver, threads)) {
        return false;
    }
    prepare(scene, job);
    result->timing = measure(draw_frame, (void *)scene, seconds);
    glReadPixels(0, 0, FRAME_WIDTH, FRAME_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, result->pixels);
    return glGetError() == GL_NO_ERROR;
}
