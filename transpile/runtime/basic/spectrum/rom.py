"""What the ROM's routines do for machine code that calls them."""

from __future__ import annotations

from collections.abc import Callable

from transpile.runtime.basic.reports import REPORTS, Report, unsupported
from transpile.runtime.basic.spectrum.blocks import block_of, heard_of
from transpile.runtime.basic.spectrum.colours import reset_colours
from transpile.runtime.basic.spectrum.graphics import (
    draw_line,
    pixel_address,
    plot_pixel,
)
from transpile.runtime.basic.spectrum.machine import Spectrum
from transpile.runtime.basic.spectrum.memory import (
    LOWER,
    STRMS,
    UPPER,
)
from transpile.runtime.z80.processor import Z80
from transpile.runtime.z80.registers import (
    BC,
    CARRY,
    DE,
    HL,
    IX,
    SECOND_SET,
    A,
    B,
    C,
    D,
    E,
    F,
    get_pair,
    set_pair,
)

REPORT_ORDER = "0123456789ABCDEFGHIJKLMNOPQR"
# By this much the room that USR 7962 finds is less than the room for a variable.
TEST_ROOM_STACK = 12


class Rom(Z80):
    """A register in which the ROM leaves nothing of use stays as it is."""

    def __init__(self, zx: Spectrum) -> None:
        super().__init__(zx.memory)
        self.zx, self.output = zx, zx.output

    def rom_start(self) -> None:
        self.zx.new()

    def rom_end_of_new(self) -> None:
        self.zx.new(keep_variables=True)

    def rom_error(self) -> None:
        number = self.read_byte(self.pop_word()) + 1 & 255
        if REPORT_ORDER[number : number + 1] not in REPORTS:
            unsupported(f"machine code's report number {number}")
        raise Report(REPORT_ORDER[number])

    def rom_return(self) -> None:
        return

    def rom_jump_to_hl(self) -> None:
        self.push_word(get_pair(self.registers, HL))

    def rom_print_a(self) -> None:
        self.output.put(chr(self.registers[A]))

    def rom_pr_string(self) -> None:
        r = self.registers
        start, end = get_pair(r, DE), get_pair(r, DE) + get_pair(r, BC)
        for address in range(start, end):
            self.output.put(chr(self.read_byte(address & 0xFFFF)))
        set_pair(r, DE, end)
        set_pair(r, BC, -1)

    def rom_out_num(self) -> None:
        number = get_pair(self.registers, BC)
        self.output.put("0" if number >> 15 else self.zx.digits_of(number))

    def rom_chan_open(self) -> None:
        rank = self.registers[A] + 3 & 127
        if rank >= 19:
            unsupported(f"machine code's stream {self.registers[A]}")
        self.output.select(self.zx.channel_at(STRMS + 2 * rank))

    def rom_chan_s(self) -> None:
        self.output.channel = UPPER
        self.output.turn(lower=False)
        self.rom_temps()

    def rom_temps(self) -> None:
        reset_colours(self.memory, self.output.channel == LOWER)

    def rom_cls(self) -> None:
        self.zx.cls()
        set_pair(self.registers, BC, 5921)

    def rom_cls_lower(self) -> None:
        self.output.clear_lower()
        set_pair(self.registers, BC, 5921)

    def rom_cl_all(self) -> None:
        self.output.clear_screen()
        set_pair(self.registers, BC, 6177)

    def rom_cl_line(self) -> None:
        self.output.clear_last_rows(self._rows(24))
        self.registers[C] = 33

    def rom_cl_sc_all(self) -> None:
        self.registers[B] = 23
        self.rom_cl_scroll()

    def rom_cl_scroll(self) -> None:
        self.output.scroll_up(23 - self._rows(23))
        self.output.clear_last_rows(1)
        set_pair(self.registers, BC, 289)

    def rom_po_scr_3(self) -> None:
        self.rom_cl_sc_all()
        self.output.swap_last_colours()
        set_pair(self.registers, BC, 801)

    def _rows(self, most: int) -> int:
        if not 0 < self.registers[B] <= most:
            unsupported(f"machine code's clearing of {self.registers[B]} rows")
        return self.registers[B]

    def rom_border(self) -> None:
        self.zx.border(self.registers[A])

    def rom_pixel_add(self) -> None:
        r = self.registers
        set_pair(r, HL, pixel_address(r[C], r[B]))
        r[A], r[B] = r[C] & 7, 175 - r[B]

    def rom_plot(self) -> None:
        self.rom_plot_sub()
        self.rom_temps()

    def rom_plot_sub(self) -> None:
        plot_pixel(self.memory, self.registers[C], self.registers[B])

    def rom_draw_line(self) -> None:
        r = self.registers
        if not {r[D], r[E]} <= {1, 255}:
            unsupported("machine code's DRAW with a sign that is not 1 or 255")
        across, up = r[C] if r[E] == 1 else -r[C], r[B] if r[D] == 1 else -r[B]
        draw_line(self.memory, across, up)
        if across or up:
            set_pair(r, HL + SECOND_SET, 0)  # the ROM, too, leaves it spoilt

    def rom_beeper(self) -> None:
        r = self.registers
        hertz = 3_500_000 / (8 * get_pair(r, HL) + 236)
        self.zx.console.play_note((get_pair(r, DE) + 1) / hertz, hertz)

    def rom_break_key(self) -> None:
        self.registers[F] |= CARRY

    def rom_free_mem(self) -> None:
        set_pair(self.registers, BC, TEST_ROOM_STACK - self.zx.free_bytes())

    def rom_sa_bytes(self) -> None:
        r = self.registers
        addresses = range(get_pair(r, IX), get_pair(r, IX) + get_pair(r, DE))
        data = bytes(self.read_byte(address & 0xFFFF) for address in addresses)
        self.zx.cassette().record(block_of(r[A], data))

    def rom_ld_bytes(self) -> None:
        r, block = self.registers, self.zx.cassette().next_block()
        data, is_good = heard_of(block, r[A], get_pair(r, DE))
        for byte in data:
            address = get_pair(r, IX)
            if r[F] & CARRY:
                self.write_byte(address, byte)
            elif self.read_byte(address) != byte:
                is_good = False
                break
            set_pair(r, IX, address + 1)
            set_pair(r, DE, get_pair(r, DE) - 1)
        r[F] = CARRY * is_good


# By address, with the name that disassemblies of the ROM give each.
ROM_ROUTINES: dict[int, tuple[str, Callable[[Rom], object]]] = {
    0: ("START", Rom.rom_start),
    8: ("ERROR-1", Rom.rom_error),
    16: ("PRINT-A-1", Rom.rom_print_a),
    82: ("a RET", Rom.rom_return),
    111: ("a JP (HL)", Rom.rom_jump_to_hl),
    949: ("BEEPER", Rom.rom_beeper),
    1218: ("SA-BYTES", Rom.rom_sa_bytes),
    1366: ("LD-BYTES", Rom.rom_ld_bytes),
    3280: ("the end of PO-SCR", Rom.rom_po_scr_3),
    3405: ("TEMPS", Rom.rom_temps),
    3435: ("CLS", Rom.rom_cls),
    3438: ("CLS-LOWER", Rom.rom_cls_lower),
    3503: ("CL-ALL", Rom.rom_cl_all),
    3582: ("CL-SC-ALL", Rom.rom_cl_sc_all),
    3584: ("CL-SCROLL", Rom.rom_cl_scroll),
    3652: ("CL-LINE", Rom.rom_cl_line),
    4700: ("the end of NEW", Rom.rom_end_of_new),
    5633: ("CHAN-OPEN", Rom.rom_chan_open),
    5698: ("CHAN-S", Rom.rom_chan_s),
    6683: ("OUT-NUM-1", Rom.rom_out_num),
    7962: ("FREE-MEM", Rom.rom_free_mem),
    8020: ("BREAK-KEY", Rom.rom_break_key),
    8252: ("PR-STRING", Rom.rom_pr_string),
    8859: ("BORDER", Rom.rom_border),
    8874: ("PIXEL-ADD", Rom.rom_pixel_add),
    8927: ("PLOT", Rom.rom_plot),
    8933: ("PLOT-SUB", Rom.rom_plot_sub),
    9402: ("DRAW-LINE", Rom.rom_draw_line),
}
NEED_NO_IY = {
    *(Rom.rom_start, Rom.rom_return, Rom.rom_jump_to_hl, Rom.rom_beeper),
    *(Rom.rom_sa_bytes, Rom.rom_ld_bytes, Rom.rom_break_key, Rom.rom_pixel_add),
    Rom.rom_border,
}
