/* SPDX-License-Identifier: GPL-2.0-or-later */

/* The driver's encoders against the SHA-256 digests of what the proven driver writes. */

#include "cases.h"
#include "encode.h"
#include "lib/suite.h"

START_TEST(image_has_the_proven_digest)
{
    g_autoptr(GKeyFile) cases = load_cases();
    g_auto(GStrv) names = g_key_file_get_groups(cases, NULL);
    g_autoptr(GByteArray) bytes = encode_case(cases, names[_i]);
    ck_assert_ptr_nonnull(bytes);

    g_autofree char *expected = g_key_file_get_value(cases, names[_i], "sha256", NULL);
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes->data, bytes->len);
    ck_assert_msg(g_str_equal(digest, expected), "%s has the digest %s", names[_i], digest);
}
END_TEST

START_TEST(every_boot_image_has_a_digest)
{
    g_autoptr(GKeyFile) cases = load_cases();
    for (const struct agx_boot_image *image = agx_boot_images; image->name; image++) {
        ck_assert_msg(g_key_file_has_group(cases, image->name), "%s has none", image->name);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    g_autoptr(GKeyFile) cases = load_cases();
    gsize count = 0;
    g_strfreev(g_key_file_get_groups(cases, &count));
    tcase_add_loop_test(tests, image_has_the_proven_digest, 0, (int)count);
    tcase_add_test(tests, every_boot_image_has_a_digest);
}
