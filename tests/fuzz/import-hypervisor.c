/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The importer of m1n1's hypervisor logs. */
#include "lib/log-fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_log(LOG_HYPERVISOR, data, size);
    return 0;
}
