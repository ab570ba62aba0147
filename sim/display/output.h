/* The pixels of the display modes, master brightness and capture. */
#ifndef SIM_DISPLAY_OUTPUT_H
#define SIM_DISPLAY_OUTPUT_H

#include "base/vector.h"
#include "display/display.h"
#include "raster/renderer.h"

void PER_ISA(draw_line)(ndsim *sim, const line_inputs *inputs, const capture_job *capture,
                        uint32_t *lcd_row);

/* The 3D layer's row, moved left by BG0HOFS into `scrolled`. */
picture_line PER_ISA(scroll_row)(const picture_row *row, unsigned scroll, picture_row *scrolled);

#endif
