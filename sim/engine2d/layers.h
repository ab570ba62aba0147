/* Drawing a 2D engine's line: each layer is fetched as tokens (background.h), and the compositor
 * picks, looks up and blends the top two of each pixel. */
#ifndef SIM_ENGINE2D_LAYERS_H
#define SIM_ENGINE2D_LAYERS_H

#include "base/vector.h"
#include "bus/views.h"
#include "display/display.h"
#include "raster/renderer.h"

enum { LINE_VECTORS = NDSIM_SCREEN_WIDTH / LANES16, WHITE = 63 };

/* ---- Colours --------------------------------------------------------------------------------- */

typedef struct {
    vi16 r, g, b;
} rgb16;

ALWAYS_INLINE rgb16 grey(int level)
{
    return (rgb16){splat16(level), splat16(level), splat16(level)};
}

/* Colours as a picture_row keeps them. Only the 3D picture has an alpha; elsewhere it is anything.
 */
typedef struct {
    vi16 green_blue, alpha_red;
} packed16;

ALWAYS_INLINE packed16 pack_colours(rgb16 c)
{
    return (packed16){c.g * 256 | c.b, c.r};
}

ALWAYS_INLINE rgb16 unpack_colours(packed16 c)
{
    return (rgb16){c.alpha_red & 0xFF, c.green_blue >> 8, c.green_blue & 0xFF};
}

ALWAYS_INLINE packed16 load_colours(picture_line line, size_t vector)
{
    return (packed16){load_v16(line.green_blue + vector * LANES16),
                      load_v16(line.alpha_red + vector * LANES16)};
}

ALWAYS_INLINE void store_colours(picture_row *row, size_t vector, packed16 c)
{
    store_v16(row->green_blue + vector * LANES16, c.green_blue);
    store_v16(row->alpha_red + vector * LANES16, c.alpha_red);
}

ALWAYS_INLINE packed16 select_packed(vi16 mask, packed16 set, packed16 clear)
{
    return (packed16){select16(mask, set.green_blue, clear.green_blue),
                      select16(mask, set.alpha_red, clear.alpha_red)};
}

/* Five bits become six by doubling, and a palette's bit 15 is green's sixth. */
ALWAYS_INLINE packed16 widen_2d_colours(vi16 c)
{
    return (packed16){(c * 16 & 0x3E00) | (c >> 7 & 0x100) | (c >> 9 & 0x3E), (c + c) & 0x3E};
}

/* (a * weight_a + b * weight_b + bias) >> shift */
ALWAYS_INLINE rgb16 mix_colours(rgb16 a, vi16 weight_a, rgb16 b, vi16 weight_b, int16_t bias,
                                int shift)
{
    return (rgb16){(a.r * weight_a + b.r * weight_b + bias) >> shift,
                   (a.g * weight_a + b.g * weight_b + bias) >> shift,
                   (a.b * weight_a + b.b * weight_b + bias) >> shift};
}

ALWAYS_INLINE rgb16 limit_colours(rgb16 c, int most)
{
    return (rgb16){min16(c.r, splat16(most)), min16(c.g, splat16(most)), min16(c.b, splat16(most))};
}

ALWAYS_INLINE rgb16 select_colours(vi16 mask, rgb16 set, rgb16 clear)
{
    return (rgb16){select16(mask, set.r, clear.r), select16(mask, set.g, clear.g),
                   select16(mask, set.b, clear.b)};
}

ALWAYS_INLINE vi16 picture_alpha(picture_line line, size_t vector)
{
    return load_v16(line.alpha_red + vector * LANES16) >> 8;
}

/* ---- Fetching -------------------------------------------------------------------------------- */

/* A region of an engine's view. Offsets wrap at its end. */
typedef struct {
    const uint8_t *bytes;
    uint32_t mask;
} region;

ALWAYS_INLINE region region_of(const engine_views *views, unsigned first_page, unsigned end_page)
{
    static const uint8_t zeros[4 * KIB]; /* more than is ever read from one offset */
    if (views->is_empty[first_page])
        return (region){zeros, 0};
    return (region){&views->bytes[(size_t)first_page * PAGE_BYTES],
                    (end_page - first_page) * PAGE_BYTES - 1};
}

ALWAYS_INLINE region background_memory(const engine_views *views, engine_id engine)
{
    return region_of(views, pages_of(engine).bg, pages_of(engine).obj);
}

ALWAYS_INLINE region sprite_memory(const engine_views *views, engine_id engine)
{
    return region_of(views, pages_of(engine).obj, pages_of(engine).palette);
}

/* All of the engine's colours, indexed by token. */
ALWAYS_INLINE const uint8_t *palette_memory(const engine_views *views, engine_id engine)
{
    return &views->bytes[(size_t)pages_of(engine).palette * PAGE_BYTES];
}

ALWAYS_INLINE const uint8_t *region_at(region memory, uint32_t offset)
{
    return memory.bytes + (offset & memory.mask);
}

ALWAYS_INLINE vi32 region_gather(region memory, vi32 offsets)
{
    return gather32(memory.bytes, offsets & (int32_t)memory.mask);
}

ALWAYS_INLINE tile_row fetch_tile_row(const uint8_t *row, bool is_8bpp, bool flipped,
                                      uint16_t palette_token)
{
    tile_row indexes;
    if (is_8bpp) {
        const uint64_t raw = load64(row);
        indexes = widen_eight_bytes(flipped ? __builtin_bswap64(raw) : raw);
    } else {
        /* Each lane takes its half of the row and multiplies its nibble up to the top. */
        static const tile_row to_top[2] = {{4096, 256, 16, 1, 4096, 256, 16, 1},
                                           {1, 16, 256, 4096, 1, 16, 256, 4096}};
        typedef uint32_t words __attribute__((vector_size(16)));
        const uint32_t raw = load32(row);
        const tile_row h = (tile_row)(words){flipped ? raw << 16 | raw >> 16 : raw, 0, 0, 0};
        indexes = SHUFFLE(tile_row, h, h, 0, 0, 0, 0, 1, 1, 1, 1) * to_top[flipped] >> 12;
    }
    return indexes + (palette_token & ~(tile_row)(indexes == 0));
}

/* A direct colour is its own token if its alpha bit is set. */
ALWAYS_INLINE vi16 direct_tokens(vi16 colours)
{
    return colours & colours >> 15;
}

/* Fills `tokens`, which has LINE_MARGIN to spare at each end, with a background that is not 3D.
 * Returns 0 if it found them all transparent, and may then leave them as they were. Otherwise, if a
 * text background has only one other token, it returns that. */
uint16_t PER_ISA(fetch_background)(const background *bg, unsigned number, region memory,
                                   const line_inputs *inputs, uint16_t *tokens);

/* The row of a text background that a line shows. */
static inline uint32_t text_row_of(const line_inputs *inputs, unsigned number)
{
    const bool has_mosaic = bgcnt_has_mosaic(inputs->registers.bgcnt[number]);
    return inputs->registers.bgofs[number].v +
           (has_mosaic ? inputs->latches.mosaic_line : inputs->line);
}

static inline unsigned mosaic_width_of(const engine_registers *registers, unsigned number)
{
    return bgcnt_has_mosaic(registers->bgcnt[number])
               ? mosaic_last(registers->mosaic, MOSAIC_BG_X) + 1
               : 1;
}

/* For inspection: where in its region each pixel of a line is read, not yet wrapped. */
enum { NOT_READ = -1 };

typedef struct {
    _Alignas(VECTOR_BYTES) int32_t entries[NDSIM_SCREEN_WIDTH]; /* of the map */
    int32_t pixels[NDSIM_SCREEN_WIDTH];
} line_offsets;

/* For an affine, extended or large background, before mosaic. */
void PER_ISA(locate_transformed)(const background *bg, unsigned number, region memory,
                                 const line_inputs *inputs, line_offsets *offsets);

/* One row of a sprite's box, by column. Those from `first` to `end` are on the screen. */
typedef struct {
    _Alignas(VECTOR_BYTES) int32_t offsets[SPRITE_MAX_WIDTH];
    int32_t tokens[SPRITE_MAX_WIDTH];
    int first, end;
    affine_point start, step; /* in the image, of column 0 and from each to the next */
} located_sprite;

/* Returns false if the sprite has no image. */
bool PER_ISA(locate_sprite)(const sprite *s, const sprite_inputs *inputs, region memory,
                            located_sprite *located);

/* Fills the engine's sprite_line. */
void PER_ISA(draw_sprites)(ndsim *sim, engine_id engine, unsigned line);

/* Repeats sprite pixels across mosaic blocks `block_width` wide. */
void PER_ISA(apply_sprite_mosaic)(sprite_line *line, unsigned block_width);

/* ---- Composing ------------------------------------------------------------------------------- */

/* The engine's output, in 6-bit colours. `picture` is read only for a 3D layer. Returns that, if it
 * is all that shows, or else `colours`. */
picture_line PER_ISA(compose_layers)(const ndsim *sim, const line_inputs *inputs,
                                     picture_line picture, picture_row *colours);

/* The LAYER_ bits, and WINDOW_EFFECTS, that each pixel may show. */
void PER_ISA(draw_windows)(const line_inputs *inputs, const sprite_line *sprites, vi16 *allowed);

/* Lower is nearer. Among equal priorities sprites are in front, then the lower background. */
enum { RANKS_PER_PRIORITY = 8, BACKDROP_RANK = PRIORITY_COUNT * RANKS_PER_PRIORITY };

static inline unsigned background_rank(const engine_registers *registers, unsigned number)
{
    return RANKS_PER_PRIORITY * bgcnt_priority(registers->bgcnt[number]) + 1 + number;
}

/* The top or second pixels of a line. */
typedef struct {
    vi16 tokens[LINE_VECTORS], attributes[LINE_VECTORS];
} pixel_plane;

/* A colour effect is a weighted sum, in 32nds, of the top pixel's own colour and another. */
typedef struct {
    rgb16 own, other;
    vi16 own_weight, other_weight;
    vi16 blends; /* a mask: the other is the second pixel */
} effect_terms;

/* For inspection: the compositor's steps. */
typedef struct {
    _Alignas(VECTOR_BYTES) uint16_t tokens[BG_COUNT][LINE_WITH_MARGINS]; /* of those that are on */
    sprite_line with_mosaic;
    const sprite_line *sprites;
    vi16 allowed[LINE_VECTORS];
    pixel_plane top, second;
    effect_terms terms[LINE_VECTORS];
    picture_row colours;
} line_workings;

/* compose_layers, with every step taken and kept, for an engine that is on and not blanked. */
void PER_ISA(work_out_layers)(const ndsim *sim, const line_inputs *inputs, picture_line picture,
                              line_workings *workings);

#endif
