"""The Spectrum as a program sees it, with its tape."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from transpile.runtime.basic.arrays import (
    Array,
    StringArray,
    string_array_of,
)
from transpile.runtime.basic.devices import NEWLINE
from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.numbers import (
    Number,
    Numeric,
    whole,
)
from transpile.runtime.basic.reports import Report, Unsupported
from transpile.runtime.basic.spectrum.board import SpectrumBoard
from transpile.runtime.basic.spectrum.charset import KEYWORDS_BY_CODE
from transpile.runtime.basic.spectrum.hardware import Hardware
from transpile.runtime.basic.spectrum.items import RESET_COLOURS
from transpile.runtime.basic.spectrum.memory import (
    DF_SZ,
    PIXELS,
    PROGRAM,
    RAMTOP,
    SCR_CT,
    room_below,
    set_ramtop,
)
from transpile.runtime.basic.spectrum.screen import UPPER
from transpile.runtime.basic.variables import Variables
from transpile.runtime.basic.words import get_word
from transpile.runtime.positions import Position

FILE_TITLES = {
    "program": "Program",
    "numbers": "Number array",
    "strings": "Character array",
    "code": "Bytes",
}


class Spectrum(Hardware):
    board_type = SpectrumBoard
    maths = Maths()
    keywords = KEYWORDS_BY_CODE
    leaves_spares = True

    def builtins(self, scope: Variables | None) -> dict[str, Callable[..., Any]]:
        return super().builtins(scope) | {
            "IN": self.port,
            "ATTR": self.attr,
            "POINT": self.point,
            "SCREEN$": self.screen,
            "STR$": self._str,
            "USR": lambda x: self.usr(x) if type(x) is str else self.machine_code(x),
        }

    def _str(self, x: Number) -> str:
        if self.begun:
            self.write(RESET_COLOURS)
        return self.maths.str_(x)

    def clear(self, ramtop: Numeric = 0) -> None:
        top = whole(ramtop) or get_word(self.memory, RAMTOP)
        self.forget_variables()
        self.cls()
        if top <= PROGRAM + self.program_size + 50:
            raise Report("M")
        set_ramtop(self.memory, top)
        self.go_subs = 0

    def room(self) -> int:
        return room_below(get_word(self.memory, RAMTOP), self.program_size)

    def announce(self, outcome: Report | Unsupported, where: Position | None) -> str:
        self.memory[DF_SZ] = max(2, min(self.memory[DF_SZ], 24))
        self.output.clear_lower()
        return f"{outcome}, {where[0]}:{where[1]}" if where else str(outcome)

    def microdrive(self, *operands: Numeric | str) -> NoReturn:
        """CAT, ERASE, FORMAT and MOVE, with none attached."""
        raise Report("O")

    def load_program(self, name: str) -> int:
        """Gives the program's place on the tape."""
        index, _ = self._find_file("program", name)
        self.forget_variables()
        return index

    def load_code(
        self, name: str, start: Numeric | None = None, length: Numeric | None = None
    ) -> None:
        most = 0 if length is None else whole(length)
        wanted = 0 if start is None else whole(start)
        _, (saved_at, data) = self._find_file("code", name)
        if 0 < most < len(data):
            raise Report("R")
        for address, byte in enumerate(data, wanted or saved_at):
            self.check_address("LOAD", address & 0xFFFF)
            if PIXELS <= address <= 0xFFFF:
                self.memory[address] = byte

    def load_numbers(self, name: str) -> Array[Number]:
        _, (sizes, data) = self._find_file("numbers", name)
        return self.maths.array_from_bytes(sizes, data)

    def load_strings(self, name: str) -> StringArray:
        _, (sizes, text) = self._find_file("strings", name)
        return string_array_of(sizes, text)

    def _find_file(self, kind: str, name: str) -> tuple[int, list[Any]]:
        """Plays the tape on, and names each file that passes, as the ROM does."""
        while self.tape:
            index, (found, title, *contents) = self.tape.popleft()
            self.output.select(UPPER)
            self.memory[SCR_CT] = 3
            self.output.put(f"{NEWLINE}{FILE_TITLES[found]}: {title:10}")
            if found == kind and (not name or f"{name:10.10}" == f"{title:10}"):
                self.output.put(NEWLINE)
                return index, contents
        raise Unsupported("LOAD of a file that is not on the rest of the tape")
