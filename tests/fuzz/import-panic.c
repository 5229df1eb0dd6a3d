/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The importer of the mailbox histories in macOS panic reports. */
#include "lib/log-fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_log(LOG_PANIC, data, size);
    return 0;
}
