"""The statements and functions that use the screen."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from transpile.runtime.basic.computer import Computer
from transpile.runtime.basic.console import Console
from transpile.runtime.basic.devices import NEWLINE, Item, Stream
from transpile.runtime.basic.numbers import Numeric, signed_byte, whole
from transpile.runtime.basic.reports import Report, unsupported
from transpile.runtime.basic.spectrum.charset import SHAPES
from transpile.runtime.basic.spectrum.colours import (
    BRIGHT,
    FLASH,
    INK,
    INVERSE,
    OVER,
    PAPER,
    PAPER_CONTRASTS,
    keep_colours,
    reset_colours,
)
from transpile.runtime.basic.spectrum.editor import Editor
from transpile.runtime.basic.spectrum.graphics import (
    Vector,
    draw_arc,
    draw_circle,
    draw_line,
    pixel_address,
    plot_point,
)
from transpile.runtime.basic.spectrum.items import colour_item
from transpile.runtime.basic.spectrum.memory import (
    ATTRIBUTES,
    BORDCR,
    CHARS,
    LAST_K,
    MASK_T,
    P_FLAG,
    cell_address,
    inverted,
)
from transpile.runtime.basic.spectrum.screen import LOWER, PRINTER, UPPER, Screen
from transpile.runtime.basic.words import get_word
from transpile.runtime.positions import Locator

FIRST_STREAMS = {0: LOWER, 1: LOWER, 2: UPPER, 3: PRINTER}


class Display(Computer):
    """`tint` and `pen` begin a statement too."""

    def __init__(
        self, console: Console, locator: Locator, tape: Sequence[tuple[Any, ...]] = ()
    ) -> None:
        super().__init__(console, locator, tape)
        self.output = Screen(self.memory, console.before_scrolling)
        self.streams = dict(FIRST_STREAMS)

    def write(self, *items: Item) -> Self:
        if not self.begun:
            self.begun = True
            self.output.select(self.streams[2])
        for item in items:
            if isinstance(item, str):
                self.output.put(item if item.isascii() else item.translate(SHAPES))
            elif isinstance(item, Stream):
                self.output.select(self._channel(item.number))
            elif isinstance(item, Report):
                raise item
            else:
                self.output.put(self.maths.str_(item))
        return self

    def prompt(self, *items: Item) -> Self:
        if not self.begun:
            self.begun = True
            self.output.clear_lower()
        return self.write(*items)

    def input(self, *items: Item) -> None:
        self.prompt(*items)
        self.output.end_input()
        self.begun = False

    def edit(self, items: tuple[Item, ...], kind: str, quoted: bool = False) -> Editor:
        self.prompt(*items)
        if self.output.channel != LOWER:
            raise Report("J")
        return Editor(self.output, kind, quoted)

    def accept(self, editor: Editor, text: str) -> None:
        editor.show(text)
        editor.finish(text)
        self.memory[LAST_K] = ord(NEWLINE)

    def open_stream(self, number: Numeric, channel: str) -> None:
        index = self._stream_index(number)
        if channel.upper() not in (UPPER, LOWER, PRINTER):
            raise Report("F")
        self.streams[index] = channel.upper()

    def close_stream(self, number: Numeric) -> None:
        index = self._stream_index(number)
        if index not in self.streams:
            unsupported("CLOSE # of a stream that is not open, which crashes the ROM")
        del self.streams[index]
        self.streams = FIRST_STREAMS | self.streams

    def _stream_index(self, number: Numeric) -> int:
        index = whole(number, 255)
        if index > 15:
            raise Report("O")
        return index

    def _channel(self, number: Numeric | None) -> str:
        if number is None:
            return self.output.channel
        channel = self.streams.get(self._stream_index(number))
        if channel is None:
            raise Report("O")
        return channel

    def copy(self) -> None:
        self.output.empty_printer_buffer()

    def cls(self) -> None:
        self.console.before_clearing()
        self.output.clear_all()

    def border(self, n: Numeric) -> None:
        colour = whole(n, 255)
        if colour > 7:
            raise Report("K")
        self.memory[BORDCR] = colour << 3 | (7 if colour < 4 else 0)

    def ink(self, n: Numeric) -> None:
        self._keep_colour(INK, n)

    def paper(self, n: Numeric) -> None:
        self._keep_colour(PAPER, n)

    def flash(self, n: Numeric) -> None:
        self._keep_colour(FLASH, n)

    def bright(self, n: Numeric) -> None:
        self._keep_colour(BRIGHT, n)

    def inverse(self, n: Numeric) -> None:
        self._keep_colour(INVERSE, n)

    def over(self, n: Numeric) -> None:
        self._keep_colour(OVER, n)

    def _keep_colour(self, control: int, n: Numeric) -> None:
        self.tint().print(colour_item(control, n), end="")
        keep_colours(self.memory)

    def tint(self, *items: Item) -> Self:
        if not self.begun:
            self.begun = True
            # The channel stays as it was, which a STR$ among the operands shows.
            reset_colours(self.memory, False)
        return self.write(*items)

    def pen(self, *colours: Item) -> Self:
        if not self.begun:
            self.tint()
            # Unless told otherwise, drawing changes only the ink.
            self.memory[MASK_T] |= 0b11111000
            self.memory[P_FLAG] &= ~PAPER_CONTRASTS
        return self.write(*colours)

    def _canvas(self, colours: tuple[Item, ...]) -> bytearray:
        self.pen(*colours)
        self.begun = False
        return self.memory

    def plot(self, x: Numeric, y: Numeric, *colours: Item) -> None:
        plot_point(self._canvas(colours), x, y)

    def draw(self, x: Numeric, y: Numeric, *colours: Item) -> None:
        draw_line(self._canvas(colours), x, y)

    def arc(self, x: Numeric, y: Numeric, angle: Numeric, *colours: Item) -> None:
        num = self.maths.num
        draw_arc(self.maths, self._canvas(colours), Vector(num(x), num(y)), num(angle))

    def circle(self, x: Numeric, y: Numeric, radius: Numeric, *colours: Item) -> None:
        num = self.maths.num
        draw_circle(
            self.maths, self._canvas(colours), Vector(num(x), num(y)), num(radius)
        )

    def point(self, x: Numeric, y: Numeric) -> int:
        across, up = abs(signed_byte(x)), abs(signed_byte(y))
        return self.memory[pixel_address(across, up)] >> 7 - (across & 7) & 1

    def attr(self, row: Numeric, column: Numeric) -> int:
        y, x = abs(signed_byte(row)), abs(signed_byte(column))
        # The ROM does not check its operands; it only mixes their bits.
        return self.memory[ATTRIBUTES + (32 * (y & 31) ^ x)]

    def screen(self, row: Numeric, column: Numeric) -> str:
        """SCREEN$"""
        y, x = abs(signed_byte(row)), abs(signed_byte(column))
        address = cell_address(y, 0) ^ x
        pixels = self.memory[address : address + 2048 : 256]
        shapes = pixels, inverted(pixels)
        font = get_word(self.memory, CHARS)
        for n in range(32, 128):
            if self.memory[font + 8 * n : font + 8 * n + 8] in shapes:
                return chr(n)
        return ""
