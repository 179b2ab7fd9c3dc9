"""ON ERR, and the six bytes in which the ROM keeps its state."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from transpile.runtime.basic.console import Console
from transpile.runtime.basic.expressions import Term
from transpile.runtime.basic.numbers import Numeric
from transpile.runtime.basic.reports import Report, Unsupported, unsupported
from transpile.runtime.basic.spectrum.machine import Spectrum
from transpile.runtime.basic.spectrum.rom import REPORT_ORDER
from transpile.runtime.basic.ts2068.numbers import unchecked
from transpile.runtime.basic.words import get_word, put_word
from transpile.runtime.positions import Locator

# Reading a variable that is not there is an AttributeError, and report 2.
ERRORS = Report, AttributeError
TRAP_BYTES = range(23734, 23740)
# Offsets in them: the handler's line with two flags, then what failed and how.
ERRLN, ERRC, ERRS, ERRT = 0, 2, 4, 5
HANDLER_BITS, HANDLING, ARMED = 0x3FFF, 0x4000, 0x8000
# GO SUBs that are trapped stay stacked, and grow on into the ROM's variables.
MOST_STACKED = 120


class Trapping(Spectrum):
    deepest_go_sub = 77
    deleted: set[int]
    beyond_ports: ClassVar = {
        **Spectrum.beyond_ports,
        **dict.fromkeys(TRAP_BYTES[ERRC:ERRT], "which statement has failed"),
    }

    def __init__(self, console: Console, locator: Locator) -> None:
        super().__init__(console, locator)
        self.trap_bytes = bytearray(len(TRAP_BYTES))
        self.open_fns = 0
        self.refused_text: Report | None = None

    def on_err_go_to(self, line: Numeric) -> None:
        put_word(self.trap_bytes, ERRLN, unchecked(line) & HANDLER_BITS | ARMED)

    def on_err_reset(self) -> None:
        put_word(self.trap_bytes, ERRLN, self.handler())

    def on_err_continue(self) -> str:
        """The line and statement to run again, which are 0:0 before any error."""
        state = self.trap_bytes
        if not get_word(state, ERRLN) & ARMED:
            return "unarmed"
        put_word(state, ERRLN, self.handler() | ARMED)
        return f"{get_word(state, ERRC)}:{state[ERRS]}"

    def handler(self) -> int:
        return get_word(self.trap_bytes, ERRLN) & HANDLER_BITS

    def fails(self, routine: Callable[[Any, Any], object]) -> bool:
        """Runs it, and tells whether it has ended in an error that is trapped."""
        try:
            routine(self, self.variables)
        except ERRORS as error:
            self.trap(error)
            return True
        return False

    def trap(self, error: Exception) -> None:
        """Notes the error for its handler, or raises it if ON ERR does not take it."""
        state = self.trap_bytes
        if not get_word(state, ERRLN) & ARMED:
            raise error
        outcome, position = self.outcome_of(error), self.position_of(error)
        if not isinstance(outcome, Report) or outcome.code in ("0", "NEW"):
            raise error
        if cause := self._rom_trouble(error):
            raise Unsupported(f"ON ERR {cause}").with_traceback(error.__traceback__)
        self._note_error(outcome, position or self.locator.current() or ())

    def _note_error(self, report: Report, position: tuple[int, ...]) -> None:
        position = (0, 0) if self.runs_a_port else position
        if len(position) != 2:
            unsupported("ON ERR in a module whose statements have been edited")
        put_word(self.trap_bytes, ERRLN, self.handler() | ARMED | HANDLING)
        put_word(self.trap_bytes, ERRC, position[0])
        self.trap_bytes[ERRS:] = position[1], REPORT_ORDER.index(report.code)
        self.abandon_statement()

    def _rom_trouble(self, error: Exception | None) -> str:
        if not self._has_handler():
            return f"with no line {self.handler()}, which hangs the machine"
        if error is not None and error is self.refused_text:
            return "after a text that VAL cannot read, which the ROM does not survive"
        if self.open_fns:
            return "inside an FN whose parameter then goes on hiding a variable"
        return "with the ROM's stack full" if self.go_subs > MOST_STACKED else ""

    def _has_handler(self) -> bool:
        if self.runs_a_port:  # It names only lines that its listing has.
            return self.handler() not in self.deleted
        return self.handler() in (line.number for line in self.stored_lines)

    def _read_expression(self, text: str, kind: str) -> list[Term]:
        try:
            return super()._read_expression(text, kind)
        except Report as refusal:
            self.refused_text = refusal
            raise

    def enter_fn(self) -> None:
        """An FN starts that has a parameter with the name of a variable."""
        self.open_fns += 1

    def leave_fn(self) -> None:
        self.open_fns -= 1

    def abandon_statement(self) -> None:
        super().abandon_statement()
        self.open_fns = 0

    def push(self) -> None:
        self.go_subs += 1
        if self.go_subs > self.deepest_go_sub:
            raise Report("4")

    def push_fails(self) -> bool:
        """Counts a GO SUB, and tells whether it is one too many, and trapped."""
        is_armed = get_word(self.trap_bytes, ERRLN) & ARMED
        if self.go_subs < self.deepest_go_sub or not is_armed:
            self.push()
            return False
        self.go_subs += 1
        if cause := self._rom_trouble(None):
            unsupported(f"ON ERR {cause}")
        self._note_error(Report("4"), self.locator.current() or ())
        return True

    def byte_at(self, address: int, verb: str) -> int:
        if address in TRAP_BYTES:
            return self.trap_bytes[address - TRAP_BYTES.start]
        return super().byte_at(address, verb)

    def put_byte(self, address: int, byte: int, verb: str) -> None:
        if address not in TRAP_BYTES:
            return super().put_byte(address, byte, verb)
        before = get_word(self.trap_bytes, ERRLN)
        self.trap_bytes[address - TRAP_BYTES.start] = byte
        after = get_word(self.trap_bytes, ERRLN)
        if after & ARMED and (after ^ before) & ~HANDLING:
            self._refuse(verb, address, "it would set a handler for ON ERR")
        return None
