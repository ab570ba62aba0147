/* Register fields, memory words and small arithmetic. */
#ifndef SIM_BASE_BITS_H
#define SIM_BASE_BITS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "DS memory is kept in host byte order");

/* For a function that is specialised by constant arguments. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* Keeps a rare path out of its caller, which then needs no stack frame for the common one. */
#define NEVER_INLINE static __attribute__((noinline))

/* Makes the compiler forget what it knows of a variable, where it would use that to do worse. */
#define HIDE_VALUE(variable) __asm__("" : "+r"(variable))

/* The cycle of an event that is not coming. */
#define NEVER UINT64_MAX

enum { KIB = 1024 };

/* `width` is 1 to 31. */
static inline uint32_t bit_field(uint32_t value, unsigned first_bit, unsigned width)
{
    return value >> first_bit & ((1U << width) - 1);
}

static inline int32_t signed_field(uint32_t value, unsigned first_bit, unsigned width)
{
    return (int32_t)(value << (32 - first_bit - width)) >> (32 - width);
}

static inline bool bit_is_set(uint32_t value, unsigned bit)
{
    return value >> bit & 1;
}

/* `old`, with the bits of `mask` taken from `value`. */
static inline uint32_t merge_bits(uint32_t old, uint32_t value, uint32_t mask)
{
    return (old & ~mask) | (value & mask);
}

/* `bits` is not 0. */
static inline unsigned lowest_bit(uint64_t bits)
{
    return (unsigned)__builtin_ctzll(bits);
}

/* How many bits `value` needs; 0 for 0. */
static inline unsigned bit_length(uint32_t value)
{
    return value ? 32 - (unsigned)__builtin_clz(value) : 0;
}

static inline uint16_t load16(const void *from)
{
    uint16_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline uint32_t load32(const void *from)
{
    uint32_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline uint64_t load64(const void *from)
{
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void store16(void *to, uint16_t value)
{
    memcpy(to, &value, sizeof value);
}

static inline void store32(void *to, uint32_t value)
{
    memcpy(to, &value, sizeof value);
}

/* `bytes` is 1, 2 or 4. */
static inline uint32_t mask_of_bytes(unsigned bytes)
{
    return UINT32_MAX >> (32 - 8 * bytes);
}

static inline uint32_t load_sized(const uint8_t *from, unsigned bytes)
{
    if (bytes == 4)
        return load32(from);
    return bytes == 2 ? load16(from) : *from;
}

static inline void store_sized(uint8_t *to, unsigned bytes, uint32_t value)
{
    if (bytes == 4)
        store32(to, value);
    else if (bytes == 2)
        store16(to, (uint16_t)value);
    else
        *to = (uint8_t)value;
}

/* Copies `bytes` and returns whether that changed anything. */
static inline bool copy_if_changed(void *to, const void *from, size_t bytes)
{
    if (memcmp(to, from, bytes) == 0)
        return false;
    memcpy(to, from, bytes);
    return true;
}

static inline int32_t abs_i32(int32_t value)
{
    return value < 0 ? -value : value;
}

static inline int32_t min_i32(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t max_i32(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

#endif
