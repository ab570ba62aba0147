/* Routes register accesses to their units. A unit sees whole 32-bit words, and for a write the mask
 * of the bits that it covers. */
#include "bus/io.h"

#include "machine.h"

enum {
    KEYINPUT_BITS = 0x3FF,
    KEYCNT_IRQ = 1 << 14,
    KEYCNT_NEEDS_ALL = 1 << 15,
    POWCNT1_BITS =
        POWER_LCD | POWER_2D_A | POWER_3D_RENDER | POWER_3D_GEOMETRY | POWER_2D_B | POWER_A_ON_TOP,
};

static bool is_within(uint32_t offset, uint32_t first, uint32_t end)
{
    return offset >= first && offset < end;
}

static engine_id engine_at(uint32_t offset)
{
    return offset & IO_ENGINE_B ? ENGINE_B : ENGINE_A;
}

static bool is_engine_register(uint32_t offset)
{
    return (offset & ~(uint32_t)IO_ENGINE_B) < sizeof(engine_registers);
}

/* WRAMCNT sits between G and H. Returns BANK_COUNT where there is no bank. */
static vram_bank bank_controlled_at(uint32_t offset)
{
    if (offset == IO_WRAMCNT || offset > IO_VRAMCNT_H + 1)
        return BANK_COUNT;
    return (vram_bank)(offset - IO_VRAMCNT_A - (offset > IO_WRAMCNT));
}

static uint32_t read_bank_controls(ndsim *sim, uint32_t offset)
{
    uint32_t word = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const vram_bank bank = bank_controlled_at(offset + i);
        if (bank != BANK_COUNT)
            word |= (uint32_t)sim->state.vram.vramcnt[bank] << 8 * i;
        else if (offset + i == IO_WRAMCNT && sim->device.read)
            word |= sim->device.read(sim->device.context, IO_ADDRESS + IO_WRAMCNT, NDSIM_BITS_8)
                    << 8 * i;
    }
    return word;
}

static void write_bank_controls(ndsim *sim, uint32_t offset, uint32_t value, uint32_t mask)
{
    for (; mask; offset++, value >>= 8, mask >>= 8) {
        if (!(mask & 1))
            continue;
        const vram_bank bank = bank_controlled_at(offset);
        if (bank != BANK_COUNT)
            sim_vram_set_control(&sim->state.vram, bank, (uint8_t)value);
        else if (offset == IO_WRAMCNT && sim->device.write)
            sim->device.write(sim->device.context, IO_ADDRESS + offset, NDSIM_BITS_8,
                              (uint8_t)value);
    }
}

void sim_check_keypad(ndsim *sim)
{
    const unsigned keycnt = sim->state.keycnt;
    const unsigned watched = keycnt & KEYINPUT_BITS;
    const unsigned held = sim->state.input.keys & watched;
    if ((keycnt & KEYCNT_IRQ) && (keycnt & KEYCNT_NEEDS_ALL ? held == watched : held != 0))
        ndsim_raise_irq(sim, IRQ_KEYPAD);
}

static bool read_word(ndsim *sim, uint32_t offset, uint32_t *word)
{
    machine_state *state = &sim->state;
    switch (offset) {
    case IO_DISPSTAT:
        *word = state->beam.dispstat | (uint32_t)state->beam.line << 16;
        return true;
    case IO_DISP3DCNT:
        *word = state->renderer.registers.disp3dcnt | state->renderer.error_flags;
        return true;
    case IO_DISPCAPCNT:
        *word = state->display.dispcapcnt;
        return true;
    case IO_MASTER_BRIGHT:
    case IO_MASTER_BRIGHT + IO_ENGINE_B:
        *word = state->display.master_bright[engine_at(offset)];
        return true;
    case IO_KEYINPUT:
        *word = (~(uint32_t)state->input.keys & KEYINPUT_BITS) | (uint32_t)state->keycnt << 16;
        return true;
    case IO_IME:
        *word = state->irq.ime;
        return true;
    case IO_IE:
        *word = state->irq.ie;
        return true;
    case IO_IF:
        *word = state->irq.flags;
        return true;
    case IO_VRAMCNT_A:
    case IO_VRAMCNT_E:
    case IO_VRAMCNT_H:
        *word = read_bank_controls(sim, offset);
        return true;
    case IO_POWCNT1:
        *word = state->powcnt1;
        return true;
    default:
        break;
    }
    if (is_within(offset, IO_DMA, IO_DMA_END))
        *word = sim_dma_read(&state->dma, offset - IO_DMA);
    else if (is_within(offset, IO_GEOMETRY, IO_GEOMETRY_END))
        *word = sim_geometry_read(sim, offset);
    else if (is_within(offset, IO_TIMERS, IO_TIMERS_END))
        *word = sim_timers_read(&state->timers, state->now, (offset - IO_TIMERS) / 4);
    else if (is_engine_register(offset))
        *word = sim_engine_read(&state->engines[engine_at(offset)], offset % IO_ENGINE_B);
    else if (is_within(offset, IO_RENDERER, IO_GEOMETRY))
        *word = sim_renderer_read(offset);
    else
        return false;
    return true;
}

static bool write_word(ndsim *sim, uint32_t offset, uint32_t value, uint32_t mask)
{
    machine_state *state = &sim->state;
    switch (offset) {
    case IO_DISPSTAT:
        sim_beam_write_dispstat(&state->beam, value, mask);
        return true;
    case IO_DISP3DCNT:
        sim_renderer_write_control(&state->renderer, value, mask);
        return true;
    case IO_DISPCAPCNT:
        state->display.dispcapcnt =
            merge_bits(state->display.dispcapcnt, value, mask & DISPCAPCNT_BITS);
        return true;
    case IO_DISP_MMEM_FIFO:
        sim_display_write_fifo(&state->display, value, mask);
        return true;
    case IO_MASTER_BRIGHT:
    case IO_MASTER_BRIGHT + IO_ENGINE_B: {
        uint16_t *master_bright = &state->display.master_bright[engine_at(offset)];
        *master_bright = (uint16_t)merge_bits(*master_bright, value, mask & MASTER_BRIGHT_BITS);
        return true;
    }
    case IO_KEYINPUT:
        state->keycnt = (uint16_t)merge_bits(state->keycnt, value >> 16, mask >> 16);
        sim_check_keypad(sim);
        return true;
    case IO_IME:
        state->irq.ime = merge_bits(state->irq.ime, value, mask & 1);
        return true;
    case IO_IE:
        state->irq.ie = merge_bits(state->irq.ie, value, mask);
        return true;
    case IO_IF:
        state->irq.flags &= ~(value & mask);
        if (value & mask & IRQ_GXFIFO)
            sim_reschedule(sim); /* it is raised again while its cause holds */
        return true;
    case IO_VRAMCNT_A:
    case IO_VRAMCNT_E:
    case IO_VRAMCNT_H:
        write_bank_controls(sim, offset, value, mask);
        return true;
    case IO_POWCNT1:
        state->powcnt1 = (uint16_t)merge_bits(state->powcnt1, value, mask & POWCNT1_BITS);
        if (!is_powered(sim, POWER_3D_RENDER))
            sim_renderer_power_off(sim);
        return true;
    default:
        break;
    }
    if (is_engine_register(offset)) {
        sim_engine_write(sim, engine_at(offset), offset % IO_ENGINE_B, value, mask);
        return true;
    }
    if (is_within(offset, IO_RENDERER, IO_GEOMETRY)) {
        sim_renderer_write(sim, offset, value, mask);
        return true;
    }

    if (is_within(offset, IO_DMA, IO_DMA_END)) {
        sim_dma_write(sim, offset - IO_DMA, value, mask);
    } else if (is_within(offset, IO_TIMERS, IO_TIMERS_END)) {
        sim_timers_write(&state->timers, state->now, (offset - IO_TIMERS) / 4, value, mask);
        state->timer_irq_due = sim_timers_due(&state->timers);
    } else if (is_within(offset, IO_GEOMETRY, IO_GEOMETRY_END)) {
        sim_geometry_write(sim, offset, value, mask);
    } else {
        return false;
    }
    sim_reschedule(sim);
    return true;
}

bool sim_io_read(ndsim *sim, uint32_t address, ndsim_width width, uint32_t *value)
{
    uint32_t word = 0;
    if (!read_word(sim, (address - IO_ADDRESS) & ~3U, &word))
        return false;
    *value = word >> 8 * (address & 3) & mask_of_bytes(width);
    return true;
}

bool sim_io_write(ndsim *sim, uint32_t address, ndsim_width width, uint32_t value)
{
    const unsigned shift = 8 * (address & 3);
    return write_word(sim, (address - IO_ADDRESS) & ~3U, value << shift,
                      mask_of_bytes(width) << shift);
}
