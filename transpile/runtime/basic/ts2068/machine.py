"""The Timex 2068 as a program sees it: a Spectrum with more keywords."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NoReturn, Self

from transpile.runtime.basic.console import Console
from transpile.runtime.basic.devices import Item
from transpile.runtime.basic.expressions import SIGNATURES, Vocabulary
from transpile.runtime.basic.numbers import Numeric, signed_byte, whole
from transpile.runtime.basic.reports import Report, Unsupported, unsupported
from transpile.runtime.basic.spectrum.charset import KEYWORDS_BY_CODE
from transpile.runtime.basic.spectrum.display import CHANNELS_BY_LETTER
from transpile.runtime.basic.spectrum.editor import Editor
from transpile.runtime.basic.spectrum.memory import CHANS, ERR_SP, STREAM_0
from transpile.runtime.basic.spectrum.stored import StoredLine
from transpile.runtime.basic.ts2068.board import TIMEX_CHANNELS, TimexBoard
from transpile.runtime.basic.ts2068.numbers import TimexMaths, unchecked
from transpile.runtime.basic.ts2068.screen import TIMEX_KEYWORDS, TimexScreen
from transpile.runtime.basic.ts2068.traps import Trapping
from transpile.runtime.basic.variables import Variables
from transpile.runtime.basic.words import put_word
from transpile.runtime.positions import Locator

# From bit 0 of a direction: up, down, left and right. Space is the button.
STICK_KEYS = "\x0b\x0a\x08\x09", " "
BANK_PORT, REGISTER_PORT, CHIP_PORT, KEYS_PORT, VIDEO_PORT = 244, 245, 246, 254, 255
# What the ROM keeps free below RAMTOP.
SPARE_BYTES = 85
# A hidden number or a string, or else the keyword DEF FN.
DEFINITION = rb'(?s)\x0e.{5}|"[^"\r]*"|(\xce)'


class Timex(Trapping):
    board_type = TimexBoard
    maths = TimexMaths()
    keywords = KEYWORDS_BY_CODE | TIMEX_KEYWORDS
    leaves_spares = False
    board: TimexBoard
    output: TimexScreen

    def __init__(self, console: Console, locator: Locator) -> None:
        self.deleted: set[int] = set()
        super().__init__(console, locator)
        self.output.shows_keywords = not self.board.auto_started
        self.chip_register = 0
        self.memory[self.stack_top] = 0
        put_word(self.memory, CHANS, TIMEX_CHANNELS)

    def new_screen(self) -> TimexScreen:
        return TimexScreen(self.memory, self)

    def vocabulary(self) -> Vocabulary:
        signatures = SIGNATURES | {"STICK": "nn:n", "FREE": ":n"}
        return Vocabulary(self.keywords, signatures, self.maths)

    def builtins(self, scope: Variables | None) -> dict[str, Callable[..., Any]]:
        own: dict[str, Callable[..., Any]] = {
            "STICK": self.stick,
            "FREE": self.unknown_free,
        }
        return super().builtins(scope) | own

    def outcome_of(self, error: BaseException) -> Report | Unsupported:
        outcome = super().outcome_of(error)
        if isinstance(outcome, Report) and outcome.code == "K":
            outcome.args = ("K Invalid color",)
        return outcome

    def write(self, *items: Item) -> Self:
        if not self.begun:  # so this is a PRINT
            self.output.shows_keywords = False
        return super().write(*items)

    def accept(self, editor: Editor, text: str) -> None:
        self.output.shows_keywords = False
        super().accept(editor, text)

    def stack_start(self) -> int:
        """The ROM's own stack lies below the program, and takes none of this room."""
        return self.stack_top

    def free_bytes(self) -> int:
        return self.free() - SPARE_BYTES

    def free(self, waiting: int = 0) -> int:
        """FREE, with so many operands on the ROM's calculator stack."""
        return self.stack_top - self.calculator_start() - 5 * waiting

    def unknown_free(self) -> int:
        unsupported("FREE while the ROM's workspace may hold strings")

    def _before_access(self, address: int, verb: str, stack_bytes: int) -> None:
        super()._before_access(address, verb, 0)

    def _computed(self, word: int) -> int:
        if word == ERR_SP:
            unsupported("ERR SP, since the Timex's stack is not modelled")
        return super()._computed(word)

    def clear(self, ramtop: Numeric = 0) -> None:
        top = whole(ramtop) or self.stack_top
        below = slice(max(0, self.stack_top - 256), self.stack_top)
        byte, is_unknown, stack = (
            self.memory[top],
            self.unknown[top],
            self.unknown[below],
        )
        self.restore()
        super().clear(ramtop)
        # No stack lies there to leave its mark.
        self.unknown[below] = stack
        self.memory[top], self.unknown[top] = byte, is_unknown

    def sound(self, register: Numeric, value: Numeric) -> None:
        self.chip_register = unchecked(register) & 255
        if self.chip_register > 16:
            raise Report("C")
        size = abs(self.maths.num(value))
        self._set_chip(whole(size) & 255 if size.value < 65535 else 0)

    def _set_chip(self, value: int) -> None:
        self.board.chip.set_register(self.chip_register, value)
        if (sounds := self.console.sounds) is not None:
            self.board.settings.append((len(sounds), self.chip_register, value))

    def pass_time(self, seconds: float) -> None:
        if self.board.chip.may_be_heard():
            self.console.sound(seconds, 0)

    def stick(self, device: Numeric, player: Numeric) -> int:
        """Both players have the arrow keys. Only a person can move them."""
        choices = abs(signed_byte(device)), abs(signed_byte(player))
        if not {*choices} <= {1, 2}:
            raise Report("A")
        if not self.console.is_live:
            return 0
        down = self.console.read_keys((self.locator.current(), "STICK", choices))
        keys = STICK_KEYS[choices[0] - 1]
        return sum(1 << bit for bit, key in enumerate(keys) if key in down)

    def read_port(self, lines: int, place: Any) -> int:
        if lines & 255 in (BANK_PORT, VIDEO_PORT):
            return 0
        if lines & 255 == CHIP_PORT:
            unsupported("IN from the sound chip")
        is_decoded = lines & 1 or lines & 255 == KEYS_PORT
        return super().read_port(lines, place) if is_decoded else 255

    def out(self, address: Numeric, value: Numeric) -> None:
        byte, port = signed_byte(value) & 255, whole(address) & 255
        if port in (BANK_PORT, VIDEO_PORT) and byte:
            unsupported(f"OUT {port},{byte} (a memory bank or a video mode)")
        if port == REGISTER_PORT:
            self.chip_register = byte
        elif port == CHIP_PORT:
            self._set_chip(byte)

    def reset(self, stream: Numeric = 0) -> None:
        """With no device attached, it only looks for the stream."""
        index = whole(stream, 255)
        if index < 16 and not self.memory[STREAM_0 + 2 * index]:
            raise Report("O")

    def open_stream(self, number: Numeric, channel: str) -> None:
        self._stream_index(number)
        if channel.upper() not in CHANNELS_BY_LETTER:
            raise Report("J")
        super().open_stream(number, channel)

    def close_stream(self, number: Numeric) -> None:
        if self.memory[STREAM_0 + 2 * self._stream_index(number)]:
            super().close_stream(number)

    def microdrive(self, *operands: Numeric | str) -> NoReturn:
        raise Report("J")

    def delete(self, first: Numeric, last: Numeric) -> None:
        span, text = range(unchecked(first), unchecked(last) + 1), self.program_text()
        gone = [line for line in self.stored_lines if line.number in span]
        if not gone:
            raise Report("C")
        self._check_deletion(gone, text)
        self.deleted.update(line.number for line in gone)
        kept = text[: gone[0].start] + text[gone[-1].end :]
        self._leave_traces(self.program_start + len(kept), self.calculator_start())
        self.put_program(kept, len(kept))

    def _check_deletion(self, gone: list[StoredLine], text: bytes) -> None:
        here = None if self.runs_a_port else self.locator.current()
        last = gone[-1].number, len(gone[-1].separators) + 1
        may_go_on = gone[0].start and here == last
        if here and here[0] in (line.number for line in gone) and not may_go_on:
            unsupported("DELETE of its own line, after which the ROM runs stray bytes")
        statements = (text[line.start + 4 : line.remark] for line in gone)
        if any(any(re.findall(DEFINITION, each)) for each in statements):
            unsupported("DELETE of a line with a DEF FN")

    def put_program(self, text: bytes | None, size: int) -> None:
        super().put_program(text, size)
        self.deleted -= {line.number for line in self.stored_lines} if text else set()

    def has_line(self, number: int) -> bool:
        return number not in self.deleted

    def needs_line(self, number: int) -> None:
        if number in self.deleted:
            unsupported("RETURN or NEXT to a line that has been deleted")

    def end_without_lines(self, first: int) -> None:
        """The program ends here if the lines from this one on have been deleted."""
        if self.deleted and all(line.number < first for line in self.stored_lines):
            self.end()

    def restore(self, line: Numeric = 0) -> None:
        super().restore(line)
        lines = [number for number in self.data if number >= whole(line)]
        items = ((number, item) for number in lines for item in self.data[number])
        self.unread = (item for number, item in items if self.has_line(number))
