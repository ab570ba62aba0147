/* Makes handlers of the steps (op.h): one for each, and one for each pair of frequent ones. */
#include "console/arm/decode.h"
#include "console/arm/steps/block_transfer.h"
#include "console/arm/steps/branch.h"
#include "console/arm/steps/multiply.h"
#include "console/arm/steps/transfer.h"

#define DEFINE_STEP(name, otherwise, step, ...)                                                    \
    ALWAYS_INLINE bool did_##name(arm_core *core, const arm_op *op)                                \
    {                                                                                              \
        return step(core, op, __VA_ARGS__);                                                        \
    }                                                                                              \
    ALWAYS_INLINE uint32_t instead_of_##name(arm_core *core, const arm_op *op)                     \
    {                                                                                              \
        return otherwise(core, op);                                                                \
    }                                                                                              \
    ALWAYS_INLINE uint32_t run_##name(arm_core *core, const arm_op *op)                            \
    {                                                                                              \
        return did_##name(core, op) ? arm_continue(core, op) : instead_of_##name(core, op);        \
    }                                                                                              \
    uint32_t arm_##name(arm_core *core, const arm_op *op)                                          \
    {                                                                                              \
        return run_##name(core, op);                                                               \
    }

ARM_ALU_STEPS(DEFINE_STEP)
ARM_BLOCK_TRANSFER_STEPS(DEFINE_STEP)
ARM_BRANCH_STEPS(DEFINE_STEP)
ARM_MULTIPLY_STEPS(DEFINE_STEP)
ARM_TRANSFER_STEPS(DEFINE_STEP)

/* ---- Pairs ----------------------------------------------------------------------------------- */

/* An op costs far less than the jump to its handler, which a host predicts badly if it has many
 * targets. A handler for two ops halves the jumps, and leaves each with few targets. These are the
 * ops that compiled programs run most. */
/* clang-format off */
#define FIRSTS(X, argument) \
    X(argument, mov_constant) X(argument, mov_register) X(argument, movs_constant) \
    X(argument, movs_register) X(argument, add_constant) X(argument, add_register) \
    X(argument, adds_constant) X(argument, adds_register) X(argument, sub_constant) \
    X(argument, sub_register) X(argument, subs_constant) X(argument, cmps_constant) \
    X(argument, cmps_register) X(argument, tsts_register) X(argument, and_register) \
    X(argument, orr_register) X(argument, lsl_constant) X(argument, lsls_constant) \
    X(argument, lsr_constant) X(argument, asr_constant) X(argument, muls) \
    X(argument, ldr_constant) X(argument, ldrh_constant) X(argument, ldrb_constant) \
    X(argument, ldrb_register) X(argument, str_constant) X(argument, strh_constant) \
    X(argument, strb_constant) X(argument, ldm) X(argument, ldm_one) \
    X(argument, stm) X(argument, beq) X(argument, bne) \
    X(argument, if_eq) X(argument, if_ne) X(argument, if_cs) \
    X(argument, if_cc) X(argument, ldrsh_register) X(argument, subs_register)
#define SECONDS(X, argument) FIRSTS(X, argument) \
    X(argument, b) X(argument, bl) X(argument, bx) X(argument, bcs) \
    X(argument, bcc) X(argument, bhi) X(argument, bls) X(argument, bge) \
    X(argument, blt) X(argument, bgt) X(argument, ble)
/* clang-format on */

/* A macro is not expanded within itself, so the inner list is put off until RESCAN. */
#define NOTHING()
#define RESCAN(...) __VA_ARGS__
#define WITH_SECONDS(X, first) SECONDS NOTHING()(X, first)
#define PAIRS(X) RESCAN(FIRSTS(WITH_SECONDS, X))

#define DEFINE_PAIR(first, second)                                                                 \
    static uint32_t first##_then_##second(arm_core *core, const arm_op *op)                        \
    {                                                                                              \
        return did_##first(core, op) ? run_##second(core, op + 1) : instead_of_##first(core, op);  \
    }

PAIRS(DEFINE_PAIR)

#define PAIR_HANDLER(first, second) first##_then_##second,
#define SINGLE_HANDLER(unused, name) arm_##name,

static arm_handler *const pairs[] = {PAIRS(PAIR_HANDLER)};
static arm_handler *const seconds[] = {SECONDS(SINGLE_HANDLER, )};

enum {
    SECOND_COUNT = sizeof seconds / sizeof *seconds,
    FIRST_COUNT = sizeof pairs / sizeof *pairs / SECOND_COUNT,
};

/* SECOND_COUNT if it is not listed. */
static size_t place_of(const arm_op *op)
{
    size_t place = 0;
    while (place < SECOND_COUNT && seconds[place] != op->run)
        place++;
    return place;
}

/* Each op keeps a handler that starts with it, since a slow path or a skip may lead there. */
void arm_pair_ops(arm_op *ops, size_t count)
{
    size_t first = place_of(ops);
    for (size_t i = 1; i < count; i++) {
        const size_t second = place_of(&ops[i]);
        if (first < FIRST_COUNT && second < SECOND_COUNT)
            ops[i - 1].run = pairs[first * SECOND_COUNT + second];
        first = second;
    }
}
