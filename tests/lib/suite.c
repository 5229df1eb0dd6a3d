/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/suite.h"

#include <errno.h>
#include <stdlib.h>

/* Only there to end a test that hangs. */
enum {
    TIMEOUT_SECONDS = 300
};

int main(void)
{
    Suite *suite = suite_create(program_invocation_short_name);
    TCase *tests = tcase_create(program_invocation_short_name);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_set_tap(runner, "-");
    srunner_run_all(runner, CK_SILENT);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
