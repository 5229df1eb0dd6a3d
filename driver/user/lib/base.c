/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "lib/base.h"

#include <err.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

static void report_on_stderr(const char *message)
{
    warnx("%s", message);
}

static void (*report_fatal)(const char *message) = report_on_stderr;

void fatal(const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);
    report_fatal(message);
    exit(EXIT_FAILURE);
}

void fatal_redirect(void (*report)(const char *message))
{
    report_fatal = report;
}

const char *errno_name(int error)
{
    if (error == 0) {
        return "success";
    }
    const char *name = strerrorname_np(error);
    return name ? name : strerror(error);
}

int require(const char *what, int result)
{
    if (result < 0) {
        fatal("%s failed with %s", what, errno_name(errno));
    }
    return result;
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        fatal("out of memory");
    }
    return memory;
}

void *allocate_shared(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        fatal("out of memory");
    }
    return memory;
}

int64_t monotonic_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* SplitMix64 (Steele, Lea and Flood). */
uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}
