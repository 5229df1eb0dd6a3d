/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Usage: write-feed COUNT WIDTH HEIGHT. Prints what the device sends for so many renders. */
#include "lib/feed-writer.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 4) {
        return EXIT_FAILURE;
    }
    const uint64_t count = strtoull(argv[1], NULL, 10);
    for (uint64_t job = 1; job <= count; job++) {
        feed_write_frame(stdout, job, strtoul(argv[2], NULL, 10), strtoul(argv[3], NULL, 10));
    }
    feed_write_activity(stdout, count * 40000000, &(struct fwsim_stats){.jobs_executed = count});
    return EXIT_SUCCESS;
}
