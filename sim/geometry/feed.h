/* The way into the geometry engine. It is on the path of every word of a scene, so it is compiled
 * for each instruction set, with the commands that make up most of a scene inlined. */
#ifndef SIM_GEOMETRY_FEED_H
#define SIM_GEOMETRY_FEED_H

#include <ndsim/ndsim.h>

#include "base/vector.h"

/* A word to GXFIFO or to a command's own port. Returns whether the queue is now full. */
bool PER_ISA(write_geometry)(ndsim *sim, uint32_t address, uint32_t value);

/* Up to `count` words to GXFIFO, the first at `start_q8` and then one every `step_q8`, in 1/256
 * cycle. Returns how many went in before the queue was full. */
uint32_t PER_ISA(stream_geometry)(ndsim *sim, const uint8_t *words, uint32_t count,
                                  uint64_t start_q8, uint32_t step_q8);

/* After a swap has landed: takes the entries behind it, up to the next swap. */
void PER_ISA(take_held_geometry)(ndsim *sim);

#endif
