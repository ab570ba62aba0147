/* Lights and the material. Source: GBATEK, "DS 3D Polygon Light Parameters", for the model; the
 * widths and truncations are those that azusa and Jaklyy found on a console, as melonDS records. */
#ifndef SIM_GEOMETRY_LIGHTING_H
#define SIM_GEOMETRY_LIGHTING_H

#include "geometry/matrices.h"

enum {
    LIGHT_COUNT = 4,
    SHININESS_ENTRIES = 128,
    DIRECTION_FRACTION = 9,
    DIRECTION_ONE = 1 << DIRECTION_FRACTION,
    DIRECTION_BITS = 11, /* with the sign */
};

/* Red, green and blue, five bits each, and a 0. */
typedef quad colour5;

ALWAYS_INLINE colour5 unpack_colour5(uint32_t rgb15)
{
    return unpack_quad(rgb15, 5) & 31;
}

/* Lane n of the lights' values is light n's. */
typedef struct {
    quad toward[3];       /* x, y and z of the direction to the light */
    quad half_reciprocal; /* 2 / |half vector|^2 */
    quad colours[3];      /* red, green and blue */
    colour5 diffuse, ambient, specular, emission;
    struct {
        quad diffuse, specular, ambient;
    } reflected[3]; /* the material times the lights, by channel; see reflect_lights */
    bool has_specular, uses_shininess_table;
    uint8_t shininess[SHININESS_ENTRIES];
} lighting_unit;

ALWAYS_INLINE quad turn_direction(quad direction, const matrix *vector_matrix)
{
    return wrap_quad(combine_rows(direction, vector_matrix) >> FRACTION_BITS, DIRECTION_BITS);
}

static inline void aim_light(lighting_unit *unit, unsigned light, quad direction,
                             const matrix *vector_matrix)
{
    const quad turned = turn_direction(direction, vector_matrix);
    for (int axis = 0; axis < 3; axis++)
        unit->toward[axis][light] = wrap_quad(-turned, DIRECTION_BITS)[axis];
    /* The eye is along +Z, so the half vector's squared length is 2 * (1 + toward z). */
    const int32_t half_squared = DIRECTION_ONE - turned[2];
    unit->half_reciprocal[light] = half_squared ? DIRECTION_ONE * DIRECTION_ONE / half_squared : 0;
}

/* The cosine of twice the angle between the normal and the half vector, cut to 0..1. */
ALWAYS_INLINE quad shine(const lighting_unit *unit, quad facing, quad normal_z)
{
    const quad along_half = wrap_quad(facing + normal_z, DIRECTION_BITS);
    const quad squared = along_half * along_half >> 10 & 0x3FF;
    const quad cosine = (squared * unit->half_reciprocal >> 8) - DIRECTION_ONE;
    const quad wrapped = wrap_quad(cosine, 14);
    return saturate_quad(wrapped, DIRECTION_ONE - 1) & ~((cosine | wrapped) >> 31);
}

/* After the material or a light's colour has changed. */
static inline void reflect_lights(lighting_unit *unit)
{
    for (int i = 0; i < 3; i++) {
        unit->reflected[i].diffuse = unit->colours[i] * unit->diffuse[i];
        unit->reflected[i].specular = unit->colours[i] * unit->specular[i];
        unit->reflected[i].ambient = unit->colours[i] * (unit->ambient[i] * DIRECTION_ONE);
    }
    unit->has_specular = or_of_lanes(unit->specular) != 0;
}

ALWAYS_INLINE quad specular_level(const lighting_unit *unit, quad facing, quad normal_z)
{
    const quad level = shine(unit, facing, normal_z) & (facing > 0);
    if (!unit->uses_shininess_table)
        return level;
    const quad entries = level >> 2;
    const uint8_t *table = unit->shininess;
    return (quad){table[entries[0]], table[entries[1]], table[entries[2]], table[entries[3]]} * 2;
}

/* Bit n of `enabled` is light n. */
ALWAYS_INLINE colour5 light_normal(const lighting_unit *unit, unsigned enabled, quad normal,
                                   const matrix *vector_matrix)
{
    const quad turned = turn_direction(normal, vector_matrix);
    const quad facing = (unit->toward[0] * QUAD_LANE(turned, 0) >> DIRECTION_FRACTION) +
                        (unit->toward[1] * QUAD_LANE(turned, 1) >> DIRECTION_FRACTION) +
                        (unit->toward[2] * QUAD_LANE(turned, 2) >> DIRECTION_FRACTION);
    const quad diffuse = wrap_quad(facing, DIRECTION_BITS) & (facing > 0);
    quad added[3];
    for (int i = 0; i < 3; i++)
        added[i] = (unit->reflected[i].diffuse * diffuse & 0xFFFFF) + unit->reflected[i].ambient;
    if (unit->has_specular) {
        const quad specular = specular_level(unit, facing, QUAD_LANE(turned, 2));
        for (int i = 0; i < 3; i++)
            added[i] += unit->reflected[i].specular * specular;
    }

    const quad is_on = ((int32_t)enabled & (quad){1, 2, 4, 8}) > 0;
    const quad sums = sum_quads(added[0] & is_on, added[1] & is_on, added[2] & is_on);
    /* A level has nine fraction bits, and a light's colour five more. */
    return saturate_quad(unit->emission + (sums >> (DIRECTION_FRACTION + 5)), 31);
}

#endif
