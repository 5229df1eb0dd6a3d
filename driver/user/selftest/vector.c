/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "selftest/vector.h"

#include "selftest/expect.h"

#include <string.h>

#define GUARD 0xc3
#define GUARD_SIZE 64

struct vector vector_poisoned(struct fixture *fixture, size_t count)
{
    struct vector vector = {.count = count, .expected = allocate(count, sizeof(uint32_t))};
    struct span span = client_allocate(&fixture->client, vector_size(&vector) + 2 * GUARD_SIZE);
    vector.cpu = span.cpu + GUARD_SIZE;
    vector.address = span.address + GUARD_SIZE;
    memset(span.cpu, GUARD, span.size);
    memset(vector.expected, POISON, vector_size(&vector));
    vector_poison(&vector);
    return vector;
}

struct vector vector_random(struct fixture *fixture, size_t count)
{
    struct vector vector = vector_poisoned(fixture, count);
    for (size_t i = 0; i < count; i++) {
        vector_set(&vector, i, fixture_random(fixture));
    }
    return vector;
}

void vector_set(const struct vector *vector, size_t index, uint32_t value)
{
    vector->expected[index] = value;
    memcpy(vector->cpu + index * sizeof(value), &value, sizeof(value));
}

void vector_poison(const struct vector *vector)
{
    memset(vector->cpu, POISON, vector_size(vector));
}

static bool check_guards(const char *what, const struct vector *vector)
{
    bool intact =
        expect_filled("guard before", vector->cpu - GUARD_SIZE, GUARD, GUARD_SIZE) &&
        expect_filled("guard after", vector->cpu + vector_size(vector), GUARD, GUARD_SIZE);
    return tap_check(intact, "%s: written outside its bounds", what);
}

bool vector_check(const char *what, const struct vector *vector)
{
    return expect_bytes(what, vector->cpu, vector->expected, vector_size(vector)) &&
           check_guards(what, vector);
}

bool vector_check_unwritten(const char *what, const struct vector *vector)
{
    return expect_filled(what, vector->cpu, POISON, vector_size(vector)) &&
           check_guards(what, vector);
}
