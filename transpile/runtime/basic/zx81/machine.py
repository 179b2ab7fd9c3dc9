"""The ZX81 as a program sees it."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, ClassVar, NoReturn

from transpile.runtime.basic.board import ENTER
from transpile.runtime.basic.expressions import Term, tokenise
from transpile.runtime.basic.numbers import Number, Numeric, signed_byte, whole
from transpile.runtime.basic.reports import Report, Unsupported, unsupported
from transpile.runtime.basic.variables import Variables
from transpile.runtime.basic.words import get_word, put_word
from transpile.runtime.basic.zx81.again import TOKENS, Continuing
from transpile.runtime.basic.zx81.board import ZX81Board
from transpile.runtime.basic.zx81.charset import CHARACTERS, END_OF_ROW, QUOTE_IMAGE
from transpile.runtime.basic.zx81.maths import ZX81Maths
from transpile.runtime.basic.zx81.memory import (
    CDFLAG,
    D_FILE,
    END_OF_RAM,
    FRAMES,
    PROGRAM,
    RESERVED_BYTES,
    SLOW_MODE,
    STACK_BYTES,
    SYSTEM_VARIABLES,
    VARS,
    is_modelled,
    stored_lines,
)
from transpile.runtime.positions import Position, PythonLine, position_text

# In SLOW, drawing the picture leaves a quarter of the time to the program.
SLOW_PACE = 4.0
ENDLESS_PAUSE, AFTER_PAUSE = 32768, 0xFF00
BREAK_KEYS = " ", "£"
REM_CODE = 234
# The family's codes for STOP in INPUT and for BREAK.
OWN_CODES = {"H": "D", "L": "D"}


class ZX81(Continuing):
    board_type = ZX81Board
    maths = ZX81Maths()
    keywords: ClassVar = {
        token: word.replace("**", "^") for word, token in TOKENS.items()
    }
    counter_bytes, deepest_go_sub = 18, (END_OF_RAM - PROGRAM) // 2
    returned_from = 0
    beyond_ports: ClassVar = dict.fromkeys((VARS, VARS + 1), "where the variables lie")

    def builtins(self, scope: Variables | None) -> dict[str, Callable[..., Any]]:
        return super().builtins(scope) | {"STR$": self.str_}

    def announce(self, outcome: Report | Unsupported, where: Position | None) -> str:
        if isinstance(outcome, Report) and outcome.code == "NEW":
            return outcome.code
        if isinstance(outcome, Report) and outcome.code == "N":
            outcome = Unsupported("a jump to a line above 32767")
        line = (
            position_text(where)
            if isinstance(where, PythonLine)
            else (where or (0,))[0]
        )
        if isinstance(outcome, Unsupported):
            return str(outcome) if self.runs_a_port else f"{outcome}, {line}"
        code = OWN_CODES.get(outcome.code, outcome.code)
        return code if self.runs_a_port else f"{code}/{line}"

    def stop_until_cont(self) -> None:
        """For a script. A person gets the command line instead."""
        if self.console.can_break or not self.continues(Report("9")):
            self.stop()
        *_, (last, _, _) = stored_lines(self.memory)
        if (self.locator.current() or (0,))[0] == last:
            raise Report("0", (0, 1))  # The last to run was CONT itself.

    def returns_from(self, line: int) -> None:
        self.returned_from = line

    def end_at_return(self) -> None:
        """Nothing follows the GO SUB, so the last line that ran is the RETURN."""
        raise Report("0", (self.returned_from, 1))

    def clear(self) -> None:
        self.forget_variables()
        self.console.let_key_go()

    def new(self) -> NoReturn:
        self.forget_variables()
        self.begin_command()
        raise Report("NEW")

    def free_bytes(self) -> int:
        used = get_word(self.memory, VARS) + self.variable_bytes() + 2 * self.go_subs
        return END_OF_RAM - RESERVED_BYTES - used

    def fast(self) -> None:
        self.memory[CDFLAG] = 0

    def slow(self) -> None:
        self.memory[CDFLAG] = SLOW_MODE

    def slowness(self) -> float:
        return SLOW_PACE if self.memory[CDFLAG] & SLOW_MODE else 1.0

    def pause(self, frames: Numeric) -> None:
        """It counts in FRAMES, and leaves the high byte at 255."""
        count = whole(frames)
        put_word(self.memory, FRAMES, count)
        if count >= ENDLESS_PAUSE:
            self.console.wait_frames(0)
            self._check_for_break(self.console.held)
            self.memory[FRAMES + 1] = AFTER_PAUSE >> 8
            return
        if count:
            self.console.wait_frames(count)
        put_word(self.memory, FRAMES, AFTER_PAUSE)

    def inkey(self, site: Hashable = 1) -> str:
        key = self.held_key(site)
        self._check_for_break(key)
        return {ENTER: CHARACTERS[END_OF_ROW], "\x0c": CHARACTERS[119]}.get(key, key)

    def _check_for_break(self, key: str) -> None:
        if key in BREAK_KEYS:
            raise Report("D")

    def tokenised(self, typed: str) -> str:
        def keyed(found: re.Match[str]) -> str:
            inner = found[1] and found[1].replace('""', CHARACTERS[QUOTE_IMAGE])
            return TOKENS["**"] if found[0] == "**" else f'"{inner}"'

        return tokenise(re.sub(r'"((?:[^"]|"")*)"|\*\*', keyed, typed), self.keywords)

    def _read_expression(self, text: str, kind: str) -> list[Term]:
        """Spaces count for nothing, "." is 0, and two quotes are not one."""
        text = re.sub('("[^"]*")| ', r"\1", text)
        text = re.sub(r'("[^"]*")|(?<![\w.])\.(?!\d)', lambda it: it[1] or "0", text)
        bare = re.sub('"[^"]*"', '"', text)
        if re.search(r'""|(?<![\w$.)"\ue040-\ue042])\+', bare):
            raise Report("C")
        return super()._read_expression(text, kind)

    def peek(self, address: Numeric) -> int:
        index = whole(address)
        if not self.is_readable(index):
            unsupported(f"PEEK at address {index}")
        self.console.before_reading_clock()
        byte = self.memory[index]
        if index == FRAMES:
            self.console.clock_was_read()
        return byte

    def poke(self, address: Numeric, value: Numeric) -> None:
        byte, index = signed_byte(value) & 255, whole(address)
        if not self.is_writable(index, byte):
            unsupported(f"POKE at address {index}")
        self.console.before_reading_clock()
        if index >= SYSTEM_VARIABLES:
            self.memory[index] = byte

    def is_readable(self, address: int) -> bool:
        """The variables and the stacks are not in the memory that a program sees."""
        if address < get_word(self.memory, VARS):
            return is_modelled(address, writing=False)
        return address in self.free_memory()

    def is_writable(self, address: int, byte: int) -> bool:
        """Not so the statements that were translated, nor the ends of the rows."""
        if address < PROGRAM:
            return is_modelled(address, writing=True)
        if address < get_word(self.memory, D_FILE):
            return address in self._free_in_program or self.memory[address] == byte
        if address < get_word(self.memory, VARS):
            if self.memory[address] == END_OF_ROW:
                return byte == END_OF_ROW
            return not byte & 64
        return address in self.free_memory()

    def free_memory(self) -> range:
        start = get_word(self.memory, VARS) + self.variable_bytes() + STACK_BYTES
        return range(start, END_OF_RAM - 2 * self.go_subs - STACK_BYTES)

    @cached_property
    def _free_in_program(self) -> set[int]:
        """The text of each REM, and the number of a first one, which may be made 0."""
        free: set[int] = set()
        for _, start, end in stored_lines(self.memory):
            if self.memory[start] == REM_CODE:
                free.update(range(start + 1, end))
                free.update([PROGRAM + 1] if start == PROGRAM + 4 else [])
        return free

    def machine_code(self, address: Numeric) -> Number:
        if self.board.processor is None:
            return super().machine_code(address)
        is_ignored = self.after_line is not None
        result = 0 if is_ignored else self._z80.call_from_basic(whole(address))
        return self.maths.num(result)

    @cached_property
    def _z80(self) -> Any:
        return self.board.processor and self.board.processor(self)

    def save_program(self, name: str) -> None:
        """No recorder is attached, which the machine does not notice."""
        if not name:
            raise Report("F")
        self.board.has_saved = True

    def load_program(self, name: str, files: object) -> NoReturn:
        unsupported("LOAD")
