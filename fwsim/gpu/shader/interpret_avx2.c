/* SPDX-License-Identifier: GPL-2.0-or-later */
/* mk/gpu.mk compiles this file for AVX2 and FMA where the host is x86-64. */
#include "gpu/shader/interpreter.h"

enum shader_status shader_interpret_avx2(struct shader_core *core, int64_t *fuel)
{
    return interpret(core, fuel);
}
