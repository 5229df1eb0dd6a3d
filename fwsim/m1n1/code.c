/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "m1n1/code.h"

#include <inttypes.h>

#include "core/core.h"
#include "m1n1/a64.h"
#include "util/bytes.h"

#define REGISTER BITS(4, 0)
#define BARRIER_OPTION BITS(11, 5)
#define BARRIER UINT32_C(0xd503301f)

#define SYS(op1, crn, crm, op2) \
    (UINT32_C(0xd5080000) | (op1) << 16 | (crn) << 12 | (crm) << 8 | (op2) << 5)
#define SYS_FAMILY (BITS(31, 19) | BITS(15, 12))
#define FAMILY_TLBI SYS(0, 8, 0, 0)

enum {
    LONGEST_CODE = 256, /* instructions */
    ZERO_REGISTER = 31,
};

static const uint32_t tlbi_words[] = {
    [FWSIM_TLBI_VMALLE1OS] = SYS(0, 8, 1, 0), [FWSIM_TLBI_ASIDE1OS] = SYS(0, 8, 1, 2),
    [FWSIM_TLBI_VAE1OS] = SYS(0, 8, 1, 1),    [FWSIM_TLBI_VAAE1OS] = SYS(0, 8, 1, 3),
    [FWSIM_TLBI_VALE1OS] = SYS(0, 8, 1, 5),   [FWSIM_TLBI_VAALE1OS] = SYS(0, 8, 1, 7),
    [FWSIM_TLBI_RVAE1OS] = SYS(0, 8, 5, 1),   [FWSIM_TLBI_RVAAE1OS] = SYS(0, 8, 5, 3),
    [FWSIM_TLBI_RVALE1OS] = SYS(0, 8, 5, 5),  [FWSIM_TLBI_RVAALE1OS] = SYS(0, 8, 5, 7),
};

/* The GPU does not hear the forms that are not in the table. */
static void invalidate_tlb(struct stand_in *mac, uint32_t operation, uint64_t operand)
{
    for (size_t kind = 0; kind < G_N_ELEMENTS(tlbi_words); kind++) {
        if (tlbi_words[kind] == operation) {
            fwsim_invalidate_tlb(mac->host.sim, (enum fwsim_tlbi)kind, operand);
        }
    }
}

static bool execute(struct stand_in *mac, uint32_t word, uint64_t *x)
{
    const uint32_t operation = word & ~REGISTER;
    uint64_t *operand = &x[word & REGISTER];

    if (word == A64_NOP || (word & ~BARRIER_OPTION) == BARRIER) {
        return true;
    }
    if ((word & SYS_FAMILY) == FAMILY_TLBI) {
        invalidate_tlb(mac, operation, *operand);
        return true;
    }
    switch (operation) {
    case SYS(3, 7, 10, 1): /* DC CVAC */
    case SYS(3, 7, 14, 1): /* DC CIVAC */
        stand_in_clean_cache(mac, *operand, 1);
        return true;
    case SYS(3, 7, 4, 1): /* DC ZVA */
        return stand_in_write(mac, *operand / CACHE_LINE * CACHE_LINE, zero_page, CACHE_LINE);
    case SYS(0, 7, 6, 1):  /* DC IVAC */
    case SYS(3, 7, 11, 1): /* DC CVAU */
    case SYS(3, 7, 5, 1):  /* IC IVAU */
    case SYS(0, 7, 5, 0):  /* IC IALLU */
    case SYS(0, 7, 1, 0):  /* IC IALLUIS */
        return true;
    case A64_READ_FREQUENCY:
        *operand = MILLISECONDS(1000);
        return true;
    case A64_READ_COUNTER:
    case A64_READ_VIRTUAL_COUNTER:
        *operand = mac->host.now_ns;
        return true;
    default:
        return stand_in_refuse(mac,
                               "uploaded code has the instruction 0x%08" PRIx32
                               ", which is no barrier, TLB or cache operation, or counter read",
                               word);
    }
}

static bool run(struct stand_in *mac, uint64_t address, uint64_t *x)
{
    for (size_t i = 0; i < LONGEST_CODE; i++) {
        uint32_t word;
        if (!stand_in_read(mac, address + i * sizeof(word), &word, sizeof(word))) {
            return false;
        }
        if (word == A64_RET) {
            return true;
        }
        if (!execute(mac, word, x)) {
            return false;
        }
        x[ZERO_REGISTER] = 0;
    }
    return stand_in_refuse(mac, "the code at 0x%" PRIx64 " has no RET in %d instructions", address,
                           LONGEST_CODE);
}

uint64_t code_call(struct stand_in *mac, uint64_t address, const uint64_t *arguments, size_t count)
{
    uint64_t x[ZERO_REGISTER + 1] = {0};
    memcpy(x, arguments, count * sizeof(*arguments));
    mac->exceptions += !run(mac, address, x);
    return x[0];
}
