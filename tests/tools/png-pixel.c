/* SPDX-License-Identifier: GPL-2.0-or-later */
/* png-pixel FILE X Y: prints the picture's size, and the red, green, blue and alpha of a pixel. */
#include <glib.h>
#include <png.h>

int main(int argc, char **argv)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (argc != 4 || !png_image_begin_read_from_file(&png, argv[1])) {
        return EXIT_FAILURE;
    }
    png.format = PNG_FORMAT_RGBA;
    g_autofree png_byte *pixels = g_malloc(PNG_IMAGE_SIZE(png));
    const guint64 x = g_ascii_strtoull(argv[2], NULL, 10), y = g_ascii_strtoull(argv[3], NULL, 10);
    if (!png_image_finish_read(&png, NULL, pixels, 0, NULL) || x >= png.width || y >= png.height) {
        return EXIT_FAILURE;
    }
    const png_byte *pixel = pixels + 4 * (y * png.width + x);
    printf("%ux%u %u %u %u %u\n", png.width, png.height, pixel[0], pixel[1], pixel[2], pixel[3]);
    return EXIT_SUCCESS;
}
