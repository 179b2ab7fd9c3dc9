"""The Spectrum as a program sees it."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any, NoReturn

from transpile.runtime.basic.functions import Maths
from transpile.runtime.basic.jumps import PAST_ALL_LINES
from transpile.runtime.basic.numbers import Number, Numeric, whole
from transpile.runtime.basic.reports import Report, Unsupported
from transpile.runtime.basic.spectrum.board import SpectrumBoard
from transpile.runtime.basic.spectrum.charset import KEYWORDS_BY_CODE
from transpile.runtime.basic.spectrum.files import Files
from transpile.runtime.basic.spectrum.items import RESET_COLOURS
from transpile.runtime.basic.spectrum.memory import (
    ATTR_P,
    BORDCR,
    DF_SZ,
    E_LINE,
    ERR_SP,
    FLAGS2,
    NXTLIN,
    PPC,
    PRINTER_IN_USE,
    STKBOT,
    STKEND,
    SUBPPC,
    SYSTEM_STREAM,
    UPPER,
    VARS,
    WORKSP,
)
from transpile.runtime.basic.variables import Variables
from transpile.runtime.positions import Position, position_text

# A line as LIST sees it: it ends at the first ENTER that is in no hidden number.
LISTED_LINE = rb"(?s)([\0-?].)..((?:\x0e.{5}|[^\r])*)\r?"
FREE_MEM = 7962
WORDS_BEYOND_PORTS = {
    **dict.fromkeys((VARS, E_LINE, WORKSP, STKBOT, STKEND), "where the variables lie"),
    **dict.fromkeys((PPC, NXTLIN), "which line is running"),
    ERR_SP: "the GO SUB stack",
}
BEYOND_PORTS = {
    **{at + n: what for at, what in WORDS_BEYOND_PORTS.items() for n in range(2)},
    SUBPPC: "which statement is running",
    FREE_MEM: "how much room the variables take",
}


class Spectrum(Files):
    board_type = SpectrumBoard
    maths = Maths()
    keywords = KEYWORDS_BY_CODE
    leaves_spares = True
    beyond_ports = BEYOND_PORTS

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

    def machine_code(self, address: Numeric) -> Number:
        """USR of a number"""
        if self.board.processor is None:
            return super().machine_code(address)
        return self.maths.num(self._z80.call_from_basic(whole(address)))

    @cached_property
    def _z80(self) -> Any:
        return self.board.processor and self.board.processor(self)

    def outcome_of(self, error: BaseException) -> Report | Unsupported:
        outcome = super().outcome_of(error)
        is_error = isinstance(outcome, Report) and outcome.code not in ("0", "L", "NEW")
        if is_error and self.poked_err_sp is not None:
            return Unsupported(f"report {outcome}, while ERR SP is changed")
        return outcome

    def announce(self, outcome: Report | Unsupported, where: Position | None) -> str:
        self.memory[DF_SZ] = max(2, min(self.memory[DF_SZ], 24))
        self.output.clear_lower()
        if self.memory[FLAGS2] & PRINTER_IN_USE:
            self.output.feed_paper()
        if isinstance(outcome, Report) and outcome.code == "NEW":
            return outcome.code
        return f"{outcome}, {position_text(where)}" if where else str(outcome)

    def microdrive(self, *operands: Numeric | str) -> NoReturn:
        """CAT, ERASE, FORMAT and MOVE, with none attached."""
        raise Report("O")

    def new(self, keep_variables: bool = False) -> NoReturn:
        if not keep_variables:
            self.forget_variables()
        memory = self.memory
        memory[BORDCR] = memory[ATTR_P] = 56
        memory[DF_SZ], memory[FLAGS2], memory[SYSTEM_STREAM] = 2, 0, UPPER
        self.cls()
        raise Report("NEW")

    def list_(self, line: Numeric = 0, stream: Numeric = 2) -> None:
        self.output.select(self._channel(2))  # which ends any temporary colours
        self.llist(line, stream)

    def llist(self, line: Numeric = 0, stream: Numeric = 3) -> None:
        self.output.select(self._channel(stream))
        first, text = whole(line) % PAST_ALL_LINES, self.program_text()
        starts = (each.start for each in self.stored_lines if each.number >= first)
        at, pattern = next(starts, len(text)), re.compile(LISTED_LINE)
        while found := pattern.match(text, at):
            number, at = int.from_bytes(found[1]), found.end()
            self.output.put(self.digits_of(number).rjust(4) + ">" * (number == first))
            self.output.after_space = number == first
            codes = re.sub(rb"(?s)\x0e.{5}", b"", found[2])
            self.output.put_listed(codes.decode("latin-1"))

    def digits_of(self, number: int) -> str:
        """As the ROM writes a line's number: ten thousands and more are one sign."""
        thousands, rest = divmod(number, 1000)
        return f"{chr(ord('0') + thousands)}{rest:03}" if thousands else str(rest)
