/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Emits the micro-operations of one instruction after another. */
#ifndef FWSIM_GPU_SHADER_BUILDER_H
#define FWSIM_GPU_SHADER_BUILDER_H

#include "gpu/shader/program.h"

struct builder {
    struct shader_program *program;
    uint32_t instruction;
    unsigned temporaries; /* in use by this instruction */
    bool no_such_register;
    /* Every SIMD group runs this instruction and all before it, with all of its lanes. */
    bool in_prologue;
    bool defined[SLOT_TEMPORARIES];
    bool named[SHADER_UNIFORMS];
};

/* Appends `op` as it is. */
void build(struct builder *builder, struct micro_op op);
/* Appends `op` with new temporaries for its results, by default one, and returns the first. */
unsigned build_value(struct builder *builder, struct micro_op op);
unsigned build_binary(struct builder *builder, enum opcode code, unsigned a, unsigned b);
unsigned build_shift(struct builder *builder, enum opcode code, unsigned a, unsigned amount);
unsigned build_constant(struct builder *builder, uint32_t value);
uint32_t build_details(struct builder *builder, union op_details details);

/* The first of `count` consecutive whole registers, uniforms or exports, from the operand on. */
unsigned build_slots(struct builder *builder, const struct isa_operand *operand, unsigned count);

/* One element of an operand, zero-extended. An absent operand is 0. */
unsigned build_read(struct builder *builder, const struct isa_operand *operand, unsigned element);
/* With the operand's own sign extension, or that of `is_signed`. */
unsigned build_read_integer(struct builder *builder, const struct isa_operand *operand,
                            bool is_signed);
/* With abs and negation applied to the sign bit, at the operand's own width. */
unsigned build_read_modified(struct builder *builder, const struct isa_operand *operand);
/* The same, as a 32-bit float. */
unsigned build_read_float(struct builder *builder, const struct isa_operand *operand);

/* A temporary that is written this way must not be read afterwards. */
void build_write(struct builder *builder, const struct isa_operand *operand, unsigned element,
                 unsigned value);
/* The same for all `count` results of the last micro-operation, from `first` on. */
void build_write_all(struct builder *builder, const struct isa_operand *operand, unsigned first,
                     unsigned count);

/* Each returns false if the instruction is not of its kind. */
bool lower_arithmetic(struct builder *builder, const struct isa_instruction *instruction);
bool lower_access(struct builder *builder, const struct isa_instruction *instruction);
bool lower_graphics(struct builder *builder, const struct isa_instruction *instruction);

#endif
