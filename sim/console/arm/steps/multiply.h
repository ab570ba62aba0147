/* MUL and MLA. An op has its time in `value`. */
#ifndef SIM_CONSOLE_ARM_STEPS_MULTIPLY_H
#define SIM_CONSOLE_ARM_STEPS_MULTIPLY_H

#include "console/arm/op.h"

ALWAYS_INLINE bool step_multiply(arm_core *core, const arm_op *op, bool sets_flags)
{
    uint32_t *r = core->state.r;
    const uint32_t result = r[op->rm] * r[op->rs] + r[op->rn];
    core->state.clock_ticks += op->value;
    r[op->rd] = result;
    if (sets_flags)
        core->state.flags.nz = (int32_t)result;
    return true;
}

#define ARM_MULTIPLY_STEPS(X)                                                                      \
    X(mul, arm_continue, step_multiply, false)                                                     \
    X(muls, arm_continue, step_multiply, true)

ARM_MULTIPLY_STEPS(ARM_DECLARE_HANDLER)

#endif
