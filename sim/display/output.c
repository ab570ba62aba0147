#include "display/output.h"

#include "engine2d/layers.h"
#include "machine.h"

static const uint16_t unmapped_line[NDSIM_SCREEN_WIDTH];

static void fill_row(uint32_t *lcd_row, uint32_t pixel)
{
    for (int x = 0; x < NDSIM_SCREEN_WIDTH; x++)
        lcd_row[x] = pixel;
}

/* Two 6-bit channels in each lane, each widened to its byte. */
ALWAYS_INLINE vi16 widen_bytes(vi16 channels)
{
    return channels * 4 | (shift_down16(channels, 4) & 0x0303);
}

ALWAYS_INLINE void send_colours(packed16 c, uint32_t *pixels)
{
    store_pairs16(pixels, widen_bytes(c.green_blue), widen_bytes(c.alpha_red) | (int16_t)0xFF00);
}

/* Going up rounds down, going down rounds up: both favour the darker value. */
static void send_to_lcd(picture_line line, uint16_t master_bright, uint32_t *restrict lcd_row)
{
    const int brightness = brightness_of(master_bright);
    if (brightness == 0) {
        for (size_t i = 0; i < LINE_VECTORS; i++)
            send_colours(load_colours(line, i), lcd_row + i * LANES16);
        return;
    }
    const vi16 weight = splat16(abs_i32(brightness));
    const rgb16 extreme = grey(brightness > 0 ? WHITE : 0);
    for (size_t i = 0; i < LINE_VECTORS; i++) {
        const rgb16 c = unpack_colours(load_colours(line, i));
        send_colours(pack_colours(mix_colours(c, 16 - weight, extreme, weight, 0, 4)),
                     lcd_row + i * LANES16);
    }
}

static void show_line(const ndsim *sim, const line_inputs *inputs, picture_line layers,
                      uint32_t *lcd_row)
{
    const uint32_t dispcnt = inputs->registers.dispcnt;
    const display_mode mode = dispcnt_display_mode(dispcnt);
    if (!inputs->lcd_is_on || mode == DISPLAY_OFF) {
        fill_row(lcd_row, inputs->lcd_is_on ? 0xFFFFFFFF : 0xFF000000);
        return;
    }
    picture_row raw;
    if (mode != DISPLAY_LAYERS) {
        const uint8_t *pixels =
            mode == DISPLAY_FIFO
                ? (const uint8_t *)sim->state.display.fifo_line
                : sim_display_bank_line(sim, dispcnt_vram_bank(dispcnt), 0, inputs->line);
        if (!pixels)
            pixels = (const uint8_t *)unmapped_line;
        for (size_t i = 0; i < LINE_VECTORS; i++)
            store_colours(&raw, i, widen_2d_colours(load_v16(pixels + i * VECTOR_BYTES) & 0x7FFF));
    }
    send_to_lcd(mode == DISPLAY_LAYERS ? layers : line_of(&raw), inputs->master_bright, lcd_row);
}

/* Capture keeps five bits a channel. */
ALWAYS_INLINE rgb16 drop_sixth_bit(packed16 c)
{
    return (rgb16){c.alpha_red >> 1 & 31, c.green_blue >> 9, c.green_blue >> 1 & 31};
}

ALWAYS_INLINE vi16 pack_captured(rgb16 c, vi16 is_opaque)
{
    return c.r | c.g * 32 | c.b * 1024 | (is_opaque & (int16_t)TOKEN_DIRECT);
}

/* The sum is rounded, as in melonDS; GBATEK's formula truncates. */
ALWAYS_INLINE vi16 blend_captured(const capture_job *job, rgb16 a, vi16 a_is_opaque, vi16 b)
{
    const vi16 weight_a = a_is_opaque & job->weight_a;
    const vi16 weight_b = (b < 0) & job->weight_b;
    const rgb16 b5 = {b & 31, b >> 5 & 31, b >> 10 & 31};
    return pack_captured(limit_colours(mix_colours(a, weight_a, b5, weight_b, 8, 4), 31),
                         (weight_a | weight_b) != 0);
}

/* `source` is the job's, as a constant. */
ALWAYS_INLINE void capture_from(capture_job job, capture_source source, picture_line source_a)
{
    const uint8_t *source_b = job.source_b ? job.source_b : (const uint8_t *)unmapped_line;
    const vi16 most_that_is_clear = splat16(job.a_is_3d ? 0xFF : -1); /* of alpha_red */
    for (size_t i = 0; i < job.pixels / LANES16; i++) {
        vi16 pixels = load_v16(source_b + i * VECTOR_BYTES);
        if (source != CAPTURE_B) {
            const packed16 colours = load_colours(source_a, i);
            const rgb16 a = drop_sixth_bit(colours);
            const vi16 is_opaque = colours.alpha_red > most_that_is_clear;
            pixels = source == CAPTURE_A ? pack_captured(a, is_opaque)
                                         : blend_captured(&job, a, is_opaque, pixels);
        }
        store_v16(job.target + i * VECTOR_BYTES, pixels);
    }
}

static void capture_line(const capture_job *job, picture_line source_a)
{
    if (job->source == CAPTURE_A)
        capture_from(*job, CAPTURE_A, source_a);
    else if (job->source == CAPTURE_B)
        capture_from(*job, CAPTURE_B, source_a);
    else
        capture_from(*job, CAPTURE_BLEND, source_a);
}

/* The layer is 512 pixels wide, and its right half is transparent. */
static void scroll_plane(uint16_t *to, const uint16_t *from, size_t scroll)
{
    const size_t width = NDSIM_SCREEN_WIDTH;
    memset(to, 0, width * sizeof *to);
    if (scroll < width)
        memcpy(to, from + scroll, (width - scroll) * sizeof *to);
    else
        memcpy(to + 2 * width - scroll, from, (scroll - width) * sizeof *to);
}

picture_line PER_ISA(scroll_row)(const picture_row *row, unsigned scroll, picture_row *scrolled)
{
    scroll_plane(scrolled->green_blue, row->green_blue, scroll);
    scroll_plane(scrolled->alpha_red, row->alpha_red, scroll);
    return line_of(scrolled);
}

void PER_ISA(draw_line)(ndsim *sim, const line_inputs *inputs, const capture_job *capture,
                        uint32_t *lcd_row)
{
    const bool captures_a = capture && capture->source != CAPTURE_B;
    const bool needs_layers =
        (lcd_row && dispcnt_display_mode(inputs->registers.dispcnt) == DISPLAY_LAYERS) ||
        (captures_a && !capture->a_is_3d);

    picture_line picture = {0};
    picture_row scrolled;
    if ((needs_layers && inputs->picture_version) || (captures_a && capture->a_is_3d))
        picture = sim_renderer_line(sim, inputs->line, inputs->latches.scroll_3d, &scrolled);

    picture_line layers = {0};
    picture_row composed;
    if (needs_layers)
        layers = PER_ISA(compose_layers)(sim, inputs, picture, &composed);
    /* In this order, because the bank on show may be the one that is captured to. */
    if (lcd_row)
        show_line(sim, inputs, layers, lcd_row);
    if (capture)
        capture_line(capture, capture->a_is_3d ? picture : layers);
}
