"""The statements and functions that use the screen."""

from __future__ import annotations

from abc import abstractmethod
from typing import Self

from transpile.runtime.basic.computer import Computer
from transpile.runtime.basic.console import Console
from transpile.runtime.basic.devices import NEWLINE, Item, Stream
from transpile.runtime.basic.numbers import Numeric, signed_byte, whole
from transpile.runtime.basic.reports import Report, unsupported
from transpile.runtime.basic.spectrum.board import SpectrumBoard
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
from transpile.runtime.basic.spectrum.frames import printer_text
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
    FIRST_STREAMS,
    LAST_K,
    LOWER,
    MASK_T,
    P_FLAG,
    PRINTER,
    STREAM_0,
    UPPER,
    cell_address,
    inverted,
)
from transpile.runtime.basic.spectrum.screen import Screen
from transpile.runtime.basic.words import get_word
from transpile.runtime.positions import Locator

CHANNELS_BY_LETTER = {"K": LOWER, "S": UPPER, "P": PRINTER}


class Display(Computer):
    """`tint` and `pen` begin a statement too."""

    def __init__(self, console: Console, locator: Locator) -> None:
        super().__init__(console, locator)
        assert isinstance(console.board, SpectrumBoard)
        self.board = console.board
        self.output = self.new_screen()
        if self.board.auto_started:
            self.output.select(UPPER)

    def new_screen(self) -> Screen:
        return Screen(self.memory, self)

    def ask_to_scroll(self) -> None:
        self.console.before_scrolling()

    @abstractmethod
    def shape_at(self, address: int) -> bytes | bytearray: ...

    def take_paper(self) -> None:
        self.board.paper.append(printer_text(self.memory))
        self.console.show_paper(self.board.paper[-1])

    def write(self, *items: Item) -> Self:
        if not self.begun:
            self.begun = True
            self.output.select(self.channel_at(STREAM_0 + 4))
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
        if self.output.opened != LOWER:
            raise Report("J")
        return Editor(self.output, kind, quoted)

    def accept(self, editor: Editor, text: str) -> None:
        editor.show(text)
        editor.finish(text)
        self.memory[LAST_K] = ord(NEWLINE)

    def open_stream(self, number: Numeric, channel: str) -> None:
        index = self._stream_index(number)
        if channel.upper() not in CHANNELS_BY_LETTER:
            raise Report("F")
        self.memory[STREAM_0 + 2 * index] = CHANNELS_BY_LETTER[channel.upper()]

    def close_stream(self, number: Numeric) -> None:
        index = self._stream_index(number)
        if not self.memory[STREAM_0 + 2 * index]:
            unsupported("CLOSE # of a stream that is not open, which crashes the ROM")
        self.memory[STREAM_0 + 2 * index] = FIRST_STREAMS[3 + index] if index < 4 else 0

    def _stream_index(self, number: Numeric) -> int:
        index = whole(number, 255)
        if index > 15:
            raise Report("O")
        return index

    def _channel(self, number: Numeric | None) -> int:
        if number is None:
            return self.output.opened
        return self.channel_at(STREAM_0 + 2 * self._stream_index(number))

    def channel_at(self, stream_address: int) -> int:
        channel = self.memory[stream_address]
        if not channel:
            raise Report("O")
        if channel not in (UPPER, LOWER, PRINTER):
            unsupported("a stream to a channel that is no screen and no printer")
        return channel

    def copy(self) -> None:
        self.console.show_paper(self.board.upper_text())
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
            # No channel is opened, which a STR$ among the operands shows.
            self.output.turn(lower=False)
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
