/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Arrays of words in GPU memory, with guard bytes on both sides and a copy of what is expected. */
#ifndef SELFTEST_VECTOR_H
#define SELFTEST_VECTOR_H

#include "selftest/selftest.h"

#define POISON 0xa5

struct vector {
    uint8_t *cpu;
    uint64_t address;
    size_t count;
    uint32_t *expected; /* the contents once the jobs built so far have run */
};

static inline size_t vector_size(const struct vector *vector)
{
    return vector->count * sizeof(uint32_t);
}

/* An output, full of poison; an input, full of the fixture's random numbers. */
struct vector vector_poisoned(struct fixture *fixture, size_t count);
struct vector vector_random(struct fixture *fixture, size_t count);

/* These change what the GPU sees, and only vector_set() also what is expected. */
void vector_set(const struct vector *vector, size_t index, uint32_t value);
void vector_poison(const struct vector *vector);

/* Both check the guards too. */
bool vector_check(const char *what, const struct vector *vector);
bool vector_check_unwritten(const char *what, const struct vector *vector);

#endif
