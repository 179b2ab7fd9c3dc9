"""What hangs on the bus beside the memory: LCD, clock and printer."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from transpile.runtime.rpn.hp41.display import to_text
from transpile.runtime.rpn.hp41.printer import Mode, Printer

# The 80 shapes, by their codes. "▒" has every segment lit.
SHAPES = (
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_ !\"#$%&'()*+←-→/0123456789▒;<=>?"
    "\x7fabcde\0`\6\4\5\1\x0c≠Σ∡"
)
MARKS = "", ".", ":", ","
CELLS = 12
NINTH_BITS = 2


class Transfer(NamedTuple):
    planes: list[int]
    """The plane of each digit that is moved."""
    at_left: bool


def _transfers(table: str) -> list[Transfer]:
    """Each entry is planes:cells:end, where the end of the display is L or R."""
    entries = (entry.split(":") for entry in table.split())
    return [
        Transfer([*map(int, planes)] * int(cells), end == "L")
        for planes, cells, end in entries
    ]


READS = _transfers(
    "0:12:L 1:12:L 2:12:L 01:6:L 012:4:L :0:L 2:1:L 0:1:R"
    " 1:1:R 2:1:R 0:1:L 1:1:L 01:1:R 01:1:L 012:1:R 012:1:L"
)
WRITES = _transfers(
    "0:12:L 1:12:L 2:12:L 01:6:L 012:4:L 01:6:R 012:4:R 0:1:L"
    " 1:1:L 2:1:L 0:1:R 1:1:R 2:1:R 01:1:R 012:1:L 012:1:R"
)


class Lcd:
    """Three shift registers: each cell's low digit, high digit and ninth bit."""

    ADDRESS = 0xFD

    def __init__(self) -> None:
        self.planes = [deque([0] * CELLS, CELLS) for _ in range(3)]
        self.annunciators = 0
        self.lit = False

    def read(self, register: int) -> int:
        if register == 5:
            return self.annunciators
        planes, at_left = READS[register]
        value = 0
        for rank, plane in enumerate(planes):
            cells = self.planes[plane]
            value |= cells[0 if at_left else -1] << 4 * rank
            cells.rotate(-1 if at_left else 1)
        return value

    def write(self, register: int | None, value: int) -> None:
        if register is None:
            self.annunciators = value & 0xFFF
            return
        planes, at_left = WRITES[register]
        for rank, plane in enumerate(planes):
            cells = self.planes[plane]
            shift_in = cells.appendleft if at_left else cells.append
            shift_in(value >> 4 * rank & (1 if plane == NINTH_BITS else 15))

    def text(self) -> str:
        cells = (
            SHAPES[ninth << 6 | (high & 3) << 4 | low] + MARKS[high >> 2]
            for low, high, ninth in zip(*self.planes, strict=True)
        )
        return "".join(cells).rstrip(" ") if self.lit else ""


class Timer:
    """The clock chip, with its two sides. Its time stands still."""

    ADDRESS = 0xFB

    def __init__(self) -> None:
        self.sides = [[0] * 6, [0] * 6]
        self.side = 0
        self.status = 0x20

    def read(self, register: int) -> int:
        if register == 3 and not self.side:
            return self.status
        # Register 1 is the clock again, with a correction for the time it takes.
        return self.sides[self.side][register * (register > 1)] if register < 6 else 0

    def write(self, register: int, value: int) -> None:
        if register == 3 and not self.side:
            self.status &= value | ~0x3F
        elif register < 6:
            self.sides[self.side][register * (register > 1)] = value
        elif register >= 14:
            self.side = 15 - register
        elif register >= 10:  # switches an alarm (10, 11) or a clock off or on
            bit = (0x100 if register < 12 else 0x40) << self.side
            self.status = self.status & ~bit | bit * (register & 1)

    def drop_hundredths(self) -> None:
        self.sides[0][0] &= ~0xFF


class PrinterPort:
    """The 82143A as its ROM sees it: switched on, in MAN mode, and never busy.

    The buffer and the paper behind it are the runtime's own model.
    """

    ADDRESS = 9

    def __init__(self) -> None:
        self.paper: list[str] = []
        self.printer = Printer(self.paper.append)
        self.has_ended_line, self.is_locked = True, False

    def status(self) -> int:
        """Of ten bits. The first says that it is idle."""
        wide, lower_case, columns = self.printer.mode
        bits = True, not self.printer.buffer, lower_case, columns, wide
        ends = self.printer.was_at_right, self.has_ended_line, self.is_locked
        return sum(bit << 9 - rank for rank, bit in enumerate((*bits, *ends)))

    def receive(self, byte: int) -> None:
        printer, self.has_ended_line = self.printer, byte in (0xE0, 0xE8)
        if self.has_ended_line:
            printer.end_line(at_right=byte == 0xE8)
        elif byte >= 0xFE:
            self.is_locked = byte == 0xFF
        elif 0xD0 <= byte <= 0xD7:
            printer.set_mode(Mode(bool(byte & 4), bool(byte & 1), bool(byte & 2)))
        elif 0xA0 <= byte < 0xB8:
            printer.skip_cells(byte - 0xA0)
        elif 0xB8 <= byte < 0xC0:
            printer.skip_dots(byte - 0xB8)
        elif byte < 0x80 and printer.mode.takes_columns:
            printer.add_column(byte)
        elif byte < 0x80:
            printer.add_text(to_text(bytes([byte])))
