/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pictures as PNG files. */
#include "gpu/image/picture.h"

#include "util/error.h"

#include <png.h>

/* The tEXt chunk that marks our files. It comes straight after the signature and the header. */
static const char mark[] = "\0\0\0\x0ftEXtSoftware\0agxsim";
enum {
    MARK_OFFSET = 33,
};

static void append_bytes(png_struct *png, png_byte *bytes, size_t size)
{
    g_string_append_len(png_get_io_ptr(png), (const char *)bytes, (gssize)size);
}

static void flush_nothing(png_struct *png G_GNUC_UNUSED)
{
}

static void write_rows(png_struct *png, png_info *info, const struct picture *picture)
{
    const png_text software = {.compression = PNG_TEXT_COMPRESSION_NONE,
                               .key = (char *)"Software",
                               .text = (char *)"agxsim"};
    png_set_IHDR(png, info, picture->width, picture->height, 8, PNG_COLOR_TYPE_RGBA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_text(png, info, &software, 1);
    /* Trying every filter on every row takes most of the time, and saves little. */
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
    png_write_info(png, info);
    for (uint32_t y = 0; y < picture->height; y++) {
        png_write_row(png, picture->pixels[(size_t)y * picture->width]);
    }
    png_write_end(png, NULL);
}

static bool encode(png_struct *png, png_info *info, const struct picture *picture, GString *file)
{
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_write_fn(png, file, append_bytes, flush_nothing);
    write_rows(png, info, picture);
    return true;
}

GBytes *picture_encode_png(const struct picture *picture)
{
    g_autoptr(GString) file = g_string_new(NULL);
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_info *info = png_create_info_struct(png);
    const bool encoded = info && encode(png, info, picture, file);
    png_destroy_write_struct(&png, &info);
    return encoded ? g_string_free_to_bytes(g_steal_pointer(&file)) : NULL;
}

bool picture_write_png(const struct picture *picture, const char *path, GError **error)
{
    g_autoptr(GBytes) file = picture_encode_png(picture);
    return file ? g_file_set_contents(path, g_bytes_get_data(file, NULL),
                                      (gssize)g_bytes_get_size(file), error)
                : FAIL(error, "%s: cannot encode the picture", path);
}

bool picture_png_is_ours(const char *path)
{
    char head[MARK_OFFSET + sizeof(mark) - 1];
    FILE *file = fopen(path, "rbe");
    const bool whole = file && fread(head, sizeof(head), 1, file) == 1;
    if (file) {
        fclose(file);
    }
    return whole && memcmp(head + MARK_OFFSET, mark, sizeof(mark) - 1) == 0;
}
