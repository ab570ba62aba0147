#include "bus/views.h"

#include "machine.h"

/* Matches no real set of pages. */
#define UNKNOWN_SOURCES (~(page_set)0)

/* Brings `bytes` of a page's copy up to date, from `offset` on, and notes any change. */
static void copy_part(uint8_t *page, const vram_state *vram, page_set sources, size_t offset,
                      size_t bytes, bool *changed)
{
    const uint8_t *first_page = vram->memory + offset;
    uint8_t merged[PAGE_BYTES];
    const uint8_t *from = merged;
    if (is_one_page(sources)) {
        from = first_page + (size_t)lowest_bit(sources) * PAGE_BYTES;
    } else {
        memset(merged, 0, bytes);
        for (; sources; sources &= sources - 1)
            for (size_t i = 0; i < bytes; i++)
                merged[i] |= first_page[(size_t)lowest_bit(sources) * PAGE_BYTES + i];
    }
    if (*changed)
        memcpy(page + offset, from, bytes);
    else
        *changed = copy_if_changed(page + offset, from, bytes);
}

/* Updates the copy of logical pages `first` to `end`; `bytes` and `copied_from` start at `first`.
 * Returns whether a byte changed. */
static bool update_pages(uint8_t *bytes, page_set *copied_from, const vram_state *vram,
                         vram_reader reader, unsigned first, unsigned end)
{
    bool changed = false;
    const page_set dirty_pages = vram->dirty[reader].pages;
    const bool remapped = vram->dirty[reader].remapped;
    for (size_t i = 0; i < end - first; i++) {
        const page_set sources = vram->sources[first + i];
        if (!(sources & dirty_pages) && !remapped)
            continue;
        uint64_t blocks = copied_from[i] == sources ? 0 : UINT32_MAX;
        copied_from[i] = sources;
        for (page_set dirty = sources & dirty_pages; dirty; dirty &= dirty - 1)
            blocks |= vram->dirty[reader].blocks[lowest_bit(dirty)];
        while (blocks) {
            const size_t start = lowest_bit(blocks);
            const size_t count = lowest_bit(~(blocks >> start));
            copy_part(bytes + i * PAGE_BYTES, vram, sources, start * DIRTY_BLOCK_BYTES,
                      count * DIRTY_BLOCK_BYTES, &changed);
            blocks &= UINT64_MAX << (start + count);
        }
    }
    return changed;
}

static void mark_clean(vram_state *vram, vram_reader reader)
{
    for (page_set pages = vram->dirty[reader].pages; pages; pages &= pages - 1)
        vram->dirty[reader].blocks[lowest_bit(pages)] = 0;
    vram->dirty[reader].pages = 0;
    vram->dirty[reader].remapped = false;
}

static bool update_region(engine_views *views, const vram_state *vram, unsigned first, unsigned end)
{
    return update_pages(&views->bytes[(size_t)first * PAGE_BYTES], &views->copied_from[first], vram,
                        READER_2D, first, end);
}

static page_set pages_in(const vram_state *vram, unsigned first, unsigned end)
{
    page_set pages = 0;
    for (unsigned page = first; page < end; page++)
        pages |= vram->sources[page];
    return pages;
}

/* Programs that capture take a region's only bank away in every other frame. */
static bool update_large_region(engine_views *views, const vram_state *vram, unsigned first,
                                unsigned end)
{
    const bool was_empty = views->is_empty[first];
    if (vram->dirty[READER_2D].remapped)
        views->is_empty[first] = !pages_in(vram, first, end);
    if (!views->is_empty[first])
        return update_region(views, vram, first, end) || was_empty;
    for (unsigned page = first; page < end; page++)
        views->copied_from[page] = UNKNOWN_SOURCES;
    return !was_empty;
}

static void update_banks(engine_views *views, vram_state *vram)
{
    for (engine_id engine = ENGINE_A; engine < ENGINE_COUNT; engine++) {
        const engine_pages pages = pages_of(engine);
        if (vram->dirty[READER_2D].remapped)
            views->mapped[engine] = pages_in(vram, pages.bg, pages.end);
        else if (!(views->mapped[engine] & vram->dirty[READER_2D].pages))
            continue;
        views->versions[engine].backgrounds_and_palettes +=
            (uint32_t)update_large_region(views, vram, pages.bg, pages.obj) +
            (uint32_t)update_region(views, vram, pages.palette + 1, pages.end);
        views->versions[engine].sprites +=
            update_large_region(views, vram, pages.obj, pages.palette);
    }
    mark_clean(vram, READER_2D);
}

void sim_views_update(ndsim *sim)
{
    engine_views *views = &sim->views;
    vram_state *vram = &sim->state.vram;
    if (vram->dirty[READER_2D].remapped ||
        (vram->dirty[READER_2D].pages & (views->mapped[ENGINE_A] | views->mapped[ENGINE_B])))
        update_banks(views, vram);

    for (size_t engine = 0; vram->palette_is_dirty && engine < ENGINE_COUNT; engine++)
        views->versions[engine].backgrounds_and_palettes +=
            copy_if_changed(&views->bytes[(size_t)pages_of((engine_id)engine).palette * PAGE_BYTES],
                            &vram->palettes[engine * PALETTE_BYTES], PALETTE_BYTES);
    vram->palette_is_dirty = false;

    for (size_t engine = 0; vram->oam_is_dirty && engine < ENGINE_COUNT; engine++)
        views->versions[engine].sprites +=
            sim_sprite_index_update(&sim->sprite_indexes[engine], &vram->oam[engine * OAM_BYTES]);
    vram->oam_is_dirty = false;
}

void sim_views_invalidate(ndsim *sim)
{
    vram_state *vram = &sim->state.vram;
    for (unsigned page = 0; page < ENGINE_VIEW_PAGES; page++)
        sim->views.copied_from[page] = UNKNOWN_SOURCES;
    vram->dirty[READER_2D].remapped = true;
    vram->palette_is_dirty = true;
    vram->oam_is_dirty = true;

    /* The sprite lines already drawn carry versions of the machine that drew them. */
    for (engine_id engine = ENGINE_A; engine < ENGINE_COUNT; engine++)
        sim->state.engines[engine].sprites.inputs.version = sim->views.versions[engine].sprites++;
}

bool sim_texture_view_update(texture_view *view, vram_state *vram)
{
    const bool changed =
        update_pages(view->bytes, view->copied_from, vram, READER_3D, PAGE_TEXTURE, PAGE_LCDC);
    mark_clean(vram, READER_3D);
    return changed;
}
