/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "gpu/shader/interpreter.h"

enum shader_status shader_interpret_portable(struct shader_core *core, int64_t *fuel)
{
    return interpret(core, fuel);
}
