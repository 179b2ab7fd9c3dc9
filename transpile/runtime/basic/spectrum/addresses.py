"""PEEK, POKE and CLEAR: what lies at each address, or why that is not known."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple, NoReturn

from transpile.runtime.basic.arrays import Grid
from transpile.runtime.basic.console import Console
from transpile.runtime.basic.jumps import statement_code
from transpile.runtime.basic.numbers import Numeric, signed_byte, whole
from transpile.runtime.basic.reports import Report, unsupported
from transpile.runtime.basic.spectrum.display import Display
from transpile.runtime.basic.spectrum.memory import (
    CHANNEL_TABLE,
    DF_CC,
    DFCCL,
    E_LINE,
    ERR_SP,
    FRAMES,
    GLYPHS,
    KEPT_VARIABLES,
    LAST_K,
    LOWER,
    NEWPPC,
    NSPPC,
    NXTLIN,
    OLDPPC,
    PIXELS,
    PPC,
    PRINTER,
    PROG,
    PROGRAM,
    RAMTOP,
    S_POSN,
    STKBOT,
    STKEND,
    STRMS,
    SUBPPC,
    SYSTEM_VARIABLES,
    TV_FLAG,
    VARS,
    WORKSP,
)
from transpile.runtime.basic.spectrum.stored import StoredLine, lines_in
from transpile.runtime.basic.words import get_word, put_word
from transpile.runtime.positions import Locator

# The ROM keeps this many bytes free, for its stack and as a margin.
RESERVED_BYTES = 100
# How far its stack reaches below the GO SUBs: as a statement runs, and at times.
STACK_IN_USE, STACK_AT_TIMES = 21, 64
# And how far its calculator reaches above the variables.
CALCULATOR_BYTES = 64
END_OF_GO_SUBS, THEN = 0x3E, b"\xcb"

# The words that are worked out when they are read.
COMPUTED_WORDS = ERR_SP, PPC, NXTLIN, E_LINE, WORKSP, STKBOT, STKEND, DF_CC
COMPUTED_AT = {
    **{at + n: at for at in COMPUTED_WORDS for n in range(2)},
    **{at: at for at in (SUBPPC, TV_FLAG)},
}
# The ROM would follow these to where a translation cannot.
POINTERS = {
    *(STRMS, STRMS + 4, *range(STRMS + 1, STRMS + 38, 2), *range(PPC, SUBPPC + 1)),
    *(*range(VARS, E_LINE + 2), 23645, 23646, *range(WORKSP, STKEND + 2), 23656, 23657),
    *(DFCCL, DFCCL + 1, CHANNEL_TABLE, CHANNEL_TABLE + 1, 23737, 23738),
    *range(23740, PROGRAM),
}


class Count(NamedTuple):
    """Where the variables end, until one is added or a string or array replaced."""

    entries: int = -1
    sized: Sequence[str] = ()
    """The attributes of the strings and arrays."""
    values: Sequence[object] = ()
    end: int = 0


def is_modelled(address: int, writing: bool) -> bool:
    """Whether PEEK or POKE has a chance there, as far as the address alone tells."""
    if not SYSTEM_VARIABLES <= address < PROGRAM:
        return writing or address >= GLYPHS
    return not (writing and address in POINTERS)


class Addresses(Display):
    """Variables and the ROM's stack take up room, but their bytes are not in memory."""

    def __init__(self, console: Console, locator: Locator) -> None:
        super().__init__(console, locator)
        board = self.board
        self.unknown = board.unknown
        self.program_start = board.program_address
        self.stack_top = get_word(self.memory, RAMTOP)
        self.memory[self.stack_top] = END_OF_GO_SUBS
        self.last_count = Count()
        put_word(self.memory, PROG, self.program_start)

    def install(self, size: int, counters: str) -> None:
        super().install(size, counters)
        self.put_program(self.board.stored, size)

    def put_program(self, text: bytes | None, size: int) -> None:
        """A module that needs none of its bytes knows only their number."""
        start, self.program_size = self.program_start, size
        self.memory[start : start + size] = text or bytes(size)
        self.unknown[start : start + size] = bytes([text is None]) * size
        put_word(self.memory, VARS, start + size)
        self.has_text = text is not None
        self.safe_length = self.safe_depth = 0
        self.last_count = Count()
        for stale in "stored_lines", "statement_bytes":
            # Not through vars(self), which would slow every use of an attribute.
            with suppress(AttributeError):
                delattr(self, stale)

    def program_text(self) -> bytes:
        if not self.has_text:
            unsupported("the program's bytes, which this module does not carry")
        return bytes(self.memory[self.program_start : self.variables_start()])

    @cached_property
    def stored_lines(self) -> list[StoredLine]:
        return list(lines_in(self.program_text()))

    @cached_property
    def statement_bytes(self) -> bytearray:
        """For each byte of the program, 1 if the translation depends on it."""
        marks = bytearray(self.program_size)
        for line in self.stored_lines:
            marks[line.start : line.remark] = b"\1" * (line.remark - line.start)
        return marks

    def variables_start(self) -> int:
        return self.program_start + self.program_size

    def calculator_start(self) -> int:
        """An end mark and the line that started the program follow the variables."""
        command = 5 if self.board.auto_started else 3
        return self.variables_start() + self.variable_bytes() + 1 + command

    def stack_start(self) -> int:
        return self.stack_top - 3 * self.go_subs

    def free_bytes(self) -> int:
        return self.stack_start() - self.calculator_start() - RESERVED_BYTES

    def forget_variables(self) -> None:
        if vars(self.variables):
            self._leave_traces(self.variables_start(), self.calculator_start())
        super().forget_variables()
        self.last_count = Count()

    def _leave_traces(self, start: int, end: int) -> None:
        self.unknown[start:end] = b"\1" * len(self.unknown[start:end])

    def clear(self, ramtop: Numeric = 0) -> None:
        top = whole(ramtop) or get_word(self.memory, RAMTOP)
        self.forget_variables()
        self.cls()
        if top <= self.calculator_start() + 50:
            raise Report("M")
        self._leave_traces(self.stack_start() - STACK_AT_TIMES, self.stack_top)
        put_word(self.memory, RAMTOP, top)
        self.memory[top], self.unknown[top] = END_OF_GO_SUBS, 0
        self.stack_top, self.go_subs, self.poked_err_sp = top, 0, None

    def peek(self, address: Numeric) -> int:
        index = whole(address)
        byte = self.byte_at(index, "PEEK")
        if index == FRAMES:
            self.console.clock_was_read()
        return byte

    def poke(self, address: Numeric, value: Numeric) -> None:
        byte, index = signed_byte(value) & 255, whole(address)
        self.put_byte(index, byte, "POKE")

    def byte_at(self, address: int, verb: str) -> int:
        if SYSTEM_VARIABLES <= address < self.stack_top:
            if address in COMPUTED_AT:
                word = COMPUTED_AT[address]
                return self._computed(word) >> 8 * (address - word) & 255
            self._before_access(address, verb, STACK_AT_TIMES)
        if self.unknown[address]:
            self._refuse(verb, address, self._why_unknown(address))
        return self.memory[address]

    def put_byte(self, address: int, byte: int, verb: str) -> None:
        if SYSTEM_VARIABLES <= address < self.stack_top:
            self._before_access(address, verb, STACK_IN_USE)
            if address < self.program_start:
                self._put_system_byte(address, byte, verb)
            elif address < self.program_start + self.program_size:
                self._check_program_byte(address, byte, verb)
        if address >= PIXELS:
            self.memory[address], self.unknown[address] = byte, 0

    def shape_at(self, address: int) -> bytes | bytearray:
        verb, end = "a character's shape", address + 8
        if (
            self.program_start <= address <= 0xFFF8
            and self.unknown.find(1, address, end) < 0
        ):
            if address < self.stack_top:
                self._before_access(address, verb, STACK_AT_TIMES)
                self._before_access(end - 1, verb, STACK_AT_TIMES)
            return self.memory[address:end]
        return bytes(self.byte_at(at & 0xFFFF, verb) for at in range(address, end))

    def _before_access(self, address: int, verb: str, stack_bytes: int) -> None:
        if address < self.program_start:
            self.console.before_reading_clock()
            if address == LAST_K:
                self.console.before_reading_key()
        elif address >= self.stack_top - 3 * self.go_subs - stack_bytes:
            self._refuse(verb, address, "the ROM's stack")
        elif address >= self.program_start + self.program_size:
            values, last = vars(self.variables), self.last_count
            if last.entries != len(values) + len(self.enlarged) or (
                last.sized and last.values != [*map(values.get, last.sized)]
            ):
                last = self.last_count = self._count()
            if address < last.end:
                self._refuse(verb, address, "the variables area")

    def _count(self) -> Count:
        values = vars(self.variables)
        sized = [key for key in values if isinstance(values[key], str | Grid)]
        return Count(
            len(values) + len(self.enlarged),
            sized,
            [values[key] for key in sized],
            self.calculator_start() + CALCULATOR_BYTES,
        )

    def _why_unknown(self, address: int) -> str:
        if address < GLYPHS:
            return "the ROM's code"
        if address < self.program_start:
            return "a system variable that is not modelled"
        if address < self.variables_start():
            return "the program's bytes, which this module does not carry"
        return "left by old variables or the ROM's stack"

    def _refuse(self, verb: str, address: int, cause: str) -> NoReturn:
        unsupported(f"{verb} at address {address} ({cause})")

    def _computed(self, word: int) -> int:
        if word == ERR_SP:
            poked = self.poked_err_sp
            return self.stack_start() - 3 if poked is None else poked
        if word == TV_FLAG:
            if self.output.channel == PRINTER:
                self._refuse("reading", word, "TV FLAG, while the printer is in use")
            return int(self.output.channel == LOWER)
        if word == DF_CC:
            return self.output.print_address()
        if word == E_LINE:
            return self.variables_start() + self.variable_bytes() + 1
        if word in (WORKSP, STKBOT, STKEND):
            return self.calculator_start()
        line, statement = self.locator.current() or unsupported("an unknown place")
        if word == NXTLIN:
            ends = (each.end for each in self.stored_lines if each.number == line)
            return self.program_start + next(ends, 0)
        return line if word == PPC else statement

    def _put_system_byte(self, address: int, byte: int, verb: str) -> None:
        word = COMPUTED_AT.get(address, address)
        if word in (ERR_SP, DF_CC):
            shift = 8 * (address - word)
            value = self._computed(word) & ~(255 << shift) | byte << shift
            if word == DF_CC:
                self.output.print_from(value)
            else:
                self.poked_err_sp = None if value == self.stack_start() - 3 else value
        elif address in (S_POSN, S_POSN + 1):
            before, self.memory[address] = self.output.print_address(), byte
            self.output.print_from(before)
        elif address == TV_FLAG:
            self.output.turn(lower=bool(byte & 1))
        elif address == NSPPC and byte < 128:
            self._refuse(verb, address, "a jump to a line that is not POKEd beside it")
        elif address in POINTERS or address >= PROGRAM:
            is_known = address in KEPT_VARIABLES or address in COMPUTED_AT
            if not is_known or byte != self.byte_at(address, verb):
                self._refuse(verb, address, "a pointer that the ROM depends on")

    def _check_program_byte(self, address: int, byte: int, verb: str) -> None:
        offset = address - self.program_start
        if byte == self.byte_at(address, verb) or not self.statement_bytes[offset]:
            return
        first = self.stored_lines[0]
        # Listings make their first REM line 0, so that it cannot be edited.
        is_lowered = offset < 2 and byte < self.memory[address]
        if not (is_lowered and not first.separators and first.remark < first.end):
            self._refuse(verb, address, "it would change a statement")
        del self.stored_lines

    def poked_jump(self, statement: Numeric) -> int:
        """POKE 23620. Gives the `statement_code` to go on at, or 0 for no jump."""
        rank = signed_byte(statement) & 255
        return 0 if rank > 127 else self._landing(get_word(self.memory, NEWPPC), rank)

    def continued_jump(self) -> int:
        """CONTINUE, after POKEs have said where."""
        rank = self.memory[OLDPPC + 2]
        return 0 if rank > 127 else self._landing(get_word(self.memory, OLDPPC), rank)

    def _landing(self, number: int, rank: int) -> int:
        lines = iter(self.stored_lines)
        line = next((each for each in lines if each.number >= number), None)
        if number >= 32768 or (rank and (line is None or line.number != number)):
            raise Report("N")
        if line and rank > 1 and line.separators[rank - 2 : rank - 1] == THEN:
            raise Report("C", (number, rank - 1))
        if line and rank > len(line.separators) + 1:
            if rank > len(line.separators) + 2:
                raise Report("N", (number, rank - 1))
            if not (line := next(lines, None)):
                raise Report("0", (number, rank - 1))
            rank = 1
        return statement_code(line.number, rank or 1) if line else self.end()
